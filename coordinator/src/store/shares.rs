//! Whose jobs a claim gets: owners share equally, and each one's highest priority goes first.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use itertools::Itertools;

use crate::Result;
use crate::db::{RevisionId, Sql};

/// A revision with jobs that are ready.
#[derive(Debug)]
pub(super) struct Sponsor {
    pub id: RevisionId,
    pub owner: String,
    priority: i32,
    running: u64,
    owners_running: u64,
}

/// When this coordinator last served each owner and revision. It only breaks ties, so it need not outlive a restart.
#[derive(Default)]
pub(super) struct Turns(Mutex<Served>);

#[derive(Clone, Default)]
struct Served {
    clock: u64,
    owners: HashMap<String, u64>,
    revisions: HashMap<RevisionId, u64>,
}

// `BETWEEN` in place of `=` keeps Postgres on the index of ready jobs. It would walk past every done job otherwise.
const SPONSORS: &str = "SELECT r.id, w.owner, r.priority FROM revisions r JOIN sweeps w ON w.id = r.sweep_id
    WHERE r.state = 'active' AND (
        SELECT 1 FROM jobs WHERE state = 'ready' AND sponsor BETWEEN r.id AND r.id ORDER BY sponsor, id LIMIT 1) IS NOT NULL
    ORDER BY r.id";

const RUNNING: &str = "SELECT sponsor, owner, jobs
    FROM (SELECT sponsor, COUNT(*) AS jobs FROM jobs WHERE state = 'running' GROUP BY sponsor) counted
    JOIN revisions r ON r.id = sponsor JOIN sweeps w ON w.id = r.sweep_id";

pub(super) async fn sponsors(sql: &mut Sql<'_>) -> Result<Vec<Sponsor>> {
    let ready: Vec<(RevisionId, String, i32)> = sql.rows(SPONSORS, []).await?;
    let running: Vec<(RevisionId, String, u64)> =
        if ready.len() > 1 { sql.rows(RUNNING, []).await? } else { Vec::new() };
    let sponsor = |(id, owner, priority)| Sponsor {
        running: running.iter().filter(|row| row.0 == id).map(|row| row.2).sum(),
        owners_running: running.iter().filter(|row| row.1 == owner).map(|row| row.2).sum(),
        id,
        owner,
        priority,
    };
    Ok(ready.into_iter().map(sponsor).collect())
}

impl Served {
    fn note(&mut self, sponsor: &Sponsor) {
        self.clock += 1;
        self.owners.insert(sponsor.owner.clone(), self.clock);
        self.revisions.insert(sponsor.id, self.clock);
    }
}

impl Turns {
    /// Deals some places out, one at a time. Gives the sponsors that get any, in the order of their first, each by its
    /// index with its number of places.
    pub fn deal(&self, sponsors: &[Sponsor], places: u32) -> Vec<(usize, u32)> {
        if sponsors.len() == 1 {
            return vec![(0, places)];
        }
        let mut served = self.0.lock().unwrap_or_else(PoisonError::into_inner).clone();
        let (mut dealt, mut to_owners) = (indexmap::IndexMap::<usize, u32>::new(), HashMap::<&str, u64>::default());
        for _ in 0..places {
            let claim = |sponsor: &Sponsor, own: u32| {
                let owners_jobs = sponsor.owners_running + to_owners.get(sponsor.owner.as_str()).unwrap_or(&0);
                let of_owner = (owners_jobs, served.owners.get(&sponsor.owner).copied(), sponsor.owner.clone());
                (
                    of_owner,
                    Reverse(sponsor.priority),
                    sponsor.running + u64::from(own),
                    served.revisions.get(&sponsor.id).copied(),
                )
            };
            let claims = sponsors
                .iter()
                .enumerate()
                .map(|(index, sponsor)| claim(sponsor, dealt.get(&index).copied().unwrap_or(0)));
            let Some(next) = claims.position_min() else { break };
            *dealt.entry(next).or_default() += 1;
            *to_owners.entry(&sponsors[next].owner).or_default() += 1;
            served.note(&sponsors[next]);
        }
        dealt.into_iter().collect()
    }

    /// Records that a sponsor got some jobs.
    pub fn serve(&self, sponsors: &mut [Sponsor], index: usize, jobs: u64) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).note(&sponsors[index]);
        let owner = sponsors[index].owner.clone();
        sponsors[index].running += jobs;
        sponsors.iter_mut().filter(|other| other.owner == owner).for_each(|other| other.owners_running += jobs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sponsor(id: i64, owner: &str, priority: i32, owners_running: u64) -> Sponsor {
        Sponsor { id: RevisionId(id), owner: owner.into(), priority, running: 0, owners_running }
    }

    #[test]
    fn owners_are_levelled_however_many_sweeps_and_whatever_priority_they_have() {
        let sponsors =
            [sponsor(1, "ada", 9, 4), sponsor(2, "ada", 9, 4), sponsor(3, "ben", 0, 0), sponsor(4, "ben", 1, 0)];
        assert_eq!(Turns::default().deal(&sponsors, 8), [(3, 6), (0, 1), (1, 1)]);
    }

    #[test]
    fn a_single_place_goes_to_each_owner_in_turn() {
        let (turns, mut order) = (Turns::default(), Vec::new());
        for _ in 0..4 {
            let mut sponsors = [sponsor(1, "ada", 0, 0), sponsor(2, "ben", 0, 0)];
            order.push(turns.deal(&sponsors, 1)[0].0);
            turns.serve(&mut sponsors, order[order.len() - 1], 1);
        }
        assert_eq!(order, [0, 1, 0, 1]);
    }
}
