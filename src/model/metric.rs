//! What is measured: a whole number in each trial.

use std::sync::Arc;

use super::name::Id;
use super::slot::{Slot, Stored};
use super::words::Text;

/// Whether a metric's mean is a probability.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// It can only be 0 or 1.
    Chance,
    /// Any other.
    Amount,
}

impl Kind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Kind::Chance => "chance",
            Kind::Amount => "amount",
        }
    }
}

/// How reports group and chart a metric without knowing the game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Topic {
    /// One of the ways in which a step ends. A step's outcomes exclude one another.
    Outcome,
    /// Troops lost or captured.
    Loss,
    /// Something that befalls a person.
    Risk,
    /// How things stand at the end.
    State,
    /// The scenario's own question.
    Question,
    Detail,
}

/// How a metric hurts one side of its step, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Harm {
    /// It was too weak to attack at all.
    Cancelled,
    Defeat,
    /// Counted in its strength, so that a larger force has more to lose.
    Losses,
    /// Counted in steps, whatever its strength.
    Steps,
    Retreat,
}

/// A metric as a game declares it, once, for its rules and for `crtlab rules`.
#[derive(Clone, Debug)]
pub struct MetricDef {
    pub name: Text,
    /// A few words that a player knows: "attacker wins".
    pub label: Text,
    pub meaning: Text,
    /// It is 0 or 1, or for a step adds 0 or 1 each time that the step runs.
    pub yes_no: bool,
    pub topic: Topic,
    pub headline: bool,
    /// For a step: the metric that counts the occasions of this one.
    pub per: Text,
    /// Which of the step's [`Subject::sides`] it hurts, and how.
    pub harm: Option<(usize, Harm)>,
}

pub fn chance(name: &'static str, label: &'static str, meaning: &'static str) -> MetricDef {
    let [name, label, meaning, per] = [name, label, meaning, "ran"].map(Text::from);
    let (topic, harm) = (Topic::Detail, None);
    MetricDef { name, label, meaning, yes_no: true, topic, headline: false, per, harm }
}

pub fn amount(name: &'static str, label: &'static str, meaning: &'static str) -> MetricDef {
    MetricDef { yes_no: false, ..chance(name, label, meaning) }
}

impl MetricDef {
    pub fn kind(&self) -> Kind {
        if self.yes_no { Kind::Chance } else { Kind::Amount }
    }

    pub fn topic(self, topic: Topic) -> Self {
        MetricDef { topic, ..self }
    }

    /// Shown first, and by default.
    pub fn headline(self, topic: Topic) -> Self {
        MetricDef { topic, headline: true, ..self }
    }

    pub fn per(self, per: &'static str) -> Self {
        MetricDef { per: per.into(), ..self }
    }

    pub fn hurts(self, side: usize, harm: Harm) -> Self {
        MetricDef { harm: Some((side, harm)), ..self }
    }
}

/// What a metric is about: a step, or a thing such as a leader.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Subject {
    pub id: Id,
    /// The kind of step or thing: "battle", "leader", "questions".
    pub noun: Text,
    /// More about it, or empty: "prussians attack austrians".
    pub caption: String,
    pub is_step: bool,
    /// In a fight: the scenario key of each side's strength, the attacker's first.
    pub sides: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Metric {
    /// `ID.NAME`.
    pub name: String,
    pub subject: Arc<Subject>,
    pub label: Text,
    pub kind: Kind,
    /// A chance, or a count of a repeated step's yes-or-no results: a chance for each run.
    pub yes_no: bool,
    pub topic: Topic,
    pub headline: bool,
    /// The metric that counts this one's occasions, such as `leuthen.fought`.
    pub per: Option<String>,
    /// As [`MetricDef::harm`].
    pub harm: Option<(usize, Harm)>,
    /// It is the mean of one of its [`Metric::parts`] over the other's, so no trial has a value of it.
    pub is_ratio: bool,
}

impl Metric {
    /// How the name of a hidden metric that notes an overflow begins. No id is empty, so no other does.
    pub const OVERFLOW: &str = ".overflow";

    /// The name of the hidden metric that says whether the `given` of a question held.
    pub fn condition_of(question: &str) -> String {
        format!(".given {question}")
    }

    /// The names of a ratio's numerator and denominator, and of the hidden metric that is their sum.
    pub fn parts(ratio: &str) -> [String; 3] {
        [format!("{ratio}.numerator"), format!("{ratio}.denominator"), format!(".sum {ratio}")]
    }

    /// The ratio of which the metric `name` is the numerator or the denominator.
    pub fn whole_of(name: &str) -> Option<&str> {
        let (whole, part) = name.rsplit_once('.')?;
        (whole.starts_with("questions.") && ["numerator", "denominator"].contains(&part))
            .then_some(whole)
    }

    pub fn is_overflow(&self) -> bool {
        self.name.starts_with(Metric::OVERFLOW)
    }
}

/// How a metric is read from the state: a function of a sum of slots, which lets the exact
/// engine follow it without keeping those slots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Gauge {
    pub slots: Vec<Slot>,
    pub scale: Scale,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Scale {
    #[default]
    Plain,
    /// 1 unless the sum is 0.
    Any,
    /// 1 if the sum is this.
    Equals(i64),
    /// No value if the sum is 0: see [`Scale::given`].
    Given,
}

impl Scale {
    /// What a slot holds for [`Scale::Given`] to read `answer`.
    pub fn given(answer: i64) -> i64 {
        2 * answer + 1
    }

    #[inline]
    pub fn read(self, sum: i64) -> Option<i64> {
        match self {
            Scale::Plain => Some(sum),
            Scale::Any => Some((sum != 0).into()),
            Scale::Equals(value) => Some((sum == value).into()),
            Scale::Given => (sum != 0).then_some(sum >> 1),
        }
    }
}

impl Gauge {
    pub fn sum<T>(slots: impl IntoIterator<Item = Slot<T>>) -> Self {
        Gauge { slots: slots.into_iter().map(Slot::raw).collect(), scale: Scale::Plain }
    }

    pub fn any<T>(slots: impl IntoIterator<Item = Slot<T>>) -> Self {
        Gauge { scale: Scale::Any, ..Gauge::sum(slots) }
    }

    pub fn equals<T: Stored>(slot: Slot<T>, value: T) -> Self {
        Gauge { scale: Scale::Equals(value.number()), ..Gauge::sum([slot]) }
    }

    pub fn read(&self, value: impl Fn(Slot) -> i64) -> Option<i64> {
        self.scale.read(self.slots.iter().map(|&slot| value(slot)).sum())
    }
}
