//! What a search for a designer's targets found.

mod obstacles;
mod targets;

use super::comparison::opening;
use super::document::{Block, Document};
use super::overview::{Overview, is_pooled, stand_ins};
use crate::model::{Results, Verdict, counted, for_count, grouped, listed};
use crate::study::tune::{Ending, Solution, Tuned, meets_all};

const NEW_TABLE: &str = "The new table, with its changes in brackets";
const OTHER_WAYS: &str = "Other ways to meet every target";
/// The headings, of one block each, that the workbench shows in its own way.
pub const ASIDES: [&str; 2] = [NEW_TABLE, OTHER_WAYS];

/// `pair` has the tuned variant before and after the solution numbered `chosen`, from 0.
pub fn document(tuned: &Tuned, chosen: usize, pair: &Results) -> Document {
    let mut document = opening(&tuned.solutions[chosen].results);
    document.0.extend(blocks(tuned, chosen));
    let is_target = |name: &str| tuned.before.judgments.iter().any(|own| own.target.metric == name);
    let overview = Overview::new(pair);
    let mut found = overview.findings();
    found[1].retain(|own| !is_target(&own.row.metric.name));
    if !found[1].is_empty() {
        let sentences = overview.headlines(&found, 5).into_iter().flat_map(|(_, own)| own);
        let moved = sentences.filter(|own| own.starts_with('"')).collect();
        document.0.extend([Block::Heading("What else moves".into()), Block::Bullets(moved)]);
    }
    document
}

/// All but the title and what else moves, which a page has already.
pub fn blocks(tuned: &Tuned, chosen: usize) -> Vec<Block> {
    let solution = &tuned.solutions[chosen];
    let mut blocks =
        vec![Block::Heading("The result".into()), Block::Paragraph(verdict(tuned, chosen))];
    if solution.changes() > 0 {
        let heading =
            if meets_all(&solution.results) { "Changes" } else { "Changes for the nearest" };
        blocks.extend([Block::Heading(heading.into()), Block::Bullets(changes(solution))]);
    }
    if let Some(table) = &solution.table {
        let lines = table.lines().map(|line| line.into_iter().map(String::from).collect());
        let heading = Block::Heading(NEW_TABLE.into());
        blocks.extend([heading, Block::Printed(lines.collect())]);
    }
    blocks.push(Block::Heading("Targets, before and after".into()));
    blocks.extend(targets::blocks(&tuned.before, &solution.results));
    if !tuned.obstacles.is_empty() {
        blocks.extend([Block::Heading("What is in the way".into()), obstacles::block(tuned)]);
    }
    let others = tuned.solutions.iter().enumerate().filter(|&(at, _)| at != chosen);
    let other = |(at, own): (usize, &Solution)| {
        (format!("--solution {} has {}:", at + 1, counted(own.changes(), "change")), changes(own))
    };
    let others: Vec<_> = others.map(other).collect();
    if !others.is_empty() {
        blocks.extend([Block::Heading(OTHER_WAYS.into()), Block::Outline(others)]);
    }
    blocks
}

fn verdict(tuned: &Tuned, chosen: usize) -> String {
    let solution = &tuned.solutions[chosen];
    let (results, count) = (&solution.results, solution.changes());
    let shared: Vec<&str> =
        solution.keys.iter().filter(|own| !own.is_own).map(|own| own.name.as_str()).collect();
    let whose = if shared.is_empty() { format!(" to {}", tuned.variant) } else { String::new() };
    let (is_met, changes) = (meets_all(results), counted(count, "change") + &whose);
    let with = |verdict| {
        results
            .judgments
            .iter()
            .filter(|own| own.verdict == verdict && !is_pooled(results, own))
            .count()
    };
    let mut sentences = vec![match is_met {
        true if count == 0 => "Every target is met already, so nothing changes.".into(),
        true => format!("Every target is met, with {changes}."),
        false => {
            let (met, close, missed) =
                (with(Verdict::Met), with(Verdict::TooClose), with(Verdict::Missed));
            let nearest = if count == 0 {
                "No change comes nearer than the draft, which".into()
            } else {
                format!("The nearest, with {changes},")
            };
            let close_ones = (close > 0).then(|| {
                format!(
                    ", and {} {} too close to call",
                    grouped(close),
                    for_count(close, "is", "are")
                )
            });
            format!(
                "Not every target is met. {nearest} meets {} of {}{}.",
                grouped(met),
                grouped(met + close + missed),
                close_ones.unwrap_or_default()
            )
        }
    }];
    let is_fewest = count == tuned.solutions[0].changes();
    sentences.extend(
        match tuned.ending {
            _ if is_met && (count == 0 || !is_fewest) => None,
            Ending::Proved if is_met => Some("It is proved that no fewer will do."),
            Ending::Proved => Some("It is proved that nothing that [tune] allows does better."),
            Ending::Settled if is_met => {
                Some("That is the best found: there is no proof that fewer will not do.")
            }
            Ending::Settled if tuned.obstacles.iter().any(|own| own.is_proved) => Some(
                "It is proved that they cannot all be met, but the nearest is only the best found.",
            ),
            Ending::Settled => Some(
                "That is the best found, not proved. With --time the search goes on for longer.",
            ),
            Ending::OutOfTime => Some(
                "That is the best found before the time ran out, not proved. --time allows more.",
            ),
            Ending::Stopped => {
                Some("That is the best found before the search was stopped, not proved.")
            }
        }
        .map(String::from),
    );
    sentences.extend(tuned.sampled.map(|trials| format!("The search sampled {} trials of each candidate, and the figures below come from fresh dice.", grouped(trials))));
    if !shared.is_empty() && results.cases[0].variants.len() > 1 {
        let verb = for_count(shared.len(), "is", "are");
        sentences.push(format!(
            "{} {verb} outside the rule set {}, so other variants may change too.",
            listed(&shared),
            tuned.variant
        ));
    }
    if tuned.turned_exact {
        sentences.push(
            "Sampling could not settle every target, so the new scenario has method = \"exact\"."
                .into(),
        );
    }
    let stand_ins = stand_ins(results);
    if count > 0 && !stand_ins.is_empty() {
        let tables = for_count(stand_ins.len(), "a stand-in", "stand-ins");
        sentences.push(format!(
            "This was tuned on {tables}, so tune again with the printed tables before you play it."
        ));
    }
    sentences.join(" ")
}

/// A line for each key, and for each column.
fn changes(solution: &Solution) -> Vec<String> {
    let keys = solution.keys.iter().map(|key| match &key.was {
        Some(was) => format!("{}: {was} → {}", key.name, key.now),
        None => format!("{}: now {}", key.name, key.now),
    });
    let columns = solution.cells.chunk_by(|a, b| a.column == b.column).map(|cells| {
        let each: Vec<String> = cells
            .iter()
            .map(|own| format!("roll {}: {} → {}", own.roll, own.was, own.now))
            .collect();
        format!("column {}, {}", cells[0].column, each.join("; "))
    });
    keys.chain(columns).collect()
}
