//! The choices of the bundled games.

use crtlab::Method;

use super::{RAID, TABLE, raid};
use crate::written::{assert_means, run};

fn mean(scenario: &str, metric: &str) -> f64 {
    let report = run(scenario, &[], Method::Exact).unwrap_or_else(|error| panic!("{error}"));
    report.rows().find(|row| row.metric() == metric).expect(metric).estimate().unwrap().mean
}

fn retreat(keys: &str) -> String {
    format!(
        "game = 'axis-allies'\nforces.red.units = '3 infantry, 2 tank, 3 fighter'\n\
         forces.blue.units = 'gun, 5 infantry, 2 artillery, tank'\n\
         steps = [{{ do = 'battle', attacker = 'red', defender = 'blue', {keys} }}]"
    )
}

/// From mshih01's aacalc2. Dividing out a first round with no hits would give 0.091995988 for `takes`,
/// and retreating on ties 0.091978400.
#[test]
fn the_best_retreat_in_axis_and_allies() {
    let means = [
        ("battle.takes", 0.09197844986771),
        ("battle.attacker_survives", 0.99622738525114),
        ("battle.defender_survives", 0.86943207985624),
        ("battle.attacker_cost", 17.24158922250293),
        ("battle.defender_cost", 13.2076209101191),
        ("battle.rounds", 1.35754632707026),
        ("battle.retreats", 0.86565971673162),
        ("goals.red", -4.03396831238383),
    ];
    assert_means(&retreat("retreat = 'best'"), &[], 1e-12, &means);
    assert_means(&retreat("retreat = 'never'"), &[], 1e-12, &[("battle.takes", 0.13407231553739)]);
}

#[test]
fn a_scenarios_goal_takes_the_place_of_the_rules_own() {
    // One who wants only the territory has nothing to gain by retreating, and ties go to fighting on.
    let scenario = retreat("retreat = 'best'") + "\ngoals.red = 'battle.takes'";
    assert_means(
        &scenario,
        &[],
        1e-12,
        &[("goals.red", 0.13407231553739), ("battle.retreats", 0.0)],
    );
}

/// A destroyer hits one time in 3, and a cruiser one in 2. So a round is worth 12/3 - 8/2 = 0 to the destroyer,
/// which stays on that tie; but not if it costs 1 more.
#[test]
fn a_retreat_at_sea() {
    for (cost, goal, rounds) in [(8, 0.0, 1.5), (9, -0.5, 1.0)] {
        let scenario = format!(
            "game = 'axis-allies'\nforces = {{ a.units = 'destroyer cost={cost}', d.units = 'cruiser' }}\n\
             steps = [{{ do = 'sea-battle', id = 'b', attacker = 'a', defender = 'd', retreat = 'best' }}]"
        );
        assert_means(&scenario, &[], 1e-12, &[("goals.a", goal), ("b.rounds", rounds)]);
    }
}

/// From Etienne Bertin's EclipseCPPBackEnd, but for the last.
#[test]
fn aiming_in_eclipse() {
    for (red, blue, more, wins) in [
        ("decoy, cruiser", "cruiser", "", 0.448),
        ("decoy, cruiser", "cruiser", ", aims = false", 0.98328832),
        ("cruiser", "ancient", "", 0.17028721388),
        ("cruiser, interceptor", "interceptor", "", 0.975678305048),
        ("cruiser computer=0, interceptor", "interceptor", "", 0.918263554627),
        ("lancer, dart", "2 bricks", "", 0.0625),
        ("needle", "needle", "", 0.25),
        ("2 cruisers", "cruiser shield=1, interceptor", "", 0.573028709994),
    ] {
        let scenario = format!(
            "game = 'eclipse.rules'\nforces.red.units = '{red}'\nforces.blue = {{ units = '{blue}'{more} }}\n\
             steps = [{{ do = 'battle', attacker = 'red', defender = 'blue' }}]"
        );
        assert_means(&scenario, &[], 1e-11, &[("battle.attacker_wins", wins)]);
    }
}

/// Two armies win a roll against one 125 times in 216, and one army 15 times in 36.
#[test]
fn breaking_off_in_risk() {
    let (two, one) = (125.0 / 216.0, 15.0 / 36.0);
    for (worth, wins) in [(0, two), (1, two + (1.0 - two) * one)] {
        let scenario = format!(
            "game = 'risk'\nforces = {{ a.strength = 2, d.strength = 1 }}\n\
             steps = [{{ do = 'battle', attacker = 'a', defender = 'd', retreat = 'best', worth = {worth} }}]"
        );
        let prize = 1.0 + f64::from(worth);
        let goal = two * prize + (1.0 - two) * (-1.0 + f64::max(0.0, one * prize - (1.0 - one)));
        assert_means(&scenario, &[], 1e-12, &[("battle.attacker_wins", wins), ("goals.a", goal)]);
    }
}

/// The defender fires first and hits half the time, and the attacker one time in six.
#[test]
fn withdrawing_from_a_block_battle() {
    let round = |worth: f64| -0.5 + (1.0 + worth) / 12.0;
    for (worth, goal) in [(0, round(0.0)), (11, round(11.0) * (1.0 + 5.0 / 12.0))] {
        let scenario = format!(
            "game = 'blocks'\nforces.a.units = 'letter=B fire=1 strength=1'\nforces.d.units = 'letter=B fire=3 strength=1'\n\
             steps = [{{ do = 'battle', attacker = 'a', defender = 'd', rounds = 2, retreat = 'best', worth = {worth} }}]"
        );
        assert_means(&scenario, &[], 1e-12, &[("goals.a", goal)]);
    }
}

#[test]
fn a_choice_and_a_stop_on_a_table() {
    for prize in [2, 9] {
        let scenario = RAID.replace("+ 2 *", &format!("+ {prize} *"));
        let attack = raid(4, 3, 7, prize.into(), true);
        let means = [("goals.red", attack.max(4.0)), ("plan.attack", f64::from(attack > 4.0))];
        assert_means(&scenario, &[("t.csv", TABLE)], 1e-12, &means);
    }
}

#[test]
fn breaking_off_a_battle_of_several_rounds_is_as_a_stop() {
    let (head, _) = RAID.split_once("[[steps]]").unwrap();
    let step = "steps = [{ do = 'battle', attacker = 'red', defender = 'blue', rounds = 7, break_off = 'goal' }]";
    let means = [("goals.red", raid(4, 3, 7, 2.0, true))];
    assert_means(&format!("{head}{step}"), &[("t.csv", TABLE)], 1e-12, &means);
}

/// Blue may give up a point to hold the hex, which he values at 3, unless it is his last.
#[test]
fn a_results_or() {
    let table = [("t.csv", "roll,1:1\n1-3,DR\n4-6,NE\n")];
    let scenario = |blue: u32, rounds: u32| {
        format!(
            "game = 'crt'\nrules.mine.table = 't.csv'\nforces = {{ red.strength = 9, blue.strength = {blue} }}\n\
             results = {{ NE = {{}}, DR = {{ defender_retreats = 1, or = {{ defender = 2 }} }} }}\n\
             goals.blue = 'blue.strength + 3 * (blue.strength > 0 and not battle.defender_retreats)'\n\
             steps = [{{ do = 'battle', attacker = 'red', defender = 'blue', rounds = {rounds}, choose.defender = 'goal' }}]"
        )
    };
    assert_means(
        &scenario(5, 1),
        &table,
        1e-12,
        &[("goals.blue", 7.0), ("battle.defender_retreats", 0.0)],
    );
    assert_means(
        &scenario(2, 1),
        &table,
        1e-12,
        &[("goals.blue", 3.5), ("battle.defender_retreats", 0.5)],
    );
    // With 3 and a round to come, standing gives (4 + 1) / 2, and retreating 3. In the last round it gives 4.
    assert_means(
        &scenario(3, 2),
        &table,
        1e-12,
        &[("goals.blue", 4.0), ("battle.defender_retreats", 0.5)],
    );
}

const ARMIES: &str = "forces.red = { nation = 'prussia', strength = 14, leaders = 'frederick' }\n";

/// With nothing after the choice, it is as good as the best of the fixed rules, and those differ.
#[test]
fn the_column_shift_and_the_initiative_to_declare() {
    let battle = "forces.blue = { nation = 'austria', strength = 14, leaders = 'dull' }\n\
                  leaders.dull = { rank = 1, initiative = 0, attack = 0, defense = 1 }\n\
                  steps = [{ do = 'battle', attacker = 'red', defender = 'blue', shift = KEY }]";
    let march =
        "steps = [{ do = 'march', force = 'red', distance = 6, forced = true, initiative = KEY }]";
    let (shifts, declared) = (["'always'", "'never'"], ["0", "1", "2", "3"]);
    for (steps, keys, goal) in [
        (battle, &shifts[..], "red.strength - blue.strength - 3 * frederick.lost"),
        (battle, &shifts[..], "blue.strength - red.strength + 3 * frederick.lost"),
        (march, &declared[..], "red.strength + 9 * march.arrived"),
        (march, &declared[..], "9 * red.strength + march.arrived"),
    ] {
        let with = |key| {
            format!(
                "variants = ['smith']\n{ARMIES}goals.prussian_allied = '{goal}'\n{}",
                steps.replace("KEY", key)
            )
        };
        let fixed: Vec<f64> =
            keys.iter().map(|key| mean(&with(key), "goals.prussian_allied")).collect();
        assert!(fixed.iter().any(|own| (own - fixed[0]).abs() > 0.01), "{goal}: {fixed:?}");
        let best = fixed.into_iter().fold(f64::MIN, f64::max);
        assert_means(&with("'goal'"), &[], 1e-12, &[("goals.prussian_allied", best)]);
    }
}

fn siege(keys: &str, goals: &str) -> String {
    format!(
        "variants = ['original']\n{ARMIES}forces.blue = {{ nation = 'austria', strength = 4 }}\n\
         fortresses.town.garrison = 'blue'\ngoals = {{ {goals} }}\n\
         steps = [{{ do = 'siege', besieger = 'red', fortress = 'town', {keys} }}]"
    )
}

/// The stand-in table breaches one time in three. A storm costs each side 4 SP.
#[test]
fn terms_are_set_with_an_eye_to_the_answer() {
    let keys = "turns = 1, terms = 'goal', refuse = 'goal'";
    let red = "red = 'siege.garrison_captured - siege.besieger_losses'";
    let spiteful = siege(keys, &format!("{red}, blue = 'siege.besieger_losses'"));
    assert_means(&spiteful, &[], 1e-12, &[("siege.honors", 1.0 / 3.0), ("goals.red", 0.0)]);
    let careful = siege(keys, &format!("{red}, blue = '-siege.garrison_losses'"));
    assert_means(
        &careful,
        &[],
        1e-12,
        &[("siege.surrendered", 1.0 / 3.0), ("goals.red", 4.0 / 3.0)],
    );
    let bloody = siege("turns = 1, refuse = 'goal'", "blue = 'siege.besieger_losses'");
    assert_means(&bloody, &[], 1e-12, &[("siege.stormed", 1.0 / 3.0)]);
}

/// A turn is worth 10/3 - 2, and leads to another half the time. After a 1 no time is left for a new depot.
#[test]
fn breaking_off_a_siege() {
    let scenario =
        siege("turns = 3, break_off = 'goal'", "red = '10 * town.falls - 2 * siege.turns'");
    assert_means(&scenario, &[], 1e-12, &[("goals.red", 7.0 / 3.0), ("siege.broken_off", 0.25)]);
}

#[test]
fn la_bataille_has_the_choices_of_any_scenario() {
    let charge =
        std::fs::read_to_string(crate::support::repo("scenarios/cavalry-charge.toml")).unwrap();
    let mut scenario: toml::Table = charge.parse().unwrap();
    let mut choice: toml::Table =
        "do = 'choose'\nid = 'plan'\nby = 'me'\noptions.wait = []".parse().unwrap();
    choice["options"].as_table_mut().unwrap().insert("charge".into(), scenario["steps"].clone());
    scenario["steps"] = vec![choice].into();
    scenario.extend("goals.me = '2 * plan.charge + plan.wait'".parse::<toml::Table>().unwrap());
    scenario.remove("metrics");
    assert_eq!(mean(&scenario.to_string(), "goals.me"), 2.0);
}
