//! A file's bytes to grids. The content decides how it is read, not the name's ending.

mod archive;
mod looks;
mod ods;
mod text;
mod workbook;
mod xlsx;

pub use archive::unpack;
pub use text::{decode, lines_of, records, separated};

use std::path::Path;

use super::grid::Grid;
use crate::model::{Fault, FaultKind, Place, Source, limits};

const SAVE_AS: &str = "save it as .csv, .xlsx or .ods";

pub fn read(source: &Source, path: &Path) -> Result<Vec<u8>, Fault> {
    source.read(path).map_err(|error| {
        let cause = format!("cannot read the table: {error}");
        fault(&path.display().to_string(), cause, "name a file you can read")
            .of(FaultKind::Unreadable)
    })
}

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

/// The sheets of a file that are not empty: at least one.
pub fn grids(name: &str, bytes: &[u8]) -> Result<Vec<Grid>, Fault> {
    let mut grids = if bytes.len() as u64 > limits::FILE_BYTES {
        let cure = "keep only the table in the file, with no pictures";
        return Err(fault(name, "the file is over the limit of 1 MB for a table", cure));
    } else if is_workbook(bytes) {
        workbook::read(name, bytes)?
    } else if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
        let cause = "this is an old .xls workbook, or one with a password";
        return Err(fault(name, cause, format!("{SAVE_AS}, with no password")));
    } else {
        vec![text::read(name, bytes)?]
    };
    grids.retain(|grid| !grid.lines.is_empty());
    if grids.is_empty() {
        return Err(fault(name, "the file is empty", "type the table into it, and save it"));
    }
    Ok(grids)
}

fn fault(name: &str, cause: impl Into<String>, cure: impl Into<String>) -> Fault {
    Fault::new(Place::file(name), cause, cure)
}
