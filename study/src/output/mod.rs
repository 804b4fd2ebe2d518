//! Tables, a row at a time, in each format.

mod aligned;
mod csv;
mod json;
mod latex;
mod terminal;

use std::borrow::Cow;

use std::io::{self, BufWriter, IsTerminal, Write};

pub use terminal::{in_order, printable};

use semsweep_grid::parameter;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Table,
    Csv,
    Json,
    Latex,
}

impl Format {
    /// People get rounded numbers and only the columns that tell rows apart. Programs get everything.
    pub fn is_for_people(self) -> bool {
        matches!(self, Self::Table | Self::Latex)
    }
}

#[derive(Clone)]
pub enum Cell<'a> {
    Empty,
    Text(Cow<'a, str>),
    /// A number or a switch, spelt as JSON would have it.
    Bare(Cow<'a, str>),
    Number(f64),
    /// A probability, which may be too small for a few decimals.
    Chance(f64),
}

impl<'a> Cell<'a> {
    pub fn parameter(name: &str, value: &'a str) -> Self {
        let is_number = || value.parse::<f64>().is_ok_and(|number| number.is_finite() && number.to_string() == value);
        match parameter::named(name).map_or_else(is_number, |parameter| parameter.is_bare(value)) {
            true => Self::Bare(value.into()),
            false => value.into(),
        }
    }

    pub fn is_numeric(&self) -> bool {
        match self {
            Self::Empty | Self::Text(_) => false,
            Self::Bare(text) => !text.starts_with(['t', 'f']),
            Self::Number(_) | Self::Chance(_) => true,
        }
    }

    pub fn rounded(&self) -> Cow<'_, str> {
        match self {
            Self::Empty => "".into(),
            Self::Text(text) | Self::Bare(text) => text.as_ref().into(),
            Self::Chance(chance) if *chance > 0.0 && *chance < 1e-4 => format!("{chance:.1e}").into(),
            Self::Number(number) if number.abs() >= 1e9 => format!("{number:.4e}").into(),
            Self::Number(number) | Self::Chance(number) => format!("{number:.4}").into(),
        }
    }

    /// Numbers with as many digits as give the same number back.
    fn exact(&self) -> Cow<'_, str> {
        match self {
            Self::Number(number) | Self::Chance(number) => format!("{number:?}").into(),
            _ => self.rounded(),
        }
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text.into()) }
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text.into()) }
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number + 0.0) } else { Self::Empty }
    }
}

impl From<u64> for Cell<'_> {
    fn from(whole: u64) -> Self {
        Self::Bare(whole.to_string().into())
    }
}

impl From<bool> for Cell<'_> {
    fn from(switch: bool) -> Self {
        Self::Bare(switch.to_string().into())
    }
}

impl<'a, T: Into<Cell<'a>>> From<Option<T>> for Cell<'a> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

trait Renderer {
    fn row(&mut self, cells: &[Cell]) -> io::Result<()>;
    fn finish(self: Box<Self>) -> io::Result<()>;
}

pub struct Table<'w>(Box<dyn Renderer + 'w>);

impl<'w> Table<'w> {
    pub fn new<S: Into<String>>(format: Format, columns: impl IntoIterator<Item = S>) -> io::Result<Self> {
        if io::stdout().is_terminal() {
            return Self::to(terminal::Screen::default(), format, columns);
        }
        Self::to(BufWriter::with_capacity(1 << 16, io::stdout()), format, columns)
    }

    pub fn to<S: Into<String>>(
        out: impl Write + 'w,
        format: Format,
        columns: impl IntoIterator<Item = S>,
    ) -> io::Result<Self> {
        let columns = distinct(columns.into_iter().map(Into::into));
        Ok(Self(match format {
            Format::Table => Box::new(aligned::Aligned::new(out, &columns)),
            Format::Csv => Box::new(csv::Csv::new(out, &columns)?),
            Format::Json => Box::new(json::Json::new(out, &columns)),
            Format::Latex => Box::new(latex::Latex::new(out, columns)),
        }))
    }

    pub fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        self.0.row(cells)
    }

    pub fn finish(self) -> io::Result<()> {
        self.0.finish()
    }
}

/// A dataset or an imported parameter may have a column's name. Readers go by name, so the later one gets a `_`.
fn distinct(columns: impl Iterator<Item = String>) -> Vec<String> {
    let mut names = indexmap::IndexSet::<String>::default();
    for mut name in columns {
        while names.contains(&name) {
            name.push('_');
        }
        names.insert(name);
    }
    names.into_iter().collect()
}
