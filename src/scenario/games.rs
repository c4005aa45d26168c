//! The games that a scenario can name: those built in, and any rules file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::document;
use super::game::Game;
use super::node::Node;
use crate::model::{Error, Source, SourceText, backslash_cure};
use crate::table::Library;

pub struct Games {
    /// The first is the default.
    pub built_in: Vec<Arc<Game>>,
    pub read_rules: fn(SourceText) -> Result<Game, Error>,
}

impl Games {
    pub fn is_file(name: &str) -> bool {
        Path::new(name).extension().is_some_and(|ending| ending.eq_ignore_ascii_case("rules"))
    }

    pub fn names(&self) -> Vec<&str> {
        self.built_in.iter().map(|game| &*game.name).collect()
    }

    /// The tables of all of them. A file in one of `folders` replaces the one of its name.
    pub fn library(&self, source: &Source, folders: Vec<PathBuf>) -> Library {
        Library::new(source, folders, self.built_in.iter().flat_map(|game| game.tables).collect())
    }

    /// A scenario for anyone's table. `path` leads to that in `source`, and `written` from the scenario.
    pub fn first_scenario(
        &self,
        source: &Source,
        path: &str,
        written: &str,
    ) -> Result<String, Error> {
        let write = self.built_in.iter().find_map(|game| game.first_scenario);
        write.expect("one game takes any table")(&self.library(source, Vec::new()), path, written)
    }

    /// The game that the scenario `root`, in `folder`, plays.
    pub fn of(&self, root: &Node, source: &Source, folder: &Path) -> Result<Arc<Game>, Error> {
        root.get("game")
            .map_or(Ok(self.built_in[0].clone()), |name| self.find(name, source, folder))
    }

    /// The one that `name` names. A file's path starts from `folder`.
    pub fn find(&self, name: &Node, source: &Source, folder: &Path) -> Result<Arc<Game>, Error> {
        let written = name.to_string();
        if !Games::is_file(&written) {
            let mut found = name.choice("game", &self.names());
            if let Err(fault) = &mut found
                && !fault.cure.starts_with("did you mean")
            {
                fault.cure += "; or a file whose name ends in .rules";
            }
            return Ok(self.built_in[found?].clone());
        }
        let path = folder.join(written.replace('\\', "/"));
        if !source.is_file(&path) {
            let usual = "a scenario's paths start from its folder; `crtlab new risk.rules` writes a file to start from";
            let cause = format!("there is no rules file {}", path.display());
            return Err(name.fault(cause, backslash_cure(&written).unwrap_or(usual)).into());
        }
        let text = document::read_rules(source, &path)?;
        (self.read_rules)(document::source_text(&path, &text)).map(Arc::new)
    }
}
