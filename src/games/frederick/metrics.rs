//! The metrics of leaders, forces, fortresses, the war and its sides.

use super::nation::Side;
use super::war::War;
use crate::model::metric::{Gauge, MetricDef, Topic};
use crate::model::plan::Builder;
use crate::scenario::game::thing;

const LEADER: [MetricDef; 6] = [
    MetricDef::chance("killed", "killed", "he was killed").headline(Topic::Risk),
    MetricDef::chance("wounded", "wounded", "he was wounded at some time").headline(Topic::Risk),
    MetricDef::chance(
        "captured",
        "captured",
        "he was captured; starting as a captive does not count",
    )
    .headline(Topic::Risk),
    MetricDef::chance("lost", "lost in any way", "he was killed, wounded or captured")
        .topic(Topic::Risk),
    MetricDef::chance(
        "available",
        "available at the end",
        "at the end he is not dead, wounded, a prisoner or yet to arrive",
    )
    .topic(Topic::State),
    MetricDef::amount("turns_wounded", "turns out wounded", "the sum of his recovery dice"),
];
const FORCE: [MetricDef; 2] = [
    MetricDef::amount("strength", "SP at the end", "its SP at the end").headline(Topic::State),
    MetricDef::chance("demoralized", "demoralized at the end", "it is demoralized at the end")
        .topic(Topic::State),
];
const FORTRESS: [MetricDef; 2] = [
    MetricDef::chance("falls", "falls", "at the end the other side holds it")
        .headline(Topic::State),
    MetricDef::amount("changed_hands", "times it changed hands", "how many times it fell"),
];
const WAR: [MetricDef; 1] =
    [MetricDef::amount("turn", "last turn", "the turn's number; the scenario starts in 1")];
const SIDE: [MetricDef; 3] = [
    MetricDef::amount("losses", "SP lost", "SP lost or disbanded in the trial, prisoners apart")
        .topic(Topic::Loss),
    MetricDef::amount("prisoners", "SP in enemy hands", "its SP in enemy hands at the end")
        .topic(Topic::State),
    MetricDef::amount("points", "victory points", "its victory points at the end")
        .topic(Topic::State),
];

pub const THINGS: &[(&str, &[MetricDef])] = &[
    ("leader", &LEADER),
    ("force", &FORCE),
    ("fortress", &FORTRESS),
    ("war", &WAR),
    ("side", &SIDE),
];

/// `absent` leaders get metrics too, all 0, so that "with him" can be compared with "without".
pub fn declare(war: &War, absent: &[String], plan: &mut Builder) {
    let mut declare =
        |id: &str, noun, defs: &[MetricDef], gauges: &mut dyn Iterator<Item = Gauge>| {
            let subject = thing(id, noun);
            for (def, gauge) in defs.iter().zip(gauges) {
                plan.metric(&subject, def, gauge);
            }
        };
    for leader in &war.leaders {
        let fates = [leader.killed, leader.turns_wounded, leader.captures];
        let ends =
            [Gauge::any(fates), Gauge::any([leader.post]), Gauge::sum([leader.turns_wounded])];
        let gauges = fates.map(|slot| Gauge::any([slot]));
        declare(&leader.id, "leader", &LEADER, &mut gauges.into_iter().chain(ends));
    }
    for id in absent {
        declare(id, "leader", &LEADER, &mut std::iter::repeat(Gauge::default()));
    }
    for force in &war.forces {
        let gauges = [Gauge::sum(force.strength_slots()), Gauge::sum([force.demoralized])];
        declare(&force.id, "force", &FORCE, &mut gauges.into_iter());
    }
    for fortress in &war.fortresses {
        let gauges = [Gauge::sum([fortress.fallen]), Gauge::sum([fortress.changed_hands])];
        declare(&fortress.id, "fortress", &FORTRESS, &mut gauges.into_iter());
    }
    declare("war", "war", &WAR, &mut [Gauge::sum([war.turn])].into_iter());
    for side in Side::BOTH {
        let held =
            war.prisoners.iter().filter(|(nation, _)| nation.side() == side).map(|&(_, slot)| slot);
        let gauges = [
            Gauge::sum([war.losses[side as usize]]),
            Gauge::sum(held),
            Gauge::sum([war.points[side as usize]]),
        ];
        declare(side.name(), "side", &SIDE, &mut gauges.into_iter());
    }
}
