//! Text to a typed scenario, once; then any of its cases, under any variant, to a plan.

mod alone;
mod assign;
mod breaking_off;
mod cases;
pub mod cells;
mod choosing;
mod compile;
mod control;
mod copy;
mod document;
mod draft;
mod examples;
pub mod expression;
mod filter;
mod formulas;
mod game;
mod games;
mod goals;
mod joint;
mod key_def;
mod keys;
mod load;
mod node;
mod outline;
mod questions;
mod quick;
mod restate;
mod rulebook;
mod script;
mod survey;
mod targets;
mod tuning;
mod twins;
mod variant;

pub use assign::{BODIES, OPTIONS, apply, bodies, changes, is_whole_change, name_steps};
pub use breaking_off::BreakingOff;
pub use cases::{Case, is_range};
pub use control::{Control, Inputs, Line, Piece};
pub use copy::Tables;
pub use document::{argument, assignment, parse, read};
pub use draft::{Draft, Entries, entry, list, node, value as as_toml};
pub use examples::{EXAMPLES, Example};
pub use filter::Filter;
pub use game::{
    Counters, Form, Game, Preset, RAN, RulesFile, SectionDef, Setup, Step, StepDef, World,
    check_id, preset, ran, thing,
};
pub use games::Games;
pub use goals::GOALS;
pub use key_def::{Checked, GOAL, KeyDef, Offers, Values, key};
pub use keys::{Keys, Record};
pub use load::{Options, trial_count};
pub use node::{Key, Node, Value};
pub use outline::{COMMON_KEYS, FLOW};
pub use quick::{
    Count, Input, Opening, Played, QuickQuestion, altered, as_flag, example, flag_for, headlines,
    listed, sheet_by_subject, typed,
};
pub use restate::rewrite;
pub use rulebook::Rulebook;
pub use targets::{TARGET_KEYS, is_target};
pub use tuning::Tuning;
pub use variant::{SET, Setting, Variant};

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::model::{Error, Fault, Faults, Method, Metric, Place, Plan};
use crate::table::{Aid, Board, Library};
use cases::Cases;
use script::Script;
use targets::{CheckSettings, Expectation};

/// A scenario that has been read and checked.
#[derive(Clone)]
pub struct Scenario {
    /// The file's name without its ending.
    pub(crate) stem: String,
    pub(crate) title: String,
    pub(crate) note: Option<String>,
    pub(crate) game: Arc<Game>,
    /// All that it was read among.
    pub(crate) games: &'static Games,
    pub(crate) hash: String,
    pub(crate) method: Method,
    pub(crate) trials: u64,
    pub(crate) seed: u64,
    pub(crate) filter: Filter,
    pub(crate) cases: Arc<Cases>,
    /// Those of the variants that are run.
    pub(crate) expectations: Vec<Expectation>,
    pub(crate) check: CheckSettings,
    pub(crate) tuning: Option<Tuning>,
    pub(crate) library: Arc<Library>,
    pub(crate) warnings: Vec<Fault>,
    /// The metrics of any variant, whatever the filter keeps.
    pub(crate) metrics: Vec<Metric>,
    /// Some choice is left to a goal, so a plan may take long to prepare.
    pub(crate) has_choices: bool,
    /// The variants to run, the baseline first, as they are unless a case changes `rules`.
    pub(crate) variants: Vec<Variant>,

    names: Vec<Node>,
    script: Script,
    /// The command line's changes, which win over a case's.
    pinned: Vec<Node>,
    /// If it has these, it plays its one variant before and after them.
    proposal: Option<Vec<Node>>,
    /// Where its paths start.
    pub(crate) folder: PathBuf,
}

/// The scenario as one case has it.
pub struct Situation<'a> {
    pub case: Case,
    pub variants: Cow<'a, [Variant]>,
    script: Script,
}

impl Scenario {
    /// The case numbered `index`, of `self.cases.count()`.
    pub(crate) fn situation(&self, index: usize) -> Result<Situation<'_>, Error> {
        let mut situation = self.situation_with(index, &[])?;
        if let Some(changes) = &self.proposal {
            let (rules, others): (Vec<Node>, Vec<Node>) =
                changes.iter().cloned().partition(is_rule);
            let after = self.situation_with(index, &rules)?.variants[0].clone();
            let both = [
                ("before", situation.variants[0].clone()),
                ("after", others.into_iter().fold(after, Variant::setting)),
            ];
            let named =
                both.map(|(name, own)| Variant { name: name.into(), label: name.into(), ..own });
            situation.variants = named.to_vec().into();
        }
        Ok(situation)
    }

    /// As [`Scenario::situation`], as if the scenario had been written with these `changes`.
    pub(crate) fn situation_with(
        &self,
        index: usize,
        changes: &[Node],
    ) -> Result<Situation<'_>, Error> {
        let (case, faults) = (self.cases.get(index), Faults::default());
        let mut script = self.script.clone();
        for change in changes {
            faults.keep(script.edit(&self.game, change));
        }
        for change in &case.changes {
            let change =
                self.pinned.iter().rfind(|pin| pin.name() == change.name()).unwrap_or(change);
            faults.keep(script.edit(&self.game, change));
        }
        let mut variants = Cow::Borrowed(self.variants.as_slice());
        if case.changes.iter().chain(changes).any(is_rule) {
            let mut rulebook = Rulebook::new(&self.game, &script.written, &faults);
            variants = self.names.iter().filter_map(|name| rulebook.variant(name)).collect();
            let is_new = |rules: &Node| {
                self.script.written.get("rules").and_then(|r| r.get(rules.name())).is_none()
            };
            for rules in rulebook.own().iter().filter(|rules| is_new(rules)) {
                let cause = format!("there is no rule set `{}` to change", rules.name());
                faults.add(
                    rules.key_fault(cause, "define it under [rules], and name it in `variants`"),
                );
            }
        }
        faults.finish(Some(Situation { case, variants, script }))
    }

    /// The scenario with two variants, `before` and `after`: one of its own, without and with `changes`.
    pub(crate) fn proposing(&self, variant: usize, changes: Vec<Node>) -> Scenario {
        let mut pair =
            Scenario { proposal: Some(changes), expectations: Vec::new(), ..self.clone() };
        (pair.names, pair.variants) =
            (vec![self.names[variant].clone()], vec![self.variants[variant].clone()]);
        // Each situation takes the first, and gives two.
        pair.variants.push(pair.variants[0].clone());
        pair
    }

    /// Plays only the variant `name`, which was given with `flag`.
    pub(crate) fn choose_variant(&mut self, flag: &str, name: &str) -> Result<(), Error> {
        let (name, faults) = (argument(flag, name), Faults::default());
        let variant = Rulebook::new(&self.game, self.written(), &faults).variant(&name);
        (self.variants, self.names) = (vec![faults.finish(variant)?], vec![name]);
        Ok(())
    }

    pub(crate) fn names_its_method(&self) -> bool {
        self.written().get("method").is_some()
    }

    /// What a run's progress comes to: trials of each case, or cases if it is exact.
    pub(crate) fn workload(&self) -> u64 {
        let each = if self.method == Method::Exact { 1 } else { self.trials };
        each * self.cases.count() as u64
    }

    /// The metrics of any variant that the filter keeps.
    pub(crate) fn kept_metrics(&self) -> impl Iterator<Item = &Metric> {
        self.metrics.iter().filter(|metric| self.filter.keeps(&metric.name))
    }

    /// The scenario as it is written, with the command line's changes.
    pub(crate) fn written(&self) -> &Node {
        &self.script.written
    }

    /// What its paths start from.
    pub(crate) fn folder(&self) -> &Path {
        &self.folder
    }

    /// Whether the step `id` lies in an option of a `choose`.
    pub(crate) fn is_optional(&self, id: &str) -> bool {
        self.script.outline.optional.iter().any(|own| own == id)
    }

    /// Where the step `id` is written.
    pub(crate) fn step_place(&self, id: &str) -> Place {
        let mut root = self.script.written.clone();
        assign::find_step(&mut root, id, &mut Vec::new())
            .map(|step| step.place.clone())
            .unwrap_or_default()
    }

    /// The plan of a situation under any variant of the game, with all of its metrics. The
    /// engines play what `study` makes of it.
    pub(crate) fn write_plan(
        &self,
        situation: &Situation,
        variant: &Variant,
    ) -> Result<Plan, Error> {
        Ok(self.compile(situation, variant)?.0)
    }

    /// The tables that a situation's steps read under a variant, as a player has them.
    pub(crate) fn aids(&self, situation: &Situation, variant: &Variant) -> Result<Vec<Aid>, Error> {
        let (plan, world) = self.compile(situation, variant)?;
        Ok(world.aids().into_iter().filter(|aid| plan.tables.contains(&aid.used)).collect())
    }

    /// Those of the situation's first variant, of which there must be some.
    pub(crate) fn aids_to_print(&self, situation: &Situation) -> Result<Vec<Aid>, Error> {
        let variant = &situation.variants[0];
        let aids = self.aids(situation, variant)?;
        if aids.is_empty() {
            let cause = format!(
                "no step of `{}` reads a table under `{}`, so there is nothing to print",
                self.stem, variant.label
            );
            let cure = "name a scenario that has a battle, or another step that rolls on a table";
            return Err(Fault::general(cause, cure).into());
        }
        Ok(aids)
    }

    /// The table that a variant's `cells` edit, if a step reads it; with its board, if it has one.
    pub(crate) fn cells_table(
        &self,
        situation: &Situation,
        variant: &Variant,
    ) -> Result<Option<(Aid, Option<Board>)>, Error> {
        let (plan, world) = self.compile(situation, variant)?;
        let board = world.board();
        let is_it = |aid: &Aid| {
            board.as_ref().map_or(self.game.rules.is_some(), |own| own.table.used == aid.used)
        };
        let aid =
            world.aids().into_iter().find(is_it).filter(|aid| plan.tables.contains(&aid.used));
        Ok(aid.map(|aid| (aid, board)))
    }

    /// The combat table that a variant can edit, if a step reads it.
    pub(crate) fn board(
        &self,
        situation: &Situation,
        variant: &Variant,
    ) -> Result<Option<Board>, Error> {
        let (plan, world) = self.compile(situation, variant)?;
        Ok(world.board().filter(|board| plan.tables.contains(&board.table.used)))
    }

    fn compile(
        &self,
        situation: &Situation,
        variant: &Variant,
    ) -> Result<(Plan, Box<dyn World>), Error> {
        let faults = Faults::default();
        let mut script = Cow::Borrowed(&situation.script);
        for (_, change) in variant.under(SET) {
            faults.keep(script.to_mut().edit(&self.game, change));
        }
        let plan = compile::compile(self, &script, variant, &faults);
        faults.finish(plan)
    }
}

fn is_rule(change: &Node) -> bool {
    change.name().starts_with("rules")
}
