//! `[[steps]]` to a tree: which steps there are, and which lie inside which.

use std::sync::{Arc, LazyLock};

use super::game::{Game, StepDef};
use super::key_def::{Checked, KeyDef, key};
use super::keys::{Keys, Record};
use super::node::Node;
use crate::model::{Fault, Faults, Id, Place, grouped, limits};

/// The keys that any step may have.
pub static COMMON_KEYS: LazyLock<[KeyDef; 3]> = LazyLock::new(|| {
    [
        key("do", "the kind of step"),
        key("id", "its name in metrics; by default its kind, then `battle_2`, `battle_3`"),
        key("when", "a condition, judged once, before the step"),
    ]
});

/// The steps that every game has.
pub static FLOW: LazyLock<[StepDef; 2]> = LazyLock::new(|| {
    [
        StepDef {
            name: "repeat".into(),
            meaning: "plays the same steps again and again".into(),
            keys: vec![
                key(
                    "times",
                    "the most passes: a number, or an expression worked out before the first",
                )
                .integer(0..=limits::STEPS as i64)
                .also("an expression")
                .required(),
                key("until", "a condition that ends it, judged after each pass"),
                key("steps", "the steps of one pass").required(),
                key("at_most", "the most that an expression in `times` may come to; 100")
                    .integer(1..=limits::STEPS as i64)
                    .or(100),
            ],
            metrics: vec![],
        },
        StepDef {
            name: "if".into(),
            meaning: "chooses between two lists of steps".into(),
            keys: vec![
                key("then", "the steps if `when` holds").required(),
                key("else", "the steps if it does not"),
            ],
            metrics: vec![],
        },
    ]
});

pub struct Item {
    pub id: String,
    pub when: Option<Node>,
    pub body: Body,
}

pub enum Body {
    /// Index into [`Outline::steps`].
    Game(usize),
    Repeat {
        times: Times,
        until: Option<Node>,
        items: Vec<Item>,
    },
    If {
        then: Vec<Item>,
        otherwise: Vec<Item>,
    },
}

/// How often a `repeat` is played.
pub struct Times {
    pub most: u32,
    /// Gives the number, if that is not always `most`.
    pub formula: Option<Node>,
}

/// One of the game's own steps.
pub struct GameStep {
    pub id: Id,
    /// Index into the game's kinds of step.
    pub kind: usize,
    pub record: Record,
    /// The most times that it can run in a trial.
    pub passes: u64,
}

#[derive(Clone, Default)]
pub struct Outline {
    pub items: Arc<[Item]>,
    /// In the file's order, out of their `repeat` or `if`.
    pub steps: Vec<Arc<GameStep>>,
    pub ids: Arc<[(String, Place)]>,
    pub faults: Vec<Fault>,
}

impl Outline {
    pub fn read(game: &Game, root: &Node) -> Outline {
        let faults = &Faults::default();
        let mut reader = Reader { game, faults, steps: vec![], ids: vec![], played: 0 };
        let nodes = root.get("steps").map_or(&[][..], Node::items);
        if nodes.is_empty() {
            let cure = format!("add one: [[steps]] with do = \"{}\"", game.steps[0].name);
            faults.add(root.get("steps").unwrap_or(root).fault("the scenario has no steps", cure));
        }
        let items = reader.items(nodes, 1, 0).into();
        Outline { items, steps: reader.steps, ids: reader.ids.into(), faults: faults.take() }
    }
}

pub fn record(node: &Node, def: &StepDef) -> Record {
    Record::read(node, "this step".into(), def.keys.iter().chain(&*COMMON_KEYS))
}

struct Reader<'a> {
    game: &'a Game,
    faults: &'a Faults,
    steps: Vec<Arc<GameStep>>,
    ids: Vec<(String, Place)>,
    played: u64,
}

impl Reader<'_> {
    fn items(&mut self, nodes: &[Node], passes: u64, depth: usize) -> Vec<Item> {
        nodes.iter().filter_map(|node| self.item(node, passes, depth)).collect()
    }

    fn item(&mut self, node: &Node, passes: u64, depth: usize) -> Option<Item> {
        let faults = self.faults;
        faults.keep(node.written_entries())?;
        let defs: Vec<&StepDef> = self.game.steps.iter().chain(&*FLOW).collect();
        let kinds: Vec<&str> = defs.iter().map(|def| &*def.name).collect();
        let Some(kind) = node.get("do") else {
            let cure = format!("add `do`, one of: {}", kinds.join(", "));
            faults.add(node.fault("this step does not say what to do", cure));
            return None;
        };
        let kind = faults.keep(kind.choice("step", &kinds))?;
        let (record, named) = (record(node, defs[kind]), node.get("id")?);
        let name = Id::new(&faults.keep(named.text())?);
        let id = name.key().to_owned();
        self.ids.push((id.clone(), named.place.clone()));
        let body = if kind < self.game.steps.len() {
            self.count(node, self.played + passes)?;
            self.played += passes;
            self.steps.push(Arc::new(GameStep { id: name, kind, record, passes }));
            Body::Game(self.steps.len() - 1)
        } else {
            self.flow(kinds[kind], record.open(faults), passes, depth)?
        };
        Some(Item { id, when: node.get("when").cloned(), body })
    }

    fn flow(&mut self, kind: &str, keys: Keys, passes: u64, depth: usize) -> Option<Body> {
        if depth == limits::NESTING {
            let cause = format!("`repeat` and `if` are nested over the limit of {depth} deep");
            keys.refuse("do", cause, "join two of them into one");
            return None;
        } else if kind == "if" {
            keys.require("when");
            let [then, otherwise] =
                ["then", "else"].map(|key| self.items(keys.items(key), passes, depth + 1));
            return Some(Body::If { then, otherwise });
        }
        let formula = keys.get("times").filter(|_| keys.is_other_form("times"));
        if let (Some(node), None) = (keys.get("at_most"), formula)
            && keys.integer("at_most") < keys.integer("times")
        {
            self.faults.add(node.fault("`times` is more than `at_most`", "remove `at_most`"));
        }
        let most = keys.given(if formula.is_some() { "at_most" } else { "times" });
        let most = most.zip(keys.get("times")).and_then(|(most, node)| {
            self.count(node, passes.max(1).saturating_mul(most as u64)).map(|()| most as u64)
        });
        let most = most.unwrap_or(1);
        let items = self.items(keys.items("steps"), passes * most, depth + 1);
        let times = Times { most: most as u32, formula: formula.cloned() };
        Some(Body::Repeat { times, until: keys.get("until").cloned(), items })
    }

    /// Refuses a trial of `steps` steps if that is too many.
    fn count(&self, at: &Node, steps: u64) -> Option<()> {
        if steps <= limits::STEPS {
            return Some(());
        }
        let cause = format!("here a trial passes the limit of {} steps", grouped(limits::STEPS));
        self.faults.add(
            at.fault(cause, "repeat fewer times; an expression in `times` counts as its `at_most`"),
        );
        None
    }
}
