//! Commanders and units, as a scenario gives them.

use crate::games::d66;
use crate::model::limits;
use crate::model::metric::{Gauge, MetricDef, Topic};
use crate::model::plan::Builder;
use crate::model::slot::{Slot, stored_enum};
use crate::scenario::game::{Setup, thing};
use crate::scenario::keys::Keys;

pub const BEST_RATING: i64 = 4;
pub const WORST_LEVEL: i64 = 3;

stored_enum! {
    /// Each failed check takes a unit one further.
    pub enum State { GoodOrder, Disordered, Routed }
}

pub const METRICS: [MetricDef; 4] = [
    MetricDef::chance("good_order", "in good order at the end", "it ends in good order")
        .topic(Topic::State),
    MetricDef::chance("disordered", "disordered at the end", "it ends disordered")
        .headline(Topic::State),
    MetricDef::chance("routed", "routed at the end", "it ends routed").headline(Topic::State),
    MetricDef::amount("steps", "steps at the end", "the steps that it has left")
        .topic(Topic::State),
];

const UNIT_KEYS: [&str; 14] = [
    "morale",
    "steps",
    "lost",
    "arm",
    "state",
    "formation",
    "fatigue",
    "super_heavy",
    "force_march_turns",
    "mixed_organizations",
    "leader_bonus",
    "leader_dead",
    "organization_level",
    "overstacking",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Formation {
    Line,
    Square,
    Road,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fatigue {
    Fresh,
    Tired,
    Exhausted,
}

pub struct Commander {
    pub id: String,
    pub rating: i64,
}

pub struct Unit {
    pub id: String,
    /// A d66 roll, which a check must beat.
    pub morale: i64,
    pub full_steps: i64,
    pub is_cavalry: bool,
    pub formation: Formation,
    pub fatigue: Fatigue,
    pub super_heavy: bool,
    pub force_march_turns: i64,
    pub mixed_organizations: bool,
    pub leader_bonus: i64,
    pub leader_dead: bool,
    pub organization_level: i64,
    pub overstacking: i64,
    pub steps: Slot,
    pub state: Slot<State>,
}

pub struct Army {
    commanders: Vec<Commander>,
    pub units: Vec<Unit>,
}

impl Army {
    /// One with a fault is kept, so that the steps that name it add none.
    pub fn read(setup: &Setup, plan: &mut Builder) -> Army {
        let commander = |node| {
            let keys = Keys::of(node, "a commander", &["rating"], setup.faults);
            keys.require("rating");
            let rating = keys.integer("rating", 0..=BEST_RATING).unwrap_or(0);
            Commander { id: keys.node.name().to_owned(), rating }
        };
        let unit = |node| Unit::read(Keys::of(node, "a unit", &UNIT_KEYS, setup.faults), plan);
        Army {
            commanders: setup.things("commanders").iter().map(commander).collect(),
            units: setup.things("units").iter().map(unit).collect(),
        }
    }

    /// The commander that a step's `key` names.
    pub fn commander(&self, keys: Keys, key: &str) -> Option<&Commander> {
        let ids: Vec<&str> = self.commanders.iter().map(|one| one.id.as_str()).collect();
        Some(&self.commanders[keys.named(key, "commander", &ids)?])
    }

    /// The index of the unit that a step's `key` names.
    pub fn unit(&self, keys: Keys, key: &str) -> Option<usize> {
        keys.named(key, "unit", &self.units.iter().map(|unit| &unit.id).collect::<Vec<_>>())
    }
}

impl Unit {
    fn read(keys: Keys, plan: &mut Builder) -> Unit {
        keys.require("morale");
        keys.require("steps");
        let morale = keys.integer("morale", 11..=66).unwrap_or(11);
        if !d66::is_roll(morale) {
            let cure = "write it as printed: two digits, each from 1 to 6";
            keys.refuse("morale", format!("a morale of {morale} is no roll of a d66"), cure);
        }
        let full_steps = keys.integer("steps", 1..=limits::STRENGTH).unwrap_or(limits::STRENGTH);
        let lost = keys.integer("lost", 0..=limits::STRENGTH).unwrap_or(0);
        if lost > full_steps {
            let cause = format!("a unit of {full_steps} steps cannot have lost {lost}");
            keys.refuse("lost", cause, "give `steps` at full strength");
        }
        let arms = [("infantry", false), ("cavalry", true), ("artillery", false)];
        let states = [
            ("good", State::GoodOrder),
            ("disordered", State::Disordered),
            ("routed", State::Routed),
        ];
        let formations =
            [("line", Formation::Line), ("square", Formation::Square), ("road", Formation::Road)];
        let fatigues = [
            ("fresh", Fatigue::Fresh),
            ("tired", Fatigue::Tired),
            ("exhausted", Fatigue::Exhausted),
        ];
        let unit = Unit {
            id: keys.node.name().to_owned(),
            morale,
            full_steps,
            is_cavalry: keys.word("arm", &arms),
            formation: keys.word("formation", &formations),
            fatigue: keys.word("fatigue", &fatigues),
            super_heavy: keys.flag("super_heavy", false),
            force_march_turns: keys.integer("force_march_turns", 0..=limits::MODIFIER).unwrap_or(0),
            mixed_organizations: keys.flag("mixed_organizations", false),
            leader_bonus: keys.modifier("leader_bonus"),
            leader_dead: keys.flag("leader_dead", false),
            organization_level: keys.integer("organization_level", 0..=WORST_LEVEL).unwrap_or(0),
            overstacking: keys.modifier("overstacking"),
            steps: plan.slot(full_steps - lost),
            state: plan.slot(keys.word("state", &states)),
        };
        let mounted =
            [("fatigue", unit.fatigue != Fatigue::Fresh), ("super_heavy", unit.super_heavy)];
        for (key, _) in mounted.into_iter().filter(|&(_, is_set)| is_set && !unit.is_cavalry) {
            let cause = format!("`{key}` counts only for cavalry, which `{}` is not", unit.id);
            let cure = "remove it, or write `arm = \"cavalry\"`";
            plan.plan.warnings.extend(keys.get(key).map(|node| node.key_fault(cause, cure)));
        }
        let states = [State::GoodOrder, State::Disordered, State::Routed]
            .map(|is| Gauge::equals(unit.state, is));
        let subject = thing(&unit.id, "unit");
        for (def, gauge) in METRICS.iter().zip(states.into_iter().chain([Gauge::sum([unit.steps])]))
        {
            plan.metric(&subject, def, gauge);
        }
        unit
    }
}
