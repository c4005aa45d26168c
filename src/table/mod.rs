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
//! | results by name | [`Axis::ROLLS`] | [`Axis::NAMES`] | `heading`, `spans` |
//! | numbers by numbers | [`Axis::NUMBERS`] | [`Axis::NUMBERS`] | `spans`, `number` |
//! | ranges by words | its own `fits` | [`Axis::NUMBERS`] | `heading`, `spans`, `span` |
//! | one row, or one column | `NUMBERS` or `COMBAT` | [`Axis::LIST`] | `spans` or `odds`, `number` |
//! | a list by name | `fits: None` | [`Axis::LIST`] | `heading`, `number` |
//!
//! A kind may have several shapes. One with `rolls_in_cells` is turned into a row for each roll
//! (`ranges`) before the game sees it, and one with `tiers` may have several lines of headings.

mod aid;
mod board;
mod choice;
mod convert;
mod dates;
mod examine;
pub mod export;
mod file;
mod folder;
mod fraction;
mod grid;
mod headings;
mod kind;
mod layout;
mod leftovers;
mod library;
mod likeness;
mod odds;
mod order;
mod ranges;
mod rewrite;
mod shape;
mod sheet;
mod span;
#[cfg(test)]
mod tests;
mod tiers;
mod typed;
mod wording;

pub use aid::{Aid, changed_cells, entries};
pub use board::{Board, BoardRow};
pub use convert::nearest;
pub use examine::{Examined, Examiner, kind_names};
pub use file::{decode, is_workbook, lines_of, unpack};
pub use folder::{WORKBOOK, holders, is_called, locate, stem};
pub use fraction::{Fraction, approximate, decimal, fraction};
pub use grid::clean;
pub use headings::{Band, Basis, Columns, Scale};
pub use kind::{
    BuiltIn, Conversion, Draw, Edit, Finding, Kind, Nearness, Others, Printed, Summary, Table,
};
pub use library::{Library, Loaded};
pub use odds::Odds;
pub use order::Order;
pub use shape::{Axis, Shape, is_name};
pub use sheet::{Along, Sheet};
pub use span::{Limit, Span, whole};
pub use typed::{Typed, as_csv};
pub use wording::{has_word, is_dash};
