//! A rules file as it is written.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::model::{Fault, Place, SourceText};
use crate::scenario::expression::syntax::{Choosing, Name, Over, Span, Syntax};
use crate::scenario::{KeyDef, Node};

pub struct Rules {
    pub source: Arc<SourceText>,
    /// Where each of its words begins, comments aside.
    pub word_starts: Vec<usize>,
    /// Its words alone, so that comments and layout do not count as changes.
    pub wording: String,
    pub title: Option<String>,
    pub switches: Vec<Setting>,
    /// Each is a table of switches, with its meaning.
    pub variants: Vec<(Node, String)>,
    /// What a force has, its units aside.
    pub holdings: Vec<Setting>,
    pub has_units: bool,
    pub has_choices: bool,
    /// What a unit has.
    pub ratings: Vec<Setting>,
    /// Each is a table of ratings.
    pub unit_types: Vec<Node>,
    pub dice: Vec<Faces>,
    pub decks: Vec<Faces>,
    /// A named value is one with no brackets.
    pub rules: Vec<Routine>,
    pub steps: Vec<Routine>,
    /// Symbols, and the values of settings that are words.
    pub words: Vec<String>,
}

/// Something that a scenario gives a value: a switch, a step's key, a rating.
#[derive(Clone)]
pub struct Setting {
    pub key: KeyDef,
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Number,
    Flag,
    Word,
    /// Of numbers.
    List,
    Force,
    Table,
}

/// A die's faces, or a deck's cards.
pub struct Faces {
    pub name: Name,
    /// Each kind of face, with how many there are.
    pub kinds: Vec<(usize, Vec<Mark>)>,
}

/// One of the things that a face shows.
#[derive(Clone, PartialEq, Eq)]
pub enum Mark {
    Number(i64),
    Symbol(String),
}

/// A step, or a rule.
#[derive(Default)]
pub struct Routine {
    pub name: String,
    pub span: Span,
    pub meaning: String,
    /// A step's.
    pub keys: Vec<Setting>,
    /// A rule's. `None` for a named value.
    pub inputs: Option<Vec<Name>>,
    pub body: Vec<Sentence>,
    pub uses: Uses,
}

/// What is known of a routine before it is compiled.
#[derive(Default)]
pub struct Uses {
    /// Its own names that are given new values, and those of them that are added to.
    pub changed: BTreeSet<String>,
    pub added_to: BTreeSet<String>,
    /// What it changes of a force or a unit.
    pub fields: BTreeSet<String>,
    /// The rules that stand as sentences in it.
    pub rules: BTreeSet<String>,
    pub metrics: BTreeSet<String>,
    /// Its own names that stand for a kind of die, and not for a roll.
    pub rolled: BTreeSet<String>,
    pub returns: usize,
}

pub struct Sentence {
    /// Its first line.
    pub span: Span,
    pub order: Order,
}

pub enum Order {
    Let(Name, Syntax),
    /// Without a sign it is `=`.
    Change {
        target: Syntax,
        sign: Option<i64>,
        value: Syntax,
    },
    If(Syntax, Vec<Sentence>, Vec<Sentence>),
    Repeat {
        times: Option<Syntax>,
        until: Option<Syntax>,
        body: Vec<Sentence>,
    },
    For(Over, Vec<Sentence>),
    AtOnce(Vec<Sentence>),
    Loses {
        force: Syntax,
        count: Syntax,
        choosing: Choosing,
    },
    Chooses(Syntax, Over),
    Wants(Syntax, Syntax),
    Remove(Syntax),
    Shuffle(Syntax),
    /// With no value it is `count`.
    Report {
        name: Name,
        value: Option<Syntax>,
        label: Option<String>,
    },
    /// Each text, and any value that follows it.
    Say(Vec<(String, Option<Syntax>)>),
    Stop,
    Return(Syntax),
    Follow(Name, Vec<Syntax>),
}

impl Rules {
    pub fn place(&self, span: &Span) -> Place {
        Place::Span(self.source.clone(), span.clone())
    }

    pub fn fault(&self, span: &Span, cause: impl Into<String>, cure: impl Into<String>) -> Fault {
        Fault::new(self.place(span), cause, cure)
    }

    pub fn rule(&self, name: &str) -> Option<&Routine> {
        self.rules.iter().find(|rule| rule.name == name)
    }

    /// The fields that `steps` can change, themselves or by their rules.
    pub fn changed_by<'a>(&'a self, steps: impl Iterator<Item = &'a Routine>) -> BTreeSet<&'a str> {
        let (mut open, mut seen, mut fields) =
            (Vec::from_iter(steps), BTreeSet::new(), BTreeSet::new());
        while let Some(Routine { uses, .. }) = open.pop() {
            fields.extend(uses.fields.iter().map(String::as_str));
            let new = uses.rules.iter().filter(|name| seen.insert(*name));
            open.extend(new.filter_map(|name| self.rule(name)));
        }
        fields
    }
}
