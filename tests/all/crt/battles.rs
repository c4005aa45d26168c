//! Who fires, on which table, with which dice and modifiers.

use super::*;

/// Each side hits as often as half its strength, rounded down; on a 6, once more.
fn volleys() -> Battle {
    on("Die,1,2-3,4-5,6+\n1-5,0,1,2,3\n6,1,2,3,4", "columns = 'strength'")
}

#[test]
fn both_sides_may_fire_at_once_or_the_defender_first() {
    let more = 1.0 / 6.0;
    let both = [("defender_losses", 3.0 + more), ("attacker_losses", 2.0 + more), ("rounds", 1.0)];
    volleys().gives([6, 5], &["steps.battle.fire=both"], &both);
    let each = [
        ("result.3", 5.0 / 6.0),
        ("defender_result.3", more),
        ("column", 4.0),
        ("defender_column", 3.0),
    ];
    volleys().gives([6, 5], &["steps.battle.fire=both"], &each);
    // The attacker is left with 4, or on a 6 with 3.
    let first = [("defender_losses", 2.0 * 5.0 / 6.0 + more + more), ("rounds", 1.0)];
    volleys().gives([6, 5], &["steps.battle.fire=defender-first"], &first);
    volleys().gives(
        [2, 5],
        &["steps.battle.fire=defender-first"],
        &[("defender_losses", 0.0), ("rounds", 1.0)],
    );
    volleys().gives(
        [2, 2],
        &["steps.battle.fire=both"],
        &[("attacker_eliminated", more), ("defender_eliminated", more)],
    );
}

#[test]
fn a_modifier_is_the_attackers_unless_it_names_its_side() {
    let both = "steps.battle.fire=both";
    volleys().gives(
        [6, 6],
        &[both, "steps.battle.modifier=5"],
        &[("defender_losses", 4.0), ("attacker_losses", 19.0 / 6.0)],
    );
    let sided = [both, "steps.battle.modifier.defender=5", "steps.battle.shift.attacker=-3"];
    volleys().gives([6, 6], &sided, &[("defender_losses", 1.0 / 6.0), ("attacker_losses", 4.0)]);
    volleys().refused(&["steps.battle.shift.red=1"], &["unknown key `red`"]);
}

#[test]
fn each_side_makes_its_own_choice() {
    let battle = always("o/o", "o = { own = 1, or = { own_retreats = 2 } }");
    let expected = [
        ("attacker_losses", 1.0),
        ("attacker_retreats", 0.0),
        ("defender_losses", 0.0),
        ("defender_retreats", 2.0),
    ];
    battle.gives([9, 9], &["steps.battle.choose.defender=other"], &expected);
    battle.gives([9, 9], &["steps.battle.choose=other"], &[("attacker_retreats", 2.0)]);
    // Under fire from the defender, it is the attacker who is the target and chooses.
    let fire = always("X", "X = { defender = 1, or = { defender_retreats = 2 } }");
    fire.gives(
        [9, 9],
        &["steps.battle.choose.defender=other", "steps.battle.fire=both"],
        &expected,
    );
}

#[test]
fn the_highest_or_lowest_dice_may_be_kept() {
    let table = on("Die,1:1,2:1\n1-5,-,-\n6,-/1,-/1", "");
    table.gives(
        [1, 1],
        &["rules.mine.dice=2d6kh1"],
        &[("defender_losses", 11.0 / 36.0), ("roll", 161.0 / 36.0)],
    );
    table.gives([1, 1], &["rules.mine.dice=3d6kl1"], &[("defender_losses", 1.0 / 216.0)]);
    let wide = on("Die,1:1,2:1\n3-17,-,-\n18,-/1,-/1", "dice = '4d6kh3'");
    wide.gives([1, 1], &[], &[("defender_losses", 21.0 / 1296.0), ("roll", 15869.0 / 1296.0)]);
}

#[test]
fn roll_and_column_are_the_last_and_not_a_sum() {
    // A 6 ends the battle; otherwise the second roll is the last.
    let table = on("Die,1:1,2:1\n1-5,-/1,-/1\n6,-/r,-/r", "");
    let expected = [("roll", 1.0 + 5.0 / 6.0 * 3.5), ("column", 1.0 + 5.0 / 6.0)];
    table.gives([4, 3], &["steps.battle.rounds=2"], &expected);
    table.gives(
        [4, 3],
        &["steps.battle.modifier=2", "steps.battle.shift=1"],
        &[("roll", 3.5), ("column", 2.0)],
    );
}

#[test]
fn an_expression_is_worked_out_in_each_round() {
    let table = on("Die,1:1,2:1\n1-6,-/1,-/3", "");
    let set = ["steps.battle.rounds=2", "steps.battle.shift=battle.rounds = 0"];
    table.gives([9, 9], &set, &[("defender_losses", 4.0)]);
    table.refused(&["steps.battle.modifier=red.strenght"], &["did you mean `red.strength`"]);
    table.refused(&["steps.battle.modifier=red.strength * 1000"], &["limit of ±1,000"]);
}

/// Red and blue, of 6 each, with `hit.csv` for a table unless a step names `two.csv`.
fn steps(steps: &str, set: &[&str]) -> Result<Report, String> {
    let desk = Desk::new();
    desk.write("hit.csv", "Die,1,2+\n1-3,0,0\n4-6,1,1");
    desk.write("two.csv", "2d6,50%,100%\n2-11,-,-\n12,1/-,-/2");
    let steps = steps
        .replace("RED", "do = 'battle', attacker = 'red', defender = 'blue'")
        .replace("BLUE", "do = 'battle', attacker = 'blue', defender = 'red'");
    let text = format!(
        "game = 'crt'\nmethod = 'exact'\nforces = {{ red.strength = 6, blue.strength = 6 }}\n\
         rules.mine = {{ table = 'hit.csv', columns = 'strength' }}\nsteps = [{steps}]"
    );
    let mut options = Options::default();
    options.set = set.iter().map(|change| change.to_string()).collect();
    let scenario = Scenario::parse(desk.path("s.toml"), &text, &options);
    scenario.and_then(|scenario| scenario.run()).map_err(|error| error.to_string())
}

#[track_caller]
fn assert_mean(report: &Report, metric: &str, expected: f64) {
    let mean = report.get("mine", metric).expect(metric).estimate().unwrap().mean;
    assert!((mean - expected).abs() < 1e-12, "{metric}: {mean}, not {expected}");
}

#[test]
fn a_step_may_have_its_own_table_and_dice() {
    let both = steps("{ RED, table = 'two.csv', dice = '2d6' }, { RED }", &[]).unwrap();
    assert_mean(&both, "battle.defender_losses", 2.0 / 36.0);
    assert_mean(&both, "battle_2.defender_losses", 0.5);
    let error = steps("{ RED, table = 'two.csv' }", &[]).unwrap_err();
    assert!(error.contains("`dice = \"2d6\"` in this step"), "{error}");
}

#[test]
fn a_roll_can_say_how_often_to_repeat() {
    const POOL: &str = "{ do = 'roll', dice = '1d4', modifier = -2 }, { do = 'repeat', times = 'roll.total', steps = [{ RED }] }";
    // -1, 0, 1 or 2 passes.
    let report = steps(POOL, &[]).unwrap();
    assert_mean(&report, "roll.total", 0.5);
    assert_mean(&report, "battle.defender_losses", 0.75 * 0.5);
    assert_mean(
        &steps(POOL, &["steps.repeat.until=blue.strength < 6"]).unwrap(),
        "battle.ran",
        0.25 + 0.25 * 1.5,
    );
    let error = steps(POOL, &["steps.repeat.at_most=1"]).unwrap_err();
    assert!(error.contains("more than 1 pass") && error.contains("at_most"), "{error}");
    let last = steps("{ do = 'repeat', times = 3, steps = [{ do = 'roll', dice = 'd66' }] }", &[]);
    assert_mean(&last.unwrap(), "roll.total", 38.5);
}

#[test]
fn firing_in_turn_brings_a_word_on_firing_at_once() {
    let warnings = |text| steps(text, &[]).unwrap().warnings().collect::<String>();
    assert!(warnings("{ RED }, { BLUE }").contains("`fire = \"both\"`"));
    assert_eq!(warnings("{ RED }, { BLUE, fire = 'attacker' }"), "");
    assert_eq!(warnings("{ RED }, { RED }"), "");
    // An attack and a counterattack, on a table that can hurt either side.
    let odds = "table = 'two.csv', dice = '2d6'";
    assert_eq!(warnings(&format!("{{ RED, {odds} }}, {{ BLUE, {odds} }}")), "");
}
