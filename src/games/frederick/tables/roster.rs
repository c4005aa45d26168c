//! The leaders' printed ratings.

use std::collections::{BTreeMap, HashSet};

use crate::games::frederick::Nation;
use crate::model::{canonical, limits, suggest};
use crate::table::{Along, Axis, Kind, Printed, Shape, Sheet, Table};

pub static KIND: Kind = Kind::of::<Roster>(
    "leaders",
    Shape::of(
        Axis { noun: "leader", labels: &["name", "leader", "leaders", "general"], fits: None },
        Axis { fits: Some(|text| field(text).is_some()), ..Axis::LIST },
    ),
    "head the columns name, nation, rank, initiative, attack and defense",
)
.recognized_by(|sheet| {
    let fields = (0..sheet.width()).filter_map(|at| field(sheet.heading(Along::Columns, at)));
    let fields: HashSet<usize> = fields.collect();
    2 * fields.len() > sheet.width()
});

const FIELDS: [&str; 5] = ["nation", "rank", "initiative", "attack", "defense"];

fn ours() -> &'static Roster {
    super::built_in("leaders").table().as_kind()
}

#[derive(Clone, Copy, Debug)]
pub struct RosterEntry {
    pub nation: Option<Nation>,
    pub rank: Option<i64>,
    pub initiative: i64,
    pub attack: i64,
    pub defense: i64,
}

/// An owner's leaders add to ours, and win where both have one.
#[derive(Clone, Debug)]
pub struct Roster(BTreeMap<String, RosterEntry>);

impl Roster {
    pub fn get(&self, canonical_id: &str) -> Option<&RosterEntry> {
        let id = canonical_id.replace(' ', "_");
        self.0.get(&id).or_else(|| ours().0.get(&id))
    }

    pub fn names(&self) -> Vec<&str> {
        let ours = ours().0.keys().filter(|name| !self.0.contains_key(*name));
        let mut names: Vec<&str> = self.0.keys().chain(ours).map(String::as_str).collect();
        names.sort_unstable();
        names
    }
}

/// Which of [`FIELDS`] a heading is.
fn field(heading: &str) -> Option<usize> {
    let plain = canonical(heading);
    match plain.split([' ', '_', '.']).next()? {
        "nation" | "nationality" | "country" => Some(0),
        "rank" => Some(1),
        "initiative" | "init" | "ini" => Some(2),
        "attack" | "att" | "atk" => Some(3),
        "defense" | "def" => Some(4),
        _ => None,
    }
}

/// The sheet's column for each of [`FIELDS`].
fn read_columns(sheet: &Sheet) -> [Option<usize>; 5] {
    let mut columns = [None; 5];
    for index in 0..sheet.width() {
        let text = sheet.heading(Along::Columns, index);
        let (cause, cure) = match field(text) {
            Some(field) if columns[field].replace(index).is_none() => continue,
            Some(field) => {
                (format!("two columns are for `{}`", FIELDS[field]), "remove one".into())
            }
            None if text.is_empty() => ("this column has no heading".into(), suggest("", &FIELDS)),
            None => (format!("unknown column `{text}`"), suggest(text, &FIELDS)),
        };
        sheet.refuse_heading(Along::Columns, index, cause, &cure);
    }
    columns
}

fn read_entry(sheet: &Sheet, row: usize, columns: [Option<usize>; 5]) -> RosterEntry {
    let given =
        |field: usize| columns[field].filter(|&at| !matches!(sheet.text(row, at), "" | "-"));
    let number = |field: usize, least: i64| {
        let column = given(field)?;
        let number = sheet.number(row, column)?;
        if !(least..=limits::MODIFIER).contains(&number) {
            let cure = format!("write a number from {least} to {}", limits::MODIFIER);
            sheet.refuse(row, column, format!("`{}` cannot be {number}", FIELDS[field]), &cure);
        }
        Some(number)
    };
    let nation = given(0).and_then(|column| {
        let text = sheet.text(row, column);
        let found = Nation::NAMES.iter().position(|name| *name == canonical(text));
        if found.is_none() {
            let cure = &suggest(text, &Nation::NAMES);
            sheet.refuse(row, column, format!("unknown nation `{text}`"), cure);
        }
        Some(Nation::ALL[found?])
    });
    let [initiative, attack, defense] = [2, 3, 4].map(|field| number(field, 0).unwrap_or(0));
    RosterEntry { nation, rank: number(1, 1), initiative, attack, defense }
}

impl Table for Roster {
    fn read(sheet: &Sheet) -> Option<Self> {
        let columns = read_columns(sheet);
        let mut leaders = BTreeMap::new();
        for row in 0..sheet.height() {
            let name = sheet.heading(Along::Rows, row);
            let entry = read_entry(sheet, row, columns);
            if name.is_empty() {
                sheet.refuse_heading(Along::Rows, row, "this leader has no name", "give him one");
            } else if leaders.insert(canonical(name).replace(' ', "_"), entry).is_some() {
                let cause = format!("the leader `{name}` is listed twice");
                sheet.refuse_heading(Along::Rows, row, cause, "remove or rename one");
            }
        }
        Some(Roster(leaders))
    }

    fn printed(&self) -> Printed {
        let row = |name: &str| {
            let leader = self.get(name)?;
            let nation = leader.nation.map_or("-", |nation| nation.name()).to_owned();
            let rank = leader.rank.map_or("-".to_owned(), |rank| rank.to_string());
            let ratings = [leader.initiative, leader.attack, leader.defense].map(|n| n.to_string());
            Some((name.to_owned(), [nation, rank].into_iter().chain(ratings).collect()))
        };
        let rows = self.names().into_iter().filter_map(row).collect();
        Printed { corner: "name", columns: FIELDS.map(String::from).into(), rows }
    }
}
