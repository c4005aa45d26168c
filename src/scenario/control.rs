//! A question's input as things to tap, for the player's view.
//!
//! The page knows no game. It changes a piece's value, or adds, moves or removes a line, and joins
//! it all into the text that the input's flag would take.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use serde::Serialize;

use super::key_def::{KeyDef, Offers, Values};
use crate::model::limits;

/// The text of each input of a question. An empty one is not given.
pub type Inputs = BTreeMap<String, String>;

/// Its lines have commas between them.
#[derive(Default, Serialize)]
pub struct Control {
    pub lines: Vec<Line>,
    /// Those that can be added.
    pub more: Vec<Line>,
    /// What is taken if nothing is given, where that is only a guess.
    pub guess: Option<String>,
    /// Out of sight though it usually is, it matters here.
    #[serde(skip)]
    pub is_wanted: bool,
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Line {
    pub label: String,
    pub pieces: Vec<Piece>,
    /// It can be moved among its like, or removed.
    pub is_item: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct Piece {
    kind: Kind,
    label: String,
    value: String,
    /// What holds if it is left empty.
    usual: String,
    options: Vec<String>,
    range: Option<[i64; 2]>,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    /// Part of the text that is not shown.
    #[default]
    Fixed,
    Number,
    Flag,
    Choice,
    Text,
}

impl Control {
    pub fn of(piece: Piece) -> Control {
        Control {
            lines: vec![Line { is_item: false, ..Line::item("", [piece]) }],
            ..Control::default()
        }
    }
}

impl Line {
    pub fn item(label: &str, pieces: impl IntoIterator<Item = Piece>) -> Line {
        Line { label: label.into(), pieces: pieces.into_iter().collect(), is_item: true }
    }

    /// `3 infantry` or `2 tank attack=4`. `keys` are what may come before an `=`.
    pub fn counted(text: &str, keys: &[&KeyDef]) -> Line {
        let (mut names, mut pieces) = (Vec::new(), Vec::new());
        for (at, word) in text.split_whitespace().enumerate() {
            pieces.extend((at > 0).then(|| Piece::fixed(" ")));
            let rating = word
                .split_once('=')
                .and_then(|(name, value)| Some((keys.iter().find(|key| key.name == name)?, value)));
            match rating {
                Some((key, value)) => pieces.extend([
                    Piece::fixed(&format!("{}=", key.name)),
                    Piece::of(key, value).labelled(&key.name),
                ]),
                None if at == 0 && word.parse::<u16>().is_ok() => {
                    pieces.push(Piece::number(word, 0..=limits::STRENGTH))
                }
                None => {
                    names.push(word);
                    pieces.push(Piece::fixed(word));
                }
            }
        }
        let name = if names.is_empty() { "A unit".into() } else { names.join(" ") };
        Line::item(&name.replace('_', " "), pieces)
    }
}

impl Piece {
    pub fn fixed(value: &str) -> Piece {
        Piece { value: value.into(), ..Piece::default() }
    }

    pub fn text(value: &str) -> Piece {
        Piece { kind: Kind::Text, ..Piece::fixed(value) }
    }

    /// Text that is no number stays as it is, to be mended by hand.
    pub fn number(value: &str, range: RangeInclusive<i64>) -> Piece {
        let is_number = value.is_empty() || value.parse().is_ok_and(f64::is_finite);
        let kind = if is_number { Kind::Number } else { Kind::Text };
        Piece { kind, range: Some([*range.start(), *range.end()]), ..Piece::fixed(value) }
    }

    pub fn choice(value: &str, options: impl IntoIterator<Item = impl ToString>) -> Piece {
        let options = options.into_iter().map(|own| own.to_string()).collect();
        Piece { kind: Kind::Choice, options, ..Piece::fixed(value) }
    }

    /// As the key's type has it.
    pub fn of(key: &KeyDef, value: &str) -> Piece {
        let piece = match (&key.values, &key.offers) {
            (Values::Flag, _) if ["", "true", "false"].contains(&value) => {
                Piece { kind: Kind::Flag, ..Piece::fixed(value) }
            }
            (Values::Integer(range), _) => Piece::number(value, range.clone()),
            (Values::Words(words), _) => Piece::choice(value, words),
            (_, Offers::Words(words)) => Piece::choice(value, *words),
            _ => Piece::text(value),
        };
        piece.or(&key.default.as_ref().map(ToString::to_string).unwrap_or_default())
    }

    pub fn or(self, usual: &str) -> Piece {
        Piece { usual: usual.into(), ..self }
    }

    pub fn labelled(self, label: &str) -> Piece {
        Piece { label: label.replace('_', " "), ..self }
    }
}
