//! Tells early that a long loop will outlast the budget.

use super::layer::{Mark, Solver, Total};
use super::slice::{Action, Stage};
use crate::engine::explore;
use crate::model::{Dice, Die, Slot, mix};

/// Less work than this is done before anyone has waited.
const PATIENCE: u64 = 100_000_000;

/// A forecast must pass the work that is left by this much.
const MARGIN: f64 = 1.5;

/// What one trial, played ahead, did with a running total.
struct Trail<'a> {
    slots: &'a [Slot],
    added: i64,
    /// The furthest that `added` has been from 0, and the last pass that took it further.
    furthest: i64,
    last_pass: u64,
}

impl<'a> Solver<'a> {
    /// Called as the pass `number` begins; `last` is as in `Stage::Pass`. It is hopeless if passes are
    /// getting no cheaper, and those that are sure to follow would take far more than the work `left`.
    /// `None` if this is no time for a forecast.
    pub fn is_hopeless(&mut self, number: u32, last: usize, left: u64) -> Option<bool> {
        if !number.is_power_of_two() || self.stage < self.idle_until {
            return None;
        }
        let width = |(.., total): &(_, _, Total)| match total {
            Total::Running(marginal) => marginal.cost(),
            _ => 0,
        };
        let widths = self.totals.iter().map(width).collect();
        let marks = self.marks.entry(last).or_default();
        marks.retain(|mark| mark.pass < number);
        marks.push(Mark { pass: number, work: self.work, states: self.chances.len(), widths });
        let marks = &self.marks[&last];

        // The mean cost of a pass from one mark to the next, the latest first.
        let cost = |pair: &[Mark]| (pair[1].work - pair[0].work) as f64 / f64::from(pair[0].pass);
        let costs: Vec<f64> = marks.windows(2).rev().map(cost).collect();
        let (&[cost, before, ..], [.., then, now]) = (&costs[..], &marks[..]) else { return None };
        if self.work < PATIENCE || cost < before {
            return None;
        }
        let enough = MARGIN * left as f64;
        let trails = self.play_ahead(last, (2.0 * enough / cost) as u64);
        // A loop cannot come to rest while some total still goes further.
        let lively = trails.iter().map(|own| own.last_pass).max().unwrap_or(0);

        // What widens a total is likely to be what makes a pass dear, so count only as far as all go on.
        let widening = trails.iter().zip(then.widths.iter().zip(&now.widths));
        let ends = widening.filter(|(_, (then, now))| then < now).map(|(own, _)| own.last_pass);
        let passes = ends.fold(lively, u64::min) as f64;
        // No rule reads a running total, so one that widens evenly will keep on. States that multiply
        // may meet a limit at any time, so their growth is not counted on.
        let is_even = costs.get(2).is_some_and(|first| cost - before >= 1.8 * (before - first));
        let is_widening = is_even && now.states <= then.states && now.widths != then.widths;
        let slope = if is_widening { (cost - before) / (0.375 * f64::from(number)) } else { 0.0 };
        Some(passes * (cost + slope * passes / 2.0) > enough)
    }

    /// Plays one trial on from the likeliest state, to the loop's last pass or for `most` passes.
    fn play_ahead(&self, last: usize, most: u64) -> Vec<Trail<'a>> {
        let likeliest =
            (0..self.chances.len()).max_by(|&a, &b| self.chances[a].total_cmp(&self.chances[b]));
        let mut state = self.shared.clone();
        for (slot, &value) in self.columns.iter().zip(self.states.row(likeliest.unwrap_or(0))) {
            state[slot.index()] = value;
        }
        let trail = |&(slots, _, ref total): &(&'a [Slot], usize, Total)| {
            let slots = if matches!(total, Total::Running(_)) { slots } else { &[] };
            Trail { slots, added: 0, furthest: 0, last_pass: 0 }
        };
        let mut trails: Vec<Trail> = self.totals.iter().map(trail).collect();
        let (mut dice, mut passes) = (Scout(0), 0);
        for stage in &self.slice.stages[self.stage..self.slice.stages.len() - last] {
            match stage {
                _ if passes > most => break,
                Stage::Clear(slots) => slots.iter().for_each(|slot| state[slot.index()] = 0),
                Stage::Pass { last: own, .. } if *own == last => {
                    for trail in trails.iter_mut().filter(|own| own.added.abs() > own.furthest) {
                        (trail.furthest, trail.last_pass) = (trail.added.abs(), passes);
                    }
                    passes += 1;
                }
                Stage::Pass { .. } => {}
                Stage::Move(own, _) => {
                    let Action::Phase(index) = own.action else { break };
                    let phase = &self.plan.program.phases[index];
                    for (slot, by) in explore::changes(phase, &mut state, &mut dice) {
                        state[slot.index()] += by;
                        let concerned = trails.iter_mut().filter(|own| own.slots.contains(&slot));
                        concerned.for_each(|own| own.added += by);
                    }
                }
            }
        }
        trails
    }
}

/// The same dice every time, so that what is refused does not depend on the seed.
struct Scout(u64);

impl Dice for Scout {
    fn roll(&mut self, die: Die) -> i64 {
        self.0 = mix(self.0, 1);
        (self.0 % u64::from(die.sides)) as i64 + 1
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU64, Ordering};

    use crate::engine::Control;
    use crate::engine::exact::{Budget, Odds, Unsolved, solve};
    use crate::model::{Builder, Gauge, amount};

    /// Solves a loop whose passes each count as 20 million of a budget of 4,000 million, and
    /// which adds 1 to a count until that is `most`. Tells how many passes were worked out.
    fn count_to(most: i64, passes: u32) -> (Result<Vec<Odds>, Unsolved>, u64) {
        let (mut plan, calls) = (Builder::default(), Arc::new(AtomicU64::new(0)));
        let count = plan.slot(0);
        plan.repeat(passes, |plan| {
            plan.phase().updates([count]).costs(20_000_000).rule_on(&calls, move |calls, play| {
                calls.fetch_add(1, Ordering::Relaxed);
                let is_short = play.get(count) < most;
                play.add(count, is_short);
            });
        });
        plan.metric(&Arc::default(), &amount("count", "", ""), Gauge::sum([count]));
        let budget = Budget { work: 4_000_000_000, ..Budget::FULL };
        (solve(&plan.plan, budget, Control::NONE), calls.load(Ordering::Relaxed))
    }

    #[test]
    fn a_loop_that_must_outlast_the_budget_is_refused_early() {
        let (outcome, calls) = count_to(10_000, 10_000);
        // The budget would last 200 passes. After 8 of them, a trial is played ahead for 3 times the rest.
        assert!(
            matches!(outcome, Err(Unsolved::TooLarge { states: None, .. }))
                && (575..590).contains(&calls),
            "{calls}"
        );
    }

    #[test]
    fn one_that_just_fits_or_comes_to_rest_is_solved() {
        assert_eq!(count_to(10_000, 190).0.unwrap(), [[(190, 1.0)]]);
        assert_eq!(count_to(100, 10_000).0.unwrap(), [[(100, 1.0)]]);
    }

    /// Adds a d100 to a total in each of the first `rolling` of 2,000 passes, beside a count of all.
    /// The pass `n` costs about `100 * 100 n`. Tells how many were worked out.
    fn add_dice(rolling: i64, work: u64) -> (bool, u64) {
        let (mut plan, calls) = (Builder::default(), Arc::new(AtomicU64::new(0)));
        let (turn, total, die) = (plan.slot(0), plan.slot(0), plan.die(100, "roll"));
        plan.repeat(2000, |plan| {
            let phase = plan.phase().updates([turn]).changes([total]).rolls([die]).costs(1);
            phase.rule_on(&calls, move |calls, play| {
                let roll = if play.get(turn) < rolling { play.roll(die) } else { 0 };
                calls.fetch_add(u64::from(roll == 100), Ordering::Relaxed);
                play.add(total, roll);
                play.add(turn, 1);
            });
        });
        for (name, slot) in [("turn", turn), ("total", total)] {
            plan.metric(&Arc::default(), &amount(name, "", ""), Gauge::sum([slot]));
        }
        let solved = solve(&plan.plan, Budget { work, ..Budget::FULL }, Control::NONE);
        (solved.is_ok(), calls.load(Ordering::Relaxed))
    }

    #[test]
    fn a_total_that_keeps_widening_is_foreseen_and_one_that_stops_is_solved() {
        // All the passes would cost 20,000 million, and the budget lasts 1,000 of them.
        let (is_solved, passes) = add_dice(2000, 5_000_000_000);
        assert!(!is_solved && passes < 300, "{passes}");
        // The first 300 cost 450 million, and the others 30,000 each.
        assert!(add_dice(300, 1_000_000_000).0);
    }

    #[test]
    fn a_hopeless_metric_is_found_before_a_slow_one_is_finished() {
        let (mut plan, calls) = (Builder::default(), Arc::new(AtomicU64::new(0)));
        let [slow, hopeless] = [plan.slot(0), plan.slot(0)];
        plan.repeat(1000, |plan| {
            // Its 1,000 passes fit the budget, and the trial that is played ahead takes as many.
            plan.phase().updates([slow]).costs(3_000_000).rule_on(&calls, move |calls, play| {
                calls.fetch_add(1, Ordering::Relaxed);
                play.add(slow, 1);
            });
            let phase = plan.phase().updates([hopeless]).costs(20_000_000);
            phase.rule(move |play| play.add(hopeless, 1));
        });
        for (name, slot) in [("slow", slow), ("hopeless", hopeless)] {
            plan.metric(&Arc::default(), &amount(name, "", ""), Gauge::sum([slot]));
        }
        let budget = Budget { work: 4_000_000_000, ..Budget::FULL };
        assert!(solve(&plan.plan, budget, Control::NONE).is_err());
        assert!((990..1010).contains(&calls.load(Ordering::Relaxed)), "{calls:?}");
    }
}
