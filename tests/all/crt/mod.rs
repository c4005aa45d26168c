//! `game = "crt"`: tables in the styles that games print. Each expected chance is counted from
//! the table beside it.

mod basics;
mod battles;
mod cells;
mod commands;
mod headings;

use crtlab::{Method, Options, Report, Scenario};

use crate::support::Desk;

/// Red attacks blue on `table`, under the one rule set `mine`.
struct Battle {
    table: String,
    rules: &'static str,
    results: &'static str,
}

const IGNORE: &str = "undefined = 'ignore'";

fn on(table: &str, rules: &'static str) -> Battle {
    Battle { table: table.into(), rules, results: "" }
}

/// A table in which every roll gives `cell`.
fn always(cell: &str, results: &'static str) -> Battle {
    Battle { table: format!("roll,1:1,2:1\n1-6,\"{cell}\",\"{cell}\""), rules: "", results }
}

/// A table whose cells name their column, from `a`, with `x` added on rolls under 1 and `y` on
/// those over 6.
fn lettered(headings: &str, rules: &'static str) -> Battle {
    let row = |end| {
        let letters = ('a'..).take(headings.split(';').count());
        letters.map(|letter| format!(";{letter}{end}")).collect::<String>()
    };
    on(&format!("roll;{headings}\n0{}\n1-6{}\n7{}", row("x"), row(""), row("y")), rules)
}

impl Battle {
    fn try_with(&self, [red, blue]: [i64; 2], set: &[&str], how: Method) -> Result<Report, String> {
        let Battle { table, rules, results } = self;
        let desk = Desk::new();
        desk.write("table.csv", table);
        let ignore = if results.is_empty() && table.contains(";a") { IGNORE } else { "" };
        let text = format!(
            "game = 'crt'\ntrials = 100_000\nforces.red.strength = {red}\n\
             forces.blue.strength = {blue}\n\
             steps = [{{ do = 'battle', attacker = 'red', defender = 'blue' }}]\n\
             [rules.mine]\ntable = 'table.csv'\n{ignore}\n{rules}\n[results]\n{results}"
        );
        let mut options = Options::default();
        options.method = Some(how);
        options.set = set.iter().map(|change| change.to_string()).collect();
        let scenario = Scenario::parse(desk.path("s.toml"), &text, &options);
        scenario.and_then(|scenario| scenario.run()).map_err(|error| error.to_string())
    }

    #[track_caller]
    fn gives(&self, strengths: [i64; 2], set: &[&str], expected: &[(&str, f64)]) {
        let report = self.try_with(strengths, set, Method::Exact).unwrap_or_else(|e| panic!("{e}"));
        for &(name, expected) in expected {
            let is_force = name.starts_with("red.") || name.starts_with("blue.");
            let metric = if is_force { name.into() } else { format!("battle.{name}") };
            let mean = report.get("mine", &metric).expect(name).estimate().unwrap().mean;
            assert!(
                (mean - expected).abs() < 1e-12,
                "{strengths:?} {name}: {mean}, not {expected}"
            );
        }
    }

    /// For a [`lettered`] table: the column that each pair of strengths picks.
    #[track_caller]
    fn picks(&self, set: &[&str], picks: &[(i64, i64, &str)]) {
        for &(red, blue, column) in picks {
            self.gives([red, blue], set, &[(&format!("result.{column}"), 1.0)]);
        }
    }

    #[track_caller]
    fn costs(&self, strengths: [i64; 2], losses: [i32; 2], retreats: [i32; 2]) {
        let names =
            ["attacker_losses", "defender_losses", "attacker_retreats", "defender_retreats"];
        let values = losses.into_iter().chain(retreats).map(f64::from);
        self.gives(strengths, &[], &names.into_iter().zip(values).collect::<Vec<_>>());
    }

    #[track_caller]
    fn refused(&self, set: &[&str], words: &[&str]) {
        let error = self.try_with([4, 2], set, Method::Exact).expect_err("it was accepted");
        words.iter().for_each(|word| assert!(error.contains(word), "no `{word}` in:\n{error}"));
    }

    fn warnings(&self) -> String {
        self.try_with([4, 2], &[], Method::Exact).unwrap().warnings().collect()
    }

    #[track_caller]
    fn warns(&self, words: &[&str]) {
        let warnings = self.warnings();
        words
            .iter()
            .for_each(|word| assert!(warnings.contains(word), "no `{word}` in:\n{warnings}"));
    }
}
