//! Finding a caller by their token.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use semsweep_jobs::key::TokenHash;

use super::Store;
use crate::access::{Caller, Known, REVOKED, Reading};
use crate::{Error, Result};

/// How long a call waits for the database's tokens, if there are older ones to go by.
const LONGEST_WAIT: Duration = Duration::from_secs(1);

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
            Some(Some(None)) => REVOKED,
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
