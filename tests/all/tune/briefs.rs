//! Designers' briefs, from the command to the files.

use super::{assert_passes, briefs, differences, grid, means, summary, tune, tuned, verdicts};
use crate::support::{Desk, assert_says, words};

const NEW_TABLE: &str = "reports/new-table.tuned/tables/draft-tuned.csv";

#[test]
fn one_cell_meets_the_brief_for_a_new_table() {
    let desk = briefs();
    let (scenario, draft) = (desk.read("new-table.toml"), desk.read("draft.csv"));
    // At 2:1 the draft succeeds on 8 or more, 15 in 36. With the 7 that is 21 in 36.
    let page = tune(&desk, "new-table", "", 0);
    assert_says(
        &page,
        &[
            "with 1 change to mine. It is proved",
            "column 2:1, roll 7: EX → DR",
            "2:1 55% ± 4 41.7% 58.3% now met",
            "--solution 2",
            "What else moves",
        ],
    );
    assert_eq!(differences(&draft, &desk.read(NEW_TABLE)), [(6, 4)]);
    assert_eq!(
        desk.read(&tuned("new-table")),
        scenario.replace("\"draft.csv\"", "\"tables/draft-tuned.csv\"")
    );
    assert_eq!((desk.read("new-table.toml"), desk.read("draft.csv")), (scenario, draft));
    assert_passes(&desk, "new-table");
    assert_says(
        &desk.read("reports/new-table.tuned/report.html"),
        &["Every target is met", "EX → DR", "Largest differences from before"],
    );
    assert_says(&desk.ok(&["tune", &tuned("new-table"), "--out", "again"]), &["met already"]);
}

#[test]
fn another_solution_can_be_written_and_threads_change_nothing() {
    let desk = briefs();
    assert_eq!(
        tune(&desk, "new-table", "--threads 1", 0),
        tune(&desk, "new-table", "--threads 3", 0)
    );
    let first = desk.read(NEW_TABLE);
    tune(&desk, "new-table", "--solution 2", 0);
    assert_ne!(desk.read(NEW_TABLE), first);
    assert_passes(&desk, "new-table");
}

#[test]
fn what_the_dice_cannot_give_is_told() {
    let desk = briefs();
    desk.write(
        "half.toml",
        desk.read("new-table.toml").replace("near = \"55%\"", "near = \"50%\""),
    );
    let page = tune(&desk, "half", "", 1);
    assert_says(&page, &["meets 8 of 9", "2d6 has 41.7% and 58.3%, and nothing between (proved)"]);
    // Out of order, 18 in 36 can be had.
    tune(&desk, "half", "--set tune.orderly=false", 0);
    assert_passes(&desk, "half");
}

#[test]
fn targets_that_the_order_sets_against_each_other_are_named() {
    let desk = briefs();
    desk.write("odd.toml", desk.read("new-table.toml").replace("near = \"72%\"", "near = \"42%\""));
    let page = tune(&desk, "odd", "", 1);
    let conflict = page.split("These conflict").nth(1).unwrap().split("\n\n").next().unwrap();
    assert_says(conflict, &["(proved)", "42% ± 4 in the case 4:1"]);
    assert_eq!(conflict.matches("should be").count(), 2, "{conflict}");
}

#[test]
fn only_the_chosen_columns_and_rolls_change() {
    let desk = briefs();
    assert_says(
        &tune(&desk, "new-table", "--set tune.columns=['1-1','3:1']", 1),
        &["41.7% at the most"],
    );
    tune(&desk, "new-table", "--set tune.rolls=['2-6',12]", 1);
    tune(&desk, "new-table", "--set tune.columns='2-1' --set tune.rolls={from=6,to=8}", 0);
}

#[test]
fn smiths_rules_cannot_meet_their_brief_and_the_result_says_what_it_rests_on() {
    // At 20 SP every loss is whole, so one die decides: the chances are sixths, and none is 55% to 60%.
    let desk = briefs();
    let page = tune(&desk, "smith", "", 1);
    assert_says(
        &page,
        &[
            "size = 20 (odds 1:1), but",
            "50.0% and 66.7%, and nothing between (proved)",
            "tuned on stand-ins",
            "rules.mine.killed_up_to: 2 → 1",
        ],
    );
    assert!(desk.read(&tuned("smith")).contains("# one axis moves both"));
    let after = summary(&desk, &format!("{} --variants mine", tuned("smith")));
    assert!(means(&after, "bold.killed").iter().all(|&own| own <= 0.05));
    assert!(after.iter().all(|row| row["stand_ins"].contains("crt-new-tuned")));
    let missed = |path: &str| verdicts(&desk, path).iter().filter(|own| *own == "missed").count();
    assert!(missed("smith.toml") == 24 && missed(&tuned("smith")) < 8);
    let [old, new] = ["crt-new", "reports/smith.tuned/tables/crt-new-tuned.csv"]
        .map(|name| desk.ok(&["table", "show", name, "--format", "csv"]));
    let changed = differences(&old, &new.replace(" (stand-in)", ""));
    assert!(
        !changed.is_empty()
            && changed.iter().all(|&(_, column)| grid(&old)[0][column] == "100-149")
    );
}

#[test]
fn edits_in_the_scenario_go_into_the_new_table_and_inherited_ones_do_not_undo_it() {
    let desk = briefs();
    let rules = "variants = ['mine']\nrules.base.cells = [{ column = '2:1', roll = 7, result = 'A1' }]\n\
        [rules.mine]\nextends = 'base'\ncells = [{ column = '1:2', roll = 12, result = 'DR' }]";
    desk.write("edited.toml", desk.read("new-table.toml").replace("[rules.mine]", rules));
    assert_says(&tune(&desk, "edited", "", 0), &["roll 7: A1 → DR"]);
    let new = desk.read("reports/edited.tuned/tables/draft-tuned.csv");
    assert_eq!(differences(&desk.read("draft.csv"), &new), [(6, 4), (11, 1)]);
    assert_passes(&desk, "edited");
}

#[test]
fn a_listed_result_can_be_done_away_with_or_brought_in() {
    let desk = briefs();
    let top = desk
        .read("new-table.toml")
        .split("[[cases]]")
        .next()
        .unwrap()
        .replace("DE = {", "D3 = { defender = 3 }\nDE = {");
    let cases = "[[cases]]\nname = 'weak'\nset = { 'forces.red.strength' = 3 }\nexpect.mine.'battle.result.AE'.max = 0\n\
        [[cases]]\nname = 'strong'\nset = { 'forces.red.strength' = 36 }\nexpect.mine.'battle.result.D3'.min = '10%'";
    desk.write("r.toml", top.replace("\"DE\"]", "\"D3\", \"de\"]") + cases);
    // Six cells have AE, and D3 takes one more.
    assert_says(&tune(&desk, "r", "", 0), &["with 7 changes to mine. It is proved", "→ D3"]);
    assert_passes(&desk, "r");
}

#[test]
fn the_example_misses_its_targets_until_it_is_tuned() {
    let desk = Desk::new();
    assert_says(&desk.ok(&["new", "brief"]), &["Next: crtlab tune brief.toml"]);
    assert!(verdicts(&desk, "brief.toml").contains(&"missed".into()));
    tune(&desk, "brief", "", 0);
    assert_passes(&desk, "brief");
}

#[test]
fn a_faulty_tune_is_refused_with_its_cure() {
    let desk = briefs();
    for (line, said) in [
        ("new-table.toml --set tune.variant=mien", &["unknown variant", "`mine`"][..]),
        ("new-table.toml --set tune.columns=['9:1']", &["no column `9:1`"]),
        ("new-table.toml --set tune.columns=[]", &["nothing may change"]),
        ("new-table.toml --set tune.rolls=[13]", &["no row for the roll 13"]),
        ("new-table.toml --set tune.results=['AE','XX']", &["a cell cannot hold `XX`"]),
        ("new-table.toml --set tune.results=['DE','DR','AE']", &["the other way round"]),
        ("new-table.toml --set expect.mine={'questions.success'='40%'}", &["near = "]),
        ("new-table.toml --set tune.order=false", &["`orderly`"]),
        ("new-table.toml --set tune.vary={'forces.red.strength'=[1,2]}", &["a case or the sweep"]),
        ("smith.toml --set tune.variant=smith", &["rules.mine.extends"]),
        ("smith.toml --set tune.vary={'rules.mine.victory'=['luck']}", &["luck", "combat-bonus"]),
        ("smith.toml --set tune.vary={'rules.mine.victry'='any'}", &["victry"]),
    ] {
        for command in ["tune", "validate"] {
            desk.refused(&words(&format!("{command} {line}")), said);
        }
    }
    desk.refused(&words("tune smith.toml --time soon"), &["30s"]);
    desk.ok(&["new"]);
    desk.refused(&words("tune leuthen.toml"), &["no [tune]"]);
    desk.refused(&words("tune leuthen.toml --set tune.variant=smith"), &["no targets"]);
    assert!(!desk.path("reports").exists());
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_best_so_far() {
    use std::process::{Command, Stdio};
    let desk = briefs();
    // Three rounds cannot be proved hopeless, so the search would take all of its time.
    let hopeless = desk
        .read("new-table.toml")
        .replace("defender = \"blue\"", "defender = \"blue\", rounds = 3")
        .replace("near = \"90%\"", "near = \"5%\"");
    desk.write("long.toml", hopeless);
    for wait in [1, 4, 16] {
        let child = desk
            .command(&words("tune long.toml --time 1h"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_secs(wait));
        Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        // On a busy machine the search may not have begun.
        if !output.stdout.is_empty() {
            assert_eq!(output.status.code(), Some(130));
            assert_says(
                &String::from_utf8_lossy(&output.stdout),
                &["before the search was stopped"],
            );
            return assert!(verdicts(&desk, &tuned("long")).contains(&"missed".into()));
        }
    }
    panic!("nothing was kept");
}
