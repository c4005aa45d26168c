//! What calamine does not tell of an `.xlsx` file, or tells only by loading a whole sheet.

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::archive::Archive;
use super::looks::{Looks, Spot};

const WORKBOOK: &str = "xl/workbook.xml";

pub fn is_one(archive: &Archive) -> bool {
    archive.text(WORKBOOK).is_some()
}

/// Whether it asks to be worked out when it is opened, as a program that wrote it without
/// working it out does. Such a program leaves a formula's value empty, or 0.
pub fn is_unworked(archive: &Archive) -> bool {
    let book = archive.text(WORKBOOK).unwrap_or_default();
    named(&book, "calcPr").any(|tag| is_on(&tag, "fullCalcOnLoad"))
}

/// Of the sheet at `place` among the workbook's.
pub fn looks(archive: &Archive, place: usize) -> Option<Looks> {
    let id = attribute(&named(&archive.text(WORKBOOK)?, "sheet").nth(place)?, "id");
    let links = archive.text("xl/_rels/workbook.xml.rels")?;
    let link = named(&links, "Relationship").find(|tag| attribute(tag, "Id") == id)?;
    let target = attribute(&link, "Target")?;
    let path = target.strip_prefix('/').map_or(format!("xl/{target}"), str::to_owned);

    // Rows and cells count from 1 here, and one with no number follows the last.
    let (mut looks, mut row, mut column) = (Looks::default(), 0_u32, 0_u32);
    for tag in tags(&archive.text(&path)?) {
        let number = |name| attribute(&tag, name)?.parse::<u32>().ok();
        let before = |number: u32| number.saturating_sub(1);
        match tag.local_name().as_ref() {
            "col" if is_on(&tag, "hidden") => {
                looks.hidden[1].push(before(number("min")?)..number("max")?)
            }
            "row" => {
                (row, column) = (number("r").unwrap_or(row.saturating_add(1)), 0);
                looks.hidden[0].extend(is_on(&tag, "hidden").then_some(before(row)..row));
            }
            "c" => {
                let given = attribute(&tag, "r").and_then(|address| spot(&address));
                (row, column) = given.unwrap_or((row, column.saturating_add(1)));
            }
            // Rules for formatting have formulas too, under another prefix.
            "f" if !tag.name().as_ref().starts_with("xm:") => {
                _ = looks.formulas.insert((before(row), before(column)))
            }
            "mergeCell" => {
                let range = attribute(&tag, "ref")?;
                let (first, last) = range.split_once(':').unwrap_or((&range, &range));
                let (first, last) = (spot(first)?, spot(last)?);
                looks.merged.push([before(first.0)..last.0, before(first.1)..last.1]);
            }
            _ => {}
        }
    }
    Some(looks)
}

/// `E7` is row 7 and column 5.
fn spot(address: &str) -> Option<Spot> {
    let (letters, row) = address.split_at(address.find(|c: char| c.is_ascii_digit())?);
    let add = |sum: u32, letter: char| {
        sum.checked_mul(26)?.checked_add(letter.to_digit(36)?.checked_sub(9)?)
    };
    Some((row.parse().ok()?, letters.chars().try_fold(0, add)?))
}

/// Each element's start, up to any damage.
fn tags(xml: &str) -> impl Iterator<Item = BytesStart<'_>> {
    let mut reader = Reader::from_str(xml);
    let events = std::iter::from_fn(move || reader.read_event().ok());
    events.take_while(|event| *event != Event::Eof).filter_map(|event| match event {
        Event::Start(tag) | Event::Empty(tag) => Some(tag),
        _ => None,
    })
}

fn named<'a>(xml: &'a str, name: &'a str) -> impl Iterator<Item = BytesStart<'a>> {
    tags(xml).filter(move |tag| tag.local_name().as_ref() == name)
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut all = tag.attributes();
    let found = all.with_checks(false).flatten().find(|own| own.key.local_name().as_ref() == name);
    found.map(|own| own.value.into_owned())
}

fn is_on(tag: &BytesStart, name: &str) -> bool {
    attribute(tag, name).is_some_and(|value| value == "1" || value == "true")
}
