//! Blocks as a fragment of HTML.

use askama::Template;

use super::widths::{printed_panels, printed_words};
use super::{Block, Grid, Tone, code_pieces};

#[derive(Template)]
#[template(path = "blocks.html", config = "src/report/askama.toml")]
struct Fragment<'a> {
    blocks: &'a [Block],
}

pub fn html(blocks: &[Block]) -> String {
    Fragment { blocks }.to_string()
}

/// The tables that show a grid, each with its class and its columns: a whole one, and on paper
/// several in its place if it is too wide.
fn tables(grid: &Grid) -> Vec<(&'static str, Vec<usize>)> {
    let (whole, panels) = ((0..grid.header.len() - 1).collect(), printed_panels(grid));
    match panels.len() {
        1 => vec![("", whole)],
        _ => [(" screen", whole)]
            .into_iter()
            .chain(panels.into_iter().map(|own| (" paper", own)))
            .collect(),
    }
}
