//! Tables to polars frames, CSV and Parquet, a batch of rows at a time.

mod batch;
mod csv;
mod parquet;

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Write};
use std::ops::Range;

use polars::prelude::{Categories, DataFrame, PolarsError};
use rayon::prelude::*;

use crate::report::rows::Rows;
pub use batch::Batch;
use batch::Columns;
pub use parquet::{Encoder, ParquetFile};

/// The whole table, with its text among polars' global categories, so that frames can be joined.
pub fn frame(table: &Rows) -> io::Result<DataFrame> {
    let columns = columns(table, table.parts(usize::MAX).pop().unwrap_or_default())?;
    let frame =
        columns.frame(&table.headings, &Categories::global(), |text| Some(Cow::Borrowed(text)));
    frame.map_err(io_error)
}

pub fn write_csv(table: &Rows, out: &mut dyn Write) -> io::Result<()> {
    write(table, Some(out), None)
}

/// Writes either format or both. The threads encode a few batches while the ones before them are
/// written, and the bytes do not depend on their number.
pub fn write(
    table: &Rows,
    mut csv: Option<&mut dyn Write>,
    parquet: Option<File>,
) -> io::Result<()> {
    let headings = &table.headings;
    let parquet = parquet.map(|file| ParquetFile::new(file, headings)).transpose();
    let (mut parquet, encoder) = parquet.map_err(io_error)?.unzip();
    if let Some(out) = &mut csv {
        out.write_all(&csv::header(headings).map_err(io_error)?)?;
    }
    let has_csv = csv.is_some();
    let encode = |items: &Range<usize>| {
        let columns = columns(table, items.clone())?;
        let lines = has_csv.then(|| csv::lines(headings, &columns)).transpose();
        let group = encoder.as_ref().map(|encoder| encoder.encode(&columns)).transpose();
        Ok((lines.map_err(io_error)?, group.map_err(io_error)?))
    };
    let parts = table.parts(Batch::full(headings));
    let mut waves = parts.chunks(rayon::current_num_threads().min(16));
    let encode_all =
        |wave: &[Range<usize>]| wave.par_iter().map(encode).collect::<io::Result<Vec<_>>>();
    let mut ready = encode_all(waves.next().unwrap_or_default())?;
    while !ready.is_empty() {
        let mut next = Ok(Vec::new());
        rayon::in_place_scope(|scope| {
            if let Some(wave) = waves.next() {
                let next = &mut next;
                scope.spawn(move |_| *next = encode_all(wave));
            }
            for (lines, group) in ready {
                if let Some((out, lines)) = csv.as_mut().zip(lines) {
                    out.write_all(&lines)?;
                }
                if let Some((file, group)) = parquet.as_mut().zip(group) {
                    file.push(&group).map_err(io_error)?;
                }
            }
            io::Result::Ok(())
        })?;
        ready = next?;
    }
    parquet.map(ParquetFile::finish).transpose().map_err(io_error)?;
    csv.map_or(Ok(()), |out| out.flush())
}

fn columns(table: &Rows, items: Range<usize>) -> io::Result<Columns> {
    let mut batch = Batch::new(&table.headings);
    table.each_of(items, &mut |row| {
        batch.push(row);
        Ok(())
    })?;
    Ok(batch.finish())
}

/// Keeps the kind of an I/O error, by which a closed pipe and a full disk are known.
pub fn io_error(error: PolarsError) -> io::Error {
    match error {
        PolarsError::IO { error, .. } => io::Error::new(error.kind(), error.to_string()),
        other => io::Error::other(other.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use polars::prelude::*;

    use super::*;
    use crate::report::rows::{RowSink, Type, Value};

    fn table(sizes: Vec<usize>, rows: fn(usize, &mut RowSink) -> io::Result<()>) -> Rows<'static> {
        let headings =
            [("=t", Type::Text), ("i", Type::Integer), ("n", Type::Number), ("f", Type::Flag)];
        Rows::new("t", headings.map(|(name, kind)| (name.into(), kind)).into(), sizes, rows)
    }

    /// The CSV, and the Parquet file as polars reads it.
    fn written(table: &Rows) -> (String, DataFrame) {
        let (mut csv, file) = (Vec::new(), tempfile::NamedTempFile::new().unwrap());
        write(table, Some(&mut csv), Some(file.reopen().unwrap())).unwrap();
        (
            String::from_utf8(csv).unwrap(),
            ParquetReader::new(file.reopen().unwrap()).finish().unwrap(),
        )
    }

    #[test]
    fn csv_is_quoted_and_guarded_and_parquet_is_not() {
        let (csv, frame) = written(&table(vec![4], |_, sink| {
            sink(&[
                Value::Text("=1,\"2"),
                Value::Integer(-3),
                Some(-0.5).into(),
                Value::Flag(true),
            ])?;
            sink(&[Value::Text(""), Value::Null, Some(-0.0).into(), Value::Null])?;
            sink(&[Value::Null, Value::Integer(i64::MAX), Value::Null, Value::Flag(false)])?;
            sink(&[Value::Integer(7), Value::Integer(i64::MIN), Value::Null, Value::Null])
        }));
        let lines = "'=t,i,n,f\n\"'=1,\"\"2\",-3,-0.5,true\n,,0.0,\n,9223372036854775807,,false\n7,-9223372036854775808,,\n";
        assert_eq!(csv, lines);
        let expected = df!(
            "=t" => [Some("=1,\"2"), Some(""), None, Some("7")],
            "i" => [Some(-3), None, Some(i64::MAX), Some(i64::MIN)],
            "n" => [Some(-0.5), Some(0.0), None, None],
            "f" => [Some(true), None, Some(false), None],
        );
        assert!(frame.equals_missing(&expected.unwrap()));
    }

    #[test]
    fn a_table_may_be_empty_or_all_null() {
        for sizes in [vec![], vec![1]] {
            let (csv, frame) = written(&table(sizes, |_, _| Ok(())));
            assert_eq!((&*csv, frame.shape()), ("'=t,i,n,f\n", (0, 4)));
        }
        let (csv, frame) = written(&table(vec![1], |_, sink| sink(&[Value::Null; 4])));
        assert_eq!(csv, "'=t,i,n,f\n,,,\n");
        assert!(frame.columns().iter().all(|column| column.null_count() == 1));
    }

    #[test]
    fn rows_keep_their_order_and_types_across_batches() {
        const ROWS: usize = 100_003;
        let (csv, frame) = written(&table(vec![1; ROWS], |row, sink| {
            let name = format!("={}", row / 1000);
            sink(&[Value::Text(&name), Value::Integer(row as i64), Value::Null, Value::Null])
        }));
        assert!(csv.lines().skip(1).eq((0..ROWS).map(|row| format!("'={},{row},,", row / 1000))));
        assert_eq!(frame.column("=t").unwrap().str().unwrap().get(99_999), Some("=99"));
        assert!(frame.column("i").unwrap().i64().unwrap().iter().eq((0..ROWS as i64).map(Some)));
    }

    #[test]
    fn nulls_may_fall_anywhere_in_a_column_of_any_type() {
        const ROWS: usize = 40_001;
        // Long runs and short ones, which Parquet stores differently.
        fn kept(row: usize, column: usize) -> Option<usize> {
            let is_kept = (row / 700 % 5 != column) && !(row * row / 7).is_multiple_of(column + 3);
            is_kept.then_some(row / (1 + row / 3000 % 2 * 40) % 11)
        }
        let (_, frame) = written(&table(vec![1; ROWS], |row, sink| {
            let name = kept(row, 0).map(|own| own.to_string());
            sink(&[
                name.as_deref().map_or(Value::Null, Value::Text),
                kept(row, 1).map_or(Value::Null, |own| Value::Integer(own as i64)),
                kept(row, 2).map(|own| own as f64).into(),
                kept(row, 3).map_or(Value::Null, |own| Value::Flag(own < 4)),
            ])
        }));
        fn column<T>(column: usize, value: fn(usize) -> T) -> Vec<Option<T>> {
            (0..ROWS).map(|row| kept(row, column).map(value)).collect()
        }
        let expected = df!(
            "=t" => column(0, |own| own.to_string()),
            "i" => column(1, |own| own as i64),
            "n" => column(2, |own| own as f64),
            "f" => column(3, |own| own < 4),
        );
        assert!(frame.equals_missing(&expected.unwrap()));
    }
}
