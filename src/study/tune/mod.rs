//! From a designer's targets to the fewest changes that meet them.
//!
//! The keys are searched first, and then the tables under each of their settings. Where no trial reads two
//! cells that may change, a table's means are sums over its cells, and [`puzzle`] finds the best without
//! playing it. Otherwise such sums only suggest tables to play.

mod cells;
mod check;
mod key;
mod leeway;
mod noise;
mod obstacles;
mod outcome;
mod pace;
mod puzzle;
mod referee;
mod search;
mod settings;
mod solution;
mod space;
mod survey;
mod tables;

use std::time::Duration;

pub use obstacles::Obstacle;
pub use outcome::{Ending, Tuned, meets_all};
pub use solution::Solution;

use super::{Effort, run};
use crate::engine::Control;
use crate::engine::exact::Budget;
use crate::model::{Error, Method, mix};
use crate::scenario::Scenario;
use leeway::Leeway;
use pace::Pace;
use referee::{Dice, Referee, figures};
use search::{Candidate, OFFERED, Search, cost};
use space::{Picks, Space};
use tables::Tables;

const FIRST_TRIALS: u64 = 16_384;
/// Of the time. The rest is for finding what is in the way.
const SEARCHING: f64 = 0.85;

#[derive(Clone, Copy)]
pub struct Patience {
    pub time: Duration,
    /// While a target is missed and that is not proved, go on until the time is up.
    pub persists: bool,
}

/// Checks the scenario's `[tune]`, if it has one.
pub fn validate(scenario: &Scenario) -> Result<(), Error> {
    scenario.tuning.iter().try_for_each(|_| Space::of(scenario).map(drop))
}

/// `control` hears of each case that is played. A search that is stopped gives its best so far.
pub fn tune(scenario: &Scenario, patience: Patience, control: Control) -> Result<Tuned, Error> {
    let space = Space::of(scenario)?;
    let quiet = Control { progress: &|_| {}, ..control };
    let mut tuned = Tuned::new(scenario, &space, run(scenario, Effort::default(), quiet)?);
    let draft = Candidate {
        picks: vec![0; space.keys.len()],
        table: space.draft(),
        ..Candidate::default()
    };
    if !tuned.before.finished {
        return Err(Error::stopped());
    } else if meets_all(&tuned.before) {
        tuned.solutions.push(Solution::of(scenario, &space, &draft, |_| Ok(tuned.before.clone()))?);
        return Ok(tuned);
    }

    let mut referee = Referee::new(scenario, &space, Dice::Exact(Budget::CHEAP), control)?;
    let is_exact =
        scenario.method == Method::Exact || referee.play(&draft.picks, &draft.table).is_ok();
    let start = (control.clock)();
    let [pace, last_pace] = [patience.time.mul_f64(SEARCHING), patience.time]
        .map(|time| Pace::until(start.saturating_add(time), control));
    let mut best = draft.clone();
    for trials in (0..).map(|round| FIRST_TRIALS << (2 * round)) {
        // The scenario's own dice are kept for judging the winner.
        let rolled = Dice::Rolled { seed: mix(scenario.seed, trials), trials };
        referee.dice = if is_exact { Dice::Exact(Budget::FULL) } else { rolled };
        let (first, near) = match [&draft, &best].map(|own| referee.play(&own.picks, &own.table)) {
            [Ok(first), Ok(near)] => (first, near),
            _ if !tuned.solutions.is_empty() => break,
            [Err(error), _] | [_, Err(error)] => return Err(error),
        };
        tuned.sampled = (!is_exact).then_some(trials);
        let checks = match tuned.sampled {
            Some(trials) => noise::with_margins(&referee.checks, &near, trials, scenario.trials),
            None => referee.checks.clone(),
        };
        let mut search =
            Search::new(&referee, checks, &pace, scenario.seed, patience.persists, figures(&first));
        search.play(None, &[(best.picks, best.table)]);
        let is_whole = explore(&mut search) && is_exact;
        best = search.tried[0].clone();
        let obstacles = if best.score.is_met() {
            Vec::new()
        } else {
            obstacles::find(&search, is_whole, &last_pace)
        };
        tuned.ending = match () {
            _ if control.is_stopped() => Ending::Stopped,
            _ if search.is_proved && is_exact => Ending::Proved,
            _ if pace.was_cut() => Ending::OutOfTime,
            _ => Ending::Settled,
        };
        tuned.confirm(&search, obstacles, quiet)?;

        let is_noisy = !is_exact
            && trials < scenario.trials
            && noise::is_within_noise(&referee.checks, &search.checks, &best.figures);
        if !is_noisy || meets_all(&tuned.solutions[0].results) || pace.is_over() {
            break;
        }
    }
    Ok(tuned)
}

/// Tells whether it came to every setting of the keys, and knows the figures of every table under each.
fn explore(search: &mut Search) -> bool {
    let settings = settings::search(search);
    let (mut is_whole, cells) = (search.is_proved, search.referee.space.cells.as_ref());
    if let Some(cells) = cells {
        search_tables(search, &settings, &cells.leeway);
        let linear = search.surveys.iter().filter(|(_, own)| own.is_linear).count();
        is_whole &= search.exhausted + linear >= settings.len();
    }
    let was_cut = search.pace.was_cut();
    search.is_proved &= !was_cut;
    if let Some(cells) = cells.filter(|_| search.best().is_met()) {
        let picks = search.tried[0].picks.clone();
        Tables::of(search, &picks).and_then(|mut own| own.vary());
        if cost(&picks).changes > 0 && search.solutions().len() < OFFERED {
            Tables::of(search, &vec![0; picks.len()]).and_then(|mut own| own.offer(&cells.leeway));
        }
    }
    is_whole && !was_cut
}

/// Each setting has its turn before the best takes the rest of the time.
fn search_tables(search: &mut Search, settings: &[Picks], leeway: &Leeway) {
    let under = |search: &mut Search, picks: &Picks| {
        let is_proved = !search.pace.is_over()
            && Tables::of(search, picks).and_then(|mut own| own.search(leeway)) == Some(true);
        search.is_proved &= is_proved;
    };
    let persists = std::mem::replace(&mut search.persists, false);
    for picks in settings {
        if !search.best().is_met() || cost(picks).changes + 1 < search.best().changes {
            under(search, picks);
        }
    }
    if persists && !search.best().is_met() && !search.is_proved {
        search.persists = true;
        under(search, &search.tried[0].picks.clone());
    }
}
