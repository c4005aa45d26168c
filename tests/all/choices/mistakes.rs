//! What cannot be played best gets its place, its cause and its cure.

use crtlab::{FaultKind, Method};

use super::language::{SCENARIO, rules};
use super::{RAID, TABLE};
use crate::support::Desk;
use crate::written::run;

#[track_caller]
fn assert_refused(scenario: &str, file: (&str, &str), cause: &str, cure: &str) -> FaultKind {
    let Err(error) = run(scenario, &[file], Method::MonteCarlo) else {
        panic!("accepted:\n{scenario}\n{}", file.1)
    };
    let fault = &error.faults()[0];
    assert!(
        fault.cause().contains(cause) && fault.cure().contains(cure) && fault.position().is_some(),
        "{error}"
    );
    fault.kind()
}

#[test]
fn in_a_scenario() {
    for (from, to, cause, cure) in [
        ("by = \"red\"", "by = \"rde\"", "the player `rde` has no goal", "did you mean `red`?"),
        ("stop = \"red\"", "stop = \"blue\"", "the player `blue` has no goal", "`goals.blue = "),
        ("stop = \"red\"", "stop = 'goal'", "takes the name of a player", "use one of: red"),
        ("stop = \"red\"", "stop = 'red.strength < 2'", "takes the name of a player", "`until`"),
        ("by = \"red\"", "", "needs `by`", "add `by"),
        ("options.wait", "options.ran", "measures `ran` for itself", "another name"),
        ("options.wait = []", "options.wait = 'rest'", "a list of steps", "[{ do = ... }]"),
        ("red.strength + 2", "red.strenght + 2", "unknown metric", "`red.strength`"),
        ("id = \"raid\"", "id = \"goals\"", "used twice", "another id"),
        ("times = 7", "when = 'goals.red > 1', times = 7", "unknown metric", "judged at the end"),
        (
            "red.strength + 2",
            "-99 * plan.attack + 9 / red.strength rounded up + 2",
            "divides by 0",
            "inside an `if`",
        ),
        ("defender = \"blue\"", "defender = \"blue\", break_off = 'best'", "best", "goal"),
        (
            "attacker = \"red\", defender = \"blue\"",
            "attacker = 'blue', defender = 'red', break_off = 'goal'",
            "`blue` has a choice here, but no goal",
            "`goals.blue = ",
        ),
    ] {
        assert!(RAID.contains(from));
        assert_refused(&RAID.replace(from, to), ("t.csv", TABLE), cause, cure);
    }
    let (head, _) = RAID.split_once("options.attack").unwrap();
    assert_refused(
        &format!("{head}options = []"),
        ("t.csv", TABLE),
        "each with a name",
        "options.NAME",
    );
}

#[test]
fn a_declaration_is_a_number_or_left_to_the_goal() {
    let scenario = "forces.a = { nation = 'prussia', strength = 1, leaders = 'frederick' }\n\
                    steps = [{ do = 'march', force = 'a', distance = 3, initiative = 'best' }]";
    assert_refused(
        scenario,
        ("", ""),
        "`initiative` cannot be `best`",
        "a whole number, or \"goal\"",
    );
}

#[test]
fn in_a_rules_file() {
    for (body, cause, cure) in [
        ("a chooses n in 1 to 2", "`a` has a choice here, but no goal", "`wants`"),
        (
            "a wants 1\nif d6 = 1 then b chooses n in 1 to 2 else a chooses n in 1 to 2",
            "`b` has a choice",
            "`goals.b = ",
        ),
        ("a choses n in 1 to 2", "does not say what to do", "`chooses`"),
        ("a chooses [x, y]", "a choice needs a name", "chooses plan in"),
        ("3 chooses n in 1 to 2", "a force is needed", "attacker"),
        ("a chooses n in 5", "a list, a range, dice or units", "[stay, leave]"),
        ("a chooses n in [stay, 2]", "some of these options are words", "numbers alone"),
        ("a chooses n in 2d6", "cannot roll dice", "with `let`"),
        ("let n = 1\na chooses n in 1 to 2", "has a value already", "another name"),
        (
            "if d2 = 1 then a chooses n in 1 to 2 else a chooses n in [x, y]",
            "is chosen as a number",
            "another name",
        ),
        ("at once\na chooses n in 1 to 2\nend", "inside `at once`", "choose in turn"),
        ("a wants 1\na chooses n in 1 to 256", "limit of 255 options", "fewer"),
        ("a chooses n in [1, 0]\na wants 6 / n rounded up", "divides by 0", "inside an `if`"),
        (
            "repeat\na wants 1\na chooses stops in [yes, no]\nif stops then stop\nend",
            "can go on for ever",
            "repeat 20 times",
        ),
    ] {
        assert_refused(SCENARIO, ("g.rules", &rules(body)), cause, cure);
    }
}

#[test]
fn past_the_budget_even_sampling_is_refused() {
    let body = "repeat 9 times\na chooses n in 1 to 200\na.score = 200 * a.score + n\nif a.score > 4000000 then stop\nend\na wants a.score = 7";
    let kind = assert_refused(
        SCENARIO,
        ("g.rules", &rules(body)),
        "too large to find its best play",
        "a fixed rule",
    );
    assert_eq!(kind, FaultKind::TooLarge);
}

#[test]
fn a_slip_in_a_choice_is_the_only_fault() {
    let scenario = RAID.replace("red.strength + 2", "plan.wait + battle.ran + raid.stopped + 2");
    for (from, to) in [
        ("by = \"red\"", "by = 'rde'"),
        ("stop = \"red\"", "stop = 'rde'"),
        ("wait = []", "wait = 1"),
    ] {
        let error =
            run(&scenario.replace(from, to), &[("t.csv", TABLE)], Method::Exact).unwrap_err();
        assert_eq!(error.faults().len(), 1, "{error}");
    }
}

#[test]
fn validate_finds_a_player_who_needs_a_goal_only_after_some_dice() {
    let desk = Desk::new();
    desk.write("s.toml", SCENARIO);
    desk.write(
        "g.rules",
        rules("a wants 1\nif d6 = 1 then b chooses n in 1 to 2 else a chooses n in 1 to 2"),
    );
    desk.refused(&["validate", "s.toml"], &["`b` has a choice here, but no goal"]);
}
