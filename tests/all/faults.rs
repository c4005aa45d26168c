//! Inputs that could give a wrong answer in silence, or fail for no good reason.

use serde_json::Value;

use crate::output::{self, parquet};
use crate::support::{Desk, assert_says, number, rows, words};

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/data/faults", "");
    desk
}

/// What a command that succeeds prints on standard error.
fn warnings(desk: &Desk, command: &str) -> String {
    let output = desk.run(&words(command));
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    output.stderr
}

#[test]
fn a_loss_that_was_never_seen_leaves_its_target_open() {
    let desk = desk();
    // All 10,000 SP go on 48, which is one roll in 6^8. A thousand rounds are too many to list.
    for (flags, rounds) in [("", 1.0), ("--set steps.battle.rounds=1000 --trials 50", 1000.0)] {
        let summary = rows(&desk.ok(&words(&format!("run rare-loss.toml --format csv {flags}"))));
        let row = summary.iter().find(|row| row["metric"] == "battle.attacker_losses").unwrap();
        let truth = 10_000.0 * (1.0 - (1.0 - 6_f64.powi(-8)).powf(rounds));
        assert_eq!([number(row, "mean"), number(row, "ci_low")], [0.0; 2]);
        assert!(number(row, "ci_high") > truth, "{row:?}");
    }
    desk.ok(&words("check rare-loss.toml --update"));
    assert_says(&desk.ok(&words("check rare-loss.toml")), &["Too close to call", "use --exact"]);
    assert_says(&desk.ok(&words("run rare-loss.toml --exact")), &["Missed: under printed"]);
}

#[test]
fn overflow_is_refused_wherever_it_happens() {
    let desk = desk();
    desk.refused(&words("validate saturate.toml"), &["saturate.toml:6:", "overflows"]);
    // 20 × 10^37 is past 2^127, and 10^37 is not.
    let vast = "p.strength * 1000000000000 * 1000000000000 * 1000000000000 * 10 > 0";
    let write = |strength: u8, more: &str| {
        let step = "{ do = \"end-turn\", id = \"t\" }";
        let force = format!("forces.p = {{ nation = \"prussia\", strength = {strength} }}");
        desk.write(
            "s.toml",
            format!("variants = [\"original\"]\n{force}\nsteps = [{step}]\n{more}"),
        );
    };
    write(1, &format!("questions.q = \"{vast}\""));
    assert!(desk.ok(&words("run s.toml --exact --metrics questions.q")).contains("always"));
    for more in [
        format!("questions.q = \"{vast}\""),
        format!("questions.q = {{ ask = \"1\", given = \"{vast}\" }}"),
        format!("sweep.\"steps.t.when\" = [\"{vast}\"]"),
        "questions = { a = \"p.strength * 1000000000000\", q = \"questions.a > 5\" }".to_owned(),
    ] {
        write(20, &more);
        for command in ["run --exact --metrics p.*", "run --trials 9 --metrics p.*", "replay"] {
            desk.refused(&words(&format!("{command} s.toml")), &["overflows", "s.toml:4:"]);
        }
    }
    write(20, "");
    desk.refused(&["replay", "s.toml", "--where", vast], &["overflows"]);
}

#[test]
fn a_set_that_undoes_another_is_warned_of() {
    let desk = desk();
    let said = "the variant `mine` sets `forces.prussians.strength`, which overrides what";
    assert_says(&warnings(&desk, "run set-hides-axis.toml"), &[&format!("{said} the sweep")]);
    let plain = desk.read("set-hides-axis.toml").split("[sweep]").next().unwrap().to_owned();
    desk.write("s.toml", &plain);
    assert_eq!(warnings(&desk, "validate s.toml --set forces.austrians.strength=9"), "");
    let pinned = warnings(&desk, "validate s.toml --set forces.prussians.strength=9");
    assert_says(&pinned, &[&format!("{said} --set")]);
    desk.write("s.toml", plain + "[[cases]]\nname = \"a\"\nset.forces.prussians.strength = 9");
    assert_says(&warnings(&desk, "validate s.toml"), &[&format!("{said} a case")]);
}

#[test]
fn codes_that_differ_in_case_are_two_everywhere() {
    let desk = desk();
    let text = desk.read("case-codes.toml");
    desk.ok(&words("check case-codes.toml --exact --update"));
    desk.ok(&words("check case-codes.toml --exact"));
    desk.write("case-codes.toml", text.replace("{ DR =", "{ Dr =").replace(", Dr =", ", DR ="));
    let drift = desk.run(&words("check case-codes.toml --exact"));
    assert_eq!(drift.code, Some(1));
    assert_says(&drift.stdout, &["The scenario changed"]);

    let more = r#"
        [sweep]
        "results.DR.defender" = [1, 2]
        results.Dr.defender = [0, 1]
        [expect.printed]
        "battle.result.DR" = { min = "60%" }
        "battle.result.Dr" = { max = "40%" }"#;
    desk.write("s.toml", text + more);
    let run = "run s.toml --exact --metrics battle.defender_losses --format csv";
    let summary = rows(&desk.ok(&words(&format!("{run} --set results.Dr.defender=3"))));
    // At 2:1 four faces are DR, and two are Dr.
    let sixths: Vec<f64> = summary.iter().map(|row| (6.0 * number(row, "mean")).round()).collect();
    assert_eq!(sixths, [4.0 + 2.0 * 3.0, 4.0 * 2.0 + 2.0 * 3.0]);
    desk.ok(&words("check s.toml --exact --update"));
    assert_says(&desk.ok(&words("check s.toml --exact")), &["targets met"]);
    for (pattern, kept) in [("battle.result.Dr", 1), ("*.DR", 1), ("battle.result.dr", 2)] {
        let run = format!("run case-codes.toml --exact --format csv --metrics {pattern}");
        assert_eq!(rows(&desk.ok(&words(&run))).len(), kept, "{pattern}");
    }
    desk.refused(&words("run s.toml --set results.dr.defender=3"), &["`DR` or `Dr`"]);
}

#[test]
fn keys_and_ids_called_from_and_to_are_no_range() {
    let desk = desk();
    let summary =
        rows(&desk.ok(&words("run swept-transfer.toml --metrics south.strength --format csv")));
    let found: Vec<_> =
        summary.iter().map(|row| [&*row["steps.move.from"], &row["mean"]]).collect();
    assert_eq!(found, [["north", "10.0"], ["south", "8.0"]]);
    let text = desk.read("swept-transfer.toml").replace("north", "from").replace("reserve", "to");
    let more = "forces.from.strength = [4, 5]\nforces.to.strength = { from = 1, to = 3 }";
    desk.write("s.toml", text + more);
    assert_says(&desk.ok(&words("validate s.toml")), &["12 cases"]);
}

#[test]
fn kept_trials_have_a_column_for_every_metric_of_every_case() {
    let desk = desk();
    desk.write("s.toml", desk.read("swept-question.toml"));
    desk.ok(&words("run s.toml --keep-trials"));
    let frame = parquet(&desk, "trials");
    let column = |name| frame.column(name).unwrap();
    let (cheap, losses) = (column("questions.cheap.value"), column("battle.attacker_losses"));
    let asked = column("questions.cheap").str().unwrap().iter();
    let expected = asked.zip(losses.i64().unwrap().iter()).map(|(question, losses)| {
        Some(i64::from(losses? < question?.rsplit(' ').next()?.parse().ok()?))
    });
    assert!(frame.height() == 4000 && cheap.i64().unwrap().iter().eq(expected));

    // Loading tries only every second value of an axis this long.
    let ids: Vec<String> = (0..70).map(|n| format!("\"b{n}\"")).collect();
    let sweep = format!("[sweep]\n\"steps.battle.id\" = [{}]", ids.join(", "));
    let desk = output::desk("variants = [\"original\"]\nmetrics = [\"*.fought\"]", &sweep);
    desk.ok(&words("run s.toml --keep-trials --trials 2"));
    assert_eq!(parquet(&desk, "trials").column("b1.fought").unwrap().null_count(), 2 * 69);
}

#[test]
fn a_replay_too_long_to_tell_is_cut_and_still_ends() {
    let desk = desk();
    let told = desk.ok(&words("replay long.toml --format json --set steps.repeat.times=5"));
    let variant = &serde_json::from_str::<Value>(&told).unwrap()["variants"][0];
    assert_eq!(variant["cut_short"], true);
    assert_eq!(variant["story"].as_array().unwrap().len(), 100_000);
    assert_eq!(variant["metrics"]["battle.rounds"], 50_000);
}

#[test]
fn control_characters_in_a_name_are_not_printed() {
    let desk = output::desk("variants = [\"original\"]", "");
    let name = if cfg!(windows) { "a\u{9b}2J mark.toml" } else { "a\x1b[2J\nmark\u{202e}.toml" };
    desk.write(name, desk.read("s.toml"));
    for args in [
        &["run", name, "--exact"][..],
        &["why", name, "--exact", "--variant", "new-bv"],
        &["check", name, "--exact", "--update"],
        &["replay", name],
        &["validate", name],
        &["run", name, "--trials", name],
        &["new", "--out", &format!("{name}.d")],
        &["table", "export", &format!("{name}.e")],
    ] {
        let output = desk.run(args);
        let all = output.stdout + &output.stderr;
        assert!(all.contains("mark") && !all.contains(['\x1b', '\u{9b}', '\u{202e}']), "{all:?}");
    }
}
