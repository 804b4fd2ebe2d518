//! Who is calling, by their token.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, header};
use foldhash::HashMap;
use semsweep_grid::key::TokenHash;
use semsweep_proto::Role;
use tokio::sync::Mutex;

use crate::db::TokenId;
use crate::{Error, Result, Store};

/// How long a revocation may go unnoticed by workers' calls and by open streams.
pub(crate) const STALENESS: Duration = Duration::from_secs(1);

#[derive(Clone, Debug)]
pub struct Caller {
    pub(crate) role: Role,
    /// Absent in an open store, and for a command that has opened the database itself.
    pub(crate) token: Option<(TokenId, String)>,
}

/// Every token that a store has had. A revoked one has no caller.
pub(crate) type Known = HashMap<TokenHash, Option<Caller>>;

/// The tokens as they were last read, and when.
#[derive(Default)]
pub(crate) struct Keyring(Mutex<Option<(Instant, Arc<Known>)>>);

impl Caller {
    pub const UNRESTRICTED: Self = Self { role: Role::Admin, token: None };

    pub(crate) fn name(&self) -> Option<&str> {
        self.token.as_ref().map(|(_, name)| name.as_str())
    }

    /// Puts the token's name in the place of the one that a request claims.
    pub(crate) fn sign(&self, name: &mut String) {
        self.name().into_iter().for_each(|own| own.clone_into(name));
    }

    /// Gives each token its own range of worker ids, so that none can speak for another's workers.
    pub(crate) fn confine(&self, worker: &mut String) {
        if let Some((token, _)) = self.token.as_ref().filter(|_| !worker.is_empty()) {
            *worker = format!("{}/{worker}", token.0);
        }
    }

    pub(crate) fn require(&self, roles: &[Role], action: &str) -> Result<()> {
        if self.role == Role::Admin || roles.contains(&self.role) {
            return Ok(());
        }
        let (name, role) = (self.name().unwrap_or_default(), self.role);
        Err(Error::Denied(format!("the token of {name} has the role {role}, which may not {action}")))
    }
}

pub(crate) fn presented(headers: &HeaderMap) -> Option<TokenHash> {
    let (scheme, token) = headers.get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| TokenHash::of_bytes(token.trim().as_bytes()))
}

impl Store {
    /// Whether it has never had a token.
    pub async fn is_open(&self) -> Result<bool> {
        Ok(self.known_tokens(Duration::ZERO).await?.is_empty())
    }

    pub(crate) async fn identify(&self, token: Option<TokenHash>, staleness: Duration) -> Result<Caller> {
        let mut known = self.known_tokens(staleness).await?;
        if !known.is_empty() && token.is_some_and(|token| !known.contains_key(&token)) {
            known = self.known_tokens(Duration::ZERO).await?;
        }
        let why = match token.map(|token| known.get(&token)) {
            _ if known.is_empty() => return Ok(Caller::UNRESTRICTED),
            Some(Some(Some(caller))) => return Ok(caller.clone()),
            Some(Some(None)) => "this token has been revoked; ask an admin for a new one",
            Some(None) => "this store does not know the token; check that it was copied whole",
            None => "this store needs a token. Set SEMSWEEP_TOKEN; an admin makes one with `semsweep token create`",
        };
        Err(Error::Unauthenticated(why.into()))
    }

    /// Calls that arrive together share one read. While the database is away, the last one holds.
    async fn known_tokens(&self, staleness: Duration) -> Result<Arc<Known>> {
        let asked = Instant::now();
        let mut last = self.keyring.0.lock().await;
        if let Some((_, known)) = last.as_ref().filter(|(read, _)| *read + staleness >= asked) {
            return Ok(known.clone());
        }
        let start = Instant::now();
        let read = match (self.read_tokens().await, last.as_ref()) {
            (Ok(known), _) => (start, Arc::new(known)),
            (Err(_), Some((_, known))) => (Instant::now(), known.clone()),
            (Err(error), None) => return Err(error),
        };
        Ok(last.insert(read).1.clone())
    }
}
