//! What every other part shares. Imports none of them.

pub mod answer;
pub mod counts;
pub mod fault;
pub mod figure;
pub mod limits;
pub mod metric;
pub mod name;
pub mod place;
pub mod plan;
pub mod play;
pub mod program;
pub mod results;
pub mod slot;
pub mod source;
pub mod words;
