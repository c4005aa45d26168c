//! Small puzzles against trying every table.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use super::*;
use crate::engine::Control;
use crate::model::Bounds;
use crate::study::tune::check::Mean;
use crate::table::Order;

const ROWS: usize = 3;
const COLUMNS: usize = 3;
const RESULTS: usize = 3;

struct Case {
    leeway: Leeway,
    open: Vec<bool>,
    is_orderly: bool,
    sums: Sums,
    checks: Vec<Check>,
}

/// Each column has two figures. Some drafts are in disorder, and some checks are ratios or trends.
fn case(seed: u64) -> Case {
    let mut dice = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut draft: Vec<usize> =
        (0..ROWS * COLUMNS).map(|cell| (cell / ROWS + cell % ROWS) * RESULTS / 5).collect();
    let order = Order::new(&draft, ROWS, 0..COLUMNS, &[0, 1, 2], &[const { None }; RESULTS]);
    if seed.is_multiple_of(3) {
        draft[dice.random_range(0..ROWS * COLUMNS)] = dice.random_range(0..RESULTS);
    }
    let open: Vec<bool> = draft.iter().map(|_| dice.random_range(0..6) > 0).collect();
    let worth: Vec<[f64; 2]> =
        (0..RESULTS).map(|_| [0; 2].map(|_| f64::from(dice.random_range(0..4)))).collect();
    let share = |cell: usize, result: usize, figure: usize| {
        [0.2, 0.5, 0.3][cell % ROWS] * worth[result][figure]
    };
    let effect = |cell: usize, result: usize| {
        (0..2)
            .map(|own| {
                (cell / ROWS * 2 + own, share(cell, result, own) - share(cell, draft[cell], own))
            })
            .collect()
    };
    let effects = (0..draft.len())
        .map(|cell| (0..RESULTS).map(|result| effect(cell, result)).collect())
        .collect();
    let base = |figure: usize| {
        (0..ROWS)
            .map(|row| figure / 2 * ROWS + row)
            .map(|cell| share(cell, draft[cell], figure % 2))
            .sum()
    };
    let sums = Sums { base: (0..2 * COLUMNS).map(base).collect(), effects };
    let mut check = |_| {
        let (over, low) = (dice.random_range(0..2 * COLUMNS), dice.random_range(0.0..2.2));
        let mean = Mean { over, under: (dice.random_range(0..4) == 0).then_some(over ^ 1) };
        let is_trend = over >= 2 && seed.is_multiple_of(2) && dice.random_range(0..2) == 0;
        let bounds = if is_trend {
            Bounds { min: Some(0.1), max: None }
        } else {
            Bounds { min: Some(low), max: Some(low + 0.9) }
        };
        Check {
            target: 0,
            case: 0,
            mean,
            earlier: is_trend.then(|| Mean { over: over - 2, under: None }),
            bounds,
            scale: 1.0,
        }
    };
    let (checks, is_orderly) =
        ((0..1 + seed % 4).map(&mut check).collect(), !seed.is_multiple_of(5));
    let leeway = Leeway::new(
        draft,
        if is_orderly { order } else { order.waived() },
        &open,
        &[0, 1, 2],
        |_, _| 1,
    );
    Case { leeway, open, is_orderly, sums, checks }
}

/// With its own idea of order: no result is over the one below it or to its right, unless the draft has both.
fn every_table(case: &Case) -> impl Iterator<Item = Vec<usize>> {
    let (draft, count) = (&case.leeway.draft, ROWS * COLUMNS);
    let tables = (0..RESULTS.pow(count as u32)).map(move |number| {
        (0..count).map(|cell| number / RESULTS.pow(cell as u32) % RESULTS).collect::<Vec<_>>()
    });
    tables.filter(move |table| {
        let fits = |a: usize, b: usize| {
            !case.is_orderly || table[a] <= table[b] || (table[a], table[b]) == (draft[a], draft[b])
        };
        (0..count).all(|cell| {
            (case.open[cell] || table[cell] == draft[cell])
                && (cell % ROWS == 0 || fits(cell - 1, cell))
                && (cell < ROWS || fits(cell - ROWS, cell))
        })
    })
}

#[test]
fn the_answer_is_the_best_of_all_tables() {
    let pace = Pace::until(Duration::MAX, Control::NONE);
    let (mut met, mut missed) = (0, 0);
    for seed in 0..300 {
        let case = case(seed);
        let answer = Puzzle { leeway: &case.leeway, sums: &case.sums, checks: &case.checks }
            .solve(seed, 400_000, &pace);
        let score = |table: &Vec<usize>| {
            let changes =
                table.iter().zip(&case.leeway.draft).filter(|(a, b)| a != b).count() as u32;
            Score { changes, ..misses(&case.checks, &case.sums.figures(table)) }
        };
        let all: Vec<_> = every_table(&case).collect();
        assert!(all.contains(&answer.table), "seed {seed}");
        assert_eq!(Some(score(&answer.table)), all.iter().map(score).min(), "seed {seed}");
        assert!(answer.is_proved() && answer.floor <= score(&answer.table), "seed {seed}");
        *(if answer.score.is_met() { &mut met } else { &mut missed }) +=
            usize::from(answer.score.changes > 0);
    }
    assert!(met > 40 && missed > 40, "{met} were met and {missed} missed");
}

#[test]
fn with_too_little_work_nothing_false_is_proved() {
    let pace = Pace::until(Duration::MAX, Control::NONE);
    let mut unproved = 0;
    for seed in 0..300 {
        let case = case(seed);
        let puzzle = Puzzle { leeway: &case.leeway, sums: &case.sums, checks: &case.checks };
        let (hurried, best) =
            (puzzle.solve(seed, 10 + seed, &pace), puzzle.solve(seed, 400_000, &pace));
        assert!(hurried.floor <= best.score.plain(), "seed {seed}");
        unproved += usize::from(!hurried.is_proved());
    }
    assert!(unproved > 30, "{unproved}");
}
