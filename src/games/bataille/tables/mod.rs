//! The sheet's tables, or the user's own. The figures in `data/` are the sheet's, except the
//! assault odds, which are *La Bataille*'s.

mod acceptance;
mod modifiers;
mod odds;
mod ratings;

pub use acceptance::Reply;
pub use modifiers::{Morale, Order};

use crate::model::Builder;
use crate::scenario::Setup;
use crate::table::{BuiltIn, Finding, Kind, Loaded, Sheet, Table};
use acceptance::Acceptance;
use modifiers::Modifiers;
use odds::AssaultOdds;
use ratings::{Initiative, Stoppage};

macro_rules! printed {
    ($($name:literal, $kind:expr, $title:literal;)*) => {
        [$({
            let csv = include_str!(concat!("data/", $name, ".csv"));
            BuiltIn::new($name, &$kind, $title, csv, false)
        }),*]
    };
}

pub static BUILT_IN: [BuiltIn; 6] = printed! {
    "morale-modifiers", modifiers::MORALE, "morale modifiers, from the La Bataille chart sheet";
    "order-acceptance", acceptance::KIND, "Order Acceptance Table, from that sheet";
    "order-modifiers", modifiers::ORDERS, "modifiers to the acceptance number, from that sheet";
    "attack-stoppage", ratings::STOPPAGE, "Attack Stoppage Table, from that sheet";
    "local-initiative", ratings::INITIATIVE, "Local Initiative Table, from that sheet";
    "assault-odds", odds::KIND, "assault odds modifiers, from La Bataille";
};

fn built_in(kind: &Kind) -> &'static BuiltIn {
    let found = BUILT_IN.iter().find(|table| table.kind.name == kind.name);
    found.expect("the game ships a table of each of its kinds")
}

/// The tables that one variant reads.
pub struct Tables {
    pub morale: Loaded<Modifiers<Morale>>,
    pub acceptance: Loaded<Acceptance>,
    pub orders: Loaded<Modifiers<Order>>,
    pub stoppage: Loaded<Stoppage>,
    pub initiative: Loaded<Initiative>,
    pub odds: Loaded<AssaultOdds>,
}

impl Tables {
    /// Gives up only after keeping a fault.
    pub fn load(setup: &Setup, plan: &mut Builder) -> Option<Tables> {
        let morale = chosen(setup, "morale_table", &modifiers::MORALE, plan);
        let acceptance = chosen(setup, "acceptance_table", &acceptance::KIND, plan);
        let orders = chosen(setup, "order_table", &modifiers::ORDERS, plan);
        let stoppage = chosen(setup, "stoppage_table", &ratings::STOPPAGE, plan);
        let initiative = chosen(setup, "initiative_table", &ratings::INITIATIVE, plan);
        let odds = chosen(setup, "odds_table", &odds::KIND, plan);
        Some(Tables {
            morale: morale?,
            acceptance: acceptance?,
            orders: orders?,
            stoppage: stoppage?,
            initiative: initiative?,
            odds: odds?,
        })
    }
}

fn chosen<T: Table>(
    setup: &Setup,
    switch: &str,
    kind: &'static Kind,
    plan: &mut Builder,
) -> Option<Loaded<T>> {
    let loaded = setup.table(switch, kind, &[("original", built_in(kind).name)])?;
    plan.plan.warnings.extend_from_slice(&loaded.warnings);
    Some(loaded)
}

/// The numbers of a list, which has one beside each heading.
fn listed_numbers(sheet: &Sheet) -> Option<Vec<i64>> {
    if sheet.width() > 1 {
        let cause = format!("each heading needs one number, but there are {}", sheet.width());
        sheet.refuse_table(cause, "lay it out as `crtlab table export` does");
        return None;
    }
    Some(sheet.each_cell(|row, column| sheet.number(row, column))?.concat())
}

/// A modifier as the sheet prints it.
fn signed(number: i64) -> String {
    if number == 0 { "0".into() } else { format!("{number:+}") }
}

fn suspect(spot: String, cause: String) -> Finding {
    let cure = "check your typing; if it is meant, leave it".into();
    Finding { is_error: false, spot, cause, cure }
}
