//! `at once`: each line sees things as they were when it began, and changes the real ones.

use super::state::{Compiler, Done, Moment};
use crate::games::written::act::{Act, How};
use crate::games::written::number::fixed;
use crate::games::written::value::Unit;
use crate::model::Slot;
use crate::scenario::expression::syntax::Span;
use crate::scenario::expression::{Ends, Expression};

impl Compiler<'_> {
    /// What a slot holds, as it is seen from here.
    pub fn read(&mut self, slot: Slot, ends: Ends) -> Expression {
        let mut seen = Expression::Slot(slot, ends);
        for Moment { room, copies, .. } in
            self.moments.iter_mut().filter(|own| slot.index() < own.born)
        {
            let copy = *copies.entry(slot).or_insert_with(|| {
                let copy = self.plan.slot(0);
                self.later[*room].push(Act::Change(How::Let, copy, seen, None));
                copy
            });
            seen = Expression::Slot(copy, ends);
        }
        seen
    }

    /// Whether what is changed here goes unseen.
    pub fn is_blind(&self) -> bool {
        self.moments.last().is_some_and(|moment| !moment.is_of_rule)
    }

    pub fn at_once(&mut self, is_of_rule: bool, body: impl FnOnce(&mut Self) -> Done) -> Done {
        let (born, room, loops) =
            (self.plan.plan.program.start.len(), self.leave_room(), self.loops);
        self.moments.push(Moment { born, room, copies: Default::default(), is_of_rule, loops });
        let (mut acts, ()) = self.apart(body)?;
        if let Some(moment) = self.moments.pop().filter(|_| is_of_rule) {
            mirror(&mut acts, &moment);
        }
        self.acts.extend(acts);
        Ok(())
    }

    /// A loop that picks a unit and hurts it would pick the same one each time.
    pub fn may_hurt(&self, unit: &Unit, span: &Span) -> Done {
        let is_in_loop = self.moments.last().is_some_and(|moment| moment.loops < self.loops);
        if self.is_blind() && is_in_loop && fixed(&unit.which).is_none() {
            let cause = "inside `at once`, each pass would pick its unit as if the passes before had done nothing";
            return self.fail(span, cause, "move the loop to a `rule`, which sees its own changes");
        }
        Ok(())
    }
}

/// Makes each change to a slot that has a copy to that copy too.
fn mirror(acts: &mut Vec<Act>, moment: &Moment) {
    for mut act in std::mem::take(acts) {
        act.lists().into_iter().for_each(|inner| mirror(inner, moment));
        let again = match &act {
            Act::Change(how, slot, value, alarm) => {
                moment.copies.get(slot).map(|&copy| Act::Change(*how, copy, value.clone(), *alarm))
            }
            _ => None,
        };
        acts.extend([act].into_iter().chain(again));
    }
}
