//! Which cells' losses a question knows: pairs, numbers, and the codes that `--set` defines.

use crate::games::crt::battle::SIDES;
use crate::games::crt::cells::{Reader, order};
use crate::games::crt::column::Measure;
use crate::games::crt::legend::Legend;
use crate::games::crt::results::{Effect, Marks};
use crate::model::{Error, Faults};
use crate::scenario::{Checked, Draft, Entries, Keys, assignment};

pub struct Codes<'a> {
    inputs: Keys<'a>,
    legend: Legend,
}

impl<'a> Codes<'a> {
    /// The faults of a definition are left for the scenario to find.
    pub fn read(inputs: Keys<'a>) -> Result<Codes<'a>, Error> {
        let sets =
            inputs.items("set").iter().filter_map(|set| assignment("--set", &set.to_string()).ok());
        let mut defined = Draft::new("", &[], Entries::default());
        defined.change(Entries(sets.filter(|set| set.name().starts_with("results")).collect()))?;
        let legend =
            Legend::read(defined.root.get("results"), &mut Marks::default(), &Faults::default());
        Ok(Codes { inputs, legend })
    }

    /// A share is not known of a force whose strength is not given.
    pub fn give_losses_of(&self, cell: &str, measure: Option<Measure>) -> bool {
        let Codes { inputs, legend } = self;
        let is_fire = inputs.word("fire") != "attacker" || measure == Some(Measure::Strength);
        let reader =
            Reader { legend, order: order(inputs.word("sides") == "defender-first"), is_fire };
        let has_strengths = SIDES.iter().all(|side| inputs.get(side).is_some());
        let is_share = |(_, effect): &(_, Effect)| matches!(effect, Effect::LosesShare(_));
        reader.read(cell).is_ok_and(|reading| {
            !reading.meaning.is_unknown
                && (has_strengths || !reading.meaning.effects().any(is_share))
        })
    }
}
