//! An expression as it is written, before its names mean anything.

use std::ops::Range;

use super::operator::Operator;

/// Bytes of the text that is being read.
pub type Span = Range<usize>;

#[derive(Clone, Debug)]
pub struct Syntax {
    pub span: Span,
    pub phrase: Phrase,
}

/// A word, spelled the standard way.
#[derive(Clone, Debug)]
pub struct Name {
    pub span: Span,
    pub text: String,
}

/// A scenario has only the first four.
#[derive(Clone, Debug)]
pub enum Phrase {
    Number(i64),
    Flag(bool),
    /// Index into the plan's metrics.
    Metric(usize),
    Apply(Operator, Vec<Syntax>),
    Name(String),
    /// In quotes.
    Text(String),
    Call(Name, Vec<Syntax>),
    /// `unit.attack`
    Field(Box<Syntax>, Name),
    /// `[1, 2, 3]`
    List(Vec<Syntax>),
    /// `list[2]`
    Item(Box<[Syntax; 2]>),
    /// `1 to 6`, or `6 down to 1`.
    Range {
        ends: Box<[Syntax; 2]>,
        falls: bool,
    },
    /// `hit in pool`
    In(Box<[Syntax; 2]>),
    /// `unit is tank`, or `force is empty`.
    Is(Box<Syntax>, Name),
    /// `force where unit.aircraft by lowest unit.cost`
    Chosen(Box<Syntax>, Box<Choosing>),
    /// `unit.cost for unit in force`
    Each(Box<Syntax>, Box<Over>),
    Roll(Box<Roll>),
    /// `draw 3 from deck`
    Draw(Box<[Syntax; 2]>),
    LookUp(Box<LookUp>),
}

/// Which things are meant, and in what order.
#[derive(Clone, Debug, Default)]
pub struct Choosing {
    pub condition: Option<Syntax>,
    /// The highest comes first; a later one settles ties.
    pub ranks: Vec<Syntax>,
}

/// What follows `for`.
#[derive(Clone, Debug)]
pub struct Over {
    pub names: Vec<Name>,
    pub things: Syntax,
    pub choosing: Choosing,
}

#[derive(Clone, Debug)]
pub struct Roll {
    pub count: Option<Syntax>,
    pub die: Syntax,
    pub repeats: Vec<RollAgain>,
}

/// `explode 6 limit 2`
#[derive(Clone, Debug)]
pub struct RollAgain {
    pub how: Again,
    pub faces: Syntax,
    pub limit: Option<Syntax>,
}

/// What becomes of a die that is rolled again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Again {
    /// The new face stands in place of the old.
    Reroll,
    /// It is added to the old.
    Explode,
    /// It counts as a further die.
    Extra,
}

/// `look up TABLE column A against B shift S row R part N`
#[derive(Clone, Debug)]
pub struct LookUp {
    pub table: Syntax,
    pub column: Syntax,
    pub against: Option<Syntax>,
    pub shift: Option<Syntax>,
    pub row: Syntax,
    pub part: Option<Syntax>,
}
