//! The settings by which a corpus file is read.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::tagsets;
use crate::{Tag, choice};

choice! {
    /// How a corpus file is laid out.
    Format {
        Conllu = "conllu", Conllx = "conllx", Vertical = "vertical", Bnc = "bnc", Text = "text", Jsonl = "jsonl", Csv = "csv",
        Tagged = "tagged", Columns = "columns", Penn = "penn", Wikiextractor = "wikiextractor", Leipzig = "leipzig",
    }
}

impl Format {
    /// Whether its text has yet to be split into tokens.
    pub fn is_untokenised(self) -> bool {
        matches!(self, Self::Text | Self::Jsonl | Self::Csv | Self::Wikiextractor | Self::Leipzig)
    }

    /// Whether each token has columns, whose order is a setting.
    pub fn has_columns(self) -> bool {
        matches!(self, Self::Vertical | Self::Columns | Self::Tagged)
    }

    /// The variants stand in the order in which they were added.
    fn is_from_first_release(self) -> bool {
        self <= Self::Csv
    }
}

choice! {
    /// How plain text is split into tokens.
    Tokenizer { Unicode = "unicode", Whitespace = "whitespace" }
}

choice! {
    /// What a column of a token holds.
    Column { Word = "word", Lemma = "lemma", Tag = "tag", Id = "id", Head = "head", Relation = "relation", Ignored = "_" }
}

impl Column {
    /// The orders that have a name.
    pub const LAYOUTS: [(&str, &[Self]); 4] = {
        let parsed = &[Self::Word, Self::Lemma, Self::Tag, Self::Id, Self::Head, Self::Relation];
        let tagged = &[Self::Word, Self::Tag, Self::Lemma];
        [("ukwac", parsed), ("wackypedia", parsed), ("treetagger", tagged), ("cwb", tagged)]
    };
}

choice! {
    /// What a dependent is to its verb.
    Relation { Subject = "subject", Object = "object", Other = "other" }
}

choice! {
    /// What becomes of bytes that do not decode.
    Invalid { Error = "error", Replace = "replace" }
}

/// How to read one file. What is not set is left out of its JSON, on which the keys of jobs depend.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Reading {
    pub format: Format,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tokenizer: Option<Tokenizer>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub encoding: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub invalid: Option<Invalid>,
    /// A token's, in their order. Later ones are ignored.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub columns: Vec<Column>,
    /// The one that holds a record's text, if it is not named `text`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// These go before the usual names. A tag may end in `*`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: BTreeMap<String, Tag>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub relations: BTreeMap<String, Relation>,
    /// What stands between a word and its tag in tagged text, if it is not `/`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub separator: Option<char>,
    /// Takes the tags of CoNLL from its fifth column, for a file whose fourth is empty.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub xpos: bool,
    /// Takes the `-n` or `-v` off Sketch Engine's lemmas.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lemma_suffixes: bool,
    /// Changes only the key, of a file in which release 0.1.0 took U+FEFF for a part of a word.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub mark_in_word: bool,
    /// Keeps each token's head and relation, which only dependency contexts need.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub arcs: bool,
}

impl Reading {
    pub fn new(format: Format) -> Self {
        let (tokenizer, encoding, invalid, columns, field, tags, relations) = Default::default();
        let (separator, xpos, lemma_suffixes, mark_in_word, arcs) = Default::default();
        Self {
            format,
            tokenizer,
            encoding,
            invalid,
            columns,
            field,
            tags,
            relations,
            separator,
            xpos,
            lemma_suffixes,
            mark_in_word,
            arcs,
        }
    }

    /// Why results that release 0.1.0 has for this file do not hold, if they do not.
    #[doc(hidden)]
    pub fn correction(&self) -> Option<String> {
        let fault = match self {
            _ if !self.format.is_from_first_release() => &format!("did not know the format {}", self.format),
            Self { xpos: true, .. } => "ignored its tags, which are in the column XPOS",
            Self { lemma_suffixes: true, .. } => "took the -n and -v of its lemmas for a part of the word",
            Self { mark_in_word: true, .. } => "took U+FEFF, the byte order mark, for a part of a word",
            _ => return None,
        };
        Some(format!("release 0.1.0 {fault}"))
    }

    /// Whether a worker of release 0.1.0 understands this reading, and gives what this release gives.
    #[doc(hidden)]
    pub fn is_from_first_release(&self) -> bool {
        // That release fails on half a surrogate pair, whatever `invalid` says.
        let mends_surrogates = (self.format, self.invalid) == (Format::Jsonl, Some(Invalid::Replace));
        self.correction().is_none() && !mends_surrogates
    }

    /// The tag itself goes before a pattern, and a longer pattern before a shorter.
    pub(super) fn coarse(&self, tag: &str) -> Tag {
        let patterns = self
            .tags
            .iter()
            .filter(|(pattern, _)| pattern.strip_suffix('*').is_some_and(|start| tag.starts_with(start)));
        let named = self.tags.get(tag).or_else(|| Some(patterns.max_by_key(|(pattern, _)| pattern.len())?.1));
        // Stored results depend on the meaning that tags have in the first formats, so those know fewer.
        let usual = if self.format.is_from_first_release() && !self.xpos { Tag::coarse } else { tagsets::coarse };
        named.copied().unwrap_or_else(|| usual(tag))
    }

    #[inline(always)]
    pub(super) fn relation(&self, name: &[u8]) -> Relation {
        match self.relations.iter().find(|(other, _)| other.as_bytes() == name) {
            Some((_, &relation)) => relation,
            None if matches!(name, b"nsubj" | b"SBJ") => Relation::Subject,
            None if matches!(name, b"obj" | b"dobj" | b"OBJ") => Relation::Object,
            None => Relation::Other,
        }
    }
}
