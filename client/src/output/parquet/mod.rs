//! Parquet, for pandas, polars, R and DuckDB. A column's type follows from all its cells, so the table is held until its end.

mod column;

use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use column::{Column, Type, Value};
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, ColumnWriterImpl, get_column_writer};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::Result;
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{ColumnDescPtr, Type as Field};
use rayon::prelude::*;

use super::cell::Cell;
use super::renderer::Renderer;

const BATCH_ROWS: usize = 4096;

pub(super) struct Parquet<W> {
    out: W,
    columns: Vec<Column>,
    rows: usize,
}

impl<W> Parquet<W> {
    pub fn new(out: W, columns: Vec<String>) -> Self {
        Self { out, columns: columns.into_iter().map(Column::new).collect(), rows: 0 }
    }
}

impl<W: Write> Renderer for Parquet<W> {
    fn row(&mut self, cells: &[Cell]) -> io::Result<()> {
        for (place, column) in self.columns.iter_mut().enumerate() {
            column.set(self.rows, cells.get(place).unwrap_or(&Cell::Empty));
        }
        self.rows += 1;
        Ok(())
    }

    fn similar_row(&mut self, cells: &[Cell], changed: &[usize]) -> io::Result<()> {
        changed.iter().for_each(|&place| self.columns[place].set(self.rows, &cells[place]));
        self.rows += 1;
        Ok(())
    }

    fn finish(mut self: Box<Self>) -> io::Result<()> {
        self.out.write_all(&file(self.columns, self.rows).map_err(io::Error::other)?)?;
        self.out.flush()
    }
}

fn field(column: &Column) -> Result<Arc<Field>> {
    let (physical, logical) = match column.kind() {
        Type::Switch => (Physical::BOOLEAN, None),
        Type::Whole => (Physical::INT64, None),
        Type::Number => (Physical::DOUBLE, None),
        Type::Text => (Physical::BYTE_ARRAY, Some(LogicalType::String)),
    };
    let field = Field::primitive_type_builder(&column.name, physical);
    field.with_logical_type(logical).with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
}

fn file(columns: Vec<Column>, rows: usize) -> Result<Vec<u8>> {
    let schema = Field::group_type_builder("table").with_fields(columns.iter().map(field).collect::<Result<_>>()?);
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY);
    let properties = Arc::new(properties.set_statistics_enabled(EnabledStatistics::None).build());
    let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema.build()?), properties.clone())?;
    let described = columns.into_par_iter().zip(file.schema_descr().columns()).with_max_len(1);
    let chunks = described.map(|(column, description)| chunk(column, rows, description.clone(), properties.clone()));
    let chunks: Vec<_> = chunks.collect::<Result<_>>()?;
    let mut group = file.next_row_group()?;
    for (bytes, about) in chunks {
        group.append_column(&bytes, about)?;
    }
    group.close()?;
    file.into_inner()
}

fn chunk(
    column: Column,
    rows: usize,
    description: ColumnDescPtr,
    properties: Arc<WriterProperties>,
) -> Result<(Bytes, ColumnCloseResult)> {
    let (mut bytes, Column { runs, spellings, .. }) = (TrackedWrite::new(Vec::new()), column);
    let spelling = |value: &Value| match value {
        Value::Spelt(range) => Some(&spellings[range.clone()]),
        _ => None,
    };
    let about = match get_column_writer(description, properties, Box::new(SerializedPageWriter::new(&mut bytes))) {
        ColumnWriter::BoolColumnWriter(writer) => write(writer, &runs, rows, |value| spelling(value)?.parse().ok()),
        ColumnWriter::Int64ColumnWriter(writer) => write(writer, &runs, rows, |value| spelling(value)?.parse().ok()),
        ColumnWriter::DoubleColumnWriter(writer) => write(writer, &runs, rows, |value| match value {
            Value::Number(number) => Some(*number),
            _ => spelling(value)?.parse().ok(),
        }),
        ColumnWriter::ByteArrayColumnWriter(writer) => {
            let all = Bytes::copy_from_slice(spellings.as_bytes());
            write(writer, &runs, rows, |value| match value {
                Value::Missing => None,
                Value::Number(number) => Some(ByteArray::from(number.to_string().into_bytes())),
                Value::Spelt(range) => Some(all.slice(range.clone()).into()),
            })
        }
        other => other.close(),
    }?;
    Ok((bytes.into_inner()?.into(), about))
}

/// `typed` gives `None` for a missing value.
fn write<T: DataType>(
    mut writer: ColumnWriterImpl<T>,
    runs: &[(Value, usize)],
    rows: usize,
    typed: impl Fn(&Value) -> Option<T::T>,
) -> Result<ColumnCloseResult> {
    let (mut values, mut are_there) = (Vec::new(), Vec::new());
    let ends = runs.iter().skip(1).map(|&(_, start)| start).chain([rows]);
    for ((value, start), end) in runs.iter().zip(ends) {
        let (value, mut left) = (typed(value), end - start);
        while left > 0 {
            let taken = left.min(BATCH_ROWS - are_there.len());
            left -= taken;
            are_there.resize(are_there.len() + taken, i16::from(value.is_some()));
            if let Some(value) = &value {
                values.resize(values.len() + taken, value.clone());
            }
            if are_there.len() == BATCH_ROWS {
                // A batch that one run fills is not filled again for the rest of that run.
                let repeats = if taken == BATCH_ROWS { left / BATCH_ROWS } else { 0 };
                for _ in 0..=repeats {
                    writer.write_batch(&values, Some(&are_there), None)?;
                }
                left -= repeats * BATCH_ROWS;
                values.clear();
                are_there.clear();
            }
        }
    }
    writer.write_batch(&values, Some(&are_there), None)?;
    writer.close()
}
