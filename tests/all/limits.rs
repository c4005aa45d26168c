//! Past a limit there is a clear refusal, and within it nothing overflows.

use crate::support::{Desk, number, rows};

const FORCE: &str =
    "variants = [\"original\"]\nforces.red = { nation = \"prussia\", strength = 10000 }\n";
const WEAR: &str = "{ do = \"attrition\", force = \"red\" }";

/// Under a cap of 1 GB, where there is a shell to set one.
#[track_caller]
fn refused(text: &str, flags: &[&str], words: &[&str]) {
    let desk = Desk::new();
    desk.write("s.toml", text);
    let args = [&["run", "s.toml", "--threads=2"], flags].concat();
    if !cfg!(target_os = "linux") {
        return desk.refused(&args, words);
    }
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "ulimit -v 1048576; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_crtlab")]);
    let output = shell.args(args).current_dir(desk.path("")).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{message}");
    assert!(words.iter().all(|word| message.contains(word)), "{message}");
}

fn repeated(times: &[u64], step: &str) -> String {
    let nest = |inner: String, times: &u64| {
        format!("{{ do = \"repeat\", times = {times}, steps = [{inner}] }}")
    };
    format!("steps = [{}]\n", times.iter().fold(step.to_owned(), nest))
}

#[test]
fn each_limit_is_refused_by_name() {
    let plain = format!("{FORCE}steps = [{WEAR}]\n");
    let many = |line: fn(usize) -> String| plain.clone() + &(0..65).map(line).collect::<String>();
    refused(&format!("{plain}#{}", "x".repeat(1 << 20)), &[], &["1 MB"]);
    refused(&plain.replace("10000", "10001"), &[], &["10,000"]);
    refused(
        &many(|n| format!("forces.f{n} = {{ nation = \"austria\", strength = 1 }}\n")),
        &[],
        &["64 forces"],
    );
    refused(&many(|n| format!("leaders.l{n}.attack = 1\n")), &[], &["64 leaders"]);
    refused(&many(|n| format!("fortresses.f{n}.country = \"austria\"\n")), &[], &["64 fortresses"]);
    refused(&(FORCE.to_owned() + &repeated(&[1; 9], WEAR)), &[], &["8 deep"]);
    refused(&(FORCE.to_owned() + &repeated(&[101, 1000], WEAR)), &[], &["100,000 steps"]);
    let times = FORCE.to_owned() + &repeated(&[100_001], WEAR);
    refused(&times, &[], &["limit of 100,000"]);
    refused(&times.replace("100001", "-1"), &[], &["from 0 to 100,000\n"]);
    refused(&(FORCE.to_owned() + &repeated(&[100_000; 8], "")), &[], &["100,000 steps"]);
    refused(&plain, &["--trials=1e14"], &["10,000,000,000,000"]);
    refused(&format!("{plain}questions.q = \"{}1\"", "not ".repeat(100_000)), &[], &["64 levels"]);
    refused(
        &format!("{plain}questions.q = \"{}1\"", "red.strength * ".repeat(40)),
        &["--trials=1"],
        &["1,000,000,000,000"],
    );
    refused(
        &format!("{plain}rules.a.extends = \"b\"\nrules.b.extends = \"a\""),
        &[],
        &["cycle", "a -> b -> a"],
    );
    refused(&format!("{plain}x = {}", "[".repeat(100_000)), &[], &["not valid TOML"]);
    let sweep = |points| {
        format!(
            "{plain}[sweep]\n\"forces.red.strength\" = {{ from = 1, to = 1000 }}\n\"war.points.coalition\" = {{ from = 1, to = {points} }}"
        )
    };
    refused(&sweep(1001), &[], &["1,000,000 cases"]);
    refused(&sweep(1000), &["--variants=original,smith,errata,new-bv,new-crt"], &["50,000,000"]);
}

#[test]
fn steps_written_out_past_all_memory_are_refused_before_it_is_taken() {
    let force = |n| format!("forces.f{n} = {{ nation = \"prussia\", strength = 1 }}\n");
    let text = (0..64).map(force).collect::<String>() + "steps = [";
    let text = text + &"{ do = \"end-turn\" },".repeat(12_000) + "]";
    refused(&text, &[], &["1,000,000 rules", "`repeat`"]);
    let wide = format!("{FORCE}steps = [{}]", format!("{WEAR},").repeat(11_000));
    refused(&wide, &["--keep-trials"], &["limit of 20,000"]);
}

#[test]
fn a_scenario_too_large_to_solve_says_so() {
    let campaign = include_str!("../../benches/workloads/campaign.toml");
    refused(
        campaign,
        &["--exact", "--variants=smith+percentile-losses"],
        &["too large to solve exactly", "sample"],
    );
}

#[test]
fn strength_that_grows_for_the_longest_trial_does_not_overflow() {
    let desk = Desk::new();
    let pass = r#"{ do = "reinforce", force = "red", strength = 10000 },
        { do = "transfer", id = "out", from = "red", to = "blue", strength = "all" },
        { do = "transfer", from = "blue", to = "red", strength = "all" }"#;
    let blue = "forces.blue = { nation = \"prussia\", strength = 0 }\n";
    desk.write("s.toml", format!("{FORCE}{blue}{}", repeated(&[33_333], pass)));
    for method in ["--exact", "--trials=2"] {
        let summary = rows(&desk.ok(&["run", "s.toml", method, "--format=csv"]));
        let mean =
            |metric| number(summary.iter().rfind(|row| row["metric"] == metric).unwrap(), "mean");
        assert_eq!(mean("red.strength"), 10_000.0 * 33_334.0);
        // 20,000 + 30,000 + ... + 333,340,000
        assert_eq!(mean("out.moved"), 10_000.0 * (33_334.0 * 33_335.0 / 2.0 - 1.0));
    }
}
