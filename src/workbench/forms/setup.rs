//! The forms for what is played: the game's own sections, the steps, the questions and the settings.

use super::{Adder, Button, CARDS, Card, Field, Forms, Keys, Kind};
use crate::model::{Method, capitalized};
use crate::scenario::{
    BODIES, COMMON_KEYS, Entries, FLOW, Form, GOALS, KeyDef, Node, OPTIONS, Offers, SectionDef,
    StepDef, key, name_steps, node,
};
use crate::workbench::edit::{Edit, Shape};
use crate::workbench::tree::Spot;

/// Of a thing's keys, those in sight even when they are not given.
const SHOWN: usize = 4;

impl Forms<'_> {
    pub(super) fn setup(&self) -> Vec<Card> {
        // The section whose things need a key, as forces need a strength, comes before the steps.
        let mut sections: Vec<_> =
            self.game.sections.iter().filter(|def| !matches!(def.form, Form::Legend)).collect();
        sections.sort_by_key(|def| !def.keys.iter().any(|key| key.required));
        let (first, rest) = sections.split_at(sections.len().min(1));
        let mut named = self.root.node.cloned();
        named.iter_mut().for_each(name_steps);
        let steps = self.steps(
            Card::new("Steps", "what happens, in order"),
            &self.root.key("steps"),
            named.as_ref().and_then(|own| own.get("steps")),
        );
        let section = |def: &&SectionDef| self.section(def);
        let all = first.iter().map(section).chain([steps]).chain(rest.iter().map(section));
        all.chain([self.questions(), self.goals(), self.settings()]).collect()
    }

    pub(super) fn legend(&self) -> Option<Card> {
        let def = self.legend_def()?;
        let spot = self.root.key(&def.key.name);
        let note = "what each code does. Check each against the game's rules";
        let card =
            Card::new("Legend", note).holding(spot.entries(), |(_, own)| self.code(def, &own, 1));
        Some(card.naming("Add a code", "", &spot, "{}"))
    }

    pub(super) fn legend_def(&self) -> Option<&SectionDef> {
        self.game.sections.iter().find(|def| matches!(def.form, Form::Legend))
    }

    pub(super) fn code(&self, def: &SectionDef, spot: &Spot, keep: usize) -> Card {
        let name = spot.node.map_or("", |own| &own.key.written);
        let mut card = self.card(name, spot, Keys::of(&def.keys, SHOWN), &[]);
        if spot.node.is_some_and(|own| !own.is_table()) {
            card.fault.get_or_insert_with(|| "Not filled in yet, so it does nothing".into());
            card.buttons.push(Button {
                label: "It has no effect".into(),
                edit: Edit::put(spot.path.clone(), Entries::default()),
            });
        }
        card.removable(spot, keep)
    }

    fn section(&self, def: &SectionDef) -> Card {
        let (name, add) = (&*def.key.name, format!("Add {}", def.what));
        let (spot, title) = (self.root.key(name), capitalized(name));
        let keys = || Keys::of(&def.keys, SHOWN);
        match def.form {
            Form::One => self.card(&title, &spot, Keys::of(&def.keys, 1).called(name.into()), &[]),
            Form::List => {
                let mut card = Card::new(&title, &def.key.meaning.replace('`', ""))
                    .holding(spot.items(), |(_, own)| {
                        self.card("", &own, keys(), &[]).removable(&own, 0)
                    });
                card.buttons.push(Button {
                    label: add,
                    edit: Edit::Push { path: spot.path, toml: "{}".into() },
                });
                card
            }
            Form::Things | Form::Legend => {
                let thing = |(node, own): (&Node, Spot)| {
                    let id = &node.key.written;
                    self.card(id, &own, keys().called(format!("{name}.{id}")), &[])
                        .removable(&own, 0)
                };
                let note = if spot.entries().is_empty() { &*def.key.meaning } else { "" };
                Card::new(&title, note).holding(spot.entries(), thing).naming(&add, "", &spot, "{}")
            }
        }
    }

    fn kinds_of_step(&self) -> impl Iterator<Item = &StepDef> {
        self.game.steps.iter().chain(&*FLOW)
    }

    /// Adds the steps at `spot` to `card`. `named` is the same, with an id for each step.
    fn steps(&self, card: Card, spot: &Spot, named: Option<&Node>) -> Card {
        let named = named.map_or(&[][..], Node::items);
        let steps = spot.items().into_iter().zip(named).collect();
        let mut card = card.holding(steps, |((_, own), named)| self.step(&own, named));
        let option = |def: &StepDef| Button {
            label: def.name.to_string(),
            edit: Edit::Push {
                path: spot.path.clone(),
                toml: Shape::Value.text(&node(self.new_step(def))),
            },
        };
        card.adders.push(Adder::Chosen {
            label: "Add a step".into(),
            options: self.kinds_of_step().map(option).collect(),
        });
        card
    }

    /// As [`Forms::steps`], for each option of a `choose`.
    fn options(&self, card: Card, spot: &Spot, named: Option<&Node>) -> Card {
        let option = |(node, own): (&Node, Spot)| {
            let steps = named.and_then(|all| all.get(node.name()));
            self.steps(Card::new(&node.key.written, ""), &own, steps)
                .removable(&own, spot.path.len())
        };
        card.holding(spot.entries(), option).naming("Add an option", "", spot, "[]")
    }

    /// It takes the first things that there are.
    fn new_step(&self, def: &StepDef) -> Entries {
        let (mut step, mut taken) = (Entries::of("do", &*def.name), Vec::new());
        for key in def.keys.iter().filter(|key| key.required) {
            if let Offers::Thing(section) = key.offers
                && let Some(id) = self.ids(section).into_iter().find(|id| !taken.contains(id))
            {
                step = step.with(&key.name, id.as_str());
                taken.push(id);
            }
        }
        step
    }

    fn step(&self, spot: &Spot, named: &Node) -> Card {
        let names: Vec<&str> = self.kinds_of_step().map(|def| &*def.name).collect();
        let def = named
            .get("do")
            .and_then(|kind| self.kinds_of_step().nth(kind.choice("step", &names).ok()?));
        let Some(def) = def else {
            return self
                .card("A step", spot, Keys::of(&[], 0), &[])
                .removable(spot, spot.path.len());
        };
        let id = named.get("id").map(Node::to_string).unwrap_or_default();
        let has_options = FLOW.iter().any(|own| std::ptr::eq(own, def))
            && def.keys.iter().any(|key| key.name == OPTIONS);
        let (bodies, mut keys): (Vec<KeyDef>, Vec<_>) =
            def.keys.iter().cloned().partition(|key| {
                BODIES.contains(&&*key.name) || has_options && key.name == OPTIONS
            });
        keys.extend(COMMON_KEYS[1..].iter().cloned());
        let title = if id == def.name {
            capitalized(&id)
        } else {
            format!("{}: {id}", capitalized(&def.name))
        };
        let others = [&["do"][..], &BODIES, if has_options { &[OPTIONS] } else { &[] }].concat();
        let shown = SHOWN.min(keys.len() - 2);
        let mut card =
            self.card(&title, spot, Keys::of(&keys, shown).called(format!("steps.{id}")), &others);
        for body in bodies {
            let inner = Card::new("", &body.meaning.replace('`', ""));
            let fill = if has_options { Self::options } else { Self::steps };
            card.cards.push(fill(self, inner, &spot.key(&body.name), named.get(&body.name)));
        }
        card.removable(spot, spot.path.len())
    }

    fn questions(&self) -> Card {
        let note = "conditions or sums of your own. The box offers the metrics; join them with `and`, `or`, `+`, `<=` and the like";
        self.expressions("questions", note, "Add a question, by name")
    }

    fn goals(&self) -> Card {
        let note = "for choices that are played well: what each player wants the highest mean of, as a sum of metrics";
        self.expressions(GOALS, note, "Add a goal, by its player")
    }

    fn expressions(&self, section: &str, note: &str, add: &str) -> Card {
        let (mut card, spot) = (Card::new(&capitalized(section), note), self.root.key(section));
        let entries = spot.entries().into_iter().take(CARDS);
        card.fields.extend(entries.map(|(node, own)| Field {
            suggest: "metrics",
            ..self.entry(&node.key.written, &own, 0)
        }));
        card.naming(add, "", &spot, "")
    }

    fn settings(&self) -> Card {
        const METHODS: [Method; 3] = [Method::MonteCarlo, Method::Exact, Method::Auto];
        let keys = [
            key("title", "above the results"),
            key("method", "sample trials, weigh every outcome, or whichever suits")
                .words(&METHODS.map(Method::name)),
            key("trials", "for each case and variant, such as 50000 or 10M").or("1M"),
            key("note", "a paragraph for whoever reads the results"),
            key("seed", "picks the dice").integer(0..=i64::MAX).or(1),
            key("metrics", "those to show, such as *.killed; * for all").list(),
            key("tables", "a folder of your own tables, which replace the built-in ones"),
        ];
        let others: Vec<&str> = self.root.entries().iter().map(|(own, _)| own.name()).collect();
        let mut card = self.card("Settings", &self.root, Keys::of(&keys, 3), &others);
        for (at, kind) in [(0, Kind::Wide), (3, Kind::Paragraph)] {
            card.fields[at].kind = kind;
            if let Edit::Type { shape, .. } = &mut card.fields[at].edit {
                *shape = Shape::Text;
            }
        }
        card
    }
}
