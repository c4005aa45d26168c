//! A rules file to its words and lines.

use crate::model::{Fault, Place, canonical};
use crate::scenario::expression::lexer::{self, Scanned, Token};
use crate::scenario::expression::syntax::Span;
use crate::scenario::expression::{in_word, is_die};

/// A line that ends with one of these, or that begins with one of the first three, is not broken.
const JOINING: [&str; 10] = ["and", "or", "+", "-", "*", "/", ",", "=", "+=", "-="];

pub fn tokens(text: &str, place: &Place) -> Result<Vec<(Token, Span)>, Fault> {
    let is = |token: Option<&(Token, Span)>, words: &[&str]| matches!(token, Some((Token::Word(word), _)) if words.contains(&&**word));
    let (mut all, mut open, mut start) = (Vec::<(Token, Span)>::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let span = start..start + line.len();
        let mut own = within(text, span.clone(), place)?;
        start = span.end;
        own.pop_if(|(token, _)| *token == Token::EndOfLine);
        if own.is_empty() {
            continue;
        }
        let goes_on =
            !open.is_empty() || is(all.last(), &JOINING) || is(own.first(), &JOINING[..3]);
        if let Some((_, last)) = all.last().filter(|_| !goes_on) {
            all.push((Token::EndOfLine, last.end..last.end));
        }
        for token in own {
            if is(Some(&token), &["(", "["]) {
                open.push(token.1.clone());
            } else if is(Some(&token), &[")", "]"]) && open.pop().is_none() {
                let place = place.within(text, token.1);
                return Err(Fault::new(place, "this bracket was never opened", "remove it"));
            }
            all.push(token);
        }
    }
    open.pop().map_or(Ok(all), |span| {
        let cure = format!("add `{}`", if &text[span.clone()] == "(" { ')' } else { ']' });
        Err(Fault::new(place.within(text, span), "this bracket is never closed", cure))
    })
}

/// Those of one line, or of a part of one. A comment is an end of line.
pub fn within(text: &str, span: Span, place: &Place) -> Result<Vec<(Token, Span)>, Fault> {
    lexer::tokens(text, span, place, scan)
}

/// What rulebooks and other languages write, and would here be read as something else.
fn slip(rest: &str) -> Option<(usize, String, String)> {
    let digits = |text: &str| text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len());
    let (number, after) = rest.split_at(digits(rest));
    let is_alone =
        |text: &str| text.chars().next().is_none_or(|c| c.is_whitespace() || ")],".contains(c));
    let (length, cure) = if number.is_empty() {
        let slips = [
            ("=- ", "to take away, write `-=`"),
            ("=+", "to add, write `+=`"),
            ("=>", "write `>=`"),
            ("=<", "write `<=`"),
            ("//", "a comment begins with `#`"),
            ("–", "write a minus as `-`"),
        ];
        let (slip, cure) = slips.into_iter().find(|(slip, _)| rest.starts_with(slip))?;
        (slip.trim_end().len(), cure.to_owned())
    } else if after.strip_prefix('+').is_some_and(is_alone) {
        (number.len() + 1, format!("write `>= {number}`, or a range such as `{number} to 6`"))
    } else {
        let second = after.strip_prefix(['-', '–'])?;
        let (top, left) = second.split_at(digits(second));
        (number.parse::<u64>().ok()? < top.parse().ok()? && !left.starts_with(in_word))
            .then_some(())?;
        (
            rest.len() - left.len(),
            format!("write a range as `{number} to {top}`, and a minus with spaces around it"),
        )
    };
    Some((length, format!("`{}` could be misread", &rest[..length]), cure))
}

fn scan(rest: &str) -> Scanned {
    slip(rest).map_or(Ok(()), Err)?;
    let own = ["+=", "-=", "[", "]", ":", "."].into_iter().find(|sign| rest.starts_with(sign));
    if let Some(sign) = own.map(|sign| (Token::Word(sign.into()), sign.len())).or(lexer::sign(rest))
    {
        return Ok(sign);
    } else if rest.starts_with('#') {
        return Ok((Token::EndOfLine, rest.len()));
    } else if let Some(inner) = rest.strip_prefix('"') {
        let unclosed = || (1, "this quote is never closed".into(), "close it on this line".into());
        let length = inner.find('"').ok_or_else(unclosed)?;
        return Ok((Token::Text(inner[..length].into()), length + 2));
    }
    let first = rest.chars().next().unwrap_or_default();
    let is_part = |c: char| in_word(c) && (c != '.' || first.is_ascii_digit());
    let word = &rest[..rest.find(|c| !is_part(c)).unwrap_or(rest.len())];
    let digits = word.find(|c: char| !c.is_ascii_digit()).unwrap_or(0);
    if word.is_empty() {
        let cure = match first {
            '\'' | '`' => "put text between \"double quotes\"",
            '{' | '}' | ';' => "write one sentence to a line, and close a block with `end`",
            _ => "remove it; a comment begins with `#`",
        };
        return lexer::stray(first, cure);
    } else if digits > 0 && is_die(&canonical(&word[digits..])) {
        return lexer::number(&word[..digits]).expect("it is all digits");
    }
    lexer::number(word).unwrap_or_else(|| match first.is_ascii_digit() {
        true => {
            let cause = format!("`{word}` is neither a number nor dice");
            Err((word.len(), cause, "write dice as `2d6`, and begin a name with a letter".into()))
        }
        false => Ok((Token::Word(canonical(word)), word.len())),
    })
}
