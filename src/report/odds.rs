//! The answer to a player's quick question, for one plan or two, to read or as JSON.

use serde_json::{Value, json};

use super::document::{Block, Document, code_pieces};
use super::overview::{STAND_IN_CURE, method_line, stand_ins, stand_ins_notice};
use super::sheet::{self, Part};
use super::{choices, comparison};
use crate::model::{Advice, Answered, Fault, Sheet, distinct};
use crate::scenario::{Game, QuickQuestion, as_flag, flag_for};

/// The names of two plans.
pub const PLANS: [&str; 2] = ["A", "B"];

/// One plan, or two side by side. The first sheet is the answer, and any others are advice.
pub fn outline(plans: &[Answered]) -> Vec<Part> {
    let (mut blocks, sheet) = match plans {
        [a, b] => (opening_of_both([a, b]), side_by_side([a, b])),
        _ => (comparison::opening(&plans[0].results).0, plans[0].answer.sheet.clone()),
    };
    let named = |at: usize, text: &str| {
        if plans.len() > 1 { format!("Plan {}: {text}", PLANS[at]) } else { text.into() }
    };
    blocks.extend(
        once_if_alike(plans.iter().map(|own| own.answer.preface.clone()))
            .into_iter()
            .map(Block::Paragraph),
    );
    let reasons = plans
        .iter()
        .enumerate()
        .flat_map(|(at, own)| own.answer.reasons.iter().map(move |text| named(at, text)));
    blocks.extend(
        Some(reasons.collect::<Vec<_>>()).filter(|own| !own.is_empty()).map(Block::Bullets),
    );

    let mut parts: Vec<Part> =
        blocks.into_iter().map(Part::Block).chain(sheet::parts(sheet)).collect();
    for (at, plan) in plans.iter().enumerate() {
        parts.extend(choices::of_answer(plan).into_iter().map(|part| match part {
            Part::Block(Block::Heading(text)) => Part::Block(Block::Heading(named(at, &text))),
            part => part,
        }));
        for Advice { heading, verdict, sheet, .. } in &plan.advice {
            parts.push(Part::Block(Block::Heading(named(at, heading))));
            parts.extend(verdict.clone().map(Block::Paragraph).map(Part::Block));
            parts.extend(sheet::parts(sheet.clone()));
        }
    }
    parts
}

/// What each plan has to say: once if they agree, and else under each one's name.
fn once_if_alike(texts: impl Iterator<Item = Option<String>>) -> Vec<String> {
    let texts: Vec<_> = texts.collect();
    if texts.iter().all(|own| *own == texts[0]) {
        return texts.into_iter().take(1).flatten().collect();
    }
    texts
        .into_iter()
        .zip(PLANS)
        .filter_map(|(text, name)| Some(format!("Plan {name}: {}", text?)))
        .collect()
}

fn opening_of_both(plans: [&Answered; 2]) -> Vec<Block> {
    let [a, b] = plans.map(|own| &own.results);
    let mut blocks =
        vec![Block::Title(if a.title == b.title { a.title.clone() } else { "Two plans".into() })];
    let differences = |at: usize| {
        let (own, other) = (&plans[at].inputs, &plans[1 - at].inputs);
        let given = own
            .iter()
            .filter(|(key, text)| other.get(*key) != Some(text))
            .map(|(key, text)| format!("`{}`", as_flag(key, text)));
        let absent = other
            .keys()
            .filter(|key| !own.contains_key(*key))
            .map(|key| format!("without `{}`", flag_for(key)));
        let all: Vec<String> = given.chain(absent).collect();
        Some(if all.is_empty() { "The two plans are the same.".into() } else { all.join(", ") })
    };
    blocks.extend(once_if_alike([0, 1].map(differences).into_iter()).into_iter().map(Block::Help));
    blocks.extend(
        once_if_alike([a, b].map(|own| Some(method_line(own))).into_iter())
            .into_iter()
            .map(Block::Paragraph),
    );
    blocks.extend(
        stand_ins_notice(&stand_ins(a) | &stand_ins(b))
            .map(|own| Block::Notice(own, STAND_IN_CURE)),
    );
    blocks
}

/// A variant's two columns stand together.
fn side_by_side(plans: [&Answered; 2]) -> Sheet {
    let sheets = plans.map(|own| &own.answer.sheet);
    let widest = sheets[0].names.len().max(sheets[1].names.len());
    let is_named = widest > 1 || sheets[0].names != sheets[1].names;
    let column = |(column, plan): (usize, usize)| {
        let variant = sheets[plan].names.get(column)?;
        Some((format!("{} {}", if is_named { variant } else { "plan" }, PLANS[plan]), plan, column))
    };
    let columns: Vec<_> =
        (0..widest).flat_map(|own| [(own, 0), (own, 1)]).filter_map(column).collect();
    Sheet::side_by_side(&sheets, &columns)
}

pub fn document(plans: &[Answered]) -> Document {
    Document(outline(plans).into_iter().map(Part::into_block).collect())
}

pub fn json(Advice { topic, variant, heading, verdict, best, sheet }: &Advice) -> Value {
    json!({
        "topic": topic, "variant": variant, "heading": heading, "verdict": verdict,
        "best": best.map(|column| &sheet.names[column]),
        "columns": sheet.names,
        "rows": sheet::json_rows(sheet),
    })
}

/// The faults in terms of flags, where they speak of keys that have one.
pub fn in_flags(faults: Vec<Fault>, game: &Game, question: &QuickQuestion) -> Vec<Fault> {
    let has_flag = |key: &str, value: &str| {
        (!value.is_empty() || game.switches.iter().any(|switch| switch.name == key))
            && question.inputs.iter().any(|input| input.key.name == key)
    };
    // `dice = "2d6"` becomes `--dice 2d6`, and needs no rule set to go under.
    let flagged = |text: &str| {
        let mut text = text.to_owned();
        while let Some((before, rest)) = text.split_once(" under `[rules.") {
            text = [before, rest.split_once("]`").map_or("", |(_, after)| after)].concat();
        }
        let parts = code_pieces(&text).map(|(part, is_code)| {
            let (key, value) = part.split_once(" = ").unwrap_or((part, ""));
            let bare = if value.contains(' ') { value } else { value.trim_matches('"') };
            match is_code && has_flag(key, value) {
                true => format!("{} {bare}", flag_for(key)).trim().to_owned(),
                false => part.to_owned(),
            }
        });
        parts.collect::<Vec<_>>().join("`")
    };
    let reword = |fault: Fault| {
        let mut cause = flagged(&fault.cause);
        if let Some(flag) = fault.file().and_then(|name| name.strip_prefix("--")) {
            cause = cause.replace(&format!("`{}`", flag.replace('-', "_")), &format!("--{flag}"));
        }
        Fault { cause, cure: flagged(&fault.cure), ..fault }
    };
    distinct(faults.into_iter().map(reword).collect())
}
