//! Rolls dice: one at a time in a loop, so that each die of a pool has a role of its own.

use super::state::{Binding, Compiler, Done, Frame, Throw};
use crate::games::written::act::{Act, How, Piece};
use crate::games::written::number::{
    self, ONE, ZERO, call, ends, ends_of, fixed, not_negative, over, times,
};
use crate::games::written::text::{Faces, Mark};
use crate::games::written::value::{Die, Pool, Scalar, Share, Sort, Value};
use crate::model::{self, Slot, limits};
use crate::scenario::expression::syntax::{Again, Roll, Span};
use crate::scenario::expression::{Expression, Operator, Rounding};

const MOST_SIDES: i64 = limits::FACES as i64;

/// What a die shows on each face.
#[derive(Clone)]
pub struct Shape {
    sides: Expression,
    /// Empty for a plain die.
    faces: Vec<Vec<i64>>,
    sort: Sort,
}

/// A [`RollAgain`](crate::scenario::expression::syntax::RollAgain), worked out.
struct Repeating {
    how: Again,
    faces: Value,
    span: Span,
    limit: Option<Expression>,
}

impl Shape {
    /// For each place on a face: whether anything is there, and what.
    fn marks(&self, face: &Expression) -> Vec<(Expression, Scalar)> {
        let Some(width) = self.faces.iter().map(Vec::len).max() else {
            return vec![(ONE, Scalar { value: face.clone(), sort: self.sort })];
        };
        let by_face = |all: Vec<i64>| match ends_of(all.iter().copied()) {
            (low, high) if low == high => Expression::Number(low),
            ends => call(vec![face.clone()], ends, move |own| {
                all.get((own[0] - 1) as usize).copied().unwrap_or(ends.0)
            }),
        };
        let place = |at: usize| {
            let is_there = by_face(self.faces.iter().map(|own| (at < own.len()).into()).collect());
            let value =
                by_face(self.faces.iter().map(|own| *own.get(at).unwrap_or(&own[0])).collect());
            (is_there, Scalar { value, sort: self.sort })
        };
        (0..width).map(place).collect()
    }

    /// All that can come up.
    fn values(&self) -> Vec<i64> {
        if self.faces.is_empty() {
            (1..=ends(&self.sides).1.clamp(1, MOST_SIDES)).collect()
        } else {
            self.faces.concat()
        }
    }
}

impl Compiler<'_> {
    /// The marks of each kind of face or card, and what sort they are.
    pub fn marks_of(&self, faces: &Faces) -> (Vec<Vec<i64>>, Sort) {
        let all = || faces.kinds.iter().map(|(_, marks)| marks);
        let sort_of =
            |mark: &Mark| if let Mark::Number(_) = mark { Sort::Number } else { Sort::Word };
        let sort = all().flatten().map(sort_of).reduce(Sort::with).unwrap_or(Sort::Number);
        let code = |mark: &Mark| match mark {
            Mark::Number(number) => number * if sort == Sort::Number { 1 } else { 2 },
            Mark::Symbol(word) => self.game.lexicon.code(word),
        };
        (all().map(|marks| marks.iter().map(code).collect()).collect(), sort)
    }

    fn shape(&self, die: Die) -> Shape {
        match die {
            Die::Plain(sides) => Shape { sides, faces: Vec::new(), sort: Sort::Number },
            Die::Own(at) => {
                let (die, (marks, sort)) =
                    (&self.rules.dice[at], self.marks_of(&self.rules.dice[at]));
                let faces =
                    die.kinds.iter().zip(marks).flat_map(|(&(count, _), own)| vec![own; count]);
                let faces: Vec<Vec<i64>> = faces.collect();
                Shape { sides: Expression::Number(faces.len() as i64), faces, sort }
            }
        }
    }

    /// Begins a throw in which `values` can come up.
    pub fn new_throw(&mut self, values: Option<Vec<i64>>, size: Option<Expression>) -> usize {
        let values = values.map(|all| all.into_iter().collect());
        let (born, begins) = (self.plan.plan.program.start.len(), self.leave_room());
        self.throws.push(Throw {
            born,
            begins,
            feeds: Vec::new(),
            values,
            size,
            counts: None,
            totals: Vec::new(),
        });
        self.throws.len() - 1
    }

    /// Writes the place where `value` comes up.
    pub fn feed(&mut self, throw: usize, value: Expression) {
        let room = self.leave_room();
        self.throws[throw].feeds.push((room, value));
    }

    /// A die with a role that no other has. One that is not `shown` is left out of a replay.
    fn die(&mut self, sides: i64, is_shown: bool) -> model::Die {
        let path = self.path.join("/");
        let earlier = self.dice.entry(path.clone()).and_modify(|own| *own += 1).or_default();
        let Frame { routine, names, .. } = &self.frames[self.frames.len() - 1];
        let mut purpose =
            self.purposes.last().cloned().unwrap_or_else(|| routine.name.replace('_', " "));
        if let Some((_, Binding::Is(Value::Force(force)))) = names.first() {
            let side = self.game.cast.forces[*force].id.to_string();
            purpose =
                if purpose.starts_with(&side) { purpose } else { format!("{purpose} ({side})") };
        }
        let key = format!("{path}#{earlier}");
        self.plan.die_known_as(sides as u8, &key, if is_shown { purpose } else { String::new() })
    }

    /// Picks at random among `total` things, of 1 to 255: with no `cuts` its number, and otherwise
    /// how many of them its number is above. A large die is rolled until it shows one of a whole
    /// number of rounds of them.
    pub fn pick(&mut self, total: Expression, cuts: Vec<Expression>) -> Done<Expression> {
        let picked = self.variable(ZERO);
        let reach = (
            0,
            if cuts.is_empty() { ends(&total).1.clamp(1, MOST_SIDES) } else { cuts.len() as i64 },
        );
        let divide = |over, under, rounding| {
            number::apply(Operator::Divide(rounding), [over, number::max(under, ONE)])
        };
        self.block(|own, _| {
            let each =
                own.hold(divide(Expression::Number(MOST_SIDES), total.clone(), Rounding::Down));
            own.repeat(None, |own, label| {
                let (die, slot) = (own.die(MOST_SIDES, false), own.plan.slot(0));
                let rolled = Expression::Slot(slot, (0, MOST_SIDES));
                let scaled = |cut: Expression| times(cut, each.clone());
                let (is_fair, value) = match cuts.len() as i64 {
                    0 => (
                        number::at_least(scaled(total.clone()), rolled.clone()),
                        divide(rolled, each.clone(), Rounding::Up),
                    ),
                    last => (number::at_least(Expression::Number(last), rolled.clone()), rolled),
                };
                let last = (!cuts.is_empty()).then_some(total);
                own.acts.push(Act::Roll(
                    die,
                    slot,
                    cuts.into_iter().chain(last).map(scaled).collect(),
                ));
                own.when(is_fair, |own| {
                    own.change(How::Add, picked, value);
                    own.stop(label)
                })
            })
        })?;
        Ok(self.settled(picked, reach))
    }

    fn face(&mut self, shape: &Shape, span: &Span) -> Done<Expression> {
        let face = if let Some(sides @ 1..=MOST_SIDES) = fixed(&shape.sides) {
            let (die, slot) = (self.die(sides, true), self.plan.slot(0));
            self.acts.push(Act::Roll(die, slot, Vec::new()));
            self.settled(slot, (1, sides))
        } else {
            let cause =
                format!("in some trials this die does not have from 1 to {MOST_SIDES} sides");
            let alarm = self.alarm(span, cause, "keep it within those with `min` and `max`");
            let sides = self.hold(number::min(
                number::max(shape.sides.clone(), ONE),
                Expression::Number(MOST_SIDES),
            ));
            self.branch(
                number::equal(sides.clone(), shape.sides.clone()),
                Vec::new(),
                vec![Act::Refuse(alarm)],
            );
            let face = self.pick(sides, Vec::new())?;
            self.tell("rolls ".into(), Scalar { value: face.clone(), sort: Sort::Number });
            face
        };
        if !shape.faces.is_empty() {
            let spell = self.game.lexicon.speller(shape.sort);
            let faces: Vec<String> = shape
                .faces
                .iter()
                .map(|own| own.iter().map(|&mark| spell(mark)).collect::<Vec<_>>().join(" + "))
                .collect();
            let shows = move |face: i64| format!("it shows {}", faces[face as usize - 1]);
            self.acts.push(Act::Say(vec![Piece::Value(face.clone(), std::sync::Arc::new(shows))]));
        }
        Ok(face)
    }

    fn is_on(&mut self, shape: &Shape, face: &Expression, again: &Repeating) -> Done<Expression> {
        let marks = shape.marks(face).into_iter();
        let tests = marks.map(|(is_there, mark)| {
            Ok(number::and(is_there, self.is_among(&mark, &again.faces, &again.span)?))
        });
        Ok(number::any(tests.collect::<Done<Vec<_>>>()?))
    }

    /// The face that stands after any rerolls.
    fn last_face(
        &mut self,
        shape: &Shape,
        reroll: Option<&Repeating>,
        span: &Span,
    ) -> Done<Expression> {
        let Some(reroll) = reroll else { return self.face(shape, span) };
        let kept = self.variable(ZERO);
        self.block(|own, _| {
            let left = reroll.limit.clone().map(|limit| own.variable(limit));
            own.repeat(None, |own, label| {
                let face = own.face(shape, span)?;
                let may = left.map_or(ONE, |left| over(Expression::Slot(left, number::ANY), ZERO));
                let stands = number::not(number::and(own.is_on(shape, &face, reroll)?, may));
                own.when(stands, |own| {
                    own.change(How::Add, kept, face);
                    own.stop(label)
                })?;
                left.into_iter()
                    .for_each(|left| own.change(How::Add, left, Expression::Number(-1)));
                Ok(())
            })
        })?;
        Ok(self.settled(kept, (1, ends(&shape.sides).1.clamp(1, MOST_SIDES))))
    }

    /// The most times that a die is rolled again. With no limit, more have a chance under 1e-17.
    fn most_again(
        &mut self,
        shape: &Shape,
        again: &Repeating,
        reroll: Option<&Repeating>,
    ) -> Done<Expression> {
        if let Some(limit) = &again.limit {
            return Ok(limit.clone());
        }
        let sides = ends(&shape.sides).1.clamp(1, MOST_SIDES);
        let (mut on, mut rerolled) = (0, 0);
        for face in (1..=sides).map(Expression::Number) {
            let is_on =
                fixed(&self.is_on(shape, &face, again)?).filter(|_| fixed(&shape.sides).is_some());
            let Some(is_on) = is_on else {
                return self.fail(
                    &again.span,
                    "these faces or this die can change in play, so the die needs a limit",
                    "add one, such as `limit 20`",
                );
            };
            let may_go = reroll.map(|reroll| self.is_on(shape, &face, reroll)).transpose()?;
            on += is_on;
            rerolled += i64::from(is_on == 0 && may_go.is_some_and(|own| !number::is(&own, 0)));
        }
        if on == sides - rerolled && !self.is_checking() {
            return self.fail(
                &again.span,
                "this die would be rolled again for ever",
                "leave it a face on which it stops, or add a limit, such as `limit 3`",
            );
        }
        let chance = (on as f64 / (sides - rerolled).max(1) as f64).min(0.999);
        let chances = std::iter::successors(Some(chance), |own| Some(own * chance));
        Ok(Expression::Number(chances.take_while(|&own| own > 1e-17).count() as i64))
    }

    pub fn throw_one(&mut self, die: Die, span: &Span) -> Done<Pool> {
        self.throw(None, die, &[], span)
    }

    pub fn roll(&mut self, roll: &Roll, span: &Span) -> Done<Pool> {
        let count = roll.count.as_ref().map(|count| self.number(count)).transpose()?;
        let count = count.map(|count| self.hold(not_negative(count)));
        let die = match self.value(&roll.die)? {
            Value::Die(die) => die,
Value::Pool(_) => return self.fail(&roll.die.span, "these dice have been rolled already", "put `reroll` where they are rolled; or count those to roll again, and `roll` so many"),
            other => {
                return self.misfit(
                    &roll.die.span,
                    &other,
                    "a die",
                    "write `roll 3 d6`, with brackets around a sum: `roll (a + b) d6`",
                );
            }
        };
        let mut repeats: Vec<Repeating> = Vec::new();
        for own in &roll.repeats {
            if repeats
                .iter()
                .any(|earlier| (earlier.how == Again::Reroll) == (own.how == Again::Reroll))
            {
                return self.fail(
                    &own.faces.span,
                    "a roll can have one `reroll`, and one `explode` or `extra`",
                    "list the faces together, as `reroll [1, 2]`",
                );
            }
            let (faces, limit) = (
                self.value(&own.faces)?,
                own.limit.as_ref().map(|own| self.number(own)).transpose()?,
            );
            let limit = limit.map(|limit| self.hold(not_negative(limit)));
            repeats.push(Repeating { how: own.how, faces, span: own.faces.span.clone(), limit });
        }
        self.throw(count, die, &repeats, span)
    }

    fn throw(
        &mut self,
        count: Option<Expression>,
        die: Die,
        repeats: &[Repeating],
        span: &Span,
    ) -> Done<Pool> {
        const MOST_VALUES: i64 = 1000;
        let shape = self.shape(die);
        self.grow(shape.faces.len() / 4)?;
        let reroll = repeats.iter().find(|own| own.how == Again::Reroll);
        let again = repeats.iter().find(|own| own.how != Again::Reroll);
        let again =
            again.map(|own| Ok((own, self.most_again(&shape, own, reroll)?))).transpose()?;
        let adds_up = again
            .as_ref()
            .filter(|(own, _)| own.how == Again::Explode && shape.sort == Sort::Number);
        let widest = shape.faces.iter().map(Vec::len).max().unwrap_or(1) as i64;
        let (low, high) = ends_of(shape.values().into_iter());
        let reach = adds_up.map(|(_, most)| {
            let rolls = widest * (ends(most).1.min(limits::PASSES.into()) + 1);
            (low.min(low * rolls), high.max(high * rolls))
        });
        let values = reach.map_or(Some(shape.values()), |(low, high)| {
            (high - low < MOST_VALUES).then(|| (low..=high).collect())
        });
        let is_one_each = adds_up.is_some() || again.is_none() && widest == 1;
        let throw = self.new_throw(values, is_one_each.then(|| count.clone().unwrap_or(ONE)));
        let one_roll = |own: &mut Self, total: Option<Slot>| {
            let face = own.last_face(&shape, reroll, span)?;
            for (is_there, mark) in shape.marks(&face) {
                own.when(is_there, |own| {
                    match total {
                        Some(total) => own.change(How::Add, total, mark.value),
                        None => own.feed(throw, mark.value),
                    }
                    Ok(())
                })?;
            }
            Ok(face)
        };
        let one_die = |own: &mut Self| {
            let Some((again, most)) = &again else { return one_roll(own, None).map(drop) };
            let total = reach.map(|_| own.variable(ZERO));
            own.block(|own, _| {
                own.repeat(Some(number::sum([most.clone(), ONE])), |own, label| {
                    let face = one_roll(own, total)?;
                    let is_over = number::not(own.is_on(&shape, &face, again)?);
                    own.when(is_over, |own| own.stop(label))
                })
            })?;
            total
                .zip(reach)
                .into_iter()
                .for_each(|(total, reach)| own.feed(throw, Expression::Slot(total, reach)));
            Ok(())
        };
        self.along(self.site(span), |own| match count {
            Some(count) => own.block(|own, _| own.repeat(Some(count), |own, _| one_die(own))),
            None => one_die(own),
        })?;
        Ok(Pool { parts: vec![Share::Thrown(throw)], sort: shape.sort })
    }
}
