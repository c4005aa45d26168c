//! A player's questions: one step, with a flag for each of its keys and for those of the pieces that it names.

use super::{army, assault, morale, order};
use crate::games::d66;
use crate::model::{Error, Text, capitalized};
use crate::scenario::{
    Control, Draft, Entries, Input, KeyDef, Keys, Offers, Piece, QuickQuestion, StepDef, Values,
    entry, example, headlines, list,
};

pub fn questions() -> Vec<QuickQuestion> {
    let assaulting = [
        ("attacker_morale", "24"),
        ("attacker_steps", "8"),
        ("defender_morale", "32"),
        ("defender_steps", "6"),
    ];
    vec![
        question(assault::def(), "whether an assault or a charge goes home", &assaulting),
        question(
            morale::check(),
            "whether a unit passes a morale check",
            &[("unit_morale", "32"), ("unit_steps", "6")],
        ),
        question(
            order::def(),
            "whether an order is accepted, and how soon",
            &[("sender_rating", "3"), ("receiver_rating", "2")],
        ),
    ]
}

/// If `key` names a piece: its section, and each of the piece's keys with the name of its input.
fn piece(key: &KeyDef) -> Option<(&'static str, Vec<(KeyDef, Text)>)> {
    let Offers::Thing(section) = key.offers else { return None };
    let keys = army::sections().into_iter().find(|own| own.key.name == section)?.keys;
    let named = |own: KeyDef| (own.clone(), format!("{}_{}", key.name, own.name).into());
    Some((section, keys.into_iter().map(named).collect()))
}

fn question(step: StepDef, meaning: &str, given: &[(&'static str, &str)]) -> QuickQuestion {
    let input = |key: KeyDef| {
        let placeholder = if matches!(key.values, Values::Integer(_)) { "N" } else { "WORD" };
        // A flag's help gives the default itself.
        let meaning = key.meaning.rsplit_once("; ").map_or(&*key.meaning, |(own, _)| own);
        KeyDef { meaning: capitalized(&meaning.replace('`', "")).into(), ..key }.input(placeholder)
    };
    let mut inputs = Vec::new();
    for key in &step.keys {
        let Some((_, keys)) = piece(key) else {
            let heading = Some("The situation".into());
            inputs.push(Input { heading, ..input(key.clone()).in_sight() });
            continue;
        };
        let heading = Some(format!("The {}", key.name).into());
        for (own, name) in keys {
            let (is_roll, is_in_sight) =
                (own.name == "morale", ["arm", "formation"].contains(&&*own.name));
            let own =
                Input { heading: heading.clone(), is_in_sight, ..input(KeyDef { name, ..own }) };
            inputs.push(if is_roll {
                own.set_with(|text, _, _| Control::of(Piece::choice(text, d66::rolls())))
            } else {
                own
            });
        }
    }
    QuickQuestion {
        name: step.name.clone(),
        meaning: format!("In La Bataille, {meaning}").into(),
        help: "The variant is charts unless named.".into(),
        example: example(given),
        inputs,
        draft: Box::new(move |inputs, _| draft(&step, inputs)),
        answer: headlines,
        advice: vec![],
    }
}

fn draft(def: &StepDef, inputs: Keys) -> Result<Draft, Error> {
    let (mut step, mut pieces, mut section) =
        (Entries::step(&def.name, &def.name), Entries::default(), "");
    for key in &def.keys {
        let Some((own, keys)) = piece(key) else {
            step = step.given(inputs, &[&key.name]);
            continue;
        };
        let given = |(own, name): &(KeyDef, Text)| {
            inputs.get(name).map(|node| entry(&own.name, node.value.clone(), &node.place))
        };
        pieces = pieces.with(&key.name, Entries(keys.iter().filter_map(given).collect()));
        (step, section) = (step.with(&key.name, &*key.name), own);
    }
    let body = Entries::of("game", "bataille").with(section, pieces).with("steps", list([step]));
    Ok(Draft::new(&format!("La Bataille: {}", def.name), &["charts"], body))
}
