//! Commands that the user may paste into a shell.

use crate::output::printable;

/// Text as one word, whatever it holds.
pub fn word(text: &str) -> String {
    if printable(text) == text {
        return shlex::try_quote(text).map_or_else(|_| "…".into(), Into::into);
    }
    // What a terminal must not be sent is spelt by its bytes, which bash and zsh read back.
    format!("$'{}'", text.as_bytes().escape_ascii())
}

/// A file's path as one word that is not taken for a flag.
pub fn path(text: &str) -> String {
    if text.starts_with('-') { word(&format!("./{text}")) } else { word(text) }
}

/// ` --name VALUE`.
pub fn flag(name: &str, value: &str) -> String {
    format!(" --{name}{}{}", if value.starts_with('-') { "=" } else { " " }, word(value))
}

/// A command on a sweep. Each of `flags` begins with a blank.
pub fn command(verb: &str, sweep: &str, flags: &str) -> String {
    match sweep.starts_with('-') {
        true => format!("semsweep {verb}{flags} -- {}", word(sweep)),
        false => format!("semsweep {verb} {}{flags}", word(sweep)),
    }
}
