//! What a search found, once its solutions have been run as their files would be.

use std::sync::atomic::AtomicBool;

use super::check::Check;
use super::obstacles::Obstacle;
use super::search::Search;
use super::solution::Solution;
use super::space::Space;
use crate::engine::Control;
use crate::model::{Error, FaultKind, Judgment, Method, Results, Verdict};
use crate::scenario::Scenario;
use crate::study::{Effort, run};
use crate::table::BoardRow;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Nothing that may be changed does better.
    Proved,
    /// The search found nothing better.
    Settled,
    OutOfTime,
    Stopped,
}

pub struct Tuned {
    /// The variant's name, as it was typed.
    pub variant: String,
    /// What its table is rolled with, if each of its rolls may change, and no key.
    pub dice: Option<String>,
    /// Some row of that table is for several rolls, which change as one.
    pub has_ranges: bool,
    pub before: Results,
    /// The best first. Any after it meet every target.
    pub solutions: Vec<Solution>,
    /// As the best solution's results judge them.
    pub obstacles: Vec<Obstacle<Judgment>>,
    pub ending: Ending,
    /// The trials for each candidate, unless the search had exact odds.
    pub sampled: Option<u64>,
    /// The solutions ask for exact odds, which the scenario did not.
    pub turned_exact: bool,
}

pub fn meets_all(results: &Results) -> bool {
    results.judgments.iter().all(|own| own.verdict == Verdict::Met)
}

impl Tuned {
    pub(super) fn new(scenario: &Scenario, space: &Space, before: Results) -> Tuned {
        let is_range = |row: &BoardRow| row.played.printed().from < row.played.printed().to;
        let has_ranges =
            space.cells.as_ref().is_some_and(|own| own.board.rows.iter().any(is_range));
        let has_all_rolls =
            !has_ranges && scenario.tuning.as_ref().is_some_and(|own| own.rolls.is_none());
        let cells = space.cells.as_ref().filter(|_| space.keys.is_empty() && has_all_rolls);
        Tuned {
            variant: scenario.variants[space.variant].label.clone(),
            dice: cells.map(|own| own.board.dice.clone()),
            has_ranges,
            before,
            solutions: Vec::new(),
            obstacles: Vec::new(),
            ending: Ending::Proved,
            sampled: None,
            turned_exact: false,
        }
    }

    /// Takes the search's solutions, and runs them even if it was stopped.
    pub(super) fn confirm(
        &mut self,
        search: &Search,
        obstacles: Vec<Obstacle<Check>>,
        control: Control,
    ) -> Result<(), Error> {
        let (was_stopped, scenario, space) =
            (control.is_stopped(), search.referee.scenario, search.referee.space);
        let control = Control { stop: &AtomicBool::new(false), ..control };
        let play = |scenario: &Scenario| run(scenario, Effort::default(), control);
        let mut candidates = search.solutions();
        candidates.truncate(if was_stopped { 1 } else { usize::MAX });
        let all = |scenario| {
            candidates
                .iter()
                .map(|own| Solution::of(scenario, space, own, play))
                .collect::<Result<Vec<_>, _>>()
        };
        self.solutions = all(scenario)?;
        let is_unsure = |own: &Solution| {
            own.results.judgments.iter().any(|own| own.verdict == Verdict::TooClose)
                || (search.best().is_met() && !meets_all(&own.results))
        };
        if self.sampled.is_none()
            && scenario.method != Method::Exact
            && self.solutions.iter().any(is_unsure)
        {
            let mut exact = scenario.clone();
            exact.method = Method::Exact;
            match all(&exact).and_then(|solutions| Ok((solutions, play(&exact)?))) {
                Ok(both) => ((self.solutions, self.before), self.turned_exact) = (both, true),
                Err(error) if error.is(FaultKind::TooLarge) => {}
                Err(error) => return Err(error),
            }
        }
        if self.solutions.iter().any(|own| meets_all(&own.results)) {
            self.solutions.retain(|own| meets_all(&own.results));
        } else {
            self.solutions.truncate(1);
        }
        let results = &self.solutions[0].results;
        // What a search that was cut short did not come to is no obstacle.
        let was_cut = matches!(self.ending, Ending::OutOfTime | Ending::Stopped);
        let obstacles = obstacles.into_iter().filter(|own| own.is_proved || !was_cut);
        self.obstacles = obstacles.filter_map(|own| judged(own, scenario, results)).collect();
        Ok(())
    }
}

fn judged(
    obstacle: Obstacle<Check>,
    scenario: &Scenario,
    results: &Results,
) -> Option<Obstacle<Judgment>> {
    let judgment = |check: &Check| {
        // The results have a pooled case after each group of named ones.
        let case =
            check.case + if results.named_cases { check.case / scenario.cases.group() } else { 0 };
        let target = &scenario.expectations[check.target].target;
        results.judgments.iter().find(|own| own.case == case && own.target == *target).cloned()
    };
    let targets = obstacle.targets.iter().map(judgment).collect::<Option<_>>()?;
    Some(Obstacle { targets, nearest: obstacle.nearest, is_proved: obstacle.is_proved })
}
