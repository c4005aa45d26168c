//! A baseline's manifest: the run's, and what tells whether the figures beside it are whole.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};

use crate::model::{Method, Results, limits, mix, mix_text};
use crate::report::manifest::{FORMAT, Manifest};
use crate::study::drift::{Dice, Series, Snapshot};

#[derive(Serialize, Deserialize)]
pub struct BaselineManifest {
    #[serde(flatten)]
    pub manifest: Manifest,
    pub baseline: Contents,
}

#[derive(Serialize, Deserialize)]
pub struct Contents {
    /// Without this count, a file cut between two metrics would pass, with the rest as new.
    pub distributions: usize,
    pub digest: String,
    /// Whether the `case` column has names, or numbers that mean nothing from run to run.
    pub named_cases: bool,
    pub given: Vec<Given>,
}

/// A question whose `given` does not always hold. Its rows do not say how often, if it has any.
#[derive(Serialize, Deserialize)]
pub struct Given {
    pub case: String,
    pub variant: String,
    pub metric: String,
    pub pooled: bool,
    pub holds: f64,
}

impl BaselineManifest {
    pub fn of(results: &Results) -> BaselineManifest {
        let snapshot = Snapshot::of(results);
        let given =
            snapshot.series.iter().filter(|series| series.holds < 1.0).map(|series| Given {
                case: series.key.case.to_string(),
                variant: series.key.variant.to_string(),
                metric: series.key.metric.to_string(),
                pooled: series.is_pooled,
                holds: series.holds,
            });
        let baseline = Contents {
            distributions: snapshot.series.len(),
            digest: digest(&snapshot),
            named_cases: results.named_cases,
            given: given.collect(),
        };
        BaselineManifest { manifest: Manifest::of(results), baseline }
    }

    pub fn parse(text: &str) -> Result<BaselineManifest, String> {
        #[derive(Deserialize)]
        struct Head {
            format: u64,
        }
        let text = text.trim_start_matches('\u{feff}');
        let head: Head = serde_json::from_str(text).map_err(|error| error.to_string())?;
        if head.format > FORMAT.into() {
            return Err(format!("its format, {}, needs a newer crtlab", head.format));
        }
        let Manifest { method, trials, finished, .. } = Manifest::parse(text)?;
        let stored: BaselineManifest =
            serde_json::from_str(text).map_err(|error| error.to_string())?;
        let implied = if trials.is_some() { Method::MonteCarlo } else { Method::Exact };
        if method != implied.name() || trials.is_some_and(|n| !(1..=limits::TRIALS).contains(&n)) {
            Err("its `method` and `trials` cannot both be right".into())
        } else if !finished {
            Err("its run did not finish".into())
        } else if stored.baseline.given.iter().any(|given| !(0.0..=1.0).contains(&given.holds)) {
            Err("a `holds` is not from 0 to 1".into())
        } else {
            Ok(stored)
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer_pretty(&mut *out, self)?;
        writeln!(out)
    }

    pub fn dice(&self) -> Option<Dice> {
        let Manifest { dice_version: version, seed, trials, .. } = self.manifest;
        trials.map(|trials| Dice { version, seed, trials })
    }
}

/// Line ends, the order of the rows and a probability's last digits do not enter it.
pub fn digest(snapshot: &Snapshot) -> String {
    let of_series = |series: &Series| {
        let start = series.key.identity().iter().fold(0, |hash, name| mix_text(hash, name));
        series.shares.iter().filter(|share| share.probability > 0.0).fold(start, |hash, share| {
            let rough = || (share.probability as f32).to_bits().into();
            mix(mix(hash, share.value as u64), share.count.unwrap_or_else(rough))
        })
    };
    format!("{:016x}", snapshot.series.iter().map(of_series).fold(0, u64::wrapping_add))
}
