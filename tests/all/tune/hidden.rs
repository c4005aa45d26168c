//! Targets taken from a table that the search is not shown.

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{assert_passes, briefs, differences, grid, means, summary, tune};
use crate::support::{Desk, assert_says};

const RESULTS: [&str; 9] = ["AE", "A2", "A1", "AR", "EX", "DR", "D1", "D2", "DE"];
const STRENGTHS: [u32; 8] = [3, 6, 9, 12, 18, 24, 30, 36];
const METRICS: [&str; 3] =
    ["questions.success", "battle.attacker_losses", "battle.defender_losses"];

fn is_orderly(table: &[Vec<String>]) -> bool {
    let rank =
        |row: usize, column: usize| RESULTS.iter().position(|own| *own == table[row][column]);
    (1..table.len()).all(|row| {
        (1..table[0].len()).all(|column| {
            (row == 1 || rank(row - 1, column) <= rank(row, column))
                && (column == 1 || rank(row, column - 1) <= rank(row, column))
        })
    })
}

/// An orderly table that differs from the draft in just so many cells.
fn hidden(draft: &str, edits: usize, seed: u64) -> String {
    let (mut dice, mut table) = (Xoshiro256PlusPlus::seed_from_u64(seed), grid(draft));
    let text =
        |table: &[Vec<String>]| table.iter().map(|line| line.join(",") + "\n").collect::<String>();
    while differences(draft, &text(&table)).len() < edits {
        let mut edited = table.clone();
        edited[dice.random_range(1..12)][dice.random_range(1..9)] =
            RESULTS[dice.random_range(0..9)].into();
        if is_orderly(&edited) {
            table = edited;
        }
    }
    text(&table)
}

/// Tunes the draft to three means in each column of a hidden table. Gives the page and the number of changes.
fn find(desk: &Desk, edits: usize, seed: u64, rounds: u32, within: f64) -> (String, usize) {
    let (brief, draft) = (desk.read("new-table.toml"), desk.read("draft.csv"));
    let top = brief
        .split("[[cases]]")
        .next()
        .unwrap()
        .replace("defender = \"blue\"", &format!("defender = \"blue\", rounds = {rounds}"));
    desk.write("hidden.csv", hidden(&draft, edits, seed));
    desk.write("truth.toml", format!("{top}[sweep]\n'forces.red.strength' = {STRENGTHS:?}"));
    let truth = summary(desk, "truth.toml --set rules.mine.table=hidden.csv");
    let case = |(at, strength): (usize, &u32)| {
        let target = |metric: &&str| {
            format!(
                "expect.mine.'{metric}' = {{ near = {:.9}, within = {within} }}\n",
                means(&truth, metric)[at]
            )
        };
        format!(
            "[[cases]]\nname = 'at {strength}'\nset = {{ 'forces.red.strength' = {strength} }}\n{}",
            METRICS.iter().map(target).collect::<String>()
        )
    };
    desk.write("seek.toml", top + &STRENGTHS.iter().enumerate().map(case).collect::<String>());
    let page = tune(desk, "seek", "--time 10m", 0);
    assert_passes(desk, "seek");
    let found = desk.read("reports/seek.tuned/tables/draft-tuned.csv");
    assert!(is_orderly(&grid(&found)), "{found}");
    (page, differences(&draft, &found).len())
}

#[test]
fn a_table_some_edits_away_is_found_in_no_more_and_that_is_proved() {
    let desk = briefs();
    for (seed, edits) in [3, 3, 12, 40].into_iter().enumerate() {
        let (page, changes) = find(&desk, edits, seed as u64, 1, 0.002);
        assert!(changes <= edits, "{page}");
        assert_says(&page, &["proved that no fewer"]);
    }
}

#[test]
fn in_a_battle_of_several_rounds_too() {
    let desk = briefs();
    for seed in 0..2 {
        let (page, changes) = find(&desk, 3, seed, 3, 0.002);
        assert!(changes <= 3, "{page}");
    }
}

#[test]
fn fredericks_table_three_edits_away_is_found_in_three() {
    let desk = Desk::new();
    let top = "variants = ['mine']\nmethod = 'exact'\nrules.mine.extends = 'smith'\ntune = {}\n\
        forces.red = { nation = 'prussia', strength = 20 }\nforces.blue = { nation = 'austria', strength = 20 }\n\
        steps = [{ do = 'battle', attacker = 'red', defender = 'blue' }]\n";
    let edits = "rules.mine.cells = [{ column = '100-149', roll = 3, result = '25(1-2) 15(1)' }, \
        { column = '150-199', roll = 5, result = '15(1) 25(1-2)' }, { column = '200-299', roll = 3, result = '15(1) 25(1-2)' }]\n";
    let strengths = [20, 30, 40];
    desk.write("truth.toml", format!("{top}{edits}sweep.'forces.red.strength' = {strengths:?}"));
    let truth = summary(&desk, "truth.toml");
    let mut seek = top.to_owned();
    for (at, strength) in strengths.iter().enumerate() {
        seek += &format!(
            "[[cases]]\nname = 'at {strength}'\nset = {{ 'forces.red.strength' = {strength} }}\n"
        );
        for metric in ["battle.attacker_wins", "battle.attacker_losses", "battle.defender_losses"] {
            seek += &format!(
                "expect.mine.'{metric}' = {{ near = {:.9}, within = 0.001 }}\n",
                means(&truth, metric)[at]
            );
        }
    }
    desk.write("seek.toml", seek);
    assert_says(&tune(&desk, "seek", "", 0), &["with 3 changes to mine. It is proved"]);
    assert_passes(&desk, "seek");
}
