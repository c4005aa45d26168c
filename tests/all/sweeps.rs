//! Sweeps, named cases and their pooled figure, and perverse spots.

use std::collections::BTreeSet;

use crate::support::{Desk, Row, assert_says, number, repo, rows};

/// At 20 to 29 SP Frederick attacks in column 100-149 with no modifier. On a 1 or 2 he loses 25%
/// and Daun 15%, and otherwise each loses 20%.
const BATTLE: &str = r#"
    variants = ["original", "enemy-losses+percentile-losses"]
    forces.prussians = { nation = "prussia", strength = 21, leaders = ["frederick"] }
    forces.austrians = { nation = "austria", strength = 20, leaders = ["daun"] }
    steps = [{ do = "battle", attacker = "prussians", defender = "austrians" }]
"#;
const STRENGTH: &str = "forces.prussians.strength";

/// Runs the battle with `more` in its file, and gives the desk.
fn played(more: &str, flags: &[&str]) -> (Desk, String) {
    let desk = Desk::new();
    desk.write("s.toml", format!("{BATTLE}\n{more}"));
    let printed = desk.ok(&[&["run", "s.toml"], flags].concat());
    (desk, printed.split_whitespace().collect::<Vec<_>>().join(" "))
}

fn table(desk: &Desk, name: &str) -> Vec<Row> {
    rows(&desk.read(&format!("reports/s/{name}.csv")))
}

#[test]
fn every_case_equals_the_scenario_run_alone() {
    const TERRAIN: &str = "steps.battle.terrain";
    let sweep = format!("[sweep]\n'{STRENGTH}' = [3, 22, 60]\n'{TERRAIN}' = ['clear', 'mountain']");
    for method in [&["--exact"][..], &["--trials", "3000"]] {
        let (swept, _) = played(&sweep, method);
        for (case, (strength, terrain)) in
            ["3", "22", "60"].iter().flat_map(|s| [(*s, "clear"), (*s, "mountain")]).enumerate()
        {
            let sets =
                [format!("--set={STRENGTH}={strength}"), format!("--set={TERRAIN}={terrain}")];
            let (alone, _) = played("", &[method, &[&sets[0], &sets[1]]].concat());
            for name in ["summary", "comparison", "distribution"] {
                let mut own = table(&swept, name);
                own.retain(|row| row["case"] == case.to_string());
                for row in &mut own {
                    assert_eq!(row.remove(STRENGTH).unwrap(), strength);
                    assert_eq!(row.remove(TERRAIN).unwrap(), terrain);
                    row.insert("case".into(), "0".into());
                }
                assert!(!own.is_empty());
                assert_eq!(own, table(&alone, name), "{name} of case {case}, {method:?}");
            }
        }
    }
}

#[test]
fn the_pooled_case_is_the_weighted_mean() {
    let cases = format!(
        "cases = [{{ name = 'few' }}, {{ name = 'more', weight = 3, set = {{ '{STRENGTH}' = 22 }} }}]
         questions.heavy = {{ ask = 'battle.defender_wins', given = 'battle.attacker_losses > 4' }}"
    );
    // 25% is 5 of 21 and 6 of 22, and 20% is 4 of both. Daun scores that and 1 against
    // Frederick's 3 and 3, so he wins only when Frederick loses 6.
    let losses = ((2.0 * 5.0 + 4.0 * 4.0) + 3.0 * (2.0 * 6.0 + 4.0 * 4.0)) / 6.0 / 4.0;
    let expected = [
        ("battle.defender_wins", 0.25),
        ("battle.attacker_losses", losses),
        ("questions.heavy", 0.75),
    ];
    for method in ["--exact", "--trials=20000"] {
        let summary = table(&played(&cases, &[method]).0, "summary");
        for (metric, mean) in expected {
            let is_it = |row: &&Row| [&row["case"], &row["metric"]] == ["all", metric];
            let row = summary.iter().find(is_it).unwrap();
            let room = 1e-12 + 4.0 * number(row, "std_error");
            assert!((number(row, "mean") - mean).abs() <= room, "{row:?} is not {mean}");
        }
    }
}

#[test]
fn the_historical_battles_ask_for_the_real_winner() {
    let scenario = repo("scenarios/historical-battles.toml");
    let summary = rows(&Desk::new().ok(&["run", &scenario, "--metrics=*", "--format=csv"]));
    let mean = |case: &str, metric: &str| {
        let is_it =
            |row: &&Row| [&row["case"], &row["variant"], &row["metric"]] == [case, "smith", metric];
        number(summary.iter().find(is_it).unwrap(), "mean")
    };
    let attacks = ["Lobositz", "Prague", "Leuthen", "Zorndorf", "Hochkirch"];
    let wins = attacks.map(|case| mean(case, "battle.attacker_wins"));
    let holds = ["Kolin", "Rossbach", "Kunersdorf"].map(|case| mean(case, "battle.defender_wins"));
    let expected = wins.iter().chain(&holds).sum::<f64>() / 8.0;
    assert!((mean("all", "questions.picks_the_real_winner") - expected).abs() < 1e-12);
}

fn defeats(desk: &Desk) -> Vec<Row> {
    table(desk, "perverse").into_iter().filter(|row| row["setback"] == "defeat").collect()
}

/// Each spot's variant, weaker strength and stronger strength.
fn spots(desk: &Desk) -> BTreeSet<[String; 3]> {
    let spot = |row: Row| ["variant", "weaker", "stronger"].map(|column| row[column].clone());
    table(desk, "perverse").into_iter().map(spot).collect()
}

#[test]
fn one_more_sp_that_rounds_a_loss_up_is_a_perverse_spot() {
    // The axis is out of order, and spelled its own way.
    let sweep = "[sweep]\n'Forces.Prussians.Strength' = [23, 21, 22]";
    let (desk, printed) = played(sweep, &["--exact", "--variants=original,enemy-losses"]);
    let [spot] = &defeats(&desk)[..] else { panic!("{printed}") };
    let columns = ["case", "variant", "metric", "weaker", "stronger", "stand_ins"];
    assert_eq!(
        columns.map(|column| &spot[column]),
        ["1", "original", "battle.defender_wins", "21", "22", "crt-original;losses-original"]
    );
    assert!((number(spot, "difference") - 1.0 / 3.0).abs() < 1e-12);
    assert!(printed.contains("increases in strength tried 2 2 likelier to lose 1 0"), "{printed}");
    assert!(desk.path("reports/s/perverse.parquet").is_file());
}

#[test]
fn perverse_spots_are_the_rises_in_the_summary_on_either_axis() {
    const ENEMY: &str = "forces.austrians.strength";
    let sweep = format!(
        "cases = [{{ name = 'plain' }}, {{ name = 'hills', set.'steps.battle.terrain' = 'mountain' }}]
         [sweep]\n'{STRENGTH}' = {{ from = 1, to = 8 }}\n'{ENEMY}' = {{ from = 9, to = 2, step = -1 }}"
    );
    let (desk, _) = played(&sweep, &["--exact", "--metrics=battle.*_wins,battle.fought"]);
    let summary = table(&desk, "summary");
    let place = |row: &Row| ["case", "variant", "metric", STRENGTH, ENEMY].map(|c| row[c].clone());
    let means: std::collections::HashMap<_, _> =
        summary.iter().map(|row| (place(row), number(row, "mean"))).collect();
    let mut expected = BTreeSet::new();
    for (here, mean) in means.iter().filter(|(here, _)| here[0] != "all") {
        let (mut next, mut fought) = (here.clone(), here.clone());
        let axis = if here[2] == "battle.defender_wins" { 3 } else { 4 };
        next[axis] = (here[axis].parse::<u8>().unwrap() + 1).to_string();
        fought[2] = "battle.fought".into();
        // An attack too weak to be made is not one that was safe.
        let is_defeat = *here != fought && means[&fought] > 0.0;
        if is_defeat && means.get(&next).is_some_and(|next| *next > mean + 1e-9) {
            expected.insert(here.clone());
        }
    }
    assert!(expected.iter().any(|spot| spot[2] == "battle.attacker_wins"));
    assert_eq!(defeats(&desk).iter().map(place).collect::<BTreeSet<_>>(), expected);
}

#[test]
fn sampling_finds_the_true_spots_and_takes_no_noise_for_one() {
    let sweep = format!("[sweep]\n'{STRENGTH}' = {{ from = 7, to = 40 }}");
    let found = |method| spots(&played(&sweep, &[method, "--metrics=battle.defender_wins"]).0);
    let (exact, sampled) = (found("--exact"), found("--trials=2000"));
    assert!(sampled.contains(&["original", "21", "22"].map(String::from)));
    assert!(sampled.is_subset(&exact), "{sampled:?}");
    assert_eq!(found("--trials=3"), BTreeSet::new());
}

#[test]
fn a_sweep_that_drops_the_defeat_says_how_to_keep_it() {
    let (_, printed) =
        played(&format!("sweep.'{STRENGTH}' = [21, 22]"), &["--exact", "--metrics=*.killed"]);
    assert!(printed.contains("battle.defender_wins, add them with --metrics"), "{printed}");
    assert!(!printed.contains("No increase"), "{printed}");
    let (desk, _) = played("sweep.'steps.battle.modifier' = [0, 1]", &["--exact"]);
    assert!(!desk.path("reports/s/perverse.csv").exists());
}

/// 2:1 always clears the hex. At 3:1 every roll gives `cell`.
fn at_3_to_1(cell: &str) -> (Desk, String) {
    let desk = Desk::new();
    let row = |roll| format!("{roll},{},{cell},DE\n", if roll < 4 { "AR,DR" } else { "DR,DE" });
    desk.write("t.csv", format!("Die,1-1,2-1,3-1,4-1\n{}", (1..=6).map(row).collect::<String>()));
    let scenario = r#"
        game = "crt"
        method = "exact"
        rules.mine.table = "t.csv"
        forces = { red.strength = 6, blue.strength = 6 }
        steps = [{ do = "battle", attacker = "red", defender = "blue" }]
        results.AR = { attacker = 1, attacker_retreats = 1 }
        results.DR = { defender_retreats = 1 }
        results.DE = { defender = "all" }
        questions.success = "battle.defender_retreats or battle.defender_eliminated"
        questions.failure = "not questions.success"
        sweep."forces.red.strength" = [6, 12, 18, 24]
    "#;
    desk.write("s.toml", scenario);
    let printed = desk.ok(&["run", "s.toml"]);
    (desk, printed)
}

#[test]
fn retreats_losses_and_questions_count_as_doing_worse() {
    let (desk, printed) = at_3_to_1("AR");
    let spots = table(&desk, "perverse");
    assert!(
        spots.iter().all(|row| [&row["weaker"], &row["stronger"]] == ["12", "18"]),
        "{spots:?}"
    );
    for (metric, setback, change) in [
        ("questions.success", "question", -1.0),
        ("questions.failure", "question", 1.0),
        ("battle.attacker_retreats", "retreat", 1.0),
        ("battle.defender_losses", "losses", -3.0),
        ("battle.defender_eliminated", "victory", -0.5),
    ] {
        let spot = spots.iter().find(|row| row["metric"] == metric).expect(metric);
        assert!(
            spot["setback"] == setback && (number(spot, "difference") - change).abs() < 1e-12,
            "{spot:?}"
        );
    }
    let looked = "Looked at: defeats, victories, losses, retreats, \"success\" and \"failure\"";
    assert_says(
        &printed,
        &[looked, "goes from 12 to 18 (odds 2:1 to 3:1)", "red.strength = 18 (odds 3:1) never"],
    );

    // An enemy who is eliminated retreats less, and that is no setback.
    let (desk, printed) = at_3_to_1("DE");
    assert_eq!(table(&desk, "perverse"), []);
    assert_says(&printed, &["No increase in strength leaves a force worse off.", looked]);
}
