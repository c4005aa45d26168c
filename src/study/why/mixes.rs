//! The settings in which two variants differ, and the rule sets between them.

use crate::model::{Error, Plan, Text};
use crate::scenario::{Scenario, Setting, Situation, Variant};

/// What a mix is called in a fault.
pub const NAME: &str = "a mix of the two variants";

/// One setting that differs.
#[derive(Clone, Debug)]
pub struct Change {
    pub key: String,
    /// The baseline's value and the variant's; `None` where it leaves the key alone.
    pub values: [Option<String>; 2],
    /// The switch's description, if it is one.
    pub meaning: Option<Text>,
}

/// What gets a part of the difference: a setting, or several that are not valid apart.
#[derive(Clone, Debug)]
pub struct Lever(pub Vec<Change>);

/// Makes mixes. A mix says of each lever whether it is as the variant has it.
pub struct Mixer<'a> {
    scenario: &'a Scenario,
    situations: Vec<Situation<'a>>,
    pub levers: Vec<Lever>,
}

impl<'a> Mixer<'a> {
    /// A case may change the rules, so the levers are the settings that differ in any of `cases`.
    pub fn new(scenario: &'a Scenario, cases: impl Iterator<Item = usize>) -> Result<Self, Error> {
        let situations: Vec<_> =
            cases.map(|case| scenario.situation(case)).collect::<Result<_, _>>()?;
        let mut levers: Vec<Lever> = Vec::new();
        for situation in &situations {
            let sides = [0, 1].map(|side| &situation.variants[side]);
            for Setting { key, .. } in sides[1].settings.iter().chain(&sides[0].settings) {
                let switch = scenario.game.switches.iter().find(|switch| switch.name == **key);
                let values = sides.map(|side| {
                    let given = side.node(key).map(|node| &node.value);
                    given.or_else(|| switch?.default.as_ref()).map(ToString::to_string)
                });
                if values[0] != values[1] && levers.iter().all(|lever| !lever.moves(key)) {
                    let meaning = switch.map(|switch| switch.meaning.clone());
                    levers.push(Lever(vec![Change { key: key.clone(), values, meaning }]));
                }
            }
        }
        Ok(Mixer { scenario, situations, levers })
    }

    /// The plan of a mix in the case at `place`.
    pub fn plan(&self, place: usize, mix: &[bool]) -> Result<Plan, Error> {
        let situation = &self.situations[place];
        let [baseline, variant] = [0, 1].map(|side| &situation.variants[side]);
        if !mix.contains(&true) {
            // Its own order, which matters where one `set` lies inside another.
            return self.scenario.plan(situation, baseline);
        }
        let is_held_back =
            |key: &str| self.levers.iter().zip(mix).any(|(lever, &on)| !on && lever.moves(key));
        let only_before = baseline.settings.iter().filter(|own| variant.node(&own.key).is_none());
        let settings =
            only_before.chain(&variant.settings).filter_map(|Setting { key, .. }| {
                let value = if is_held_back(key) { baseline } else { variant }.node(key)?;
                Some(Setting { key: key.clone(), value: value.clone() })
            });
        let mixed = Variant { name: NAME.into(), settings: settings.collect(), ..variant.clone() };
        self.scenario.plan(situation, &mixed)
    }

    /// Joins the levers that make `mix` invalid to one that they need, so that there are fewer.
    pub fn bind(&mut self, mut mix: Vec<bool>) -> Result<(), Error> {
        let check = |mix: &[bool]| {
            (0..self.situations.len()).try_for_each(|place| self.plan(place, mix).map(drop))
        };
        // Sets to `to` each lever that can be while the mix stays invalid.
        let push = |mix: &mut [bool], to: bool| {
            for lever in 0..mix.len() {
                let before = std::mem::replace(&mut mix[lever], to);
                if check(mix).is_ok() {
                    mix[lever] = before;
                }
            }
        };
        push(&mut mix, false);
        let mut bound = mix.clone();
        push(&mut mix, true);
        let needed = mix.iter().position(|&on| !on).filter(|_| bound.contains(&true));
        // Otherwise one of the two variants is itself invalid.
        let Some(needed) = needed else { return check(&bound).and(check(&mix)) };
        bound[needed] = true;
        let first = bound.iter().position(|&is_bound| is_bound).unwrap_or(needed);
        let mut bound = bound.into_iter();
        let joined = self.levers.extract_if(.., |_| bound.next() == Some(true));
        let joined = Lever(joined.flat_map(|lever| lever.0).collect());
        self.levers.insert(first, joined);
        Ok(())
    }
}

impl Lever {
    fn moves(&self, key: &str) -> bool {
        self.0.iter().any(|change| change.key == key)
    }
}
