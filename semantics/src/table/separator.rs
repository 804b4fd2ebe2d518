use csv_core::ReadFieldResult;

use super::Row;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    Byte(u8),
    /// Runs of spaces and tabs.
    Blanks,
}

impl Separator {
    /// The first of tab, semicolon, comma and bar that gives most lines enough cells.
    pub(super) fn detect(text: &str, least_columns: usize) -> Self {
        let lines: Vec<&str> =
            text.lines().filter(|line| !line.trim_ascii().is_empty() && !line.starts_with('#')).take(500).collect();
        let splits = |separator: u8, line: &str| {
            let line = line.as_bytes();
            let is_digit = |at: usize| line.get(at).is_some_and(u8::is_ascii_digit);
            let mut quoted = false;
            let found: Vec<usize> = (0..line.len())
                .filter(|&at| {
                    quoted ^= line[at] == b'"';
                    line[at] == separator && !quoted
                })
                .collect();
            let is_decimal_comma = |&at: &usize| separator == b',' && is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
            found.len() + 1 >= least_columns && !found.iter().all(is_decimal_comma)
        };
        let fits =
            |&separator: &u8| 2 * lines.iter().filter(|line| splits(separator, line)).count() >= lines.len().max(1);
        b"\t;,|".iter().copied().find(fits).map_or(Self::Blanks, Self::Byte)
    }

    pub(super) fn byte(self) -> u8 {
        match self {
            Self::Byte(byte) => byte,
            Self::Blanks => b' ',
        }
    }

    /// The text of a comment line. A `#` that fills its cell is a word or a column's name.
    pub(super) fn comment(self, line: &str) -> Option<&str> {
        let text = line.trim_start_matches(' ').strip_prefix('#')?;
        (self == Self::Blanks || text.as_bytes().first() != Some(&self.byte())).then_some(text)
    }

    pub(crate) fn splitter(self) -> Splitter {
        let reader = csv_core::ReaderBuilder::new().delimiter(self.byte()).build();
        Splitter { separator: self, reader, cell: Vec::new() }
    }
}

pub(crate) struct Splitter {
    separator: Separator,
    reader: csv_core::Reader,
    cell: Vec<u8>,
}

impl Splitter {
    /// The first record of `text`, and its length in bytes.
    pub fn split(&mut self, line: u64, text: &str) -> (Row, usize) {
        let (mut cells, mut rest) = (csv::StringRecord::new(), text.as_bytes());
        let mut output = [0; 256];
        self.reader.reset();
        loop {
            if self.cell.is_empty() {
                // A quote counts only at the start of a cell, and people type a space after a comma.
                let spaces = rest.iter().take_while(|&&byte| byte == b' ').count();
                rest = &rest[spaces..];
            }
            let (outcome, read, written) = self.reader.read_field(rest, &mut output);
            rest = &rest[read..];
            self.cell.extend_from_slice(&output[..written]);
            let record_end = match outcome {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => continue,
                ReadFieldResult::Field { record_end } => record_end,
                ReadFieldResult::End => true,
            };
            if !(self.separator == Separator::Blanks && self.cell.is_empty() && record_end) {
                cells.push_field(String::from_utf8_lossy(&self.cell).trim_ascii());
            }
            self.cell.clear();
            if record_end {
                return (Row { line, cells }, text.len() - rest.len());
            }
        }
    }
}
