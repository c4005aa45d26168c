//! Reads tables whose kind no scenario gives, for `crtlab table`.

use std::collections::HashSet;
use std::path::Path;

use super::choice::Found;
use super::folder::{self, Folder, TableFile, is_called};
use super::grid::Grid;
use super::kind::{BuiltIn, Kind, Table};
use super::layout;
use super::library::{Library, Loaded, missing};
use super::shape::readings;
use super::sheet::{Along, Sheet};
use crate::model::{Error, Fault, Place, canonical, nearest};

/// A table that was found, and what came of reading it.
pub struct Examined {
    /// Its file or sheet, or the name of a built-in table.
    pub label: String,
    /// The built-in table that it is, or is called after.
    pub called: Option<&'static BuiltIn>,
    pub outcome: Result<(&'static Kind, Loaded<dyn Table>), Error>,
}

/// Looks at whatever a user names.
pub struct Examiner<'a> {
    pub library: &'a Library,

    /// The kind that files are read as, if the user has said.
    pub kind: Option<&'static Kind>,
}

impl Examiner<'_> {
    /// The tables that `written` names: a built-in one, a file, `book.xlsx#sheet`, or a folder.
    pub fn examine(&self, written: &str) -> Result<Vec<Examined>, Fault> {
        let source = self.library.source();
        if let Some(table) = self.called(written).filter(|_| !source.is_file(Path::new(written))) {
            return Ok(vec![self.built_in(table)]);
        }
        let Some((path, tab)) = folder::locate(source, Path::new(""), written) else {
            let mut fault = missing(source, written, Path::new(""), &Place::Nowhere);
            let names: Vec<&str> = self.library.shipped().map(|table| table.name).collect();
            if !fault.cure.ends_with('?') {
                fault.cure = match nearest(written, &names) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => format!("name a file, a folder, or one of: {}", names.join(", ")),
                };
            }
            return Err(fault);
        };
        if !source.is_folder(&path) {
            return self.file(&TableFile::new(source, path), tab);
        }
        let unread = |fault: Fault, file: &TableFile| {
            let label = file.path.display().to_string();
            vec![Examined { label, called: None, outcome: Err(fault.into()) }]
        };
        let folder = Folder::new(source, path);
        let files = folder.files()?.iter();
        let all: Vec<_> = files
            .flat_map(|file| self.file(file, None).unwrap_or_else(|f| unread(f, file)))
            .collect();
        if all.is_empty() {
            let cure = "put .csv, .tsv, .xlsx or .ods files in it, as `crtlab table export` does";
            return Err(Fault::new(Place::file(written), "the folder has no tables", cure));
        }
        Ok(all)
    }

    /// A built-in table, or what replaces it.
    pub fn built_in(&self, table: &'static BuiltIn) -> Examined {
        let outcome = self.library.replaced(table).map(|loaded| (table.kind, loaded));
        let origin = outcome.as_ref().ok().map(|(_, loaded)| loaded.used.origin.as_str());
        let label = origin.filter(|&origin| origin != "built-in").unwrap_or(table.name).to_owned();
        Examined { label, called: Some(table), outcome }
    }

    fn called(&self, name: &str) -> Option<&'static BuiltIn> {
        self.library.shipped().find(|table| is_called(name, table.name))
    }

    fn file(&self, file: &TableFile, tab: Option<&str>) -> Result<Vec<Examined>, Fault> {
        let grids = file.grids()?;
        let by_name = self.called(&folder::stem(&file.path));
        let grids = match (tab, self.kind.or(by_name.map(|table| table.kind))) {
            (Some(tab), _) => vec![file.sheet(tab)?],
            (None, Some(kind)) => vec![file.grid(kind)?],
            (None, None) => {
                // A workbook may have sheets of notes beside its tables.
                let is_table = |grid: &&Grid| {
                    self.called(&grid.tab).is_some() || self.likeliest_kind(grid).is_ok()
                };
                let tables: Vec<&Grid> = grids.iter().filter(is_table).collect();
                if tables.is_empty() { vec![&grids[0]] } else { tables }
            }
        };
        let examined = |grid: &Grid| {
            let called = by_name.filter(|_| tab.is_none()).or_else(|| self.called(&grid.tab));
            let kind = self.kind.or(called.map(|table| table.kind));
            let read = || {
                let kind = kind.map_or_else(|| self.likeliest_kind(grid), Ok)?;
                let (name, origin) = (folder::stem(&file.path), grid.name.clone());
                Ok((kind, self.library.understood(kind, grid, name, origin)?))
            };
            Examined { label: grid.name.clone(), called, outcome: read() }
        };
        Ok(grids.into_iter().map(examined).collect())
    }

    /// By looks first, so that a table with a slip in it is not taken for a kind that allows any
    /// cell. Such kinds, of which no table ships, come next.
    fn likeliest_kind(&self, grid: &Grid) -> Result<&'static Kind, Fault> {
        let grid = &grid.sample();
        let rank = |name: &&str| {
            let mut tables =
                self.library.known().iter().filter(|table| table.kind.name == *name).peekable();
            let (kind, is_open) = tables.peek().map(|table| (table.kind, !table.ships()))?;
            let Found { fit, is_telling, sheet } = kind.find(grid)?;
            let alike = match kind.recognizes {
                Some(recognizes) => recognizes(&sheet),
                None => tables.any(|table| table.ships() && is_headed_like(&sheet, table)),
            };
            let sound = kind.read_sheet(sheet).is_ok();
            (alike || is_open || sound).then_some(((alike, is_telling, is_open, sound, fit), kind))
        };
        let best =
            kind_names(self.library.known()).iter().filter_map(rank).max_by_key(|&(rank, _)| rank);
        best.map(|(_, kind)| kind).ok_or_else(|| {
            let cure = format!(
                "a table needs a row of headings and a column of them; to see what is wrong, \
                     give --kind with one of: {}",
                kind_names(self.library.known()).join(", ")
            );
            Fault::new(Place::file(&grid.name), "no table of a known kind was found here", cure)
        })
    }
}

/// The name of each kind, once.
pub fn kind_names(known: &[&BuiltIn]) -> Vec<&'static str> {
    let mut seen = HashSet::new();
    known.iter().map(|table| table.kind.name).filter(|name| seen.insert(*name)).collect()
}

/// Whether a sheet and a built-in table have most of their headings in common.
fn is_headed_like(sheet: &Sheet, table: &BuiltIn) -> bool {
    let Some((_, ours)) = layout::find(&table.grid(), table.kind.shape) else { return false };
    let shared = |along| {
        let spelled = |sheet: &Sheet| -> HashSet<String> {
            let spell =
                |text: &str| readings(text).first().map_or(canonical(text), ToString::to_string);
            sheet.headings(along).iter().map(|heading| spell(&heading.text)).collect()
        };
        let (theirs, ours) = (spelled(sheet), spelled(&ours));
        3 * theirs.intersection(&ours).count() >= 2 * theirs.len().max(ours.len())
    };
    shared(Along::Rows) && (sheet.width() == 1 && ours.width() == 1 || shared(Along::Columns))
}
