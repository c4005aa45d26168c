//! A battle up to its losses: who attacks, the column, the roll and the cell.

use std::sync::Arc;

use super::{BattleInPlay, Shift};
use crate::games::frederick::tables::{CombatTable, Effect, Risk};
use crate::model::{Builder, Choice, Die, Play};

pub fn write_odds(battle: &Arc<BattleInPlay>, plan: &mut Builder) {
    let counted =
        ["ran", "fought", "cancelled", "counterattacked"].map(|name| battle.counters[name]);
    (plan.phase().reads(battle.force(0).troop_slots()).reads(battle.force(1).strength_slots()))
        .reads(battle.war.rules.counterattack.then_some(battle.force(1).demoralized))
        .changes(counted)
        .changes([battle.joined, battle.reversed])
        .changes([battle.column])
        .rule_on(battle, BattleInPlay::join);
}

pub fn write_roll(battle: &Arc<BattleInPlay>, plan: &mut Builder) {
    let (war, die) = (&battle.war, plan.die(6, "combat"));
    let phase = plan.phase().reads([battle.column]).reads([battle.reversed]);
    let mut phase = phase.changes([battle.lead]).rolls([die]).chooses(battle.shifts[0].is_some());
    for (index, army) in battle.armies.iter().enumerate() {
        let force = battle.force(index);
        phase = phase
            .reads(war.leader_slots(force))
            .changes(army.risk)
            .changes([army.percent, army.overrun.raw()]);
        if !war.rules.bonus_decides {
            phase = phase.reads(war.initiative_slots(force));
        }
    }
    phase.rule_on(battle, move |battle, play| battle.fight(play, die));
}

pub fn write_losses(battle: &Arc<BattleInPlay>, plan: &mut Builder) {
    let war = &battle.war;
    let dice = [0, 1].map(|index| {
        war.rules
            .percentile_losses
            .then(|| plan.die(100, format!("losses of {}", battle.force(index).id.key())))
    });
    // Losses that depend on the enemy's strength are both reckoned before either is taken.
    let tolls = war.rules.losses_of_enemy.then(|| {
        [0, 1].map(|index| {
            let (percent, toll, d100) = (battle.armies[index].percent, plan.scratch(), dice[index]);
            let phase =
                plan.phase().reads(battle.force(1 - index).strength_slots()).reads([percent]);
            phase.changes([toll]).rolls(d100).rule_on(battle, move |battle, play| {
                let count = battle.reckon(play, index, d100);
                play.add(toll, count);
            });
            toll
        })
    });
    for (index, army) in battle.armies.iter().enumerate() {
        let (force, toll) = (battle.force(index), tolls.map(|tolls| tolls[index]));
        let (cause, d100) = (toll.unwrap_or(army.percent), dice[index].filter(|_| toll.is_none()));
        (plan.phase().needs([cause]).reads([cause, battle.armies[1 - index].overrun.raw()]))
            .updates(force.troop_slots())
            .changes(war.loss_slots(force))
            .changes([army.losses, army.wiped_out.raw(), battle.lead])
            .rolls(d100)
            .rule_on(battle, move |battle, play| {
                let count = match toll {
                    Some(toll) => play.get(toll),
                    None => battle.reckon(play, index, d100),
                };
                battle.take_losses(play, index, count);
            });
    }
}

/// Where on the table a battle is fought.
#[derive(Clone, Copy)]
struct Line {
    column: usize,
    modifier: i64,
}

impl BattleInPlay {
    fn table(&self) -> &CombatTable {
        &self.war.tables.combat.table
    }

    fn look_up(&self, play: &mut Play, column: usize, roll: i64) -> [Effect; 2] {
        play.looks_up(column, roll);
        self.table().cell(column, roll)
    }

    fn join(&self, play: &mut Play) {
        let strengths = [0, 1].map(|army| self.force(army).strength(play));
        if let Some(army) = strengths.iter().position(|&strength| strength == 0) {
            return play.say(|| format!("skipped: {} has no SP", self.force(army).id));
        }
        if play.is(self.force(0).demoralized) {
            return play.say(|| format!("skipped: {} is demoralized", self.force(0).id));
        }
        play.add(self.counters["ran"], 1);
        let Some((attacker, column)) = self.engage(play, strengths) else { return };
        play.add(self.counters["fought"], 1);
        play.fill(self.joined, true);
        play.fill(self.reversed, attacker == 1);
        play.fill(self.column, column);
    }

    fn fight(&self, play: &mut Play, die: Die) {
        let (attacker, column) = (usize::from(play.get(self.reversed)), play.get(self.column));
        let order = [attacker, 1 - attacker];
        let [attack, defense] = order.map(|army| self.war.ratings(play, self.force(army)));
        let bonuses = [attack.attack, defense.defense];
        let line = Line { column, modifier: self.modifier(play, order, bonuses) };
        let line = self.shift_column(play, line, order, bonuses[0] - bonuses[1]);
        let roll = play.roll(die) + line.modifier;
        let cell = self.look_up(play, line.column, roll);
        let heading = self.table().heading(line.column);
        play.say(|| {
            let sum = format!("row {}{:+} = {roll}", roll - line.modifier, line.modifier);
            let row = if line.modifier == 0 { format!("row {roll}") } else { sum };
            format!("{row}, column {heading}: {} {}", cell[0], cell[1])
        });
        let overrun = cell.iter().any(|effect| matches!(effect, Effect::Captured));
        for (army, effect) in order.into_iter().zip(cell) {
            self.mark(play, army, effect, overrun);
        }
        if !overrun {
            (0..2).for_each(|role| self.score_command(play, order[role], bonuses[role]));
        }
    }

    /// Who attacks, on which column. An attack below the table is cancelled, and the defender
    /// may then attack instead (9.47).
    fn engage(&self, play: &mut Play, strengths: [i64; 2]) -> Option<(usize, usize)> {
        if let Some(column) = self.column(play, 0, strengths) {
            return Some((0, column));
        }
        play.add(self.counters["cancelled"], 1);
        if !self.war.rules.counterattack
            || !self.orders.counter
            || play.is(self.force(1).demoralized)
        {
            return None;
        }
        play.say(|| format!("counterattack by {} (9.47)", self.force(1).id));
        let column = self.column(play, 1, strengths)?;
        play.add(self.counters["counterattacked"], 1);
        Some((1, column))
    }

    fn column(&self, play: &mut Play, attacker: usize, strengths: [i64; 2]) -> Option<usize> {
        let (own, enemy) = (strengths[attacker], strengths[1 - attacker]);
        let ratio = 100 * own / enemy;
        let column = self.table().column(ratio);
        play.say(|| match column {
            Some(column) => format!(
                "{own} SP against {enemy} is {ratio}%: column {}",
                self.table().heading(column)
            ),
            None => format!(
                "{own} SP against {enemy} is {ratio}%, under {}%: cancelled",
                self.table().lowest_ratio()
            ),
        });
        column
    }

    /// The attack bonus minus the defense bonus, -2 in mountains, and the step's own.
    fn modifier(&self, play: &mut Play, order: [usize; 2], bonuses: [i64; 2]) -> i64 {
        let [attacker, defender] = order.map(|army| self.war.commander(play, self.force(army)));
        let mountain = if self.orders.mountain { -2 } else { 0 };
        let parts = [
            (bonuses[0], attacker, "attack"),
            (-bonuses[1], defender, "defense"),
            (mountain, None, "mountain"),
            (self.orders.modifier, None, "the step's modifier"),
        ];
        for (value, leader, name) in parts.into_iter().filter(|&(value, ..)| value != 0) {
            play.say(|| match leader {
                Some(leader) => format!("{value:+} for {}'s {name}", leader.id),
                None => format!("{value:+} for {name}"),
            });
        }
        parts.iter().map(|&(value, ..)| value).sum()
    }

    /// A bonus higher by 2 or 3 may trade one point for one column (9.23).
    fn shift_column(&self, play: &mut Play, line: Line, order: [usize; 2], advantage: i64) -> Line {
        let way = advantage.signum();
        let column =
            line.column.checked_add_signed(way as isize).filter(|&c| c < self.table().columns());
        let offered = self.war.rules.column_shift && matches!(advantage.abs(), 2 | 3);
        let Some(column) = column.filter(|_| offered) else { return line };
        let shifted = Line { column, modifier: line.modifier - way };
        let takes = match self.orders.shift {
            Shift::Best => way * self.promise(play, shifted) > way * self.promise(play, line),
            shift => shift == Shift::Always,
        };
        let army = order[usize::from(way < 0)];
        let (who, heading) = (&self.force(army).id, self.table().heading(column));
        if !play.choose_whether(self.shifts[army], takes) {
            play.say(|| format!("{who}: the shift to column {heading} is declined (9.23)"));
            return line;
        }
        let words = || format!("column {heading}, at {:+} to the roll (9.23)", -way);
        play.say(|| format!("{who}: shift to {}", words()));
        play.chose(|| Choice { key: "shift", by: who.key().into(), value: way, words: words() });
        shifted
    }

    /// The defender's percentage minus the attacker's, summed over the six faces.
    fn promise(&self, play: &mut Play, line: Line) -> i64 {
        let percent = |effect| match effect {
            Effect::Captured => 100,
            Effect::Loss { percent, .. } => percent,
        };
        let cells = (1..=6).map(|face| self.look_up(play, line.column, face + line.modifier));
        cells.map(|[attacker, defender]| percent(defender) - percent(attacker)).sum()
    }

    /// Notes an army's result. After a `P` the other side risks no leader (9.4).
    fn mark(&self, play: &mut Play, index: usize, effect: Effect, overrun: bool) {
        let army = &self.armies[index];
        let Effect::Loss { percent, risk } = effect else { return play.fill(army.overrun, true) };
        play.add(army.percent, percent);
        let (first, last) = match risk {
            Risk::Certain if !overrun => (1, 6),
            Risk::Faces(first, last) if !overrun => (first, last),
            _ => return,
        };
        play.fill(army.risk[0], first);
        play.fill(army.risk[1], last);
    }

    /// The SP that an army's percentage comes to: of its own strength, or the enemy's (9.32).
    fn reckon(&self, play: &mut Play, index: usize, d100: Option<Die>) -> i64 {
        let (percent, of_enemy) =
            (play.get(self.armies[index].percent), self.war.rules.losses_of_enemy);
        if percent == 0 {
            return 0;
        }
        let basis = self.force(if of_enemy { 1 - index } else { index }).strength(play);
        let due = self.war.loss_due(basis, percent);
        play.say(|| {
            let (whose, rule) = if of_enemy { ("the enemy's", " (9.32)") } else { ("its own", "") };
            let how = if self.war.rules.percentile_losses { "" } else { " by the loss table" };
            format!(
                "{}: {percent}% of {whose} {basis} SP is {}{how}{rule}",
                self.force(index).id,
                due as f64 / 100.0
            )
        });
        self.war.round_loss(play, due, d100)
    }

    /// An army scores its initiative as the battle begins, or its combat bonus (E).
    fn score_command(&self, play: &mut Play, index: usize, bonus: i64) {
        let force = self.force(index);
        let (points, name) = match self.war.rules.bonus_decides {
            true => (bonus, "combat bonus (errata)"),
            false => (self.war.initiative(play, force), "initiative"),
        };
        play.say(|| format!("{}: {points:+} to the score for {name}", force.id));
        self.score(play, index, points);
    }

    fn score(&self, play: &mut Play, index: usize, points: i64) {
        play.add(self.lead, if index == 0 { points } else { -points });
    }

    /// The enemy scores what an army really loses. One that overran its enemy keeps 1 SP.
    fn take_losses(&self, play: &mut Play, index: usize, count: i64) {
        let (force, army) = (self.force(index), &self.armies[index]);
        let strength = force.strength(play);
        let kept = i64::from(play.get(self.armies[1 - index].overrun));
        let lost = self.war.lose(play, force, count.min(strength - kept));
        play.add(army.losses, lost);
        play.fill(army.wiped_out, lost == strength);
        self.score(play, 1 - index, lost);
    }
}
