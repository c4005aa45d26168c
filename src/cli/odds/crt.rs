//! `crtlab odds crt`

use std::path::Path;

use super::draft::{Draft, Entries, list};
use super::inquiry::Inquiry;
use super::{Common, Question, scenario};
use crate::model::fault::{Error, Fault};
use crate::model::name::same;
use crate::report::document::Block;
use crate::report::odds::{Item, Sheet};

const RESULT: &str = "battle.result.";

/// The chance of each result on any game's combat table, with no definitions needed
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  crtlab odds crt --table my-table.csv --attacker 12 --defender 5 --modifier 1")]
pub struct Args {
    /// The table as it is printed, in any spreadsheet (may be repeated, to compare tables)
    #[arg(long, value_name = "FILE", required = true)]
    table: Vec<String>,
    /// The attacker's strength
    #[arg(long, value_name = "N", value_parser = 1.., allow_negative_numbers = true)]
    attacker: i64,
    /// The defender's strength; `--columns strength` needs none
    #[arg(long, value_name = "N", value_parser = 1.., allow_negative_numbers = true)]
    defender: Option<i64>,
    /// Added to the roll
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    modifier: Option<i64>,
    /// Columns to the right, which favors the attacker
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    shift: Option<i64>,
    /// What is rolled: NdM, d66 or d0-9 [default: 1d6]
    #[arg(long)]
    dice: Option<String>,
    /// What picks a column, if the headings leave a doubt: odds, percent, difference or strength
    #[arg(long, value_name = "KIND")]
    columns: Option<String>,
    /// Between two columns: down, up or chance [default: down]
    #[arg(long, value_name = "WAY")]
    rounding: Option<String>,
    /// Under the first column: first, cancel, or a modifier to use it with [default: first]
    #[arg(long, value_name = "RULE", allow_negative_numbers = true)]
    below: Option<String>,
    /// A modifier, from as far past the last column as that is past the one before
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    above: Option<i64>,
    #[command(flatten)]
    common: Common,
}

impl Args {
    /// A variant's name for each table: its file's, or its sheet's.
    fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for table in &self.table {
            let own = table.rsplit('#').next().and_then(|end| Path::new(end).file_stem());
            let own = own.map_or("table".into(), |stem| stem.to_string_lossy());
            let mut name = own.replace(|c: char| !c.is_alphanumeric() && c != '_', "-");
            while names.iter().any(|known| same(known, &name)) {
                name += &format!("-{}", names.len() + 1);
            }
            names.push(name);
        }
        names
    }

    fn rules(&self, table: &str) -> Entries {
        (Entries::new().flag("table", Some(table)))
            .flag("dice", self.dice.as_deref())
            .flag("columns", self.columns.as_deref())
            .flag("rounding", self.rounding.as_deref())
            .flag("below", self.below.as_deref())
            .flag("above", self.above)
            .with("undefined", "ignore")
    }
}

impl Question for Args {
    fn common(&self) -> &Common {
        &self.common
    }

    fn draft(&self) -> Result<Draft, Error> {
        let is_fire = self.columns.as_ref().is_some_and(|columns| same(columns, "strength"));
        let title = match self.defender {
            Some(defender) => format!("{} attack {defender}", self.attacker),
            None if is_fire => format!("{} fire", self.attacker),
            None => {
                let cure = "give its strength; for a fire table, add `--columns strength`";
                return Err(Fault::general("--defender is missing", cure).into());
            }
        };
        let names = self.names();
        let tables = names.iter().zip(&self.table);
        let rules =
            tables.fold(Entries::new(), |all, (name, file)| all.with(name, self.rules(file)));
        let force = |side: &str, strength: i64| {
            let place = Entries::new().flag(side, Some(strength)).0.remove(0).place;
            Entries::new().with(side, Entries::new().at("strength", strength, place))
        };
        let forces =
            force("attacker", self.attacker).and(force("defender", self.defender.unwrap_or(1)));
        let battle =
            super::battle::step().flag("modifier", self.modifier).flag("shift", self.shift);
        let body = (Entries::new().with("game", "crt"))
            .with("metrics", list([&*format!("{RESULT}*"), "battle.cancelled"]))
            .with("rules", rules)
            .with("forces", forces)
            .with("steps", list([battle]));
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut draft = scenario(&title, &names, body);
        draft.flags = &["table", "dice", "columns", "rounding", "below", "above"];
        draft.comments = vec![(
            "metrics",
            "For losses too, define each code under [results], and remove `metrics` and `undefined`.",
        )];
        Ok(draft)
    }

    fn answer(&self, inquiry: &Inquiry) -> Result<Vec<Block>, Error> {
        let mut reasons = Vec::new();
        for variant in &inquiry.scenario.variants {
            reasons.push(format!("{}: {}.", variant.name, inquiry.narration(variant)?.join("; ")));
        }
        let cells = inquiry.scenario.metrics.iter().filter_map(|metric| {
            Some(Item::risk(metric.name.strip_prefix(RESULT)?, &metric.name).if_ever())
        });
        let cancelled = Item::chance("attack cancelled", "battle.cancelled").if_ever();
        let mut sheet = Sheet::of(inquiry.columns());
        sheet.part("Result", &cells.chain([cancelled]).collect::<Vec<_>>());
        Ok([Block::Bullets(reasons)].into_iter().chain(sheet.blocks()).collect())
    }
}
