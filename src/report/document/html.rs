//! Blocks as a fragment of HTML.

use askama::Template;

use super::{Block, Tone, code_pieces};

#[derive(Template)]
#[template(path = "blocks.html", config = "src/report/askama.toml")]
struct Fragment<'a> {
    blocks: &'a [Block],
}

pub fn html(blocks: &[Block]) -> String {
    Fragment { blocks }.to_string()
}
