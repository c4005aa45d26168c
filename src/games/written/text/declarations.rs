//! The top level of a rules file: what the game has.

use std::collections::HashSet;
use std::sync::Arc;

use super::lexer;
use super::rules::{Kind, Order, Routine, Rules, Sentence, Setting};
use super::sentences::Reader;
use crate::model::{Fault, Place, SourceText, canonical, limits, suggest};
use crate::scenario::expression::is_die;
use crate::scenario::expression::syntax::{Name, Span};
use crate::scenario::{Entries, Node, entry, key};

const DECLARATIONS: [&str; 11] =
    ["game", "switch", "table", "variant", "force", "unit", "die", "deck", "let", "rule", "step"];

pub fn read(source: Arc<SourceText>) -> Result<Rules, Fault> {
    let (text, place) = (&source.text, Place::Span(source.clone(), 0..source.text.len()));
    let tokens = lexer::tokens(text, &place)?;
    let rules = Rules {
        source: source.clone(),
        word_starts: tokens.iter().map(|(_, span)| span.start).collect(),
        wording: tokens.iter().flat_map(|(_, span)| [&text[span.clone()], " "]).collect(),
        title: None,
        switches: Vec::new(),
        variants: Vec::new(),
        holdings: Vec::new(),
        has_units: false,
        has_choices: false,
        ratings: Vec::new(),
        unit_types: Vec::new(),
        dice: Vec::new(),
        decks: Vec::new(),
        rules: Vec::new(),
        steps: Vec::new(),
        words: Vec::new(),
    };
    let mut file = File { reader: Reader::new(text, &place, tokens), rules, taken: HashSet::new() };
    while file.reader.words.peek().is_some() {
        file.declaration()?;
        file.reader.end_line()?;
    }
    if file.rules.steps.is_empty() {
        let cure = "add one: `step battle(attacker: force, defender: force)`, its lines, and `end`";
        return Err(Fault::new(Place::file(&source.name), "the rules have no step", cure));
    }
    file.rules.has_choices = file.reader.options.is_some();
    for word in file.reader.options.into_iter().flatten() {
        file.rules.words.extend((!file.rules.words.contains(&word)).then_some(word));
    }
    Ok(file.rules)
}

pub struct File<'a> {
    pub reader: Reader<'a>,
    pub rules: Rules,
    /// Each name, with the family in which it must be the only one.
    taken: HashSet<(&'static str, String)>,
}

impl File<'_> {
    pub fn take(&mut self, word: &str) -> bool {
        self.reader.words.take(word)
    }

    pub fn expect(&mut self, word: &str, example: &str) -> Result<(), Fault> {
        self.reader.words.expect(word, &format!("write it as `{example}`"))
    }

    /// A new name of a `family`, in which the program has taken `ours`.
    pub fn claim(&mut self, family: &'static str, ours: &[&str]) -> Result<Name, Fault> {
        let name = self.reader.words.name()?;
        let cause = if ours.contains(&&*name.text) || is_die(&name.text) {
            format!("`{}` already means something here", name.text)
        } else if !self.taken.insert((family, name.text.clone())) {
            format!("`{}` is declared twice", name.text)
        } else if self.taken.len() > limits::NAMES {
            format!("the rules declare more than the limit of {} names", limits::NAMES)
        } else {
            return Ok(name);
        };
        Err(self.rules.fault(&name.span, cause, "choose another name, or remove it"))
    }

    fn declaration(&mut self) -> Result<(), Fault> {
        let first = self.reader.words.span();
        let word = canonical(&self.reader.text[first.clone()]);
        self.reader.words.skip();
        match &*word {
            "game" => {
                let missing = || {
                    self.rules.fault(
                        &first,
                        "the game has no title",
                        "write it as `game \"My Game\"`",
                    )
                };
                self.rules.title = Some(self.reader.quoted().ok_or_else(missing)?);
            }
            "switch" | "table" => self.switch(word == "table")?,
            "variant" => {
                let name = self.claim("variant", &["original"])?;
                let switches = self.entries(&name)?;
                let meaning = self.reader.quoted().unwrap_or_else(|| name.text.replace('_', " "));
                self.rules.variants.push((switches, meaning));
            }
            "force" => self.holdings()?,
            "unit" => self.unit()?,
            "die" | "deck" => {
                let faces = self.faces(word == "deck")?;
                if word == "die" { &mut self.rules.dice } else { &mut self.rules.decks }
                    .push(faces);
            }
            "let" | "rule" => self.rule(&first, word == "rule")?,
            "step" => self.step(&first)?,
            "end" => {
                return Err(self.rules.fault(
                    &first,
                    "this `end` closes nothing",
                    "remove it, or an earlier one: an `if` on one line needs none",
                ));
            }
            _ => {
                let cause = format!("`{word}` cannot begin a line outside a step or a rule");
                return Err(self.rules.fault(&first, cause, suggest(&word, &DECLARATIONS)));
            }
        }
        Ok(())
    }

    fn switch(&mut self, is_table: bool) -> Result<(), Fault> {
        let name = self.claim("value", &["extends", "set", "cells"])?;
        let mut switch = if is_table {
            let key = key(name.text, self.reader.quoted().unwrap_or_default()).table(&[]);
            Setting { key, kind: Kind::Table, span: name.span }
        } else {
            self.setting(name, false)?
        };
        if switch.key.required {
            let cure = format!("give it the game's own value: `switch {} = 1`", switch.key.name);
            return Err(self.rules.fault(&switch.span, "a switch needs a default", cure));
        }
        if switch.key.meaning.is_empty() {
            switch.key.meaning = switch.key.name.replace('_', " ").into();
        }
        switch.key.source = "the rules file".into();
        self.rules.switches.push(switch);
        Ok(())
    }

    fn holdings(&mut self) -> Result<(), Fault> {
        self.expect("has", "force has strength")?;
        loop {
            let name = self.claim("field", &[])?;
            if name.text == "units" {
                self.rules.has_units = true;
                self.reader.quoted();
            } else {
                let holding = self.setting(name, false)?;
                self.rules.holdings.push(holding);
            }
            if !self.take(",") {
                return Ok(());
            }
        }
    }

    fn unit(&mut self) -> Result<(), Fault> {
        if !self.take("has") {
            let name = self.claim("value", &["empty", "none"])?;
            let ratings = self.entries(&name)?;
            self.rules.unit_types.push(ratings);
            return Ok(());
        }
        loop {
            let name = self.claim("field", &["units", "type", "count"])?;
            let rating = self.setting(name, false)?;
            self.rules.ratings.push(rating);
            if !self.take(",") {
                return Ok(());
            }
        }
    }

    fn rule(&mut self, opening: &Span, has_inputs: bool) -> Result<(), Fault> {
        let name = self.claim("value", &["min", "max", "abs"])?;
        self.taken.retain(|(family, _)| *family != "input");
        let inputs =
            has_inputs.then(|| self.bracketed(|file| file.claim("input", &[]))).transpose()?;
        let body = if !has_inputs || self.reader.words.is_at("=") {
            self.expect("=", "let NAME = VALUE")?;
            let value = self.reader.words.expression()?;
            self.reader.uses.returns = 1;
            self.reader.quoted();
            vec![Sentence { span: value.span.clone(), order: Order::Return(value) }]
        } else {
            self.reader.quoted();
            self.reader.block(opening)?
        };
        let (Name { span, text: name }, uses) = (name, self.reader.take_uses());
        self.rules.rules.push(Routine { name, span, inputs, body, uses, ..Routine::default() });
        Ok(())
    }

    fn step(&mut self, opening: &Span) -> Result<(), Fault> {
        let Name { span, text: name } = self.claim("step", &["repeat"])?;
        if self.reader.words.is_at("-") {
            let cure = "write `_` for it here; a scenario may still spell the step with `-`";
            return Err(self.reader.words.fault("a name cannot have `-`, which is minus", cure));
        }
        self.taken.retain(|(family, _)| *family != "input");
        let keys = self.bracketed(|file| {
            let name = file.claim("input", &["do", "id", "when", "steps"])?;
            file.setting(name, true)
        })?;
        let meaning = self.reader.quoted().unwrap_or_default();
        let (body, uses) = (self.reader.block(opening)?, self.reader.take_uses());
        self.rules.steps.push(Routine { name, span, meaning, keys, inputs: None, body, uses });
        Ok(())
    }

    /// `(a, b)`, which may be left out if it is empty.
    fn bracketed<T>(
        &mut self,
        item: impl Fn(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        if self.take("(") { self.listed(")", item) } else { Ok(Vec::new()) }
    }

    pub fn listed<T>(
        &mut self,
        closing: &str,
        item: impl Fn(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let mut items = Vec::new();
        while !self.take(closing) {
            items.push(item(self)?);
            if !self.reader.words.is_at(closing) {
                self.reader.words.expect(",", &format!("add `,` or `{closing}`"))?;
            }
        }
        Ok(items)
    }

    /// `(attack = 1, defense = 2)`, as a table under `name`.
    fn entries(&mut self, name: &Name) -> Result<Node, Fault> {
        let entries = self.bracketed(|file| {
            let name = file.reader.words.name()?;
            let value =
                if file.take("=") { file.literal()? } else { entry("", true, &Place::Nowhere) };
            Ok(Node {
                place: value.place,
                ..entry(&name.text, value.value, &file.rules.place(&name.span))
            })
        })?;
        Ok(entry(&name.text, Entries(entries), &self.rules.place(&name.span)))
    }
}
