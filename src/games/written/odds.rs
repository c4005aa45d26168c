//! A player's question for any rules file: one step, with a flag for each thing that it declares.

use std::sync::Arc;

use super::compile::STALEMATE;
use super::text::{Kind, Routine, Rules, Setting};
use crate::model::{Answer, Error, Fault, Item, Text, capitalized, same, texts};
use crate::scenario::{
    Checked, Control, Draft, Entries, Input, KeyDef, Keys, Line, Node, Played, QuickQuestion,
    Values, entry, flag_for, key, list, sheet_by_subject,
};

const STEP: &str = "step";

/// `game` is what a scenario calls it.
pub fn question(rules: &Arc<Rules>, game: &str) -> QuickQuestion {
    let mut inputs = Vec::new();
    if rules.steps.len() > 1 {
        let names = texts(rules.steps.iter().map(|step| step.name.replace('_', "-")));
        let meaning = format!("What is played: {}", names.join(", "));
        inputs.push(key(STEP, meaning).takes(Values::Words(names)).input("STEP").in_sight());
    }
    for setting in rules.steps.iter().flat_map(|step| &step.keys) {
        let is_shared = rules
            .steps
            .iter()
            .all(|step| step.keys.iter().any(|own| own.key.name == setting.key.name));
        let required = is_shared && setting.key.required;
        match setting.kind {
            Kind::Force => inputs.extend(force_inputs(rules, &setting.key.name, required)),
            _ => inputs.push(input(setting, setting.key.name.clone(), required).in_sight()),
        }
    }
    inputs.extend(rules.switches.iter().map(|switch| Input {
        heading: Some("Switches".into()),
        ..input(switch, switch.key.name.clone(), switch.kind == Kind::Table)
    }));
    let mut seen = std::collections::HashSet::new();
    inputs.retain(|input| seen.insert(input.key.name.clone()));
    let title = rules.title.clone().unwrap_or_else(|| game.into());
    let (own, name) = (rules.clone(), game.to_owned());
    QuickQuestion {
        name: name.clone().into(),
        meaning: format!("The odds in {title}").into(),
        help: help(rules).into(),
        example: example(rules, &inputs),
        inputs,
        draft: Box::new(move |inputs, _| draft(&own, &name, &title, inputs)),
        answer,
        advice: vec![],
    }
}

fn help(rules: &Rules) -> String {
    let types: Vec<&str> = rules.unit_types.iter().map(Node::name).collect();
    let ratings: Vec<&str> = rules.ratings.iter().map(|own| &*own.key.name).collect();
    let units = (!types.is_empty()).then(|| format!("The units are: {}. ", types.join(", ")));
    let own = ratings.first().map(|first| {
        format!(
            "A unit has: {}. Change a type, or add one, with --set units.TYPE.{first}=VALUE.",
            ratings.join(", ")
        )
    });
    units.into_iter().chain(own).collect()
}

fn example(rules: &Rules, inputs: &[Input]) -> Vec<(Text, String)> {
    // Best play among units that are followed one by one soon has too many positions.
    let changed = rules.changed_by(rules.steps.iter());
    let is_dear =
        rules.has_choices && rules.ratings.iter().any(|own| changed.contains(&*own.key.name));
    let most = if is_dear { 3 } else { 5 };
    let units = |count: usize| {
        let types = rules
            .unit_types
            .iter()
            .take(count)
            .map(|own| format!("{} {}", most - count, own.name()));
        let types: Vec<String> = types.collect();
        if types.is_empty() { rated(rules, 1 + count as i64) } else { types.join(", ") }
    };
    let flags =
        inputs.iter().filter(|input| input.key.required).zip([2, 1].into_iter().cycle()).map(
            |(input, size)| {
                let value = match &input.key.values {
                    Values::Integer(range) => {
                        (3 + size as i64).clamp(*range.start(), *range.end()).to_string()
                    }
                    Values::Words(words) => words[0].to_string(),
                    _ if input.placeholder == "UNITS" => units(size),
                    _ => input.placeholder.to_string(),
                };
                (input.key.name.clone(), value)
            },
        );
    flags.collect()
}

/// A unit of no type, with each rating that it needs as near to `number` as it may be.
fn rated(rules: &Rules, number: i64) -> String {
    let rating = |Setting { key, .. }: &Setting| match &key.values {
        Values::Words(words) => format!("{}={}", key.name, words[0]),
        Values::Integer(range) => {
            format!("{}={}", key.name, number.clamp(*range.start(), *range.end()))
        }
        _ => format!("{}={number}", key.name),
    };
    rules.ratings.iter().filter(|own| own.key.required).map(rating).collect::<Vec<_>>().join(" ")
}

/// A line for each entry of a force's units, and the types that can be added.
fn units_control(rules: &Rules, text: &str) -> Control {
    let ratings: Vec<&KeyDef> = rules.ratings.iter().map(|own| &own.key).collect();
    let line = |text: &str| Line::counted(text, &ratings);
    let lines = text.split(',').filter(|own| !own.trim().is_empty()).map(line).collect();
    let mut more: Vec<Line> =
        rules.unit_types.iter().map(|own| line(&format!("1 {}", own.name()))).collect();
    if more.is_empty() {
        more.push(Line { label: "Another unit".into(), ..line(&rated(rules, 2)) });
    }
    Control { lines, more, ..Control::default() }
}

fn input(setting: &Setting, name: Text, required: bool) -> Input {
    let own = if setting.key.meaning.is_empty() {
        name.replace('_', " ")
    } else {
        setting.key.meaning.to_string()
    };
    let words = if let Values::Words(words) = &setting.key.values {
        format!(": {}", words.join(", "))
    } else {
        String::new()
    };
    let key = KeyDef {
        name,
        meaning: (capitalized(&own) + &words).into(),
        required,
        ..setting.key.clone()
    };
    key.input(match setting.kind {
        Kind::Number => "N",
        Kind::Table => "FILE",
        Kind::List => "N,N,...",
        _ => "WORD",
    })
}

/// Each thing that a force has, with its input. The force's own name stands for the chief one.
fn force_keys<'a>(
    rules: &'a Rules,
    force: &'a str,
) -> impl Iterator<Item = (Option<&'a Setting>, String)> {
    let all = rules.has_units.then_some(None).into_iter().chain(rules.holdings.iter().map(Some));
    all.enumerate().map(move |(at, own)| match own.filter(|_| at > 0) {
        Some(setting) => (own, format!("{force}_{}", setting.key.name)),
        None => (own, force.to_owned()),
    })
}

fn force_inputs(rules: &Arc<Rules>, force: &str, required: bool) -> Vec<Input> {
    let words = force.replace('_', " ");
    let inputs = force_keys(rules, force).map(|(setting, name)| match setting {
        Some(setting) => {
            let meaning = if setting.key.meaning.is_empty() { &setting.key.name } else { &setting.key.meaning };
            let mut input = input(setting, name.into(), required && setting.key.required);
            input.key.meaning = format!("For the {words}: {}", meaning.replace('_', " ")).into();
            input
        }
        None => {
            let meaning = format!("The {words}'s units, between commas; the first is lost first. Ratings may follow each, as NAME=VALUE");
            let own = rules.clone();
            KeyDef { required, ..key(name, meaning) }.input("UNITS").set_with(move |text, _, _| units_control(&own, text))
        }
    });
    inputs.collect()
}

/// The input `name`, if it was given, under `key`.
fn given(inputs: Keys, name: &str, key: &str, kind: Option<Kind>) -> Option<Node> {
    let node = inputs.get(name)?;
    let value = match kind {
        Some(Kind::List) => list(node.to_string().split(',').map(str::trim)),
        _ => node.value.clone(),
    };
    Some(entry(key, value, &node.place))
}

fn draft(rules: &Rules, game: &str, title: &str, inputs: Keys) -> Result<Draft, Error> {
    let chosen = |step: &&Routine| rules.steps.len() == 1 || same(&step.name, inputs.word(STEP));
    let step = rules.steps.iter().find(chosen).expect("the word has been checked");
    let (mut forces, mut keys) =
        (Entries::default(), Entries::step(&step.name.replace('_', "-"), &step.name));
    for Setting { key, kind, .. } in &step.keys {
        if *kind != Kind::Force {
            keys.0.extend(given(inputs, &key.name, &key.name, Some(*kind)));
            continue;
        }
        let has = force_keys(rules, &key.name).filter_map(|(own, name)| {
            given(inputs, &name, own.map_or("units", |own| &own.key.name), own.map(|own| own.kind))
        });
        (forces, keys) =
            (forces.with(&key.name, Entries(has.collect())), keys.with(&key.name, &*key.name));
    }
    let mut others = rules.steps.iter().flat_map(|own| &own.keys).map(|own| &*own.key.name);
    if let Some(stray) = others.find_map(|name| {
        inputs.get(name).filter(|_| step.keys.iter().all(|own| own.key.name != name))
    }) {
        let cause = format!("the step `{}` does not take {}", step.name, flag_for(stray.name()));
        return Err(
            Fault::general(cause, "leave it out, or choose another step with --step").into()
        );
    }
    let switches = rules
        .switches
        .iter()
        .filter_map(|own| given(inputs, &own.key.name, &own.key.name, Some(own.kind)));
    let switches = Entries(switches.collect());
    let variant = if switches.0.is_empty() { "original" } else { "yours" };
    let body =
        Entries::of("game", game).section("rules", Entries::default().section(variant, switches));
    let body = body.section("forces", forces).with("steps", list([keys]));
    Ok(Draft::new(&format!("{title}: {}", step.name.replace('_', " ")), &[variant], body))
}

fn answer(_: Keys, played: &dyn Played) -> Result<Answer, Error> {
    Ok(sheet_by_subject(played, |metric, own| {
        let label = metric.label.to_string();
        let item = if metric.yes_no {
            Item::chance(label, &metric.name)
        } else {
            Item::amount(label, &metric.name)
        };
        match metric.subject.is_step {
            _ if metric.name.ends_with(".ran") => None,
            true if metric.name.ends_with(&format!(".{STALEMATE}")) => Some(item.if_ever()),
            true if metric.yes_no => Some(item.in_brief(&*metric.label)),
            true => Some(item),
            false if *metric == own[0] => Some(item),
            _ => Some(item.if_ever()),
        }
    }))
}
