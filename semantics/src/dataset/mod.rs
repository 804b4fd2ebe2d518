//! Human judgements of word and phrase pairs.

mod columns;
mod header;
mod items;
mod layout;
mod raters;

use std::collections::BTreeMap;
use std::io::Read;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::table::Table;
use crate::{Artifact, Error, Result, Tag, Word, choice, limits};

choice! {
    /// What a word does in its phrase.
    Role { Word = "word", Subject = "subject", Verb = "verb", Object = "object", Adjective = "adjective", Noun = "noun" }
}

impl Role {
    pub fn tag(self) -> Option<Tag> {
        match self {
            Self::Word => None,
            Self::Subject | Self::Object | Self::Noun => Some(Tag::N),
            Self::Verb => Some(Tag::V),
            Self::Adjective => Some(Tag::J),
        }
    }
}

choice! {
    /// Whether rows with the same pair of phrases are one item.
    Judgements { Mean = "mean", Each = "each" }
}

choice! {
    /// The weakest `relevance_type` that counts as relevant.
    Relevant { Loose = "loose", Strict = "strict" }
}

choice! {
    /// What becomes of an item with a word that the model lacks.
    Missing { Zero = "zero", Skip = "skip" }
}

choice! {
    /// How similarities are held against the judgements.
    Metric { Spearman = "spearman", RelevantAt3 = "relevant@3" }
}

/// A column, by its name in the header or its place from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    Named(String),
    Numbered(usize),
}

/// How to read a dataset file. The default suits a file that its header or shape explains.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Keeps the rows with this `type`.
    pub part: Option<String>,
    /// Keeps the rows that have one of these values in each of these columns.
    pub only: BTreeMap<String, Vec<String>>,
    /// A name for each column in turn, in place of the header's.
    pub names: Vec<String>,
    /// A name, such as `word1` or `rating`, for single columns.
    pub renames: Vec<(String, Column)>,
    /// For phrases that are written in one cell.
    pub roles: Vec<Role>,
    pub judgements: Option<Judgements>,
    pub relevant: Option<Relevant>,
    pub missing: Option<Missing>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub left: Vec<Word>,
    pub right: Vec<Word>,
    pub rating: f64,
    /// Only in a relevance dataset, where `left` is the query.
    pub relevant: bool,
}

impl Item {
    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.left.iter().chain(&self.right)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dataset {
    /// A role for each word of a side: one for word pairs.
    pub roles: Vec<Role>,
    pub metric: Metric,
    pub missing: Missing,
    pub items: Vec<Item>,
}

/// What the reader made of a file.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Understood {
    pub layout: &'static str,
    pub columns: String,
    pub warnings: Vec<String>,
    /// Why results that release 0.1.0 has for this file do not hold, if they do not.
    #[doc(hidden)]
    pub correction: Option<&'static str>,
}

impl Dataset {
    /// ```
    /// use semsweep_semantics::dataset::{Dataset, Settings};
    ///
    /// let (dataset, _) = Dataset::read("Word 1;Word 2;Mean\ncat;dog;7,5\n".as_bytes(), &Settings::default())?;
    /// assert_eq!(dataset.items[0].rating, 7.5);
    /// # Ok::<(), semsweep_semantics::Error>(())
    /// ```
    pub fn read(source: impl Read, settings: &Settings) -> Result<(Self, Understood)> {
        if settings.roles.len() > limits::PHRASE_WORDS {
            return Err(Error::input(format!("a phrase has at most {} words", limits::PHRASE_WORDS)));
        }
        let mut warnings = Vec::new();
        let mut sheet = header::Sheet::new(Table::read(source, 3)?, settings, &mut warnings)?;
        sheet.keep_matching_rows(settings)?;
        if sheet.rows.is_empty() {
            return Err(Error::input("the file has no items"));
        }
        let layout = layout::Layout::recognise(&sheet, settings, &mut warnings)?;
        let dataset = items::read(&sheet, &layout, settings, &mut warnings)?;
        let has_two_tags = layout.tags[0] != layout.tags[1];
        let correction = has_two_tags.then_some("release 0.1.0 did not give each word the tag in its own column");
        Ok((dataset, Understood { layout: layout.name, columns: layout.describe(&sheet), warnings, correction }))
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> {
        self.items.iter().flat_map(Item::words)
    }

    /// With each phrase as one untagged word, spelt as a joined collocation is.
    pub fn joined(&self) -> Self {
        let join = |words: &[Word]| vec![Word { text: words.iter().map(|word| &word.text).join("_"), tag: None }];
        let items = self.items.iter().map(|item| Item { left: join(&item.left), right: join(&item.right), ..*item });
        Self { roles: vec![Role::Word], items: items.collect(), ..*self }
    }

    /// Whether this is a dataset of word pairs that are all verbs.
    pub fn is_verb_pairs(&self) -> bool {
        self.roles.len() == 1 && self.words().all(|word| word.tag == Some(Tag::V))
    }
}

impl Artifact for Dataset {
    const KIND: &str = "dataset";

    fn is_consistent(&self) -> bool {
        let fits =
            |item: &Item| [item.left.len(), item.right.len()] == [self.roles.len(); 2] && item.rating.is_finite();
        !self.roles.is_empty() && self.items.iter().all(fits)
    }
}
