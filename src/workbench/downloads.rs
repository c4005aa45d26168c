//! Files to take away: the report, the player aid and the figures.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::{Value, json};

use super::draft::{Reading, file_stem};
use super::watch::Watch;
use crate::model::{Error, Fault};
use crate::report::{html, json, tables};
use crate::scenario::Scenario;
#[cfg(feature = "cli")]
use crate::store;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Report,
    Aid,
    #[cfg(feature = "cli")]
    Xlsx,
    Csv,
    Json,
}

pub fn offered() -> Value {
    let all = [
        ("report", "The report, as a page"),
        ("aid", "Player aid, to print"),
        #[cfg(feature = "cli")]
        ("xlsx", "Results for Excel"),
        ("csv", "Results as CSV"),
        ("json", "Results as JSON"),
    ];
    all.into_iter().map(|(what, label)| json!({ "what": what, "label": label })).collect()
}

impl Kind {
    /// `variant` is whose aid it is.
    pub fn make(
        self,
        reading: &Reading,
        variant: Option<String>,
        watch: Watch,
    ) -> Result<Value, Error> {
        let (scenario, mut bytes) = (reading.scenario()?, Vec::new());
        let stem = &scenario.stem;
        let (name, written) = match self {
            Kind::Report => {
                let written =
                    html::write_page(&watch.run(scenario)?, scenario, None, Vec::new(), &mut bytes);
                (format!("{stem}-report.html"), written)
            }
            Kind::Aid => aid(scenario.clone(), variant, &mut bytes)?,
            #[cfg(feature = "cli")]
            Kind::Xlsx => {
                let (name, results) = (format!("{stem}.xlsx"), watch.run(scenario)?);
                // Its first sheet tells of any table that was left out.
                let book = store::workbook(
                    &name,
                    &results,
                    &tables::of_workbook(&results),
                    &mut Vec::new(),
                );
                (name, book.map(|book| bytes = book))
            }
            Kind::Csv => {
                let written = tables::SUMMARY.of(&[watch.run(scenario)?]).write_csv(&mut bytes);
                (format!("{stem}-summary.csv"), written)
            }
            Kind::Json => {
                (format!("{stem}.json"), json::write(&[watch.run(scenario)?], &[], &mut bytes))
            }
        };
        written.map_err(|error| {
            Fault::general(format!("cannot make {name}: {error}"), "keep fewer metrics")
        })?;
        Ok(json!({ "name": name, "base64": BASE64_STANDARD.encode(bytes) }))
    }
}

fn aid(
    mut scenario: Scenario,
    variant: Option<String>,
    out: &mut Vec<u8>,
) -> Result<(String, io::Result<()>), Error> {
    if let Some(name) = &variant {
        scenario.choose_variant("the variant", name)?;
    }
    let situation = scenario.situation(0)?;
    let name = format!("{}-{}-aid.html", scenario.stem, file_stem(&situation.variants[0].name));
    Ok((name, html::write_aid(&scenario, &situation, &scenario.aids_to_print(&situation)?, out)))
}
