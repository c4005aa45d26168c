//! Plays a scenario with some keys and cells changed, for just the figures that its targets need.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::check::{Check, Mean};
use super::space::Space;
use crate::engine::Control;
use crate::engine::exact::{self, Budget, Odds};
use crate::engine::sample::sample;
use crate::model::{Error, Fault, Kind, Metric, Plan, Scale, Target};
use crate::scenario::{Scenario, Situation};
use crate::study::cells::Listener;
use crate::study::run::unsolved;

/// One case under one variant.
pub struct Bout {
    case: usize,
    variant: usize,
    /// Each has two figures: its values weighed by their chances, and the chance that it has a value.
    metrics: Vec<String>,
    /// The first of its figures among those of all the bouts.
    pub first: usize,
}

#[derive(Clone, Copy)]
pub enum Dice {
    Exact(Budget),
    Rolled { seed: u64, trials: u64 },
}

#[derive(Clone)]
pub struct Reading {
    pub figures: Vec<f64>,
    /// For each figure, its standard error in one trial.
    pub spreads: Vec<f64>,
    /// The open cells that it could read.
    pub cells: BTreeSet<usize>,
    /// No trial reads two of them.
    pub reads_once: bool,
}

pub struct Referee<'a> {
    pub scenario: &'a Scenario,
    pub space: &'a Space,
    pub bouts: Vec<Bout>,
    pub checks: Vec<Check>,
    pub dice: Dice,
    control: Control<'a>,
}

/// The situation of each case that has a target, with some keys changed.
pub type Stage<'a> = BTreeMap<usize, Situation<'a>>;

impl<'a> Referee<'a> {
    pub fn new(
        scenario: &'a Scenario,
        space: &'a Space,
        dice: Dice,
        control: Control<'a>,
    ) -> Result<Self, Error> {
        let names: Vec<String> =
            (0..scenario.cases.count()).map(|case| scenario.cases.get(case).name).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut asked = Vec::new();
        for (at, target) in scenario.expectations.iter().map(|own| &own.target).enumerate() {
            let variant = scenario.variants.iter().position(|own| own.name == target.variant);
            let cases = target.cases(&names, &scenario.cases.axes).into_iter();
            asked.extend(
                cases.filter_map(|(case, earlier)| Some((at, target, variant?, case, earlier))),
            );
        }
        let mut wanted: BTreeMap<(usize, usize), BTreeSet<&str>> = BTreeMap::new();
        for &(_, target, variant, case, earlier) in &asked {
            for case in earlier.into_iter().chain([case]) {
                wanted.entry((case, variant)).or_default().insert(&target.metric);
            }
        }
        let (mut bouts, mut means, mut first) = (Vec::new(), BTreeMap::new(), 0);
        for ((case, variant), names) in wanted {
            let situation = scenario.situation(case)?;
            let (plan, mut metrics) =
                (scenario.write_plan(&situation, &situation.variants[variant])?, Vec::new());
            for metric in
                plan.metrics.iter().chain(&plan.ratios).filter(|own| names.contains(&*own.name))
            {
                let over = first + 2 * metrics.len();
                let under = if metric.is_ratio {
                    metrics.extend(Metric::parts(&metric.name).into_iter().take(2));
                    Some(over + 2)
                } else {
                    metrics.push(metric.name.clone());
                    plan.metric(&metric.name)
                        .filter(|&at| plan.gauges[at].scale == Scale::Given)
                        .map(|_| over + 1)
                };
                means.insert(
                    (case, variant, metric.name.clone()),
                    (Mean { over, under }, metric.kind),
                );
            }
            let count = 2 * metrics.len();
            bouts.push(Bout { case, variant, metrics, first });
            first += count;
        }
        let check = |(at, target, variant, case, earlier): (
            usize,
            &Target,
            usize,
            usize,
            Option<usize>,
        )| {
            let mean = |case| means.get(&(case, variant, target.metric.clone())).copied();
            let ((own, kind), bounds) = (mean(case)?, target.bounds);
            let size = bounds.ends().into_iter().map(f64::abs).fold(1.0, f64::max);
            let earlier = earlier.map_or(Some(None), |case| Some(Some(mean(case)?.0)))?;
            Some(Check {
                target: at,
                case,
                mean: own,
                earlier,
                bounds,
                scale: if kind == Kind::Chance { 1.0 } else { size },
            })
        };
        let checks = asked.into_iter().filter_map(check).collect();
        Ok(Referee { scenario, space, bouts, checks, dice, control })
    }

    pub fn stage(&self, picks: &[usize]) -> Result<Stage<'a>, Error> {
        let (changes, cases) =
            (self.space.changes(picks), BTreeSet::from_iter(self.bouts.iter().map(|own| own.case)));
        cases
            .into_iter()
            .map(|case| Ok((case, self.scenario.situation_with(case, &changes)?)))
            .collect()
    }

    pub fn play(&self, picks: &[usize], table: &[usize]) -> Result<Vec<Reading>, Error> {
        self.read_all(&self.stage(picks)?, table)
    }

    pub fn read_all(&self, stage: &Stage, table: &[usize]) -> Result<Vec<Reading>, Error> {
        self.bouts.par_iter().map(|bout| self.read(stage, bout, table)).collect()
    }

    pub fn read(&self, stage: &Stage, bout: &Bout, table: &[usize]) -> Result<Reading, Error> {
        (self.control.progress)(1);
        let situation = &stage[&bout.case];
        let variant = &situation.variants[bout.variant];
        let cells = self.space.cells.as_ref().filter(|cells| cells.heirs[bout.variant]);
        let mut plan = match cells {
            Some(cells) => self.scenario.write_plan(situation, &cells.edited(variant, table))?,
            None => self.scenario.write_plan(situation, variant)?,
        };
        // Best play weighs the cells of options that it does not take too.
        let listening = cells.map(|cells| (cells, Listener::to(&mut plan)));
        self.scenario.prepare(&mut plan, variant, self.control)?;
        plan.retain(|metric| bout.metrics.contains(&metric.name));
        let odds = self.odds(&plan, &variant.name)?;

        let mut reading = Reading {
            figures: Vec::new(),
            spreads: Vec::new(),
            cells: BTreeSet::new(),
            reads_once: plan.decisions.is_empty(),
        };
        for name in &bout.metrics {
            let gone =
                || Fault::general(format!("`{name}` has a target, but is no metric now"), "");
            let odds = &odds[plan.metric(name).ok_or_else(gone)?];
            let sum = |power| {
                odds.iter().map(|&(value, chance)| (value as f64).powi(power) * chance).sum::<f64>()
            };
            reading.figures.extend([sum(1), sum(0)]);
            reading.spreads.extend([(sum(2) - sum(1) * sum(1) / sum(0)).max(0.0).sqrt(), 0.0]);
        }
        let Some((cells, listener)) = listening else { return Ok(reading) };
        let mut readers = BTreeSet::new();
        for (phase, lookups) in listener.heard() {
            let read = lookups.iter().map(|&(column, roll)| cells.board.cell(column, roll));
            let open: BTreeSet<usize> = read.filter(|&cell| cells.leeway.is_open(cell)).collect();
            readers.extend((!open.is_empty()).then_some(phase));
            reading.reads_once &= open.len() <= 1;
            reading.cells.extend(open);
        }
        reading.reads_once &=
            readers.len() <= 1 && !readers.iter().any(|&own| plan.program.repeats(own));
        Ok(reading)
    }

    fn odds(&self, plan: &Plan, variant: &str) -> Result<Vec<Odds>, Error> {
        let control = Control { progress: &|_| {}, ..self.control };
        match self.dice {
            Dice::Exact(budget) => exact::solve(plan, budget, control)
                .map_err(|why| unsolved(self.scenario, variant, why)),
            Dice::Rolled { seed, trials } => {
                let (counts, end) = sample(std::slice::from_ref(plan), seed, 0..trials, 1, control);
                let share = |&(value, count): &(i64, u64)| (value, count as f64 / trials as f64);
                let odds = || {
                    counts[0]
                        .histograms
                        .iter()
                        .map(|own| own.0.iter().map(share).collect())
                        .collect()
                };
                (end == trials).then(odds).ok_or_else(Error::stopped)
            }
        }
    }
}

/// Those of every bout, in turn.
pub fn figures(readings: &[Reading]) -> Vec<f64> {
    readings.iter().flat_map(|own| &own.figures).copied().collect()
}
