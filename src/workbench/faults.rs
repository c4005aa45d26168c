//! Faults, as the page shows them.

use serde_json::{Value, json};

use super::draft::name_of;
use crate::model::{Fault, Place, capitalized};

/// For the field or the cell that has it.
pub fn words(fault: &Fault) -> String {
    let cure =
        if fault.cure.is_empty() { String::new() } else { format!(". {}", sentence(&fault.cure)) };
    sentence(&fault.cause) + &cure
}

/// The most that the page is told of.
pub const MOST: usize = 50;

pub fn json(all: &[Fault], are_warnings: bool) -> Value {
    let fault = |fault: &Fault| {
        let file = fault.file().map(|name| name_of(name.as_ref()));
        let (line, place) = match &fault.place {
            Place::File { name, spot, .. } => (None, Some(format!("{name}{spot}"))),
            _ => {
                let line = fault.position().map(|(line, _)| line);
                (line, file.as_ref().zip(line).map(|(file, line)| format!("{file}, line {line}")))
            }
        };
        json!({
            "cause": sentence(&fault.cause), "cure": sentence(&fault.cure),
            "file": file, "line": line, "place": place, "isWarning": are_warnings,
        })
    };
    all.iter().take(MOST).map(fault).collect()
}

/// A file's name or a key keeps its case.
fn sentence(text: &str) -> String {
    let is_word = text.split(' ').next().is_some_and(|first| !first.contains(['.', '/', '_']));
    if is_word { capitalized(text) } else { text.into() }
}
