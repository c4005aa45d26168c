//! One axis of a sweep.

use std::fmt;

/// A case's place on one axis of a sweep.
#[derive(Clone, Debug, PartialEq)]
pub enum AxisValue {
    Integer(i64),
    Flag(bool),
    Text(String),
}

impl AxisValue {
    pub fn number(&self) -> Option<i64> {
        if let AxisValue::Integer(number) = self { Some(*number) } else { None }
    }
}

impl fmt::Display for AxisValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AxisValue::Integer(value) => value.fmt(f),
            AxisValue::Flag(value) => value.fmt(f),
            AxisValue::Text(value) => value.fmt(f),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// The scenario key, which also names its column.
    pub key: String,
    /// The key as it was typed.
    pub label: String,
    /// All of one type.
    pub values: Vec<AxisValue>,
}
