//! What users stored with the first release, and wrote against it, still works.

#[path = "../data/format-1/program.rs"]
mod program;

use serde_json::{Value, json};

use crate::support::{Desk, assert_says, rows, scenarios_in, words};

const RELEASE: &str = "tests/data/format-1";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.copy(RELEASE, "");
    desk
}

/// A CSV or JSON file, with the numbers of a CSV file as numbers.
fn parsed(name: &str, text: &str) -> Value {
    if name.ends_with(".json") {
        return serde_json::from_str(text).unwrap();
    }
    let cell = |(column, text): (String, String)| {
        (column, text.parse().map_or(json!(text), |number: f64| json!(number)))
    };
    rows(text).into_iter().map(|row| Value::Object(row.into_iter().map(cell).collect())).collect()
}

/// Where `new` has lost or changed something of `old`. It may have further keys and rows.
fn departure(old: &Value, new: &Value) -> Option<String> {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => old
            .iter()
            .filter(|(key, _)| !["version", "meaning"].contains(&key.as_str()))
            .find_map(|(key, old)| {
                let place = new.get(key).map_or(Some(" is gone".into()), |new| departure(old, new));
                Some(format!(".{key}{}", place?))
            }),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).find_map(|at| Some(format!("[{at}]{}", departure(&old[at], &new[at])?)))
        }
        (Value::Array(old), Value::Array(new)) => {
            let mut later = new.iter();
            let lost = old.iter().find(|old| !later.any(|new| departure(old, new).is_none()));
            lost.map(|old| format!(" has lost {old}"))
        }
        _ => {
            // The last digits depend on the system's mathematics library.
            let is_close = |(old, new): (f64, f64)| (old - new).abs() <= 1e-12 * old.abs().max(1.0);
            let is_same = old == new || old.as_f64().zip(new.as_f64()).is_some_and(is_close);
            (!is_same).then(|| format!(" was {old}, and is {new}"))
        }
    }
}

#[track_caller]
fn assert_kept(name: &str, old: &str, new: &str) {
    assert_eq!(departure(&parsed(name, old), &parsed(name, new)), None, "in {name}");
    if name.ends_with(".csv") {
        let columns = old.lines().next().unwrap();
        assert!(new.starts_with(columns), "the columns of {name} have moved");
    }
}

#[test]
fn a_lost_or_changed_figure_is_noticed() {
    let old = json!({ "rows": [{ "mean": 0.5 }] });
    assert_eq!(departure(&old, &json!({ "rows": [{ "mean": 0.5, "more": 1 }] })), None);
    for rows in [json!([{ "mean": 0.500001 }]), json!([{}]), json!([])] {
        assert!(departure(&old, &json!({ "rows": rows })).is_some());
    }
}

#[test]
fn its_scenarios_have_not_drifted_from_its_baselines() {
    let scenarios = scenarios_in(&format!("{RELEASE}/scenarios"));
    let paths = scenarios.iter().map(|path| path.to_str().unwrap());
    let page = desk().ok(&["check"].into_iter().chain(paths).collect::<Vec<_>>());
    assert_says(&page, &["18 scenarios: 17 passed, 1 skipped."]);
}

#[test]
fn a_switch_that_it_lacked_is_a_cause_of_drift_only_if_it_is_set() {
    let line = "check scenarios/own-table.toml --set rules.attrition.sides=defender-first";
    let page = desk().run(&words(line)).stdout;
    assert_says(&page, &["The switch sides changed from attacker-first to defender-first"]);
    assert_eq!(page.matches("The switch").count(), 1, "{page}");
}

#[test]
fn its_commands_print_what_they_did() {
    let desk = desk();
    let list = desk.read("commands.txt");
    let commands: Vec<_> = list.lines().filter(|line| !line.starts_with('#')).map(words).collect();
    assert_eq!(commands.len(), 15);
    for command in commands {
        let old = desk.read(&format!("printed/{}", command[0]));
        assert_kept(command[0], &old, &desk.ok(&command[1..]));
    }
}

#[test]
fn its_report_is_known_as_ours_and_is_written_again() {
    let desk = desk();
    let files = ["summary.csv", "comparison.csv", "distribution.csv", "manifest.json"];
    let read = || files.map(|file| desk.read(&format!("reports/leuthen/{file}")));
    let old = read();
    desk.write("reports/leuthen/notes.txt", "mine");
    desk.write("reports/leuthen/report.html", "stale");
    desk.ok(&words(
        "run scenarios/leuthen.toml --variants original,new-crt --trials 5000 \
         --metrics keith.killed",
    ));
    for ((file, old), new) in files.iter().zip(old).zip(read()) {
        assert_kept(file, &old, &new);
    }
    assert!(desk.read("reports/leuthen/report.html").starts_with("<!DOCTYPE html>"));
    assert_eq!(desk.read("reports/leuthen/notes.txt"), "mine");
}

#[test]
fn its_library_program_gives_what_it_did() {
    let desk = desk();
    let printed = program::run(&desk.path("scenarios"), &desk.path("out")).unwrap();
    assert_eq!(printed, desk.read("printed/program.txt"));
    assert!(desk.path("out/leuthen/summary.parquet").is_file());
}
