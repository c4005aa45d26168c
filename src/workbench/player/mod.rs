//! The player's view: a game's quick questions, with controls for a thumb.

mod answer;
mod controls;
mod scenario;
mod subject;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::watch::Watch;
use crate::model::{Error, Source};
use crate::scenario::{Games, Inputs};
use subject::Subject;

pub use subject::choices;

/// All that a link holds.
#[derive(Deserialize)]
pub struct SetUp {
    /// A question's name, or the path of a rules file or a scenario. Empty for the first.
    question: String,
    /// One or two. With none, it is the question's example.
    plans: Vec<Inputs>,
    /// Those that came with a link or a copy, which lie over the folder's.
    files: BTreeMap<String, String>,
}

impl SetUp {
    pub fn controls(&self, games: &'static Games, folder: &Source) -> Result<Value, Error> {
        Ok(controls::of(&Subject::find(games, folder, self)?))
    }

    pub fn odds(
        &self,
        games: &'static Games,
        folder: &Source,
        watch: Watch,
    ) -> Result<Value, Error> {
        let subject = Subject::find(games, folder, self)?;
        let mut odds = answer::of(&subject, watch);
        let (needed, tables) = subject.files_read();
        (odds["needs"], odds["tables"]) = (json!(needed), json!(tables));
        Ok(odds)
    }
}
