//! What the results pane can show: the comparison, `why`, a replay, and `tune`.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Reading, unwritten};
use super::watch::Watch;
use super::{faults, grid, tree};
use crate::engine::Control;
use crate::model::{Error, Fault, Method, counted, limits};
use crate::report::document::Block;
use crate::report::{self, html};
use crate::scenario::{self, Entries, Node, Options, Scenario, argument, name_steps};
use crate::study::tune::{self, Patience, Tuned};
use crate::study::{replay, why};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Study {
    /// `variant` is the one in the grid.
    Compare {
        variant: Option<String>,
    },
    Why {
        variant: Option<String>,
        case: Option<String>,
    },
    Replay(Asked),
    Tune {
        seconds: u16,
    },
}

/// Which trial to tell, as it was typed. Dice win over a condition, which is looked for from `trial` on.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Asked {
    trial: String,
    condition: String,
    dice: String,
    case: String,
}

impl Study {
    pub fn run(&self, reading: &Reading, watch: Watch) -> Result<Value, Error> {
        let scenario = reading.scenario()?;
        watch.room.check(scenario)?;
        let document = match self {
            Study::Compare { variant } => {
                let results = watch.run(scenario)?;
                return Ok(
                    json!({ "page": html::pane(&results, variant.as_deref()), "warnings": faults::json(&results.warnings, true) }),
                );
            }
            Study::Why { variant, case } => {
                let case = case.as_deref().map(str::trim).filter(|own| !own.is_empty());
                let choice = case.map_or(why::Choice::Largest, |own| why::Choice::Case(own.into()));
                let pair = pair(reading, variant.as_deref())?;
                let explain =
                    |control: Control| why::explain(&pair, &choice, why::ORDERS.into(), control);
                report::why::document(&watch.over(None, "rule set", explain)?)
            }
            Study::Replay(asked) => report::replay::document(&asked.replay(scenario, watch)?),
            Study::Tune { seconds } => {
                return proposals(reading, Duration::from_secs((*seconds).into()), watch);
            }
        };
        Ok(json!({ "page": html::document_pane(document) }))
    }
}

/// The scenario with the baseline and one other variant: `name`, or else the second.
fn pair(reading: &Reading, name: Option<&str>) -> Result<Scenario, Error> {
    let (baseline, others) =
        reading.scenario()?.variants.split_first().expect("a scenario has a variant");
    let other = others.iter().find(|own| Some(&*own.label) == name).or(others.first()).ok_or_else(
        || {
            Fault::general(
                "there is only one variant, so there is no difference to explain",
                "change a cell, or add one under Variants",
            )
        },
    )?;
    let variants = vec![baseline.name.clone(), other.name.clone()];
    reading.load(reading.root()?.clone(), &Options { variants, ..Options::default() })
}

impl Asked {
    fn replay(&self, scenario: &Scenario, watch: Watch) -> Result<replay::Replay, Error> {
        let given =
            |name, text: &str| (!text.trim().is_empty()).then(|| argument(name, text.trim()));
        let case =
            given("the case", &self.case).map_or(Ok(0), |own| replay::case(scenario, &own))?;
        let trial = given("trial", &self.trial)
            .map_or(Ok(0), |own| own.integer(0..=limits::TRIALS as i64 - 1))?
            as u64;
        let condition =
            match (given("the dice", &self.dice), given("the condition", &self.condition)) {
                (Some(dice), _) => return replay::with_dice(scenario, case, &dice),
                (None, None) => return replay::trial(scenario, case, trial, None),
                (None, Some(condition)) => condition,
            };
        let trials = trial..limits::TRIALS.min(trial + scenario.trials);
        let count = trials.end - trial;
        let found = watch.over(Some(count), "trial", |control| {
            replay::find(scenario, case, &condition, trials, control)
        })?;
        let found = found.ok_or_else(|| {
            let cause = format!(
                "\"{condition}\" was not seen in {} from trial {trial}",
                counted(count, "trial")
            );
            Fault::general(cause, "it may be impossible, or need more trials")
        })?;
        replay::trial(scenario, case, found.trial, Some(found))
    }
}

/// Each solution, with the scenario's text once it is accepted.
fn proposals(reading: &Reading, time: Duration, watch: Watch) -> Result<Value, Error> {
    if reading.scenario()?.expectations.is_empty() {
        let cure = "add some under Targets, such as a chance of winning between 40% and 60%";
        return Err(Fault::general("there are no targets to tune for", cure).into());
    }
    let mut root = reading.root()?.clone();
    if root.get("tune").is_none() {
        tree::put(&mut root, &tree::path(["tune"]), Entries::default().into())?;
    }
    let scenario = reading.load(root, &Options::default())?;
    let patience = Patience { time, persists: false };
    let tuned = watch.over(None, "case", |control| tune::tune(&scenario, patience, control))?;
    let all = (0..tuned.solutions.len()).map(|at| proposal(reading, &tuned, at, watch));
    Ok(json!({ "proposals": all.collect::<Result<Value, _>>()? }))
}

fn proposal(reading: &Reading, tuned: &Tuned, at: usize, watch: Watch) -> Result<Value, Error> {
    let solution = &tuned.solutions[at];
    let mut document = report::tune::document(tuned, at, &watch.run(&solution.files.pair())?);
    // The grid has the table, and each other solution has a page of its own.
    while let Some(at) = document.0.iter().position(
        |own| matches!(own, Block::Heading(text) if report::tune::ASIDES.contains(&&**text)),
    ) {
        document.0.drain(at..at + 2);
    }
    if !solution.cells.is_empty()
        && reading.scenario()?.tuning.as_ref().is_none_or(|own| own.is_orderly)
    {
        let orderly = "Only orderly tables were tried, in which better odds and better rolls give no worse results. With `orderly` off, under Targets, fewer changes may do.";
        let verdict = document.0.iter().position(|own| matches!(own, Block::Heading(_)));
        document.0.insert(verdict.map_or(0, |heading| heading + 2), Block::Help(orderly.into()));
    }
    let (label, page) = (counted(solution.changes(), "change"), html::document_pane(document));
    if solution.changes() == 0 {
        return Ok(json!({ "label": label, "page": page }));
    }
    let text = accepted(reading, tuned, solution.files.changes())?;
    let mut draft = reading.draft.clone();
    draft.files.insert(draft.path.clone(), text.clone());
    let sheet = grid::proposed(reading, &reading.with(draft)?, &tuned.variant);
    Ok(
        json!({ "label": label, "page": page, "text": text, "variant": tuned.variant, "sheet": sheet }),
    )
}

fn accepted(
    reading: &Reading,
    tuned: &Tuned,
    (keys, cells): (&[Node], &[Node]),
) -> Result<String, Error> {
    // A change finds its step by an id that the file may leave out.
    let mut old = reading.root()?.clone();
    name_steps(&mut old);
    let mut root = old.clone();
    for change in keys {
        scenario::apply(&mut root, change)?;
    }
    grid::add_cells(&mut root, &tuned.variant, cells)?;
    if tuned.turned_exact {
        let path = tree::Spot::root(&old).key("method").path;
        tree::put(&mut root, &path, Method::Exact.name().into())?;
    }
    Ok(scenario::rewrite(&reading.text, &old, &root).ok_or_else(unwritten)?)
}
