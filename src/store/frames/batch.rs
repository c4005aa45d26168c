//! Some rows of a table, held as whole columns. Text is held as categories.

use std::borrow::Cow;
use std::sync::Arc;

use polars::prelude::*;
use polars_arrow::array::{BooleanArray, PrimitiveArray};
use polars_arrow::array::{MutableBooleanArray, MutablePrimitiveArray};
use rustc_hash::FxHashMap;

use crate::report::rows::{Heading, Type, Value};

/// A column that is still growing.
pub enum Growing {
    Text(MutablePrimitiveArray<u32>, Names),
    Integer(MutablePrimitiveArray<i64>),
    Number(MutablePrimitiveArray<f64>),
    Flag(MutableBooleanArray),
}

/// One that is whole.
#[derive(Clone)]
pub enum Whole {
    /// Indexes into the names.
    Text(PrimitiveArray<u32>, Vec<String>),
    Integer(PrimitiveArray<i64>),
    Number(PrimitiveArray<f64>),
    Flag(BooleanArray),
}

/// The distinct texts of a column, in the order in which they came.
#[derive(Default)]
pub struct Names {
    all: Vec<String>,
    codes: FxHashMap<String, u32>,
    last: u32,
}

impl Names {
    fn code(&mut self, text: &str) -> u32 {
        // Most columns stay the same for many rows.
        if self.all.get(self.last as usize).is_none_or(|last| last != text) {
            self.last = self.codes.get(text).copied().unwrap_or_else(|| {
                self.all.push(text.to_owned());
                *self.codes.entry(text.to_owned()).or_insert(self.all.len() as u32 - 1)
            });
        }
        self.last
    }
}

impl Growing {
    fn new(kind: Type) -> Self {
        match kind {
            Type::Text => Growing::Text(MutablePrimitiveArray::new(), Names::default()),
            Type::Integer => Growing::Integer(MutablePrimitiveArray::new()),
            Type::Number => Growing::Number(MutablePrimitiveArray::new()),
            Type::Flag => Growing::Flag(MutableBooleanArray::new()),
        }
    }

    /// A column of text takes any value, and another column those of its type.
    #[inline]
    pub fn push(&mut self, value: Value) {
        match (self, value) {
            (Growing::Text(codes, names), Value::Text(text)) => codes.push(Some(names.code(text))),
            (Growing::Text(codes, _), Value::Null) => codes.push(None),
            (Growing::Text(codes, names), other) => {
                codes.push(Some(names.code(&serde_json::json!(other).to_string())));
            }
            (Growing::Integer(column), Value::Integer(own)) => column.push(Some(own)),
            (Growing::Integer(column), Value::Null) => column.push(None),
            (Growing::Number(column), Value::Number(own)) => column.push(Some(own)),
            (Growing::Number(column), Value::Null) => column.push(None),
            (Growing::Flag(column), Value::Flag(own)) => column.push(Some(own)),
            (Growing::Flag(column), Value::Null) => column.push(None),
            _ => unreachable!("a row's values have their columns' types"),
        }
    }

    /// Adds whole numbers, of which `missing` stands for null.
    pub fn extend(&mut self, values: &[i64], missing: i64) {
        match self {
            Growing::Integer(column) if !values.contains(&missing) => {
                column.extend_from_slice(values)
            }
            _ => {
                let value =
                    |&own: &i64| if own == missing { Value::Null } else { Value::Integer(own) };
                values.iter().map(value).for_each(|value| self.push(value));
            }
        }
    }

    fn finish(self) -> Whole {
        match self {
            Growing::Text(codes, names) => Whole::Text(codes.freeze(), names.all),
            Growing::Integer(column) => Whole::Integer(column.freeze()),
            Growing::Number(column) => Whole::Number(column.freeze()),
            Growing::Flag(column) => Whole::Flag(column.freeze()),
        }
    }
}

pub struct Batch {
    pub columns: Vec<Growing>,
    /// Each column has this many values.
    pub rows: usize,
}

impl Batch {
    pub fn new(headings: &[Heading]) -> Self {
        Batch { columns: headings.iter().map(|&(_, kind)| Growing::new(kind)).collect(), rows: 0 }
    }

    /// How many rows a batch should have, so that it is a good row group and takes little memory.
    pub fn full(headings: &[Heading]) -> usize {
        const ROWS: usize = 1 << 15;
        const CELLS: usize = 1 << 21;
        ROWS.min(CELLS / headings.len())
    }

    pub fn push(&mut self, row: &[Value]) {
        self.columns.iter_mut().zip(row).for_each(|(column, &value)| column.push(value));
        self.rows += 1;
    }

    pub fn finish(self) -> Columns {
        Columns { rows: self.rows, all: self.columns.into_iter().map(Growing::finish).collect() }
    }
}

pub struct Columns {
    pub rows: usize,
    pub all: Vec<Whole>,
}

impl Columns {
    /// As a polars frame, with each text as `shown` has it, and among `categories`.
    pub fn frame(
        &self,
        headings: &[Heading],
        categories: &Arc<Categories>,
        shown: fn(&str) -> Option<Cow<'_, str>>,
    ) -> PolarsResult<DataFrame> {
        let mapping = categories.mapping();
        let column = |((name, _), whole): (&Heading, &Whole)| {
            let name = PlSmallStr::from_str(name);
            Ok(match whole.clone() {
                Whole::Integer(values) => Int64Chunked::with_chunk(name, values).into_column(),
                Whole::Number(values) => Float64Chunked::with_chunk(name, values).into_column(),
                Whole::Flag(values) => BooleanChunked::with_chunk(name, values).into_column(),
                Whole::Text(codes, names) => {
                    let category =
                        |name: &String| shown(name).map(|own| mapping.insert_cat(&own)).transpose();
                    let known = names.iter().map(category).collect::<PolarsResult<Vec<_>>>()?;
                    let ids = codes.iter().map(|code| known[*code? as usize]);
                    let ids = UInt32Chunked::with_chunk(name, ids.collect::<PrimitiveArray<u32>>());
                    let kind = DataType::Categorical(categories.clone(), mapping.clone());
                    Categorical32Chunked::from_cats_and_dtype(ids, kind).into_column()
                }
            })
        };
        DataFrame::new(
            self.rows,
            headings.iter().zip(&self.all).map(column).collect::<PolarsResult<_>>()?,
        )
    }
}
