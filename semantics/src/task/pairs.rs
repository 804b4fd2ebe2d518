//! What the tasks share whose items are two words or two phrases.

use itertools::Itertools;

use super::{ItemLine, ItemView, NeededWords, Needs, Scatter, ScoredItem, Value, ranks};
use crate::Word;
use crate::dataset::Dataset;

pub(super) fn needed_words(dataset: &Dataset, needs: Needs) -> NeededWords {
    let joined = needs.joined.then(|| dataset.joined());
    let words = dataset.words().chain(joined.iter().flat_map(Dataset::words));
    let phrases = dataset.items.iter().flat_map(|item| [&item.left, &item.right]);
    let verbs = phrases.filter_map(|phrase| phrase.get(needs.matrix_word?));
    NeededWords { words: words.unique().cloned().collect(), verbs: verbs.unique().cloned().collect() }
}

pub(super) static VIEW: ItemView = ItemView {
    columns: &["left", "right", "rating", "relevant", "similarity", "rating_rank", "similarity_rank", "rank_gap"],
    brief: &[
        ("left", "left"),
        ("right", "right"),
        ("rating", "rating"),
        ("similarity", "similarity"),
        ("rank gap", "rank_gap"),
    ],
    scatter: Some(Scatter {
        caption: "The model's similarity against people's rating. The items whose ranks differ most are named.",
        titles: ["human rating", "similarity"],
        columns: ["rating", "similarity"],
        names: &["left", "right"],
    }),
};

pub(super) fn lines(
    dataset: &Dataset,
    items: &[ScoredItem],
    similarities: &[f64],
    relevant: fn(&ScoredItem) -> Value,
) -> Vec<ItemLine> {
    // From 1 for the highest.
    let rating_ranks = ranks(&items.iter().map(|item| -item.rating).collect_vec());
    let similarity_ranks = ranks(&similarities.iter().map(|similarity| -similarity).collect_vec());
    let text = |phrase: &[Word]| Value::Text(phrase.iter().map(|word| &word.text).join(" "));
    let mut lines = Vec::with_capacity(items.len());
    for item in items {
        let (rating_rank, similarity_rank) = (rating_ranks[item.outcome], similarity_ranks[item.outcome]);
        // Above zero where the model finds the pair more alike than people do.
        let gap = rating_rank - similarity_rank;
        let values = vec![
            text(&dataset.items[item.place].left),
            text(&dataset.items[item.place].right),
            Value::Number(item.rating),
            relevant(item),
            Value::Number(similarities[item.outcome]),
            Value::Rank(rating_rank),
            Value::Rank(similarity_rank),
            Value::Rank(gap),
        ];
        lines.push(ItemLine { place: item.place, is_covered: item.is_covered, disagreement: gap.abs(), values });
    }
    lines
}
