//! Columns as CSV, in which no text is a formula.

use std::borrow::Cow;
use std::sync::Arc;

use polars::io::csv::write::{CsvSerializer, SerializeOptions, csv_header};
use polars::prelude::*;

use super::batch::Columns;
use crate::report::escape;
use crate::report::rows::Heading;

pub fn header(headings: &[Heading]) -> PolarsResult<Vec<u8>> {
    let names: Vec<_> = headings.iter().map(|(name, _)| escape::spreadsheet(name)).collect();
    let names: Vec<&str> = names.iter().map(AsRef::as_ref).collect();
    csv_header(&names, &SerializeOptions::default())
}

pub fn lines(headings: &[Heading], columns: &Columns) -> PolarsResult<Vec<u8>> {
    // Its own, so that a sweep's case names go when the frame does.
    let categories = Categories::random(PlSmallStr::EMPTY, CategoricalPhysical::U32);
    let (frame, mut lines) = (columns.frame(headings, &categories, cell)?, Vec::new());
    CsvSerializer::new(frame.schema().clone(), Arc::default())?
        .serialize_to_csv(&frame, &mut lines)?;
    Ok(lines)
}

/// Text that a spreadsheet will not run. Empty text is an empty cell, where polars writes `""`.
fn cell(text: &str) -> Option<Cow<'_, str>> {
    (!text.is_empty()).then(|| escape::spreadsheet(text))
}
