//! Cuts a cell's text into pieces: defined codes, and the losses that need no definition.

use super::{Reader, has_two_numbers};
use crate::games::crt::results::{ALL, Effect, Meaning, Who, printed_loss};
use crate::table::is_dash;

/// Like spaces, these may stand between codes.
const JOINERS: [char; 5] = [',', ';', '+', '&', '.'];

#[derive(Clone)]
pub enum Piece {
    /// What follows is printed on this side of a slash.
    Half(Who),
    /// Its index in the legend, and how the cell spells it.
    Code(usize, String),
    /// A loss or a retreat of [`Who::Own`], or a dash.
    Plain(Meaning),
}

pub type Pieces = Vec<Piece>;

impl Reader<'_> {
    pub(super) fn code(&self, text: &str) -> Option<Pieces> {
        Some(vec![Piece::Code(self.legend.find(text)?, text.into())])
    }

    /// Two plain halves, with one of `marks` between them.
    pub(super) fn pair(&self, text: &str, marks: &[char]) -> Option<Pieces> {
        text.match_indices(marks).find_map(|(at, mark)| {
            let halves = [&text[..at], &text[at + 1..]];
            // `-1` is a number, and no pair.
            if mark == "-" && halves.contains(&"") {
                return None;
            }
            let [first, second] = halves.map(|half| self.plain(half, Meaning::has_own));
            Some(vec![Piece::Half(self.order[0]), first?, Piece::Half(self.order[1]), second?])
        })
    }

    /// One side of a pair: `2`, `-`, `E`, `1r`, `r2`. It gives way to a code of the same letters
    /// that `wins`.
    pub(super) fn plain(&self, text: &str, wins: fn(&Meaning) -> bool) -> Option<Piece> {
        let (loss, retreat) = text.split_at(text.find(['r', 'R']).unwrap_or(text.len()));
        let is_defined = |text: &str| self.legend.meaning(text).is_some_and(wins);
        let is_own = |text: &str| self.legend.meaning(text).is_some_and(Meaning::has_own);
        let loss = match loss {
            _ if is_own(text) || is_own(loss) || is_defined(retreat) => return None,
            "E" | "e" => Some((!is_defined(loss)).then_some(ALL)?),
            _ if loss.is_empty() || is_dash(loss) => None,
            _ => Some(printed_loss(loss)?),
        };
        let hexes = match retreat.get(1..) {
            None => None,
            Some("") => Some(1),
            Some(hexes) => Some(hexes.parse::<u16>().ok().filter(|_| !hexes.starts_with('+'))?),
        };
        let effects = loss.into_iter().chain(hexes.map(|hexes| Effect::Retreats(hexes.into())));
        Some(Piece::Plain(Meaning::plain(effects.map(|effect| (Who::Own, effect)).collect())))
    }

    /// The text as codes and whole pairs, each the longest that lets the rest be read.
    pub(super) fn split(&self, cell: &str) -> Option<Pieces> {
        let cuts = cuts(cell);
        // What is made of the cell from each cut on.
        let mut rests: Vec<Option<Pieces>> = vec![None; cuts.len()];
        *rests.last_mut()? = Some(Vec::new());
        for (start, &from) in cuts.iter().enumerate().rev().skip(1) {
            let begins_word = cell[..from].chars().next_back().is_none_or(|c| !c.is_alphanumeric());
            let longest = |read: &dyn Fn(&str) -> Option<Pieces>| {
                (start + 1..cuts.len()).rev().find_map(|end| {
                    let rest = rests[end].as_ref()?;
                    Some([&read(&cell[from..cuts[end]])?[..], rest].concat())
                })
            };
            let is_gap = |text: &str| text.chars().all(|c| c == ' ' || JOINERS.contains(&c));
            let is_pair = |text: &str| {
                begins_word
                    && !text.trim().starts_with('/')
                    && !text.trim().ends_with('/')
                    && !has_two_numbers(text)
            };
            rests[start] = longest(&|text| self.code(&text.replace(' ', "")))
                .or_else(|| {
                    longest(&|text| {
                        is_pair(text).then(|| self.pair(&text.replace(' ', ""), &['/']))?
                    })
                })
                .or_else(|| longest(&|text| is_gap(text).then(Vec::new)));
        }
        rests.swap_remove(0)
    }

    /// One side of a slash: a plain result, codes, or both.
    pub(super) fn half(&self, text: &str) -> Option<Pieces> {
        let text = text.trim();
        // A lone `1` may be defined as the defender's loss, which does not hold beside a slash.
        let is_number = |piece: &Piece| {
            matches!(piece, Piece::Code(at, text)
            if printed_loss(text).is_some() && !self.legend.codes[*at].meaning.has_own())
        };
        (self.plain(&text.replace(' ', ""), Meaning::has_own).map(|piece| vec![piece]))
            .or_else(|| self.split(text).filter(|pieces| !pieces.iter().any(is_number)))
            .or_else(|| self.marked(text, |_| true))
            .or_else(|| self.split(text))
    }

    /// A plain result that `fits`, with signs before it or codes after: `2*`, `†1`, `1D`.
    pub(super) fn marked(&self, text: &str, fits: fn(&str) -> bool) -> Option<Pieces> {
        let cuts = cuts(text);
        let mut starts = cuts.iter().take_while(|&&at| !text[..at].contains(char::is_alphanumeric));
        starts.find_map(|&from| {
            cuts.iter().rev().take_while(|&&to| to > from).find_map(|&to| {
                let (plain, rest) = (&text[from..to], &text[to..]);
                let ends_word = !rest.starts_with(char::is_alphanumeric)
                    || plain.ends_with(|c: char| c.is_numeric() || c == ' ');
                let plain = plain.replace(' ', "");
                let is_sound = ends_word && !plain.is_empty() && fits(&plain);
                let piece = self.plain(&plain, |_| true).filter(|_| is_sound)?;
                Some([vec![piece], self.split(&text[..from])?, self.split(rest)?].concat())
            })
        })
    }
}

/// Each place where a code may begin or end. A number is never cut in two, so that `12` is not
/// taken for `1` and `2`, nor `1.5` for `1` and `5`.
pub fn cuts(text: &str) -> Vec<usize> {
    let is_inside = |at: usize| {
        let (before, after) = text.split_at(at);
        let numeric = char::is_numeric;
        before.ends_with(numeric) && after.strip_prefix('.').unwrap_or(after).starts_with(numeric)
            || before.ends_with('.')
                && after.starts_with(numeric)
                && !before[..at - 1].ends_with(char::is_alphabetic)
    };
    let places = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    places.filter(|&at| !is_inside(at)).collect()
}
