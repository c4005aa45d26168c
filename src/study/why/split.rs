//! One metric's tallies under every mix, to each lever's part.

use super::scheme::{Course, Scheme, Step};
use super::totals::BatchTotals;
use super::{Effect, Part};
use crate::stats::{self, Noise};

/// A metric's mean under one mix.
struct Mean {
    value: f64,
    count: f64,
    /// How far each batch pulls it. The delta method, where the count varies under `given`.
    pulls: Vec<f64>,
}

impl Mean {
    fn of(BatchTotals(batches): &BatchTotals) -> Option<Mean> {
        let count: f64 = batches.iter().map(|(_, count)| count).sum();
        let value = batches.iter().map(|(total, _)| total).sum::<f64>() / count;
        let pulls = batches.iter().map(|(total, own)| (total - value * own) / count);
        (count > 0.0).then(|| Mean { value, count, pulls: pulls.collect() })
    }
}

/// `None` if some mix gives the metric no mean. The tallies are exact if there are no `trials`.
pub fn parts<'a>(
    scheme: &Scheme,
    tallies: impl Iterator<Item = &'a BatchTotals>,
    trials: Option<u64>,
) -> Option<Vec<Part>> {
    let means = tallies.map(Mean::of).collect::<Option<Vec<_>>>()?;
    let means = Means { means, is_sampled: trials.is_some() };
    let part = |Course { estimates, alone }: &Course| Part {
        share: means.effect(estimates),
        alone: means.effect(&[vec![*alone]]),
        acts: estimates.iter().flatten().chain([alone]).any(|step| means.differ(step)),
    };
    Some(scheme.courses.iter().map(part).collect())
}

struct Means {
    means: Vec<Mean>,
    is_sampled: bool,
}

impl Means {
    fn gain(&self, step: &Step) -> f64 {
        stats::exact_difference(self.means[step.from].value, self.means[step.to].value).value
    }

    /// Equal sampled means may be luck, so every batch must agree.
    fn differ(&self, step: &Step) -> bool {
        self.gain(step) != 0.0
            || (self.is_sampled && self.means[step.from].pulls != self.means[step.to].pulls)
    }

    fn effect(&self, estimates: &[Vec<Step>]) -> Effect {
        let number = estimates.len() as f64;
        let sum = |steps: &Vec<Step>| steps.iter().map(|step| step.weight * self.gain(step)).sum();
        let values: Vec<f64> = estimates.iter().map(sum).collect();
        let value = stats::exact_difference(0.0, values.iter().sum::<f64>() / number).value;
        let pulls = values.iter().map(|&own| stats::exact_difference(value, own).value / number);
        let of_orders = Noise::of_pulls(&pulls.collect::<Vec<_>>()).unwrap_or_default();
        let noise = self.of_dice(estimates).map(|of_dice| of_dice.and(of_orders));
        Effect {
            value,
            std_error: noise.map(|noise| noise.std_error),
            interval: noise.map(|noise| (value - noise.reach, value + noise.reach)),
        }
    }

    fn of_dice(&self, estimates: &[Vec<Step>]) -> Option<Noise> {
        if !self.is_sampled {
            return Some(Noise::default());
        }
        let (mut pulls, mut fewest) = (vec![0.0; self.means[0].pulls.len()], f64::INFINITY);
        for step in estimates.iter().flatten() {
            let (from, to) = (&self.means[step.from], &self.means[step.to]);
            fewest = fewest.min(from.count).min(to.count);
            for (pull, (from, to)) in pulls.iter_mut().zip(from.pulls.iter().zip(&to.pulls)) {
                *pull += step.weight * (to - from) / estimates.len() as f64;
            }
        }
        Noise::of_pulls(&pulls).map(|noise| noise.with_unseen(fewest))
    }
}
