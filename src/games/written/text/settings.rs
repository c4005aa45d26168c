//! The values in declarations: settings with their kinds and defaults, and the faces of dice.

use super::declarations::File;
use super::rules::{Faces, Kind, Mark, Setting};
use crate::model::{Fault, Text, limits};
use crate::scenario::expression::lexer::Token;
use crate::scenario::expression::syntax::Name;
use crate::scenario::{Node, Value, Values, entry, key};

impl File<'_> {
    /// What follows its name: `: KIND = DEFAULT "meaning"`, any of which may be left out.
    pub fn setting(&mut self, name: Name, may_be_force: bool) -> Result<Setting, Fault> {
        let declared = self.take(":").then(|| self.kind(may_be_force)).transpose()?;
        let default = self.take("=").then(|| self.literal()).transpose()?;
        let list = || (Kind::List, Values::Custom("a list of whole numbers".into()));
        let (kind, values) = match (declared, default.as_ref().map(|node| &node.value)) {
            (Some((Kind::List, _)), _) | (None, Some(Value::List(_))) => list(),
            (Some(declared), _) => declared,
            (None, Some(Value::Flag(_))) => (Kind::Flag, Values::Flag),
            (None, Some(Value::Text(word))) => {
                let cure = format!(
                    "list the words that it may be: `{}: [{word}, other] = {word}`",
                    name.text
                );
                return Err(self.rules.fault(
                    &name.span,
                    format!("`{word}` is not a number"),
                    cure,
                ));
            }
            (None, Some(_)) => {
                (Kind::Number, Values::Integer(-limits::STRENGTH..=limits::STRENGTH))
            }
            (None, None) => (Kind::Number, Values::Integer(0..=limits::STRENGTH)),
        };
        let mut key =
            key(name.text.clone(), self.reader.quoted().unwrap_or_default()).takes(values);
        key = match kind {
            Kind::Force => key.names("forces"),
            Kind::List => key.list(),
            _ => key,
        };
        (key.required, key.default) = match default {
            Some(node) if kind == Kind::Force => {
                return Err(node.fault("a force has no default", "remove it"));
            }
            Some(node) => (
                false,
                Some(key.check(&Node {
                    place: node.place.clone(),
                    ..entry(&name.text, node.value, &node.place)
                })?),
            ),
            None => (true, None),
        };
        Ok(Setting { key, kind, span: name.span })
    }

    fn kind(&mut self, may_be_force: bool) -> Result<(Kind, Values), Fault> {
        if may_be_force && self.take("force") {
            return Ok((Kind::Force, Values::Custom("a force".into())));
        } else if self.take("list") {
            return Ok((Kind::List, Values::Entries));
        } else if self.take("[") {
            let words = self.listed("]", |file| {
                let span = file.reader.words.span();
                file.symbol().map(|_| Text::from(file.reader.text[span].to_owned()))
            })?;
            return match words.is_empty() {
                true => Err(self
                    .reader
                    .words
                    .fault("the list before this is empty", "name the words that it may be")),
                false => Ok((Kind::Word, Values::Words(words))),
            };
        } else if !self.is_at_number() {
            let cure = format!(
                "write {}a range such as `1 to 6`, words such as `[clear, woods]`, or `list`; for yes or no, just `= no`",
                if may_be_force { "`force`, " } else { "" }
            );
            return Err(self.reader.words.fault("this is no kind of value", cure));
        }
        let (start, from) = (self.reader.words.start(), self.number()?);
        self.expect("to", "NAME: 1 to 6")?;
        Ok((Kind::Number, Values::Integer(from..=self.up_from(start, from)?)))
    }

    /// The end of a range that begins at `start`.
    fn up_from(&mut self, start: usize, from: i64) -> Result<i64, Fault> {
        let to = self.number()?;
        let span = self.reader.words.span_since(start);
        let backwards =
            || self.rules.fault(&span, "this range runs backwards", "put the lower number first");
        (from <= to).then_some(to).ok_or_else(backwards)
    }

    fn is_at_number(&self) -> bool {
        let words = &self.reader.words;
        words.is_at("-") || words.is_at("+") || matches!(words.peek(), Some(Token::Number(_)))
    }

    fn number(&mut self) -> Result<i64, Fault> {
        let sign = if !self.take("+") && self.take("-") { -1 } else { 1 };
        let Some(&Token::Number(number @ ..=limits::VALUE)) = self.reader.words.peek() else {
            return Err(self
                .reader
                .words
                .fault("a whole number of at most a billion is needed here", "write one"));
        };
        self.reader.words.skip();
        Ok(sign * number)
    }

    fn symbol(&mut self) -> Result<String, Fault> {
        let word = self.reader.words.name()?.text;
        self.rules.words.extend((!self.rules.words.contains(&word)).then(|| word.clone()));
        Ok(word)
    }

    pub fn literal(&mut self) -> Result<Node, Fault> {
        let start = self.reader.words.start();
        let value: Value = if self.take("[") {
            let item = |file: &mut Self| {
                let place = file.rules.place(&file.reader.words.span());
                Ok(entry("", file.number()?, &place))
            };
            self.listed("]", item)?.into()
        } else if self.take("yes") || self.take("true") {
            true.into()
        } else if self.take("no") || self.take("false") {
            false.into()
        } else if self.reader.words.is_at_name() {
            self.reader.words.name()?.text.as_str().into()
        } else if let Some(text) = self.reader.quoted() {
            text.as_str().into()
        } else {
            self.number()?.into()
        };
        Ok(entry("", value, &self.rules.place(&self.reader.words.span_since(start))))
    }

    pub fn faces(&mut self, is_deck: bool) -> Result<Faces, Fault> {
        let name = self.claim("value", &["d"])?;
        let (example, things) = match is_deck {
            true => ("deck fate = [4 of 1 to 10, 2 of joker]", "cards"),
            false => ("die combat = [3 of blank, 2 of hit, hit + hit]", "faces"),
        };
        self.expect("=", example)?;
        self.expect("[", example)?;
        let kinds = self.listed("]", |file| file.kinds_of_face(example))?.concat();
        if !(1..=limits::FACES).contains(&kinds.iter().map(|(count, _)| count).sum()) {
            let cause = format!("`{}` must have from 1 to {} {things}", name.text, limits::FACES);
            return Err(self.rules.fault(&name.span, cause, format!("write it as `{example}`")));
        }
        self.reader.quoted();
        Ok(Faces { name, kinds: kinds.into_iter().filter(|(count, _)| *count > 0).collect() })
    }

    /// `2 of hit + surge`, or `4 of 1 to 10`. One too many stands for any that is over the limit.
    fn kinds_of_face(&mut self, example: &str) -> Result<Vec<(usize, Vec<Mark>)>, Fault> {
        let most = limits::FACES as i64 + 1;
        let count = if self.reader.words.is_ahead(1, "of") { self.number()?.min(most) } else { 1 };
        self.take("of");
        let mut marks = Vec::new();
        while marks.is_empty() || marks.len() < limits::MARKS && self.take("+") {
            if !self.is_at_number() {
                marks.push(Mark::Symbol(self.symbol()?));
                continue;
            }
            let (start, from) = (self.reader.words.start(), self.number()?);
            if marks.is_empty() && self.take("to") {
                let numbers = (from..=self.up_from(start, from)?).take(most as usize);
                return Ok(numbers.map(|own| (count as usize, vec![Mark::Number(own)])).collect());
            } else if self.reader.words.is_at_name() {
                let cure = format!(
                    "write `{from} of` for several faces, and `+` between the symbols of one: `{example}`"
                );
                return Err(self.reader.words.fault("a number and a symbol stand together", cure));
            }
            marks.push(Mark::Number(from));
        }
        Ok(vec![(count as usize, marks)])
    }
}
