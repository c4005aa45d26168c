//! From a cell's text to what it does: a code, a pair such as `2r/1`, or several codes.

use super::results::{ALL, Effect, Effects, Meaning, Who};
use crate::table::clean;

const NOTHING: [&str; 7] = ["-", "--", "•", "·", "●", "∙", "."];
/// Like spaces, these may stand between codes.
const JOINERS: [char; 5] = [',', ';', '+', '&', '.'];

/// A code as it is compared.
pub fn spelling(text: &str) -> String {
    clean(text).replace(' ', "")
}

pub struct Code {
    pub spelling: String,
    pub meaning: Meaning,
}

/// The codes that are defined.
#[derive(Default)]
pub struct Legend {
    pub codes: Vec<Code>,
}

/// What was made of a cell, or of part of one.
#[derive(Clone, Default)]
pub struct Parsed {
    pub meaning: Meaning,
    /// Each code in it: its index in the legend, and how the cell spells it.
    pub codes: Vec<(usize, String)>,
}

impl Parsed {
    fn plain(effects: Effects) -> Parsed {
        Parsed { meaning: Meaning::plain(effects), codes: Vec::new() }
    }

    fn and(mut self, more: &Parsed) -> Parsed {
        self.codes.extend_from_slice(&more.codes);
        Parsed { meaning: self.meaning.and(&more.meaning), codes: self.codes }
    }
}

impl Legend {
    /// The code of that spelling; or else the only one that differs from it just by case.
    pub fn find(&self, text: &str) -> Option<usize> {
        let lower = |text: &'_ str| text.to_lowercase();
        self.codes.iter().position(|code| code.spelling == text).or_else(|| {
            let text = lower(text);
            let mut alike =
                (0..self.codes.len()).filter(|&at| lower(&self.codes[at].spelling) == text);
            alike.next().filter(|_| alike.next().is_none())
        })
    }

    fn code(&self, text: &str) -> Option<Parsed> {
        let at = self.find(text)?;
        Some(Parsed { meaning: self.codes[at].meaning.clone(), codes: vec![(at, text.into())] })
    }

    /// `None` if some of the cell is undefined.
    pub fn read(&self, cell: &str) -> Option<Parsed> {
        let text = cell.replace(' ', "");
        (self.code(&text))
            .or_else(|| NOTHING.contains(&&*text).then(Parsed::default))
            .or_else(|| pair(&text, &['/', '-']))
            .or_else(|| self.split(cell))
            .or_else(|| self.halves(cell))
    }

    /// The cell as codes, each the longest that lets the rest be read. A number is never cut in
    /// two, so that `12` is not taken for `1` and `2`.
    fn split(&self, cell: &str) -> Option<Parsed> {
        let cuts = cuts(cell);
        // What is made of the cell from each cut on.
        let mut rests: Vec<Option<Parsed>> = vec![None; cuts.len()];
        *rests.last_mut()? = Some(Parsed::default());
        for (start, &from) in cuts.iter().enumerate().rev().skip(1) {
            let begins_word = cell[..from].chars().next_back().is_none_or(|c| !c.is_alphanumeric());
            let longest = |read: &dyn Fn(&str) -> Option<Parsed>| {
                (start + 1..cuts.len()).rev().find_map(|end| {
                    let rest = rests[end].as_ref()?;
                    Some(read(&cell[from..cuts[end]].replace(' ', ""))?.and(rest))
                })
            };
            let is_gap = |text: &str| text.chars().all(|c| JOINERS.contains(&c));
            let is_whole_pair = |text: &str| !text.starts_with('/') && !text.ends_with('/');
            rests[start] = longest(&|text| self.code(text))
                .or_else(|| {
                    longest(&|text| {
                        pair(text, &['/']).filter(|_| begins_word && is_whole_pair(text))
                    })
                })
                .or_else(|| longest(&|text| is_gap(text).then(Parsed::default)));
        }
        rests.swap_remove(0)
    }

    /// A pair with codes in it, such as `A1/DR`, where each half falls on its own side alone.
    fn halves(&self, cell: &str) -> Option<Parsed> {
        let (attacker, defender) = cell.split_once('/')?;
        let read = |text: &str, who| {
            (half(&text.replace(' ', ""), who).map(Parsed::plain))
                .or_else(|| self.split(text).filter(|reading| reading.meaning.is_all_on(who)))
        };
        Some(read(attacker, Who::Attacker)?.and(&read(defender, Who::Defender)?))
    }

    /// What a cell that cannot be read needs defined, each with the word that it is part of.
    pub fn undefined<'a>(&self, cell: &'a str) -> Vec<(&'a str, &'a str)> {
        let words: Vec<&str> = cell.split([' ', ',', ';']).filter(|w| !w.is_empty()).collect();
        let is_long = |word: &&str| word.chars().filter(|c| c.is_alphabetic()).count() > 3;
        let unknown = words.iter().filter(|word| self.read(word).is_none());
        let parts: Vec<_> = unknown.map(|&word| (self.unknown_end(word), word)).collect();
        let is_phrase = parts.len() > 1 && words.iter().any(is_long);
        let is_pair = words.contains(&"/") || parts.iter().any(|(part, _)| part.contains('/'));
        if parts.is_empty() || is_phrase || is_pair { vec![(cell, cell)] } else { parts }
    }

    /// What is left of a word after the codes that it begins with. One letter is likelier to be
    /// the start of another code than a code with something added.
    fn unknown_end<'a>(&self, word: &'a str) -> &'a str {
        let is_known =
            |&at: &usize| word[..at].chars().count() > 1 && self.split(&word[..at]).is_some();
        &word[cuts(word).into_iter().rfind(is_known).unwrap_or(0)..]
    }
}

/// Each place where a code may begin or end.
fn cuts(text: &str) -> Vec<usize> {
    let digit = |c: char| c.is_ascii_digit();
    let places = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    places.filter(|&at| !(text[..at].ends_with(digit) && text[at..].starts_with(digit))).collect()
}

/// The attacker's loss, then the defender's, with one of `marks` between them.
fn pair(text: &str, marks: &[char]) -> Option<Parsed> {
    text.match_indices(marks).find_map(|(at, mark)| {
        let (attacker, defender) = (&text[..at], &text[at + 1..]);
        // `-1` is a number, and no pair.
        if mark == "-" && (attacker.is_empty() || defender.is_empty()) {
            return None;
        }
        let effects = [half(attacker, Who::Attacker)?, half(defender, Who::Defender)?];
        Some(Parsed::plain(effects.concat()))
    })
}

/// One side of a pair: `2`, `-`, `E`, `1r`, `r2`.
fn half(text: &str, who: Who) -> Option<Effects> {
    let number =
        |text: &str| text.parse::<u16>().ok().filter(|_| !text.starts_with('+')).map(i64::from);
    let (loss, retreat) = match text.split_once(['r', 'R']) {
        Some((loss, "")) => (loss, Some(1)),
        Some((loss, hexes)) => (loss, Some(number(hexes)?)),
        None => (text, None),
    };
    let loss = match loss {
        "E" | "e" => Some(ALL),
        _ if loss.is_empty() || NOTHING.contains(&loss) => None,
        _ => Some(Effect::Loses(number(loss)?)),
    };
    Some(
        loss.into_iter().chain(retreat.map(Effect::Retreats)).map(|effect| (who, effect)).collect(),
    )
}
