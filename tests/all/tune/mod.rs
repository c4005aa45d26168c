//! `crtlab tune`, the targets that it aims at, and `table stats` and `table convert`.

mod briefs;
mod by_column;
mod hidden;
mod keys;
mod targets;

use crate::support::{Desk, Output, Row, number, rows, words};

/// A desk with the two briefs on it.
fn briefs() -> Desk {
    let desk = Desk::new();
    desk.copy("tests/data/briefs", "");
    desk
}

/// Tunes `NAME.toml`, which must end with `code`.
#[track_caller]
fn tune(desk: &Desk, name: &str, flags: &str, code: i32) -> String {
    let Output { code: found, stdout, stderr } =
        desk.run(&words(&format!("tune {name}.toml {flags}")));
    assert_eq!(found, Some(code), "{stdout}{stderr}");
    stdout
}

fn tuned(name: &str) -> String {
    format!("reports/{name}.tuned/{name}.toml")
}

/// The verdict on each target in each case, when a scenario is run by itself.
fn verdicts(desk: &Desk, path: &str) -> Vec<String> {
    let run: serde_json::Value =
        serde_json::from_str(&desk.ok(&["run", path, "--out", "alone", "--format", "json"]))
            .unwrap();
    run["expectations"]
        .as_array()
        .unwrap()
        .iter()
        .map(|own| own["verdict"].as_str().unwrap().into())
        .collect()
}

#[track_caller]
fn assert_passes(desk: &Desk, name: &str) {
    let all = verdicts(desk, &tuned(name));
    assert!(!all.is_empty() && all.iter().all(|own| own == "met"), "{all:?}");
}

fn summary(desk: &Desk, line: &str) -> Vec<Row> {
    rows(&desk.ok(&words(&format!("run {line} --out alone --format csv"))))
}

fn means(rows: &[Row], metric: &str) -> Vec<f64> {
    rows.iter().filter(|row| row["metric"] == metric).map(|row| number(row, "mean")).collect()
}

fn grid(csv: &str) -> Vec<Vec<String>> {
    csv.lines().map(|line| line.split(',').map(String::from).collect()).collect()
}

/// The row and column of each cell in which two tables of one shape differ.
#[track_caller]
fn differences(a: &str, b: &str) -> Vec<(usize, usize)> {
    let (a, b) = (grid(a), grid(b));
    assert!(a.iter().map(Vec::len).eq(b.iter().map(Vec::len)));
    let all = (0..a.len()).flat_map(|row| (0..a[row].len()).map(move |column| (row, column)));
    all.filter(|&(row, column)| a[row][column] != b[row][column]).collect()
}
