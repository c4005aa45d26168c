//! A player's quick questions, as a game declares them. The flags of `crtlab odds` are built from
//! these.

use super::Scenario;
use super::draft::{Draft, Entries};
use super::key_def::{KeyDef, key};
use super::keys::Keys;
use super::variant::Variant;
use crate::model::{Advice, Answer, Choice, Error, Item, Text, VariantResult};
use crate::table::Library;

/// Each of its functions takes the player's inputs, checked.
pub struct QuickQuestion {
    /// Unique among all games.
    pub name: Text,
    pub meaning: Text,
    /// More on how to ask it, or empty.
    pub help: Text,
    /// Its inputs, as they would be typed.
    pub example: Text,
    pub inputs: Vec<Input>,
    /// Writes it as a scenario.
    pub draft: Box<Drafter>,
    pub answer: Reply<Answer>,
    pub advice: Vec<Reply<Vec<Advice>>>,
}

type Drafter = dyn Fn(Keys, &Library) -> Result<Draft, Error> + Send + Sync;

type Reply<T> = fn(Keys, &dyn Played) -> Result<T, Error>;

/// One thing that a question asks of the player.
pub struct Input {
    pub key: KeyDef,
    /// What stands for its value in help: `FORCE`.
    pub placeholder: Text,
    pub count: Count,
    /// Another input, without which this means nothing.
    pub needs: Option<Text>,
    /// Over those that belong together.
    pub heading: Option<Text>,
    pub alias: Option<Text>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Count {
    One,
    Repeated,
    /// Several, between commas.
    Listed,
}

impl KeyDef {
    pub fn input(self, placeholder: &'static str) -> Input {
        let placeholder = placeholder.into();
        Input { key: self, placeholder, count: Count::One, needs: None, heading: None, alias: None }
    }
}

impl Input {
    pub fn text(name: &'static str, placeholder: &'static str, meaning: &'static str) -> Self {
        key(name, meaning).input(placeholder)
    }

    pub fn flag(name: &'static str, meaning: &'static str) -> Self {
        key(name, meaning).flag().input("")
    }

    /// One of `keys`, with its type and default, in words for a player.
    pub fn of(
        keys: &[KeyDef],
        name: &str,
        placeholder: &'static str,
        meaning: &'static str,
    ) -> Self {
        let key = keys.iter().find(|key| key.name == name).expect("the key is declared");
        KeyDef { meaning: meaning.into(), ..key.clone() }.input(placeholder)
    }

    pub fn required(self) -> Self {
        Input { key: self.key.required(), ..self }
    }

    pub fn needs(self, other: &'static str) -> Self {
        Input { needs: Some(other.into()), ..self }
    }
}

/// `--cuts-supply` for `cuts_supply`.
pub fn flag_for(key: &str) -> String {
    format!("--{}", key.replace('_', "-"))
}

/// A question's scenario, once it has been run.
pub trait Played {
    fn scenario(&self) -> &Scenario;

    /// One for each variant.
    fn results(&self) -> &[VariantResult];

    /// What `items` come to in the same situation under other `variants`, on the same dice.
    fn what_if(&self, variants: Vec<Variant>, items: &[Item]) -> Result<Vec<VariantResult>, Error>;

    fn opening(&self, variant: &Variant) -> Result<Opening, Error>;
}

/// What the rules say and choose before the first die is rolled.
#[derive(Default)]
pub struct Opening {
    pub lines: Vec<String>,
    pub choices: Vec<Choice>,
}

/// The variant, with each dotted key of `changes` set in its situation.
pub fn altered(variant: &Variant, changes: Entries) -> Variant {
    changes.0.into_iter().fold(variant.clone(), Variant::setting)
}
