//! From a cell's text to what it does: a code, a pair such as `2r/1`, or several codes.

mod codes;
mod split;

pub use codes::{Chunk, chunks, has_few_slashes, is_half_of};

use super::legend::Legend;
use super::results::{Effect, Meaning, Who};
use crate::table::{fraction, is_dash};
use split::{Piece, Pieces};

pub struct Reader<'a> {
    pub legend: &'a Legend,
    /// Whose result is printed before the slash, and whose after it.
    pub order: [Who; 2],
    /// What names no side falls on the target.
    pub is_fire: bool,
}

/// What was made of a cell.
#[derive(Clone, Default)]
pub struct Reading {
    pub meaning: Meaning,
    /// Each code in it: its index in the legend, and how the cell spells it.
    pub codes: Vec<(usize, String)>,
    /// The code that begins each side of its slash, where that code has a side of its own.
    pub leads: [Option<(usize, Who)>; 2],
    /// Something in it has its side from the slash alone.
    pub goes_by_slash: bool,
}

/// Why a cell cannot be read.
pub enum Flaw {
    Undefined,
    /// This code has `own`, and nothing says whose.
    NoSide(String),
    /// This code is printed where the other side's result goes, across from a number or an `own`.
    OutOfPlace(String),
    /// The two sides of its slash are not one for each side.
    NoPair,
}

pub fn order(defender_first: bool) -> [Who; 2] {
    if defender_first { [Who::Defender, Who::Attacker] } else { [Who::Attacker, Who::Defender] }
}

impl Reader<'_> {
    pub fn read(&self, cell: &str) -> Result<Reading, Flaw> {
        let text = cell.replace(' ', "");
        let is_spaced = has_two_numbers(cell);
        // `1 1/2` is a loss and a half.
        let mixed = || {
            let loss = fraction(cell).filter(|_| is_spaced && self.is_fire)?;
            Some(vec![Piece::Plain(Meaning::plain(vec![(Who::Own, Effect::Loses(loss))]))])
        };
        let whole = (self.code(&text))
            .or_else(mixed)
            .or_else(|| is_dash(&text).then(Vec::new))
            .or_else(|| self.pair(&text, &['/', '-']).filter(|_| !is_spaced))
            .or_else(|| self.split(cell));
        let flaw = match whole.map(|pieces| self.sided(pieces)) {
            Some(Ok(reading)) => return Ok(reading),
            Some(Err(flaw)) => flaw,
            None => Flaw::Undefined,
        };
        if is_spaced {
            return Err(flaw);
        }
        if let Some(halves) = halves(cell) {
            let [Some(first), Some(second)] = halves.map(|text| self.half(text)) else {
                return Err(flaw);
            };
            return self.paired([first, second]);
        }
        let is_number = |text: &str| text.trim_start_matches('.').starts_with(char::is_numeric);
        let lone = self.marked(cell, is_number).filter(|_| self.is_fire);
        self.sided(lone.ok_or(flaw)?)
    }

    fn meaning<'a>(&'a self, piece: &'a Piece) -> Option<&'a Meaning> {
        match piece {
            Piece::Half(_) => None,
            Piece::Code(at, _) => Some(&self.legend.codes[*at].meaning),
            Piece::Plain(meaning) => Some(meaning),
        }
    }

    /// Gives each `own` the side of the code before it; or else that of its half, or the target's.
    fn sided(&self, pieces: Pieces) -> Result<Reading, Flaw> {
        let is_lone = !pieces.iter().any(|piece| matches!(piece, Piece::Half(_)));
        let target = (self.is_fire && is_lone).then_some(Who::Defender);
        let (mut reading, mut half, mut before) = (Reading::default(), None, None);
        for piece in pieces {
            let Some(meaning) = self.meaning(&piece) else {
                (half, before) =
                    (if let Piece::Half(who) = piece { Some(who) } else { None }, None);
                continue;
            };
            let code =
                if let Piece::Code(at, text) = &piece { Some((*at, text.clone())) } else { None };
            let mut meaning = meaning.clone();
            if meaning.has_own() {
                reading.goes_by_slash |= before.is_none() && half.is_some();
                let owner = before.or(half).or(target);
                let flaw = || Flaw::NoSide(code.clone().unwrap_or_default().1);
                meaning = meaning.owned_by(owner.ok_or_else(flaw)?);
            }
            if meaning.effects().next().is_some() {
                before = meaning.only_side();
            }
            reading.meaning.add(meaning);
            reading.codes.extend(code);
        }
        Ok(reading)
    }

    /// Codes with sides of their own may stand in either order, but one for each side.
    fn paired(&self, halves: [Pieces; 2]) -> Result<Reading, Flaw> {
        let acts =
            |piece: &&Piece| self.meaning(piece).is_some_and(|own| own.effects().next().is_some());
        let lead = |half: &Pieces| {
            let first = half.iter().find(|piece| acts(piece) || matches!(piece, Piece::Plain(_)));
            let Some(&Piece::Code(at, _)) = first else { return Ok(None) };
            match self.legend.codes[at].meaning.only_side() {
                _ if self.legend.codes[at].meaning.has_own() => Ok(None),
                Some(who @ (Who::Attacker | Who::Defender)) => Ok(Some((at, who))),
                _ => Err(Flaw::NoPair),
            }
        };
        let leads = [lead(&halves[0])?, lead(&halves[1])?];
        for (place, (at, who)) in (0..2).filter_map(|place| Some((place, leads[place]?))) {
            match leads[1 - place] {
                Some((_, across)) if across == who => return Err(Flaw::NoPair),
                None if who != self.order[place]
                    && halves[1 - place].iter().any(|own| acts(&own)) =>
                {
                    return Err(Flaw::OutOfPlace(self.legend.codes[at].spelling.clone()));
                }
                _ => {}
            }
        }
        let [first, second] = halves;
        let [before, after] = self.order.map(|who| vec![Piece::Half(who)]);
        Ok(Reading { leads, ..self.sided([before, first, after, second].concat())? })
    }

    /// What a cell that cannot be read needs defined.
    pub fn undefined(&self, cell: &str) -> Vec<Chunk> {
        let is_known = |chunk: &Chunk| {
            let is_plain = self.plain(&chunk.code, |_| false).is_some();
            let is_number = chunk.code.trim_start_matches('.').starts_with(char::is_numeric);
            self.split(&chunk.code).is_some()
                || is_plain && chunk.opens && (chunk.is_beside_slash || self.is_fire && is_number)
        };
        let mut unknown: Vec<Chunk> =
            chunks(cell).into_iter().filter(|own| !is_known(own)).collect();
        for chunk in unknown.iter_mut().filter(|chunk| !chunk.code.contains(' ')) {
            // One letter is likelier to begin another code than to be a code with something added.
            let code = &chunk.code;
            let begins = |&at: &usize| {
                code[..at].chars().count() > 1
                    && code[..at].ends_with(char::is_alphanumeric)
                    && self.split(&code[..at]).is_some()
            };
            chunk.code = code[split::cuts(code).into_iter().rfind(begins).unwrap_or(0)..].into();
        }
        if unknown.is_empty() { vec![Chunk::whole(cell)] } else { unknown }
    }
}

/// Whether only a space parts two digits, which must not be taken for one number.
fn has_two_numbers(text: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    text.match_indices(' ')
        .any(|(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit))
}

/// The two sides of a cell's slash; or of its dash, if that has a number on each side.
fn halves(cell: &str) -> Option<[&str; 2]> {
    let has_number =
        |text: &str| text.trim_start_matches(['*', '†', ' ']).starts_with(char::is_numeric);
    let by_dash = || cell.split_once('-').filter(|(a, b)| has_number(a) && has_number(b));
    cell.split_once('/').or_else(by_dash).map(Into::into)
}
