//! Counts what the trials gave: every metric's values, and its pairing with the baseline's.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::fused::Fused;
use super::lanes::Lanes;
use super::queue::Queue;
use super::vector::{NO_VALUE, Values};
use super::{Tally, vector};
use crate::engine::dice::{BLOCK, Tray};
use crate::model::{Counts, Histogram, Pairing, Plan};

/// One plan's counts as they grow.
struct Ledger {
    histograms: Vec<FxHashMap<i64, u64>>,
    /// With the index of the baseline's metric of the same name.
    pairings: Vec<Option<(usize, Pairing)>>,
}

impl Ledger {
    fn for_each(plans: &[Plan]) -> Vec<Ledger> {
        let places: FxHashMap<&str, usize> =
            plans[0].metrics.iter().map(|metric| metric.name.as_str()).zip(0..).collect();
        let ledger = |(index, plan): (usize, &Plan)| {
            let metrics = plan.metrics.iter();
            let partners =
                metrics.map(|metric| places.get(metric.name.as_str()).filter(|_| index > 0));
            Ledger {
                histograms: vec![FxHashMap::default(); plan.metrics.len()],
                pairings: partners
                    .map(|place| place.map(|&place| (place, Pairing::default())))
                    .collect(),
            }
        };
        plans.iter().enumerate().map(ledger).collect()
    }

    fn count(&mut self, metric: usize, value: i64, times: u64) {
        if times > 0 && value != NO_VALUE {
            *self.histograms[metric].entry(value).or_insert(0) += times;
        }
    }

    fn close(self) -> Counts {
        let sorted = |histogram: FxHashMap<i64, u64>| {
            let mut values: Vec<_> = histogram.into_iter().collect();
            values.sort_unstable();
            Histogram(values)
        };
        Counts {
            histograms: self.histograms.into_iter().map(sorted).collect(),
            pairings: self.pairings.into_iter().map(|pairing| Some(pairing?.1)).collect(),
        }
    }
}

/// Counts pairs of endings, and turns them into metrics once, at the end.
pub struct EndingTally<'a> {
    plans: &'a [Plan],
    fused: &'a [Fused],
    /// For each variant, by the baseline's ending and then its own. With no variant, by the
    /// baseline's alone.
    pairs: Vec<Vec<u64>>,
    baseline: [u32; BLOCK],
    variant: [u32; BLOCK],
}

impl<'a> EndingTally<'a> {
    pub fn new(plans: &'a [Plan], fused: &'a [Fused]) -> Self {
        let sizes = (0..fused.len().max(2) - 1)
            .map(|other| fused.get(other + 1).map_or(1, |f| f.endings.len()));
        let pairs = sizes.map(|size| vec![0; size * fused[0].endings.len()]).collect();
        EndingTally { plans, fused, pairs, baseline: [0; BLOCK], variant: [0; BLOCK] }
    }

    /// For each of a plan's metrics, its value at each ending.
    fn values(&self, plan: usize) -> Vec<Vec<i64>> {
        let endings = &self.fused[plan].endings;
        let rows = || (0..endings.len()).map(|ending| endings.row(ending));
        let gauges = self.plans[plan].gauges.iter();
        gauges
            .map(|gauge| {
                rows().map(|row| gauge.read(|slot| row[slot.index()]).unwrap_or(NO_VALUE)).collect()
            })
            .collect()
    }

    /// The pairs that came up: the baseline's ending, the variant's, and how often.
    fn seen(&self, other: usize) -> Vec<(usize, usize, u64)> {
        let size = self.pairs[other].len() / self.fused[0].endings.len();
        let seen = self.pairs[other].iter().enumerate().filter(|&(_, &times)| times > 0);
        seen.map(|(pair, &times)| (pair / size, pair % size, times)).collect()
    }
}

impl Tally for EndingTally<'_> {
    /// A block takes microseconds, so none is given up.
    fn play(&mut self, tray: &mut Tray, block: &Range<u64>, _: &Queue) -> bool {
        let trials = (block.end - block.start) as usize;
        self.fused[0].play(tray, &mut self.baseline);
        for (other, pairs) in self.pairs.iter_mut().enumerate() {
            let size = self.fused.get(other + 1).map_or(1, |fused| {
                fused.play(tray, &mut self.variant);
                fused.endings.len()
            });
            for (&baseline, &variant) in self.baseline[..trials].iter().zip(&self.variant) {
                pairs[baseline as usize * size + variant as usize] += 1;
            }
        }
        true
    }

    fn counts(self) -> Vec<Counts> {
        let mut ledgers = Ledger::for_each(self.plans);
        let baseline = self.values(0);
        for (plan, ledger) in ledgers.iter_mut().enumerate() {
            let (seen, own) = (self.seen(plan.saturating_sub(1)), self.values(plan));
            for (metric, values) in own.iter().enumerate() {
                for &(first, second, times) in &seen {
                    let value = values[if plan == 0 { first } else { second }];
                    ledger.count(metric, value, times);
                    if let Some((partner, pairing)) = &mut ledger.pairings[metric]
                        && ![baseline[*partner][first], value].contains(&NO_VALUE)
                    {
                        pairing.count(baseline[*partner][first], value, times);
                    }
                }
            }
        }
        ledgers.into_iter().map(Ledger::close).collect()
    }
}

/// Counts each metric's column of values, block by block.
pub struct ValueTally<'a> {
    plans: &'a [Plan],
    pub players: Vec<Lanes<'a>>,
    ledgers: Vec<Ledger>,
    /// For each of the baseline's metrics, each variant's of the same name; then those that the
    /// baseline lacks. Entries are (plan, metric).
    families: Vec<Vec<(usize, usize)>>,
    columns: Box<[Values; 2]>,
}

/// What one pass over a column finds.
#[derive(Clone, Copy)]
struct Extent {
    least: i64,
    greatest: i64,
    sum: i64,
}

impl Extent {
    /// Whether a block's products can be summed in 64 bits, and no value is missing.
    fn is_small(self) -> bool {
        const BOUND: i64 = 1 << 26;
        -BOUND < self.least && self.greatest < BOUND
    }
}

impl<'a> ValueTally<'a> {
    pub fn new(plans: &'a [Plan], cache_bytes: usize) -> Self {
        let ledgers = Ledger::for_each(plans);
        let mut families: Vec<Vec<_>> =
            (0..plans[0].metrics.len()).map(|metric| vec![(0, metric)]).collect();
        for (plan, ledger) in ledgers.iter().enumerate().skip(1) {
            for (metric, pairing) in ledger.pairings.iter().enumerate() {
                match pairing {
                    Some((partner, _)) => families[*partner].push((plan, metric)),
                    None => families.push(vec![(plan, metric)]),
                }
            }
        }
        let players = Lanes::for_each(plans, cache_bytes);
        ValueTally { plans, players, ledgers, families, columns: Box::new([[0; BLOCK]; 2]) }
    }
}

impl Tally for ValueTally<'_> {
    fn play(&mut self, tray: &mut Tray, block: &Range<u64>, queue: &Queue) -> bool {
        let is_played =
            self.players.iter_mut().all(|lanes| lanes.play(tray, &|| queue.gives_up(block)));
        if !is_played || !queue.counts(block) {
            return false;
        }
        let trials = (block.end - block.start) as usize;
        for family in &self.families {
            let mut first = None;
            for &(plan, metric) in family {
                let (lanes, gauge, ledger) = (
                    &self.players[plan],
                    &self.plans[plan].gauges[metric],
                    &mut self.ledgers[plan],
                );
                let values = &mut self.columns[usize::from(first.is_some())];
                let (least, greatest, sum) = lanes.constant(gauge).map_or_else(
                    || {
                        lanes.read(gauge, values);
                        vector::survey(&values[..trials])
                    },
                    |value| (value, value, value * trials as i64),
                );
                let extent = Extent { least, greatest, sum };
                if greatest > 0 && self.plans[plan].metrics[metric].is_overflow() {
                    queue.close();
                }
                count_values(ledger, metric, &values[..trials], extent);
                let baseline = *first.get_or_insert(extent);
                if let Some((_, pairing)) = &mut ledger.pairings[metric] {
                    let columns = [0, 1].map(|side| &self.columns[side][..trials]);
                    count_pairs(pairing, columns, [baseline, extent]);
                }
            }
        }
        true
    }

    fn counts(self) -> Vec<Counts> {
        self.ledgers.into_iter().map(Ledger::close).collect()
    }
}

/// `values` are not looked at if they are all the same.
fn count_values(
    ledger: &mut Ledger,
    metric: usize,
    values: &[i64],
    Extent { least, greatest, sum }: Extent,
) {
    const NARROW: usize = 256;
    let trials = values.len() as u64;
    match greatest.abs_diff(least) as usize {
        0 => ledger.count(metric, least, trials),
        1 => {
            let high = (sum - least * trials as i64) as u64;
            ledger.count(metric, least, trials - high);
            ledger.count(metric, greatest, high);
        }
        span @ ..8 => {
            for (value, times) in (least..).zip(&vector::count_few(values, least)[..=span]) {
                ledger.count(metric, value, *times);
            }
        }
        span @ ..NARROW => {
            // Four tables, so that a run of equal values need not wait on one counter.
            let mut tables = [[0_u16; 4]; NARROW];
            let (groups, rest) = values.as_chunks::<4>();
            for group in groups {
                (0..4)
                    .for_each(|table| tables[(group[table] - least) as usize % NARROW][table] += 1);
            }
            rest.iter().for_each(|value| tables[(value - least) as usize][0] += 1);
            for (value, counts) in (least..).zip(&tables[..=span]) {
                ledger.count(metric, value, counts.iter().sum::<u16>().into());
            }
        }
        _ => values.iter().for_each(|&value| ledger.count(metric, value, 1)),
    }
}

/// A column is not looked at if its values are all the same.
fn count_pairs(pairing: &mut Pairing, columns: [&[i64]; 2], extents: [Extent; 2]) {
    let [baseline, variant] = extents;
    if baseline.is_small() && variant.is_small() {
        let product_sum = match extents.map(|extent| extent.least == extent.greatest) {
            [true, _] => baseline.least * variant.sum,
            [_, true] => variant.least * baseline.sum,
            _ => vector::dot(columns[0], columns[1]),
        };
        return pairing.merge(&Pairing {
            trials: columns[0].len() as u64,
            baseline_sum: baseline.sum.into(),
            variant_sum: variant.sum.into(),
            product_sum: product_sum.into(),
        });
    }
    let [first, second] = [0, 1].map(|side| {
        let Extent { least, greatest, .. } = extents[side];
        columns[side].iter().map(move |&value| if least == greatest { least } else { value })
    });
    for (baseline, variant) in first.zip(second) {
        if baseline != NO_VALUE && variant != NO_VALUE {
            pairing.count(baseline, variant, 1);
        }
    }
}
