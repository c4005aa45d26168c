//! The sentences that say what each variant does, and the names and figures in them.

use crate::page::duel;
use crate::support::{Desk, assert_says, number, repo, rows};

/// The sentences under a variant's name, each on one line.
#[track_caller]
fn findings(printed: &str, variant: &str) -> Vec<String> {
    let (_, all) = printed.split_once("Largest differences").expect(printed);
    let lines = all.lines().skip_while(|line| *line != variant).skip(1);
    let own: Vec<&str> = lines.take_while(|line| line.starts_with(' ')).map(str::trim).collect();
    assert!(!own.is_empty(), "nothing on {variant} in:\n{printed}");
    format!(" {}", own.join(" ")).split(" - ").skip(1).map(String::from).collect()
}

#[test]
fn every_variant_is_told_of_with_questions_first_and_no_mirror() {
    let printed = Desk::new().ok(&["run", &repo("scenarios/leuthen.toml"), "--exact"]);
    for variant in ["new-crt", "enemy-losses", "smith"] {
        let own = findings(&printed, variant);
        assert!(own[0].starts_with("\"cheap win\""), "{own:?}");
        assert!(own.iter().filter(|sentence| sentence.contains(" wins\"")).count() <= 1, "{own:?}");
    }
    assert_eq!(findings(&printed, "new-bv")[0], "No answer to your questions changes.");
    assert_says(&printed, &["always beat 26", "One rule does that (loss_basis)"]);

    let printed = duel("", "").ok(&["run", "duel.toml", "--variants=plain,kind,mirrored"]);
    assert_eq!(findings(&printed, "mirrored"), ["Changes nothing here."]);
    let eliminated = "\"defender eliminated\" in the battle rises from 16.7% to 33.3% of the time (+16.7 points).";
    assert_eq!(findings(&printed, "kind")[0], eliminated);
}

#[test]
fn a_battle_that_is_not_always_fought_is_told_by_the_battles_fought() {
    let desk = Desk::new();
    let campaign = repo("scenarios/campaign-1757.toml");
    let printed = desk.ok(&["run", &campaign]);
    // The scenario keeps no count of battles, so a second run gives the figures to divide.
    let summary = rows(&desk.ok(&["run", &campaign, "--metrics=kolin.*", "--format=csv"]));
    let mean = |variant: &str, metric: &str| {
        number(
            summary
                .iter()
                .find(|row| row["variant"] == variant && row["metric"] == metric)
                .unwrap(),
            "mean",
        )
    };
    let variants = ["original", "errata+new-honors"];
    let [before, after] =
        variants.map(|own| 100.0 * mean(own, "kolin.attacker_wins") / mean(own, "kolin.fought"));
    let sentence = format!(
        "\"attacker wins\" in kolin falls from {before:.1}% to {after:.1}% of the battles fought ({:.1} points).",
        after - before
    );
    assert!(findings(&printed, variants[1]).contains(&sentence), "{sentence}\n{printed}");

    let fought = 100.0 * (mean(variants[1], "kolin.fought") - mean(variants[0], "kolin.fought"));
    desk.ok(&["run", &campaign]);
    let page = desk.read("reports/campaign-1757/report.html");
    let (_, differences) = page.split_once("<h2>Differences from").unwrap();
    for (title, change) in [("kolin: attacker wins", after - before), ("kolin: fought", fought)] {
        let (_, chart) = differences.split_once(&format!("<b>{title}</b>")).expect(title);
        let (_, ends) = chart
            .split_once("</figure>")
            .unwrap()
            .0
            .split_once(&format!(">{change:.1} ("))
            .expect(title);
        let (low, high) = ends.split_once(')').unwrap().0.split_once(" to ").unwrap();
        let [low, high] = [low, high].map(|end| end.parse::<f64>().unwrap());
        assert!(low < change && change < high && high - low < 2.0, "{title}: {low} to {high}");
    }
}

#[test]
fn a_sweep_names_the_odds_at_which_a_variant_matters() {
    let axis = |force| format!("'forces.{force}.strength' = {{ from = 1, to = 24 }}\n");
    let desk = duel("", &format!("[sweep]\n{}{}", axis("red"), axis("blue")));
    let printed = desk.ok(&["run", "duel.toml"]);
    // The edited column serves from 1:1 to just under 2:1.
    let own = &findings(&printed, "kind")[0];
    assert_says(own, &["from 16.7% to 33.3%", "at odds between 1:1 and 2:1."]);
    assert!(printed.lines().count() <= 50, "{printed}");
}

#[test]
fn a_headline_says_whether_it_depends_on_the_table_and_a_missing_table_is_mentioned() {
    let desk = Desk::new();
    let leuthen = std::fs::read_to_string(repo("scenarios/leuthen.toml")).unwrap();
    desk.write("s.toml", &leuthen);
    let run = ["run", "s.toml", "--exact", "--perturb=30", "--variants=original,new-crt"];
    let printed = desk.ok(&run);
    let row = rows(&desk.read("reports/s/perturb.csv"))
        .into_iter()
        .find(|row| row["metric"] == "keith.killed")
        .unwrap();
    assert_eq!(row["verdict"], "depends on the table");
    let sentence =
        format!("(-22.2 points). That depends on the table: it falls on {} of 30", row["negative"]);
    assert!(findings(&printed, "new-crt").iter().any(|own| own.contains(&sentence)), "{printed}");
    assert!(!printed.contains("left out for its size"));

    desk.write("s.toml", leuthen + "[sweep]\n'forces.prussians.strength' = [13, 14]");
    assert_says(&desk.ok(&run), &["left out for its size: perturb.csv has it"]);
}

#[test]
fn names_are_shown_as_typed_and_the_files_keep_theirs() {
    let desk = duel("", "[questions]\n'Hex Taken' = 'battle.defender_eliminated'");
    let scenario = desk
        .read("duel.toml")
        .replace("blue.strength", "'XIV Korps'.strength")
        .replace("\"blue\"", "'xiv korps'");
    let scenario = scenario
        .replace("rules.kind", "rules.'Second Edition'")
        .replace("\"kind\"", "'Second Edition'");
    desk.write(
        "duel.toml",
        scenario.replace("red.strength", "'גולני'.strength").replace("\"red\"", "'גולני'"),
    );
    let printed = desk.ok(&["run", "duel.toml"]);
    for shown in [printed, desk.read("reports/duel/report.html")] {
        assert_says(
            &shown,
            &["\u{200e}גולני\u{200e} attacks XIV Korps", "Second Edition", "Hex Taken"],
        );
    }
    let summary = rows(&desk.read("reports/duel/summary.csv"));
    for metric in ["xiv korps.strength", "questions.hex taken"] {
        assert!(
            summary.iter().any(|row| row["metric"] == metric && row["variant"] == "second edition"),
            "{summary:?}"
        );
    }
}

#[test]
fn a_change_to_both_sides_is_told_for_both() {
    let rules = "rules.turned = { extends = 'plain', cells = [{ column = '1-1', roll = 1, result = 'AE' }] }
                 rules.risky = { extends = 'plain', cells = [{ column = '1-1', roll = 2, result = 'AE' }] }";
    let desk = duel(rules, "");
    desk.write(
        "duel.toml",
        desk.read("duel.toml").replace("NE = {}", "NE = {}, AE = { attacker = 'all' }"),
    );
    let printed = desk.ok(&["run", "duel.toml", "--variants=plain,turned,risky"]);
    let attacker = "\"attacker eliminated\" in the battle rises from 0% to 16.7%";
    let defender = "\"defender eliminated\" in the battle falls from 16.7% to 0%";
    assert_says(&findings(&printed, "turned").join(" "), &[attacker, defender]);
    assert!(!findings(&printed, "risky").join(" ").contains("defender"), "{printed}");
}
