/// Adds what to do to one of rustls's terse errors. `ca_setting` is how the user names a certificate authority.
pub fn explain_tls(cause: &str, ca_setting: &str) -> String {
    let has = |text: &str| cause.to_lowercase().contains(text);
    let meaning = if has("unknownissuer") || has("badsignature") {
        format!("its certificate is not signed by a CA that is trusted here; name your CA's file with {ca_setting}")
    } else if has("not valid for name") || has("notvalidforname") {
        "its certificate is for another host; use a name that it lists, or add this one to its subjectAltName".into()
    } else if has("certificate") && (has("expired") || has("not valid yet") || has("notvalidyet")) {
        "its certificate has expired or is not valid yet; renew it, or check this machine's clock".into()
    } else if has("causedasendentity") {
        "it shows a CA's certificate; give it one of its own, signed by that CA".into()
    } else if has("invalidcontenttype") || has("tls handshake eof") {
        "it does not speak TLS".into()
    } else {
        return cause.into();
    };
    format!("{meaning} ({cause})")
}
