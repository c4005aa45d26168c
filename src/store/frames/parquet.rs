//! Columns as Parquet. Polars' own writer would turn the categories to text and then search for
//! them again, on one thread's row group at a time; so this calls the layer under it.

use std::fs::File;
use std::io::BufWriter;

use polars::prelude::{PolarsError, PolarsResult};
use polars_arrow::array::{Array, DictionaryArray, Utf8ViewArray};
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_parquet::write::{
    CompressedPage, CompressionOptions, DynIter, DynStreamingIterator, Encoding, FileWriter,
    ParquetType, StatisticsOptions, Version, WriteOptions, array_to_columns, compress,
    fallible_streaming_iterator,
};
use rayon::prelude::*;

use super::batch::{Columns, Whole};
use crate::report::rows::{Heading, Type};

fn options() -> WriteOptions {
    WriteOptions {
        statistics: StatisticsOptions::empty(),
        version: Version::V1,
        compression: CompressionOptions::Zstd(None),
        data_page_size: None,
    }
}

/// Turns columns to row groups, on any thread.
pub struct Encoder(Vec<ParquetType>);

pub struct RowGroup {
    rows: usize,
    pages: Vec<Vec<CompressedPage>>,
}

pub struct ParquetFile(FileWriter<BufWriter<File>>);

impl ParquetFile {
    pub fn new(file: File, headings: &[Heading]) -> PolarsResult<(ParquetFile, Encoder)> {
        let field = |(name, kind): &Heading| {
            let kind = match kind {
                Type::Text => ArrowDataType::Utf8View,
                Type::Integer => ArrowDataType::Int64,
                Type::Number => ArrowDataType::Float64,
                Type::Flag => ArrowDataType::Boolean,
            };
            Field::new(name.into(), kind, true)
        };
        let schema = headings.iter().map(field).collect();
        let writer = FileWriter::try_new(BufWriter::new(file), schema, options())?;
        let encoder = Encoder(writer.parquet_schema().fields().to_vec());
        Ok((ParquetFile(writer), encoder))
    }

    pub fn push(&mut self, group: &RowGroup) -> PolarsResult<()> {
        if group.rows == 0 {
            return Ok(());
        }
        let columns = group.pages.iter().map(|pages| {
            let pages = pages.iter().map(Ok::<_, PolarsError>);
            Ok(DynStreamingIterator::new(fallible_streaming_iterator::convert(pages)))
        });
        self.0.write(group.rows as u64, DynIter::new(columns))
    }

    /// This flushes the buffer too.
    pub fn finish(mut self) -> PolarsResult<()> {
        // With no Arrow schema in the footer, pyarrow reads text as `string`. Polars would ask
        // for `string_view`, which many of its functions refuse.
        self.0.end(Some(Vec::new())).map(drop)
    }
}

impl Encoder {
    pub fn encode(&self, columns: &Columns) -> PolarsResult<RowGroup> {
        // Fewer are done before another thread would wake.
        const CELLS_A_THREAD: usize = 1 << 15;
        let all =
            columns.all.par_iter().zip(&self.0).with_min_len(CELLS_A_THREAD / columns.rows.max(1));
        let pages = all.map(|(column, kind)| pages(column, kind)).collect::<PolarsResult<_>>()?;
        Ok(RowGroup { rows: columns.rows, pages })
    }
}

fn pages(column: &Whole, kind: &ParquetType) -> PolarsResult<Vec<CompressedPage>> {
    let (array, encoding): (Box<dyn Array>, _) = match column {
        Whole::Text(codes, names) => {
            let names = Utf8ViewArray::from_slice_values(names).boxed();
            (
                DictionaryArray::try_from_keys(codes.clone(), names, false)?.boxed(),
                Encoding::RleDictionary,
            )
        }
        Whole::Integer(values) if is_narrow(values.values()) => {
            (values.to_boxed(), Encoding::RleDictionary)
        }
        Whole::Integer(values) => (values.to_boxed(), Encoding::Plain),
        Whole::Number(values) => (values.to_boxed(), Encoding::Plain),
        Whole::Flag(values) => (values.to_boxed(), Encoding::Plain),
    };
    let pages =
        array_to_columns(array, kind.clone(), options(), &[encoding])?.into_iter().flatten();
    pages.map(|page| Ok(compress(page?, Vec::new(), options().compression)?)).collect()
}

/// Polars makes a dictionary of such numbers without hashing them.
fn is_narrow(values: &[i64]) -> bool {
    let (least, most) = values
        .iter()
        .fold((i64::MAX, i64::MIN), |(least, most), &own| (least.min(own), most.max(own)));
    most.abs_diff(least) < u64::from(u16::MAX)
}
