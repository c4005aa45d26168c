//! A text to its words: those of one expression in a scenario, or of a whole rules file.

use super::syntax::Span;
use crate::model::{Fault, Place, canonical, grouped, limits};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(i64),
    /// Index into the plan's metrics.
    Metric(usize),
    /// A sign, or a word in its standard spelling.
    Word(String),
    /// In quotes.
    Text(String),
    EndOfLine,
}

/// Each spelling with the sign that it stands for, the longest first.
const SIGNS: [(&str, &str); 21] = [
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
    ("/", "/"),
    ("÷", "/"),
    ("(", "("),
    (")", ")"),
    (",", ","),
];

/// A token and its length in bytes, or the length of the bad word with the cause and the cure.
pub type Scanned = Result<(Token, usize), (usize, String, String)>;

/// Those of a `span` of the text. `scan` reads the token with which a text begins.
pub fn tokens(
    text: &str,
    span: Span,
    place: &Place,
    scan: impl Fn(&str) -> Scanned,
) -> Result<Vec<(Token, Span)>, Fault> {
    let mut tokens = Vec::new();
    let mut rest = text[span.clone()].trim_start();
    while !rest.is_empty() {
        let start = span.end - rest.len();
        let (token, length) = scan(rest).map_err(|(length, cause, cure)| {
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

pub fn sign(rest: &str) -> Option<(Token, usize)> {
    let &(spelling, sign) = SIGNS.iter().find(|(spelling, _)| rest.starts_with(spelling))?;
    Some((Token::Word(sign.into()), spelling.len()))
}

/// The fault of a character that begins no token. `usual` is the cure if it has none of its own.
pub fn stray(first: char, usual: &str) -> Scanned {
    let cure = match first {
        '&' | '|' | '!' => "write `and`, `or` and `not` as words",
        '%' => "for a percentage, write `* 30 / 100 rounded down`",
        '“' | '”' | '‘' | '’' => "retype curly quotes as straight ones",
        _ => usual,
    };
    Err((first.len_utf8(), format!("`{first}` has no meaning here"), cure.into()))
}

/// `None` if the word is not meant as a number.
pub fn number(word: &str) -> Option<Scanned> {
    let digits = canonical(word);
    if !digits.starts_with(|c: char| c.is_ascii_digit()) || digits.contains(char::is_alphabetic) {
        return None;
    }
    let number = digits.replace('_', "").parse().ok().filter(|&number| number <= limits::ANSWER);
    Some(number.map(|number| (Token::Number(number), word.len())).ok_or_else(|| {
        let limit = grouped(limits::ANSWER);
        let cause = format!("`{word}` is not a whole number within the limit of {limit}");
        (word.len(), cause, "multiply both sides to be rid of a fraction".into())
    }))
}
