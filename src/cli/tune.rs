//! `crtlab tune`

use std::path::PathBuf;
use std::time::Duration;

use super::console::{self, Exit};
use super::flags::{self, Changes, Engine, Format};
use super::run::open_page;
use super::signals;
use super::watch::{unless_stopped, watched};
use crate::engine::Control;
use crate::model::{Error, Fault, Formats, counted};
use crate::report::{self, html};
use crate::store::Folder;
use crate::study::tune::{self, Ending, Patience, meets_all};
use crate::study::{self, Effort};

const USUAL_TIME: Duration = Duration::from_secs(60);

/// Find the fewest changes to a table or to some keys that meet a scenario's targets
#[derive(clap::Args)]
#[command(after_help = "\
The scenario has targets under `expect`, and a [tune] that says what may change. Exits with 1 if
the targets cannot all be met.

Example:
  crtlab new brief
  crtlab tune brief.toml")]
#[command(mut_args(Format::among([Format::Table, Format::Markdown])))]
pub struct Args {
    /// A scenario file
    scenario: PathBuf,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    engine: Engine,
    /// The longest that the search may take, such as 30s, 5m or 2h. While a target is missed, and
    /// that is not proved, it takes all of it [default: up to 60s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    time: Option<Duration>,
    /// Which of the solutions to write
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=3))]
    solution: u8,
    /// Where the folder STEM.tuned goes
    #[arg(long, value_name = "DIR", default_value = "reports")]
    out: PathBuf,
    /// What is printed
    #[arg(long)]
    format: Format,
    /// Open report.html in the browser
    #[arg(long)]
    open: bool,
}

/// A bare number is seconds.
fn duration(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let each = match unit {
        "ms" => Some(0.001),
        "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(1.0),
        "m" | "min" | "mins" | "minute" | "minutes" => Some(60.0),
        "h" | "hour" | "hours" => Some(3600.0),
        _ => None,
    };
    let seconds = number.trim().parse::<f64>().ok().zip(each).map(|(number, each)| number * each);
    let seconds = seconds.filter(|&own| own > 0.0 && own < 1e9);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "write a time such as 30s, 5m or 2h".into())
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    args.engine.start()?;
    let scenario = flags::load(&args.scenario, &args.engine.options(&args.changes))?;
    signals::catch_interrupts();
    let folder = Folder::prepare(&args.out, &format!("{}.tuned", scenario.stem), Formats::USUAL)?;
    let patience =
        Patience { time: args.time.unwrap_or(USUAL_TIME), persists: args.time.is_some() };
    let tuned = watched(&scenario.stem, (None, "cases played"), |control| {
        tune::tune(&scenario, patience, control)
    });
    let Some(tuned) = unless_stopped(tuned)? else {
        console::note(format_args!(
            "{}: stopped before there was a result; nothing is written",
            scenario.stem
        ));
        return Ok(Exit::Interrupted);
    };
    let is_stopped = tuned.ending == Ending::Stopped;
    let chosen = if is_stopped { 0 } else { usize::from(args.solution) - 1 };
    let Some(solution) = tuned.solutions.get(chosen) else {
        let cause = format!(
            "there is no solution {}, as the search found {}",
            args.solution,
            counted(tuned.solutions.len(), "solution")
        );
        return Err(Fault::general(cause, "leave out --solution").into());
    };
    let pair = solution.files.pair();
    let results = study::run(&pair, Effort::default(), Control::NONE)?;
    let first = report::tune::blocks(&tuned, chosen);
    let saved = folder.save_with(&results, &pair, first, |tables| solution.files.text(tables));

    // What was found is shown even if it could not be saved.
    console::show(&report::tune::document(&tuned, chosen, &results), args.format)?;
    console::warn(&tuned.before.warnings);
    console::warn(args.engine.unheeded(&scenario).as_slice());
    let (path, name) = saved?;
    console::note(format_args!(
        "Wrote {}, with its tables and {}",
        console::shown(&path.join(name)),
        html::FILE
    ));
    if args.open {
        open_page(&path.join(html::FILE));
    }
    Ok(match meets_all(&solution.results) {
        _ if is_stopped => Exit::Interrupted,
        true => Exit::Done,
        false => Exit::Found,
    })
}
