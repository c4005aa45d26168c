//! The lines of a step or a rule.

use super::lexer;
use super::rules::{Order, Sentence, Uses};
use crate::model::{Fault, Place, limits, line_around, nearest};
use crate::scenario::expression::Words;
use crate::scenario::expression::lexer::Token;
use crate::scenario::expression::syntax::{Phrase, Span, Syntax};

pub const VALUE: &str = "a number, a name or dice";
const VERBS: [&str; 14] = [
    "let", "if", "repeat", "for", "at once", "count", "report", "say", "stop", "return", "remove",
    "shuffle", "end", "else",
];

pub struct Reader<'a> {
    pub words: Words<'a>,
    pub text: &'a str,
    pub place: &'a Place,
    /// Of the routine being read.
    pub uses: Uses,
    /// Once there is a choice: the names in lists of options. Any that names nothing else is a word.
    pub options: Option<Vec<String>>,
    depth: usize,
    /// The first block of the routine whose `end` stands further left than it does.
    suspect: Option<Span>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, place: &'a Place, tokens: Vec<(Token, Span)>) -> Self {
        let words = Words::new(text, place, tokens, VALUE);
        Reader { words, text, place, uses: Uses::default(), options: None, depth: 0, suspect: None }
    }

    pub fn take_uses(&mut self) -> Uses {
        Uses { rolled: std::mem::take(&mut self.words.rolled), ..std::mem::take(&mut self.uses) }
    }

    pub fn is_at_end_of_line(&self) -> bool {
        matches!(self.words.peek(), None | Some(Token::EndOfLine))
    }

    pub fn end_line(&mut self) -> Result<(), Fault> {
        if self.is_at_end_of_line() {
            self.words.skip();
            return Ok(());
        }
        let cure = match self.words.peek() {
            _ if self.words.is_at(":") => "remove it: a block needs only its `end`",
            _ if self.words.is_at("end") => "an `if` on one line needs no `end`",
            _ if self.words.is_at("for") => {
                "put it in a function, as `sum(unit.cost for unit in attacker)`"
            }
            Some(Token::Word(word)) if self.words.is_at_name() => {
                let following =
                    ["reroll", "explode", "extra", "limit", "where", "until", "times", "else"];
                if let Some(meant) = nearest(word, &following).filter(|meant| meant != word) {
                    return Err(self.words.fault(
                        "the line should end before this",
                        format!("did you mean `{meant}`?"),
                    ));
                }
                "add the operator that is missing, or `roll` before a number of named dice"
            }
            _ => "add the operator that is missing, or begin a new line",
        };
        Err(self.words.fault("the line should end before this", cure))
    }

    /// Any text in quotes.
    pub fn quoted(&mut self) -> Option<String> {
        let Some(Token::Text(text)) = self.words.peek().cloned() else { return None };
        self.words.skip();
        Some(text)
    }

    /// From the end of the line that `opening` begins, up to its `end` or an `else`.
    fn lines(&mut self, opening: &Span) -> Result<Vec<Sentence>, Fault> {
        self.end_line()?;
        let mut body = Vec::new();
        while !self.words.is_at("end") && !self.words.is_at("else") {
            let declares = ["step", "rule"].iter().any(|word| self.words.is_at(word));
            if self.words.peek().is_none() || declares && self.words.begins_value(1) {
                let span = self.suspect.as_ref().unwrap_or(opening);
                let cause = format!("this `{}` has no `end`", &self.text[span.clone()]);
                return Err(self.words.fault_at(span, cause, "add `end` after its last line"));
            }
            body.push(self.sentence()?);
            self.end_line()?;
        }
        Ok(body)
    }

    /// As [`Reader::lines`], with the `end`.
    pub fn block(&mut self, opening: &Span) -> Result<Vec<Sentence>, Fault> {
        let body = self.lines(opening)?;
        self.close(opening).map(|()| body)
    }

    fn close(&mut self, opening: &Span) -> Result<(), Fault> {
        if self.words.is_at("else") {
            let cure = "after `if A then B`, keep `else` on the same line; or put B on a line of \
                        its own, and close with `end`";
            return Err(self.words.fault("this `else` belongs to no `if`", cure));
        }
        let column = |at: usize| at - line_around(self.text, at).start;
        if self.depth == 0 {
            self.suspect = None;
        } else if column(self.words.start()) < column(opening.start) {
            self.suspect.get_or_insert(opening.clone());
        }
        self.words.skip();
        Ok(())
    }

    fn sentence(&mut self) -> Result<Sentence, Fault> {
        let first = self.words.span();
        let order = self.deeper(|reader| reader.order(&first))?;
        let span = self.words.span_since(first.start);
        let end = span.end.min(line_around(self.text, span.start).end);
        Ok(Sentence { span: span.start..end, order })
    }

    fn deeper(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<Order, Fault>,
    ) -> Result<Order, Fault> {
        if self.depth == limits::BLOCK_DEPTH {
            let cause = format!("blocks are over the limit of {} deep", self.depth);
            return Err(self
                .words
                .fault(cause, "move the inner ones to a `rule`; each `else if` counts as one"));
        }
        self.depth += 1;
        let order = read(self)?;
        self.depth -= 1;
        Ok(order)
    }

    /// Takes a word that begins a sentence, unless it is being used as a name.
    fn verb(&mut self, word: &str) -> bool {
        let is_name =
            ["=", "+=", "-=", ".", "loses"].iter().any(|next| self.words.is_ahead(1, next));
        !is_name && self.words.take(word)
    }

    fn order(&mut self, first: &Span) -> Result<Order, Fault> {
        Ok(if self.verb("let") {
            let name = self.words.name()?;
            self.words.expect("=", "write it as `let hits = 2`")?;
            Order::Let(name, self.words.expression()?)
        } else if self.words.take("if") {
            self.branch(first)?
        } else if self.verb("repeat") {
            self.repeat(first)?
        } else if self.words.take("for") {
            Order::For(self.words.over()?, self.block(first)?)
        } else if self.words.is_ahead(1, "once") && self.verb("at") {
            self.words.skip();
            Order::AtOnce(self.block(&self.words.span_since(first.start))?)
        } else if self.verb("count") {
            self.report(false)?
        } else if self.verb("report") {
            self.report(true)?
        } else if self.verb("say") {
            self.say()?
        } else if self.verb("stop") {
            Order::Stop
        } else if self.verb("return") {
            self.uses.returns += 1;
            Order::Return(self.words.expression()?)
        } else if self.verb("remove") {
            Order::Remove(self.words.expression()?)
        } else if self.verb("shuffle") {
            Order::Shuffle(self.words.value()?)
        } else {
            self.plain_order()?
        })
    }

    fn branch(&mut self, opening: &Span) -> Result<Order, Fault> {
        let condition = self.words.plain()?;
        if self.words.take("then") && !self.is_at_end_of_line() {
            let then = vec![self.sentence()?];
            let otherwise = self.words.take("else").then(|| self.sentence()).transpose()?;
            return Ok(Order::If(condition, then, Vec::from_iter(otherwise)));
        } else if !self.is_at_end_of_line() && !self.words.is_at(":") {
            self.words.expect("then", "write `if A then B`, or put B on the next line")?;
        }
        let then = self.lines(opening)?;
        let otherwise = if !self.words.take("else") {
            self.close(opening).map(|()| Vec::new())?
        } else if self.words.take("if") {
            let (span, order) = (self.words.span(), self.deeper(|own| own.branch(opening))?);
            vec![Sentence { span, order }]
        } else {
            self.block(opening)?
        };
        Ok(Order::If(condition, then, otherwise))
    }

    fn repeat(&mut self, opening: &Span) -> Result<Order, Fault> {
        const CURE: &str =
            "write `repeat 3 times`, `repeat until CONDITION`, or `repeat 3 times until CONDITION`";
        let mut times = None;
        if !self.words.is_at("until") && !self.is_at_end_of_line() {
            times = Some(self.words.plain()?);
            self.words.expect("times", CURE)?;
            if self.words.take(",") | self.words.take("or") && !self.words.is_at("until") {
                self.words.expect("until", CURE)?;
            }
        }
        let until = self.words.take("until").then(|| self.words.plain()).transpose()?;
        Ok(Order::Repeat { times, until, body: self.block(opening)? })
    }

    fn report(&mut self, has_value: bool) -> Result<Order, Fault> {
        let name = self.words.name()?;
        self.uses.metrics.insert(name.text.clone());
        let value = has_value.then(|| {
            self.words.expect("=", "write it as `report NAME = VALUE`")?;
            self.words.plain()
        });
        Ok(Order::Report { name, value: value.transpose()?, label: self.quoted() })
    }

    fn say(&mut self) -> Result<Order, Fault> {
        let span = self.words.span();
        if self.quoted().is_none() {
            let cure = "write it as `say \"{attacker} scores {hits}\"`";
            return Err(self.words.fault("`say` takes a text in quotes", cure));
        }
        let (mut pieces, mut at, end) = (Vec::new(), span.start + 1, span.end - 1);
        while let Some(open) = self.text[at..end].find('{').map(|open| at + open) {
            let close = self.text[open..end].find('}').map(|close| open + close);
            let close = close.filter(|&close| !self.text[open + 1..close].trim().is_empty());
            let close = close.ok_or_else(|| {
                let cause = "this `{` has no value and `}` after it";
                self.words.fault_at(&(open..open + 1), cause, "write it as `{hits}`")
            })?;
            let tokens = lexer::within(self.text, open + 1..close, self.place)?;
            let value = Words::new(self.text, self.place, tokens, VALUE).whole()?;
            pieces.push((self.text[at..open].into(), Some(value)));
            at = close + 1;
        }
        pieces.push((self.text[at..end].into(), None));
        Ok(Order::Say(pieces))
    }

    fn choice(&mut self, force: Syntax) -> Result<Order, Fault> {
        if !self.words.is_ahead(1, "in") && !self.words.is_ahead(1, ",") {
            let cure = "write it as `attacker chooses plan in [stay, leave]`";
            return Err(self.words.fault("a choice needs a name, `in`, and its options", cure));
        }
        let (over, options) = (self.words.over()?, self.options.get_or_insert_default());
        if let Phrase::List(items) = &over.things.phrase {
            for item in items {
                let Phrase::Name(name) = &item.phrase else { continue };
                options.push(name.clone());
            }
        }
        Ok(Order::Chooses(force, over))
    }

    /// One that begins with what it concerns.
    fn plain_order(&mut self) -> Result<Order, Fault> {
        let target = self.words.value()?;
        let signs = [("=", None), ("+=", Some(1)), ("-=", Some(-1))];
        if let Some((_, sign)) = signs.into_iter().find(|(sign, _)| self.words.take(sign)) {
            match &target.phrase {
                Phrase::Name(name) => {
                    self.uses.changed.insert(name.clone());
                    self.uses.added_to.extend(sign.map(|_| name.clone()));
                }
                Phrase::Field(_, field) => drop(self.uses.fields.insert(field.text.clone())),
                _ => {}
            }
            return Ok(Order::Change { target, sign, value: self.words.expression()? });
        } else if self.words.take("loses") {
            let count = self.words.plain()?;
            return Ok(Order::Loses { force: target, count, choosing: self.words.choosing()? });
        } else if self.words.take("wants") {
            return Ok(Order::Wants(target, self.words.plain()?));
        } else if self.words.take("chooses") {
            return self.choice(target);
        }
        match target {
            Syntax { phrase: Phrase::Call(name, values), .. } if !self.words.is_at_name() => {
                self.uses.rules.insert(name.text.clone());
                Ok(Order::Follow(name, values))
            }
            Syntax { span, .. } => {
                let next = self.words.span();
                let meant = match &self.text[span.clone()] {
                    "while" => Some("repeat until".into()),
                    "break" => Some("stop".into()),
                    "otherwise" => Some("else".into()),
                    "elif" | "elseif" => Some("else if".into()),
                    word => nearest(&self.text[next], &["loses", "chooses", "wants"])
                        .or_else(|| nearest(word, &VERBS)),
                };
                let cure = meant.map_or_else(
                    || {
                        format!(
                            "follow it with `=`, `+=`, `-=`, `loses`, `chooses` or `wants`; or begin with one of: {}",
                            VERBS.join(", ")
                        )
                    },
                    |word| format!("did you mean `{word}`?"),
                );
                Err(self.words.fault_at(&span, "this line does not say what to do", cure))
            }
        }
    }
}
