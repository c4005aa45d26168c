//! A scenario's text with some values changed, and its comments and layout kept.

use std::ops::Range;
use std::path::Path;

use toml::de::DeTable;
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, TableLike};

use super::assign::name_steps;
use super::document::parse;
use super::draft::value;
use super::expression::in_word;
use super::node::{Node, Value};

/// `text`, changed to say what `root` does. `None` if it cannot be read.
pub fn restate(text: &str, root: &Node) -> Option<String> {
    let mut old = parse(Path::new(""), text).ok()?;
    name_steps(&mut old);
    rewrite(text, &old, root)
}

/// As [`restate`], where `text` has been read as `old`.
pub fn rewrite(text: &str, old: &Node, new: &Node) -> Option<String> {
    if old.to_string() == new.to_string() {
        return Some(text.into());
    }
    let mut document: DocumentMut = strict(text).parse().ok()?;
    table(document.as_table_mut(), old, new, 2);
    Some(with_comments(text, document.to_string()))
}

/// A key that goes takes the comments above it along, though they may be about more than it. This puts them back.
fn with_comments(old: &str, new: String) -> String {
    let is_comment = |line: &&str| line.trim_start().starts_with('#');
    let mut lost: Vec<&str> = old.lines().filter(is_comment).collect();
    for kept in new.lines().rev().filter(is_comment) {
        lost.iter().rposition(|own| *own == kept).map(|at| lost.remove(at));
    }
    let Some(first) = lost.first() else { return new };
    // They go after the line that came before them, if that is still there.
    let mut lines: Vec<&str> = new.lines().collect();
    let before = old.lines().take_while(|line| line != first);
    let at = before.fold(0, |at, line| {
        let found = lines[at..]
            .iter()
            .take(if line.is_empty() { 1 } else { 4 })
            .position(|own| *own == line);
        found.map_or(at, |further| at + further + 1)
    });
    lines.splice(at..at, lost);
    let mended = lines.join("\n") + "\n";
    // A line inside a long text may look like a comment.
    let read = |text: &str| parse(Path::new(""), text).ok().map(|root| root.to_string());
    if read(&mended) == read(&new) { mended } else { new }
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

/// `headings` is how many levels of new tables go under headings of their own.
fn table(table: &mut dyn TableLike, old: &Node, new: &Node, headings: usize) {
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
            (Some(was), Some(written)) => edit(written, was, own, headings.saturating_sub(1)),
            _ => false,
        };
        if !is_done {
            table.remove(&own.key.written);
            table.insert(&own.key.written, item(own, headings));
        }
    }
}

fn item(node: &Node, headings: usize) -> Item {
    match &node.value {
        _ if headings == 0 || node.key.written.contains('.') => Item::Value(laid_out(node)),
        Value::Table(_) => Item::Table(section(node, headings - 1)),
        Value::List(items) if headings > 1 && are_tables(items) => {
            items.iter().map(|own| section(own, 0)).collect::<ArrayOfTables>().into()
        }
        _ => Item::Value(laid_out(node)),
    }
}

fn section(node: &Node, headings: usize) -> Table {
    let entries = node.written_entries().unwrap_or_default().iter();
    let mut table: Table = entries.map(|own| (&own.key.written, item(own, headings))).collect();
    table.set_implicit(!table.is_empty());
    table
}

fn are_tables(items: &[Node]) -> bool {
    !items.is_empty() && items.iter().all(Node::is_table)
}

/// A list of tables has a line for each.
fn laid_out(node: &Node) -> toml_edit::Value {
    let mut value = value(node);
    if let Some(list) = value.as_array_mut().filter(|_| are_tables(node.items())) {
        list.iter_mut().for_each(|own| own.decor_mut().set_prefix("\n  "));
        list.set_trailing("\n");
        list.set_trailing_comma(true);
    }
    value
}

/// How one list becomes another: the places that change where they stand, and then where the rest
/// begin, how many of those go, and what comes.
fn difference<'a>(old: &[Node], new: &'a [Node]) -> (Range<usize>, usize, &'a [Node]) {
    let is_same = |(was, own): &(&Node, &Node)| was.to_string() == own.to_string();
    let start = old.iter().zip(new).take_while(is_same).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(is_same).count();
    let changed = start..old.len().min(new.len()) - end;
    (changed.clone(), old.len() - end - changed.end, &new[changed.end..new.len() - end])
}

/// Whether it could be changed where it stands.
fn edit(item: &mut Item, old: &Node, new: &Node, headings: usize) -> bool {
    // An empty table shows only if it has a heading or braces.
    let is_empty = new.written_entries().is_ok_and(<[Node]>::is_empty);
    match (item, &new.value) {
        (Item::Value(toml_edit::Value::InlineTable(own)), _) if own.is_dotted() && is_empty => {
            return false;
        }
        (Item::Value(written), _) => edit_value(written, old, new),
        (Item::Table(written), Value::Table(_)) if !(written.is_dotted() && is_empty) => {
            let has_headings = !written.is_dotted()
                && written
                    .iter()
                    .any(|(_, own)| own.as_table().is_some_and(|own| !own.is_dotted()));
            table(written, old, new, if has_headings { headings } else { 0 });
            written.set_implicit(written.is_implicit() && !is_empty);
        }
        (Item::ArrayOfTables(written), Value::List(items)) if are_tables(items) => {
            let (changed, gone, come) = difference(old.items(), items);
            let mut all: Vec<Table> = std::mem::take(written).into_iter().collect();
            changed.clone().for_each(|at| table(&mut all[at], &old.items()[at], &items[at], 0));
            all.splice(changed.end..changed.end + gone, come.iter().map(|own| section(own, 0)));
            *written = all.into_iter().collect();
        }
        _ => return false,
    }
    true
}

fn edit_value(written: &mut toml_edit::Value, old: &Node, new: &Node) {
    match (written, &new.value) {
        _ if old.to_string() == new.to_string() => {}
        (toml_edit::Value::InlineTable(written), Value::Table(_)) => {
            table(written, old, new, 0);
            let mut inside = written.clone();
            inside.decor_mut().clear();
            if !written.is_dotted() && !inside.to_string().contains(['#', '\n']) {
                written.fmt();
            }
        }
        (toml_edit::Value::Array(written), Value::List(items))
            if !written.is_empty() && !items.is_empty() =>
        {
            let (changed, gone, come) = difference(old.items(), items);
            for (at, own) in written.iter_mut().enumerate().filter(|(at, _)| changed.contains(at)) {
                edit_value(own, &old.items()[at], &items[at]);
            }
            if gone + come.len() > 0 {
                splice(written, changed.end, gone, come);
            }
        }
        (written, _) => {
            let decor = written.decor().clone();
            *written = laid_out(new);
            *written.decor_mut() = decor;
        }
    }
}

/// Takes `gone` items out of a list at `at`, and puts `come` there.
fn splice(list: &mut Array, at: usize, gone: usize, come: &[Node]) {
    // What stands before an item, or the end, begins with any comment on the item before.
    let gap = |list: &Array, at: usize| {
        let raw = list.get(at).map_or(Some(list.trailing()), |own| own.decor().prefix());
        let gap = raw.and_then(|own| own.as_str()).unwrap_or_default();
        let (comment, rest) = gap.split_at(gap.find('\n').unwrap_or(gap.len()));
        (comment.to_owned(), rest.to_owned())
    };
    let ((_, first), (mut comment, _), (_, rest)) =
        (gap(list, 0), gap(list, at), gap(list, at + gone));
    let indent = first.rfind('\n').map(|start| &first[start..]);
    (0..gone).for_each(|_| drop(list.remove(at)));
    for (place, own) in (at..).zip(come) {
        let prefix = std::mem::take(&mut comment) + indent.unwrap_or("\n  ");
        list.insert_formatted(place, value(own).decorated(prefix, ""));
    }
    let after =
        if comment.contains('#') && rest.is_empty() { comment + "\n" } else { comment + &rest };
    match list.get_mut(at + come.len()) {
        Some(next) => next.decor_mut().set_prefix(after),
        None => list.set_trailing(after),
    }
    let mut inside = list.clone();
    inside.decor_mut().clear();
    if indent.is_none() && !inside.to_string().contains('#') {
        list.fmt();
    }
}
