//! `crtlab rules`

use super::console::{self, Exit};
use super::flags::Format;
use crate::games::GAMES;
use crate::model::Error;
use crate::report::rules::{self};
use crate::scenario::argument;

/// List a game's switches, variants, steps, metrics and tables
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crtlab rules\n  crtlab rules frederick --format json")]
#[command(mut_args(Format::among([Format::Table, Format::Markdown, Format::Json])))]
pub struct Args {
    /// As a scenario's `game` names it
    #[arg(default_value = &*GAMES[0].name)]
    game: String,
    /// How it is printed
    #[arg(long)]
    format: Format,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let names: Vec<&str> = GAMES.iter().map(|game| &*game.name).collect();
    let game = &GAMES[argument("GAME", &args.game).choice("game", &names)?];

    match args.format {
        Format::Json => console::print(&format!("{:#}\n", rules::json(game)))?,
        format => console::show(&rules::document(game, &names), format)?,
    }
    Ok(Exit::Done)
}
