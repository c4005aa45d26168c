//! A program written against the library of format 1. It uses every public item.

use std::path::Path;

use crtlab::{Difference, Error, Estimate, Method, Options, Report, Row, Scenario, Share};

const EVEN: &str = r#"
    variants = ["original", "new-crt"]
    forces.prussians = { nation = "prussia", strength = 23, leaders = ["frederick"] }
    forces.austrians = { nation = "austria", strength = 22, leaders = ["daun"] }
    steps = [{ do = "battle", attacker = "prussians", defender = "austrians" }]
    sweep."steps.battle.modifier" = [0, 1]
"#;

fn describe(row: Row<'_>) -> String {
    let Estimate { mean, std_dev, std_error, interval, .. } = row.estimate().unwrap();
    let difference = row.difference().map(|difference: Difference| {
        let Difference { value, std_error, interval, p_value, p_adjusted, .. } = difference;
        let known = [std_error, interval.map(|ends| ends.0), p_value, p_adjusted];
        format!("{value:.6} {} {:?}", difference.is_real(), known.map(|own| own.is_some()))
    });
    let shares = row.distribution().iter().map(|&Share { value, count, probability, .. }| {
        format!("{value} {count:?} {probability:.6}")
    });
    format!(
        "{} {:?} {} {} {mean:.6} {:?} {difference:?} {:?} {:?}\n",
        row.case(),
        row.axes().collect::<Vec<(&str, String)>>(),
        row.variant(),
        row.metric(),
        [std_dev, std_error, interval.map(|ends| ends.1)].map(|own| own.is_some()),
        shares.collect::<Vec<_>>(),
        row.stand_ins().collect::<Vec<&str>>(),
    )
}

/// `scenarios` is the folder of that name, and a report is written under `out`.
pub fn run(scenarios: &Path, out: &Path) -> Result<String, Error> {
    fn is_shared<T: Clone + Send + Sync>(_: &T) {}
    let mut options = Options::default();
    options.method = Some(Method::Exact);
    options.metrics = vec!["frederick.killed".to_owned()];
    let exact: Report = Scenario::parse("even.toml", EVEN, &options)?.run()?;
    let mut text: String = exact.rows().map(describe).collect();

    (options.method, options.trials, options.seed) =
        (Some(Method::MonteCarlo), Some(5000), Some(3));
    options.variants = vec!["original".to_owned(), "smith".to_owned()];
    options.set = vec!["forces.prussians.strength=15".to_owned()];
    (options.tables, options.default_tables) = (None, None);
    let scenario = Scenario::load(scenarios.join("leuthen.toml"), &options.clone())?.with_seed(4);
    let sampled = scenario.run()?;
    sampled.write(out)?;
    text += &describe(sampled.get("smith", "frederick.killed").unwrap());
    text += &format!("{:?} {:?}\n", exact.method(), sampled.method());
    text.extend(exact.warnings());

    let error = Scenario::parse("bad.toml", "gaem = 1", &Options::default()).err().unwrap();
    is_shared(&scenario);
    is_shared(&sampled);
    is_shared(&error);
    let error: Box<dyn std::error::Error> = error.into();
    Ok(text + &format!("{}\n", error.to_string().contains("bad.toml:1:1")))
}
