//! A scenario's text with some values changed, and its comments and layout kept.

use std::path::Path;

use toml::de::DeTable;
use toml_edit::{DocumentMut, Item, TableLike};

use super::assign::name_steps;
use super::document::parse;
use super::draft::value;
use super::expression::in_word;
use super::node::{Node, Value};

/// `text`, changed to say what `root` does. `None` if it cannot be read.
pub fn restate(text: &str, root: &Node) -> Option<String> {
    let mut old = parse(Path::new(""), text).ok()?;
    name_steps(&mut old);
    if old.to_string() == root.to_string() {
        return Some(text.into());
    }
    let mut document: DocumentMut = strict(text).parse().ok()?;
    table(document.as_table_mut(), &old, root);
    Some(document.to_string())
}

/// With the quotes that TOML wants round an accented key.
fn strict(text: &str) -> String {
    let mut text = text.to_owned();
    let mut starts: Vec<usize> = DeTable::parse_recoverable(&text)
        .1
        .iter()
        .filter_map(|own| Some(own.span()?.start))
        .collect();
    let is_bare = |c: char| in_word(c) || c == '-';
    starts
        .iter_mut()
        .for_each(|at| *at = text[..text.floor_char_boundary(*at)].trim_end_matches(is_bare).len());
    starts.sort_unstable();
    starts.dedup();
    for start in starts.into_iter().rev() {
        text.insert(text.len() - text[start..].trim_start_matches(is_bare).len(), '"');
        text.insert(start, '"');
    }
    text
}

fn table(table: &mut dyn TableLike, old: &Node, new: &Node) {
    let [old, new] = [old, new].map(|own| own.written_entries().unwrap_or_default());
    let find = |all: &[Node], own: &Node| {
        all.iter().position(|other| other.key.written == own.key.written)
    };
    for gone in old.iter().filter(|own| find(new, own).is_none()) {
        table.remove(&gone.key.written);
    }
    for own in new {
        let is_done = match (find(old, own).map(|at| &old[at]), table.get_mut(&own.key.written)) {
            (Some(was), _) if was.to_string() == own.to_string() => true,
            (Some(was), Some(written)) => edit(written, was, own),
            _ => false,
        };
        if !is_done {
            table.remove(&own.key.written);
            table.insert(&own.key.written, Item::Value(value(own)));
        }
    }
}

/// Whether it could be changed where it stands.
fn edit(item: &mut Item, old: &Node, new: &Node) -> bool {
    match (item, &new.value) {
        (Item::Value(written), _) => edit_value(written, old, new),
        (Item::Table(written), Value::Table(_)) => table(written, old, new),
        (Item::ArrayOfTables(written), Value::List(items))
            if items.len() == written.len() && items.iter().all(Node::is_table) =>
        {
            written
                .iter_mut()
                .zip(old.items())
                .zip(&**items)
                .for_each(|((own, old), new)| table(own, old, new));
        }
        _ => return false,
    }
    true
}

fn edit_value(written: &mut toml_edit::Value, old: &Node, new: &Node) {
    match (written, &new.value) {
        _ if old.to_string() == new.to_string() => {}
        (toml_edit::Value::InlineTable(written), Value::Table(_)) => {
            table(written, old, new);
            if !written.is_dotted() && !written.to_string().trim().contains(['#', '\n']) {
                written.fmt();
            }
        }
        (toml_edit::Value::Array(written), Value::List(items)) if items.len() == written.len() => {
            written
                .iter_mut()
                .zip(old.items())
                .zip(&**items)
                .for_each(|((own, old), new)| edit_value(own, old, new));
        }
        (written, _) => {
            let decor = written.decor().clone();
            *written = value(new);
            *written.decor_mut() = decor;
        }
    }
}
