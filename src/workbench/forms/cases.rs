//! The forms for a sweep and for named cases.

use super::{Adder, Button, Card, Forms, Keys, Number};
use crate::model::{limits, same};
use crate::scenario::{Entries, Node, is_range, is_whole_change, key, node};
use crate::workbench::draft::numbered;
use crate::workbench::edit::{Edit, Shape};
use crate::workbench::tree::Spot;

impl Forms<'_> {
    /// After the other forms, whose numbers it offers.
    pub(super) fn cases(&self) -> Vec<Card> {
        vec![self.sweep(), self.named_cases()]
    }

    fn sweep(&self) -> Card {
        let spot = self.root.key("sweep");
        let axes = spot.leaves(&|node, path| is_whole_change(node, path) || is_range(node, path));
        let numbers = self.numbers.borrow();
        let free = numbers.iter().filter(|own| axes.iter().all(|(name, _)| !same(name, &own.key)));
        let option = |own: &Number| Button {
            label: own.key.clone(),
            edit: Edit::put(spot.key(&own.key).path, around(own)),
        };
        let options = free.map(option).collect();
        let note = "play every value of a number. One number gives curves in the comparison, and two give heat maps";
        let mut card = Card::new("Sweep", note).holding(axes, |(name, own)| self.axis(&name, &own));
        card.adders.push(Adder::Chosen { label: "Sweep a number".into(), options });
        card
    }

    fn axis(&self, name: &str, spot: &Spot) -> Card {
        let end = |name| key(name, "").integer(-limits::ANSWER..=limits::ANSWER);
        let mut card = Card::new(name, "");
        if spot.node.is_some_and(Node::is_table) {
            card = self.card(
                name,
                spot,
                Keys::of(&[end("from"), end("to"), end("step").or(1)], 3),
                &[],
            );
        } else {
            card.fields.push(self.field(&key("values", "with commas between them").list(), spot));
        }
        card.removable(spot, 0)
    }

    fn named_cases(&self) -> Card {
        let spot = self.root.key("cases");
        let keys = [
            key("name", "").required(),
            key("weight", "how much it counts when all cases are taken together").or(1),
        ];
        let case = |(_, own): (&Node, Spot)| {
            self.with_changes(self.card("", &own, Keys::of(&keys, 2), &["set", "expect"]), &own)
                .removable(&own, 0)
        };
        let names: Vec<String> =
            spot.items().iter().filter_map(|(own, _)| Some(own.get("name")?.to_string())).collect();
        let name = numbered("case", |name| names.iter().all(|own| !same(own, name)));
        let toml = Shape::Value.text(&node(Entries::of("name", name.as_str())));
        let mut card =
            Card::new("Cases", "situations with names, each a few changes to the set-up")
                .holding(spot.items(), case);
        card.buttons.push(Button {
            label: "Add a case".into(),
            edit: Edit::Push { path: spot.path, toml },
        });
        card
    }
}

/// Some values on both sides of the one that it has.
fn around(Number { value, range, .. }: &Number) -> Entries {
    const EACH_WAY: i64 = 10;
    let value = (*value).clamp(-limits::ANSWER, limits::ANSWER);
    let reach = (value.abs() / 2).max(3);
    let step = (reach + EACH_WAY - 1) / EACH_WAY;
    let steps = |room: i64| room.clamp(0, reach) / step * step;
    // A force of nothing fights no battle.
    let least = if *range.start() == 0 { value.min(1) } else { *range.start() };
    let (from, to) =
        (value - steps(value - least), value + steps(range.end().saturating_sub(value)));
    let ends = Entries::of("from", from).with("to", to);
    if step > 1 { ends.with("step", step) } else { ends }
}
