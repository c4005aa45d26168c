//! What a name or a phrase can stand for.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::number::{self, call, ends, times};
use crate::model::{Speller, canonical};
use crate::scenario::expression::Expression;

#[derive(Clone)]
pub enum Value {
    One(Scalar),
    List(Rc<[Value]>),
    Range {
        from: Expression,
        to: Expression,
        falls: bool,
    },
    /// Index into the cast's forces.
    Force(usize),
    Units(Rc<[Member]>),
    Unit(Unit),
    UnitType,
    Die(Die),
    Pool(Pool),
    Pairs(Pool, Pool),
    /// Index into the decks of the rules.
    Deck(usize),
    /// By the name of its switch.
    Table(String),
}

#[derive(Clone)]
pub struct Scalar {
    pub value: Expression,
    pub sort: Sort,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sort {
    Number,
    YesNo,
    /// Odd: see [`Lexicon`].
    Word,
    /// A word, or a number doubled: what a table's cell holds.
    Either,
}

/// A stack of like units, as one of several.
#[derive(Clone)]
pub struct Member {
    /// Index into the cast's stacks.
    pub stack: usize,
    /// 1 or 0.
    pub is_in: Expression,
    /// The highest comes first.
    pub ranks: Vec<Expression>,
}

#[derive(Clone)]
pub struct Unit {
    /// One more than the index of its stack, or 0 for no unit.
    pub which: Expression,
    /// The stacks that it may be in.
    pub among: Rc<[usize]>,
}

#[derive(Clone)]
pub enum Die {
    /// Numbered from 1 to this.
    Plain(Expression),
    /// Index into the dice of the rules.
    Own(usize),
}

/// Dice that have been rolled, or cards drawn: numbers or symbols, in no order.
#[derive(Clone)]
pub struct Pool {
    pub parts: Vec<Share>,
    pub sort: Sort,
}

#[derive(Clone)]
pub enum Share {
    /// Index into the compiler's throws.
    Thrown(usize),
    /// Values, the highest first, each with how many there are.
    Listed(Rc<[(Expression, Expression)]>),
}

impl Value {
    pub fn number(value: Expression) -> Value {
        Value::One(Scalar { value, sort: Sort::Number })
    }

    pub fn yes_no(value: Expression) -> Value {
        Value::One(Scalar { value, sort: Sort::YesNo })
    }

    /// For a fault.
    pub fn what(&self) -> &'static str {
        match self {
            Value::One(own) => own.sort.what(),
            Value::List(_) => "a list",
            Value::Range { .. } => "a range",
            Value::Force(_) => "a force",
            Value::Units(_) => "a group of units",
            Value::Unit(_) => "a unit",
            Value::UnitType => "a type of unit",
            Value::Die(_) => "a die",
            Value::Pool(Pool { sort: Sort::Word, .. }) => "a pool of symbols",
            Value::Pool(_) => "a pool of dice",
            Value::Pairs(..) => "pairs of dice",
            Value::Deck(_) => "a deck",
            Value::Table(_) => "a table",
        }
    }
}

impl Unit {
    pub fn of(stack: usize) -> Unit {
        Unit { which: Expression::Number(stack as i64 + 1), among: [stack].into() }
    }
}

impl Sort {
    pub fn what(self) -> &'static str {
        match self {
            Sort::Number => "a number",
            Sort::YesNo => "a yes or no",
            Sort::Word => "a word",
            Sort::Either => "a word or a number",
        }
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Sort::Number | Sort::YesNo)
    }

    /// The one that holds the values of both.
    pub fn with(self, other: Sort) -> Sort {
        match (self.is_numeric(), other.is_numeric()) {
            _ if self == other => self,
            (true, true) => Sort::Number,
            _ => Sort::Either,
        }
    }
}

impl Scalar {
    /// As `sort` holds it. A word among numbers counts as 0.
    pub fn into_sort(self, sort: Sort) -> Expression {
        match (self.sort.is_numeric(), sort.is_numeric()) {
            (true, false) => times(self.value, Expression::Number(2)),
            (false, true) => {
                let (low, high) = ends(&self.value);
                let number = |own: &[i64]| if own[0] % 2 == 0 { own[0] / 2 } else { 0 };
                call(vec![self.value], ((low / 2).min(0), (high / 2).max(0)), number)
            }
            _ => self.value,
        }
    }
}

/// Gives each word an odd number, so that a slot can hold it.
pub struct Lexicon {
    words: RefCell<Vec<String>>,
    /// The first so many are the rules' own, whose case does not matter.
    declared: usize,
}

impl Lexicon {
    pub fn new(declared: &[String]) -> Lexicon {
        Lexicon { words: declared.to_vec().into(), declared: declared.len() }
    }

    pub fn declared(&self, word: &str) -> Option<Scalar> {
        let word = canonical(word);
        let at = self.words.borrow()[..self.declared].iter().position(|own| *own == word)?;
        Some(Scalar { value: Expression::Number(2 * at as i64 + 1), sort: Sort::Word })
    }

    /// A text in quotes or in a cell, as [`Sort::Either`] holds it. A dash or a blank is 0.
    pub fn code(&self, text: &str) -> i64 {
        let text = text.trim();
        let number =
            crate::table::whole(text).filter(|own| own.abs() <= crate::model::limits::STRENGTH);
        if let Some(number) =
            number.or((text.is_empty() || crate::table::is_dash(text)).then_some(0))
        {
            return 2 * number;
        } else if let Some(code) = self.declared(text).and_then(|word| number::fixed(&word.value)) {
            return code;
        }
        let mut words = self.words.borrow_mut();
        let at = words.iter().position(|own| own == text).unwrap_or(words.len());
        if at == words.len() {
            words.push(text.into());
        }
        2 * at as i64 + 1
    }

    pub fn all(&self) -> Vec<String> {
        self.words.borrow().clone()
    }

    /// What puts a value into words, for a replay.
    pub fn speller(&self, sort: Sort) -> Speller {
        let words = if sort.is_numeric() { Vec::new() } else { self.all() };
        Arc::new(move |value| match sort {
            Sort::Number => value.to_string(),
            Sort::YesNo => if value == 0 { "no" } else { "yes" }.into(),
            _ if value % 2 == 0 => (value / 2).to_string(),
            _ => words.get(value as usize / 2).cloned().unwrap_or_default(),
        })
    }
}
