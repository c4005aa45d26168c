//! The scenario and its tables in a report's folder.

use crate::page::{MAP, duel};
use crate::support::{Desk, repo, scenarios_in};

/// Moves the folder of `stem` away from all else, runs its scenario, and compares the figures.
#[track_caller]
fn assert_runs_again(desk: &Desk, stem: &str) {
    let other = Desk::new();
    std::fs::rename(desk.path(format!("reports/{stem}")), other.path("sent")).unwrap();
    other.ok(&["run", &format!("sent/{stem}.toml")]);
    for file in ["summary.csv", "comparison.csv", "distribution.csv"] {
        assert!(
            other.read(&format!("sent/{file}")) == other.read(&format!("reports/{stem}/{file}")),
            "{stem}: {file}"
        );
    }
}

#[test]
fn every_bundled_scenario_runs_again_from_its_folder() {
    for path in scenarios_in("scenarios") {
        let (desk, stem) = (Desk::new(), path.file_stem().unwrap().to_str().unwrap());
        let mut run = vec!["run", path.to_str().unwrap(), "--trials=300", "--seed=9"];
        run.extend((stem == "crt-comparison").then_some("--set=forces.defenders.strength=20"));
        desk.ok(&run);
        assert_runs_again(&desk, stem);
    }
}

#[test]
fn the_copy_has_the_flags_and_tables_from_anywhere() {
    let desk = duel("", &format!("[expect.kind]\n'battle.defender_losses' = {{ max = 9 }}{MAP}"));
    desk.write("elsewhere/plain.csv", desk.read("mirrored.csv").replace("NE,NE,NE", "NE,NE,DE"));
    let table =
        format!("--set=rules.mirrored.table={}", desk.path("elsewhere/plain.csv").display());
    desk.ok(&[
        "run",
        "duel.toml",
        &table,
        "--set=forces.red.strength=13",
        "--variants=mirrored,plain",
        "--metrics=battle.*",
    ]);
    assert!(!desk.read("reports/duel/duel.toml").contains("elsewhere"));
    assert_runs_again(&desk, "duel");

    desk.ok(&["table", "export", "own"]);
    let typed = desk.read("own/crt-original.csv");
    assert!(typed.contains("25"));
    desk.write("own/crt-original.csv", typed.replace("25", "30"));
    desk.ok(&["run", &repo("scenarios/leuthen.toml"), "--exact", "--tables=own"]);
    assert_runs_again(&desk, "leuthen");
}

#[test]
fn a_copy_that_was_edited_is_never_replaced() {
    let desk = duel("", "");
    desk.ok(&["run", "duel.toml"]);
    let edited = ["reports/duel/duel.toml", "reports/duel/tables/plain.csv"]
        .map(|file| (file, desk.read(file) + "\n# mine\n"));
    edited.iter().for_each(|(file, text)| desk.write(file, text));
    for _ in 0..2 {
        desk.ok(&["run", "duel.toml", "--set=forces.red.strength=12"]);
        edited.iter().for_each(|(file, text)| assert_eq!(&desk.read(file), text));
        assert!(desk.read("reports/duel/duel-2.toml").contains("tables-2/plain.csv"));
        assert!(desk.read("reports/duel/report.html").contains("as duel-2.toml"));
    }
    assert!(!desk.path("reports/duel/duel-3.toml").exists());
}

#[test]
fn a_copy_that_is_run_where_it_lies_is_not_replaced() {
    let desk = duel("", "");
    desk.ok(&["run", "duel.toml"]);
    let sent = desk.read("reports/duel/duel.toml");
    for strength in ["12", "18"] {
        desk.ok(&[
            "run",
            "reports/duel/duel.toml",
            "--variants=mirrored",
            "--set",
            &format!("forces.red.strength={strength}"),
        ]);
        assert_eq!(desk.read("reports/duel/duel.toml"), sent);
        assert!(desk.read("reports/duel/duel-2.toml").contains(strength));
    }
    desk.ok(&["run", "reports/duel/duel.toml"]);
}
