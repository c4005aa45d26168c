//! The command line: one file for each command.

mod aid;
mod check;
mod completions;
mod console;
mod flags;
mod new;
mod odds;
mod replay;
mod rules;
mod run;
mod serve;
mod signals;
mod table;
mod tune;
mod validate;
mod watch;
mod why;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use crate::scenario::Game;

/// A Monte Carlo rules-balance simulator for board wargames.
#[derive(Parser)]
#[command(name = "crtlab", version, after_help = EXAMPLE)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLE: &str = "\
Example:
  crtlab serve
  crtlab new leuthen
  crtlab run leuthen.toml";

#[derive(Subcommand)]
enum Command {
    Serve(serve::Args),
    Run(run::Args),
    Why(why::Args),
    Tune(tune::Args),
    Check(check::Args),
    /// A player's odds, at once and with no file
    Odds,
    Replay(replay::Args),
    Aid(aid::Args),
    Table(table::Args),
    Validate(validate::Args),
    Rules(rules::Args),
    New(new::Args),
    Completions(completions::Args),
}

fn command(own_game: Option<&Game>) -> clap::Command {
    Cli::command().mut_subcommands(|own| {
        if own.get_name() == "odds" { odds::command(own, own_game) } else { own }
    })
}

/// Runs the command that the process was started with.
pub fn command_line() -> ExitCode {
    signals::survive_size_limit();
    let own_game = match odds::own_game() {
        Ok(game) => game,
        Err(error) => return console::conclude(Err(error)),
    };
    let matches = command(own_game.as_deref())
        .try_get_matches()
        .unwrap_or_else(|error| console::refuse_flags(&error));
    let outcome = match Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit()).command
    {
        Command::Serve(args) => serve::run(&args),
        Command::Run(args) => run::run(&args),
        Command::Why(args) => why::run(&args),
        Command::Tune(args) => tune::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Odds => odds::run(
            matches.subcommand_matches("odds").expect("it is the command"),
            own_game.as_deref(),
        ),
        Command::Replay(args) => replay::run(&args),
        Command::Aid(args) => aid::run(&args),
        Command::Table(args) => table::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::New(args) => new::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    console::conclude(outcome)
}
