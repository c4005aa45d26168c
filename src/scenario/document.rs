//! A file's bytes to a tree of [`Node`]s.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::expression::in_word;
use super::node::{Key, Node, Value};
use crate::model::{
    Error, Fault, FaultKind, Faults, Place, Source, SourceText, limits, line_around,
};

/// A scenario's text, however an editor encoded it.
pub fn read(source: &Source, path: &Path) -> Result<String, Fault> {
    let cures = [
        "name a .toml file; `crtlab new` writes an example",
        "shorten it with `repeat` and `[sweep]`, or split it",
    ];
    read_text(source, path, "the scenario", cures)
}

pub fn read_rules(source: &Source, path: &Path) -> Result<String, Fault> {
    read_text(
        source,
        path,
        "the rules file",
        ["check that you may read it", "shorten it with `rule` and `for`"],
    )
}

fn read_text(
    source: &Source,
    path: &Path,
    what: &str,
    [if_unread, if_long]: [&str; 2],
) -> Result<String, Fault> {
    let fault = |cause: String, cure: &str| {
        Fault::new(Place::file(path), cause, cure).of(FaultKind::Unreadable)
    };
    let bytes = source
        .read(path)
        .map_err(|error| fault(format!("cannot read {what}: {error}"), if_unread))?;
    if bytes.len() as u64 > limits::FILE_BYTES {
        return Err(fault(format!("{what} is over the limit of 1 MB"), if_long));
    }
    let text = crate::table::decode(&bytes);
    if text.contains('\0') {
        return Err(fault(
            "this is not a text file".into(),
            &format!("save {what} as plain text, in UTF-8"),
        ));
    }
    Ok(text)
}

pub fn source_text(path: &Path, text: &str) -> SourceText {
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    SourceText { name: path.display().to_string(), text, has_lines: true }
}

pub fn parse(path: &Path, text: &str) -> Result<Node, Error> {
    let source = Arc::new(source_text(path, text));
    if path.extension().is_some_and(|ending| ending == "rules") {
        let cure = "name it in a scenario, as `game = \"FILE.rules\"`; `crtlab rules FILE.rules` checks it, and `crtlab odds FILE.rules` plays it";
        return Err(Fault::new(Place::file(path), "this is a rules file, not a scenario", cure)
            .of(FaultKind::Syntax)
            .into());
    }
    let (table, errors) = DeTable::parse_recoverable(&source.text);
    let is_table = path
        .extension()
        .is_some_and(|ending| ["csv", "tsv"].iter().any(|own| ending.eq_ignore_ascii_case(own)));
    if is_table && !errors.is_empty() {
        let cure = "`crtlab new --from TABLE` writes a first scenario for it";
        return Err(Fault::new(Place::file(path), "this is a table, not a scenario", cure)
            .of(FaultKind::Syntax)
            .into());
    }
    let faults = Faults::default();
    let mut last_line = None;
    let mut spans: Vec<_> =
        errors.iter().map(|e| (e.span().unwrap_or(0..0), e.message())).collect();
    spans.retain(|(span, message)| !is_accented_key(&source.text, span, message));
    spans.sort_by_key(|(span, _)| span.start);
    for (span, message) in spans.into_iter().take(200) {
        let line = line_around(&source.text, span.start);
        // One slip sets off several complaints along its line.
        if last_line.replace(line.start) != Some(line.start) {
            faults.add(syntax_fault(&source, span, line, message).of(FaultKind::Syntax));
        }
    }
    faults.check()?;
    let place = Place::file(path);
    let value = Reader { source: &source, offset: 0, faults: &faults }.table(table.get_ref());
    faults.finish(Some(Node { key: Key::new("scenario", place.clone()), place, value }))
}

/// TOML wants quotes around `olmütz` as a key. The parser reads it rightly without them.
fn is_accented_key(text: &str, span: &Range<usize>, message: &str) -> bool {
    let letters = &text[text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end)];
    message.contains("invalid unquoted key") && letters.chars().all(in_word)
}

fn syntax_fault(
    source: &Arc<SourceText>,
    span: Range<usize>,
    line: Range<usize>,
    message: &str,
) -> Fault {
    let text = &source.text[line.clone()];
    let code = text.split('#').next().unwrap_or(text);
    let at = |(start, found): (usize, &str)| {
        Place::Span(source.clone(), line.start + start..line.start + start + found.len())
    };
    if let Some(found) = code.match_indices(['“', '”', '„', '‘', '’', '«', '»']).next()
    {
        let cause = "curly quotes, as a word processor types them, are not TOML";
        return Fault::new(at(found), cause, "retype them as \"straight quotes\"");
    }
    if let Some(found) = code.match_indices(['\u{a0}', '\u{202f}', '\u{200b}', '\u{feff}']).next() {
        let cause = "there is a non-breaking or invisible space here";
        return Fault::new(at(found), cause, "retype it as an ordinary space");
    }
    let (key, value) = code.split_once('=').map_or((code, ""), |(k, v)| (k, v.trim()));
    let cure = if value.contains('\\') {
        "in TOML a \\ begins an escape: write a path with / between folders, or between 'single quotes'"
    } else if message.contains("duplicate") {
        "keep one of the two; each step needs [[steps]], with two brackets"
    } else if !key.is_ascii() {
        "put a key with signs or spaces in it between \"straight quotes\""
    } else if ["true", "false"].contains(&value.to_lowercase().as_str()) {
        "write true and false in lower case"
    } else if value.starts_with(|c: char| c.is_ascii_digit() || c == '−') {
        "write a number in plain digits, such as 1_000_000 or -2, and anything else in \"quotes\""
    } else {
        "a line is a [heading] or `key = value`, with text between \"straight quotes\""
    };
    let cause = format!("this is not valid TOML: {message}");
    Fault::new(Place::Span(source.clone(), span), cause, cure)
}

/// A command-line argument as a value. `flag` names it in faults.
pub fn argument(flag: &str, text: &str) -> Node {
    let source = SourceText { name: flag.to_owned(), text: text.to_owned(), has_lines: false };
    let place = Place::Span(Arc::new(source), 0..text.len());
    Node { key: Key::new(flag, place.clone()), place, value: Value::Text(text.into()) }
}

/// `KEY=VALUE` as an entry. The value is TOML if it can be, and otherwise plain text, since a
/// shell takes the quotes off.
pub fn assignment(flag: &str, text: &str) -> Result<Node, Error> {
    let source =
        Arc::new(SourceText { name: flag.to_owned(), text: text.to_owned(), has_lines: false });
    let place = |span| Place::Span(source.clone(), span);
    let Some((key, value)) = text.split_once('=') else {
        let cure = format!("write {flag} KEY=VALUE, such as forces.prussians.strength=15");
        return Err(Fault::new(place(0..text.len()), "there is no `=` here", cure).into());
    };
    let offset = text.len() - value.trim_start().len();
    let (key, value) = (Key::new(key.trim(), place(0..key.len())), value.trim());
    let faults = Faults::default();
    let plain = |value| Node { key: key.clone(), place: place(offset..text.len()), value };
    let node = match DeValue::parse(value) {
        Ok(parsed) => Reader { source: &source, offset, faults: &faults }.node(&key, &parsed),
        Err(_) if value.starts_with('[') && value.ends_with(']') && !value.contains(['{', '"']) => {
            let words = value[1..value.len() - 1].split(',').map(str::trim);
            plain(Value::List(Arc::new(
                words.map(|word| plain(Value::Text(word.into()))).collect(),
            )))
        }
        Err(_) => plain(Value::Text(value.into())),
    };
    faults.finish(Some(node))
}

struct Reader<'a> {
    source: &'a Arc<SourceText>,
    /// Where in the source the parsed text began.
    offset: usize,
    faults: &'a Faults,
}

impl Reader<'_> {
    fn place(&self, span: Range<usize>) -> Place {
        Place::Span(self.source.clone(), self.offset + span.start..self.offset + span.end)
    }

    fn table(&self, table: &DeTable) -> Value {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|(key, _)| key.span().start);
        let nodes = entries
            .into_iter()
            .map(|(key, value)| self.node(&Key::new(key.get_ref(), self.place(key.span())), value));
        Value::Table(Arc::new(nodes.collect()))
    }

    fn node(&self, key: &Arc<Key>, spanned: &Spanned<DeValue>) -> Node {
        let place = self.place(spanned.span());
        let value = match spanned.get_ref() {
            DeValue::String(text) => Value::Text(text.as_ref().into()),
            DeValue::Integer(number) => {
                let number = i64::from_str_radix(number.as_str(), number.radix()).map_err(|_| {
                    Fault::new(place.clone(), "this number is too large", "write a smaller one")
                });
                Value::Integer(self.faults.keep(number).unwrap_or(0))
            }
            // `1.000` is a thousand to some, so leave it to whoever knows what is wanted.
            DeValue::Float(number) if number.as_str().ends_with(".000") => {
                Value::Text(number.as_str().into())
            }
            DeValue::Float(number) => Value::Float(number.as_str().parse().unwrap_or(f64::NAN)),
            DeValue::Boolean(flag) => Value::Flag(*flag),
            DeValue::Datetime(date) => Value::Text(date.to_string().into()),
            DeValue::Array(items) => {
                Value::List(Arc::new(items.iter().map(|item| self.node(key, item)).collect()))
            }
            DeValue::Table(table) => self.table(table),
        };
        Node { key: key.clone(), place, value }
    }
}
