//! Rows to polars frames, and frames to CSV and Parquet, a batch at a time.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::sync::{Arc, PoisonError};

use polars::io::csv::write::{CsvSerializer, SerializeOptions, csv_header};
use polars::io::parquet::write::BatchedWriter;
use polars::prelude::*;
use rayon::prelude::*;

use crate::report::escape;
use crate::report::rows::{Heading, Rows, Type, Value};

pub fn write_csv(table: &Rows, out: &mut dyn Write) -> io::Result<()> {
    FrameWriter::new(&table.headings, Some(out), None).write_all(table)
}

/// A frame with no more rows than this is written without waking any thread.
const ROWS_A_THREAD: usize = 4_096;

/// A table on its way to either format or both.
pub struct FrameWriter<W> {
    batch: Batch,
    csv: Option<W>,
    /// Until the first frame, which shows whether the table is large.
    unopened: Option<File>,
    parquet: Option<BatchedWriter<io::BufWriter<File>>>,
    has_header: bool,
}

impl<W: Write> FrameWriter<W> {
    pub fn new(headings: &[Heading], csv: Option<W>, parquet: Option<File>) -> Self {
        let batch = Batch::new(headings);
        FrameWriter { batch, csv, unopened: parquet, parquet: None, has_header: false }
    }

    pub fn push(&mut self, row: &[Value]) -> io::Result<()> {
        self.batch.push(row);
        if self.batch.is_full() { self.flush() } else { Ok(()) }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.flush()?;
        if let Some(parquet) = self.parquet {
            // This flushes the buffer too.
            // With no Arrow schema in the footer, pyarrow reads text as `string`. Polars would
            // ask for `string_view`, which many of its functions refuse.
            let mut file = parquet.get_writer().lock().unwrap_or_else(PoisonError::into_inner);
            file.end(Some(Vec::new())).map_err(io_error)?;
        }
        self.csv.map_or(Ok(()), |mut out| out.flush())
    }

    pub fn write_all(mut self, table: &Rows) -> io::Result<()> {
        (table.each)(&mut |row| self.push(row))?;
        self.finish()
    }

    fn flush(&mut self) -> io::Result<()> {
        let (frame, needs_guard) = self.batch.take().map_err(io_error)?;
        self.write_parquet(&frame).map_err(io_error)?;
        let Some(out) = &mut self.csv else { return Ok(()) };
        if !std::mem::replace(&mut self.has_header, true) {
            out.write_all(&csv_names(&frame).map_err(io_error)?)?;
        }
        let parts = csv_lines(&frame, &needs_guard).map_err(io_error)?;
        parts.iter().try_for_each(|lines| out.write_all(lines))
    }

    /// A frame becomes one row group.
    fn write_parquet(&mut self, frame: &DataFrame) -> PolarsResult<()> {
        if let Some(file) = self.unopened.take() {
            let writer = ParquetWriter::new(io::BufWriter::new(file))
                .with_statistics(StatisticsOptions::empty());
            let writer = writer.set_parallel(frame.height() > ROWS_A_THREAD);
            self.parquet = Some(writer.batched(frame.schema())?);
        }
        self.parquet.as_mut().map_or(Ok(()), |parquet| parquet.write_batch(frame))
    }
}

fn csv_names(frame: &DataFrame) -> PolarsResult<Vec<u8>> {
    let names: Vec<_> = frame.columns().iter().map(|c| escape::spreadsheet(c.name())).collect();
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    csv_header(&names, &SerializeOptions::default())
}

fn csv_lines(frame: &DataFrame, needs_guard: &[bool]) -> PolarsResult<Vec<Vec<u8>>> {
    let columns = frame.columns().iter().zip(needs_guard).map(|(column, &needs_guard)| {
        let Some(texts) = column.try_str().filter(|_| needs_guard) else { return column.clone() };
        let cells = texts.iter().map(|text| text.and_then(csv_cell));
        StringChunked::from_iter_options(column.name().clone(), cells).into_column()
    });
    let frame = DataFrame::new(frame.height(), columns.collect())?;
    let lines = |start: usize| {
        let mut part = frame.slice(start as i64, ROWS_A_THREAD);
        let mut lines = Vec::new();
        CsvSerializer::new(frame.schema().clone(), Arc::default())?
            .serialize_to_csv(part.rechunk_mut(), &mut lines)?;
        Ok(lines)
    };
    if frame.height() <= ROWS_A_THREAD {
        return Ok(vec![lines(0)?]);
    }
    (0..frame.height()).into_par_iter().step_by(ROWS_A_THREAD).map(lines).collect()
}

/// Text that a spreadsheet will not run. Empty text is an empty cell, where polars writes `""`.
fn csv_cell(text: &str) -> Option<Cow<'_, str>> {
    (!text.is_empty()).then(|| escape::spreadsheet(text))
}

/// Keeps the kind of an I/O error, by which a closed pipe and a full disk are known.
fn io_error(error: PolarsError) -> io::Error {
    match error {
        PolarsError::IO { error, .. } => io::Error::new(error.kind(), error.to_string()),
        other => io::Error::other(other.to_string()),
    }
}

/// The rows that will make the next frame.
struct Batch {
    headings: Vec<(PlSmallStr, Type)>,
    builders: Vec<Builder>,
    /// The columns with any text that [`csv_cell`] changes. Polars would be slow to find them.
    needs_guard: Vec<bool>,
    rows: usize,
}

impl Batch {
    fn new(headings: &[Heading]) -> Self {
        Batch::empty(headings.iter().map(|&(name, kind)| (name.into(), kind)).collect())
    }

    fn empty(headings: Vec<(PlSmallStr, Type)>) -> Self {
        let builders = headings.iter().map(Builder::new).collect();
        Batch { builders, needs_guard: vec![false; headings.len()], rows: 0, headings }
    }

    fn push(&mut self, row: &[Value]) {
        for (index, (builder, &value)) in self.builders.iter_mut().zip(row).enumerate() {
            if let Value::Text(text) = value {
                self.needs_guard[index] |= !matches!(csv_cell(text), Some(Cow::Borrowed(_)));
            }
            builder.push(value);
        }
        self.rows += 1;
    }

    fn is_full(&self) -> bool {
        const ROWS: usize = 1 << 16;
        const CELLS: usize = 1 << 21;
        self.rows >= ROWS || self.rows * self.builders.len() >= CELLS
    }

    /// The frame, and which of its columns need the guard.
    fn take(&mut self) -> PolarsResult<(DataFrame, Vec<bool>)> {
        let full = std::mem::replace(self, Batch::empty(self.headings.clone()));
        let columns = full.builders.into_iter().map(Builder::finish).collect();
        Ok((DataFrame::new(full.rows, columns)?, full.needs_guard))
    }
}

enum Builder {
    Text(StringChunkedBuilder),
    Integer(PrimitiveChunkedBuilder<Int64Type>),
    Number(PrimitiveChunkedBuilder<Float64Type>),
    Flag(BooleanChunkedBuilder),
}

impl Builder {
    fn new((name, kind): &(PlSmallStr, Type)) -> Self {
        match kind {
            Type::Text => Builder::Text(StringChunkedBuilder::new(name.clone(), 0)),
            Type::Integer => Builder::Integer(PrimitiveChunkedBuilder::new(name.clone(), 0)),
            Type::Number => Builder::Number(PrimitiveChunkedBuilder::new(name.clone(), 0)),
            Type::Flag => Builder::Flag(BooleanChunkedBuilder::new(name.clone(), 0)),
        }
    }

    /// A column of text takes any value, and another column those of its type.
    fn push(&mut self, value: Value) {
        match (self, value) {
            (Builder::Text(column), Value::Text(text)) => column.append_value(text),
            (Builder::Text(column), Value::Integer(v)) => column.append_value(v.to_string()),
            (Builder::Text(column), Value::Number(v)) => column.append_value(v.to_string()),
            (Builder::Text(column), Value::Flag(v)) => column.append_value(v.to_string()),
            (Builder::Text(column), Value::Null) => column.append_null(),
            (Builder::Integer(column), Value::Integer(v)) => column.append_value(v),
            (Builder::Integer(column), Value::Null) => column.append_null(),
            (Builder::Number(column), Value::Number(v)) => column.append_value(v),
            (Builder::Number(column), Value::Null) => column.append_null(),
            (Builder::Flag(column), Value::Flag(v)) => column.append_value(v),
            (Builder::Flag(column), Value::Null) => column.append_null(),
            _ => unreachable!("a row's values have their columns' types"),
        }
    }

    fn finish(self) -> Column {
        match self {
            Builder::Text(column) => column.finish().into_column(),
            Builder::Integer(column) => column.finish().into_column(),
            Builder::Number(column) => column.finish().into_column(),
            Builder::Flag(column) => column.finish().into_column(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::rows::RowSink;
    use crate::store::Folder;

    const HEADINGS: [Heading; 4] =
        [("=t", Type::Text), ("i", Type::Integer), ("n", Type::Number), ("f", Type::Flag)];

    fn table(width: usize, each: fn(&mut RowSink) -> io::Result<()>) -> Rows<'static> {
        Rows { name: "t", headings: HEADINGS[..width].to_vec(), each: Box::new(each) }
    }

    #[test]
    fn csv_is_quoted_and_guarded() {
        let mut out = Vec::new();
        let table = table(4, |sink| {
            sink(&[
                Value::Text("=1,\"2"),
                Value::Integer(-3),
                Some(-0.5).into(),
                Value::Flag(true),
            ])?;
            sink(&[Value::Text(""), Value::Null, Some(-0.0).into(), Value::Null])
        });
        write_csv(&table, &mut out).unwrap();
        assert_eq!(out, b"'=t,i,n,f\n\"'=1,\"\"2\",-3,-0.5,true\n,,0.0,\n");
    }

    #[test]
    fn rows_keep_their_order_and_types_across_batches() {
        const ROWS: i64 = (1 << 16) + 3;
        let out = tempfile::tempdir().unwrap();
        let folder = Folder::prepare(out.path(), "s").unwrap();
        let table = table(2, |sink| {
            (0..ROWS).try_for_each(|row| sink(&[Value::Text("=1"), Value::Integer(row)]))
        });
        folder.write_table(&table).unwrap();
        let path = folder.commit().unwrap();
        let csv = std::fs::read_to_string(path.join("t.csv")).unwrap();
        assert!(csv.lines().skip(1).eq((0..ROWS).map(|row| format!("'=1,{row}"))));
        let frame =
            ParquetReader::new(File::open(path.join("t.parquet")).unwrap()).finish().unwrap();
        assert_eq!(frame.column("=t").unwrap().str().unwrap().get(7), Some("=1"));
        assert!(frame.column("i").unwrap().i64().unwrap().iter().eq((0..ROWS).map(Some)));
    }
}
