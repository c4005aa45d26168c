//! Lines the variants' accounts up, step by step and die by die.

use std::collections::{BTreeMap, BTreeSet};

use super::occasion;
use crate::model::{Topic, capitalized};
use crate::report::document::{Block, Passage, Tone};
use crate::report::overview::Section;
use crate::study::replay::{Account, Cue, Die, Event, Replay};

/// As many columns as can be read in 100 characters.
const ABREAST: usize = 3;

/// A line, with the die that it tells of, if any.
type Words = (Option<Die>, (Tone, String));

/// The whole trial, a few variants at a time. Those that play alike share a column.
pub fn blocks(replay: &Replay) -> Vec<Block> {
    let mut columns: Vec<Vec<&Account>> = Vec::new();
    for account in &replay.accounts {
        match columns.iter_mut().find(|column| is_alike(column[0], account)) {
            Some(column) => column.push(account),
            None => columns.push(vec![account]),
        }
    }
    let evenly = columns.len().div_ceil(columns.len().div_ceil(ABREAST));
    let board = |columns: &[Vec<&Account>]| {
        let name = |column: &Vec<&Account>| {
            column.iter().map(|account| account.rules.label.as_str()).collect::<Vec<_>>().join(", ")
        };
        let accounts: Vec<&Account> = columns.iter().map(|column| column[0]).collect();
        Block::Columns(columns.iter().map(name).collect(), passages(&accounts))
    };
    columns.chunks(evenly).map(board).collect()
}

fn is_alike(one: &Account, other: &Account) -> bool {
    one.wants == other.wants
        && one.scenes.keys().eq(other.scenes.keys())
        && one.scenes.keys().all(|cue| {
            lines(one, cue) == lines(other, cue) && result(one, &[cue]) == result(other, &[cue])
        })
}

/// One for each run of a step.
fn passages(accounts: &[&Account]) -> Vec<Passage> {
    let cues: BTreeSet<&Cue> = accounts.iter().flat_map(|account| account.scenes.keys()).collect();
    // The questions' answers are among the figures at the end.
    let cues: Vec<&Cue> = cues.into_iter().filter(|cue| !cue.step.is_empty()).collect();
    let act = |cues: &[&Cue]| {
        let scene = |cue: &&Cue| aligned(accounts.iter().map(|t| lines(t, cue)).collect());
        let mut rows: Vec<_> = cues.iter().flat_map(scene).collect();
        rows.push(accounts.iter().map(|account| Vec::from_iter(result(account, cues))).collect());
        rows.retain(|row| row.iter().any(|lines| !lines.is_empty()));
        Passage { heading: heading(accounts, cues[0]), rows }
    };
    let runs = cues.chunk_by(|a, b| a.step == b.step && a.passes == b.passes);
    runs.map(act).filter(|act| !act.rows.is_empty()).collect()
}

fn heading(accounts: &[&Account], cue: &Cue) -> String {
    let changes = accounts.iter().flat_map(|account| &account.changes);
    let subject =
        changes.map(|change| &change.metric.subject).find(|subject| subject.id.key() == cue.step);
    let name = match subject {
        Some(subject) => Section { subject: subject.clone(), rows: Vec::new() }.heading(),
        None => capitalized(&cue.step.replace('_', " ")),
    };
    occasion(&name, cue)
}

fn lines(account: &Account, cue: &Cue) -> Vec<Words> {
    let roll = |die: &Die, face: String| {
        (Some(die.clone()), (Tone::Roll, format!("d{} for {}: {face}", die.sides, die.purpose)))
    };
    let told = account.scenes.get(cue).into_iter().flat_map(|scene| &scene.events);
    let told = told.map(|event| match event {
        Event::Said(line) => (None, (Tone::Plain, line.clone())),
        Event::Rolled(die, face) => roll(die, face.to_string()),
    });
    let wanted = account.wants.iter().filter(|(at, _)| at == cue);
    told.chain(wanted.map(|(_, die)| roll(die, "?".to_owned()))).collect()
}

/// What a run of a step adds to its headline metrics, once it is over.
fn result(account: &Account, cues: &[&Cue]) -> Option<(Tone, String)> {
    let is_cut_here = account.is_cut
        && account.scenes.keys().next_back().is_some_and(|last| cues.contains(&last));
    if is_cut_here || account.wants.as_ref().is_some_and(|(at, _)| cues.contains(&at)) {
        return None;
    }
    let mut totals: BTreeMap<usize, i64> = BTreeMap::new();
    let scenes = cues.iter().filter_map(|&cue| account.scenes.get(cue));
    for (&index, more) in scenes.flat_map(|scene| &scene.results) {
        *totals.entry(index).or_default() += more;
    }
    let parts = totals.into_iter().filter_map(|(index, total)| {
        let metric = &account.changes[index].metric;
        (metric.headline || metric.topic == Topic::Outcome).then(|| match total {
            1 if metric.yes_no => metric.label.to_string(),
            _ => format!("{}: {total}", metric.label),
        })
    });
    let parts: Vec<String> = parts.collect();
    (!parts.is_empty()).then(|| (Tone::Strong, format!("=> {}", parts.join("; "))))
}

/// Cuts one scene's columns into rows, so that a die that they all roll stands on one line.
fn aligned(mut columns: Vec<Vec<Words>>) -> Vec<Vec<Vec<(Tone, String)>>> {
    let place =
        |lines: &[Words], die: &Die| lines.iter().position(|(own, _)| own.as_ref() == Some(die));
    let mut rows = Vec::new();
    let leader = columns.iter().find(|lines| !lines.is_empty()).cloned().unwrap_or_default();
    for die in leader.iter().filter_map(|(die, _)| die.as_ref()) {
        let cuts = columns.iter().map(|lines| place(lines, die).or(lines.is_empty().then_some(0)));
        if let Some(cuts) = cuts.collect::<Option<Vec<usize>>>() {
            let before =
                columns.iter_mut().zip(cuts).map(|(lines, cut)| lines.drain(..cut).collect());
            rows.push(before.collect());
        }
    }
    rows.push(columns);
    let texts = |lines: Vec<Words>| lines.into_iter().map(|(_, text)| text).collect();
    rows.into_iter().map(|row| row.into_iter().map(texts).collect()).collect()
}
