//! What a game supplies, and what it is handed.

use std::cell::RefCell;
use std::collections::HashSet;
use std::ops::Index;
use std::path::Path;
use std::sync::Arc;

use super::keys::{KeyDef, Keys};
use super::node::Node;
use super::switch::{Switch, Variant};
use crate::model::fault::{Fault, Faults};
use crate::model::limits;
use crate::model::metric::{Gauge, Kind, Metric, MetricDef, Subject};
use crate::model::place::Place;
use crate::model::plan::Builder;
use crate::model::slot::Slot;
use crate::table::{BuiltIn, Library};

/// All that the rest of the program knows of a game.
pub struct Game {
    /// The scenario's `game`.
    pub name: &'static str,
    pub title: &'static str,
    pub switches: &'static [Switch],
    pub variants: &'static [Preset],
    /// What a scenario that names no variants runs. If empty, its own `[rules.*]`.
    pub default_variants: &'static [&'static str],
    /// The top-level keys that are the game's own.
    pub sections: &'static [KeyDef],
    pub steps: &'static [StepDef],
    /// The metrics of each kind of thing, for `crtlab rules`.
    pub things: &'static [(&'static str, &'static [MetricDef])],
    /// Ids that the game's own metrics use.
    pub reserved: &'static [&'static str],
    pub tables: &'static [BuiltIn],
    /// Reads the game's sections, makes their slots and declares their metrics. It gives up
    /// only after keeping a fault, and goes on past faults where it can.
    pub world: fn(&Setup, &mut Builder) -> Option<Box<dyn World>>,
}

/// A game's pieces as one scenario sets them up.
pub trait World {
    /// Reads a step's keys and writes its phases.
    fn step(&self, step: &Step, plan: &mut Builder);
}

/// A built-in variant.
#[derive(Clone, Copy, Debug)]
pub struct Preset {
    pub name: &'static str,
    pub meaning: &'static str,
    pub extends: &'static [&'static str],
    /// Switches and their values.
    pub sets: &'static [(&'static str, &'static str)],
}

/// A kind of step: a value of `do`.
#[derive(Clone, Copy, Debug)]
pub struct StepDef {
    pub name: &'static str,
    pub meaning: &'static str,
    pub keys: &'static [KeyDef],
    /// A step with any also has [`RAN`].
    pub metrics: &'static [MetricDef],
}

pub const RAN: MetricDef = MetricDef::chance("ran", "takes place", "the step was not skipped");

/// One scenario under one variant, with every `set` applied.
pub struct Setup<'a> {
    pub root: Keys<'a>,
    pub variant: &'a Variant,
    /// Every step of the game's own, in the file's order, out of its `repeat` or `if`.
    pub steps: &'a [Step<'a>],
    pub library: &'a Library,
    /// What the scenario's paths are relative to.
    pub folder: &'a Path,
    pub faults: &'a Faults,
    pub ids: &'a Ids,
}

impl<'a> Setup<'a> {
    /// The entries of a section such as `[forces]`, their ids claimed and their number checked.
    pub fn things(&self, section: &str) -> &'a [Node] {
        let entries = self.root.entries(section);
        if let Some(extra) = entries.get(limits::THINGS) {
            let cause = format!("more than the limit of {} {section}", limits::THINGS);
            self.faults.add(extra.key_fault(cause, "split the scenario, or leave some out"));
        }
        let entries = &entries[..entries.len().min(limits::THINGS)];
        for entry in entries {
            self.faults.keep(self.ids.claim(entry.name(), &entry.key.place));
        }
        entries
    }
}

/// The ids taken so far. One names one thing or step in the whole scenario.
pub struct Ids {
    reserved: &'static [&'static str],
    taken: RefCell<HashSet<String>>,
}

impl Ids {
    pub fn new(game: &Game) -> Self {
        Ids { reserved: game.reserved, taken: RefCell::default() }
    }

    /// Takes a canonical id.
    pub fn claim(&self, id: &str, place: &Place) -> Result<(), Fault> {
        check_id(id, place)?;
        let cause = if id == "questions" || self.reserved.contains(&id) {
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
pub fn thing(id: &str, noun: &'static str) -> Arc<Subject> {
    Arc::new(Subject { id: id.to_owned(), noun, caption: String::new(), is_step: false })
}

/// One of the game's own steps. Its keys are known to be among those of its `def`.
pub struct Step<'a> {
    /// Its place in [`Setup::steps`].
    pub index: usize,
    pub id: String,
    pub def: &'static StepDef,
    pub keys: Keys<'a>,
    /// The most times that it can run in a trial.
    pub passes: u64,
}

impl Step<'_> {
    /// Declares the step's metrics. `caption` says who does what: "prussians attack austrians".
    pub fn counters(&self, plan: &mut Builder, caption: String) -> Counters {
        let subject = Subject { id: self.id.clone(), noun: self.def.name, caption, is_step: true };
        let first = plan.plan.metrics.len();
        let mut counters =
            Counters { subject: Arc::new(subject), once: self.passes <= 1, first, slots: vec![] };
        for def in std::iter::once(&RAN).chain(self.def.metrics) {
            let (slot, _) = counters.extra(plan, def);
            counters.slots.push((def.name, slot));
        }
        counters
    }
}

/// The slots that a step's metrics add up in, by name: `counters["fought"]`.
pub struct Counters {
    subject: Arc<Subject>,
    once: bool,
    first: usize,
    slots: Vec<(&'static str, Slot)>,
}

impl Counters {
    /// A further metric of the step, which the caller may rename.
    pub fn extra<'b>(&self, plan: &'b mut Builder, def: &MetricDef) -> (Slot, &'b mut Metric) {
        let slot = plan.slot(0);
        let metric = plan.metric(&self.subject, def, Gauge::sum([slot]));
        if !self.once {
            metric.kind = Kind::Amount;
        }
        if def.name != def.per {
            metric.per = Some([&self.subject.id, ".", def.per].concat());
        }
        (slot, metric)
    }

    /// Marks the metric `name` as the defeat of the force whose strength is at the scenario
    /// key `strength`, so that a sweep can find where more troops do worse.
    pub fn defeat(&self, plan: &mut Builder, name: &str, strength: String) {
        plan.plan.metrics[self.first + self.position(name)].defeat_of = Some(strength);
    }

    fn position(&self, name: &str) -> usize {
        let found = self.slots.iter().position(|&(known, _)| known == name);
        found.expect("a step counts only the metrics that it declares")
    }
}

impl Index<&str> for Counters {
    type Output = Slot;

    fn index(&self, name: &str) -> &Slot {
        &self.slots[self.position(name)].1
    }
}
