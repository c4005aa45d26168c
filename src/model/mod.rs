//! What every other part shares. Imports none of them.

mod answer;
mod counts;
mod fault;
mod figure;
pub mod limits;
mod memo;
mod metric;
mod name;
mod place;
mod plan;
mod play;
mod program;
mod results;
mod slot;
mod source;
mod words;

pub use answer::*;
pub use counts::*;
pub use fault::*;
pub use figure::*;
pub use memo::Memo;
pub use metric::*;
pub use name::*;
pub use place::*;
pub use plan::*;
pub use play::*;
pub use program::*;
pub use results::*;
pub use slot::*;
pub use source::*;
pub use words::*;
