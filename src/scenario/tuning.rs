//! `[tune]`: what a search may change.

use super::Scenario;
use super::assign::{self, check_scope, flatten, renamed};
use super::cases::{self, is_range};
use super::cells::roll;
use super::draft::entry;
use super::key_def::{Checked, KeyDef, Values};
use super::keys::Keys;
use super::node::{Node, Value};
use super::rulebook::Rulebook;
use super::twins::Twins;
use crate::model::{Fault, Faults, limits, same};
use crate::table::Span;

#[derive(Clone)]
pub struct Tuning {
    pub node: Node,
    /// Each with where it was written; `None` for all.
    pub rolls: Option<Vec<(Span, Node)>>,
    pub is_orderly: bool,
    /// Each key, with the values to try; `None` for any.
    pub vary: Vec<(Node, Option<Vec<Node>>)>,
}

impl Tuning {
    pub(super) fn read(root: Keys, twins: &Twins) -> Option<Tuning> {
        let (node, faults) = (root.get("tune")?, root.faults);
        let known = ["variant", "columns", "rolls", "results", "orderly", "vary"];
        let keys = Keys::of(node, "[tune]", &known, faults);
        let rolls = |rolls: &Node| {
            let all = match rolls.is_table() {
                true => cases::values(rolls, limits::CASES, twins, faults).unwrap_or_default(),
                false => rolls.items().to_vec(),
            };
            all.into_iter().filter_map(|own| Some((faults.keep(roll(&own))?, own))).collect()
        };
        let vary = |key: Node| {
            faults.keep(check_scope(&key, "tuning", &["questions"]))?;
            let values = match &key.value {
                Value::Text(word) if same(word, "any") => None,
                _ if key.is_single() => {
                    let example = "[1, 2], or { from = 1, to = 6 }, or \"any\"";
                    faults.add(key.mismatch("a list, a range or \"any\"", example));
                    return None;
                }
                _ => Some(cases::values(&key, limits::CASES, twins, faults)?),
            };
            Some((key, values))
        };
        Some(Tuning {
            node: node.clone(),
            rolls: keys.get("rolls").map(rolls),
            is_orderly: keys.read("orderly", Node::flag).unwrap_or(true),
            vary: flatten(keys.entries("vary"), is_range).into_iter().filter_map(vary).collect(),
        })
    }
}

impl Scenario {
    /// What the game declares of the key that `key` is named for, and the value that it has now.
    pub(crate) fn key(&self, key: &Node) -> (Option<&KeyDef>, Option<Value>) {
        let (game, name) = (&self.game, key.name());
        let (owner, last) = name.rsplit_once('.').unwrap_or(("", name));
        let is_it = |def: &&KeyDef| def.name == last;
        let (def, given) = match owner.split_once('.').unwrap_or((owner, "")) {
            ("rules", rules) if game.switches.iter().any(|def| is_it(&def)) => {
                let ignored = Faults::default();
                let variant = Rulebook::new(game, self.written(), &ignored)
                    .variant(&entry("", rules, &key.place));
                (game.switches.iter().find(is_it), variant.and_then(|own| own.value(last).cloned()))
            }
            ("steps", id) => {
                let mut root = self.written().clone();
                let step = assign::find_step(&mut root, id, &mut Vec::new());
                let kind = step
                    .as_ref()
                    .and_then(|own| own.get("do"))
                    .map(Node::to_string)
                    .unwrap_or_default();
                let def = game.steps.iter().find(|def| same(&def.name, &kind));
                let def = def.and_then(|def| def.keys.iter().find(is_it));
                (def, step.and_then(|own| own.get(last)).map(|own| own.value.clone()))
            }
            (section, _) => {
                let section = game.sections.iter().find(|def| def.key.name == section);
                let def = section.and_then(|def| def.keys.iter().find(is_it));
                let whole = || {
                    game.sections
                        .iter()
                        .map(|def| &def.key)
                        .find(is_it)
                        .filter(|_| owner.is_empty())
                };
                (def.or_else(whole), self.written().find(name).map(|own| own.value.clone()))
            }
        };
        (def, given.or_else(|| def?.default.clone()))
    }

    /// Every value that the game allows the key.
    pub(crate) fn any_value(&self, key: &Node) -> Result<Vec<Node>, Fault> {
        let values: Vec<Value> = match self.key(key).0.map(|def| &def.values) {
            Some(Values::Flag) => vec![false.into(), true.into()],
            Some(Values::Words(words) | Values::Table(words)) if !words.is_empty() => {
                words.iter().map(|word| (&**word).into()).collect()
            }
            Some(Values::Integer(range)) if range.end() - range.start() <= limits::STEPS as i64 => {
                range.clone().map(Value::from).collect()
            }
            _ => {
                let cause = format!("the game has no list of values for `{}`", key.key.written);
                return Err(key.fault(
                    cause,
                    "check its spelling with `crtlab rules`, or list the values to try",
                ));
            }
        };
        Ok(values
            .into_iter()
            .map(|value| renamed(&Node { value, ..key.clone() }, &key.key))
            .collect())
    }
}
