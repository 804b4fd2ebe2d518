//! Keeps users' text from acting on a terminal.

use std::borrow::Cow;
use std::io::{self, Write};

/// Whether it turns the text after it round, or ends a line. The marks that only give a direction to their neighbours
/// are left, as Arabic and Hebrew words need them.
fn rearranges(c: char) -> bool {
    matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

fn escaped(text: &str, is_unsafe: impl Fn(char) -> bool) -> Cow<'_, str> {
    if !text.contains(&is_unsafe) {
        return text.into();
    }
    text.chars().map(|c| if is_unsafe(c) { c.escape_default().to_string() } else { c.into() }).collect()
}

/// Text that cannot move the cursor, break a row or turn it round.
pub fn printable(text: &str) -> Cow<'_, str> {
    escaped(text, |c| c.is_control() || rearranges(c))
}

/// For a line of a log, whose own colours stay.
pub fn in_order(text: &str) -> Cow<'_, str> {
    escaped(text, rearranges)
}

/// Shows lines that are meant for programs on a terminal. A file or a pipe gets them as they are.
#[derive(Default)]
pub(super) struct Screen {
    unfinished_line: Vec<u8>,
}

impl Write for Screen {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished_line.extend_from_slice(part);
            if let Some(line) = self.unfinished_line.strip_suffix(b"\n") {
                writeln!(io::stdout(), "{}", printable(&String::from_utf8_lossy(line)))?;
                self.unfinished_line.clear();
            }
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}
