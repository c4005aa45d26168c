//! Generated scenarios of each game, with choices left to goals.

use proptest::prelude::*;

use super::{
    assert_fast_equals_plain, assert_sampled_agrees_with_exact, config, generated, of_each_game,
    read, written,
};
use crate::engine::exact::{self, Budget};
use crate::engine::{Control, stalemate};
use crate::model::{Plan, Policy, Position, Source, Test, Topic};
use crate::study::choices::advise;

/// Every choice of the steps' own is left to a goal, and a player may pass them all over.
fn with_choices(text: &str) -> toml::Table {
    fn leave_to_goals(value: &mut toml::Value, game: &str) {
        match value {
            toml::Value::Array(items) => items.iter_mut().for_each(|own| leave_to_goals(own, game)),
            toml::Value::Table(step) => {
                step.iter_mut().for_each(|(_, own)| leave_to_goals(own, game));
                let keys: &[&str] = match (game, step.get("do").and_then(toml::Value::as_str)) {
                    ("frederick", Some("battle")) => &["shift"],
                    ("frederick", Some("march")) => &["initiative"],
                    ("frederick", Some("siege")) => &["terms", "refuse", "break_off"],
                    ("crt", Some("battle")) => &["choose", "break_off"],
                    (_, Some("repeat")) => return drop(step.insert("stop".into(), "me".into())),
                    _ => &[],
                };
                step.extend(keys.iter().map(|&key| (key.to_owned(), "goal".into())));
            }
            _ => {}
        }
    }
    let mut scenario: toml::Table = text.parse().unwrap();
    let (mut steps, game) = (scenario["steps"].clone(), scenario["game"].as_str().unwrap());
    leave_to_goals(&mut steps, game);
    let mut choice: toml::Table = "do = 'choose'\nby = 'me'\noptions.wait = []".parse().unwrap();
    choice["options"].as_table_mut().unwrap().insert("play".into(), steps);
    scenario["steps"] = vec![choice].into();
    scenario
}

fn mean(plan: &Plan, metric: &str) -> Option<f64> {
    let mut plan = plan.clone();
    plan.retain(|own| own.name == metric);
    let odds =
        exact::solve(&plan, Budget { work: 500_000_000, ..Budget::FULL }, Control::NONE).ok()?;
    Some(odds[0].iter().map(|&(value, chance)| value as f64 * chance).sum())
}

fn assert_advice_is_best(policy: &Policy) {
    let holds = |test: &Test, own: &Position| {
        let value =
            own.seen[test.feature].unwrap() - test.minus.map_or(0, |at| own.seen[at].unwrap());
        if test.is_at_least { value >= test.bound } else { value <= test.bound }
    };
    for position in &policy.positions {
        if let Some(thumb) =
            policy.thumb.as_ref().filter(|own| !own.is_partial || position.visits > 0.0)
        {
            let takes = thumb.tests.iter().all(|test| holds(test, position));
            assert!(
                position.best.contains(if takes { &thumb.option } else { &thumb.otherwise }),
                "{policy:?}"
            );
        }
        for chart in policy.chart.iter().filter(|own| !own.is_cut && position.visits > 0.0) {
            let panel = chart
                .panels
                .iter()
                .find(|own| own.given.iter().all(|&(at, value)| position.seen[at] == value));
            let cell = &panel.unwrap().cells
                [&[chart.down.and_then(|at| position.seen[at]), position.seen[chart.across]]];
            assert!(cell.iter().all(|own| position.best.contains(own)), "{policy:?}");
        }
    }
}

/// `picks` choose the metrics of each player's goal.
fn check(text: &str, table: &str, picks: [usize; 3]) {
    let mut scenario = with_choices(text);
    let source =
        |text: String| Source::memory([("s.toml", &*text), ("t.csv", table), ("g.rules", table)]);
    let metrics = read(&source(text.into()), "s.toml").metrics;
    let names =
        Vec::from_iter(metrics.iter().filter(|own| own.topic != Topic::Question && own.headline));
    let forces = scenario
        .get("forces")
        .and_then(toml::Value::as_table)
        .into_iter()
        .flat_map(toml::Table::keys);
    let goal = |(at, player): (usize, &str)| {
        let [a, b, c] = picks.map(|pick| &names[(pick + at / 2) % names.len()].name);
        let sign = if at % 2 == 0 { 1 } else { -1 };
        (
            player.to_owned(),
            format!("{sign} * ('{a}' - 2 * '{b}' + 3 * ('{c}' > 0)) + choose.play").into(),
        )
    };
    let goals: toml::Table =
        ["me"].into_iter().chain(forces.map(String::as_str)).enumerate().map(goal).collect();
    scenario.insert("goals".into(), goals.into());

    let scenario = read(&source(scenario.to_string()), "s.toml");
    let (situation, mut plans) = (scenario.situation(0).unwrap(), Vec::new());
    for variant in situation.variants.iter() {
        let mut fixed = scenario.write_plan(&situation, variant).unwrap();
        let mut plan = fixed.clone();
        let solution = scenario.prepare(&mut plan, variant, Control::NONE).unwrap().unwrap();
        stalemate::watch_for(&mut fixed.program);
        let play = advise(&scenario, &plan, &solution, Control::NONE).unwrap().unwrap();
        for gain in &play.gains {
            let name = format!("goals.{}", gain.player);
            assert!(
                mean(&plan, &name).is_none_or(|own| (own - gain.best).abs() < 1e-9),
                "{gain:?}"
            );
            if play.gains.len() == 1 {
                assert!(
                    (mean(&fixed, &name).unwrap() - gain.fixed.unwrap()).abs() < 1e-9,
                    "{gain:?}"
                );
            }
        }
        let first = solution.first.as_ref().unwrap();
        for &(option, worth) in &first.means {
            let forced = solution.with_first(&plan, first.decision, option);
            assert!(mean(&forced, "goals.me").is_none_or(|own| (own - worth).abs() < 1e-9));
        }
        play.choices.iter().for_each(assert_advice_is_best);
        plans.push(plan);
    }
    assert_fast_equals_plain(&plans);
    assert_sampled_agrees_with_exact(&plans);
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn every_engine_plays_the_policy_that_was_found(
        all in of_each_game(),
        written in generated(|mut tape| written::generate(&mut tape)),
        picks in [0..1000_usize, 0..1000_usize, 0..1000_usize],
    ) {
        all.iter().chain([&written]).for_each(|(text, table)| check(text, table, picks));
    }
}
