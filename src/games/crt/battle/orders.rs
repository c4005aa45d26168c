//! What a `battle` step asks for, checked against its forces and its table.

use std::sync::Arc;

use super::SIDES;
use super::aim::Aim;
use crate::games::crt::amount::Amount;
use crate::games::crt::chart::Chart;
use crate::games::crt::charts::Charts;
use crate::games::crt::column::{Measure, whole};
use crate::games::crt::columns::Columns;
use crate::games::crt::forces::Force;
use crate::games::crt::results::Who;
use crate::games::crt::switches::Settings;
use crate::model::{Builder, Id, Ratio};
use crate::scenario::{Checked, GOAL, Keys, Node, Setup, Step};

pub struct Orders {
    pub id: Id,
    pub chart: Arc<Chart>,
    /// The attacker, then the defender.
    pub forces: [usize; 2],
    /// A round's, in order. The shots of a volley take effect together.
    pub volleys: Vec<Vec<Shot>>,
    pub rounds: u32,
    /// For each side, whether it takes the `or` of a result; `None` if that is left to its goal.
    pub takes_other: [Option<bool>; 2],
}

/// One side's roll on the table. To the table, that side is the attacker.
#[derive(Clone)]
pub struct Shot {
    pub side: usize,
    pub columns: Arc<Columns>,
    /// An index into them, if the step names the column.
    pub named: Option<usize>,
    pub modifier: Amount,
    pub shift: Amount,
}

impl Shot {
    fn goes_by_odds(&self) -> bool {
        self.named.is_none() && self.columns.measure.is_ratio()
    }
}

/// A key's value for each side: `{ attacker = 1, defender = -1 }`, or one for `whom`.
fn by_side<'a>(keys: Keys<'a>, key: &str, whom: [bool; 2]) -> [Option<&'a Node>; 2] {
    match keys.get(key) {
        Some(node) if node.is_table() => {
            Keys::of(node, &format!("`{key}`"), &SIDES, keys.faults);
            SIDES.map(|side| node.get(side))
        }
        node => whom.map(|applies| node.filter(|_| applies)),
    }
}

impl Orders {
    /// Gives up only after keeping a fault.
    pub fn read<'a>(
        setup: &'a Setup<'a>,
        step: &Step<'a>,
        forces: &[Force],
        charts: &mut Charts<'a>,
        plan: &mut Builder,
    ) -> Option<Orders> {
        let (keys, faults) = (step.keys, setup.faults);
        let ids: Vec<&str> = forces.iter().map(|force| force.id.key()).collect();
        let [attacker, defender] = SIDES.map(|side| keys.choice(side, "force", &ids));
        if attacker.is_some() && attacker == defender {
            keys.refuse("defender", "a force cannot attack itself", "name another force");
        }
        let takes_other = by_side(keys, "choose", [true; 2]).map(|node| {
            let words = [("first", Some(false)), ("other", Some(true)), (GOAL, None)];
            node.and_then(|node| faults.keep(node.word(&words))).unwrap_or(Some(false))
        });
        let [modifiers, shifts] =
            ["modifier", "shift"].map(|key| by_side(keys, key, [true, false]));
        let [terrains, columns] = ["terrain", "column"].map(|key| by_side(keys, key, [true; 2]));
        let sides: &[&[usize]] = match keys.word("fire") {
            "both" => &[&[0, 1]],
            "defender-first" => &[&[1], &[0]],
            _ => &[&[0]],
        };
        let is_mutual = sides != [[0]];
        if let Some(node) = modifiers[1].or(shifts[1]).filter(|_| !is_mutual) {
            let cure = "add `fire = \"both\"`, or put it on the attacker's roll";
            plan.plan
                .warnings
                .push(node.fault("the defender does not roll, so this changes nothing", cure));
        }
        let chart = charts.of(step, is_mutual, plan)?;
        let mut aim = Aim { settings: Settings { setup, step: keys }, chart: &chart, plan };
        let mut shot = |&side: &usize| {
            let (columns, named) = faults.keep(aim.columns(terrains[side], columns[side]))?;
            let [modifier, shift] = [modifiers, shifts].map(|all| Amount::read(all[side], faults));
            Some(Shot { side, columns: Arc::new(columns), named, modifier, shift })
        };
        let volleys: Option<Vec<Vec<Shot>>> =
            sides.iter().map(|own| own.iter().map(&mut shot).collect()).collect();
        let (volleys, own) = (volleys?, [attacker?, defender?]);
        if chart.table.has_zero_for_ten()
            && volleys.iter().flatten().any(|shot| !shot.modifier.is_zero())
        {
            let cause = format!(
                "{} prints its 0 after the 9, but modifiers take it for the lowest roll",
                chart.name
            );
            let settings = Settings { setup, step: keys };
            let cure =
                format!("if the 0 is a ten, write `dice = \"1d10\"`{}", settings.under("dice"));
            plan.plan.warnings.push(settings.fault("dice", cause, cure));
        }
        let divides = volleys.iter().flatten().any(Shot::goes_by_odds);
        for (side, force) in SIDES.iter().zip(own.map(|at| &forces[at])) {
            if divides && force.rating.is_some_and(|rating| rating <= whole(0)) {
                let cause = format!("odds cannot be worked out from the `rating` of {}", force.id);
                keys.refuse(side, cause, "give it one above 0");
            }
        }
        Some(Orders {
            id: step.id.clone(),
            chart,
            forces: own,
            volleys,
            rounds: keys.integer("rounds") as u32,
            takes_other,
        })
    }

    /// The odds at the start of a trial, if it is odds that pick the column.
    pub fn odds(&self, forces: &[Force], plan: &Builder) -> Option<Ratio> {
        self.volleys.iter().flatten().all(Shot::goes_by_odds).then_some(())?;
        let [attack, defense] = self.forces.map(|force| forces[force].figure_at_start(plan));
        Ratio::new(attack.numer() * defense.denom(), defense.numer() * attack.denom())
    }

    /// Whether the attacker alone rolls, on a table by strength or one that can only hurt his target.
    pub fn is_one_way_fire(&self) -> bool {
        let mut effects =
            self.chart.cells.iter().flat_map(|(_, meaning)| meaning.effects()).peekable();
        let is_one_sided =
            effects.peek().is_some() && effects.all(|&(who, _)| who == Who::Defender);
        self.volleys.iter().flatten().count() == 1
            && (is_one_sided || self.chart.measure == Some(Measure::Strength))
    }
}
