//! `crtlab new`

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crtlab::{Options, Scenario};

use crate::support::{Desk, repo};

/// Every file under a folder, by its path from there.
fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = PathBuf::from(entry.file_name());
        if entry.path().is_dir() {
            found.extend(files(&entry.path()).into_iter().map(|(p, text)| (name.join(p), text)));
        } else {
            found.insert(name, fs::read(entry.path()).unwrap());
        }
    }
    found
}

#[test]
fn every_bundled_file_comes_with_an_example_that_needs_nothing_else() {
    let desk = Desk::new();
    let mut written = BTreeMap::new();
    for line in desk.ok(&["new", "--list"]).lines() {
        let (name, title) = line.split_once(' ').unwrap();
        assert!(!title.trim().is_empty(), "{name} has no title");
        desk.ok(&["new", name, "--out", name]);
        let path = desk.path(format!("{name}/{name}.toml"));
        if let Err(error) = Scenario::load(path, &Options::default()) {
            panic!("{error}");
        }
        written.extend(files(&desk.path(name)));
    }
    let bundled = files(Path::new(&repo("scenarios")));
    let names = |files: &BTreeMap<PathBuf, _>| files.keys().cloned().collect::<Vec<_>>();
    assert_eq!(names(&written), names(&bundled), "list each file in src/cli/new.rs");
    assert!(written == bundled);
}

#[test]
fn with_no_name_it_writes_leuthen_and_says_what_to_run() {
    let desk = Desk::new();
    assert_eq!(desk.ok(&["new"]), "Wrote leuthen.toml\nNext: crtlab run leuthen.toml\n");
    assert!(desk.ok(&["run", "leuthen.toml", "--exact"]).contains("Leuthen"));
    let elsewhere = desk.ok(&["new", "Leuthén.toml", "--out", "my games"]);
    assert!(elsewhere.ends_with("crtlab run \"my games/leuthen.toml\"\n"), "{elsewhere}");
}

#[test]
fn an_edited_file_is_replaced_only_on_request() {
    let desk = Desk::new();
    desk.write("leuthen.toml", "mine");
    let refusal = desk.run(&["new"]);
    assert_eq!(refusal.code, Some(3));
    assert!(refusal.stderr.contains("leuthen.toml") && refusal.stderr.contains("--force"));
    assert_eq!(desk.read("leuthen.toml"), "mine");
    desk.ok(&["new", "--force"]);
    assert!(desk.read("leuthen.toml").contains("[[steps]]"));
    assert!(desk.ok(&["new"]).starts_with("leuthen.toml is there already"));
}

#[test]
fn a_failed_write_exits_3() {
    let desk = Desk::new();
    desk.write("file", "");
    let output = desk.run(&["new", "--out", "file/folder"]);
    assert_eq!(output.code, Some(3));
    assert!(output.stderr.contains("cannot write"), "{}", output.stderr);
}

#[test]
fn an_unknown_name_gets_the_list() {
    let desk = Desk::new();
    desk.refused(&["new", "waterloo"], &["no example `waterloo`", "leuthen"]);
    desk.refused(&["new", "luethen"], &["did you mean `leuthen`?"]);
    assert!(files(&desk.path("")).is_empty());
}
