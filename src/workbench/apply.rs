//! A draft, and an edit, to the next draft.

use super::draft::{Draft, Reading, file_stem, name_of};
use super::edit::{Edit, Shape};
use super::grid::Look;
use super::tree::{self, Part, Spot};
use crate::model::{Error, Fault};
use crate::scenario::{Node, node};

/// `look` follows, where the grid's variant or file changes.
pub fn apply(edit: Edit, reading: &Reading, look: &mut Look) -> Result<Draft, Error> {
    let changed = |change: &dyn Fn(&mut Node) -> Result<(), Fault>| {
        let mut root = reading.root()?.clone();
        change(&mut root)?;
        reading.saying(&root)
    };
    match edit {
        Edit::Type { path, shape, text } if text.trim().is_empty() && shape != Shape::Needed => {
            apply(Edit::Remove { keep: path.len(), path }, reading, look)
        }
        Edit::Type { path, shape, text } => {
            changed(&|root| tree::put(root, &path, shape.read(&text)))
        }
        Edit::Name { path, toml, text } => {
            let path = tree::inner(&path, &new_name(reading.root()?, &path, &text)?);
            changed(&|root| tree::put(root, &path, Shape::Value.read(&toml)))
        }
        Edit::Merge { path, toml } => changed(&|root| {
            let put = |own: &Node| {
                tree::put(root, &tree::inner(&path, &own.key.written), own.value.clone())
            };
            node(Shape::Value.read(&toml)).written_entries()?.iter().try_for_each(put)
        }),
        Edit::Push { path, toml } => {
            changed(&|root| tree::push(root, &path, Shape::Value.read(&toml)))
        }
        Edit::Remove { path, keep } => changed(&|root| {
            tree::remove(root, &path, keep);
            Ok(())
        }),
        Edit::Variant { deed, name, text } => {
            let game = reading.game()?;
            changed(&|root| deed.apply(game, root, &name, &text))
        }
        Edit::Rules => own_rules(reading),
        Edit::Rename { text } => renamed(reading, &text),
        Edit::Grid { change } => change.apply(reading, look),
    }
}

/// `text`, if the table at `path` has no such key yet.
fn new_name(root: &Node, path: &[Part], text: &str) -> Result<String, Fault> {
    let table = Spot::root(root).follow(path);
    let name = text.trim();
    if name.is_empty() {
        Err(Fault::general("it has no name yet", "type one, and then add it"))
    } else if table.entries().iter().any(|(own, _)| own.key.written == name) {
        Err(Fault::general(
            format!("`{name}` is there already"),
            "change that one, or choose another name",
        ))
    } else {
        Ok(name.into())
    }
}

fn own_rules(reading: &Reading) -> Result<Draft, Error> {
    let (game, mut root) = (reading.game()?, reading.root()?.clone());
    let bundled = game.rules.as_ref().filter(|own| own.is_bundled);
    let rules = bundled.ok_or_else(|| {
        Fault::general("this game has no bundled rules file", "look at the page again")
    })?;
    let name = reading.free_name(&game.name, ".rules");
    let path = Spot::root(&root).key("game").path;
    tree::put(&mut root, &path, name.as_str().into())?;
    let mut draft = reading.saying(&root)?;
    draft.files.insert(name_of(&reading.beside(&name)), rules.source.text.replace("\r\n", "\n"));
    Ok(draft)
}

/// It stays in its folder, so that its paths hold.
fn renamed(reading: &Reading, name: &str) -> Result<Draft, Error> {
    let name = name.trim().trim_end_matches(".toml");
    if name.is_empty() {
        return Err(Fault::general("it has no name yet", "type one").into());
    }
    let mut draft = reading.draft.clone();
    draft.files.remove(&draft.path);
    draft.path = name_of(&reading.beside(&format!("{}.toml", file_stem(name))));
    if draft.path != reading.draft.path && reading.disk.has(draft.path.as_ref()) {
        let cause = format!("{} is there already, so nothing was saved", draft.path);
        return Err(Fault::general(cause, "choose another name").into());
    }
    draft.files.insert(draft.path.clone(), reading.text.clone());
    Ok(draft)
}
