//! `[[steps]]` to a tree: which steps there are, and which lie inside which.

use std::sync::{Arc, LazyLock};

use super::assign::OPTIONS;
use super::game::{Game, RAN, StepDef, check_id};
use super::goals::{self, GOALS};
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
pub static FLOW: LazyLock<[StepDef; 3]> = LazyLock::new(|| {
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
                key(
                    "stop",
                    "a player who may end it after any pass; the metric `stopped` counts that",
                )
                .names(GOALS),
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
        StepDef {
            name: "choose".into(),
            meaning: "a player takes the option that is best for his goal. Each option is a metric"
                .into(),
            keys: vec![
                key("by", "the player, as `[goals]` names him").names(GOALS).required(),
                key(OPTIONS, "the steps of each option, under its name; a tie goes to the first")
                    .required(),
            ],
            metrics: vec![],
        },
    ]
});

pub struct Item {
    pub id: Id,
    /// The most times that it can run in a trial.
    pub passes: u64,
    pub when: Option<Node>,
    pub body: Body,
}

pub enum Body {
    /// Index into [`Outline::steps`].
    Game(usize),
    Repeat {
        times: Times,
        until: Option<Node>,
        stop: Option<Player>,
        items: Vec<Item>,
    },
    Choose {
        by: Player,
        options: Vec<Branch>,
    },
    If {
        then: Vec<Item>,
        otherwise: Vec<Item>,
    },
}

/// Who has a choice, and where that is said.
pub struct Player {
    pub id: Id,
    pub place: Place,
}

/// An option of a `choose`.
pub struct Branch {
    pub name: Id,
    pub items: Vec<Item>,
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
    /// Those of the steps that lie in an option of a `choose`.
    pub optional: Arc<[String]>,
    /// A choice could not be read, so some metrics are missing.
    pub has_gaps: bool,
    pub faults: Vec<Fault>,
}

impl Outline {
    pub fn read(game: &Game, root: &Node) -> Outline {
        let faults = &Faults::default();
        let (steps, ids, optional, played, has_gaps) = Default::default();
        let mut reader = Reader { game, root, faults, steps, ids, optional, played, has_gaps };
        let nodes = root.get("steps").map_or(&[][..], Node::items);
        if nodes.is_empty() {
            let cure = format!("add one: [[steps]] with do = \"{}\"", game.steps[0].name);
            faults.add(root.get("steps").unwrap_or(root).fault("the scenario has no steps", cure));
        }
        let items = reader.items(nodes, 1, 0).into();
        let Reader { steps, ids, optional, has_gaps, .. } = reader;
        Outline {
            items,
            steps,
            ids: ids.into(),
            optional: optional.into(),
            has_gaps,
            faults: faults.take(),
        }
    }
}

pub fn record(node: &Node, def: &StepDef) -> Record {
    Record::read(node, "this step".into(), def.keys.iter().chain(&*COMMON_KEYS))
}

struct Reader<'a> {
    game: &'a Game,
    root: &'a Node,
    faults: &'a Faults,
    steps: Vec<Arc<GameStep>>,
    ids: Vec<(String, Place)>,
    optional: Vec<String>,
    played: u64,
    has_gaps: bool,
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
        self.ids.push((name.key().to_owned(), named.place.clone()));
        let body = if kind < self.game.steps.len() {
            self.count(node, self.played + passes)?;
            self.played += passes;
            self.steps.push(Arc::new(GameStep { id: name.clone(), kind, record, passes }));
            Body::Game(self.steps.len() - 1)
        } else {
            self.flow(kinds[kind], record.open(faults), passes, depth)?
        };
        Some(Item { id: name, passes, when: node.get("when").cloned(), body })
    }

    fn flow(&mut self, kind: &str, keys: Keys, passes: u64, depth: usize) -> Option<Body> {
        if depth == limits::NESTING {
            let cause =
                format!("`repeat`, `if` and `choose` are nested over the limit of {depth} deep");
            keys.refuse("do", cause, "join two of them into one");
            return None;
        } else if kind == "if" {
            keys.require("when");
            let [then, otherwise] =
                ["then", "else"].map(|key| self.items(keys.items(key), passes, depth + 1));
            return Some(Body::If { then, otherwise });
        } else if kind == "choose" {
            let both = self.options(keys, passes, depth + 1).zip(self.player(keys, "by"));
            self.has_gaps |= both.is_none();
            return both.map(|(options, by)| Body::Choose { by, options });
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
        let (until, stop) = (keys.get("until").cloned(), self.player(keys, "stop"));
        self.has_gaps |= stop.is_none() && keys.get("stop").is_some();
        Some(Body::Repeat { times, until, stop, items })
    }

    fn player(&self, keys: Keys, key: &str) -> Option<Player> {
        keys.read(key, |node| {
            Ok(Player { id: goals::player(self.root, node)?, place: node.place.clone() })
        })
    }

    fn options(&mut self, keys: Keys, passes: u64, depth: usize) -> Option<Vec<Branch>> {
        const CURE: &str =
            "write each as `options.NAME = [{ do = ... }]`, or `options.wait = []` for none";
        let all = keys.get(OPTIONS)?;
        let nodes = if all.is_table() { self.faults.keep(all.entries())? } else { &[] };
        if !(1..=limits::OPTIONS).contains(&nodes.len()) {
            let cause =
                format!("a `choose` needs from 1 to {} options, each with a name", limits::OPTIONS);
            self.faults.add(all.fault(cause, CURE));
            return None;
        }
        if let Some(node) = nodes.iter().find(|own| !own.items().iter().all(Node::is_table)) {
            self.faults.add(node.fault("an option is a list of steps", CURE));
            return None;
        }
        let first = self.ids.len();
        let branch = |node: &Node| {
            self.faults.keep(check_id(node.name(), &node.key.place));
            if node.name() == RAN {
                self.faults.add(
                    node.key_fault("every step measures `ran` for itself", "choose another name"),
                );
            }
            Branch { name: node.id(), items: self.items(node.items(), passes, depth) }
        };
        let options = nodes.iter().map(branch).collect();
        self.optional.extend(self.ids[first..].iter().map(|own| own.0.clone()));
        Some(options)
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
