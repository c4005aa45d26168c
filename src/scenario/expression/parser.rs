//! Words to an expression's syntax. From loosest to tightest: `if`, `or`, `and`, `not`,
//! comparisons, `to`, `+ -`, `* /`, a sign, dice, and a single value.

use super::lexer::Token;
use super::operator::{Operator, Rounding};
use super::syntax::{Again, Choosing, LookUp, Name, Over, Phrase, Roll, RollAgain, Span, Syntax};
use super::words::{Words, is_die};
use crate::model::{Fault, limits};

type Parsed = Result<Syntax, Fault>;

const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("=", [false, true, false]),
    ("!=", [true, false, true]),
    ("<", [true, false, false]),
    ("<=", [true, true, false]),
    (">", [false, false, true]),
    (">=", [false, true, true]),
];

impl Words<'_> {
    /// An expression that takes up all of the words.
    pub fn whole(&mut self) -> Parsed {
        let expression = self.expression()?;
        match self.peek() {
            None => Ok(expression),
            _ if self.is_at(")") => Err(self.fault("this bracket was never opened", "remove it")),
            _ => {
                Err(self
                    .fault("an operator is missing before this", "add one, such as `and` or `+`"))
            }
        }
    }

    /// With any `where` and `by` that follow it.
    pub fn expression(&mut self) -> Parsed {
        let (start, things) = (self.start(), self.plain()?);
        if !self.is_at("where") && !self.is_at("by") {
            return Ok(things);
        }
        let choosing = self.choosing()?;
        Ok(self.since(start, Phrase::Chosen(things.into(), choosing.into())))
    }

    /// Without them.
    pub fn plain(&mut self) -> Parsed {
        self.chain("or", Self::and, Operator::Or)
    }

    pub fn choosing(&mut self) -> Result<Choosing, Fault> {
        let mut choosing = Choosing { condition: self.after("where", Self::plain)?, ranks: vec![] };
        while self.take("by") {
            let (start, is_lowest) = (self.start(), self.take("lowest"));
            if !is_lowest {
                self.expect("highest", "write `by highest` or `by lowest`, and then a number")?;
            }
            let rank = self.sum()?;
            let negative = |rank| self.since(start, Phrase::Apply(Operator::Negative, vec![rank]));
            choosing.ranks.push(if is_lowest { negative(rank) } else { rank });
        }
        Ok(choosing)
    }

    /// What follows `for`.
    pub fn over(&mut self) -> Result<Over, Fault> {
        if !self.is_ahead(1, "in") {
            self.take("each");
        }
        let mut names = vec![self.name()?];
        while self.take(",") {
            names.push(self.name()?);
        }
        self.expect("in", "write it as `for unit in attacker`")?;
        Ok(Over { names, things: self.range()?, choosing: self.choosing()? })
    }

    fn since(&self, start: usize, phrase: Phrase) -> Syntax {
        Syntax { span: self.span_since(start), phrase }
    }

    fn apply(&self, start: usize, operator: Operator, parts: Vec<Syntax>) -> Syntax {
        self.since(start, Phrase::Apply(operator, parts))
    }

    fn after(
        &mut self,
        word: &str,
        part: fn(&mut Self) -> Parsed,
    ) -> Result<Option<Syntax>, Fault> {
        self.take(word).then(|| part(self)).transpose()
    }

    /// Counts one more level, until the caller puts `depth` back.
    fn descend(&mut self) -> Result<(), Fault> {
        if self.depth == limits::EXPRESSION_DEPTH {
            let cause = format!("the expression is over the limit of {} levels deep", self.depth);
            let cure = "use fewer brackets, signs and `not`s inside one another";
            return Err(self.fault(cause, cure));
        }
        self.depth += 1;
        Ok(())
    }

    fn deeper(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        let depth = self.depth;
        let parsed = self.descend().and_then(|()| inner(self));
        self.depth = depth;
        parsed
    }

    fn chain(&mut self, sign: &str, part: fn(&mut Self) -> Parsed, join: Operator) -> Parsed {
        let (start, mut parts) = (self.start(), vec![part(self)?]);
        // A minus stays, to be read as the next term's sign.
        while self.take(sign) || (sign == "+" && self.is_at("-")) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { self.apply(start, join, parts) })
    }

    fn and(&mut self) -> Parsed {
        self.chain("and", Self::not, Operator::And)
    }

    fn not(&mut self) -> Parsed {
        let start = self.start();
        if self.take("not") {
            let inner = self.deeper(Self::not)?;
            return Ok(self.apply(start, Operator::Not, vec![inner]));
        }
        let left = self.range()?;
        if self.is_at("is") && matches!(self.ahead(1), Some(Token::Number(_))) {
            return Err(self.fault("`is` does not take a number", "write `=`"));
        } else if self.take("is") {
            let (is_denied, kind) = (self.take("not"), self.name()?);
            let test = self.since(start, Phrase::Is(left.into(), kind));
            return Ok(if is_denied { self.apply(start, Operator::Not, vec![test]) } else { test });
        }
        let is_denied = self.is_ahead(1, "in") && self.take("not");
        if self.take("in") {
            let within = self.range()?;
            let test = self.since(start, Phrase::In([left, within].into()));
            return Ok(if is_denied { self.apply(start, Operator::Not, vec![test]) } else { test });
        }
        let Some(holds) = self.comparison() else { return Ok(left) };
        self.skip();
        let right = self.range()?;
        if self.comparison().is_some() {
            return Err(self.fault("comparisons cannot be chained", "join two of them with `and`"));
        }
        Ok(self.apply(start, Operator::Compare(holds), vec![left, right]))
    }

    fn comparison(&self) -> Option<[bool; 3]> {
        COMPARISONS.iter().find(|(sign, _)| self.is_at(sign)).map(|&(_, holds)| holds)
    }

    pub fn range(&mut self) -> Parsed {
        let (start, from) = (self.start(), self.sum()?);
        let falls = self.is_ahead(1, "to") && self.take("down");
        let Some(to) = self.after("to", Self::sum)? else { return Ok(from) };
        Ok(self.since(start, Phrase::Range { ends: [from, to].into(), falls }))
    }

    fn sum(&mut self) -> Parsed {
        self.chain("+", Self::product, Operator::Sum)
    }

    /// A minus before the first term applies after any rounding, so `a - b / 2` takes away `b / 2`.
    fn product(&mut self) -> Parsed {
        let (start, depth) = (self.start(), self.depth);
        if self.take("-") {
            let mut inner = self.deeper(Self::product)?;
            let negated = match &mut inner.phrase {
                Phrase::Apply(Operator::Product, parts)
                    if parts[0].span.start == inner.span.start =>
                {
                    &mut parts[0]
                }
                _ => &mut inner,
            };
            *negated = self.apply(start, Operator::Negative, vec![negated.clone()]);
            return Ok(self.since(start, inner.phrase));
        }
        let mut value = self.chain("*", Self::signed, Operator::Product)?;
        while self.is_at("/") || self.is_at("*") {
            self.descend()?;
            let (sign, is_division) = (self.span(), self.is_at("/"));
            self.skip();
            let parts = vec![value, self.signed()?];
            let operator = if is_division {
                Operator::Divide(self.rounding(sign)?)
            } else {
                Operator::Product
            };
            value = self.apply(start, operator, parts);
        }
        self.depth = depth;
        Ok(value)
    }

    fn rounding(&mut self, sign: Span) -> Result<Rounding, Fault> {
        let ways = [("down", Rounding::Down), ("up", Rounding::Up), ("nearest", Rounding::Nearest)];
        let way = self.take("rounded").then(|| {
            self.take("to");
            ways.into_iter().find(|(word, _)| self.take(word))
        });
        way.flatten().map(|(_, rounding)| rounding).ok_or_else(|| {
            let cure = "follow it with `rounded down`, `rounded up` or `rounded to nearest`, as \
                        in `a / 2 rounded up`";
            self.fault_at(&sign, "a division must say how it rounds", cure)
        })
    }

    fn signed(&mut self) -> Parsed {
        let start = self.start();
        if self.take("-") {
            let inner = self.deeper(Self::signed)?;
            Ok(self.apply(start, Operator::Negative, vec![inner]))
        } else if self.is_at("if") {
            self.deeper(Self::choice)
        } else if self.is_at("look") && self.is_ahead(1, "up") {
            self.deeper(Self::look_up)
        } else if self.is_at("draw") && self.begins_value(1) {
            self.skip();
            let count = self.value()?;
            self.expect("from", "write it as `draw 3 from DECK`, with brackets around a sum")?;
            let deck = self.value()?;
            Ok(self.since(start, Phrase::Draw([count, deck].into())))
        } else {
            self.dice()
        }
    }

    fn choice(&mut self) -> Parsed {
        const CURE: &str = "as a value, write it whole: `if CONDITION then A else B`";
        let (start, is_term, mut parts) = (self.start(), self.follows_sign(), Vec::new());
        for word in ["if", "then", "else"] {
            self.expect(word, CURE)?;
            parts.push(self.plain()?);
        }
        let is_open_if = |own: &Syntax| {
            matches!(own.phrase, Phrase::Apply(Operator::If, _)) && !self.is_bracketed(&own.span)
        };
        if let Phrase::Apply(Operator::Sum, terms) = &parts[2].phrase
            && !self.is_bracketed(&parts[2].span)
            && (is_term || terms.iter().any(is_open_if))
        {
            let cause = "it is not clear whether all of this belongs to the `else`";
            return Err(self.fault_at(
                &parts[2].span,
                cause,
                "put each `if ... else ...` in brackets",
            ));
        }
        Ok(self.apply(start, Operator::If, parts))
    }

    fn look_up(&mut self) -> Parsed {
        const CURE: &str = "write it as `look up TABLE column A against B shift S row R`; \
                            `against` and `shift` may be left out";
        let start = self.start();
        self.skip();
        self.skip();
        let table = self.value()?;
        self.expect("column", CURE)?;
        let column = self.sum()?;
        let (against, shift) = (self.after("against", Self::sum)?, self.after("shift", Self::sum)?);
        self.expect("row", CURE)?;
        let (row, part) = (self.sum()?, self.after("part", Self::value)?);
        let look_up = LookUp { table, column, against, shift, row, part };
        Ok(self.since(start, Phrase::LookUp(look_up.into())))
    }

    /// `d6`, `3d6`, `roll n combat reroll blank`; or any other single value.
    fn dice(&mut self) -> Parsed {
        let start = self.start();
        let is_roll = self.is_at("roll") && self.begins_value(1) && self.take("roll");
        let first = self.value()?;
        let names_die = match self.peek() {
            Some(Token::Word(word)) if is_roll => word != "(" && self.begins_value(0),
            Some(Token::Word(word)) => is_die(word) || word == "d" && self.is_ahead(1, "("),
            _ => false,
        };
        let (count, die) = if names_die { (Some(first), self.value()?) } else { (None, first) };
        let mut repeats = Vec::new();
        let ways =
            [("reroll", Again::Reroll), ("explode", Again::Explode), ("extra", Again::Extra)];
        while let Some((_, how)) = ways.into_iter().find(|(word, _)| self.take(word)) {
            self.take("on");
            let (at, from) = (self.start(), self.value()?);
            let faces = match self.after("to", Self::value)? {
                Some(to) => self.since(at, Phrase::Range { ends: [from, to].into(), falls: false }),
                None => from,
            };
            let once = Syntax { span: self.span(), phrase: Phrase::Number(1) };
            let limit =
                if self.take("once") { Some(once) } else { self.after("limit", Self::value)? };
            repeats.push(RollAgain { how, faces, limit });
        }
        if !is_roll && count.is_none() && repeats.is_empty() {
            return Ok(die);
        }
        if let Phrase::Name(name) = &die.phrase {
            self.rolled.insert(name.clone());
        }
        Ok(self.since(start, Phrase::Roll(Roll { count, die, repeats }.into())))
    }

    /// With any `.name` and `[place]` that follow it.
    pub fn value(&mut self) -> Parsed {
        let (start, depth, mut value) = (self.start(), self.depth, self.single()?);
        while self.is_at(".") || self.is_at("[") {
            self.descend()?;
            let phrase = if self.take(".") {
                Phrase::Field(value.into(), self.name()?)
            } else {
                Phrase::Item([value, self.bracketed("]")?].into())
            };
            value = self.since(start, phrase);
        }
        self.depth = depth;
        Ok(value)
    }

    fn single(&mut self) -> Parsed {
        let start = self.start();
        let phrase = match self.peek().cloned() {
            _ if self.is_at("(") => return self.bracketed(")"),
            _ if self.is_at("[") => {
                let items = self.listed("]")?;
                return Ok(self.since(start, Phrase::List(items)));
            }
            Some(Token::Number(number)) => Phrase::Number(number),
            Some(Token::Metric(index)) => Phrase::Metric(index),
            Some(Token::Text(text)) => Phrase::Text(text),
            Some(Token::Word(word)) if matches!(&*word, "true" | "yes" | "false" | "no") => {
                Phrase::Flag(matches!(&*word, "true" | "yes"))
            }
            Some(Token::Word(_)) if self.is_at_name() => {
                let name = self.name()?;
                let phrase =
                    if self.is_at("(") { self.call(name)? } else { Phrase::Name(name.text) };
                return Ok(self.since(start, phrase));
            }
            Some(Token::Word(word)) => {
                let cure = format!("put {} here", self.wanted);
                return Err(self.fault(format!("`{word}` is out of place"), cure));
            }
            None | Some(Token::EndOfLine) => {
                let cure = format!("end it with {}", self.wanted);
                return Err(self.fault("the expression ends too soon", cure));
            }
        };
        self.skip();
        Ok(self.since(start, phrase))
    }

    fn call(&mut self, name: Name) -> Result<Phrase, Fault> {
        let parts = self.listed(")")?;
        let (operator, fits, example) = match &*name.text {
            "min" => (Operator::Min, parts.len() > 1, "min(a, b)`; or for dice, `lowest(3d6)"),
            "max" => (Operator::Max, parts.len() > 1, "max(a, b)`; or for dice, `highest(3d6)"),
            "abs" => (Operator::Abs, parts.len() == 1, "abs(a)"),
            _ => return Ok(Phrase::Call(name, parts)),
        };
        let cause = format!("`{}` is given the wrong number of values", name.text);
        let fault = || self.fault_at(&name.span, cause, format!("write it as `{example}`"));
        fits.then_some(Phrase::Apply(operator, parts)).ok_or_else(fault)
    }

    fn bracketed(&mut self, closing: &str) -> Parsed {
        let opening = self.span();
        let mut parts = self.listed(closing)?;
        let cause = "these brackets must hold one value";
        let fault = || self.fault_at(&opening, cause, "put one between them, with no comma");
        let only = parts.pop().filter(|_| parts.is_empty()).ok_or_else(fault)?;
        Ok(Syntax { span: self.span_since(opening.start), ..only })
    }

    /// From an opening bracket to its `closing` one.
    fn listed(&mut self, closing: &str) -> Result<Vec<Syntax>, Fault> {
        let (opening, mut parts) = (self.span(), Vec::new());
        self.skip();
        while !self.take(closing) {
            if self.peek().is_none() {
                let cure = format!("add `{closing}`");
                return Err(self.fault_at(&opening, "this bracket is never closed", cure));
            }
            parts.push(self.deeper(Self::each)?);
            if !self.take(",") && !self.is_at(closing) && self.peek().is_some() {
                let cause = format!("an operator or `{closing}` is missing before this");
                return Err(self.fault(cause, "add one"));
            }
        }
        Ok(parts)
    }

    fn each(&mut self) -> Parsed {
        let (start, value) = (self.start(), self.expression()?);
        if !self.take("for") {
            return Ok(value);
        }
        let over = self.over()?;
        Ok(self.since(start, Phrase::Each(value.into(), over.into())))
    }
}
