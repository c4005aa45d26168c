//! Arithmetic and logic: a scenario's conditions and questions, and the values in a rules file.

mod guarded;
pub mod lexer;
mod metrics;
mod operator;
mod parser;
pub mod syntax;
mod tree;
mod words;

pub use guarded::{Guarded, alarm};
pub use lexer::in_word;
pub use metrics::suggest_metric;
pub use operator::{Ends, Operator, Rounding};
pub use tree::Expression;
pub use words::{Words, is_die};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::amount;
    use crate::model::{Builder, Gauge};
    use crate::scenario::argument;
    use crate::scenario::thing;

    /// `red.strength` is 7, `old_guard.strength` 2 and `olmütz.falls` 1.
    fn value(text: &str) -> Result<i128, String> {
        let mut builder = Builder::default();
        for (id, name, value) in
            [("red", "strength", 7_i64), ("old_guard", "strength", 2), ("olmütz", "falls", 1)]
        {
            let gauge = Gauge::sum([builder.slot(value)]);
            builder.metric(
                &thing(&crate::model::Id::new(id), "force"),
                &amount(name, "", ""),
                gauge,
            );
        }
        let plan = builder.plan;
        let expression =
            metrics::read(&argument("when", text), &plan).map_err(|f| f.to_string())?;
        expression.value(&|slot| plan.program.start[slot.index()]).ok_or("overflow".into())
    }

    #[test]
    fn operators_bind_as_in_arithmetic() {
        for (text, expected) in [
            ("1 + 2 * 3", 7),
            ("10 - 3 - 2", 5),
            ("-2 * (red.strength + 1)", -16),
            ("not red.strength < 7", 1),
            ("1 or 0 and 0", 1),
            ("not 0 and 0", 0),
            ("(red.strength >= 7) + (red.strength > 7) + (red.strength != 7)", 1),
            ("red.strength and 5", 1),
            ("Red.Strength-Old-Guard.strength-1", 4),
            ("OLMÜTZ.falls AND 'red.strength' == 7", 1),
            ("red.strength ≤ 1_000", 1),
            ("red.strength / 2 rounded down", 3),
            ("red.strength / 2 rounded up * 10", 40),
            ("10 - red.strength / 2 rounded up", 6),
            ("(0 - red.strength) / 2 rounded down", -4),
            ("(0 - red.strength) / 2 rounded to nearest", -3),
            ("3 * red.strength / -4 rounded nearest", -5),
            ("min(9, red.strength, 8) + max(1, 2) + abs(-3)", 12),
            ("1 + if red.strength > 7 then 1 / 0 rounded up else 5", 6),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_bad_expression_points_at_its_word() {
        let deep = format!("{}1{}", "(".repeat(500), ")".repeat(500));
        for (text, words) in [
            ("1 + red.strenght", "|     ^^^^^^^^^^^^\n  help: did you mean `red.strength`?"),
            ("red.strength && 1", "`and`"),
            ("red.strength / 2", "must say how it rounds"),
            ("1 / (red.strength - 7) rounded up", "overflow"),
            ("min(1)", "min(a, b)"),
            ("if 1 then 2", "`else` is missing"),
            ("1 < 2 < 3", "`and`"),
            ("(1 + 2", "never closed"),
            ("1 +", "ends too soon"),
            ("1 2", "operator"),
            ("red.strength > 2.5", "whole"),
            ("99999999999999999999", "limit"),
            ("red.strength * 1000000000000 * 1000000000000 * 1000000000000 * 25 > 0", "overflow"),
            (&deep, "limit of 64"),
        ] {
            let message = value(text).unwrap_err();
            assert!(message.contains(words), "{text}: {message}");
        }
    }
}
