//! The wide table, and the choice of files.

use crate::support::{Desk, assert_says, rows, words};

/// At 1:1 the attacker wins on two faces of `low`, and on four of `kind`.
const DUEL: &str = "game = 'crt'
method = 'exact'
variants = ['low', 'kind']
rules = { low.table = 'low.csv', kind.table = 'high.csv' }
results = { DE = { defender = 'all' }, NE = {} }
forces = { red.strength = 6, blue.strength = 6 }
steps = [{ do = 'battle', attacker = 'red', defender = 'blue' }]
";

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("duel.toml", DUEL);
    desk.write("low.csv", "roll,1-1,2-1\n1-2,DE,DE\n3,NE,DE\n4-6,NE,NE\n");
    desk.write("high.csv", "roll,1-1,2-1\n1-4,DE,DE\n5-6,NE,DE\n");
    desk
}

/// Those of the report, but for the scenario's copy and the hidden ones.
fn files(desk: &Desk) -> String {
    let all = std::fs::read_dir(desk.path("reports/duel")).unwrap();
    let mut names: Vec<_> =
        all.map(|own| own.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| !["duel.toml", "tables", ".crtlab"].contains(&&**name));
    names.sort();
    names.join(" ")
}

#[test]
fn the_wide_table_has_a_column_for_each_variant() {
    let desk = desk();
    desk.write("duel.toml", format!("{DUEL}sweep.'forces.red.strength' = [6, 12]"));
    desk.ok(&words("run duel.toml --metrics blue.strength"));
    let wide = desk.read("reports/duel/wide.csv");
    let header = "scenario,case,forces.red.strength,metric,kind,low,kind.mean,stand_ins";
    assert_eq!(wide.lines().next(), Some(header));
    let found = rows(&wide);
    assert_eq!(found.len(), 2);
    for (row, means) in found.iter().zip([[4.0, 2.0], [3.0, 0.0]]) {
        for (column, mean) in ["low", "kind.mean"].into_iter().zip(means) {
            assert!((row[column].parse::<f64>().unwrap() - mean).abs() < 1e-12, "{row:?}");
        }
    }
}

#[test]
fn the_wide_table_names_its_stand_ins_and_keeps_a_metric_that_one_variant_lacks() {
    let desk = Desk::new();
    let scenario = "method = 'exact'
        variants = ['original', 'led']
        rules.led.set.'forces.b.leaders' = ['daun']
        forces = { a = { nation = 'prussia', strength = 9 }, b = { nation = 'austria', strength = 9 } }
        steps = [{ do = 'battle', attacker = 'a', defender = 'b' }]";
    desk.write("s.toml", scenario);
    desk.ok(&words("run s.toml"));
    let [wide, summary] =
        ["wide", "summary"].map(|name| rows(&desk.read(&format!("reports/s/{name}.csv"))));
    for row in &summary {
        let own: Vec<_> = wide.iter().filter(|own| own["metric"] == row["metric"]).collect();
        assert_eq!((own.len(), &own[0][&row["variant"]]), (1, &row["mean"]));
    }
    let daun = wide.iter().find(|row| row["metric"] == "daun.killed").unwrap();
    assert_eq!((&*daun["original"], &*daun["stand_ins"]), ("", "crt-original;losses-original"));
}

#[test]
fn only_the_files_that_are_asked_for_are_left() {
    let desk = desk();
    let all = |ending| {
        ["comparison", "distribution", "summary", "wide"].map(|own| format!("{own}.{ending}"))
    };
    let expect = |flags: &str, mut names: Vec<String>, others: &[&str]| {
        desk.ok(&words(&format!("run duel.toml {flags}")));
        names.extend(others.iter().chain(&["manifest.json"]).map(|&own| own.to_owned()));
        names.sort();
        assert_eq!(files(&desk), names.join(" "));
    };
    expect("", [all("csv"), all("parquet")].concat(), &["report.html"]);
    expect("--files parquet", all("parquet").into(), &[]);
    expect("--files CSV --files html", all("csv").into(), &["report.html"]);
    expect("--files xlsx", Vec::new(), &["duel.xlsx"]);
    desk.refused(&words("run duel.toml --files pdf"), &["pdf", "csv, parquet, html, xlsx"]);
}

#[test]
fn sentences_point_to_files_that_are_there() {
    let desk = desk();
    desk.write("duel.toml", format!("{DUEL}sweep.'forces.red.strength' = {{ from = 6, to = 40 }}"));
    let printed = |flags: &str| desk.ok(&words(&format!("run duel.toml {flags}")));
    assert_says(&printed(""), &["report.html has charts of it all, and summary.csv has every"]);
    assert_says(&printed("--files parquet"), &["(add html to --files)", "summary.parquet has"]);
    assert_says(&printed("--files html"), &["summary.csv (add csv to --files) has"]);
}

#[test]
fn a_wide_table_of_the_users_stays() {
    let desk = desk();
    desk.write("reports/duel/wide.csv", "mine");
    for _ in 0..2 {
        desk.ok(&words("run duel.toml --files csv"));
        assert!(files(&desk).ends_with("summary.csv wide-2.csv wide.csv"), "{}", files(&desk));
        assert_eq!(desk.read("reports/duel/wide.csv"), "mine");
        // As when the folder is copied without its hidden files.
        std::fs::remove_file(desk.path("reports/duel/.crtlab")).unwrap();
        std::fs::remove_file(desk.path("reports/duel/duel.toml")).unwrap();
    }
}

#[test]
fn large_csv_files_are_mentioned() {
    let desk = desk();
    assert!(!desk.run(&words("run duel.toml")).stderr.contains("--files"));
    // Each of 400 cases has over 100 rows, and each row begins with a name of 2,000 letters.
    let case = |number| format!("[[cases]]\nname = '{}{number}'\n", "x".repeat(2_000));
    desk.write("duel.toml", DUEL.to_owned() + &(0..400).map(case).collect::<String>());
    assert_says(
        &desk.run(&words("run duel.toml")).stderr,
        &["Its CSV files take", "`--files parquet,html`"],
    );
    assert!(!desk.run(&words("run duel.toml --files parquet")).stderr.contains("--files"));
}

#[test]
fn no_two_columns_of_the_wide_table_have_one_name() {
    let desk = desk();
    let named = DUEL.replace("['low',", "['kind.mean',").replace("low.table", "'kind.mean'.table");
    desk.write("duel.toml", named);
    desk.ok(&words("run duel.toml --metrics blue.strength"));
    let header = "scenario,case,metric,kind,kind.mean,kind.mean.mean,stand_ins";
    assert_eq!(desk.read("reports/duel/wide.csv").lines().next(), Some(header));
}
