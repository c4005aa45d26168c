//! Who won a battle, and what that costs the loser.

use std::sync::Arc;

use super::BattleInPlay;
use crate::model::{Builder, Play};

/// How a battle ends for one army.
enum Verdict {
    Wins,
    /// On equal scores.
    Draws,
    /// Both are wiped out, and no leader is captured (E).
    BothFall,
    /// It rolled `P`.
    Overrun,
    /// Only the enemy has SP left (E).
    WipedOut,
    /// On the score, by this much.
    Loses(i64),
}

pub fn write_verdict(battle: &Arc<BattleInPlay>, index: usize, plan: &mut Builder) {
    let (war, force) = (&battle.war, battle.force(index));
    let (army, enemy) = (&battle.armies[index], &battle.armies[1 - index]);
    (plan.phase().reads([battle.lead]).reads([army.overrun, enemy.overrun]))
        .reads(war.rules.wipeout_victory.then_some(enemy.wiped_out))
        .updates(force.troop_slots())
        .changes(war.prison_slots(force))
        .changes([battle.counters["draw"], enemy.wins, army.captured])
        .changes([army.taken, army.beaten])
        .rule_on(battle, move |battle, play| battle.conclude(play, index));
}

/// An army with no SP left has its leaders captured.
pub fn write_capture(battle: &Arc<BattleInPlay>, index: usize, plan: &mut Builder) {
    let (war, force, army) = (&battle.war, battle.force(index), &battle.armies[index]);
    (plan.phase().needs([army.taken]).reads([army.bereaved]).reads(war.leader_slots(force)))
        .changes(war.capture_slots(force).chain([army.leader_lost]))
        .rule_on(battle, move |battle, play| {
            let army = &battle.armies[index];
            let any = battle.war.capture_leaders(play, battle.force(index));
            play.add(army.leader_lost, any && !play.is(army.bereaved));
        });
}

/// A beaten army demoralizes its side's garrison in the same hex, unless morale is separate (E).
pub fn write_panic(battle: &Arc<BattleInPlay>, index: usize, plan: &mut Builder) {
    let (war, side) = (&battle.war, battle.force(index).side);
    let Some(at) = battle.orders.at.filter(|_| !war.rules.separate_morale) else { return };
    let garrisons = war.garrisons(&war.fortresses[at], side);
    (plan.phase().needs([battle.armies[index].beaten]).reads([war.fortresses[at].garrison]))
        .reads(garrisons.clone().flat_map(|garrison| garrison.troop_slots()))
        .changes(garrisons.map(|garrison| garrison.demoralized))
        .rule_on(war, move |war, play| {
            if let Some(garrison) = war.garrison(play, &war.fortresses[at], side) {
                garrison.demoralize(play);
            }
        });
}

impl BattleInPlay {
    fn verdict(&self, play: &Play, index: usize) -> Verdict {
        let (army, enemy) = (&self.armies[index], &self.armies[1 - index]);
        if play.is(army.overrun) {
            return Verdict::Overrun;
        } else if play.is(enemy.overrun) {
            return Verdict::Wins;
        }
        if self.war.rules.wipeout_victory {
            match (self.force(index).strength(play) == 0, play.is(enemy.wiped_out)) {
                (true, true) => return Verdict::BothFall,
                (true, false) => return Verdict::WipedOut,
                (false, true) => return Verdict::Wins,
                (false, false) => {}
            }
        }
        match play.get(self.lead) * if index == 0 { 1 } else { -1 } {
            1.. => Verdict::Wins,
            0 => Verdict::Draws,
            lead => Verdict::Loses(-lead),
        }
    }

    /// A draw is counted with the first army, and a victory with the loser.
    fn conclude(&self, play: &mut Play, index: usize) {
        let (force, army, verdict) =
            (self.force(index), &self.armies[index], self.verdict(play, index));
        match verdict {
            Verdict::Wins => {}
            Verdict::Draws | Verdict::BothFall if index == 1 => {}
            Verdict::Draws => self.draw(play, "the scores are equal"),
            Verdict::BothFall => self.draw(play, "both sides are wiped out (errata)"),
            Verdict::Overrun => self.defeat(play, index, force.strength(play), || {
                "the enemy is captured whole (P)".into()
            }),
            Verdict::WipedOut => {
                self.defeat(play, index, 0, || "the enemy is wiped out (errata)".into())
            }
            Verdict::Loses(by) => {
                self.defeat(play, index, by, || format!("ahead by {by} once losses are scored"))
            }
        }
        play.fill(army.taken, force.strength(play) == 0 && !matches!(verdict, Verdict::BothFall));
    }

    fn draw(&self, play: &mut Play, why: &str) {
        play.say(|| format!("a draw: {why}"));
        play.add(self.counters["draw"], 1);
    }

    /// The loser gives up prisoners, and is demoralized.
    fn defeat(&self, play: &mut Play, index: usize, prisoners: i64, why: impl Fn() -> String) {
        let (force, army) = (self.force(index), &self.armies[index]);
        play.say(|| format!("victory for {}: {}", self.force(1 - index).id, why()));
        play.add(self.armies[1 - index].wins, 1);
        let captured = self.war.imprison(play, force, prisoners);
        play.add(army.captured, captured);
        force.demoralize(play);
        play.fill(army.beaten, self.orders.at.is_some() && play.is(force.demoralized));
    }
}
