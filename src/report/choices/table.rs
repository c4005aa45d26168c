//! Best play for programs and spreadsheets: the table `policy`, and the gains as JSON.

use serde_json::json;

use super::{first_sheet, policy, runs};
use crate::model::{CaseResult, Feature, Policy, Results};
use crate::report::rows::Type::{Integer, Number, Text};
use crate::report::rows::{Keys, Rows, Value, stand_ins};
use crate::report::sheet;

pub const NAME: &str = "policy";

/// A row for each position, and a column for each feature. `None` unless some choice can come up.
pub fn rows(results: &Results) -> Option<Rows<'_>> {
    runs(results).next()?;
    let keys = Keys::new(&results.axes);
    let mut headings = keys.headings(&[("variant", Text), ("choice", Text), ("player", Text)]);
    let first = headings.len();
    let policies = runs(results).flat_map(|run| &run.play.choices);
    for Feature { name, words, .. } in policies.flat_map(|own| &own.features) {
        match headings[first..].iter_mut().find(|own| own.0 == *name) {
            Some(known) if !words.is_empty() => known.1 = Text,
            Some(_) => {}
            None => headings.push((name.clone(), if words.is_empty() { Integer } else { Text })),
        }
    }
    let features = headings[first..].to_vec();
    let last = [
        ("best", Text),
        ("next_best", Text),
        ("margin", Number),
        ("visits", Number),
        ("stand_ins", Text),
    ];
    headings.extend(last.map(|(name, kind)| (name.to_owned(), kind)));

    let size = |case: &CaseResult| {
        let plays = case.variants.iter().flat_map(|own| &own.best_play);
        plays.flat_map(|own| &own.choices).map(|own| own.positions.len()).sum()
    };
    let sizes = results.cases.iter().map(size).collect();
    Some(Rows::new(NAME, headings, sizes, move |case, sink| {
        keys.in_case(results, case, sink, |case, sink| {
            for variant in &case.variants {
                let stand_ins = stand_ins(&[variant]);
                for policy in variant.best_play.iter().flat_map(|own| &own.choices) {
                    let names =
                        [&variant.rules.name, &policy.name, policy.player.key()].map(Value::Text);
                    let places: Vec<_> = features
                        .iter()
                        .map(|(name, _)| policy.features.iter().position(|own| own.name == *name))
                        .collect();
                    for position in &policy.positions {
                        let seen = places
                            .iter()
                            .map(|&at| Some((&policy.features[at?], position.seen[at?]?)));
                        let texts: Vec<_> = seen
                            .clone()
                            .map(|own| own.map(|(feature, value)| feature.text(value)))
                            .collect();
                        let cells =
                            seen.zip(&texts).zip(&features).map(|((seen, text), (_, kind))| {
                                match seen.zip(text.as_ref()) {
                                    Some(((_, value), _)) if *kind == Integer => {
                                        Value::Integer(value)
                                    }
                                    Some((_, text)) => Value::Text(text),
                                    None => Value::Null,
                                }
                            });
                        let options = [position.best[0], position.second]
                            .map(|at| Value::Text(&policy.options[at].option));
                        let last = [
                            Value::Number(position.margin),
                            Value::Number(position.visits),
                            Value::Text(&stand_ins),
                        ];
                        sink(
                            &names
                                .into_iter()
                                .chain(cells)
                                .chain(options)
                                .chain(last)
                                .collect::<Vec<_>>(),
                        )?;
                    }
                }
            }
            Ok(())
        })
    }))
}

/// An object for each case and variant that has a choice.
pub fn json(results: &Results) -> Option<serde_json::Value> {
    let choice = |own: &Policy| {
        let rule = own.thumb.as_ref().map(|_| policy::thumb(own));
        json!({ "choice": own.name, "player": own.player.key(), "rule_of_thumb": rule })
    };
    let all = runs(results).map(|run| {
        let gains =
            run.play.gains.iter().map(
                |own| json!({ "player": own.player.key(), "best": own.best, "fixed": own.fixed }),
            );
        let first = run.play.first.as_ref().map(|own| {
            let (choice, sheet) = (&run.play.choices[own.choice].name, first_sheet(own, 1.0));
            json!({
                "choice": choice, "chance": own.chance, "best": own.best.map(|at| &sheet.names[at]),
                "columns": sheet.names, "rows": sheet::json_rows(&sheet),
            })
        });
        json!({
            "case": run.case.name, "variant": run.case.variants[run.variant].rules.name,
            "goals": Vec::from_iter(gains), "first_choice": first,
            "choices": Vec::from_iter(run.play.choices.iter().map(choice)),
        })
    });
    Some(Vec::from_iter(all)).filter(|all| !all.is_empty()).map(Into::into)
}
