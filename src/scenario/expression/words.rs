//! A place among the words of a text.

use std::collections::BTreeSet;

use super::lexer::Token;
use super::syntax::{Name, Span};
use crate::model::{Fault, Place};

/// Words that cannot be names.
const RESERVED: [&str; 20] = [
    "and", "or", "not", "if", "then", "else", "for", "in", "where", "by", "is", "to", "end",
    "true", "false", "yes", "no", "until", "loses", "rounded",
];

/// Words that can be names, but that after a value carry on the sentence.
const FOLLOWING: [&str; 13] = [
    "times", "reroll", "explode", "extra", "limit", "from", "column", "against", "shift", "row",
    "part", "down", "once",
];

pub struct Words<'a> {
    text: &'a str,
    place: &'a Place,
    tokens: Vec<(Token, Span)>,
    at: usize,
    /// Brackets and operators that are open.
    pub(super) depth: usize,
    /// The names that have stood for a kind of die, as in `roll 3 NAME`.
    pub rolled: BTreeSet<String>,
    /// What a value can be, for a cure.
    pub(super) wanted: &'static str,
}

/// Whether it is `d6`, or the like.
pub fn is_die(word: &str) -> bool {
    word.strip_prefix('d')
        .is_some_and(|sides| !sides.is_empty() && sides.bytes().all(|digit| digit.is_ascii_digit()))
}

fn is_name(word: &str) -> bool {
    word.starts_with(|c: char| c.is_alphanumeric() || c == '_') && !RESERVED.contains(&word)
}

impl<'a> Words<'a> {
    pub fn new(
        text: &'a str,
        place: &'a Place,
        tokens: Vec<(Token, Span)>,
        wanted: &'static str,
    ) -> Self {
        Words { text, place, tokens, at: 0, depth: 0, rolled: BTreeSet::new(), wanted }
    }

    pub fn peek(&self) -> Option<&Token> {
        self.ahead(0)
    }

    pub fn ahead(&self, by: usize) -> Option<&Token> {
        self.tokens.get(self.at + by).map(|(token, _)| token)
    }

    pub fn is_ahead(&self, by: usize, word: &str) -> bool {
        matches!(self.ahead(by), Some(Token::Word(own)) if own == word)
    }

    pub fn is_at(&self, word: &str) -> bool {
        self.is_ahead(0, word)
    }

    pub fn is_at_name(&self) -> bool {
        matches!(self.peek(), Some(Token::Word(word)) if is_name(word))
    }

    /// Whether the word so far ahead is a number, a name or a bracket, and not the sentence going on.
    pub fn begins_value(&self, by: usize) -> bool {
        match self.ahead(by) {
            Some(Token::Word(word)) => {
                word == "(" || is_name(word) && !FOLLOWING.contains(&&**word)
            }
            token => matches!(token, Some(Token::Number(_))),
        }
    }

    /// Whether the last word taken was a sign of arithmetic.
    pub(super) fn follows_sign(&self) -> bool {
        let last = self.at.checked_sub(1).and_then(|last| self.tokens.get(last));
        matches!(last, Some((Token::Word(word), _)) if ["+", "-", "*", "/"].contains(&&**word))
    }

    pub(super) fn is_bracketed(&self, span: &Span) -> bool {
        self.text[span.clone()].starts_with('(') && self.text[span.clone()].ends_with(')')
    }

    pub fn skip(&mut self) {
        self.at += 1;
    }

    pub fn take(&mut self, word: &str) -> bool {
        let found = self.is_at(word);
        self.at += usize::from(found);
        found
    }

    pub fn expect(&mut self, word: &str, cure: &str) -> Result<(), Fault> {
        if self.take(word) {
            return Ok(());
        }
        let is_over = matches!(self.peek(), None | Some(Token::EndOfLine));
        Err(self.fault(
            format!("`{word}` is missing {} this", if is_over { "after" } else { "before" }),
            cure,
        ))
    }

    pub fn name(&mut self) -> Result<Name, Fault> {
        let cause = match self.peek() {
            Some(Token::Word(word)) if is_name(word) => {
                let name = Name { span: self.span(), text: word.clone() };
                self.skip();
                return Ok(name);
            }
            Some(Token::Word(word)) if RESERVED.contains(&&**word) => {
                format!("`{word}` is one of the language's own words, so it cannot be a name")
            }
            None | Some(Token::EndOfLine) => "a name is missing after this".into(),
            _ => "this is not a name".into(),
        };
        Err(self.fault(cause, "write a name of your own, of letters, digits and `_`"))
    }

    /// That of the next word, or of the last if the line is over.
    pub fn span(&self) -> Span {
        let is_over = matches!(self.peek(), None | Some(Token::EndOfLine));
        let at = self.at.min(self.tokens.len()).saturating_sub(is_over.into());
        self.tokens.get(at).map_or(0..0, |(_, span)| span.clone())
    }

    pub fn start(&self) -> usize {
        self.span().start
    }

    /// From `start` to the end of the last word taken.
    pub fn span_since(&self, start: usize) -> Span {
        let last = self.at.checked_sub(1).and_then(|last| self.tokens.get(last));
        start..last.map_or(start, |(_, span)| span.end.max(start))
    }

    /// At the next word, or at the last if the line is over.
    pub fn fault(&self, cause: impl Into<String>, cure: impl Into<String>) -> Fault {
        self.fault_at(&self.span(), cause, cure)
    }

    pub fn fault_at(
        &self,
        span: &Span,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Fault {
        Fault::new(self.place.within(self.text, span.clone()), cause, cure)
    }
}
