//! What each kind of sentence does.

use super::functions::FUNCTIONS;
use super::state::{Binding, Compiler, Done};
use crate::games::written::act::{Act, How, Piece};
use crate::games::written::number::{self, ANY, ONE, ZERO, fixed};
use crate::games::written::text::{Order, Sentence};
use crate::games::written::value::{Scalar, Sort, Value};
use crate::model::{MetricDef, Slot, Topic, chance, nearest, suggest};
use crate::scenario::RAN;
use crate::scenario::expression::syntax::{Name, Phrase, Span, Syntax};
use crate::scenario::expression::{Expression, Operator};

pub const STALEMATE: &str = "stalemate";

impl Compiler<'_> {
    pub fn orders(&mut self, sentences: &[Sentence]) -> Done {
        let outer = self.sentence.clone();
        for Sentence { span, order } in sentences {
            self.sentence = span.clone();
            self.deeper(|own| own.order(order))?;
        }
        self.sentence = outer;
        Ok(())
    }

    fn order(&mut self, order: &Order) -> Done {
        match order {
            Order::Let(name, value) => self.name_value(name, value),
            Order::Change { target, sign, value } => self.assign(target, *sign, value),
            Order::If(condition, then, otherwise) => self.choice(condition, then, otherwise),
            Order::Repeat { times, until, body } => {
                self.rounds(times.as_ref(), until.as_ref(), body)
            }
            Order::For(over, body) => self.block(|own, label| {
                own.frame().exits.push(label);
                own.loops += 1;
                own.for_each(over, &mut |own| own.orders(body))?;
                own.loops -= 1;
                own.frame().exits.pop();
                Ok(())
            }),
            Order::AtOnce(body) => self.at_once(false, |own| own.orders(body)),
            Order::Loses { force, count, choosing } => self.loses(force, count, choosing),
            Order::Chooses(force, over) => self.chooses(force, over),
            Order::Wants(force, value) => self.wants(force, value),
            Order::Remove(units) => self.remove(units),
            Order::Shuffle(deck) => self.shuffle(deck),
            Order::Report { name, value, label } => {
                self.report(name, value.as_ref(), label.as_deref())
            }
            Order::Say(pieces) => self.say(pieces),
            Order::Stop => {
                let frame = self.frame();
                let is_valued = frame.routine.uses.returns > 0
                    && frame.exits.len() <= usize::from(frame.result.is_some());
                let Some(&label) = frame.exits.last().filter(|_| !is_valued) else {
                    return self.fail(
                        &self.sentence,
                        "this rule must give a value",
                        "write `return VALUE`",
                    );
                };
                self.stop(label)
            }
            Order::Return(value) => self.give(value),
            Order::Follow(name, given) => match self.rules.rule(&name.text) {
                Some(rule) => self.follow(rule, &name.span, given),
                None if FUNCTIONS.contains(&&*name.text) => self.fail(
                    &name.span,
                    "nothing is done with the value that this gives",
                    "name it with `let`",
                ),
                None => {
                    let known: Vec<&str> = self.rules.rules.iter().map(|own| &*own.name).collect();
                    self.fail(
                        &name.span,
                        format!("unknown rule `{}`", name.text),
                        suggest(&name.text, &known),
                    )
                }
            },
        }
    }

    pub fn check_is_new(&self, name: &Name) -> Done {
        if self.binding(&name.text).is_some() {
            let cure = format!(
                "to change it, leave out `let`: `{} = ...`; or choose another name",
                name.text
            );
            return self.fail(&name.span, format!("`{}` has a value already", name.text), cure);
        }
        Ok(())
    }

    fn name_value(&mut self, name: &Name, syntax: &Syntax) -> Done {
        self.check_is_new(name)?;
        self.purposes.push(name.text.replace('_', " "));
        let value = self.value(syntax)?;
        self.bind(name, value)?;
        self.purposes.pop();
        if let Value::One(value) = self.named(&name.text, &name.span)?
            && self.is_in_step()
            && (fixed(&value.value).is_none()
                && !matches!(syntax.phrase, Phrase::Number(_) | Phrase::Flag(_)))
        {
            self.tell(format!("{}: ", name.text.replace('_', " ")), value);
        }
        Ok(())
    }

    fn assign(&mut self, target: &Syntax, sign: Option<i64>, syntax: &Syntax) -> Done {
        let places = match &target.phrase {
            Phrase::Field(owner, field) => self.places(owner, field)?,
            Phrase::Name(name) => match self.binding(name) {
                Some(&Binding::Variable(slot, sort)) => {
                    vec![(ONE, slot, sort, name.replace('_', " "))]
                }
                _ => {
                    let cure = match self.named(name, &target.span) {
                        Ok(_) if self.metrics.contains_key(name) => {
                            format!("add to a metric with `count {name}` or `report {name} = ...`")
                        }
                        Ok(_) => format!("copy it, as `let now = {name}`, and change the copy"),
                        Err(unknown) => return Err(unknown),
                    };
                    return self.fail(&target.span, format!("`{name}` cannot be changed"), cure);
                }
            },
            _ => {
                return self.fail(
                    &target.span,
                    "this cannot be changed",
                    "change a name of your own, or something such as `attacker.strength`",
                );
            }
        };
        let is_number = places.iter().any(|place| place.2 == Sort::Number);
        if is_number && sign.is_none() && matches!(syntax.phrase, Phrase::Apply(Operator::And, _)) {
            return self.fail(
                &syntax.span,
                "`and` joins conditions, not changes",
                "put each change on a line of its own",
            );
        }
        let written = &self.rules.source.text[target.span.clone()];
        self.purposes.push(written.replace('_', " "));
        let value = self.scalar(syntax)?;
        self.purposes.pop();
        let is_shared = places.len() > 1;
        let is_told = self.is_in_step() || matches!(target.phrase, Phrase::Field(..));
        let value =
            if is_shared { Scalar { value: self.hold(value.value), ..value } } else { value };
        for (condition, slot, sort, called) in places {
            self.may_change(Some(slot), &target.span)?;
            let fits = match (sort, value.sort) {
                (Sort::Number, own) => own != Sort::Word,
                _ if sign.is_some() => false,
                (Sort::Word, own) => !own.is_numeric(),
                (sort, own) => sort == Sort::Either || own == Sort::YesNo,
            };
            if !fits {
                let cause =
                    format!("this holds {}, so it cannot take {}", sort.what(), value.sort.what());
                return self.fail(
                    &target.span,
                    cause,
                    "give it one kind of value throughout; a count begins as `0`",
                );
            }
            let value = value.clone().into_sort(sort);
            // So that a replay tells of no change by 0.
            let is_some =
                if is_told && sign.is_some() { number::truth(value.clone()) } else { ONE };
            self.when(number::and(condition, is_some), |own| {
                match sign {
                    Some(sign) => {
                        own.change(How::Add, slot, number::times(Expression::Number(sign), value))
                    }
                    None => own.change(How::Set, slot, value),
                }
                if is_told {
                    own.tell(
                        format!("{called} is now "),
                        Scalar { value: Expression::Slot(slot, ANY), sort },
                    );
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// So that the order in which the parts of a phrase are worked out cannot matter.
    pub fn may_change(&mut self, variable: Option<Slot>, span: &Span) -> Done {
        if self
            .frame()
            .first_own
            .is_some_and(|first| variable.is_none_or(|slot| slot.index() < first))
        {
            let cure = "do this in a rule with no `return`, and use that on a line of its own";
            return self.fail(
                span,
                "a rule that gives a value may change only its own names",
                cure,
            );
        }
        Ok(())
    }

    fn choice(&mut self, condition: &Syntax, then: &[Sentence], otherwise: &[Sentence]) -> Done {
        let condition = self.condition(condition)?;
        let condition = self.sure(condition);
        let (known, before) =
            (fixed(&condition).filter(|_| !self.is_checking()), self.reports.clone());
        let (then, ()) = self.apart(|own| own.orders(if known == Some(0) { &[] } else { then }))?;
        let after_then = std::mem::replace(&mut self.reports, before);
        let (otherwise, ()) =
            self.apart(|own| own.orders(if known.unwrap_or(0) != 0 { &[] } else { otherwise }))?;
        for (name, count) in after_then {
            let most = self.reports.entry(name).or_default();
            *most = count.max(*most);
        }
        self.branch(condition, then, otherwise);
        Ok(())
    }

    fn rounds(
        &mut self,
        times: Option<&Syntax>,
        until: Option<&Syntax>,
        body: &[Sentence],
    ) -> Done {
        let count = times.map(|times| self.number(times)).transpose()?;
        if let Some(until) = until.filter(|_| self.is_blind()) {
            let cause = "inside `at once` this would not see what the loop changes";
            return self.fail(
                &until.span,
                cause,
                "put `at once` inside the `repeat`, or move the loop to a `rule`",
            );
        }
        let round = (self.is_in_step() && self.loops == 0).then(|| self.variable(ZERO));
        let written = self.acts.len();
        let most = count.as_ref().map(fixed);
        self.repeat(count, |own, label| {
            match most {
                Some(Some(most)) => own
                    .name_countdown(if round.is_some() { "round" } else { "pass" }, |left| {
                        number::minus(Expression::Number(most + 1), left)
                    }),
                Some(None) => own.name_countdown("passes_left", |left| number::minus(left, ONE)),
                None => {}
            }
            if let Some(until) = until {
                let is_over = own.condition(until)?;
                own.when(is_over, |own| own.stop(label))?;
            }
            if let Some(round) = round {
                own.change(How::Add, round, ONE);
                own.tell(
                    "Round ".into(),
                    Scalar { value: Expression::Slot(round, ANY), sort: Sort::Number },
                );
            }
            own.frame().exits.push(label);
            own.orders(body)?;
            own.frame().exits.pop();
            Ok(())
        })?;
        if times.is_none() {
            let def = chance(
                STALEMATE,
                "stalemate",
                "a loop was stopped because nothing more could happen",
            );
            self.declare(def.headline(Topic::Detail));
        }
        if let Some(Act::Repeat(repeat)) = self.acts[written..].last_mut() {
            repeat.is_written = true;
            repeat.stalemates = times.is_none().then(|| self.metrics[STALEMATE].0);
        }
        Ok(())
    }

    fn declare(&mut self, def: MetricDef) {
        *self.reports.entry(def.name.to_string()).or_default() += 1 + self.loops.min(1) as u32;
        match self.declared.iter_mut().find(|own| own.name == def.name) {
            Some(known) => known.yes_no &= def.yes_no,
            None => self.declared.push(def),
        }
    }

    fn report(&mut self, name: &Name, value: Option<&Syntax>, label: Option<&str>) -> Done {
        if [RAN, STALEMATE].contains(&&*name.text) {
            return self.fail(
                &name.span,
                format!("every step measures `{}` for itself", name.text),
                "choose another name",
            );
        }
        let words = label.map_or_else(|| name.text.replace('_', " "), str::to_owned);
        self.purposes.push(words.clone());
        let (added, yes_no) = match value {
            Some(syntax) => {
                let value = self.value(syntax)?;
                let yes_no = matches!(value, Value::One(Scalar { sort: Sort::YesNo, .. }));
                (self.number_of(value, &syntax.span)?, yes_no)
            }
            None => (ONE, true),
        };
        self.purposes.pop();
        let (label, meaning) = (words.clone().into(), words.into());
        let def = MetricDef {
            name: name.text.clone().into(),
            label,
            meaning,
            yes_no,
            ..chance("", "", "")
        };
        self.declare(def.headline(Topic::Detail));
        let (added, (metric, so_far)) = (self.hold(added), self.metrics[&name.text]);
        self.may_change(None, &name.span)?;
        self.change(How::Add, metric, added.clone());
        self.change(How::Add, so_far, added);
        Ok(())
    }

    fn say(&mut self, written: &[(String, Option<Syntax>)]) -> Done {
        let (mut pieces, throws) = (Vec::new(), self.throws.len());
        for (text, syntax) in written {
            pieces.push(Piece::Text(text.clone()));
            let Some(syntax) = syntax else { continue };
            let cast = self.game.cast;
            pieces.push(match self.value(syntax)? {
                Value::Force(force) => Piece::Text(cast.forces[force].id.to_string()),
                unit @ Value::Unit(_) => {
                    let (which, called) = self.seen(&unit).expect("a unit has a name");
                    Piece::Value(which, called)
                }
                value => {
                    let value = self.scalar_of(value, &syntax.span)?;
                    self.piece(value)
                }
            });
            if self.throws.len() > throws {
                return self.fail(
                    &syntax.span,
                    "`say` cannot roll dice",
                    "roll them first, with `let`",
                );
            }
        }
        self.acts.push(Act::Say(pieces));
        Ok(())
    }

    /// The cure for a field that is not among `known`.
    pub fn no_field<T>(&self, field: &Name, owner: &str, known: &[&str]) -> Done<T> {
        let cure = match nearest(&field.text, known) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("declare it, as `{owner} has {}`", field.text),
        };
        self.fail(&field.span, format!("a {owner} has no `{}`", field.text), cure)
    }
}
