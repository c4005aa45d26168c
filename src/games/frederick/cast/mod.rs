//! The pieces as the scenario describes them, before any is in play.

mod forces;
mod leaders;
mod moves;
mod opening;

use super::nation::{Nation, Side};
use super::tables::Roster;
use crate::model::{Builder, Fault, Id, limits};
use crate::scenario::{Form, KeyDef, Keys, SectionDef, Setup, key};

pub use forces::{ForceEntry, FortressEntry};
pub use leaders::{LeaderEntry, Ratings};
pub use moves::Move;
pub use opening::{Opening, nation};

pub fn sections() -> Vec<SectionDef> {
    let rating = |name, meaning| key(name, meaning).integer(0..=limits::MODIFIER);
    let nation = |name, meaning| key(name, meaning).among(&Nation::NAMES);
    let war = [
        key("date", "early or late, and a month; late April"),
        key("points", "victory points by side, such as { coalition = 95 }"),
        key("prisoners", "SP in enemy hands, by nation, such as { austria = 3 }"),
        key("captives", "leaders who begin as prisoners").list(),
        key("losses", "SP lost earlier in the war, by nation"),
        key("exchange", "lists of nations that trade prisoners among themselves"),
    ];
    let leader = [
        key("rank", "1 is the highest; by default his place in his force's list")
            .integer(1..=limits::MODIFIER),
        rating("initiative", "as on his counter"),
        rating("attack", "added to the roll when he attacks"),
        rating("defense", "taken from the roll when he defends"),
        nation("nation", "by default his force's"),
    ];
    let force = [
        nation("nation", "whose it is"),
        key("strength", "SP; or with no nation, contingents such as { austria = 4, empire = 2 }")
            .required(),
        key("leaders", "their names, with commas between").list(),
        key("demoralized", "it starts demoralized").flag(),
    ];
    let fortress = [
        nation("country", "by default the garrison's nation"),
        key("points", "what it is worth").integer(0..=10_000).or(5),
        key("garrison", "a force, whose side holds the place").names("forces"),
        key("besieged", "someone outside the scenario is besieging it").flag(),
    ];
    let section = |name, form, what, keys: Vec<KeyDef>| {
        let names: Vec<&str> = keys.iter().map(|key| &*key.name).collect();
        let each = if let Form::Things = form { "for each: " } else { "" };
        SectionDef::new(key(name, format!("{each}{}", names.join(", "))), form, what, keys)
    };
    vec![
        section("war", Form::One, "[war]", war.into()),
        section("leaders", Form::Things, "a leader", leader.into()),
        section("forces", Form::Things, "a force", force.into()),
        section("fortresses", Form::Things, "a fortress", fortress.into()),
    ]
}

pub struct Cast<'a> {
    setup: &'a Setup<'a>,
    roster: Option<&'a Roster>,
    defined: Vec<leaders::Definition<'a>>,
    /// Mentions of leaders whom this variant does not bring in.
    unused: Vec<Fault>,
    pub opening: Opening<'a>,
    pub forces: Vec<ForceEntry>,
    pub fortresses: Vec<FortressEntry>,
    /// Those who are brought in, in the order in which they are.
    pub leaders: Vec<LeaderEntry>,
    /// The ids of leaders who are defined, but not brought in under this variant.
    pub absent: Vec<Id>,
    /// The ways in which troops and leaders can pass from one force to another.
    pub moves: Vec<Move>,
    /// The most turns that can end in a trial.
    pub turn_ends: u64,
    pub uses_roster: bool,
}

impl<'a> Cast<'a> {
    /// `roster` is `None` if the tables could not be read.
    pub fn read(setup: &'a Setup<'a>, roster: Option<&'a Roster>) -> Self {
        let mut cast = Cast {
            setup,
            roster,
            defined: leaders::definitions(setup),
            unused: Vec::new(),
            opening: Opening::read(setup.section("war").first().copied()),
            forces: Vec::new(),
            fortresses: Vec::new(),
            leaders: Vec::new(),
            absent: Vec::new(),
            moves: Vec::new(),
            turn_ends: 0,
            uses_roster: false,
        };
        setup.things("forces").for_each(|keys| cast.read_force(keys));
        setup.things("fortresses").for_each(|keys| cast.read_fortress(keys));
        cast
    }

    /// Settles what depends on every step having been read.
    pub fn finish(&mut self, plan: &mut Builder) {
        self.settle_leaders(plan);
        self.follow_moves();
    }

    /// The force that `key` names, if the step has that key.
    pub fn force(&self, keys: Keys, key: &str) -> Option<usize> {
        let ids: Vec<&str> = self.forces.iter().map(|force| force.id.key()).collect();
        keys.choice(key, "force", &ids)
    }

    pub fn fortress(&self, keys: Keys, key: &str) -> Option<usize> {
        let ids: Vec<&str> = self.fortresses.iter().map(|fortress| fortress.id.key()).collect();
        keys.choice(key, "fortress", &ids)
    }

    pub fn side(&self, force: usize) -> Side {
        self.forces[force].nation.side()
    }

    /// Refuses a garrison where the step, at `key`, needs a force in the field.
    pub fn check_in_field(&self, keys: Keys, key: &str, force: usize, deed: &str) {
        if let Some(fortress) = self.fortresses.iter().find(|f| f.garrisons.contains(&force)) {
            let cause = format!(
                "`{}` is a garrison of {}, and cannot {deed}",
                self.forces[force].id, fortress.id
            );
            let cure = "`transfer` its troops to a force outside first, and name that one";
            keys.refuse(key, cause, cure);
        }
    }

    /// Refuses `other`, named at `key`, unless it is another force than `force`, and its friend
    /// or its enemy as the step needs.
    pub fn check_pair(
        &self,
        keys: Keys,
        key: &str,
        force: usize,
        other: usize,
        friend: bool,
    ) -> Option<()> {
        let [one, two] = [force, other].map(|force| &self.forces[force]);
        let (is, needed) = if friend { ("an enemy", "a friend") } else { ("a friend", "an enemy") };
        let cause = if force == other {
            format!("this step is between `{}` and itself", one.id)
        } else if one.is_sound && two.is_sound && (self.side(force) == self.side(other)) != friend {
            format!("`{}` is {is} of `{}`, and `{key}` needs {needed}", two.id, one.id)
        } else {
            return (one.is_sound && two.is_sound).then_some(());
        };
        keys.refuse(key, cause, format!("name a force that is {needed}, or check their nations"));
        None
    }

    /// The enemy force that the step's `enters` names, if it has that key.
    pub fn entered(&self, keys: Keys, force: usize) -> Option<usize> {
        let enemy = self.force(keys, "enters")?;
        self.check_pair(keys, "enters", force, enemy, false)?;
        self.check_in_field(keys, "enters", enemy, "be named by `enters`");
        Some(enemy)
    }
}
