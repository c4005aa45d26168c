//! The workbench's page, and the one function that answers its requests. `page/types.d.ts`
//! describes the JSON.
//!
//! Nothing is remembered between requests. Each brings a draft: the files that differ from those
//! in the folder.

mod apply;
mod downloads;
mod draft;
mod edit;
mod faults;
mod files;
mod forms;
mod grid;
pub mod page;
mod player;
mod saving;
mod start;
mod studies;
mod tree;
mod variants;
mod view;
mod watch;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};

#[cfg(any(web, clippy))]
pub use watch::Room;
pub use watch::{Progress, Watch};

use crate::model::{Error, Fault, Source};
use crate::scenario::Games;
use draft::{Draft, Reading};
use edit::Edit;
use grid::Look;

/// Gives each file in the folder its bytes, all or none. One with no bytes is removed.
pub type Writer = dyn Fn(&[(PathBuf, Option<Vec<u8>>)]) -> Result<(), Fault> + Send;

pub struct Workbench {
    games: &'static Games,
    folder: Source,
    /// The folder, as its user knows it.
    name: String,
    /// Held from the look at a file until it is written.
    writer: Mutex<Box<Writer>>,
}

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Start,
    Example {
        name: String,
        taken: Vec<String>,
    },
    /// A scenario from a link or a copy, given a place among the folder's files.
    Adopt {
        draft: Draft,
        taken: Vec<String>,
    },
    /// The sheets of a table that was pasted or dropped, as CSV.
    Sheets {
        name: String,
        base64: String,
    },
    /// A first scenario for one of those.
    Begin {
        name: String,
        csv: String,
        taken: Vec<String>,
    },
    View {
        draft: Draft,
        #[serde(default)]
        look: Look,
        edit: Option<Edit>,
    },
    Study {
        draft: Draft,
        study: studies::Study,
    },
    Download {
        draft: Draft,
        what: downloads::Kind,
        variant: Option<String>,
    },
    Save {
        draft: Draft,
        seen: saving::Seen,
    },
    /// Unsaved work, for a later start; or none, once it is saved.
    Keep {
        path: String,
        work: Option<Value>,
    },
    Export {
        #[serde(rename = "setUps")]
        set_ups: Vec<String>,
    },
    Import {
        name: String,
        base64: String,
    },
    /// What the player's view offers, with these files from a link or a copy.
    Games {
        files: BTreeMap<String, String>,
    },
    Controls(player::SetUp),
    Odds(player::SetUp),
}

impl Workbench {
    pub fn new(games: &'static Games, folder: Source, name: String, writer: Box<Writer>) -> Self {
        Workbench { games, folder, name, writer: Mutex::new(writer) }
    }

    /// JSON to JSON. What cannot be done is answered with `refused`, and the faults.
    pub fn answer(&self, request: &str, watch: Watch) -> String {
        let unread =
            |error| Fault::general(format!("this is no request: {error}"), "reload the page");
        let request = serde_json::from_str(request).map_err(|error| unread(error).into());
        match request.and_then(|request| self.work(request, watch)) {
            Ok(answer) => answer.to_string(),
            Err(error) => refusal(&error),
        }
    }

    fn work(&self, request: Request, watch: Watch) -> Result<Value, Error> {
        let (games, folder) = (self.games, &self.folder);
        let read = |draft| Reading::of(games, folder, draft);
        let writer = || self.writer.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match request {
            Request::Start => start::overview(games, folder, &self.name),
            Request::Example { name, taken } => json!(start::example(folder, &name, &taken)?),
            Request::Adopt { draft, taken } => json!(start::adopt(folder, draft, &taken)),
            Request::Sheets { name, base64 } => start::sheets(&name, &base64)?,
            Request::Begin { name, csv, taken } => {
                json!(start::begin(games, folder, &name, csv, &taken)?)
            }
            Request::View { draft, mut look, edit } => {
                let reading = read(draft)?;
                match edit {
                    Some(edit) => {
                        view::of(&reading.with(apply::apply(edit, &reading, &mut look)?)?, look)
                    }
                    None => view::of(&reading, look),
                }
            }
            Request::Study { draft, study } => study.run(&read(draft)?, watch)?,
            Request::Download { draft, what, variant } => {
                what.make(&read(draft)?, variant, watch)?
            }
            Request::Save { draft, seen } => saving::save(folder, &**writer(), &draft, &seen)?,
            Request::Keep { path, work } => saving::keep(folder, &**writer(), &path, work)?,
            Request::Export { set_ups } => files::export(folder, &set_ups)?,
            Request::Import { name, base64 } => json!(files::import(games, &name, &base64)?),
            Request::Games { files } => player::choices(games, folder, files),
            Request::Controls(set_up) => set_up.controls(games, folder)?,
            Request::Odds(set_up) => set_up.odds(games, folder, watch)?,
        })
    }
}

pub fn refusal(error: &Error) -> String {
    json!({ "refused": faults::json(error.faults(), false) }).to_string()
}
