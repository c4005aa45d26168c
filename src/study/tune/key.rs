//! A key that a search may change, and the values that it may take.

use crate::model::{Error, Faults, same};
use crate::scenario::{Node, SET, Scenario, Value};

pub struct Key {
    /// As it was typed.
    pub name: String,
    pub now: Option<Value>,
    /// Other than that, the nearest first. Each is named for the key.
    pub values: Vec<Node>,
}

impl Key {
    pub fn of(
        scenario: &Scenario,
        variant: usize,
        key: &Node,
        values: Option<Vec<Node>>,
    ) -> Result<Key, Error> {
        let name = key.key.written.clone();
        let overlaps = |other: &str| {
            let (own, other) = (format!("{}.", key.name()), format!("{other}."));
            own.starts_with(&other) || other.starts_with(&own)
        };
        let by_case = scenario
            .cases
            .all_set()
            .any(|own| overlaps(own.name()))
            .then_some("a case or the sweep");
        let by_variant = scenario.variants[variant]
            .under(SET)
            .any(|(own, _)| overlaps(own))
            .then_some("the variant's `set`");
        if let Some(who) = by_case.or(by_variant) {
            let cause = format!("`{name}` cannot be tuned, since {who} gives it a value");
            return Err(key.key_fault(cause, "remove it from one of the two places").into());
        }
        let (faults, values) =
            (Faults::default(), values.map_or_else(|| scenario.any_value(key), Ok)?);
        let play = |value: &Node| {
            let situation = scenario.situation_with(0, std::slice::from_ref(value))?;
            situation
                .variants
                .iter()
                .try_for_each(|own| scenario.write_plan(&situation, own).map(drop))
        };
        let (def, now) = scenario.key(key);
        let (played, refused): (Vec<_>, Vec<_>) = values
            .into_iter()
            .map(|own| (play(&own), own))
            .partition(|(outcome, _)| outcome.is_ok());
        // A range may run over values that cannot be, as 17 on a d66.
        if matches!(key.value, Value::List(_)) || played.is_empty() {
            refused.into_iter().for_each(|(outcome, _)| _ = faults.keep(outcome));
        }
        faults.check()?;

        let spelling = |node: &Node| {
            def.and_then(|def| def.check(node).ok()).unwrap_or(node.value.clone()).to_string()
        };
        let was = now.clone().map(|value| Node { value, ..key.clone() });
        let mut values: Vec<Node> = played.into_iter().map(|(_, own)| own).collect();
        values.retain(|own| was.as_ref().is_none_or(|was| !same(&spelling(was), &spelling(own))));
        values.sort_by_key(|own| Some(own.whole()?.abs_diff(was.as_ref()?.whole()?)));
        Ok(Key { name, now, values })
    }
}
