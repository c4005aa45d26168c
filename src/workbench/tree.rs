//! Places in a scenario as it is written, and changes to what is there.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::{Fault, Place, canonical};
use crate::scenario::{Entries, Node, Value, entry, node};

/// A key as it is written, or a place in a list.
#[derive(Clone, Deserialize, Serialize)]
#[serde(untagged)]
pub enum Part {
    Item(usize),
    Key(String),
}

pub fn path<const N: usize>(keys: [&str; N]) -> Vec<Part> {
    keys.map(|key| Part::Key(key.into())).into()
}

pub fn inner(path: &[Part], key: &str) -> Vec<Part> {
    [path, &[Part::Key(key.into())]].concat()
}

/// A place in the scenario, and what is written there, if anything.
#[derive(Clone)]
pub struct Spot<'a> {
    pub path: Vec<Part>,
    pub node: Option<&'a Node>,
}

impl<'a> Spot<'a> {
    pub fn root(root: &'a Node) -> Self {
        Spot { path: Vec::new(), node: Some(root) }
    }

    fn inner(&self, part: Part, node: Option<&'a Node>) -> Self {
        Spot { path: self.path.iter().cloned().chain([part]).collect(), node }
    }

    /// In whatever spelling it has there.
    pub fn key(&self, name: &str) -> Self {
        let node = self.node.and_then(|own| own.get(&canonical(name)));
        self.inner(Part::Key(node.map_or(name, |own| &own.key.written).into()), node)
    }

    pub fn follow(self, path: &[Part]) -> Self {
        path.iter().fold(self, |spot, part| match part {
            Part::Key(key) => spot.key(key),
            Part::Item(at) => {
                spot.inner(part.clone(), spot.node.and_then(|own| own.items().get(*at)))
            }
        })
    }

    pub fn entries(&self) -> Vec<(&'a Node, Self)> {
        let entries = self.node.and_then(|own| own.written_entries().ok()).unwrap_or_default();
        entries
            .iter()
            .map(|own| (own, self.inner(Part::Key(own.key.written.clone()), Some(own))))
            .collect()
    }

    pub fn items(&self) -> Vec<(&'a Node, Self)> {
        let items = self.node.map_or(&[][..], Node::items).iter().enumerate();
        items.map(|(at, own)| (own, self.inner(Part::Item(at), Some(own)))).collect()
    }

    /// The values under it, however deep, each with its dotted key.
    pub fn leaves(&self, is_leaf: &dyn Fn(&Node, &str) -> bool) -> Vec<(String, Self)> {
        let (mut leaves, mut open) = (Vec::new(), vec![(None, self.clone())]);
        while let Some((name, spot)) = open.pop() {
            match (name, spot.node) {
                (Some::<String>(name), Some(node)) if is_leaf(node, &canonical(&name)) => {
                    leaves.push((name, spot))
                }
                (name, _) => {
                    let start = name.map(|name| name + ".").unwrap_or_default();
                    let inner = spot.entries().into_iter().rev();
                    open.extend(
                        inner
                            .map(|(own, spot)| (Some(format!("{start}{}", own.key.written)), spot)),
                    );
                }
            }
        }
        leaves
    }
}

fn out_of_step() -> Fault {
    Fault::general("what this was to change is no longer there", "look at the form again")
}

/// The entries of a table or the items of a list, which it first becomes if it is not.
fn inside(node: &mut Node, is_list: bool) -> &mut Vec<Node> {
    match (&node.value, is_list) {
        (Value::List(_), true) | (Value::Table(_), false) => {}
        (_, true) => node.value = vec![node.clone()].into(),
        (_, false) => node.value = Entries::default().into(),
    }
    let (Value::List(all) | Value::Table(all)) = &mut node.value else {
        unreachable!("it has just become one")
    };
    Arc::make_mut(all)
}

fn position(all: &[Node], part: &Part) -> Option<usize> {
    match part {
        Part::Item(at) => (*at < all.len()).then_some(*at),
        Part::Key(key) => all.iter().position(|own| own.key.written == *key),
    }
}

/// What is at `path`. A key that is missing is made, with `blank` as its value if it is the last.
fn reach<'a>(mut node: &'a mut Node, path: &[Part], blank: Value) -> Result<&'a mut Node, Fault> {
    const DEEPEST: usize = 64;
    (path.len() <= DEEPEST).then_some(()).ok_or_else(out_of_step)?;
    for (depth, part) in (1..).zip(path) {
        let blank = if depth == path.len() { blank.clone() } else { Entries::default().into() };
        let all = inside(node, matches!(part, Part::Item(_)));
        node = match (position(all, part), part) {
            (Some(at), _) => &mut all[at],
            (None, Part::Key(key)) => all.push_mut(entry(key, blank, &Place::Nowhere)),
            (None, Part::Item(_)) => return Err(out_of_step()),
        };
    }
    Ok(node)
}

pub fn put(root: &mut Node, path: &[Part], value: Value) -> Result<(), Fault> {
    (!path.is_empty()).then_some(()).ok_or_else(out_of_step)?;
    reach(root, path, value.clone())?.value = value.clone();
    Ok(())
}

/// Adds an item to the end of a list.
pub fn push(root: &mut Node, path: &[Part], value: Value) -> Result<(), Fault> {
    (!path.is_empty()).then_some(()).ok_or_else(out_of_step)?;
    inside(reach(root, path, Vec::new().into())?, true).push(node(value));
    Ok(())
}

/// The tables that this leaves empty go too, but for those of the first `keep` parts of the path.
pub fn remove(node: &mut Node, path: &[Part], keep: usize) {
    let Some((part, rest)) = path.split_first() else { return };
    let is_list = matches!(part, Part::Item(_));
    if !is_list && !node.is_table() {
        return;
    }
    let all = inside(node, is_list);
    let Some(at) = position(all, part) else { return };
    remove(&mut all[at], rest, keep.saturating_sub(1));
    if rest.is_empty() || (keep == 0 && !all[at].is_single() && all[at].inside().is_empty()) {
        all.remove(at);
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use rand::{RngExt, SeedableRng, seq::IndexedRandom};
    use rand_xoshiro::Xoshiro256PlusPlus;

    use super::*;
    use crate::scenario::{EXAMPLES, as_toml, parse, rewrite};
    use crate::workbench::edit::Shape;

    fn spots<'a>(spot: Spot<'a>, all: &mut Vec<Spot<'a>>) {
        let items = spot
            .items()
            .into_iter()
            .filter(|_| spot.node.is_some_and(|own| matches!(own.value, Value::List(_))));
        for (_, own) in spot.entries().into_iter().chain(items) {
            all.push(own.clone());
            spots(own, all);
        }
    }

    #[test]
    fn any_changes_give_a_text_that_says_them_and_keeps_every_line_of_comment() {
        let values = [
            "7",
            "a \"b\" # c",
            "{}",
            "[]",
            "[1, 2]",
            "{ a = 1 }",
            "{ a = { b = {} } }",
            "[{ a = 1 }, { b = 2 }]",
        ];
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1757);
        for example in EXAMPLES {
            let mut text = example.files[0].1.replace("\r\n", "\n");
            let comments: Vec<String> =
                text.lines().filter(|own| own.starts_with('#')).map(String::from).collect();
            for round in 0..40 {
                let (old, mut all) = (parse(Path::new(""), &text).unwrap(), Vec::new());
                spots(Spot::root(&old), &mut all);
                let Some(Spot { path, .. }) = all.choose(&mut random) else { break };
                let (mut new, value) =
                    (old.clone(), Shape::Value.read(values.choose(&mut random).unwrap()));
                match random.random_range(0..5) {
                    0 => remove(&mut new, path, random.random_range(0..=path.len())),
                    1 => push(&mut new, path, value).unwrap(),
                    2 => put(&mut new, path, value).unwrap(),
                    3 => put(&mut new, &inner(path, &format!("new.{round}")), value).unwrap(),
                    _ => put(
                        &mut new,
                        &inner(&path[..path.len() - 1], &format!("new{round}")),
                        value,
                    )
                    .unwrap(),
                }
                let changed = rewrite(&text, &old, &new).unwrap();
                let wanted: toml::Table = format!("all = {}", as_toml(&new)).parse().unwrap();
                let found = changed.parse::<toml::Table>().map(toml::Value::Table);
                assert_eq!(
                    found.as_ref().ok(),
                    Some(&wanted["all"]),
                    "{text}\n==== became\n{changed}"
                );
                assert!(
                    comments.iter().all(|own| changed.contains(own)),
                    "{text}\n==== became\n{changed}"
                );
                text = changed;
            }
        }
    }
}
