//! A scenario's expressions, whose only names are metrics.

use super::lexer::{self, Scanned, Token, in_word};
use super::syntax::{Phrase, Syntax};
use super::tree::Expression;
use super::words::Words;
use crate::model::{Fault, Kind, Plan, Scale, Topic, canonical, same, suggest};
use crate::scenario::node::Node;

const WORDS: [&str; 16] = [
    "not", "and", "or", "true", "false", "if", "then", "else", "min", "max", "abs", "rounded",
    "down", "up", "nearest", "to",
];

/// Reads the text of `node`, over the metrics that `plan` has so far.
pub fn read(node: &Node, plan: &Plan) -> Result<Expression, Fault> {
    if let Ok(flag) = node.flag() {
        return Ok(Expression::Number(flag.into()));
    }
    let text = node.text()?;
    let tokens = lexer::tokens(&text, 0..text.len(), &node.place, |rest| scan(rest, plan))?;
    let mut words = Words::new(&text, &node.place, tokens, "a metric or a number");
    let syntax = words.whole()?;
    resolve(&syntax, &words, plan)
}

fn resolve(syntax: &Syntax, words: &Words, plan: &Plan) -> Result<Expression, Fault> {
    let fault = |cause: &str, cure| Err(words.fault_at(&syntax.span, cause, cure));
    Ok(match &syntax.phrase {
        &Phrase::Number(number) => Expression::Number(number),
        &Phrase::Flag(flag) => Expression::Number(flag.into()),
        &Phrase::Metric(index) if plan.gauges[index].scale == Scale::Given => {
            let cause = "this question has a `given`, so it has no value in some trials";
            return fault(cause, "write out its `ask` here instead");
        }
        &Phrase::Metric(index) => Expression::Metric {
            gauge: plan.gauges[index].clone(),
            is_chance: plan.metrics[index].kind == Kind::Chance,
            is_question: plan.metrics[index].topic == Topic::Question,
        },
        Phrase::Apply(operator, parts) => {
            let parts = parts.iter().map(|part| resolve(part, words, plan));
            Expression::Apply(*operator, parts.collect::<Result<_, _>>()?)
        }
        _ => return fault("this is out of place", "put a metric or a number here"),
    })
}

fn scan(rest: &str, plan: &Plan) -> Scanned {
    if let Some(sign) = lexer::sign(rest) {
        return Ok(sign);
    }
    let first = rest.chars().next().unwrap_or_default();
    if matches!(first, '\'' | '"' | '`') {
        let unclosed =
            || (1, "this quote is never closed".into(), "close it after the metric's name".into());
        let name = &rest[1..1 + rest[1..].find(first).ok_or_else(unclosed)?];
        return metric(name, plan)
            .map(|token| (token, name.len() + 2))
            .ok_or_else(|| unknown(name, plan));
    }
    let word = &rest[..rest.find(|c| !in_word(c)).unwrap_or(rest.len())];
    if word.is_empty() {
        let cure = "use metrics, whole numbers, + - * / = != < <= > >=, not, and, or and brackets";
        return lexer::stray(first, cure);
    }
    // A hyphen may be part of an id, or a minus: the longest name of a metric wins.
    let long = &rest[..rest.find(|c| !in_word(c) && c != '-').unwrap_or(rest.len())];
    let ends: Vec<usize> =
        long.match_indices('-').map(|(at, _)| at).chain([long.len()]).take(16).collect();
    if let Some(found) = ends.iter().rev().find_map(|&end| Some((metric(&long[..end], plan)?, end)))
    {
        return Ok(found);
    }
    if WORDS.contains(&&*canonical(word)) {
        return Ok((Token::Word(canonical(word)), word.len()));
    }
    let name = if word.contains('.') { word } else { long };
    lexer::number(word).unwrap_or_else(|| Err(unknown(name, plan)))
}

fn metric(name: &str, plan: &Plan) -> Option<Token> {
    let loosely = || {
        name.contains('.')
            .then(|| plan.metrics.iter().position(|metric| same(&metric.name, name)))?
    };
    let index = plan.metric(name).or_else(loosely)?;
    (!plan.hidden.contains(&plan.metrics[index].name)).then_some(Token::Metric(index))
}

fn unknown(name: &str, plan: &Plan) -> (usize, String, String) {
    if plan.ratios.iter().any(|ratio| same(&ratio.name, name)) {
        let cause = format!("`{name}` is a ratio of averages, so it has no value in one trial");
        return (name.len(), cause, format!("use `{name}.numerator` and `{name}.denominator`"));
    }
    let cure = if canonical(name).starts_with("questions.") {
        "questions are judged at the end, in order, so only a later question can use one".into()
    } else if canonical(name).starts_with("goals.") && plan.goals.is_empty() {
        "goals are judged at the end, so a step cannot use one".into()
    } else {
        suggest_metric(name, &plan.metric_names())
    };
    (name.len(), format!("unknown metric `{name}`"), cure)
}

/// The nearest metric; among those of the same id, if the id is right.
pub fn suggest_metric(name: &str, metrics: &[&str]) -> String {
    let id = canonical(name.split('.').next().unwrap_or_default()) + ".";
    let own: Vec<&str> = metrics.iter().copied().filter(|metric| metric.starts_with(&id)).collect();
    suggest(name, if own.is_empty() { metrics } else { &own })
}
