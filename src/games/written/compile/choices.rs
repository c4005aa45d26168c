//! `chooses` and `wants`: what is left to a player, and what he plays for.

use std::sync::Arc;

use super::each::SHORT;
use super::state::{Binding, Compiler, Done};
use crate::games::written::act::{Act, Choose, How};
use crate::games::written::cast::Held;
use crate::games::written::number::{self, ANY, ONE, fixed, sum, truth};
use crate::games::written::value::{Scalar, Sort, Unit, Value};
use crate::model::{Decision, Goal, Sight, Speller, limits, possessive};
use crate::scenario::expression::Expression;
use crate::scenario::expression::syntax::{Over, Syntax};

/// Options, as [`Choose::offers`]; and the value that one of them stands for.
type Offers = (Vec<[Expression; 2]>, Box<dyn Fn(Expression) -> Value>);

/// `option`, where `condition` holds.
fn offer(option: Expression, condition: Expression) -> [Expression; 2] {
    [option.clone(), sum([option, truth(condition), Expression::Number(-1)])]
}

impl Compiler<'_> {
    fn player(&mut self, force: &Syntax) -> Done<usize> {
        self.may_change(None, &force.span)?;
        match self.value(force)? {
            Value::Force(force) => Ok(force),
            other => {
                self.misfit(&force.span, &other, "a force", "begin with one, such as `attacker`")
            }
        }
    }

    pub fn wants(&mut self, force: &Syntax, value: &Syntax) -> Done {
        let (force, wanted) = (self.player(force)?, self.value(value)?);
        let is_yes_no = matches!(wanted, Value::One(Scalar { sort: Sort::YesNo, .. }));
        let is_chance = is_yes_no && self.loops == 0 && self.game.runs_once;
        let (force, value) = (&self.game.cast.forces[force], self.number_of(wanted, &value.span)?);
        let goals = &mut self.plan.plan.goals;
        match goals.iter_mut().find(|goal| goal.player == force.id) {
            Some(goal) => goal.is_chance = false,
            None => {
                let (player, weights) = (force.id.clone(), vec![(force.goal, 1.0)]);
                goals.push(Goal { player, is_chance, constant: 0.0, weights });
            }
        }
        self.change(How::Add, force.goal, value);
        Ok(())
    }

    pub fn chooses(&mut self, force: &Syntax, over: &Over) -> Done {
        let (player, name) = (self.player(force)?, &over.names[0]);
        if !self.moments.is_empty() {
            let cause =
                "a choice cannot be made inside `at once`: each player sees all that came before";
            return self.fail(
                &self.sentence,
                cause,
                "roll first, with `let`, and then choose in turn",
            );
        }
        self.check_is_new(name)?;
        let throws = self.throws.len();
        let (offers, value_of) = self.offers(over)?;
        if self.throws.len() > throws {
            return self.fail(
                &self.sentence,
                "options cannot roll dice",
                "roll them first, with `let`",
            );
        }
        let offers = offers.into_iter().map(|ends| ends.map(|end| self.hold(end))).collect();
        let slot = self.plan.slot(0);
        let value = value_of(self.settled(slot, ANY));
        // Advice takes all the choices of one name together.
        let kind = *self.chosen.entry(name.text.clone()).or_insert(value.what());
        if kind != value.what() {
            let cause = format!("elsewhere in this step `{}` is chosen as {kind}", name.text);
            return self.fail(&name.span, cause, "give this choice another name");
        }
        let decision = self.plan.decision(Decision {
            name: name.text.clone(),
            player: self.game.cast.forces[player].id.clone(),
            side: None,
            is_in_rules: true,
            place: self.rules.place(&self.sentence),
            spell: self.seen(&value).expect("an option is a value or a unit").1,
        });
        let cause =
            format!("in some trials this has more than the limit of {} options", limits::OPTIONS);
        let alarm = self.alarm(&self.sentence.clone(), cause, "offer fewer");
        let sights = self.sights();
        self.acts.push(Act::Choose(Choose { decision, slot, offers, alarm, sights }));
        self.bind(name, value)
    }

    fn offers(&mut self, over: &Over) -> Done<Offers> {
        let (things, span) = (self.value(&over.things)?, &over.things.span);
        let is_plain = over.choosing.condition.is_none() && over.choosing.ranks.is_empty();
        match things {
            _ if over.names.len() > 1 => self.fail(
                &over.names[1].span,
                "a choice gives one name",
                "choose each on a line of its own",
            ),
            Value::Force(_) | Value::Units(_) => {
                let members = self.units_of(things, span)?;
                let members = self.choose(members, &over.names[0].text, &over.choosing)?;
                let Unit { which, among } = self.first(&members, false)?;
                let mut offers = vec![offer(which.clone(), which)];
                for member in &members {
                    offers.push(offer(Unit::of(member.stack).which, self.strength(member)));
                }
                Ok((
                    offers,
                    Box::new(move |which| Value::Unit(Unit { which, among: among.clone() })),
                ))
            }
            Value::Range { from, to, falls: false } if is_plain => {
                Ok((vec![[from, to]], Box::new(Value::number)))
            }
            Value::Range { ref from, ref to, .. }
                if fixed(from)
                    .zip(fixed(to))
                    .is_none_or(|(a, b)| a.abs_diff(b) >= SHORT as u64) =>
            {
                let cause =
                    "this range is long, or changes in play, so it cannot fall or have a `where`";
                self.fail(span, cause, "write it as `LOWEST to HIGHEST`, with `min` and `max`")
            }
            Value::List(_) | Value::Range { .. } | Value::Pool(_) => {
                self.listed_offers(things, over)
            }
            other => {
                self.misfit(span, &other, "a list, a range, dice or units", "write `[stay, leave]`")
            }
        }
    }

    fn listed_offers(&mut self, things: Value, over: &Over) -> Done<Offers> {
        let (mut all, span) = (Vec::new(), &over.things.span);
        self.for_each_of(things, over, &mut |own, lot| {
            let option = own.scalar_of(lot.values[0].clone(), span)?;
            own.frame()
                .names
                .push((over.names[0].text.clone(), Binding::Is(Value::One(option.clone()))));
            let condition = over.choosing.condition.as_ref().map(|test| own.condition(test));
            own.frame().names.pop();
            let is_there = lot.count.map_or(ONE, truth);
            all.push((option, number::and(is_there, condition.transpose()?.unwrap_or(ONE))));
            Ok(())
        })?;
        let sort = all.first().map_or(Sort::Number, |own| own.0.sort);
        if all.iter().any(|own| own.0.sort.is_numeric() != sort.is_numeric()) {
            let cure = "use words that name nothing else in the rules, or numbers alone";
            return self.fail(span, "some of these options are words, and some are numbers", cure);
        }
        let sort = all.iter().fold(sort, |sort, own| sort.with(own.0.sort));
        let offers =
            all.into_iter().map(|(option, condition)| offer(option.into_sort(sort), condition));
        Ok((offers.collect(), Box::new(move |value| Value::One(Scalar { value, sort }))))
    }

    /// A value as a number, with what puts that into words.
    pub fn seen(&self, value: &Value) -> Option<(Expression, Speller)> {
        let cast = self.game.cast;
        match value {
            Value::One(own) => Some((own.value.clone(), self.game.lexicon.speller(own.sort))),
            Value::Unit(unit) => {
                let names: Vec<String> =
                    (0..cast.stacks.len()).map(|own| cast.called(own)).collect();
                let called = move |which: i64| {
                    let name = (which as usize).checked_sub(1).and_then(|at| names.get(at));
                    name.map_or("no unit".into(), String::clone)
                };
                Some((unit.which.clone(), Arc::new(called)))
            }
            _ => None,
        }
    }

    /// What has a name here, and what units have that can change.
    fn sights(&mut self) -> Vec<Sight> {
        let scalar = |slot, sort| Value::One(Scalar { value: Expression::Slot(slot, ANY), sort });
        let mut named: Vec<(String, Value)> = Vec::new();
        let bindings: Vec<_> = self.frames.iter().flat_map(|frame| frame.names.clone()).collect();
        for (name, binding) in bindings {
            match binding {
                Binding::Is(Value::Pool(pool)) => {
                    let faces = self.known_faces(&pool);
                    named
                        .extend(faces.map(|(face, count)| {
                            (format!("{name}_{face}s"), Value::number(count))
                        }));
                    named.extend(
                        self.total(&pool, &self.sentence.clone())
                            .map(|total| (name, Value::One(total))),
                    );
                }
                Binding::Is(value) => named.push((name, value)),
                Binding::Variable(slot, sort) => named.push((name, scalar(slot, sort))),
            }
        }
        named.extend(
            self.metrics.iter().map(|(name, own)| (name.clone(), scalar(own.1, Sort::Number))),
        );
        let countdowns = self.countdowns.iter().filter_map(|own| own.1.clone());
        named.extend(countdowns.map(|(name, value)| (name, Value::number(value))));
        let in_step = |(name, value): (String, Value)| {
            (self.plan.in_step(&name), name.replace('_', " "), value)
        };
        let (mut all, cast) =
            (Vec::from_iter(named.into_iter().rev().map(in_step)), self.game.cast);
        for (at, stack) in cast.stacks.iter().enumerate() {
            let unit = format!("{}.{}", cast.forces[stack.force].id.key(), cast.called_at_home(at));
            for (rating, held) in self.rules.ratings.iter().zip(&stack.ratings) {
                let &Held::Changing(slot, sort) = held else { continue };
                let label = format!(
                    "{} {}",
                    possessive(&cast.called(at)),
                    rating.key.name.replace('_', " ")
                );
                all.push((format!("{unit}.{}", rating.key.name), label, scalar(slot, sort)));
            }
            if cast.called_at_home(at) != stack.kind.to_string() {
                all.push((
                    unit,
                    format!("{} left", cast.called(at)),
                    scalar(stack.count, Sort::Number),
                ));
            }
        }
        let sight = |(name, label, value): (String, String, Value)| {
            let is_plain = matches!(value, Value::One(Scalar { sort: Sort::Number, .. }));
            let (value, spell) = self.seen(&value)?;
            let (slots, spell) = (value.slots(), (!is_plain).then_some(spell));
            let value =
                Arc::new(move |get: &dyn Fn(_) -> i64| value.value(&get).unwrap_or(0) as i64);
            Some(Sight { name, label, slots, value, spell, phase: None })
        };
        all.into_iter().filter_map(sight).collect()
    }
}
