//! Tells early that a long loop will outlast the budget.

use super::layer::{Solver, Total};
use super::slice::{Action, Stage};
use crate::engine::explore;
use crate::model::{Dice, Die, mix};

/// Less work than this is done before anyone has waited.
const PATIENCE: u64 = 200_000_000;

impl Solver<'_> {
    /// Called as the pass `number` begins; `last` is as in `Stage::Pass`. It is hopeless if passes
    /// are getting no cheaper, and those that are sure to follow would take twice the work `left`.
    pub fn is_hopeless(&mut self, number: u32, last: usize, left: u64) -> bool {
        let (work, end) = (self.work, self.slice.stages.len() - last);
        let pace = self.paces.entry(last).or_default();
        let cost = work - std::mem::replace(&mut pace.began, work);
        let before = std::mem::replace(&mut pace.cost, cost);
        if number < 2 || cost < before || work < PATIENCE.max(pace.next_look) {
            return false;
        }
        pace.next_look = work + work / 2;
        let enough = (2 * left).checked_div(cost).unwrap_or(u64::MAX);
        enough < (end - self.stage) as u64 && self.lively_passes(end, enough) > enough
    }

    /// Plays one trial on from the likeliest state, and counts, to just past `enough`, the passes in
    /// which it takes some metric further than before. A loop cannot come to rest while that goes on.
    fn lively_passes(&self, end: usize, enough: u64) -> u64 {
        let likeliest =
            (0..self.chances.len()).max_by(|&a, &b| self.chances[a].total_cmp(&self.chances[b]));
        let mut state = self.shared.clone();
        for (slot, &value) in self.columns.iter().zip(self.states.row(likeliest.unwrap_or(0))) {
            state[slot.index()] = value;
        }
        let running = self.totals.iter().filter(|(.., total)| matches!(total, Total::Running(_)));
        // Each with what has been added to it, and the furthest that this has been from 0.
        let mut totals: Vec<_> = running.map(|&(slots, ..)| (slots, 0_i64, 0)).collect();
        let (own_last, mut dice, mut lively) = (self.slice.stages.len() - end, Scout(0), 0);
        for stage in &self.slice.stages[self.stage..end] {
            match stage {
                _ if lively > enough => break,
                Stage::Clear(slots) => slots.iter().for_each(|slot| state[slot.index()] = 0),
                Stage::Pass { last, .. } if *last == own_last => {
                    lively += u64::from(
                        totals.iter().any(|&(_, added, furthest)| added.abs() > furthest),
                    );
                    totals
                        .iter_mut()
                        .for_each(|(_, added, furthest)| *furthest = added.abs().max(*furthest));
                }
                Stage::Pass { .. } => {}
                Stage::Move(own, _) => {
                    let Action::Phase(index) = own.action else { break };
                    for (slot, by) in
                        explore::changes(&self.plan.program.phases[index], &mut state, &mut dice)
                    {
                        state[slot.index()] += by;
                        totals
                            .iter_mut()
                            .filter(|own| own.0.contains(&slot))
                            .for_each(|own| own.1 += by);
                    }
                }
            }
        }
        lively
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
        // The budget would last 200 passes. The trial that is played ahead takes about 380.
        assert!(
            matches!(outcome, Err(Unsolved::TooLarge { .. })) && (380..410).contains(&calls),
            "{calls}"
        );
    }

    #[test]
    fn one_that_just_fits_or_comes_to_rest_is_solved() {
        assert_eq!(count_to(10_000, 190).0.unwrap(), [[(190, 1.0)]]);
        assert_eq!(count_to(100, 10_000).0.unwrap(), [[(100, 1.0)]]);
    }
}
