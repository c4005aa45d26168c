//! Imports run one way, the core does no I/O, and only the games know the games.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::support::repo;

/// Each may use only those after it.
const LAYERS: [&str; 12] = [
    "cli",
    "web",
    "workbench",
    "store",
    "report",
    "study",
    "stats",
    "games",
    "engine",
    "scenario",
    "table",
    "model",
];

type Module = Vec<String>;

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let all = paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] });
    all.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect()
}

/// Each module inside a layer, with its code but not its tests or comments.
fn modules() -> BTreeMap<Module, String> {
    let (src, mut modules) = (PathBuf::from(repo("src")), BTreeMap::new());
    for path in files(&src) {
        let name = path.strip_prefix(&src).unwrap().with_extension("");
        let parts = name.iter().map(|part| part.to_str().unwrap().to_owned());
        let module: Module = parts.filter(|part| part != "mod").collect();
        let text = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        let code = text.split("mod tests {").next().unwrap().lines();
        let code: Vec<&str> = code.filter(|line| !line.trim().starts_with("//")).collect();
        if !module.iter().any(|part| ["tests", "properties"].contains(&part.as_str())) {
            modules.insert(module, code.join("\n"));
        }
    }
    modules.retain(|module, _| !["api", "lib", "main"].contains(&module[0].as_str()));
    modules
}

/// Each word of `barred` that a module outside `allowed` has.
fn uses(barred: &[&str], allowed: impl Fn(&Module) -> bool) -> Vec<String> {
    let modules = modules().into_iter().filter(|(module, _)| !allowed(module));
    let found = |(module, code): (Module, String)| -> Vec<String> {
        let words = barred.iter().filter(|word| code.contains(*word));
        words.map(|word| format!("{}: {word}", module.join("/"))).collect()
    };
    modules.flat_map(found).collect()
}

#[test]
fn no_layer_uses_one_above_it() {
    let layers: BTreeSet<String> = modules().into_keys().map(|module| module[0].clone()).collect();
    assert_eq!(layers, LAYERS.map(String::from).into());
    for (depth, layer) in LAYERS.iter().enumerate() {
        let wrong = uses(&[&format!("crate::{layer}")], |own| LAYERS[..=depth].contains(&&*own[0]));
        assert_eq!(wrong, [""; 0]);
    }
    assert_eq!(uses(&["crate::engine"], |module| module[0] != "games"), [""; 0]);
}

#[test]
fn only_the_games_name_a_game_and_only_commands_use_their_list() {
    let names = ["frederick::", "bataille::", "crt::", "\"frederick\"", "\"bataille\"", "Nation"];
    assert_eq!(uses(&names, |module| module[0] == "games"), [""; 0]);
    assert_eq!(uses(&["crate::games"], |own| ["games", "cli", "web"].contains(&&*own[0])), [""; 0]);
}

#[test]
fn the_core_has_no_disk_clock_or_terminal() {
    let is_outer = |module: &Module| ["cli", "store"].contains(&&*module[0]);
    let disk = ["std::fs", ".exists()", ".is_dir()", ".is_file()", "read_dir"];
    assert_eq!(uses(&disk, |module| is_outer(module) || *module == ["model", "source"]), [""; 0]);
    assert_eq!(uses(&["polars::"], |module| module[0] == "store"), [""; 0]);
    let outside = ["Instant", "std::env", "println!", "stdout()", "stderr()", "clap::"];
    assert_eq!(uses(&outside, |module| module[0] == "cli"), [""; 0]);
}

#[test]
fn no_check_is_left_out_of_a_release_build() {
    assert_eq!(uses(&["debug_assert"], |_| false), [""; 0]);
}

/// The modules that each one imports from, apart from those that it lies inside.
fn imports(modules: &BTreeMap<Module, String>) -> BTreeMap<&Module, BTreeSet<&Module>> {
    let imported = |own: &Module, code: &str| {
        let mut found = BTreeSet::new();
        for (_, line) in code.split(';').filter_map(|statement| statement.split_once("use ")) {
            let (start, names) = line.split_once('{').unwrap_or(("", line));
            for name in names.split([',', '}']) {
                let mut path = own.clone();
                for part in format!("{start}{}", name.trim()).split("::") {
                    match part {
                        "crate" => path.clear(),
                        "super" => drop(path.pop()),
                        part => path.push(part.to_owned()),
                    }
                }
                let mut inner =
                    (1..=path.len()).rev().map(|end| modules.get_key_value(&path[..end]));
                found.extend(inner.find_map(|known| known).map(|(module, _)| module));
            }
        }
        found.retain(|module| !own.starts_with(module));
        found
    };
    modules.iter().map(|(module, code)| (module, imported(module, code))).collect()
}

/// The modules that are in a ring of imports, or that import one.
fn rings(modules: &BTreeMap<Module, String>) -> Vec<String> {
    let mut left = imports(modules);
    while let Some((&free, _)) =
        left.iter().find(|(_, to)| !to.iter().any(|m| left.contains_key(m)))
    {
        left.remove(free);
    }
    left.keys().map(|module| module.join("/")).collect()
}

#[test]
fn no_files_import_each_other_in_a_ring() {
    let mut modules = modules();
    assert_eq!(rings(&modules), [""; 0]);
    *modules.get_mut(&["table", "span"].map(String::from)[..]).unwrap() +=
        "use super::{grid, odds};";
    assert!(rings(&modules).contains(&"table/odds".to_owned()));
}
