//! The pieces as the scenario describes them, before any is in play.

mod forces;
mod leaders;
mod moves;
mod opening;

use super::nation::Side;
use super::tables::Roster;
use crate::model::{Builder, Fault, Id, limits};
use crate::scenario::{Form, KeyDef, Keys, SectionDef, Setup, key};

pub use forces::{ForceEntry, FortressEntry};
pub use leaders::{LeaderEntry, Ratings};
pub use moves::Move;
pub use opening::{Opening, nation};

pub fn sections() -> Vec<SectionDef> {
    let field = |name| key(name, "");
    let rating = |name| field(name).integer(0..=limits::MODIFIER);
    let war = ["date", "points", "prisoners", "captives", "losses", "exchange"].map(field);
    let leader = [field("nation"), field("rank").integer(1..=limits::MODIFIER)];
    let leader = leader.into_iter().chain(["initiative", "attack", "defense"].map(rating));
    let force = [
        field("nation"),
        field("strength").required(),
        field("leaders"),
        field("demoralized").flag(),
    ];
    let points = field("points").integer(0..=10_000).or(5);
    let fortress = [field("country"), points, field("garrison"), field("besieged").flag()];
    let section = |name, form, what, keys: Vec<KeyDef>| {
        let names: Vec<&str> = keys.iter().map(|key| &*key.name).collect();
        let each = if let Form::Things = form { "for each: " } else { "" };
        SectionDef::new(key(name, format!("{each}{}", names.join(", "))), form, what, keys)
    };
    vec![
        section("war", Form::One, "[war]", war.into()),
        section("leaders", Form::Things, "a leader", leader.collect()),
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
