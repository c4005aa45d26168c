//! Whether a march arrives, or each of several.

use super::advice;
use super::controls::{force, nation};
use super::forces::{self, Role, fortress, raise};
use super::items::{captures, of_march};
use crate::games::frederick::steps;
use crate::model::{Answer, Choice, Error, Fault, Item, Sheet, counted, listed};
use crate::scenario::{
    Checked, Draft, Entries, Input, Keys, Played, QuickQuestion, example, key, list,
};
use crate::table::Library;

const VARIANTS: &[&str] = &["original", "smith"];
const FORCES: [Role; 4] = [
    ("force", "force", Some(true)),
    ("enemy", "enters", Some(false)),
    ("picked_up", "picks_up", Some(true)),
    ("garrison", "to", Some(true)),
];

pub fn question() -> QuickQuestion {
    let keys = steps::march::def().keys;
    let step = |name, placeholder, meaning| Input::of(&keys, name, placeholder, meaning);
    let nation = nation("nation", "[default: its leaders', or prussia]");
    let initiative =
        "The initiative declared, where he may choose [default: the least that guarantees arrival]";
    let inputs = vec![
        force(step("force", "FORCE", "Who marches, such as 30,daun")),
        Input { alias: Some("force-nation".into()), ..nation },
        Input::flag("demoralized", "The force is demoralized"),
        step("distance", "N", "Movement points to cover, terrain included"),
        key("turns", "Make such a march in each of this many turns")
            .integer(1..=1000)
            .or(1)
            .input("N")
            .in_sight(),
        key("forced", "Whether it is a forced march").flag().or(true).input("").in_sight(),
        step("initiative", "N", initiative),
        step("must_reach_supply", "", "He may not declare less than guarantees arrival"),
        step("leaves_enemy", "", "It starts in an enemy-occupied hex"),
        key("date", "When it sets out, such as \"early December\"").or("late April").input("DATE"),
        force(step("enters", "FORCE", "An enemy force that it finds on arrival")),
        force(step("picks_up", "FORCE", "A friendly force that joins it on arrival")),
        Input::flag("picks_up_demoralized", "That force is demoralized").needs("picks_up"),
        force(step("to", "FORCE", "The friendly garrison of a fortress at which it arrives")),
        Input::flag("to_demoralized", "That garrison is demoralized").needs("to"),
    ];
    QuickQuestion {
        name: "march".into(),
        meaning: "Whether a march arrives, and what attrition it costs".into(),
        help: forces::help(VARIANTS),
        example: example(&[("force", "30,daun"), ("distance", "5")]),
        inputs,
        draft: Box::new(draft),
        answer,
        advice: vec![advice::initiative],
    }
}

fn draft(inputs: Keys, library: &Library) -> Result<Draft, Error> {
    let armies = raise(&FORCES, inputs, library)?;
    if let (strength, 0) = armies.sizes[0] {
        let cure = format!("add one, such as --force {strength},0-0-0");
        return Err(Fault::general("--force has no leader, so it cannot march", cure).into());
    }
    let (turns, forced) = (inputs.integer("turns"), inputs.flag("forced"));
    let pace = if forced { "force-march" } else { "march" };
    let mut title = format!("{} {pace} {}", armies.captions[0], inputs.integer("distance"));
    let mut questions = Entries::of("attrition", "march.losses > 0");
    let mut step = Entries::step("march", "march")
        .with("force", "force")
        .given(inputs, &["distance"])
        .with("forced", forced)
        .given(inputs, &["initiative", "must_reach_supply", "leaves_enemy"])
        .naming(inputs, "enters", "enemy")
        .naming(inputs, "picks_up", "picked_up")
        .naming(inputs, "to", "fortress");
    if turns > 1 {
        title += &format!(", in each of {turns} turns");
        questions = questions.with("always_arrives", &*format!("march.arrived = {turns}"));
        let between = Entries::step("end-turn", "between").with("when", "march.ran");
        let season = Entries::step("repeat", "season").with("times", turns);
        step = season.with("steps", list([between, step]));
    }
    let war = Entries::default().given(inputs, &["date"]);
    let mut body = Entries::default().section("war", war).and(armies.sections);
    if inputs.get("to").is_some() {
        body = body.and(fortress(Entries::default()));
    }
    body = body.with("steps", list([step])).with("questions", questions);
    let comments = &[("between", "A turn ends between one march and the next.")];
    Ok(Draft { comments, ..Draft::new(&title, VARIANTS, body) })
}

fn answer(inputs: Keys, played: &dyn Played) -> Result<Answer, Error> {
    let [arrives, moves, attrition, losses] = of_march();
    let (arrives, losses) =
        (arrives.in_brief("a march arrives"), losses.in_brief("expected SP lost"));
    let left = Item::amount("expected SP at the end", "force.strength");
    let shaken = Item::chance("demoralized at the end", "force.demoralized").if_ever();
    let (mut sheet, turns) = (Sheet::of(played.results()), inputs.integer("turns"));
    if turns == 1 {
        sheet.part("Result", &[arrives, moves, attrition, losses, left, shaken]);
    } else {
        sheet.part("Each march", &[arrives, moves]);
        let always = Item::chance("arrives every time", "questions.always_arrives");
        let arrivals = Item::amount("expected arrivals", "march.arrived");
        let attrition = attrition.labelled("suffers attrition at least once");
        let whole = [always, arrivals, attrition, losses, left, shaken];
        sheet.part(&format!("Over {}", counted(turns, "turn")), &whole);
    }
    if inputs.get("to").is_some() {
        sheet.part("Garrison", &[Item::chance("demoralized", "garrison.demoralized")]);
    }
    if inputs.get("enters").is_some() {
        sheet.part("Leaders captured", &captures(played, ["force", "enemy"]));
    }
    Ok(Answer { sheet, warnings: unheeded(inputs, played)?, ..Answer::default() })
}

/// A warning wherever he does not declare the initiative that was asked for.
fn unheeded(inputs: Keys, played: &dyn Played) -> Result<Vec<Fault>, Error> {
    const CURE: &str = "--initiative is how much of his rating he declares; the rating itself \
                        goes in --force, as the 3 in `--force 30,3-0-0`";
    let Some(asked) = inputs.given("initiative") else { return Ok(Vec::new()) };
    let (mut causes, mut without_choice) = (Vec::new(), Vec::new());
    for variant in &played.scenario().variants {
        let (name, choices) = (&variant.name, played.opening(variant)?.choices);
        match choices.iter().find(|choice| choice.key == "initiative") {
            None => without_choice.push(name),
            Some(choice) if choice.value == asked => {}
            Some(Choice { words, .. }) => causes.push(format!(
                "--initiative {asked} is not open to him under {name}: he declares {words}"
            )),
        }
    }
    if !without_choice.is_empty() {
        causes.push(format!(
            "--initiative does nothing under {}: he has a choice only on a forced march, with \
             `reduce_initiative`",
            listed(&without_choice)
        ));
    }
    Ok(causes.into_iter().map(|cause| Fault::general(cause, CURE)).collect())
}
