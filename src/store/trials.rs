//! `trials.parquet`: a row for each trial under each variant, written as they are played.

use std::collections::HashMap;
use std::io;
use std::path::PathBuf;

use super::folder::Folder;
use super::frames::FrameWriter;
use super::write_fault;
use crate::model::Fault;
use crate::report::rows::{Heading, Keys, Type, Value};
use crate::scenario::Scenario;
use crate::study::trials::Block;

const FILE: &str = "trials.parquet";

pub struct TrialsWriter<'a> {
    frames: FrameWriter<io::Sink>,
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
        let mut further: Vec<Heading> = vec![("variant", Type::Text), ("trial", Type::Integer)];
        further.extend(columns.iter().map(|name| (&**name, Type::Integer)));
        let headings = Keys::new(&scenario.cases.axes).headings(&further);
        let frames = FrameWriter::new(&headings, None, Some(folder.create(FILE)?));
        let places = metrics.iter().map(String::as_str).zip(0..).collect();
        Ok(TrialsWriter { frames, path: folder.path(FILE), scenario, places })
    }

    /// Metrics that the block lacks are null in it. It may share its work out through rayon, so
    /// hold no lock that a rayon task waits for.
    pub fn push(&mut self, block: &Block) -> Result<(), Fault> {
        let Block { case, variant, first_trial, columns } = block;
        let mut row = vec![Value::Text(&self.scenario.stem), Value::Text(&case.name)];
        let point = self.scenario.cases.axes.iter().zip(&case.point);
        row.extend(point.map(|(axis, &at)| Value::from(&axis.values[at])));
        row.push(Value::Text(variant));
        let trial = row.len();
        row.resize(trial + 1 + self.places.len(), Value::Null);
        let placed: Vec<(usize, &[Option<i64>])> = columns
            .iter()
            .map(|(metric, values)| (trial + 1 + self.places[metric], &values[..]))
            .collect();
        for index in 0..columns.first().map_or(0, |(_, values)| values.len()) {
            row[trial] = Some(first_trial + index as u64).into();
            for &(place, values) in &placed {
                row[place] = values[index].map_or(Value::Null, Value::Integer);
            }
            self.frames.push(&row).map_err(|error| write_fault(&self.path, &error))?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Fault> {
        self.frames.finish().map_err(|error| write_fault(&self.path, &error))
    }
}
