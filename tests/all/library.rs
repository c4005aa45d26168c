//! The library with files in memory: sources, faults that a program can read, progress and stopping.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crtlab::{Error, FaultKind, Method, Options, Scenario, Source};

use crate::support::repo;

const DUEL: &str = "game = 'crt'
rules.mine.table = '../tables/t.csv'
results = { DE = { defender = 'all' }, NE = {} }
forces = { red.strength = 6, blue.strength = 6 }
steps = [{ do = 'battle', attacker = 'red', defender = 'blue' }]
";
const TABLE: &str = "roll,1-1,2-1\n1,DE,DE\n2,DE,DE\n3,NE,DE\n4,NE,NE\n5,NE,NE\n6,NE,NE\n";

fn read(scenario: &str, table: &str, options: &Options) -> Result<Scenario, Error> {
    let source = Source::memory([("games/duel.toml", scenario), ("./tables/t.csv", table)]);
    Scenario::read(&source, "games/duel.toml", options)
}

fn exact() -> Options {
    let mut options = Options::default();
    options.method = Some(Method::Exact);
    options
}

#[test]
fn a_scenario_and_its_table_are_read_from_memory() {
    let report = read(DUEL, TABLE, &exact()).unwrap().run().unwrap();
    let chance = report.get("mine", "battle.defender_eliminated").unwrap().estimate().unwrap();
    assert!((chance.mean - 2.0 / 6.0).abs() < 1e-12);
}

#[test]
fn a_folder_of_tables_in_memory_replaces_the_built_in_ones() {
    let scenario = "tables = 'mine'\nvariants = ['original']
        forces = { a = { nation = 'prussia', strength = 9 }, b = { nation = 'austria', strength = 2 } }
        fortresses.f.garrison = 'b'
        steps = [{ do = 'siege', besieger = 'a', fortress = 'f', turns = 1 }]";
    let files = [("s.toml", scenario), ("mine/siege.csv", "roll,result\n1-3,-\n4+,B\n")];
    let report = Scenario::read(&Source::memory(files), "s.toml", &exact()).unwrap().run().unwrap();
    let breached = report.get("original", "siege.breached").unwrap();
    assert_eq!((breached.estimate().unwrap().mean, breached.stand_ins().count()), (0.5, 0));
}

#[test]
fn a_folder_is_where_paths_start_and_memory_never_reaches_the_disk() {
    let options = Options::default();
    assert!(Scenario::read(&Source::folder(repo("scenarios")), "own-table.toml", &options).is_ok());
    let elsewhere = DUEL.replace("../tables/t.csv", &repo("scenarios/tables/classic.csv"));
    let error = read(&elsewhere, TABLE, &options).err().unwrap();
    assert_eq!(error.faults()[0].kind(), FaultKind::Unreadable);
}

#[test]
fn a_fault_has_a_kind_a_file_and_a_position() {
    let first = |scenario: &str, table: &str| {
        let error = read(scenario, table, &Options::default()).err().unwrap();
        let fault = &error.faults()[0];
        assert!(!fault.cause().is_empty() && !fault.cure().is_empty());
        (fault.kind(), fault.file().unwrap().replace('\\', "/"), fault.position().unwrap())
    };
    let scenario = || "games/duel.toml".to_owned();
    let negative = DUEL.replace("red.strength = 6", "red.strength = -6");
    assert_eq!(first(&negative, TABLE), (FaultKind::Invalid, scenario(), (4, 27)));
    assert_eq!(first("\ngame = crt", TABLE), (FaultKind::Syntax, scenario(), (2, 8)));
    let blank = (FaultKind::Table, "games/../tables/t.csv".to_owned(), (4, 3));
    assert_eq!(first(DUEL, &TABLE.replace("3,NE,DE", "3,NE,")), blank);
}

#[test]
fn progress_reaches_one_and_a_stopped_run_keeps_its_trials() {
    let mut options = Options::default();
    options.trials = Some(50_000);
    let (stop, furthest) = (AtomicBool::new(false), Mutex::new(0.0));
    let note = |share: f64| {
        let mut furthest = furthest.lock().unwrap();
        *furthest = share.max(*furthest);
    };
    let report = read(DUEL, TABLE, &options).unwrap().run_with(&stop, note).unwrap();
    assert_eq!((report.is_finished(), furthest.into_inner().unwrap()), (true, 1.0));

    options.trials = Some(1 << 40);
    let endless = read(DUEL, TABLE, &options).unwrap();
    let report = endless.run_with(&stop, |_| stop.store(true, Ordering::Relaxed)).unwrap();
    assert!(!report.is_finished() && report.get("mine", "battle.ran").is_some());
    let error = endless.run_with(&stop, |_| {}).unwrap_err();
    assert_eq!(error.faults()[0].kind(), FaultKind::Stopped);
}

#[test]
fn a_report_can_cross_threads_and_panics() {
    let desk = crate::page::duel("", "");
    let scenario = crtlab::Scenario::load(desk.path("duel.toml"), &Default::default()).unwrap();
    let report = std::sync::Arc::new(scenario.run().unwrap());
    let count =
        std::thread::spawn(move || std::panic::catch_unwind(move || report.warnings().count()));
    assert_eq!(count.join().unwrap().unwrap(), 1, "the rule set `mirrored` is not run");
}

#[test]
fn a_report_gives_polars_frames_with_keys_as_categories() {
    let report = read(DUEL, TABLE, &exact()).unwrap().run().unwrap();
    let [summary, wide] = ["summary", "wide"].map(|table| report.frame(table).unwrap());
    assert_eq!([summary.height(), wide.height()], [report.rows().count(); 2]);
    let [metrics, others] = [&wide, &summary].map(|frame| frame.column("metric").unwrap());
    assert!(metrics.dtype().is_categorical() && metrics.dtype() == others.dtype());
    let mut names = metrics.cat32().unwrap().iter_str();
    let row = names.position(|name| name == Some("battle.defender_eliminated")).unwrap();
    let mean = wide.column("mine").unwrap().f64().unwrap().get(row).unwrap();
    assert!((mean - 2.0 / 6.0).abs() < 1e-12);
    assert_eq!(report.frame("comparison").unwrap().height(), 0);
    assert!(report.frame("sumary").unwrap_err().to_string().contains("summary, wide"));
}
