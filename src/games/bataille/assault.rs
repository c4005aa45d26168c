//! `assault`: defensive fire, the defender's check, and then the attacker's.

use std::sync::Arc;

use super::Battle;
use super::army::{Formation, State, Unit};
use super::morale::{Check, Modifier};
use super::tables::Morale;
use crate::model::{Builder, Harm, Play, Ratio, Topic, chance, limits};
use crate::scenario::{Checked, Step, StepDef, key};

pub fn def() -> StepDef {
    StepDef {
        name: "assault".into(),
        meaning:
            "an assault, or a charge if by cavalry; skipped if the attacker is routed, or either \
              has no steps"
                .into(),
        keys: vec![
            key("attacker", "a unit").names("units").required(),
            key("defender", "another").names("units").required(),
            key("uphill", "the attacker goes uphill; false").flag(),
            key("cover", "the defender is in a town or woods; false").flag(),
            key("fire_losses", "steps that the attacker first loses to defensive fire; 0")
                .integer(0..=limits::STRENGTH)
                .or(0),
            key("from", "`front` (the default), `flank` or `rear`")
                .words(&["front", "flank", "rear"]),
        ],
        metrics: vec![
            chance("defender_breaks", "defender breaks", "the defender failed his check")
                .headline(Topic::Outcome)
                .hurts(1, Harm::Defeat),
            chance("melee", "melee", "both passed; the sheet does not resolve it")
                .headline(Topic::Outcome),
            chance(
                "attacker_balks",
                "attacker balks",
                "the attacker failed his check, or lost his last step to fire",
            )
            .headline(Topic::Outcome)
            .hurts(0, Harm::Defeat),
        ],
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Face {
    Front,
    Flank,
    Rear,
}

#[derive(Clone, Copy)]
struct Assault {
    /// The attacker, then the defender.
    units: [usize; 2],
    uphill: bool,
    cover: bool,
    fire_losses: i64,
    from: Face,
}

impl Assault {
    fn read(battle: &Battle, step: &Step) -> Option<Assault> {
        let keys = step.keys;
        let [attacker, defender] = ["attacker", "defender"].map(|key| battle.army.unit(keys, key));
        if attacker.is_some() && attacker == defender {
            keys.refuse("defender", "a unit cannot assault itself", "name another unit");
        }
        Some(Assault {
            uphill: keys.flag("uphill"),
            cover: keys.flag("cover"),
            fire_losses: keys.integer("fire_losses"),
            from: match keys.word("from") {
                "flank" => Face::Flank,
                "rear" => Face::Rear,
                _ => Face::Front,
            },
            units: [attacker?, defender?],
        })
    }

    fn units(self, battle: &Battle) -> [&Unit; 2] {
        self.units.map(|unit| &battle.army.units[unit])
    }

    /// By the steps left after fire, rounded down (parent).
    fn odds_modifier(self, battle: &Battle, play: &Play) -> i64 {
        let [attack, defense] = self.units(battle).map(|unit| play.get(unit.steps));
        battle.tables.odds.table.row(attack, defense).1
    }

    fn attacker_modifiers(self, battle: &Battle, play: &Play) -> Vec<Modifier> {
        let table = &battle.tables.morale.table;
        let mut modifiers = table
            .that_apply([(Morale::AssaultingUphill, self.uphill), (Morale::Cover, self.cover)]);
        modifiers.push(table.times(Morale::FireLoss, self.fire_losses));
        modifiers.push((self.odds_modifier(battle, play), "Assault Odds"));
        modifiers
    }

    /// Those for a charge add up (assumed).
    fn defender_modifiers(self, battle: &Battle, play: &Play) -> Vec<Modifier> {
        let [attacker, defender] = self.units(battle);
        let (is_charge, on_road) = (attacker.is_cavalry, defender.formation == Formation::Road);
        let ridden_down = is_charge && !defender.is_cavalry;
        let mut modifiers = battle.tables.morale.table.that_apply([
            (Morale::DefendingUphill, self.uphill),
            (Morale::AssaultedOnRoad, on_road && !is_charge),
            (Morale::ChargedOnRoad, on_road && is_charge),
            (Morale::Flank, ridden_down && self.from == Face::Flank),
            (Morale::Rear, ridden_down && self.from == Face::Rear),
            (Morale::SuperHeavies, ridden_down && attacker.super_heavy),
        ]);
        modifiers.push((-self.odds_modifier(battle, play), "Assault Odds"));
        modifiers
    }

    /// Why it cannot be made, if it cannot.
    fn hindrance(self, battle: &Battle, play: &Play) -> Option<String> {
        let units = self.units(battle);
        match units.into_iter().find(|unit| !play.is(unit.steps)) {
            Some(unit) => Some(format!("{} has no steps", unit.id)),
            None => (play.get(units[0].state) == State::Routed)
                .then(|| format!("{} is routed", units[0].id)),
        }
    }

    /// Whether the attacker has any steps left after defensive fire.
    fn survives_fire(self, battle: &Battle, play: &mut Play) -> bool {
        let [attacker, defender] = self.units(battle);
        let lost = self.fire_losses.min(play.get(attacker.steps));
        play.add(attacker.steps, -lost);
        let [attack, defense] = [attacker, defender].map(|unit| play.get(unit.steps));
        if lost > 0 {
            play.say(|| {
                format!("{} loses {lost} to defensive fire, leaving {attack}", attacker.id)
            });
        }
        play.say(|| match attack {
            0 => "with no steps left, the attacker has balked".into(),
            _ => {
                let (odds, _) = battle.tables.odds.table.row(attack, defense);
                format!("steps {attack} against {defense}: the odds are {odds}")
            }
        });
        attack > 0
    }
}

/// The attacker checks only if the defender passes, and if both pass there is a melee (parent).
pub fn write(battle: &Arc<Battle>, step: &Step, plan: &mut Builder) -> Option<()> {
    let assault = Assault::read(battle, step)?;
    let [attacker, defender] = assault.units(battle);
    let sides = [attacker, defender].map(|unit| format!("units.{}.steps", unit.id.key()));
    let caption = format!("{} against {}", attacker.id, defender.id);
    let counters = step.counters_of_fight(plan, caption, sides.into());
    if step.index == 0 {
        plan.plan.odds = Ratio::new(plan.start(attacker.steps), plan.start(defender.steps));
    }
    plan.uses(&battle.tables.odds.used);
    let [ran, breaks, balks, melee] =
        ["ran", "defender_breaks", "attacker_balks", "melee"].map(|name| counters[name]);
    let going = plan.scratch::<bool>();

    let phase =
        plan.phase().reads([attacker.state.raw(), defender.steps]).updates([attacker.steps]);
    phase.changes([ran, balks, going.raw()]).rule_on(battle, move |battle, play| {
        if let Some(why) = assault.hindrance(battle, play) {
            return play.say(|| format!("skipped: {why}"));
        }
        play.add(ran, 1);
        let goes_on = assault.survives_fire(battle, play);
        play.fill(going, goes_on);
        play.add(balks, !goes_on);
    });
    let [closing, standing] = assault.units.map(|unit| Check::new(battle, unit, plan));
    plan.gated(going, |plan| {
        let phase = standing.phase(battle, plan).reads([attacker.steps]);
        phase.changes([breaks, going.raw()]).rule_on(battle, move |battle, play| {
            let modifiers = assault.defender_modifiers(battle, play);
            if !standing.passes(battle, play, &modifiers) {
                play.say(|| "the defender breaks".into());
                play.add(breaks, 1);
                play.lower(going);
            }
        });
        let phase = closing.phase(battle, plan).reads([defender.steps]);
        phase.changes([balks, melee]).rule_on(battle, move |battle, play| {
            let modifiers = assault.attacker_modifiers(battle, play);
            let closes = closing.passes(battle, play, &modifiers);
            play.say(|| if closes { "both stand: a melee" } else { "the attacker balks" }.into());
            play.add(if closes { melee } else { balks }, 1);
        });
    });
    Some(())
}
