//! Cells that can be read, but perhaps not as they are meant.

use std::collections::BTreeSet;

use super::{Readings, Review};
use crate::games::crt::cells::{Chunk, Reader, Reading, chunks, has_few_slashes, is_half_of};
use crate::games::crt::results::{Effect, Who};

impl Review<'_> {
    /// `is_strict`: what is surely misread is an error.
    pub(super) fn doubts(&mut self, read: &Readings, reader: &Reader, is_strict: bool) {
        self.either_side(read, reader, is_strict);
        self.slash_order(read, reader);
        self.spellings(read, reader);
        self.trailing_retreats(read, reader);
        self.lone_slashes(read, reader);
    }

    /// A code for one side that is printed on both sides of the slash is not for one side.
    fn either_side(&mut self, read: &Readings, reader: &Reader, is_error: bool) {
        for (cell, code) in on_both_sides(read) {
            let code = &reader.legend.codes[code].spelling;
            let cause = format!(
                "`{code}` is defined for one side, but {} prints it on both sides of the slash, \
                 as in `{cell}`",
                self.name
            );
            self.tell(
                is_error,
                "table",
                cause,
                "define it with `own`, `own_retreats` or `own_becomes`",
            );
        }
    }

    fn slash_order(&mut self, read: &Readings, reader: &Reader) {
        let is_turned = |own: &Reading| {
            (0..2).any(|at| own.leads[at].is_some_and(|(_, who)| who != reader.order[at]))
        };
        let turned = read.iter().find(|(_, reading)| is_turned(reading));
        let by_slash = read.iter().find(|(_, reading)| reading.goes_by_slash);
        if let Some(((turned, _), (by_slash, _))) =
            turned.zip(by_slash).filter(|_| self.settings.node("sides").is_none())
        {
            let cause = format!(
                "in {}, `{turned}` has the defender first, but `{by_slash}` is read with the \
                 attacker first",
                self.name
            );
            self.warn(
                cause,
                format!(
                    "if the defender always comes first, write {}",
                    self.settings.other_order()
                ),
            );
        }
    }

    /// A slash is not always between two sides.
    fn lone_slashes(&mut self, read: &Readings, reader: &Reader) {
        let texts: Vec<&str> = read.iter().map(|&(text, _)| text).collect();
        let is_doubtful = |(text, reading): &&(&str, Reading)| {
            reading.goes_by_slash
                && (is_half_of(text)
                    || reader.is_fire
                        && text.contains('/')
                        && (*text == "1/2"
                            && texts.iter().filter(|own| own.contains('/')).count() == 1
                            || has_few_slashes(&texts)))
        };
        if let Some((cell, _)) = read.iter().find(is_doubtful) {
            let cause = format!("in {}, `{cell}` is read as a result for each side", self.name);
            let cure = format!(
                "if it is a half, or one code, define it whole under [results], as `{cell:?} = \
                 {{ ... }}`"
            );
            self.warn(cause, cure);
        }
    }

    fn spellings(&mut self, read: &Readings, reader: &Reader) {
        let used = Vec::from_iter(BTreeSet::from_iter(read.iter().flat_map(|(_, own)| &own.codes)));
        for pair in used.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
            let (one, other) = (&pair[0].1, &pair[1].1);
            let cause =
                format!("{} has both `{one}` and `{other}`, which are read as one code", self.name);
            self.warn(cause, "if they are two, define each under [results]");
        }
        let is_passed_over = |chunk: &Chunk| {
            let at = reader
                .legend
                .find(&chunk.code)
                .filter(|_| chunk.code.starts_with(['r', 'R', 'e', 'E']));
            chunk.is_beside_slash && at.is_some_and(|at| used.iter().all(|own| own.0 != at))
        };
        let mut pairs = read.iter().filter(|(_, reading)| reading.codes.is_empty());
        if let Some((cell, chunk)) =
            pairs.find_map(|(cell, _)| Some((cell, chunks(cell).into_iter().find(is_passed_over)?)))
        {
            let cause = format!(
                "`{cell}` in {} is read as a plain pair, without your definition of `{}`",
                self.name, chunk.code
            );
            self.warn(
                cause,
                "for it to apply on either side of a slash, define it with `own` or `own_retreats`",
            );
        }
    }

    /// The `r2` of `A1r2` and `D1r2` is likelier to belong to the code before it than to one side.
    fn trailing_retreats(&mut self, read: &Readings, reader: &Reader) {
        let meaning = |at: usize| &reader.legend.codes[at].meaning;
        let is_stray = |(cell, pair): &(&str, &[(usize, String)])| {
            let (before, code) = (meaning(pair[0].0).only_side(), meaning(pair[1].0));
            let sides = [before, code.only_side()];
            code.effects().all(|(_, effect)| matches!(effect, Effect::Retreats(_)))
                && sides.contains(&Some(Who::Attacker))
                && sides.contains(&Some(Who::Defender))
                && cell.contains(&[&*pair[0].1, &pair[1].1].concat())
                && !pair[1].1.starts_with(['a', 'A', 'd', 'D'])
        };
        let mut pairs =
            read.iter().flat_map(|(cell, own)| own.codes.windows(2).map(|pair| (*cell, pair)));
        if let Some((cell, [(_, before), (_, code)])) = pairs.find(is_stray) {
            let cause = format!(
                "in {}, `{cell}` is read as `{before}` for one side and `{code}` for the other",
                self.name
            );
            self.warn(
                cause,
                format!("if `{code}` is for the side just named, define it with `own_retreats`"),
            );
        }
    }
}

/// Each code for one side that stands before a slash in one cell, and alone after it in another;
/// or the other way about. With it, such a cell.
pub fn on_both_sides<'a>(read: &Readings<'a>) -> Vec<(&'a str, usize)> {
    let mut found: Vec<(&str, usize)> = Vec::new();
    for (cell, reading) in read {
        for place in (0..2).filter(|place| reading.leads[1 - place].is_none()) {
            let across = |lead| read.iter().any(|(_, other)| other.leads[1 - place] == Some(lead));
            let code = reading.leads[place].filter(|&lead| across(lead)).map(|(code, _)| code);
            found.extend(
                code.filter(|code| found.iter().all(|own| own.1 != *code))
                    .map(|code| (*cell, code)),
            );
        }
    }
    found
}
