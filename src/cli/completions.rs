//! `crtlab completions`

use super::console::{Exit, print};
use crate::model::Error;

/// Print a script that completes crtlab's commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(crtlab completions bash)")]
pub struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut super::command(None), "crtlab", &mut script);
    print(&String::from_utf8_lossy(&script))?;
    Ok(Exit::Done)
}
