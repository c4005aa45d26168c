//! What `[tune]` lets a search change, checked against the scenario.

use super::cells::Cells;
use super::key::Key;
use crate::model::{Error, Fault, Faults, listed};
use crate::scenario::{Node, Scenario, Tuning};

pub struct Space {
    /// An index into the scenario's variants.
    pub variant: usize,
    pub keys: Vec<Key>,
    pub cells: Option<Cells>,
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
