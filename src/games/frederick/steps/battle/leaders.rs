//! The risk to leaders in a battle (9.4, 9.44).

use std::sync::Arc;

use super::BattleInPlay;
use crate::games::frederick::{Leader, Post};
use crate::model::{Builder, Die, Play, counted};

/// The dice of one army's risk.
struct Hazards {
    risk: Option<Die>,
    /// Each leader's fate and recovery, the lowest-ranked first. Empty if none are rolled.
    fates: Vec<[Die; 2]>,
}

pub fn write_risk(battle: &Arc<BattleInPlay>, index: usize, plan: &mut Builder) {
    let (war, force, army) = (&battle.war, battle.force(index), &battle.armies[index]);
    if force.leaders.is_empty() {
        return;
    }
    let rolling = war.staff(force).rev().filter(|_| war.rules.leaders_roll);
    let has_ranges = war.tables.combat.table.has_risk_rolls();
    let hazards = Hazards {
        risk: has_ranges.then(|| plan.die(6, format!("leader risk of {}", force.id.key()))),
        fates: (rolling.clone())
            .map(|leader| {
                ["fate", "recovery"]
                    .map(|purpose| plan.die(6, format!("{purpose} of {}", leader.id.key())))
            })
            .collect(),
    };
    (plan.phase().needs([army.risk[0]]).reads(army.risk))
        .reads(war.rules.leaders_roll.then_some(war.ahead))
        .updates(war.leader_slots(force))
        .changes(war.staff(force).map(|leader| leader.killed))
        .changes(
            rolling.flat_map(|leader| [leader.turns_wounded, leader.sickbed.raw(), leader.healing]),
        )
        .changes([army.leader_lost, army.bereaved.raw()])
        .rolls(hazards.risk.into_iter().chain(hazards.fates.concat()))
        .rule_on(battle, move |battle, play| {
            if battle.is_at_risk(play, index, hazards.risk)
                && battle.strike(play, index, &hazards.fates)
            {
                play.add(battle.armies[index].leader_lost, 1);
                play.fill(battle.armies[index].bereaved, true);
            }
        });
}

impl BattleInPlay {
    /// An `L` is a certain risk; a range is one if a d6 falls in it (9.4).
    fn is_at_risk(&self, play: &mut Play, index: usize, die: Option<Die>) -> bool {
        let force = self.force(index);
        if self.war.commander(play, force).is_none() {
            return false;
        }
        let [from, to] = self.armies[index].risk.map(|face| play.get(face));
        let Some(die) = die.filter(|_| (from, to) != (1, 6)) else {
            play.say(|| format!("{}: a leader is at risk (L)", force.id));
            return true;
        };
        let at_risk = play.band(die, &[from - 1, to]) == 1;
        let verdict = if at_risk { "a leader is" } else { "no leader is" };
        let faces = || if from == to { from.to_string() } else { format!("{from}-{to}") };
        play.say(|| format!("{}: risk on {}, so {verdict} at risk (9.4)", force.id, faces()));
        at_risk
    }

    /// The lowest-ranked leader is killed; or rolls, and if he is spared the next one does
    /// (9.44). Tells whether anyone fell.
    fn strike(&self, play: &mut Play, index: usize, fates: &[[Die; 2]]) -> bool {
        let (rules, force) = (self.war.rules, self.force(index));
        let cuts = [rules.killed_up_to, rules.wounded_up_to.max(rules.killed_up_to)];
        for (place, leader) in self.war.staff(force).rev().enumerate() {
            if play.get(leader.post) != force.post() {
                continue;
            }
            match fates.get(place).map(|&[fate, recovery]| (play.band(fate, &cuts), recovery)) {
                None => kill(play, leader, "as the lowest-ranked"),
                Some((0, _)) => kill(play, leader, "(9.44)"),
                Some((1, recovery)) => self.wound(play, leader, recovery),
                Some(_) => {
                    play.say(|| format!("{} is unhurt (9.44)", leader.id));
                    continue;
                }
            }
            return true;
        }
        false
    }

    /// He is out for the rest of this turn and a d6 more (9.44).
    fn wound(&self, play: &mut Play, leader: &Leader, recovery: Die) {
        play.say(|| format!("{} is wounded (9.44)", leader.id));
        let turns = play.roll(recovery);
        play.say(|| format!("{} is out for {} (9.44)", leader.id, counted(turns, "more turn")));
        play.add(leader.turns_wounded, turns);
        if turns < play.get(self.war.ahead) {
            play.fill(leader.sickbed, play.get(leader.post));
            play.add(leader.healing, turns + 1);
        }
        play.set(leader.post, Post::None);
    }
}

fn kill(play: &mut Play, leader: &Leader, why: &str) {
    play.say(|| format!("{} is killed {why}", leader.id));
    play.set(leader.post, Post::None);
    play.add(leader.killed, 1);
}
