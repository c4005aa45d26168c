//! Writes the acts that everything else is made of: changes, branches and loops.

use super::state::{Compiler, Done};
use crate::games::written::act::{Act, Alarm, How, Label, Piece, Repeat};
use crate::games::written::number::{self, ANY, ONE, ends, fixed};
use crate::games::written::value::{Scalar, Sort};
use crate::model::{Fault, Slot, grouped, limits};
use crate::scenario::expression::syntax::Span;
use crate::scenario::expression::{Ends, Expression, Operator};

impl Compiler<'_> {
    pub fn alarm(&mut self, span: &Span, cause: String, cure: &str) -> Alarm {
        let (fault, mut alarms) =
            (self.rules.fault(span, cause, cure), self.game.alarms.borrow_mut());
        let is_same = |own: &Fault| {
            own.cause == fault.cause && own.place.identity() == fault.place.identity()
        };
        let at = alarms.iter().position(is_same).unwrap_or(alarms.len());
        if at == alarms.len() {
            alarms.push(fault);
        }
        at as Alarm + 1
    }

    fn is_safe(value: &Expression) -> bool {
        let (low, high) = ends(value);
        value.bound().is_some() && -limits::VALUE <= low && high <= limits::VALUE
    }

    pub fn changing(&mut self, how: How, slot: Slot, value: Expression) -> Act {
        let alarm = (!Self::is_safe(&value)).then(|| {
            let limit = grouped(limits::VALUE);
            let (cause, cure) = match divides(&value) {
                true => (
                    format!("in some trials this divides by 0, or passes the limit of ±{limit}"),
                    "divide only inside an `if`",
                ),
                false => (
                    format!("in some trials this passes the limit of ±{limit}"),
                    "keep it smaller with `min` and `max`",
                ),
            };
            self.alarm(&self.sentence.clone(), cause, cure)
        });
        Act::Change(how, slot, value, alarm)
    }

    pub fn change(&mut self, how: How, slot: Slot, value: Expression) {
        if how != How::Add || !number::is(&value, 0) {
            let act = self.changing(how, slot, value);
            self.acts.push(act);
        }
    }

    pub fn variable(&mut self, start: Expression) -> Slot {
        let slot = self.plan.slot(0);
        self.change(How::Let, slot, start);
        slot
    }

    /// Its value now, whatever changes afterwards.
    pub fn hold(&mut self, value: Expression) -> Expression {
        match value {
            Expression::Number(_) if Self::is_safe(&value) => value,
            Expression::Slot(slot, _) if self.frozen.contains(&slot) && Self::is_safe(&value) => {
                value
            }
            _ => {
                let (low, high) = if value.bound().is_some() { ends(&value) } else { ANY };
                // One that is over the limit is held as 0.
                let fits = Self::is_safe(&value);
                let ends = if fits {
                    (low, high)
                } else {
                    (low.clamp(-limits::VALUE, 0), high.clamp(0, limits::VALUE))
                };
                let slot = self.variable(value);
                self.settled(slot, ends)
            }
        }
    }

    /// A variable that has had its last change.
    pub fn settled(&mut self, slot: Slot, ends: Ends) -> Expression {
        self.frozen.insert(slot);
        Expression::Slot(slot, ends)
    }

    /// A condition that cannot fail.
    pub fn sure(&mut self, condition: Expression) -> Expression {
        if condition.bound().is_some() { condition } else { self.hold(number::truth(condition)) }
    }

    pub fn read_sort(&mut self, slot: Slot, sort: Sort) -> Scalar {
        Scalar { value: self.read(slot, if sort == Sort::YesNo { (0, 1) } else { ANY }), sort }
    }

    /// Writes `body` to be played where `condition` holds.
    pub fn when(&mut self, condition: Expression, body: impl FnOnce(&mut Self) -> Done) -> Done {
        if number::is(&condition, 0) && !self.is_checking() {
            return Ok(());
        }
        let condition = self.sure(condition);
        let (then, ()) = self.apart(body)?;
        self.branch(condition, then, Vec::new());
        Ok(())
    }

    pub fn branch(&mut self, condition: Expression, then: Vec<Act>, otherwise: Vec<Act>) {
        match fixed(&condition) {
            Some(0) => self.acts.extend(otherwise),
            Some(_) => self.acts.extend(then),
            None if then.is_empty() && otherwise.is_empty() => {}
            None => self.acts.push(Act::If(condition, then, otherwise)),
        }
    }

    /// Writes `body` as one act, which its label stops.
    pub fn block(&mut self, body: impl FnOnce(&mut Self, Label) -> Done) -> Done {
        let label = self.label();
        let (acts, ()) = self.apart(|own| body(own, label))?;
        self.acts.extend((!acts.is_empty()).then_some(Act::Block(label, acts)));
        Ok(())
    }

    /// Writes `body` to be played `count` times; or with none, until its label is stopped.
    pub fn repeat(
        &mut self,
        count: Option<Expression>,
        body: impl FnOnce(&mut Self, Label) -> Done,
    ) -> Done {
        if count.as_ref().is_some_and(|count| ends(count).1 <= 0 && count.bound().is_some())
            && !self.is_checking()
        {
            return Ok(());
        }
        let cause = format!(
            "in some trials this passes the limit of {} passes or dice, or the trial passes {} in all",
            grouped(limits::PASSES),
            grouped(limits::ALL_PASSES)
        );
        let cure = match count {
            Some(_) => "ask for fewer, here and in any loop around this",
            None => {
                "see that it can end (a count that falls past 0 is never `= 0`, so write `<= 0`), or give it a most"
            }
        };
        let alarm = self.alarm(&self.sentence.clone(), cause, cure);
        let (label, is_counted) = (self.label(), count.is_some());
        let gate = self.variable(count.map_or(ONE, number::not_negative));
        self.loops += 1;
        self.countdowns.push((gate, None));
        let (mut body, ()) = self.apart(|own| body(own, label))?;
        self.countdowns.pop();
        self.loops -= 1;
        body.extend(is_counted.then_some(Act::Change(
            How::Add,
            gate,
            Expression::Number(-1),
            None,
        )));
        self.acts.push(Act::Repeat(Repeat {
            label,
            gate,
            body,
            alarm,
            is_written: false,
            stalemates: None,
        }));
        Ok(())
    }

    /// Lets advice speak of a value that follows from the passes left of the innermost loop, this one included.
    pub fn name_countdown(&mut self, name: &str, value: impl FnOnce(Expression) -> Expression) {
        let (gate, named) = self.countdowns.last_mut().expect("it is in a loop");
        *named = Some((name.into(), value(Expression::Slot(*gate, ANY))));
    }

    pub fn stop(&mut self, label: Label) -> Done {
        self.acts.push(Act::Stop(label));
        Ok(())
    }

    pub fn piece(&self, Scalar { value, sort }: Scalar) -> Piece {
        Piece::Value(value, self.game.lexicon.speller(sort))
    }

    /// Tells a replay `words`, and then a value.
    pub fn tell(&mut self, words: String, value: Scalar) {
        self.acts.push(Act::Say(vec![Piece::Text(words), self.piece(value)]));
    }
}

fn divides(value: &Expression) -> bool {
    matches!(value, Expression::Apply(Operator::Divide(_), _)) || value.parts().iter().any(divides)
}
