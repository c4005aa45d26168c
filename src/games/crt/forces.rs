//! The forces, their marks, and the modifiers that marks bring.

use super::column::whole;
use super::results::Marks;
use crate::model::{
    Builder, Fault, Flag, Gauge, Id, MetricDef, Play, Slot, Topic, amount, canonical, chance,
    grouped, limits, nearest,
};
use crate::scenario::{Checked, Form, Keys, Node, SectionDef, Setup, key, thing};
use crate::table::{Fraction, clean, fraction};

pub fn sections() -> [SectionDef; 2] {
    let modifiers =
        key("modifiers", "a `roll` and a `shift` while the `attacker` or `defender` has a mark");
    let modifier = vec![
        key("attacker", "a mark that it must have"),
        key("defender", "a mark that it must have"),
        key("roll", "added to the roll").modifier(),
        key("shift", "columns to the right").modifier(),
    ];
    let forces =
        key("forces", "each with its `strength`, and perhaps `steps`, `rating` and `marks`");
    let strength = key("strength", "what it fights with").integer(0..=limits::STRENGTH).required();
    let force = vec![
        strength,
        key("steps", "if given, its losses count steps").integer(1..=limits::STRENGTH),
        key("rating", "picks the column in place of its strength"),
        key("marks", "those that it starts with").list(),
    ];
    [
        SectionDef::new(modifiers, Form::List, "a modifier", modifier),
        SectionDef::new(forces, Form::Things, "a force", force),
    ]
}

pub fn metrics() -> [MetricDef; 2] {
    [
        amount("strength", "strength at the end", "its strength at the end").topic(Topic::State),
        chance("MARK", "", "it has that mark at the end; one for each mark").headline(Topic::State),
    ]
}

pub struct Force {
    pub id: Id,
    /// What it has to lose: steps if it counts them, or else strength.
    pub left: Slot,
    /// Its strength and steps at the start, with the slot of its strength now, if it counts steps.
    stepped: Option<(i64, i64, Slot)>,
    /// Picks the column in place of its strength, and does not fall with losses.
    pub rating: Option<Fraction>,
    /// One for each of the [`Marks`].
    pub marks: Vec<Flag>,
}

impl Force {
    fn strength_slot(&self) -> Slot {
        self.stepped.map_or(self.left, |(.., slot)| slot)
    }

    pub fn slots(&self) -> [Slot; 2] {
        [self.left, self.strength_slot()]
    }

    pub fn strength(&self, play: &Play) -> i64 {
        play.get(self.strength_slot())
    }

    /// What picks the column.
    pub fn figure(&self, play: &Play) -> Fraction {
        self.rating.unwrap_or_else(|| whole(self.strength(play)))
    }

    pub fn figure_at_start(&self, plan: &Builder) -> Fraction {
        self.rating.unwrap_or_else(|| whole(plan.start(self.strength_slot())))
    }

    pub fn figure_slot(&self) -> Option<Slot> {
        self.rating.is_none().then(|| self.strength_slot())
    }

    pub fn counts_steps(&self) -> bool {
        self.stepped.is_some()
    }

    /// Strength falls in proportion to steps, rounded up.
    pub fn lose(&self, play: &mut Play, count: i64) {
        play.add(self.left, -count);
        if let Some((strength, steps, slot)) = self.stepped {
            play.set(slot, (strength * play.get(self.left) + steps - 1) / steps);
        }
    }
}

/// Applies while the attacker and the defender have the marks that it names.
pub struct Modifier {
    pub marks: [Option<usize>; 2],
    pub roll: i64,
    pub shift: i64,
}

/// `marks` has those that results give.
pub fn read(setup: &Setup, marks: &mut Marks, plan: &mut Builder) -> (Vec<Force>, Vec<Modifier>) {
    let faults = setup.faults;
    let opened = setup.things("forces").map(|keys| {
        let own = keys.items("marks").iter().filter_map(|mark| faults.keep(marks.add(mark)));
        (keys, own.collect::<Vec<_>>())
    });
    let opened: Vec<_> = opened.collect();
    let modifiers = setup.section("modifiers").iter();
    let modifiers = modifiers.map(|&keys| modifier(keys, marks, plan)).collect();
    (opened.iter().map(|(keys, own)| force(*keys, own, marks, plan)).collect(), modifiers)
}

/// A number that may have a fraction, and a sign.
pub fn figure(node: &Node) -> Result<Fraction, Fault> {
    let text = clean(&node.to_string());
    let number = node.whole().map(whole).or_else(|| match text.strip_prefix('-') {
        Some(rest) => fraction(rest).map(|number| -number),
        None => fraction(text.trim_start_matches('+')),
    });
    let within = whole(-limits::STRENGTH)..=whole(limits::STRENGTH);
    let example = format!("one such as 4 or 3.5, up to {}", grouped(limits::STRENGTH));
    number
        .filter(|number| within.contains(number))
        .ok_or_else(|| node.mismatch("a number", &example))
}

fn force(keys: Keys, own_marks: &[usize], marks: &Marks, plan: &mut Builder) -> Force {
    let strength = keys.integer("strength");
    let steps = keys.given("steps").filter(|_| strength > 0);
    let force = Force {
        id: keys.node.id(),
        left: plan.slot(steps.unwrap_or(strength)),
        stepped: steps.map(|steps| (strength, steps, plan.slot(strength))),
        rating: keys.read("rating", figure),
        marks: (0..marks.0.len()).map(|mark| plan.slot(own_marks.contains(&mark))).collect(),
    };
    let (subject, [of_strength, of_mark]) = (thing(&force.id, "force"), metrics());
    plan.metric(&subject, &of_strength, Gauge::sum([force.strength_slot()]));
    for (mark, &slot) in marks.0.iter().zip(&force.marks) {
        let metric = plan.metric(&subject, &of_mark, Gauge::sum([slot]));
        metric.name = format!("{}.{}", force.id.key(), mark.key());
        metric.label = format!("{} at the end", mark.to_string().replace('_', " ")).into();
    }
    force
}

fn modifier(keys: Keys, marks: &mut Marks, plan: &mut Builder) -> Modifier {
    let sides = ["attacker", "defender"];
    if keys.node.is_table() && sides.iter().all(|side| keys.get(side).is_none()) {
        let cure = "add `attacker = \"MARK\"` or `defender = \"MARK\"`; one that always applies is \
                    the battle's `modifier` or `shift`";
        keys.faults.add(keys.node.fault("a modifier needs a mark", cure));
    }
    let mut mark = |node: &Node| {
        // A case may give a force the mark, so it is an error only if none does.
        let known: Vec<&str> = marks.0.iter().map(Id::key).collect();
        if !known.contains(&&*canonical(&node.to_string())) {
            let cause = format!("no result or force has the mark `{node}`");
            let cure = match nearest(&node.to_string(), &known) {
                Some(known) => format!("did you mean `{known}`?"),
                None => {
                    format!("give it with `defender_becomes = \"{node}\"`, or a force's `marks`")
                }
            };
            plan.plan.unused.push(node.fault(cause, cure));
        }
        keys.faults.keep(marks.add(node))
    };
    let marks = sides.map(|side| keys.get(side).and_then(&mut mark));
    Modifier { marks, roll: keys.integer("roll"), shift: keys.integer("shift") }
}
