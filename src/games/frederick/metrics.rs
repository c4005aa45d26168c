//! The metrics of leaders, forces, fortresses, the war and its sides.

use super::nation::Side;
use super::war::War;
use crate::model::{Builder, Gauge, Id, MetricDef, Text, Topic, amount, chance, texts};
use crate::scenario::thing;

fn of_leader() -> [MetricDef; 6] {
    [
        chance("killed", "killed", "he was killed").headline(Topic::Risk),
        chance("wounded", "wounded", "he was wounded at some time").headline(Topic::Risk),
        chance("captured", "captured", "he was captured; starting as a captive does not count")
            .headline(Topic::Risk),
        chance("lost", "lost in any way", "he was killed, wounded or captured").topic(Topic::Risk),
        chance(
            "available",
            "available at the end",
            "at the end he is not dead, wounded, a prisoner or yet to arrive",
        )
        .topic(Topic::State),
        amount("turns_wounded", "turns out wounded", "the sum of his recovery dice"),
    ]
}
fn of_force() -> [MetricDef; 2] {
    [
        amount("strength", "SP at the end", "its SP at the end").headline(Topic::State),
        chance("demoralized", "demoralized at the end", "it is demoralized at the end")
            .topic(Topic::State),
    ]
}
fn of_fortress() -> [MetricDef; 2] {
    [
        chance("falls", "falls", "at the end the other side holds it").headline(Topic::State),
        amount("changed_hands", "times it changed hands", "how many times it fell"),
    ]
}
fn of_war() -> [MetricDef; 1] {
    [amount("turn", "last turn", "the turn's number; the scenario starts in 1")]
}
fn of_side() -> [MetricDef; 3] {
    [
        amount("losses", "SP lost", "SP lost or disbanded in the trial, prisoners apart")
            .topic(Topic::Loss),
        amount("prisoners", "SP in enemy hands", "its SP in enemy hands at the end")
            .topic(Topic::State),
        amount("points", "victory points", "its victory points at the end").topic(Topic::State),
    ]
}

pub fn things() -> Vec<(Text, Vec<MetricDef>)> {
    let all = [
        of_leader().to_vec(),
        of_force().into(),
        of_fortress().into(),
        of_war().into(),
        of_side().into(),
    ];
    texts(["leader", "force", "fortress", "war", "side"]).into_iter().zip(all).collect()
}

/// `absent` leaders get metrics too, all 0, so that "with him" can be compared with "without".
pub fn declare(war: &War, absent: &[Id], plan: &mut Builder) {
    let mut declare =
        |id: &Id, noun, defs: &[MetricDef], gauges: &mut dyn Iterator<Item = Gauge>| {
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
        declare(&leader.id, "leader", &of_leader(), &mut gauges.into_iter().chain(ends));
    }
    for id in absent {
        declare(id, "leader", &of_leader(), &mut std::iter::repeat(Gauge::default()));
    }
    for force in &war.forces {
        let gauges = [Gauge::sum(force.strength_slots()), Gauge::sum([force.demoralized])];
        declare(&force.id, "force", &of_force(), &mut gauges.into_iter());
    }
    for fortress in &war.fortresses {
        let gauges = [Gauge::sum([fortress.fallen]), Gauge::sum([fortress.changed_hands])];
        declare(&fortress.id, "fortress", &of_fortress(), &mut gauges.into_iter());
    }
    declare(&Id::new("war"), "war", &of_war(), &mut [Gauge::sum([war.turn])].into_iter());
    for side in Side::BOTH {
        let held =
            war.prisoners.iter().filter(|(nation, _)| nation.side() == side).map(|&(_, slot)| slot);
        let gauges = [
            Gauge::sum([war.losses[side as usize]]),
            Gauge::sum(held),
            Gauge::sum([war.points[side as usize]]),
        ];
        declare(&Id::new(side.name()), "side", &of_side(), &mut gauges.into_iter());
    }
}
