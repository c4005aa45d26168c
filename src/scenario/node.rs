//! A TOML value that remembers where it was written, and reads itself leniently.

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::model::{Fault, Id, Place, canonical, grouped, same, suggest};

#[derive(Clone, Debug)]
pub enum Value {
    Text(Arc<str>),
    Integer(i64),
    Float(f64),
    Flag(bool),
    List(Arc<Vec<Node>>),
    Table(Arc<Vec<Node>>),
}

impl From<Vec<Node>> for Value {
    fn from(items: Vec<Node>) -> Self {
        Value::List(Arc::new(items))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Value::Text(text.into())
    }
}

impl From<i64> for Value {
    fn from(number: i64) -> Self {
        Value::Integer(number)
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Value::Flag(flag)
    }
}

/// The key that a value was given under. The items of a list share the list's.
#[derive(Debug)]
pub struct Key {
    pub written: String,
    pub canonical: String,
    pub place: Place,
}

impl Key {
    pub fn new(written: &str, place: Place) -> Arc<Key> {
        Arc::new(Key { written: written.to_owned(), canonical: canonical(written), place })
    }

    /// `outer.inner`, where `inner` is written.
    pub fn joined(&self, inner: &Key) -> Arc<Key> {
        let written = format!("{}.{}", self.written, inner.written);
        let canonical = format!("{}.{}", self.canonical, inner.canonical);
        Arc::new(Key { written, canonical, place: inner.place.clone() })
    }
}

#[derive(Clone, Debug)]
pub struct Node {
    pub key: Arc<Key>,
    pub place: Place,
    pub value: Value,
}

impl Node {
    /// The canonical spelling of its key.
    pub fn name(&self) -> &str {
        &self.key.canonical
    }

    /// Its key, where that names a thing.
    pub fn id(&self) -> Id {
        Id::new(&self.key.written)
    }

    /// Its key as a value, where the key is itself a name to look up.
    pub fn key_as_value(&self) -> Node {
        let (place, value) =
            (self.key.place.clone(), Value::Text(self.key.written.as_str().into()));
        Node { key: self.key.clone(), place, value }
    }

    /// A fault that points at the value.
    pub fn fault(&self, cause: impl Into<String>, cure: impl Into<String>) -> Fault {
        Fault::new(self.place.clone(), cause, cure)
    }

    /// A fault that points at the key.
    pub fn key_fault(&self, cause: impl Into<String>, cure: impl Into<String>) -> Fault {
        Fault::new(self.key.place.clone(), cause, cure)
    }

    /// The fault of being something other than `wanted`.
    pub fn mismatch(&self, wanted: &str, example: &str) -> Fault {
        let found = match &self.value {
            Value::List(_) => "a list".to_owned(),
            Value::Table(_) => "a table".to_owned(),
            _ => format!("`{self}`"),
        };
        let key = &self.key.written;
        self.fault(format!("`{key}` must be {wanted}, not {found}"), format!("write {example}"))
    }

    /// The entry `key`, given canonically, if this is a table that has it.
    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.value {
            Value::Table(entries) => entries.iter().find(|entry| entry.name() == key),
            _ => None,
        }
    }

    /// As [`Node::get`], for a dotted key.
    pub fn find(&self, key: &str) -> Option<&Node> {
        key.split('.').try_fold(self, |node, part| node.get(part))
    }

    /// A table's entries or a list's items, to change.
    pub fn inside(&mut self) -> &mut [Node] {
        match &mut self.value {
            Value::Table(nodes) | Value::List(nodes) => Arc::make_mut(nodes).as_mut_slice(),
            _ => &mut [],
        }
    }

    /// Whether it is a flag's value.
    pub fn is_argument(&self) -> bool {
        self.key.written.starts_with("--")
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// Neither a list nor a table.
    pub fn is_single(&self) -> bool {
        !matches!(self.value, Value::List(_) | Value::Table(_))
    }

    /// A table's entries, of which two may differ in case alone.
    pub fn written_entries(&self) -> Result<&[Node], Fault> {
        match &self.value {
            Value::Table(entries) => Ok(entries),
            _ => Err(self.mismatch("a table", "its keys under a [heading], or as { key = value }")),
        }
    }

    /// A table's entries, no two of them spellings of one name.
    pub fn entries(&self) -> Result<&[Node], Fault> {
        let entries = self.written_entries()?;
        let mut sorted: Vec<&Node> = entries.iter().collect();
        sorted.sort_by_key(|entry| entry.name());
        match sorted.windows(2).find(|pair| pair[0].name() == pair[1].name()) {
            Some([first, second]) => Err(second.key_fault(
                format!("`{}` and `{}` are the same name", first.key.written, second.key.written),
                "remove or rename one of them",
            )),
            _ => Ok(entries),
        }
    }

    /// A list's items. Anything else is a list of one.
    pub fn items(&self) -> &[Node] {
        match &self.value {
            Value::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Text, or a whole number as text.
    pub fn text(&self) -> Result<String, Fault> {
        match &self.value {
            Value::Text(text) => Ok(text.to_string()),
            Value::Integer(number) => Ok(number.to_string()),
            _ => Err(self.mismatch("text", "it between \"straight quotes\"")),
        }
    }

    /// The value as a whole number, in quotes or not.
    pub fn whole(&self) -> Option<i64> {
        match &self.value {
            Value::Integer(number) => Some(*number),
            Value::Float(number) => whole_float(*number),
            Value::Text(text) => whole_number(text),
            _ => None,
        }
    }

    pub fn integer(&self, range: RangeInclusive<i64>) -> Result<i64, Fault> {
        let (min, max) = (*range.start(), *range.end());
        let bounds = || format!("a whole number from {} to {}", grouped(min), grouped(max));
        let number = self.whole().ok_or_else(|| self.mismatch("a whole number", &bounds()))?;
        let problem = match number {
            _ if range.contains(&number) => return Ok(number),
            ..0 if min >= 0 => "cannot be negative".to_owned(),
            _ if number < min => format!("must be at least {}", grouped(min)),
            _ => format!("is over the limit of {}", grouped(max)),
        };
        let cause = format!("`{}` {problem}: it is {}", self.key.written, grouped(number));
        Err(self.fault(cause, format!("write {}", bounds())))
    }

    /// A finite number, and whether it was written with `%`.
    pub fn number(&self) -> Result<(f64, bool), Fault> {
        let read = match &self.value {
            Value::Integer(number) => Some((*number as f64, false)),
            Value::Float(number) => Some((*number, false)),
            Value::Text(text) => {
                let bare = text.trim().trim_end_matches('%');
                let number = bare.trim().replace('−', "-").parse().ok();
                number.map(|number| (number, text.contains('%')))
            }
            _ => None,
        };
        read.filter(|(number, _): &(f64, bool)| number.is_finite())
            .ok_or_else(|| self.mismatch("a number", "one such as 2.5, with a point for decimals"))
    }

    pub fn flag(&self) -> Result<bool, Fault> {
        let word = match &self.value {
            Value::Flag(flag) => return Ok(*flag),
            Value::Text(text) => canonical(text),
            _ => String::new(),
        };
        match word.as_str() {
            "true" | "yes" => Ok(true),
            "false" | "no" => Ok(false),
            _ => Err(self.mismatch("true or false", "true or false")),
        }
    }

    /// Which of `names` it is. `what` says what they are names of: "force".
    pub fn choice<S: AsRef<str>>(&self, what: &str, names: &[S]) -> Result<usize, Fault> {
        let text = self.text().map_err(|_| {
            self.mismatch("a name", &suggest("", names).replace("use one of", "one of"))
        })?;
        let find = |equal: fn(&str, &str) -> bool| {
            names.iter().position(|name| equal(name.as_ref(), &text))
        };
        find(|a, b| a == b)
            .or_else(|| find(same))
            .ok_or_else(|| self.fault(format!("unknown {what} `{text}`"), suggest(&text, names)))
    }

    /// The meaning of whichever of `words` it is.
    pub fn word<T: Copy>(&self, words: &[(&str, T)]) -> Result<T, Fault> {
        let names: Vec<&str> = words.iter().map(|&(name, _)| name).collect();
        Ok(words[self.choice(&format!("`{}` value", self.name()), &names)?].1)
    }
}

fn whole_float(number: f64) -> Option<i64> {
    (number.fract() == 0.0 && number.abs() < 9e15).then_some(number as i64)
}

/// Reads `12`, `+3`, `−2`, `1_000`, `1,000,000` and `1e7`. A comma anywhere but between
/// thousands may be a decimal one, and is not guessed at.
pub fn whole_number(text: &str) -> Option<i64> {
    let text = text.trim().replace('−', "-").replace('_', "");
    let mut groups = text.split(',').skip(1);
    if groups.any(|group| group.len() != 3 || !group.bytes().all(|b| b.is_ascii_digit())) {
        return None;
    }
    // `1.000` is a thousand to some and one to others.
    if text.split_once('.').is_some_and(|(_, decimals)| decimals == "000") {
        return None;
    }
    let text = text.replace(',', "");
    text.parse().ok().or_else(|| whole_float(text.parse().ok()?))
}

/// As TOML on one line, except that text on its own has no quotes.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inner = |node: &Node| match &node.value {
            Value::Text(text) => format!("{text:?}"),
            _ => node.to_string(),
        };
        match self {
            Value::Text(text) => f.write_str(text),
            Value::Integer(number) => number.fmt(f),
            Value::Float(number) => number.fmt(f),
            Value::Flag(flag) => flag.fmt(f),
            Value::List(items) => {
                write!(f, "[{}]", items.iter().map(inner).collect::<Vec<_>>().join(", "))
            }
            Value::Table(entries) => {
                let entry = |node: &Node| format!("{} = {}", node.key.written, inner(node));
                write!(f, "{{ {} }}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

impl fmt::Display for Node {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}
