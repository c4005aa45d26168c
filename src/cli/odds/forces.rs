//! Forces as a player types them: `13,frederick,keith=1-1-2`.

use std::ops::Range;

use super::draft::{Entries, node};
use crate::games::{Allegiance, Muster};
use crate::model::fault::{Error, Fault, Faults};
use crate::model::name::{canonical, nearest};
use crate::model::place::Place;
use crate::scenario::document::argument;
use crate::scenario::game::check_id;
use crate::scenario::node::Node;
use crate::table::whole;

const FORM: &str = "write its SP, then its leaders from the highest rank down: 13,frederick,1-1-2";

/// The flags that describe one force.
pub struct Call<'a> {
    pub id: &'static str,
    pub flag: &'static str,
    pub text: &'a str,
    /// The flag that names its nation, and what that says.
    pub nation: (&'static str, Option<&'a str>),
    pub demoralized: bool,
    /// Whether it is on the first force's side; `None` if it may be on either.
    pub is_friend: Option<bool>,
}

impl<'a> Call<'a> {
    /// The first force, or one on its side.
    pub fn friend(id: &'static str, flag: &'static str, text: &'a str) -> Self {
        Call { id, flag, text, nation: (flag, None), demoralized: false, is_friend: Some(true) }
    }

    pub fn enemy(id: &'static str, flag: &'static str, text: &'a str) -> Self {
        Call { is_friend: Some(false), ..Call::friend(id, flag, text) }
    }

    pub fn of(self, flag: &'static str, nation: &'a Option<String>) -> Self {
        Call { nation: (flag, nation.as_deref()), ..self }
    }
}

struct Force<'a> {
    call: &'a Call<'a>,
    place: Place,
    strength: (i64, Place),
    leaders: Vec<Leader>,
    /// As its flag or its leaders say.
    nation: Option<Allegiance>,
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

pub fn raise(calls: &[Call], muster: &Muster) -> Result<Armies, Error> {
    let faults = Faults::default();
    let forces: Vec<Force> = calls.iter().map(|call| Force::read(call, muster, &faults)).collect();
    check_names(&forces, &faults);
    faults.check()?;
    let nations = nations(&forces)?;
    let (mut leaders, mut entries) = (Entries::new(), Entries::new());
    for (force, nation) in forces.iter().zip(nations) {
        leaders = leaders.and(force.leader_entries(muster));
        entries = entries.at(force.call.id, force.entries(nation), force.place.clone());
    }
    Ok(Armies {
        sections: Entries::new().section("leaders", leaders).with("forces", entries),
        captions: forces.iter().map(Force::caption).collect(),
        sizes: forces.iter().map(|force| (force.strength.0, force.leaders.len())).collect(),
    })
}

impl<'a> Force<'a> {
    fn read(call: &'a Call, muster: &Muster, faults: &Faults) -> Self {
        let place = argument(call.flag, call.text).place;
        let mut parts = parts(call.text).map(|part| (&call.text[part.clone()], part));
        let at = |part: Range<usize>| place.within(call.text, part);
        let (first, span) = parts.next().unwrap_or_default();
        let strength = whole(first.to_lowercase().trim_end_matches("sp")).filter(|&sp| sp >= 0);
        if strength.is_none() {
            let cause = format!("{} must begin with its SP, a whole number from 0", call.flag);
            faults.add(Fault::new(at(span.clone()), cause, FORM));
        }
        let read = |((text, part), rank)| {
            faults.keep(Leader::read(text, at(part), format!("{}_{rank}", call.id), muster))
        };
        let leaders: Vec<Leader> = parts.zip(1..).filter_map(read).collect();
        let (flag, named) = call.nation;
        let named = named.and_then(|name| faults.keep(Allegiance::read(&argument(flag, name))));
        let mut nation = named;
        for leader in &leaders {
            let Some(own) = muster.nation(&leader.id) else { continue };
            let host = *nation.get_or_insert(own);
            if !own.is_friend(host) {
                let (id, own, host) = (&leader.id, own.name(), host.name());
                let cause = format!("{id} serves {own}, and this force serves its enemy {host}");
                let cure = "a force is all of one side: give his ratings under another name";
                faults.add(Fault::new(leader.place.clone(), cause, cure));
            }
        }
        Force { call, strength: (strength.unwrap_or(0), at(span)), place, leaders, nation }
    }

    /// A rank from the roster stands, unless it would put a leader above one listed before him.
    fn leader_entries(&self, muster: &Muster) -> Entries {
        let (mut all, mut rank) = (Entries::new(), 0);
        for Leader { id, place, ratings } in &self.leaders {
            rank = muster.rank(id).unwrap_or(0).max(rank + 1);
            let mut own = Entries::new().with("rank", rank);
            for (key, &value) in
                ["initiative", "attack", "defense"].iter().zip(ratings.iter().flatten())
            {
                own = own.at(key, value, place.clone());
            }
            all = all.at(id, own, place.clone());
        }
        all
    }

    fn entries(&self, nation: Allegiance) -> Entries {
        let name = |leader: &Leader| Node { place: leader.place.clone(), ..node(&*leader.id) };
        let (strength, place) = self.strength.clone();
        (Entries::new().with("nation", nation.name()).at("strength", strength, place))
            .with("leaders", self.leaders.iter().map(name).collect::<Vec<_>>())
            .flag("demoralized", self.call.demoralized.then_some(true))
    }

    fn caption(&self) -> String {
        let morale = if self.call.demoralized { " demoralized" } else { "" };
        let commander = self.leaders.first().map(|leader| match leader.ratings {
            Some([initiative, attack, defense]) if leader.id.starts_with(self.call.id) => {
                format!(" under a {initiative}-{attack}-{defense}")
            }
            _ => format!(" under {}", leader.id),
        });
        format!("{}{morale} SP{}", self.strength.0, commander.unwrap_or_default())
    }
}

/// Where each part between commas lies, less the spaces around it.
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
    fn read(text: &str, place: Place, unnamed: String, muster: &Muster) -> Result<Self, Fault> {
        let fault = |cause: String, cure: String| Err(Fault::new(place.clone(), cause, cure));
        let (id, written) = match text.split_once('=') {
            Some((name, ratings)) => (canonical(name), Some(ratings)),
            None if text.is_empty() => return fault("a leader is missing".into(), FORM.into()),
            None if text.contains(char::is_alphabetic) => (canonical(text), None),
            None => (unnamed, Some(text)),
        };
        check_id(&id, &place)?;
        let Some(written) = written else {
            let names = muster.names();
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
        } else if OURS.contains(&id.as_str()) || forces.iter().any(|force| force.call.id == id) {
            format!("`{id}` names something else here, and cannot name a leader")
        } else {
            seen.push(id);
            continue;
        };
        faults.add(Fault::new(place.clone(), cause, "give each leader a name of his own"));
    }
}

/// A force that names no nation takes the first force's, or that of its leading enemy.
fn nations(forces: &[Force]) -> Result<Vec<Allegiance>, Fault> {
    let across = |nation: Allegiance, is_friend| if is_friend { nation } else { nation.enemy() };
    let telling =
        forces.iter().find_map(|force| Some((force, force.nation?, force.call.is_friend?)));
    let first = telling.map_or(Allegiance::USUAL, |(_, nation, friend)| across(nation, friend));
    let settle = |force: &Force| {
        let usual = across(first, force.call.is_friend.unwrap_or(false));
        let nation = force.nation.unwrap_or(usual);
        let Some((other, theirs, _)) = telling else { return Ok(nation) };
        if force.call.is_friend.is_none() || nation.is_friend(usual) {
            return Ok(nation);
        }
        let (are, needed) =
            if nation.is_friend(theirs) { ("friends", "enemies") } else { ("enemies", "friends") };
        let [one, two] = [(other, theirs), (force, nation)]
            .map(|(force, nation)| format!("{} ({})", force.call.flag, nation.name()));
        let cause = format!("{one} and {two} are {are}, and must be {needed}");
        let cure = "check the leaders of each, and any nation that you named";
        Err(Fault::new(force.place.clone(), cause, cure))
    };
    forces.iter().map(settle).collect()
}
