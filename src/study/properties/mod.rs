//! What must hold of any scenario, tried on generated and on bundled ones.

mod choices;
mod frederick;
mod others;
mod tape;
mod written;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::ControlFlow;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::case_plans::CasePlans;
use crate::engine::Control;
use crate::engine::dice::{Stream, Tray};
use crate::engine::exact::{self, Budget};
use crate::engine::plain::{self, Moment, Referee, Seeded};
use crate::engine::sample::{Batches, NO_VALUE, each_block, sample, sample_every_way};
use crate::games::GAMES;
use crate::model::{Counts, Die, Histogram, Pairing, Plan, Source};
use crate::scenario::{Options, Scenario};
use frederick::{Generated, SIDES};
use tape::Tape;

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

fn generated<T: std::fmt::Debug>(make: fn(Tape) -> T) -> impl Strategy<Value = T> {
    prop::collection::vec(any::<u8>(), 400).prop_map(move |bytes| make(Tape(bytes.iter().cycle())))
}

/// A scenario of each game, with the text of a table that it may read.
fn of_each_game() -> impl Strategy<Value = [(String, String); 3]> {
    generated(|mut tape| {
        let (crt, bataille) = (others::crt(&mut tape), others::bataille(&mut tape));
        [(frederick::generate(tape).text, String::new()), crt, (bataille, String::new())]
    })
}

fn read(source: &Source, path: &str) -> Scenario {
    let scenario = Scenario::read(source, path.as_ref(), &Options::default(), &GAMES);
    scenario.unwrap_or_else(|error| panic!("{error}"))
}

fn plans(text: &str, table: &str) -> Vec<Plan> {
    let source = Source::memory([("s.toml", text), ("t.csv", table), ("g.rules", table)]);
    CasePlans::of(&read(&source, "s.toml"), 0).unwrap().plans
}

/// The first and last case of every bundled scenario, whatever its game.
fn bundled() -> Vec<Vec<Plan>> {
    let (source, mut all) = (Source::folder("scenarios"), Vec::new());
    for path in source.list("".as_ref()).unwrap().iter().filter(|path| source.is_file(path)) {
        let scenario = read(&source, path.to_str().unwrap());
        let cases = BTreeSet::from([0, scenario.cases.count() - 1]).into_iter();
        all.extend(cases.map(|case| CasePlans::of(&scenario, case).unwrap().plans));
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
            plain::play(&plan.program, &mut Umpire(Seeded::new(&mut tray, trial), HashSet::new()))
                .unwrap();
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
    let _: ControlFlow<()> =
        each_block(plans, SEED, 0..TRIALS, Control::NONE, |first, variant, columns| {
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
fn a_metric_is_the_same_when_few_others_are_kept() {
    for mut plans in bundled() {
        let kept: Vec<String> =
            plans[0].metrics.iter().step_by(17).map(|own| own.name.clone()).collect();
        plans.iter_mut().for_each(|plan| plan.retain(|metric| kept.contains(&metric.name)));
        assert_fast_equals_plain(&plans);
    }
}

#[test]
fn totals_of_plans_played_together_equal_the_plain_ones() {
    for plans in bundled() {
        let all = Batches::new(SEED, TRIALS, 500, Control::NONE).totals(&plans).unwrap();
        for (plan, totals) in plans.iter().zip(all) {
            let trials = play_plainly(plan);
            for (metric, batches) in totals.into_iter().enumerate() {
                let total = |trials: &[Vec<Option<i64>>]| {
                    let values = trials.iter().filter_map(|trial| trial[metric]);
                    (values.clone().map(i128::from).sum(), values.count() as u64)
                };
                assert_eq!(batches, trials.chunks(500).map(total).collect::<Vec<_>>());
            }
        }
    }
}

#[test]
fn a_sweep_keeps_one_copy_of_what_its_cases_agree_in() {
    let text = "trials = 100\nvariants = ['original']\nsweep.'forces.b.strength' = [1, 2]
        forces = { a = { nation = 'prussia', strength = 30 }, b = { nation = 'austria', strength = 2 } }
        steps = [{ do = 'attrition', force = 'a', cause = 'supply' }]";
    let scenario = read(&Source::memory([("s.toml", text)]), "s.toml");
    let results = super::run(&scenario, super::Effort::default(), Control::NONE).unwrap();
    let is_shared = |name| {
        let [first, second] =
            [0, 1].map(|case| results.cases[case].variants[0].measure(name).unwrap());
        std::ptr::eq(first, second)
    };
    assert!(is_shared("a.strength") && !is_shared("b.strength"));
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
        let all = plan.metrics.iter();
        let forces =
            all.filter(|m| m.name.starts_with(SIDES[side]) && m.name.ends_with(".strength"));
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

/// False if it is too large to solve quickly.
fn assert_sampled_agrees_with_exact(plans: &[Plan]) -> bool {
    const MANY: u64 = 20_000;
    let (counts, _) = sample(plans, SEED, 0..MANY, 1, Control::NONE);
    for (plan, counts) in plans.iter().zip(counts) {
        let budget = Budget { bytes: 16 << 20, work: 50_000_000, ..Budget::FULL };
        let Ok(solved) = exact::solve(plan, budget, Control::NONE) else { return false };
        for ((metric, odds), seen) in plan.metrics.iter().zip(solved).zip(counts.histograms) {
            let (name, total) = (&metric.name, odds.iter().map(|(_, chance)| chance).sum::<f64>());
            assert!(name == "questions.held" || (total - 1.0).abs() < 1e-12, "{name}: {total}");
            let (odds, seen) = (BTreeMap::from_iter(odds), BTreeMap::from_iter(seen.0));
            assert!(seen.keys().all(|value| odds.contains_key(value)), "{name} is impossible");
            for (value, chance) in odds {
                let (count, mean) = (*seen.get(&value).unwrap_or(&0) as f64, chance * MANY as f64);
                // Bernstein's bound, at a chance of 10^-8 for each value.
                let allowed = (2.0 * 19.2 * mean * (1.0 - chance)).sqrt() + 2.0 / 3.0 * 19.2;
                assert!((count - mean).abs() <= allowed, "{name} = {value}: {count}, not {mean}");
            }
        }
    }
    true
}

/// The scenario with its steps written out again: as they are, and then under a condition.
fn written_out(text: &str) -> String {
    /// A step's id is its own, and a leader arrives once.
    fn forget_names(value: &mut toml::Value) {
        match value {
            toml::Value::Array(items) => items.iter_mut().for_each(forget_names),
            toml::Value::Table(keys) => keys.retain(|key, value| {
                forget_names(value);
                key != "id" && key != "leaders"
            }),
            _ => {}
        }
    }
    let mut scenario: toml::Table = text.parse().unwrap();
    let mut again = scenario["steps"].clone();
    forget_names(&mut again);
    let mut branch: toml::Table = "do = 'if'\nwhen = '1 < 2'".parse().unwrap();
    branch.insert("then".into(), again.clone());
    let steps = scenario["steps"].as_array_mut().unwrap();
    steps.extend(again.as_array().unwrap().iter().cloned());
    steps.extend([branch.clone().into(), branch.into()]);
    scenario.to_string()
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn steps_that_share_graphs_play_as_the_plain_engine_has_them(
        all in of_each_game(),
        written in generated(|mut tape| written::generate(&mut tape)),
    ) {
        for (text, table) in all.iter().chain([&written]) {
            let plans = plans(&written_out(text), table);
            assert!(!plans[0].program.twins.phases.is_empty());
            assert_fast_equals_plain(&plans);
        }
    }
}

proptest! {
    #![proptest_config(config(48))]

    #[test]
    fn the_fast_paths_equal_the_plain_one(all in of_each_game()) {
        all.iter().for_each(|(text, table)| _ = assert_fast_equals_plain(&plans(text, table)));
    }

    #[test]
    fn any_program_plays_alike_in_every_engine((text, rules) in generated(|mut tape| written::generate(&mut tape))) {
        let plans = plans(&text, &rules);
        assert_fast_equals_plain(&plans);
        prop_assume!(assert_sampled_agrees_with_exact(&plans));
    }

    #[test]
    fn troops_and_leaders_balance_in_every_trial(generated in generated(frederick::generate)) {
        for plan in plans(&generated.text, "") {
            let places = plan.metrics.iter().map(|metric| metric.name.as_str()).zip(0..).collect();
            let trials: HashSet<_> = play_plainly(&plan).into_iter().collect();
            trials.iter().for_each(|trial| assert_books_balance(&generated, &plan, trial, &places));
        }
    }

    #[test]
    fn sampled_agrees_with_exact(all in of_each_game()) {
        for (text, table) in &all {
            prop_assume!(assert_sampled_agrees_with_exact(&plans(text, table)));
        }
    }
}
