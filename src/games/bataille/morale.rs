//! The morale check with its general modifiers, and the steps `morale` and `rally`.

use std::sync::Arc;

use super::Battle;
use super::army::{Fatigue, Formation, State, Unit};
use super::tables::Morale;
use crate::games::d66;
use crate::model::{Builder, Die, PhaseBuilder, Play, Topic, chance};
use crate::scenario::{Checked, KeyDef, Step, StepDef, key};

fn keys() -> Vec<KeyDef> {
    vec![
        key("unit", "who checks").names("units").required(),
        key("modifier", "added to the roll; 0").modifier(),
    ]
}

pub fn check() -> StepDef {
    StepDef {
        name: "morale".into(),
        meaning: "a unit checks morale; a failure disorders it, or routs it if it is disordered"
            .into(),
        keys: keys(),
        metrics: vec![chance("passed", "passes", "the unit passed").headline(Topic::Outcome)],
    }
}

pub fn rally() -> StepDef {
    StepDef {
        name: "rally".into(),
        meaning: "a morale check that restores good order if it passes; skipped in good order"
            .into(),
        keys: keys(),
        metrics: vec![
            chance("rallied", "rallies", "the unit is back in good order").headline(Topic::Outcome),
        ],
    }
}

/// A unit of this printed morale or better is not shaken by losses (the sheet's note 1).
const STEADY: i64 = 16;
/// For each level of its major organization's morale (parent).
const PER_LEVEL: i64 = -3;

/// Steps along the d66, and what they are for.
pub type Modifier = (i64, &'static str);

/// One unit's check in one step.
#[derive(Clone, Copy)]
pub struct Check {
    unit: usize,
    dice: [Die; 2],
}

impl Check {
    pub fn new(battle: &Battle, unit: usize, plan: &mut Builder) -> Check {
        plan.uses(&battle.tables.morale.used);
        let id = battle.army.units[unit].id.key();
        Check {
            unit,
            dice: ["tens", "units"].map(|die| plan.die(6, format!("morale of {id}, {die}"))),
        }
    }

    /// A phase in which it can be made.
    pub fn phase<'a>(self, battle: &Battle, plan: &'a mut Builder) -> PhaseBuilder<'a> {
        let unit = &battle.army.units[self.unit];
        plan.phase().reads([unit.steps]).updates([unit.state]).rolls(self.dice)
    }

    /// It passes if the modified roll is above the unit's morale (parent). A failure takes good
    /// order to disordered, and disordered to routed.
    pub fn passes(self, battle: &Battle, play: &mut Play, also: &[Modifier]) -> bool {
        let unit = &battle.army.units[self.unit];
        play.say(|| format!("{} checks morale, and needs over {}", unit.id, unit.morale));
        let mut total = 0;
        for (steps, why) in general(battle, unit, play).iter().chain(also).filter(|m| m.0 != 0) {
            play.say(|| format!("{steps:+}: {why}"));
            total += steps;
        }
        let [tens, units] = self.dice.map(|die| play.roll(die));
        let roll = d66::roll((d66::place(tens, units) + total).clamp(0, d66::ROLLS - 1));
        let said = || match total {
            0 => format!("{tens}{units}"),
            _ => format!("{tens}{units} {total:+} is {roll}"),
        };
        if roll > unit.morale {
            play.say(|| format!("{}: {} passes", said(), unit.id));
            return true;
        }
        let (state, word) = match play.get(unit.state) {
            State::GoodOrder => (State::Disordered, "disordered"),
            _ => (State::Routed, "routed"),
        };
        play.say(|| format!("{}: {} fails, and is {word}", said(), unit.id));
        play.set(unit.state, state);
        false
    }
}

/// The modifiers that apply to any check.
fn general(battle: &Battle, unit: &Unit, play: &Play) -> Vec<Modifier> {
    let table = &battle.tables.morale.table;
    let (state, marched) = (play.get(unit.state), unit.force_march_turns);
    let is_halved = 2 * play.get(unit.steps) <= unit.full_steps;
    let (first_turn, later_turns) = match battle.marches_add_up {
        true => (marched > 0, (marched - 1).max(0)),
        false => (marched == 1, (marched > 1).into()),
    };
    let mut modifiers = table.that_apply([
        (Morale::HalfLost, is_halved && unit.morale > STEADY),
        (Morale::MixedOrganizations, unit.mixed_organizations),
        (Morale::Disordered, state == State::Disordered),
        (Morale::Routed, state == State::Routed),
        (Morale::Square, unit.formation == Formation::Square),
        (Morale::Tired, unit.is_cavalry && unit.fatigue == Fatigue::Tired),
        (Morale::Exhausted, unit.is_cavalry && unit.fatigue == Fatigue::Exhausted),
        (Morale::FirstMarch, first_turn),
    ]);
    modifiers.extend([
        table.times(Morale::LaterMarch, later_turns),
        match unit.leader_dead {
            true => (-unit.leader_bonus, "Dead Leader"),
            false => (unit.leader_bonus, "Leader Bonus"),
        },
        (PER_LEVEL * unit.organization_level, "Major Organization Morale"),
        (unit.overstacking, "Overstacking"),
    ]);
    modifiers
}

/// `morale` or `rally`. A pass in a rally restores good order (parent).
pub fn write(battle: &Arc<Battle>, step: &Step, plan: &mut Builder) -> Option<()> {
    let (modifier, is_rally) = (step.keys.integer("modifier"), step.def.name == "rally");
    let unit = battle.army.unit(step.keys, "unit")?;
    let Unit { ref id, state, .. } = battle.army.units[unit];
    let counters = step.counters(plan, id.to_string());
    let (ran, passed) = (counters["ran"], counters[&*step.def.metrics[0].name]);
    let check = Check::new(battle, unit, plan);
    check.phase(battle, plan).changes([ran, passed]).rule_on(battle, move |battle, play| {
        if is_rally && play.get(state) == State::GoodOrder {
            return play.say(|| "skipped: the unit is in good order".into());
        }
        play.add(ran, 1);
        if check.passes(battle, play, &[(modifier, "the step's own")]) {
            play.add(passed, 1);
            if is_rally {
                play.say(|| "it is in good order again".into());
                play.set(state, State::GoodOrder);
            }
        }
    });
    Some(())
}
