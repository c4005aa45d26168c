//! `crtlab odds`. Expected values are worked by hand from the stand-in tables.

use serde_json::Value;

use crate::support::{Desk, assert_says, repo, words};

const LEUTHEN: &str = "odds battle --attacker 13,frederick,keith=1-1-2 --defender 26,daun";

fn page(line: &str) -> String {
    Desk::new().ok(&words(line))
}

fn json(desk: &Desk, line: &str) -> Value {
    serde_json::from_str(&desk.ok(&words(&format!("{line} --format json")))).unwrap()
}

fn without_advice(mut answer: Value) -> Value {
    answer.as_object_mut().unwrap().remove("advice").unwrap();
    answer
}

#[track_caller]
fn assert_mean(answer: &Value, variant: &str, metric: &str, expected: f64) {
    let rows = answer["summary"].as_array().unwrap();
    let row = rows.iter().find(|row| row["variant"] == variant && row["metric"] == metric).unwrap();
    let mean = row["mean"].as_f64().unwrap();
    assert!((mean - expected).abs() < 1e-12, "{variant} {metric}: {mean}, not {expected}");
}

#[test]
fn the_answer_is_that_of_running_the_saved_scenario() {
    let desk = Desk::new();
    desk.write("mine/siege.csv", "roll,result\n1,A1\n2,-\n3,G1\n4,B\n5,B\n6,B\n");
    desk.write("walls.csv", "roll,result\n1,D\n2,-\n3,B\n4,B\n5,B\n6,B\n");
    desk.write("odds.csv", std::fs::read(repo("tests/data/cases/tables/odds.csv")).unwrap());
    desk.write("saved/here/.keep", "");
    let questions = [
        format!("{LEUTHEN} --variants original,smith+percentile-losses --terrain mountain"),
        format!("{LEUTHEN} --battles 2 --modifier -1 --at 3 --set forces.attacker.strength=20"),
        "odds battle --attacker 9,Müller#\"d'Or\"\\=1-1-1 --defender 9,1-0-1 --seed 4".to_owned(),
        "odds siege --besieger 20,frederick --garrison 4,1-0-1 --date early-November --turns 3 \
         --tables mine --variants new-honors,own --set rules.own.siege_table=walls.csv \
         --prisoners austria=2 --exchange prussia+austria --garrison-with 0"
            .to_owned(),
        "odds march --force 0,daun --distance 4 --turns 3 --picks-up 20 --enters 0,1-1-1 --to 2"
            .to_owned(),
        "odds crt --table odds.csv --attacker 12 --defender 5 --rounding chance".to_owned(),
    ];
    for (index, question) in questions.iter().enumerate() {
        let file = format!("saved/here/{index}.toml");
        let answer = json(&desk, &format!("{question} --save {file}"));
        assert_eq!(answer["manifest"]["method"], "exact", "{question}");
        assert_eq!(
            without_advice(answer),
            json(&desk, &format!("run {file} --exact")),
            "{question}"
        );
    }
    let sampled = json(&desk, &format!("{LEUTHEN} --method sampled --trials 300 --save s.toml"));
    assert_eq!(sampled["manifest"]["trials"], 300);
    assert_eq!(without_advice(sampled), json(&desk, "run s.toml"));
}

#[test]
fn what_is_too_large_to_solve_is_sampled_and_says_so() {
    let desk = Desk::new();
    let staff = |side: &str| (1..=7).map(|n| format!(",{side}{n}=1-1-1")).collect::<String>();
    let forces = format!("--attacker 20{} --defender 20{}", staff("a"), staff("d"));
    let line = format!("odds battle {forces} --battles 30 --variants new-crt --trials 200");
    let answer = json(&desk, &format!("{line} --save long.toml"));
    assert_eq!(answer["manifest"]["method"], "monte-carlo");
    assert_eq!(without_advice(answer), json(&desk, "run long.toml"));
}

#[test]
fn a_battle_leads_with_its_result_and_gives_risks_as_one_in_n() {
    // 50%, at +0: rows 1 to 6 put the attacker at risk on 1, 3 and 6, and the defender on 5.
    let page = page(&format!("{LEUTHEN} --variants original"));
    let result = "Result attacker wins always draw never defender wins never Expected losses attacker's SP lost 3.33";
    let keith = "Keith, with the attacker killed 50.0% (1 in 2) wounded never";
    assert_says(&page, &["Exact", "stand-in", result, keith, "defender killed 16.7% (1 in 6)"]);
}

#[test]
fn the_order_given_wins_over_the_roster() {
    let line = "odds battle --attacker 13,keith=1-3-2,frederick --defender 26,daun";
    let answer = json(&Desk::new(), line);
    assert_mean(&answer, "original", "frederick.killed", 0.5);
    assert_mean(&answer, "original", "keith.killed", 0.0);
}

#[test]
fn in_a_season_the_commander_is_at_risk_once_his_junior_has_fallen() {
    // Daun falls on a 5, which spares Keith; so Frederick needs two of the three faces running.
    let answer = json(&Desk::new(), &format!("{LEUTHEN} --battles 2"));
    assert_mean(&answer, "original", "frederick.killed", 0.25);
    assert_mean(&answer, "original", "battle.fought", 2.0);
    let shaken = json(
        &Desk::new(),
        "odds battle --attacker 5 --defender 20,9-0-0 --battles 3 --defender-demoralized",
    );
    assert_mean(&shaken, "smith", "battle.counterattacked", 0.0);
    assert_says(&page(&format!("{LEUTHEN} --battles 2")), &["restored", "2 turns apart"]);
}

#[test]
fn a_wound_keeps_a_junior_out_only_while_the_turns_between_are_too_few() {
    // Every risk wounds. At +0 in 50-65 it comes on 14 of 36 rolls; only the attacker has leaders.
    let line = "odds battle --attacker 13,a=9-0-0,b=0-0-0 --defender 26 --battles 2 --variants x \
                --set rules.x.extends=new-crt --set rules.x.killed_up_to=0 \
                --set rules.x.wounded_up_to=6 --turns-between";
    let risk: f64 = 14.0 / 36.0;
    for (turns, still_out) in [(0, 1.0), (2, 5.0 / 6.0), (7, 0.0)] {
        let answer = json(&Desk::new(), &format!("{line} {turns}"));
        assert_mean(&answer, "x", "a.wounded", risk * still_out * risk);
    }
}

#[test]
fn one_more_junior_takes_the_risk_off_the_commander() {
    // At +0 in 100-149 the risk comes on 12 of 36 rolls. He then dies on 1-2, and a junior
    // before him passes the risk on with a 5-6.
    let page = page("odds battle --attacker 20,frederick --defender 20,daun --variants new-crt");
    assert_says(&page, &["Frederick killed 11.1% (1 in 9) with one more junior 3.7% (1 in 27)"]);
}

#[test]
fn the_shift_is_weighed_for_the_side_that_has_it() {
    let smith = "--variants smith --set forces.defender.strength=20";
    // 100-149 at +3 costs the attacker 4, 4, 4, 4, 3, 3; 150-199 at +2 costs 4, 4, 4, 3, 3, 3.
    let ours = page(&format!("odds battle --attacker 20,0-3-0 --defender 20 {smith}"));
    let offer = "The attacker may shift to column 150-199, at -1 to the roll (9.23). Take it";
    assert_says(&ours, &[offer, "attacker wins 50.0% 33.3%", "attacker's SP lost 3.50 3.67"]);
    let theirs = page(&format!("odds battle --attacker 20 --defender 20,0-0-2 {smith}"));
    assert_says(&theirs, &["The defender may shift to column 66-99, at +1"]);
    let neither = page(&format!("odds battle --attacker 20,0-1-0 --defender 20 {smith}"));
    assert_says(&neither, &["not on offer"]);
    // Too weak to attack, so the defender does, with his attack bonus.
    let turned = page(&format!("odds battle --attacker 6 --defender 20,0-2-0 {smith}"));
    assert_says(&turned, &["The defender may shift to column 400+, at -1"]);
}

#[test]
fn each_initiative_trades_arrival_against_attrition() {
    // 5 points need a 5 less the initiative, and attrition comes one face later.
    let free = page("odds march --force 30,frederick --distance 5");
    let table = [
        "declares 0 declares 1 declares 2 declares 3 ─",
        "arrives 33.3% 50.0% 66.7% 83.3%",
        "suffers attrition 16.7% 33.3% 50.0% 66.7%",
        "expected SP lost 0.50 1.00 1.50 2.00",
        "Declare 3 for the best chance",
    ];
    assert_says(&free, &table);
    let bound = page("odds march --force 30,frederick --distance 3 --must-reach-supply");
    assert_says(&bound, &["declares 2 declares 3 ─", "Declare 2:"]);
    assert!(!bound.contains("declares 1"), "{bound}");
}

#[test]
fn turns_of_marching_add_up() {
    let answer = json(&Desk::new(), "odds march --force 30,daun --distance 5 --turns 6");
    assert_mean(&answer, "original", "march.arrived", 3.0);
    assert_mean(&answer, "original", "march.losses", 2.0);
    assert_mean(&answer, "original", "questions.attrition", 1.0 - (2.0_f64 / 3.0).powi(6));
    let easy = json(&Desk::new(), "odds march --force 30,daun --distance 5 --forced false");
    assert_mean(&easy, "smith", "march.losses", 0.0);
}

#[test]
fn a_siege_reads_each_flag_of_the_honors_sheet() {
    // One turn breaches on a 5-6. Honors then need a 4, at +1 for Prussia and +1 at home.
    let siege = "odds siege --besieger 20,frederick --garrison 4 --turns 1 --variants new-honors";
    for (flags, faces) in [
        ("", 5.0),
        ("--country saxony", 4.0),
        ("--country saxony --prisoners prussia=1", 3.0),
        ("--country saxony --prisoners prussia=1,austria=1 --exchange none", 3.0),
        ("--country saxony --prisoners prussia=1 --no-other-garrisons", 5.0),
        ("--country saxony --prisoners prussia=1 --date late-January", 5.0),
        ("--victory-points coalition=1", 6.0),
    ] {
        let answer = json(&Desk::new(), &format!("{siege} {flags}"));
        assert_mean(&answer, "new-honors", "siege.honors", faces / 18.0);
    }
}

#[test]
fn any_table_gives_its_results_with_no_definitions() {
    let desk = Desk::new();
    desk.write("t.csv", "roll,1-1,2-1,3-1\n1,AE,AR,EX\n2,AR,EX,DR\n3,AR,DR,DR\n4,EX,DR,DE\n5,DR,DE,DE\n6,DR,DE,DE\n");
    let attack = "odds crt --table t.csv --attacker 12 --defender 5";
    for (flags, expected) in [
        ("--modifier 1", 3.0 / 6.0),
        ("--shift -1", 0.0),
        ("--rounding up", 3.0 / 6.0),
        ("--rounding chance", (0.6 * 2.0 + 0.4 * 3.0) / 6.0),
        ("--dice 2d3", 3.0 / 9.0),
    ] {
        assert_mean(&json(&desk, &format!("{attack} {flags}")), "t", "battle.result.DE", expected);
    }
    let text = desk.ok(&words(attack));
    assert_says(&text, &["column 2:1", "33.3% (1 in 3)"]);
    desk.refused(&words(&format!("{attack} --dice 2d6")), &["`--dice 1d6`"]);
}

#[test]
fn a_fault_speaks_of_the_flag_that_was_typed() {
    let desk = Desk::new();
    let siege = "odds siege --besieger 20 --garrison 4";
    for (line, flag, word) in [
        ("odds battle --attacker 13,fredrick --defender 9", "--attacker", "`frederick`"),
        ("odds battle --attacker frederick --defender 9", "--attacker", "its SP"),
        ("odds battle --attacker 9 --defender 9,1-2", "--defender", "three ratings"),
        ("odds battle --attacker 9 --defender 99999", "--defender", "limit"),
        ("odds battle --attacker 9 --defender 0", "--defender", "no SP"),
        ("odds battle --attacker 9,daun --defender 9,soubise", "--defender", "enemies"),
        ("odds battle --attacker 9,daun,frederick --defender 9", "--attacker", "one side"),
        ("odds battle --attacker 9,a=1-1-1 --defender 9,a=1-1-1", "--defender", "twice"),
        (&format!("{LEUTHEN} --terrain montain"), "--terrain", "`mountain`"),
        (&format!("{LEUTHEN} --variants smith+erata"), "--variants", "`errata`"),
        (&format!("{LEUTHEN} --set steps.battle.modifer=1"), "--set", "`modifier`"),
        (&format!("{siege} --date November"), "--date", "early"),
        (&format!("{siege} --turns 0"), "--turns", "at least 1"),
        (&format!("{siege} --prisoners spain=1"), "--prisoners", "spain"),
        (&format!("{siege} --garrison-nation spain"), "--garrison-nation", "spain"),
        ("odds march --force 30 --distance 2", "--force", "no leader"),
        ("odds march --force 30,daun --distance -2", "--distance", "negative"),
        ("odds crt --table none.csv --attacker 2 --defender 1", "--table", "none.csv"),
    ] {
        let output = desk.run(&words(&format!("{line} --save q.toml")));
        assert_eq!(output.code, Some(2), "{line}");
        assert_says(&output.stderr, &[flag, word]);
        assert!(!output.stderr.contains("toml") && !desk.path("q.toml").exists(), "{output:?}");
    }
}

#[test]
fn saving_replaces_a_file_only_when_told_to() {
    let desk = Desk::new();
    desk.write("mine.toml", "keep me");
    let save = |flags: &str| desk.run(&words(&format!("{LEUTHEN} --save {flags}")));
    let refused = save("mine.toml");
    assert_eq!((refused.code, desk.read("mine.toml").as_str()), (Some(3), "keep me"));
    assert_says(&refused.stderr, &["--overwrite"]);
    assert_eq!(save("mine.toml/inside.toml").code, Some(3));
    assert_eq!(save("mine.toml --overwrite").code, Some(0));
    assert_says(&desk.read("mine.toml"), &["[leaders.keith]"]);
}

#[test]
fn every_set_shows_in_the_heading_and_the_saved_title() {
    let desk = Desk::new();
    let line = format!("{LEUTHEN} --set forces.attacker.strength=30 --set seed=2 --save s.toml");
    let changes = ", but with forces.attacker.strength=30, seed=2";
    assert_says(&desk.ok(&words(&line)), &[changes]);
    assert_says(&desk.read("s.toml"), &[changes]);
}

#[test]
fn an_initiative_that_he_may_not_declare_is_warned_of() {
    let warnings = |flags: &str| {
        let line = format!("odds march --force 30,1-0-0 --distance 5 {flags}");
        Desk::new().run(&words(&line)).stderr
    };
    let capped = "not open to him under smith: he declares 1 of his initiative of 1";
    assert_says(&warnings("--initiative 3"), &[capped, "goes in --force"]);
    assert_says(&warnings("--initiative 3 --turns 2"), &[capped]);
    let ignored = warnings("--initiative 0 --variants original");
    assert_says(&ignored, &["does nothing under original", "goes in --force"]);
    assert_eq!(warnings("--initiative 0 --variants smith"), "");
}

#[test]
fn rows_for_modifiers_let_the_default_die_be_confirmed() {
    let desk = Desk::new();
    desk.write("t.csv", "roll,1-1,2-1\n0-3,AE,EX\n4-8,EX,DE\n9,DE,DE\n");
    let line = "odds crt --table t.csv --attacker 10 --defender 5";
    assert_says(&desk.run(&words(line)).stderr, &["confirm it with `--dice 1d6`"]);
    assert_eq!(desk.run(&words(&format!("{line} --dice 1d6"))).stderr, "");
}

#[test]
fn json_has_the_advice() {
    let advice = |question: &str| {
        let json = Desk::new().ok(&words(&format!("odds {question} --format json")));
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["advice"].clone()
    };
    // Daun has an initiative of 1. Five points take a 5 with none declared, or a 4 with it.
    let march = &advice("march --force 30,daun --distance 5")[0];
    assert_eq!([&march["topic"], &march["variant"]], ["reduce_initiative", "smith"]);
    assert_eq!([&march["columns"][0], &march["best"]], ["declares 0", "declares 1"]);
    assert_eq!(march["rows"][0]["metric"], "march.arrived");
    let arrives = [0, 1].map(|at| (6.0 * march["rows"][0]["means"][at].as_f64().unwrap()).round());
    assert_eq!(arrives, [2.0, 3.0]);
    assert_eq!(advice("siege --besieger 20 --garrison 4"), serde_json::json!([]));
}

#[test]
fn two_plans_stand_side_by_side() {
    let both = format!("{LEUTHEN} --variants original --versus --attacker 13,frederick");
    // Three of the six cells in reach take the attacker's lowest leader.
    let lines: Vec<String> = page(&both).lines().map(|own| words(own).join(" ")).collect();
    let after =
        |heading: &str| &lines[lines.iter().position(|own| own.starts_with(heading)).unwrap() + 1];
    assert_eq!(after("Frederick, commanding"), "killed never 50.0% (1 in 2)");
    assert_eq!(after("Keith, with"), "killed 50.0% (1 in 2) -");
    assert_says(
        &page(&both),
        &["Plan B: `--attacker 13,frederick`", "stand-in", "Plan B: The commander's risk"],
    );

    let desk = Desk::new();
    let both = both.replace("--versus", "--format json --versus");
    let plans: Value = serde_json::from_str(&desk.ok(&words(&both))).unwrap();
    assert_mean(&plans[0], "original", "frederick.killed", 0.0);
    assert_mean(&plans[1], "original", "frederick.killed", 0.5);
    let alone =
        json(&desk, "odds battle --attacker 13,frederick --defender 26,daun --variants original");
    assert_eq!(
        (&plans[1]["advice"], &plans[1]["manifest"]["scenario"]),
        (&alone["advice"], &"plan B".into())
    );
}

#[test]
fn a_result_that_one_plan_cannot_have_is_never_and_not_left_out() {
    let desk = Desk::new();
    desk.write("t.csv", "Die,1-1,2-1\n1-3,AE,DR\n4-6,DR,DE\n");
    let both =
        desk.ok(&words("odds crt --table t.csv --attacker 4 --defender 4 --versus --attacker 8"));
    let lines: Vec<String> = both.lines().map(|own| words(own).join(" ")).collect();
    assert!(
        lines.ends_with(
            &[
                "AE 50.0% (1 in 2) never",
                "DR 50.0% (1 in 2) 50.0% (1 in 2)",
                "DE never 50.0% (1 in 2)"
            ]
            .map(String::from)
        ),
        "{both}"
    );
}

#[test]
fn a_second_plan_takes_only_the_questions_own_flags() {
    for (rest, cause) in [
        ("--versus --format json", "before it"),
        ("--versus --at-nation france", "--at-nation needs --at"),
        ("--versus --attacker 0", "has no SP"),
        ("--save a.toml --versus --modifier 1", "cannot be used with"),
    ] {
        Desk::new().refused(&words(&format!("{LEUTHEN} {rest}")), &[cause]);
    }
}

#[test]
fn la_bataille_has_its_questions() {
    let desk = Desk::new();
    // 22 of a d66's rolls are above 32, and a square adds 6.
    let morale = json(&desk, "odds morale --unit-morale 32 --unit-steps 6 --unit-formation square");
    assert_mean(&morale, "charts", "morale.passed", 28.0 / 36.0);
    // Column 3 has Acc on 62 to 66.
    let order = json(&desk, "odds order --sender-rating 3 --receiver-rating 2 --attack");
    assert_mean(&order, "charts", "order.immediate", 5.0 / 36.0);
    // At 2:1 the odds add nothing, and the hill gives the defender 3: he fails on 14 - 3 rolls.
    let assault = "odds assault --attacker-morale 24 --attacker-steps 8 --defender-morale 32 --defender-steps 4 --uphill";
    assert_mean(&json(&desk, assault), "charts", "assault.defender_breaks", 11.0 / 36.0);
}

#[test]
fn a_rules_file_keeps_a_flag_and_a_name_that_odds_has_too() {
    let desk = Desk::new();
    desk.write("order.rules", "step test(versus: 1 to 6)\n    report passes = d6 > versus\nend\n");
    assert_mean(&json(&desk, "odds order.rules --versus 4"), "original", "test.passes", 2.0 / 6.0);
}
