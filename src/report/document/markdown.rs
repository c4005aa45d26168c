//! A document as GitHub's Markdown.

use super::{Block, Cell, Document, Grid, Passage, Tone, code_pieces};
use crate::model::printable;
use crate::report::escape::{directed, markdown, markdown_paragraph};

impl Document {
    pub fn markdown(&self) -> String {
        let heading = if self.has_chapters() { "###" } else { "##" };
        let blocks: Vec<String> = self.0.iter().map(|own| block(own, heading)).collect();
        directed(&(blocks.join("\n\n") + "\n"))
    }
}

fn block(block: &Block, heading: &str) -> String {
    match block {
        Block::Title(text) => format!("# {}", markdown(text)),
        Block::Chapter(text) => format!("## {}", markdown(text)),
        Block::Heading(text) => format!("{heading} {}", markdown(text)),
        Block::Paragraph(text) => markdown_paragraph(text),
        Block::Help(text) => help(text),
        Block::Lines(lines) => joined(lines, "\n\n", |line| markdown_paragraph(line)),
        Block::Notice(text, cure) => {
            format!("> {} {}", markdown_paragraph(text), help(cure)).trim_end().to_owned()
        }
        Block::Bullets(items) => bullets(items),
        Block::Outline(items) => joined(items, "\n", |(item, further)| {
            let further: String =
                bullets(further).lines().map(|line| format!("\n  {line}")).collect();
            bullets(std::slice::from_ref(item)) + &further
        }),
        Block::Lists(lists) => joined(lists, "\n\n", |(name, items)| {
            format!("**{}**\n\n{}", markdown(name).trim(), bullets(items))
        }),
        Block::Grid(own) => grid(own),
        Block::Printed(rows) | Block::Chart(rows) => {
            table(rows.iter().map(|row| escaped(row)).collect(), ":--|")
        }
        Block::Glossary(columns, rows) => {
            let row = |row: &Vec<String>| {
                let name = format!("`{}`", row[0]);
                [&name].into_iter().chain(&row[1..]).map(|cell| help(cell)).collect()
            };
            table([escaped(columns)].into_iter().chain(rows.iter().map(row)).collect(), ":--|")
        }
        Block::Columns(names, passages) => joined(passages, "\n\n", |own| {
            format!("{heading} {}\n\n{}", markdown(&own.heading), passage(names, own))
        }),
    }
}

fn joined<T>(items: &[T], between: &str, write: impl Fn(&T) -> String) -> String {
    items.iter().map(write).collect::<Vec<_>>().join(between)
}

fn bullets(items: &[String]) -> String {
    joined(items, "\n", |item| format!("- {}", markdown_paragraph(item)))
}

fn escaped(texts: &[impl AsRef<str>]) -> Vec<String> {
    texts.iter().map(|text| markdown(text.as_ref())).collect()
}

fn help(text: &str) -> String {
    let piece = |(piece, is_code)| match is_code {
        true => format!("`{}`", printable(piece).replace('|', "\\|")),
        false => markdown(piece),
    };
    code_pieces(text).map(piece).collect()
}

/// The first row is the header. Each column after the first is aligned by `rule`.
fn table(mut rows: Vec<Vec<String>>, rule: &str) -> String {
    let width = rows[0].len();
    rows.iter_mut().for_each(|cells| cells.resize(width, String::new()));
    let mut lines: Vec<_> = rows.iter().map(|cells| format!("| {} |", cells.join(" | "))).collect();
    lines.insert(1, format!("|:--|{}", rule.repeat(width - 1)));
    lines.join("\n")
}

fn passage(names: &[String], passage: &Passage) -> String {
    let line = |(tone, text): &(Tone, String)| match tone {
        Tone::Plain => markdown(text),
        _ => format!("**{}**", markdown(text)),
    };
    let rows = passage.rows.iter();
    let rows = rows.map(|cells| cells.iter().map(|lines| joined(lines, "<br>", line)).collect());
    table([escaped(names)].into_iter().chain(rows).collect(), ":--|")
}

fn grid(grid: &Grid) -> String {
    let mut rows = vec![escaped(&grid.header)];
    for group in &grid.groups {
        if !group.heading.is_empty() {
            rows.push(vec![format!("**{}**", markdown(&group.heading).trim())]);
        }
        for line in &group.lines {
            let indent = if line.indented { "&emsp;" } else { "" };
            let label = format!("{indent}{}", markdown(&line.label));
            rows.push([label].into_iter().chain(line.cells.iter().map(cell)).collect());
        }
    }
    table(rows, "--:|")
}

fn cell(cell: &Cell) -> String {
    let text = markdown(format!("{} {}", cell.text, cell.note).trim());
    if cell.change.is_empty() { text } else { format!("{text} **{}**", markdown(&cell.change)) }
}
