//! `for`: goes through units, a list, a range, dice, or pairs of dice.

use super::state::{Compiler, Done};
use crate::games::written::act::How;
use crate::games::written::number::{self, ANY, ONE, ends, fixed, minus, sum};
use crate::games::written::value::{Scalar, Unit, Value};
use crate::model::counted;
use crate::scenario::expression::Expression;
use crate::scenario::expression::syntax::{Choosing, Over};

pub type Body<'b, 'a> = dyn FnMut(&mut Compiler<'a>) -> Done + 'b;

/// Things that are alike.
pub struct Lot {
    /// The same under every variant.
    pub key: String,
    /// One for each of the names after `for`.
    pub values: Vec<Value>,
    /// `None` for just one.
    pub count: Option<Expression>,
}

/// A range that is known beforehand, and no longer than this, is written out.
pub const SHORT: i64 = 100;

impl<'a> Compiler<'a> {
    pub fn for_each(&mut self, over: &Over, body: &mut Body<'_, 'a>) -> Done {
        let things = self.value(&over.things)?;
        self.for_each_of(things, over, &mut |own, lot| match lot.count.clone() {
            Some(count) => own.repeat(Some(count), |own, _| {
                own.name_countdown(&format!("each_such_{}", over.names[0].text), |left| left);
                own.with(over, &lot, body)
            }),
            None => own.with(over, &lot, body),
        })
    }

    /// Writes `body` for one thing of a lot.
    pub fn with(&mut self, over: &Over, lot: &Lot, body: &mut Body<'_, 'a>) -> Done {
        let (names, purposes) = (self.frame().names.len(), self.purposes.len());
        if let [Value::Unit(Unit { among, .. })] = &lot.values[..]
            && let [stack] = among[..]
        {
            self.purposes.push(self.game.cast.called(stack));
        }
        self.along(lot.key.clone(), |own| {
            over.names
                .iter()
                .zip(&lot.values)
                .try_for_each(|(name, value)| own.bind(name, value.clone()))?;
            let condition =
                over.choosing.condition.as_ref().map(|own_test| own.condition(own_test));
            own.when(condition.transpose()?.unwrap_or(ONE), |own| body(own))
        })?;
        self.frame().names.truncate(names);
        self.purposes.truncate(purposes);
        Ok(())
    }

    /// Shows `visit` each lot, in order.
    pub fn for_each_of(
        &mut self,
        things: Value,
        over: &Over,
        visit: &mut dyn FnMut(&mut Self, Lot) -> Done,
    ) -> Done {
        let (span, wanted) =
            (&over.things.span, if matches!(things, Value::Pairs(..)) { 2 } else { 1 });
        let is_units = matches!(things, Value::Force(_) | Value::Units(_));
        if over.names.len() != wanted {
            let cause =
                format!("going through {} takes {}", things.what(), counted(wanted, "name"));
            return self.fail(
                &over.names[0].span,
                cause,
                "write `for x in THINGS`, or `for a, b in pairs(A, B)`",
            );
        } else if let Some(rank) = over.choosing.ranks.first().filter(|_| !is_units) {
            return self.fail(
                &rank.span,
                "`by` puts only units in order",
                "remove it; dice come highest first",
            );
        }
        let one = |key: String, value| Lot { key, values: vec![value], count: None };
        match things {
            Value::Force(_) | Value::Units(_) => self.each_stack(things, over, visit),
            Value::List(items) => items.iter().enumerate().try_for_each(|(at, item)| {
                self.grow(1).and_then(|()| visit(self, one(at.to_string(), item.clone())))
            }),
            Value::Range { from, to, falls } => {
                let (from, step) = (self.hold(from), if falls { -1 } else { 1 });
                let count = sum([
                    number::times(Expression::Number(step), minus(to.clone(), from.clone())),
                    ONE,
                ]);
                if let (Some(from), Some(count @ 1..=SHORT)) = (fixed(&from), fixed(&count)) {
                    let numbers = (0..count).map(|at| from + step * at);
                    return numbers.map(Expression::Number).zip(0..).try_for_each(
                        |(own, at): (_, i64)| {
                            self.grow(1).and_then(|()| {
                                visit(self, one((from + step * at).to_string(), Value::number(own)))
                            })
                        },
                    );
                }
                let (ends_from, ends_to) = (ends(&from), ends(&to));
                let reach =
                    (ends_from.0.min(ends_to.0).max(ANY.0), ends_from.1.max(ends_to.1).min(ANY.1));
                self.counting(from, step, count, &mut |own, at| {
                    visit(own, one("n".into(), Value::number(Expression::Slot(at, reach))))
                })
            }
            Value::Pairs(a, b) => {
                let (first, second) = (self.sorted(&a, span)?, self.sorted(&b, span)?);
                let count = number::min(self.pool_size(&a), self.pool_size(&b));
                self.counting(ONE, 1, count, &mut |own, at| {
                    let at = Expression::Slot(at, (1, ANY.1));
                    let values = [(&first, a.sort), (&second, b.sort)].map(|(all, sort)| {
                        own.nth(all, &at).map(|value| Value::One(Scalar { value, sort }))
                    });
                    visit(
                        own,
                        Lot {
                            key: "pair".into(),
                            values: values.into_iter().collect::<Done<_>>()?,
                            count: None,
                        },
                    )
                })
            }
            Value::Die(_) | Value::Pool(_) => {
                let pool = self.pool_of(things, span)?;
                self.sorted(&pool, span)?.into_iter().enumerate().try_for_each(
                    |(at, (value, count))| {
                        let key =
                            fixed(&value).map_or(format!("place {at}"), |face| face.to_string());
                        visit(
                            self,
                            Lot {
                                count: Some(count),
                                ..one(key, Value::One(Scalar { value, sort: pool.sort }))
                            },
                        )
                    },
                )
            }
            other => self.misfit(
                span,
                &other,
                "units, dice, a list or a range",
                "to do something so many times, write `repeat N times`",
            ),
        }
    }

    /// Writes `body` to be played `count` times, with a variable that goes on from `from`.
    fn counting(
        &mut self,
        from: Expression,
        step: i64,
        count: Expression,
        body: &mut dyn FnMut(&mut Self, crate::model::Slot) -> Done,
    ) -> Done {
        let at = self.variable(from);
        self.repeat(Some(count), |own, _| {
            body(own, at)?;
            own.change(How::Add, at, Expression::Number(step));
            Ok(())
        })
    }

    fn each_stack(
        &mut self,
        things: Value,
        over: &Over,
        visit: &mut dyn FnMut(&mut Self, Lot) -> Done,
    ) -> Done {
        let order = Choosing { condition: None, ranks: over.choosing.ranks.clone() };
        let members = self.units_of(things, &over.things.span)?;
        let members = self.choose(members, &over.names[0].text, &order)?;
        if members.iter().any(|member| !member.ranks.is_empty()) {
            let cure = "order them by ratings that the rules never change; or pick them one at a time, with `first(... by highest ...)`";
            return self.fail(
                &over.things.span,
                "the order of a `for` cannot change in play",
                cure,
            );
        }
        for member in members {
            let (cast, count) = (self.game.cast, Some(self.strength(&member)));
            let stack = &cast.stacks[member.stack];
            let key = format!(
                "{} {} {}",
                cast.forces[stack.force].id.key(),
                stack.kind.key(),
                stack.number
            );
            visit(self, Lot { key, values: vec![Value::Unit(Unit::of(member.stack))], count })?;
        }
        Ok(())
    }
}
