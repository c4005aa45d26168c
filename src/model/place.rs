//! Where a fault is, and how that is shown.

use std::fmt;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::words::printable;

/// A named text that faults can point into.
#[derive(Debug)]
pub struct SourceText {
    pub name: String,
    pub text: String,
    /// False for a command-line argument, where a line number would mean nothing.
    pub has_lines: bool,
}

#[derive(Clone, Debug, Default)]
pub enum Place {
    #[default]
    Nowhere,
    /// A file or a sheet. `spot` follows its name, as in `my.csv, cell E7`; `cell` is that row
    /// and column, from 0.
    File { name: String, spot: String, cell: Option<(u32, u32)> },
    /// Bytes of a text.
    Span(Arc<SourceText>, Range<usize>),
}

impl Place {
    pub fn file(name: impl AsRef<Path>) -> Place {
        Place::spot(name, String::new(), None)
    }

    pub fn spot(name: impl AsRef<Path>, spot: String, cell: Option<(u32, u32)>) -> Place {
        Place::File { name: name.as_ref().display().to_string(), spot, cell }
    }

    /// Narrows a span that holds `text` to `part` of that text. A span that spells the text
    /// with escapes stays whole.
    pub fn within(&self, text: &str, part: Range<usize>) -> Place {
        if let Place::Span(source, span) = self
            && let Some(offset) = source.text.get(span.clone()).and_then(|s| s.find(text))
        {
            let start = span.start + offset;
            return Place::Span(source.clone(), start + part.start..start + part.end);
        }
        self.clone()
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Place::Nowhere => None,
            Place::File { name, .. } => Some(name),
            Place::Span(source, _) => Some(&source.name),
        }
    }

    pub(super) fn start(&self) -> Option<usize> {
        if let Place::Span(_, span) = self { Some(span.start) } else { None }
    }

    /// Whether `other` begins within this span of the same text.
    pub fn holds(&self, other: &Place) -> bool {
        matches!(self, Place::Span(_, span) if self.name() == other.name() && other.start().is_some_and(|at| span.contains(&at)))
    }

    pub fn identity(&self) -> (String, Option<usize>) {
        let spot = if let Place::File { spot, .. } = self { spot } else { "" };
        ([self.name().unwrap_or_default(), spot].concat(), self.start())
    }

    /// The line or row, and the column, from 1.
    pub fn position(&self) -> Option<(usize, usize)> {
        match self {
            Place::File { cell, .. } => cell.map(|(r, c)| (r as usize + 1, c as usize + 1)),
            Place::Span(source, span) if source.has_lines => {
                let before = &source.text[..source.text.floor_char_boundary(span.start)];
                let column = before.chars().rev().take_while(|&c| c != '\n').count();
                Some((before.matches('\n').count() + 1, column + 1))
            }
            _ => None,
        }
    }
}

/// The line of `text` that holds the byte `at`.
pub fn line_around(text: &str, at: usize) -> Range<usize> {
    let at = text.floor_char_boundary(at);
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    start..text[at..].find('\n').map_or(text.len(), |length| at + length)
}

/// Each of its lines comes after a line break, to follow a fault's cause.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (source, span) = match self {
            Place::Nowhere => return Ok(()),
            Place::File { name, spot, .. } => {
                return write!(f, "\n  --> {}{}", printable(name), printable(spot));
            }
            Place::Span(source, span) => (source, span),
        };
        write!(f, "\n  --> {}", printable(&source.name))?;
        let position = self.position();
        if let Some((line, column)) = position {
            write!(f, ":{line}:{column}")?;
        }
        let (text, line) = (&source.text, line_around(&source.text, span.start));
        let start = text.floor_char_boundary(span.start);
        let end = text.floor_char_boundary(span.end.clamp(start, line.end));
        let parts = [line.start..start, start..end, end..line.end].map(|p| printable(&text[p]));
        let marked = parts[0].len()..parts[0].len() + parts[1].len();
        let snippet = Snippet::source(parts.concat())
            .line_start(position.map_or(1, |(line, _)| line))
            .line_numbering(position.is_some())
            .annotation(AnnotationKind::Primary.span(marked));
        let group = Group::with_level(Level::ERROR).element(snippet);
        let drawn = Renderer::plain().render(&[group]);
        // The first line is only a margin.
        drawn.lines().skip(1).try_for_each(|line| write!(f, "\n  {line}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_shows_its_line_and_underlines_the_word() {
        let text = "a = 1\nwhen = \"é and x\"\n".to_owned();
        let source = Arc::new(SourceText { name: "s.toml".into(), text, has_lines: true });
        let place = Place::Span(source, 13..23).within("é and x", 7..8);
        let expected = "\n  --> s.toml:2:15\n  2 | when = \"é and x\"\n    |               ^";
        assert_eq!(place.to_string(), expected);
    }
}
