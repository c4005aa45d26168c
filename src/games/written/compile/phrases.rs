//! What each kind of phrase stands for.

use super::state::{Compiler, Done};
use crate::games::written::act::How;
use crate::games::written::number::{self, ANY, ZERO, apply, ends, equal, fixed, truth};
use crate::games::written::value::{Scalar, Sort, Value};
use crate::model::suggest;
use crate::scenario::expression::syntax::{Phrase, Span, Syntax};
use crate::scenario::expression::{Expression, Operator};

impl Compiler<'_> {
    pub fn value(&mut self, syntax: &Syntax) -> Done<Value> {
        self.deeper(|own| own.phrase(syntax))
    }

    fn phrase(&mut self, Syntax { span, phrase }: &Syntax) -> Done<Value> {
        match phrase {
            &Phrase::Number(number) => Ok(Value::number(Expression::Number(number))),
            &Phrase::Flag(flag) => Ok(Value::yes_no(Expression::Number(flag.into()))),
            Phrase::Metric(_) => unreachable!("only a scenario names metrics"),
            Phrase::Apply(operator, parts) => self.operation(*operator, parts),
            Phrase::Name(name) => self.named(name, span),
            Phrase::Text(text) => {
                Ok(Value::One(self.game.lexicon.declared(text).unwrap_or_else(|| Scalar {
                    value: Expression::Number(self.game.lexicon.code(text)),
                    sort: Sort::Either,
                })))
            }
            Phrase::Call(name, given) => self.function(name, given, span),
            Phrase::Field(owner, field) => self.field(owner, field),
            Phrase::List(items) => {
                Ok(Value::List(items.iter().map(|item| self.value(item)).collect::<Done<_>>()?))
            }
            Phrase::Item(parts) => self.item(&parts[0], &parts[1]),
            Phrase::Range { ends, falls } if matches!((&ends[0].phrase, &ends[1].phrase), (Phrase::Number(a), Phrase::Number(b)) if a != b && (a > b) != *falls) => {
                self.fail(span, "this range is empty", "write `1 to 6` or `6 down to 1`")
            }
            Phrase::Range { ends, falls } => Ok(Value::Range {
                from: self.number(&ends[0])?,
                to: self.number(&ends[1])?,
                falls: *falls,
            }),
            Phrase::In(parts) => {
                self.count_in(&parts[0], &parts[1]).map(|count| Value::yes_no(truth(count)))
            }
            Phrase::Is(subject, kind) => self.is(subject, kind).map(Value::yes_no),
            Phrase::Chosen(things, choosing) => {
                let members = self.units(things)?;
                Ok(Value::Units(self.choose(members, "unit", choosing)?.into()))
            }
            Phrase::Each(..) => {
                let cure = "put it in `sum`, `count`, `hits`, `any`, `all`, `highest` or `lowest`";
                self.fail(
                    span,
                    "this gives a value for each thing, and does not say what to do with them",
                    cure,
                )
            }
            Phrase::Roll(roll) => self.roll(roll, span).map(Value::Pool),
            Phrase::Draw(parts) => self.draw(&parts[0], &parts[1], span).map(Value::Pool),
            Phrase::LookUp(look_up) => self.look_up(look_up).map(Value::One),
        }
    }

    pub fn scalar(&mut self, syntax: &Syntax) -> Done<Scalar> {
        let value = self.value(syntax)?;
        self.scalar_of(value, &syntax.span)
    }

    /// Dice stand for their total.
    pub fn scalar_of(&mut self, value: Value, span: &Span) -> Done<Scalar> {
        let cure = match value {
            Value::One(scalar) => return Ok(scalar),
            Value::Die(die) => {
                let pool = self.throw_one(die, span)?;
                return self.total(&pool, span);
            }
            Value::Pool(pool) => return self.total(&pool, span),
            Value::Force(_) if !self.rules.has_units => {
                "name something that it has, as in `attacker.strength`"
            }
            Value::Force(_) | Value::Units(_) => {
                "write `count(...)` for how many units it has, or `... is empty`"
            }
            Value::Unit(_) => {
                "name one of its ratings, as in `unit.attack`; a name for a unit cannot be changed"
            }
            Value::UnitType => "write `unit is TYPE`, or `count(attacker where unit is TYPE)`",
            Value::List(_) => "pick one item, as in `list[1]`",
            Value::Deck(_) => "write `draw 1 from DECK`, or `count(DECK)` for the cards left",
            Value::Table(_) => "write `look up TABLE column ... row ...`",
            Value::Range { .. } | Value::Pairs(..) => "go through it with `for`",
        };
        self.misfit(span, &value, "one value", cure)
    }

    pub fn number(&mut self, syntax: &Syntax) -> Done<Expression> {
        let value = self.value(syntax)?;
        self.number_of(value, &syntax.span)
    }

    pub fn number_of(&mut self, value: Value, span: &Span) -> Done<Expression> {
        match self.scalar_of(value, span)? {
            word @ Scalar { sort: Sort::Word, .. } => {
                self.misfit(span, &Value::One(word), "a number", "compare it with `=`")
            }
            Scalar { value, sort: Sort::Either } if is_text(&value) => {
                self.fail(span, "this is a text, where a number is needed", "compare it with `=`")
            }
            scalar => Ok(scalar.into_sort(Sort::Number)),
        }
    }

    /// Any number but 0 holds, and so does any unit.
    pub fn condition(&mut self, syntax: &Syntax) -> Done<Expression> {
        match self.value(syntax)? {
            Value::Unit(unit) => Ok(truth(unit.which)),
            value => self.number_of(value, &syntax.span).map(truth),
        }
    }

    fn operation(&mut self, operator: Operator, parts: &[Syntax]) -> Done<Value> {
        match operator {
            Operator::Not => return Ok(Value::yes_no(number::not(self.condition(&parts[0])?))),
            Operator::And | Operator::Or => return self.logic(operator, parts).map(Value::yes_no),
            Operator::If => return self.either(parts),
            _ => {}
        }
        let throws = self.throws.len();
        let values = parts.iter().map(|part| self.value(part)).collect::<Done<Vec<_>>>()?;
        let is_dice = |value: &Value| matches!(value, Value::Die(_) | Value::Pool(_));
        if operator == Operator::Sum && values.iter().all(is_dice) {
            return self.join(values, parts, throws).map(Value::Pool);
        } else if let Operator::Compare([differ, same, also]) = operator
            && differ == also
        {
            let is_same = self.same(&values[0], &parts[0].span, &values[1], &parts[1].span)?;
            return Ok(Value::yes_no(if same { is_same } else { number::not(is_same) }));
        }
        let numbers =
            values.into_iter().zip(parts).map(|(value, part)| self.number_of(value, &part.span));
        let value = apply(operator, numbers.collect::<Done<Vec<_>>>()?);
        Ok(if operator.gives_yes_or_no() { Value::yes_no(value) } else { Value::number(value) })
    }

    pub fn same(&mut self, a: &Value, at_a: &Span, b: &Value, at_b: &Span) -> Done<Expression> {
        match (a, b) {
            (Value::Unit(a), Value::Unit(b)) => return Ok(equal(a.which.clone(), b.which.clone())),
            (Value::Force(a), Value::Force(b)) => return Ok(Expression::Number((a == b).into())),
            _ => {}
        }
        let (a, b) = (self.scalar_of(a.clone(), at_a)?, self.scalar_of(b.clone(), at_b)?);
        for (word, other, span) in [(&a, &b, at_b), (&b, &a, at_a)] {
            let text = &self.rules.source.text[span.clone()];
            if word.sort == Sort::Word && other.sort.is_numeric() {
                let cause = format!("this is {}, and is compared with a word", other.sort.what());
                return self.fail(
                    span,
                    cause,
                    "for how many of a symbol there are, write `count(SYMBOL in DICE)`",
                );
            } else if other.sort == Sort::Either && text.starts_with('"') && word.sort == Sort::Word
            {
                let text = text.trim_matches('"');
                return self.fail(
                    span,
                    format!("unknown word `{text}`"),
                    suggest(text, &self.rules.words),
                );
            } else if other.sort == Sort::Either && text.starts_with('"') {
                self.doubt_text(text.trim_matches('"'), span);
            }
        }
        let sort = a.sort.with(b.sort);
        Ok(equal(a.into_sort(sort), b.into_sort(sort)))
    }

    /// Dice in a later part are rolled only if the earlier parts leave it open.
    fn logic(&mut self, operator: Operator, parts: &[Syntax]) -> Done<Expression> {
        let mut all = Vec::new();
        for part in parts {
            if let Phrase::Number(_) | Phrase::Text(_) = part.phrase {
                return self.fail(
                    &part.span,
                    "this is a value, not a condition",
                    "list the values together: `x in [5, 6]`, `reroll [1, 2]`",
                );
            }
            let (acts, own) = self.apart(|own| own.condition(part))?;
            if acts.is_empty() || all.is_empty() {
                self.acts.extend(acts);
                all.push(own);
                continue;
            }
            let so_far = self.variable(apply(operator, all.drain(..)));
            let value = Expression::Slot(so_far, (0, 1));
            self.when(
                if operator == Operator::And { value } else { number::not(value) },
                |inner| {
                    inner.acts.extend(acts);
                    inner.change(How::Set, so_far, own);
                    Ok(())
                },
            )?;
            all.push(self.settled(so_far, (0, 1)));
        }
        Ok(apply(operator, all))
    }

    fn either(&mut self, parts: &[Syntax]) -> Done<Value> {
        let condition = self.condition(&parts[0])?;
        if let Some(known) = fixed(&condition) {
            let [taken, other] = if known != 0 { [1, 2] } else { [2, 1] };
            let other = self
                .is_checking()
                .then(|| self.apart(|own| own.value(&parts[other])))
                .transpose()?;
            return Ok(match (self.value(&parts[taken])?, other) {
                // A metric is a chance only if it is one under every switch.
                (Value::One(own), Some((_, Value::One(Scalar { sort: Sort::YesNo, .. })))) => {
                    Value::One(own)
                }
                (Value::One(Scalar { value, sort: Sort::YesNo }), Some(_)) => Value::number(value),
                (value, _) => value,
            });
        }
        let (mut then, a) = self.apart(|own| own.scalar(&parts[1]))?;
        let (mut otherwise, b) = self.apart(|own| own.scalar(&parts[2]))?;
        let sort = a.sort.with(b.sort);
        let (a, b) = (a.into_sort(sort), b.into_sort(sort));
        if then.is_empty() && otherwise.is_empty() {
            return Ok(Value::One(Scalar { value: number::choose(condition, a, b), sort }));
        }
        let (condition, result) = (self.sure(condition), self.variable(ZERO));
        let reach = Operator::If.ends(&[(0, 1), ends(&a), ends(&b)]);
        then.push(self.changing(How::Add, result, a));
        otherwise.push(self.changing(How::Add, result, b));
        self.branch(condition, then, otherwise);
        let value = self.settled(result, (reach.0.clamp(ANY.0, 0), reach.1.clamp(0, ANY.1)));
        Ok(Value::One(Scalar { value, sort }))
    }

    /// Counted from 1. Past either end it is 0.
    fn item(&mut self, list: &Syntax, place: &Syntax) -> Done<Value> {
        let items = match self.value(list)? {
            Value::List(items) => items,
            other => {
                return self.misfit(
                    &list.span,
                    &other,
                    "a list",
                    "for one of some dice, write `highest(DICE)` or `lowest(DICE)`",
                );
            }
        };
        let place = self.number(place)?;
        if let Some(item) =
            fixed(&place).and_then(|at| items.get(usize::try_from(at.checked_sub(1)?).ok()?))
        {
            return Ok(item.clone());
        }
        self.grow(items.len())?;
        let items = items.iter().map(|item| match item {
            Value::One(item) => Ok(item.clone()),
            other => self.misfit(
                &list.span,
                other,
                "a number or a word",
                "choose among other things with `if`",
            ),
        });
        let (items, place) = (items.collect::<Done<Vec<_>>>()?, self.hold(place));
        let sort = items.iter().map(|item| item.sort).reduce(Sort::with).unwrap_or(Sort::Number);
        let value =
            number::select(&place, (1..).zip(items.into_iter().map(|item| item.into_sort(sort))));
        Ok(Value::One(Scalar { value, sort }))
    }

    /// Whether `value` is one of `wanted`: a value, a range or a list.
    pub fn is_among(&mut self, value: &Scalar, wanted: &Value, span: &Span) -> Done<Expression> {
        match wanted {
            Value::Range { from, to, falls } => {
                let value = self.number_of(Value::One(value.clone()), span)?;
                let (low, high) = if *falls { (to, from) } else { (from, to) };
                Ok(number::and(
                    number::at_least(value.clone(), low.clone()),
                    number::at_least(high.clone(), value),
                ))
            }
            Value::List(items) => {
                let tests =
                    items.iter().map(|item| self.deeper(|own| own.is_among(value, item, span)));
                Ok(number::any(tests.collect::<Done<Vec<_>>>()?))
            }
            Value::One(_) => self.same(&Value::One(value.clone()), span, wanted, span),
            other => self.misfit(
                span,
                other,
                "a face",
                "write a number, a symbol, a range such as `5 to 6`, or a list",
            ),
        }
    }

    /// How many times `wanted` is in `within`.
    pub fn count_in(&mut self, wanted: &Syntax, within: &Syntax) -> Done<Expression> {
        let (left, right) = (self.value(wanted)?, self.value(within)?);
        if let Value::One(_) = right {
            let cure = "a number added to dice leaves only their total; to add it to each, write `count(d + 1 >= 5 for d in 3d6)`";
            return self.misfit(&within.span, &right, "dice, a list or a range", cure);
        } else if !matches!(right, Value::Die(_) | Value::Pool(_)) {
            let value = self.scalar_of(left, &wanted.span)?;
            let value = Scalar { value: self.hold(value.value), ..value };
            return self.is_among(&value, &right, &within.span);
        }
        let pool = self.pool_of(right, &within.span)?;
        self.add_up(&pool, within, &mut |own, face| own.is_among(&face, &left, &wanted.span))
    }
}

/// Whether a word or a number is sure to be a word.
fn is_text(value: &Expression) -> bool {
    match value {
        Expression::Number(code) => code % 2 != 0,
        Expression::Apply(Operator::If, parts) => parts[1..].iter().all(is_text),
        _ => false,
    }
}
