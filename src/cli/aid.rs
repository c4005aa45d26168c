//! `crtlab aid`

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::console::{self, Exit};
use super::flags::{self, Changes};
use super::run::open_page;
use crate::model::{Error, Fault, listed};
use crate::report::html;
use crate::store::{PendingFiles, unwritable};

/// Write a player aid to print: one page with a variant's tables, their legend, modifiers and chances
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crtlab aid leuthen.toml --variant smith --open")]
pub struct Args {
    /// A scenario file
    scenario: PathBuf,
    /// Whose tables and rules [default: the scenario's first variant]
    #[arg(long, value_name = "V")]
    variant: Option<String>,
    /// The page to write [default: STEM-aid.html, or with --variant STEM-V-aid.html]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Change any key of the scenario, such as rules.mine.dice=2d6 (may be repeated)
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// A folder of your own tables; wins over the scenario's `tables` and CRTLAB_TABLES
    #[arg(long, value_name = "DIR")]
    tables: Option<PathBuf>,
    /// Open the page in the browser, to print it from there
    #[arg(long)]
    open: bool,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let changes =
        Changes { set: args.set.clone(), tables: args.tables.clone(), ..Changes::default() };
    let mut scenario = flags::load(&args.scenario, &changes.options())?;
    if let Some(name) = &args.variant {
        scenario.choose_variant("--variant", name)?;
    }
    let situation = scenario.situation(0)?;
    let variant = &situation.variants[0];
    let aids = scenario.aids_to_print(&situation)?;
    let named = args
        .variant
        .as_ref()
        .map(|_| variant.name.replace(|c: char| !c.is_alphanumeric() && c != '+', "-") + "-");
    let path = args.out.clone().unwrap_or_else(|| {
        format!("{}-{}aid.html", scenario.stem, named.unwrap_or_default()).into()
    });
    check_target(&path)?;
    let mut files = PendingFiles::new("--out");
    files.add(&[&path])?;
    files.write(&path, |out| html::write_aid(&scenario, &situation, &aids, out))?;
    files.commit()?;

    console::warn(&scenario.warnings);
    console::note(format_args!(
        "Wrote {}: the tables of {}. Print it from a browser.",
        path.display(),
        variant.label
    ));
    let stand_ins: Vec<_> =
        aids.iter().filter(|aid| aid.used.stand_in).map(|aid| &aid.used.name).collect();
    if !stand_ins.is_empty() {
        console::note(format_args!(
            "Marked as stand-ins, not the game's printed tables: {}.",
            listed(&stand_ins)
        ));
    }
    let others: Vec<_> = scenario.variants[1..].iter().map(|other| &other.label).collect();
    if !others.is_empty() {
        console::note(format_args!("--variant chooses another: {}.", listed(&others)));
    }
    if args.open {
        open_page(&path);
    }
    Ok(Exit::Done)
}

/// An aid takes the place of an earlier one, and of nothing else.
fn check_target(path: &Path) -> Result<(), Fault> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !["", "html", "htm"].contains(&&*ending) {
        let cause = format!("the aid is a web page, so it cannot be a .{ending} file");
        return Err(Fault::general(
            cause,
            "end the name with .html; a browser can print that to PDF",
        ));
    }
    let mut start = Vec::new();
    let is_read = path.is_file()
        && fs::File::open(path).and_then(|file| file.take(1024).read_to_end(&mut start)).is_ok();
    let is_free =
        is_read && (start.is_empty() || String::from_utf8_lossy(&start).contains(html::AID_MARK));
    if path.is_file() && !is_free {
        let cause = "a file that is no player aid is there already, and was left as it is";
        return Err(unwritable(path, cause, "choose another name with --out"));
    }
    Ok(())
}
