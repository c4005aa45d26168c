//! `chooses` and `wants` in a rules file.

use crate::written::assert_means;

pub const SCENARIO: &str =
    "game = 'g.rules'\nforces = { a = {}, b = {} }\nsteps = [{ do = 's', a = 'a', b = 'b' }]";

pub fn rules(body: &str) -> String {
    format!("force has score = 0\nstep s(a: force, b: force)\n{body}\nend")
}

#[track_caller]
fn assert_plays(body: &str, expected: &[(&str, f64)]) {
    assert_means(SCENARIO, &[("g.rules", &rules(body))], 1e-11, expected);
}

pub const PIG: &str = "let total = 0\nrepeat\nlet face = d6\nif face = 1\ntotal = 0\nstop\nend\ntotal += face\n\
                       a chooses plan in [roll_again, hold]\nif plan = hold then stop\nend\na wants total";

/// One more roll risks the total one time in six, for 4 otherwise; so it pays up to 20.
#[test]
fn a_total_with_no_limit() {
    let mut worth: Vec<f64> = (0..27).map(f64::from).collect();
    (0..20)
        .rev()
        .for_each(|total| worth[total] = worth[total + 2..=total + 6].iter().sum::<f64>() / 6.0);
    assert_plays(PIG, &[("goals.a", worth[0])]);
}

#[test]
fn a_player_sees_the_dice_so_far_and_no_others() {
    assert_plays(
        "let seen = d6\na chooses guess in 1 to 6\na wants guess = seen",
        &[("goals.a", 1.0)],
    );
    assert_plays(
        "a chooses guess in 1 to 6\na wants guess = d6\nreport guess = guess",
        &[("goals.a", 1.0 / 6.0), ("s.guess", 1.0)],
    );
}

#[test]
fn options_are_a_range_a_list_or_dice() {
    assert_plays(
        "let most = d6\na chooses n in 1 to most\na wants n * (6 - n)",
        &[("goals.a", 49.0 / 6.0)],
    );
    assert_plays(
        "a chooses n in 6 down to 1 where n != 6\nreport n = n\na wants 0",
        &[("s.n", 5.0)],
    );
    assert_plays(
        "let most = d6\na chooses n in [2, 4] where n <= most\na wants n",
        &[("goals.a", 16.0 / 6.0)],
    );
    assert_plays(
        "let pool = 2d6\na chooses face in pool\na wants -face",
        &[("goals.a", -91.0 / 36.0)],
    );
}

/// Red could take 3 if blue let him, and blue would not.
#[test]
fn each_player_follows_his_own_goal() {
    let body = "a chooses trusts in [yes, no]\nb chooses shares in [yes, no]\n\
                a wants if not trusts then 1 else 3 * shares\nb wants if not trusts then 1 else 4 - shares";
    assert_plays(body, &[("goals.a", 1.0), ("goals.b", 1.0)]);
}

#[test]
fn nobody_goes_round_for_ever_if_he_could_end_it() {
    let body =
        "repeat\na chooses plan in [wait, leave]\nif plan = leave then stop\nend\na wants -5";
    assert_plays(body, &[("goals.a", -5.0), ("s.stalemate", 0.0)]);
    let stuck = "repeat until a.score = 9\na chooses n in [0, 1]\na.score = n\nend\na wants 2";
    assert_plays(stuck, &[("goals.a", 2.0), ("s.stalemate", 1.0)]);
}

#[test]
fn a_cost_for_each_round_needs_no_limit_on_rounds() {
    let body = |prize: u32| {
        format!(
            "repeat\na wants -1\nif d6 = 6\na wants {prize}\nstop\nend\na chooses stops in [no, yes]\nif stops then stop\nend"
        )
    };
    assert_plays(&body(9), &[("goals.a", 3.0)]);
    assert_plays(&body(3), &[("goals.a", -0.5)]);
}

#[test]
fn the_new_words_are_still_free_as_names() {
    let rules = "force has wants = 1\nstep choose(goals: force, options = 2)\nlet chooses = options + goals.wants\nreport x = chooses\nend";
    let scenario = "game = 'g.rules'\nforces.goals = {}\nsteps = [{ do = 'choose', goals = 'goals', options = 4 }]";
    assert_means(scenario, &[("g.rules", rules)], 0.0, &[("choose.x", 5.0)]);
}

#[test]
fn a_goal_may_use_a_question_and_a_question_a_goal() {
    let more = "\ngoals = { a = 'questions.twice', b = '-a.score' }\nquestions = { twice = '2 * a.score', less = 'goals.b - 1' }";
    let rules = rules("a chooses n in 1 to 3\na.score = n");
    assert_means(
        &format!("{SCENARIO}{more}"),
        &[("g.rules", &rules)],
        0.0,
        &[("goals.a", 6.0), ("questions.less", -4.0)],
    );
}
