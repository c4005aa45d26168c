//! Each target, before and after.

use crate::model::{Figure, Judgment, Results, Verdict, counted, for_count};
use crate::report::document::{Block, Cell, Grid, Group, Line};
use crate::report::overview::{Overview, Row, by_how_much, is_pooled, mean_figure, verdict_word};

const MOST_LINES: usize = 40;

pub fn blocks(before: &Results, after: &Results) -> Vec<Block> {
    let overview = Overview::new(after);
    // Named cases that all meet a target also meet it together.
    let both =
        after.judgments.iter().filter(|own| !is_pooled(after, own)).enumerate().map(|(at, now)| {
            let is_it = |own: &&Judgment| own.case == now.case && own.target == now.target;
            (at, before.judgments.iter().find(is_it), now)
        });
    let mut both: Vec<_> = both.collect();
    let unlisted = both.len().saturating_sub(MOST_LINES);
    both.sort_by_key(|(_, was, now)| std::cmp::Reverse((now.verdict, was.map(|own| own.verdict))));
    let are_met = both.drain(both.len() - unlisted..).all(|(.., now)| now.verdict == Verdict::Met);
    both.sort_by_key(|&(at, ..)| at);

    let mut groups: Vec<Group> = Vec::new();
    for (_, was, now) in both {
        let heading = match overview.variants().len() {
            1 => Row::whole(&now.measure.metric).title(),
            _ => format!(
                "{}, under {}",
                Row::whole(&now.measure.metric).title(),
                overview.variant_of(now)
            ),
        };
        let (place, wanted) = (overview.whereabouts(now), overview.wanted(now));
        let place = place.trim_start_matches("in the case ").trim_start_matches("where ");
        let wanted = Cell::from(wanted.trim_start_matches("be ").to_owned());
        let cells =
            vec![wanted, was.map(value).unwrap_or_default(), value(now), verdict(was, now).into()];
        let (heading, line) = match place.is_empty() {
            true => (String::new(), Line { label: heading, indented: false, cells }),
            false => (heading, Line { label: place.into(), indented: false, cells }),
        };
        match groups.iter_mut().find(|own| own.heading == heading) {
            Some(group) => group.lines.push(line),
            None => groups.push(Group { heading, lines: vec![line] }),
        }
    }
    let header = ["", "Target", "Before", "After", "Verdict"].map(String::from).to_vec();
    let rest = (unlisted > 0).then(|| {
        let verdict = if are_met { ", all met" } else { "" };
        Block::Paragraph(format!(
            "There {} {}{verdict}.",
            for_count(unlisted, "is", "are"),
            counted(unlisted, "further target")
        ))
    });
    [Block::Grid(Grid { header, groups, is_dense: true, ..Grid::default() })]
        .into_iter()
        .chain(rest)
        .collect()
}

/// A value of the judgment's metric; for a trend, of its change.
pub fn value_text(judgment: &Judgment, figure: Figure) -> String {
    match judgment.earlier {
        Some(_) if figure.value == 0.0 => "level".into(),
        Some(_) => figure.change(),
        None => figure.apart_from(&judgment.target.bounds.ends()),
    }
}

fn value(judgment: &Judgment) -> Cell {
    let figure = mean_figure(&judgment.measure).zip(judgment.value());
    figure
        .map_or("no value".into(), |(figure, value)| {
            value_text(judgment, Figure { value, ..figure })
        })
        .into()
}

fn verdict(was: Option<&Judgment>, now: &Judgment) -> String {
    match now.verdict {
        Verdict::Met if was.is_some_and(|own| own.verdict != Verdict::Met) => "now met".into(),
        verdict => by_how_much(now).unwrap_or_else(|| verdict_word(verdict).into()),
    }
}
