//! What a result does, as `[results]` defines it.

use super::column::whole;
use crate::model::{Fault, Faults, Id, limits};
use crate::scenario::{KeyDef, Keys, Node, Value, check_id, key};
use crate::table::{Fraction, approximate, fraction};

/// Whom an effect falls on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Who {
    Attacker,
    Defender,
    Smaller,
    Larger,
    /// The side that the code's place in a cell gives it. Reading the cell settles which.
    Own,
}

impl Who {
    const NAMES: [(&str, Who); 5] = [
        ("attacker", Who::Attacker),
        ("defender", Who::Defender),
        ("smaller", Who::Smaller),
        ("larger", Who::Larger),
        ("own", Who::Own),
    ];

    /// As [`Who::side`], where the attacker is the stronger.
    pub fn usual_side(self) -> usize {
        usize::from(matches!(self, Who::Defender | Who::Smaller))
    }

    /// 0 for the attacker and 1 for the defender, who is the smaller at equal strength.
    pub fn side(self, [attack, defense]: [i64; 2]) -> usize {
        match self {
            Who::Attacker => 0,
            Who::Defender => 1,
            Who::Smaller => usize::from(defense <= attack),
            Who::Larger => usize::from(defense > attack),
            Who::Own => unreachable!("a cell that was read has no code without a side"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// A fraction is the chance of losing one more.
    Loses(Fraction),
    /// Of what it has.
    LosesShare(Fraction),
    /// Of what the other side lost.
    Matches(Fraction),
    Retreats(i64),
    /// An index into [`Marks`].
    Becomes(usize),
}

impl Effect {
    /// Its sort, from 0 for losses to 4 for marks, and how much of that it does.
    pub fn harm(self) -> (usize, f64) {
        match self {
            Effect::Loses(count) => (0, approximate(count)),
            Effect::LosesShare(share) => (1, approximate(share)),
            Effect::Matches(share) => (2, approximate(share)),
            Effect::Retreats(hexes) => (3, hexes as f64),
            Effect::Becomes(_) => (4, 1.0),
        }
    }
}

pub const ALL: Effect = Effect::LosesShare(Fraction::ONE);

pub type Effects = Vec<(Who, Effect)>;

/// What one code does, and what a player may take instead.
#[derive(Clone, Debug)]
pub struct Part {
    pub first: Effects,
    pub other: Option<Effects>,
}

impl Part {
    /// The defender, if the choice touches him; or else the attacker.
    pub fn chooser(&self, strengths: [i64; 2]) -> usize {
        let other = self.other.as_deref().unwrap_or_default();
        let all = self.first.iter().chain(other);
        let differing = all.filter(|own| self.first.contains(own) != other.contains(own));
        differing.map(|(who, _)| who.side(strengths)).max().unwrap_or(0)
    }
}

/// What a code or a whole cell does.
#[derive(Clone, Debug, Default)]
pub struct Meaning {
    pub parts: Vec<Part>,
    /// Some of it is undefined, or is `"?"`.
    pub is_unknown: bool,
}

impl Meaning {
    pub const UNKNOWN: Meaning = Meaning { parts: Vec::new(), is_unknown: true };

    pub fn plain(first: Effects) -> Meaning {
        Meaning { parts: vec![Part { first, other: None }], is_unknown: false }
    }

    pub fn add(&mut self, more: Meaning) {
        self.parts.extend(more.parts);
        self.is_unknown |= more.is_unknown;
    }

    /// Under either choice.
    pub fn effects(&self) -> impl Iterator<Item = &(Who, Effect)> {
        self.parts.iter().flat_map(|part| part.first.iter().chain(part.other.iter().flatten()))
    }

    pub fn has_own(&self) -> bool {
        self.effects().any(|&(who, _)| who == Who::Own)
    }

    /// The one side that all of it falls on, if there is one.
    pub fn only_side(&self) -> Option<Who> {
        let &(first, _) = self.effects().next()?;
        self.effects().all(|&(who, _)| who == first).then_some(first)
    }

    pub fn owned_by(mut self, owner: Who) -> Meaning {
        for Part { first, other } in &mut self.parts {
            let effects = first.iter_mut().chain(other.iter_mut().flatten());
            effects.filter(|(who, _)| *who == Who::Own).for_each(|(who, _)| *who = owner);
        }
        self
    }

    /// Reads one entry of `[results]`.
    pub fn read(node: &Node, marks: &mut Marks, faults: &Faults) -> Meaning {
        if matches!(&node.value, Value::Text(text) if text.trim() == "?") {
            return Meaning::UNKNOWN;
        }
        let first = effects(node, &["or"], marks, faults);
        let other = node.get("or").map(|or| effects(or, &[], marks, faults));
        Meaning { parts: vec![Part { first, other }], is_unknown: false }
    }
}

/// The keys of a result, the commonest first.
pub fn keys() -> Vec<KeyDef> {
    let loss = "what it loses: a number, all, half, a share such as 25%, or match";
    let of_side = |(who, _): (&str, Who)| {
        let retreats = key(format!("{who}_retreats"), "hexes that it retreats");
        [
            KeyDef { label: Some(format!("{who} loses").into()), ..key(who.to_owned(), loss) },
            retreats.integer(0..=limits::MODIFIER),
        ]
    };
    let becomes =
        |(who, _): (&str, Who)| key(format!("{who}_becomes"), "marks that it gains").list();
    let or = key("or", "what a player may take instead, such as { defender_retreats = 2 }");
    Who::NAMES.into_iter().flat_map(of_side).chain(Who::NAMES.map(becomes)).chain([or]).collect()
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
        return node.integer(0..=limits::STRENGTH).map(|count| Effect::Loses(whole(count)));
    }
    let text = node.to_string().to_lowercase().replace(' ', "");
    let count = |text: &str| text.parse().ok().filter(|count| (1..=1000).contains(count));
    let effect = match text.split_once(['/', '*']) {
        None if text == "all" => Some(ALL),
        None if text == "half" => Some(Effect::LosesShare(Fraction::new(1, 2))),
        None if text == "match" => Some(Effect::Matches(Fraction::ONE)),
        None => printed_loss(&text),
        Some(("match", by)) if text.contains('*') => {
            count(by).map(Fraction::from).map(Effect::Matches)
        }
        Some(("match", by)) => count(by).map(|by| Effect::Matches(Fraction::new(1, by))),
        Some((over, under)) => (count(over).zip(count(under)))
            .filter(|(over, under)| text.contains('/') && over <= under)
            .map(|(over, under)| Effect::LosesShare(Fraction::new(over, under))),
    };
    let forms = "a number, \"all\", a share up to \"100%\", \"match\" or \"match/2\"";
    effect.ok_or_else(|| node.mismatch("a loss", forms))
}

/// A loss as a cell prints it: `2`, `1.5`, `1½`, `25%`.
pub fn printed_loss(text: &str) -> Option<Effect> {
    let number = fraction(text.trim_end_matches('%')).filter(|_| !text.contains('/'))?;
    match text.ends_with('%') {
        true => (number <= whole(100)).then(|| Effect::LosesShare(number / 100)),
        false => Some(Effect::Loses(number)),
    }
}

/// The names of the marks that a force can have.
#[derive(Default)]
pub struct Marks(pub Vec<Id>);

impl Marks {
    /// The index of the mark that `node` names, which may be new.
    pub fn add(&mut self, node: &Node) -> Result<usize, Fault> {
        let name = Id::new(&node.text()?);
        if let Some(known) = self.0.iter().position(|known| known.key() == name.key()) {
            return Ok(known);
        }
        check_id(name.key(), &node.place)?;
        if name.key() == "strength" {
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
