//! `trials.parquet`: a row for each trial under each variant, written as they are played.

use std::collections::HashMap;

use std::path::PathBuf;

use super::folder::Folder;
use super::frames::{Batch, Encoder, ParquetFile, io_error};
use super::write_fault;
use crate::engine::sample::NO_VALUE;
use crate::model::Fault;
use crate::report::rows::{Heading, Keys, Type, Value};
use crate::scenario::Scenario;
use crate::study::trials::Block;

const FILE: &str = "trials.parquet";

pub struct TrialsWriter<'a> {
    file: ParquetFile,
    encoder: Encoder,
    headings: Vec<Heading>,
    batch: Batch,
    path: PathBuf,
    scenario: &'a Scenario,
    /// Each metric's place among the metrics' columns.
    places: HashMap<&'a str, usize>,
}

impl<'a> TrialsWriter<'a> {
    pub fn new(
        folder: &Folder,
        scenario: &'a Scenario,
        metrics: &'a [String],
    ) -> Result<Self, Fault> {
        folder.check_free(&[FILE])?;
        // A question may be swept over, and the axis has its name in every table.
        let is_axis = |name: &String| scenario.cases.axes.iter().any(|axis| axis.key == *name);
        let column = |name| if is_axis(name) { format!("{name}.value") } else { name.clone() };
        let columns: Vec<String> = metrics.iter().map(column).collect();
        let mut further = vec![("variant", Type::Text), ("trial", Type::Integer)];
        further.extend(columns.iter().map(|name| (&**name, Type::Integer)));
        let headings = Keys::new(&scenario.cases.axes).headings(&further);
        let path = folder.path(FILE);
        let (file, encoder) = ParquetFile::new(folder.create(FILE)?, &headings)
            .map_err(|error| write_fault(&path, &io_error(error)))?;
        let places = metrics.iter().map(String::as_str).zip(0..).collect();
        Ok(TrialsWriter {
            file,
            encoder,
            batch: Batch::new(&headings),
            headings,
            path,
            scenario,
            places,
        })
    }

    /// Metrics that the block lacks are null in it. It may share its work out through rayon, so
    /// hold no lock that a rayon task waits for.
    pub fn push(&mut self, block: &Block) -> Result<(), Fault> {
        let Block { case, variant, first_trial, columns } = block;
        let mut row = vec![Value::Text(&self.scenario.stem), Value::Text(&case.name)];
        let point = self.scenario.cases.axes.iter().zip(&case.point);
        row.extend(point.map(|(axis, &at)| Value::from(&axis.values[at])));
        row.push(Value::Text(variant));
        let rows = columns.first().map_or(0, |(_, values)| values.len());
        let mut metrics = vec![None; self.places.len()];
        columns.iter().for_each(|&(metric, values)| metrics[self.places[metric]] = Some(values));
        let trials: Vec<i64> = (*first_trial as i64..).take(rows).collect();
        let (keys, numbers) = self.batch.columns.split_at_mut(row.len());
        for (column, value) in keys.iter_mut().zip(row) {
            (0..rows).for_each(|_| column.push(value));
        }
        for (column, values) in
            numbers.iter_mut().zip([Some(&trials[..])].into_iter().chain(metrics))
        {
            match values {
                Some(values) => column.extend(values, NO_VALUE),
                None => (0..rows).for_each(|_| column.push(Value::Null)),
            }
        }
        self.batch.rows += rows;
        if self.batch.rows >= Batch::full(&self.headings) { self.flush() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<(), Fault> {
        self.flush()?;
        self.file.finish().map_err(|error| write_fault(&self.path, &io_error(error)))
    }

    fn flush(&mut self) -> Result<(), Fault> {
        let columns = std::mem::replace(&mut self.batch, Batch::new(&self.headings)).finish();
        let written = self.encoder.encode(&columns).and_then(|group| self.file.push(&group));
        written.map_err(|error| write_fault(&self.path, &io_error(error)))
    }
}
