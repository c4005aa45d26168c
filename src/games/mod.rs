//! Each game's rules, as pure functions of state and dice.

pub mod bataille;
pub mod crt;
mod d66;
pub mod frederick;
mod written;

use std::sync::{Arc, LazyLock};

use crate::scenario::Games;
use crate::table::BuiltIn;

pub static GAMES: LazyLock<Games> = LazyLock::new(|| {
    let in_rust = [frederick::game(), bataille::game(), crt::game()].into_iter();
    Games {
        built_in: in_rust.chain(written::bundled()).map(Arc::new).collect(),
        read_rules: written::read,
    }
});

pub fn tables() -> impl Iterator<Item = &'static BuiltIn> {
    GAMES.built_in.iter().flat_map(|game| game.tables)
}
