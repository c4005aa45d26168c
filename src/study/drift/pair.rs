//! One distribution before and after, and the questions that are asked of it.

use std::collections::BTreeMap;

use super::Relation;
use super::snapshot::Series;
use crate::model::{Histogram, Kind, Possible, Share};
use crate::stats::{self, YesNo};

/// Probabilities this close are equal, so that another machine's arithmetic passes.
pub const ROUNDING: f64 = 1e-12;

/// What is compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// The chance that a yes-or-no metric is yes.
    Happens,
    Equals(i64),
    AtLeast(i64),
    /// The chance that a question's `given` holds.
    Given,
    Mean,
}

/// An aspect as one run found it.
#[derive(Clone, Copy, Debug)]
pub struct Observed {
    pub value: f64,
    pub std_error: f64,
    pub interval: (f64, f64),
    /// `None` if exact.
    pub trials: Option<u64>,
}

/// The weight with an event and without it: trials if sampled, and probability if exact. Each is
/// summed apart, so that neither loses its digits when the other is nearly all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Split {
    with: f64,
    without: f64,
}

impl Split {
    fn total(self) -> f64 {
        self.with + self.without
    }

    fn chance(self) -> f64 {
        self.with / self.total()
    }

    fn opposite(self) -> Split {
        Split { with: self.without, without: self.with }
    }

    /// A pooled case has fractions of trials, which are rounded toward the `other` side's chance.
    fn tally(self, other: Split) -> YesNo {
        let (with, without) = match self.chance() > other.chance() {
            true => (self.with.floor(), self.without.ceil()),
            false => (self.with.ceil(), self.without.floor()),
        };
        (with as u64, without as u64)
    }
}

/// An event in both runs.
#[derive(Clone, Copy, Debug)]
pub struct Event {
    pub aspect: Aspect,
    splits: [Split; 2],
}

impl Event {
    pub fn size(&self) -> f64 {
        (self.splits[1].chance() - self.splits[0].chance()).abs()
    }

    /// Variants that share dice, and metrics that mean the same, ask one question many times.
    /// Equal counts show that, where they are too large to be equal by chance.
    pub fn fingerprint(&self) -> Option<[u64; 4]> {
        const LARGE: f64 = 10_000.0;
        let [before, after] = self.rarer_way();
        let counts = [before.with, before.without, after.with, after.without];
        counts.iter().all(|&count| count >= LARGE).then(|| counts.map(f64::to_bits))
    }

    fn rarer_way(&self) -> [Split; 2] {
        if self.splits[0].chance() > 0.5 { self.splits.map(Split::opposite) } else { self.splits }
    }
}

/// A series in the baseline and in the run.
pub struct Pair<'a> {
    pub series: [&'a Series; 2],
    /// Of each whole run; `None` if exact.
    pub trials: [Option<u64>; 2],
    pub relation: Relation,
}

impl Pair<'_> {
    /// Each value and each tail, none of them twice, and how often the question is asked at all.
    pub fn events(&self) -> Vec<Event> {
        let mut events = Vec::new();
        if self.series.iter().any(|series| series.holds < 1.0) {
            let split = |side| {
                let with = self.weight(side);
                Split { with, without: self.trials[side].map_or(1.0, |all| all as f64) - with }
            };
            events.push(Event { aspect: Aspect::Given, splits: [0, 1].map(split) });
        }
        let values = self.values();
        let mut from = vec![[0.0; 2]; values.len() + 1];
        for (at, (_, weights)) in values.iter().enumerate().rev() {
            from[at] = [0, 1].map(|side| from[at + 1][side] + weights[side]);
        }
        let is_chance = self.series[1].is_chance && values.iter().map(|own| own.0).eq([0, 1]);
        let mut below = [0.0; 2];
        for (at, &(value, weights)) in values.iter().enumerate() {
            // Of two values, either tells all.
            if values.len() > 2 || at == 1 {
                let split =
                    |s: usize| Split { with: weights[s], without: below[s] + from[at + 1][s] };
                let aspect = if is_chance { Aspect::Happens } else { Aspect::Equals(value) };
                events.push(Event { aspect, splits: [0, 1].map(split) });
            }
            if at > 1 && at + 1 < values.len() {
                let split = |side: usize| Split { with: from[at][side], without: below[side] };
                events.push(Event { aspect: Aspect::AtLeast(value), splits: [0, 1].map(split) });
            }
            below = [0, 1].map(|side| below[side] + weights[side]);
        }
        events
    }

    /// Whether the run has something that an exact baseline says cannot happen.
    pub fn is_ruled_out(&self, event: &Event) -> bool {
        let [before, after] = event.splits;
        // That `given` fails is found by subtraction, which rounds.
        let can_fail = event.aspect == Aspect::Given || before.without > 0.0;
        self.trials[0].is_none()
            && (before.with == 0.0 && after.with > 0.0 || !can_fail && after.without > 0.0)
    }

    /// Whether the event's change is more than rounding, and than noise at this `level`.
    pub fn is_real(&self, event: &Event, level: f64) -> bool {
        if self.relation == Relation::SameDice && !self.is_pooled() {
            return event.size() > 0.0;
        }
        event.size() > ROUNDING && (!self.relation.is_noisy() || self.p_value(event) <= level)
    }

    fn p_value(&self, event: &Event) -> f64 {
        let [before, after] = event.rarer_way();
        let (old, new) = (before.tally(after), after.tally(before));
        match self.trials {
            [None, _] => stats::binomial_test(new, before.chance()),
            [_, None] => stats::binomial_test(old, after.chance()),
            [old_trials, new_trials] if self.overlaps() => {
                // The longer run began with the shorter, so only the rest of it is a second sample.
                let (short, long) = if old_trials < new_trials { (old, new) } else { (new, old) };
                let rest = long.0.checked_sub(short.0).zip(long.1.checked_sub(short.1));
                rest.map_or(0.0, |rest| stats::fisher_test(short, rest))
            }
            _ => stats::fisher_test(old, new),
        }
    }

    /// The p-value of the change in the mean, and that change as a share of the metric's range.
    /// `None` if the mean is not to be tested.
    pub fn mean_test(&self) -> Option<(f64, f64)> {
        let values = self.values();
        let [(least, _), _, .., (most, _)] = values[..] else { return None };
        let weights = [0, 1].map(|side| self.weight(side));
        let chance = |own: [f64; 2]| match self.trials {
            [None, _] => own[0] / weights[0],
            [_, None] => own[1] / weights[1],
            _ => (own[0] + own[1]) / (weights[0] + weights[1]),
        };
        let place = |value: i64| value.abs_diff(least) as f64 / most.abs_diff(least) as f64;
        let mix: Vec<_> = values.iter().map(|&(value, own)| (place(value), chance(own))).collect();
        let gaps =
            values.iter().map(|&(v, own)| place(v) * (own[1] / weights[1] - own[0] / weights[0]));
        let gap: f64 = gaps.sum();
        let (mut noise, mut fewest) = (self.noise(), self.samples().fold(f64::INFINITY, f64::min));
        if self.overlaps() {
            noise = (1.0 / weights[0] - 1.0 / weights[1]).abs();
            fewest = fewest.min((weights[0] - weights[1]).abs());
        }
        stats::mean_test(&mix, gap, noise, fewest).map(|p_value| (p_value, gap.abs()))
    }

    /// The variance of a difference between independent runs, for a trial's variance of 1.
    pub fn noise(&self) -> f64 {
        self.samples().map(|trials| 1.0 / trials).sum()
    }

    pub fn read(&self, event: &Event) -> [Observed; 2] {
        [0, 1].map(|side| {
            let (split, value) = (event.splits[side], event.splits[side].chance());
            let (with, without) = (split.with.round() as u64, split.without.round() as u64);
            let histogram = self.trials[side].map(|_| Histogram(vec![(0, without), (1, with)]));
            let estimate = histogram
                .and_then(|counts| stats::estimate(Kind::Chance, &counts, Possible::YES_OR_NO));
            Observed {
                value,
                std_error: estimate.and_then(|estimate| estimate.std_error).unwrap_or(0.0),
                interval: estimate.and_then(|estimate| estimate.interval).unwrap_or((value, value)),
                trials: self.trials[side].map(|_| with + without),
            }
        })
    }

    /// `None` unless both runs have a mean.
    pub fn means(&self) -> Option<[Observed; 2]> {
        let mean = |side: usize| {
            // Distances between a stored file's values could overflow as whole numbers.
            let weighed = |of: &dyn Fn(f64) -> f64| -> f64 {
                let shares = self.series[side].shares.iter();
                shares.map(|share| share.probability * of(share.value as f64)).sum()
            };
            let value = weighed(&|own| own);
            let trials = self.trials[side].map(|_| self.weight(side));
            let variance = trials.map_or(0.0, |all| weighed(&|own| (own - value).powi(2)) / all);
            let (std_error, trials) = (variance.sqrt(), trials.map(|all| all.round() as u64));
            Observed { value, std_error, interval: stats::interval(value, std_error), trials }
        };
        self.has_values().then(|| [0, 1].map(mean))
    }

    fn has_values(&self) -> bool {
        self.series.iter().all(|series| !series.shares.is_empty())
    }

    fn is_pooled(&self) -> bool {
        self.series[1].is_pooled
    }

    /// Pooled runs are taken as independent, which only makes their tests more cautious.
    fn overlaps(&self) -> bool {
        self.relation == Relation::Overlapping && !self.is_pooled()
    }

    /// The trials that count, on each side that is sampled.
    fn samples(&self) -> impl Iterator<Item = f64> {
        (0..2).filter(|&side| self.trials[side].is_some()).map(|side| self.weight(side))
    }

    /// The trials that count, or their probability. A pooled case is taken as one sample of that
    /// size: however its cases share dice, it varies no more than one.
    fn weight(&self, side: usize) -> f64 {
        let holds = self.series[side].holds;
        match self.trials[side] {
            Some(trials) if self.is_pooled() => holds * trials as f64,
            Some(trials) => (holds * trials as f64).round(),
            None => holds,
        }
    }

    /// Each value of either run, in rising order, with its weight in both.
    fn values(&self) -> Vec<(i64, [f64; 2])> {
        let mut values: BTreeMap<i64, [f64; 2]> = BTreeMap::new();
        for side in (0..2).filter(|_| self.has_values()) {
            let all = self.weight(side);
            for &Share { value, count, probability } in &self.series[side].shares {
                let weight = count.map_or(probability * all, |count| count as f64);
                values.entry(value).or_default()[side] = weight;
            }
        }
        values.into_iter().collect()
    }
}
