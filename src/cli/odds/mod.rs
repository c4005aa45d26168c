//! `crtlab odds`: a player's question, written as a scenario and run.

mod flags;

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::parser::ValuesRef;
use clap::{Arg, ArgMatches, Command, FromArgMatches};

use super::console::{self, Exit};
use super::flags::{Changes, Engine, Format, default_tables, disk, path_from};
use super::watch::{watched, workload};
use crate::games::{self, GAMES};
use crate::model::{Answered, Error, Fault, distinct, same};
use crate::report::json;
use crate::report::odds::{self, PLANS};
use crate::scenario::{
    Draft, Entries, Game, Games, Input, Node, Options, QuickQuestion, Scenario, Value, argument,
    assignment, flag_for, listed, typed,
};
use crate::store::{unwritable, write_text};
use crate::study::{self, odds::Asker};
use crate::table::Library;

const HEADER: &str = "# Written by `crtlab odds`. `crtlab run` on this file gives the same odds.\n";

const VERSUS: &str = "versus";

/// The game in the rules file that the command line asks the odds of, if it does.
pub fn own_game() -> Result<Option<Arc<Game>>, Error> {
    let words: Vec<String> =
        std::env::args_os().skip(1).take(2).map(|word| word.to_string_lossy().into()).collect();
    let [command, name] = &words[..] else { return Ok(None) };
    let find = || GAMES.find(&argument("GAME", name), &disk(), Path::new(""));
    (command == "odds" && Games::is_file(name)).then(find).transpose()
}

fn questions(own: Option<&Game>) -> impl Iterator<Item = (&Game, &QuickQuestion)> {
    let games = GAMES.built_in.iter().map(|game| &**game).chain(own);
    games.flat_map(|game| game.questions.iter().map(move |question| (game, question)))
}

/// Those that can have flags: a rules file may use a name that every question has.
fn inputs(question: &QuickQuestion) -> Vec<&Input> {
    let common = <Common as clap::Args>::augment_args(Command::new(""));
    let is_free = |input: &&Input| {
        input.key.name != "help"
            && common.get_arguments().all(|arg| arg.get_id() != &*input.key.name)
    };
    question.inputs.iter().filter(is_free).collect()
}

/// A rules file that has a key of that name keeps its flag.
fn takes_versus(question: &QuickQuestion) -> bool {
    question.inputs.iter().all(|input| input.key.name != VERSUS)
}

/// Gives `odds` a subcommand for each game's questions.
pub fn command(odds: Command, own: Option<&Game>) -> Command {
    let example =
        |own: &QuickQuestion| format!("\n  crtlab odds {} {}", own.name, own.example_flags());
    let subcommands = questions(own).map(|(game, question)| {
        let help = format!("{}\n\nExample:{}", question.help, example(question));
        let mut command =
            <Common as clap::Args>::augment_args(flags::command(question, &inputs(question)));
        if takes_versus(question) {
            let help = "A second plan, shown beside the first: all that follows are the question's flags that differ in it";
            let versus = Arg::new(VERSUS).long(VERSUS).value_name("FLAGS").help(help);
            command = command.arg(versus.num_args(1..).allow_hyphen_values(true).conflicts_with("save"));
        }
        if game.own_rules().is_some() {
            command = command.alias(
                std::env::args_os().nth(2).unwrap_or_default().to_string_lossy().into_owned(),
            );
        }
        command.about(question.meaning.to_string()).after_help(help.trim_start().to_owned())
    });
    let examples: String = questions(None).map(|(_, question)| example(question)).collect();
    (odds.subcommands(subcommands).subcommand_required(true).arg_required_else_help(true))
        .after_help(format!("Examples:{examples}\n\nFor a game of your own, `crtlab odds FILE.rules --help` lists its flags."))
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
    /// What is printed: the answer, `run`'s summary as CSV, or its JSON with the advice
    #[arg(long)]
    format: Format,
    /// Also write the question as a scenario
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Let --save replace a file that is there
    #[arg(long, requires = "save")]
    overwrite: bool,
}

pub fn run(matches: &ArgMatches, own: Option<&Game>) -> Result<Exit, Error> {
    let (name, matches) = matches.subcommand().expect("a question is required");
    let (game, question) =
        questions(own).find(|(_, own)| own.name == name).expect("it is a game's");
    let common = Common::from_arg_matches(matches).unwrap_or_else(|error| error.exit());
    common.engine.start()?;
    let reworded = |faults| odds::in_flags(faults, game, question);
    let first = flags::read(&inputs(question), matches);
    let versus = takes_versus(question).then(|| matches.get_many(VERSUS)).flatten();
    let second = versus.map(|words| second_plan(question, &first, words)).transpose()?;
    let asked = [first].into_iter().chain(second).map(|given| ask(game, question, given, &common));
    let asked = asked
        .collect::<Result<Vec<_>, _>>()
        .map_err(|error| Error { faults: reworded(error.faults) })?;
    let (drafts, plans): (Vec<Draft>, Vec<Answered>) = asked.into_iter().unzip();
    let warnings = distinct(plans.iter().flat_map(Answered::warnings).collect());
    show(plans, &common)?;
    console::warn(&reworded(warnings));
    if let Some(path) = &common.save {
        let text = format!("{HEADER}{}", drafts[0].toml());
        write_text(path, &text, common.overwrite).map_err(|error| {
            let cure = match error.kind() {
                ErrorKind::AlreadyExists => "choose another name, or add --overwrite",
                _ => "name a file in a folder that exists, and that you may write to",
            };
            unwritable(path, format!("--save cannot write the scenario: {error}"), cure)
        })?;
        console::note(format_args!("Wrote {}", path.display()));
    }
    Ok(Exit::Done)
}

/// The `first`, but for the flags in `words`.
fn second_plan(
    question: &QuickQuestion,
    first: &Entries,
    words: ValuesRef<String>,
) -> Result<Entries, Error> {
    let inputs = inputs(question);
    let optional = flags::command(question, &inputs)
        .mut_args(|arg| arg.required(false).requires(clap::builder::Resettable::Reset));
    let matches = optional.no_binary_name(true).disable_help_flag(true).try_get_matches_from(words).map_err(|error| {
        let cause = error.to_string().lines().next().unwrap_or_default().replacen("error: ", "after --versus: ", 1);
        Fault::general(cause, "give the question's own flags there, and put those for both plans, such as --format, before it")
    })?;
    let own = flags::read(&inputs, &matches);
    let kept = first.0.iter().filter(|old| own.0.iter().all(|new| new.name() != old.name()));
    let plan = Entries(kept.cloned().collect()).and(own);
    let has = |name: &str| plan.0.iter().any(|own| own.name() == name);
    let lacks = |input: &&Input| {
        let other = input.needs.as_ref().filter(|other| has(&input.key.name) && !has(other))?;
        Some(format!("after --versus: {} needs {}", flag_for(&input.key.name), flag_for(other)))
    };
    inputs
        .iter()
        .find_map(lacks)
        .map_or(Ok(plan), |cause| Err(Fault::general(cause, "give both").into()))
}

fn ask(
    game: &Game,
    question: &QuickQuestion,
    given: Entries,
    common: &Common,
) -> Result<(Draft, Answered), Error> {
    let folders = [common.changes.tables.clone(), default_tables()].into_iter().flatten();
    let path = common
        .save
        .as_deref()
        .or(Path::new(&*question.name).file_stem().map(Path::new))
        .unwrap_or(Path::new(""));
    let options = Options { default_tables: default_tables(), ..Options::default() };
    let asker = Asker {
        question,
        library: &Library::new(&disk(), folders.collect(), games::tables().collect()),
        complete: &|draft| common.complete(draft, game),
        load: &|draft| Scenario::from_tree(&disk(), path, draft.root.clone(), &options, &GAMES),
        run: &|scenario, effort| {
            watched("odds", workload(scenario), |control| study::run(scenario, effort, control))
        },
    };
    asker.ask(given.and(Entries(vec![listed("set", &common.changes.set)])), common.wants_answer())
}

fn show(plans: Vec<Answered>, common: &Common) -> Result<(), Error> {
    if common.wants_answer() && common.format != Format::Json {
        return console::show(&odds::document(&plans), common.format);
    }
    let advice = plans.iter().map(|own| ("advice", own.advice.iter().map(odds::json).collect()));
    let (advice, mut runs): (Vec<_>, Vec<_>) =
        (advice.collect(), plans.into_iter().map(|own| own.results).collect());
    let has_two = runs.len() > 1;
    for (run, name) in runs.iter_mut().zip(PLANS).filter(|_| has_two) {
        (run.scenario, run.title) = (format!("plan {name}"), format!("Plan {name}: {}", run.title));
    }
    match common.format {
        Format::Json => console::print_with(|out| json::write(&runs, &advice, out)),
        format => console::show_runs(&runs, format),
    }
}

impl Common {
    /// And not the metrics as `run` shows them.
    fn wants_answer(&self) -> bool {
        self.engine.metrics.is_empty() && self.format != Format::Csv
    }

    /// Writes these flags into the scenario, so that a saved one needs none.
    fn complete(&self, draft: &mut Draft, game: &Game) -> Result<(), Error> {
        let options = self.engine.options(&self.changes);
        let seed = options.seed.map(i64::try_from).transpose().map_err(|_| {
            Fault::general("--seed is too large for a scenario", "use one of at most 18 digits")
        })?;
        let mut changes = Entries::default();
        if let Some(title) = draft.root.get("title").filter(|_| !options.set.is_empty()) {
            changes =
                changes.with("title", &*format!("{title}, but with {}", options.set.join(", ")));
        }
        for text in &options.set {
            changes.0.push(assignment("--set", text)?);
        }
        let flags = [
            (!options.variants.is_empty()).then(|| listed("variants", &options.variants)),
            (!options.metrics.is_empty()).then(|| listed("metrics", &options.metrics)),
            options.tables.map(|folder| typed("tables", &*folder.to_string_lossy())),
            seed.map(|seed| typed("seed", seed)),
            options.trials.map(|trials| typed("trials", trials as i64)),
            options.method.map(|method| typed("method", method.name())),
        ];
        changes.0.extend(flags.into_iter().flatten());
        draft.change(changes)?;
        if let Some(folder) = self.save.as_deref().and_then(Path::parent).filter(|own| *own != "") {
            move_to(&mut draft.root, folder, game);
        }
        Ok(())
    }
}

/// Respells each path, which starts from the working directory, for a scenario in `folder`.
fn move_to(root: &mut Node, folder: &Path, game: &Game) {
    for entry in root.inside() {
        if entry.name() == "tables" || entry.name() == "game" && game.own_rules().is_some() {
            respell(entry, folder);
        } else if entry.name() == "rules" {
            let settings = entry.inside().iter_mut().flat_map(Node::inside);
            settings.filter(|node| names_file(node, game)).for_each(|node| respell(node, folder));
        }
    }
}

fn names_file(setting: &Node, game: &Game) -> bool {
    let Some(words) = game.table_words(setting.name()) else { return false };
    let mut built_in =
        words.iter().map(|word| &**word).chain(game.tables.iter().map(|own| own.name));
    !built_in.any(|name| same(name, &setting.to_string()))
}

fn respell(path: &mut Node, folder: &Path) {
    if let Value::Text(written) = &path.value {
        path.value = path_from(folder, written).as_str().into();
    }
}
