//! `crtlab check`: what is drift, and how it is told.

use crate::support::Desk;

/// The force loses 1 SP with a chance of its strength in 100. Frederick dies in 2 cells of 6.
pub const SCENARIO: &str = r#"
variants = ["mine", "other"]
trials = 4000
rules.mine = { attrition = "ten-percent", attrition_percent = 1, percentile_losses = true }
rules.other = { extends = "mine", attrition_percent = 2 }
forces.prussians = { nation = "prussia", strength = 23, leaders = ["frederick"] }
forces.austrians = { nation = "austria", strength = 22, leaders = ["daun"] }
forces.french = { nation = "france", strength = 20 }
steps = [
  { do = "battle", attacker = "prussians", defender = "austrians" },
  { do = "attrition", id = "hunger", force = "french" },
]
"#;

/// A desk with `s.toml`, which is the scenario and then `more`, and its baseline.
pub fn desk_with(more: &str, flags: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", [SCENARIO, more].concat());
    check(&desk, &format!("--update {flags}"), 0, &["wrote"]);
    desk
}

/// Checks `s.toml`, and asserts the exit code and that each of `words` is said. Gives all that
/// was said, with single spaces.
#[track_caller]
pub fn check(desk: &Desk, flags: &str, code: i32, words: &[&str]) -> String {
    let args: Vec<&str> = ["check", "s.toml"].into_iter().chain(flags.split_whitespace()).collect();
    let output = desk.run(&args);
    let all = output.stdout + &output.stderr;
    assert_eq!(output.code, Some(code), "{flags}\n{all}");
    let said = all.split_whitespace().collect::<Vec<_>>().join(" ");
    for word in words {
        assert!(said.contains(word), "no `{word}` in:\n{all}");
    }
    said
}

#[test]
fn nothing_changed_passes_on_every_footing_and_says_what_it_could_see() {
    let desk = desk_with("", "");
    check(&desk, "", 0, &["no drift", "own dice", "1 in 4,000"]);
    check(&desk, "--seed 2", 0, &["Fisher's tests,", "95 times in 100"]);
    check(&desk, "--trials 3000", 0, &["the rest of the longer"]);
    check(&desk, "--trials 4001", 0, &["the rest of the longer"]);
    check(&desk, "--exact", 0, &["Binomial tests"]);
    check(&desk, "--trials 1 --seed 2", 0, &["so few trials"]);
    let desk = desk_with("", "--exact");
    check(&desk, "--exact", 0, &["Exact on both sides", "one in a trillion"]);
    check(&desk, "", 0, &["Binomial tests"]);
}

#[test]
fn a_failure_tells_the_cause_the_moves_and_the_stand_ins() {
    let desk = desk_with("", "--exact --metrics hunger.*,battle.*");
    let flags = "--exact --metrics hunger.*,battle.* --set";
    let words = ["The scenario changed", "stand-in table, not the game", "--update"];
    let said = check(&desk, &format!("{flags} forces.french.strength=21"), 1, &words);
    let larger = said.find("hunger.losses = 1 other 40.0% 42.0% +2.0");
    let smaller = said.find("hunger.losses = 1 mine 20.0% 21.0% +1.0");
    assert!(larger.unwrap() < smaller.unwrap());
    let words = ["The switch attrition_percent changed from 2 to 3, under other."];
    check(&desk, &format!("{flags} rules.other.attrition_percent=3"), 1, &words);
    let said = check(&desk, &format!("{flags} forces.french.strength=21 --top 1"), 1, &["1 more"]);
    assert!(!said.contains("21.0%"));
}

#[test]
fn a_failure_names_a_changed_table_or_program() {
    let desk = desk_with("", "");
    let table = include_str!("../../src/games/frederick/tables/data/crt-original.csv");
    desk.write("own/crt-original.csv", table.replace("25", "30"));
    check(&desk, "--tables own", 1, &["The table crt-original changed (was built-in", "95% from"]);
    let name = "reports/baselines/s.manifest.json";
    let manifest = desk.read(name).replace(env!("CARGO_PKG_VERSION"), "0.0.1");
    desk.write(name, manifest.replace("\"dice_version\": 1", "\"dice_version\": 0"));
    check(&desk, "", 0, &["Fisher's tests,"]);
    check(&desk, "--tables own", 1, &["from version 0.0.1", "other dice"]);
}

#[test]
fn a_tolerance_is_in_points_and_the_flag_wins() {
    let desk = desk_with("[check]\ntolerance = 2", "--exact");
    let flags = "--exact --metrics hunger.* --set forces.french.strength=21";
    check(&desk, flags, 0, &["over 2 points", "2 distributions changed within the tolerance"]);
    check(&desk, &format!("{flags} --tolerance 1.9"), 1, &["1 of 4 distributions moved"]);
    check(&desk, &format!("{flags} --tolerance 0"), 1, &["2 of 4 distributions moved"]);
    for flags in ["--tolerance -1", "--tolerance nan", "--alpha 0", "--alpha 1"] {
        check(&desk, flags, 2, &["write"]);
    }
}

#[test]
fn what_an_exact_baseline_rules_out_is_drift_however_rare() {
    let desk = desk_with("", "--exact --set forces.french.strength=100 --variants mine");
    let flags = "--metrics hunger.* --variants mine --tolerance 5 --set forces.french.strength=101";
    check(&desk, flags, 1, &["hunger.losses = 2 mine never"]);
    check(&desk, &format!("{flags} --exact"), 1, &["never 1.0%"]);
}

#[test]
fn what_has_gone_is_drift_and_what_is_new_a_warning() {
    let desk = desk_with("questions.old = 'battle.draw'", "--exact");
    check(&desk, "--exact --variants other --metrics *.killed", 0, &["no drift in 2 "]);
    check(&desk, "--exact --set check.metrics=*.killed", 0, &["no drift in 4 "]);
    check(&desk, "--exact --set check.metrics=*.killed --metrics daun.killed", 0, &["in 2 "]);
    let words = ["warning:", "the metric questions.new"];
    check(&desk, "--exact --set questions.new=battle.draw", 0, &words);
    check(&desk, "--exact --variants mine,smith", 0, &["warning:", "the variant smith"]);
    check(&desk, "--exact --variants smith", 2, &["none of the variants and metrics"]);
    check(&desk, "--exact --set variants=mine", 1, &["Gone: the variant other."]);
    desk.write("s.toml", SCENARIO);
    check(&desk, "--exact", 1, &["Gone: the metric questions.old."]);
}

#[test]
fn a_case_is_known_by_its_axis_values_and_not_its_number() {
    let sweep = |axes: [&str; 2]| format!("metrics = 'hunger.*'\n[sweep]\n{}", axes.join("\n"));
    let other = "'forces.austrians.strength' = [22, 23]";
    let desk = desk_with(&sweep(["'forces.french.strength' = [10, 20]", other]), "");
    let wider = sweep([other, "'forces.french.strength' = [5, 20, 10]"]);
    desk.write("s.toml", SCENARIO.to_owned() + &wider);
    check(&desk, "", 0, &["no drift in 16 ", "forces.french.strength = 5"]);
    desk.write("s.toml", SCENARIO.to_owned() + &sweep(["'forces.french.strength' = [20]", other]));
    check(&desk, "", 1, &["DRIFT, 2 cases gone", "forces.french.strength = 10"]);
}

#[test]
fn a_weight_moves_the_pooled_case() {
    let cases = |weight: u32| {
        format!(
            "metrics = 'hunger.*'\ncases = [{{ name = 'few', weight = {weight} }}, \
             {{ name = '=1,2', set = {{ 'forces.french.strength' = 45 }} }}]"
        )
    };
    let desk = desk_with(&cases(1), "");
    for flags in ["", "--seed 2", "--exact", "--trials 5000"] {
        desk.write("s.toml", SCENARIO.to_owned() + &cases(1));
        check(&desk, flags, 0, &["no drift in 12 "]);
        desk.write("s.toml", SCENARIO.to_owned() + &cases(9));
        check(&desk, flags, 1, &["2 of 12 distributions moved", "Case all"]);
    }
}

#[test]
fn a_question_with_given_is_checked_with_or_without_rows() {
    let more = "metrics = 'questions.*'\n[questions]\n\
                never = { ask = '1', given = 'hunger.losses > 1' }\n\
                often = { ask = '1', given = 'hunger.losses = 1' }";
    for method in ["", "--exact"] {
        let desk = desk_with(more, method);
        for flags in ["", "--exact", "--seed 2"] {
            assert!(!check(&desk, flags, 0, &["no drift in 4 "]).contains("warning"));
            let words = ["questions.never is asked other", "questions.often is asked mine"];
            check(&desk, &format!("{flags} --set forces.french.strength=60"), 1, &words);
        }
    }
}

#[test]
fn a_missed_target_fails_and_a_close_one_does_not() {
    let desk = desk_with("expect.mine.'hunger.losses' = { max = 0.2 }", "");
    check(&desk, "--exact", 0, &["targets met"]);
    check(&desk, "", 0, &["too close to call"]);
    let desk = desk_with("expect.mine.'frederick.killed' = { max = '5%' }", "");
    check(&desk, "--metrics hunger.*", 1, &["no drift", "TARGET MISSED", "at most 5%", "stand-in"]);
}

#[test]
fn a_skipped_scenario_is_not_run_and_needs_no_baseline() {
    let desk = desk_with("", "");
    desk.write("vast.toml", SCENARIO.replace("4000", "10_000_000_000_000") + "check.skip = true");
    check(&desk, "vast.toml --update", 0, &["vast: skipped"]);
    check(&desk, "vast.toml --junit j.xml", 0, &["vast: skipped", "1 passed, 1 skipped"]);
    assert!(!desk.path("reports/baselines/vast.csv").exists());
    assert!(desk.read("j.xml").contains("<skipped"));
}

#[test]
fn scenarios_share_one_false_alarm_rate() {
    let desk = desk_with("", "");
    let sight = |said: String| -> f64 {
        said.split("A change of ").nth(1).unwrap().split(' ').next().unwrap().parse().unwrap()
    };
    let others: Vec<String> = (0..7).map(|n| format!("{n}.toml")).collect();
    others.iter().for_each(|name| desk.write(name, SCENARIO));
    let flags = others.join(" ") + " --metrics frederick.killed --variants mine";
    check(&desk, &format!("{flags} --update"), 0, &[]);
    // One test each, at 0.001 / 8: (3.836 + 1.645) × 0.5 × √(2 / 4,000), rounded up.
    assert_eq!(sight(check(&desk, &format!("{flags} --seed 2"), 0, &[])), 6.2);
}

#[test]
fn hostile_text_stays_text() {
    let more = r#"title = "<script>\u001b[2J\uffff"
        metrics = "hunger.*"
        cases = [{ name = "<b>]]>|\u0000\r\n\u001b*x*" }]"#;
    let desk = desk_with(more, "");
    check(&desk, "", 0, &[]);
    let flags = "--set forces.french.strength=40 --junit out/j.xml --format";
    assert!(!check(&desk, &format!("{flags} table"), 1, &["<b>]]>"]).contains(char::is_control));
    let page = check(&desk, &format!("{flags} markdown"), 1, &[r"&lt;b&gt;\]\]&gt;\|", r"\*x\*"]);
    assert!(!page.contains(['<', '\0', '\x1b']));
    let xml = desk.read("out/j.xml");
    assert!(xml.contains("failures=\"1\"") && xml.contains("&lt;script&gt;"), "{xml}");
    assert!(xml.contains("stand-in") || !page.contains("stand-in"));
    assert!(!xml.contains("<b>") && !xml.contains(['\0', '\x1b', '\u{ffff}']), "{xml}");
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let desk = desk_with("", "");
    let (_, writer) = std::io::pipe().unwrap();
    let mut command = desk.command(&["check", "s.toml", "--set", "forces.french.strength=40"]);
    assert_eq!(command.stdout(writer).status().unwrap().code(), Some(1));
}

#[test]
fn targets_of_a_variant_that_is_not_run_are_warned_of() {
    let targets = "[expect.other]\n'frederick.killed' = { max = 0 }\n'daun.killed' = { max = 0 }";
    let desk = desk_with(targets, "--exact");
    let warning = "2 targets are not judged, as the variant `other` is not run";
    check(&desk, "--exact --variants mine", 0, &[warning]);
    assert!(!check(&desk, "--exact", 1, &["TARGET MISSED"]).contains("not judged"));
}

#[test]
fn pooled_results_are_not_counted_as_cases() {
    let more = "cases = [{ name = 'a' }, { name = 'b' }]\n\
                [expect.mine]\n'frederick.killed' = { max = 0 }";
    let said = "2 of 2 cases miss the target, as do the cases taken together:";
    check(&desk_with(more, "--exact"), "--exact", 1, &[said]);
}

#[test]
fn a_sweep_that_overrides_a_case_is_warned_of() {
    let more = "cases = [{ name = 'few', set = { forces.french.strength = 5 } }]\n\
                [sweep]\n'forces.french.strength' = [10, 20]";
    let warning = "the sweep overrides `forces.french.strength`, which the case `few` sets";
    check(&desk_with(more, "--exact"), "--exact", 0, &[warning]);
}

#[test]
fn drift_that_no_tolerance_covers_says_so() {
    let desk = desk_with("", "--exact");
    let (flags, note) = ("--exact --set forces.french.strength=21", "tolerance does not apply");
    check(&desk, &format!("{flags} --tolerance 99"), 1, &[note]);
    assert!(!check(&desk, flags, 1, &[]).contains(note));
}

#[test]
fn a_file_is_not_taken_for_the_folder_of_baselines() {
    let desk = desk_with("", "--exact");
    check(&desk, "--baseline reports/baselines/s.csv", 2, &["--baseline takes a folder"]);
}
