//! A program as a list of stops that lead to one another, with only what can bear on a goal.

use crate::engine::exact::{Meter, Part};
use crate::model::{Op, Plan, Program, Slot, Until, each_op};

pub struct Route<'a> {
    /// The first is the end of the trial.
    pub stops: Vec<Stop<'a>>,
    pub first: usize,
    /// The program's, and then a slot for each of `counters`.
    pub start: Vec<i64>,
    /// For each [`Op::Loop`] in the order of [`each_op`]: the slot with its passes so far, and its step.
    pub counters: Vec<(Slot, usize)>,
    /// The plan's overflows, each as a slot with its place among them. Questions have no part in play.
    pub alarms: Vec<(Slot, usize)>,
    program: &'a Program,
    loops: Vec<*const Op>,
    /// For each slot, whether a goal or an alarm counts it.
    is_counted: Vec<bool>,
}

pub struct Stop<'a> {
    pub action: Action<'a>,
    pub next: usize,
    /// The slots that are read from here on, in order.
    pub live: Vec<Slot>,
}

pub enum Action<'a> {
    End,
    /// Some ops with no choice in them.
    Move(Box<Part<'a>>),
    /// The phase of this index.
    Choose(usize),
    Clear(Vec<Slot>),
    /// Play goes to `body` if the gate is open, and the counter is short of its number of passes.
    Enter {
        gate: Option<Slot>,
        counter: Option<(Slot, u32)>,
        body: usize,
    },
    /// The end of a pass of a loop in this step.
    Again {
        counter: Option<Slot>,
        step: usize,
    },
}

impl Stop<'_> {
    pub fn phase(&self) -> Option<usize> {
        if let Action::Choose(phase) = self.action { Some(phase) } else { None }
    }
}

impl<'a> Route<'a> {
    pub fn of(plan: &'a Plan, meter: &mut Meter) -> Option<Self> {
        let (program, mut loops, mut counters) = (&plan.program, Vec::new(), Vec::new());
        each_op(&program.ops, &mut |op| {
            if let Op::Loop { step, .. } = op {
                counters.push((program.slot_after(loops.len()), *step));
                loops.push(std::ptr::from_ref(op));
            }
        });
        let start = [&program.start[..], &vec![0; loops.len()]].concat();
        let is_in_play = |slot: &Slot| {
            program.phases.iter().any(|phase| phase.step != 0 && phase.changes.contains(slot))
        };
        let alarms = plan.overflows.iter().enumerate().filter_map(|(at, (metric, _))| {
            Some((plan.gauges[plan.metric(metric)?].slots[0], at)).filter(|own| is_in_play(&own.0))
        });
        let (alarms, mut is_counted) = (Vec::from_iter(alarms), vec![false; start.len()]);
        let weighed = plan.goals.iter().flat_map(|goal| &goal.weights).map(|own| own.0);
        weighed
            .chain(alarms.iter().map(|own| own.0))
            .for_each(|own| is_counted[own.index()] = true);

        let stops = vec![Stop { action: Action::End, next: 0, live: Vec::new() }];
        let mut live = vec![false; start.len()];
        let mut route =
            Route { stops, first: 0, start, counters, alarms, program, loops, is_counted };
        route.first = route.lay(&program.ops, 0, &mut live, false, meter)?;
        Some(route)
    }

    /// Lays stops for `ops` that lead to `next`, and gives the first. `live` is brought back to the
    /// time before them. Where they `recur`, fewer positions make for quicker rounds of valuing, so
    /// all that lies between two choices is one move.
    fn lay(
        &mut self,
        mut ops: &'a [Op],
        mut next: usize,
        live: &mut Vec<bool>,
        recur: bool,
        meter: &mut Meter,
    ) -> Option<usize> {
        while let [before @ .., op] = ops {
            meter.spend(200 + 2 * live.len(), 0)?;
            let mut taken = 1;
            match op {
                Op::Clear(slots) => {
                    let read =
                        Vec::from_iter(slots.iter().copied().filter(|own| live[own.index()]));
                    read.iter().for_each(|slot| live[slot.index()] = false);
                    if !read.is_empty() {
                        next = self.push(Action::Clear(read), next, live);
                    }
                }
                _ if self.is_whole(op) => {
                    taken +=
                        before.iter().rev().take_while(|op| recur && self.is_whole(op)).count();
                    let matters = live.iter().zip(&self.is_counted).map(|(a, b)| a | b);
                    let run = &ops[ops.len() - taken..];
                    if let Some(part) = Part::run(self.program, run, &mut Vec::from_iter(matters)) {
                        part.inputs.iter().for_each(|slot| live[slot.index()] = true);
                        next = self.push(Action::Move(part.into()), next, live);
                    }
                }
                &Op::Phase(index) => {
                    self.program.phases[index].inputs().for_each(|own| live[own.index()] = true);
                    next = self.push(Action::Choose(index), next, live);
                }
                &Op::Block { gate, ref body } => {
                    let after = live.clone();
                    let body = self.lay(body, next, live, recur, meter)?;
                    live.iter_mut().zip(after).for_each(|(own, after)| *own |= after);
                    gate.iter().for_each(|gate| live[gate.index()] = true);
                    next = self.push(Action::Enter { gate, counter: None, body }, next, live);
                }
                Op::Loop { .. } | Op::Until(_) => {
                    next = self.lay_loop(op, next, live, recur, meter)?
                }
            }
            ops = &ops[..ops.len() - taken];
        }
        Some(next)
    }

    /// A pass is laid again until all that the next one reads is live at its end.
    fn lay_loop(
        &mut self,
        op: &'a Op,
        next: usize,
        live: &mut Vec<bool>,
        recur: bool,
        meter: &mut Meter,
    ) -> Option<usize> {
        let matters = |slot: &Slot| live[slot.index()] || self.is_counted[slot.index()];
        if !self.program.chooses(op) && !self.program.footprint(op).changes.iter().any(matters) {
            return Some(next);
        }
        let (gate, counter, step) = match *op {
            Op::Loop { times, gate, step, .. } => {
                let at = self.loops.iter().position(|&own| std::ptr::eq(own, op));
                (gate, Some((self.counters[at.expect("it is the program's")].0, times)), step)
            }
            Op::Until(Until { gate, step, .. }) => (Some(gate), None, step),
            _ => unreachable!("only these are loops"),
        };
        let passes = counter.map(|own| own.0);
        gate.iter().chain(&passes).for_each(|slot| live[slot.index()] = true);
        let head = self.push(Action::End, next, live);
        loop {
            self.stops.truncate(head + 1);
            let (end, mut before) =
                (self.push(Action::Again { counter: passes, step }, head, live), live.clone());
            let body = self.lay(op.body(), end, &mut before, recur || passes.is_none(), meter)?;
            before.iter_mut().zip(&*live).for_each(|(own, after)| *own |= after);
            if std::mem::replace(live, before) == *live {
                self.stops[head].action = Action::Enter { gate, counter, body };
                passes.iter().for_each(|slot| live[slot.index()] = false);
                return Some(head);
            }
        }
    }

    /// Whether it can be part of a move. The rounds of a battle are not, so that the positions from
    /// which it may begin share their work.
    fn is_whole(&self, op: &Op) -> bool {
        let is_apart = matches!(
            op,
            Op::Clear(_) | Op::Loop { .. } | Op::Until(Until { has_rounds: true, .. })
        );
        !is_apart && !self.program.chooses(op)
    }

    fn push(&mut self, action: Action<'a>, next: usize, live: &[bool]) -> usize {
        let slots = self.program.slots().chain(self.counters.iter().map(|own| own.0));
        self.stops.push(Stop {
            action,
            next,
            live: slots.filter(|own| live[own.index()]).collect(),
        });
        self.stops.len() - 1
    }
}
