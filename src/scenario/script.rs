//! A scenario's things and steps, read and checked once. A case or a variant is an edit of this,
//! which checks again only what it touches.

use std::sync::Arc;

use super::assign::{self, BODIES};
use super::game::{Form, Game, SectionDef};
use super::goals::GOALS;
use super::keys::{Keys, Record};
use super::node::Node;
use super::outline::{self, GameStep, Outline};
use crate::model::{Fault, Faults, limits};

#[derive(Clone)]
pub struct Script {
    /// With every edit so far.
    pub written: Node,
    /// One for each of the game's.
    pub sections: Vec<Arc<Section>>,
    pub outline: Outline,
    /// Of the top-level keys.
    pub faults: Vec<Fault>,
}

pub struct Section {
    pub records: Vec<Arc<Record>>,
    pub faults: Vec<Fault>,
}

impl Script {
    pub fn read(game: &Game, written: Node) -> Script {
        let faults = Faults::default();
        top_level(&written, game, &faults);
        let section = |def| Arc::new(Section::read(def, &written, &[]));
        Script {
            sections: game.sections.iter().map(section).collect(),
            outline: Outline::read(game, &written),
            faults: faults.take(),
            written,
        }
    }

    /// Gives the key that `change` is named for its value.
    pub fn edit(&mut self, game: &Game, change: &Node) -> Result<(), Fault> {
        let path = assign::apply(&mut self.written, change)?;
        if path[0] == "steps" {
            if self.edit_step(game, &path).is_none() {
                self.outline = Outline::read(game, &self.written);
            }
        } else if let Some(at) = game.sections.iter().position(|def| def.key.name == path[0]) {
            let mut kept = self.sections[at].records.clone();
            kept.retain(|record| {
                matches!(game.sections[at].form, Form::Things)
                    && path.get(1).is_some_and(|id| id != record.node.name())
            });
            self.sections[at] = Arc::new(Section::read(&game.sections[at], &self.written, &kept));
        } else if path[0] == GOALS {
            // Steps name their players.
            self.outline = Outline::read(game, &self.written);
        } else {
            let faults = Faults::default();
            top_level(&self.written, game, &faults);
            self.faults = faults.take();
        }
        Ok(())
    }

    /// `None` if the edit may have changed which steps there are, or when they run.
    fn edit_step(&mut self, game: &Game, path: &[String]) -> Option<()> {
        let [_, id, key, ..] = path else { return None };
        let is_own = !["do", "id", "when"].contains(&&**key) && !BODIES.contains(&&**key);
        let is_sound = is_own && self.outline.ids.iter().filter(|(own, _)| own == id).count() == 1;
        let step = self.outline.steps.iter_mut().find(|step| is_sound && step.id.key() == id)?;
        let node = assign::find_step(&mut self.written, id, &mut Vec::new())?;
        let record = outline::record(node, &game.steps[step.kind]);
        *step = Arc::new(GameStep { id: step.id.clone(), record, ..**step });
        Some(())
    }
}

impl Section {
    /// `kept` are those of its things that have not changed.
    fn read(def: &SectionDef, root: &Node, kept: &[Arc<Record>]) -> Section {
        let (faults, name) = (Faults::default(), &def.key.name);
        let mut nodes = match (root.get(name), def.form) {
            (None, _) | (_, Form::Legend) => &[],
            (Some(node), Form::One) => std::slice::from_ref(node),
            (Some(node), Form::List) => node.items(),
            (Some(node), Form::Things) => faults.keep(node.entries()).unwrap_or_default(),
        };
        if let (Some(extra), Form::Things) = (nodes.get(limits::THINGS), def.form) {
            let cause = format!("more than the limit of {} {name}", limits::THINGS);
            faults.add(extra.key_fault(cause, "split the scenario, or leave some out"));
            nodes = &nodes[..limits::THINGS];
        }
        let record = |node: &Node| match kept.iter().find(|old| old.node.name() == node.name()) {
            Some(old) => old.clone(),
            None => Arc::new(Record::read(node, def.what.clone(), def.keys.iter())),
        };
        Section { records: nodes.iter().map(record).collect(), faults: faults.take() }
    }
}

const COMMON_KEYS: [&str; 18] = [
    "title",
    "note",
    "game",
    "variants",
    "trials",
    "seed",
    "method",
    "metrics",
    "tables",
    "rules",
    "steps",
    "questions",
    GOALS,
    "expect",
    "check",
    "cases",
    "sweep",
    "tune",
];

/// Refuses unknown top-level keys.
pub fn top_level<'a>(root: &'a Node, game: &Game, faults: &'a Faults) -> Keys<'a> {
    let known: Vec<&str> =
        game.sections.iter().map(|def| &*def.key.name).chain(COMMON_KEYS).collect();
    let entries = root.written_entries().unwrap_or_default();
    let is_switch =
        |name: &str| !known.contains(&name) && game.switches.iter().any(|s| s.name == name);
    let mut allowed = known.clone();
    for switch in entries.iter().filter(|entry| is_switch(entry.name())) {
        let name = switch.name();
        let cure =
            format!("set it in a variant, as `rules.mine.{name}`, and run the variant `mine`");
        faults.add(
            switch.key_fault(format!("`{name}` is a switch, which belongs to a variant"), cure),
        );
        allowed.push(name);
    }
    Keys::of(root, "the scenario", &allowed, faults)
}
