//! The forms for design targets, and for what `tune` may change to meet them.

use super::{CARDS, Card, Field, Forms, Keys};
use crate::model::same;
use crate::scenario::{
    KeyDef, Node, TARGET_KEYS, Values, is_range, is_target, is_whole_change, key,
};
use crate::workbench::tree::Spot;

const MEANINGS: [&str; TARGET_KEYS.len()] = [
    "the least that the mean may be, such as 40% or 1.5",
    "the most that it may be",
    "what it should be near; give `within` too",
    "how near, either way",
    "a key of the sweep, as which it must not fall",
    "a key of the sweep, as which it must not rise",
];

impl Forms<'_> {
    pub(super) fn targets(&self) -> Vec<Card> {
        // A variant that is not compared may have targets all the same, which is a fault to mend here.
        let mut names = self.listed();
        let unlisted: Vec<_> = self
            .ids("expect")
            .into_iter()
            .filter(|own| !names.iter().any(|name| same(name, own)))
            .collect();
        names.extend(unlisted);
        let is_own = |name: &String| self.root.key("rules").key(name).node.is_some();
        names.sort_by_key(|name| !is_own(name));
        let mut owners = Vec::new();
        for name in &names {
            owners.push((name.clone(), self.root.clone(), name));
            for (node, case) in self.root.key("cases").items() {
                let title = format!(
                    "{name}, in the case {}",
                    node.get("name").map(Node::to_string).unwrap_or_default()
                );
                let is_shown = is_own(name) || case.key("expect").key(name).node.is_some();
                owners.extend(is_shown.then_some((title, case, name)));
            }
        }
        let card =
            |(title, owner, name): (String, Spot, &String)| self.targets_of(&title, &owner, name);
        let note = "what you want of each variant's results. The comparison tells which are missed, and Tune looks for the changes that meet them";
        vec![Card::new("Targets", note).holding(owners, card), self.tuning()]
    }

    /// `owner` is the scenario or a case.
    fn targets_of(&self, title: &str, owner: &Spot, variant: &str) -> Card {
        let keys: Vec<KeyDef> = TARGET_KEYS
            .into_iter()
            .zip(MEANINGS)
            .map(|(name, meaning)| key(name, meaning))
            .collect();
        let spot = owner.key("expect").key(variant);
        let target = |(metric, own): (String, Spot)| {
            self.card(&metric, &own, Keys::of(&keys, 2), &[]).removable(&own, owner.path.len())
        };
        let targets =
            spot.leaves(&|node, path| is_whole_change(node, path) || is_target(node, path));
        Card::new(title, "").holding(targets, target).naming(
            "Add a target, for the metric",
            "metrics",
            &spot,
            "{}",
        )
    }

    fn tuning(&self) -> Card {
        let variants = Values::Words(self.ids("rules").into_iter().map(Into::into).collect());
        let keys = [
            KeyDef { default: None, ..key("variant", "whose table and switches; by default the one with targets").takes(variants) },
            key("results", "what a cell may become, from the attacker's worst to his best; by default the table's own").list(),
            key("columns", "the columns that may change; by default all").list(),
            key("rolls", "the rolls that may change; by default all").list(),
            key("orderly", "better odds and better rolls must not give worse results").flag().or(true),
        ];
        let spot = self.root.key("tune");
        let mut card =
            self.card("What Tune may change", &spot, Keys::of(&keys, keys.len()), &["vary"]);
        let vary = spot.key("vary");
        let varied = vary
            .leaves(&|node, path| is_whole_change(node, path) || is_range(node, path))
            .into_iter()
            .take(CARDS);
        let help = "Any, a list such as [1, 2], or { from = 1, to = 6 }";
        card.fields.extend(
            varied.map(|(name, own)| Field { help: help.into(), ..self.entry(&name, &own, 1) }),
        );
        card.naming("Let it vary a key", "keys", &vary, "any")
    }
}
