//! From a designer's targets to the fewest changes that meet them.
//!
//! The keys are searched first, and then the tables under each of their settings. Where no trial reads two
//! cells that may change, a table's means are sums over its cells, and [`puzzle`] finds the best without
//! playing it. Otherwise such sums only suggest tables to play.

mod cells;
mod check;
mod keys;
mod leeway;
mod obstacles;
mod pace;
mod puzzle;
mod referee;
mod search;
mod solution;
mod space;
mod survey;
mod tables;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use obstacles::Obstacle;
pub use solution::Solution;

use super::{Effort, run};
use crate::engine::Control;
use crate::engine::exact::Budget;
use crate::model::{Bounds, Error, FaultKind, Judgment, Method, Results, Verdict, mix};
use crate::scenario::Scenario;
use check::{Check, Mean};
use pace::Pace;
use referee::{Dice, Reading, Referee, figures};
use search::{Candidate, OFFERED, Search, cost};
use space::Space;
use tables::Tables;

#[derive(Clone, Copy)]
pub struct Patience {
    pub time: Duration,
    /// While a target is missed and that is not proved, go on until the time is up.
    pub persists: bool,
}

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
    /// What its table is rolled with, if nothing but that table may change.
    pub dice: Option<String>,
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

/// Checks the scenario's `[tune]`, if it has one.
pub fn validate(scenario: &Scenario) -> Result<(), Error> {
    scenario.tuning.iter().try_for_each(|_| Space::of(scenario).map(drop))
}

pub fn meets_all(results: &Results) -> bool {
    results.judgments.iter().all(|own| own.verdict == Verdict::Met)
}

/// `control` hears of each table or setting that is played. A search that is stopped gives its best so far.
pub fn tune(scenario: &Scenario, patience: Patience, control: Control) -> Result<Tuned, Error> {
    const FIRST_TRIALS: u64 = 16_384;
    let space = Space::of(scenario)?;
    let mut referee = Referee::new(scenario, &space, control)?;
    let (picks, table) = (vec![0; space.keys.len()], space.draft());
    let stage = referee.stage(&picks)?;
    let cheap = Dice::Exact(Budget { work: 20_000_000, ..Budget::FULL });
    let is_exact = scenario.method == Method::Exact || {
        referee.dice = cheap;
        referee.read_all(&stage, &table).is_ok()
    };
    let quiet = Control { progress: &|_| {}, ..control };
    let before = run(scenario, Effort::default(), quiet)?;
    if !before.finished {
        return Err(Error::stopped());
    }
    let draft = Candidate { picks, table, score: Default::default(), figures: Vec::new() };
    let dice = space
        .cells
        .as_ref()
        .filter(|_| space.keys.is_empty())
        .map(|cells| cells.board.dice.clone());
    let variant = scenario.variants[space.variant].label.clone();
    let mut tuned = Tuned {
        variant,
        dice,
        before,
        solutions: Vec::new(),
        obstacles: Vec::new(),
        ending: Ending::Proved,
        sampled: None,
        turned_exact: false,
    };
    if meets_all(&tuned.before) {
        tuned.solutions.push(Solution::of(scenario, &space, &draft, |_| Ok(tuned.before.clone()))?);
        return Ok(tuned);
    }

    // The rest of the time is for finding what is in the way.
    let start = (control.clock)();
    let [pace, last_pace] = [patience.time.mul_f64(0.85), patience.time]
        .map(|time| Pace::until(start.saturating_add(time), control));
    let (mut trials, mut near) = (FIRST_TRIALS, draft.clone());
    loop {
        // The scenario's own dice are kept for judging the winner.
        let rolled = Dice::Rolled { seed: mix(scenario.seed, trials), trials };
        referee.dice = if is_exact { Dice::Exact(Budget::FULL) } else { rolled };
        let read = |own: &Candidate| referee.read_all(&referee.stage(&own.picks)?, &own.table);
        let (first, checks) = match read(&draft).and_then(|first| Ok((first, read(&near)?))) {
            Ok((first, _)) if is_exact => (first, referee.checks.clone()),
            Ok((first, near)) => {
                (first, with_margins(&referee.checks, &near, trials, scenario.trials))
            }
            Err(_) if !tuned.solutions.is_empty() => break,
            Err(error) => return Err(error),
        };
        let mut search =
            Search::new(&referee, checks, &pace, scenario.seed, patience.persists, figures(&first));
        search.play(None, &[(near.picks.clone(), near.table.clone())]);
        let is_whole = explore(&mut search) && is_exact;
        tuned.sampled = (!is_exact).then_some(trials);
        tuned.ending = match () {
            _ if control.is_stopped() => Ending::Stopped,
            _ if search.is_proved && is_exact => Ending::Proved,
            _ if pace.was_cut() => Ending::OutOfTime,
            _ => Ending::Settled,
        };
        let obstacles = if search.best().is_met() {
            Vec::new()
        } else {
            obstacles::find(&search, is_whole, &last_pace)
        };
        tuned.confirm(scenario, &search, quiet)?;
        let results = &tuned.solutions[0].results;
        tuned.obstacles =
            obstacles.into_iter().filter_map(|own| judged(own, scenario, results)).collect();

        // More trials help only where the noise was in the way.
        near = search.tried[0].clone();
        let was_near = referee.checks.iter().zip(&search.checks).all(|(own, narrowed)| {
            let margin = |bound: fn(Bounds) -> Option<f64>| {
                bound(own.bounds).zip(bound(narrowed.bounds)).map_or(0.0, |(a, b)| (a - b).abs())
            };
            own.value(&near.figures).is_some_and(|value| {
                own.bounds.gap(value, value) <= margin(|own| own.min).max(margin(|own| own.max))
            })
        });
        if is_exact
            || meets_all(results)
            || !was_near
            || trials >= scenario.trials
            || pace.is_over()
        {
            break;
        }
        trials *= 4;
    }
    Ok(tuned)
}

/// Tells whether it came to every setting of the keys, and has the right sums of each.
fn explore(search: &mut Search) -> bool {
    let settings = keys::search(search);
    let mut is_whole = search.is_proved;
    if let Some(cells) = &search.referee.space.cells {
        let persists = std::mem::replace(&mut search.persists, false);
        // Each setting has its turn before any takes the rest of the time.
        for (picks, is_last) in
            settings.iter().map(|own| (own, false)).chain(settings.first().map(|own| (own, true)))
        {
            let best = search.best();
            if is_last && (!persists || best.is_met() || search.is_proved) {
                break;
            } else if !best.is_met() || cost(picks).changes + 1 < best.changes {
                search.persists = is_last;
                let picks = if is_last { &search.tried[0].picks.clone() } else { picks };
                search.is_proved &= !search.pace.is_over()
                    && Tables::of(search, picks).and_then(|mut own| own.search(&cells.leeway))
                        == Some(true);
            }
        }
        is_whole &= search.exhausted
            + search.surveys.iter().filter(|(_, own)| own.is_linear).count()
            >= settings.len();
        search.is_proved &= !search.pace.was_cut();
        if search.best().is_met() {
            let picks = search.tried[0].picks.clone();
            Tables::of(search, &picks).and_then(|mut own| own.vary());
            if cost(&picks).changes > 0 && search.solutions().len() < OFFERED {
                Tables::of(search, &vec![0; picks.len()])
                    .and_then(|mut own| own.offer(&cells.leeway));
            }
        }
    } else {
        search.is_proved &= !search.pace.was_cut();
    }
    is_whole && !search.pace.was_cut()
}

impl Tuned {
    /// Runs the search's solutions as their files would be run.
    fn confirm(
        &mut self,
        scenario: &Scenario,
        search: &Search,
        control: Control,
    ) -> Result<(), Error> {
        let (was_stopped, space) = (control.is_stopped(), search.referee.space);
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
        Ok(())
    }
}

/// Narrows the bounds by the noise of a search of `trials`, and of the run of `last_trials` that will judge it.
fn with_margins(checks: &[Check], near: &[Reading], trials: u64, last_trials: u64) -> Vec<Check> {
    let (figures, spreads) =
        (figures(near), Vec::from_iter(near.iter().flat_map(|own| own.spreads.clone())));
    let errors = 2.0 / (trials as f64).sqrt() + 3.0 / (last_trials as f64).sqrt();
    let narrowed = |check: &Check| {
        let (Mean { over, under }, Bounds { min, max }) = (check.mean, check.bounds);
        let of_quotient = |under: usize| {
            (spreads[over] + (figures[over] / figures[under]).abs() * spreads[under])
                / figures[under].abs()
        };
        let room = max.zip(min).map_or(f64::INFINITY, |(max, min)| 0.4 * (max - min));
        // Cases share dice, so a trend has little noise.
        let spread = Some(under.map_or(spreads[over], of_quotient))
            .filter(|own| own.is_finite() && check.earlier.is_none());
        let margin = (errors * spread.unwrap_or(0.0)).min(room);
        Check {
            bounds: Bounds { min: min.map(|own| own + margin), max: max.map(|own| own - margin) },
            ..check.clone()
        }
    };
    checks.iter().map(narrowed).collect()
}

fn judged(
    obstacle: Obstacle<Check>,
    scenario: &Scenario,
    results: &Results,
) -> Option<Obstacle<Judgment>> {
    let judgment = |check: &Check| {
        // The results have a pooled case after each group of named ones.
        let case = check.case
            + check
                .case
                .checked_div(scenario.cases.weights().len())
                .filter(|_| results.named_cases)
                .unwrap_or(0);
        let target = &scenario.expectations[check.target].target;
        results.judgments.iter().find(|own| own.case == case && own.target == *target).cloned()
    };
    let targets = obstacle.targets.iter().map(judgment).collect::<Option<_>>()?;
    Some(Obstacle { targets, nearest: obstacle.nearest, is_proved: obstacle.is_proved })
}
