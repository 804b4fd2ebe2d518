//! Who is calling, by their token.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::http::{HeaderMap, header};
use foldhash::HashMap;
use futures::FutureExt;
use futures::future::{BoxFuture, Shared};
use semsweep_jobs::key::TokenHash;
use semsweep_proto::Role;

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

/// How long a call waits for the database's tokens, if there are older ones to go by.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

type Reading = Shared<BoxFuture<'static, Result<Arc<Known>>>>;

/// Its lock is never held over a query.
#[derive(Default)]
pub(crate) struct Keyring(Mutex<Tokens>);

/// Each with the moment at which its reading began.
#[derive(Default)]
struct Tokens {
    last: Option<(Instant, Arc<Known>)>,
    under_way: Option<(Instant, Reading)>,
}

impl Keyring {
    fn lock(&self) -> MutexGuard<'_, Tokens> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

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
    pub async fn is_open(self: &Arc<Self>) -> Result<bool> {
        Ok(self.known_tokens(Duration::ZERO).await?.is_empty())
    }

    pub(crate) async fn identify(self: &Arc<Self>, token: Option<TokenHash>, staleness: Duration) -> Result<Caller> {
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

    /// Calls that arrive together share one read. While the database is away or silent, the last one holds.
    async fn known_tokens(self: &Arc<Self>, staleness: Duration) -> Result<Arc<Known>> {
        let asked = Instant::now();
        loop {
            let (last, (began, reading)) = {
                let mut tokens = self.keyring.lock();
                match tokens.last.clone() {
                    Some((read, known)) if read + staleness >= asked => return Ok(known),
                    last => (last, tokens.under_way.get_or_insert_with(|| self.begin_reading()).clone()),
                }
            };
            let outcome = match last {
                None => reading.await,
                Some((_, known)) => match tokio::time::timeout_at((began + LONGEST_WAIT).into(), reading).await {
                    Ok(Ok(read)) => Ok(read),
                    _ => return Ok(known),
                },
            };
            // A reading that began too early may have missed a revocation.
            if outcome.is_err() || began + staleness >= asked {
                return outcome;
            }
        }
    }

    /// On a task of its own, so that it ends whatever becomes of those who wait for it.
    fn begin_reading(self: &Arc<Self>) -> (Instant, Reading) {
        let (store, began) = (self.clone(), Instant::now());
        let task = tokio::spawn(async move {
            let outcome = store.read_tokens().await.map(Arc::new);
            let mut tokens = store.keyring.lock();
            tokens.under_way = None;
            match (&outcome, &mut tokens.last) {
                (Ok(known), last) => *last = Some((began, known.clone())),
                (Err(_), Some((read, _))) => *read = Instant::now(),
                (Err(_), None) => {}
            }
            outcome
        });
        (began, async move { task.await? }.boxed().shared())
    }
}
