//! A scenario with its unsaved files, read as far as it can be.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::{Error, Fault, Source, direct, hex};
use crate::scenario::{self, Game, Games, Node, Options, Scenario};

#[derive(Clone, Deserialize, Serialize)]
pub struct Draft {
    /// Of the scenario, in the folder.
    pub path: String,
    /// The text of each file that differs from the folder's, by its path.
    pub files: BTreeMap<String, String>,
}

pub struct Reading {
    pub draft: Draft,
    pub games: &'static Games,
    /// The draft's files over the folder's.
    pub source: Source,
    /// The folder's alone. Both see a file as it was when it was first read.
    pub disk: Source,
    pub text: String,
    pub root: Result<Node, Error>,
    scenario: OnceCell<Result<Scenario, Error>>,
    game: OnceCell<Result<Arc<Game>, Error>>,
}

impl Reading {
    pub fn of(games: &'static Games, folder: &Source, draft: Draft) -> Result<Reading, Error> {
        Reading::over(games, Source::memory([("", ""); 0]).over(folder), draft)
    }

    /// Another draft in the same folder.
    pub fn with(&self, draft: Draft) -> Result<Reading, Error> {
        Reading::over(self.games, self.disk.clone(), draft)
    }

    fn over(games: &'static Games, disk: Source, draft: Draft) -> Result<Reading, Error> {
        let (source, path) =
            (Source::memory(draft.files.clone()).over(&disk), Path::new(&draft.path));
        // A text that is too long must still be there to shorten.
        let (text, root) = match (scenario::read(&source, path), draft.files.get(&draft.path)) {
            (Ok(text), _) => (text.replace("\r\n", "\n"), scenario::parse(path, &text)),
            (Err(fault), Some(text)) => (text.clone(), Err(fault.into())),
            (Err(fault), None) => return Err(fault.into()),
        };
        let (scenario, game) = Default::default();
        Ok(Reading { draft, games, source, disk, text, root, scenario, game })
    }

    /// What the scenario's paths start from.
    pub fn folder(&self) -> &Path {
        Path::new(&self.draft.path).parent().unwrap_or(Path::new(""))
    }

    pub fn root(&self) -> Result<&Node, Error> {
        self.root.as_ref().map_err(Error::clone)
    }

    pub fn scenario(&self) -> Result<&Scenario, Error> {
        let load = || self.load(self.root()?.clone(), &Options::default());
        self.scenario.get_or_init(load).as_ref().map_err(Error::clone)
    }

    pub fn load(&self, root: Node, options: &Options) -> Result<Scenario, Error> {
        Scenario::from_tree(&self.source, Path::new(&self.draft.path), root, options, self.games)
    }

    /// Known even if the rest of the scenario has faults.
    pub fn game(&self) -> Result<&Game, Error> {
        let find = || match self.scenario.get() {
            Some(Ok(scenario)) => Ok(scenario.game.clone()),
            _ => self.games.of(self.root()?, &self.source, self.folder()),
        };
        self.game.get_or_init(find).as_deref().map_err(Error::clone)
    }

    /// The draft, with a scenario that says what `root` does.
    pub fn saying(&self, root: &Node) -> Result<Draft, Error> {
        let text = scenario::rewrite(&self.text, self.root()?, root).ok_or_else(unwritten)?;
        let mut draft = self.draft.clone();
        draft.files.insert(draft.path.clone(), text);
        Ok(draft)
    }

    /// The file that the scenario names as `written`.
    pub fn beside(&self, written: &str) -> PathBuf {
        self.folder().join(written.replace('\\', "/"))
    }

    /// `STEM` with `ending`, or else `STEM-2`: the first that is not beside the scenario.
    pub fn free_name(&self, stem: &str, ending: &str) -> String {
        numbered(stem, |name| !self.source.has(&self.beside(&format!("{name}{ending}")))) + ending
    }
}

pub fn unwritten() -> Fault {
    Fault::general("the scenario's text cannot be changed from a form", "change it under Text")
}

/// The first of `STEM`, `STEM-2` and so on that is free. Writing never rests on that, so after a thousand any will do.
pub fn numbered(stem: &str, is_free: impl Fn(&str) -> bool) -> String {
    let mut names =
        [stem.to_owned()].into_iter().chain((2..1000).map(|number| format!("{stem}-{number}")));
    names.find(|name| is_free(name)).unwrap_or_else(|| stem.into())
}

/// A file's path as a draft has it.
pub fn name_of(path: &Path) -> String {
    direct(path).iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

pub fn digest(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes)[..16])
}

/// What any system takes as a file's name.
pub fn file_stem(given: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "_-".contains(c) { c } else { '-' };
    let stem: String = given.trim().chars().take(60).map(plain).collect();
    Some(stem.trim_matches('-')).filter(|stem| !stem.is_empty()).unwrap_or("my-table").into()
}
