//! CoNLL-U and CoNLL-X: ten fields a token, separated by tabs.

use wide::u8x16;

use super::dependencies::{Dependencies, whole_number};
use super::{Reading, Sink};
use crate::error::excerpt;
use crate::text::{Text, line_ends, line_too_long};
use crate::{Error, Result, limits};

/// Where a line's nine tabs are.
type Tabs = [usize; 9];

pub(super) fn read(mut text: Text, reading: &Reading, sink: &mut impl Sink) -> Result<Vec<String>> {
    let (mut parser, mut buffer) = (Parser { line: 0, dependencies: Dependencies::new(reading) }, String::new());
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
            return Err(line_too_long(parser.line + 1, limits::LINE_BYTES));
        }
        if !more {
            return Ok(parser.dependencies.warnings());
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

struct Parser<'a> {
    line: u64,
    dependencies: Dependencies<'a>,
}

impl Parser<'_> {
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
        self.dependencies.add(id, &bytes[tabs[5] + 1..tabs[6]], &bytes[tabs[6] + 1..tabs[7]], sink);
        sink.token(&rest[tabs[0] + 1..], tabs[3] - tabs[0] - 1)
    }

    fn other_line(&mut self, line: &str, has_ten_fields: bool, sink: &mut impl Sink) -> Result<()> {
        // A byte order mark stays at the start of each part of a file that was joined from several.
        if let Some(rest) = line.strip_prefix('\u{feff}').filter(|rest| has_ten_fields && rest.starts_with("1\t")) {
            let (rest, line) = (format!("{rest}\n"), self.line - 1);
            self.line = line;
            return split_line(rest.as_bytes()).map_or(Ok(()), |(end, tabs)| self.line(&rest, end, tabs, sink));
        }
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
        self.dependencies.end_sentence(self.line - 1, sink)
    }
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
