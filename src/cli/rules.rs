//! `crtlab rules`

use std::path::Path;

use super::console::{self, Exit};
use super::flags::{Format, disk};
use crate::games::GAMES;
use crate::model::Error;
use crate::report::rules::{self};
use crate::scenario::argument;

/// List a game's switches, variants, steps, metrics and tables
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crtlab rules\n  crtlab rules frederick --format json")]
#[command(mut_args(Format::among([Format::Table, Format::Markdown, Format::Json])))]
pub struct Args {
    /// As a scenario's `game` names it. A .rules file is checked too
    #[arg(default_value = &*GAMES.built_in[0].name)]
    game: String,
    /// How it is printed
    #[arg(long)]
    format: Format,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let game = &GAMES.find(&argument("GAME", &args.game), &disk(), Path::new(""))?;
    match args.format {
        Format::Json => console::print(&format!("{:#}\n", rules::json(game)))?,
        format => console::show(&rules::document(game, &GAMES.names()), format)?,
    }
    Ok(Exit::Done)
}
