//! Other people's games, against odds that were published or worked out by a separate model.

use super::assert_means;

/// A battle of red against blue, each given as the keys of a force.
fn battle(game: &str, step: &str, red: &str, blue: &str, more: &str) -> String {
    format!(
        "game = '{game}'\nforces = {{ red = {{ {red} }}, blue = {{ {blue} }} }}\n\
         steps = [{{ do = '{step}', id = 'battle', attacker = 'red', defender = 'blue' }}]\n{more}"
    )
}

fn of_units(game: &str, step: &str, red: &str, blue: &str) -> String {
    battle(game, step, &format!("units = '{red}'"), &format!("units = '{blue}'"), "")
}

fn of_step(game: &str, keys: &str, questions: &str) -> String {
    format!("game = '{game}.rules'\nsteps = [{{ id = 's', {keys} }}]\n[questions]\n{questions}")
}

/// Osborne, Mathematics Magazine 76(2), 2003; recreationalmath.com; Taro Kuriyama.
#[test]
fn risk() {
    for (red, blue, wins, within) in [
        (1, 1, 15.0 / 36.0, 1e-12),
        (3, 2, 0.655954, 1e-6),
        (5, 5, 0.506203, 1e-6),
        (10, 10, 0.567593, 1e-6),
        (9, 10, 0.47993525647768, 1e-12),
        (2, 3, 692225.0 / 3359232.0, 1e-12),
        (2, 4, 5520775.0 / 60466176.0, 1e-12),
    ] {
        let [red, blue] = [red, blue].map(|armies| format!("strength = {armies}"));
        assert_means(
            &battle("risk", "battle", &red, &blue, ""),
            &[],
            within,
            &[("battle.attacker_wins", wins)],
        );
    }
    let even = battle("risk", "battle", "strength = 10", "strength = 10", "");
    assert_means(&even, &[], 1e-9, &[("red.strength", 2.6922004885)]);
}

const OF_AXIS_AND_ALLIES: [&str; 6] = [
    "battle.attacker_survives",
    "battle.defender_survives",
    "battle.attacker_cost",
    "battle.defender_cost",
    "battle.rounds",
    "battle.takes",
];

/// The first three are from mshih01's aacalc2.
#[test]
fn axis_and_allies_on_land() {
    for (red, blue, means) in [
        (
            "4 infantry, 2 tanks, 2 fighters",
            "3 infantry, gun, infantry",
            [
                0.99030735294799,
                0.00803402603083,
                10.11899496359645,
                16.93965264359339,
                2.57607787843781,
                0.97842635194052,
            ],
        ),
        (
            "3 infantry, 2 tanks, 2 fighters",
            "infantry, gun, infantry",
            [
                0.99965839968751,
                0.00023465789753,
                6.10378596801344,
                10.99882737067131,
                1.70066515434514,
                0.99922331085,
            ],
        ),
        (
            "infantry, tank",
            "3 infantry, gun, infantry",
            [
                0.02317142633403,
                0.96905091326269,
                8.84573923094086,
                3.82992193270001,
                2.05777464551131,
                0.02317142633403,
            ],
        ),
        (
            "3 infantry, 2 artillery",
            "4 infantry",
            [0.7260266825, 0.2489733653, 9.4346411822, 10.486653353, 3.3889206275, 0.7260266825],
        ),
    ] {
        let expected: Vec<_> = OF_AXIS_AND_ALLIES.into_iter().zip(means).collect();
        assert_means(&of_units("axis-allies", "battle", red, blue), &[], 1e-10, &expected);
    }
    let never_retreats = of_units(
        "axis-allies",
        "battle",
        "3 infantry, 2 tanks, 3 fighters",
        "gun, 5 infantry, 2 artillery, tank",
    );
    assert_means(&never_retreats, &[], 1e-12, &[("battle.takes", 0.13407231553739)]);
}

/// The first is within 5e-8 of aacalc2, which drops its smallest branches.
#[test]
fn axis_and_allies_at_sea() {
    for (red, blue, means) in [
        (
            "10 submarines, 10 battleships",
            "10 submarines, 10 battleships",
            [0.7850456567, 0.2015388015, 145.5183319, 242.3649039, 3.82521388],
        ),
        (
            "2 submarines, battleship",
            "2 submarines, battleship",
            [0.62167301, 0.2764256884, 15.406485, 25.2330367, 3.16867361],
        ),
        (
            "3 submarines, cruiser",
            "submarine, destroyer, battleship",
            [0.4801970084, 0.440010132, 20.7328961, 22.3390233, 3.04418181],
        ),
    ] {
        let expected: Vec<_> = OF_AXIS_AND_ALLIES.into_iter().zip(means).collect();
        assert_means(&of_units("axis-allies", "sea-battle", red, blue), &[], 1e-7, &expected);
    }
}

/// The fighter can hit neither submarine, and they can hit only the cruiser, which hits on 3 in 6
/// as each of them does on 2. So the battle goes on while the cruiser floats.
#[test]
fn submarines_and_aircraft_that_cannot_hit_each_other_are_a_stalemate() {
    let (cruiser_hits, one_misses) = (0.5, 2.0 / 3.0);
    let sinks = |missed: f64| missed * cruiser_hits / (1.0 - missed * (1.0 - cruiser_hits));
    let stalemate = 1.0 - sinks(one_misses * one_misses) * sinks(one_misses);
    let scenario = of_units("axis-allies", "sea-battle", "2 submarines", "cruiser, fighter");
    assert_means(
        &scenario,
        &[],
        1e-12,
        &[("battle.stalemate", stalemate), ("blue.cruiser", 1.0 - stalemate)],
    );
}

#[test]
fn blocks() {
    let metrics = [
        "battle.defender_eliminated",
        "battle.attacker_eliminated",
        "red.strength",
        "blue.strength",
    ];
    let units = |blocks: &str| {
        let block = |own: &str| {
            format!(
                "{{ letter = '{}', fire = {}, strength = {} }}",
                &own[..1],
                &own[1..2],
                &own[3..]
            )
        };
        format!("units = [{}]", blocks.split(' ').map(block).collect::<Vec<_>>().join(", "))
    };
    for (red, blue, means) in [
        (
            "B2x1",
            "B2x1",
            [2.0 / 9.0 * (1.0 + 4.0 / 9.0 + 16.0 / 81.0), 0.5473251029, 0.4526748971, 0.6351165981],
        ),
        ("B3x4", "B2x3", [0.7084746355, 0.1254762993, 2.3095183661, 0.5098609841]),
        ("C2x4 B3x3 A2x2", "C2x4 B2x3", [0.6762917552, 0.0138344106, 5.9355643373, 0.7608414156]),
    ] {
        let expected: Vec<_> = metrics.into_iter().zip(means).collect();
        assert_means(
            &battle("blocks", "battle", &units(red), &units(blue), ""),
            &[],
            1e-10,
            &expected,
        );
    }
}

/// Albert Julius Liu's icepool notebooks, after Isaksen and others (2016).
#[test]
fn sorted_pools() {
    for (a, b, ways) in
        [(0, 0, 381), (0, 1, 915), (0, 2, 979), (1, 0, 1545), (1, 1, 1066), (2, 0, 2890)]
    {
        let scenario = of_step(
            "pools",
            "do = 'contest', a_d6 = 3, b_d6 = 2",
            &format!("q = 's.a_points = {a} and s.b_points = {b}'"),
        );
        assert_means(&scenario, &[], 1e-12, &[("questions.q", f64::from(ways) / 7776.0)]);
    }
    for (margin, ways) in [(0, 6492), (1, 6852), (-2, 6810), (3, 6420)] {
        let scenario = of_step(
            "pools",
            "do = 'contest', a_d6 = 3, b_d6 = 3",
            &format!("q = 's.margin = {margin}'"),
        );
        assert_means(&scenario, &[], 1e-12, &[("questions.q", f64::from(ways) / 46656.0)]);
    }
    for (b, bias) in [
        ("b_d6 = 5", 38.2053199461),
        ("b_d6 = 2, b_d8 = 3", -2.2405009538),
        ("b_d6 = 3, b_d8 = 1, b_d10 = 1", 2.672021462),
    ] {
        let scenario =
            of_step("pools", &format!("do = 'contest', ties_to_a = true, a_d6 = 5, {b}"), "");
        assert_means(&scenario, &[], 1e-9, &[("s.bias", bias)]);
    }
    let attrition = of_step(
        "pools",
        "do = 'attrition', a = 'a', b = 'b'",
        "whole = 'a.dice = 4'\n[forces]\na.dice = 4\nb.dice = 3",
    );
    assert_means(
        &attrition,
        &[],
        1e-10,
        &[("s.a_wins", 0.7653761112), ("questions.whole", 0.4781179046)],
    );
}

/// The limited ones are from icepool's tutorial.
#[test]
fn exploding_dice() {
    let questions = "a = 's.total = 5'\nb = 's.total = 6'\nc = 's.total = 11'\nd = 's.total = 18'\n\
                     e = 's.successes = 1'\nf = 's.successes = 2'\ng = 's.successes = 4'";
    let ways =
        [36.0 / 216.0, 0.0, 6.0 / 216.0, 1.0 / 216.0, 540.0 / 1296.0, 90.0 / 1296.0, 3.0 / 1296.0];
    let names = ["a", "b", "c", "d", "e", "f", "g"].map(|name| format!("questions.{name}"));
    let expected: Vec<_> = names.iter().map(String::as_str).zip(ways).collect();
    assert_means(&of_step("exploding", "do = 'limited'", questions), &[], 1e-12, &expected);
    assert_means(
        &of_step("exploding", "do = 'unlimited'", ""),
        &[],
        1e-12,
        &[("s.total", 4.2), ("s.successes", 0.6)],
    );
    let kept = of_step("exploding", "do = 'roll-and-keep'", "");
    assert_means(&kept, &[], 1e-8, &[("s.total", 26.5414552885), ("s.passes", 0.30937624)]);
}

/// The first is from icepool's notebooks.
#[test]
fn a_set_of_cards_with_wildcards() {
    for (keys, chance) in [
        ("do = 'large-set', draws = 35, held = 1", 0.096821346019),
        ("do = 'large-set', draws = 35", 0.038420889779),
        ("do = 'large-set', draws = 70, held = 1", 0.803820558997),
        ("do = 'small-set', draws = 4", 1.0 / 6.0),
    ] {
        assert_means(&of_step("cards", keys, ""), &[], 1e-11, &[("s.success", chance)]);
    }
}

/// Science of Board Games, Per Sandström and Ivan Bakhtin give most of these to three figures.
#[test]
fn twilight_imperium() {
    for (fighters, wins) in [(2, 0.00432838), (3, 0.05355431), (4, 0.2020028), (5, 0.34962847)] {
        let scenario =
            of_units("starships.rules", "battle", &format!("{fighters} fighters"), "war sun");
        assert_means(&scenario, &[], 1e-8, &[("battle.attacker_wins", wins)]);
    }
    let (five, repaired) =
        ("units = '5 dreadnoughts'", "units = '5 dreadnoughts', duranium = true");
    let other_order = "variants = ['e']\nrules.e.lose_fresh_damage_first = false";
    for (red, blue, more, means) in [
        ("units = 'fighter'", "units = 'strike wing'", "", [0.02884615, 0.01923077, 0.95192308]),
        (
            "units = '2 dreadnoughts'",
            "units = '2 dreadnoughts'",
            "",
            [0.43791894, 0.12416213, 0.43791894],
        ),
        (
            "units = '2 dreadnoughts'",
            "units = '2 dreadnoughts', duranium = true",
            "",
            [0.29528191, 0.05883588, 0.64588222],
        ),
        (repaired, five, other_order, [0.65494016, 0.0191256, 0.32593424]),
        (repaired, five, "", [0.68988241, 0.01355635, 0.29656125]),
        (
            "units = '3 fighters, dreadnought'",
            "units = '2 destroyers, 2 cruisers'",
            "",
            [0.50006421, 0.05450978, 0.44542601],
        ),
    ] {
        let metrics = ["battle.attacker_wins", "battle.both_destroyed", "battle.defender_wins"];
        let expected: Vec<_> = metrics.into_iter().zip(means).collect();
        assert_means(&battle("starships.rules", "battle", red, blue, more), &[], 1e-8, &expected);
    }
}

/// On the made-up tables, the Germans inflict 4, 4, 5, 6, 6 or 7, and the French 1, 2, 2, 3, 3 or 4.
/// A step absorbs 3, and the French corps 1 more.
#[test]
fn fire_tables_with_steps() {
    let scenario = "game = 'trenches.rules'\nrules.r = { army_fire = 'a.csv', corps_fire = 'a.csv' }\n\
                    forces = { a.units = '2 german', b.units = 'french' }\n\
                    steps = [{ do = 'combat', attacker = 'a', defender = 'b' }]";
    let table = ("a.csv", include_str!("../../../scenarios/tables/army-fire.csv"));
    let expected = [
        ("combat.tie", 2.0 / 36.0),
        ("combat.attacker_steps", 0.5),
        ("combat.defender_steps", 10.0 / 6.0),
    ];
    assert_means(scenario, &[table], 1e-12, &expected);
}
