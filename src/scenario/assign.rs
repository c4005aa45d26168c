//! Changing one key of a scenario: `--set`, and the `set` of a variant, a case or a sweep.

use std::collections::HashMap;
use std::sync::Arc;

use super::node::{Key, Node, Value};
use crate::model::{Fault, Place, canonical, same, suggest};

/// The keys of a step that hold further steps.
pub const BODIES: [&str; 3] = ["steps", "then", "else"];

/// The key of a `choose` that has a list of steps for each option.
pub const OPTIONS: &str = "options";

fn has_options(step: &Node) -> bool {
    step.get("do").is_some_and(|kind| same(&kind.to_string(), "choose"))
        && step.get(OPTIONS).is_some_and(Node::is_table)
}

/// The lists of steps in a step.
pub fn bodies(step: &Node) -> impl Iterator<Item = &Node> {
    let options = step.get(OPTIONS).filter(|_| has_options(step));
    let options = options.and_then(|all| all.written_entries().ok()).unwrap_or_default();
    BODIES.iter().filter_map(|key| step.get(key)).chain(options)
}

/// The entries of a `set` or `[sweep]` table, each under its whole dotted key. TOML reads
/// `forces.red.strength = 3`, without quotes, as tables inside tables; this undoes that.
/// `is_value` tells a table that is a value, given its dotted key's standard spelling.
pub fn flatten(entries: &[Node], is_value: fn(&Node, &str) -> bool) -> Vec<Node> {
    let (mut flat, mut open) =
        (Vec::new(), Vec::from_iter(entries.iter().rev().map(|own| (own, own.key.clone()))));
    while let Some((node, key)) = open.pop() {
        let entry = Node { key, ..node.clone() };
        if is_whole_change(node, entry.name()) || is_value(&entry, entry.name()) {
            flat.push(entry);
            continue;
        }
        let inner = node.written_entries().unwrap_or_default().iter().rev();
        open.extend(inner.map(|own| (own, entry.key.joined(&own.key))));
    }
    flat
}

/// Whether `node`, which the dotted key `path` leads to, is a value and not a part of longer keys.
pub fn is_whole_change(node: &Node, path: &str) -> bool {
    let in_braces = matches!(&node.place, Place::Span(source, span) if source.text[span.clone()].starts_with('{'));
    node.key.written.contains('.')
        || node.written_entries().unwrap_or_default().is_empty()
        || (in_braces && path.matches('.').count() >= 2)
}

/// The changes in a `set` table.
pub fn changes(set: &Node) -> Result<Vec<Node>, Fault> {
    Ok(flatten(set.entries()?, |_, _| false))
}

/// Refuses a change to a key that holds for the whole run. `who` is "a variant", "a case"...
pub fn check_scope(change: &Node, who: &str, also: &[&str]) -> Result<(), Fault> {
    const WHOLE_RUN: [&str; 14] = [
        "title", "note", "game", "variants", "trials", "seed", "method", "metrics", "tables",
        "sweep", "cases", "expect", "check", "tune",
    ];
    let section = change.name().split('.').next().unwrap_or_default();
    if WHOLE_RUN.contains(&section) || also.contains(&section) {
        let cause = format!("{who} cannot change `{section}`, which holds for the whole run");
        return Err(change.key_fault(cause, "set it at the top of the scenario, or with a flag"));
    }
    Ok(())
}

/// Gives the key that `change` is named for its value. A step is `steps.ID`, however deep it is.
/// Tells the parts of that key.
pub fn apply(root: &mut Node, change: &Node) -> Result<Vec<String>, Fault> {
    let path: Vec<&str> =
        change.key.written.split('.').map(|part| part.trim().trim_matches('"')).collect();
    if path.contains(&"") {
        let cure = "write a key such as forces.prussians.strength";
        return Err(change.key_fault(format!("`{}` is not a key", change.key.written), cure));
    }
    // A rule set's name may have dots, as `v1.2` does.
    let has_rules =
        |name: &str| root.get("rules").and_then(|all| all.get(&canonical(name))).is_some();
    let mut names =
        (3..path.len()).filter(|_| same(path[0], "rules")).map(|end| (end, path[1..end].join(".")));
    let dotted = names.find(|(_, name)| has_rules(name));
    let path = dotted
        .as_ref()
        .map_or(path.clone(), |(end, name)| [&[path[0], name], &path[*end..]].concat());
    let (mut node, mut rest) = (&mut *root, path.as_slice());
    if let [section, id, keys @ ..] = rest
        && same(section, "steps")
    {
        if keys.is_empty() {
            let cure = format!("name one of its keys, as steps.{id}.KEY");
            return Err(change.key_fault("a whole step cannot be set", cure));
        }
        let mut ids = Vec::new();
        node = find_step(node, &canonical(id), &mut ids)
            .ok_or_else(|| change.key_fault(format!("unknown step `{id}`"), suggest(id, &ids)))?;
        rest = keys;
    }
    for (depth, part) in rest.iter().enumerate() {
        node = entry(node, part, depth + 1 == rest.len(), change)?;
    }
    let key = node.key.clone();
    *node = renamed(change, &key);
    if BODIES.contains(&key.canonical.as_str()) || rest.iter().any(|part| same(part, OPTIONS)) {
        name_steps(root);
    }
    Ok(path.into_iter().map(canonical).collect())
}

/// The entry `name` of a table, made if it is missing.
fn entry<'a>(
    table: &'a mut Node,
    name: &str,
    last: bool,
    change: &Node,
) -> Result<&'a mut Node, Fault> {
    let parent = table.key.written.clone();
    let Value::Table(entries) = &mut table.value else {
        let cause = format!("`{parent}` is not a table, so it has no key `{name}`");
        return Err(change.key_fault(cause, format!("set `{parent}` as a whole")));
    };
    let entries = Arc::make_mut(entries);
    let wanted = canonical(name);
    let mut alike = (0..entries.len()).filter(|&at| same(&entries[at].key.written, name));
    match (entries.iter().position(|entry| entry.key.written == name), alike.next(), alike.next()) {
        (Some(index), ..) | (None, Some(index), None) => return Ok(&mut entries[index]),
        (None, Some(one), Some(other)) => {
            let [one, other] = [one, other].map(|at| &entries[at].key.written);
            let cause = format!("`{name}` could be `{one}` or `{other}`");
            return Err(
                change.key_fault(cause, "write it in the same case as the one that is meant")
            );
        }
        _ => {}
    }
    let is_slip =
        |entry: &&Node| wanted.len() > 4 && strsim::osa_distance(entry.name(), &wanted) == 1;
    if let Some(near) = entries.iter().find(is_slip).filter(|_| !last) {
        let cause = format!("there is no `{name}` in `{parent}`");
        return Err(change.key_fault(cause, suggest(name, &[near.name()])));
    }
    let place = change.key.place.clone();
    let key = Key::new(name, place.clone());
    Ok(entries.push_mut(Node { key, place, value: Value::Table(Arc::default()) }))
}

/// The value under another key, so that a fault in it names that key.
pub fn renamed(node: &Node, key: &Arc<Key>) -> Node {
    let value = match &node.value {
        Value::List(items) => {
            Value::List(Arc::new(items.iter().map(|i| renamed(i, key)).collect()))
        }
        value => value.clone(),
    };
    Node { key: key.clone(), place: node.place.clone(), value }
}

/// The steps directly inside the scenario, a `repeat`, an `if` or a `choose`.
fn inner_steps(node: &mut Node) -> Vec<&mut Node> {
    let has_options = has_options(node);
    let Value::Table(entries) = &mut node.value else { return Vec::new() };
    let bodies = Arc::make_mut(entries).iter_mut().flat_map(|entry| match entry.name() {
        OPTIONS if has_options => entry.inside(),
        name if BODIES.contains(&name) => std::slice::from_mut(entry),
        _ => &mut [],
    });
    let mut steps = Vec::new();
    for body in bodies {
        if body.is_table() {
            steps.push(body);
        } else if let Value::List(items) = &mut body.value {
            steps.extend(Arc::make_mut(items));
        }
    }
    steps
}

/// `seen` gets the ids of the steps before it.
pub fn find_step<'a>(node: &'a mut Node, id: &str, seen: &mut Vec<String>) -> Option<&'a mut Node> {
    for step in inner_steps(node) {
        let own = step.get("id").map(|own| canonical(&own.to_string())).unwrap_or_default();
        if own == id {
            return Some(step);
        }
        seen.push(own);
        if let Some(found) = find_step(step, id, seen) {
            return Some(found);
        }
    }
    None
}

/// Gives each step that has no id its kind for one, then `battle_2`, `battle_3`...
pub fn name_steps(root: &mut Node) {
    fn name(node: &mut Node, counts: &mut HashMap<String, u32>) {
        for step in inner_steps(node) {
            if let (None, Some(kind)) = (step.get("id"), step.get("do")) {
                let (place, kind) = (kind.place.clone(), canonical(&kind.to_string()));
                let count = counts.entry(kind.clone()).and_modify(|count| *count += 1).or_insert(1);
                let id = if *count == 1 { kind } else { format!("{kind}_{count}") };
                let id = Node {
                    key: Key::new("id", place.clone()),
                    place,
                    value: Value::Text(id.into()),
                };
                if let Value::Table(entries) = &mut step.value {
                    Arc::make_mut(entries).push(id);
                }
            }
            name(step, counts);
        }
    }
    name(root, &mut HashMap::new());
}
