//! What a result does, as `[results]` defines it.

use super::columns::Fraction;
use crate::model::{Fault, Faults, canonical, limits};
use crate::scenario::{Keys, Node, check_id};

/// Whom an effect falls on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Attacker,
    Defender,
    Smaller,
    Larger,
}

impl Who {
    const NAMES: [(&str, Who); 4] = [
        ("attacker", Who::Attacker),
        ("defender", Who::Defender),
        ("smaller", Who::Smaller),
        ("larger", Who::Larger),
    ];

    /// 0 for the attacker and 1 for the defender, who is the smaller at equal strength.
    pub fn side(self, [attack, defense]: [i64; 2]) -> usize {
        match self {
            Who::Attacker => 0,
            Who::Defender => 1,
            Who::Smaller => usize::from(defense <= attack),
            Who::Larger => usize::from(defense > attack),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Effect {
    Loses(i64),
    /// Of what it has, rounded up.
    LosesShare(Fraction),
    /// Of what the other side lost, rounded up.
    Matches(Fraction),
    Retreats(i64),
    /// An index into [`Marks`].
    Becomes(usize),
}

pub const ALL: Effect = Effect::LosesShare(Fraction { over: 1, under: 1 });

pub type Effects = Vec<(Who, Effect)>;

/// What a code or a whole cell does, under each side of its `or`.
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub first: Effects,
    pub other: Effects,
    pub has_choice: bool,
}

impl Meaning {
    pub fn plain(effects: Effects) -> Meaning {
        Meaning { first: effects.clone(), other: effects, has_choice: false }
    }

    pub fn and(mut self, more: &Meaning) -> Meaning {
        self.first.extend(&more.first);
        self.other.extend(&more.other);
        self.has_choice |= more.has_choice;
        self
    }

    pub fn is_all_on(&self, who: Who) -> bool {
        self.first.iter().chain(&self.other).all(|effect| effect.0 == who)
    }

    /// Reads one entry of `[results]`.
    pub fn read(node: &Node, marks: &mut Marks, faults: &Faults) -> Meaning {
        let first = effects(node, &["or"], marks, faults);
        match node.get("or") {
            Some(or) => Meaning { first, other: effects(or, &[], marks, faults), has_choice: true },
            None => Meaning::plain(first),
        }
    }
}

fn effects(node: &Node, also: &[&str], marks: &mut Marks, faults: &Faults) -> Effects {
    let mut effects = Vec::new();
    if !node.is_table() {
        faults.add(node.mismatch("what a result does", "{ defender = 1 }, or {} for nothing"));
        return effects;
    }
    let names = Who::NAMES
        .map(|(name, who)| (who, ["", "_retreats", "_becomes"].map(|end| [name, end].concat())));
    let known = names.iter().flat_map(|(_, keys)| keys).map(String::as_str);
    let known: Vec<&str> = known.chain(also.iter().copied()).collect();
    let keys = Keys::of(node, "a result", &known, faults);
    for (who, [loses, retreats, becomes]) in &names {
        let hexes =
            keys.read(retreats, |node| node.integer(0..=limits::MODIFIER)).map(Effect::Retreats);
        let given = keys.items(becomes).iter().filter_map(|mark| faults.keep(marks.add(mark)));
        let all = keys.read(loses, loss).into_iter().chain(hexes).chain(given.map(Effect::Becomes));
        effects.extend(all.map(|effect| (*who, effect)));
    }
    effects
}

fn loss(node: &Node) -> Result<Effect, Fault> {
    if node.whole().is_some() {
        return node.integer(0..=limits::STRENGTH).map(Effect::Loses);
    }
    let text = node.to_string().to_lowercase().replace(' ', "");
    let count = |text: &str| text.parse().ok().filter(|count| (1..=1000).contains(count));
    let share = |over, under| (over <= under).then_some(Fraction::new(over, under));
    let effect = match text.split_once(['/', '*']) {
        None if text == "all" => Some(ALL),
        None if text == "half" => share(1, 2).map(Effect::LosesShare),
        None if text == "match" => share(1, 1).map(Effect::Matches),
        None => {
            let percent = text.strip_suffix('%').and_then(|number| number.parse::<f64>().ok());
            let parts = percent.filter(|&percent| percent >= 0.0).map(|p| (p * 1e4).round() as i64);
            parts.and_then(|parts| share(parts, 1_000_000)).map(Effect::LosesShare)
        }
        Some(("match", by)) if text.contains('*') => {
            count(by).map(|times| Effect::Matches(Fraction::new(times, 1)))
        }
        Some(("match", by)) => count(by).and_then(|by| share(1, by)).map(Effect::Matches),
        Some((over, under)) => (count(over).zip(count(under)).filter(|_| text.contains('/')))
            .and_then(|(over, under)| share(over, under))
            .map(Effect::LosesShare),
    };
    let forms = "a whole number, \"all\", a share up to \"100%\", \"match\" or \"match/2\"";
    effect.ok_or_else(|| node.mismatch("a loss", forms))
}

/// The names of the marks that a force can have.
#[derive(Default)]
pub struct Marks(pub Vec<String>);

impl Marks {
    /// The index of the mark that `node` names, which may be new.
    pub fn add(&mut self, node: &Node) -> Result<usize, Fault> {
        let name = canonical(&node.text()?);
        if let Some(known) = self.0.iter().position(|known| *known == name) {
            return Ok(known);
        }
        check_id(&name, &node.place)?;
        if name == "strength" {
            return Err(node.fault("`strength` is a metric already", "give the mark another name"));
        }
        if self.0.len() == limits::THINGS {
            let cause = format!("more than the limit of {} marks", limits::THINGS);
            return Err(node.fault(cause, "use fewer"));
        }
        self.0.push(name);
        Ok(self.0.len() - 1)
    }
}
