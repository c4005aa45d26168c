//! The choice between exact odds and sampling.

use crate::support::{Desk, assert_says, number, repo, rows, words};

const BATTLE: &str = "variants = ['original']
    forces.prussians = { nation = 'prussia', strength = 23, leaders = ['frederick'] }
    forces.austrians = { nation = 'austria', strength = 22, leaders = ['daun'] }
    steps = [{ do = 'battle', attacker = 'prussians', defender = 'austrians' }]
";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("battle.toml", BATTLE);
    desk.write("auto.toml", format!("method = 'auto'\n{BATTLE}"));
    desk.write("long.toml", std::fs::read(repo("benches/workloads/campaign.toml")).unwrap());
    desk
}

#[test]
fn auto_is_exact_where_that_is_quick() {
    let desk = desk();
    for command in ["run auto.toml", "run battle.toml --method auto"] {
        assert_says(&desk.ok(&words(command)), &["Exact: every outcome weighed."]);
    }
    let summary = rows(&desk.read("reports/auto/summary.csv"));
    let killed = summary.iter().find(|row| row["metric"] == "frederick.killed").unwrap();
    // Two of the six cells in reach put him at risk.
    assert!((number(killed, "mean") - 2.0 / 6.0).abs() < 1e-12 && killed["method"] == "exact");
    assert!(desk.read("reports/auto/manifest.json").contains("\"method\": \"exact\""));
    assert!(desk.read("reports/battle/battle.toml").contains("\"auto\""));
}

#[test]
fn auto_samples_what_is_too_large_and_says_so() {
    let desk = desk();
    let run = |method| {
        desk.run(&words(&format!("run long.toml --trials 2000 --format csv --method {method}")))
    };
    let (auto, sampled) = (run("auto"), run("monte-carlo"));
    assert!(auto.stdout.contains(",2000,monte-carlo,") && auto.stdout == sampled.stdout);
    assert_says(&auto.stderr, &["It was sampled"]);
    assert!(!sampled.stderr.contains("It was sampled"));
}

#[test]
fn auto_samples_when_trials_are_asked_for() {
    let desk = desk();
    for flags in ["--keep-trials --trials 100", "--precision 5%"] {
        assert_says(&desk.ok(&words(&format!("run auto.toml {flags}"))), &["Monte Carlo:"]);
    }
}

#[test]
fn other_commands_take_auto() {
    let desk = desk();
    assert_says(&desk.ok(&words("why auto.toml --variant new-crt")), &["Exact:"]);
    for command in ["check auto.toml --update", "check auto.toml", "replay auto.toml"] {
        desk.ok(&words(command));
    }
    assert!(desk.run(&words("check auto.toml --set forces.prussians.strength=5")).code == Some(1));
}

#[test]
fn exact_is_suggested_only_if_it_is_instant_and_no_method_was_chosen() {
    let desk = desk();
    desk.write("chosen.toml", format!("method = 'monte-carlo'\n{BATTLE}"));
    let suggests = |rest| {
        let output = desk.run(&words(&format!("run --trials 100 {rest}")));
        assert_eq!(output.code, Some(0));
        output.stderr.contains("--exact")
    };
    assert!(suggests("battle.toml"));
    for rest in [
        "long.toml",
        "chosen.toml",
        "battle.toml --method monte-carlo",
        "battle.toml --keep-trials",
    ] {
        assert!(!suggests(rest), "{rest}");
    }
}

#[test]
fn a_new_baseline_says_which_method_auto_chose() {
    let desk = desk();
    let update = |flags| desk.ok(&words(&format!("check --update --method auto {flags}")));
    assert_says(&update("battle.toml"), &["battle.csv, solved exactly"]);
    assert_says(&update("long.toml --trials 2000"), &["long.csv, sampled"]);
}
