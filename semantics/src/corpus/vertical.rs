//! A token a line, with tabs between its columns, among lines that are tags.
//!
//! It only looks like XML: nothing is escaped, and tags need not be balanced.

use itertools::Itertools;

use super::dependencies::{Dependencies, whole_number};
use super::plain::token_too_long;
use super::{Column, Reading, Sink};
use crate::error::excerpt;
use crate::text::{Lines, Text};
use crate::{Error, Result, limits};

/// A tag's name, with the slash of one that closes. `<b>` with a tab after it is a token.
pub(super) fn tag_name(line: &str) -> Option<&str> {
    let inside = line.trim_ascii().strip_prefix('<')?.strip_suffix('>')?;
    let name = inside.split([' ', '\t']).next().unwrap_or_default();
    let is_named =
        name.trim_start_matches(['/', '?', '!']).starts_with(|c: char| c.is_alphabetic() || "_-".contains(c));
    let is_token = inside.split_once('\t').is_some_and(|(first, _)| first.ends_with('>') || !inside.contains("=\""));
    (is_named && !is_token).then_some(name)
}

/// Where each kind of column is.
struct Places {
    word: usize,
    lemma: Option<usize>,
    tag: Option<usize>,
    id: Option<usize>,
    head_and_relation: Option<(usize, usize)>,
}

impl Places {
    fn new(columns: &[Column]) -> Result<Self> {
        if let Some(twice) = columns.iter().filter(|&&column| column != Column::Ignored).duplicates().next() {
            return Err(Error::input(format!(
                "`columns` names {twice} twice; write \"_\" for one that is to be ignored"
            )));
        }
        let [word, lemma, tag, id, head, relation] =
            [Column::Word, Column::Lemma, Column::Tag, Column::Id, Column::Head, Column::Relation]
                .map(|wanted| columns.iter().position(|&column| column == wanted));
        if head.is_some() != relation.is_some() {
            return Err(Error::input("`columns` must name both head and relation, or neither"));
        }
        let word = word.or(lemma).ok_or_else(|| Error::input("`columns` must name the word's"))?;
        Ok(Self { word, lemma, tag, id, head_and_relation: head.zip(relation) })
    }
}

/// What ends a sentence. Once a file has shown one of these, those after it no longer do.
#[derive(Clone, Copy, PartialEq)]
enum Ending {
    Element,
    SentTag,
    BlankLine,
}

pub(super) fn read(text: Text, reading: &Reading, sink: &mut impl Sink) -> Result<Vec<String>> {
    let (places, mut dependencies) = (Places::new(&reading.columns)?, Dependencies::new(reading));
    let (mut lines, mut ending, mut last) = (Lines::new(text, limits::LINE_BYTES), Ending::BlankLine, 0);
    let (mut ends, mut token, mut usual, mut first_ragged) = (Vec::new(), String::new(), None, None);
    while let Some((number, line)) = lines.next()? {
        let line = line.strip_prefix('\u{feff}').unwrap_or(line);
        if !line.starts_with(|c: char| c.is_ascii_alphanumeric()) {
            if let Some(name) = tag_name(line) {
                let is = |names: &[&str]| names.iter().any(|other| name.eq_ignore_ascii_case(other));
                if is(&["s", "/s"]) {
                    ending = Ending::Element;
                    dependencies.end_sentence(last, sink)?;
                } else if is(&["text", "doc", "document"]) {
                    dependencies.end_sentence(last, sink)?;
                    sink.start_document()?;
                }
                continue;
            } else if line.trim_ascii().is_empty() {
                if ending == Ending::BlankLine {
                    dependencies.end_sentence(last, sink)?;
                }
                continue;
            }
        }
        ends.clear();
        ends.extend(line.bytes().positions(|byte| byte == b'\t').chain([line.len()]));
        if ends.len() < reading.columns.len() {
            let (found, named) = (ends.len(), reading.columns.iter().join(", "));
            return Err(Error::at(
                number,
                format!(
                    "this line has {found} columns with tabs between them, which is too few for {named}: {}",
                    excerpt(line)
                ),
            ));
        }
        if *usual.get_or_insert(ends.len()) != ends.len() {
            first_ragged.get_or_insert(number);
        }
        let field =
            |place: usize| line[place.checked_sub(1).map_or(0, |before| ends[before] + 1)..ends[place]].trim_ascii();
        let (word, [lemma, tag]) =
            (field(places.word), [places.lemma, places.tag].map(|place| place.map_or("", field)));
        if word.len() > limits::TOKEN_BYTES {
            return Err(token_too_long(number));
        }
        if let Some((head, relation)) = places.head_and_relation {
            let id = places
                .id
                .map_or(Some(dependencies.position() as u32 + 1), |place| whole_number(field(place).as_bytes()));
            let id =
                id.ok_or_else(|| Error::at(number, format!("the id column holds no number here: {}", excerpt(line))))?;
            dependencies.add(id, field(head).as_bytes(), field(relation).as_bytes(), sink);
        }
        token.clear();
        [word, "\t", lemma, "\t", tag].into_iter().for_each(|part| token.push_str(part));
        sink.token(&token, token.len())?;
        last = number;
        if tag == "SENT" && ending != Ending::Element {
            ending = Ending::SentTag;
            dependencies.end_sentence(last, sink)?;
        }
    }
    dependencies.end_sentence(last, sink)?;
    let ragged = first_ragged.map(|line| {
        format!(
            "line {line}: from here on, some lines have more or fewer columns than the first. Does a token hold a tab?"
        )
    });
    Ok(dependencies.warnings().into_iter().chain(ragged).collect())
}
