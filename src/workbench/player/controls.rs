//! The controls for each plan of a question.

use serde_json::{Value, json};

use super::subject::Subject;
use crate::model::capitalized;
use crate::scenario::{Control, Input, Inputs, Piece};

pub fn of(subject: &Subject) -> Value {
    let of_plan = |plan: &Inputs| -> Value {
        usable(subject, plan).map(|input| field(subject, input, plan)).collect()
    };
    json!({
        "question": subject.name,
        "about": subject.question().meaning,
        "isScenario": subject.is_scenario(),
        "plans": subject.plans,
        "fields": subject.plans.iter().map(of_plan).collect::<Value>(),
    })
}

pub fn text<'a>(plan: &'a Inputs, name: &str) -> &'a str {
    plan.get(name).map_or("", |own| own.trim())
}

/// All but the inputs that need another, which the plan does not give.
pub fn usable<'a>(subject: &'a Subject, plan: &'a Inputs) -> impl Iterator<Item = &'a Input> {
    subject
        .inputs()
        .filter(|input| input.needs.as_ref().is_none_or(|other| !text(plan, other).is_empty()))
}

pub fn control(subject: &Subject, input: &Input, plan: &Inputs) -> Control {
    let text = text(plan, &input.key.name);
    match &input.control {
        Some(own) => own(text, plan, &subject.library),
        None => Control::of(Piece::of(&input.key, text)),
    }
}

pub fn label(input: &Input) -> String {
    input.key.label.as_ref().unwrap_or(&input.key.name).replace('_', " ")
}

fn field(subject: &Subject, input: &Input, plan: &Inputs) -> Value {
    let (name, control) = (&input.key.name, control(subject, input, plan));
    let is_in_example = subject.question().example.iter().any(|(own, _)| own == name);
    json!({
        "name": name,
        "label": capitalized(&label(input)),
        "help": capitalized(&input.key.meaning.replace('`', "")),
        "heading": input.heading,
        "isSpare": !(input.is_in_sight || input.key.required || is_in_example || control.is_wanted),
        "needs": input.needs,
        "isTable": input.names_table(),
        "control": control,
    })
}
