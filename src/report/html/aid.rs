//! The player aid: one variant's tables on a page to print.

use std::io;

use askama::Template;

use super::Frame;
use super::sheets::Sheet;
use crate::scenario::{Scenario, Situation};
use crate::table::Aid;

/// Near the start of every aid, so that a later one may take its place.
pub const AID_MARK: &str = "crtlab player aid";

#[derive(Template)]
#[template(path = "aid.html", config = "src/report/askama.toml")]
struct Page<'a> {
    frame: Frame<'a>,
    variant: &'a str,
    /// The tables may differ in the other cases.
    has_cases: bool,
    sheets: Vec<Sheet<'a>>,
}

/// Of the situation's first variant.
pub fn write_aid(
    scenario: &Scenario,
    situation: &Situation,
    aids: &[Aid],
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let has_stand_ins = aids.iter().any(|aid| aid.used.stand_in);
    let warning = has_stand_ins
        .then_some("Tables marked STAND-IN are made up. They are not the game's printed tables.");
    let page = Page {
        frame: Frame::new(&scenario.title, AID_MARK, warning),
        variant: &situation.variants[0].label,
        has_cases: scenario.cases.count() > 1,
        sheets: aids.iter().map(Sheet::of).collect(),
    };
    page.write_into(out)
}
