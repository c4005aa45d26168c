//! What `[tune]` lets a search change, checked against the scenario.

use super::cells::Cells;
use crate::model::{Error, Fault, Faults, listed, same};
use crate::scenario::{Node, SET, Scenario, Tuning, Value};

pub struct Space {
    /// An index into the scenario's variants.
    pub variant: usize,
    pub keys: Vec<Key>,
    pub cells: Option<Cells>,
}

pub struct Key {
    /// As it was typed.
    pub name: String,
    pub now: Option<Value>,
    /// Other than that, the nearest first. Each is named for the key.
    pub values: Vec<Node>,
}

/// For each key: 0 to leave it, or which of its values it takes, from 1.
pub type Picks = Vec<usize>;

impl Space {
    pub fn of(scenario: &Scenario) -> Result<Space, Error> {
        let Some(tuning) = &scenario.tuning else {
            let last = &scenario.variants[scenario.variants.len() - 1].label;
            let cause = "the scenario has no [tune], which says what may change";
            let cure = format!(
                "add a line `[tune]`, and under it `variant = \"{last}\"`, to let every cell of that variant's table change"
            );
            return Err(Fault::new(scenario.written().place.clone(), cause, cure).into());
        };
        if scenario.expectations.is_empty() {
            let cure = "give some under `expect`, such as `expect.NAME.\"battle.attacker_losses\" = { max = 3 }`";
            return Err(tuning.node.key_fault("there are no targets to tune for", cure).into());
        }
        let (faults, variant) = (Faults::default(), variant(scenario, tuning)?);
        let key = |(key, values): &(Node, Option<Vec<Node>>)| {
            faults.keep(Key::of(scenario, variant, key, values.clone()))
        };
        let keys: Vec<Key> = tuning.vary.iter().filter_map(key).collect();
        faults.check()?;
        let cells = Cells::of(scenario, tuning, variant, &keys)?;
        Ok(Space { variant, keys, cells })
    }

    pub fn changes(&self, picks: &[usize]) -> Vec<Node> {
        let picked = |(key, pick): (&Key, &usize)| Some(key.values[pick.checked_sub(1)?].clone());
        self.keys.iter().zip(picks).filter_map(picked).collect()
    }

    pub fn draft(&self) -> Vec<usize> {
        self.cells.as_ref().map(|cells| cells.leeway.draft.clone()).unwrap_or_default()
    }
}

fn variant(scenario: &Scenario, tuning: &Tuning) -> Result<usize, Fault> {
    let names: Vec<&str> = scenario.variants.iter().map(|own| own.label.as_str()).collect();
    if let Some(name) = tuning.node.get("variant") {
        return name.choice("variant", &names);
    }
    let has_targets = |&at: &usize| {
        scenario.expectations.iter().any(|own| own.target.variant == scenario.variants[at].name)
    };
    match (0..names.len()).filter(has_targets).collect::<Vec<_>>()[..] {
        [only] => Ok(only),
        _ => {
            let cure = format!("say which to tune with `variant`; there are {}", listed(&names));
            Err(tuning.node.key_fault("several variants have targets", cure))
        }
    }
}

impl Key {
    fn of(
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
        let (faults, mut values) =
            (Faults::default(), values.map_or_else(|| scenario.any_value(key), Ok)?);
        let play = |value: &Node| {
            let situation = scenario.situation_with(0, std::slice::from_ref(value))?;
            situation.variants.iter().try_for_each(|own| scenario.plan(&situation, own).map(drop))
        };
        let (def, now) = scenario.key(key);
        let is_any = !key.is_table() && key.is_single();
        if is_any && values.iter().any(|own| play(own).is_ok()) {
            values.retain(|own| play(own).is_ok());
        }
        values.iter().for_each(|own| _ = faults.keep(play(own)));
        faults.check()?;

        let spelling = |node: &Node| {
            def.and_then(|def| def.check(node).ok()).unwrap_or(node.value.clone()).to_string()
        };
        let was = now.clone().map(|value| Node { value, ..key.clone() });
        values.retain(|own| was.as_ref().is_none_or(|was| !same(&spelling(was), &spelling(own))));
        values.sort_by_key(|own| Some(own.whole()?.abs_diff(was.as_ref()?.whole()?)));
        Ok(Key { name, now, values })
    }
}
