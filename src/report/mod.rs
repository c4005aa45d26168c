//! Results as documents, pages and rows. Nothing here reads or writes a file.

mod choices;
pub mod columns;
pub mod comparison;
pub mod document;
pub mod drift;
pub mod escape;

pub mod html;
pub mod json;
#[cfg(feature = "cli")]
pub mod junit;
pub mod manifest;
pub mod odds;
pub mod overview;
pub mod perturb;
pub mod perverse;
pub mod replay;
pub mod rows;
pub mod rules;
pub mod sheet;
pub mod tables;
pub mod tune;
pub mod why;
