//! Who wins a battle, or a season of them.

use super::advice;
use super::controls::{force, nation};
use super::forces::{self, Role, fortress, raise};
use super::items::{SIDES, leaders, losses};
use crate::games::frederick::steps;
use crate::model::{Answer, Error, Fault, Item, Sheet, canonical, capitalized, counted};
use crate::scenario::{
    Checked, Draft, Entries, Input, Keys, Played, QuickQuestion, example, key, list,
};
use crate::table::Library;

const VARIANTS: &[&str] = &["original", "smith"];
const FORCES: [Role; 3] = [
    ("attacker", "attacker", Some(true)),
    ("defender", "defender", Some(false)),
    ("garrison", "at", None),
];

pub fn question() -> QuickQuestion {
    let keys = steps::battle::def().keys;
    let step = |name, placeholder, meaning| Input::of(&keys, name, placeholder, meaning);
    let inputs = vec![
        force(step("attacker", "FORCE", "Who attacks, such as 13,frederick,keith=1-1-2")),
        force(step("defender", "FORCE", "Who is attacked, such as 26,daun")),
        nation(
            "attacker_nation",
            "[default: its leaders', or else the defender's enemy, or prussia]",
        ),
        nation("defender_nation", "[default: its leaders', or else the attacker's enemy]"),
        Input::flag("defender_demoralized", "The defender is demoralized"),
        step("terrain", "TERRAIN", "clear or mountain").in_sight(),
        step("modifier", "N", "Added to the roll").in_sight(),
        step("shift", "WHEN", "When a column shift is taken: best, always or never"),
        step(
            "counter",
            "",
            "Whether the defender attacks in place of too weak an attacker, if he may",
        )
        .called("counterattack"),
        force(step("at", "FORCE", "The garrison of a fortress outside which it is fought"))
            .called("garrison in the hex"),
        nation("at_nation", "[default: its leaders', or else the defender's side]").needs("at"),
        key("battles", "A season of this many such battles")
            .integer(1..=1000)
            .or(1)
            .input("N")
            .in_sight(),
        key("turns_between", "Turns that end between one battle and the next")
            .integer(0..=48)
            .or(2)
            .input("N"),
    ];
    QuickQuestion {
        name: "battle".into(),
        meaning: "Who wins a battle, what it costs, and the risk to each leader".into(),
        help: forces::help(VARIANTS),
        example: example(&[("attacker", "13,frederick,keith=1-1-2"), ("defender", "26,daun")]),
        inputs,
        draft: Box::new(draft),
        answer,
        advice: vec![advice::column_shift, advice::one_more_junior],
    }
}

fn draft(inputs: Keys, library: &Library) -> Result<Draft, Error> {
    let armies = raise(&FORCES, inputs, library)?;
    if let Some(side) = armies.sizes[..2].iter().position(|&(strength, _)| strength == 0) {
        let cause = format!("--{} has no SP, so there is no battle", SIDES[side]);
        return Err(Fault::general(cause, "give it at least 1 SP").into());
    }
    let battle = Entries::step("battle", "battle")
        .with("attacker", "attacker")
        .with("defender", "defender")
        .given(inputs, &["terrain", "modifier", "shift", "counter"])
        .naming(inputs, "at", "fortress");
    let mut title = format!("{} attack {}", armies.captions[0], armies.captions[1]);
    let mut body = armies.sections;
    if inputs.get("at").is_some() {
        body = body.and(fortress(Entries::default()));
    }
    if inputs.integer("battles") == 1 {
        return Ok(Draft::new(&title, VARIANTS, body.with("steps", list([battle]))));
    }
    title += &format!(", in each of {} battles", inputs.integer("battles"));
    let mut metrics = vec!["battle.*", "*.strength", "*.demoralized"];
    if armies.sizes.iter().any(|&(_, leaders)| leaders > 0) {
        metrics.extend(["*.killed", "*wounded", "*.captured", "*.lost", "*.available"]);
    }
    body = body.with("metrics", list(metrics)).with("steps", list([season(inputs, battle)]));
    let comments = &[
        ("metrics", "A season's count of prisoners is left out: it is slow to find exactly."),
        ("between", "Turns end between battles: wounds heal, and captives are exchanged."),
        ("restore", "Strength and morale return to the start's. Leaders stay as they are."),
    ];
    Ok(Draft { comments, ..Draft::new(&title, VARIANTS, body) })
}

fn season(inputs: Keys, battle: Entries) -> Entries {
    let between = inputs.integer("turns_between");
    let turns = Entries::step("repeat", "between")
        .with("when", "battle.ran")
        .with("times", between)
        .with("steps", list([Entries::step("end-turn", "end_turn")]));
    let mut steps: Vec<Entries> =
        (between > 0).then_some(turns).into_iter().chain([battle]).collect();
    // Restoring first leaves far fewer states to weigh; but a force that starts demoralized
    // would then recover as the turns end.
    let sets_morale =
        inputs.items("set").iter().any(|set| canonical(&set.to_string()).contains("demoralized"));
    let place =
        if inputs.flag("defender_demoralized") || sets_morale { steps.len() - 1 } else { 0 };
    steps.insert(place, Entries::step("restore", "restore"));
    Entries::step("repeat", "season")
        .with("times", inputs.integer("battles"))
        .with("steps", list(steps))
}

fn answer(inputs: Keys, played: &dyn Played) -> Result<Answer, Error> {
    let each = |item: Item| item.per("battle.ran");
    let chance = |label: &str, name: &str| each(Item::chance(label, format!("battle.{name}")));
    let (mut sheet, is_season) = (Sheet::of(played.results()), inputs.integer("battles") > 1);
    let (per, span) = if is_season { (", per battle", ", over the season") } else { ("", "") };
    let results = [
        chance("attacker wins", "attacker_wins").in_brief(format!("attacker wins{per}")),
        chance("draw", "draw"),
        chance("defender wins", "defender_wins"),
        chance("attack cancelled", "cancelled").if_ever().in_brief("attack cancelled"),
        chance("defender attacks instead", "counterattacked")
            .if_ever()
            .in_brief("defender attacks instead"),
    ];
    sheet.part(&format!("Result{per}"), &results);
    sheet
        .part(&format!("Expected losses{per}"), &SIDES.map(|side| losses(side).map(each)).concat());
    if inputs.get("at").is_some() {
        sheet.part("Garrison", &[Item::chance("demoralized", "garrison.demoralized")]);
    }
    for side in SIDES {
        for (place, id) in leaders(played, side).iter().enumerate() {
            let post = if place == 0 { "commanding" } else { "with" };
            sheet.part(&format!("{}, {post} the {side}{span}", capitalized(id)), &fates(id));
        }
    }
    let preface = format!(
        "Strength and morale are restored between battles, which are {} apart. Leaders are not: \
         the dead stay dead, a wound takes its turns, and a captive waits for an exchange. So a \
         commander's risk grows as his juniors fall. When he falls the next in rank fights on, \
         and a side with no leader fights as 0-0-0.",
        counted(inputs.integer("turns_between"), "turn")
    );
    Ok(Answer { preface: is_season.then_some(preface), sheet, ..Answer::default() })
}

fn fates(leader: &str) -> [Item; 5] {
    let risk = |label: &str, name: &str| Item::risk(label, format!("{leader}.{name}"));
    [
        risk("killed", "killed"),
        risk("wounded", "wounded"),
        risk("captured", "captured"),
        risk("any of these", "lost").in_brief(format!("{} is lost", capitalized(leader))),
        Item::amount("expected turns out wounded", format!("{leader}.turns_wounded")),
    ]
}
