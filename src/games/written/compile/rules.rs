//! Writes out a rule where it is used.

use super::state::{Compiler, Done, Frame};
use crate::games::written::act::{Act, How};
use crate::games::written::number::ZERO;
use crate::games::written::text::{Order, Routine, Sentence};
use crate::games::written::value::{Sort, Value};
use crate::model::counted;
use crate::scenario::expression::syntax::{Name, Span, Syntax};

impl<'a> Compiler<'a> {
    pub fn enter<T>(
        &mut self,
        routine: &'a Routine,
        inputs: Vec<(&Name, Value)>,
        first_own: Option<usize>,
        body: impl FnOnce(&mut Self) -> Done<T>,
    ) -> Done<T> {
        let sentence = self.sentence.clone();
        self.frames.push(Frame {
            routine,
            names: Vec::new(),
            exits: Vec::new(),
            ended: Vec::new(),
            first_own,
            result: None,
        });
        inputs.into_iter().try_for_each(|(name, value)| self.bind(name, value))?;
        let done = body(self)?;
        self.frames.pop();
        self.sentence = sentence;
        Ok(done)
    }

    /// A routine's sentences, which `stop` and `return` can leave.
    pub fn body(&mut self, sentences: &[Sentence]) -> Done {
        let is_step = self.is_in_step();
        let label = self.label();
        self.frame().exits.push(label);
        let (acts, ()) = self.apart(|own| own.orders(sentences))?;
        let is_stopped =
            acts.iter().any(|act| act.any(&|own| matches!(own, Act::Stop(own) if *own == label)));
        if is_step && !is_stopped {
            self.acts.extend(acts)
        } else {
            self.acts.push(Act::Block(label, acts))
        }
        Ok(())
    }

    fn inputs(
        &mut self,
        rule: &'a Routine,
        span: &Span,
        given: &[Syntax],
    ) -> Done<Vec<(&'a Name, Value)>> {
        let (name, names) = (&rule.name, rule.inputs.as_deref().unwrap_or_default());
        if self.frames.iter().any(|frame| std::ptr::eq(frame.routine, rule)) {
            return self.fail(span, format!("`{name}` uses itself"), "write it with `repeat`");
        } else if names.len() != given.len() {
            let cause =
                format!("`{name}` takes {}, not {}", counted(names.len(), "value"), given.len());
            let names: Vec<&str> = names.iter().map(|own| &*own.text).collect();
            return self.fail(span, cause, format!("write it as `{name}({})`", names.join(", ")));
        }
        names.iter().zip(given).map(|(name, syntax)| Ok((name, self.value(syntax)?))).collect()
    }

    /// A rule that stands as a sentence.
    pub fn follow(&mut self, rule: &'a Routine, span: &Span, given: &[Syntax]) -> Done {
        if rule.uses.returns > 0 {
            let cure = format!("use it, as in `let hits = {}(...)`", rule.name);
            return self.fail(span, "nothing is done with the value that this gives", cure);
        }
        let (inputs, first_own) = (self.inputs(rule, span, given)?, self.frame().first_own);
        let body = |own: &mut Self| own.enter(rule, inputs, first_own, |own| own.body(&rule.body));
        self.along(self.site(span), |own| {
            if own.is_blind() { own.at_once(true, body) } else { body(own) }
        })
    }

    pub fn named_value(&mut self, rule: &'a Routine, span: &Span) -> Done<Value> {
        let (dice, value) = (self.throws.len(), self.call(rule, span, &[])?);
        if self.throws.len() > dice || matches!(value, Value::Die(_)) {
            let cure = format!("to roll afresh at each use, write `rule {}() = ...`", rule.name);
            return self.fail(
                &rule.span,
                "a value that is named outside a step cannot roll dice",
                cure,
            );
        }
        Ok(value)
    }

    /// A rule that gives a value.
    pub fn call(&mut self, rule: &'a Routine, span: &Span, given: &[Syntax]) -> Done<Value> {
        let Some((Sentence { order: Order::Return(last), span: end }, rest)) =
            rule.body.split_last()
        else {
            let cause =
                format!("`{}` is used for its value, but does not end with `return`", rule.name);
            return self.fail(
                span,
                cause,
                "make its last line `return VALUE`, or put this on a line of its own",
            );
        };
        let (inputs, first_own) =
            (self.inputs(rule, span, given)?, Some(self.plan.plan.program.start.len()));
        let body = |own: &mut Self| {
            if rule.uses.returns == 1 {
                own.orders(rest)?;
                own.sentence = end.clone();
                return own.value(last);
            }
            let slot = own.variable(ZERO);
            own.frame().result = Some((slot, None));
            own.body(&rule.body)?;
            let sort = own.frame().result.and_then(|(_, sort)| sort).unwrap_or(Sort::Number);
            Ok(Value::One(own.read_sort(slot, sort)))
        };
        self.along(self.site(span), |own| own.enter(rule, inputs, first_own, body))
    }

    /// One of a rule's several `return`s.
    pub fn give(&mut self, syntax: &Syntax) -> Done {
        let Some((slot, sort)) = self.frame().result else {
            let cure = "to leave a step or a loop, write `stop`; a rule that gives a value ends with `return`";
            return self.fail(&self.sentence, "`return` is out of place", cure);
        };
        let value = self.scalar(syntax)?;
        let sort = match sort.unwrap_or(value.sort) {
            sort if sort.is_numeric() != value.sort.is_numeric() => {
                let cause = format!(
                    "this is {}, but the rule has returned {}",
                    value.sort.what(),
                    sort.what()
                );
                return self.fail(&syntax.span, cause, "return one kind of value");
            }
            sort => sort.with(value.sort),
        };
        self.frame().result = Some((slot, Some(sort)));
        self.change(How::Set, slot, value.value);
        let label = self.frame().exits[0];
        self.acts.push(Act::Stop(label));
        Ok(())
    }
}
