//! A player's quick questions, as a game declares them. The flags of `crtlab odds` are built from
//! these, and so are the controls of the player's view.

use super::Scenario;
use super::control::{Control, Inputs};
use super::document::argument;
use super::draft::{Draft, Entries, entry};
use super::key_def::{GOAL, KeyDef, Values, key};
use super::keys::Keys;
use super::node::{Node, Value};
use super::variant::Variant;
use crate::model::{
    Advice, Answer, Choice, Error, Item, Kind, Metric, Place, Sheet, Text, Topic, VariantResult,
    capitalized,
};
use crate::table::Library;

/// Each of its functions takes the player's inputs, checked.
pub struct QuickQuestion {
    /// Unique among all games.
    pub name: Text,
    pub meaning: Text,
    /// More on how to ask it, or empty.
    pub help: Text,
    /// Some inputs with their texts, for its help, and for the player's view to start from.
    pub example: Vec<(Text, String)>,
    pub inputs: Vec<Input>,
    /// Writes it as a scenario.
    pub draft: Box<Drafter>,
    pub answer: Reply<Answer>,
    pub advice: Vec<Reply<Vec<Advice>>>,
}

impl QuickQuestion {
    /// As it would be typed.
    pub fn example_flags(&self) -> String {
        self.example.iter().map(|(name, text)| as_flag(name, text)).collect::<Vec<_>>().join(" ")
    }
}

pub fn example(inputs: &[(&'static str, &str)]) -> Vec<(Text, String)> {
    inputs.iter().map(|&(name, text)| (name.into(), text.into())).collect()
}

/// Takes the input's own text, and those of all.
type Controller = dyn Fn(&str, &Inputs, &Library) -> Control + Send + Sync;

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
    /// In the player's view, even if it is neither required nor in the example.
    pub is_in_sight: bool,
    /// If the key's type does not tell how to set it.
    pub control: Option<Box<Controller>>,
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
        Input {
            key: self,
            placeholder,
            count: Count::One,
            needs: None,
            heading: None,
            alias: None,
            is_in_sight: false,
            control: None,
        }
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
        let mut key = KeyDef { meaning: meaning.into(), word: None, ..key.clone() };
        // A quick question has no `[goals]`.
        if let Values::Words(words) = &mut key.values {
            words.retain(|word| word != GOAL);
        }
        key.input(placeholder)
    }

    pub fn required(self) -> Self {
        Input { key: self.key.required(), ..self }
    }

    pub fn needs(self, other: &'static str) -> Self {
        Input { needs: Some(other.into()), ..self }
    }

    /// In the player's view.
    pub fn called(self, label: &'static str) -> Self {
        Input { key: KeyDef { label: Some(label.into()), ..self.key }, ..self }
    }

    pub fn in_sight(self) -> Self {
        Input { is_in_sight: true, ..self }
    }

    pub fn set_with(
        self,
        control: impl Fn(&str, &Inputs, &Library) -> Control + Send + Sync + 'static,
    ) -> Self {
        Input { control: Some(Box::new(control)), ..self }
    }

    pub fn names_table(&self) -> bool {
        self.placeholder == "FILE"
    }

    /// Its value, from text. Text of the wrong type is left for the key to refuse.
    pub fn read(&self, text: &str) -> Node {
        let name = &*self.key.name;
        let value = match (&self.key.values, self.count) {
            (Values::Flag, _) => text.parse::<bool>().ok().map(Value::from),
            (Values::Integer(_), _) => text.parse::<i64>().ok().map(Value::from),
            (_, Count::One) => None,
            (_, Count::Repeated) => return listed(name, [text]),
            (_, Count::Listed) => return listed(name, text.split(',').map(str::trim)),
        };
        typed(name, value.unwrap_or_else(|| text.into()))
    }
}

/// `--cuts-supply` for `cuts_supply`.
pub fn flag_for(key: &str) -> String {
    format!("--{}", key.replace('_', "-"))
}

/// `--date "early May"`
pub fn as_flag(key: &str, text: &str) -> String {
    let quote = if text.contains(' ') { "\"" } else { "" };
    format!("{} {quote}{text}{quote}", flag_for(key))
}

/// The value of the flag that is named after `key`.
pub fn typed(key: &str, value: impl Into<Value>) -> Node {
    let value = value.into();
    let place = argument(&flag_for(key), &value.to_string()).place;
    entry(key, value, &place)
}

pub fn listed(key: &str, words: impl IntoIterator<Item = impl AsRef<str>>) -> Node {
    let items: Vec<Node> = words.into_iter().map(|word| typed(key, word.as_ref())).collect();
    entry(key, items, &Place::Nowhere)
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

/// A part for each step or thing. `row` is given a metric and the others of its subject.
pub fn sheet_by_subject(
    played: &dyn Played,
    row: impl Fn(&Metric, &[Metric]) -> Option<Item>,
) -> Answer {
    let mut sheet = Sheet::of(played.results());
    for own in played.scenario().metrics.chunk_by(|a, b| a.subject.id == b.subject.id) {
        let heading = capitalized(&own[0].subject.id.to_string().replace('_', " "));
        sheet.part(&heading, &own.iter().filter_map(|metric| row(metric, own)).collect::<Vec<_>>());
    }
    Answer { sheet, ..Answer::default() }
}

/// An answer for any scenario: the metrics that it chooses, or else its headlines.
pub fn headlines(_: Keys, played: &dyn Played) -> Result<Answer, Error> {
    let are_chosen = !played.scenario().filter.is_empty();
    Ok(sheet_by_subject(played, |metric, _| {
        let (label, name) = (metric.label.to_string(), &metric.name);
        let item = match (metric.kind, metric.topic) {
            _ if name.starts_with('.')
                || name.ends_with(".ran")
                || !(metric.headline || are_chosen) =>
            {
                return None;
            }
            (Kind::Chance, Topic::Risk) => Item::risk(label, name),
            (Kind::Chance, _) => Item::chance(label, name),
            (Kind::Amount, _) if metric.yes_no => Item::amount(label + " (times)", name),
            (Kind::Amount, _) => Item::amount(label, name),
        };
        Some(match metric.topic {
            Topic::Outcome | Topic::Question => item.clone().in_brief(item.label),
            Topic::Risk if !metric.subject.is_step => item,
            _ => item.if_ever(),
        })
    }))
}
