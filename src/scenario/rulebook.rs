//! A variant's name to its settings: built-in variants, `[rules.*]`, `extends` and `a+b`.

use std::collections::HashMap;

use super::assign::{changes, check_scope};
use super::document::argument;
use super::game::{Game, Preset};
use super::key_def::{KeyDef, Values};
use super::keys::Keys;
use super::node::Node;
use super::variant::{SET, Setting, Variant};
use crate::model::{Fault, Faults, canonical, limits, same, suggest};

/// The variants that one scenario can name.
pub struct Rulebook<'a> {
    game: &'a Game,
    root: &'a Node,
    own: &'a [Node],
    faults: &'a Faults,
    resolved: HashMap<String, Option<Variant>>,
    /// The chain of `extends` being followed.
    open: Vec<String>,
}

impl<'a> Rulebook<'a> {
    pub fn new(game: &'a Game, root: &'a Node, faults: &'a Faults) -> Self {
        let own =
            root.get("rules").and_then(|rules| faults.keep(rules.entries())).unwrap_or_default();
        for rules in own {
            let name = &rules.key.written;
            if game.variants.iter().any(|preset| same(&preset.name, name)) {
                let cure = format!("give yours another name, with `extends = \"{name}\"`");
                faults.add(rules.key_fault(format!("`{name}` is a built-in variant"), cure));
            } else if rules.name().is_empty() || name.contains(char::is_control) {
                let cause = "a variant's name cannot be empty, or hold a control character";
                faults.add(rules.key_fault(cause, "use letters, digits and `-`"));
            }
        }
        Rulebook { game, root, own, faults, resolved: HashMap::new(), open: Vec::new() }
    }

    /// The scenario's own `[rules.*]`.
    pub fn own(&self) -> &'a [Node] {
        self.own
    }

    /// The variants that the scenario runs unless the command line names others.
    pub fn listed(&self) -> Vec<Node> {
        let usual = &self.game.default_variants;
        match self.root.get("variants") {
            Some(variants) => variants.items().to_vec(),
            None if usual.is_empty() => self.own.iter().map(Node::key_as_value).collect(),
            None => usual.iter().map(|name| argument("the default variants", name)).collect(),
        }
    }

    /// Whether a variant resolved so far is, or extends, these rules.
    pub fn has_read(&self, rules: &Node) -> bool {
        self.resolved.contains_key(rules.name())
    }

    /// The variant that `name` names: one rule set, or several joined by `+`.
    pub fn variant(&mut self, name: &Node) -> Option<Variant> {
        let text = self.faults.keep(name.text())?;
        if self.own.iter().any(|rules| same(rules.name(), &text)) {
            return self.part(&text, name);
        }
        let parts: Vec<_> = text.split('+').map(|part| self.part(part.trim(), name)).collect();
        let parts: Vec<Variant> = parts.into_iter().collect::<Option<_>>()?;
        let names: Vec<&str> = parts.iter().map(|part| part.label.as_str()).collect();
        let mut joined = self.empty(names.join("+"));
        parts.into_iter().flat_map(|part| part.settings).for_each(|setting| joined.apply(setting));
        Some(joined)
    }

    pub fn empty(&self, label: String) -> Variant {
        Variant {
            name: label.to_lowercase(),
            label,
            switches: self.game.switches.clone(),
            settings: Vec::new(),
        }
    }

    fn part(&mut self, name: &str, named_at: &Node) -> Option<Variant> {
        let key = canonical(name);
        if let Some(known) = self.resolved.get(&key) {
            return known.clone();
        }
        let place = named_at.place.within(name, 0..name.len());
        if let Some(start) = self.open.iter().position(|open| *open == key) {
            let cause = format!(
                "`extends` goes round in a cycle: {} -> {key}",
                self.open[start..].join(" -> ")
            );
            self.faults.add(Fault::new(place, cause, "let one of them extend something else"));
            return None;
        }
        if self.open.len() >= limits::EXTENDS {
            let cause = format!("`extends` is over the limit of {} deep", limits::EXTENDS);
            self.faults.add(Fault::new(place, cause, "extend several at once, in a list"));
            return None;
        }
        self.open.push(key.clone());
        let variant = if let Some(preset) = self.game.variants.iter().find(|p| same(&p.name, name))
        {
            self.preset(preset)
        } else if let Some(rules) = self.own.iter().find(|rules| rules.name() == key) {
            self.rules(rules)
        } else {
            let presets = self.game.variants.iter().map(|preset| &*preset.name);
            let known: Vec<&str> =
                presets.chain(self.own.iter().map(|r| r.key.written.as_str())).collect();
            let cause = format!("unknown variant `{name}`");
            self.faults.add(Fault::new(place, cause, suggest(name, &known)));
            self.open.pop();
            return None;
        };
        self.open.pop();
        self.resolved.insert(key, variant.clone());
        variant
    }

    fn extend(&mut self, name: String, parents: &[Node]) -> Option<Variant> {
        let parents: Vec<_> = parents.iter().map(|parent| self.variant(parent)).collect();
        let mut variant = self.empty(name);
        for parent in parents {
            parent?.settings.into_iter().for_each(|setting| variant.apply(setting));
        }
        Some(variant)
    }

    fn preset(&mut self, preset: &Preset) -> Option<Variant> {
        let origin = format!("the variant `{}`", preset.name);
        let parents: Vec<Node> =
            preset.extends.iter().map(|name| argument(&origin, name)).collect();
        let mut variant = self.extend(preset.name.to_string(), &parents)?;
        for (name, value) in &preset.sets {
            let switch = self.game.switches.iter().find(|switch| switch.name == *name);
            variant.apply(self.checked(
                switch.expect("a built-in variant sets a switch"),
                &argument(&origin, value),
            )?);
        }
        Some(variant)
    }

    fn checked(&self, switch: &KeyDef, node: &Node) -> Option<Setting> {
        let value = Node { value: self.faults.keep(switch.check(node))?, ..node.clone() };
        Some(Setting { key: switch.name.to_string(), value })
    }

    fn rules(&mut self, rules: &'a Node) -> Option<Variant> {
        let (faults, switches) = (self.faults, &self.game.switches);
        let known: Vec<&str> =
            switches.iter().map(|switch| &*switch.name).chain(["extends", "set"]).collect();
        let keys = Keys::of(rules, "a rule set", &known, faults);
        let extended = self.extend(rules.key.written.trim().to_owned(), keys.items("extends"));
        let mut settings = Vec::new();
        for (switch, node) in switches.iter().filter_map(|s| Some((s, keys.get(&s.name)?))) {
            if let Values::Entries = switch.values {
                for entry in faults.keep(node.written_entries()).unwrap_or_default() {
                    let key = format!("{}.{}", switch.name, entry.key.written);
                    settings.push(Setting { key, value: entry.clone() });
                }
            } else {
                settings.extend(self.checked(switch, node));
            }
        }
        for value in keys.read("set", changes).unwrap_or_default() {
            if faults.keep(check_scope(&value, "a variant", &["rules"])).is_some() {
                settings.push(Setting { key: format!("{SET}{}", value.name()), value });
            }
        }
        let mut variant = extended?;
        settings.into_iter().for_each(|setting| variant.apply(setting));
        Some(variant)
    }
}
