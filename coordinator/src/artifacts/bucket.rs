//! A client for S3, and where its credentials come from.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use axum::http::Method;
use configparser::ini::Ini;
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey as Key};
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::signer::Signer as _;
use object_store::{ClientConfigKey, ObjectStore, RetryConfig};

/// For one piece, which may share a slow link with many. TCP's keepalive notices a peer that has died.
const TRANSFER_TIMEOUT: &str = "1h";

/// A profile's settings, and the client's names for them.
const PROFILE_KEYS: [(&str, Key); 5] = [
    ("aws_access_key_id", Key::AccessKeyId),
    ("aws_secret_access_key", Key::SecretAccessKey),
    ("aws_session_token", Key::Token),
    ("region", Key::Region),
    ("endpoint_url", Key::Endpoint),
];

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Makes URLs that let whoever has one read or write one file, for a while.
pub(super) struct Signer {
    client: AmazonS3,
    prefix: Path,
}

impl Signer {
    pub async fn url(&self, name: &str, for_writing: bool, lifetime: Duration) -> object_store::Result<String> {
        let (path, method) = (
            self.prefix.parts().chain(Path::from(name).parts()).collect(),
            if for_writing { Method::PUT } else { Method::GET },
        );
        self.client.signed_url(method, &path, lifetime).await.map(String::from)
    }
}

/// One client for short requests, and one for transfers. `path` is what follows `s3://`.
pub(super) fn clients(path: &str) -> Result<([Arc<dyn ObjectStore>; 2], Signer), String> {
    let (bucket, prefix) = path.split_once('/').unwrap_or((path, ""));
    // Workers repeat a failed transfer themselves, and tell `status` of it.
    let retry = RetryConfig { max_retries: 1, retry_timeout: Duration::from_secs(5), ..RetryConfig::default() };
    // Every server can delete one object, but not all can delete a list.
    let prompt = with_credentials(AmazonS3Builder::from_env())?
        .with_bucket_name(bucket)
        .with_retry(retry)
        .with_disable_bulk_delete(true);
    let timeout = variable("AWS_TIMEOUT").unwrap_or(TRANSFER_TIMEOUT.into());
    let patient = prompt.clone().with_config(Key::Client(ClientConfigKey::Timeout), timeout);
    let [prompt, patient] = [prompt, patient].map(|builder| builder.build().map_err(|error| error.to_string()));
    let signer = Signer { client: prompt?, prefix: prefix.into() };
    let prefixed = |client| Arc::new(PrefixStore::new(client, prefix)) as Arc<dyn ObjectStore>;
    Ok(([signer.client.clone(), patient?].map(prefixed), signer))
}

/// Refuses to go on without credentials, as the client would then ask the cloud's metadata address for some.
fn with_credentials(mut builder: AmazonS3Builder) -> Result<AmazonS3Builder, String> {
    let has = |builder: &AmazonS3Builder, key| builder.get_config_value(&key).is_some_and(|value| !value.is_empty());
    let has_role = has(&builder, Key::WebIdentityTokenFile) && has(&builder, Key::RoleArn)
        || has(&builder, Key::ContainerCredentialsRelativeUri)
        || has(&builder, Key::ContainerCredentialsFullUri) && has(&builder, Key::ContainerAuthorizationTokenFile);
    let is_anonymous = builder.get_config_value(&Key::SkipSignature).as_deref() == Some("true");
    if has(&builder, Key::AccessKeyId) || has_role || is_anonymous {
        return Ok(builder);
    }
    let named = variable("AWS_PROFILE");
    let profile = named.as_deref().unwrap_or("default");
    for (key, value) in profile_settings(profile)? {
        if !has(&builder, key) {
            builder = builder.with_config(key, value);
        }
    }
    let allows_metadata =
        variable("AWS_EC2_METADATA_DISABLED").is_some_and(|value| value.eq_ignore_ascii_case("false"));
    match named {
        _ if has(&builder, Key::AccessKeyId) => Ok(builder),
        Some(profile) => Err(format!(
            "AWS_PROFILE names {profile:?}, which has no aws_access_key_id in ~/.aws/credentials or ~/.aws/config. For \
             a profile that signs in another way, set the variables that `aws configure export-credentials --format \
             env` prints"
        )),
        None if allows_metadata => Ok(builder),
        None => {
            Err("there are no credentials. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE. To use \
             the role of this cloud machine, set AWS_EC2_METADATA_DISABLED=false"
                .into())
        }
    }
}

/// From the two files of AWS's own tools. Those from the first go first.
fn profile_settings(profile: &str) -> Result<Vec<(Key, String)>, String> {
    let in_config = if profile == "default" { profile.into() } else { format!("profile {profile}") };
    let files = [("AWS_SHARED_CREDENTIALS_FILE", "credentials", profile), ("AWS_CONFIG_FILE", "config", &in_config)];
    let mut settings = Vec::new();
    for (name, usual, section) in files {
        let path = variable(name).map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".aws").join(usual)));
        let Some(path) = path.filter(|path| path.exists()) else { continue };
        let mut file = Ini::new_cs();
        file.load(&path).map_err(|error| format!("{}: {error}", path.display()))?;
        settings.extend(PROFILE_KEYS.iter().filter_map(|&(name, key)| Some((key, file.get(section, name)?))));
    }
    Ok(settings)
}
