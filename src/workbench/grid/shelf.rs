//! The tables that a scenario has, built in or in files, and where each goes once it is typed in.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::model::{Error, Fault, TableUse, capitalized, same};
use crate::scenario::{Game, Node, Value};
use crate::table::{
    BuiltIn, Examined, Examiner, Kind, Library, Typed, as_csv, holders, is_called, is_workbook,
    lines_of, locate, stem,
};
use crate::workbench::draft::{Draft, Reading, file_stem, name_of};
use crate::workbench::files::OWN_TABLES;

use crate::workbench::tree::{self, Spot};

pub struct Table {
    /// A built-in table's name, or a file as the scenario names it.
    pub id: String,
    pub title: String,
    pub built_in: Option<&'static BuiltIn>,
    /// Its file, and its sheet there.
    file: Option<(PathBuf, Option<String>)>,
    library: Rc<Library>,
    /// That of a file that the scenario names, if the game has only one.
    kind: Option<&'static Kind>,
    examined: OnceCell<Option<Examined>>,
}

pub fn tables(reading: &Reading, root: &Node, game: &Game) -> Vec<Table> {
    const MOST: usize = 64;
    let folder = root.get("tables").map(|own| reading.beside(&own.to_string()));
    let library = Rc::new(reading.games.library(&reading.source, folder.iter().cloned().collect()));
    let kind = game.tables.iter().find(|own| !own.ships()).map(|own| own.kind);
    let table = |id, title, built_in, file| Table {
        id,
        title,
        built_in,
        file,
        library: library.clone(),
        kind,
        examined: OnceCell::new(),
    };
    let mut names = Vec::new();
    named_files(root, game, &mut names);
    let file = |id: String| {
        let (path, tab) = locate(&reading.source, reading.folder(), &id)?;
        let file = (path, tab.map(String::from));
        Some(table(id.clone(), id, None, Some(file)))
    };
    let built_in = |ours: &'static BuiltIn| {
        let title = format!("{} ({})", capitalized(ours.title), ours.name);
        let mut own = table(ours.name.into(), title, Some(ours), None);
        let holder =
            folder.as_ref().and_then(|folder| holders(&reading.source, folder, &[ours]).pop());
        // A workbook with a sheet for each table is known only by what was read from it.
        let book = || Some(PathBuf::from(own.examined(reading)?.label.rsplit_once('#')?.0));
        own.file = holder.or_else(book).map(|path| (path, Some(ours.name.to_owned())));
        own
    };
    let files = names.into_iter().take(MOST).filter_map(file);
    files.chain(game.tables.iter().filter(|own| own.ships()).map(built_in)).collect()
}

/// The file that a key names as its table.
fn file_named<'a>(node: &'a Node, game: &Game) -> Option<&'a str> {
    let (words, Value::Text(written)) = (game.table_words(node.name())?, &node.value) else {
        return None;
    };
    (!words.iter().any(|word| same(word, written))).then_some(written)
}

fn named_files(node: &Node, game: &Game, names: &mut Vec<String>) {
    names.extend(file_named(node, game).map(String::from).filter(|own| !names.contains(own)));
    if let Value::Table(inner) | Value::List(inner) = &node.value {
        inner.iter().for_each(|own| named_files(own, game, names));
    }
}

fn rename_file(node: &mut Node, game: &Game, old: &str, new: &str) {
    if file_named(node, game) == Some(old) {
        node.value = new.into();
    }
    node.inside().iter_mut().for_each(|own| rename_file(own, game, old, new));
}

impl Table {
    /// Whether a plan that uses `used` reads this table, edited or not.
    pub fn is(&self, used: &TableUse) -> bool {
        let is_ours = self.built_in.is_some_and(|own| own.name == used.name);
        is_ours
            || used
                .origin
                .strip_prefix(&self.id)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(", "))
    }

    /// As it is read with no scenario. That is slow for a file, so it waits until it is wanted.
    pub fn examined(&self, reading: &Reading) -> Option<&Examined> {
        let examiner = Examiner { library: &self.library, kind: self.kind };
        let examine = || match self.built_in {
            Some(ours) => Some(examiner.built_in(ours)),
            None => examiner
                .examine(&reading.beside(&self.id).to_string_lossy())
                .ok()?
                .into_iter()
                .next(),
        };
        self.examined.get_or_init(examine).as_ref()
    }

    pub fn is_stand_in(&self, reading: &Reading) -> bool {
        match self.examined(reading).and_then(|own| own.outcome.as_ref().ok()) {
            Some((_, loaded)) => loaded.used.stand_in,
            None => self.text(reading).is_ok_and(|text| Typed::of(&text).mark().is_some()),
        }
    }

    /// Its file, if that is text and so can be written again.
    pub fn text_file(&self, reading: &Reading) -> Option<&Path> {
        let (path, _) = self.file.as_ref()?;
        (!is_workbook(&reading.source.read(path).ok()?)).then_some(path)
    }

    pub fn text(&self, reading: &Reading) -> Result<String, Fault> {
        let Some((path, tab)) = &self.file else {
            return Ok(self.built_in.map_or("", |own| own.csv).replace("\r\n", "\n"));
        };
        let name = name_of(path);
        let unread =
            |error| Fault::general(format!("cannot read {name}: {error}"), "check its name");
        let bytes = reading.source.read(path).map_err(unread)?;
        if !is_workbook(&bytes) {
            return Ok(lines_of(&bytes));
        }
        let mut sheets = as_csv(&name, &bytes)?;
        let label = self.examined(reading).and_then(|own| Some(own.label.rsplit_once('#')?.1));
        let at = sheets
            .iter()
            .position(|(own, _)| tab.as_deref().or(label).is_some_and(|tab| is_called(own, tab)));
        Ok(sheets.swap_remove(at.unwrap_or(0)).1)
    }
}

/// The draft in which `table`, one of `all`, is `text`; and the table's id there. A workbook is never
/// written, so a table in one moves to a file of its own.
pub fn put(
    reading: &Reading,
    all: &[Table],
    table: &Table,
    text: String,
) -> Result<(Draft, String), Error> {
    let (mut root, mut id, mut files) = (reading.root()?.clone(), table.id.clone(), Vec::new());
    let key = Spot::root(reading.root()?).key("tables");
    match (table.text_file(reading), table.built_in, &table.file) {
        (Some(path), ..) => files.push((path.to_owned(), text)),
        (None, Some(ours), file) => {
            let given = key
                .node
                .map(Node::to_string)
                .filter(|own| file.is_none() && !reading.source.is_file(&reading.beside(own)));
            let folder = given.clone().unwrap_or_else(|| reading.free_name(OWN_TABLES, ""));
            let path = |ours: &BuiltIn| reading.beside(&folder).join(format!("{}.csv", ours.name));
            for other in all.iter().filter(|own| given.is_none() && own.file.is_some()) {
                files.extend(
                    other
                        .built_in
                        .map(|ours| other.text(reading).map(|text| (path(ours), text)))
                        .transpose()?,
                );
            }
            files.push((path(ours), text));
            tree::put(&mut root, &key.path, folder.as_str().into())?;
        }
        (None, None, file) => {
            let name = file
                .as_ref()
                .map(|(path, tab)| tab.clone().unwrap_or_else(|| stem(path)))
                .unwrap_or_default();
            id = reading.free_name(&file_stem(&name), ".csv");
            rename_file(&mut root, reading.game()?, &table.id, &id);
            files.push((reading.beside(&id), text));
        }
    }
    let mut draft = reading.saying(&root)?;
    draft.files.extend(files.into_iter().map(|(path, text)| (name_of(&path), text)));
    Ok((draft, id))
}
