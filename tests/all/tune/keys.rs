//! Tuning keys, and scenarios whose odds are not simple sums.

use super::{assert_passes, means, summary, tune, tuned};
use crate::support::{Desk, assert_says, number};

/// A roll of 1d6 and a modifier wins on 5 or more.
const ROLL: &str = "game = 'crt'
forces = { red.strength = 6, blue.strength = 6 }
results = { W = { defender = 1 }, L = { attacker = 1 } }
questions.win = 'battle.defender_losses > 0'

[rules.mine]
table = 'roll.csv'    # mine

[[steps]]
do = 'battle'
attacker = 'red'
defender = 'blue'
modifier = 0    # to be found
";

fn desk(rest: &str) -> Desk {
    let desk = Desk::new();
    desk.write("roll.csv", "roll,1:2,1:1\n1,L,L\n2,L,L\n3,L,L\n4,L,L\n5,L,W\n6,W,W\n");
    desk.write("roll.toml", format!("{ROLL}{rest}"));
    desk
}

#[test]
fn a_key_takes_the_nearest_value_that_serves_and_keeps_its_comment() {
    let desk = desk(
        "[expect.mine]\n'questions.win' = { min = '60%' }\n[tune]\ncolumns = []\nvary = { 'steps.battle.modifier' = { from = -5, to = 5 } }",
    );
    assert_says(
        &tune(&desk, "roll", "--exact", 0),
        &["steps.battle.modifier: 0 → 2", "33.3% 66.7% now met", "proved"],
    );
    assert!(desk.read(&tuned("roll")).contains("modifier = 2    # to be found"));
    assert_passes(&desk, "roll");
}

#[test]
fn one_key_is_fewer_changes_than_two_cells_which_are_offered_too() {
    let desk = desk(
        "[expect.mine]\n'questions.win' = { min = '60%' }\n[tune.vary]\n'steps.battle.modifier' = [1, 2]",
    );
    let page = tune(&desk, "roll", "", 0);
    assert_says(
        &page,
        &[
            "with 1 change",
            "steps.battle.modifier: 0 → 2",
            "--solution 2 has 2 changes",
            "roll 4: L → W",
        ],
    );
}

#[test]
fn a_target_on_the_very_edge_is_settled_by_exact_odds() {
    let desk = desk("[expect.mine]\n'questions.win' = { min = '50%', max = '51%' }\n[tune]");
    assert_says(&tune(&desk, "roll", "", 0), &["roll 4: L → W", "method = \"exact\""]);
    assert_passes(&desk, "roll");
}

#[test]
fn a_trend_is_mended_as_well_as_a_bound() {
    let desk = desk(
        "[sweep]\n'forces.red.strength' = [3, 6]\n[expect.mine]\n'questions.win' = { falls_with = 'forces.red.strength', min = '30%' }\n[tune]",
    );
    assert_says(
        &tune(&desk, "roll", "--exact", 0),
        &["with 1 change", "column 1:2, roll 5: L → W", "proved"],
    );
    assert_passes(&desk, "roll");
}

#[test]
fn two_battles_agree_with_trying_every_table() {
    // With w winning faces, both are won with the chance (w/6)², of which only w = 5 is within the bounds.
    let desk = desk(
        "[[steps]]\ndo = 'battle'\nattacker = 'red'\ndefender = 'blue'\ncolumn = '1:1'\n\
        [expect.mine]\n'questions.both' = { min = '50%', max = '90%' }\n[tune]",
    );
    desk.write(
        "roll.toml",
        desk.read("roll.toml")
            .replace("questions.win", "questions.both = 'blue.strength = 4'\nquestions.win"),
    );
    assert_says(
        &tune(&desk, "roll", "--exact", 0),
        &["with 3 changes to mine. It is proved", "69.4%"],
    );
    desk.write("roll.toml", desk.read("roll.toml").replace("'90%'", "'60%'"));
    assert_says(&tune(&desk, "roll", "--exact", 1), &["44.4% and 69.4%, and nothing between"]);
}

#[test]
fn a_range_of_rolls_in_a_cell_can_grow_but_a_row_changes_as_one() {
    let desk = desk("[expect.mine]\n'questions.win' = { near = '50%', within = '1%' }\n[tune]");
    desk.write("roll.csv", "roll,1:2,1:1\n1-4,L,L\n5,L,W\n6,W,W\n");
    assert_says(
        &tune(&desk, "roll", "--exact", 1),
        &["allows give 33.3% and 100%, and nothing between", "try splitting it"],
    );
    // 18 of a d66's rolls are 41 to 66, six of which the draft leaves out.
    desk.write("roll.csv", "Odds,W\n1:2,61-66\n1:1,51-66\n");
    assert_says(
        &tune(&desk, "roll", "--exact --set rules.mine.dice=d66", 0),
        &["with 6 changes to mine. It is proved", "roll 41: - → W"],
    );
    assert_passes(&desk, "roll");
}

#[test]
fn a_key_that_other_variants_share_is_owned_up_to() {
    let desk = desk(
        "[rules.other]\nextends = 'mine'\n[expect.mine]\n'questions.win'.min = 0.6\n[tune.vary]\n'steps.battle.modifier' = [2]",
    );
    assert_says(
        &tune(&desk, "roll", "--exact", 0),
        &["with 1 change.", "steps.battle.modifier is outside the rule set mine"],
    );
}

#[test]
fn any_game_has_its_keys_tuned() {
    let desk = Desk::new();
    desk.ok(&["new", "cavalry-charge"]);
    let top = desk.read("cavalry-charge.toml").split("[[cases]]").next().unwrap().to_owned();
    let range = "'units.battalion.morale' = [26, 25, 24, 23, 22, 21, 16, 15, 14, 13, 12, 11]";
    desk.write("all.toml", format!("{top}[sweep]\n{range}"));
    let all = summary(&desk, "all.toml --exact --variants charts --metrics questions.swept_away");
    let most = number(&all[0], "mean") * 0.8;
    let first =
        &all.iter().find(|row| number(row, "mean") <= most).unwrap()["units.battalion.morale"];
    desk.write(
        "one.toml",
        format!("{top}[expect.charts]\n'questions.swept_away'.max = {most}\n[tune.vary]\n{range}"),
    );
    assert_says(&tune(&desk, "one", "--exact", 0), &[&format!("morale: 26 → {first}"), "proved"]);
    assert_passes(&desk, "one");
}

#[test]
fn a_campaign_is_sampled_and_its_winner_is_judged_on_the_scenarios_own_dice() {
    let desk = Desk::new();
    desk.ok(&["new", "campaign-1757"]);
    let flags = "--variants smith --trials 40000";
    let truth = summary(
        &desk,
        &format!("campaign-1757.toml {flags} --seed 7 --set forces.prussians.strength=17"),
    );
    let chance = means(&truth, "questions.king_and_army_survive")[0];
    let brief = format!(
        "\n[expect.smith]\n'questions.king_and_army_survive' = {{ near = {chance:.3}, within = 0.03 }}\n\
            [tune.vary]\n'forces.prussians.strength' = {{ from = 14, to = 30 }}\n"
    );
    desk.write("campaign-1757.toml", desk.read("campaign-1757.toml") + &brief);
    let page = tune(&desk, "campaign-1757", flags, 0);
    assert_says(&page, &["fresh dice", "no proof", "forces.prussians.strength: 26 → "]);
    assert_passes(&desk, "campaign-1757");
}
