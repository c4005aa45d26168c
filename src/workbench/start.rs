//! What there is to start from: the folder's scenarios, the examples, and a table of one's own.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::draft::{Draft, file_stem, name_of, numbered};
use super::saving;
use crate::model::{Error, Fault, Source, same};
use crate::report::manifest;
use crate::scenario::{self, EXAMPLES, Example, Games, Node};
use crate::table::{as_csv, stem};

pub fn overview(games: &Games, folder: &Source, name: &str) -> Value {
    let example = |own: &Example| {
        let named = own.key("game");
        let game =
            games.built_in.iter().find(|game| named.as_ref().is_none_or(|name| *name == game.name));
        json!({ "name": own.name, "title": own.key("title"), "game": game.map_or("Games with a rules file of their own", |own| &own.title) })
    };
    json!({
        "folder": name,
        "scenarios": scenarios(folder),
        "examples": EXAMPLES.iter().map(example).collect::<Value>(),
        "kept": saving::kept(folder),
    })
}

/// The nearest first. A report's copy of its scenario is left out.
fn scenarios(folder: &Source) -> Vec<Value> {
    const DEPTH: usize = 3;
    const ENTRIES: usize = 5_000;
    const SCENARIOS: usize = 200;
    let is_worth_a_look = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        !name.starts_with('.') && !["target", "node_modules"].contains(&&*name)
    };
    let (mut level, mut files) = (vec![PathBuf::new()], Vec::new());
    for _ in 0..DEPTH {
        let inside = level.iter().flat_map(|own| folder.list(own).unwrap_or_default());
        let (folders, others): (Vec<_>, Vec<_>) =
            inside.filter(is_worth_a_look).take(ENTRIES).partition(|path| folder.is_folder(path));
        level = folders.into_iter().filter(|own| !folder.has(&own.join(manifest::FILE))).collect();
        files.extend(
            others.into_iter().filter(|path| path.extension().is_some_and(|own| own == "toml")),
        );
    }
    let described = |path: &PathBuf| {
        let text = scenario::read(folder, path).ok().filter(|text| text.contains("steps"))?;
        let title = scenario::parse(path, &text)
            .ok()
            .and_then(|root| root.get("title").map(Node::to_string));
        Some(json!({ "name": name_of(path), "title": title.unwrap_or_default() }))
    };
    files.iter().take(SCENARIOS).filter_map(described).collect()
}

/// `taken` are the paths of the page's other drafts.
fn free_stem(folder: &Source, stem: &str, endings: &[&str], taken: &[String]) -> String {
    let is_free =
        |path: String| !folder.has(Path::new(&path)) && !taken.iter().any(|own| same(own, &path));
    numbered(stem, |stem| endings.iter().all(|ending| is_free(format!("{stem}.{ending}"))))
}

/// If the folder has changed copies of its files, it gets a folder of its own.
pub fn example(folder: &Source, name: &str, taken: &[String]) -> Result<Draft, Fault> {
    let Example { name, files } = Example::find(name)?;
    let is_in_the_way = |&(path, text): &(&str, &str)| {
        folder.has(Path::new(path))
            && !folder.read(Path::new(path)).is_ok_and(|old| old == text.as_bytes())
    };
    let (home, stem) = match files[1..].iter().any(is_in_the_way) {
        true => {
            let is_free = |own: &str| {
                !folder.has(Path::new(own)) && !taken.contains(&format!("{own}/{name}.toml"))
            };
            (numbered(name, is_free) + "/", name.to_string())
        }
        false => (String::new(), free_stem(folder, name, &["toml"], taken)),
    };
    let path = format!("{home}{stem}.toml");
    let paths = [path.clone()]
        .into_iter()
        .chain(files[1..].iter().map(|(path, _)| format!("{home}{path}")));
    let texts = files.iter().map(|(_, text)| text.replace("\r\n", "\n"));
    Ok(Draft { files: paths.zip(texts).collect(), path })
}

pub fn sheets(name: &str, base64: &str) -> Result<Value, Fault> {
    let garbled = |_| Fault::general("the file did not arrive whole", "try again");
    let sheets = as_csv(name, &BASE64_STANDARD.decode(base64).map_err(garbled)?)?;
    let is_alone = sheets.len() == 1;
    let sheet = |(tab, csv): (String, String)| json!({ "name": if is_alone { stem(Path::new(name)) } else { tab }, "csv": csv });
    Ok(json!({ "sheets": sheets.into_iter().map(sheet).collect::<Value>() }))
}

pub fn begin(
    games: &Games,
    folder: &Source,
    name: &str,
    csv: String,
    taken: &[String],
) -> Result<Draft, Error> {
    let stem = free_stem(folder, &file_stem(name), &["toml", "csv"], taken);
    let (path, table) = (format!("{stem}.toml"), format!("{stem}.csv"));
    let text = games.first_scenario(&Source::memory([(&table, csv.as_str())]), &table, &table)?;
    Ok(Draft { files: [(path.clone(), text), (table, csv)].into(), path })
}
