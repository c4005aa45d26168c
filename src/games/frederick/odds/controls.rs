//! A force, to be set with a thumb: its SP, and a line for each leader.

use super::forces::RATINGS;
use crate::games::frederick::Nation;
use crate::games::frederick::tables::{self, Roster};
use crate::model::{canonical, capitalized, limits};
use crate::scenario::{Control, Input, Inputs, Line, Piece};
use crate::table::Library;

pub fn force(input: Input) -> Input {
    input.set_with(control)
}

pub fn nation(name: &'static str, meaning: &'static str) -> Input {
    let input = Input::text(name, "NATION", meaning);
    Input { key: input.key.among(&Nation::NAMES), ..input }
}

fn control(text: &str, all: &Inputs, library: &Library) -> Control {
    let Ok(roster) = tables::roster(library).map(|own| own.table) else {
        return Control::of(Piece::text(text));
    };
    let mut parts = text.split(',').map(str::trim);
    let mut control = Control::of(
        Piece::number(parts.next().unwrap_or_default(), 0..=limits::STRENGTH).labelled("SP"),
    );
    control.lines.extend(parts.map(|own| leader(own, &roster)));
    if text.is_empty() {
        return control;
    }
    let side = |name: &str| Some(roster.get(name)?.nation?.side());
    let (taken, own_side): (Vec<String>, _) =
        (all.values().flat_map(|own| names(own)).collect(), names(text).find_map(|own| side(&own)));
    let is_free = |name: &str| !taken.iter().any(|own| own == name);
    let would_serve = |name: &&str| {
        is_free(name) && own_side.zip(side(name)).is_none_or(|(ours, his)| ours == his)
    };
    control.more =
        roster.names().into_iter().filter(would_serve).map(|name| leader(name, &roster)).collect();
    let unnamed = (1..).map(|number| format!("leader{number}")).find(|name| is_free(name));
    control.more.extend(unnamed.map(|name| Line {
        label: "Another leader".into(),
        ..leader(&format!("{name}=0-0-0"), &roster)
    }));
    control
}

fn names(force: &str) -> impl Iterator<Item = String> {
    force.split(',').map(|part| canonical(part.split('=').next().unwrap_or_default()))
}

fn leader(text: &str, roster: &Roster) -> Line {
    if let Some(his) = roster.get(&canonical(text)) {
        let label =
            format!("{} {}-{}-{}", capitalized(text), his.initiative, his.attack, his.defense);
        return Line::item(&label, [Piece::fixed(text)]);
    }
    let (name, ratings) =
        text.split_once('=').map_or((None, text), |(name, own)| (Some(name), own));
    let ratings: Vec<&str> = ratings.split('-').collect();
    if ratings.len() != RATINGS.len() {
        return Line::item("", [Piece::text(text).labelled("leader")]);
    }
    let named =
        name.into_iter().flat_map(|name| [Piece::text(name).labelled("name"), Piece::fixed("=")]);
    let rating = |(value, label)| {
        [Piece::fixed("-"), Piece::number(value, 0..=limits::MODIFIER).labelled(label)]
    };
    let rated = ratings.into_iter().zip(RATINGS).flat_map(rating).skip(1);
    Line::item(if name.is_some() { "" } else { "A leader" }, named.chain(rated))
}
