//! A siege up to the breach: depots, and a roll each turn.

use std::sync::Arc;

use super::SiegeInPlay;
use crate::games::frederick::Force;
use crate::model::{Builder, Die, Play};

const DEPOT_TURNS: i64 = 2;
const DEPOT_SP: i64 = 10;

pub fn write_opening(siege: &Arc<SiegeInPlay>, plan: &mut Builder) {
    (plan.phase().reads(siege.besieger().troop_slots()).reads([siege.fortress().fallen]))
        .changes([siege.counters["ran"], siege.open.raw(), siege.work])
        .rule_on(siege, SiegeInPlay::invest);
}

pub fn write_turn(siege: &Arc<SiegeInPlay>, die: Die, plan: &mut Builder) {
    let war = &siege.war;
    let commands = siege.garrisons().chain(war.rules.besieger_cancels.then_some(siege.besieger()));
    (plan.phase().reads(siege.garrison_slots()).reads(siege.besieger().troop_slots()))
        .reads(commands.flat_map(|force| war.initiative_slots(force)))
        .updates([siege.work])
        .changes(siege.casualty_slots())
        .changes(siege.counted(["turns", "unopposed", "lifted", "breached"]))
        .changes([siege.open, siege.breached, siege.falls])
        .rolls([die])
        .rule_on(siege, move |siege, play| siege.play_turn(play, die));
}

impl SiegeInPlay {
    fn invest(&self, play: &mut Play) {
        let (besieger, fortress) = (self.besieger(), self.fortress());
        let obstacle = if besieger.strength(play) == 0 {
            "the besieger has no SP"
        } else if play.is(besieger.demoralized) {
            "the besieger is demoralized"
        } else if (fortress.first_side == besieger.side) != play.is(fortress.fallen) {
            "the besieger's side holds the fortress"
        } else {
            self.count(play, "ran", 1);
            play.fill(self.open, true);
            return play.add(self.work, if self.orders.depot { 0 } else { DEPOT_TURNS });
        };
        play.say(|| format!("skipped: {obstacle}"));
    }

    fn play_turn(&self, play: &mut Play, die: Die) {
        self.count(play, "turns", 1);
        let Some(garrison) =
            self.garrison(play).filter(|garrison| self.holds_the_walls(play, garrison))
        else {
            play.fill(self.falls, true);
            let how = "the fortress has no garrison, and is taken unopposed";
            return self.end(play, "unopposed", how);
        };
        if play.is(self.work) {
            return self.build_depot(play);
        }
        let hindrance = self.hindrance(play, garrison);
        let roll = play.roll(die) - hindrance;
        let cell = self.war.tables.siege.table.cell(roll);
        play.say(|| format!("modified roll {roll}: cell {cell}"));
        self.take_losses(play, garrison, cell.besieger_loses, cell.garrison_loses);
        if self.besieger().strength(play) == 0 {
            return self.end(play, "lifted", "the besieger has no SP left: the siege is lifted");
        }
        if cell.depot_used {
            play.say(|| "the depot is used up".into());
            play.set(self.work, DEPOT_TURNS);
        }
        if cell.breach {
            play.fill(self.breached, true);
            self.end(play, "breached", "the walls are breached");
        }
    }

    fn end(&self, play: &mut Play, metric: &str, how: &str) {
        play.say(|| how.to_owned());
        self.count(play, metric, 1);
        play.lower(self.open);
        play.set(self.work, 0);
    }

    /// A leader alone holds a fortress, except under 12.14.
    fn holds_the_walls(&self, play: &mut Play, garrison: &Force) -> bool {
        let alone = garrison.strength(play) == 0 && self.war.commander(play, garrison).is_some();
        if alone && self.war.rules.lone_leader_no_garrison {
            play.say(|| "a leader with no SP is no garrison (12.14)".into());
            return false;
        }
        alone || garrison.strength(play) > 0
    }

    fn build_depot(&self, play: &mut Play) {
        if self.besieger().strength(play) < DEPOT_SP {
            let how = "under 10 SP cannot build a depot: the siege is lifted";
            return self.end(play, "lifted", how);
        }
        play.say(|| "the turn goes to building a depot".into());
        play.add(self.work, -1);
    }

    /// The garrison's initiative, which the besieger's can cancel but never reverse (13.0).
    fn hindrance(&self, play: &mut Play, garrison: &Force) -> i64 {
        let inside = self.war.initiative(play, garrison);
        if inside > 0 {
            play.say(|| format!("-{inside} for the garrison's initiative"));
        }
        let outside = if self.war.rules.besieger_cancels {
            self.war.initiative(play, self.besieger())
        } else {
            0
        };
        let cancelled = outside.min(inside);
        if cancelled > 0 {
            play.say(|| format!("+{cancelled} for the besieger's initiative (13.0)"));
        }
        inside - cancelled
    }
}
