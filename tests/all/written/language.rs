//! Each form of the language, against a value worked out by hand.

use crtlab::Method;

use super::{assert_means, run};

const ALONE: &str = "game = 'g.rules'\nsteps = [{ do = 's' }]";

/// `body` is that of the step, which reports `x`.
#[track_caller]
fn assert_x(declarations: &str, body: &str, mean: f64) {
    let rules = format!("{declarations}\nstep s\n{body}\nend");
    assert_means(ALONE, &[("g.rules", &rules)], 1e-12, &[("s.x", mean)]);
}

#[test]
fn dice_and_pools() {
    for (value, mean) in [
        ("2d6 + 1", 8.0),
        ("d6 - d4", 1.0),
        ("highest(2d20)", 13.825),
        ("lowest(2d6)", 91.0 / 36.0),
        ("highest(3, 4d6)", 15869.0 / 1296.0),
        ("lowest(1, 3d6)", 441.0 / 216.0),
        ("highest(d4 + d6)", 94.0 / 24.0),
        ("highest(9, 10d2)", 14.0 - 1.0 / 1024.0),
        ("highest(highest(1, 2d2) + lowest(1, 2d2))", 1.0 + 13.0 / 16.0),
        ("lowest(highest(2, 3d6))", 3.5),
        ("count(5 to 6 in 30d6)", 10.0),
        ("count([1, 6] in 3d6)", 1.0),
        ("hits(d >= 4 for d in 6d6 where d != 6)", 2.0),
        ("sum(if d = 6 then 2 else d >= 4 for d in 3d6)", 2.0),
        ("any(d = 6 for d in 2d6)", 11.0 / 36.0),
        ("all(d > 2 for d in 2d6)", 4.0 / 9.0),
        ("roll d4 d6", 8.75),
        ("d(d4)", 1.75),
        ("d6 in [2, 3]", 1.0 / 3.0),
        ("hits(d6 >= 4 for d in 4d6 where d >= 3)", 4.0 / 3.0),
        ("d6 reroll 1", 4.0),
        ("d6 reroll [1, 2] once", 3.0 + 3.5 / 3.0),
        ("6 not in 2d6", 25.0 / 36.0),
        ("d6 reroll 1 to 2 limit 1", 3.0 + 3.5 / 3.0),
        ("count(6d6 extra 6)", 7.2),
        ("count(4 to 6 in 5d6 extra 6)", 3.0),
        ("d4 reroll 1 explode 4", 4.5),
        ("7 / d2 rounded up", 5.5),
        ("[10, 20][d4]", 7.5),
        ("highest(n * n - 3 * n for n in 0 to 2)", 0.0),
        ("sum(n for n in 1 to d4)", 5.0),
        ("d2 = 1 or d2 = 1", 0.75),
        ("if d2 = 1 then d6 else 2d6", 5.25),
    ] {
        assert_x("", &format!("report x = {value}"), mean);
    }
}

#[test]
fn a_pool_with_a_name_is_rolled_once() {
    assert_x("", "let a = 3d6\nreport x = a - highest(2, a) - lowest(a)", 0.0);
    assert_x("", "let a = 2d6\nlet n = d6\nreport x = hits(d = n for d in a) = 2", 1.0 / 36.0);
    // Each pass asks with its own number.
    assert_x(
        "",
        "let a = 2d6\nlet n = 0\nrepeat 6 times\nn += 1\nreport x = count(n in a)\nend",
        2.0,
    );
    assert_x("", "let a = 2d4\nfor d in a\nreport x = d\nstop\nend", 50.0 / 16.0);
}

#[test]
fn a_die_that_is_passed_to_a_rule_is_rolled_once_unless_the_rule_rolls_it() {
    assert_x("rule within(r) = r >= 5 and r <= 10", "report x = within(d20)", 0.3);
    assert_x("rule twice(die) = (roll die) = (roll die)", "report x = twice(d4)", 0.25);
    assert_x("", "for each die in [d4, d6]\nreport x = roll 2 die\nend", 12.0);
}

#[test]
fn symbol_dice_and_cards() {
    let die = "die combat = [2 of blank, 2 of hit, hit + hit, hit + surge]\ndie fate = [-1, 0, 1]\ndie odd = [1, 2, skull]";
    assert_x(die, "report x = count(hit in roll 3 combat)", 2.5);
    assert_x(
        die,
        "let r = roll 2 combat\nreport x = surge in r and count(hit in r) = 3",
        2.0 / 36.0,
    );
    assert_x(die, "report x = count(blank in roll 3 combat reroll blank limit 1)", 1.0 / 3.0);
    assert_x(die, "report x = roll 4 fate = 4", 1.0 / 81.0);
    assert_x(die, "let r = roll odd\nreport x = if r = skull then 10 else r", 13.0 / 3.0);
    let deck = "deck cards = [1 to 3, 10]";
    assert_x(deck, "report x = (draw 2 from cards) + (draw 9 from cards)", 16.0);
    assert_x(deck, "report x = highest(draw 2 from cards)", 38.0 / 6.0);
    assert_x(
        deck,
        "let a = draw 1 from cards\nshuffle cards\nreport x = a = draw 1 from cards",
        0.25,
    );
    assert_x(
        deck,
        "let a = draw 1 from cards\nreport x = count(cards) + (a = draw 1 from cards)",
        3.0,
    );
}

#[test]
fn loops_rules_and_stops() {
    assert_x("", "repeat until d6 = 6\ncount x\nend", 5.0);
    assert_x("", "repeat\ncount x\nif d4 = 1 then stop\nend", 4.0);
    assert_x("", "repeat 2 times until d2 = 1\ncount x\nend", 0.75);
    assert_x("", "repeat d4 times\nrepeat until d2 = 1\ncount x\nend\nend", 2.5);
    assert_x("", "if d2 = 1 then stop\ncount x", 0.5);
    // A modifier that grows with each roll: one pass, and then 3/4, 3/4 * 2/4 and 3/4 * 2/4 * 1/4 of one.
    assert_x("", "repeat\ncount x\nif d4 + x > 4 then stop\nend", 1.0 + 0.75 + 0.375 + 0.09375);
    // The count is read, so no position ever recurs.
    assert_x("", "repeat\ncount x\nif d2 = 1 and x > 1 then stop\nend", 3.0);
    // A fair walk from 2 takes 2 * 3 passes to reach 0 or 5.
    assert_x("", "let at = 2\nrepeat until at = 0 or at = 5\ncount x\nat += 2 * d2 - 3\nend", 6.0);
    assert_x(
        "rule f(a, die)\nif a > 4 then return roll 2 die\nreturn 1\nend\nlet two = 1 + 1",
        "report x = two * f(d6, d4)",
        2.0 * (5.0 + 2.0) / 3.0,
    );
    assert_x("rule g()\nif d2 = 1 then stop\ncount x\nend", "g()\ng()", 1.0);
    assert_x(
        "",
        "let roll = d4\nif roll = 1\nreport x = 8\nelse if roll - 1 = 1\nreport x = 4\nelse\nreport x = 2\nend",
        4.0,
    );
}

#[test]
fn a_loop_stops_where_nothing_more_can_happen() {
    // Half of the time it falls, after one pass, among positions that only lead to one another.
    let rules = "step s\nlet at = 0\nrepeat until at = 9\ncount x\n\
                 if at = 0 then at = (if d2 = 1 then 9 else 1) else at = d4\nend\nreport y = at\nend";
    assert_means(
        ALONE,
        &[("g.rules", rules)],
        1e-12,
        &[("s.stalemate", 0.5), ("s.x", 1.0), ("s.y", 5.0)],
    );
    // Played on, it would give a name a value that no trial ever does.
    let rules = "step s\nlet at = d2\nrepeat until at = 9\nlet below = at - 5\nreport x = below + d2\nend\nend";
    assert_means(ALONE, &[("g.rules", rules)], 1e-12, &[("s.stalemate", 1.0), ("s.x", 0.0)]);
    // It can never end, but goes on while anything is still happening.
    let rules =
        "step s\nlet left = 3\nrepeat\ncount x\nif d2 = 1 then left = max(0, left - 1)\nend\nend";
    assert_means(ALONE, &[("g.rules", rules)], 1e-12, &[("s.stalemate", 1.0), ("s.x", 6.0)]);
}

const UNITS: &str = "unit has power, wounds = 0, flies = no\nunit foot(power = 1)\nunit tank(power = 3)\n\
                     unit plane(power = 2, flies)\nforce has units, morale = 4\n";

#[track_caller]
fn assert_units(rules: &str, body: &str, expected: &[(&str, f64)]) {
    let rules = format!("{UNITS}{rules}\nstep s(a: force, b: force)\n{body}\nend");
    let scenario = "game = 'g.rules'\nsteps = [{ do = 's', a = 'a', b = 'b' }]\n\
                    forces.a.units = ['2 foot', 'plane', 'tank']\nforces.b = { units = { tank = 2 }, morale = 6 }";
    assert_means(scenario, &[("g.rules", &rules)], 1e-12, expected);
}

#[test]
fn units_are_chosen_hurt_and_lost() {
    assert_units("", "a loses 3", &[("a.foot", 0.0), ("a.plane", 0.0), ("a.tank", 1.0)]);
    assert_units(
        "",
        "a loses 9 where not unit.flies\nb loses -1",
        &[("a.units", 1.0), ("b.units", 2.0)],
    );
    assert_units(
        "",
        "a loses d2 by highest unit.power",
        &[("a.tank", 0.0), ("a.plane", 0.5), ("a.foot", 2.0)],
    );
    assert_units(
        "",
        "remove last(a where unit.power < 3)\nremove b",
        &[("a.plane", 0.0), ("a.units", 3.0), ("b.units", 0.0)],
    );
    assert_units(
        "",
        "for u in a\nif d6 <= u.power then remove u\nend",
        &[("a.foot", 10.0 / 6.0), ("a.tank", 0.5)],
    );
    assert_units(
        "",
        "report x = first(a by lowest unit.flies by highest unit.power) is tank",
        &[("s.x", 1.0)],
    );
    assert_units(
        "",
        "let none_at_all = first(b where unit.flies)\nreport x = none_at_all.power + (none_at_all is none)",
        &[("s.x", 1.0)],
    );
    let wound = "last(a).wounds += 5\nfirst(a).wounds += d2\n";
    assert_units(
        "",
        &format!("{wound}a loses 1 by highest unit.wounds"),
        &[("a.tank", 0.0), ("a.wounds", 1.5)],
    );
}

#[test]
fn each_word_that_a_force_may_be_has_a_chance() {
    let state = "force has state: [steady, routed] = steady";
    assert_units(
        state,
        "if d4 = 1 then a.state = routed",
        &[("a.state.routed", 0.25), ("b.state.steady", 1.0)],
    );
}

#[test]
fn at_once_each_line_sees_things_as_they_were() {
    assert_units(
        "",
        "at once\na.morale = b.morale\nb.morale = a.morale\nend",
        &[("a.morale", 6.0), ("b.morale", 4.0)],
    );
    assert_units(
        "",
        "at once\nb loses count(a)\na loses count(b)\na loses 1\nend",
        &[("a.units", 1.0), ("b.units", 0.0)],
    );
    // A rule sees its own changes, so it spreads the wounds; but not the line's before it, which removes a tank.
    let spread = "rule hurt(side, n)\nrepeat n times\nfirst(side by lowest unit.wounds).wounds += 1\nend\nend";
    let body =
        "at once\nb loses 1\nhurt(a, count(b))\nend\nreport x = highest(u.wounds for u in a)";
    assert_units(spread, body, &[("a.wounds", 2.0), ("s.x", 1.0)]);
}

#[test]
fn tables_are_read_by_odds_number_or_name_with_shifts() {
    let scenario = format!(
        "{ALONE}\nrules.mine = {{ odds = 'odds.csv', fire = 'fire.csv', named = 'named.csv' }}"
    );
    for (value, mean) in [
        ("look up odds column 7 against 3 row d2 part 2", 3.5),
        ("look up odds column 7 against 3 shift -1 row 9 part 1", 1.0),
        ("look up odds column 1 against 9 row 1 = \"AE\"", 1.0),
        ("look up odds column 1 against 0 row 1 part 2", 3.0),
        ("look up fire column 2 * d4 row 1", 0.25 * 0.0 + 0.5 * 2.0 + 0.25 * 4.0),
        ("look up fire column 4 shift 5 row 2", 6.0),
        ("look up named column (if d2 = 1 then woods else \"Open\") row 2", 5.5),
    ] {
        let rules = format!(
            "table odds\ntable fire\ntable named\nswitch ground: [woods, hill] = woods\nstep s\nreport x = {value}\nend"
        );
        let files = [
            ("g.rules", &*rules),
            ("odds.csv", "roll,1:2,1:1,2:1\n1,AE,2/0,0/3\n2,3/0,1/1,0/4\n"),
            ("fire.csv", "roll,1-3,4-7,8+\n1,-,2,4\n2,1,3,6\n"),
            ("named.csv", "roll,Open,Woods\n1,1,2\n2,5,6\n"),
        ];
        assert_means(&scenario, &files, 1e-12, &[("s.x", mean)]);
    }
}

/// With one more tank, or a switch that takes another branch, every other die shows the same face.
#[test]
fn variants_share_the_dice_of_a_pool() {
    let rules = format!(
        "{UNITS}switch more = no\nstep s(a: force)\nif more then report noise = 3d6\n\
         report x = sum(d6 for unit in a) + roll (5 + more) d6\nend"
    );
    let scenario = "game = 'g.rules'\nvariants = ['original', 'more']\nsteps = [{ do = 's', a = 'a' }]\n\
                    forces.a.units = { tank = 1, foot = 9 }\nrules.more = { more = true, set.'forces.a.units.tank' = 2 }";
    let report = run(scenario, &[("g.rules", &rules)], Method::MonteCarlo).unwrap();
    let difference = report.get("more", "s.x").unwrap().difference().unwrap();
    let of_two_dice = (2.0 * 35.0 / 12.0 / super::TRIALS as f64).sqrt();
    assert!((difference.std_error.unwrap() / of_two_dice - 1.0).abs() < 0.03, "{difference:?}");
}

#[test]
fn a_rare_ending_keeps_its_digits() {
    // One attacker wins each roll against two dice in 55 of 216, and the last in 15 of 36.
    let scenario = "game = 'risk'\nforces = { a.strength = 1, b.strength = 100 }\nsteps = [{ do = 'battle', attacker = 'a', defender = 'b' }]";
    let report = run(scenario, &[], Method::Exact).unwrap();
    let mean = report.get("original", "battle.attacker_wins").unwrap().estimate().unwrap().mean;
    assert!((mean / ((55.0_f64 / 216.0).powi(99) * 15.0 / 36.0) - 1.0).abs() < 1e-10, "{mean}");
}

#[test]
fn forty_mixed_units_against_forty_are_solved_exactly() {
    let scenario = "game = 'axis-allies'\nsteps = [{ do = 'battle', attacker = 'a', defender = 'b' }]\n\
                    forces.a.units = '16 infantry, 8 artillery, 8 tanks, 6 fighters, 2 bombers'\n\
                    forces.b.units = '2 guns, 22 infantry, 6 artillery, 5 tanks, 5 fighters'";
    let exact = run(scenario, &[], Method::Exact).unwrap();
    let sampled = run(scenario, &[], Method::MonteCarlo).unwrap();
    for metric in ["battle.takes", "battle.rounds", "battle.attacker_cost"] {
        let [exact, sampled] =
            [&exact, &sampled].map(|own| own.get("original", metric).unwrap().estimate().unwrap());
        assert!((exact.mean - sampled.mean).abs() < 5.0 * sampled.std_error.unwrap(), "{metric}");
    }
}

/// Each pass takes 1 of 3 with a chance of a half, so a battle lasts 6. Played out, 100,000 passes
/// are over the exact budget.
#[test]
fn a_finished_battle_costs_no_more_passes() {
    let table = ("t.csv", "roll,1:1\n1-3,0/0\n4-6,0/1\n");
    for step in [
        "do = 'battle', attacker = 'a', defender = 'b', rounds = 10000",
        "do = 'repeat', times = 100000, steps = [{ do = 'battle', attacker = 'a', defender = 'b' }]",
    ] {
        let scenario = format!(
            "game = 'crt'\nrules.mine.table = 't.csv'\nforces = {{ a.strength = 3, b.strength = 3 }}\nsteps = [{{ {step} }}]"
        );
        assert_means(&scenario, &[table], 1e-12, &[("battle.rounds", 6.0), ("b.strength", 0.0)]);
    }
}
