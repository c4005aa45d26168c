//! `crtlab validate`

use std::path::PathBuf;

use super::console::{self, Exit};
use super::flags::{self, Changes};
use crate::model::{Error, Faults, counted, printable};
use crate::study;

/// Check scenarios and their tables, in every case and variant, without playing them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crtlab validate scenarios/*.toml")]
pub struct Args {
    /// Scenario files
    #[arg(required = true, value_name = "SCENARIO")]
    scenarios: Vec<PathBuf>,
    #[command(flatten)]
    changes: Changes,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let (faults, options) = (Faults::default(), args.changes.options());
    for path in &flags::expanded(&args.scenarios)? {
        let checked = flags::load(path, &options).and_then(|scenario| {
            study::validate(&scenario)
                .and_then(|()| study::tune::validate(&scenario))
                .map(|()| scenario)
        });
        let Some(scenario) = faults.keep(checked) else { continue };
        console::warn(&scenario.warnings);
        let metrics = scenario.kept_metrics().count();
        let sizes = [
            (scenario.variants.len(), "variant"),
            (scenario.cases.count(), "case"),
            (metrics, "metric"),
        ];
        let sizes = sizes.map(|(count, noun)| counted(count, noun));
        let file = path.display().to_string();
        console::print(&format!("{} is valid: {}\n", printable(&file), sizes.join(", ")))?;
    }
    faults.check()?;
    Ok(Exit::Done)
}
