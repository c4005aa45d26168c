//! Whose loss a cell means.

use super::*;

const SIDED: &str = "Ha = { attacker = 1 }\nHd = { defender = 2 }";
const OWN: &str = "A1 = { attacker = 1 }\nD1 = { defender = 1 }\nb = { own_retreats = 2 }\n\
    R = { own_retreats = 3 }\nK = { own = 'all' }\n'*' = { own = 1 }\nM = {}\n1 = { defender = 1 }";

fn with(rules: &'static str, battle: Battle) -> Battle {
    Battle { rules, ..battle }
}

#[test]
fn codes_with_sides_stand_in_either_order() {
    for (cell, losses) in
        [("Ha/Hd", [1, 2]), ("Hd/Ha", [1, 2]), ("Hd/-", [0, 2]), ("-/Ha", [1, 0]), ("3/Hd", [3, 2])]
    {
        always(cell, SIDED).costs([9, 9], losses, [0, 0]);
    }
    always("Hd/3", SIDED).refused(&[], &["sides = \"defender-first\""]);
    with("sides = 'defender-first'", always("Hd/3", SIDED)).costs([9, 9], [3, 2], [0, 0]);
    always("Hd/Hd", SIDED).refused(&[], &["`own`"]);
    let both = Battle { results: SIDED, ..on("Die,1:1,2:1\n1-6,Hd/-,-/Hd", "") };
    both.refused(&[], &["on both sides of the slash", "`own`"]);
}

#[test]
fn own_is_the_side_of_the_slash_or_of_the_code_before() {
    for (cell, losses, retreats) in [
        ("b/-", [0, 0], [2, 0]),
        ("R/R", [0, 0], [3, 3]),
        ("2/K", [2, 7], [0, 0]),
        ("A1b", [1, 0], [2, 0]),
        ("A1 D1 M b", [1, 1], [0, 2]),
        ("D1b/A1", [1, 1], [0, 2]),
        ("1*/2", [2, 2], [0, 0]),
        ("*1/2*", [2, 3], [0, 0]),
        ("1/2*", [1, 3], [0, 0]),
        ("2R-1*", [2, 2], [3, 0]),
    ] {
        always(cell, OWN).costs([9, 7], losses, retreats);
    }
    with("sides = 'defender-first'", always("2b/1", OWN)).costs([9, 7], [1, 2], [0, 2]);
    always("b", OWN).refused(&[], &["nothing in `b` says whose"]);
}

fn fire(cell: &str, results: &'static str) -> Battle {
    Battle { results, ..on(&format!("Die;1;2+\n1-6;{cell};{cell}"), "columns = 'strength'") }
}

#[test]
fn a_lone_number_on_a_fire_table_is_the_targets_loss() {
    for (cell, lost) in [
        ("2", 2.0),
        ("2*", 3.0),
        ("1.5", 1.5),
        ("1½", 1.5),
        ("1 1/2", 1.5),
        (".25", 0.25),
        ("50%", 4.0),
        ("K", 7.0),
    ] {
        fire(cell, OWN).gives([9, 7], &[], &[("defender_losses", lost), ("attacker_losses", 0.0)]);
    }
    fire("1.5", "1 = { defender = 1 }\n5 = { defender = 5 }").gives(
        [9, 7],
        &[],
        &[("defender_losses", 1.5)],
    );
    for cell in ["M-2", "M+2", "M2", "2 0", "2 hits"] {
        fire(cell, OWN).refused(&[], &[&format!("undefined codes in table.csv: `{cell}`")]);
    }
    always("2", "").refused(&[], &["undefined codes", "`2`"]);
    fire("1/2", "").warns(&["if it is a half"]);
}

#[test]
fn a_fraction_of_a_loss_is_the_chance_of_one_more() {
    let half = always("X", "X = { defender = 1.5, attacker = 'match' }");
    half.gives([9, 2], &[], &[("defender_eliminated", 0.5), ("attacker_losses", 1.5)]);
    half.gives([9, 1], &[], &[("defender_losses", 1.0)]);
    always("⅓/½", "").gives(
        [1, 1],
        &[],
        &[("attacker_eliminated", 1.0 / 3.0), ("defender_eliminated", 0.5)],
    );
}

#[test]
fn shares_are_rounded_as_the_rules_say() {
    const CUT: &str = "X = { defender = '25%', attacker = 'match/2' }";
    for (shares, of_five, of_ten) in
        [("up", [1, 2], [2, 3]), ("down", [0, 1], [1, 2]), ("nearest", [1, 1], [2, 3])]
    {
        for (strength, [attacker, defender]) in [(5, of_five), (10, of_ten)] {
            let lost = [("attacker_losses", attacker.into()), ("defender_losses", defender.into())];
            always("X", CUT).gives([9, strength], &[&format!("rules.mine.shares={shares}")], &lost);
        }
    }
}

#[test]
fn doubtful_readings_get_warnings_that_their_cures_end() {
    const BACKWARD: &str = "Die,1:1,2:1\n1-3,3/1,4/0\n4-6,2/0,5/0";
    on(BACKWARD, "")
        .warns(&["does worse in the column 2:1 than in 1:1", "sides = \"defender-first\""]);
    assert_eq!(on(BACKWARD, "sides = 'defender-first'").warnings(), "");
    on("Die,1:1,2:1,3:1,4:1\n1-6,1/0,0/1,0/0,0/2", "")
        .warns(&["worse in the column 3:1 than in 2:1"]);
    // Bloodier for both is not worse.
    assert_eq!(on("Die,1:1,2:1\n1-6,1/1,2/3", "").warnings(), "");
    Battle { results: SIDED, ..on("Die,1:1,2:1\n1-3,Hd/Ha,Hd\n4-6,1/1,1/1", "") }
        .warns(&["`Hd/Ha` has the defender first"]);
    always("A1r2", "A1 = { attacker = 1 }\nr2 = { defender_retreats = 2 }")
        .warns(&["`own_retreats`"]);
    always("-/R", "R = { defender_retreats = 3 }").warns(&["without your definition of `R`"]);
    always("1/2 DE", "DE = { defender = 'all' }").warns(&["if it is a half"]);
    always("Q", "Q = '?'").warns(&["still \"?\": `Q`"]);
}

#[test]
fn the_error_names_codes_and_not_the_cells_that_they_make() {
    let table = on("Die,1:1,2:1\n1-3,F/-,2*/F\n4-6,AL1o1/-,-/F", "");
    table.refused(&[], &["`*` (in `2*`), `AL1` (in `AL1o1`), `F`, `o1` (in `AL1o1`)\n", "`own`"]);
}
