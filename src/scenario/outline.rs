//! `[[steps]]` to a tree: which steps there are, and which lie inside which.

use super::game::{Game, Ids, Step, StepDef};
use super::keys::{KeyDef, Keys, key};
use super::node::Node;
use crate::model::fault::Faults;
use crate::model::limits;
use crate::model::name::canonical;
use crate::model::place::Place;
use crate::model::words::grouped;

/// The keys that any step may have.
pub const COMMON_KEYS: [KeyDef; 3] = [
    key("do", "the kind of step"),
    key("id", "its name in metrics; by default its kind, then `battle_2`, `battle_3`"),
    key("when", "a condition, judged once, before the step"),
];

/// The steps that every game has.
pub const FLOW: [StepDef; 2] = [
    StepDef {
        name: "repeat",
        meaning: "plays the same steps again and again",
        keys: &[
            key("times", "the most passes"),
            key("until", "a condition that ends it, judged after each pass"),
            key("steps", "the steps of one pass"),
        ],
        metrics: &[],
    },
    StepDef {
        name: "if",
        meaning: "chooses between two lists of steps",
        keys: &[key("then", "the steps if `when` holds"), key("else", "the steps if it does not")],
        metrics: &[],
    },
];

pub struct Item<'a> {
    pub id: String,
    pub keys: Keys<'a>,
    pub body: Body<'a>,
}

pub enum Body<'a> {
    /// Index into [`Outline::steps`].
    Game(usize),
    Repeat {
        times: u32,
        items: Vec<Item<'a>>,
    },
    If {
        then: Vec<Item<'a>>,
        otherwise: Vec<Item<'a>>,
    },
}

pub struct Outline<'a> {
    game: &'static Game,
    faults: &'a Faults,
    /// The game's own steps, in the file's order.
    pub steps: Vec<Step<'a>>,
    ids: Vec<(String, &'a Place)>,
    played: u64,
}

impl<'a> Outline<'a> {
    pub fn read(game: &'static Game, root: Keys<'a>) -> (Outline<'a>, Vec<Item<'a>>) {
        let mut outline =
            Outline { game, faults: root.faults, steps: vec![], ids: vec![], played: 0 };
        if root.items("steps").is_empty() {
            let cure = format!("add one: [[steps]] with do = \"{}\"", game.steps[0].name);
            root.refuse("steps", "the scenario has no steps", cure);
        }
        let items = outline.items(root.items("steps"), 1, 0);
        (outline, items)
    }

    pub fn claim_ids(&self, ids: &Ids) {
        for (id, place) in &self.ids {
            self.faults.keep(ids.claim(id, place));
        }
    }

    fn items(&mut self, nodes: &'a [Node], passes: u64, depth: usize) -> Vec<Item<'a>> {
        nodes.iter().filter_map(|node| self.item(node, passes, depth)).collect()
    }

    fn item(&mut self, node: &'a Node, passes: u64, depth: usize) -> Option<Item<'a>> {
        let faults = self.faults;
        faults.keep(node.written_entries())?;
        let defs: Vec<&StepDef> = self.game.steps.iter().chain(&FLOW).collect();
        let kinds: Vec<&str> = defs.iter().map(|def| def.name).collect();
        let Some(kind) = node.get("do") else {
            let cure = format!("add `do`, one of: {}", kinds.join(", "));
            faults.add(node.fault("this step does not say what to do", cure));
            return None;
        };
        let kind = faults.keep(kind.choice("step", &kinds))?;
        let def = self.game.steps.get(kind);
        let known: Vec<&str> =
            defs[kind].keys.iter().chain(&COMMON_KEYS).map(|key| key.name).collect();
        let keys = Keys::of(node, "this step", &known, faults);
        let id = canonical(&keys.text("id")?);
        self.ids.push((id.clone(), &keys.get("id")?.place));
        let body = if let Some(def) = def {
            self.count(node, self.played + passes)?;
            self.played += passes;
            self.steps.push(Step { index: self.steps.len(), id: id.clone(), def, keys, passes });
            Body::Game(self.steps.len() - 1)
        } else if depth == limits::NESTING {
            let cause = format!("`repeat` and `if` are nested over the limit of {depth} deep");
            keys.refuse("do", cause, "join two of them into one");
            return None;
        } else if kinds[kind] == "repeat" {
            self.repeat(keys, passes, depth)?
        } else {
            keys.require("when");
            keys.require("then");
            let [then, otherwise] =
                ["then", "else"].map(|key| self.items(keys.items(key), passes, depth + 1));
            Body::If { then, otherwise }
        };
        Some(Item { id, keys, body })
    }

    fn repeat(&mut self, keys: Keys<'a>, passes: u64, depth: usize) -> Option<Body<'a>> {
        let times = keys.require("times").and_then(|node| {
            let times = self.faults.keep(node.integer(0..=i64::MAX))? as u64;
            self.count(node, passes.max(1).saturating_mul(times))?;
            Some(times)
        });
        let times = times.unwrap_or(1);
        let items = self.items(keys.require("steps")?.items(), passes * times, depth + 1);
        Some(Body::Repeat { times: times as u32, items })
    }

    /// Refuses a trial of `steps` steps if that is too many.
    fn count(&self, at: &Node, steps: u64) -> Option<()> {
        if steps <= limits::STEPS {
            return Some(());
        }
        let cause = format!("here a trial passes the limit of {} steps", grouped(limits::STEPS));
        self.faults.add(at.fault(cause, "repeat fewer times"));
        None
    }
}
