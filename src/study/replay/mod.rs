//! One trial, told roll by roll under each variant.

mod dice;
mod recorder;
mod search;
mod stage;

pub use search::find;
pub use stage::Cue;

use std::collections::BTreeMap;

use crate::engine::dice::Tray;
use crate::engine::plain::Seeded;
use crate::model::{Error, Fault, Metric, RuleSet, limits};
use crate::scenario::{Node, Scenario};
use dice::{Hand, Roller};

pub struct Replay {
    /// The scenario file's stem.
    pub scenario: String,
    pub title: String,
    pub game: String,
    /// The case's name, or its number from 0.
    pub case: String,
    /// Each key that is swept over, with its value in this case.
    pub point: Vec<(String, String)>,
    /// How many cases the scenario has.
    pub cases: usize,
    pub source: DiceSource,
    /// The baseline's first.
    pub accounts: Vec<Account>,
}

/// Where the dice came from.
pub enum DiceSource {
    Trial { seed: u64, trial: u64, found: Option<Found> },
    Table { used: Vec<i64>, unused: Vec<i64> },
}

/// A trial that was searched for.
pub struct Found {
    pub condition: String,
    pub from: u64,
    pub trial: u64,
    /// The variants under which the condition holds in it.
    pub under: Vec<String>,
}

/// The trial under one variant.
pub struct Account {
    pub rules: RuleSet,
    pub scenes: BTreeMap<Cue, Scene>,
    /// Every metric that can be reported.
    pub changes: Vec<Change>,
    /// The die for want of which it stops short.
    pub wants: Option<(Cue, Die)>,
    /// The trial is too long to tell, and the scenes are its first.
    pub is_cut: bool,
}

/// What happens in one step, or one turn or round of it.
#[derive(Default)]
pub struct Scene {
    pub events: Vec<Event>,
    /// What it adds to the step's metrics, by their place among the changes.
    pub results: BTreeMap<usize, i64>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Event {
    Said(String),
    Rolled(Die, i64),
}

#[derive(Clone, PartialEq, Eq)]
pub struct Die {
    pub purpose: String,
    pub sides: u8,
}

pub struct Change {
    pub metric: Metric,
    pub start: Option<i64>,
    /// `None` for a question whose `given` does not hold.
    pub end: Option<i64>,
}

/// The very trial that a run with the scenario's seed plays under that number.
pub fn trial(
    scenario: &Scenario,
    case: usize,
    trial: u64,
    found: Option<Found>,
) -> Result<Replay, Error> {
    let (seed, mut tray) = (scenario.seed, Tray::new(scenario.seed));
    let accounts = tell(scenario, case, &mut Seeded::new(&mut tray, trial))?;
    Ok(Replay::new(scenario, case, DiceSource::Trial { seed, trial, found }, accounts))
}

/// A trial with the faces that `dice` lists. Each variant in turn takes those that it needs,
/// except where an earlier one rolled a die of the same role.
pub fn with_dice(scenario: &Scenario, case: usize, dice: &Node) -> Result<Replay, Error> {
    let mut hand = Hand::read(dice)?;
    let accounts = tell(scenario, case, &mut hand)?;
    Ok(Replay::new(scenario, case, hand.finish()?, accounts))
}

fn tell(scenario: &Scenario, case: usize, dice: &mut dyn Roller) -> Result<Vec<Account>, Error> {
    let situation = scenario.situation(case)?;
    let mut accounts = Vec::new();
    for variant in situation.variants.iter() {
        let mut plan = scenario.plan(&situation, variant)?;
        let hidden = std::mem::take(&mut plan.hidden);
        plan.retain(|metric| !hidden.contains(&metric.name) || metric.is_overflow());
        let room = limits::REPLAY_LINES / situation.variants.len();
        let recorder::Record { scenes, wants, state, is_cut } = recorder::record(&plan, dice, room);
        if wants.is_none() {
            plan.check_ending(&state)?;
        }
        // These come after the steps' metrics, whose places the scenes hold.
        plan.retain(|metric| !metric.is_overflow());
        let changes = plan.metrics.iter().zip(&plan.gauges).map(|(metric, gauge)| Change {
            metric: metric.clone(),
            start: gauge.read(|slot| plan.program.start[slot.index()]),
            end: gauge.read(|slot| state[slot.index()]),
        });
        let rules = super::case_plans::rule_set(variant, &plan);
        accounts.push(Account { rules, scenes, changes: changes.collect(), wants, is_cut });
    }
    Ok(accounts)
}

impl Replay {
    fn new(scenario: &Scenario, case: usize, source: DiceSource, accounts: Vec<Account>) -> Replay {
        let case = scenario.cases.get(case);
        let places = scenario.cases.axes.iter().zip(case.point);
        Replay {
            scenario: scenario.stem.clone(),
            title: scenario.title.clone(),
            game: scenario.game.name.to_string(),
            case: case.name,
            point: places
                .map(|(axis, at)| (axis.key.clone(), axis.values[at].to_string()))
                .collect(),
            cases: scenario.cases.count(),
            source,
            accounts,
        }
    }
}

/// The number of the case that `wanted` names, or numbers. In a sweep a name stands for that
/// case at the first point.
pub fn case(scenario: &Scenario, wanted: &Node) -> Result<usize, Fault> {
    let cases = &scenario.cases;
    let named = (0..cases.group()).filter(|_| cases.are_named());
    let names: Vec<String> = named.map(|index| cases.get(index).name).collect();
    let number = wanted.whole().and_then(|number| usize::try_from(number).ok());
    wanted.choice("case", &names).or_else(|mut fault| {
        let numbers = format!("a number from 0 to {}", cases.count() - 1);
        if cases.count() == 1 && names.is_empty() {
            fault.cure = "the scenario has no sweep and no [[cases]]: leave out --case".into();
        } else if names.is_empty() || number.is_some() {
            fault.cure = format!("use {numbers}, or choose a value with --set KEY=VALUE");
        }
        number.filter(|&number| number < cases.count()).ok_or(fault)
    })
}

#[cfg(test)]
mod tests {

    use super::*;
    use crate::engine::Control;
    use crate::games::GAMES;
    use crate::model::Source;
    use crate::scenario::Options;
    use crate::study::{self, Effort};

    #[test]
    fn a_thousand_replays_add_up_to_the_counts_of_a_run() {
        let options = Options { trials: Some(1000), ..Options::default() };
        let path = "benches/workloads/campaign.toml".as_ref();
        let scenario = Scenario::read(&Source::folder(""), path, &options, &GAMES).unwrap();
        let mut tallied: BTreeMap<(String, String, i64), u64> = BTreeMap::new();
        for number in 0..1000 {
            for Account { rules, changes, .. } in
                trial(&scenario, 0, number, None).unwrap().accounts
            {
                for Change { metric, end, .. } in changes {
                    let Some(value) = end else { continue };
                    *tallied.entry((rules.name.clone(), metric.name, value)).or_default() += 1;
                }
            }
        }
        let results = study::run(&scenario, Effort::default(), Control::NONE).unwrap();
        let mut counted = BTreeMap::new();
        for variant in &results.cases[0].variants {
            for measure in &variant.measures {
                for share in &measure.shares {
                    let key =
                        (variant.rules.name.clone(), measure.metric.name.clone(), share.value);
                    counted.insert(key, share.count.unwrap());
                }
            }
        }
        assert!(counted.len() > 100);
        assert_eq!(tallied, counted);
    }
}
