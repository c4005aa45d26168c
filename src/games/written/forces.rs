//! Reads a scenario's `[units]` and `[forces]`, and declares their metrics.

use std::collections::BTreeSet;

use super::cast::{Cast, Held, hold, value_of};
use super::text::{Kind, Rules, Setting};
use super::value::{Lexicon, Sort, Value};
use crate::model::{
    Builder, Fault, Faults, Gauge, Id, MetricDef, Topic, amount, canonical, limits, same, suggest,
};
use crate::scenario::{
    self, Checked, Entries, Form, KeyDef, Keys, Node, Record, SectionDef, Setup, Values, entry,
    key, thing,
};

const UNITS: &str = "units";

pub fn sections(rules: &Rules) -> Vec<SectionDef> {
    let names =
        |all: &[Setting]| all.iter().map(|own| format!("`{}`", own.key.name)).collect::<Vec<_>>();
    let mut keys: Vec<KeyDef> = rules.holdings.iter().map(|own| own.key.clone()).collect();
    let (mut has, mut sections) = (names(&rules.holdings), Vec::new());
    if rules.has_units {
        keys.push(
            key(UNITS, "such as 3 infantry, 2 tank; the first listed is lost first")
                .list()
                .required(),
        );
        has.push("`units`, the first listed being lost first".into());
        let known = rules.unit_types.iter().map(|own| format!("; {} {own}", own.name()));
        let meaning = format!(
            "types of unit, to change or to add, each with {}{}",
            names(&rules.ratings).join(", "),
            known.collect::<String>()
        );
        sections.push(SectionDef::new(
            key(UNITS, meaning),
            Form::Things,
            "a type of unit",
            optional(rules),
        ));
    }
    let meaning =
        if has.is_empty() { "the sides".into() } else { format!("each with {}", has.join(", ")) };
    sections.push(SectionDef::new(key("forces", meaning), Form::Things, "a force", keys));
    sections
}

/// The ratings, as keys that say only what differs.
fn optional(rules: &Rules) -> Vec<KeyDef> {
    let optional = |own: &Setting| KeyDef { required: false, default: None, ..own.key.clone() };
    rules.ratings.iter().map(optional).collect()
}

/// For `crtlab rules`.
pub fn metrics(rules: &Rules) -> Vec<MetricDef> {
    let changed = rules.changed_by(rules.steps.iter());
    let is_measured = |own: &&Setting| changed.contains(&*own.key.name) && own.kind != Kind::Word;
    let holdings = rules.holdings.iter().filter(is_measured).map(|own| at_the_end(own, false));
    let states = rules.holdings.iter().filter(|own| changed.contains(&*own.key.name));
    let holdings = holdings.chain(states.flat_map(words_at_the_end).map(|(def, _)| def));
    let ratings = rules.ratings.iter().filter(is_measured).map(|own| at_the_end(own, true));
    let units = [units_left(), amount("TYPE", "", "its units of that type at the end")];
    holdings.chain(units.into_iter().chain(ratings).filter(|_| rules.has_units)).collect()
}

fn units_left() -> MetricDef {
    amount(UNITS, "units left", "its units at the end").headline(Topic::State)
}

fn at_the_end(setting: &Setting, is_of_units: bool) -> MetricDef {
    let (name, words) = (setting.key.name.clone(), setting.key.name.replace('_', " "));
    let meaning = match is_of_units {
        true => format!("the total {words} of its units at the end, if a step changes that"),
        false => format!("its {words} at the end"),
    };
    let (label, yes_no) =
        (format!("{words} at the end").into(), setting.kind == Kind::Flag && !is_of_units);
    MetricDef { name, label, meaning: meaning.into(), yes_no, ..units_left() }
}

/// A chance for each word that it may be.
fn words_at_the_end(setting: &Setting) -> impl Iterator<Item = (MetricDef, &str)> {
    let words = if let Values::Words(words) = &setting.key.values { &words[..] } else { &[] };
    words.iter().map(|word| {
        let (name, label) = (
            format!("{}.{}", setting.key.name, canonical(word)),
            format!("{} at the end", word.replace('_', " ")),
        );
        let meaning = format!("its {} is {label}", setting.key.name).into();
        (
            MetricDef {
                name: name.into(),
                label: label.into(),
                meaning,
                yes_no: true,
                ..units_left()
            },
            &**word,
        )
    })
}

/// Refuses a value of the rules' own types of unit that its rating does not allow.
pub fn check_unit_types(rules: &Rules, faults: &Faults) {
    for node in &rules.unit_types {
        let record = Record::read(node, "a type of unit".into(), optional(rules).iter());
        ratings(rules, &[record.open(faults)], node, &Lexicon::new(&[]));
    }
}

/// `changed` are the ratings that the scenario's steps can change.
pub fn read(
    rules: &Rules,
    setup: &Setup,
    changed: &BTreeSet<&str>,
    lexicon: &Lexicon,
    plan: &mut Builder,
) -> Cast {
    let mut cast = Cast::new(rules, plan);
    let record = |node| Record::read(node, "a type of unit".into(), optional(rules).iter());
    let own: Vec<Record> = rules.unit_types.iter().map(record).collect();
    let mut types: Vec<Keys> =
        if rules.has_units { setup.section(UNITS).to_vec() } else { Vec::new() };
    types.extend(own.iter().map(|record| record.open(setup.faults)));
    let muster = Muster { rules, types, changed, lexicon, faults: setup.faults };
    for keys in muster.types.iter().filter(|keys| keys.node.is_table()) {
        ratings(rules, &muster.layers(keys.node.name()), keys.node, lexicon);
    }
    let ever_changed = rules.changed_by(rules.steps.iter());
    for keys in setup.things("forces") {
        let values = rules.holdings.iter().map(|own| checked(own, &[keys], lexicon));
        cast.add_force(
            keys.node.id(),
            hold(&rules.holdings, &values.collect::<Vec<_>>(), &ever_changed, plan),
            plan,
        );
        if let Some(units) = keys.get(UNITS).filter(|_| rules.has_units) {
            setup.faults.keep(muster.enlist(units, &mut cast, plan));
        }
        measure(rules, &cast, changed, lexicon, plan);
    }
    cast
}

/// The value in the first of `layers` that has one, or else the default.
pub fn checked(setting: &Setting, layers: &[Keys], lexicon: &Lexicon) -> Value {
    let name = &*setting.key.name;
    let layer = layers.iter().find(|keys| keys.value(name).is_some());
    if let Some(keys) = layer.filter(|_| setting.kind == Kind::List) {
        check_list(keys.get(name), keys.faults);
    }
    value_of(
        setting,
        layer.and_then(|keys| keys.value(name)).or(setting.key.default.as_ref()),
        lexicon,
    )
}

pub fn check_list(list: Option<&Node>, faults: &Faults) {
    for item in list.map_or(&[][..], Node::items) {
        faults.keep(item.integer(-limits::STRENGTH..=limits::STRENGTH));
    }
}

/// Those of the unit that is written at `node`.
fn ratings(rules: &Rules, layers: &[Keys], node: &Node, lexicon: &Lexicon) -> Vec<Value> {
    let is_missing = |own: &&Setting| {
        own.key.required && layers.iter().all(|keys| keys.get(&own.key.name).is_none())
    };
    let missing: Vec<&str> =
        rules.ratings.iter().filter(is_missing).map(|own| &*own.key.name).collect();
    if let (Some(first), Some(keys)) = (missing.first(), layers.first()) {
        let names: Vec<&str> = rules.unit_types.iter().map(Node::name).collect();
        let cure = match crate::model::nearest(node.name(), &names).filter(|own| own != node.name())
        {
            Some(known) => format!("did you mean the type `{known}`?"),
            None => format!("add `{first} = ...`"),
        };
        keys.faults.add(node.fault(format!("this unit has no `{}`", missing.join("`, `")), cure));
    }
    rules.ratings.iter().map(|own| checked(own, layers, lexicon)).collect()
}

struct Muster<'a> {
    rules: &'a Rules,
    /// The scenario's, and then the rules' own.
    types: Vec<Keys<'a>>,
    changed: &'a BTreeSet<&'a str>,
    lexicon: &'a Lexicon,
    faults: &'a Faults,
}

impl<'a> Muster<'a> {
    fn layers(&self, kind: &str) -> Vec<Keys<'a>> {
        self.types.iter().copied().filter(|keys| keys.node.name() == kind).collect()
    }

    /// Takes `2 tanks` as well as `2 tank`, and `war sun` for `war_sun`.
    fn kind(&self, written: &str, at: &Node) -> Result<Id, Fault> {
        let name = canonical(&written.split_whitespace().collect::<Vec<_>>().join("_"));
        let spellings = [Some(&*name), name.strip_suffix('s'), name.strip_suffix("es")];
        let find =
            |name| self.types.iter().find(|keys| same(&keys.node.name().replace(' ', "_"), name));
        spellings.into_iter().flatten().find_map(find).map(|keys| keys.node.id()).ok_or_else(|| {
            let names: BTreeSet<&str> = self.types.iter().map(|keys| keys.node.name()).collect();
            let cure = match names.is_empty() {
                true => format!(
                    "define it under `[units.{name}]`, or write its ratings here as {{ ... }}"
                ),
                false => suggest(&name, &Vec::from_iter(names)),
            };
            at.fault(format!("unknown unit `{}`", written.trim()), cure)
        })
    }

    /// `["4 infantry", { type = "tank", attack = 4 }]`, `"4 infantry, tank"` or `{ infantry = 4 }`.
    fn enlist(&self, units: &Node, cast: &mut Cast, plan: &mut Builder) -> Result<(), Fault> {
        let mut add = |kind: Option<Id>, count, own: Option<Keys>, node: &Node| {
            let layers =
                own.into_iter().chain(kind.iter().flat_map(|kind| self.layers(kind.key())));
            let layers: Vec<Keys> = layers.collect();
            let values = match own {
                Some(_) => ratings(self.rules, &layers, node, self.lexicon),
                None => self
                    .rules
                    .ratings
                    .iter()
                    .map(|own| checked(own, &layers, self.lexicon))
                    .collect(),
            };
            self.stack(kind.unwrap_or_else(|| Id::new("unit")), count, &values, node, cast, plan)
        };
        if units.is_table() {
            return units.entries()?.iter().try_for_each(|own| {
                let kind = self.kind(&own.key.written, &own.key_as_value())?;
                add(Some(kind), own.integer(0..=limits::STRENGTH)?, None, own)
            });
        }
        for item in units.items() {
            if item.is_table() {
                let more = [key("type", ""), key("count", "").integer(0..=limits::STRENGTH).or(1)];
                let record =
                    Record::read(item, "a unit".into(), optional(self.rules).iter().chain(&more));
                let keys = record.open(self.faults);
                let kind = keys.get("type").map(|own| self.kind(&own.text()?, own)).transpose()?;
                add(kind, keys.integer("count"), Some(keys), item)?;
                continue;
            }
            let scenario::Value::Text(text) = &item.value else {
                return Err(item.mismatch("units", "them as [\"4 infantry\", \"tank\"]"));
            };
            for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
                let (count, name, own) = self.split(part, item);
                let record = Record::read(&own, "a unit".into(), optional(self.rules).iter());
                let own = record.node.written_entries()?.first().map(|_| record.open(self.faults));
                let kind = (own.is_none() || !name.is_empty())
                    .then(|| self.kind(&name, item))
                    .transpose()?;
                add(kind, count.integer(0..=limits::STRENGTH)?, own, item)?;
            }
        }
        Ok(())
    }

    /// `2 tank attack=4` to its count, its type and its own ratings.
    fn split(&self, text: &str, at: &Node) -> (Node, String, Node) {
        let (rated, named): (Vec<&str>, Vec<&str>) =
            text.split_whitespace().partition(|word| word.contains('='));
        let named = named.join(" ");
        let digits = named.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(named.len());
        let (count, name) = named.split_at(if self.kind(&named, at).is_ok() { 0 } else { digits });
        let ratings = rated
            .iter()
            .filter_map(|own| own.split_once('='))
            .map(|(name, value)| entry(name, value, &at.place));
        let like = |value: scenario::Value| Node { value, ..at.clone() };
        (
            like(if count.is_empty() { "1" } else { count }.into()),
            name.trim().into(),
            like(Entries(ratings.collect()).into()),
        )
    }

    fn stack(
        &self,
        kind: Id,
        count: i64,
        values: &[Value],
        node: &Node,
        cast: &mut Cast,
        plan: &mut Builder,
    ) -> Result<(), Fault> {
        let Muster { rules, changed, .. } = self;
        let is_split =
            count > 0 && rules.ratings.iter().any(|own| changed.contains(&*own.key.name));
        let (stacks, each) = if is_split { (count as usize, 1) } else { (1, count) };
        if cast.forces[cast.forces.len() - 1].stacks.len() + stacks > limits::STACKS {
            let things =
                if is_split { "units, for rules that change their ratings" } else { "entries" };
            let cause = format!("the force is over the limit of {} {things}", limits::STACKS);
            return Err(node.fault(cause, "use fewer"));
        }
        let changed = if count > 0 { changed } else { &BTreeSet::new() };
        for _ in 0..stacks {
            cast.add_stack(kind.clone(), each, hold(&rules.ratings, values, changed, plan), plan);
        }
        Ok(())
    }
}

/// Declares the metrics of the force that was added last.
fn measure(
    rules: &Rules,
    cast: &Cast,
    changed: &BTreeSet<&str>,
    lexicon: &Lexicon,
    plan: &mut Builder,
) {
    let force = &cast.forces[cast.forces.len() - 1];
    let (subject, stacks) =
        (thing(&force.id, "force"), force.stacks.iter().map(|&at| &cast.stacks[at]));
    let slot = |held: &Held| match *held {
        Held::Changing(slot, sort) if sort != Sort::Word => Some(slot),
        _ => None,
    };
    if rules.has_units {
        plan.metric(&subject, &units_left(), Gauge::sum(stacks.clone().map(|stack| stack.count)));
    }
    for (setting, held) in rules.holdings.iter().zip(&force.holdings) {
        match *held {
            Held::Changing(slot, Sort::Word) => {
                for (def, word) in words_at_the_end(setting) {
                    let code = lexicon.code(word);
                    plan.metric(&subject, &def, Gauge::equals(slot, code));
                }
            }
            Held::Changing(slot, _) => {
                _ = plan.metric(&subject, &at_the_end(setting, false), Gauge::sum([slot]))
            }
            Held::Fixed(_) => {}
        }
    }
    for (at, setting) in rules.ratings.iter().enumerate() {
        if changed.contains(&*setting.key.name) && matches!(setting.kind, Kind::Number | Kind::Flag)
        {
            let slots = stacks.clone().filter_map(|stack| slot(&stack.ratings[at]));
            plan.metric(&subject, &at_the_end(setting, true), Gauge::sum(slots));
        }
    }
    for kind in stacks.clone().map(|stack| &stack.kind).filter(|kind| kind.key() != "unit") {
        if plan.plan.metric(&format!("{}.{}", force.id.key(), kind.key())).is_none() {
            let (name, label) = (kind.key().to_owned().into(), format!("{kind} left").into());
            let own = stacks.clone().filter(|stack| stack.kind.key() == kind.key());
            let def = MetricDef { name, label, headline: false, ..units_left() };
            plan.metric(&subject, &def, Gauge::sum(own.map(|stack| stack.count)));
        }
    }
}
