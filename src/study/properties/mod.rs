//! What must hold of any scenario, tried on generated and on bundled ones.

mod generate;

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::case_plans::CasePlans;
use crate::engine::Control;
use crate::engine::dice::{Stream, Tray};
use crate::engine::exact::{self, Budget};
use crate::engine::plain::{self, Moment, Referee, Seeded};
use crate::engine::sample::{NO_VALUE, each_block, sample, sample_every_way};
use crate::games::GAMES;
use crate::model::counts::{Counts, Histogram, Pairing};
use crate::model::plan::Plan;
use crate::model::play::Die;
use crate::scenario::Scenario;
use crate::scenario::load::Options;
use generate::{Generated, SIDES, generate};

const SEED: u64 = 1757;
/// More than a block, and not a whole number of them.
const TRIALS: u64 = 1100;

fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(SEED),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn scenarios() -> impl Strategy<Value = Generated> {
    prop::collection::vec(any::<u8>(), 400).prop_map(|tape| generate(&tape))
}

fn plans(generated: &Generated) -> Vec<Plan> {
    let scenario = Scenario::from_text(
        &crate::Source::folder(env!("CARGO_MANIFEST_DIR")),
        Path::new("generated.toml"),
        &generated.text,
        &Options::default(),
        &*GAMES,
    );
    CasePlans::of(&scenario.unwrap_or_else(|error| panic!("{error}")), 0).unwrap().plans
}

/// The first and last case of every bundled scenario, whatever its game.
fn bundled() -> Vec<Vec<Plan>> {
    let files = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("scenarios")).unwrap();
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.is_file());
    let mut all = Vec::new();
    for scenario in paths.map(|path| {
        Scenario::read(
            &crate::Source::folder(env!("CARGO_MANIFEST_DIR")),
            &path,
            &Options::default(),
            &*GAMES,
        )
        .unwrap()
    }) {
        all.extend(
            [0, scenario.cases.count() - 1]
                .map(|case| CasePlans::of(&scenario, case).unwrap().plans),
        );
    }
    assert!(all.len() > 2);
    all
}

/// Fails if a trial rolls one die twice.
struct Umpire<'a>(Seeded<'a>, HashSet<Stream>);

impl Referee for Umpire<'_> {
    fn roll(&mut self, at: Moment, die: Die) -> i64 {
        assert!(
            self.1.insert(at.stream(die)),
            "{} is rolled twice",
            at.program.roles[die.role as usize].purpose
        );
        self.0.roll(at, die)
    }
}

/// Each metric's value in each trial, by plainly calling the rules.
fn play_plainly(plan: &Plan) -> Vec<Vec<Option<i64>>> {
    let mut tray = Tray::new(SEED);
    let trial = |trial| {
        let state =
            plain::play(&plan.program, &mut Umpire(Seeded::new(&mut tray, trial), HashSet::new()));
        plan.gauges.iter().map(|gauge| gauge.read(|slot| state[slot.index()])).collect()
    };
    (0..TRIALS).map(trial).collect()
}

fn count_plainly(plans: &[Plan], trials: &[Vec<Vec<Option<i64>>>]) -> Vec<Counts> {
    let mut all = Vec::new();
    for (variant, (plan, own)) in plans.iter().zip(trials).enumerate() {
        let counts = all.push_mut(Counts::default());
        for (index, metric) in plan.metrics.iter().enumerate() {
            let mut seen = BTreeMap::new();
            own.iter()
                .filter_map(|trial| trial[index])
                .for_each(|value| *seen.entry(value).or_insert(0) += 1);
            counts.histograms.push(Histogram(seen.into_iter().collect()));
            counts.pairings.push(plans[0].metric(&metric.name).filter(|_| variant > 0).map(
                |partner| {
                    let mut pairing = Pairing::default();
                    let pairs =
                        trials[0].iter().zip(own).filter_map(|(a, b)| a[partner].zip(b[index]));
                    pairs.for_each(|(a, b)| pairing.count(a, b, 1));
                    pairing
                },
            ));
        }
    }
    all
}

/// Tells how many fast paths there were to compare.
fn assert_fast_equals_plain(plans: &[Plan]) -> usize {
    let trials: Vec<_> = plans.iter().map(play_plainly).collect();
    let _: ControlFlow<()> = each_block(plans, SEED, 0..TRIALS, |first, variant, columns| {
        for (metric, values) in columns.iter().enumerate() {
            for (trial, &value) in (first as usize..).zip(*values) {
                let name = &plans[variant].metrics[metric].name;
                assert_eq!(
                    value,
                    trials[variant][trial][metric].unwrap_or(NO_VALUE),
                    "{name} in trial {trial}"
                );
            }
        }
        ControlFlow::Continue(())
    });
    let (expected, ways) = (count_plainly(plans, &trials), sample_every_way(plans, SEED, TRIALS));
    ways.iter().for_each(|counts| assert_eq!(*counts, expected));
    ways.len()
}

#[test]
fn the_fast_paths_equal_the_plain_one_on_bundled_scenarios() {
    let ways: Vec<usize> = bundled().iter().map(|plans| assert_fast_equals_plain(plans)).collect();
    assert!(ways.contains(&3), "no scenario was compiled whole");
}

#[test]
fn a_plan_compiled_whole_equals_the_plain_one_trial_for_trial() {
    // Counts of one more trial differ from those before by exactly that trial.
    let plans =
        &bundled().into_iter().find(|plans| sample_every_way(plans, SEED, 1).len() == 3).unwrap();
    let mut trials: Vec<_> = plans.iter().map(play_plainly).collect();
    for count in (1..=24).rev() {
        trials.iter_mut().for_each(|own| own.truncate(count));
        assert_eq!(sample_every_way(plans, SEED, count as u64)[2], count_plainly(plans, &trials));
    }
}

fn assert_books_balance(
    generated: &Generated,
    plan: &Plan,
    trial: &[Option<i64>],
    places: &BTreeMap<&str, usize>,
) {
    let value = |name: &str| trial[places[name]].unwrap();
    let total = |names: &[String]| names.iter().map(|name| value(name)).sum::<i64>();
    let mut released = Vec::new();
    for (side, name) in ["prussian_allied", "coalition"].into_iter().enumerate() {
        let (lost, captured) = (total(&generated.lost[side]), total(&generated.captured[side]));
        assert_eq!(value(&format!("{name}.losses")), lost);
        released.push(generated.prisoners[side] + captured - value(&format!("{name}.prisoners")));
        let forces = plan
            .metrics
            .iter()
            .filter(|m| m.name.starts_with(SIDES[side]) && m.name.ends_with(".strength"));
        let left: i64 = forces.map(|metric| value(&metric.name)).sum();
        let gone_safely = generated.troops[side] - left - lost - captured;
        let could_leave = if generated.has_exit { total(&generated.withdrawn[side]) } else { 0 };
        assert!(
            generated.has_restore || (0..=could_leave).contains(&gone_safely),
            "{gone_safely} SP of {name} are unaccounted for"
        );
    }
    assert!(
        released[0] == released[1] && released[0] >= 0,
        "the exchange is not one for one: {released:?}"
    );
    assert_eq!(value("prussian_allied.points"), -value("coalition.points"));
    for (leader, from_the_start) in &generated.leaders {
        let [killed, wounded, captured, lost, available] =
            ["killed", "wounded", "captured", "lost", "available"]
                .map(|name| value(&format!("{leader}.{name}")) == 1);
        assert_eq!(lost, killed || wounded || captured);
        assert!(!(killed && available), "{leader} is back from the dead");
        assert!(available || lost || !from_the_start, "{leader} has vanished");
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn the_fast_paths_equal_the_plain_one(generated in scenarios()) {
        assert_fast_equals_plain(&plans(&generated));
    }

    #[test]
    fn troops_and_leaders_balance_in_every_trial(generated in scenarios()) {
        for plan in plans(&generated) {
            let places = plan.metrics.iter().map(|metric| metric.name.as_str()).zip(0..).collect();
            let trials: HashSet<_> = play_plainly(&plan).into_iter().collect();
            trials.iter().for_each(|trial| assert_books_balance(&generated, &plan, trial, &places));
        }
    }

    #[test]
    fn sampled_agrees_with_exact(generated in scenarios()) {
        const MANY: u64 = 20_000;
        let plans = plans(&generated);
        let (counts, _) = sample(&plans, SEED, 0..MANY, 1, Control::NONE);
        for (plan, counts) in plans.iter().zip(counts) {
            let solved = exact::solve(plan, Budget { bytes: 16 << 20, work: 50_000_000 }, Control::NONE);
            prop_assume!(solved.is_ok());
            for ((metric, odds), seen) in plan.metrics.iter().zip(solved.unwrap()).zip(counts.histograms) {
                let total: f64 = odds.iter().map(|(_, chance)| chance).sum();
                assert!(metric.name == "questions.held" || (total - 1.0).abs() < 1e-12, "{} adds up to {total}", metric.name);
                let (odds, seen): (BTreeMap<_, _>, BTreeMap<_, _>) = (odds.into_iter().collect(), seen.0.into_iter().collect());
                assert!(seen.keys().all(|value| odds.contains_key(value)), "{} took an impossible value", metric.name);
                for (value, chance) in odds {
                    let (count, expected) = (seen.get(&value).copied().unwrap_or(0) as f64, chance * MANY as f64);
                    // Bernstein's bound, at a chance of 10^-8 for each value.
                    let allowed = (2.0 * 19.2 * expected * (1.0 - chance)).sqrt() + 2.0 / 3.0 * 19.2;
                    assert!((count - expected).abs() <= allowed, "{} = {value}: {count}, not {expected}", metric.name);
                }
            }
        }
    }
}
