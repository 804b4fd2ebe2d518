//! word2vec's binary layout: a header line, and then each word, a space and its values as 32-bit floats.

use std::borrow::Cow;
use std::io::{BufRead, Read};

use super::{Header, Rows, damaged};
use crate::{Error, Result, limits};

const ROWS_NAMED: usize = 5;

/// The header and its length, if what follows it is not text.
pub(super) fn header(start: &[u8]) -> Option<(Header, usize)> {
    let (line, rest) = start.split_at(memchr::memchr(b'\n', start)? + 1);
    let header = Header::parse(std::str::from_utf8(line).ok()?)?;
    let first_row = rest.trim_ascii_start().split(|byte| b"\r\n".contains(byte)).next()?;
    let mut fields = first_row.trim_ascii_end().rsplit(u8::is_ascii_whitespace);
    // The last field may be cut off where `start` ends, so the one before it can speak for it.
    let has_number = fields.clone().count() > 1
        && fields
            .by_ref()
            .take(2)
            .any(|field| std::str::from_utf8(field).is_ok_and(|field| field.parse::<f32>().is_ok()));
    let has_controls = |bytes: &[u8]| bytes.iter().any(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace());
    let is_text = has_number && !has_controls(first_row) && (fields.count() + 2 >= header.width || !has_controls(rest))
        || rest.is_ascii() && !has_controls(rest);
    (!is_text).then_some((header, line.len()))
}

pub(super) fn read(mut source: impl BufRead, header: Header, rows: &mut Rows) -> Result<()> {
    let (length, mut word, mut bytes, mut values) = (4 * header.check_width()?, Vec::new(), Vec::new(), Vec::new());
    for row in 1u64.. {
        word.clear();
        bytes.clear();
        source.by_ref().take(limits::TOKEN_BYTES as u64 + 2).read_until(b' ', &mut word).map_err(damaged)?;
        if word.trim_ascii().is_empty() && !word.ends_with(b" ") {
            break;
        }
        source.by_ref().take(length as u64).read_to_end(&mut bytes).map_err(damaged)?;
        if word.pop() != Some(b' ') || bytes.len() < length {
            let Header { rows, width } = header;
            return Err(Error::input(format!(
                "the header gives {rows} rows of {width} values, and the file has {} and then a part of one. Is it cut off?",
                row - 1
            )));
        }
        values.clear();
        values.extend(bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)));
        if let Some(value) = values.iter().find(|value| !value.is_finite()) {
            return Err(Error::input(format!("row {row}: {value} is not a finite number")));
        }
        // word2vec cuts long words at a number of bytes.
        let word = String::from_utf8_lossy(word.strip_prefix(b"\n").unwrap_or(&word));
        if matches!(word, Cow::Owned(_)) && rows.warnings.len() < ROWS_NAMED {
            rows.warnings.push(format!(
                "row {row}: the word is not whole UTF-8, and is read as {}",
                crate::error::excerpt(&word)
            ));
        }
        rows.take(&word, &values)?;
    }
    Ok(())
}
