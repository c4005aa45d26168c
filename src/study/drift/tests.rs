//! How often noise raises an alarm, and how often a small change does.

use std::ops::Range;
use std::path::Path;

use rayon::prelude::*;

use super::*;
use crate::engine::Control;
use crate::games::GAMES;
use crate::model::{Method, Share, Source};
use crate::scenario::{Options, Scenario};
use crate::study::{Effort, run};

const RARE: &str = include_str!("../../../tests/data/drift/rare.toml");
const COINS: &str = include_str!("../../../tests/data/drift/coins.toml");

const CASES: &str = r#"cases = [
    { name = "even", weight = 3 },
    { name = "outnumbered", set = { "forces.austrians.strength" = 34 } },
]
"#;

const STANDARD: Standard = Standard { alpha: 0.001, tolerance: 0.0 };
const DEFAULT_TRIALS: u64 = 1_000_000;

fn load(text: &str, set: &[&str]) -> Scenario {
    let options =
        Options { set: set.iter().map(|&set| set.into()).collect(), ..Options::default() };
    Scenario::read(&Source::memory([("s.toml", text)]), Path::new("s.toml"), &options, &GAMES)
        .unwrap()
}

/// Exact if there are no trials.
fn play(scenario: &Scenario, seed: u64, trials: Option<u64>) -> Snapshot {
    let mut scenario = scenario.clone();
    scenario.method = if trials.is_some() { Method::MonteCarlo } else { Method::Exact };
    (scenario.seed, scenario.trials) = (seed, trials.unwrap_or(1));
    Snapshot::of(&run(&scenario, Effort::default(), Control::NONE).unwrap())
}

/// For each pair of seeds: one against the other, against the exact odds, and against its own
/// first three quarters.
fn false_alarms(text: &str, pairs: Range<u64>, trials: u64, standard: Standard) -> [usize; 3] {
    let scenario = load(text, &[]);
    let exact = play(&scenario, 0, None);
    let alarms = |pair: u64| {
        let baseline = play(&scenario, 2 * pair, Some(trials));
        let other = play(&scenario, 2 * pair + 1, Some(trials));
        let shorter = play(&scenario, 2 * pair, Some(trials / 4 * 3));
        [(&baseline, &other), (&exact, &other), (&baseline, &shorter)]
            .map(|(before, after)| compare(before, after, |_| true, standard).is_found())
    };
    let alarms: Vec<[bool; 3]> = pairs.into_par_iter().map(alarms).collect();
    [0, 1, 2].map(|way| alarms.iter().filter(|alarms| alarms[way]).count())
}

/// How often `even` and `spread` are each caught, from a sampled and then an exact baseline.
fn catches(pairs: Range<u64>) -> [usize; 4] {
    let (old, new) = (load(COINS, &[]), load(COINS, &["forces.c.strength=98"]));
    let exact = play(&old, 0, None);
    let caught = |pair: u64| {
        let sampled = play(&old, 2 * pair, Some(DEFAULT_TRIALS));
        let run = play(&new, 2 * pair + 1, Some(DEFAULT_TRIALS));
        [&sampled, &exact].map(|baseline| {
            let moves = compare(baseline, &run, |_| true, STANDARD).moves;
            ["questions.even", "questions.spread"]
                .map(|metric| moves.iter().any(|own| &*own.key.metric == metric))
        })
    };
    let caught: Vec<_> = pairs.into_par_iter().map(caught).collect();
    [0, 1, 2, 3].map(|way| caught.iter().filter(|own| own.as_flattened()[way]).count())
}

/// At a rate this high, few pairs are enough to show a test that is too eager.
#[test]
fn another_seed_keeps_to_the_false_alarm_rate() {
    let alarms = false_alarms(RARE, 0..200, 4_096, Standard { alpha: 0.05, ..STANDARD });
    assert!(alarms.iter().all(|&alarms| alarms <= 10), "{alarms:?}");
}

#[test]
fn means_and_pooled_cases_keep_to_it_too() {
    let standard = Standard { alpha: 0.2, ..STANDARD };
    let alarms = false_alarms(&[CASES, RARE].concat(), 0..20, 65_536, standard);
    assert!(alarms.iter().all(|&alarms| alarms <= 4), "{alarms:?}");
}

#[test]
fn half_a_point_is_caught_even_if_the_mean_stays() {
    assert_eq!(catches(0..5), [5; 4]);
}

/// One amount, with these counts of the values from 0.
fn counted(seed: u64, counts: &[u64]) -> Snapshot {
    let trials: u64 = counts.iter().sum();
    let share = |(value, &count): (i64, &u64)| Share {
        value,
        count: Some(count),
        probability: count as f64 / trials as f64,
    };
    let series = Series {
        key: Key { case: "".into(), variant: "v".into(), metric: "m".into() },
        is_chance: false,
        is_pooled: false,
        holds: 1.0,
        shares: (0..).zip(counts).filter(|(_, count)| **count > 0).map(share).collect(),
    };
    Snapshot { dice: Some(Dice { version: 1, seed, trials }), series: vec![series] }
}

fn moved(before: &Snapshot, after: &Snapshot, tolerance: f64) -> Option<Aspect> {
    let drift = compare(before, after, |_| true, Standard { tolerance, ..STANDARD });
    drift.moves.first().map(|own| own.aspect)
}

#[test]
fn on_the_same_dice_one_trial_is_drift() {
    let half = 5 * 10_u64.pow(12);
    let before = counted(1, &[half, half]);
    assert_eq!(moved(&before, &counted(1, &[half - 1, half + 1]), 0.0), Some(Aspect::Equals(1)));
    assert_eq!(moved(&before, &counted(2, &[half - 1, half + 1]), 0.0), None);
    assert_eq!(moved(&before, &before, 0.0), None);
}

#[test]
fn a_longer_run_on_one_seed_cannot_lose_trials() {
    let before = counted(1, &[995, 5]);
    assert_eq!(moved(&before, &counted(1, &[1_996, 4]), 0.0), Some(Aspect::Equals(1)));
    assert_eq!(moved(&before, &counted(1, &[1_995, 5]), 0.0), None);
    assert_eq!(moved(&before, &counted(2, &[1_996, 4]), 0.0), None);
}

#[test]
fn a_tail_shows_what_no_single_value_does() {
    // Each value moves by 2 standard errors, and the upper half by 9.
    let after = [[49_400; 10], [50_600; 10]].concat();
    let (before, after) = (counted(1, &[50_000; 20]), counted(2, &after));
    assert_eq!(moved(&before, &after, 0.0), Some(Aspect::AtLeast(10)));
    assert_eq!(moved(&before, &after, 0.005), Some(Aspect::AtLeast(10)));
    assert_eq!(moved(&before, &after, 0.006), None);
}

#[test]
fn the_mean_shows_what_no_tail_does() {
    // The mean moves by 5.2 standard errors and no tail by over 4.5, where it takes 4.7.
    let after: Vec<u64> = (0..200).map(|value| 5_000 + (2 * value + 2) * 16 / 50 - 64).collect();
    let (before, after) = (counted(1, &[5_000; 200]), counted(2, &after));
    assert_eq!(moved(&before, &after, 0.0), Some(Aspect::Mean));
}
