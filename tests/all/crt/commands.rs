//! From a pasted table to odds: `odds crt` and `new --from`.

use crate::support::{Desk, assert_says, number, rows, words};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/data/printed", "");
    desk.write("two.csv", "2d6,1:1,2:1\n2-6,LA,LA\n7-12,LA,LD");
    desk
}

#[track_caller]
fn assert_mean(desk: &Desk, line: &str, metric: &str, expected: f64) {
    let rows = rows(&desk.ok(&words(&format!("{line} --format csv"))));
    let row = rows.iter().rfind(|row| row["metric"] == metric).expect(metric);
    assert!((number(row, "mean") - expected).abs() < 1e-12, "{line}: {row:?}, not {expected}");
}

#[test]
fn each_printed_form_gives_the_mean_that_was_worked_out_for_it() {
    let desk = desk();
    let expected = rows(&desk.read("expected.csv"));
    assert_eq!(expected.len(), 36);
    for row in expected {
        let (over, under) = row["mean"].split_once('/').unwrap_or((&row["mean"], "1"));
        let mean = over.parse::<f64>().unwrap() / under.parse::<f64>().unwrap();
        assert_mean(&desk, &row["arguments"], &row["metric"], mean);
    }
}

#[test]
fn each_table_may_have_its_own_dice() {
    let (desk, line) =
        (desk(), "odds crt --table plain.csv --table two.csv --attacker 2 --defender 1");
    for wrong in ["", "--dice 2d6", "--dice 1d6", "--dice 2d6,1d6"] {
        desk.refused(&words(&format!("{line} {wrong}")), &["`--dice 1d6,2d6`"]);
    }
    for dice in ["--dice 1d6,2d6", "--dice 1d6 --dice 2d6"] {
        assert_mean(&desk, &format!("{line} {dice}"), "battle.result.LD", 21.0 / 36.0);
    }
    desk.refused(&words(&format!("{line} --dice 1d6,2d6,3d6")), &["3 values for 2 tables"]);
}

#[test]
fn results_are_listed_down_the_column() {
    let page = desk().ok(&words("odds crt --table order.csv --columns strength --attacker 3"));
    let results = page.lines().filter(|line| line.ends_with("(1 in 6)"));
    let results: Vec<&str> = results.filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(results, ["0", "2", "1", "3", "5", "4"]);
    assert_says(&page, &["defender's losses 2.50"]);
}

#[test]
fn losses_are_shown_only_where_they_are_known() {
    let desk = desk();
    let fire = "odds crt --table both-fire.csv --columns strength --attacker 5 --defender 4";
    let both = format!("{fire} --fire both --defender-steps 2 --defender-modifier 1");
    assert_says(&desk.ok(&words(&both)), &["attacker's losses 1.67", "defender's steps lost 2"]);
    let plain = "odds crt --table plain.csv --attacker 3 --defender 1";
    assert!(!desk.ok(&words(plain)).contains("Losses"));
    assert_says(
        &desk.ok(&words(&format!("{plain} --set results.LD.defender=1"))),
        &["defender eliminated always"],
    );
    desk.refused(
        &words(&format!("{plain} --rounds 2")),
        &["`LA` are not known", "new --from plain.csv"],
    );
    desk.refused(
        &words(&format!("{} --rounds 2", fire.replace('5', "5.5"))),
        &["--attacker-rating 5.5"],
    );
}

#[test]
fn a_saved_question_gives_the_same_odds() {
    let desk = desk();
    let line = "odds crt --table terrain-rows.csv --attacker 7.5 --defender 2 --terrain marsh --rounding nearest --above LD";
    assert_mean(&desk, &format!("{line} --save q.toml"), "battle.result.LD", 2.0 / 3.0);
    assert_mean(&desk, "run q.toml", "battle.result.LD", 2.0 / 3.0);
}

#[test]
fn any_table_is_two_commands_from_its_odds() {
    let desk = desk();
    let names = std::fs::read_dir(desk.path("")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<String> = names.map(|name| name.into_string().unwrap()).collect();
    names.retain(|name| name.ends_with(".csv") && name != "expected.csv");
    assert!(names.len() > 20);
    for name in names {
        let scenario = format!("first/{}", name.replace(".csv", ".toml"));
        assert_says(&desk.ok(&["new", "--from", &name, "--out", "first"]), &["Next: crtlab run"]);
        assert_says(&desk.ok(&["run", &scenario]), &["with guessed rules", "result "]);
    }
}

#[test]
fn a_first_scenario_guesses_what_is_conventional_and_no_more() {
    let desk = Desk::new();
    desk.write("t.csv", "Roll,1:1,2:1,3:1\n2-6,A1r2,D back 2,D back 2\n7-12,\"Q\"\"\",EX,DE");
    desk.ok(&words("new --from t.csv"));
    let lines = [
        "dice = \"2d6\" # a guess",
        "columns = \"odds\"",
        "A1 = { attacker = 1 } # a guess",
        "r2 = { own_retreats = 2 } # a guess",
        "\"D back 2\" = { defender_retreats = 2 } # a guess",
        "Q = \"?\" # not known",
    ];
    assert_says(&desk.read("t.toml"), &lines);
    assert_says(&desk.run(&words("run t.toml")).stderr, &["still \"?\": `Q` and `\"`"]);
    assert_mean(&desk, "run t.toml", "battle.defender_retreats", 2.0 * 15.0 / 36.0);
    desk.write("t.toml", "mine");
    assert_eq!(desk.run(&words("new --from t.csv")).code, Some(3));
    assert_eq!(desk.read("t.toml"), "mine");
}

#[test]
fn a_first_scenario_finds_the_sides_the_blanks_and_the_terrain() {
    let desk = desk();
    for (name, line) in [
        ("defender-first-numbers", "sides = \"defender-first\" # a guess"),
        ("blanks", "blank = \"no-effect\" # a guess"),
        ("blanks", "columns = \"strength\" # a guess"),
        ("terrain-rows", "terrain = \"Meadow\""),
        ("ranges-in-cells", "dice = \"d66\""),
    ] {
        desk.ok(&words(&format!("new --from {name}.csv --out first")));
        assert_says(&desk.read(&format!("first/{name}.toml")), &[line]);
    }
}

#[test]
fn a_first_scenario_does_not_cut_up_what_is_one_code() {
    let desk = Desk::new();
    for (headings, cells, lines) in [
        ("1:1;2:1", "1/2 DE;D1(2)", ["\"1/2 DE\" = { defender = \"half\" }", "\"(2)\" = \"?\""]),
        (
            "1:1;2:1",
            "4(2);2 3",
            [
                "\"4(2)\" = { attacker = 4, defender = 2 }",
                "\"2 3\" = { attacker = 2, defender = 3 }",
            ],
        ),
        ("1;2;3;4", "1;2MC;K/2;3 hits", ["2MC = \"?\"", "\"K/2\" = \"?\""]),
    ] {
        desk.write("t.csv", format!("Die;{headings}\n1-3;{cells}\n4-6;{cells}"));
        desk.ok(&words("new --from t.csv --force"));
        assert_says(&desk.read("t.toml"), &lines);
    }
    assert_mean(&desk, "run t.toml --set forces.red.strength=4", "battle.defender_losses", 3.0);
}
