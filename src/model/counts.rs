//! What sampling hands to statistics: whole-number tallies, which no scheduling can change.

use super::metric::Kind;

/// How often a metric took each value, in rising order. A question with `given` counts only
/// the trials in which that held.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Histogram(pub Vec<(i64, u64)>);

impl Histogram {
    /// Adds the values of further trials.
    pub fn merge(&mut self, more: &Histogram) {
        self.0.extend(&more.0);
        self.0.sort_by_key(|&(value, _)| value);
        self.0.dedup_by(|later, first| {
            first.1 += if later.0 == first.0 { later.1 } else { 0 };
            later.0 == first.0
        });
        self.0.shrink_to_fit();
    }

    pub fn trials(&self) -> u64 {
        self.0.iter().map(|&(_, count)| count).sum()
    }
}

/// What a metric could have been, whether or not any trial gave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Possible {
    /// The least and the greatest value that are known to be possible.
    pub known: Option<(i64, i64)>,
    /// No other is.
    pub is_proved: bool,
}

impl Possible {
    pub const YES_OR_NO: Possible = Possible { known: Some((0, 1)), is_proved: true };

    /// All that is known without looking at the rules.
    pub fn of(kind: Kind) -> Possible {
        if kind == Kind::Chance { Possible::YES_OR_NO } else { Possible::default() }
    }
}

/// Sums over the trials in which a metric has a value under both the baseline and a variant.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Pairing {
    pub trials: u64,
    pub baseline_sum: i128,
    pub variant_sum: i128,
    /// Of the baseline's value times the variant's.
    pub product_sum: i128,
}

impl Pairing {
    pub fn count(&mut self, baseline: i64, variant: i64, times: u64) {
        let (baseline, variant) = (i128::from(baseline), i128::from(variant));
        self.merge(&Pairing {
            trials: times,
            baseline_sum: baseline * i128::from(times),
            variant_sum: variant * i128::from(times),
            product_sum: baseline * variant * i128::from(times),
        });
    }

    pub fn merge(&mut self, other: &Pairing) {
        self.trials += other.trials;
        self.baseline_sum += other.baseline_sum;
        self.variant_sum += other.variant_sum;
        self.product_sum += other.product_sum;
    }
}

/// One variant's tallies, a histogram for each metric of its plan.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    pub histograms: Vec<Histogram>,
    /// With the baseline's metric of the same name; `None` if it has none, or is the baseline.
    pub pairings: Vec<Option<Pairing>>,
}

impl Counts {
    /// Adds the counts of further trials, variant by variant.
    pub fn merge_each(mut all: Vec<Counts>, more: Vec<Counts>) -> Vec<Counts> {
        for (counts, more) in all.iter_mut().zip(more) {
            counts
                .histograms
                .iter_mut()
                .zip(&more.histograms)
                .for_each(|(own, more)| own.merge(more));
            for (pairing, more) in
                counts.pairings.iter_mut().flatten().zip(more.pairings.iter().flatten())
            {
                pairing.merge(more);
            }
        }
        all
    }
}
