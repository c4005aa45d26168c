//! A scenario as it was run, and its own tables, as files that need nothing else.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::Scenario;
use super::assign::{apply, changes, flatten};
use super::cases::is_range;
use super::draft::{Draft, Entries, entry, list};
use super::game::RulesFile;
use super::joint::is_joint;
use super::load::{SEED, TRIALS, trial_count};
use super::node::{Node, Value};
use super::restate::restate;
use super::rulebook::Rulebook;
use crate::model::{Faults, Method, Place, same};

/// Inside the folder of tables: those that replace built-in ones.
const REPLACING: &str = "built-in";

/// Files by their paths inside the folder of tables.
pub type Tables = BTreeMap<String, Vec<u8>>;

impl Scenario {
    /// Its text, for a file beside a folder called `folder`, and that folder's files. The text has
    /// the command line's changes, these `trials`, and then `changes`. The rest is as it was written.
    pub(crate) fn copy(
        &self,
        folder: &str,
        trials: Option<u64>,
        changes: &[Node],
    ) -> (String, Tables) {
        let mut root =
            if self.pinned.is_empty() { self.written().clone() } else { self.as_played() };
        let mut files = Copies::default();
        self.add_flags(&mut root, trials);
        for change in changes {
            apply(&mut root, change).expect("the changes have been played");
        }
        self.move_tables(&mut root, folder, &mut files);
        if let Some(RulesFile { source, .. }) = self.game.own_rules() {
            let copy = files.add(source.name.clone().into(), source.text.clone().into());
            set(&mut root, "game", Some(format!("{folder}/{copy}").as_str().into()));
        }
        for ours in self.game.tables.iter().filter(|table| table.ships()) {
            let own = self.library.replacement(ours);
            files
                .tables
                .extend(own.map(|text| (format!("{REPLACING}/{}.csv", ours.name), text.into())));
        }
        let replaces = files.tables.keys().any(|path| path.starts_with(&format!("{REPLACING}/")));
        set(&mut root, "tables", replaces.then(|| format!("{folder}/{REPLACING}").as_str().into()));

        let restated = self.text().and_then(|text| restate(text, &root));
        let mut copy = restated.unwrap_or_else(|| Draft { root, comments: &[] }.toml());
        if i64::try_from(self.seed).is_err() {
            copy += &format!(
                "\n# Run it with --seed {}, which is too large for this file.\n",
                self.seed
            );
        }
        (copy, files.tables)
    }

    fn text(&self) -> Option<&str> {
        self.written().written_entries().ok()?.iter().find_map(|entry| match &entry.key.place {
            Place::Span(source, _) if source.has_lines => Some(source.text.as_str()),
            _ => None,
        })
    }

    /// As it was written, with `--set` winning over the sweep and the cases as in a run. Every change gets its
    /// whole dotted key, since braces and dots that TOML treats alike differ there.
    pub(crate) fn as_played(&self) -> Node {
        let mut root = self.written().clone();
        let pinned = |mut change: Node, is_axis: bool| {
            if let Some(pin) = self
                .pinned
                .iter()
                .rfind(|pin| pin.name() == change.name() && !(is_axis && is_joint(&change)))
            {
                change.value = if is_axis { vec![pin.clone()].into() } else { pin.value.clone() };
            }
            change
        };
        for section in root.inside() {
            let is_case = section.name() == "cases";
            let owners = match section.name() {
                "sweep" => {
                    let axes = flatten(section.written_entries().unwrap_or_default(), is_range);
                    section.value =
                        Entries(axes.into_iter().map(|axis| pinned(axis, true)).collect()).into();
                    continue;
                }
                "cases" if section.is_table() => std::slice::from_mut(section),
                "cases" | "rules" => section.inside(),
                _ => continue,
            };
            for own in owners.iter_mut().flat_map(Node::inside).filter(|own| own.name() == "set") {
                let all = changes(own).unwrap_or_default().into_iter();
                own.value = Entries(
                    all.map(|own| if is_case { pinned(own, false) } else { own }).collect(),
                )
                .into();
            }
        }
        root
    }

    fn add_flags(&self, root: &mut Node, trials: Option<u64>) {
        let written = |key: &str| self.written().get(key);
        let own_trials = written("trials").and_then(|node| trial_count(&node.to_string()).ok());
        if let Some(trials) = trials.filter(|&trials| trials != own_trials.unwrap_or(TRIALS)) {
            set(root, "trials", Some((trials as i64).into()));
        }
        let own_seed = written("seed").and_then(Node::whole).map_or(SEED, |seed| seed as u64);
        if let Some(seed) = i64::try_from(self.seed).ok().filter(|_| self.seed != own_seed) {
            set(root, "seed", Some(seed.into()));
        }
        let own_method =
            written("method").map_or(Method::MonteCarlo.name().into(), Node::to_string);
        if !same(&own_method, self.method.name()) {
            set(root, "method", Some(self.method.name().into()));
        }
        if let Some(patterns) = self.filter.chosen_by_flag() {
            set(root, "metrics", Some(list(patterns)));
        }
        if self.names.first().is_some_and(Node::is_argument) {
            set(root, "variants", Some(self.names.clone().into()));
            // A scenario may not have targets for a variant that it does not list.
            let ignored = Faults::default();
            let mut rulebook = Rulebook::new(&self.game, self.written(), &ignored);
            let mut drop_others = |owner: &mut Node| {
                let targets = owner.get("expect").and_then(|all| all.written_entries().ok());
                let mut targets = targets.unwrap_or_default().to_vec();
                targets.retain(|own| {
                    let variant = rulebook.variant(&own.key_as_value());
                    variant.is_some_and(|own| self.variants.iter().any(|run| run.name == own.name))
                });
                set(owner, "expect", (!targets.is_empty()).then(|| Entries(targets).into()));
            };
            drop_others(root);
            for cases in root.inside().iter_mut().filter(|own| own.name() == "cases") {
                let cases =
                    if cases.is_table() { std::slice::from_mut(cases) } else { cases.inside() };
                cases.iter_mut().for_each(&mut drop_others);
            }
        }
    }

    /// Copies each file that is named as a table in `node`, and names the copy in its place.
    /// One that the program named is where it should be.
    fn move_tables(&self, node: &mut Node, folder: &str, files: &mut Copies) {
        if let (Some(words), Value::Text(written)) =
            (self.game.table_words(node.name()), &node.value)
            && !matches!(node.place, Place::Nowhere)
            && !words.iter().any(|word| same(word, written))
            && let Some((path, bytes, sheet)) = self.library.original(written, &self.folder)
        {
            let sheet = sheet.map(|sheet| format!("#{sheet}")).unwrap_or_default();
            node.value = format!("{folder}/{}{sheet}", files.add(path, bytes)).as_str().into();
        }
        node.inside().iter_mut().for_each(|inner| self.move_tables(inner, folder, files));
    }
}

/// Gives a key of `root` its value, or removes it.
fn set(root: &mut Node, key: &str, value: Option<Value>) {
    let Value::Table(entries) = &mut root.value else { return };
    let entries = Arc::make_mut(entries);
    match (entries.iter().position(|own| own.name() == key), value) {
        (Some(at), Some(value)) => entries[at].value = value,
        (Some(at), None) => drop(entries.remove(at)),
        (None, value) => entries.extend(value.map(|value| entry(key, value, &Place::Nowhere))),
    }
}

#[derive(Default)]
struct Copies {
    tables: Tables,
    places: BTreeMap<PathBuf, String>,
}

impl Copies {
    /// The copy's path. It keeps its name, which is the table's, so a namesake goes in a folder.
    fn add(&mut self, path: PathBuf, bytes: Vec<u8>) -> &str {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        self.places.entry(path).or_insert_with(|| {
            let is_free = |place: &String| {
                !same(place, REPLACING) && self.tables.keys().all(|own| !same(own, place))
            };
            let mut places =
                [name.clone()].into_iter().chain((2..).map(|number| format!("{number}/{name}")));
            let place = places.find(is_free).expect("there is no end of numbers");
            self.tables.insert(place.clone(), bytes);
            place
        })
    }
}
