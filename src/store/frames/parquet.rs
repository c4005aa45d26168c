//! Columns as Parquet, a page for each column of a batch. Polars' own writer would turn the
//! categories to text and search for them again, and is slow unless all of it is optimized; so this
//! calls the encoders under it.

use std::fs::File;
use std::io::BufWriter;

use polars::prelude::{PolarsError, PolarsResult};
use polars_arrow::array::PrimitiveArray;
use polars_arrow::datatypes::{ArrowDataType, Field};
use polars_arrow::types::NativeType;
use polars_parquet::parquet::CowBuffer;
use polars_parquet::parquet::encoding::hybrid_rle;
use polars_parquet::parquet::page::{DataPage, DataPageHeader, DataPageHeaderV1, DictPage};
use polars_parquet::write::{
    CompressedPage, CompressionOptions, Descriptor, DynIter, DynStreamingIterator, Encoding,
    FileWriter, Page, ParquetType, StatisticsOptions, Version, WriteOptions, compress,
    fallible_streaming_iterator, write_def_levels,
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
    let (nulls, rows, values) = match column {
        Whole::Text(codes, names) => {
            let sized =
                |name: &String| [&(name.len() as u32).to_le_bytes(), name.as_bytes()].concat();
            let entries = names.iter().flat_map(sized).collect();
            (codes.validity(), codes.len(), Values::coded(entries, names.len(), present(codes))?)
        }
        Whole::Integer(values) => (values.validity(), values.len(), integers(values)?),
        Whole::Number(values) => (
            values.validity(),
            values.len(),
            Values::plain(present(values).flat_map(f64::to_le_bytes).collect()),
        ),
        Whole::Flag(values) => {
            // The encoder takes an iterator's greatest length for its length.
            let (mut bytes, flags) = (Vec::new(), values.iter().flatten().collect::<Vec<_>>());
            hybrid_rle::bitpacked_encode(&mut bytes, flags.into_iter())?;
            (values.validity(), values.len(), Values::plain(bytes))
        }
    };
    let mut bytes = Vec::new();
    write_def_levels(&mut bytes, true, nulls, rows, Version::V1)?;
    bytes.extend(values.bytes);
    let encoding =
        if values.dictionary.is_some() { Encoding::RleDictionary } else { Encoding::Plain };
    let header = DataPageHeader::V1(DataPageHeaderV1 {
        num_values: rows as i32,
        encoding: encoding.into(),
        definition_level_encoding: Encoding::Rle.into(),
        repetition_level_encoding: Encoding::Rle.into(),
        statistics: None,
    });
    let ParquetType::PrimitiveType(kind) = kind else { unreachable!("no column is nested") };
    let descriptor =
        Descriptor { primitive_type: kind.clone(), max_def_level: 1, max_rep_level: 0 };
    let data = Page::Data(DataPage::new(header, CowBuffer::Owned(bytes), descriptor, rows));
    let pages = values.dictionary.map(Page::Dict).into_iter().chain([data]);
    pages.map(|page| Ok(compress(page, Vec::new(), options().compression)?)).collect()
}

/// Those of a column that are not null.
struct Values {
    bytes: Vec<u8>,
    dictionary: Option<DictPage>,
}

impl Values {
    fn plain(bytes: Vec<u8>) -> Values {
        Values { bytes, dictionary: None }
    }

    /// `codes` are indexes among the `count` values that `entries` has one after another.
    fn coded(
        entries: Vec<u8>,
        count: usize,
        codes: impl Iterator<Item = u32>,
    ) -> PolarsResult<Values> {
        if count == 0 {
            return Ok(Values::plain(Vec::new()));
        }
        let bits = (count - 1).max(1).ilog2() + 1;
        let mut bytes = vec![bits as u8];
        hybrid_rle::encode(&mut bytes, codes, bits)?;
        Ok(Values {
            bytes,
            dictionary: Some(DictPage::new(CowBuffer::Owned(entries), count, false)),
        })
    }
}

/// A narrow range of numbers is its own dictionary.
fn integers(values: &PrimitiveArray<i64>) -> PolarsResult<Values> {
    let widen = |(least, most): (i64, i64), own: i64| (least.min(own), most.max(own));
    let (least, most) = present(values).fold((i64::MAX, i64::MIN), widen);
    if most.abs_diff(least) >= values.len() as u64 / 4 {
        return Ok(Values::plain(present(values).flat_map(i64::to_le_bytes).collect()));
    }
    let entries = (least..=most).flat_map(i64::to_le_bytes).collect();
    Values::coded(
        entries,
        (most - least) as usize + 1,
        present(values).map(|own| (own - least) as u32),
    )
}

fn present<T: NativeType>(values: &PrimitiveArray<T>) -> impl Iterator<Item = T> {
    values.iter().flatten().copied()
}
