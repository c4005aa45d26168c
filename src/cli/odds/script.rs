//! A draft as TOML text, and the way back from that text to the flags.

use std::ops::Range;
use std::path::Path;

use super::draft::{Draft, flag_for};
use crate::games::GAMES;
use crate::model::fault::{Error, Fault, distinct};
use crate::model::place::Place;
use crate::scenario::Scenario;
use crate::scenario::load::Options;
use crate::scenario::node::{Node, Value};

const HEADER: &str = "# Written by `crtlab odds`. `crtlab run` on this file gives the same odds.\n";

pub struct Script {
    pub text: String,
    /// The file that the text is, or would be.
    name: String,
    origins: Vec<Origin>,
    flags: &'static [&'static str],
}

/// Bytes of the text that stand for something typed.
struct Origin {
    span: Range<usize>,
    key: String,
    typed: Place,
}

impl Script {
    pub fn of(draft: &Draft, path: &Path) -> Script {
        let name = path.display().to_string();
        let mut script =
            Script { text: HEADER.to_owned(), name, origins: Vec::new(), flags: draft.flags };
        script.body(&draft.root, &[], draft);
        script
    }

    pub fn load(&self, path: &Path, options: &Options) -> Result<Scenario, Error> {
        Scenario::from_text(&crate::cli::flags::disk(), path, &self.text, options, GAMES)
            .map_err(|error| self.blame(error))
    }

    pub fn blame(&self, error: Error) -> Error {
        Error { faults: self.blame_each(error.faults) }
    }

    /// Points each fault in the text at the flag behind it.
    pub fn blame_each(&self, faults: Vec<Fault>) -> Vec<Fault> {
        distinct(faults.into_iter().map(|fault| self.trace(fault)).collect())
    }

    /// Turns `` `dice = "2d6"` `` into `` `--dice 2d6` ``.
    fn in_flags(&self, text: &str) -> String {
        let reworded = text.split('`').enumerate().map(|(index, part)| {
            let (key, value) = part.split_once(" = ").unwrap_or((part, ""));
            match index % 2 == 1 && self.flags.contains(&key) {
                true => format!("{} {}", flag_for(key), value.trim_matches('"')).trim().to_owned(),
                false => part.to_owned(),
            }
        });
        reworded.collect::<Vec<_>>().join("`")
    }

    fn trace(&self, mut fault: Fault) -> Fault {
        (fault.cause, fault.cure) = (self.in_flags(&fault.cause), self.in_flags(&fault.cure));
        let span = match &fault.place {
            Place::Span(source, span) if source.name == self.name => span.clone(),
            Place::File { name, .. } if *name == self.name => 0..0,
            _ => return fault,
        };
        let around = self.origins.iter().filter(|origin| origin.span.contains(&span.start));
        let Some(Origin { key, typed, .. }) = around.min_by_key(|origin| origin.span.len()) else {
            return Fault { place: Place::Nowhere, ..fault };
        };
        if matches!(typed, Place::Span(source, _) if source.name == flag_for(key)) {
            fault.cause = fault.cause.replace(&format!("`{key}`"), &flag_for(key));
        }
        let word = self.text.get(span).unwrap_or_default();
        Fault { place: typed.within(word, 0..word.len()), ..fault }
    }

    fn mark(&mut self, start: usize, node: &Node, typed: &Place) {
        if !matches!(typed, Place::Nowhere) {
            let (span, key) = (start..self.text.len(), node.name().to_owned());
            self.origins.push(Origin { span, key, typed: typed.clone() });
        }
    }

    /// A table's own keys, then its sections. `path` is that of its heading.
    fn body(&mut self, table: &Node, path: &[String], draft: &Draft) {
        let entries = table.written_entries().unwrap_or_default();
        let (sections, keys): (Vec<_>, Vec<_>) =
            entries.iter().partition(|entry| is_section(entry, path));
        for entry in keys {
            self.comment(Some(entry.name()).filter(|_| path.is_empty()), draft);
            self.entry(entry);
            self.text.push('\n');
        }
        for section in sections {
            let mut name = Some(section.name()).filter(|_| path.is_empty());
            let path = [path, &[key(&section.key.written)]].concat();
            for table in section.items() {
                let inner = table.written_entries().unwrap_or_default();
                if !inner.is_empty() && inner.iter().all(|entry| is_section(entry, &path)) {
                    self.body(table, &path, draft);
                    continue;
                }
                self.text.push('\n');
                let id = table.get("id").map(Node::to_string);
                self.comment(id.as_deref().or(name.take()), draft);
                let (start, heading) = (self.text.len(), path.join("."));
                self.text += &match section.is_table() {
                    true => format!("[{heading}]\n"),
                    false => format!("[[{heading}]]\n"),
                };
                self.mark(start, section, &section.key.place);
                self.body(table, &path, draft);
            }
        }
    }

    fn comment(&mut self, name: Option<&str>, draft: &Draft) {
        for (_, comment) in draft.comments.iter().filter(|&&(own, _)| Some(own) == name) {
            self.text += &format!("# {comment}\n");
        }
    }

    fn entry(&mut self, entry: &Node) {
        let start = self.text.len();
        self.text += &key(&entry.key.written);
        self.mark(start, entry, &entry.key.place);
        self.text += " = ";
        self.value(entry);
    }

    fn value(&mut self, node: &Node) {
        let start = self.text.len();
        match &node.value {
            Value::Text(text) => self.text += &quoted(text),
            Value::Float(number) => self.text += &toml::Value::Float(*number).to_string(),
            Value::Integer(_) | Value::Flag(_) => self.text += &node.to_string(),
            Value::List(items) => self.series(["[", "]"], items, Script::value),
            Value::Table(entries) => self.series(["{ ", " }"], entries, Script::entry),
        }
        self.mark(start, node, &node.place);
    }

    fn series(&mut self, [open, close]: [&str; 2], nodes: &[Node], write: fn(&mut Self, &Node)) {
        self.text += open;
        for (index, node) in nodes.iter().enumerate() {
            self.text += if index == 0 { "" } else { ", " };
            write(self, node);
        }
        self.text += close;
    }
}

/// Whether it goes under a heading of its own, and not on one line.
fn is_section(entry: &Node, path: &[String]) -> bool {
    match &entry.value {
        Value::Table(_) => path.is_empty() || (path.len() == 1 && path[0] != "war"),
        Value::List(items) => {
            entry.name() == "steps" && !items.is_empty() && items.iter().all(Node::is_table)
        }
        _ => false,
    }
}

fn key(name: &str) -> String {
    let is_bare = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare && !name.is_empty() { name.to_owned() } else { quoted(name) }
}

/// JSON's escapes are all TOML's, which also wants one for the delete character.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}
