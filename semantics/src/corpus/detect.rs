//! Telling a file's format, and a vertical file's columns, from its name and first lines. Doubt is an error.

use std::io::Read;

use itertools::Itertools;

use super::vertical::tag_name;
use super::{Column, Format, Reading};
use crate::table::most_usual;
use crate::text::line_ends;
use crate::{Error, Result};

const BYTES: usize = 64 << 10;
const LINES: usize = 400;

/// The first text of a file.
pub struct Start(String);

/// Whether more than this share of some items pass a test.
fn over<T>(share: f64, items: &[T], test: impl Fn(&T) -> bool) -> bool {
    items.iter().filter(|item| test(item)).count() as f64 > share * items.len() as f64
}

impl Start {
    /// Of the settings, only those about the encoding count.
    pub fn read(source: impl Read, reading: &Reading) -> Result<Self> {
        let ((mut text, _), mut start) = (super::open(source, reading)?, String::new());
        while start.len() < BYTES
            && text.append_to(&mut start).map_err(|fault| Error::at(line_ends(&start) + 1, fault))?
        {}
        start.truncate(start.rfind('\n').filter(|_| start.len() >= BYTES).unwrap_or(start.len()));
        Ok(Self(start))
    }

    fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.lines().filter(|line| !line.trim_ascii().is_empty())
    }

    fn shown(&self) -> String {
        let lines = self.lines().filter(|line| tag_name(line).is_none()).take(5);
        lines.map(|line| format!("\n    {}", line.chars().take(100).collect::<String>().replace('\t', " | "))).join("")
    }

    pub fn format(&self, name: &str) -> Result<Format> {
        let name = name.to_lowercase();
        let name =
            [".gz", ".bz2", ".xz", ".zst"].iter().fold(name.as_str(), |name, suffix| name.trim_end_matches(suffix));
        let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
        let (tags, lines): (Vec<&str>, Vec<&str>) =
            self.lines().filter(|line| !line.starts_with('#')).take(LINES).partition(|line| tag_name(line).is_some());
        let mostly = |test: fn(&&str) -> bool| over(0.5, &lines, test);
        let is_numbered =
            |line: &&str| line.starts_with(|c: char| c.is_ascii_digit()) && line.split('\t').count() == 10;
        let is_markup = self.0.trim_ascii_start().starts_with('<');
        let doubt = |what: &str| {
            let advice = "Name its format, such as format = \"vertical\", or format = \"text\" to count all that it holds as words";
            Err(Error::input(format!("this looks like {what}. {advice}. It begins:{}", self.shown())))
        };
        Ok(match extension {
            "conllu" => Format::Conllu,
            "jsonl" | "ndjson" | "json" => Format::Jsonl,
            "csv" => Format::Csv,
            _ if is_markup && (self.0.contains("<bncDoc") || self.0.contains("<w ") && self.0.contains("</w>")) => {
                Format::Bnc
            }
            _ if mostly(is_numbered) && tags.is_empty() => {
                if extension.starts_with("conll") {
                    Format::Conllx
                } else {
                    Format::Conllu
                }
            }
            "vrt" | "vert" => Format::Vertical,
            _ if mostly(|line| line.contains('\t') && !line.trim_ascii().contains(' ')) => Format::Vertical,
            "tsv" => Format::Csv,
            _ if mostly(|line| line.starts_with('{') && line.contains("\":")) => Format::Jsonl,
            _ if extension.starts_with("conll") => Format::Conllx,
            _ if !tags.is_empty() && mostly(|line| !line.trim_ascii().contains(' ')) => Format::Vertical,
            _ if is_markup && !tags.is_empty() || extension == "xml" => {
                return doubt("XML or HTML, of which semsweep reads only the BNC's");
            }
            _ if mostly(|line| line.trim_ascii().contains('\t')) => {
                return doubt("a table, for which there is format = \"csv\"");
            }
            _ if mostly(|line| line.starts_with(|c: char| c.is_ascii_digit()) && line.matches(" _").count() >= 2) => {
                return doubt("CoNLL with spaces for its tabs");
            }
            _ => Format::Text,
        })
    }

    /// Where the first column holds words, and the next two are plainly tags and lemmas.
    pub fn columns(&self) -> Result<Vec<Column>> {
        let rows = self
            .lines()
            .filter(|line| tag_name(line).is_none())
            .take(LINES)
            .map(|line| line.split('\t').map(str::trim_ascii).collect_vec())
            .collect_vec();
        let width = most_usual(rows.iter().map(Vec::len)).unwrap_or(1);
        let rows = rows.iter().filter(|row| row.len() == width).collect_vec();
        let words = rows.iter().filter(|row| row[0].contains(char::is_lowercase)).collect_vec();
        let is_tags = |column: usize| {
            over(0.9, &words, |row| {
                row[column].starts_with(|c: char| c.is_ascii_uppercase()) && !row[column].contains(char::is_lowercase)
            })
        };
        let is_lemmas = |column: usize| {
            let first = |text: &str| text.chars().flat_map(char::to_lowercase).next();
            let known = words.iter().filter(|row| row[column] != "<unknown>").collect_vec();
            // A form is more often longer than its lemma, or capitalised, than the other way round.
            let weight = |text: &str| (text.len(), text.contains(char::is_uppercase));
            let [heavier, lighter] = [[0, column], [column, 0]]
                .map(|[a, b]| known.iter().filter(|row| weight(row[a]) > weight(row[b])).count());
            over(0.6, &known, |row| first(row[0]) == first(row[column])) && (heavier > 2 * lighter || lighter == 0)
        };
        let is_numbers = |column: usize| over(0.9, &rows, |row| row[column].parse::<u32>().is_ok());
        let counts_up = |column: usize| {
            over(0.6, &rows.windows(2).collect_vec(), |pair| {
                pair[0][column].parse::<u32>().ok().map(|id| id.wrapping_add(1)) == pair[1][column].parse().ok()
            })
        };
        let start: &[Column] = match width {
            1 => return Ok(vec![Column::Word]),
            2 if is_tags(1) => &[Column::Word, Column::Tag],
            3.. if is_tags(1) && is_lemmas(2) => &[Column::Word, Column::Tag, Column::Lemma],
            3.. if is_lemmas(1) && is_tags(2) => &[Column::Word, Column::Lemma, Column::Tag],
            _ => &[],
        };
        match (start, (3..width).any(is_numbers)) {
            ([_, ..], false) => Ok(start.into()),
            ([_, ..], true)
                if width == 6 && is_numbers(3) && is_numbers(4) && counts_up(3) && !counts_up(4) && !is_numbers(5) =>
            {
                Ok([start, &[Column::Id, Column::Head, Column::Relation]].concat())
            }
            _ => Err(Error::input(format!(
                "the order of its columns is not certain. Name it, as in columns = \"treetagger\" (word, tag, lemma), columns = \"ukwac\" \
                 (word, lemma, tag, id, head, relation) or columns = [\"lemma\", \"_\", \"word\"]. It begins:{}",
                self.shown()
            ))),
        }
    }
}
