//! Forces as a player types them: `13,frederick,keith=1-1-2`.

use std::ops::Range;

use crate::games::frederick::cast::nation;
use crate::games::frederick::tables::{self, Roster};
use crate::games::frederick::{Nation, Side};
use crate::model::{Error, Fault, Faults, Place, Text, canonical, nearest};
use crate::scenario::{Entries, Keys, Node, check_id, flag_for, node};
use crate::table::{Library, whole};

const FORM: &str = "write its SP, then its leaders from the highest rank down: 13,frederick,1-1-2";

pub const RATINGS: [&str; 3] = ["initiative", "attack", "defense"];

pub fn help(variants: &[&str]) -> Text {
    let force = "A FORCE is its SP, then its leaders from the highest rank down: a name from the \
                 roster, or\ninitiative-attack-defense with an optional name.";
    format!("{force} The variants are {} unless named.", variants.join(",")).into()
}

/// A force's id, the input that gives it, and whether it is on the first force's side: `None` if
/// it may be on either.
pub type Role = (&'static str, &'static str, Option<bool>);

struct Force {
    id: &'static str,
    flag: String,
    is_friend: Option<bool>,
    place: Place,
    strength: (i64, Place),
    demoralized: bool,
    leaders: Vec<Leader>,
    /// As its input or its leaders say.
    nation: Option<Nation>,
}

struct Leader {
    id: String,
    place: Place,
    /// Initiative, attack and defense, unless they are the roster's.
    ratings: Option<[i64; 3]>,
}

/// The `[leaders]` and `[forces]` of a scenario.
pub struct Armies {
    pub sections: Entries,
    /// Each force in a few words: `13 SP under frederick`.
    pub captions: Vec<String>,
    /// Each force's SP, and how many leaders it has.
    pub sizes: Vec<(i64, usize)>,
}

/// The forces of those `roles` whose inputs were given.
pub fn raise(roles: &[Role], inputs: Keys, library: &Library) -> Result<Armies, Error> {
    let (roster, faults) = (tables::roster(library)?.table, inputs.faults);
    let forces: Vec<Force> =
        roles.iter().filter_map(|&role| Force::read(role, inputs, &roster)).collect();
    check_names(&forces, faults);
    faults.check()?;
    let (mut leaders, mut entries) = (Entries::default(), Entries::default());
    for (force, nation) in forces.iter().zip(nations(&forces)?) {
        leaders = leaders.and(force.leader_entries(&roster));
        entries = entries.at(force.id, force.entries(nation), &force.place);
    }
    Ok(Armies {
        sections: Entries::default().section("leaders", leaders).with("forces", entries),
        captions: forces.iter().map(Force::caption).collect(),
        sizes: forces.iter().map(|force| (force.strength.0, force.leaders.len())).collect(),
    })
}

/// The section for a fortress that the force `garrison` holds.
pub fn fortress(keys: Entries) -> Entries {
    Entries::of("fortresses", Entries::of("fortress", keys.with("garrison", "garrison")))
}

impl Force {
    fn read((id, key, is_friend): Role, inputs: Keys, roster: &Roster) -> Option<Self> {
        let (given, flag, faults) = (inputs.get(key)?, flag_for(key), inputs.faults);
        // A question of one force has `nation`, where one of several has `attacker_nation`.
        let about = |what: &str| {
            inputs.get(&if key == "force" { what.into() } else { format!("{key}_{what}") })
        };
        let (text, place) = (given.to_string(), given.place.clone());
        let mut parts = parts(&text).map(|part| (&text[part.clone()], part));
        let at = |part: Range<usize>| place.within(&text, part);
        let (first, span) = parts.next().unwrap_or_default();
        let strength = whole(first.to_lowercase().trim_end_matches("sp")).filter(|&sp| sp >= 0);
        if strength.is_none() {
            let cause = format!("{flag} must begin with its SP, a whole number from 0");
            let is_number = first.parse::<f64>().is_ok();
            faults.add(Fault::new(
                at(span.clone()),
                cause,
                if is_number { "give one such as 13" } else { FORM },
            ));
        }
        let read = |((text, part), rank)| {
            faults.keep(Leader::read(text, at(part), format!("{id}_{rank}"), roster))
        };
        let leaders: Vec<Leader> = parts.zip(1..).filter_map(read).collect();
        let mut nation = about("nation").and_then(|named| faults.keep(nation(named)));
        for leader in &leaders {
            let Some(own) = roster.get(&leader.id).and_then(|entry| entry.nation) else { continue };
            let host = *nation.get_or_insert(own);
            if own.side() != host.side() {
                let (id, own, host) = (&leader.id, own.name(), host.name());
                let cause = format!("{id} serves {own}, and this force serves its enemy {host}");
                let cure = "a force is all of one side: give his ratings under another name";
                faults.add(Fault::new(leader.place.clone(), cause, cure));
            }
        }
        let (strength, demoralized) = (
            (strength.unwrap_or(0), at(span)),
            about("demoralized").is_some_and(|flag| flag.flag().unwrap_or(false)),
        );
        Some(Force { id, flag, is_friend, place, strength, demoralized, leaders, nation })
    }

    /// A rank from the roster stands, unless it would put a leader above one listed before him.
    fn leader_entries(&self, roster: &Roster) -> Entries {
        let (mut all, mut rank) = (Entries::default(), 0);
        for Leader { id, place, ratings } in &self.leaders {
            rank = roster.get(id).and_then(|entry| entry.rank).unwrap_or(0).max(rank + 1);
            let mut own = Entries::of("rank", rank);
            for (key, &value) in RATINGS.iter().zip(ratings.iter().flatten()) {
                own = own.at(key, value, place);
            }
            all = all.at(id, own, place);
        }
        all
    }

    fn entries(&self, nation: Nation) -> Entries {
        let name = |leader: &Leader| Node { place: leader.place.clone(), ..node(&*leader.id) };
        let (strength, place) = &self.strength;
        let entries = Entries::of("nation", nation.name()).at("strength", *strength, place);
        let entries = entries.with("leaders", self.leaders.iter().map(name).collect::<Vec<_>>());
        if self.demoralized { entries.with("demoralized", true) } else { entries }
    }

    fn caption(&self) -> String {
        let morale = if self.demoralized { " demoralized" } else { "" };
        let commander = self.leaders.first().map(|leader| match leader.ratings {
            Some([initiative, attack, defense]) if leader.id.starts_with(self.id) => {
                format!(" under a {initiative}-{attack}-{defense}")
            }
            _ => format!(" under {}", leader.id),
        });
        format!("{}{morale} SP{}", self.strength.0, commander.unwrap_or_default())
    }
}

/// Where each part between commas lies, without the spaces around it.
fn parts(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.split(',').map(move |part| {
        let first = start + part.len() - part.trim_start().len();
        start += part.len() + 1;
        first..first + part.trim().len()
    })
}

impl Leader {
    /// `frederick`, `1-1-2` or `keith=1-1-2`.
    fn read(text: &str, place: Place, unnamed: String, roster: &Roster) -> Result<Self, Fault> {
        let fault = |cause: String, cure: String| Err(Fault::new(place.clone(), cause, cure));
        let (id, written) = match text.split_once('=') {
            Some((name, ratings)) => (canonical(name), Some(ratings)),
            None if text.is_empty() => return fault("a leader is missing".into(), FORM.into()),
            None if text.contains(char::is_alphabetic) => (canonical(text), None),
            None => (unnamed, Some(text)),
        };
        check_id(&id, &place)?;
        let Some(written) = written else {
            let names = roster.names();
            if names.contains(&id.as_str()) {
                return Ok(Leader { id, place, ratings: None });
            }
            let guess = nearest(&id, &names).map(|name| format!("did you mean `{name}`? If not, "));
            let cure = format!("give his initiative, attack and defense: {text}=1-1-2");
            return fault(
                format!("`{text}` is not in the roster"),
                guess.unwrap_or_default() + &cure,
            );
        };
        let numbers = written.split(['-', '–', '−']).map(|number| number.trim().parse().ok());
        match numbers.collect::<Option<Vec<i64>>>().and_then(|all| all.try_into().ok()) {
            None => fault(
                format!("`{written}` is not a leader's three ratings"),
                "write initiative-attack-defense, such as 1-1-2".into(),
            ),
            ratings => Ok(Leader { id, place, ratings }),
        }
    }
}

fn check_names(forces: &[Force], faults: &Faults) {
    const OURS: [&str; 7] =
        ["battle", "siege", "march", "fortress", "season", "between", "restore"];
    let mut seen = Vec::new();
    for Leader { id, place, .. } in forces.iter().flat_map(|force| &force.leaders) {
        let cause = if seen.contains(&id) {
            format!("`{id}` is listed twice")
        } else if OURS.contains(&id.as_str()) || forces.iter().any(|force| force.id == id) {
            format!("`{id}` names something else here, and cannot name a leader")
        } else {
            seen.push(id);
            continue;
        };
        faults.add(Fault::new(place.clone(), cause, "give each leader a name of his own"));
    }
}

/// A force that names no nation takes the first force's, or that of its leading enemy.
fn nations(forces: &[Force]) -> Result<Vec<Nation>, Fault> {
    let across = |nation: Nation, is_friend| match nation.side() {
        _ if is_friend => nation,
        Side::PrussianAllied => Nation::Austria,
        Side::Coalition => Nation::Prussia,
    };
    let telling = forces.iter().find_map(|force| Some((force, force.nation?, force.is_friend?)));
    let first = telling.map_or(Nation::Prussia, |(_, nation, friend)| across(nation, friend));
    let settle = |force: &Force| {
        let usual = across(first, force.is_friend.unwrap_or(false));
        let nation = force.nation.unwrap_or(usual);
        let Some((other, theirs, _)) = telling else { return Ok(nation) };
        if force.is_friend.is_none() || nation.side() == usual.side() {
            return Ok(nation);
        }
        let (are, needed) = if nation.side() == theirs.side() {
            ("friends", "enemies")
        } else {
            ("enemies", "friends")
        };
        let [one, two] = [(other, theirs), (force, nation)]
            .map(|(force, nation)| format!("{} ({})", force.flag, nation.name()));
        let cause = format!("{one} and {two} are {are}, and must be {needed}");
        let cure = "check the leaders of each, and any nation that you named";
        Err(Fault::new(force.place.clone(), cause, cure))
    };
    forces.iter().map(settle).collect()
}
