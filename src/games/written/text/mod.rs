//! A rules file's text to its declarations and sentences.

mod declarations;
mod lexer;
mod rules;
mod sentences;
mod settings;

pub use declarations::read;
pub use rules::*;
