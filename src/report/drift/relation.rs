//! How two runs were compared, and how small a change that could show.

use crate::model::{Figure, counted, grouped};
use crate::report::manifest::Manifest;
use crate::study::drift::{Drift, Relation, Sensitivity};

/// `alpha` is the whole command's.
pub fn method(drift: &Drift, was: &Manifest, now: &Manifest, alpha: f64) -> String {
    let run = |manifest: &Manifest| match manifest.trials {
        Some(trials) => format!("{}, seed {}", counted(trials, "trial"), manifest.seed),
        None => "exact".to_owned(),
    };
    let test = match drift.relation {
        Relation::BothExact => return "Exact on both sides, so luck plays no part.".to_owned(),
        Relation::SameDice => {
            return format!("The baseline's own dice ({}), so luck plays no part.", run(now));
        }
        Relation::OneExact => "Binomial tests",
        Relation::Overlapping => "Fisher's tests of the shorter run against the rest of the longer",
        Relation::Independent => "Fisher's tests",
    };
    let rate = if alpha < 1e-6 { format!("{alpha:e}") } else { alpha.to_string() };
    format!(
        "Baseline: {}. This run: {}. {test}, at a false-alarm rate of {rate} for the whole command.",
        run(was),
        run(now)
    )
}

/// What a pass is worth.
pub fn sensitivity(drift: &Drift, now: &Manifest) -> String {
    let tolerance = drift.standard.tolerance;
    let mut text = match (&drift.sensitivity, now.trials) {
        (Some(sensitivity), _) => noisy(sensitivity),
        _ if tolerance > 0.0 => {
            let points = Figure::exact(100.0 * tolerance, false).given();
            format!("Any change of over {points} points in a chance would have been seen.")
        }
        (None, Some(trials)) => {
            format!("A change of even 1 in {} in any count would have been seen.", grouped(trials))
        }
        (None, None) => {
            "A change of even one in a trillion in any chance would have been seen.".into()
        }
    };
    if drift.tolerated > 0 {
        let changed = counted(drift.tolerated, "distribution");
        text += &format!(" {changed} changed within the tolerance.");
    }
    text
}

fn noisy(sensitivity: &Sensitivity) -> String {
    let Some(usual) = points(sensitivity.usual) else {
        return "With so few trials, even a large change could have been missed.".to_owned();
    };
    let text = format!("A change of {usual} in a chance would have been seen 95 times in 100");
    match &sensitivity.weakest {
        None => format!("{text}."),
        Some((key, change)) => {
            let metric = &key.metric;
            let worst = points(*change).map_or(format!("{metric} has too few to tell"), |change| {
                format!("for {metric} it takes {change}")
            });
            format!("{text}. A question with `given` has fewer trials: {worst}.")
        }
    }
}

/// Rounded up to two digits. `None` for a change too large for the normal approximation.
fn points(change: f64) -> Option<String> {
    let step = 10_f64.powf((100.0 * change).log10().floor() - 1.0);
    let points = Figure::exact((100.0 * change / step).ceil() * step, false);
    (change < 0.5).then(|| format!("{} points", points.given()))
}
