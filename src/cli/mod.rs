//! The command line: one file for each command.

mod check;
mod completions;
mod console;
mod flags;
mod new;
mod odds;
mod replay;
mod rules;
mod run;
mod table;
mod validate;
mod watch;
mod why;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// A Monte Carlo rules-balance simulator for board wargames.
#[derive(Parser)]
#[command(name = "crtlab", version, after_help = EXAMPLE)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLE: &str = "\
Example:
  crtlab new leuthen
  crtlab run leuthen.toml";

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Why(why::Args),
    Check(check::Args),
    Odds(Box<odds::Args>),
    Replay(replay::Args),
    Table(table::Args),
    Validate(validate::Args),
    Rules(rules::Args),
    New(new::Args),
    Completions(completions::Args),
}

/// Runs the command that the process was started with.
pub fn command_line() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Run(args) => run::run(&args),
        Command::Why(args) => why::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Odds(args) => odds::run(&args),
        Command::Replay(args) => replay::run(&args),
        Command::Table(args) => table::run(&args),
        Command::Validate(args) => validate::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::New(args) => new::run(&args),
        Command::Completions(args) => completions::run(&args),
    };
    console::conclude(outcome)
}
