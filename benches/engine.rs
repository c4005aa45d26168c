//! The parts of a run, on one thread. `benches/peers/run` compares whole runs with other tools.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkGroup, Criterion, SamplingMode, Throughput, measurement::WallTime};
use crtlab::Method::{self, Auto, Exact, MonteCarlo};
use crtlab::{FaultKind, Options, Scenario, Source};
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

const TRIALS: u64 = 1 << 18;
const BATTLE: &str = "benches/workloads/battle.toml";
const CAMPAIGN: &str = "benches/workloads/campaign.toml";
const SWEEP: &str = "benches/workloads/sweep.toml";

fn load(path: &str, method: Method) -> Scenario {
    let mut options = Options::default();
    (options.method, options.trials) = (Some(method), (path != SWEEP).then_some(TRIALS));
    let path = format!("{}/{path}", env!("CARGO_MANIFEST_DIR"));
    Scenario::load(path, &options).unwrap_or_else(|error| panic!("{error}"))
}

/// For work that takes milliseconds or more.
fn slow<'a>(criterion: &'a mut Criterion, name: &str) -> BenchmarkGroup<'a, WallTime> {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group
}

fn dice(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("dice");
    group.throughput(Throughput::Elements(TRIALS));
    group.bench_function("floor: one xoshiro word", |bencher| {
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(1);
        bencher.iter(|| (0..TRIALS).fold(0, |all, _| all ^ generator.next_u64()));
    });
    for sides in [6, 100] {
        group.bench_function(format!("d{sides}"), |bencher| {
            bencher.iter(|| crtlab::roll_for_benchmark(black_box(sides), TRIALS));
        });
    }
}

fn runs(criterion: &mut Criterion) {
    let sampled = [
        ("battle", BATTLE),
        ("siege", "tests/data/cases/siege.toml"),
        ("attrition", "tests/data/cases/attrition.toml"),
        ("campaign", CAMPAIGN),
        ("risk", "benches/workloads/risk.toml"),
        ("sweep", SWEEP),
    ];
    let exact = [
        ("three battles", "benches/workloads/series.toml"),
        ("18 turns of marches", "benches/workloads/marches.toml"),
        ("land battle", "benches/workloads/land.toml"),
        ("land battle, best retreat", "benches/workloads/retreat.toml"),
        ("sweep", SWEEP),
    ];
    let auto = [("battle, solved", BATTLE), ("campaign, sampled", CAMPAIGN)];
    let groups =
        [("sampled", MonteCarlo, &sampled[..]), ("exact", Exact, &exact), ("auto", Auto, &auto)];
    for (group, method, workloads) in groups {
        let mut group = slow(criterion, group);
        for (name, path) in workloads {
            let scenario = load(path, method);
            group.bench_function(*name, |bencher| bencher.iter(|| scenario.run().unwrap()));
        }
    }
}

fn refusals(criterion: &mut Criterion) {
    let workloads = [
        ("too many states", load(CAMPAIGN, Exact)),
        ("too many passes", load("benches/workloads/battles.toml", Exact)),
    ];
    let mut group = slow(criterion, "refusal");
    for (name, scenario) in workloads {
        let is_refused = || {
            let kind = scenario.run().err().map(|error| error.faults()[0].kind());
            assert_eq!(kind, Some(FaultKind::TooLarge));
        };
        group.bench_function(name, |bencher| bencher.iter(is_refused));
    }
}

fn output(criterion: &mut Criterion) {
    let out = tempfile::tempdir().unwrap();
    let mut group = slow(criterion, "output");
    for (name, path) in [("campaign", CAMPAIGN), ("sweep", SWEEP)] {
        let report = load(path, MonteCarlo).run().unwrap();
        group.bench_function(format!("{name}, every file"), |bencher| {
            bencher.iter(|| report.write(out.path()).unwrap())
        });
        for table in ["summary", "wide"] {
            group.bench_function(format!("{name}, {table} frame"), |bencher| {
                bencher.iter(|| report.frame(table).unwrap())
            });
        }
    }
}

/// From an edit to its results, as the page asks for them, against reading and running the scenario alone.
fn workbench(criterion: &mut Criterion) {
    let ask = |request: Value| -> Value {
        let answer: Value =
            serde_json::from_str(&crtlab::workbench_for_benchmark(&request.to_string())).unwrap();
        assert!(answer["refused"].is_null(), "{answer}");
        answer
    };
    let mut group = slow(criterion, "workbench");
    for (name, result) in [("leuthen", "15 25L"), ("own-table", "DE"), ("brief", "D1")] {
        let draft = ask(json!({ "ask": "example", "name": name, "taken": [] }));
        let edit =
            json!({ "do": "grid", "change": { "kind": "cells", "cells": [[5, 2, result]] } });
        let edited = || ask(json!({ "ask": "view", "draft": draft, "edit": edit }))["draft"].take();
        group.bench_function(format!("{name}, a cell to the grid"), |bencher| bencher.iter(edited));
        group.bench_function(format!("{name}, a cell to the comparison"), |bencher| {
            bencher.iter(|| {
                ask(json!({ "ask": "study", "draft": edited(), "study": { "kind": "compare" } }))
            })
        });
        let files = edited()["files"].take();
        let texts =
            files.as_object().unwrap().iter().map(|(path, text)| (path, text.as_str().unwrap()));
        let (source, path) = (Source::memory(texts), format!("{name}.toml"));
        group.bench_function(format!("{name}, read and run alone"), |bencher| {
            bencher.iter(|| {
                Scenario::read(&source, &path, &Options::default()).unwrap().run().unwrap()
            })
        });
    }
}

fn main() {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let mut criterion = Criterion::default()
        .warm_up_time(Duration::from_millis(500))
        .measurement_time(Duration::from_secs(2))
        .configure_from_args();
    dice(&mut criterion);
    runs(&mut criterion);
    refusals(&mut criterion);
    output(&mut criterion);
    workbench(&mut criterion);
    criterion.final_summary();
}
