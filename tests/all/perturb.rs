//! `run --perturb`

use crate::support::{Desk, Row, number, repo, rows};

/// Each variant edits column 100-149, in which the battle is fought. Edits are never redrawn.
const BATTLE: &str = r#"
    forces.prussians = { nation = "prussia", strength = 23, leaders = ["frederick"] }
    forces.austrians = { nation = "austria", strength = 22, leaders = ["daun"] }
    steps = [{ do = "battle", attacker = "prussians", defender = "austrians" }]
    rules.deadly.cells = [{ column = "100-149", roll = "1-6", result = "20L 20" }]
    rules.kinder = { extends = "deadly", leader_loss = "roll" }
    rules.as_ours.cells = [{ column = "100-149", roll = 5, result = "20 20" }]
"#;

/// The desk, and what was printed on one line.
fn played(scenario: &str, flags: &[&str]) -> (Desk, String) {
    let desk = Desk::new();
    desk.write("s.toml", scenario);
    let printed = desk.ok(&[&["run", "s.toml"], flags].concat());
    (desk, printed.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn row(desk: &Desk, metric: &str) -> Row {
    let mut found = rows(&desk.read("reports/s/perturb.csv")).into_iter();
    found.find(|row| row["metric"] == metric).unwrap()
}

#[test]
fn a_difference_that_no_redrawn_cell_touches_holds() {
    let flags = ["--variants=deadly,kinder", "--trials=1000", "--perturb=20"];
    let (desk, printed) = played(BATTLE, &flags);
    // Frederick is always at risk, and the roll spares him on four faces.
    let killed = row(&desk, "frederick.killed");
    for column in ["difference", "lowest", "highest"] {
        assert!((number(&killed, column) + 4.0 / 6.0).abs() < 1e-12, "{killed:?}");
    }
    assert_eq!([&killed["holds"], &killed["negative"], &killed["verdict"]], ["20", "20", "holds"]);
    assert_eq!(row(&desk, "battle.draw")["verdict"], "no difference");
    for words in [
        "That holds on 20 of 20 other plausible tables",
        "solved exactly",
        "percentages by up to 5",
    ] {
        assert!(printed.contains(words), "no `{words}` in: {printed}");
    }
    assert!(desk.path("reports/s/perturb.parquet").is_file());
}

#[test]
fn a_difference_of_0_on_our_tables_may_depend_on_the_table() {
    let (desk, printed) =
        played(BATTLE, &["--variants=original,as_ours", "--exact", "--perturb=40"]);
    let losses = row(&desk, "battle.attacker_losses");
    assert_eq!([&losses["difference"], &losses["verdict"]], ["0.0", "depends on the table"]);
    let counts = ["positive", "negative", "zero"].map(|column| number(&losses, column));
    assert!(counts.iter().all(|&count| count > 0.0) && counts.iter().sum::<f64>() == 40.0);
    // 5% of 23 SP comes to at most 2, on one face of the six.
    let ends = [-number(&losses, "lowest"), number(&losses, "highest")];
    assert!(ends.iter().all(|&end| end > 0.0 && end < 2.0 / 6.0 + 1e-12), "{losses:?}");
    assert!(printed.contains("depends on the table"), "{printed}");
}

#[test]
fn the_seed_alone_picks_the_redrawings_and_the_other_tables_stay() {
    let run = |flags: &[&str]| {
        played(BATTLE, &[&["--variants=original,smith", "--trials=2000"], flags].concat()).0
    };
    let (plain, one) = (run(&[]), run(&["--perturb=13", "--threads=1"]));
    for name in ["summary.csv", "comparison.csv", "distribution.csv", "manifest.json"] {
        assert_eq!(
            plain.read(&format!("reports/s/{name}")),
            one.read(&format!("reports/s/{name}"))
        );
    }
    assert!(!plain.path("reports/s/perturb.csv").exists());
    let found = |desk: Desk| desk.read("reports/s/perturb.csv");
    let one = found(one);
    assert_eq!(one, found(run(&["--perturb=13", "--threads=3"])));
    assert_ne!(one, found(run(&["--perturb=13", "--seed=2"])));
}

#[test]
fn a_campaign_is_sampled_and_its_noise_is_no_sign() {
    let campaign = repo("scenarios/campaign-1757.toml");
    let flags = ["--variants=original,smith", "--trials=4", "--perturb=3", "--format=json"];
    let printed = Desk::new().ok(&[&["run", &campaign], &flags[..]].concat());
    let json: serde_json::Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(json["perturbation"]["sampled_draws"], 3);
    let rows = json["perturb"].as_array().unwrap();
    assert!(rows.iter().any(|row| row["highest"].as_f64() > Some(0.0)));
    for row in rows {
        // Four trials can prove nothing.
        assert_ne!(row["verdict"], "no difference");
        assert!(row["positive"] == 0 && row["negative"] == 0, "{row}");
    }
}

#[test]
fn with_nothing_to_redraw_or_compare_it_says_so() {
    let (desk, own_table) = (Desk::new(), repo("tests/data/cases/crt-rounds.toml"));
    let printed = desk.ok(&["run", &own_table, "--exact", "--perturb=5"]);
    assert!(printed.contains("No stand-in table is in use"), "{printed}");
    assert_eq!(rows(&desk.read("reports/crt-rounds/perturb.csv")), []);
    let (_, printed) = played(BATTLE, &["--variants=original", "--exact", "--perturb=5"]);
    assert!(printed.contains("With one variant"), "{printed}");
}
