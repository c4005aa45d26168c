//! Checks that a table, its dice and its codes fit one another.

mod doubts;

pub use doubts::on_both_sides;

use std::collections::BTreeSet;

use crate::games::crt::cells::{Chunk, Flaw, Reader, Reading};
use crate::games::crt::column::Measure;
use crate::games::crt::conventions::guess;
use crate::games::crt::dice::Dice;
use crate::games::crt::results::{Meaning, printed_loss};
use crate::games::crt::switches::Settings;
use crate::games::crt::table::{Cure, Misfit, ResultsTable};
use crate::model::{Builder, listed};
use crate::scenario::Checked;

pub struct Review<'a> {
    pub settings: Settings<'a>,
    /// The table, as the scenario names it.
    pub name: &'a str,
    pub plan: &'a mut Builder,
}

/// Each cell that could be read.
type Readings<'a> = [(&'a str, Reading)];

impl Review<'_> {
    fn tell(&mut self, is_error: bool, key: &str, cause: String, cure: impl Into<String>) {
        let fault = self.settings.fault(key, cause, cure);
        if is_error {
            self.settings.setup.faults.add(fault)
        } else {
            self.plan.plan.warnings.push(fault)
        }
    }

    fn warn(&mut self, cause: String, cure: impl Into<String>) {
        self.tell(false, "table", cause, cure);
    }

    pub fn blanks(&self, table: &ResultsTable) {
        if !self.settings.is("blank", "no-effect") {
            let fault = table.blank_cells(&self.settings.under("blank"));
            fault.into_iter().for_each(|fault| self.settings.setup.faults.add(fault));
        }
    }

    pub fn dice(&mut self, table: &ResultsTable, dice: Dice) {
        let is_given = self.settings.node("dice").is_some();
        let Some(Misfit { is_error, cause, cure }) = table.misfit(dice, is_given) else { return };
        let (under, rolls) = (self.settings.under("dice"), table.rolls());
        let cure = match cure {
            Cure::Use(likely) => {
                format!("if the table is for {likely}, write `dice = \"{likely}\"`{under}")
            }
            Cure::Confirm(likely) if likely == dice || is_error => {
                format!(
                    "name the dice that the game's rules give, such as `dice = \"{likely}\"`{under}"
                )
            }
            Cure::Confirm(likely) => format!(
                "if the table is for {likely}, write `dice = \"{likely}\"`{under}; if the game \
                 does roll {dice}, confirm it with `dice = \"{dice}\"`"
            ),
            Cure::MendRows => {
                let likely = Some(table.guessed_dice()).filter(|&likely| likely != dice);
                let such = likely
                    .map_or(String::new(), |likely| format!(", such as `dice = \"{likely}\"`"));
                format!(
                    "name the dice that the game's rules give{such}{under}; if they are {dice}, \
                     add the row, or \
         head the outer rows `{} or less` and `{}+`",
                    rolls.from, rolls.to
                )
            }
            Cure::WriteRanges => {
                "if its cells are the rolls that are needed, head them with results, and \
    write each as a range, or as `22+`; if not, give it a row for each roll"
                    .into()
            }
            Cure::Turn => "if it is on its side, turn it so that each roll is a row".into(),
        };
        self.tell(is_error, "dice", format!("in {}, {cause}", self.name), cure);
    }

    /// What each of `texts` does; and the codes in them, if all could be read.
    pub fn cells(
        &mut self,
        table: &ResultsTable,
        texts: &[&str],
        reader: &Reader,
    ) -> (Vec<(String, Meaning)>, Option<BTreeSet<String>>) {
        let (mut cells, mut read, mut flaws) = (Vec::new(), Vec::new(), Vec::new());
        for &text in texts {
            let reading = reader.read(text);
            let meaning = reading.as_ref().map_or(Meaning::UNKNOWN, |own| own.meaning.clone());
            cells.push((text.to_owned(), meaning));
            match reading {
                Ok(reading) => read.push((text, reading)),
                Err(flaw) => flaws.push((text, flaw)),
            }
        }
        let is_strict = self.settings.setup.variant.word("undefined") == "error";
        if is_strict {
            self.undefined(table, &flaws, reader);
            self.misread(&flaws);
        }
        self.doubts(&read, reader, is_strict);
        let codes = read.iter().flat_map(|(_, reading)| &reading.codes);
        let codes = BTreeSet::from_iter(codes.map(|&(at, _)| at));
        let codes = || codes.iter().map(|&at| &reader.legend.codes[at]);
        let open = codes().filter(|code| code.meaning.is_unknown);
        let open: Vec<String> = open.map(|code| format!("`{}`", code.written)).collect();
        if !open.is_empty() {
            let cause =
                format!("losses and retreats leave out what is still \"?\": {}", listed(&open));
            self.warn(cause, "say under [results] what each does, or `{}` for nothing");
        }
        (cells, flaws.is_empty().then(|| codes().map(|code| code.spelling.clone()).collect()))
    }

    /// One fault for all the undefined codes.
    fn undefined(&mut self, table: &ResultsTable, flaws: &[(&str, Flaw)], reader: &Reader) {
        let cells = flaws.iter().filter(|(_, flaw)| matches!(flaw, Flaw::Undefined));
        let mut codes: Vec<Chunk> = cells.flat_map(|(cell, _)| reader.undefined(cell)).collect();
        codes.sort_by(|a, b| (&a.code, &a.word).cmp(&(&b.code, &b.word)));
        codes.dedup_by(|a, b| a.code == b.code);
        let Some(first) = codes.first() else { return };
        let name = |Chunk { code, word, .. }: &Chunk| match code == word {
            true => format!("`{code}`"),
            false => format!("`{code}` (in `{word}`)"),
        };
        let names: Vec<String> = codes.iter().map(name).collect();
        let guessed = codes.iter().find_map(|chunk| Some((chunk, guess(chunk, reader.is_fire)?)));
        let mut cure = match guessed {
            Some((chunk, guess)) => format!(
                "say under [results] what the game's rules make of each. Many have `{:?} = {guess}`",
                chunk.code
            ),
            None => format!(
                "say under [results] what the game's rules make of each, as `{:?} = {{ ... }}` \
                 with keys such as `attacker`, `defender` and `defender_retreats`",
                first.code
            ),
        };
        if codes.iter().any(|chunk| chunk.is_beside_slash || !chunk.opens) {
            cure += ". A code that may fall on either side takes `own` or `own_retreats`";
        }
        if !reader.is_fire
            && table.usual().scale(Measure::Strength).is_some()
            && codes.iter().any(|own| printed_loss(&own.code).is_some())
        {
            cure += ". On a fire table, which `columns = \"strength\"` makes it, numbers need \
                no definition";
        }
        cure += ". `crtlab new --from TABLE` writes a line for each code";
        self.tell(
            true,
            "table",
            format!("undefined codes in {}: {}", self.name, names.join(", ")),
            cure,
        );
    }

    /// The first cell with each other flaw.
    fn misread(&mut self, flaws: &[(&str, Flaw)]) {
        let mut told = Vec::new();
        for (cell, flaw) in flaws {
            let whole = format!("define the whole cell, as `{cell:?} = {{ ... }}`");
            let (cause, cure) = match flaw {
                _ if told.contains(&std::mem::discriminant(flaw)) => continue,
                Flaw::Undefined => continue,
                Flaw::NoSide(code) => (
                    format!(
                        "`{code}` is defined with `own`, but nothing in `{cell}` says whose it is"
                    ),
                    whole,
                ),
                Flaw::OutOfPlace(code) => (
                    format!("in `{cell}`, `{code}` is printed where the other side's result goes"),
                    format!(
                        "if `{code}` falls on whichever side of the slash it is printed on, \
                         define it with `own`; if the table's sides are the other way round, \
                         write {}",
                        self.settings.other_order()
                    ),
                ),
                Flaw::NoPair => (
                    format!("`{cell}` is not one result for the attacker and one for the defender"),
                    format!(
                        "if its codes fall on whichever side of the slash they are printed on, \
                         define them with `own`; if not, {whole}"
                    ),
                ),
            };
            told.push(std::mem::discriminant(flaw));
            self.tell(true, "table", format!("in {}, {cause}", self.name), cure);
        }
    }
}
