//! A spreadsheet's grid to typed rows and columns.
//!
//! A file becomes grids (`file`); `layout` finds in a grid the [`Sheet`] that a game's [`Shape`]
//! describes; the game's [`Table`] reads that; the [`Library`] finds the files and remembers.
//!
//! A game gives each kind of table a type that implements [`Table`] and a static [`Kind`], lists
//! its [`BuiltIn`] tables, and asks the library by [`Library::built_in`] or [`Library::named`].
//!
//! | Table | `rows` | `columns` | Read with |
//! |---|---|---|---|
//! | combat results | [`Axis::ROLLS`] | [`Axis::COMBAT`] | `spans`, `combat_columns`, `restored` |
//! | numbers by numbers | [`Axis::NUMBERS`] | [`Axis::NUMBERS`] | `spans`, `number` |
//! | ranges by words | its own `fits` | [`Axis::NUMBERS`] | `heading`, `spans`, `span` |
//! | one row, or one column | `NUMBERS` or `COMBAT` | [`Axis::LIST`] | `spans` or `odds`, `number` |
//! | a list by name | `fits: None` | [`Axis::LIST`] | `heading`, `number` |

mod dates;
mod examine;
pub mod export;
mod file;
mod folder;
mod grid;
mod headings;
mod kind;
mod layout;
mod leftovers;
mod library;
mod likeness;
mod odds;
mod shape;
mod sheet;
mod span;
#[cfg(test)]
mod tests;
mod wording;

pub use examine::{Examined, Examiner, kind_names};
pub use file::decode;
pub use folder::{WORKBOOK, holders};
pub use grid::clean;
pub use headings::{Band, Basis, Columns, Scale};
pub use kind::{BuiltIn, Draw, Edit, Finding, Kind, Others, Printed, Summary, Table};
pub use library::{Library, Loaded};
pub use odds::Odds;
pub use shape::{Axis, Shape};
pub use sheet::{Along, Sheet};
pub use span::{Limit, Span, whole};
