//! Which question a set-up asks, and which there are to ask.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::{SetUp, scenario};
use crate::model::{Error, Fault, Source, Text, capitalized, same, suggest};
use crate::scenario::{Game, Games, Input, Inputs, KeyDef, QuickQuestion, Values, key, node};
use crate::table::{Library, is_workbook, lines_of, stem};
use crate::workbench::draft::name_of;
use crate::workbench::files::{self, OWN_TABLES, TABLES};
use crate::workbench::start;

/// The input that picks a variant, which on the command line is not a question's own.
pub const VARIANT: &str = "variants";

type Texts = BTreeMap<String, String>;

pub struct Subject {
    pub games: &'static Games,
    pub game: Arc<Game>,
    question: Asked,
    /// As a set-up names it.
    pub name: String,
    /// Of the scenario that it is written as.
    pub path: PathBuf,
    pub source: Source,
    /// The folder of the owner's tables. A scenario names its own.
    pub tables: Option<PathBuf>,
    pub library: Library,
    variant: Option<Input>,
    pub plans: Vec<Inputs>,
}

enum Asked {
    OfGame(usize),
    OfScenario(Box<QuickQuestion>),
}

impl Subject {
    pub fn find(games: &'static Games, folder: &Source, set_up: &SetUp) -> Result<Subject, Error> {
        // The empty layer on top makes `files_read` see the link's files too.
        let source =
            Source::memory([("", ""); 0]).over(&Source::memory(set_up.files.clone()).over(folder));
        let (mut name, mut path) = (set_up.question.clone(), PathBuf::from("odds"));
        let mut tables = Some(PathBuf::from(OWN_TABLES)).filter(|own| source.is_folder(own));
        let (game, question, variants) = if files::ends_in(Path::new(&name), &["toml"]) {
            (path, tables) = (name.clone().into(), None);
            let (game, question, variants) = scenario::question(games, &source, &path)?;
            (game, Asked::OfScenario(question.into()), variants)
        } else {
            let (game, at) = of_game(games, &source, &mut name)?;
            let variants = presets(&game, &game.questions[at]);
            (game, Asked::OfGame(at), variants)
        };
        let variant = (variants.len() > 1).then(|| {
            let key = key(VARIANT, "The variant that is played").takes(Values::Words(variants));
            KeyDef { label: Some("rules".into()), ..key }.input("").in_sight()
        });
        let library = games.library(&source, tables.iter().cloned().collect());
        let mut subject = Subject {
            games,
            game,
            question,
            name,
            path,
            source,
            tables,
            library,
            variant,
            plans: Vec::new(),
        };
        let first = [Inputs::new()];
        let plans = if set_up.plans.is_empty() {
            &first
        } else {
            &set_up.plans[..set_up.plans.len().min(2)]
        };
        subject.plans =
            plans.iter().map(|own| subject.completed(own, &plans[0])).collect::<Result<_, _>>()?;
        Ok(subject)
    }

    pub fn question(&self) -> &QuickQuestion {
        match &self.question {
            Asked::OfGame(at) => &self.game.questions[*at],
            Asked::OfScenario(own) => own,
        }
    }

    pub fn is_scenario(&self) -> bool {
        matches!(self.question, Asked::OfScenario(_))
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Input> {
        self.variant.iter().chain(&self.question().inputs)
    }

    /// A scenario gives what is left out. So does an example, but once the `first` plan has any of that, only what is required.
    fn completed(&self, given: &Inputs, first: &Inputs) -> Result<Inputs, Fault> {
        let input = |name: &str| self.inputs().find(|own| own.key.name == name);
        if let Some(stray) = given.keys().find(|name| input(name).is_none()) {
            let cause = format!("this set-up has `{stray}`, which the question does not take");
            return Err(Fault::general(cause, "check the link, or press Start afresh"));
        }
        let example = &self.question().example;
        let takes_all =
            self.is_scenario() || example.iter().all(|(name, _)| !first.contains_key(&**name));
        // An example's table is only a name.
        let is_taken = |own: &Input| !own.names_table() && (takes_all || own.key.required);
        let example = example.iter().filter(|(name, _)| input(name).is_some_and(is_taken));
        Ok(example
            .map(|(name, text)| (name.to_string(), text.clone()))
            .chain(given.clone())
            .collect())
    }

    /// The texts read so far: those without which it cannot be asked, and the owner's tables.
    pub fn files_read(&self) -> (Texts, Texts) {
        let read = self.source.read_under().into_iter().filter(|(_, bytes)| !is_workbook(bytes));
        let texts = read.map(|(path, bytes)| (name_of(&path), lines_of(&bytes)));
        texts.partition(|(name, _)| {
            !self.tables.as_ref().is_some_and(|own| Path::new(name).starts_with(own))
        })
    }
}

/// The game, and the question's place among its own. An empty `name` becomes the first one's.
fn of_game(games: &Games, source: &Source, name: &mut String) -> Result<(Arc<Game>, usize), Error> {
    if Games::is_file(name) {
        return Ok((games.find(&node(&**name), source, Path::new(""))?, 0));
    }
    let all =
        games.built_in.iter().flat_map(|game| (0..game.questions.len()).map(move |at| (game, at)));
    let names: Vec<&str> = all.clone().map(|(game, at)| &*game.questions[at].name).collect();
    let found = all.zip(&names).find(|(_, own)| name.is_empty() || same(own, name));
    let ((game, at), own) = found.ok_or_else(|| {
        Fault::general(format!("there is no question `{name}`"), suggest(name, &names))
    })?;
    *name = own.to_string();
    Ok((game.clone(), at))
}

/// None if the question asks for the switches themselves.
fn presets(game: &Game, question: &QuickQuestion) -> Vec<Text> {
    let has_switches = question
        .inputs
        .iter()
        .any(|input| game.switches.iter().any(|own| own.name == input.key.name));
    game.variants.iter().filter(|_| !has_switches).map(|own| own.name.clone()).collect()
}

/// The games, each with its questions, and the tables that a question can name. `more` lie over the folder's files.
pub fn choices(games: &Games, folder: &Source, more: Texts) -> Value {
    let source = Source::memory(more).over(folder);
    let paths = files::within(&source, files::LISTED);
    let one = |group: &str, title: &str, name: &str| json!({ "group": group, "title": title, "questions": [{ "name": name, "title": title }] });
    let built_in = games.built_in.iter().map(|game| {
        let questions = game
            .questions
            .iter()
            .map(|own| json!({ "name": own.name, "title": capitalized(&own.name) }));
        json!({ "group": "", "title": game.title, "questions": questions.collect::<Value>() })
    });
    let rules = paths.iter().filter(|own| files::ends_in(own, &["rules"]));
    let rules = rules.map(|path| one("Your own rules", &stem(path), &name_of(path)));
    let scenarios = start::scenarios(&source, &paths).into_iter();
    let scenarios = scenarios.map(|own| {
        one("Scenarios", if own.title.is_empty() { &own.name } else { &own.title }, &own.name)
    });
    let tables =
        paths.iter().filter(|own| files::ends_in(own, &TABLES) && !own.starts_with(OWN_TABLES));
    json!({
        "games": built_in.chain(rules).chain(scenarios).collect::<Value>(),
        "tables": tables.map(|own| name_of(own)).collect::<Vec<_>>(),
    })
}
