//! The number that a commander needs on 2d6: the Local Initiative and Attack Stoppage Tables.

use super::{listed_numbers, suspect};
use crate::games::bataille::army::{BEST_RATING, WORST_LEVEL};
use crate::table::{
    Along, Axis, Band, Finding, Kind, Others, Printed, Scale, Shape, Sheet, Span, Summary, Table,
};

const RATINGS: Axis = Axis {
    noun: "rating",
    labels: &["rating", "ratings"],
    fits: Some(|text| Axis::within(text, 0, 6)),
};
const LEVELS: Axis = Axis { noun: "level", labels: &["level", "levels"], ..RATINGS };

pub static INITIATIVE: Kind = Kind::of::<Initiative>(
    "initiative",
    Shape::of(RATINGS, Axis::LIST),
    "give a row of ratings from 0 to 4, and under it the roll that each needs",
);

pub static STOPPAGE: Kind = Kind::of::<Stoppage>(
    "stoppage",
    Shape::of(LEVELS, RATINGS),
    "head the columns with ratings from 0 to 4, and the rows with morale levels from 0 to 3",
);

/// The number for each rating, from 0.
pub struct Initiative(Vec<i64>);

/// For each morale level from 0, the number for each rating.
pub struct Stoppage(Vec<Vec<i64>>);

impl Initiative {
    pub fn number(&self, rating: i64) -> i64 {
        self.0[rating as usize]
    }
}

impl Stoppage {
    pub fn number(&self, level: i64, rating: i64) -> i64 {
        self.0[level as usize][rating as usize]
    }
}

/// Where in the sheet each number from 0 to `most` is.
fn places(sheet: &Sheet, bands: &[Band<Span>], noun: &str, most: i64) -> Option<Vec<usize>> {
    let cure = format!("give each {noun} from 0 to {most}, and no other");
    let is_stray = |band: &&Band<Span>| band.value.from > most || band.value.to < 0;
    if let Some(stray) = bands.iter().find(is_stray) {
        sheet.refuse_table(format!("there can be no {noun} {}", stray.value), &cure);
    }
    let place = |number| {
        let band = bands.iter().find(|band| band.value.contains(number));
        if band.is_none() {
            sheet.refuse_table(format!("the table has no {noun} {number}"), &cure);
        }
        band.map(|band| band.index)
    };
    (0..=most).map(place).collect()
}

fn ratings() -> Vec<String> {
    (0..=BEST_RATING).map(|rating| rating.to_string()).collect()
}

fn texts(numbers: &[i64]) -> Vec<String> {
    numbers.iter().map(i64::to_string).collect()
}

/// The percentage of 2d6 rolls that reach a number.
fn reaching(number: i64) -> f64 {
    let ways: i64 = (number.max(2)..=12).map(|total| 6 - (total - 7).abs()).sum();
    100.0 * ways as f64 / 36.0
}

/// What is suspect in the numbers for each rating. `row` says whose they are, if need be.
fn lint_row(numbers: &[i64], row: &str) -> Vec<Finding> {
    let finding = |(rating, &number): (usize, &i64)| {
        let cause = match rating.checked_sub(1).map(|worse| numbers[worse]) {
            _ if !(2..=12).contains(&number) => format!("{number} is no roll of 2d6"),
            Some(easier) if easier < number => {
                format!("he needs {number}, where a worse commander needs only {easier}")
            }
            _ => return None,
        };
        Some(suspect(format!("{row}rating {rating}"), cause))
    };
    numbers.iter().enumerate().filter_map(finding).collect()
}

impl Table for Initiative {
    fn read(sheet: &Sheet) -> Option<Self> {
        let (bands, numbers) = sheet.spans(Along::Rows, Scale::Whole).zip(listed_numbers(sheet))?;
        let places = places(sheet, &bands, "rating", BEST_RATING)?;
        Some(Initiative(places.into_iter().map(|place| numbers[place]).collect()))
    }

    fn printed(&self) -> Printed {
        let rows = ratings().into_iter().zip(self.0.chunks(1).map(texts)).collect();
        Printed { corner: "rating", columns: vec!["roll".into()], rows }
    }

    fn lint(&self, _: Others) -> Vec<Finding> {
        lint_row(&self.0, "")
    }

    fn summaries(&self, _modifier: i64) -> Vec<Summary> {
        // Double one is a loose cannon, whatever the number.
        let chances = self.0.iter().map(|&number| vec![reaching(number.max(3))]);
        vec![Summary {
            title: "The chance for each rating, on an unmodified 2d6".into(),
            figures: vec!["succeeds %".into()],
            columns: ratings().into_iter().zip(chances).collect(),
        }]
    }
}

impl Table for Stoppage {
    fn read(sheet: &Sheet) -> Option<Self> {
        let [rows, columns] = [Along::Rows, Along::Columns].map(|a| sheet.spans(a, Scale::Whole));
        let cells = sheet.each_cell(|row, column| sheet.number(row, column));
        let (rows, columns, cells) = (rows?, columns?, cells?);
        // Both sets of headings count from 0, but only the ratings reach 4.
        let has_best = |bands: &[Band<Span>]| bands.iter().any(|b| b.value.contains(BEST_RATING));
        let is_turned = has_best(&rows) && !has_best(&columns);
        let (levels, ratings) = if is_turned { (columns, rows) } else { (rows, columns) };
        let levels = places(sheet, &levels, "morale level", WORST_LEVEL);
        let ratings = places(sheet, &ratings, "rating", BEST_RATING)?;
        let row = |level: usize| {
            let cell = |&at: &usize| if is_turned { cells[at][level] } else { cells[level][at] };
            ratings.iter().map(cell).collect()
        };
        Some(Stoppage(levels?.into_iter().map(row).collect()))
    }

    fn printed(&self) -> Printed {
        let rows = self.0.iter().enumerate().map(|(level, row)| (level.to_string(), texts(row)));
        Printed { corner: "level", columns: ratings(), rows: rows.collect() }
    }

    fn lint(&self, _: Others) -> Vec<Finding> {
        let rows = self.0.iter().enumerate();
        rows.flat_map(|(level, row)| lint_row(row, &format!("level {level}, "))).collect()
    }

    fn summaries(&self, _modifier: i64) -> Vec<Summary> {
        let stops = |at: usize| self.0.iter().map(|row| 100.0 - reaching(row[at])).collect();
        vec![Summary {
            title: "The chance for each rating that an attack stops in one turn".into(),
            figures: (0..=WORST_LEVEL).map(|level| format!("level {level} %")).collect(),
            columns: ratings().into_iter().zip((0..).map(stops)).collect(),
        }]
    }
}
