//! A sheet of chosen figures, to read or as JSON.

use serde_json::{Value, json};

use super::document::{Block, Cell, Grid, Group, Line};
use crate::model::{Figure, Sheet, SheetRow};

/// The player's view draws a sheet itself, so it is kept apart until then.
pub enum Part {
    Block(Block),
    Sheet(Sheet),
}

impl Part {
    pub fn into_block(self) -> Block {
        match self {
            Part::Block(block) => block,
            Part::Sheet(sheet) => Block::Grid(grid(&sheet)),
        }
    }
}

/// The sheet, unless it is empty, and a word on any figure that is not exact.
pub fn parts(sheet: Sheet) -> Vec<Part> {
    let note =
        sheet.figures().find(|figure| figure.trials.is_some()).map(|Figure { trials, .. }| {
            let unseen = Figure { trials, ..Figure::exact(0.0, true) };
            format!("This table has sampled figures. What was {unseen} may still be possible.")
        });
    let sheet = (sheet.parts().count() > 0).then_some(Part::Sheet(sheet));
    sheet.into_iter().chain(note.map(Block::Paragraph).map(Part::Block)).collect()
}

fn grid(sheet: &Sheet) -> Grid {
    let digits = sheet.digits();
    let line = |(item, figures): &SheetRow| {
        let cells = figures.iter().map(|&figure| Cell::from(item.text(figure, digits))).collect();
        Line { label: item.label.clone(), indented: item.indented, cells }
    };
    let groups = sheet.parts().map(|(heading, rows)| Group {
        heading: heading.into(),
        lines: rows.into_iter().map(line).collect(),
    });
    let header = [String::new()].into_iter().chain(sheet.names.clone()).collect();
    Grid { header, repeated: 0, groups: groups.collect(), is_dense: false }
}

pub fn json_rows(sheet: &Sheet) -> Value {
    let rows = sheet.parts().flat_map(|(part, rows)| rows.into_iter().map(move |row| (part, row)));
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
    rows.collect()
}
