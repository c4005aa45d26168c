//! Checks that a table, its dice and its codes fit one another, and warns of doubtful readings.

use std::collections::BTreeSet;

use super::cells::{Chunk, Flaw, Reader, Reading, chunks};
use super::column::Measure;
use super::conventions::guess;
use super::dice::Dice;
use super::results::{Effect, Meaning, Who, printed_loss};
use super::switches::Settings;
use super::table::{Cure, Misfit, ResultsTable};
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
            Cure::MendRows => format!(
                "name the dice that the game's rules give, such as `dice = \"{}\"`{under}; if \
                 they are {dice}, add the row, or head the outer rows `{} or less` and `{}+`",
                table.guessed_dice(),
                rolls.from,
                rolls.to
            ),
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
        self.either_side(&read, reader, is_strict);
        self.slash_order(&read, reader);
        self.spellings(&read, reader);
        self.trailing_retreats(&read, reader);
        if reader.is_fire
            && texts.contains(&"1/2")
            && reader.legend.find("1/2").is_none()
            && texts.iter().filter(|text| text.contains('/')).count() == 1
        {
            let cause =
                format!("in {}, `1/2` is read as losses of 1 and 2, for the two sides", self.name);
            self.warn(
                cause,
                "if it is a half, write `\"1/2\" = { defender = 0.5 }` under [results]",
            );
        }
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
                "say under [results] what the game's rules make of each, as `{:?} = {{ ... }}` with keys such as `attacker`, `defender` and `defender_retreats`",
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
            cure += ". On a fire table, which `columns = \"strength\"` makes it, numbers need no definition";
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
                        "if `{code}` falls on whichever side of the slash it is printed on, define it with `own`; if the table's sides are the other way round, write {}",
                        self.settings.other_order()
                    ),
                ),
                Flaw::NoPair => (
                    format!("`{cell}` is not one result for the attacker and one for the defender"),
                    format!(
                        "if its codes fall on whichever side of the slash they are printed on, define them with `own`; if not, {whole}"
                    ),
                ),
            };
            told.push(std::mem::discriminant(flaw));
            self.tell(true, "table", format!("in {}, {cause}", self.name), cure);
        }
    }

    /// A code for one side that is printed on both sides of the slash is not for one side.
    fn either_side(&mut self, read: &Readings, reader: &Reader, is_error: bool) {
        for (cell, code) in on_both_sides(read) {
            let code = &reader.legend.codes[code].spelling;
            let cause = format!(
                "`{code}` is defined for one side, but {} prints it on both sides of the slash, as in `{cell}`",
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
                "in {}, `{turned}` has the defender first, but `{by_slash}` is read with the attacker first",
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
