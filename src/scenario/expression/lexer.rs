//! An expression's text to its words.

use std::ops::Range;

use crate::model::{Fault, Place, Plan, canonical, grouped, limits, same, suggest};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Number(i64),
    /// Index into the plan's metrics.
    Metric(usize),
    Sign(&'static str),
}

/// Each spelling with the sign that it stands for, the longest first.
const SIGNS: [(&str, &str); 18] = [
    ("<=", "<="),
    (">=", ">="),
    ("!=", "!="),
    ("<>", "!="),
    ("==", "="),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("=", "="),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("−", "-"),
    ("*", "*"),
    ("×", "*"),
    ("(", "("),
    (")", ")"),
];

/// A token and its length in bytes, or the length of the bad word with the cause and the cure.
type Scanned = Result<(Token, usize), (usize, String, String)>;

pub fn tokens(text: &str, place: &Place, plan: &Plan) -> Result<Vec<(Token, Range<usize>)>, Fault> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let start = text.len() - rest.len();
        let (token, length) = scan(rest, plan).map_err(|(length, cause, cure)| {
            Fault::new(place.within(text, start..start + length), cause, cure)
        })?;
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// Whether an id can have this character and need no quotes.
pub fn in_word(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '.' | '\u{300}'..='\u{36f}')
}

fn scan(rest: &str, plan: &Plan) -> Scanned {
    if let Some(&(spelling, sign)) = SIGNS.iter().find(|(spelling, _)| rest.starts_with(spelling)) {
        return Ok((Token::Sign(sign), spelling.len()));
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
        let cure = match first {
            '&' | '|' | '!' => "write `and`, `or` and `not` as words",
            '/' | '%' => "there is no division: multiply the other side instead",
            '“' | '”' | '‘' | '’' => "retype curly quotes as straight ones",
            _ => "use metrics, whole numbers, + - * = != < <= > >=, not, and, or and brackets",
        };
        let cause = format!("`{first}` has no meaning in an expression");
        return Err((first.len_utf8(), cause, cure.into()));
    }
    // A hyphen may be part of an id, or a minus: the longest name of a metric wins.
    let long = &rest[..rest.find(|c| !in_word(c) && c != '-').unwrap_or(rest.len())];
    let ends: Vec<usize> =
        long.match_indices('-').map(|(at, _)| at).chain([long.len()]).take(16).collect();
    if let Some(found) = ends.iter().rev().find_map(|&end| Some((metric(&long[..end], plan)?, end)))
    {
        return Ok(found);
    }
    let token = match canonical(word).as_str() {
        "not" => Token::Sign("not"),
        "and" => Token::Sign("and"),
        "or" => Token::Sign("or"),
        "true" => Token::Number(1),
        "false" => Token::Number(0),
        digits
            if digits.starts_with(|c: char| c.is_ascii_digit())
                && !digits.contains(char::is_alphabetic) =>
        {
            let number =
                digits.replace('_', "").parse().ok().filter(|&number| number <= limits::ANSWER);
            let cause = format!(
                "`{word}` is not a whole number within the limit of {}",
                grouped(limits::ANSWER)
            );
            let cure = "multiply both sides to be rid of a fraction".into();
            Token::Number(number.ok_or((word.len(), cause, cure))?)
        }
        _ => return Err(unknown(if word.contains('.') { word } else { long }, plan)),
    };
    Ok((token, word.len()))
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
