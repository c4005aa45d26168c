//! `table stats` and `table convert`. The expected values are counted from the tables.

use super::{briefs, grid, means, summary};
use crate::support::{Desk, Row, assert_says, number, rows, words};

#[track_caller]
fn assert_figures(all: &[Row], column: &str, metric: &str, expected: &[(&str, f64)]) {
    let row = all.iter().find(|row| row["column"] == column && row["metric"] == metric).unwrap();
    for (name, value) in expected {
        assert!((number(row, name) - value).abs() < 1e-9, "{name} in {row:?}");
    }
}

#[test]
fn each_column_has_its_chances_losses_and_the_worth_of_a_modifier_and_a_shift() {
    let desk = briefs();
    let all = rows(&desk.ok(&words("table stats new-table.toml --format csv")));
    let success = [
        ("attacker_strength", 12.0),
        ("mean", 15.0 / 36.0),
        ("plus_one", 6.0 / 36.0),
        ("shift_right", 6.0 / 36.0),
    ];
    assert_figures(&all, "2:1", "questions.success", &success);
    // AE takes all 3 on 2 to 5, A2 comes on 6, and A1 on 7 and 8. Only a 12 costs the defender 1.
    assert_figures(
        &all,
        "1:2",
        "battle.attacker_losses",
        &[("attacker_strength", 3.0), ("mean", 51.0 / 36.0)],
    );
    assert_figures(&all, "1:2", "exchange_ratio", &[("mean", 51.0)]);
    assert_figures(
        &all,
        "6:1",
        "battle.result.DE",
        &[("mean", 10.0 / 36.0), ("plus_one", 5.0 / 36.0)],
    );
    assert!(all.iter().all(|row| row["shift_right"].is_empty() == (row["column"] == "6:1")));

    let flags = "--modifier -1 --set steps.battle.rounds=3 --set steps.battle.modifier=4";
    let all = rows(&desk.ok(&words(&format!("table stats new-table.toml --format csv {flags}"))));
    assert_figures(&all, "2:1", "questions.success", &[("mean", 10.0 / 36.0)]);
    assert_says(
        &desk.ok(&words("table stats new-table.toml")),
        &["exchange ratio 51.00 5.25", "success +11.1 +13.9 0 +16.7"],
    );
}

#[test]
fn a_column_that_no_strength_comes_to_is_played_all_the_same() {
    let desk = Desk::new();
    desk.write("t.csv", "roll,open,woods\n1,-,-\n2,-,-\n3,D,-\n4,D,-\n5,D,-\n6,D,D\n");
    let scenario = "game = 'crt'\nrules.mine.table = 't.csv'\nresults.D = { defender = 1 }\nforces = { a.strength = 4, b.strength = 4 }\n\
        steps = [{ do = 'battle', attacker = 'a', defender = 'b', column = 'open' }]";
    desk.write("t.toml", scenario);
    let all = rows(&desk.ok(&words("table stats t.toml --format csv")));
    assert_figures(&all, "open", "battle.defender_losses", &[("mean", 4.0 / 6.0)]);
    assert_figures(
        &all,
        "woods",
        "battle.defender_losses",
        &[("mean", 1.0 / 6.0), ("plus_one", 1.0 / 6.0)],
    );
}

#[test]
fn fredericks_columns_are_those_of_a_run_and_say_that_they_are_stand_ins() {
    let desk = briefs();
    let smith = "smith.toml --variants smith --set size=20";
    let all = rows(&desk.ok(&words(&format!("table stats {smith} --format csv"))));
    desk.write("one.toml", desk.read("smith.toml").split("[sweep]").next().unwrap());
    let play = |modifier: i32| {
        let line = format!(
            "one.toml --variants smith --set steps.battle.shift=never --set forces.red.strength=40 --set steps.battle.modifier={modifier}"
        );
        means(&summary(&desk, &line), "battle.defender_losses")[0]
    };
    let expected =
        [("attacker_strength", 40.0), ("mean", play(0)), ("plus_one", play(1) - play(0))];
    assert_figures(&all, "200-299", "battle.defender_losses", &expected);
    assert!(all.iter().all(|row| row["stand_in"] == "true"));
    assert_says(&desk.ok(&words(&format!("table stats {smith}"))), &["rest on stand-in tables"]);
    desk.ok(&["new", "winter"]);
    desk.refused(&words("table stats winter.toml"), &["no step reads"]);
}

#[test]
fn a_table_goes_to_finer_dice_and_back_unchanged() {
    let desk = briefs();
    assert_says(
        &desk.ok(&words("table convert draft.csv --dice d66 --out d66.csv")),
        &["keeps its chance exactly"],
    );
    let shown = desk.ok(&words("table show draft.csv --format csv"));
    assert_eq!(desk.ok(&words("table convert d66.csv --dice 2d6 --format csv")), shown);
    desk.refused(&words("table convert draft.csv --dice d66 --out draft.csv"), &["already exists"]);
    desk.refused(&words("table convert draft.csv --dice 2x6"), &["--dice", "as dice"]);
    desk.refused(&words("table convert draft.csv --dice d10 --from d20"), &["not for 1d20"]);
}

#[test]
fn a_column_is_the_nearest_that_keeps_its_order() {
    let desk = Desk::new();
    desk.write("t.csv", "roll,1:1\n1,A\n2,A\n3,B\n4,C\n5,C\n6,C\n");
    let table = grid(&desk.ok(&words("table convert t.csv --dice 2d6 --format csv")));
    let (ways, old) = ([1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1], [12, 6, 18_i32]);
    let apart = |results: &[usize]| {
        let ways_to = |result: usize| {
            (0..11).filter(|&roll| results[roll] == result).map(|roll| ways[roll]).sum::<i32>()
        };
        (0..3).map(|result| (ways_to(result) - old[result]).abs()).sum::<i32>()
    };
    let cuts = (0..=11).flat_map(|b| {
        (b..=11).map(move |c| {
            (0..11).map(|roll| usize::from(roll >= b) + usize::from(roll >= c)).collect::<Vec<_>>()
        })
    });
    let found: Vec<usize> = table[1..].iter().map(|line| "ABC".find(&line[1]).unwrap()).collect();
    assert!(found.is_sorted());
    assert_eq!([apart(&found), cuts.map(|own| apart(&own)).min().unwrap()], [6, 6]);
    assert_says(&desk.ok(&words("table convert t.csv --dice 2d6")), &["1:1 8.3 points"]);
}

#[test]
fn an_orderly_table_stays_so_on_any_dice_and_a_stand_in_stays_marked() {
    let desk = briefs();
    let rank = |cell: &String| "AE A2 A1 AR EX DR D1 D2 DE".find(cell).unwrap();
    for dice in ["d4", "d6", "d8", "d10", "d20", "3d6", "2d10"] {
        let table =
            grid(&desk.ok(&words(&format!("table convert draft.csv --dice {dice} --format csv"))));
        assert!(table[1..].iter().all(|line| line[1..].iter().map(rank).is_sorted()), "{dice}");
        assert!(
            (1..9).all(|column| table[1..].iter().map(|line| rank(&line[column])).is_sorted()),
            "{dice}"
        );
    }
    assert_says(
        &desk.ok(&words("table convert crt-original --dice 2d6 --out two.csv")),
        &["on 1d6", "only with a modifier", "made from a stand-in"],
    );
    assert_says(&desk.ok(&words("table show two.csv --kind crt")), &["made from a stand-in"]);
}

#[test]
fn a_fire_table_on_its_side_gets_a_warning_though_its_rolls_are_ranges() {
    let desk = Desk::new();
    desk.write(
        "t.csv",
        "Strength,2-3,4,5-6,7-10,11,12\n1-4,-,1,1,2,3,4\n5-9,1,1,2,3,3,4\n10+,1,2,2,3,3,4\n",
    );
    let scenario = "game = 'crt'\nrules.mine = { table = 't.csv', dice = '2d6', columns = 'strength' }\n\
        forces = { a.strength = 4, b.strength = 4 }\nsteps = [{ do = 'battle', attacker = 'a', defender = 'b' }]";
    desk.write("t.toml", scenario);
    assert_says(
        &desk.run(&words("table stats t.toml")).stderr,
        &["its columns look like the rolls of 2d6"],
    );
}
