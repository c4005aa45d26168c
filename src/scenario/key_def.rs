//! What a game declares of a key: a switch, or a key of a step or of a thing. Checking,
//! `crtlab rules`, `why` and the flags of `crtlab odds` all read this.

use std::ops::RangeInclusive;

use super::node::{Node, Value};
use crate::model::limits::MODIFIER;
use crate::model::{Fault, Text, same, texts};

/// The value of a key that leaves its choice to the player's goal.
pub const GOAL: &str = "goal";

#[derive(Clone, Debug)]
pub struct KeyDef {
    pub name: Text,
    pub meaning: Text,
    pub values: Values,
    /// What else it may be, in words. Text, or a table, is then left for the game to read.
    pub also: Option<Text>,
    /// A word that may stand in place of a number.
    pub word: Option<&'static str>,
    pub default: Option<Value>,
    pub required: bool,
    /// For a switch: the rule's number or document.
    pub source: Text,
    /// For a key that the game reads itself: what a form offers.
    pub offers: Offers,
    pub is_list: bool,
    /// In a form, if its name would not do.
    pub label: Option<Text>,
}

#[derive(Clone, Debug, Default)]
pub enum Offers {
    #[default]
    Nothing,
    /// The id of a thing in this section.
    Thing(&'static str),
    Words(&'static [&'static str]),
}

#[derive(Clone, Debug)]
pub enum Values {
    Flag,
    Words(Vec<Text>),
    Integer(RangeInclusive<i64>),
    /// One of these built-in tables, or a file.
    Table(Vec<Text>),
    /// The game reads it itself, as it does the name of a force. The text says what it may be.
    Custom(Text),
    /// A list of edits to cells. A variant's come after those of what it extends.
    Cells,
    /// A table whose entries are set one by one, as `NAME.ENTRY`. Case tells entries apart.
    Entries,
}

/// A key that may be left out, and that the game reads itself unless it is given a type.
pub fn key(name: impl Into<Text>, meaning: impl Into<Text>) -> KeyDef {
    let (name, meaning, values) = (name.into(), meaning.into(), Values::Custom("".into()));
    KeyDef {
        name,
        meaning,
        values,
        also: None,
        word: None,
        default: None,
        required: false,
        source: "".into(),
        offers: Offers::Nothing,
        is_list: false,
        label: None,
    }
}

impl KeyDef {
    pub fn takes(self, values: Values) -> Self {
        let default = match &values {
            Values::Flag => Some(false.into()),
            Values::Words(words) | Values::Table(words) => words.first().map(|w| (&**w).into()),
            _ => None,
        };
        KeyDef { values, default, ..self }
    }

    /// False by default.
    pub fn flag(self) -> Self {
        self.takes(Values::Flag)
    }

    /// The first is the default.
    pub fn words(self, words: &[&'static str]) -> Self {
        self.takes(Values::Words(texts(words.iter().copied())))
    }

    /// The first is the default.
    pub fn table(self, built_in: &[&'static str]) -> Self {
        self.takes(Values::Table(texts(built_in.iter().copied())))
    }

    pub fn integer(self, range: RangeInclusive<i64>) -> Self {
        self.takes(Values::Integer(range))
    }

    /// What is added to a die: 0 by default.
    pub fn modifier(self) -> Self {
        self.integer(-MODIFIER..=MODIFIER).or(0)
    }

    pub fn or(self, default: impl Into<Value>) -> Self {
        KeyDef { default: Some(default.into()), ..self }
    }

    pub fn also(self, forms: &'static str) -> Self {
        KeyDef { also: Some(forms.into()), ..self }
    }

    /// For a number: it may be this word instead.
    pub fn or_word(self, word: &'static str) -> Self {
        KeyDef { word: Some(word), ..self }
    }

    /// It is the id of a thing in `section`.
    pub fn names(self, section: &'static str) -> Self {
        KeyDef { offers: Offers::Thing(section), ..self }
    }

    pub fn among(self, words: &'static [&'static str]) -> Self {
        KeyDef { offers: Offers::Words(words), ..self }
    }

    pub fn list(self) -> Self {
        KeyDef { is_list: true, ..self }
    }

    pub fn required(self) -> Self {
        KeyDef { required: true, ..self }
    }

    pub fn cites(self, source: impl Into<Text>) -> Self {
        KeyDef { source: source.into(), ..self }
    }

    /// Checks a value, and spells it the standard way.
    pub fn check(&self, node: &Node) -> Result<Value, Fault> {
        let is_other = match (&self.values, &node.value) {
            (Values::Integer(_), Value::Text(_)) => node.whole().is_none(),
            _ => node.is_table(),
        };
        if let Some(word) = self.word.filter(|_| is_other) {
            let cure = format!("write a whole number, or \"{word}\"");
            let fault = || node.fault(format!("`{}` cannot be `{node}`", self.name), cure);
            return same(&node.to_string(), word).then(|| word.into()).ok_or_else(fault);
        }
        Ok(match &self.values {
            _ if is_other && self.also.is_some() => node.value.clone(),
            Values::Flag => node.flag()?.into(),
            Values::Words(words) => {
                words[node.choice(&format!("`{}` value", self.name), words)?].as_ref().into()
            }
            Values::Integer(range) => node.integer(range.clone())?.into(),
            Values::Table(built_in) => {
                let text = node.text()?;
                built_in.iter().find(|name| same(name, &text)).map_or(&*text, |name| name).into()
            }
            Values::Custom(_) | Values::Cells | Values::Entries => node.value.clone(),
        })
    }
}

/// Values that have been checked against their keys. A getter takes a key of its own type, and
/// a game asks only for keys that it has declared.
pub trait Checked {
    /// What was given, or else the default.
    fn value(&self, key: &str) -> Option<&Value>;

    fn flag(&self, key: &str) -> bool {
        match self.value(key) {
            Some(Value::Flag(flag)) => *flag,
            _ => unreachable!("`{key}` is not a flag"),
        }
    }

    fn word(&self, key: &str) -> &str {
        match self.value(key) {
            Some(Value::Text(word)) => word,
            _ => unreachable!("`{key}` is not a word"),
        }
    }

    /// For a number that may also be something else.
    fn is_other_form(&self, key: &str) -> bool {
        matches!(self.value(key), Some(Value::Text(_) | Value::Table(_)))
    }

    /// For a key with no default.
    fn given(&self, key: &str) -> Option<i64> {
        self.value(key).map(|value| match value {
            Value::Integer(number) => *number,
            _ => unreachable!("`{key}` is not a number"),
        })
    }

    /// 0 if it is required and missing, which is a fault that has been kept.
    fn integer(&self, key: &str) -> i64 {
        self.given(key).unwrap_or(0)
    }
}
