//! Each game's rules, as pure functions of state and dice.

pub mod bataille;
pub mod crt;
mod d66;
pub mod frederick;

use std::sync::{Arc, LazyLock};

use crate::scenario::Game;
use crate::table::BuiltIn;

/// Every game. The first is the default.
pub static GAMES: LazyLock<[Arc<Game>; 3]> =
    LazyLock::new(|| [frederick::game(), bataille::game(), crt::game()].map(Arc::new));

pub fn tables() -> impl Iterator<Item = &'static BuiltIn> {
    GAMES.iter().flat_map(|game| game.tables)
}
