//! Why some targets cannot be met.

use super::targets::value_text;
use crate::model::{Figure, Judgment, Kind, capitalized};
use crate::report::document::Block;
use crate::report::overview::{Overview, Row};
use crate::study::tune::{Obstacle, Tuned};

pub fn block(tuned: &Tuned) -> Block {
    let results = &tuned.solutions[0].results;
    let overview = Overview::new(results);
    let target = |judgment: &Judgment| {
        let under = Some(overview.variant_of(judgment))
            .filter(|own| *own != tuned.variant)
            .map(|own| format!(" under {own}"));
        let (metric, wanted) =
            (Row::whole(&judgment.measure.metric).name(), overview.wanted(judgment));
        format!(
            "{metric}{} should {wanted} {}",
            under.unwrap_or_default(),
            overview.whereabouts(judgment)
        )
        .trim_end()
        .to_owned()
    };
    let item = |obstacle: &Obstacle<Judgment>| {
        let standing = if obstacle.is_proved { "proved" } else { "not proved" };
        let is_gap = obstacle.nearest.iter().all(Option::is_some);
        let hint = if is_gap && tuned.has_ranges {
            " A row for several rolls changes as one, so try splitting it."
        } else {
            ""
        };
        match &obstacle.targets[..] {
            [only] => (
                format!(
                    "{}, but {} ({standing}).{hint}",
                    capitalized(&target(only)),
                    reach(tuned, obstacle)
                ),
                Vec::new(),
            ),
            all => {
                let lead = if obstacle.is_proved {
                    "These conflict, and cannot all be met"
                } else {
                    "These seem to conflict, as nothing was found that meets them all"
                };
                (format!("{lead} ({standing}):"), all.iter().map(target).collect())
            }
        }
    };
    Block::Outline(tuned.obstacles.iter().map(item).collect())
}

/// `2d6 has 41.7% and 58.3%, and nothing between`
fn reach(tuned: &Tuned, obstacle: &Obstacle<Judgment>) -> String {
    let judgment = &obstacle.targets[0];
    let is_chance = judgment.measure.metric.kind == Kind::Chance;
    let text = |value| {
        let figure = Figure::exact(value, is_chance);
        if figure.is_certain() && judgment.earlier.is_none() {
            figure.given()
        } else {
            value_text(judgment, figure)
        }
    };
    let source = match &tuned.dice {
        _ if !obstacle.is_proved => "the search found".into(),
        Some(dice) if obstacle.nearest.iter().all(Option::is_some) => format!("{dice} has"),
        _ => "the changes that [tune] allows give".into(),
    };
    match obstacle.nearest.map(|own| own.map(text)) {
        [Some(under), Some(over)] => format!("{source} {under} and {over}, and nothing between"),
        [Some(under), None] => format!("{source} {under} at the most"),
        [None, Some(over)] => format!("{source} {over} at the least"),
        [None, None] => format!("{source} no value for it"),
    }
}
