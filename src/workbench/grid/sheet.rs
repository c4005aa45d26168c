//! A table as the grid draws it.

use std::ops::Not;

use serde::Serialize;

use crate::report::html;
use crate::table::{Aid, Summary};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sheet {
    pub title: String,
    /// Where an edit goes, or why there can be none.
    pub lead: String,
    pub stand_in: bool,
    /// It is a stand-in only until its owner says that he has typed all of it.
    pub is_marked: bool,
    pub lines: Vec<Vec<Cell>>,
    pub chances: Option<Chances>,
    /// How a column and a row are found.
    pub notes: Vec<String>,
    pub legend: Vec<(String, String)>,
    /// A file whose layout is not the standard one, as it was read.
    pub understood: Option<Box<Sheet>>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cell {
    pub text: String,
    #[serde(skip_serializing_if = "Not::not")]
    pub is_heading: bool,
    #[serde(skip_serializing_if = "Not::not")]
    pub is_fixed: bool,
    /// A roll in this scenario can come to it.
    #[serde(skip_serializing_if = "Not::not")]
    pub in_play: bool,
    /// It still holds what the stand-in does.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_made_up: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub was: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

#[derive(Serialize)]
pub struct Chances {
    title: String,
    /// A figure's name, and then its text under each further column of the sheet.
    lines: Vec<Vec<String>>,
}

impl Chances {
    /// `places` are the columns of the sheet that the summary's stand under.
    pub fn of(summary: &Summary, places: &[usize]) -> Option<Chances> {
        let width = places.iter().max().filter(|_| places.len() == summary.columns.len())? + 1;
        let line = |(name, texts): (&str, Vec<String>)| {
            let mut line = vec![String::new(); width];
            places.iter().zip(texts).for_each(|(&at, text)| line[at] = text);
            line[0] = name.into();
            line
        };
        Some(Chances {
            title: summary.title.clone(),
            lines: html::chances(summary).into_iter().map(line).collect(),
        })
    }
}

impl Sheet {
    /// In the standard form, where only results can change.
    pub fn of(aid: &Aid) -> Sheet {
        let line = |(row, line): (usize, Vec<&str>)| {
            let cell = |(column, text): (usize, &str)| {
                let is_heading = column == 0 || row <= aid.heading_rows;
                Cell { text: text.into(), is_heading, is_fixed: is_heading, ..Cell::default() }
            };
            line.into_iter().enumerate().map(cell).collect()
        };
        let places: Vec<usize> = (1..=aid.printed.columns.len()).collect();
        let mut sheet = Sheet {
            title: if aid.title.is_empty() { &aid.used.name } else { &aid.title }.clone(),
            stand_in: aid.used.stand_in,
            lines: aid.printed.lines().enumerate().map(line).collect(),
            chances: aid.chances.as_ref().and_then(|own| Chances::of(own, &places)),
            notes: aid.notes.clone(),
            legend: aid.legend.clone(),
            ..Sheet::default()
        };
        sheet.mark(&aid.edits);
        sheet
    }

    /// Tells what these cells of the standard form were, and forgets it of the others.
    pub fn mark(&mut self, changed: &[((usize, usize), String)]) {
        self.cells().for_each(|cell| cell.was = None);
        for ((row, column), was) in changed {
            self.lines[row + 1][column + 1].was = Some(was.clone());
        }
    }

    pub fn fixed(mut self) -> Sheet {
        self.cells().for_each(|cell| cell.is_fixed = true);
        self
    }

    fn cells(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.lines.iter_mut().flatten()
    }
}
