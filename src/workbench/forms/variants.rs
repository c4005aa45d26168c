//! The form for the variants: which are compared, and the switches of the scenario's own.

use super::{Adder, Button, Card, Field, Forms, Keys};
use crate::model::{Faults, counted, same};
use crate::scenario::{Checked, KeyDef, Rulebook, Values, key, node};
use crate::workbench::edit::{Deed, Edit};
use crate::workbench::tree::Spot;
use crate::workbench::variants::listed;

fn edit(deed: Deed, name: &str) -> Edit {
    Edit::Variant { deed, name: name.into(), text: String::new() }
}

impl Forms<'_> {
    pub(super) fn listed(&self) -> Vec<String> {
        self.root.node.map(|root| listed(self.game, root)).unwrap_or_default()
    }

    pub(super) fn variants(&self) -> Vec<Card> {
        let listed = self.listed();
        let presets = self.game.variants.iter().map(|own| own.name.to_string());
        let others = self.ids("rules").into_iter().chain(presets);
        let others: Vec<String> =
            others.filter(|name| !listed.iter().any(|own| same(own, name))).collect();
        let mut compared =
            Card::new("Compared", "each plays on the same dice, and is set against the first")
                .holding(listed.iter().enumerate().collect(), |(at, name)| {
                    self.variant(name, Some(at))
                });
        let add = edit(Deed::Add, listed.first().map_or("", String::as_str));
        compared.adders.push(Adder::Named {
            label: "Add a variant of your own".into(),
            suggest: "",
            edit: add,
        });
        compared.fault = self.field(&key("", ""), &self.root.key("variants")).fault;
        let rest = (!others.is_empty()).then(|| {
            Card::new("Not compared", "").holding(others, |name| self.variant(&name, None))
        });
        [compared].into_iter().chain(rest).collect()
    }

    /// `place` is among those compared.
    fn variant(&self, name: &str, place: Option<usize>) -> Card {
        let spot = self.root.key("rules").key(name);
        let preset = self.game.variants.iter().find(|own| same(&own.name, name));
        let mut card = match spot.node {
            Some(_) => self.own_variant(name, &spot),
            None => Card::new(name, preset.map_or("", |own| &own.meaning)),
        };
        match place {
            Some(0) => card.title += " (the baseline)",
            _ => {
                let compare = self.field(
                    &key("compare", "").flag().or(place.is_some()),
                    &Spot { path: vec![], node: None },
                );
                card.fields.insert(0, Field { edit: edit(Deed::Run, name), ..compare });
                card.buttons.insert(
                    0,
                    Button {
                        label: "Make it the baseline".into(),
                        edit: edit(Deed::Baseline, name),
                    },
                );
            }
        }
        card
    }

    fn own_variant(&self, name: &str, spot: &Spot) -> Card {
        let ignored = Faults::default();
        let variant = self
            .root
            .node
            .and_then(|root| Rulebook::new(self.game, root, &ignored).variant(&node(name)));
        // A switch that it leaves alone has the value that it inherits.
        let inherited =
            |def: &KeyDef| match variant.as_ref().filter(|_| spot.key(&def.name).node.is_none()) {
                Some(variant) => KeyDef {
                    default: variant.value(&def.name).cloned(),
                    required: false,
                    ..def.clone()
                },
                None => def.clone(),
            };
        let (lists, switches): (Vec<_>, Vec<_>) = self
            .game
            .switches
            .iter()
            .partition(|def| matches!(def.values, Values::Cells | Values::Entries));
        let extends = key("extends", "the variants that it starts from; later ones win").list();
        let keys: Vec<KeyDef> =
            [extends].into_iter().chain(switches.into_iter().map(inherited)).collect();
        let others: Vec<&str> = lists.iter().map(|def| &*def.name).chain(["set"]).collect();
        let card =
            self.card(name, spot, Keys::of(&keys, 1).called(format!("rules.{name}")), &others);
        let mut card = self.with_changes(card, spot);
        for def in lists {
            let own = spot.key(&def.name);
            if let (Values::Entries, Some(legend)) = (&def.values, self.legend_def()) {
                card = card
                    .holding(own.entries(), |(_, code)| self.code(legend, &code, spot.path.len()));
                card = card.naming("Give a code another meaning", "", &own, "{}");
            } else if !own.items().is_empty() {
                card.note =
                    format!("It has {} to the table.", counted(own.items().len(), "change"));
                let edit = Edit::Remove { keep: spot.path.len(), path: own.path };
                card.buttons.push(Button { label: "Clear its cells".into(), edit });
            }
        }
        card.buttons.push(Button { label: "Remove".into(), edit: edit(Deed::Remove, name) });
        card
    }
}
