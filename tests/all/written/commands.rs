//! A rules file under each command.

use crate::support::{Desk, assert_says, number, rows, words};

const RULES: &str = "game \"Duel <b>\"\nswitch aim: 1 to 6 = 3\nswitch bonus = 0\nforce has lives\n\
                     step duel(a: force, b: force, seed = 0)\nif d6 <= aim + bonus then b.lives -= 1\n\
                     report wins = b.lives = 0\nend\n";
const SCENARIO: &str = "game = 'games/duel.rules'\nvariants = ['original', 'keen']\nmethod = 'exact'\n\
                        forces = { red.lives = 1, blue.lives = 1 }\nsteps = [{ do = 'duel', a = 'red', b = 'blue' }]\n\
                        rules.keen = { aim = 4, bonus = 1 }\n";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("games/duel.rules", RULES);
    desk.write("s.toml", SCENARIO);
    desk
}

#[track_caller]
fn assert_wins(desk: &Desk, command: &str, sixths: &[f64]) {
    let all = rows(&desk.ok(&words(&format!("{command} --format csv"))));
    let wins = all.iter().filter(|row| row["metric"] == "duel.wins");
    let found: Vec<f64> = wins.map(|row| (6e9 * number(row, "mean")).round() / 1e9).collect();
    assert_eq!(found, sixths, "{command}");
}

#[test]
fn a_report_has_the_rules_and_runs_again_without_the_original() {
    let desk = desk();
    assert_wins(&desk, "run s.toml --out out", &[3.0, 5.0]);
    std::fs::remove_dir_all(desk.path("games")).unwrap();
    assert_wins(&desk, "run out/s/s.toml --out again", &[3.0, 5.0]);
    desk.refused(&words("run s.toml"), &["there is no rules file", "s.toml:1:8"]);
}

#[test]
fn switches_are_swept_explained_and_tuned() {
    let desk = desk();
    desk.write("sweep.toml", format!("{SCENARIO}[sweep]\n'rules.keen.aim' = [1, 2]"));
    assert_wins(&desk, "run sweep.toml", &[3.0, 2.0, 3.0, 3.0]);
    assert_says(
        &desk.ok(&words("why s.toml --variant keen --metrics duel.wins")),
        &["aim", "bonus", "+16.7"],
    );
    let brief = "[expect.keen]\n'duel.wins' = { min = 0.3, max = 0.35 }\n[tune]\nvariant = 'keen'\nvary.'rules.keen.aim' = 'any'";
    desk.write("brief.toml", format!("{SCENARIO}{brief}"));
    desk.ok(&words("tune brief.toml --out out"));
    assert_wins(&desk, "run out/brief.tuned/brief.toml", &[3.0, 2.0]);
}

#[test]
fn check_notices_a_changed_rule_and_not_a_comment() {
    let desk = desk();
    desk.ok(&words("check s.toml --update"));
    desk.write("games/duel.rules", format!("# A comment.\n{RULES}"));
    assert!(!desk.ok(&words("check s.toml")).contains("changed"));
    desk.write("games/duel.rules", RULES.replace("<=", "<"));
    let drifted = desk.run(&words("check s.toml"));
    assert_eq!(drifted.code, Some(1));
    assert_says(&drifted.stdout, &["duel.wins", "changed"]);
}

#[test]
fn odds_has_a_flag_for_each_thing_declared() {
    let desk = desk();
    assert_wins(&desk, "odds games/duel.rules --a 1 --b 1 --aim 5 --bonus -1 --seed 3", &[4.0]);
    desk.refused(&words("odds games/duel.rules --a 1 --b 1 --aim 7"), &["--aim", "from 1 to 6"]);
    std::fs::create_dir(desk.path("kept")).unwrap();
    desk.ok(&words("odds games/duel.rules --a 1 --b 1 --aim 2 --save kept/q.toml"));
    assert_wins(&desk, "run kept/q.toml", &[2.0]);
    assert_says(
        &desk.ok(&words("rules games/duel.rules")),
        &["Duel <b>", "aim", "1 to 6", "ID.wins", "FORCE.lives"],
    );
    desk.refused(&words("run games/duel.rules"), &["is a rules file", "game = "]);
    let at_sea = "odds axis-allies --step sea-battle --attacker cruiser --defender cruiser";
    assert_says(&desk.ok(&words(at_sea)), &["an attacker survives 33.3%"]);
    desk.refused(
        &words(&format!("{at_sea} --retreat-after 1")),
        &["does not take --retreat-after"],
    );
}

#[test]
fn each_example_in_the_help_of_a_bundled_game_runs() {
    let desk = Desk::new();
    for game in ["risk", "axis-allies", "blocks"] {
        let help =
            desk.ok(&["odds", game, "--help"]).split_whitespace().collect::<Vec<_>>().join(" ");
        let example = shlex::split(help.rsplit("Example: crtlab ").next().unwrap()).unwrap();
        assert_says(&desk.ok(&example.iter().map(String::as_str).collect::<Vec<_>>()), &["Battle"]);
    }
}

#[test]
fn a_bundled_game_is_copied_out_and_replays_alike() {
    let desk = Desk::new();
    desk.ok(&words("new risk"));
    desk.ok(&words("new risk.rules"));
    desk.refused(&words("new rsik.rules"), &["did you mean `risk.rules`?"]);
    let replay = "replay risk.toml --variants original --set forces.red.strength=2 --set forces.blue.strength=2 --dice 6,3,5,3,4,1";
    let told = desk.ok(&words(replay));
    assert_eq!(desk.ok(&words(&format!("{replay} --set game=risk.rules"))), told);
    assert_says(
        &told,
        &[
            "blue: strength is now 1",
            "red: strength is now 1",
            "blue: strength is now 0",
            "attacker wins",
        ],
    );
}
