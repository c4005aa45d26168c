//! What the compiler knows as it goes through a step.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use crate::games::crt::ResultsTable;
use crate::games::written::act::{Act, Label};
use crate::games::written::cast::Cast;
use crate::games::written::text::{Routine, Rules};
use crate::games::written::value::{Lexicon, Sort, Value};
use crate::model::{Builder, Fault, MetricDef, Slot, grouped, limits};
use crate::scenario::expression::Expression;
use crate::scenario::expression::syntax::Span;
use crate::table::Loaded;

pub type Done<T = ()> = Result<T, Fault>;

/// What a step is compiled among, under one variant.
pub struct Game<'a> {
    pub rules: &'a Rules,
    pub cast: &'a Cast,
    pub lexicon: &'a Lexicon,
    pub switches: &'a [(String, Value)],
    /// By the names of their switches. `None` while the rules are only being checked.
    pub tables: Option<&'a [(String, Loaded<ResultsTable>)]>,
    /// The step is in no `repeat`.
    pub runs_once: bool,
    /// The refusal that each alarm stands for.
    pub alarms: &'a RefCell<Vec<Fault>>,
}

pub struct Compiler<'a> {
    pub game: &'a Game<'a>,
    pub rules: &'a Rules,
    pub plan: &'a mut Builder,
    pub acts: Vec<Act>,
    /// The step's, and then each rule's that is being written out.
    pub frames: Vec<Frame<'a>>,
    /// With the names of the step's keys.
    pub keys: Vec<(String, Value)>,
    /// Each metric's slot, and a variable with what this run of the step has added to it.
    pub metrics: BTreeMap<String, (Slot, Slot)>,
    /// Metrics in the order in which they are met, and how often each can be added to.
    pub declared: Vec<MetricDef>,
    pub reports: BTreeMap<String, u32>,
    /// The sentence being read, for an alarm.
    pub sentence: Span,
    /// What leads here, the same under every variant; and the same for a player.
    pub path: Vec<String>,
    pub purposes: Vec<String>,
    pub dice: HashMap<String, usize>,
    pub throws: Vec<Throw>,
    /// What each [`Act::Later`] stands for.
    pub later: Vec<Vec<Act>>,
    /// The outermost first.
    pub moments: Vec<Moment>,
    /// Variables that never change.
    pub frozen: HashSet<Slot>,
    /// Loops around here, in any frame.
    pub loops: usize,
    /// The gate of each loop around here, and what advice makes of it.
    pub countdowns: Vec<(Slot, Option<(String, Expression)>)>,
    /// The name of each choice, with what its options are.
    pub chosen: HashMap<String, &'static str>,
    labels: Label,
    depth: usize,
    size: usize,
}

pub struct Frame<'a> {
    pub routine: &'a Routine,
    pub names: Vec<(String, Binding)>,
    /// Names whose blocks are over.
    pub ended: Vec<String>,
    /// What `stop` leaves, the innermost last.
    pub exits: Vec<Label>,
    /// For a rule that gives a value: the first slot that is its own, since it may change no other.
    pub first_own: Option<usize>,
    /// Where `return` puts the value, if there are several.
    pub result: Option<(Slot, Option<Sort>)>,
}

/// The start of an `at once`, or of a rule inside one. What is older is read from a copy.
pub struct Moment {
    /// The first slot that is younger.
    pub born: usize,
    /// Where the copies are made.
    pub room: usize,
    pub copies: HashMap<Slot, Slot>,
    /// A rule's copies follow the changes that it makes itself.
    pub is_of_rule: bool,
    /// Loops around it.
    pub loops: usize,
}

#[derive(Clone)]
pub enum Binding {
    Is(Value),
    Variable(Slot, Sort),
}

/// One place where dice are rolled or cards drawn. Nothing is kept of them but the tallies that
/// later phrases turn out to need.
pub struct Throw {
    /// The first slot that is younger than it.
    pub born: usize,
    /// Where its tallies begin.
    pub begins: usize,
    /// Each place where a value comes up, with that value.
    pub feeds: Vec<(usize, Expression)>,
    /// All that can come up; `None` if there are too many.
    pub values: Option<BTreeSet<i64>>,
    /// How many values come up, if that is known beforehand.
    pub size: Option<Expression>,
    /// How many of each value, once that has been needed.
    pub counts: Option<Vec<Expression>>,
    /// Likewise their sum, for each sort that it has been needed as.
    pub totals: Vec<(Sort, Expression)>,
}

impl<'a> Compiler<'a> {
    pub fn new(game: &'a Game<'a>, keys: Vec<(String, Value)>, plan: &'a mut Builder) -> Self {
        let (acts, frames, metrics, declared, reports, sentence, path, purposes) =
            Default::default();
        let (dice, throws, later, moments, frozen, loops, labels, depth, size) = Default::default();
        let rules = game.rules;
        Compiler {
            game,
            rules,
            plan,
            acts,
            frames,
            keys,
            metrics,
            declared,
            reports,
            sentence,
            path,
            purposes,
            dice,
            throws,
            later,
            moments,
            frozen,
            loops,
            countdowns: Vec::new(),
            chosen: HashMap::new(),
            labels,
            depth,
            size,
        }
    }

    /// With no scenario, every sentence is compiled, whether or not it could be reached.
    pub fn is_checking(&self) -> bool {
        self.game.tables.is_none()
    }

    pub fn fail<T>(
        &self,
        span: &Span,
        cause: impl Into<String>,
        cure: impl Into<String>,
    ) -> Done<T> {
        Err(self.rules.fault(span, cause, cure))
    }

    /// The fault of being something other than what is `wanted`.
    pub fn misfit<T>(&self, span: &Span, value: &Value, wanted: &str, cure: &str) -> Done<T> {
        self.fail(span, format!("this is {}, where {wanted} is needed", value.what()), cure)
    }

    pub fn frame(&mut self) -> &mut Frame<'a> {
        self.frames.last_mut().expect("a step has one")
    }

    /// As against a rule, which does not see the step's keys, and whose own names a replay leaves out.
    pub fn is_in_step(&self) -> bool {
        self.frames.len() == 1
    }

    /// Counts `size` towards the limit on what a step comes to.
    pub fn grow(&mut self, size: usize) -> Done {
        self.size += size;
        if self.size <= limits::WRITTEN_OUT {
            return Ok(());
        }
        let cause = format!(
            "with each rule and each `for` written out, the step passes the limit of {} parts here",
            grouped(limits::WRITTEN_OUT)
        );
        self.fail(
            &self.sentence,
            cause,
            "put fewer `for`s and rules inside one another, or use fewer units",
        )
    }

    pub fn deeper<T>(&mut self, inner: impl FnOnce(&mut Self) -> Done<T>) -> Done<T> {
        const DEEPEST: usize = 100;
        self.grow(1)?;
        if self.depth == DEEPEST {
            let cause =
                format!("rules, blocks and brackets are over the limit of {DEEPEST} deep here");
            return self.fail(&self.sentence, cause, "work out the inner values first, with `let`");
        }
        self.depth += 1;
        let done = inner(self);
        self.depth -= 1;
        done
    }

    /// The acts that `body` writes, kept apart. Its names end with it.
    pub fn apart<T>(&mut self, body: impl FnOnce(&mut Self) -> Done<T>) -> Done<(Vec<Act>, T)> {
        let (outer, names) = (std::mem::take(&mut self.acts), self.frame().names.len());
        let done = body(self)?;
        let Frame { names: all, ended, .. } = self.frame();
        ended.extend(all.drain(names..).map(|(name, _)| name));
        Ok((std::mem::replace(&mut self.acts, outer), done))
    }

    /// Plays `body` as the `step` of the path that dice are known by.
    pub fn along<T>(&mut self, step: String, body: impl FnOnce(&mut Self) -> Done<T>) -> Done<T> {
        self.path.push(step);
        let done = body(self);
        self.path.pop();
        done
    }

    /// Where a phrase is, in words from the start of the file.
    pub fn site(&self, span: &Span) -> String {
        self.rules.word_starts.partition_point(|&start| start < span.start).to_string()
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    /// Writes a place for acts that are not known yet.
    pub fn leave_room(&mut self) -> usize {
        self.later.push(Vec::new());
        self.acts.push(Act::Later(self.later.len() - 1));
        self.later.len() - 1
    }

    /// All that has been written, with each [`Act::Later`] filled in.
    pub fn finish(&mut self) -> Vec<Act> {
        fn fill(acts: &mut Vec<Act>, later: &mut [Vec<Act>]) {
            for mut act in std::mem::take(acts) {
                act.lists().into_iter().for_each(|inner| fill(inner, later));
                match act {
                    Act::Later(room) => acts.append(&mut later[room]),
                    act => acts.push(act),
                }
            }
        }
        fill(&mut self.acts, &mut self.later);
        std::mem::take(&mut self.acts)
    }
}
