//! What results do, in words.

use super::results::{ALL, Effect, Effects, Marks, Meaning, Part, Who};
use crate::model::{counted, listed};
use crate::table::decimal;

pub fn name(who: Who) -> &'static str {
    match who {
        Who::Attacker => "the attacker",
        Who::Defender => "the defender",
        Who::Smaller => "the smaller force",
        Who::Larger => "the larger force",
        Who::Own => "that side",
    }
}

/// `the attacker loses 1; the defender retreats 2 hexes`
pub fn effects_in_words(effects: &Effects, marks: &Marks) -> String {
    let of_side = |own: &[(Who, Effect)]| {
        let deeds: Vec<_> = own.iter().map(|(_, effect)| deed(effect, marks)).collect();
        format!("{} {}", name(own[0].0), listed(&deeds))
    };
    let sides: Vec<_> = effects.chunk_by(|a, b| a.0 == b.0).map(of_side).collect();
    if sides.is_empty() { "no effect".into() } else { sides.join("; ") }
}

pub fn words(meaning: &Meaning, marks: &Marks) -> String {
    let all = |effects: &Effects| effects_in_words(effects, marks);
    let part = |Part { first, other }: &Part| match other {
        Some(other) => Some(format!("{}, or by choice {}", all(first), all(other))),
        None => (!first.is_empty()).then(|| all(first)),
    };
    let mut parts: Vec<String> = meaning.parts.iter().filter_map(part).collect();
    parts.extend(meaning.is_unknown.then(|| "not defined in the scenario".into()));
    if parts.is_empty() { "no effect".into() } else { parts.join("; ") }
}

fn deed(effect: &Effect, marks: &Marks) -> String {
    match *effect {
        own if own == ALL => "is eliminated".into(),
        Effect::Loses(count) if *count.numer() == 0 => "loses nothing".into(),
        Effect::Loses(count) => format!("loses {}", decimal(count)),
        Effect::LosesShare(share) if (share * 100).is_integer() => {
            format!("loses {}%", share * 100)
        }
        Effect::LosesShare(share) => format!("loses {share} of its strength"),
        Effect::Matches(share) if share == 1.into() => "loses as much as the other".into(),
        Effect::Matches(share) => format!("loses {share} times as much as the other"),
        Effect::Retreats(hexes) => format!("retreats {}", counted(hexes, "hex")),
        Effect::Becomes(mark) => format!("becomes {}", marks.0[mark]),
    }
}
