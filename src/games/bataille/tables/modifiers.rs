//! The two lists of modifiers by name: to a morale check, and to an order.

use std::marker::PhantomData;

use super::{built_in, listed_numbers, signed, suspect};
use crate::model::suggest;
use crate::table::{Along, Axis, Finding, Kind, Others, Printed, Shape, Sheet, Table};

const SHAPE: Shape = Shape::of(
    Axis { noun: "situation", labels: &["situation", "situations"], fits: None },
    Axis::LIST,
);
const LAYOUT: &str =
    "give two columns: each situation as `table export` names it, and its modifier";

pub static MORALE: Kind = Kind::of::<Modifiers<Morale>>("morale", SHAPE, LAYOUT);
pub static ORDERS: Kind = Kind::of::<Modifiers<Order>>("orders", SHAPE, LAYOUT);

/// The lines of one list.
pub trait Line: Copy + Send + Sync + 'static {
    const NAMES: &[&str];
    fn kind() -> &'static Kind;
    fn index(self) -> usize;
}

macro_rules! lines {
    ($list:ident, $kind:ident: $($line:ident $name:literal,)*) => {
        #[derive(Clone, Copy)]
        pub enum $list { $($line,)* }

        impl Line for $list {
            const NAMES: &[&str] = &[$($name,)*];

            fn kind() -> &'static Kind {
                &$kind
            }

            fn index(self) -> usize {
                self as usize
            }
        }
    };
}

lines! { Morale, MORALE:
    HalfLost "Lost 50% or more steps",
    MixedOrganizations "Differing Major Organizations",
    Disordered "Disordered",
    Routed "Routed",
    Square "In Square",
    FirstMarch "Force Marching, First Turn",
    LaterMarch "Force Marching, Each Subsequent Turn",
    Tired "Tired Cavalry",
    Exhausted "Exhausted Cavalry",
    AssaultingUphill "Assaulting Uphill",
    DefendingUphill "Defending Uphill",
    Cover "Assaulting town or woods",
    FireLoss "Per step lost to Defensive Fire prior to Assault",
    AssaultedOnRoad "Assaulted in Road Order",
    ChargedOnRoad "Charged in Road Order",
    Flank "Infantry or Artillery Charged in Flank",
    Rear "Infantry or Artillery Charged in Rear",
    SuperHeavies "Infantry or Artillery Charged by Super-heavies",
}

lines! { Order, ORDERS:
    NoOrders "No current orders",
    Regimental "All infantry in regimental mode",
    Stacked "Leaders stacked together",
    Attack "Attack order",
    Fought "Melee or fire last turn",
    Hurried "Hurried order",
}

/// A number for each line of `L`.
pub struct Modifiers<L>(Vec<i64>, PhantomData<L>);

impl<L: Line> Modifiers<L> {
    /// A line's modifier, that many times over, and its name.
    pub fn times(&self, line: L, times: i64) -> (i64, &'static str) {
        (times * self.0[line.index()], L::NAMES[line.index()])
    }

    pub fn that_apply(
        &self,
        lines: impl IntoIterator<Item = (L, bool)>,
    ) -> Vec<(i64, &'static str)> {
        lines.into_iter().filter(|line| line.1).map(|(line, _)| self.times(line, 1)).collect()
    }
}

/// A name without its case, its punctuation, or a closing remark in brackets.
fn bare(name: &str) -> String {
    let name = name.split('(').next().unwrap_or(name).to_lowercase().replace("isation", "ization");
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

impl<L: Line> Table for Modifiers<L> {
    fn read(sheet: &Sheet) -> Option<Self> {
        let numbers = listed_numbers(sheet);
        let mut rows = vec![None; L::NAMES.len()];
        let mut all_known = true;
        for row in 0..sheet.height() {
            let given = sheet.heading(Along::Rows, row);
            match L::NAMES.iter().position(|name| bare(name) == bare(given)) {
                Some(line) if rows[line].is_none() => rows[line] = Some(row),
                Some(_) => {
                    let cause = format!("`{given}` is listed twice");
                    sheet.refuse_heading(Along::Rows, row, cause, "remove one");
                }
                None => {
                    let cause = format!("unknown situation `{given}`");
                    sheet.refuse_heading(Along::Rows, row, cause, &suggest(given, L::NAMES));
                    all_known = false;
                }
            }
        }
        let missing = L::NAMES.iter().zip(&rows).filter(|(_, row)| row.is_none());
        let missing: Vec<&str> = missing.map(|(name, _)| *name).collect();
        // A misspelt line has its own fault already.
        if all_known && !missing.is_empty() {
            let cause = format!("no row for `{}`", missing.join("`, `"));
            sheet.refuse_table(cause, "list every situation, with 0 for one that should not count");
        }
        let numbers = numbers?;
        let in_order = rows.into_iter().map(|row| Some(numbers[row?]));
        Some(Modifiers(in_order.collect::<Option<_>>()?, PhantomData))
    }

    fn printed(&self) -> Printed {
        let row = |(name, number): (&&str, &i64)| (name.to_string(), vec![signed(*number)]);
        let rows = L::NAMES.iter().zip(&self.0).map(row).collect();
        Printed { corner: "situation", columns: vec!["modifier".into()], rows }
    }

    /// A minus sign is easily lost in copying: our copy of the sheet had lost three.
    fn lint(&self, _: Others) -> Vec<Finding> {
        let rows = built_in(L::kind()).table().printed().rows.into_iter().zip(&self.0);
        let flipped = rows.filter(|((_, ours), number)| ours[0].starts_with('-') && **number > 0);
        let finding = |((name, ours), number): ((String, Vec<String>), &i64)| {
            suspect(name, format!("{number:+} is a bonus, where the sheet has {}", ours[0]))
        };
        flipped.map(finding).collect()
    }
}
