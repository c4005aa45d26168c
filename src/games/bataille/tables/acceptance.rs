//! The Order Acceptance Table: for each acceptance number, the d66 rolls that give each reply.

use std::fmt;

use crate::games::d66;
use crate::model::for_count;
use crate::table::{Along, Axis, Kind, Printed, Scale, Shape, Sheet, Span, Summary, Table};

pub static KIND: Kind = Kind::of::<Acceptance>(
    "acceptance",
    Shape::of(
        Axis { noun: "row", labels: &[], fits: Some(|text| Reply::parse(text).is_some()) },
        Axis { noun: "column", ..Axis::NUMBERS },
    ),
    "head the columns with acceptance numbers, and the rows with Ignore, D6, D5, D4 and Acc",
);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply {
    Ignore,
    /// It is accepted in the turn that a d6 shows this or more.
    Delay(i64),
    Accept,
}

impl Reply {
    fn parse(text: &str) -> Option<Reply> {
        match text.to_lowercase().replace([' ', '.'], "").as_str() {
            "ign" | "ignore" | "ignored" => Some(Reply::Ignore),
            "acc" | "accept" | "accepted" => Some(Reply::Accept),
            other => {
                let face = other.strip_prefix('d')?.parse().ok();
                face.filter(|face| (1..=6).contains(face)).map(Reply::Delay)
            }
        }
    }

    /// From the worst to the best.
    fn all() -> impl Iterator<Item = Reply> {
        [Reply::Ignore].into_iter().chain((1..=6).rev().map(Reply::Delay)).chain([Reply::Accept])
    }

    pub fn meaning(self) -> String {
        match self {
            Reply::Ignore => "the order is lost".into(),
            Reply::Delay(face) => format!("the order waits for a d6 of {face} or more"),
            Reply::Accept => "the order is accepted".into(),
        }
    }
}

impl fmt::Display for Reply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reply::Ignore => f.write_str("Ignore"),
            Reply::Delay(face) => write!(f, "D{face}"),
            Reply::Accept => f.write_str("Acc"),
        }
    }
}

pub struct Column {
    pub numbers: Span,
    /// One for each place on the d66.
    pub replies: Vec<Reply>,
}

impl Column {
    fn rolls(&self, reply: Reply) -> Vec<i64> {
        let all = d66::rolls().zip(&self.replies);
        all.filter(|&(_, &given)| given == reply).map(|(roll, _)| roll).collect()
    }
}

/// Its columns, lowest first.
pub struct Acceptance(Vec<Column>);

impl Acceptance {
    /// A number past the edge reads the edge.
    pub fn column(&self, number: i64) -> &Column {
        &self.0[self.0.partition_point(|column| column.numbers.from <= number).saturating_sub(1)]
    }

    /// Those that some roll gives.
    fn replies(&self) -> impl Iterator<Item = Reply> {
        Reply::all().filter(|reply| self.0.iter().any(|column| column.replies.contains(reply)))
    }
}

fn read_reply(sheet: &Sheet, row: usize) -> Option<Reply> {
    let reply_of = |row| Reply::parse(sheet.heading(Along::Rows, row));
    let heading = sheet.heading(Along::Rows, row);
    let cause = match reply_of(row) {
        None => format!("cannot read the row heading `{heading}`"),
        reply if (0..row).any(|above| reply_of(above) == reply) => {
            format!("two rows are `{heading}`")
        }
        reply => return reply,
    };
    let cure = "use Ignore, D1 to D6 and Acc, each at most once";
    sheet.refuse_heading(Along::Rows, row, cause, cure);
    None
}

/// The row of each of the 36 rolls, which the column must cover once each.
fn read_column(sheet: &Sheet, column: usize) -> Option<Vec<usize>> {
    let is_possible =
        |span: Span| [span.printed().from, span.printed().to].into_iter().all(d66::is_roll);
    let cell = |row| match sheet.text(row, column) {
        "" | "-" | "--" | "•" => Some(None),
        _ => sheet.span(row, column, is_possible).map(Some),
    };
    let spans: Vec<_> = (0..sheet.height()).map(cell).collect();
    let spans: Vec<Option<Span>> = spans.into_iter().collect::<Option<_>>()?;
    let rows_of = |roll: i64| -> Vec<usize> {
        (0..spans.len()).filter(|&row| spans[row].is_some_and(|span| span.contains(roll))).collect()
    };
    let mut sound = true;
    for (counts, problem) in
        [(0..=0, "has no result for"), (2..=usize::MAX, "has more than one result for")]
    {
        let rolls = d66::rolls().filter(|&roll| counts.contains(&rows_of(roll).len()));
        let rolls: Vec<String> = rolls.map(|roll| roll.to_string()).collect();
        if !rolls.is_empty() {
            let heading = sheet.heading(Along::Columns, column);
            let noun = for_count(rolls.len(), "roll", "rolls");
            let cause = format!("column {heading} {problem} {noun} {}", rolls.join(", "));
            let cure = "a column covers each of the 36 rolls from 11 to 66 once";
            sheet.refuse_heading(Along::Columns, column, cause, cure);
            sound = false;
        }
    }
    sound.then(|| d66::rolls().flat_map(rows_of).collect())
}

impl Table for Acceptance {
    fn read(sheet: &Sheet) -> Option<Self> {
        let bands = sheet.spans(Along::Columns, Scale::Whole);
        let replies: Vec<_> = (0..sheet.height()).map(|row| read_reply(sheet, row)).collect();
        let rows: Vec<_> = (0..sheet.width()).map(|column| read_column(sheet, column)).collect();
        let columns = bands?.into_iter().map(|band| {
            let replies = rows[band.index].as_ref()?.iter().map(|&row| replies[row]);
            Some(Column { numbers: band.value, replies: replies.collect::<Option<_>>()? })
        });
        columns.collect::<Option<_>>().map(Acceptance)
    }

    fn printed(&self) -> Printed {
        let row = |reply: Reply| {
            let cell = |column: &Column| match column.rolls(reply)[..] {
                [] => "-".to_owned(),
                [only] => only.to_string(),
                [from, .., to] => Span { from, to }.to_string(),
            };
            (reply.to_string(), self.0.iter().map(cell).collect())
        };
        let columns = self.0.iter().map(|column| column.numbers.to_string()).collect();
        Printed { corner: "result", columns, rows: self.replies().map(row).collect() }
    }

    fn summaries(&self, _modifier: i64) -> Vec<Summary> {
        let column = |column: &Column| {
            let percent = |reply| 100.0 * column.rolls(reply).len() as f64 / d66::ROLLS as f64;
            (column.numbers.to_string(), self.replies().map(percent).collect())
        };
        vec![Summary {
            title: "The chance of each result on an unmodified d66".into(),
            figures: self.replies().map(|reply| format!("{reply} %")).collect(),
            columns: self.0.iter().map(column).collect(),
        }]
    }
}
