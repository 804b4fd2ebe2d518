//! What a reader must know to read the table.

use itertools::Itertools;
use semsweep_analysis::significance::LEVEL;

use super::PaperTable;
use crate::picks::Method;

/// The words that differ between styles.
pub(super) struct Words {
    pub escape: fn(&str) -> String,
    pub best: &'static str,
    pub close: &'static str,
    pub tuned: &'static str,
    pub plus_minus: &'static str,
    pub at_least: &'static str,
}

impl PaperTable<'_> {
    pub(super) fn caption(&self, words: &Words) -> String {
        let (study, Words { escape, best, close, tuned, plus_minus, at_least }) = (self.study, words);
        let datasets = |name: &str| {
            study
                .target(name)
                .map(|target| target.parts(&study.scores).map(|(name, _)| name).collect_vec())
                .unwrap_or_default()
        };
        let by_metric = self
            .columns
            .iter()
            .flat_map(|column| datasets(&column.name))
            .unique()
            .into_group_map_by(|name| study.metric(name));
        let metrics = match by_metric.iter().sorted().collect_vec()[..] {
            [(metric, _)] => metric_name(metric).to_owned(),
            ref several => format!(
                "Scores ({})",
                several
                    .iter()
                    .map(|(metric, names)| format!("{} for {}", metric_name(metric), names.join(", ")))
                    .join("; ")
            ),
        };
        let each =
            if self.headings.is_empty() { String::new() } else { format!(" for each {}", self.headings.join(" and ")) };
        let how = match self.question.method {
            Method::Max => "by its score".into(),
            Method::Heuristics => "one parameter at a time".into(),
            Method::Cv(_, folds) => format!("by {folds}-fold cross-validation"),
        };
        let mut sentences =
            vec![escape(&format!("{metrics} of one model{each}, chosen {how} on {}.", self.question.target))];
        if let Method::Cv(..) = self.question.method {
            sentences.push(
                "Scores are means over the folds' picks, on held-out items where the choice used the dataset.".into(),
            );
        }
        if let Some((fewest, most)) =
            self.scores().map(|score| score.spread.n).filter(|&n| n > 1).minmax().into_option()
        {
            let count = if fewest == most { most.to_string() } else { format!("{fewest} to {most}") };
            let keys = study.names(&study.over).join(" and ");
            let over = if keys == "seed" { "seeds".into() } else { format!("values of {keys}") };
            sentences.push(format!("Mean {plus_minus} standard deviation over {count} {}.", escape(&over)));
        }
        if !study.shared_items.is_empty() {
            let counts =
                study.shared_items.iter().sorted().map(|(name, items)| format!("{} of {name}", items.len())).join(", ");
            sentences.push(escape(&format!("Only the items that all models cover are used: {counts}.")));
        }
        if self.rows.len() > 1 {
            sentences.push(format!("{best}: the best in its column."));
        }
        if self.scores().any(|score| score.p.is_some()) {
            let test = match self.scores().any(|score| score.spread.sd.is_some_and(|sd| sd > 0.0)) {
                true => "Welch's test, or a test over the items where neither model varies",
                false => "a test over the items",
            };
            sentences.push(format!(
                "{close}: not significantly worse (p {at_least} {LEVEL} after Holm's correction; {test})."
            ));
        }
        if self.columns.iter().any(|column| column.is_tuned) {
            sentences.push(format!("{tuned}: tuned on this dataset."));
        }
        sentences.join(" ")
    }

    pub(super) fn settings_caption(&self) -> &'static str {
        match self.question.method {
            Method::Cv(..) => "The parameters that most folds chose, of those that were varied.",
            _ => "The chosen models' values of the parameters that were varied.",
        }
    }
}

fn metric_name(metric: &str) -> &str {
    match metric {
        "spearman" => "Spearman correlation",
        "pearson" => "Pearson correlation",
        "kendall" => "Kendall correlation",
        "accuracy" => "Accuracy",
        "purity" => "Purity",
        "" | semsweep_jobs::planner::NAMED_METRICS => "Scores",
        other => other,
    }
}
