//! One step up in strength: what moves, and whether that is for the worse.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::model::{Difference, Harm, Measure, Metric, Setback, Topic, VariantResult};
use crate::stats::Rate;

/// What a metric is to the force whose strength is at `key`: a harm, and whether it is its own.
fn harm(metric: &Metric, key: &str) -> Option<(Harm, bool)> {
    let (hurt, harm) = metric.harm?;
    let side = metric.subject.sides.iter().position(|own| own == key)?;
    Some((harm, side == hurt))
}

/// Whether the metric could be a setback to that force.
pub fn is_at_stake(metric: &Metric, key: &str) -> bool {
    harm(metric, key).and_then(setback).is_some()
}

fn setback((harm, is_own): (Harm, bool)) -> Option<Setback> {
    match harm {
        Harm::Cancelled => None,
        Harm::Defeat => Some(if is_own { Setback::Defeat } else { Setback::Victory }),
        Harm::Losses | Harm::Steps => Some(Setback::Losses),
        Harm::Retreat => Some(Setback::Retreat),
    }
}

/// No rate turns a loss into a retreat, so those two are of one grade.
fn grade(harm: Harm) -> Harm {
    harm.min(Harm::Losses)
}

/// Whether `other` must be measured too, to judge a step by `metric`.
pub fn is_weighed_against(metric: &Metric, other: &Metric) -> bool {
    other.harm.is_some_and(|(_, theirs)| match metric.harm {
        Some((_, own)) => grade(theirs) <= grade(own) && metric.subject.id == other.subject.id,
        None => metric.topic == Topic::Question,
    })
}

/// One metric from the weaker case to the stronger.
pub struct Move<'a> {
    pub metric: &'a Arc<Metric>,
    pub means: (f64, f64),
    pub change: Difference,
    is_reported: bool,
}

impl Move<'_> {
    pub fn is_clear(&self) -> bool {
        is_clear(self.change)
    }
}

/// More than noise, taken on its own.
fn is_clear(change: Difference) -> bool {
    Difference { p_adjusted: change.p_value, ..change }.is_real()
}

/// A move in something that hurts one side of a fight.
struct Stake<'a> {
    moved: Move<'a>,
    setback: Setback,
    grade: Harm,
    is_worse: bool,
    is_better: bool,
}

pub struct Step<'a> {
    stakes: Vec<Stake<'a>>,
    pub questions: Vec<Move<'a>>,
}

impl<'a> Step<'a> {
    /// `share` is the weaker force's strength over the stronger's.
    pub fn between([weaker, stronger]: [&'a VariantResult; 2], key: &str, share: f64) -> Step<'a> {
        let mut step = Step { stakes: Vec::new(), questions: Vec::new() };
        let is_called_off = [weaker, stronger].into_iter().any(|side| is_called_off(side, key));
        for (place, few) in weaker.all().enumerate() {
            let (metric, is_reported) = (&few.metric, place < weaker.measures.len());
            let harm = harm(metric, key);
            if harm.is_none() && !(metric.topic == Topic::Question && is_reported) {
                continue;
            }
            let more = stronger.any_near(place, &metric.name);
            let Some(more) = more.filter(|more| more.metric.subject == metric.subject) else {
                continue;
            };
            let (few, more) = (Rate::of(weaker, few), Rate::of(stronger, more));
            let Some((means, change)) =
                few.value().zip(more.value()).zip(more.minus_other_case(&few, 1.0))
            else {
                continue;
            };
            let mut moved = Move { metric, means, change, is_reported };
            let Some((harm, is_own)) = harm else {
                step.questions.extend((!is_called_off).then_some(moved));
                continue;
            };
            let Some(setback) = setback((harm, is_own)) else { continue };
            if [few, more]
                .iter()
                .zip([weaker, stronger])
                .any(|(rate, side)| is_cancelled(side, rate.total))
            {
                continue;
            }
            let worse = if is_own { change.value } else { -change.value };
            let (mut is_worse, is_better) = (worse > 0.0, worse < 0.0 && is_clear(change));
            if is_own && harm == Harm::Losses {
                // A larger force may lose more, but not a larger share.
                let Some(beyond) = more.minus_other_case(&few, share) else { continue };
                (is_worse, moved.change.p_value) = (beyond.value > 0.0, beyond.p_value);
            }
            step.stakes.push(Stake { moved, setback, grade: grade(harm), is_worse, is_better });
        }
        step
    }

    /// Whether the force does better, by the gravest thing that clearly moves, if all of that grade
    /// agree.
    pub fn fortune(&self) -> Option<bool> {
        let moved = || {
            self.stakes.iter().filter(|own| own.is_better || own.is_worse && own.moved.is_clear())
        };
        let gravest = moved().map(|stake| stake.grade).min()?;
        let mut ways = moved().filter(|own| own.grade == gravest).map(|own| own.is_better);
        let first = ways.next()?;
        ways.all(|way| way == first).then_some(first)
    }

    /// Each reported move that could be a setback, and whether it is one. `leanings` say which
    /// questions are good for the force.
    pub fn judged(
        &self,
        leanings: &BTreeMap<&str, bool>,
    ) -> impl Iterator<Item = (Setback, bool, &Move<'a>)> {
        let stakes = self.stakes.iter().filter(|stake| stake.moved.is_reported);
        let stakes =
            stakes.map(|own| (own.setback, own.is_worse && !self.excuses(own), &own.moved));
        let questions = self.questions.iter().filter_map(|moved| {
            let good = if *leanings.get(&*moved.metric.name)? { 1.0 } else { -1.0 };
            Some((Setback::Question, good * moved.change.value < 0.0, moved))
        });
        stakes.chain(questions)
    }

    /// A retreat in place of elimination is no setback, nor is a price paid for a likelier victory.
    /// Nothing excuses a likelier defeat.
    fn excuses(&self, stake: &Stake) -> bool {
        let of_the_fight =
            |other: &&Stake| other.moved.metric.subject == stake.moved.metric.subject;
        let mut others = self.stakes.iter().filter(of_the_fight);
        stake.setback != Setback::Defeat
            && others.any(|other| other.is_better && other.grade <= stake.grade)
    }
}

/// Whether `measure` counts the attacks that were too weak to be made, and all were.
fn is_always_cancelled(measure: &Measure) -> bool {
    let mean = measure.estimate.map_or(0.0, |estimate| estimate.mean);
    matches!(measure.metric.harm, Some((_, Harm::Cancelled)))
        && mean > 0.0
        && mean > measure.occasions.unwrap_or(1.0) - 1e-9
}

/// An attack that is too weak to be made is not one that was safe. A metric that is counted by
/// something else than the cancelled attacks are, such as battles fought, leaves them out already.
fn is_cancelled(side: &VariantResult, measure: &Measure) -> bool {
    side.all().any(|own| is_always_cancelled(own) && own.metric.per == measure.metric.per)
}

/// Whether any of the force's fights is always cancelled.
fn is_called_off(side: &VariantResult, key: &str) -> bool {
    side.all().any(|own| is_always_cancelled(own) && harm(&own.metric, key).is_some())
}
