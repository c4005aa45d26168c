//! Forces and their units: ratings, choosing among them, and losses.

use super::state::{Binding, Compiler, Done};
use crate::games::written::act::{Act, How, Piece};
use crate::games::written::cast::{Held, value_of};
use crate::games::written::number::{
    self, ANY, ONE, ZERO, equal, fixed, negative, select, times, truth,
};
use crate::games::written::text::Setting;
use crate::games::written::value::{Member, Scalar, Sort, Unit, Value};
use crate::model::{Slot, suggest};
use crate::scenario::expression::Expression;
use crate::scenario::expression::syntax::{Choosing, Name, Span, Syntax};

/// Somewhere that a change may fall: when it does, the slot, what that holds, and its name.
type Place = (Expression, Slot, Sort, String);

fn is_in_stack(unit: &Unit, stack: usize) -> Expression {
    equal(unit.which.clone(), Expression::Number(stack as i64 + 1))
}

impl Compiler<'_> {
    pub fn units(&mut self, syntax: &Syntax) -> Done<Vec<Member>> {
        let value = self.value(syntax)?;
        self.units_of(value, &syntax.span)
    }

    pub fn units_of(&mut self, value: Value, span: &Span) -> Done<Vec<Member>> {
        let cast = self.game.cast;
        let members: Vec<Member> = match value {
            Value::Units(members) => members.to_vec(),
            Value::Force(force) if self.rules.has_units => {
                let stacks =
                    cast.forces[force].stacks.iter().filter(|&&own| cast.stacks[own].at_start > 0);
                stacks.map(|&stack| Member { stack, is_in: ONE, ranks: Vec::new() }).collect()
            }
            Value::Force(_) => {
                let cure =
                    "declare `force has units`; or use what it has, as in `attacker.strength -= 1`";
                return self.fail(span, "a force has no units in these rules", cure);
            }
            other => {
                return self.misfit(
                    span,
                    &other,
                    "a force or some of its units",
                    "for dice, write `count(d >= 5 for d in DICE)`",
                );
            }
        };
        self.grow(members.len()).map(|()| members)
    }

    /// How many of its units are meant.
    pub fn strength(&mut self, member: &Member) -> Expression {
        let stack = &self.game.cast.stacks[member.stack];
        times(self.read(stack.count, (0, stack.at_start)), member.is_in.clone())
    }

    /// Those that `choosing` keeps, in its order if that is known beforehand. It calls each `name`.
    pub fn choose(
        &mut self,
        members: Vec<Member>,
        name: &str,
        choosing: &Choosing,
    ) -> Done<Vec<Member>> {
        let mut chosen = Vec::new();
        for mut member in members {
            let (unit, throws) =
                (Binding::Is(Value::Unit(Unit::of(member.stack))), self.throws.len());
            self.frame().names.push((name.into(), unit));
            if let Some(condition) = &choosing.condition {
                member.is_in = number::and(member.is_in, self.condition(condition)?);
            }
            let ranks = choosing.ranks.iter().map(|rank| self.number(rank));
            member.ranks.splice(0..0, ranks.collect::<Done<Vec<_>>>()?);
            self.frame().names.pop();
            if self.throws.len() > throws {
                return self.fail(
                    &self.sentence,
                    "dice cannot be rolled in `where` or `by`",
                    "go through the units with `for`, and roll in an `if`",
                );
            }
            member.is_in = self.sure(member.is_in);
            chosen.extend((self.is_checking() || !number::is(&member.is_in, 0)).then_some(member));
        }
        let known = |member: &Member| member.ranks.iter().map(fixed).collect::<Option<Vec<_>>>();
        if chosen.iter().all(|member| known(member).is_some()) {
            chosen.sort_by_cached_key(|member| std::cmp::Reverse(known(member)));
            chosen.iter_mut().for_each(|member| member.ranks.clear());
        }
        Ok(chosen)
    }

    /// The first that is left. `is_as_now` looks past any `at once`.
    pub fn first(&mut self, members: &[Member], is_as_now: bool) -> Done<Unit> {
        let best = self.variable(ZERO);
        self.block(|own, label| {
            let width = members.iter().map(|member| member.ranks.len()).max().unwrap_or(0);
            let tops: Vec<Slot> = (0..width).map(|_| own.variable(ZERO)).collect();
            for member in members {
                let is_left = match is_as_now {
                    true => times(
                        Expression::Slot(own.game.cast.stacks[member.stack].count, ANY),
                        member.is_in.clone(),
                    ),
                    false => own.strength(member),
                };
                own.when(truth(is_left), |own| {
                    let ranks: Vec<_> =
                        member.ranks.iter().map(|rank| own.hold(rank.clone())).collect();
                    let is_ahead =
                        ranks.iter().zip(&tops).rev().fold(ZERO, |on_ties, (rank, &top)| {
                            let top = Expression::Slot(top, ANY);
                            number::choose(
                                equal(rank.clone(), top.clone()),
                                on_ties,
                                number::over(rank.clone(), top),
                            )
                        });
                    own.when(
                        number::any([number::not(Expression::Slot(best, ANY)), is_ahead]),
                        |own| {
                            own.change(How::Set, best, Unit::of(member.stack).which);
                            tops.iter()
                                .zip(ranks)
                                .for_each(|(&top, rank)| own.change(How::Set, top, rank));
                            own.acts.extend(tops.is_empty().then_some(Act::Stop(label)));
                            Ok(())
                        },
                    )
                })?;
            }
            Ok(())
        })?;
        let which = self.settled(best, (0, self.game.cast.stacks.len() as i64));
        Ok(Unit { which, among: members.iter().map(|member| member.stack).collect() })
    }

    pub fn is(&mut self, subject: &Syntax, kind: &Name) -> Done<Expression> {
        let (value, cast) = (self.value(subject)?, self.game.cast);
        match (value, &*kind.text) {
            (Value::Unit(unit), "none") => Ok(number::not(unit.which)),
            (Value::Unit(unit), name) => {
                let known: Vec<&str> =
                    self.rules.unit_types.iter().map(|own| own.name()).chain(["none"]).collect();
                if !known.contains(&name) {
                    let is_rating = self.rules.ratings.iter().any(|own| own.key.name == name);
                    let cure = if is_rating {
                        format!("write `unit.{name}`")
                    } else {
                        suggest(name, &known)
                    };
                    return self.fail(
                        &kind.span,
                        format!("`{name}` is no type of unit in these rules"),
                        cure,
                    );
                }
                self.grow(unit.among.len())?;
                let own = unit.among.iter().filter(|&&own| cast.stacks[own].kind.key() == name);
                Ok(number::any(own.map(|&stack| is_in_stack(&unit, stack))))
            }
            (value @ (Value::One(_) | Value::Die(_) | Value::Pool(_)), name) if name != "empty" => {
                let other = self.named(name, &kind.span)?;
                self.same(&value, &subject.span, &other, &kind.span)
            }
            (value, "empty") => Ok(number::not(self.size(value, &subject.span)?)),
            (value, name) => self.fail(
                &kind.span,
                format!("{} cannot be `{name}`", value.what()),
                "write `is empty`",
            ),
        }
    }

    fn position(&self, settings: &[Setting], owner: &str, field: &Name) -> Done<usize> {
        let known: Vec<&str> = settings.iter().map(|own| &*own.key.name).collect();
        let is_rating =
            owner == "force" && self.rules.ratings.iter().any(|own| own.key.name == field.text);
        match known.iter().position(|own| *own == field.text) {
            Some(at) => Ok(at),
            None if is_rating => {
                let cure =
                    format!("for the total, write `sum(unit.{} for unit in FORCE)`", field.text);
                self.fail(
                    &field.span,
                    format!("`{}` belongs to each unit, not to the force", field.text),
                    cure,
                )
            }
            None => self.no_field(field, owner, &known),
        }
    }

    fn no_owner<T>(&self, owner: &Syntax, value: &Value) -> Done<T> {
        let cure = "pick one unit with `first(...)`, or go through them with `for`";
        self.misfit(&owner.span, value, "a force or a unit", cure)
    }

    fn held(&mut self, held: &Held) -> Value {
        match *held {
            Held::Fixed(ref value) => value.clone(),
            Held::Changing(slot, sort) => Value::One(self.read_sort(slot, sort)),
        }
    }

    /// A rating of no unit is 0.
    pub fn field(&mut self, owner: &Syntax, field: &Name) -> Done<Value> {
        let cast = self.game.cast;
        let unit = match self.value(owner)? {
            force @ Value::Force(_) if field.text == "units" => {
                return Ok(Value::Units(self.units_of(force, &owner.span)?.into()));
            }
            Value::Force(force) => {
                let at = self.position(&self.rules.holdings, "force", field)?;
                return Ok(self.held(&cast.forces[force].holdings[at]));
            }
            Value::Unit(unit) => unit,
            other => return self.no_owner(owner, &other),
        };
        let at = self.position(&self.rules.ratings, "unit", field)?;
        self.grow(unit.among.len())?;
        let cases = unit
            .among
            .iter()
            .map(|&own| (own as i64 + 1, self.held(&cast.stacks[own].ratings[at])));
        let cases: Vec<(i64, Value)> = cases.collect();
        let at_place = |place: Option<usize>| {
            let scalar = |value: &Value| match (value, place) {
                (Value::List(items), Some(place)) => items.get(place).cloned(),
                _ => Some(value.clone()),
            };
            select(
                &unit.which,
                cases.iter().filter_map(|(which, value)| match scalar(value)? {
                    Value::One(own) => Some((*which, own.value)),
                    _ => None,
                }),
            )
        };
        Ok(match value_of(&self.rules.ratings[at], None, self.game.lexicon) {
            Value::One(Scalar { sort, .. }) => Value::One(Scalar { value: at_place(None), sort }),
            _ => {
                let lengths = cases
                    .iter()
                    .map(|(_, own)| if let Value::List(items) = own { items.len() } else { 0 });
                let length = lengths.max().unwrap_or(0);
                self.grow(length * cases.len())?;
                Value::List((0..length).map(|place| Value::number(at_place(Some(place)))).collect())
            }
        })
    }

    pub fn places(&mut self, owner: &Syntax, field: &Name) -> Done<Vec<Place>> {
        self.may_change(None, &field.span)?;
        let (cast, words) = (self.game.cast, field.text.replace('_', " "));
        let all: Vec<(Expression, &Held, String)> = match self.value(owner)? {
            Value::Force(force) => {
                let (at, force) =
                    (self.position(&self.rules.holdings, "force", field)?, &cast.forces[force]);
                vec![(ONE, &force.holdings[at], force.id.to_string())]
            }
            Value::Unit(unit) => {
                let at = self.position(&self.rules.ratings, "unit", field)?;
                self.may_hurt(&unit, &owner.span)?;
                self.grow(unit.among.len())?;
                // One that has been removed stays at 0.
                let is_left =
                    |stack: usize| truth(Expression::Slot(cast.stacks[stack].count, (0, 1)));
                let place = |&own: &usize| {
                    (
                        number::and(is_in_stack(&unit, own), is_left(own)),
                        &cast.stacks[own].ratings[at],
                        cast.called(own),
                    )
                };
                unit.among.iter().map(place).collect()
            }
            other => return self.no_owner(owner, &other),
        };
        let place = |(condition, held, called): (Expression, &Held, String)| match *held {
            Held::Changing(slot, sort) => Ok((condition, slot, sort, format!("{called}: {words}"))),
            Held::Fixed(_) => self.fail(
                &field.span,
                "a list cannot be changed",
                "keep a count beside it, and pick an item by that",
            ),
        };
        all.into_iter().map(place).collect()
    }

    pub fn loses(&mut self, force: &Syntax, count: &Syntax, choosing: &Choosing) -> Done {
        let (members, count) = (self.units(force)?, self.number(count)?);
        let members = self.choose(members, "unit", choosing)?;
        self.block(|own, _| {
            if members.iter().any(|member| !member.ranks.is_empty()) {
                return own.repeat(Some(count), |own, _| {
                    let unit = own.first(&members, true)?;
                    own.remove_one(&unit, &force.span)
                });
            }
            let left = own.variable(number::not_negative(count));
            for member in &members {
                let most = times(Expression::Slot(left, (0, ANY.1)), member.is_in.clone());
                let lost = own.take_off(member.stack, most, &force.span)?;
                own.change(How::Add, left, negative(lost));
            }
            Ok(())
        })
    }

    pub fn remove(&mut self, syntax: &Syntax) -> Done {
        let value = self.value(syntax)?;
        self.block(|own, _| {
            if let Value::Unit(unit) = &value {
                own.may_hurt(unit, &syntax.span)?;
                return own.remove_one(unit, &syntax.span);
            }
            let members = own.units_of(value, &syntax.span)?;
            let counts: Vec<_> = members.iter().map(|member| own.strength(member)).collect();
            let counts: Vec<_> = counts.into_iter().map(|count| own.hold(count)).collect();
            members.iter().zip(counts).try_for_each(|(member, count)| {
                own.take_off(member.stack, count, &syntax.span).map(drop)
            })
        })
    }

    fn remove_one(&mut self, unit: &Unit, span: &Span) -> Done {
        unit.among
            .iter()
            .try_for_each(|&stack| self.take_off(stack, is_in_stack(unit, stack), span).map(drop))
    }

    /// Removes up to `most` units of a stack, and gives how many.
    fn take_off(&mut self, at: usize, most: Expression, span: &Span) -> Done<Expression> {
        let (cast, stack) = (self.game.cast, &self.game.cast.stacks[at]);
        self.may_change(None, span)?;
        self.grow(4)?;
        let lost = self.hold(number::min(most, Expression::Slot(stack.count, (0, stack.at_start))));
        self.when(lost.clone(), |own| {
            own.change(How::Add, stack.count, negative(lost.clone()));
            for held in &stack.ratings {
                if let &Held::Changing(slot, _) = held {
                    own.change(How::Set, slot, ZERO);
                }
            }
            let (force, count) = (
                &cast.forces[stack.force].id,
                own.piece(Scalar { value: lost.clone(), sort: Sort::Number }),
            );
            let words = [format!("{force} loses "), format!(" {}", cast.called_at_home(at))]
                .map(Piece::Text);
            let [before, after] = words;
            own.acts.push(Act::Say(vec![before, count, after]));
            Ok(())
        })?;
        Ok(lost)
    }
}
