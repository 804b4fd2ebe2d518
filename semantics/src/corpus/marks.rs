//! Finding the files in which release 0.1.0 took U+FEFF, the byte order mark, for a part of a word.
//!
//! Every reader drops that mark. Only those files get a new key for it, so that the others keep their results.

use std::io::Read;

use memchr::memmem;

use super::{Format, Reading, Tokenizer};
use crate::text::{MARK, Text, searchable};

/// As much of the text before a block as an escaped mark and the sign before it take.
const OVERLAP: usize = 8;

/// Whether a file has such a mark. A fault in the file ends the search, and is for its reader to report.
pub fn has_mark_in_word(source: &mut dyn Read, reading: &Reading) -> bool {
    let Ok(Ok(text)) = searchable(source).map(|bytes| Text::open(bytes, reading.encoding.as_deref())) else {
        return false;
    };
    let spellings: &[&str] = if reading.format == Format::Jsonl { &[MARK, "\\ufeff", "\\uFEFF"] } else { &[MARK] };
    let (mut text, mut block) = (text.replacing(Default::default()), String::new());
    let mut searched = 0;
    while text.append_to(&mut block) == Ok(true) {
        for spelling in spellings {
            let mut new = memmem::find_iter(block.as_bytes(), spelling).filter(|at| at + spelling.len() > searched);
            if new.any(|at| was_misread(&block[..at], &block[at + spelling.len()..], reading)) {
                return true;
            }
        }
        block.drain(..block.floor_char_boundary(block.len().saturating_sub(OVERLAP)));
        searched = block.len();
    }
    false
}

fn was_misread(before: &str, after: &str, reading: &Reading) -> bool {
    let starts_line = before.is_empty() || before.ends_with('\n');
    match reading.format {
        // A line with nothing but the mark was not blank, and so started no document.
        Format::Text if starts_line && after.starts_with('\n') => true,
        Format::Text | Format::Jsonl | Format::Csv if reading.tokenizer != Some(Tokenizer::Whitespace) => {
            // Unicode's rules join the mark to the word before it, and never to the one after.
            !starts_line && !before.ends_with([' ', '\t', '"']) && !before.ends_with("\\n")
        }
        Format::Text => true,
        _ => !starts_line,
    }
}
