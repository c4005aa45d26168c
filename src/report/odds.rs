//! The answer to a player's quick question, to read or as JSON.

use serde_json::{Value, json};

use super::comparison;
use super::document::{Block, Cell, Document, Grid, Group, Line};
use crate::model::{Advice, Answer, Digits, Figure, Results, Sheet, SheetRow};

pub fn document(results: &Results, answer: &Answer, advice: &[Advice]) -> Document {
    let mut blocks = comparison::opening(results).0;
    blocks.extend(answer.preface.clone().map(Block::Paragraph));
    blocks.extend((!answer.reasons.is_empty()).then(|| Block::Bullets(answer.reasons.clone())));
    blocks.extend(table(&answer.sheet));
    for Advice { heading, verdict, sheet, .. } in advice {
        blocks.push(Block::Heading(heading.clone()));
        blocks.extend(verdict.clone().map(Block::Paragraph).into_iter().chain(table(sheet)));
    }
    Document(blocks)
}

/// The table, unless it is empty, and a word on any figure that is not exact.
fn table(sheet: &Sheet) -> Vec<Block> {
    let figures = || sheet.parts().flat_map(|(_, rows)| rows).flat_map(|row| &row.1).flatten();
    let digits = Digits::of(figures().copied());
    let line = |(item, figures): &SheetRow| {
        let cells = figures.iter().map(|&figure| Cell::from(item.text(figure, digits))).collect();
        Line { label: item.label.clone(), indented: item.indented, cells }
    };
    let groups = sheet.parts().map(|(heading, rows)| Group {
        heading: heading.clone(),
        lines: rows.iter().map(line).collect(),
    });
    let header = [String::new()].into_iter().chain(sheet.names.clone()).collect();
    let grid = Grid { header, repeated: 0, groups: groups.collect(), is_dense: false };
    let note =
        figures().find(|figure| figure.trials.is_some()).map(|&Figure { trials, .. }| {
            let unseen = Figure { trials, ..Figure::exact(0.0, true) };
            format!("This table has sampled figures. What was {unseen} may still be possible.")
        });
    let grid = (!grid.groups.is_empty()).then_some(Block::Grid(grid));
    grid.into_iter().chain(note.map(Block::Paragraph)).collect()
}

pub fn json(Advice { topic, variant, heading, verdict, best, sheet }: &Advice) -> Value {
    let rows = sheet.parts().flat_map(|(part, rows)| rows.iter().map(move |row| (part, row)));
    let rows = rows.map(|(part, (item, figures))| {
        let each = |of: fn(Figure) -> Option<f64>| -> Value {
            figures.iter().map(|figure| figure.and_then(of)).collect()
        };
        json!({
            "part": part, "label": item.label, "metric": item.metric,
            "means": each(|figure| Some(figure.value)),
            "std_errors": each(|figure| figure.std_error),
        })
    });
    json!({
        "topic": topic, "variant": variant, "heading": heading, "verdict": verdict,
        "best": best.map(|column| &sheet.names[column]),
        "columns": sheet.names,
        "rows": rows.collect::<Value>(),
    })
}
