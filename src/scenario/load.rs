//! Reads a scenario's top level, with what the command line changes in it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::cases::Cases;
use super::document::{self, argument};
use super::filter::Filter;
use super::game::Game;
use super::games::Games;

use super::node::{Node, Value, whole_number};
use super::rulebook::Rulebook;
use super::script::{Script, top_level};
use super::targets::{CheckSettings, Expectation};
use super::tuning::Tuning;
use super::twins::Twins;
use super::{Scenario, assign, joint, survey};
use crate::model::{Error, Faults, Method, Source, grouped, hex, limits};

/// Unless the scenario or the command line says otherwise.
pub(super) const TRIALS: u64 = 1_000_000;
pub(super) const SEED: u64 = 1;

/// Changes to a scenario as it is loaded: the library's form of the command line's flags.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The variants to run in place of the scenario's; the first is the baseline.
    pub variants: Vec<String>,
    /// Changes to any key, each as `KEY=VALUE`.
    pub set: Vec<String>,
    /// Trials in each case.
    pub trials: Option<u64>,
    /// Picks the dice.
    pub seed: Option<u64>,
    /// Sampled, exact, or whichever suits.
    pub method: Option<Method>,
    /// Keep only the metrics that match one of these, such as `*.killed`.
    pub metrics: Vec<String>,
    /// A folder of tables that wins over the scenario's `tables`.
    pub tables: Option<PathBuf>,
    /// A folder of tables that the scenario's `tables` wins over.
    pub default_tables: Option<PathBuf>,
    /// A thing that is defined and never used is no slip: a player has taken it out of play.
    pub(crate) allows_unused: bool,
}

/// Reads a number of trials: `1000000`, `1,000,000`, `10M`, `2.5k`, `1e7`.
pub fn trial_count(text: &str) -> Result<u64, String> {
    let text = text.trim().to_lowercase();
    let scales = [('k', "e3"), ('m', "e6"), ('b', "e9"), ('g', "e9"), ('t', "e12")];
    let scaled = scales
        .iter()
        .find_map(|(end, power)| Some(text.strip_suffix(*end)?.trim().to_owned() + power));
    let text = scaled.unwrap_or(text);
    let too_many = || format!("that is over the limit of {} trials", grouped(limits::TRIALS));
    match whole_number(&text) {
        Some(count) if count > limits::TRIALS as i64 => Err(too_many()),
        Some(count @ 1..) => Ok(count as u64),
        None if text.parse().is_ok_and(|count: f64| count > limits::TRIALS as f64) => {
            Err(too_many())
        }
        _ => Err("trials are a whole number from 1, such as 50000, 10M or 1e7".to_owned()),
    }
}

impl Scenario {
    /// Reads and checks the scenario at `path`, which plays one of `games`.
    pub(crate) fn read(
        source: &Source,
        path: &Path,
        options: &Options,
        games: &'static Games,
    ) -> Result<Self, Error> {
        let root = document::parse(path, &document::read(source, path)?)?;
        Self::from_tree(source, path, root, options, games)
    }

    /// As if `root` had been read from the file at `path`.
    pub(crate) fn from_tree(
        source: &Source,
        path: &Path,
        mut root: Node,
        options: &Options,
        games: &'static Games,
    ) -> Result<Self, Error> {
        let faults = Faults::default();
        assign::name_steps(&mut root);
        let pinned =
            options.set.iter().filter_map(|text| faults.keep(document::assignment("--set", text)));
        let mut pinned: Vec<Node> = pinned
            .filter(|change| {
                joint::pin(&mut root, change)
                    || faults.keep(assign::apply(&mut root, change)).is_some()
            })
            .collect();
        let folder = path.parent().unwrap_or(Path::new("")).to_owned();
        let game = &games.of(&root, source, &folder)?;
        let twins = Twins::of(game, &mut root);
        pinned.iter_mut().chain([&mut root]).for_each(|node| twins.mark(node));
        let keys = top_level(&root, game, &faults);

        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let own_tables = keys.text("tables").map(|tables| folder.join(tables.replace('\\', "/")));
        let folders = [options.tables.clone(), own_tables, options.default_tables.clone()];
        let library = games.library(source, folders.into_iter().flatten().collect());
        let mut warnings = faults.keep(library.survey()).unwrap_or_default();

        let trials = |node: &Node| {
            trial_count(&node.to_string())
                .map_err(|why| node.fault(why, "write one such as 1_000_000"))
        };
        let own_trials = keys.read("trials", trials);
        let trials = options
            .trials
            .and_then(|count| faults.keep(trials(&argument("--trials", &count.to_string()))));
        let own_seed = keys.read("seed", |seed| seed.integer(0..=i64::MAX)).map(|seed| seed as u64);
        let methods =
            [Method::MonteCarlo, Method::Exact, Method::Auto].map(|method| (method.name(), method));
        let method = keys.read("method", |method| method.word(&methods));
        let own_filter = Filter::read(keys.items("metrics"), &faults);
        let chosen: Vec<Node> =
            options.metrics.iter().map(|glob| argument("--metrics", glob)).collect();

        let mut rulebook = Rulebook::new(game, &root, &faults);
        let listed = rulebook.listed();
        if listed.is_empty() {
            let cure = "name at least one in `variants`; `[rules.NAME]` defines your own";
            keys.refuse("variants", "there are no variants to run", cure);
        }
        let asked: Vec<Node> =
            options.variants.iter().map(|name| argument("--variants", name)).collect();
        let mut known_variants = variant_names(&listed, &mut rulebook, &faults);
        known_variants.extend(variant_names(&asked, &mut rulebook, &faults));
        for rules in
            rulebook.own().iter().filter(|rules| asked.is_empty() && !rulebook.has_read(rules))
        {
            let cause = format!("the rule set `{}` is not run", rules.key.written);
            warnings.push(rules.key_fault(cause, "name it in `variants`, or with --variants"));
        }
        let own = rulebook.own().iter().map(Node::key_as_value);
        let others: Vec<Node> = listed.iter().cloned().chain(own).collect();
        others.iter().for_each(|name| drop(rulebook.variant(name)));

        let cases = Cases::read(keys, &pinned, &twins);
        let mut scenario = Scenario {
            title: keys.text("title").unwrap_or_else(|| stem.clone()),
            note: keys.text("note").filter(|note| !note.trim().is_empty()),
            stem,
            game: game.clone(),
            games,
            hash: hash(&root, &twins, game),
            method: options.method.or(method).unwrap_or(Method::MonteCarlo),
            trials: trials.or(own_trials).unwrap_or(TRIALS),
            seed: options.seed.or(own_seed).unwrap_or(SEED),
            filter: if chosen.is_empty() { own_filter } else { Filter::read(&chosen, &faults) },
            expectations: Expectation::read_all(keys, &mut rulebook, &known_variants, &cases),
            cases: Arc::new(cases),
            check: CheckSettings::read(keys),
            tuning: Tuning::read(keys, &twins),
            proposal: None,
            library: Arc::new(library),
            warnings,
            metrics: Vec::new(),
            has_choices: false,
            names: if asked.is_empty() { listed } else { asked },
            variants: Vec::new(),
            script: Script::read(game, root.clone()),
            pinned,
            folder,
        };
        scenario.variants =
            scenario.names.iter().filter_map(|name| rulebook.variant(name)).collect();
        scenario.warnings.extend(scenario.cases.overridden());
        survey::survey(&mut scenario, &others, options.allows_unused, &faults);
        faults.finish(Some(scenario))
    }
}

/// The standard spellings of a list of variants, which may not name one twice.
fn variant_names(list: &[Node], rulebook: &mut Rulebook, faults: &Faults) -> Vec<String> {
    if let Some(extra) = list.get(limits::VARIANTS) {
        let cause = format!("more than the limit of {} variants", limits::VARIANTS);
        faults.add(extra.fault(cause, "sweep over a switch instead, as `rules.NAME.SWITCH`"));
    }
    let mut names = Vec::new();
    for node in list.iter().take(limits::VARIANTS) {
        let Some(variant) = rulebook.variant(node) else { continue };
        if names.contains(&variant.name) {
            faults.add(
                node.fault(format!("the variant `{}` is listed twice", variant.name), "remove one"),
            );
        }
        names.push(variant.name);
    }
    names
}

/// Comments, layout, quotes and the case of names do not enter it, except for [`Twins`].
fn hash(root: &Node, twins: &Twins, game: &Game) -> String {
    fn feed(node: &Node, twins: &Twins, hasher: &mut Sha256) {
        hasher.update(node.name());
        match &node.value {
            Value::List(inner) | Value::Table(inner) => {
                hasher.update([1]);
                inner.iter().for_each(|node| feed(node, twins, hasher));
            }
            _ => hasher.update(format!("={}", twins.spelling(node))),
        }
        hasher.update([0]);
    }
    let mut hasher = Sha256::new();
    feed(root, twins, &mut hasher);
    game.own_rules().iter().for_each(|rules| hasher.update(&rules.wording));
    hex(&hasher.finalize())
}
