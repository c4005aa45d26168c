//! The files that a run writes, and what it prints.

use std::collections::BTreeMap;
use std::fs::{self, File};

use polars::prelude::{DataFrame, DataType, ParquetReader, SerReader};
use serde_json::{Value, json};

use crate::support::{Desk, Row, number, rows};

pub const BATTLE: &str = r#"
[leaders.keith]
[leaders.browne]

[forces.blue]
nation = "prussia"
strength = 20
leaders = ["keith"]

[forces.white]
nation = "austria"
strength = 18
leaders = ["browne"]

[[steps]]
do = "battle"
attacker = "blue"
defender = "white"
"#;

const TABLES: [&str; 3] = ["summary", "comparison", "distribution"];

/// A desk with `s.toml`: the battle, between top-level keys and further sections.
pub fn desk(keys: &str, sections: &str) -> Desk {
    let desk = Desk::new();
    desk.write("s.toml", format!("{keys}\n{BATTLE}\n{sections}"));
    desk
}

pub fn run(desk: &Desk, flags: &[&str]) -> String {
    desk.ok(&[&["run", "s.toml"], flags].concat())
}

fn table(desk: &Desk, name: &str) -> Vec<Row> {
    rows(&desk.read(&format!("reports/s/{name}.csv")))
}

pub fn parquet(desk: &Desk, name: &str) -> DataFrame {
    let file = File::open(desk.path(format!("reports/s/{name}.parquet"))).unwrap();
    ParquetReader::new(file).finish().unwrap()
}

pub fn manifest(desk: &Desk, folder: &str) -> Value {
    serde_json::from_str(&desk.read(&format!("{folder}/manifest.json"))).unwrap()
}

/// Everything in a folder, with each file's bytes.
pub fn contents(desk: &Desk, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(desk.path(folder)).unwrap().map(Result::unwrap);
    let read = |entry: fs::DirEntry| {
        (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap_or_default())
    };
    entries.map(read).collect()
}

pub fn names(desk: &Desk, folder: &str) -> Vec<String> {
    contents(desk, folder).into_keys().collect()
}

mod files {
    use super::*;

    #[test]
    fn are_the_same_bytes_on_any_number_of_threads() {
        let desk = desk("", "[sweep]\n\"forces.blue.strength\" = [5, 20]");
        for threads in ["1", "2", "7"] {
            run(&desk, &["--trials", "70001", "--threads", threads, "--out", threads]);
        }
        assert!(contents(&desk, "1/s")["summary.csv"].len() > 1_000);
        assert!(contents(&desk, "1/s") == contents(&desk, "2/s"));
        assert!(contents(&desk, "1/s") == contents(&desk, "7/s"));
    }

    #[test]
    fn have_the_documented_columns_and_types() {
        let sweep = "[sweep]\n\"forces.blue.strength\" = [10, 20]\n\
                     \"steps.battle.counter\" = [true, false]\n\
                     \"steps.battle.terrain\" = [\"clear\", \"mountain\"]";
        let desk = desk("", sweep);
        run(&desk, &["--exact"]);
        let keys = "scenario,case,forces.blue.strength,steps.battle.counter,steps.battle.terrain";
        let expected = [
            (
                "variant,metric,kind,mean,std_dev,std_error,ci_low,ci_high,trials,method,stand_ins",
                "tttfffffitt",
            ),
            (
                "baseline,variant,metric,baseline_mean,variant_mean,difference,std_error,ci_low,\
                 ci_high,p_value,p_adjusted,stand_ins",
                "tttfffffffft",
            ),
            ("variant,metric,value,count,probability", "ttiif"),
        ];
        for (name, (columns, types)) in TABLES.into_iter().zip(expected) {
            let (csv, frame) = (desk.read(&format!("reports/s/{name}.csv")), parquet(&desk, name));
            assert_eq!(csv.lines().next().unwrap(), format!("{keys},{columns}"));
            assert_eq!(frame.height(), csv.lines().count() - 1);
            let letters = frame.columns().iter().map(|column| match column.dtype() {
                DataType::String => 't',
                DataType::Int64 => 'i',
                DataType::Float64 => 'f',
                DataType::Boolean => 'b',
                _ => '?',
            });
            assert_eq!(letters.collect::<String>(), format!("ttibt{types}"));
        }
        for (name, column) in TABLES.into_iter().zip(["trials", "p_value", "count"]) {
            let frame = parquet(&desk, name);
            assert_eq!(frame.column(column).unwrap().null_count(), frame.height());
            assert!(table(&desk, name).iter().all(|row| row[column].is_empty()));
        }
    }

    #[test]
    fn of_one_variant_have_a_comparison_with_no_rows() {
        let desk = desk("variants = [\"original\"]", "");
        run(&desk, &["--trials", "1"]);
        assert_eq!(desk.read("reports/s/comparison.csv").lines().count(), 1);
        assert_eq!(parquet(&desk, "comparison").shape(), (0, 14));
    }

    #[test]
    fn show_no_difference_for_a_variant_that_changes_nothing() {
        let desk = desk("variants = [\"original\", \"new-honors\"]", "");
        for flag in ["--trials=20000", "--exact"] {
            assert!(run(&desk, &[flag]).contains("new-honors\n  - Changes nothing here."));
            let comparison = table(&desk, "comparison");
            assert!(comparison.len() > 20);
            for row in comparison {
                assert_eq!([&row["difference"], &row["std_error"]], ["0.0", "0.0"], "{row:?}");
            }
        }
    }

    #[test]
    fn have_probabilities_that_add_up_to_1_and_give_the_mean() {
        let cases = "[questions]\ncost = { ask = \"battle.attacker_losses\", given = \"battle.fought\" }\n\
                     [[cases]]\nname = \"even\"\nweight = 2\n\
                     [[cases]]\nname = \"weak\"\nset = { \"forces.blue.strength\" = 9 }";
        let desk = desk("variants = [\"original\", \"smith+percentile-losses\"]", cases);
        let key = |row: &Row| ["case", "variant", "metric"].map(|column| row[column].clone());
        for flag in ["--trials=5000", "--exact"] {
            run(&desk, &[flag]);
            let mut sums: BTreeMap<_, (f64, f64)> = BTreeMap::new();
            for row in table(&desk, "distribution") {
                let (total, mean) = sums.entry(key(&row)).or_default();
                *total += number(&row, "probability");
                *mean += number(&row, "probability") * number(&row, "value");
            }
            for row in table(&desk, "summary") {
                let (total, mean) = sums[&key(&row)];
                assert!((total - 1.0).abs() < 1e-12, "{total} in {row:?}");
                assert!((mean - number(&row, "mean")).abs() < 1e-9, "{mean} in {row:?}");
            }
        }
    }

    #[test]
    fn have_a_manifest_of_what_the_numbers_depend_on() {
        let desk = desk("variants = [\"original\", \"new-crt\"]", "");
        run(&desk, &["--trials", "1000", "--seed", "7"]);
        let found = manifest(&desk, "reports/s");
        let expected = json!({
            "format": 1, "version": env!("CARGO_PKG_VERSION"), "seed": 7, "trials": 1000,
            "finished": true, "method": "monte-carlo",
            "stand_ins": ["crt-new", "crt-original", "losses-original"],
        });
        for (key, value) in expected.as_object().unwrap() {
            assert_eq!(&found[key], value, "{key}");
        }
        let variant = &found["variants"][1];
        assert_eq!(variant["switches"]["leader_loss"], "roll");
        assert_eq!(variant["switches"]["percentile_losses"], false);
        assert_eq!(variant["switches"]["recovery_at"], 7);
        assert_eq!(variant["tables"][0]["origin"], "built-in");
        for hash in [&found["scenario_hash"], &variant["tables"][0]["hash"]] {
            assert_eq!(hash.as_str().unwrap().len(), 64);
        }
        let last = |name| table(&desk, name).pop().unwrap()["stand_ins"].clone();
        assert_eq!(last("summary"), "crt-new;losses-original");
        assert_eq!(last("comparison"), "crt-new;crt-original;losses-original");
    }

    #[test]
    fn keep_every_trial_when_asked() {
        let desk = desk("variants = [\"original\", \"smith\"]\nmetrics = [\"blue.strength\"]", "");
        run(&desk, &["--trials", "40000", "--keep-trials"]);
        let frame = parquet(&desk, "trials");
        assert_eq!(
            frame.get_column_names(),
            ["scenario", "case", "variant", "trial", "blue.strength"]
        );
        let whole = |name| frame.column(name).unwrap().i64().unwrap().iter().flatten();
        let variants = frame.column("variant").unwrap().str().unwrap().iter().flatten();
        let trials: Vec<_> = variants.zip(whole("trial").zip(whole("blue.strength"))).collect();
        for row in table(&desk, "summary") {
            let own = || trials.iter().filter(|(variant, _)| *variant == row["variant"]);
            assert!(own().map(|(_, (trial, _))| *trial).eq(0..40_000));
            let sum: i64 = own().map(|(_, (_, strength))| strength).sum();
            assert_eq!(sum as f64 / 40_000.0, number(&row, "mean"));
        }
    }

    #[test]
    fn keep_hostile_names_as_text() {
        let keys =
            "title = \"<script>x</script> | *b* \\u001b[2J\"\nvariants = [\"original\", \"@x|y\"]";
        let sections = "[rules.\"@x|y\"]\nloss_basis = \"enemy\"\n[forces.\"=1+1\"]\n\
                        nation = \"prussia\"\nstrength = 1\n[[cases]]\nname = \"=2+2\"\n\
                        [[cases]]\nname = \"<i>\"";
        let desk = desk(keys, sections);
        let terminal = run(&desk, &["--exact"]);
        assert!(terminal.contains("<script>x</script>") && !terminal.contains('\x1b'));
        let markdown = run(&desk, &["--exact", "--format", "markdown"]);
        assert!(markdown.starts_with(r"# &lt;script&gt;x&lt;/script&gt; \| \*b\*"), "{markdown}");
        assert!(!markdown.contains('<') && !markdown.contains("x|y"), "{markdown}");
        for name in TABLES {
            let cells: Vec<String> =
                table(&desk, name).into_iter().flat_map(Row::into_values).collect();
            assert!(cells.iter().all(|cell| !cell.starts_with(['=', '@'])));
            for guarded in ["'=1+1.strength", "'=2+2", "'@x|y"] {
                assert!(cells.iter().any(|cell| cell == guarded), "no {guarded} in {name}");
            }
            let frame = parquet(&desk, name);
            assert_eq!(frame.column("case").unwrap().str().unwrap().get(0), Some("=2+2"));
        }
    }
}

mod printed {
    use super::*;

    /// The cells of the first row with this label.
    #[track_caller]
    fn cells<'a>(page: &'a str, label: &str) -> Vec<&'a str> {
        let rest = page.lines().find_map(|line| line.trim_start().strip_prefix(label));
        let rest = rest.unwrap_or_else(|| panic!("no `{label}` in:\n{page}"));
        rest.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect()
    }

    #[test]
    fn csv_is_the_summary_and_json_has_every_table() {
        let desk = desk("", "[expect.original]\n\"battle.fought\" = { min = \"50%\" }");
        let csv = run(&desk, &["--trials", "500", "--format", "csv"]);
        assert_eq!(csv, desk.read("reports/s/summary.csv"));
        let json = run(&desk, &["--trials", "500", "--format", "json"]);
        let json: Value = serde_json::from_str(&json).unwrap();
        assert_eq!(json["manifest"], manifest(&desk, "reports/s"));
        assert_eq!(json["expectations"][0]["verdict"], "met");
        for name in TABLES {
            let (rows, objects) = (table(&desk, name), json[name].as_array().unwrap());
            assert_eq!(rows.len(), objects.len());
            for (row, object) in rows.iter().zip(objects) {
                assert_eq!(row.len(), object.as_object().unwrap().len());
                for (column, cell) in row {
                    let value = &object[column];
                    assert!(value == cell || value.as_f64() == cell.parse().ok(), "{column}");
                }
            }
        }
    }

    #[test]
    fn several_scenarios_make_one_table_or_an_array() {
        let desk = desk("", "[sweep]\n\"forces.blue.strength\" = [10]");
        desk.write("t.toml", BATTLE);
        let both = rows(&run(&desk, &["t.toml", "--exact", "--format", "csv"]));
        let place = |row: &Row| format!("{} {}", row["scenario"], row["forces.blue.strength"]);
        assert_eq!([place(&both[0]), place(both.last().unwrap())], ["s 10", "t "]);
        let json = run(&desk, &["t.toml", "--exact", "--format", "json"]);
        assert_eq!(serde_json::from_str::<Value>(&json).unwrap()[1]["manifest"]["scenario"], "t");
    }

    #[test]
    fn many_variants_fit_100_columns_under_the_stand_in_notice() {
        let six = "original,new-crt,enemy-losses,percentile-losses,new-bv,smith";
        let ten =
            format!("{six},errata,new-honors,smith+errata,new-crt+enemy-losses+percentile-losses");
        let desk = desk("", "");
        for variants in [&ten, six] {
            let page = run(&desk, &["--trials", "2000", "--variants", variants]);
            assert!(page.lines().all(|line| line.chars().count() <= 100), "{page}");
            assert!(page.contains("stand-in") && page.contains("crtlab table export DIR"));
            assert!(variants != six || cells(&page, "defender wins").len() == 6, "{page}");
        }
    }

    #[test]
    fn a_battle_that_is_not_always_fought_is_told_per_battle() {
        // A march of 4 arrives on half the faces, and a modifier of 20 wins every battle.
        let desk = Desk::new();
        let march = "[[steps]]\ndo = \"march\"\nforce = \"blue\"\ndistance = 4\n[[steps]]";
        let steps = BATTLE.replace("[[steps]]", march) + "when = \"march.arrived\"\nmodifier = 20";
        desk.write("s.toml", format!("variants = [\"original\"]\n{steps}"));
        for flags in [&["--exact"][..], &["--exact", "--metrics", "battle.attacker_wins"]] {
            let page = run(&desk, flags);
            assert_eq!(cells(&page, "fought"), ["50.0%"], "{page}");
            assert!(page.contains("per battle fought:"), "{page}");
            assert_eq!(cells(&page, "attacker wins"), ["always"], "{page}");
        }
    }

    #[test]
    fn rare_and_unseen_events_are_not_0_percent() {
        // Four marches of 6 all arrive once in 6^4 = 1,296 trials.
        let sections = "[forces.runner]\nnation = \"prussia\"\nstrength = 1\nleaders = [\"scout\"]\n\
                        [leaders.scout]\n[[steps]]\ndo = \"repeat\"\ntimes = 4\n\
                        steps = [{ do = \"march\", force = \"runner\", distance = 6 }]\n\
                        [questions]\nrare = \"march.arrived = 4\"\nnone = \"march.arrived = 5\"";
        let desk = desk("variants = [\"original\"]", sections);
        let page = run(&desk, &["--exact"]);
        assert_eq!([cells(&page, "rare"), cells(&page, "none")], [["0.077%"], ["never"]]);
        assert!(page.contains("(1 in 1,300)"), "{page}");
        let page = run(&desk, &["--trials", "3000"]);
        assert_eq!(cells(&page, "none"), ["not seen"]);
        assert!(page.contains("not seen in 3,000 trials"), "{page}");
    }

    #[test]
    fn noise_is_not_shown_as_a_difference() {
        let desk = desk("variants = [\"original\", \"smith\"]", "");
        let page = run(&desk, &["--trials", "4"]);
        assert!(table(&desk, "comparison").iter().any(|row| number(row, "difference") != 0.0));
        let is_signed =
            |word: &str| word.starts_with(['+', '-']) && word[1..].parse::<f64>().is_ok();
        assert!(!page.split_whitespace().any(is_signed), "{page}");
        assert!(run(&desk, &["--trials", "4000"]).split_whitespace().any(is_signed));
    }

    #[test]
    fn targets_are_met_missed_or_too_close_to_call() {
        let targets = "[expect.original]\n\"battle.fought\" = { min = \"99.99%\" }\n\
                       \"blue.strength\" = { max = 20 }\n\"battle.ran\" = { max = \"5%\" }";
        let page = run(&desk("", targets), &["--trials", "1000"]);
        for start in [
            "Too close to call: under original, \"fought\" in the battle should be at least 99.99%",
            "Met: under original, \"SP at the end\" for blue should be at most 20",
            "Missed: under original, \"takes place\" in the battle should be at most 5%",
        ] {
            assert!(page.contains(start), "{page}");
        }
    }

    #[test]
    fn a_large_sweep_stays_short() {
        let sweep = "[sweep]\n\"forces.blue.strength\" = { from = 1, to = 15 }\n\
                     \"forces.white.strength\" = { from = 1, to = 15 }";
        let desk = desk("variants = [\"original\", \"enemy-losses\"]", sweep);
        let page = run(&desk, &["--exact"]);
        assert!(page.lines().count() <= 50 && page.contains("by odds, over 225 cases"), "{page}");
        assert!(page.find("Largest differences").unwrap() < page.find('─').unwrap(), "{page}");
        assert!(desk.read("reports/s/manifest.json").len() < 10_000);
    }
}
