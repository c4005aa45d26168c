//! Results as rows of typed values, on their way to CSV, Parquet or JSON.

use std::io;
use std::ops::Range;

use super::escape;
use crate::model::{Axis, AxisValue, CaseResult, Results, VariantResult};

/// What a column holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Text,
    Integer,
    Number,
    Flag,
}

/// A column's name and type.
pub type Heading = (String, Type);

/// One cell of a row.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[serde(untagged)]
pub enum Value<'a> {
    Null,
    Text(&'a str),
    Integer(i64),
    Number(f64),
    Flag(bool),
}

impl From<Option<f64>> for Value<'_> {
    fn from(number: Option<f64>) -> Self {
        // Adding 0 turns -0 into 0.
        number.map_or(Value::Null, |number| Value::Number(number + 0.0))
    }
}

impl From<Option<u64>> for Value<'_> {
    fn from(count: Option<u64>) -> Self {
        count.map_or(Value::Null, |count| Value::Integer(count as i64))
    }
}

/// Takes a table's rows, one at a time.
pub type RowSink<'a> = dyn FnMut(&[Value]) -> io::Result<()> + 'a;

/// A table whose rows are made as they are written, since there may be millions. They come from
/// items, such as cases, which any thread can take.
pub struct Rows<'a> {
    pub name: &'static str,
    pub headings: Vec<Heading>,
    /// About how many rows each item has.
    sizes: Vec<usize>,
    of_item: Box<RowSource<'a>>,
}

type RowSource<'a> = dyn Fn(usize, &mut RowSink) -> io::Result<()> + Sync + 'a;

impl<'a> Rows<'a> {
    pub fn new(
        name: &'static str,
        headings: Vec<Heading>,
        sizes: Vec<usize>,
        of_item: impl Fn(usize, &mut RowSink) -> io::Result<()> + Sync + 'a,
    ) -> Self {
        Rows { name, headings, sizes, of_item: Box::new(of_item) }
    }

    pub fn each(&self, sink: &mut RowSink) -> io::Result<()> {
        self.each_of(0..self.sizes.len(), sink)
    }

    pub fn each_of(&self, mut items: Range<usize>, sink: &mut RowSink) -> io::Result<()> {
        items.try_for_each(|item| (self.of_item)(item, sink))
    }

    /// The items in parts, each of which but the last has at least so many `rows`.
    pub fn parts(&self, rows: usize) -> Vec<Range<usize>> {
        let (mut parts, mut start, mut held) = (Vec::new(), 0, 0);
        for (end, size) in (1..).zip(&self.sizes) {
            held += size;
            if held >= rows || end == self.sizes.len() {
                parts.push(start..end);
                (start, held) = (end, 0);
            }
        }
        parts
    }

    /// The bytes that `store` writes, for a browser, which has no polars.
    pub fn write_csv(&self, out: &mut dyn io::Write) -> io::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record(
            self.headings.iter().map(|(name, _)| escape::spreadsheet(name).into_owned()),
        )?;
        let cell = |value: &Value| match value {
            Value::Null => String::new(),
            Value::Text(text) => escape::spreadsheet(text).into_owned(),
            _ => serde_json::json!(value).to_string(),
        };
        self.each(&mut |row| Ok(csv.write_record(row.iter().map(cell))?))?;
        csv.flush()
    }

    /// The same rows, but an error in place of the rest once `is_stopped` says so.
    pub fn until(&self, is_stopped: fn() -> bool) -> Rows<'_> {
        Rows::new(self.name, self.headings.clone(), self.sizes.clone(), move |item, sink| {
            if is_stopped() { Err(io::Error::other("stopped")) } else { (self.of_item)(item, sink) }
        })
    }
}

/// One of the tables that a run has.
pub struct ResultTable {
    pub name: &'static str,
    /// The columns after the [`Keys`].
    pub headings: &'static [(&'static str, Type)],
    /// About how many rows each item has.
    pub sizes: fn(&Results) -> Vec<usize>,
    /// The rows of one item.
    pub rows: fn(&Results, usize, &Keys, &mut RowSink) -> io::Result<()>,
}

impl ResultTable {
    /// One table for all the `runs`.
    pub fn of<'a>(&self, runs: &'a [Results]) -> Rows<'a> {
        let (keys, rows) = (Keys::new(runs.iter().flat_map(|results| &results.axes)), self.rows);
        let (mut sizes, mut starts) = (Vec::new(), Vec::new());
        for run in runs {
            starts.push(sizes.len());
            sizes.extend((self.sizes)(run));
        }
        Rows::new(self.name, keys.headings(self.headings), sizes, move |item, sink| {
            let run = starts.partition_point(|&start| start <= item) - 1;
            rows(&runs[run], item - starts[run], &keys, sink)
        })
    }
}

/// The columns that every table begins with: the scenario, the case and a sweep's axes.
pub struct Keys(Vec<Heading>);

impl Keys {
    pub const FIRST: [(&str, Type); 2] = [("scenario", Type::Text), ("case", Type::Text)];

    /// Axes of several scenarios that have one key share a column.
    pub fn new<'a>(axes: impl IntoIterator<Item = &'a Axis>) -> Self {
        let mut columns: Vec<Heading> = Vec::new();
        for axis in axes {
            let kind = match axis.values.first() {
                Some(AxisValue::Integer(_)) => Type::Integer,
                Some(AxisValue::Flag(_)) => Type::Flag,
                _ => Type::Text,
            };
            match columns.iter_mut().find(|(key, _)| *key == axis.key) {
                Some((_, known)) if *known != kind => *known = Type::Text,
                Some(_) => {}
                None => columns.push((axis.key.clone(), kind)),
            }
        }
        Keys(columns)
    }

    /// These columns, then `further` ones.
    pub fn headings(&self, further: &[(&str, Type)]) -> Vec<Heading> {
        let owned = |&(name, kind): &(&str, Type)| (name.to_owned(), kind);
        Self::FIRST
            .iter()
            .map(owned)
            .chain(self.0.clone())
            .chain(further.iter().map(owned))
            .collect()
    }

    /// Has `rows` give the rest of each row of a case.
    pub fn in_case(
        &self,
        results: &Results,
        case: usize,
        sink: &mut RowSink,
        rows: impl Fn(&CaseResult, &mut RowSink) -> io::Result<()>,
    ) -> io::Result<()> {
        let case = &results.cases[case];
        let start = self.values(results, case);
        rows(case, &mut |rest| sink(&[&start, rest].concat()))
    }

    /// The start of each row of a case.
    pub fn values<'v>(&self, results: &'v Results, case: &'v CaseResult) -> Vec<Value<'v>> {
        let place = |(key, _): &Heading| {
            let mut axes = results.axes.iter().zip(&case.point);
            let found = axes.find(|(axis, _)| axis.key == *key);
            found.map_or(Value::Null, |(axis, &index)| (&axis.values[index]).into())
        };
        let names = [Value::Text(&results.scenario), Value::Text(&case.name)];
        names.into_iter().chain(self.0.iter().map(place)).collect()
    }
}

impl<'a> From<&'a AxisValue> for Value<'a> {
    fn from(value: &'a AxisValue) -> Self {
        match value {
            AxisValue::Integer(number) => Value::Integer(*number),
            AxisValue::Flag(flag) => Value::Flag(*flag),
            AxisValue::Text(text) => Value::Text(text),
        }
    }
}

/// The columns `ci_low` and `ci_high`.
pub fn ends(interval: Option<(f64, f64)>) -> [Value<'static>; 2] {
    [interval.map(|(low, _)| low).into(), interval.map(|(_, high)| high).into()]
}

/// The column `stand_ins`, for a figure that rests on these variants.
pub fn stand_ins(variants: &[&VariantResult]) -> String {
    let mut names: Vec<&str> = variants.iter().flat_map(|v| v.rules.stand_ins()).collect();
    names.sort_unstable();
    names.dedup();
    names.join(";")
}
