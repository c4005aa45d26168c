//! What there is to start from: the folder's scenarios, the examples, and a table of one's own.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::{Value, json};

use super::draft::{Draft, file_stem, name_of, numbered};
use super::{files, saving};
use crate::model::{Error, Fault, Source, same};

use crate::scenario::{self, EXAMPLES, Example, Games, Node};
use crate::table::{as_csv, lines_of, stem};

pub fn overview(games: &Games, folder: &Source, name: &str) -> Value {
    let example = |own: &Example| {
        let named = own.key("game");
        let game =
            games.built_in.iter().find(|game| named.as_ref().is_none_or(|name| *name == game.name));
        json!({ "name": own.name, "title": own.key("title"), "game": game.map_or("Games with a rules file of their own", |own| &own.title) })
    };
    json!({
        "folder": name,
        "scenarios": scenarios(folder, &files::within(folder, files::LISTED)),
        "examples": EXAMPLES.iter().map(example).collect::<Value>(),
        "kept": saving::kept(folder),
    })
}

#[derive(Serialize)]
pub struct Listed {
    pub name: String,
    pub title: String,
}

/// Those among `paths`.
pub fn scenarios(folder: &Source, paths: &[PathBuf]) -> Vec<Listed> {
    const SCENARIOS: usize = 200;
    let described = |path: &PathBuf| {
        let text = scenario::read(folder, path).ok().filter(|text| text.contains("steps"))?;
        let title = scenario::parse(path, &text)
            .ok()
            .and_then(|root| root.get("title").map(Node::to_string));
        Some(Listed { name: name_of(path), title: title.unwrap_or_default() })
    };
    paths
        .iter()
        .filter(|own| files::ends_in(own, &["toml"]))
        .take(SCENARIOS)
        .filter_map(described)
        .collect()
}

/// `taken` are the paths of the page's other drafts.
fn free_stem(folder: &Source, stem: &str, endings: &[&str], taken: &[String]) -> String {
    let is_free =
        |path: String| !folder.has(Path::new(&path)) && !taken.iter().any(|own| same(own, &path));
    numbered(stem, |stem| endings.iter().all(|ending| is_free(format!("{stem}.{ending}"))))
}

pub fn example(folder: &Source, name: &str, taken: &[String]) -> Result<Draft, Fault> {
    let files = Example::find(name)?.files;
    let texts = files.iter().map(|&(path, text)| (path.to_owned(), text.replace("\r\n", "\n")));
    Ok(adopt(folder, Draft { path: files[0].0.into(), files: texts.collect() }, taken))
}

/// The scenario gets a name that is free. If the folder has changed copies of its other files, it gets a folder of its own.
pub fn adopt(folder: &Source, Draft { path, mut files }: Draft, taken: &[String]) -> Draft {
    let bare = name_of(&Path::new(&path).with_extension(""));
    let is_in_the_way = |(name, text): (&String, &String)| {
        *name != path
            && folder.has(Path::new(name))
            && !folder.read(Path::new(name)).is_ok_and(|old| lines_of(&old) == *text)
    };
    if files.iter().any(is_in_the_way) {
        let is_free =
            |own: &str| !folder.has(Path::new(own)) && !taken.contains(&format!("{own}/{path}"));
        let home = numbered(&file_stem(&bare), is_free);
        let moved = files.into_iter().map(|(name, text)| (format!("{home}/{name}"), text));
        return Draft { files: moved.collect(), path: format!("{home}/{path}") };
    }
    let free = free_stem(folder, &bare, &["toml"], taken) + ".toml";
    files.remove(&path).map(|text| files.insert(free.clone(), text));
    Draft { path: free, files }
}

pub fn sheets(name: &str, base64: &str) -> Result<Value, Fault> {
    let sheets = as_csv(name, &files::decoded(base64)?)?;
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
