//! The first choice, played each way: what each option is worth, and what it risks.

use crate::engine::Control;
use crate::engine::best::{First, Solution};
use crate::engine::exact::{self, Budget, Unsolved};
use crate::engine::sample::sample;
use crate::model::{
    Error, Figure, FirstChoice, Goal, Histogram, Metric, Plan, Possible, ROUNDING, Scale, Topic,
    settled,
};
use crate::stats;

const OPTIONS: usize = 6;
const RISKS: usize = 10;
/// For each option. Past this its risks are sampled; its worth is exact in any case.
const BUDGET: Budget = Budget { bytes: 24 << 20, work: 1_000_000_000, is_for_all: true };
const TRIALS: u64 = 100_000;

pub fn weigh(
    plan: &Plan,
    solution: &Solution,
    first: &First,
    choice: usize,
    seed: u64,
    control: Control,
) -> Result<FirstChoice, Error> {
    let (decision, mut means) = (&plan.decisions[first.decision.0], first.means.clone());
    while means.len() > OPTIONS {
        let others = (0..means.len()).rev().filter(|&at| Some(means[at].0) != first.best);
        means.remove(others.min_by(|&a, &b| means[a].1.total_cmp(&means[b].1)).unwrap_or(0));
    }
    let index = plan.goal_of(first.decision).expect("it has been solved");
    let Goal { ref player, is_chance, .. } = plan.goals[index];
    let goal = Goal::metric_of(player);
    let is_risk = |own: &Metric| {
        let is_whole =
            plan.metric(&own.name).is_some_and(|at| plan.gauges[at].scale != Scale::Given);
        own.headline && is_whole && own.name != goal && own.subject.id.key() != decision.name
    };
    let column = |&(option, mean): &(i64, f64)| {
        let name = (decision.spell)(option);
        (name, mean, solution.with_first(plan, first.decision, option))
    };
    let best_play = solution.means.iter().find(|own| own.0 == index && first.best.is_none());
    let best_play = best_play.map(|own| ("best play".to_owned(), own.1, plan.clone()));
    let (names, worths, mut plans): (_, Vec<f64>, Vec<Plan>) =
        best_play.into_iter().chain(means.iter().map(column)).collect();
    plans.iter_mut().for_each(|plan| plan.retain(is_risk));
    let columns = figures(&plans, seed, Control { progress: &|_| {}, ..control })?;
    let row = |at: usize| {
        // A step in a loop may yet run only once, and then its results are chances.
        let is_chance = columns.iter().all(|own| own[at].is_chance);
        Vec::from_iter(columns.iter().map(|own| Figure { is_chance, ..own[at] }))
    };

    let worths = worths.into_iter().map(|own| Figure::exact(settled(own), is_chance));
    let mut rows = vec![(format!("goal of {player}"), goal.clone(), worths.collect())];
    let metrics = &plans[0].metrics;
    let mut risks: Vec<(usize, f64)> =
        (0..metrics.len()).map(|at| (at, stake(&metrics[at], &row(at)))).collect();
    risks.retain(|own| own.1 > 0.0);
    risks.sort_by(|a, b| b.1.total_cmp(&a.1));
    risks.truncate(RISKS);
    risks.sort_by_key(|own| own.0);
    rows.extend(risks.into_iter().map(|(at, _)| labelled(&metrics[at], row(at))));

    let best = means.iter().position(|own| Some(own.0) == first.best);
    Ok(FirstChoice { choice, chance: first.chance, columns: names, best, rows })
}

/// For each plan, the mean of each metric.
fn figures(plans: &[Plan], seed: u64, control: Control) -> Result<Vec<Vec<Figure>>, Error> {
    let exactly = |plan: &Plan| {
        let odds = exact::solve(plan, BUDGET, control)?;
        let figure = |(metric, odds): (&Metric, exact::Odds)| {
            let mean = odds.iter().map(|&(value, chance)| value as f64 * chance).sum();
            Figure::exact(settled(mean), metric.yes_no && odds.iter().all(|own| own.0 <= 1))
        };
        Ok(plan.metrics.iter().zip(odds).map(figure).collect())
    };
    match plans.iter().map(exactly).collect() {
        Ok(figures) => return Ok(figures),
        Err(Unsolved::Stopped) => return Err(Error::stopped()),
        Err(Unsolved::TooLarge { .. }) => {}
    }
    let (counts, reached) = sample(plans, seed, 0..TRIALS, 1, control);
    let figure = |(metric, histogram): (&Metric, &Histogram)| {
        let estimate = stats::estimate(metric.kind, histogram, Possible::of(metric.kind))?;
        let is_chance = metric.yes_no && histogram.0.iter().all(|own| own.0 <= 1);
        let (value, std_error) = (estimate.mean, estimate.std_error);
        Some(Figure { value, std_error, is_chance, trials: Some(TRIALS) })
    };
    let all =
        counts.iter().map(|own| plans[0].metrics.iter().zip(&own.histograms).map(figure).collect());
    all.collect::<Option<_>>().filter(|_| reached == TRIALS).ok_or_else(Error::stopped)
}

/// How much the choice matters to a metric; 0 if not at all, or by no more than noise.
fn stake(metric: &Metric, figures: &[Figure]) -> f64 {
    let values = || figures.iter().map(|own| own.value);
    let (low, high) = (values().fold(f64::MAX, f64::min), values().fold(f64::MIN, f64::max));
    let noise = figures.iter().filter_map(|own| own.std_error).fold(ROUNDING, f64::max);
    let size = if metric.yes_no { high.max(1.0) } else { high.max(-low) };
    match metric.topic {
        // A leader's fate weighs with a player, however unlikely, and even if no option changes it.
        Topic::Risk if !metric.subject.is_step && high > 0.0 => 0.3 + (high - low) / high,
        _ if high - low <= 5.0 * noise => 0.0,
        Topic::Question => 2.0,
        Topic::Outcome => 2.0 * (high - low) / size,
        _ => (high - low) / size,
    }
}

fn labelled(metric: &Metric, figures: Vec<Figure>) -> (String, String, Vec<Figure>) {
    let times = if metric.yes_no && !figures[0].is_chance { " (times)" } else { "" };
    let label = match metric.topic {
        Topic::Question => metric.label.to_string(),
        _ => format!("{}: {}{times}", metric.subject.id, metric.label),
    };
    (label, metric.name.clone(), figures)
}
