//! Results as rows of typed values, on their way to CSV, Parquet or JSON.

use std::io;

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
pub type Heading<'a> = (&'a str, Type);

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

/// A table whose rows are made as they are written, since there may be millions.
pub struct Rows<'a> {
    pub name: &'static str,
    pub headings: Vec<Heading<'a>>,
    pub each: Box<RowSource<'a>>,
}

impl Rows<'_> {
    /// The same rows, but an error in place of the rest once `is_stopped` says so.
    pub fn until(&self, is_stopped: fn() -> bool) -> Rows<'_> {
        let each = move |sink: &mut RowSink| {
            (self.each)(&mut |row| {
                if is_stopped() { Err(io::Error::other("stopped")) } else { sink(row) }
            })
        };
        Rows { name: self.name, headings: self.headings.clone(), each: Box::new(each) }
    }
}

type RowSource<'a> = dyn Fn(&mut RowSink) -> io::Result<()> + 'a;

/// One of the tables that a run has.
pub struct ResultTable {
    pub name: &'static str,
    /// The columns after the [`Keys`].
    pub headings: &'static [Heading<'static>],
    pub rows: fn(&Results, &Keys, &mut RowSink) -> io::Result<()>,
}

impl ResultTable {
    /// One table for all the `runs`.
    pub fn of<'a>(&self, runs: &'a [Results]) -> Rows<'a> {
        let (keys, rows) = (Keys::new(runs.iter().flat_map(|results| &results.axes)), self.rows);
        Rows {
            name: self.name,
            headings: keys.headings(self.headings),
            each: Box::new(move |sink| runs.iter().try_for_each(|run| rows(run, &keys, sink))),
        }
    }
}

/// The columns that every table begins with: the scenario, the case and a sweep's axes.
pub struct Keys<'a>(Vec<Heading<'a>>);

impl<'a> Keys<'a> {
    /// Axes of several scenarios that have one key share a column.
    pub fn new(axes: impl IntoIterator<Item = &'a Axis>) -> Self {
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
                None => columns.push((&axis.key, kind)),
            }
        }
        Keys(columns)
    }

    /// These columns, then `further` ones.
    pub fn headings(&self, further: &[Heading<'a>]) -> Vec<Heading<'a>> {
        [&[("scenario", Type::Text), ("case", Type::Text)], &self.0[..], further].concat()
    }

    /// Has `rows` give the rest of each row of each case.
    pub fn each_case(
        &self,
        results: &Results,
        sink: &mut RowSink,
        rows: impl Fn(&CaseResult, &mut RowSink) -> io::Result<()>,
    ) -> io::Result<()> {
        results.cases.iter().try_for_each(|case| {
            let start = self.values(results, case);
            rows(case, &mut |rest| sink(&[&start, rest].concat()))
        })
    }

    /// The start of each row of a case.
    pub fn values<'v>(&self, results: &'v Results, case: &'v CaseResult) -> Vec<Value<'v>> {
        let place = |&(key, _): &Heading| {
            let mut axes = results.axes.iter().zip(&case.point);
            let found = axes.find(|(axis, _)| axis.key == key);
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
