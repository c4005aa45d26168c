//! Columns, dice, codes and rounds.

use super::*;

#[test]
fn odds_are_read_in_every_form() {
    for headings in [
        "1-2;1-1;3-2;2-1;6-1+",
        "1:2;1:1;1.5:1;2:1;6:1 or more",
        "1 to 2;1 to 1;3 to 2;2 to 1;6 to 1",
        "≤1–2;1–1;1½–1;2–1;≥6–1",
        "1/2;1;1,5;2;6",
        "1-2;1;3-2;2;6",
    ] {
        let picks = [(1, 9, "a"), (9, 10, "a"), (5, 5, "b"), (15, 10, "c"), (59, 10, "d")];
        lettered(headings, "").picks(&[], &picks);
        lettered(headings, "").picks(&[], &[(6, 1, "e"), (10_000, 1, "e"), (1, 10_000, "a")]);
    }
    lettered("3-1;2-1;1-1", "").picks(&[], &[(7, 2, "a"), (3, 2, "c")]);
}

#[test]
fn percentages_differences_and_strengths_pick_their_columns() {
    let percent = lettered("≤65%;66-99%;100-149%;150%+", "");
    percent.picks(&[], &[(1, 9, "a"), (2, 3, "b"), (199, 200, "b"), (3, 3, "c"), (3, 2, "d")]);
    let difference = lettered("-5 or less;-4 to -1;0;+1;+2,3;+4,6;7 or more", "");
    difference.picks(&[], &[(1, 9, "a"), (1, 5, "b"), (4, 4, "c"), (7, 4, "e"), (11, 4, "g")]);
    let fire = lettered("1;2;3-4;5-8;9+", "columns = 'strength'");
    fire.picks(&[], &[(2, 50, "b"), (4, 1, "c"), (8, 8, "d"), (30, 1, "e")]);
    lettered("½;1;2;4", "columns = 'strength'").picks(&[], &[(3, 9, "c")]);
}

#[test]
fn the_rule_settles_headings_that_leave_a_doubt() {
    let table = lettered("1;2;4;200", "");
    table.refused(&[], &["could be odds", "columns = \"strength\""]);
    for (measure, column) in
        [("odds", "b"), ("difference", "a"), ("strength", "b"), ("percent", "d")]
    {
        table.picks(&[&format!("rules.mine.columns={measure}")], &[(2, 1, column)]);
    }
    table.picks(&["rules.mine.columns=odds"], &[(5, 4, "a")]);
    lettered("1:1;3:2", "columns = 'percent'").refused(&[], &["cannot be read with"]);
}

#[test]
fn rounding_goes_down_up_or_by_chance() {
    lettered("1:1;2:1;4:1", "rounding = 'up'")
        .picks(&[], &[(7, 7, "a"), (8, 7, "b"), (15, 7, "c")]);
    // 80% is in a column, and only 99.5% is between two.
    let ranges = lettered("66-99%;100-149%", "rounding = 'up'");
    ranges.picks(&[], &[(4, 5, "a"), (199, 200, "b")]);
    let chance = lettered("1:2;1:1;2:1;4:1", "rounding = 'chance'");
    chance.gives([3, 4], &[], &[("result.a", 0.5), ("result.b", 0.5)]);
    chance.gives([17, 7], &[], &[("result.c", 11.0 / 14.0), ("result.d", 3.0 / 14.0)]);
    chance.gives([10_000, 9_973], &[], &[("result.c", 27.0 / 9_973.0)]);
    let sampled = chance.try_with([17, 7], &[], Method::MonteCarlo).unwrap();
    let estimate = sampled.get("mine", "battle.result.d").unwrap().estimate().unwrap();
    assert!((estimate.mean - 3.0 / 14.0).abs() < 0.0065, "{estimate:?}");
}

#[test]
fn below_and_above_are_judged_before_shifts() {
    let right = ["steps.battle.shift=1"];
    let cancel = lettered("1:2;1:1;3:1", "below = 'cancel'");
    cancel.gives([1, 3], &right, &[("ran", 1.0), ("cancelled", 1.0), ("rounds", 0.0)]);
    cancel.picks(&["steps.battle.shift=-9"], &[(1, 2, "a"), (3, 1, "a")]);
    let edges = lettered("1:2;1:1;3:1", "below = -2\nabove = 1");
    edges.gives([1, 3], &right, &[("result.bx", 2.0 / 6.0)]);
    edges.picks(&right, &[(1, 2, "b"), (49, 10, "c")]);
    for strengths in [[5, 1], [50, 1]] {
        edges.gives(strengths, &["steps.battle.shift=-1"], &[("result.by", 1.0 / 6.0)]);
    }
    let open = lettered("-2 or less;-1;0", "below = 'cancel'");
    open.picks(&[], &[(1, 9, "a")]);
    assert!(open.warnings().contains("`below` never applies"));
}

#[test]
fn each_kind_of_dice_is_rolled() {
    let two = "2d6,1-1,2-1,2d6\n2-4,L,L,2-4\n5-8,M,M,5-8\n9-12,H,H,9-12";
    let two = on(two, "dice = '2d6'\nundefined = 'ignore'");
    two.gives([2, 1], &[], &[("result.L", 6.0 / 36.0), ("result.H", 10.0 / 36.0)]);
    two.gives([2, 1], &["steps.battle.modifier=2"], &[("result.H", 21.0 / 36.0)]);
    let ten = on("die,1-1,2-1\n0,L,L\n1-8,M,M\n9+,H,H", "dice = 'd0-9'\nundefined = 'ignore'");
    ten.gives([2, 1], &[], &[("result.L", 0.1), ("result.H", 0.1)]);
    ten.gives([2, 1], &["rules.mine.dice=d10"], &[("result.L", 0.0), ("result.H", 0.2)]);
    ten.gives([2, 1], &["steps.battle.modifier=-3"], &[("result.L", 0.4)]);
    // One roll in 216 is a 3, and three are a 4.
    let three = on("roll,1-1,2-1\n3-4,L,L\n5-18,H,H", "dice = '3D6'\nundefined = 'ignore'");
    three.gives([2, 1], &[], &[("result.L", 4.0 / 216.0)]);
    let d66 = "d66,1-1,2-1\n11-26,L,L\n31-43,M,M\n44-66,H,H";
    let d66 = on(d66, "dice = 'd66'\nundefined = 'ignore'");
    d66.gives([2, 1], &[], &[("result.L", 12.0 / 36.0), ("result.H", 15.0 / 36.0)]);
    d66.gives([2, 1], &["steps.battle.modifier=10"], &[("result.L", 2.0 / 36.0)]);
}

#[test]
fn the_wrong_dice_are_not_taken_for_rolls_past_the_edge() {
    on("roll,1-1,2-1\n2-7,-,-\n8-12,-,-", "").refused(&[], &["roll 1", "dice = \"2d6\""]);
    on("roll,1-1,2-1\n0-4,-,-\n5-9,-,-", "dice = '1d10'").refused(&[], &["dice = \"d0-9\""]);
    on("roll,1-1,2-1\n11-36,-,-\n41-66,-,-", "dice = 'd100'").refused(&[], &["dice = \"d66\""]);
    on("roll,1-1,2-1\n1-6,-,-", "dice = 'two'").refused(&[], &["cannot read `two` as dice"]);
    assert!(on("roll,1-1,2-1\n1-5,-,-\n6-10,-,-", "").warnings().contains("`dice` is not given"));
}

#[test]
fn pairs_need_no_definition() {
    for (cell, losses, retreats) in [
        ("-", [0, 0], [0, 0]),
        ("•", [0, 0], [0, 0]),
        ("1/2", [1, 2], [0, 0]),
        ("–/1", [0, 1], [0, 0]),
        ("2r-1", [2, 1], [1, 0]),
        ("E/0", [8, 0], [0, 0]),
        ("1 / 1R2", [1, 1], [0, 2]),
        ("r/9r", [0, 4], [1, 0]),
    ] {
        always(cell, "").costs([8, 4], losses, retreats);
    }
    always("1/2", "'1/2' = { defender = '50%' }").costs([8, 6], [0, 3], [0, 0]);
    on("roll,1-1,,2-1,\n,Att,Def,Att,Def\n1-6,2,-,1,3r", "").costs([8, 4], [1, 3], [0, 1]);
}

#[test]
fn a_cell_is_split_into_the_longest_codes() {
    const CODES: &str = "D = { defender = 5 }\nD1 = { defender = 1 }\nA1 = { attacker = 1 }\n\
        x = { attacker = 7 }\nxx = { attacker = 2 }\nDR = { defender_retreats = 2 }\n\
        Dr = { defender_retreats = 1 }\n1 = { defender = 1 }";
    for (cell, losses, retreats) in [
        ("D1xx", [2, 1], [0, 0]),
        ("d 1 XX", [2, 1], [0, 0]),
        ("D1, D1 + DR", [0, 2], [0, 2]),
        ("Dr", [0, 0], [0, 1]),
        ("A1/DR", [1, 0], [0, 2]),
        ("2/1 Dr", [2, 1], [0, 1]),
    ] {
        always(cell, CODES).costs([20, 10], losses, retreats);
    }
    for cell in ["11", "D/D1", "D/1"] {
        always(cell, CODES).refused(&[], &[&format!("`{cell}`")]);
    }
    always("dr", "DR = {}\nDr = {}").refused(&[], &["`dr`"]);
}

#[test]
fn one_error_lists_every_undefined_code() {
    let table = "roll,1-1,2-1\n1-2,AE,D1xx\n3-4,AL DD,1/1 DD\n5-6,Defender Routs,de";
    let battle = Battle { results: "D1 = {}\nDE = { defender = 'all' }", ..on(table, "") };
    battle.refused(&[], &["table.csv: `AE`, `AL`, `DD`, `Defender Routs`, `xx` (in `D1xx`)\n"]);
    let expected = [("result.D1xx", 1.0 / 3.0), ("result.AE", 0.0), ("defender_losses", 2.0 / 3.0)];
    battle.gives([4, 2], &["rules.mine.undefined=ignore"], &expected);
}

#[test]
fn losses_are_simultaneous_rounded_up_and_capped() {
    let exchange = always("EX", "EX = { smaller = 'all', larger = 'match' }");
    exchange.costs([9, 4], [4, 4], [0, 0]);
    exchange.costs([3, 10_000], [3, 3], [0, 0]);
    always("X", "X = { smaller = 1, larger_retreats = 1 }").costs([4, 4], [0, 1], [1, 0]);
    always("X", "X = { defender = 9, attacker = 'match/2' }").costs([9, 5], [3, 5], [0, 0]);
    always("X", "X = { defender = 'all', attacker = 'match' }").costs([2, 5], [2, 5], [0, 0]);
    always("XX", "X = { attacker = '25%', defender = '1/3' }").costs([9, 9], [6, 6], [0, 0]);
    always("X", "X = { attacker = '7%' }").costs([10_000, 1], [700, 0], [0, 0]);
    always("X", "X = { attacker = '120%' }").refused(&[], &["must be a loss"]);
}

#[test]
fn steps_carry_strength_in_proportion() {
    let set = ["forces.blue.steps=3", "steps.battle.rounds=2"];
    always("-/1", "").gives([9, 10], &set, &[("defender_losses", 2.0), ("blue.strength", 4.0)]);
    let gone = [("defender_losses", 3.0), ("defender_eliminated", 1.0), ("blue.strength", 0.0)];
    always("X", "X = { defender = '50%' }").gives([9, 10], &set, &gone);
}

#[test]
fn rounds_go_on_until_a_side_is_gone_or_retreats() {
    let rounds = ["steps.battle.rounds=3"];
    let halves = on("roll,1-1,2-1\n1-3,-/r,-/r\n4-6,-/1,-/1", "");
    let expected = [("rounds", 1.5), ("defender_eliminated", 0.25), ("result.-/1", 0.75)];
    halves.gives([4, 2], &rounds, &expected);
    halves.gives([4, 0], &rounds, &[("ran", 0.0), ("defender_eliminated", 0.0)]);
    let wearing = Battle { rules: "below = 'cancel'", ..always("1/-", "") };
    wearing.gives([3, 2], &rounds, &[("rounds", 2.0), ("cancelled", 1.0)]);
}

#[test]
fn the_player_chooses_a_side_of_an_or() {
    let battle =
        always("D2 A", "A = { attacker = 1 }\nD2 = { defender = 2, or.defender_retreats = 3 }");
    battle.costs([9, 5], [1, 2], [0, 0]);
    let expected = [("attacker_losses", 1.0), ("defender_losses", 0.0), ("defender_retreats", 3.0)];
    battle.gives([9, 5], &["steps.battle.choose=other"], &expected);
}

#[test]
fn a_mark_stays_and_brings_its_modifiers() {
    const RESULTS: &str = "S = { defender_becomes = 'Shaken' }\n\
        [[modifiers]]\ndefender = 'shaken'\nroll = 2\nshift = 1\n\
        [[modifiers]]\nattacker = 'shaken'\nroll = -9";
    let battle = Battle { results: RESULTS, ..on("roll,1-1,2-1\n1-3,S,-\n4-6,-,-/1", "") };
    // Shaken in the first round, then a 2 or more; or shaken in either round.
    let expected =
        [("defender_losses", 0.5 * 5.0 / 6.0), ("blue.shaken", 0.75), ("red.shaken", 0.0)];
    battle.gives([4, 4], &["steps.battle.rounds=2"], &expected);
    battle.gives([4, 4], &["forces.red.marks=shaken"], &[("result.S", 1.0)]);
    always("-", "[[modifiers]]\ndefender = 'shaken'").refused(&[], &["no result or force has"]);
}

#[test]
fn a_variant_edits_cells_and_redefines_codes() {
    const RULES: &str = "results.dr = { defender = 1 }\n\
        cells = [{ column = '2:1', roll = 2, result = '1/-' }]";
    let table = "roll,1-1,2-1\n1-3,-,DR\n4-6,-,-";
    let battle = Battle { results: "DR = { defender_retreats = 1 }", ..on(table, RULES) };
    let expected = [
        ("attacker_losses", 1.0 / 6.0),
        ("defender_losses", 2.0 / 6.0),
        ("defender_retreats", 0.0),
    ];
    battle.gives([4, 2], &[], &expected);
    let edit =
        |column, roll| format!("rules.mine.cells=[{{column='{column}',roll={roll},result='-'}}]");
    battle.refused(&[&edit("3-1", 1)], &["no column `3-1`", "1:1, 2:1"]);
    battle.refused(&[&edit("2-1", 7)], &["no row for roll 7"]);
}

#[test]
fn a_cell_that_only_another_table_has_counts_as_never() {
    const RULES: &str = "[rules.other]\nextends = 'mine'\nresults.X = { defender_becomes = 'cut' }\n\
        cells = [{ column = '1-1', roll = 1, result = 'X' }]";
    let battle = Battle { rules: RULES, ..always("-", "") };
    battle.gives([1, 1], &[], &[("result.X", 0.0), ("blue.cut", 0.0)]);
}

#[test]
fn a_blank_cell_is_not_guessed_at() {
    on("roll,1-1,2-1\n1-3,-,\n4-6,-,-", "").refused(&[], &["roll 1-3, column 2-1", "blank"]);
}

#[test]
fn a_fire_table_is_not_read_the_wrong_way_up() {
    const FIRE: &str = "columns = 'strength'\ndice = 'd66'\nundefined = 'ignore'";
    let d66 = "d66,1-2,3-5,6-9,10+\n11-16,-,-,-,-\n21-26,-,-,-,1\n31-46,-,-,1,1\n51-66,-,1,1,2";
    on(d66, FIRE).gives([7, 1], &[], &[("result.1", 24.0 / 36.0)]);
    let turned = "fire,1,2,3,4,5,6\n1-2,-,-,-,-,-,-/1\n3-9,-,-,-,-,-/1,-/1\n10+,-,-,-,-/1,-/1,-/2";
    assert!(on(turned, "columns = 'strength'").warnings().contains("on its side"));
}

#[test]
fn an_exchange_does_not_hide_a_column_that_is_worse_for_the_attacker() {
    let desk = Desk::new();
    let scenario = "game = 'crt'
        rules.mine.table = 't.csv'
        results = { AE.attacker = 'all', DE.defender = 'all', DR.defender_retreats = 1, EX = { smaller = 'all', larger = 'match' } }
        forces = { red.strength = 12, blue.strength = 5 }
        steps = [{ do = 'battle', attacker = 'red', defender = 'blue' }]";
    desk.write("s.toml", scenario);
    for (cell, is_worse) in [("AE", true), ("DE", false)] {
        desk.write(
            "t.csv",
            format!("Die,1-1,2-1,3-1,4-1\n1-3,DR,DE,{cell},DE\n4-6,DR,EX,{cell},DE\n"),
        );
        let output = desk.run(&["run", "s.toml", "--exact"]);
        assert_eq!(
            (output.code, output.stderr.contains("does worse in the column 3:1")),
            (Some(0), is_worse),
            "{}",
            output.stderr
        );
    }
}
