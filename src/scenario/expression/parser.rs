//! An expression's words to its tree. From loosest to tightest: `or`, `and`, `not`,
//! comparisons, `+ -`, `*`, a sign.

use std::cmp::Ordering;
use std::ops::Range;

use super::Expression;
use super::lexer::{Token, tokens};
use crate::model::{Fault, Kind, Place, Plan, Scale, Topic, limits};

type Parsed = Result<Expression, Fault>;

pub fn parse(text: &str, place: &Place, plan: &Plan) -> Parsed {
    let mut parser =
        Parser { text, place, plan, tokens: tokens(text, place, plan)?, at: 0, depth: 0 };
    let expression = parser.or()?;
    match parser.peek() {
        None => Ok(expression),
        Some(Token::Sign(")")) => Err(parser.fault("this bracket was never opened", "remove it")),
        Some(_) => {
            Err(parser.fault("an operator is missing before this", "add one, such as `and` or `+`"))
        }
    }
}

struct Parser<'a> {
    text: &'a str,
    place: &'a Place,
    plan: &'a Plan,
    tokens: Vec<(Token, Range<usize>)>,
    at: usize,
    depth: usize,
}

impl Parser<'_> {
    fn peek(&self) -> Option<Token> {
        self.tokens.get(self.at).map(|(token, _)| *token)
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let found = self.peek() == Some(Token::Sign(sign));
        self.at += usize::from(found);
        found
    }

    /// A fault at the next word, or at the last if there is none.
    fn fault(&self, cause: impl Into<String>, cure: &str) -> Fault {
        let word = self.tokens.get(self.at).or(self.tokens.last());
        let place = self.place.within(self.text, word.map_or(0..0, |(_, span)| span.clone()));
        Fault::new(place, cause, cure)
    }

    fn deeper(&mut self, inner: fn(&mut Self) -> Parsed) -> Parsed {
        if self.depth == limits::EXPRESSION_DEPTH {
            let cause = format!("the expression is over the limit of {} levels deep", self.depth);
            return Err(
                self.fault(cause, "use fewer brackets, signs and `not`s inside one another")
            );
        }
        self.depth += 1;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    fn chain(
        &mut self,
        sign: &'static str,
        part: fn(&mut Self) -> Parsed,
        join: fn(Vec<Expression>) -> Expression,
    ) -> Parsed {
        let mut parts = vec![part(self)?];
        // A minus stays, to be read as the next term's sign.
        while self.take(sign) || (sign == "+" && self.peek() == Some(Token::Sign("-"))) {
            parts.push(part(self)?);
        }
        Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
    }

    fn or(&mut self) -> Parsed {
        self.chain("or", Self::and, Expression::Or)
    }

    fn and(&mut self) -> Parsed {
        self.chain("and", Self::not, Expression::And)
    }

    fn not(&mut self) -> Parsed {
        if self.take("not") {
            return Ok(Expression::Not(self.deeper(Self::not)?.into()));
        }
        let left = self.sum()?;
        let Some(holds) = self.comparison() else { return Ok(left) };
        self.at += 1;
        let right = self.sum()?;
        if self.comparison().is_some() {
            return Err(self.fault("comparisons cannot be chained", "join two of them with `and`"));
        }
        Ok(Expression::Compare(Box::new([left, right]), holds))
    }

    fn comparison(&self) -> Option<fn(Ordering) -> bool> {
        Some(match self.peek()? {
            Token::Sign("=") => Ordering::is_eq,
            Token::Sign("!=") => Ordering::is_ne,
            Token::Sign("<") => Ordering::is_lt,
            Token::Sign("<=") => Ordering::is_le,
            Token::Sign(">") => Ordering::is_gt,
            Token::Sign(">=") => Ordering::is_ge,
            _ => return None,
        })
    }

    fn sum(&mut self) -> Parsed {
        self.chain("+", Self::product, Expression::Sum)
    }

    fn product(&mut self) -> Parsed {
        self.chain("*", Self::value, Expression::Product)
    }

    fn value(&mut self) -> Parsed {
        const CURE: &str = "put a metric or a number here";
        let start = self.at;
        if self.take("-") {
            return Ok(Expression::Negative(self.deeper(Self::value)?.into()));
        }
        if self.take("(") {
            let inner = self.deeper(Self::or)?;
            if self.take(")") {
                return Ok(inner);
            }
            if self.peek().is_some() {
                return Err(self.fault("an operator or `)` is missing before this", "add one"));
            }
            self.at = start;
            return Err(self.fault("this bracket is never closed", "add `)`"));
        }
        let value = match self.peek() {
            Some(Token::Number(number)) => Expression::Number(number),
            Some(Token::Metric(index)) if self.plan.gauges[index].scale == Scale::Given => {
                let cause = "this question has a `given`, so it has no value in some trials";
                return Err(self.fault(cause, "write out its `ask` here instead"));
            }
            Some(Token::Metric(index)) => Expression::Metric {
                gauge: self.plan.gauges[index].clone(),
                is_chance: self.plan.metrics[index].kind == Kind::Chance,
                is_question: self.plan.metrics[index].topic == Topic::Question,
            },
            Some(Token::Sign(sign)) => {
                return Err(self.fault(format!("`{sign}` is out of place"), CURE));
            }
            None => {
                return Err(
                    self.fault("the expression ends too soon", "end it with a metric or a number")
                );
            }
        };
        self.at += 1;
        Ok(value)
    }
}
