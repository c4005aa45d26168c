//! Has a run moved from its baseline?

mod absence;
mod pair;
mod snapshot;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::stats;
use pair::{Event, Pair, ROUNDING};

pub use absence::Absences;
pub use pair::{Aspect, Observed};
pub use snapshot::{Dice, Key, Series, Snapshot, case_label};

/// How two runs stand to each other, which decides what counts as a change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    BothExact,
    SameDice,
    OneExact,
    /// One seed and different trials: the longer run begins with the shorter.
    Overlapping,
    Independent,
}

impl Relation {
    pub fn of(before: Option<Dice>, after: Option<Dice>) -> Relation {
        match (before, after) {
            (None, None) => Relation::BothExact,
            (Some(a), Some(b)) if a == b => Relation::SameDice,
            (Some(a), Some(b)) if (a.version, a.seed) == (b.version, b.seed) => {
                Relation::Overlapping
            }
            (Some(_), Some(_)) => Relation::Independent,
            _ => Relation::OneExact,
        }
    }

    pub fn is_noisy(self) -> bool {
        !matches!(self, Relation::BothExact | Relation::SameDice)
    }
}

/// What it takes to be drift.
#[derive(Clone, Copy, Debug)]
pub struct Standard {
    /// The chance of any false alarm in this comparison.
    pub alpha: f64,
    /// A change in a probability of no more than this is let pass.
    pub tolerance: f64,
}

/// A distribution that moved, by the aspect of it that moved most.
#[derive(Clone, Debug)]
pub struct Move {
    pub key: Key,
    pub aspect: Aspect,
    /// Before and after.
    pub readings: [Observed; 2],
    /// For an amount, unless the mean is itself the aspect.
    pub means: Option<[Observed; 2]>,
    /// An exact baseline gives the outcome no chance, so no tolerance lets it pass.
    pub is_ruled_out: bool,
    /// The change in probability, or of a mean as a share of the metric's range.
    size: f64,
}

/// The smallest change in a probability that a noisy comparison sees 95 times in 100.
#[derive(Clone, Debug)]
pub struct Sensitivity {
    pub usual: f64,
    /// The question with the fewest trials, if its `given` leaves it much worse off.
    pub weakest: Option<(Key, f64)>,
}

#[derive(Debug)]
pub struct Drift {
    pub relation: Relation,
    pub standard: Standard,
    /// How many distributions both runs have.
    pub compared: usize,
    /// How many of them changed, but within the tolerance.
    pub tolerated: usize,
    /// The largest first.
    pub moves: Vec<Move>,
    pub gone: Absences,
    pub new: Absences,
    /// `None` if there is no noise.
    pub sensitivity: Option<Sensitivity>,
}

impl Drift {
    pub fn is_found(&self) -> bool {
        !self.moves.is_empty() || !self.gone.is_empty()
    }
}

/// `is_asked` tells whether the run was asked for a series, which has otherwise not gone.
pub fn compare(
    baseline: &Snapshot,
    run: &Snapshot,
    is_asked: impl Fn(&Key) -> bool,
    standard: Standard,
) -> Drift {
    let relation = Relation::of(baseline.dice, run.dice);
    let trials = [baseline, run].map(|side| side.dice.map(|dice| dice.trials));
    let asked = baseline.series.iter().filter(|series| is_asked(&series.key)).enumerate();
    let mut as_spelt: HashMap<_, _> = asked.map(|own| (&own.1.key, own)).collect();
    let exact: Vec<_> = run.series.iter().map(|after| as_spelt.remove(&after.key)).collect();
    // The rest may have been respelt.
    let mut rest: Vec<_> = as_spelt.into_values().collect();
    rest.sort_by_key(|&(place, _)| std::cmp::Reverse(place));
    let mut unmatched: HashMap<_, Vec<_>> = HashMap::new();
    rest.into_iter().for_each(|own| unmatched.entry(own.1.key.identity()).or_default().push(own));
    let (mut pairs, mut new) = (Vec::new(), Vec::new());
    for (after, before) in run.series.iter().zip(exact) {
        match before.or_else(|| unmatched.get_mut(&after.key.identity())?.pop()) {
            Some((_, before)) => pairs.push(Pair { series: [before, after], trials, relation }),
            None => new.push(&after.key),
        }
    }
    let mut gone: Vec<_> = unmatched.into_values().flatten().collect();
    gone.sort_by_key(|&(place, _)| place);
    let gone: Vec<&Key> = gone.iter().map(|(_, series)| &series.key).collect();

    // Bonferroni's bound holds however the tests depend on one another.
    let level = relation.is_noisy().then(|| standard.alpha / count_tests(&pairs).max(1) as f64);
    let judge = |pair| judge(pair, level, standard.tolerance);
    let changed: Vec<Option<Move>> = pairs.par_iter().filter_map(judge).collect();
    let tolerated = changed.iter().filter(|change| change.is_none()).count();
    let mut moves: Vec<Move> = changed.into_iter().flatten().collect();
    moves.sort_by_key(|own| std::cmp::Reverse(rank(own.size)));
    Drift {
        relation,
        standard,
        compared: pairs.len(),
        tolerated,
        moves,
        gone: Absences::of(&gone, &run.series),
        new: Absences::of(&new, &baseline.series),
        sensitivity: level.map(|level| sensitivity(&pairs, trials, level, standard.tolerance)),
    }
}

/// Sizes that differ only by rounding keep their order.
fn rank(size: f64) -> u64 {
    (size / ROUNDING).round() as u64
}

fn count_tests(pairs: &[Pair]) -> usize {
    let mut asked = HashSet::new();
    let count = |pair: &Pair| {
        let is_new = |event: &&Event| {
            let print = event.fingerprint().filter(|_| pair.relation == Relation::Independent);
            print.is_none_or(|print| asked.insert(print))
        };
        pair.events().iter().filter(is_new).count() + usize::from(pair.mean_test().is_some())
    };
    pairs.iter().map(count).sum()
}

/// `None` if nothing changed, and `Some(None)` if nothing did by more than the tolerance.
fn judge(pair: &Pair, level: Option<f64>, tolerance: f64) -> Option<Option<Move>> {
    let matters = |size: f64| tolerance == 0.0 || size > tolerance + ROUNDING;
    let mut events = pair.events();
    events.retain(|event| pair.is_ruled_out(event) || pair.is_real(event, level.unwrap_or(0.0)));
    let mean = level.and_then(|level| pair.mean_test().filter(|&(p_value, _)| p_value <= level));
    if events.is_empty() && mean.is_none() {
        return None;
    }
    events.retain(|event| pair.is_ruled_out(event) || matters(event.size()));
    let key = pair.series[1].key.clone();
    let Some(event) = events.iter().rev().max_by_key(|event| rank(event.size())) else {
        let (aspect, moved) =
            (Aspect::Mean, mean.filter(|&(_, size)| matters(size)).zip(pair.means()));
        return Some(moved.map(|((_, size), readings)| Move {
            key,
            aspect,
            readings,
            means: None,
            is_ruled_out: false,
            size,
        }));
    };
    Some(Some(Move {
        key,
        aspect: event.aspect,
        readings: pair.read(event),
        means: pair.means().filter(|_| !pair.series[1].is_chance),
        is_ruled_out: pair.is_ruled_out(event),
        size: event.size(),
    }))
}

fn sensitivity(
    pairs: &[Pair],
    trials: [Option<u64>; 2],
    level: f64,
    tolerance: f64,
) -> Sensitivity {
    const MUCH_WORSE: f64 = 1.2;
    let seen = |noise| stats::smallest_seen(level, tolerance, noise);
    let usual = seen(trials.iter().flatten().map(|&trials| 1.0 / trials as f64).sum());
    let asked = pairs.iter().filter(|pair| pair.series.iter().any(|series| series.holds > 0.0));
    let noisiest = asked.max_by(|a, b| a.noise().total_cmp(&b.noise()));
    let weakest = noisiest.map(|pair| (pair.series[1].key.clone(), seen(pair.noise())));
    Sensitivity { usual, weakest: weakest.filter(|&(_, change)| change > MUCH_WORSE * usual) }
}
