//! Intervals and tests keep their promises, judged against exact results over many seeds.

use std::collections::BTreeMap;

use crtlab::{Difference, Method, Options, Report, Scenario};
use rayon::prelude::*;

const SEEDS: u64 = 1_000;
const TRIALS: u64 = 3_000;

const BATTLE: &str = r#"
variants = ["original", "smith+percentile-losses"]
metrics = ["battle.*", "*.killed", "*.strength", "questions.*"]
leaders.keith = { rank = 3 }
leaders.browne = { rank = 2 }
forces.blue = { nation = "prussia", strength = 23, leaders = ["frederick", "keith"] }
forces.white = { nation = "austria", strength = 22, leaders = ["daun", "browne"] }
steps = [{ do = "battle", attacker = "blue", defender = "white" }]
"#;

fn exact(text: &str) -> Report {
    let mut options = Options::default();
    options.method = Some(Method::Exact);
    Scenario::parse("s.toml", text, &options).unwrap().run().unwrap()
}

/// A run under each seed.
fn samples(text: &str) -> Vec<Report> {
    let mut options = Options::default();
    options.trials = Some(TRIALS);
    let scenario = Scenario::parse("s.toml", text, &options).unwrap();
    (0..SEEDS).into_par_iter().map(|seed| scenario.with_seed(seed).run().unwrap()).collect()
}

/// The trials expected not to give a row's likeliest value.
fn events(row: &crtlab::Row) -> f64 {
    let likeliest = row.distribution().iter().map(|share| share.probability).fold(0.0, f64::max);
    TRIALS as f64 * (1.0 - likeliest)
}

/// For each mean and difference with at least `least` expected events, the seeds under which its
/// interval holds the exact value.
fn coverage(text: &str, least: f64) -> BTreeMap<String, u64> {
    let exact = exact(text);
    let mut covered = BTreeMap::new();
    for sampled in samples(text) {
        for (truth, row) in exact.rows().zip(sampled.rows()).filter(|(t, _)| events(t) >= least) {
            let mut count = |what: &str, value: f64, interval: Option<(f64, f64)>| {
                let name = format!("{} {} {} {what}", row.case(), row.variant(), row.metric());
                let holds = interval.is_some_and(|(low, high)| (low..=high).contains(&value));
                *covered.entry(name).or_default() += u64::from(holds);
            };
            count("mean", truth.estimate().unwrap().mean, row.estimate().unwrap().interval);
            // Where no trial of many differs there is nothing to miss.
            let can_miss = |found: &Difference| least == 0.0 || found.std_error != Some(0.0);
            if let Some(found) = row.difference().filter(can_miss) {
                count("difference", truth.difference().unwrap().value, found.interval);
            }
        }
    }
    covered
}

#[test]
fn intervals_hold_the_exact_value_95_times_in_100() {
    let questions = r#"
        [questions]
        cheap = { ask = "battle.attacker_losses <= 4", given = "not keith.lost" }
        cost = { ask = "battle.attacker_losses", given = "battle.attacker_wins" }
    "#;
    let covered = coverage(&format!("{BATTLE}{questions}"), 100.0);
    for kind in
        ["attacker_wins mean", "keith.killed difference", "cheap difference", "cost difference"]
    {
        assert!(covered.keys().any(|name| name.ends_with(kind)), "no {kind} in {covered:#?}");
    }
    assert!(covered.values().all(|seeds| (920..=980).contains(seeds)), "{covered:#?}");
}

#[test]
fn intervals_cover_with_few_trials_or_few_events() {
    // A march of 6 arrives on one face, so three do in 14 of the 3,000 trials, and five in 0.4.
    let marches = |id, times| {
        let march =
            format!("{{ do = \"march\", id = \"{id}\", force = \"scouts\", distance = 6 }}");
        format!("{{ do = \"repeat\", times = {times}, steps = [{march}] }}, ")
    };
    let text = BATTLE
        .replace("\"battle.*\", \"*.killed\", \"*.strength\", ", "")
        .replace("steps = [", &format!("steps = [{}{}", marches("first", 3), marches("second", 2)));
    let questions = r#"
        leaders.scout = {}
        forces.scouts = { nation = "prussia", strength = 0, leaders = ["scout"] }
        [questions]
        cost = { ask = "battle.attacker_losses", given = "first.arrived = 3" }
        lost = { ask = "keith.lost", given = "first.arrived = 3" }
        skewed = { ask = "10 * daun.lost + second.arrived", given = "first.arrived = 3" }
        both = { ask = "battle.defender_losses", given = "first.arrived = 3 and not daun.lost" }
        rare = "first.arrived + second.arrived = 5"
        ruin = "1000 * questions.rare + keith.lost"
    "#;
    let covered = coverage(&(text + questions), 0.0);
    assert!(covered.len() >= 17 && covered.values().all(|&seeds| seeds >= 935), "{covered:#?}");
}

#[test]
fn pooled_intervals_are_never_too_narrow() {
    // Cases that roll alike are the worst: pooling them as if independent would cover 83%.
    let cases = "[[cases]]\nname = \"a\"\n[[cases]]\nname = \"b\"\nweight = 1.1";
    let text = BATTLE
        .replace("\"battle.*\", \"*.killed\", \"*.strength\", \"questions.*\"", "\"keith.killed\"");
    let mut covered = coverage(&format!("{text}{cases}"), 100.0);
    covered.retain(|name, _| name.starts_with("all "));
    assert!(covered.len() == 3 && covered.values().all(|&seeds| seeds >= 920), "{covered:#?}");
}

#[test]
fn noise_is_called_a_difference_in_at_most_5_runs_in_100() {
    // Each question has the same odds under both variants, but is decided by other dice.
    let text = r#"
        variants = ["original", "other"]
        metrics = ["questions.*"]
        rules.other.set = { "steps.first.distance" = 1, "steps.second.distance" = 4 }
        leaders.keith = {}
        forces.blue = { nation = "prussia", strength = 5, leaders = ["keith"] }
        steps = [
            { do = "march", id = "first", force = "blue", distance = 4 },
            { do = "march", id = "second", force = "blue", distance = 1 },
        ]
        [questions]
        both = "first.arrived and second.arrived"
        scaled = "(first.arrived + second.arrived) * (first.movement + second.movement)"
        given = { ask = "first.movement = second.movement", given = "first.arrived and second.arrived" }
    "#;
    let differs =
        |report: Report| report.rows().filter_map(|row| row.difference()).any(|d| d.is_real());
    assert!(!differs(exact(text)));
    let alarms = samples(text).into_iter().map(differs).filter(|&alarm| alarm).count();
    // At a true rate of 5%, more than 72 in 1,000 has a chance of about 0.1%.
    assert!((1..=72).contains(&alarms), "{alarms}");
}
