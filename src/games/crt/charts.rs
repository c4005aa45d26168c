//! Reads each battle's chart from its variant and its step.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::cells::{Reader, order};
use super::chart::{Chart, Edge, Rounding};
use super::column::Measure;
use super::dice::Dice;
use super::legend::{Code, Legend, spelling};
use super::results::{Marks, Meaning};
use super::review::Review;
use super::switches::{OF_A_BATTLE, Settings};
use super::table::{LONGEST, ResultsTable};
use crate::model::limits::MODIFIER;
use crate::model::{Builder, Fault, Faults, nearest, same};
use crate::scenario::{Node, Setup, Step, cells, changes};
use crate::table::{Loaded, clean};

/// Whether both sides fire, and what a step says of its table.
type Wanted = (bool, Vec<Option<String>>);

/// Makes the charts of one variant's battles. Those that are alike share one.
pub struct Charts<'a> {
    setup: &'a Setup<'a>,
    legend: Legend,
    /// The variant's own, in the order of its `results`.
    codes: Vec<Code>,
    /// What any rule set changes with `set`, which may be a step's table.
    changes: Vec<Node>,
    made: HashMap<Wanted, Option<Arc<Chart>>>,
    /// The spelling of each code that some table has; `None` if a table could not be read whole.
    used: Option<BTreeSet<String>>,
}

impl<'a> Charts<'a> {
    /// It adds the marks of every rule set, so that every variant has the same metrics.
    pub fn new(setup: &'a Setup<'a>, marks: &mut Marks) -> Charts<'a> {
        let legend = Legend::read(setup.root.get("results"), marks, setup.faults);
        let own = setup.variant.under("results.");
        let codes = own.map(|(_, node)| Code::read(node, marks, setup.faults)).collect();
        for rules in rule_sets(setup) {
            Legend::read(rules.get("results"), marks, &Faults::default());
        }
        let sets = rule_sets(setup).iter().filter_map(|rules| changes(rules.get("set")?).ok());
        let changes = sets.flatten().collect();
        Charts { setup, legend, codes, changes, made: HashMap::new(), used: Some(BTreeSet::new()) }
    }

    /// `is_mutual`: both sides fire. It gives up only after keeping a fault.
    pub fn of(
        &mut self,
        step: &Step<'a>,
        is_mutual: bool,
        plan: &mut Builder,
    ) -> Option<Arc<Chart>> {
        let table_key = format!("steps.{}.table", step.id.key());
        let others = self.changes.iter().filter(|change| change.name() == table_key);
        let others: Vec<Node> = others.cloned().collect();
        let own = OF_A_BATTLE.iter().map(|key| step.keys.get(key)).chain(others.iter().map(Some));
        let key = (is_mutual, own.map(|node| node.map(Node::to_string)).collect());
        if !self.made.contains_key(&key) {
            let settings = Settings { setup: self.setup, step: step.keys };
            let chart = self.make(settings, is_mutual, &others, plan);
            self.made.insert(key.clone(), chart.map(Arc::new));
        }
        self.made[&key].clone()
    }

    fn make(
        &mut self,
        settings: Settings,
        is_mutual: bool,
        others: &[Node],
        plan: &mut Builder,
    ) -> Option<Chart> {
        let faults = self.setup.faults;
        let dice = faults.keep(Dice::read(settings.node("dice")));
        let loaded = table(settings)?;
        let Loaded { mut table, used, warnings, .. } = loaded.clone();
        plan.uses(&used);
        plan.plan.warnings.extend(warnings);
        let mut review = Review { settings, name: &used.origin, plan };
        review.blanks(&table);
        if let Some(dice) = dice {
            review.dice(&table, dice);
            table = table.completed(dice).map_or(table, Arc::new);
        }

        // What the rule set says of its own headings does not overrule another table's.
        let is_sure = table.usual().measure.is_some() && !table.usual().may_be_numbers();
        let is_moot = settings.has_own_table() && settings.step.get("columns").is_none() && is_sure;
        let said = settings.node("columns").filter(|_| !is_moot);
        let measure = said.and_then(|node| Measure::named(&node.to_string()));

        let mut texts = table.texts();
        let legend = self.legend.under(&self.codes, &texts);
        let reader = Reader {
            legend: &legend,
            order: order(settings.is("sides", "defender-first")),
            is_fire: is_mutual || measure == Some(Measure::Strength),
        };
        let [below, above] = ["below", "above"].map(|key| {
            faults.keep(
                settings.node(key).map_or(Ok(Edge::Roll(0)), |node| edge(node, &texts, &reader)),
            )
        });
        for edge in [&below, &above] {
            if let Some(Edge::Result(code)) = edge
                && !texts.contains(&&**code)
            {
                texts.push(code);
            }
        }
        let (mut cells, codes) = review.cells(&table, &texts, &reader);
        let is_used =
            |code: &&Code| codes.as_ref().is_none_or(|used| used.contains(&code.spelling));
        let defined = legend
            .codes
            .iter()
            .filter(is_used)
            .map(|code| (code.written.clone(), code.meaning.clone()))
            .collect();
        self.used = self.used.take().zip(codes).map(|(all, more)| &all | &more);
        for text in self.other_cells(settings, others) {
            if !cells.iter().any(|(known, _)| *known == text) {
                cells.push((text, Meaning::default()));
            }
        }
        Some(Chart {
            loaded,
            codes: defined,
            table,
            name: used.origin,
            is_variants: !settings.has_own_table(),
            dice: dice?,
            measure,
            rounding: Rounding::of(&settings, "rounding", Rounding::Down),
            shifts_from_odds: settings.is("shifts", "from-odds"),
            below: below?,
            above: above?,
            shares: Rounding::of(&settings, "shares", Rounding::Up),
            cells,
        })
    }

    /// The cells that this battle could have under other rule sets. Their faults are their own.
    fn other_cells(&self, settings: Settings, others: &[Node]) -> Vec<String> {
        let (mut texts, ignored) = (Vec::new(), Faults::default());
        let cells_of = |named: &Node| {
            let table = ResultsTable::load(self.setup.library, self.setup.folder, named)
                .map(|loaded| loaded.table);
            table.iter().flat_map(|table| table.texts()).map(String::from).collect::<Vec<_>>()
        };
        for rules in rule_sets(self.setup) {
            if !settings.has_own_table() {
                texts.extend(rules.get("table").into_iter().flat_map(cells_of));
                texts.extend(
                    cells::edits(rules.get("cells"), &ignored).into_iter().map(|e| e.result),
                );
            }
            let edges =
                ["below", "above"].into_iter().filter(|key| settings.step.get(key).is_none());
            texts.extend(edges.filter_map(|key| result_code(rules.get(key)?)));
        }
        // Tuning may bring a result into the table, or take the last of one out, and its metric stays.
        if let Some(tune) = self.setup.root.get("tune").filter(|_| !settings.has_own_table()) {
            let codes = self.legend.codes.iter().filter(|code| !code.meaning.has_own());
            texts.extend(codes.map(|code| code.written.clone()));
            for listed in tune.get("results").map_or(&[][..], Node::items) {
                let text = clean(&listed.to_string());
                if !texts.iter().any(|known| same(known, &text)) {
                    texts.push(text);
                }
            }
        }
        texts.into_iter().chain(others.iter().flat_map(cells_of)).collect()
    }

    /// Warns of each code that the variant defines, and that none of its tables has.
    pub fn finish(self, plan: &mut Builder) {
        let Some(used) = self.used.filter(|_| !self.made.is_empty()) else { return };
        for (code, node) in self.setup.variant.under("results.") {
            if !used.iter().any(|known| known.to_lowercase() == spelling(code).to_lowercase()) {
                let names: BTreeSet<&str> =
                    self.made.values().flatten().map(|chart| &*chart.name).collect();
                let names = Vec::from_iter(names).join(" or ");
                let cause = format!("`{code}` is not in {names}, so defining it changes nothing");
                plan.plan.warnings.push(node.key_fault(cause, "check its spelling"));
            }
        }
    }
}

const EDGES: [&str; 2] = ["first", "cancel"];

/// A value of `below` or `above`, unless it is a number or one of their words.
pub fn result_code(node: &Node) -> Option<String> {
    let text = clean(&node.text().ok()?);
    (node.whole().is_none() && !EDGES.iter().any(|word| same(word, &text))).then_some(text)
}

/// `texts` are the table's cells.
fn edge(node: &Node, texts: &[&str], reader: &Reader) -> Result<Edge, Fault> {
    let is_below = node.name() == "below";
    let mismatch = || match is_below {
        true => node.mismatch(
            "first, cancel, a modifier or a result code",
            "\"first\", \"cancel\", a number such as -1, or a code such as \"AE\"",
        ),
        false => node.mismatch(
            "a modifier or a result code",
            "a number such as 1, or a code such as \"DE\"",
        ),
    };
    if node.whole().is_some() {
        return node.integer(-MODIFIER..=MODIFIER).map(Edge::Roll);
    }
    let Some(code) = result_code(node) else {
        let cancels = node.word(&[("first", false), ("cancel", true)]).ok().filter(|_| is_below);
        return Ok(if cancels.ok_or_else(mismatch)? { Edge::Cancel } else { Edge::Roll(0) });
    };
    let spelled = |text: &str| spelling(text).to_lowercase();
    let printed = texts.iter().find(|&&text| text == code);
    if let Some(printed) = printed.or_else(|| {
        texts.iter().find(|text| {
            spelled(text) == spelled(&code)
                && reader.legend.codes.iter().all(|own| own.spelling != code)
        })
    }) {
        return Ok(Edge::Result((*printed).into()));
    }
    // With undefined codes ignored, a slip for a word must not pass for one.
    let is_slip =
        nearest(&code, &EDGES).is_some() || code.len() > 3 && !code.contains(char::is_uppercase);
    let is_sound =
        (1..=LONGEST).contains(&code.chars().count()) && (!is_slip || reader.read(&code).is_ok());
    is_sound.then_some(Edge::Result(code)).ok_or_else(mismatch)
}

/// A step's own table, or the variant's with its edits.
fn table(settings: Settings) -> Option<Loaded<ResultsTable>> {
    let setup @ &Setup { variant, faults, .. } = settings.setup;
    let edits = cells::edits(variant.node("cells").filter(|_| !settings.has_own_table()), faults);
    let Some(named) = settings.node("table") else {
        let rules = rule_sets(setup).iter().find(|rules| same(rules.name(), &variant.name));
        let place = rules.map(|rules| rules.key.place.clone()).unwrap_or_default();
        let cure =
            "give it one, as `table = \"my-table.csv\"`, or let it extend a rule set that has";
        faults.add(Fault::new(place, format!("the variant `{}` has no table", variant.name), cure));
        return None;
    };
    let loaded = faults.keep(ResultsTable::load(setup.library, setup.folder, named))?;
    faults.keep(setup.library.edit(loaded, &edits, "edited", ResultsTable::edit))
}

fn rule_sets<'a>(setup: &Setup<'a>) -> &'a [Node] {
    setup.root.get("rules").and_then(|section| section.written_entries().ok()).unwrap_or_default()
}
