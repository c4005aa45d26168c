//! Which variants a scenario compares, and changes to that.

use super::edit::Deed;
use super::tree::{self, Spot};
use crate::model::{Fault, Faults, same};
use crate::scenario::{Entries, Game, Node, Rulebook, list};

/// Those that are compared, the baseline first.
pub fn listed(game: &Game, root: &Node) -> Vec<String> {
    Rulebook::new(game, root, &Faults::default()).listed().iter().map(Node::to_string).collect()
}

pub fn is_taken(game: &Game, root: &Node, name: &str) -> bool {
    Spot::root(root).key("rules").key(name).node.is_some()
        || game.variants.iter().any(|own| same(&own.name, name))
}

impl Deed {
    pub fn apply(self, game: &Game, root: &mut Node, name: &str, text: &str) -> Result<(), Fault> {
        let (old, mut names, text) = (root.clone(), listed(game, root), text.trim());
        let top = Spot::root(&old);
        if !matches!(self, Deed::Add) {
            names.retain(|own| !same(own, name));
        }
        match self {
            Deed::Add if text.is_empty() || is_taken(game, root, text) => {
                return Err(Fault::general(
                    "a new variant needs a name that no other has",
                    "type one, such as harsher",
                ));
            }
            Deed::Add => {
                let rules =
                    if name.is_empty() { Entries::default() } else { Entries::of("extends", name) };
                tree::put(root, &top.key("rules").key(text).path, rules.into())?;
                // Next to the baseline, its findings come first.
                names.insert(names.len().min(1), text.into());
            }
            Deed::Run => names.extend((text == "true").then(|| name.into())),
            Deed::Baseline => names.insert(0, name.into()),
            Deed::Remove => {
                let cases = top.key("cases").items().into_iter().map(|(_, case)| case);
                for owner in cases.chain([top.clone()]) {
                    tree::remove(root, &owner.key("expect").key(name).path, owner.path.len());
                }
                tree::remove(root, &top.key("rules").key(name).path, 0);
            }
        }
        tree::put(root, &top.key("variants").path, list(names.iter().map(String::as_str)))
    }
}
