//! The odds of each plan, as `crtlab odds` finds them, for the page to draw.

use serde_json::{Value, json};

use super::controls::{control, label, text, usable};
use super::subject::{Subject, VARIANT};
use crate::model::{Answered, Error, Fault, Figure, Sheet, SheetRow, distinct};
use crate::report::document::{Block, code_pieces};
use crate::report::odds::{self, PLANS};
use crate::report::overview::STAND_IN_CURE;
use crate::report::sheet::Part;
use crate::scenario::{Entries, Input, Inputs, Options, Scenario, flag_for, typed};
use crate::study::odds::Asker;
use crate::workbench::{faults, watch::Watch};

/// The faults of the first plan that has any, or else the odds.
pub fn of(subject: &Subject, watch: Watch) -> Value {
    let mut plans = Vec::new();
    for (at, plan) in subject.plans.iter().enumerate() {
        match ask(subject, plan, watch) {
            Ok(odds) => plans.push(odds),
            Err(error) => {
                let name = Some(PLANS[at]).filter(|_| subject.plans.len() > 1);
                let faults = faults_json(subject, error.faults, name, false);
                return json!({ "faults": faults, "parts": [], "brief": null });
            }
        }
    }
    let warnings = distinct(plans.iter().flat_map(Answered::warnings).collect());
    let parts = odds::outline(&plans);
    let brief = parts.iter().find_map(|part| match part {
        Part::Sheet(sheet) => Some(in_brief(sheet, &plans)),
        Part::Block(_) => None,
    });
    json!({
        "faults": faults_json(subject, warnings, None, true),
        "parts": parts.iter().flat_map(|part| part_json(subject, part)).collect::<Value>(),
        "brief": brief,
    })
}

/// With a last row for the choice that each plan's advice recommends.
fn in_brief(sheet: &Sheet, plans: &[Answered]) -> Value {
    let best = |plan: &Answered| {
        plan.advice.iter().find_map(|own| Some(own.sheet.names[own.best?].clone()))
    };
    let (mut json, advice) = (sheet_json(&sheet.in_brief()), plans.iter().map(best));
    if let Some(rows) =
        json["parts"][0]["rows"].as_array_mut().filter(|_| advice.clone().any(|own| own.is_some()))
    {
        let cells = advice.map(
            |own| json!({ "text": own.as_deref().unwrap_or("-"), "note": null, "chance": null }),
        );
        rows.push(
            json!({ "label": "advice", "isIndented": false, "cells": cells.collect::<Value>() }),
        );
    }
    json
}

fn ask(subject: &Subject, plan: &Inputs, watch: Watch) -> Result<Answered, Error> {
    let mut given = Entries::default();
    for input in usable(subject, plan).filter(|own| own.key.name != VARIANT) {
        let own = Some(text(plan, &input.key.name).to_owned()).filter(|own| !own.is_empty());
        match own.or_else(|| control(subject, input, plan).guess) {
            Some(text) => given.0.push(input.read(&text)),
            None if input.key.required => {
                let cure = if input.names_table() {
                    "paste your game's table, or choose one"
                } else {
                    "fill it in"
                };
                return Err(typed(&input.key.name, "")
                    .fault(format!("there is no {} yet", label(input)), cure)
                    .into());
            }
            None => {}
        }
    }
    let variant = subject
        .inputs()
        .find(|own| own.key.name == VARIANT)
        .and_then(|own| own.key.default.as_ref());
    let variant = variant.map(|first| {
        Some(text(plan, VARIANT))
            .filter(|own| !own.is_empty())
            .map_or(first.to_string(), String::from)
    });
    let (default_tables, variants) = (subject.tables.clone(), variant.iter().cloned().collect());
    let options = Options { default_tables, variants, allows_unused: true, ..Options::default() };
    let asker = Asker {
        question: subject.question(),
        library: &subject.library,
        complete: &|_| Ok(()),
        load: &|draft| {
            Scenario::from_tree(
                &subject.source,
                &subject.path,
                draft.root.clone(),
                &options,
                subject.games,
            )
        },
        run: &|scenario, effort| watch.run_with(scenario, effort),
    };
    let (_, mut odds) = asker.ask(given, true)?;
    odds.inputs.extend(variant.map(|own| (VARIANT.into(), own)));
    Ok(odds)
}

/// The text with each flag as its control is labelled: `--shift never` is `shift: never`.
fn in_words(subject: &Subject, text: &str) -> String {
    let mut inputs: Vec<&Input> = subject.inputs().collect();
    inputs.sort_by_key(|own| std::cmp::Reverse(own.key.name.len()));
    let piece = |(piece, is_code): (&str, bool)| {
        inputs.iter().fold(piece.to_owned(), |text, input| {
            let flag = flag_for(&input.key.name);
            let heading = input.heading.as_ref().filter(|_| subject.is_scenario());
            let label = heading.map_or(label(input), |own| format!("{own} {}", label(input)));
            match is_code {
                true => {
                    text.replace(&format!("{flag} "), &format!("{label}: ")).replace(&flag, &label)
                }
                false => text.replace(&flag, &format!("“{label}”")),
            }
        })
    };
    code_pieces(text).map(piece).collect::<Vec<_>>().join("`")
}

/// Each with the inputs that it speaks of, so that the page can bring them into sight.
fn faults_json(
    subject: &Subject,
    all: Vec<Fault>,
    plan: Option<&str>,
    are_warnings: bool,
) -> Value {
    let fault = |fault: Fault| {
        let is_named = |input: &&Input| {
            let flag = flag_for(&input.key.name);
            let mut words =
                [&fault.cause, &fault.cure].into_iter().flat_map(|own| own.split([' ', '`', ',']));
            fault.file() == Some(&flag) || words.any(|word| word == flag)
        };
        let inputs: Vec<_> = subject.inputs().filter(is_named).map(|own| &own.key.name).collect();
        let cause = plan.map(|name| format!("in plan {name}, ")).unwrap_or_default()
            + &in_words(subject, &fault.cause);
        let reworded = Fault { cause, cure: in_words(subject, &fault.cure), ..fault };
        let mut json = faults::json(&[reworded], are_warnings)[0].take();
        json["inputs"] = json!(inputs);
        json
    };
    odds::in_flags(all, &subject.game, subject.question())
        .into_iter()
        .take(faults::MOST)
        .map(fault)
        .collect()
}

fn part_json(subject: &Subject, part: &Part) -> Vec<Value> {
    let words = |kind: &str, text: &str| json!({ "kind": kind, "text": in_words(subject, text) });
    match part {
        Part::Sheet(sheet) => vec![sheet_json(sheet)],
        Part::Block(Block::Title(text)) => vec![words("title", text)],
        Part::Block(Block::Heading(text)) => vec![words("heading", text)],
        Part::Block(Block::Notice(text, cure)) => {
            vec![words(if *cure == STAND_IN_CURE { "stand-in" } else { "notice" }, text)]
        }
        Part::Block(Block::Bullets(lines)) => {
            lines.iter().map(|own| words("paragraph", own)).collect()
        }
        Part::Block(Block::Paragraph(text) | Block::Help(text)) => vec![words("paragraph", text)],
        Part::Block(Block::Chart(rows)) => vec![json!({ "kind": "chart", "rows": rows })],
        Part::Block(other) => unreachable!("odds have no {other:?}"),
    }
}

fn sheet_json(sheet: &Sheet) -> Value {
    let digits = sheet.digits();
    let row = |(item, figures): &SheetRow| {
        let cell = |figure: &Option<Figure>| {
            let (text, note) = item.words(*figure, digits);
            json!({ "text": text, "note": note, "chance": figure.filter(|own| own.is_chance).map(|own| own.value) })
        };
        json!({ "label": item.label, "isIndented": item.indented, "cells": figures.iter().map(cell).collect::<Value>() })
    };
    let part = |(heading, rows): (&str, Vec<&SheetRow>)| json!({ "heading": heading, "rows": rows.into_iter().map(row).collect::<Value>() });
    json!({ "kind": "sheet", "columns": sheet.names, "parts": sheet.parts().map(part).collect::<Value>() })
}
