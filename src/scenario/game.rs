//! What a game supplies, and what it is handed.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use super::formulas::{Effect, Formulas};
use super::key_def::{Checked, KeyDef, Values};
use super::keys::Keys;
use super::node::Node;
use super::quick::QuickQuestion;
use super::variant::Variant;
use crate::model::limits::MODIFIER;
use crate::model::{
    Builder, Decision, DecisionId, Error, Fault, Faults, Gauge, Id, Kind, Metric, MetricDef, Place,
    Slot, SourceText, Speller, Subject, Text, chance, grouped, nearest,
};
use crate::table::{self, Aid, Board, BuiltIn, Library, Loaded, Table};

/// All that the rest of the program knows of a game.
pub struct Game {
    /// The scenario's `game`.
    pub name: Text,
    pub title: Text,
    pub switches: Arc<[KeyDef]>,
    pub variants: Vec<Preset>,
    /// What a scenario that names no variants runs. If empty, its own `[rules.*]`.
    pub default_variants: Vec<Text>,
    /// The top-level keys that are the game's own.
    pub sections: Vec<SectionDef>,
    pub steps: Vec<StepDef>,
    /// The metrics of each kind of thing, for `crtlab rules`.
    pub things: Vec<(Text, Vec<MetricDef>)>,
    /// Ids that the game's own metrics use.
    pub reserved: Vec<Text>,
    pub tables: &'static [BuiltIn],
    /// What `--perturb` may change in its stand-in tables, in whole sentences.
    pub redrawing: Text,
    pub questions: Vec<QuickQuestion>,
    /// For `crtlab new --from`, if the game can play anyone's table.
    pub first_scenario: Option<FirstScenario>,
    /// If it is written in the rules language.
    pub rules: Option<RulesFile>,
    pub world: Box<MakeWorld>,
}

pub struct RulesFile {
    pub source: Arc<SourceText>,
    /// Its words, without comments or layout.
    pub wording: String,
    pub is_bundled: bool,
}

impl Game {
    /// The user's own rules file, if it comes from one.
    pub fn own_rules(&self) -> Option<&RulesFile> {
        self.rules.as_ref().filter(|rules| !rules.is_bundled)
    }

    /// If the dotted `key` ends in a switch that names a table: the words for the built-in ones.
    pub fn table_words(&self, key: &str) -> Option<&[Text]> {
        let name = key.rsplit('.').next()?;
        match &self.switches.iter().find(|switch| switch.name == name)?.values {
            Values::Table(words) => Some(words),
            _ => None,
        }
    }
}

/// Makes the slots of the game's sections, and declares their metrics. It gives up only after
/// keeping a fault, and goes on past faults where it can.
type MakeWorld = dyn Fn(&Setup, &mut Builder) -> Option<Box<dyn World>> + Send + Sync;

/// Writes a scenario for a table, given by its path from here and from the scenario's folder.
type FirstScenario = fn(&Library, &str, &str) -> Result<String, Error>;

/// A game's pieces as one scenario sets them up.
pub trait World {
    /// Reads a step's keys and writes its phases.
    fn step(&self, step: &Step, plan: &mut Builder);

    /// Asked of two steps that have the same keys, but for `id` and `when`: whether they have the same
    /// rules. The sampler then learns those once.
    fn are_alike(&self, _step: &Step, _other: &Step) -> bool {
        true
    }

    /// Called after the last step.
    fn finish(&self, _plan: &mut Builder) {}

    /// Its tables as a player has them, under the variant's rules. Those that no step reads may be among them.
    fn aids(&self) -> Vec<Aid>;

    /// The combat table that the variant's `cells` edit. Its rules must tell of each cell that they
    /// read, by `Play::looks_up`.
    fn board(&self) -> Option<Board> {
        None
    }
}

/// A built-in variant.
pub struct Preset {
    pub name: Text,
    pub meaning: Text,
    pub extends: Vec<Text>,
    /// Switches and their values.
    pub sets: Vec<(Text, Text)>,
}

pub fn preset(name: &'static str, meaning: &'static str) -> Preset {
    Preset { name: name.into(), meaning: meaning.into(), extends: vec![], sets: vec![] }
}

impl Preset {
    pub fn extends(mut self, variant: &'static str) -> Self {
        self.extends.push(variant.into());
        self
    }

    pub fn set(mut self, switch: &'static str, value: &'static str) -> Self {
        self.sets.push((switch.into(), value.into()));
        self
    }

    pub fn turns_on(self, flags: &[&'static str]) -> Self {
        flags.iter().fold(self, |preset, flag| preset.set(flag, "true"))
    }
}

/// A top-level key of the game's own, such as `[forces]`.
pub struct SectionDef {
    pub key: KeyDef,
    pub form: Form,
    /// One of its tables, in a fault: "a force".
    pub what: Text,
    pub keys: Vec<KeyDef>,
}

/// Where a section's tables are.
#[derive(Clone, Copy)]
pub enum Form {
    /// It is one itself.
    One,
    /// Each is under its id.
    Things,
    List,
    /// What each code of a table does. The game reads it itself.
    Legend,
}

impl SectionDef {
    pub fn new(key: KeyDef, form: Form, what: &'static str, keys: Vec<KeyDef>) -> Self {
        SectionDef { key, form, what: what.into(), keys }
    }
}

/// A kind of step: a value of `do`.
pub struct StepDef {
    pub name: Text,
    pub meaning: Text,
    pub keys: Vec<KeyDef>,
    /// A step with any also has [`ran`].
    pub metrics: Vec<MetricDef>,
}

pub const RAN: &str = "ran";

pub fn ran() -> MetricDef {
    chance(RAN, "takes place", "the step was not skipped")
}

/// One scenario under one variant, with every `set` applied.
pub struct Setup<'a> {
    pub root: &'a Node,
    /// The tables of each of the game's sections.
    pub sections: &'a [(&'a str, Vec<Keys<'a>>)],
    pub variant: &'a Variant,
    /// Every step of the game's own, in the file's order, out of its `repeat` or `if`.
    pub steps: &'a [Step<'a>],
    pub library: &'a Library,
    /// What the scenario's paths are relative to.
    pub folder: &'a Path,
    pub faults: &'a Faults,
    pub ids: &'a Ids<'a>,
}

impl<'a> Setup<'a> {
    /// The table that a switch chooses. `words` are its values, each with its built-in table.
    pub fn table<T: Table>(
        &self,
        switch: &str,
        kind: &'static table::Kind,
        words: &[(&str, &str)],
    ) -> Option<Loaded<T>> {
        let (written, place) = (self.variant.word(switch), self.variant.place(switch));
        let name = words.iter().find(|(word, _)| *word == written).map_or(written, |word| word.1);
        let words = || words.iter().map(|&(word, _)| word).collect::<Vec<_>>();
        let found = self.library.named(kind, name, self.folder, &place);
        self.faults.keep(found.map_err(|error| match nearest(written, &words()) {
            Some(word)
                if name == written && !self.library.source().has(&self.folder.join(written)) =>
            {
                let cause = format!("`{written}` is neither a built-in table nor a file");
                Fault::new(place, cause, format!("did you mean `{word}`?")).into()
            }
            _ => error,
        }))
    }

    pub fn section(&self, name: &str) -> &'a [Keys<'a>] {
        let found = self.sections.iter().find(|(known, _)| *known == name);
        &found.expect("a game asks only for its own sections").1
    }

    /// The tables of a section such as `[forces]`, their ids claimed.
    pub fn things(&self, section: &str) -> impl Iterator<Item = Keys<'a>> {
        self.section(section).iter().copied().inspect(|Keys { node, .. }| {
            self.faults.keep(self.ids.claim(node.name(), &node.key.place));
        })
    }
}

/// The ids taken so far. One names one thing or step in the whole scenario.
pub struct Ids<'a> {
    reserved: &'a [Text],
    taken: RefCell<HashSet<String>>,
}

impl<'a> Ids<'a> {
    pub fn new(game: &'a Game) -> Self {
        Ids { reserved: &game.reserved, taken: RefCell::default() }
    }

    /// Takes a canonical id.
    pub fn claim(&self, id: &str, place: &Place) -> Result<(), Fault> {
        check_id(id, place)?;
        let cause = if id == "questions" || self.reserved.iter().any(|own| own == id) {
            format!("the id `{id}` is reserved for the metrics `{id}.*`")
        } else if !self.taken.borrow_mut().insert(id.to_owned()) {
            format!("the id `{id}` is used twice, and ids are unique across a scenario")
        } else {
            return Ok(());
        };
        Err(Fault::new(place.clone(), cause, "choose another id"))
    }
}

/// Refuses a name that could not be told apart as one half of `ID.NAME`.
pub fn check_id(id: &str, place: &Place) -> Result<(), Fault> {
    const LONGEST: usize = 100;
    let cause = if id.is_empty() {
        "an id cannot be empty".to_owned()
    } else if id.chars().count() > LONGEST {
        format!("an id can have at most {LONGEST} characters")
    } else if id.contains(|c: char| c == '.' || c.is_control()) {
        format!("the id `{id}` has a dot or a control character")
    } else {
        return Ok(());
    };
    Err(Fault::new(place.clone(), cause, "use letters, digits and `_`"))
}

/// What the metrics of a thing, such as a leader, are about.
pub fn thing(id: &Id, noun: &'static str) -> Arc<Subject> {
    Arc::new(Subject { id: id.clone(), noun: noun.into(), ..Subject::default() })
}

/// One of the game's own steps.
pub struct Step<'a> {
    /// Its place in [`Setup::steps`].
    pub index: usize,
    pub id: &'a Id,
    pub def: &'a StepDef,
    pub keys: Keys<'a>,
    /// The most times that it can run in a trial.
    pub passes: u64,
    pub(super) formulas: &'a Formulas,
}

impl Step<'_> {
    /// Writes a phase that adds to `slot` the value of `node`, an expression that stands for a
    /// modifier.
    pub fn work_out(&self, node: &Node, slot: Slot, plan: &mut Builder) {
        let cause = format!("in some trials this passes the limit of ±{}", grouped(MODIFIER));
        let fault = node.fault(cause, "keep it smaller");
        self.formulas.write(node, Effect::Adds(slot, -MODIFIER..=MODIFIER, fault), plan);
    }

    /// Declares the step's metrics. `caption` says who does what: "prussians attack austrians".
    pub fn counters(&self, plan: &mut Builder, caption: String) -> Counters {
        self.counters_of_fight(plan, caption, Vec::new())
    }

    /// As [`Step::counters`], with the [`Subject::sides`], so that a sweep can find where more
    /// troops do worse.
    pub fn counters_of_fight(
        &self,
        plan: &mut Builder,
        caption: String,
        sides: Vec<String>,
    ) -> Counters {
        let (id, noun) = (self.id.clone(), self.def.name.clone());
        let subject = Subject { id, noun, caption, is_step: true, sides };
        Counters::new(Arc::new(subject), self.passes, &self.def.metrics, plan)
    }

    /// A choice that the step's `key` has left to a player's goal.
    pub fn decision(
        &self,
        key: &str,
        player: &Id,
        side: Option<&'static str>,
        spell: Speller,
        plan: &mut Builder,
    ) -> DecisionId {
        let place = self.keys.get(key).unwrap_or(self.keys.node).place.clone();
        let (name, player) = (key.into(), player.clone());
        plan.decision(Decision { name, player, side, place, is_in_rules: false, spell })
    }
}

/// The slots that a step's metrics add up in, by name: `counters["fought"]`.
pub struct Counters {
    subject: Arc<Subject>,
    once: bool,
    first: usize,
    slots: Vec<(Text, Slot)>,
}

impl Counters {
    /// Declares [`ran`] and `defs` for a step that can run so many times.
    pub(super) fn new(
        subject: Arc<Subject>,
        passes: u64,
        defs: &[MetricDef],
        plan: &mut Builder,
    ) -> Self {
        let first = plan.plan.metrics.len();
        let mut counters = Counters { subject, once: passes <= 1, first, slots: vec![] };
        for def in std::iter::once(&ran()).chain(defs) {
            let (slot, _) = counters.extra(plan, def);
            counters.slots.push((def.name.clone(), slot));
        }
        counters
    }

    /// A further metric of the step, which the caller may rename.
    pub fn extra<'b>(&self, plan: &'b mut Builder, def: &MetricDef) -> (Slot, &'b mut Metric) {
        let slot = plan.slot(0);
        let metric = plan.metric(&self.subject, def, Gauge::sum([slot]));
        if !self.once {
            metric.kind = Kind::Amount;
        }
        if def.name != def.per {
            metric.per = Some([self.subject.id.key(), ".", &def.per].concat());
        }
        (slot, metric)
    }

    /// One of the step's metrics, to adjust.
    pub fn metric<'b>(&self, plan: &'b mut Builder, name: &str) -> &'b mut Metric {
        &mut plan.plan.metrics[self.first + self.position(name)]
    }

    fn position(&self, name: &str) -> usize {
        let found = self.slots.iter().position(|(known, _)| known == name);
        found.expect("a step counts only the metrics that it declares")
    }
}

impl Index<&str> for Counters {
    type Output = Slot;

    fn index(&self, name: &str) -> &Slot {
        &self.slots[self.position(name)].1
    }
}
