//! Targets as designers state them.

use super::{briefs, means, summary, verdicts};
use crate::support::{Desk, assert_says, words};

/// The draft, with no cases.
fn swept(rest: &str) -> Desk {
    let desk = briefs();
    desk.write(
        "s.toml",
        desk.read("new-table.toml").split("[tune]").next().unwrap().to_owned() + rest,
    );
    desk
}

#[test]
fn a_case_has_its_own_targets_in_run_and_check() {
    let desk = briefs();
    let said = ["should be 55% ± 4; it is 41.7% in the case 2:1, 9.3 points too low"];
    assert_says(&desk.ok(&words("run new-table.toml")), &said);
    assert_eq!(verdicts(&desk, "new-table.toml").iter().filter(|own| *own == "met").count(), 8);
    desk.run(&words("check new-table.toml --update"));
    let checked = desk.run(&words("check new-table.toml"));
    assert_eq!(checked.code, Some(1));
    assert_says(&checked.stdout, &["41.7%"]);
}

#[test]
fn a_pattern_is_a_target_for_each_metric_and_every_miss_is_listed() {
    let desk = swept(
        "[sweep]\n'forces.red.strength' = [3, 6, 12]\n[expect.mine]\n'battle.*_losses' = { max = 1 }",
    );
    assert_eq!(verdicts(&desk, "s.toml"), ["missed", "missed", "met", "met", "met", "met"]);
    // 51/36 and 42/36.
    assert_says(
        &desk.ok(&words("run s.toml")),
        &["2 of 3 cases miss", "it is 1.42, 0.42 too high", "it is 1.17, 0.17 too high"],
    );
    desk.refused(&words("run s.toml --set expect.mine={'*.kiled'={max=1}}"), &["*.kiled"]);
}

#[test]
fn a_trend_is_judged_from_each_value_to_the_next() {
    // The attacker loses 42/36 at 1:1, 19/36 at 3:2 and 24/36 at 2:1. His success is level from 3:2 to 2:1.
    let desk = swept(
        "[sweep]\n'forces.red.strength' = [12, 6, 9]\n[expect.mine]\n\
        'battle.attacker_losses' = { falls_with = 'forces.red.strength' }\n'questions.success' = { rises_with = 'forces.red.strength' }",
    );
    assert_eq!(verdicts(&desk, "s.toml"), ["missed", "met", "met", "met"]);
    assert_says(
        &desk.ok(&words("run s.toml")),
        &["as red.strength goes from 9 to 12", "from 0.53 to 0.67, 0.14 the wrong way"],
    );
    desk.refused(
        &words("run s.toml --set expect.mine={'questions.success'={rises_with='size'}}"),
        &["size"],
    );
}

#[test]
fn one_axis_moves_several_keys_and_cannot_be_named_for_a_column() {
    let desk = swept(
        "[sweep]\nsize = { keys = ['forces.red.strength', 'forces.blue.strength'], values = [6, [24, 6], 12] }",
    );
    desk.refused(&words("run s.toml --set sweep.size.values=[[1,2,3]]"), &["one value for each"]);
    let all = summary(&desk, "s.toml --set sweep.size.values=[6,12]");
    // Both are 1:1, where AE comes 3 times in 36 and the rest cost 24/36.
    let expected = [6.0, 12.0].map(|size| (3.0 * size + 24.0) / 36.0);
    assert!(
        means(&all, "battle.attacker_losses")
            .iter()
            .zip(expected)
            .all(|(own, other)| (own - other).abs() < 1e-12)
    );
    assert_eq!(all[0]["size"], "6");
    let pinned =
        summary(&desk, "s.toml --set sweep.size.values=[[6,6],[24,6]] --set forces.red.strength=6");
    assert_eq!(means(&pinned, "battle.attacker_losses").len(), 1);

    desk.ok(&words("run smith.toml --perturb 1 --method monte-carlo --trials 1000"));
    for file in ["summary", "comparison", "distribution", "perturb"] {
        let text = desk.read(&format!("reports/smith/{file}.csv"));
        for column in text
            .lines()
            .next()
            .unwrap()
            .trim_start_matches('\u{feff}')
            .split(',')
            .filter(|own| *own != "size")
        {
            desk.write(
                "named.toml",
                desk.read("smith.toml").replace("size =", &format!("{column} =")),
            );
            desk.refused(&words("validate named.toml"), &["a column of the results"]);
        }
    }
}

#[test]
fn a_ratio_is_one_mean_over_another_and_its_interval_covers_it() {
    // At 1:1 the attacker loses 42/36 and the defender 8/36. Each seed is a run of its own.
    let desk = swept("");
    let line = "s.toml --set forces.red.strength=6 --metrics questions.exchange";
    assert!((means(&summary(&desk, line), "questions.exchange")[0] - 5.25).abs() < 1e-12);
    let (mut covered, mut width) = (0, 0.0);
    for seed in 1..=200 {
        let mut options = crtlab::Options::default();
        (options.seed, options.trials, options.method) =
            (Some(seed), Some(2000), Some(crtlab::Method::MonteCarlo));
        options.set = vec!["forces.red.strength=6".into()];
        let report = crtlab::Scenario::load(desk.path("s.toml"), &options).unwrap().run().unwrap();
        let (low, high) =
            report.get("mine", "questions.exchange").unwrap().estimate().unwrap().interval.unwrap();
        covered += u32::from((low..=high).contains(&5.25));
        width += (high - low) / 200.0;
    }
    assert!(covered >= 184 && width < 1.6, "{covered} of 200, {width} wide");
    let none = summary(&desk, &format!("{line} --set steps.battle.modifier=-9"));
    assert!(none.iter().any(|row| row["metric"] == "questions.exchange" && row["mean"].is_empty()));
}

#[test]
fn a_ratio_is_a_finding_and_why_splits_its_parts() {
    let desk = briefs();
    let ratio =
        "[questions]\nprice = { ratio = ['battle.attacker_losses', 'battle.defender_losses'] }";
    desk.write(
        "r.toml",
        desk.read("smith.toml").split("[sweep]").next().unwrap().to_owned() + ratio,
    );
    let page = desk.ok(&words("run r.toml --variants original,smith --set forces.red.strength=14"));
    let findings = page.split("Largest differences").nth(1).unwrap();
    assert!(findings.contains("\"price\"") && !findings.contains("numerator"), "{page}");
    let why = desk.ok(&words("why r.toml --variants original --variant smith --set forces.red.strength=14 --metrics questions.*"));
    assert_says(&why, &["A ratio is not split", "numerator"]);
}
