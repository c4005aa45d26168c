//! The functions that every rules file has.

use super::state::{Binding, Compiler, Done};
use crate::games::written::act::{Act, How};
use crate::games::written::number::{self, ANY, ONE, ZERO, negative, not, sum, times, truth};
use crate::games::written::value::{Die, Member, Value};
use crate::model::{limits, suggest};
use crate::scenario::expression::Expression;
use crate::scenario::expression::syntax::{Name, Over, Phrase, Span, Syntax};

pub const FUNCTIONS: [&str; 11] =
    ["count", "hits", "sum", "any", "all", "highest", "lowest", "first", "last", "pairs", "d"];

type Term<'b, 'a> = dyn FnMut(&mut Compiler<'a>) -> Done<Expression> + 'b;

impl<'a> Compiler<'a> {
    pub fn function(&mut self, name: &Name, given: &[Syntax], span: &Span) -> Done<Value> {
        if let Some(rule) = self.rules.rule(&name.text) {
            return self.call(rule, &name.span, given);
        }
        let is_lowest = name.text == "lowest";
        Ok(match (&*name.text, given) {
            (word, [Syntax { phrase: Phrase::Each(value, over), .. }])
                if FUNCTIONS[..7].contains(&word) =>
            {
                self.gather(word, value, over)?
            }
            ("count" | "hits", [Syntax { phrase: Phrase::In(parts), .. }]) => {
                Value::number(self.count_in(&parts[0], &parts[1])?)
            }
            ("count", [things]) => {
                let value = self.value(things)?;
                Value::number(self.size(value, &things.span)?)
            }
            ("any", [things]) => {
                let value = self.value(things)?;
                Value::yes_no(truth(self.size(value, &things.span)?))
            }
            ("sum", [things]) => Value::number(match self.value(things)? {
                Value::List(items) => {
                    let numbers =
                        items.iter().map(|item| self.number_of(item.clone(), &things.span));
                    sum(numbers.collect::<Done<Vec<_>>>()?)
                }
                value => self.number_of(value, &things.span)?,
            }),
            ("highest" | "lowest", [dice]) => {
                let kept = self.keep(ONE, dice, is_lowest)?;
                Value::One(self.total(&kept, span)?)
            }
            ("highest" | "lowest", [count, dice]) => {
                let (span, count) = (&count.span, self.value(count)?);
                if let Value::Die(_) | Value::Pool(_) = count {
                    return self.fail(
                        span,
                        "the first value is how many dice are kept",
                        format!("for one of several dice, write `{}(d6 + d8)`", name.text),
                    );
                }
                let count = self.number_of(count, span)?;
                Value::Pool(self.keep(count, dice, is_lowest)?)
            }
            ("first" | "last", [units]) => {
                let mut members = self.units(units)?;
                if name.text == "last" {
                    let turn = |own: Member| Member {
                        ranks: own.ranks.into_iter().map(negative).collect(),
                        ..own
                    };
                    members = members.into_iter().rev().map(turn).collect();
                }
                Value::Unit(self.first(&members, false)?)
            }
            ("pairs", [a, b]) => Value::Pairs(self.pool(a)?, self.pool(b)?),
            ("d", [sides]) => {
                let sides = self.number(sides)?;
                Value::Die(Die::Plain(self.hold(sides)))
            }
            (word, _) => {
                let (cause, cure) = self.misuse(word);
                return self.fail(&name.span, cause, cure);
            }
        })
    }

    /// The cause and the cure.
    fn misuse(&self, word: &str) -> (String, String) {
        let example = match word {
            "count" => "count(THINGS)`, `count(FACE in DICE)` or `count(d >= 5 for d in DICE)",
            "hits" | "any" | "all" => &format!("{word}(d >= 5 for d in DICE)"),
            "sum" => "sum(DICE)` or `sum(unit.cost for unit in FORCE)",
            "highest" | "lowest" => &format!("{word}(DICE)` or `{word}(2, DICE)"),
            "first" | "last" => &format!("{word}(FORCE where CONDITION)"),
            "pairs" => "pairs(DICE, DICE)",
            "d" => "d(SIDES)",
            _ => {
                let own = self.rules.rules.iter().map(|rule| &*rule.name);
                let known: Vec<&str> = own.chain(FUNCTIONS).chain(["min", "max", "abs"]).collect();
                return (format!("unknown rule or function `{word}`"), suggest(word, &known));
            }
        };
        (format!("`{word}` cannot be used in this way"), format!("write `{example}`"))
    }

    /// How many things there are.
    pub fn size(&mut self, value: Value, span: &Span) -> Done<Expression> {
        Ok(match value {
            Value::List(items) => Expression::Number(items.len() as i64),
            Value::Pool(pool) => self.pool_size(&pool),
            Value::Deck(deck) => {
                let kinds = self.game.cast.decks[deck].iter();
                let left: Vec<_> =
                    kinds.map(|&slot| self.read(slot, (0, limits::FACES as i64))).collect();
                // A later part of the phrase may draw.
                self.hold(sum(left))
            }
            Value::Force(_) | Value::Units(_) => {
                let members = self.units_of(value, span)?;
                sum(members.iter().map(|member| self.strength(member)).collect::<Vec<_>>())
            }
            other => {
                return self.misfit(
                    span,
                    &other,
                    "units, dice, a list or a deck",
                    "to count where something holds, write `count(d >= 5 for d in DICE)`",
                );
            }
        })
    }

    /// `WORD(VALUE for NAME in THINGS)`
    fn gather(&mut self, word: &str, value: &Syntax, over: &Over) -> Done<Value> {
        self.loops += 1;
        let gathered = match word {
            "sum" => Value::number(self.sum_of(over, &mut |own| own.number(value))?),
            "all" => {
                Value::yes_no(not(self.sum_of(over, &mut |own| own.condition(value).map(not))?))
            }
            "any" => Value::yes_no(truth(self.sum_of(over, &mut |own| own.condition(value))?)),
            "count" | "hits" => Value::number(self.sum_of(over, &mut |own| own.condition(value))?),
            _ => Value::number(self.extreme(value, over, word == "lowest")?),
        };
        self.loops -= 1;
        Ok(gathered)
    }

    fn sum_of(&mut self, over: &Over, term: &mut Term<'_, 'a>) -> Done<Expression> {
        let things = self.value(&over.things)?;
        if let (Value::Die(_) | Value::Pool(_), [name], []) =
            (&things, &over.names[..], &over.choosing.ranks[..])
        {
            let pool = self.pool_of(things, &over.things.span)?;
            return self.add_up(&pool, &over.things, &mut |own, face| {
                own.frame().names.push((name.text.clone(), Binding::Is(Value::One(face))));
                let condition = over.choosing.condition.as_ref().map(|test| own.condition(test));
                let (condition, value) =
                    (condition.transpose()?.unwrap_or(ONE), own.apart(&mut *term)?);
                own.frame().names.pop();
                own.only_if(condition, value)
            });
        }
        let total = self.variable(ZERO);
        let (mut known, loops) = (Some(Vec::new()), self.loops);
        self.block(|own, _| {
            own.for_each_of(things, over, &mut |own, lot| {
                // With no dice, like things give like values, and one is worked out for all.
                let (throws, mut value) = (own.throws.len(), ZERO);
                let (acts, ()) = own.apart(|own| {
                    own.with(over, &lot, &mut |own| {
                        value = term(own)?;
                        own.change(How::Add, total, value.clone());
                        Ok(())
                    })
                })?;
                let is_plain = own.throws.len() == throws && (acts.is_empty() || matches!(&acts[..], [Act::Change(How::Add, slot, ..)] if *slot == total));
                let count = lot.count.clone();
                if is_plain && own.loops == loops {
                    let value = if acts.is_empty() { ZERO } else { times(count.unwrap_or(ONE), value) };
                    known.iter_mut().for_each(|known| known.push(value.clone()));
                    own.change(How::Add, total, value);
                    return Ok(());
                }
                known = None;
                let write = |own: &mut Self| { own.acts.extend(acts); Ok(()) };
match count { Some(count) => own.repeat(Some(count), |own, _| write(own)), None => write(own) }
})
        })?;
        Ok(match known.map(sum) {
            Some(fixed @ Expression::Number(_)) => fixed,
            _ => self.settled(total, ANY),
        })
    }

    /// A value, with the acts that lead to it, where `condition` holds; and elsewhere 0.
    fn only_if(
        &mut self,
        condition: Expression,
        (acts, value): (Vec<Act>, Expression),
    ) -> Done<Expression> {
        if acts.is_empty() {
            return Ok(number::choose(condition, value, ZERO));
        }
        let result = self.variable(ZERO);
        self.when(condition, |own| {
            own.acts.extend(acts);
            own.change(How::Add, result, value);
            Ok(())
        })?;
        Ok(self.settled(result, ANY))
    }

    /// 0 if there are no things.
    fn extreme(&mut self, value: &Syntax, over: &Over, is_lowest: bool) -> Done<Expression> {
        let best = self.variable(ZERO);
        self.block(|own, _| {
            let has_any = own.variable(ZERO);
            own.for_each(over, &mut |own| {
                let value = own.number(value)?;
                let (value, so_far) = (own.hold(value), Expression::Slot(best, ANY));
                let better =
                    if is_lowest { number::min } else { number::max }(so_far, value.clone());
                own.change(
                    How::Set,
                    best,
                    number::choose(Expression::Slot(has_any, (0, 1)), better, value),
                );
                own.change(How::Set, has_any, ONE);
                Ok(())
            })
        })?;
        Ok(self.settled(best, (-limits::VALUE, limits::VALUE)))
    }
}
