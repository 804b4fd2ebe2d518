//! CoNLL-U and CoNLL-X: ten fields a token, separated by tabs.

use wide::u8x16;

use super::Sink;
use crate::error::excerpt;
use crate::text::{Text, line_ends, line_too_long};
use crate::{Error, Result, limits};

/// Where a line's nine tabs are.
type Tabs = [usize; 9];

pub(super) fn read(mut text: Text, sink: &mut impl Sink) -> Result<Vec<String>> {
    let (mut parser, mut buffer) = (Parser::default(), String::new());
    loop {
        let more =
            text.append_to(&mut buffer).map_err(|fault| Error::at(parser.line + line_ends(&buffer) + 1, fault))?;
        if !more {
            buffer.push_str("\n\n");
        }
        let mut rest = buffer.as_str();
        while let Some((end, tabs)) = split_short_line(rest.as_bytes()).or_else(|| split_line(rest.as_bytes())) {
            parser.line(rest, end, tabs, sink)?;
            rest = &rest[end + 1..];
        }
        if rest.len() > limits::LINE_BYTES {
            return Err(line_too_long(parser.line + 1));
        }
        if !more {
            return Ok(parser.warnings());
        }
        buffer.drain(..buffer.len() - rest.len());
    }
}

/// The end of the first line, and its tabs if it has ten fields. Tabs after the last field are let through.
fn split_line(text: &[u8]) -> Option<(usize, Option<Tabs>)> {
    let end = memchr::memchr(b'\n', text)?;
    let mut found = memchr::memchr_iter(b'\t', text[..end].trim_ascii_end());
    let tabs = std::array::from_fn(|_| found.next().unwrap_or(end));
    let unfilled_last = tabs[8] == end && text[..end].ends_with(b"\t") && tabs[7] < end;
    Some((end, ((tabs[8] < end || unfilled_last) && found.next().is_none()).then_some(tabs)))
}

/// `split_line` for the usual case, a line of ten fields within 64 bytes, from two bit masks.
#[inline]
fn split_short_line(text: &[u8]) -> Option<(usize, Option<Tabs>)> {
    let (window, _) = text.first_chunk::<64>()?.as_chunks::<16>();
    let (mut tabs, mut ends) = (0, 0);
    for (index, &bytes) in window.iter().enumerate() {
        let bytes = u8x16::from_array(bytes);
        tabs |= u64::from(bytes.simd_eq(u8x16::splat(b'\t')).to_bitmask()) << (16 * index);
        ends |= u64::from(bytes.simd_eq(u8x16::splat(b'\n')).to_bitmask()) << (16 * index);
    }
    let end = ends.trailing_zeros() as usize;
    let positions: Tabs = std::array::from_fn(|_| {
        let position = tabs.trailing_zeros() as usize;
        tabs &= tabs.wrapping_sub(1);
        position
    });
    (end < 64 && positions[8] + 1 < end && tabs.trailing_zeros() as usize > end).then_some((end, Some(positions)))
}

#[derive(Default)]
struct Parser {
    line: u64,
    /// The current sentence's token ids, and its dependents as (head's id, position).
    ids: Vec<u32>,
    subjects: Vec<(u32, usize)>,
    objects: Vec<(u32, usize)>,
    first_oversized: Option<u64>,
    first_unordered: Option<u64>,
}

impl Parser {
    #[inline]
    fn line(&mut self, rest: &str, end: usize, tabs: Option<Tabs>, sink: &mut impl Sink) -> Result<()> {
        self.line += 1;
        let bytes = rest.as_bytes();
        let Some((tabs, id)) = tabs.and_then(|tabs| Some((tabs, whole_number(&bytes[..tabs[0]])?))) else {
            return self.other_line(&rest[..end], tabs.is_some(), sink);
        };
        if tabs[1] - tabs[0] - 1 > limits::TOKEN_BYTES {
            return Err(super::plain::token_too_long(self.line));
        }
        let position = self.ids.len();
        if position <= limits::PARSED_SENTENCE_TOKENS {
            self.ids.push(id);
            let head = &bytes[tabs[5] + 1..tabs[6]];
            let dependents = match &bytes[tabs[6] + 1..tabs[7]] {
                b"nsubj" | b"SBJ" => Some(&mut self.subjects),
                b"obj" | b"dobj" | b"OBJ" => Some(&mut self.objects),
                _ => None,
            };
            if let Some(dependents) = dependents {
                dependents.extend(whole_number(head).map(|head| (head, position)));
            }
            if head != b"_" {
                sink.saw_dependency();
            }
        }
        sink.token(&rest[tabs[0] + 1..], tabs[3] - tabs[0] - 1)
    }

    fn other_line(&mut self, line: &str, has_ten_fields: bool, sink: &mut impl Sink) -> Result<()> {
        // A byte order mark stays at the start of each part of a file that was joined from several.
        let line = line.trim_start_matches('\u{feff}').trim_ascii();
        if line.is_empty() {
            return self.end_sentence(sink);
        }
        if let Some(comment) = line.strip_prefix('#') {
            let keyword = comment.split([' ', '\t', '=', '_']).find(|word| !word.is_empty());
            if keyword.is_some_and(|keyword| keyword.eq_ignore_ascii_case("newdoc")) {
                self.end_sentence(sink)?;
                sink.start_document()?;
            }
            return Ok(());
        }
        let id = line.split('\t').next().unwrap_or_default();
        let is_number = |text: &str| whole_number(text.as_bytes()).is_some();
        if !has_ten_fields {
            let fields = line.split('\t').count();
            let message = format!("CoNLL-U has 10 fields with tabs between them, and this line has {fields}");
            Err(Error::at(self.line, format!("{message}: {}. Is the file cut off?", excerpt(line))))
        } else if id.split_once(['-', '.']).is_some_and(|(first, second)| is_number(first) && is_number(second)) {
            Ok(())
        } else {
            Err(Error::at(self.line, format!("{} is not a token id such as 3, 3-4 or 3.1", excerpt(id))))
        }
    }

    fn end_sentence(&mut self, sink: &mut impl Sink) -> Result<()> {
        if self.ids.len() > limits::PARSED_SENTENCE_TOKENS
            || self.subjects.len() * self.objects.len() > limits::SENTENCE_PAIRS
        {
            self.first_oversized.get_or_insert(self.line - 1);
        } else if !self.ids.is_sorted_by(|before, after| before < after) {
            self.first_unordered.get_or_insert(self.line - 1);
        } else {
            for &(head, subject) in &self.subjects {
                for &(_, object) in self.objects.iter().filter(|(other, _)| *other == head) {
                    if let Ok(head) = self.ids.binary_search(&head) {
                        sink.arguments(head, subject, object);
                    }
                }
            }
        }
        self.ids.clear();
        self.subjects.clear();
        self.objects.clear();
        sink.end_sentence()
    }

    fn warnings(&self) -> Vec<String> {
        let oversized = self.first_oversized.map(|line| {
            format!("line {line}: sentences as large as the one that ends here are counted, but give no triples")
        });
        let unordered = self.first_unordered.map(|line| {
            format!("line {line}: the ids of the sentence that ends here do not rise. Is a blank line missing?")
        });
        oversized.into_iter().chain(unordered).collect()
    }
}

#[inline]
fn whole_number(digits: &[u8]) -> Option<u32> {
    let value = |byte: u8| byte.is_ascii_digit().then(|| u32::from(byte - b'0'));
    if let ([first, .., last] | [first @ last], ..=2) = (digits, digits.len()) {
        // One digit or two is a coin toss for the branch predictor, so both take the same path.
        return Some(value(*first)? * 10 * (digits.len() as u32 - 1) + value(*last)?);
    }
    digits.first()?;
    digits.iter().try_fold(0u32, |number, &byte| number.checked_mul(10)?.checked_add(value(byte)?))
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;

    use super::*;

    #[test]
    fn the_masked_split_agrees_with_the_plain_one() {
        let mut random = StdRng::seed_from_u64(1);
        let mut taken = 0;
        for _ in 0..20_000 {
            let text: Vec<u8> =
                (0..80).filter_map(|_| b"\t\t\t\t\t\taaaaaaaaaaaaa\n".choose(&mut random)).copied().collect();
            if let Some(split) = split_short_line(&text) {
                assert_eq!(Some(split), split_line(&text));
                taken += 1;
            }
        }
        assert!(taken > 100);
    }
}
