//! What a step comes to once its forces, switches and rules are known: changes to slots, and dice.

use crate::model::{DecisionId, Die, Sight, Slot, Speller};
use crate::scenario::expression::Expression;

/// Names a block or a loop, for [`Act::Stop`].
pub type Label = usize;

/// Numbers a refusal, from 1.
pub type Alarm = i64;

#[derive(Clone)]
pub enum Act {
    /// With the alarm if the value is over the limit, unless it cannot be.
    Change(How, Slot, Expression, Option<Alarm>),
    /// Begins a variable with the face; or if there are cuts, with how many of them it is above.
    Roll(Die, Slot, Vec<Expression>),
    Choose(Choose),
    If(Expression, Vec<Act>, Vec<Act>),
    Block(Label, Vec<Act>),
    Repeat(Repeat),
    Stop(Label),
    Say(Vec<Piece>),
    Refuse(Alarm),
    /// Stands for acts that the compiler finds it needs only further on.
    Later(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum How {
    /// Begins a variable, which lasts to the end of the list of acts that this is in.
    Let,
    Set,
    Add,
}

/// Plays its body while the variable `gate` is not 0.
#[derive(Clone)]
pub struct Repeat {
    pub label: Label,
    pub gate: Slot,
    pub body: Vec<Act>,
    /// For passing the limits on passes.
    pub alarm: Alarm,
    /// It is a `repeat` of the rules, and not one that rolls a pool or goes through a force.
    pub is_written: bool,
    /// Where to count a stalemate, if it can have one.
    pub stalemates: Option<Slot>,
}

/// Begins a variable with the option that a player takes; or with 0, if there is none.
#[derive(Clone)]
pub struct Choose {
    pub decision: DecisionId,
    pub slot: Slot,
    /// Each number from the first of a pair up to the second is an option.
    pub offers: Vec<[Expression; 2]>,
    /// For passing the limit on options.
    pub alarm: Alarm,
    pub sights: Vec<Sight>,
}

#[derive(Clone)]
pub enum Piece {
    Text(String),
    /// With what puts it into words.
    Value(Expression, Speller),
}

/// How an act names a slot.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Use {
    Begins,
    Reads,
    Changes,
    /// Only for a replay.
    Tells,
}

impl Act {
    pub fn inner(&self) -> impl Iterator<Item = &Act> {
        let (first, second): (&[Act], &[Act]) = match self {
            Act::If(_, then, otherwise) => (then, otherwise),
            Act::Block(_, body) | Act::Repeat(Repeat { body, .. }) => (body, &[]),
            _ => (&[], &[]),
        };
        first.iter().chain(second)
    }

    pub fn lists(&mut self) -> Vec<&mut Vec<Act>> {
        match self {
            Act::If(_, then, otherwise) => vec![then, otherwise],
            Act::Block(_, body) | Act::Repeat(Repeat { body, .. }) => vec![body],
            _ => Vec::new(),
        }
    }

    /// Shows `visit` this act and every one inside it.
    pub fn each<'a>(&'a self, visit: &mut impl FnMut(&'a Act)) {
        visit(self);
        self.inner().for_each(|act| act.each(visit));
    }

    pub fn any(&self, test: &impl Fn(&Act) -> bool) -> bool {
        test(self) || self.inner().any(|act| act.any(test))
    }

    /// Shows `visit` each naming of a slot, here and inside.
    pub fn each_use(&self, visit: &mut impl FnMut(Slot, Use)) {
        self.each(&mut |act| {
            let mut read = |value: &Expression, how| value.each_slot(&mut |slot| visit(slot, how));
            match act {
                Act::Change(how, slot, value, _) => {
                    read(value, Use::Reads);
                    visit(*slot, if *how == How::Let { Use::Begins } else { Use::Changes });
                    if *how == How::Set {
                        visit(*slot, Use::Reads);
                    }
                }
                Act::Roll(_, slot, cuts) => {
                    cuts.iter().for_each(|cut| read(cut, Use::Reads));
                    visit(*slot, Use::Begins);
                }
                Act::Choose(Choose { slot, offers, .. }) => {
                    offers.iter().flatten().for_each(|end| read(end, Use::Reads));
                    visit(*slot, Use::Begins);
                }
                Act::If(condition, ..) => read(condition, Use::Reads),
                Act::Repeat(Repeat { gate, .. }) => {
                    visit(*gate, Use::Reads);
                    visit(*gate, Use::Changes);
                }
                Act::Say(pieces) => pieces.iter().for_each(|piece| {
                    if let Piece::Value(value, _) = piece {
                        read(value, Use::Tells)
                    }
                }),
                Act::Block(..) | Act::Stop(_) | Act::Refuse(_) | Act::Later(_) => {}
            }
        });
    }
}
