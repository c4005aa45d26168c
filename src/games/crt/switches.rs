//! The switches, and the values that they have for one battle.

use super::dice;
use crate::model::{Fault, Place, same};
use crate::scenario::{KeyDef, Keys, Node, Setup, Values, key};

pub fn all() -> Vec<KeyDef> {
    let code = "a result code";
    let switches = [
key("table", "the combat results table, as it is printed").table(&[]),
key("cells", "edits to the table").takes(Values::Cells),
key("dice", "what is rolled").takes(Values::Custom(dice::FORM.into())).also(dice::KEEPING).or("1d6"),
key("columns", "what picks a column, where the headings leave a doubt; `strength` is the firing side's alone").words(&["headings", "odds", "percent", "difference", "strength"]),
key("rounding", "which of two columns to use between them; `chance` is in proportion to the distance").words(&["down", "up", "chance", "nearest"]),
key("shifts", "where a shift starts if the odds are past the table's edge").words(&["from-column", "from-odds"]),
key("below", "under the first column: use it, cancel the attack, use it with a modifier, or take a result with no roll").takes(Values::Custom("first, cancel, or a modifier".into())).also(code).or("first"),
key("above", "a modifier, or a result with no roll, from as far past the last column as that is past the one before").modifier().also(code),
key("blank", "what a blank cell is").words(&["error", "no-effect"]),
key("sides", "whose result is printed before the slash").words(&["attacker-first", "defender-first"]),
key("shares", "how a loss such as \"half\" is rounded").words(&["up", "down", "nearest"]),
key("results", "what a code does, in place of the scenario's [results]").takes(Values::Entries),
key("undefined", "a cell with an undefined code is an error, or is counted and has no effect").words(&["error", "ignore"]),
];
    switches.map(|switch| switch.cites("yours")).into()
}

/// The switches that a battle can give values of its own.
pub const OF_A_BATTLE: [&str; 10] = [
    "table", "dice", "columns", "rounding", "shifts", "below", "above", "blank", "sides", "shares",
];

pub fn battle_keys() -> impl Iterator<Item = KeyDef> {
    let own = all().into_iter().filter(|switch| OF_A_BATTLE.contains(&&*switch.name));
    own.map(|switch| KeyDef {
        meaning: "in place of the switch of this name".into(),
        default: None,
        ..switch
    })
}

/// A battle's own values, or else its variant's.
#[derive(Clone, Copy)]
pub struct Settings<'a> {
    pub setup: &'a Setup<'a>,
    pub step: Keys<'a>,
}

impl<'a> Settings<'a> {
    pub fn node(&self, key: &str) -> Option<&'a Node> {
        self.step.get(key).or_else(|| self.setup.variant.node(key))
    }

    pub fn is(&self, key: &str, word: &str) -> bool {
        self.node(key).is_some_and(|node| same(&node.to_string(), word))
    }

    pub fn has_own_table(&self) -> bool {
        self.step.get("table").is_some()
    }

    /// The node that says how this battle's table is to be read, in this respect.
    fn source(&self, key: &str) -> Option<&'a Node> {
        let inherited = || self.node(key).filter(|_| !self.has_own_table());
        self.step.get(key).or_else(inherited).or_else(|| self.node("table"))
    }

    pub fn fault(&self, key: &str, cause: String, cure: impl Into<String>) -> Fault {
        Fault::new(self.source(key).map_or(Place::Nowhere, |node| node.place.clone()), cause, cure)
    }

    /// The `sides` that it does not have, for a cure.
    pub fn other_order(&self) -> String {
        let is_turned = self.is("sides", "defender-first");
        format!(
            "`sides = \"{}-first\"`{}",
            if is_turned { "attacker" } else { "defender" },
            self.under("sides")
        )
    }

    /// Where to set `key` for this table and no other, to follow the key in a cure.
    pub fn under(&self, key: &str) -> String {
        match self.has_own_table() || self.step.get(key).is_some() {
            true => " in this step".into(),
            false => format!(
                " under `[rules.{}]`",
                self.setup.variant.name.rsplit('+').next().unwrap_or_default()
            ),
        }
    }
}
