//! Keeps users' text from acting on a terminal.

use std::borrow::Cow;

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
