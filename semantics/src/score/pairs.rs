use crate::dataset::Role;

/// A word's row in a model, if the model has it.
pub(crate) type Row = Option<u32>;

/// Pairs of phrases, with each word as its row.
pub(crate) struct Pairs {
    /// One for each word of a phrase. There is at least one.
    pub roles: Vec<Role>,
    /// The left and then the right words of each pair.
    pub words: Vec<Row>,
}

impl Pairs {
    pub fn len(&self) -> usize {
        self.words.len() / (2 * self.roles.len())
    }

    pub fn iter(&self) -> impl Iterator<Item = [&[Row]; 2]> {
        self.words.chunks(2 * self.roles.len()).map(|words| words.split_at(self.roles.len()).into())
    }

    /// With repeats.
    pub fn rows(&self) -> impl Iterator<Item = u32> {
        self.words.iter().flatten().copied()
    }
}
