//! `crtlab odds`: a player's question, written as a scenario and run.

mod advice;
mod battle;
mod crt;
mod draft;
mod forces;
mod inquiry;
mod march;
mod script;
mod siege;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use super::console::{self, Exit};
use super::flags::{Changes, Engine, Format, default_tables};
use crate::games::Muster;
use crate::model::fault::{Error, Fault};

use crate::model::results::Method;
use crate::model::words::printable;
use crate::report::comparison;
use crate::report::document::{Block, Document};
use crate::scenario::document::argument;
use crate::scenario::node::Node;
use crate::store::{unwritable, write_text};
use crate::table::Library;
use draft::{Draft, Entries, list, node};
use inquiry::Inquiry;

/// A player's odds, at once and with no file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  crtlab odds battle --attacker 13,frederick,keith=1-1-2 --defender 26,daun
  crtlab odds siege --besieger 20,frederick --garrison 4,1-0-1 --turns 4
  crtlab odds march --force 30,daun --distance 5 --turns 6
  crtlab odds crt --table my-table.csv --attacker 12 --defender 5 --modifier 1")]
pub struct Args {
    #[command(subcommand)]
    question: Kind,
}

#[derive(clap::Subcommand)]
enum Kind {
    Battle(battle::Args),
    Siege(siege::Args),
    March(march::Args),
    Crt(crt::Args),
}

/// What every question takes.
#[derive(clap::Args)]
#[command(
    next_help_heading = "Rules, method and output",
    mut_arg("variants", |arg| arg.help("The variants to compare; a+b joins two")),
    mut_arg("set", |arg| arg.help("Change any key of the scenario that --save shows (may be repeated)")),
    mut_arg("trials", |arg| arg.help("Trials, if it must sample, such as 50000 or 10M [default: 100k]")),
    mut_arg("method", |arg| arg.help("[default: exact if that is quick, or else monte-carlo]"))
)]
#[command(mut_args(Format::among(Format::PRINTED)))]
struct Common {
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    engine: Engine,
    /// What is printed: the answer, or as `run` gives them the summary as CSV or everything as JSON
    #[arg(long)]
    format: Format,
    /// Also write the question as a scenario
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Let --save replace a file that is there
    #[arg(long, requires = "save")]
    overwrite: bool,
}

/// One kind of question.
trait Question {
    fn common(&self) -> &Common;

    fn draft(&self) -> Result<Draft, Error>;

    /// What follows the title and the caveats.
    fn answer(&self, inquiry: &Inquiry) -> Result<Vec<Block>, Error>;

    /// A warning for each flag that the rules did not take as it was typed.
    fn unheeded(&self, _: &Inquiry) -> Result<Vec<Fault>, Error> {
        Ok(Vec::new())
    }
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let (stem, question): (_, &dyn Question) = match &args.question {
        Kind::Battle(args) => ("battle", args),
        Kind::Siege(args) => ("siege", args),
        Kind::March(args) => ("march", args),
        Kind::Crt(args) => ("crt", args),
    };
    let common = question.common();
    common.engine.start()?;
    let mut draft = question.draft()?;
    common.complete(&mut draft)?;
    let inquiry = Inquiry::answer(draft, common.save.as_deref().unwrap_or(Path::new(stem)))?;
    let results = &inquiry.results;

    let format = common.format;
    if matches!(format, Format::Csv | Format::Json) || !common.engine.metrics.is_empty() {
        let results = std::slice::from_ref(results);
        console::show_runs(results, format)?;
    } else {
        let mut blocks = comparison::opening(results).0;
        blocks.extend(question.answer(&inquiry)?);
        console::show(&Document(blocks), format)?;
    }
    console::warn(&inquiry.script.blame_each(results.warnings.clone()));
    console::warn(&question.unheeded(&inquiry)?);
    if let Some(path) = &common.save {
        save(path, &inquiry.script.text, common.overwrite)?;
        console::note(format_args!("Wrote {}", printable(&path.display().to_string())));
    }
    Ok(Exit::Done)
}

impl Common {
    /// The roster that the scenario will read.
    fn muster(&self) -> Result<Muster, Error> {
        let folders = [self.changes.tables.clone(), default_tables()];
        Muster::read(&Library::new(&super::flags::disk(), folders.into_iter().flatten().collect()))
    }

    /// Writes these flags into the scenario, so that a saved one needs none.
    fn complete(&self, draft: &mut Draft) -> Result<(), Error> {
        let options = self.engine.options(&self.changes);
        let mut changes = Entries::new();
        for (key, words) in [("variants", &options.variants), ("metrics", &options.metrics)] {
            let typed = words.iter().map(|word| argument(&draft::flag_for(key), word));
            if !words.is_empty() {
                changes = changes.with(key, typed.collect::<Vec<Node>>());
            }
        }
        let seed = options.seed.map(i64::try_from).transpose().map_err(|_| {
            Fault::general("--seed is too large for a scenario", "use one of at most 18 digits")
        })?;
        let tables = options.tables.as_deref().map(Path::to_string_lossy);
        if let Some(title) = draft.get("title").filter(|_| !options.set.is_empty()) {
            let title = format!("{title}, but with {}", options.set.join(", "));
            draft.change(Entries::new().with("title", title.as_str()))?;
        }
        draft.set(&options.set)?;
        draft.change(
            (changes.flag("tables", tables.as_deref()).flag("seed", seed))
                .flag("trials", options.trials.map(|trials| trials as i64))
                .flag("method", options.method.map(Method::name)),
        )?;
        let folder = self.save.as_deref().and_then(Path::parent);
        if let Some(folder) = folder.filter(|folder| !folder.as_os_str().is_empty()) {
            draft.move_to(folder);
        }
        Ok(())
    }
}

/// A scenario with `body` under its title. `variants` are run unless --variants names others.
fn scenario(title: &str, variants: &[&str], body: Entries) -> Draft {
    let top = Entries::new().with("title", title).with("variants", list(variants.iter().copied()));
    Draft { root: node(top.and(body)), comments: Vec::new(), flags: &[] }
}

/// The value of `--NAME [BOOL]`, which `--no-NAME` makes false.
fn switch(value: Option<bool>, negated: bool) -> Option<bool> {
    if negated { Some(false) } else { value }
}

/// Lets each flag that takes `true` or `false` mean `true` by itself.
fn yes_or_no(arg: clap::Arg) -> clap::Arg {
    let is_bool = arg.get_value_parser().type_id() == std::any::TypeId::of::<bool>();
    if !(is_bool && arg.get_action().takes_values()) {
        return arg;
    }
    (arg.num_args(0..=1).default_missing_value("true").value_name("BOOL"))
        .value_parser(clap::builder::BoolishValueParser::new())
        .hide_possible_values(true)
}

fn save(path: &Path, text: &str, overwrite: bool) -> Result<(), Fault> {
    write_text(path, text, overwrite).map_err(|error| {
        let cure = match error.kind() {
            ErrorKind::AlreadyExists => "choose another name, or add --overwrite",
            _ => "name a file in a folder that exists, and that you may write to",
        };
        unwritable(path, format!("--save cannot write the scenario: {error}"), cure)
    })
}
