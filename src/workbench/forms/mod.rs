//! The scenario as forms, built from what its game declares. The page draws them, and knows no key.

mod cases;
mod setup;
mod targets;
mod variants;

use std::cell::RefCell;
use std::ops::RangeInclusive;

use serde::Serialize;
use serde_json::{Value as Json, json};

use super::edit::{Edit, Shape};
use super::faults;
use super::tree::Spot;
use crate::model::{Fault, Text, capitalized, counted, limits};
use crate::scenario::{
    Game, KeyDef, Node, Offers, Scenario, Value, Values, is_whole_change, key, node,
};

/// The most cards in one list.
const CARDS: usize = 120;

#[derive(Default, Serialize)]
pub struct Card {
    title: String,
    note: String,
    fault: Option<String>,
    fields: Vec<Field>,
    cards: Vec<Card>,
    buttons: Vec<Button>,
    adders: Vec<Adder>,
}

#[derive(Serialize)]
struct Field {
    label: String,
    help: String,
    kind: Kind,
    value: String,
    /// What holds if it is left empty.
    usual: String,
    options: Vec<String>,
    /// One of the forms' lists, in place of `options`.
    suggest: &'static str,
    /// It is out of sight until more is asked for.
    spare: bool,
    edit: Edit,
    remove: Option<Edit>,
    fault: Option<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Flag,
    Number,
    Choice,
    Text,
    /// Text of several words, such as an expression.
    Wide,
    Paragraph,
}

#[derive(Serialize)]
struct Button {
    label: String,
    edit: Edit,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Adder {
    /// Takes a name. `suggest` is one of the forms' lists.
    Named {
        label: String,
        suggest: &'static str,
        edit: Edit,
    },
    Chosen {
        label: String,
        options: Vec<Button>,
    },
}

impl Card {
    fn new(title: &str, note: &str) -> Card {
        Card { title: title.into(), note: capitalized(note), ..Card::default() }
    }

    /// Adds a card for each of as many `items` as there is room for.
    fn holding<T>(mut self, items: Vec<T>, card: impl FnMut(T) -> Card) -> Card {
        let rest = items.len().saturating_sub(CARDS);
        self.cards.extend(items.into_iter().take(CARDS).map(card));
        self.cards.extend(
            (rest > 0).then(|| Card::new("", &format!("The text has {}.", counted(rest, "other")))),
        );
        self
    }

    /// With a button that removes what is at `spot`, and the tables that this leaves empty past the first `keep`.
    fn removable(mut self, spot: &Spot, keep: usize) -> Card {
        self.buttons.push(Button {
            label: "Remove".into(),
            edit: Edit::Remove { path: spot.path.clone(), keep },
        });
        self
    }

    /// With a box for the name of a new entry of `spot`, whose value is `toml`.
    fn naming(mut self, label: &str, suggest: &'static str, spot: &Spot, toml: &str) -> Card {
        let edit = Edit::Name { path: spot.path.clone(), toml: toml.into(), text: String::new() };
        self.adders.push(Adder::Named { label: label.into(), suggest, edit });
        self
    }
}

/// A number that a sweep can move.
struct Number {
    key: String,
    value: i64,
    range: RangeInclusive<i64>,
}

struct Forms<'a> {
    root: Spot<'a>,
    game: &'a Game,

    faults: &'a [Fault],
    /// The dotted keys of the fields so far, and those that are numbers.
    keys: RefCell<Vec<String>>,
    numbers: RefCell<Vec<Number>>,
}

pub fn of(root: &Node, game: &Game, scenario: Option<&Scenario>, faults: &[Fault]) -> Json {
    let (keys, numbers) = Default::default();
    let forms = Forms { root: Spot::root(root), game, faults, keys, numbers };
    let (setup, variants) = (forms.setup(), forms.variants());
    let metrics = scenario.iter().flat_map(|own| &own.metrics).filter(|own| !own.is_overflow());
    let metrics: Vec<_> = metrics.map(|own| [&*own.name, &*own.label]).collect();
    json!({
        "legend": forms.legend(), "setup": setup, "variants": variants, "targets": forms.targets(), "sweep": forms.cases(),
        "lists": { "metrics": metrics, "keys": forms.keys.take().iter().map(|key| [key]).collect::<Vec<_>>() },
    })
}

/// The keys of one card.
struct Keys<'a> {
    defs: &'a [KeyDef],
    /// How many of the first are in sight even when they are not given.
    shown: usize,
    /// The dotted key by which a change names the card, if one can.
    dotted: Option<String>,
}

impl<'a> Keys<'a> {
    fn of(defs: &'a [KeyDef], shown: usize) -> Self {
        Keys { defs, shown, dotted: None }
    }

    fn called(self, dotted: String) -> Self {
        Keys { dotted: Some(dotted), ..self }
    }
}

impl Forms<'_> {
    /// A field for each key, and for anything else that is written there but `others`.
    fn card(&self, title: &str, spot: &Spot, keys: Keys, others: &[&str]) -> Card {
        let mut card = Card::new(title, "");
        for (at, def) in keys.defs.iter().enumerate() {
            let own = spot.key(&def.name);
            let spare = own.node.is_none() && !def.required && at >= keys.shown;
            card.fields.push(Field { spare, ..self.field(def, &own) });
            keys.dotted
                .iter()
                .for_each(|dotted| self.note_key(format!("{dotted}.{}", def.name), def, own.node));
        }
        for (node, own) in spot.entries() {
            if !others.contains(&node.name()) && keys.defs.iter().all(|def| def.name != node.name())
            {
                card.fields.push(self.field(&key(node.key.written.clone(), ""), &own));
            }
        }
        let starts = |node: &Node| [node.place.identity(), node.key.place.identity()];
        let is_here = |fault: &&Fault| {
            spot.node.is_some_and(|node| starts(node).contains(&fault.place.identity()))
        };
        card.fault =
            self.faults.iter().find(is_here).filter(|_| !spot.path.is_empty()).map(faults::words);
        card
    }

    fn note_key(&self, key: String, def: &KeyDef, given: Option<&Node>) {
        let value = given.map(|own| &own.value).or(def.default.as_ref());
        let range = match &def.values {
            Values::Integer(range) => range.clone(),
            _ => 0..=limits::STRENGTH,
        };
        if let Some(&Value::Integer(value)) = value {
            self.numbers.borrow_mut().push(Number { key: key.clone(), value, range });
        }
        self.keys.borrow_mut().push(key);
    }

    fn field(&self, def: &KeyDef, spot: &Spot) -> Field {
        let shape = if def.is_list { Shape::List } else { Shape::Value };
        let words = |all: &[Text]| all.iter().map(|own| own.to_string()).collect();
        let is_whole = spot.node.is_some_and(|own| matches!(own.value, Value::Integer(_)));
        let flag = spot.node.map_or(Ok(matches!(def.default, Some(Value::Flag(true)))), Node::flag);
        let (kind, options) = match (&def.values, &def.offers) {
            _ if def.is_list || spot.node.is_some_and(|own| !own.is_single()) => {
                (Kind::Wide, vec![])
            }
            (Values::Flag, _) if flag.is_ok() => (Kind::Flag, vec![]),
            (Values::Words(all), _) => (Kind::Choice, words(all)),
            (Values::Table(all), _) => (Kind::Wide, words(all)),
            (Values::Integer(_), _) => (Kind::Number, vec![]),
            (_, Offers::Words(all)) => {
                (Kind::Choice, all.iter().map(|own| own.to_string()).collect())
            }
            (_, Offers::Thing(section)) => (Kind::Choice, self.ids(section)),
            _ => (if is_whole { Kind::Number } else { Kind::Text }, vec![]),
        };
        let value = match kind {
            Kind::Flag => flag.unwrap_or_default().to_string(),
            _ => spot.node.map(|own| shape.text(own)).unwrap_or_default(),
        };
        let is_in = |fault: &&Fault| {
            spot.node.is_some_and(|node| {
                node.place.holds(&fault.place) || node.key.place.holds(&fault.place)
            })
        };
        Field {
            label: def.label.as_ref().unwrap_or(&def.name).replace('_', " "),
            help: capitalized(&def.meaning.replace('`', "")),
            kind: if matches!(kind, Kind::Text | Kind::Number) && value.len() > 11 {
                Kind::Wide
            } else {
                kind
            },
            value,
            usual: def
                .default
                .as_ref()
                .map(|own| shape.text(&node(own.clone())))
                .unwrap_or_default(),
            options,
            suggest: "",
            spare: false,
            edit: Edit::Type { path: spot.path.clone(), shape, text: String::new() },
            remove: None,
            fault: self.faults.iter().find(is_in).map(faults::words),
        }
    }

    fn ids(&self, section: &str) -> Vec<String> {
        self.root.key(section).entries().iter().map(|(own, _)| own.key.written.clone()).collect()
    }

    /// A field for an entry that the user has named, and can remove.
    fn entry(&self, name: &str, spot: &Spot, keep: usize) -> Field {
        Field {
            label: name.into(),
            kind: Kind::Wide,
            edit: Edit::Type { path: spot.path.clone(), shape: Shape::Needed, text: String::new() },
            remove: Some(Edit::Remove { path: spot.path.clone(), keep }),
            ..self.field(&key("", ""), spot)
        }
    }

    /// Adds the changes in the `set` of a variant or a case.
    fn with_changes(&self, mut card: Card, owner: &Spot) -> Card {
        let set = owner.key("set");
        let changes = set.leaves(&is_whole_change).into_iter().take(CARDS);
        card.fields.extend(changes.map(|(name, spot)| self.entry(&name, &spot, owner.path.len())));
        card.naming("Change a key of the set-up", "keys", &set, "")
    }
}
