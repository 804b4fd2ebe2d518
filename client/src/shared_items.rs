//! Scoring models on only the items that all of them cover, so that none gains by its vocabulary.

use foldhash::HashMap;
use itertools::Itertools;
use semsweep_analysis::RowId;
use semsweep_jobs::planner::NAMED_METRICS;
use semsweep_proto::Client;
use semsweep_semantics::score::ScoredItems;

use crate::items::Items;
use crate::study::Facts;
use crate::{Meter, Study};

impl Study {
    /// Gives some rows another score, with the number of items that it is from.
    fn rescore(&mut self, scores: &HashMap<RowId, (Option<f64>, u32)>) {
        self.scores.rescore(&|row| scores.get(&row).map(|(score, _)| *score));
        let mut facts = self.facts.to_vec();
        for (row, &(score, items)) in scores {
            facts[row.0] = Facts { score, items: Some(items), covered: Some(items), ..facts[row.0] };
        }
        self.facts = facts.into();
    }

    /// Gives these rows their scores on the shared items, and says how many those are. From then on, folds, tests and
    /// intervals take only those items too.
    pub async fn share_items(
        &mut self,
        client: &Client,
        rows: &[RowId],
        meter: impl Fn() -> Meter,
    ) -> anyhow::Result<Vec<String>> {
        let has_items =
            |row: &RowId| self.facts(*row).score.is_some() && self.metric(self.dataset_of(*row)) != NAMED_METRICS;
        let rows = rows.iter().copied().filter(has_items).collect_vec();
        let (mut shared, mut notes) = (HashMap::<String, Vec<usize>>::default(), Vec::new());
        Items::open(client, self, "--shared-items", meter()).await?.coverage(&rows, &mut |row, covered| {
            let common = shared.entry(self.dataset_of(row).into()).or_insert_with(|| covered.into());
            common.retain(|place| covered.binary_search(place).is_ok());
        })?;
        for &row in rows.iter().unique_by(|&&row| self.dataset_of(row)) {
            let (name, items) = (self.dataset_of(row), self.facts(row).items.unwrap_or(0));
            notes.push(format!(
                "{name} is scored on the {} of its {items} items that all the models cover",
                shared[name].len()
            ));
        }
        self.shared_items = shared;
        let items = Items::open(client, self, "--shared-items", meter()).await?;
        let judge = |items: &ScoredItems| (items.judge(), items.places().len() as u32);
        let scores = items.summarise(&rows, judge, |(judge, items), outcomes| (judge.score(outcomes), *items))?;
        self.rescore(&scores);
        Ok(notes)
    }
}
