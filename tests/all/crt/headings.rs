//! Headings and layouts as games print them, and which column they give.

use super::*;

#[test]
fn a_plus_is_read_wherever_it_stands() {
    let table = lettered("1:4+;1:2;1:1;4+:1", "below = 'cancel'");
    table.picks(&[], &[(1, 9, "a"), (1, 3, "a"), (7, 2, "c"), (4, 1, "d")]);
    // Where every heading has one, each is the least that its column takes.
    lettered("1:2+;1:1+;2:1+", "below = 'cancel'").gives([1, 3], &[], &[("cancelled", 1.0)]);
}

#[test]
fn two_odds_share_a_column() {
    for headings in
        ["1-4, 1-3;1-1;2-1, 3-1;5-1", "1:3-4;1:1;2:1/3:1;5:1", "1:4 or 1:3;1:1;2-3:1;5:1"]
    {
        let table = lettered(headings, "rounding = 'up'");
        table.picks(&[], &[(1, 4, "a"), (2, 7, "a"), (2, 5, "b"), (3, 1, "c"), (7, 2, "d")]);
        table.picks(&["steps.battle.column=3:1"], &[(1, 1, "c")]);
    }
    lettered("1-1;2-1, 4-1;3-1", "").refused(&[], &["overlap"]);
}

#[test]
fn strengths_may_have_fractions() {
    for headings in
        ["½;1;1½;2;3-4;5+", "1/2;1;1 1/2;2;3-4;5+", "<1;1;1.5;2;3,4;5+", "02-Jan;1;1,5;2;04-Mar;5+"]
    {
        let table = lettered(headings, "columns = 'strength'");
        for (rating, column) in [("0.5", "a"), ("0.75", "a"), ("1½", "c"), ("2.9", "d"), ("4", "e")]
        {
            table.picks(&[&format!("forces.red.rating={rating}")], &[(9, 9, column)]);
        }
    }
    let strict = lettered("<1;1;2;>2", "columns = 'strength'\nrounding = 'up'");
    strict.picks(&["forces.red.rating=0.5"], &[(9, 9, "a")]);
    strict.picks(&["forces.red.rating=2.5", "rules.mine.rounding=down"], &[(9, 9, "d")]);
    lettered("½;1;2", "").warns(&["are read as odds"]);
}

#[test]
fn odds_win_over_differences_where_the_ratio_reaches_them() {
    let table = lettered("1:3;1:2;-3;-1;0;+1;+5;2:1;3:1", "");
    table.picks(&[], &[(1, 2, "b"), (2, 5, "a"), (2, 1, "h"), (30, 10, "i")]);
    table.picks(
        &[],
        &[(3, 5, "c"), (2, 3, "d"), (9, 9, "e"), (7, 4, "f"), (19, 10, "g"), (11, 20, "c")],
    );
    // Rounding does not go from a difference to odds that the ratio has not reached.
    table.picks(&["rules.mine.rounding=up"], &[(7, 4, "g"), (19, 10, "g"), (2, 5, "b")]);
    table.picks(&["steps.battle.shift=-1"], &[(2, 1, "g")]);
    lettered("2-1;+1;0;-1;1-2", "").picks(&[], &[(5, 4, "b"), (1, 2, "e")]);
    lettered("-1;0;+1;+2 or more;3:1", "rounding = 'up'").picks(&[], &[(9, 4, "d"), (3, 1, "e")]);
}

#[test]
fn a_column_may_be_picked_by_its_name() {
    let table = lettered("1:1;2:1;Ambush;Night raid", "");
    table.picks(&["steps.battle.shift=3"], &[(9, 1, "b")]);
    table.picks(&["steps.battle.column=ambush", "steps.battle.shift=1"], &[(9, 1, "c")]);
    table.picks(&["steps.battle.column=1-1", "steps.battle.shift=1"], &[(1, 9, "b")]);
    table.refused(&["steps.battle.column=Ambsh"], &["did you mean `Ambush`"]);
    let names = lettered("A;B;C;D", "");
    names.picks(&["steps.battle.column=B", "steps.battle.shift=1"], &[(1, 1, "c")]);
    names.refused(&[], &["column = \"A\"", "A, B, C and D"]);
    // Neither could ever be picked, though strengths are meant to.
    lettered("1:2;Evens;2:1", "").refused(&[], &["`Evens`"]);
    lettered("Worse;1:2;1:1", "").refused(&[], &["`Worse`"]);
}

const TERRAINS: &str =
    "Hill*,-1,0,+1,,\n\"Woods, Town\",-2,-1,0,+1,\nClear,-3,-2,-1,0,+1\nDie,,,,,\n1-6,a,b,c,d,e";

#[test]
fn the_terrain_picks_a_line_of_headings() {
    let table = on(TERRAINS, IGNORE);
    for (terrain, even, best) in [("hill", "b", "c"), ("town", "c", "d"), ("Clear", "d", "e")] {
        let terrain = format!("steps.battle.terrain={terrain}");
        table.picks(&[&terrain], &[(5, 5, even), (9, 1, best)]);
        table.picks(&[&terrain, "steps.battle.shift=4"], &[(5, 5, best)]);
    }
    table.picks(&[], &[(5, 5, "d")]);
    table.warns(&["no terrain is given", "terrain = \"Clear\""]);
    table.refused(&["steps.battle.terrain=hil"], &["did you mean `Hill`"]);
    let edit = "rules.mine.cells=[{column='Hill 0',roll='1-6',result='z'}]";
    table.picks(&[edit, "steps.battle.terrain=clear"], &[(3, 5, "z")]);
    lettered("1:1;2:1", "").refused(&["steps.battle.terrain=hill"], &["`terrain` changes nothing"]);
}

#[test]
fn a_slip_in_one_terrain_stops_only_battles_there() {
    let table = on("Hill,2:1,4:1,3:1\nClear,1:1,2:1,3:1\n1-6,a,b,c", IGNORE);
    table.picks(&["steps.battle.terrain=clear"], &[(2, 1, "b")]);
    table.refused(&["steps.battle.terrain=hill"], &["do not rise", "cell D1"]);
}

#[test]
fn rolls_may_be_in_the_cells() {
    for table in [
        "Odds,AE,AR,DE\n1:1,1-2,3-5,6\n2:1,1,2-3,4-6\n3:1,,1-2,3-6",
        "A title\nResult,1:1,2:1,3:1\nDE,6,4-6,3-6\nAR,3-5,2-3,1-2\nAE,1-2,1,-",
        "Odds,AE,AR,DE\n1:1,≤2,05-Mar,6+\n2:1,≤1,\"2,3\",4+\n3:1,-,≤2,3+",
    ] {
        let table = on(table, IGNORE);
        table.gives(
            [2, 1],
            &["rules.mine.dice=1d6"],
            &[("result.AE", 1.0 / 6.0), ("result.DE", 0.5)],
        );
        table.gives(
            [1, 1],
            &["rules.mine.dice=1d6", "steps.battle.modifier=2"],
            &[("result.DE", 0.5)],
        );
    }
    let named = on("Unit,Miss,Hit\nFoot,1-4,5-6\nGuns,1-2,3-6", IGNORE);
    named.gives([1, 1], &["steps.battle.column=guns"], &[("result.Hit", 4.0 / 6.0)]);
    on("Odds,0,1\n1:1,11-46,51-66\n2:1,11-26,32-66", "").refused(&[], &["between 11-26 and 32-66"]);
    on("Odds,0,1\n1:1,11-46,51-66\n2:1,11-31,31-66", "").refused(&[], &["overlap"]);
    on("Odds,0,1\n1:1,11-46,51-66\n2:1,11-26,31-66", "").refused(&[], &["dice = \"d66\""]);
}

#[test]
fn rolls_that_such_a_table_leaves_out_are_misses() {
    let high = on("Fire,1,2\n1,6,\n2-3,5-6,\n4+,4-5,6", "columns = 'strength'");
    high.gives([4, 9], &[], &[("defender_losses", 4.0 / 6.0), ("result.-", 0.5)]);
    high.gives([4, 9], &["steps.battle.modifier=-3"], &[("defender_losses", 0.0)]);
    high.gives([1, 9], &["steps.battle.modifier=9"], &[("defender_losses", 1.0)]);
    let low = on("Fire,1\n1,1\n2,1-2\n3,1-3", "columns = 'strength'\ndice = '1d10'");
    low.gives([3, 9], &[], &[("defender_losses", 0.3)]);
    on("Fire,1\n1,10-12\n2,8-12", "columns = 'strength'").refused(&[], &["dice = \"2d6\""]);
    on("Fire,1\n1,6-9\n2,0-9", "columns = 'strength'\ndice = '1d10'")
        .refused(&[], &["dice = \"d0-9\""]);
    // With a heading for misses, a roll that is under none has been forgotten.
    on("Odds,0,1\n1:1,1-4,5-6\n2:1,2-3,4-6", "").refused(&[], &["blank"]);
}

#[test]
fn pairs_of_losses_are_not_taken_for_rolls() {
    on(
        ";1/2;1;1,5;2;3;6\n1-3;1-0;1-2;1-2;1-0;1-2;1-2\n4-6;-;-;1-0;E/0;E/0;1-2",
        "columns = 'odds'",
    )
    .gives([12, 2], &[], &[("defender_losses", 2.0)]);
    on("Die,1:1,2:1,3:1\n1-3,1-2,1-3,0-3\n4-6,0-1,1-3,0-4", "").gives(
        [9, 4],
        &[],
        &[("defender_losses", 3.0)],
    );
}

#[test]
fn a_table_may_have_one_column() {
    for table in [
        "Die,Result\n1-2,1/0\n3-6,0/3",
        "Result,Die\n1/0,1-2\n0/3,3-6",
        "Die,1-2,3-6\nResult,1/0,0/3",
        "Die,Attacker,Defender\n1-2,1,0\n3-6,0,3",
    ] {
        on(table, "").gives(
            [9, 9],
            &["steps.battle.shift=2"],
            &[("defender_losses", 2.0), ("column", 1.0)],
        );
    }
}

#[test]
fn blank_cells_get_one_error_whose_cure_works() {
    let table = on("Die,1,2,3\n1-2,,,\n3-4,,,1\n5-6,1,1,2", "columns = 'strength'");
    let error = table.try_with([3, 9], &[], Method::Exact).unwrap_err();
    assert_eq!(error.matches("`blank = \"no-effect\"`").count(), 1, "{error}");
    table.gives(
        [3, 9],
        &["rules.mine.blank=no-effect"],
        &[("defender_losses", 1.0), ("result.-", 1.0 / 3.0)],
    );
}

#[test]
fn the_nearest_column_is_found_on_the_larger_over_the_smaller() {
    let odds = lettered("1:3;1:2;1:1;2:1;3:1", "rounding = 'nearest'\nbelow = 'cancel'");
    odds.picks(
        &[],
        &[(14, 10, "c"), (3, 2, "d"), (5, 2, "e"), (10, 14, "c"), (2, 3, "b"), (2, 5, "a")],
    );
    // 1:2.45 is nearer to 1:3 if it is taken as 0.408.
    odds.picks(&[], &[(20, 49, "b"), (10, 34, "a")]);
    odds.gives([2, 7], &[], &[("cancelled", 1.0)]);
    lettered("-4;-2;0;+2", "rounding = 'nearest'")
        .picks(&[], &[(5, 4, "d"), (4, 5, "b"), (4, 7, "a")]);
}

#[test]
fn a_shift_may_count_from_past_the_edge() {
    let table = lettered("1:2;1:1;2:1;3:1", "shifts = 'from-odds'");
    table.picks(&["steps.battle.shift=-2"], &[(5, 1, "d"), (49, 10, "c"), (3, 1, "b")]);
    table.picks(&["steps.battle.shift=2"], &[(1, 4, "a"), (1, 3, "b"), (2, 7, "a"), (1, 2, "c")]);
    let cancel = ["rules.mine.below=cancel", "steps.battle.shift=1"];
    table.picks(&cancel, &[(1, 3, "a")]);
    table.gives([1, 4], &cancel, &[("cancelled", 1.0)]);
    lettered("0;+2;+4", "shifts = 'from-odds'")
        .picks(&["steps.battle.shift=-2"], &[(7, 1, "b"), (9, 1, "c")]);
}

#[test]
fn past_an_edge_there_may_be_a_result_with_no_roll() {
    let codes = "AE = { attacker = 'all' }\nDE = { defender = 'all' }";
    let table = Battle { rules: "below = 'AE'\nabove = 'DE'", ..always("-", codes) };
    table.gives(
        [2, 3],
        &[],
        &[("result.AE", 1.0), ("attacker_losses", 2.0), ("roll", 0.0), ("rounds", 1.0)],
    );
    table.gives([9, 3], &[], &[("result.DE", 1.0), ("defender_eliminated", 1.0)]);
    table.gives([8, 3], &[], &[("result.-", 1.0)]);
    table.refused(&["rules.mine.below=AX"], &["undefined codes", "`AX`"]);
    lettered("1:1;2:1", "below = 'cancle'").refused(&[], &["must be first, cancel"]);
}

#[test]
fn a_rating_picks_the_column_and_does_not_fall() {
    let table = on("Die,1:1,2:1\n1-6,1/1,1/2", "");
    let set = ["forces.red.rating=3.5", "forces.blue.rating=1.75", "steps.battle.rounds=3"];
    table.gives([4, 20], &set, &[("defender_losses", 6.0), ("red.strength", 1.0)]);
    table.refused(&["forces.blue.rating=0"], &["`rating` of blue"]);
    table.refused(&["forces.blue.rating=high"], &["must be a number"]);
}

#[test]
fn a_label_over_the_columns_shows_a_table_on_its_side() {
    let rows: String = (1..=8).map(|fire| format!("\n{fire},0,0,0,0,0,{fire}")).collect();
    let turned = on(&format!(",Die roll\nFire,1,2,3,4,5,6{rows}"), "columns = 'strength'");
    turned.gives([8, 9], &[], &[("defender_losses", 8.0 / 6.0)]);
    on(&format!("Fire,1,2,3,4,5,6{rows}"), "columns = 'strength'").warns(&["on its side"]);
}

#[test]
fn names_under_the_odds_do_not_take_their_place() {
    on("Odds,1:2,1:1,2:1\nColumn,A,B,C\n1-6,a,b,c", IGNORE).picks(&[], &[(2, 1, "c")]);
    on("Odds,1:2,1:1,2:1\nDie,Poor,Even,Good\n1-6,a,b,c", IGNORE).picks(&[], &[(1, 1, "b")]);
    on(",1:2,1:1,2:1\n,X,Y,Z\n1-3,a,b,c\n4-6,a,b,c", IGNORE).refused(&[], &["no heading"]);
}

#[test]
fn ratios_may_be_printed_as_ranges() {
    lettered("1.0-1.4;1.5-1.9;2.0+", "columns = 'odds'")
        .picks(&[], &[(3, 2, "b"), (39, 20, "b"), (2, 1, "c")]);
    lettered("1:3 (-2);1:1;2:1", "").refused(&[], &["out of the heading"]);
}

#[test]
fn the_least_roll_for_each_result_may_stand_for_its_range() {
    let table =
        on("Odds,1,2\n1:1,51+,\n2:1,31+,61+\n3:1,11+,41+", "dice = 'd66'\nundefined = 'ignore'");
    table.gives(
        [2, 1],
        &[],
        &[("result.-", 12.0 / 36.0), ("result.1", 0.5), ("result.2", 6.0 / 36.0)],
    );
    let bare = Battle { table: table.table.replace('+', ""), ..table };
    bare.refused(&[], &["or as `22+`"]);
}

#[test]
fn a_0_after_the_9_is_a_ten() {
    let table = on("Die,1:1,2:1\n1-2,a,a\n3-9,b,b\n0,c,c", "dice = '1d10'\nundefined = 'ignore'");
    table.gives([1, 1], &["steps.battle.modifier=1"], &[("result.a", 0.1), ("result.c", 0.2)]);
    let from_0 =
        table.try_with([1, 1], &["rules.mine.dice=d0-9", "steps.battle.modifier=1"], Method::Exact);
    assert!(from_0.unwrap().warnings().collect::<String>().contains("if the 0 is a ten"));
}
