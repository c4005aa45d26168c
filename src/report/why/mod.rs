//! Which settings make a variant's difference: as a table, and to be read.

mod words;

pub use words::document;

use std::io;

use super::rows::{Keys, RowSink, Rows, Type, Value, ends, stand_ins};
use crate::study::why::{Attribution, Basis, Change, Effect, Lever};

/// Of the table, and of its files.
pub const NAME: &str = "why";

const HEADINGS: &[(&str, Type)] = &[
    ("baseline", Type::Text),
    ("variant", Type::Text),
    ("metric", Type::Text),
    ("setting", Type::Text),
    ("baseline_value", Type::Text),
    ("variant_value", Type::Text),
    ("part", Type::Number),
    ("std_error", Type::Number),
    ("ci_low", Type::Number),
    ("ci_high", Type::Number),
    ("alone", Type::Number),
    ("alone_std_error", Type::Number),
    ("alone_ci_low", Type::Number),
    ("alone_ci_high", Type::Number),
    ("acts", Type::Flag),
    ("difference", Type::Number),
    ("orders", Type::Integer),
    ("trials", Type::Integer),
    ("method", Type::Text),
    ("stand_ins", Type::Text),
];

pub fn table(found: &Attribution) -> Rows<'_> {
    let keys = Keys::new(&found.results.axes);
    let headings = keys.headings(HEADINGS);
    let sizes = found.cases.iter().map(|own| own.splits.len() * own.levers.len()).collect();
    Rows::new(NAME, headings, sizes, move |case, sink| rows(found, case, &keys, sink))
}

fn rows(found: &Attribution, case: usize, keys: &Keys, sink: &mut RowSink) -> io::Result<()> {
    let (results, explained) = (&found.results, &found.cases[case]);
    let case = &results.cases[explained.case];
    let sides = [&case.variants[0], &case.variants[1]];
    let stand_ins = stand_ins(&sides);
    let orders = match explained.basis {
        Basis::EveryMix => None,
        Basis::Narrowed { orders } | Basis::Sampled { orders } => Some(orders as u64),
    };
    let settings: Vec<_> = explained.levers.iter().map(setting).collect();
    for split in &explained.splits {
        let difference = sides[1].measure(&split.metric.name).and_then(|own| own.difference);
        for (lever, setting) in settings.iter().enumerate() {
            let part = split.parts.as_ref().map(|parts| parts[lever]);
            let mut row = keys.values(results, case);
            row.extend(sides.map(|side| Value::Text(&side.rules.name)));
            row.push(Value::Text(&split.metric.name));
            row.extend(setting.iter().map(|text| Value::Text(text)));
            row.extend(effect(part.map(|part| part.share)));
            row.extend(effect(part.map(|part| part.alone)));
            row.push(part.map_or(Value::Null, |part| Value::Flag(part.acts)));
            row.push(difference.map(|difference| difference.value).into());
            row.extend([orders, results.trials].map(Value::from));
            row.extend([results.method.name(), &stand_ins].map(Value::Text));
            sink(&row)?;
        }
    }
    Ok(())
}

/// The columns `setting`, `baseline_value` and `variant_value`.
fn setting(Lever(changes): &Lever) -> [String; 3] {
    let joined =
        |of: &dyn Fn(&Change) -> String| changes.iter().map(of).collect::<Vec<_>>().join(";");
    let values = |side: usize| joined(&|change| change.values[side].clone().unwrap_or_default());
    [joined(&|change| change.key.clone()), values(0), values(1)]
}

fn effect(effect: Option<Effect>) -> [Value<'static>; 4] {
    let [low, high] = ends(effect.and_then(|effect| effect.interval));
    [effect.map(|e| e.value).into(), effect.and_then(|e| e.std_error).into(), low, high]
}
