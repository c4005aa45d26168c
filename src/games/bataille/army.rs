//! Commanders and units, as a scenario gives them.

use crate::games::d66;
use crate::model::{
    Builder, Gauge, Id, MetricDef, Slot, Topic, amount, chance, limits, stored_enum,
};
use crate::scenario::{Checked, Form, Keys, SectionDef, Setup, key, thing};

pub const BEST_RATING: i64 = 4;
pub const WORST_LEVEL: i64 = 3;

stored_enum! {
    /// Each failed check takes a unit one further.
    pub enum State { GoodOrder, Disordered, Routed }
}

pub fn metrics() -> [MetricDef; 4] {
    [
        chance("good_order", "in good order at the end", "it ends in good order")
            .topic(Topic::State),
        chance("disordered", "disordered at the end", "it ends disordered").headline(Topic::State),
        chance("routed", "routed at the end", "it ends routed").headline(Topic::State),
        amount("steps", "steps at the end", "the steps that it has left").topic(Topic::State),
    ]
}

pub fn sections() -> Vec<SectionDef> {
    let commander = vec![key("rating", "from 0 to 4").integer(0..=BEST_RATING).required()];
    let unit = vec![
        key("morale", "as printed: a d66 roll, and lower is better").integer(11..=66).required(),
        key("steps", "its steps at full strength").integer(1..=limits::STRENGTH).required(),
        key("lost", "the steps that it has lost already").integer(0..=limits::STRENGTH).or(0),
        key("arm", "infantry, cavalry or artillery").words(&["infantry", "cavalry", "artillery"]),
        key("state", "good, disordered or routed").words(&["good", "disordered", "routed"]),
        key("formation", "line, square or road").words(&["line", "square", "road"]),
        key("fatigue", "for cavalry: fresh, tired or exhausted").words(&[
            "fresh",
            "tired",
            "exhausted",
        ]),
        key("super_heavy", "it is super-heavy cavalry").flag(),
        key("force_march_turns", "the turns that it has force-marched")
            .integer(0..=limits::MODIFIER)
            .or(0),
        key("mixed_organizations", "organizations are mixed").flag(),
        key("leader_bonus", "its leader's bonus to a check").modifier(),
        key("leader_dead", "that leader is dead, so his bonus is subtracted").flag(),
        key("organization_level", "its major organization's morale level, from 0 to 3")
            .integer(0..=WORST_LEVEL)
            .or(0),
        key("overstacking", "added to its checks, so a penalty is negative").modifier(),
    ];
    let commanders = key("commanders", "each with his `rating`, from 0 to 4");
    let units = key("units", "each with its `morale` and `steps`, and what modifies its checks");
    vec![
        SectionDef::new(commanders, Form::Things, "a commander", commander),
        SectionDef::new(units, Form::Things, "a unit", unit),
    ]
}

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
    pub id: Id,
    pub rating: i64,
}

pub struct Unit {
    pub id: Id,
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
        let commander =
            |keys: Keys| Commander { id: keys.node.id(), rating: keys.integer("rating") };
        Army {
            commanders: setup.things("commanders").map(commander).collect(),
            units: setup.things("units").map(|keys| Unit::read(keys, plan)).collect(),
        }
    }

    /// The commander that a step's `key` names.
    pub fn commander(&self, keys: Keys, key: &str) -> Option<&Commander> {
        let ids: Vec<&str> = self.commanders.iter().map(|one| one.id.key()).collect();
        Some(&self.commanders[keys.choice(key, "commander", &ids)?])
    }

    /// The index of the unit that a step's `key` names.
    pub fn unit(&self, keys: Keys, key: &str) -> Option<usize> {
        keys.choice(key, "unit", &self.units.iter().map(|unit| unit.id.key()).collect::<Vec<_>>())
    }
}

impl Unit {
    fn read(keys: Keys, plan: &mut Builder) -> Unit {
        let morale = keys.given("morale").unwrap_or(11);
        if !d66::is_roll(morale) {
            let cure = "write it as printed: two digits, each from 1 to 6";
            keys.refuse("morale", format!("a morale of {morale} is no roll of a d66"), cure);
        }
        let full_steps = keys.given("steps").unwrap_or(limits::STRENGTH);
        let lost = keys.integer("lost");
        if lost > full_steps {
            let cause = format!("a unit of {full_steps} steps cannot have lost {lost}");
            keys.refuse("lost", cause, "give `steps` at full strength");
        }
        let unit = Unit {
            id: keys.node.id(),
            morale,
            full_steps,
            is_cavalry: keys.word("arm") == "cavalry",
            formation: match keys.word("formation") {
                "square" => Formation::Square,
                "road" => Formation::Road,
                _ => Formation::Line,
            },
            fatigue: match keys.word("fatigue") {
                "tired" => Fatigue::Tired,
                "exhausted" => Fatigue::Exhausted,
                _ => Fatigue::Fresh,
            },
            super_heavy: keys.flag("super_heavy"),
            force_march_turns: keys.integer("force_march_turns"),
            mixed_organizations: keys.flag("mixed_organizations"),
            leader_bonus: keys.integer("leader_bonus"),
            leader_dead: keys.flag("leader_dead"),
            organization_level: keys.integer("organization_level"),
            overstacking: keys.integer("overstacking"),
            steps: plan.slot(full_steps - lost),
            state: plan.slot(match keys.word("state") {
                "disordered" => State::Disordered,
                "routed" => State::Routed,
                _ => State::GoodOrder,
            }),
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
        for (def, gauge) in
            metrics().iter().zip(states.into_iter().chain([Gauge::sum([unit.steps])]))
        {
            plan.metric(&subject, def, gauge);
        }
        unit
    }
}
