//! A mistake in a rules file gets its line, its cause and its cure.

use crtlab::Method;

use super::run;

const HEAD: &str = "unit has attack\nunit tank(attack = 3)\nforce has units, morale = 3\n\
                    die combat = [hit, hit + surge]\nswitch ground: [clear, woods] = clear\n";
const SCENARIO: &str =
    "game = 'g.rules'\nsteps = [{ do = 's', a = 'a' }]\nforces.a.units = '2 tank'";

/// `line` is counted from the end of the head.
#[track_caller]
fn assert_refused(rules: &str, line: usize, cause: &str, cure: &str) {
    for method in [Method::Exact, Method::MonteCarlo] {
        let Err(error) = run(SCENARIO, &[("g.rules", &format!("{HEAD}{rules}"))], method) else {
            panic!("accepted:\n{rules}")
        };
        let fault = &error.faults()[0];
        let place = (fault.file(), fault.position().map(|(line, _)| line));
        assert_eq!(place, (Some("g.rules"), Some(5 + line)), "{error}\n{rules}");
        assert!(fault.cause().contains(cause) && fault.cure().contains(cure), "{error}\n{rules}");
    }
}

#[test]
fn a_slip_in_a_step() {
    for (body, cause, cure) in [
        ("a.moral -= 1", "a force has no `moral`", "did you mean `morale`?"),
        ("report x = first(a).atack", "a unit has no `atack`", "did you mean `attack`?"),
        ("report x = a.attack", "belongs to each unit", "sum(unit.attack for"),
        ("report x = attack", "unknown name `attack`", "`unit.attack`"),
        ("if ground = wods then count x", "unknown name `wods`", "did you mean `woods`?"),
        ("if ground = \"wods\" then count x", "unknown word", "did you mean `woods`?"),
        ("if ground = 1 then count x", "compared with a word", ""),
        (
            "if no then report x = hihgest(2d6)",
            "unknown rule or function",
            "did you mean `highest`?",
        ),
        ("report x = first(a) is tnak", "no type of unit", "did you mean `tank`?"),
        ("report x = roll combat", "several symbols", "count(SYMBOL in DICE)"),
        ("report x = a", "this is a force", "count(...)"),
        ("report x = d6 / 2", "must say how it rounds", "rounded down"),
        ("report x = d0", "from 1 to 255 sides", ""),
        ("report x = 1.5", "not a whole number", ""),
        ("report x = (1 + 2", "never closed", "add `)`"),
        ("report x = 2d6 explod 6", "should end", "did you mean `explode`?"),
        ("report x = roll 2 + 1 d6", "where a die is needed", "brackets"),
        ("repaet 3 times", "does not say what to do", "did you mean `repeat`?"),
        ("a lose 1", "does not say what to do", "did you mean `loses`?"),
        ("while yes", "does not say what to do", "repeat until"),
        ("if yes then count x end", "should end", "needs no `end`"),
        ("let end = 1", "own words", "name of your own"),
        ("ground = woods", "cannot be changed", "copy it"),
        ("report ran = 1", "measures `ran` for itself", "another name"),
        ("say \"{d6}\"", "cannot roll", "`let`"),
        ("a loses 1 where d6 > 3", "cannot be rolled in `where`", "`for`"),
        ("return 1", "out of place", "`stop`"),
        ("report x = d6 = 5 or 6", "not a condition", "x in [5, 6]"),
        ("report x = d6 reroll 1-2", "misread", "`1 to 2`"),
        ("report x = count(4+ in 3d6)", "misread", "`>= 4`"),
        ("report x = count(6 in 3d6 + 1)", "this is a number", "to add it to each"),
        ("report x = d6 in 6 to 4", "range is empty", "down to"),
        ("report x = highest(d6, d8)", "how many dice are kept", "highest(d6 + d8)"),
        ("report x = if d2 = 1 then \"win\" else \"lose\"", "is a text", "compare it"),
        ("report x = d6 + if yes then 1 else 0 + 2", "belongs to the `else`", "brackets"),
        ("report x = d66", "two dice or one", "10 * d6 + d6"),
        ("a.morale =- 1", "misread", "`-=`"),
        ("a.morale = 0 and a.morale = 1", "joins conditions", "line of its own"),
        ("let d6 = 4", "is a die", "another name"),
    ] {
        assert_refused(&format!("step s(a: force)\n{body}\nend"), 2, cause, cure);
    }
}

#[test]
fn a_slip_in_what_is_declared() {
    let step = "\nstep s(a: force)\ncount x\nend";
    for (line, cause, cure) in [
        ("swich x = 1", "cannot begin a line", "did you mean `switch`?"),
        ("switch x", "needs a default", "switch x = 1"),
        ("switch x: 1 to 3 = 4", "over the limit of 3", "from 1 to 3"),
        ("switch combat = 1", "declared twice", "another name"),
        ("variant v(grond = woods)", "unknown key `grond`", "did you mean `ground`?"),
        ("unit foot(atack = 1)", "has no `attack`", ""),
        ("die big = [300 of 1]", "from 1 to 255 faces", ""),
        ("die two = [2 hit]", "stand together", "`2 of`"),
    ] {
        assert_refused(&format!("{line}{step}"), 1, cause, cure);
    }
    assert_refused(
        "step s(a: force)\n  repeat 2 times\n    if yes\n      count x\n  end\nend",
        3,
        "this `if` has no `end`",
        "add `end`",
    );
    assert_refused(
        "let w = d6\nstep s(a: force)\nreport x = w\nend",
        1,
        "cannot roll dice",
        "rule w()",
    );
    assert_refused(
        "step s(a: force)\nif yes then let k = 1\nreport x = k\nend",
        3,
        "unknown name `k`",
        "ended with its block",
    );
    assert_refused(
        "rule f(x) = g(x)\nrule g(x) = f(x)\nstep s(a: force)\nreport x = f(1)\nend",
        2,
        "`f` uses itself",
        "`repeat`",
    );
    assert_refused(
        "rule f(x)\nx.morale -= 1\nreturn 1\nend\nstep s(a: force)\nreport x = f(a)\nend",
        2,
        "only its own names",
        "no `return`",
    );
    assert_refused(
        "step s(a: force)\nat once\nrepeat 2 times\nremove first(a)\nend\nend\nend",
        4,
        "as if the passes before",
        "`rule`",
    );
}

#[test]
fn what_would_loop_overflow_or_explode_is_refused() {
    for (body, line, cause) in [
        ("let n = 0\nrepeat until n < 0\nn += 1\nend", 3, "limit of 20,000 passes"),
        ("let n = 2\nrepeat 99 times\nn = n * n\nend\nreport x = n", 4, "limit of ±1,000,000,000"),
        ("report x = 6 / (d2 - 1) rounded up", 2, "divides by 0"),
        ("report x = d6 explode 1 to 6", 2, "for ever"),
        ("report x = d6 reroll 1 to 6", 2, "limit of 20,000 passes"),
        ("report x = 1000000d1", 2, "limit of 20,000 passes"),
        ("report x = d(d2 - 1)", 2, "from 1 to 255 sides"),
        ("repeat 9000 times\nrepeat 9000 times\ncount x\nend\nend", 3, "limit of 20,000 passes"),
        (
            "for i in 1 to 99\nfor j in 1 to 99\nfor k in 1 to 99\ncount x\nend\nend\nend",
            5,
            "limit of 200,000 parts",
        ),
    ] {
        assert_refused(&format!("step s(a: force)\n{body}\nend"), line, cause, "");
    }
    let deep = format!("step s(a: force)\n{}", "if yes\n".repeat(500));
    assert_refused(&deep, 34, "limit of 32 deep", "`rule`");
}

#[test]
fn a_slip_in_a_force() {
    for (units, cause, cure) in [
        ("'2 tnak'", "unknown unit `tnak`", "did you mean `tank`?"),
        ("'-2 tank'", "cannot be negative", "from 0 to 10,000"),
        ("[{ attack = 1, cost = 2 }]", "has no `defense`", "add `defense"),
        ("[{ type = 'tank', atack = 1 }]", "unknown key `atack`", "did you mean `attack`?"),
        ("[3]", "must be units", "4 infantry"),
        ("'tank'\nunits.tnak.cost = 5", "has no `attack`", "did you mean the type `tank`?"),
    ] {
        let scenario = format!(
            "game = 'axis-allies'\nsteps = [{{ do = 'battle', attacker = 'a', defender = 'b' }}]\n\
             forces.b.units = 'tank'\nforces.a.units = {units}"
        );
        let error = run(&scenario, &[], Method::Exact).expect_err(units);
        let fault = &error.faults()[0];
        assert!(fault.cause().contains(cause) && fault.cure().contains(cure), "{error}");
    }
}

/// With this seed the first trial is not one of the few that run away.
#[test]
fn a_loop_that_runs_away_in_a_few_trials_is_refused() {
    let rules = "step s\nif d100 = 1\nrepeat 5000 times\nreport x = 5000d2\nend\nend\nend";
    let scenario = "game = 'g.rules'\nsteps = [{ do = 's' }]";
    let error = run(scenario, &[("g.rules", rules)], Method::MonteCarlo).expect_err(rules);
    assert!(error.faults()[0].cause().contains("1,000,000 in all"), "{error}");
}
