//! What is said of best play, to a player and to a designer.

use serde_json::Value;

use super::language::{PIG, SCENARIO, rules};
use super::{RAID, TABLE, raid};
use crate::support::{Desk, assert_says, number, rows, words};

fn desk(scenario: &str) -> Desk {
    let desk = Desk::new();
    desk.write("t.csv", TABLE);
    desk.write("s.toml", scenario);
    desk
}

fn printed(desk: &Desk, command: &str) -> String {
    desk.ok(&words(command))
}

#[test]
fn the_first_choice_has_each_options_worth_and_the_gain_is_over_the_fixed_rule() {
    let desk = desk(RAID);
    let json: Value = serde_json::from_str(&printed(&desk, "run s.toml --format json")).unwrap();
    let (play, attack) = (&json["best_play"][0], raid(4, 3, 7, 2.0, true));
    let is = |value: &Value, expected: f64| (value.as_f64().unwrap() - expected).abs() < 1e-12;
    let worths = &play["first_choice"]["rows"][0]["means"];
    assert!(is(&worths[0], attack) && is(&worths[1], 4.0), "{play}");
    assert!(
        is(&play["goals"][0]["best"], 4.0)
            && is(&play["goals"][0]["fixed"], raid(4, 3, 7, 2.0, false)),
        "{play}"
    );

    let output = desk.run(&words("run s.toml"));
    let worth = format!("attack wait ─ goal of red {attack:.2} 4.00");
    let page = output
        .stdout
        .lines()
        .map(|line| if line.starts_with('─') { "─" } else { line })
        .collect::<Vec<_>>()
        .join("\n");
    assert_says(
        &page,
        &[
            "The best first choice is \"wait\"",
            &worth,
            "\"attack\" is never worth taking",
            "battle: attacker's losses",
        ],
    );
    assert!(!output.stderr.contains("warning"), "{}", output.stderr);
}

#[test]
fn policy_has_every_position_with_its_margin() {
    let desk = desk(&RAID.replace("+ 2 *", "+ 9 *"));
    printed(&desk, "run s.toml");
    let mut all = rows(&desk.read("reports/s/policy.csv"));
    all.retain(|row| row["choice"] == "raid.stop");
    let mut met = 0;
    for row in &all {
        let [red, blue, pass] =
            ["red.strength", "blue.strength", "raid.pass"].map(|name| number(row, name) as u32);
        let gain = if red * blue == 0 {
            0.0
        } else {
            raid(red, blue, 7 - pass, 9.0, true) - f64::from(red)
        };
        assert_eq!(row["best"], if gain < -1e-12 { "stop" } else { "go on" }, "{row:?}");
        assert!((number(row, "margin") - gain.abs()).abs() < 1e-12, "{row:?}");
        if pass == 1 {
            let chance = [(3, 3, 2.0), (4, 3, 1.0), (4, 2, 3.0)]
                .iter()
                .find(|own| (own.0, own.1) == (red, blue))
                .unwrap()
                .2;
            assert!((number(row, "visits") - chance / 6.0).abs() < 1e-12);
            met += 1;
        }
    }
    assert!(met == 3 && all.len() > 60, "{met} of {}", all.len());
    assert!(desk.read("reports/s/report.html").contains("Best play for red: stop in raid"));
}

#[test]
fn a_rule_of_thumb_where_one_is_exact_and_else_a_chart() {
    let desk = desk(SCENARIO);
    for (body, phrase) in [
        (PIG, "Choose \"roll again\" when total is at most 20; otherwise \"hold\"."),
        (
            "let x = d6\nlet y = d6\na chooses plan in [stay, leave]\na wants (plan = leave) = (x >= 3 and y <= 4)",
            "Choose \"leave\" when y is at most 4 and x is at least 3; otherwise \"stay\".",
        ),
        (
            "a.score = d6\nb.score = d6\na chooses plan in [stay, leave]\na wants (plan = stay) = (a.score > b.score + 1)",
            "Choose \"stay\" when a's score is at least b's score plus 2; otherwise \"leave\".",
        ),
        (
            "let x = d3\nlet y = d2\na chooses plan in [stay, leave]\na wants (plan = stay) = (x + y = 3)",
            "S is \"stay\" and L is \"leave\". Across: x. Down: y. 1 2 3 1 L S L 2 S L L",
        ),
        ("let x = d6\na chooses n in [1, 2]\na wants x", "It makes no difference to the goal."),
    ] {
        desk.write("g.rules", rules(body));
        assert_says(&printed(&desk, "run s.toml --exact"), &[phrase]);
    }
}

#[test]
fn each_variant_has_its_own_best_play_and_the_change_is_named() {
    let variant = "rules.rich = { table = 't.csv', set.'goals.red' = 'red.strength + 9 * (blue.strength = 0)' }\nforces =";
    let desk = desk(&RAID.replace("forces =", variant));
    let changes = "The variant rich changes the best choice: it is \"attack\", not \"wait\".";
    assert_says(
        &printed(&desk, "run s.toml"),
        &[
            changes,
            "Under rich: \"wait\" is never worth taking",
            "that both have. Where raid's pass number is",
        ],
    );
    assert_says(&printed(&desk, "why s.toml --variant rich"), &["goal of red"]);
    let replay = printed(&desk, "replay s.toml --dice 4,4,4");
    let margin = raid(4, 3, 7, 9.0, true) - 4.0;
    assert_says(
        &replay,
        &[
            "red chooses wait",
            &format!("red chooses attack: {margin:.2} better than wait"),
            "red chooses go on",
        ],
    );
}

/// Against 1 a win is half of all attacks, and a loss a third; so attacking pays. Against 3 it does not.
#[test]
fn a_sweep_says_in_which_cases_each_option_is_best() {
    let desk = desk(&format!("{RAID}[sweep]\n'forces.blue.strength' = [1, 3]"));
    let page = printed(&desk, "run s.toml --method monte-carlo --trials 2000");
    let cases = [
        "In the case forces.blue.strength = 1: always choose \"attack\"",
        "In the case forces.blue.strength = 3: always choose \"wait\"",
    ];
    assert_says(&page, &cases);
    assert!(!page.contains("\"attack\" is never"));
}

/// As in `breaking_off_a_siege`. One who never does so has 3/2 for it; and at a quarter of the stakes, all is a quarter.
#[test]
fn odds_tell_when_to_break_off_a_siege() {
    let siege = "odds siege --besieger 20 --garrison 4 --turns 3 --variants original";
    let page = printed(&Desk::new(), &format!("{siege} --worth 10 --turn-cost 2"));
    let rule = "Choose \"go on\" when the number of turns until a depot is ready is 0; otherwise \"break off\".";
    assert_says(
        &page,
        &[
            "stand-in",
            "the besieger breaks off 25.0%",
            rule,
            "best play 2.33 the fixed rule 1.50 gain 0.83",
        ],
    );
    let page = printed(&Desk::new(), &format!("{siege} --worth 2.5 --turn-cost 0.5"));
    assert_says(&page, &["2.5 for the fortress", "goal of besieger 0.58", "best play 0.58"]);
    Desk::new()
        .refused(&words(&format!("{siege} --turn-cost lots")), &["--turn-cost takes a number"]);
}

/// Each round gains him 1/2 - 1/3, so he goes on unless it costs more.
#[test]
fn odds_tell_when_to_break_off_a_battle() {
    let (desk, battle) = (desk(""), "odds crt --table t.csv --attacker 9 --defender 9");
    assert_says(
        &printed(&desk, &format!("{battle} --rounds 3 --break-off")),
        &["Always choose \"fight on\"", "best play 0.50"],
    );
    let dear = printed(&desk, &format!("{battle} --rounds 3 --round-cost 1"));
    assert_says(
        &dear,
        &[
            "The best first choice is \"break off\"",
            "Always choose \"break off\"",
            "best play -0.83 the fixed rule -2.50 gain 1.67",
        ],
    );
    desk.refused(&words(&format!("{battle} --break-off")), &["one round", "--rounds 5"]);
}

/// Attacking is worth 3.93 against 4 for waiting, so `tune` must weigh cells that best play never reads.
#[test]
fn tune_can_make_a_dead_option_worth_taking() {
    let desk = desk(&format!(
        "{RAID}[expect.mine]\n'plan.attack' = {{ min = 1 }}\n[tune]\nvariant = 'mine'"
    ));
    assert_says(&printed(&desk, "tune s.toml"), &["Every target is met, with 1 change"]);
}

/// He leaves only in the least likely of six situations, and there only on a double.
#[test]
fn a_chart_shows_every_option_and_says_what_it_leaves_out() {
    let desk = desk(SCENARIO);
    let body = "let far = min(d6, d6) + 0\nlet x = d8\nlet y = d8\na chooses plan in [stay, leave]\na wants (plan = leave) = (far = 6 and x = y)";
    desk.write("g.rules", rules(body));
    let page = printed(&desk, "run s.toml --exact");
    assert_says(
        &page,
        &["Where far is 1.", "Where far is 6. 1 2 3 4 5 6 7 8 1 L S S", "no room for 2 more"],
    );
}

#[test]
fn a_replay_tells_of_a_choice_only_where_there_is_one() {
    let desk = desk(SCENARIO);
    desk.write("g.rules", rules("let most = d2\na chooses n in 1 to most\na wants n"));
    assert_says(&printed(&desk, "replay s.toml --dice 2"), &["a chooses 2: 1 better than 1"]);
    assert!(!printed(&desk, "replay s.toml --dice 1").contains("chooses"));
}
