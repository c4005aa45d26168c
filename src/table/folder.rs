//! Finds the file or sheet that holds a table.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::choice::Found;
use super::file;
use super::grid::Grid;
use super::kind::{BuiltIn, Kind};
use crate::model::{Fault, FaultKind, Place, Source, backslash_cure, canonical, nearest};

/// The name, without its ending, of the workbook that `table export` writes.
pub const WORKBOOK: &str = "tables";

const WORKBOOKS: [&str; 3] = ["xlsx", "xlsm", "ods"];
/// The last few cannot be read, but a table saved so must not be passed over in silence.
const OTHERS: [&str; 8] = ["csv", "tsv", "tab", "txt", "xls", "xlsb", "fods", "numbers"];

/// A file's name without its table endings, of which Windows may have added a second.
pub fn stem(path: &Path) -> String {
    let mut name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    while let Some((rest, ending)) = name.rsplit_once('.')
        && WORKBOOKS.iter().chain(&OTHERS).any(|known| known.eq_ignore_ascii_case(ending))
    {
        name.truncate(rest.len());
    }
    name
}

/// Whether a file or a sheet is called after a table.
pub fn is_called(written: &str, table: &str) -> bool {
    canonical(&written.replace(' ', "_")) == canonical(&table.replace(' ', "_"))
}

/// The table files of a folder, listed once. A workbook on its own serves as a folder.
pub struct Folder {
    source: Source,
    path: PathBuf,
    files: OnceLock<Result<Vec<TableFile>, Fault>>,
}

pub struct TableFile {
    source: Source,
    pub path: PathBuf,
    stem: String,
    bytes: OnceLock<Result<Vec<u8>, Fault>>,
    grids: OnceLock<Result<Vec<Grid>, Fault>>,
}

impl TableFile {
    pub fn new(source: &Source, path: PathBuf) -> TableFile {
        let (bytes, grids) = Default::default();
        TableFile { source: source.clone(), stem: stem(&path), path, bytes, grids }
    }

    pub fn bytes(&self) -> Result<&[u8], Fault> {
        self.bytes
            .get_or_init(|| file::read(&self.source, &self.path))
            .as_deref()
            .map_err(Fault::clone)
    }

    pub fn grids(&self) -> Result<&[Grid], Fault> {
        let grids = self.grids.get_or_init(|| {
            file::grids(&self.path.display().to_string(), self.bytes()?)
                .map_err(|fault| fault.of(FaultKind::Table))
        });
        grids.as_deref().map_err(Fault::clone)
    }

    /// Its sheets, if it is the exported workbook under its own name or another. One sheet
    /// called after a table is not enough: saving a CSV file as a workbook makes that.
    pub fn sheets(&self, known: &[&BuiltIn]) -> Result<&[Grid], Fault> {
        let ending = self.path.extension().unwrap_or_default();
        if !WORKBOOKS.iter().any(|known| ending.eq_ignore_ascii_case(known)) {
            let unreadable = OTHERS[4..].iter().any(|other| ending.eq_ignore_ascii_case(other));
            return if unreadable && is_called(&self.stem, WORKBOOK) {
                self.grids()
            } else {
                Ok(&[])
            };
        }
        if is_called(&self.stem, WORKBOOK) {
            return self.grids();
        }
        let grids = self.grids().unwrap_or_default();
        let named = grids.iter().filter(|grid| known.iter().any(|t| is_called(&grid.tab, t.name)));
        Ok(if named.count() > 1 { grids } else { &[] })
    }

    pub fn sheet(&self, tab: &str) -> Result<&Grid, Fault> {
        let grids = self.grids()?;
        let found = grids.iter().find(|grid| is_called(&grid.tab, tab));
        found.ok_or_else(|| self.choose(format!("no sheet is called `{tab}`"), grids.iter()))
    }

    fn choose<'a>(&self, cause: String, among: impl Iterator<Item = &'a Grid>) -> Fault {
        let names: Vec<&str> = among.map(|grid| grid.name.as_str()).collect();
        let cure = format!("name one of: {}", names.join(", "));
        Fault::new(Place::file(&self.path), cause, cure).of(FaultKind::Table)
    }

    /// The one sheet that could be of that kind.
    pub fn grid(&self, kind: &Kind) -> Result<&Grid, Fault> {
        let grids = self.grids()?;
        if grids.len() == 1 {
            return Ok(&grids[0]);
        }
        // By looks, not by being sound: a slip in the sheet that is meant must not select another.
        let fit = |grid: &Grid| match kind.find(&grid.sample()) {
            Some(Found { is_telling: false, .. }) => (false, 1),
            Some(Found { fit, sheet, .. }) => {
                (kind.recognizes.is_some_and(|recognizes| recognizes(&sheet)), fit)
            }
            None => (false, 0),
        };
        let fits: Vec<(bool, i64)> = grids.iter().map(fit).collect();
        let best = fits.iter().copied().max().unwrap_or_default();
        let likely = grids.iter().zip(fits).filter(|&(_, fit)| (fit.0, 2 * fit.1) >= best);
        let likely: Vec<&Grid> = likely.map(|(grid, _)| grid).collect();
        match (self.sheet(&self.stem), &likely[..]) {
            (Ok(grid), _) | (_, &[grid]) => Ok(grid),
            (_, []) => Ok(&grids[0]),
            _ => {
                let cause = format!("several sheets could be the {} table", kind.name);
                Err(self.choose(cause, likely.into_iter()))
            }
        }
    }
}

impl Folder {
    pub fn new(source: &Source, path: PathBuf) -> Folder {
        Folder { source: source.clone(), path, files: OnceLock::new() }
    }

    pub fn files(&self) -> Result<&[TableFile], Fault> {
        self.files.get_or_init(|| self.list()).as_deref().map_err(Fault::clone)
    }

    fn list(&self) -> Result<Vec<TableFile>, Fault> {
        let Folder { source, path, .. } = self;
        if source.is_file(path) {
            return Ok(vec![TableFile::new(source, path.clone())]);
        }
        let paths = source.list(path).map_err(|error| {
            let cause = format!("cannot read the tables folder: {error}");
            let cure = backslash_cure(&path.to_string_lossy())
                .unwrap_or("check its name, or make it with `crtlab table export`");
            Fault::new(Place::file(path), cause, cure).of(FaultKind::Unreadable)
        })?;
        let is_table = |path: &PathBuf| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            // Spreadsheets keep a lock file beside one that is open.
            !name.starts_with(['.', '~']) && stem(path) != name && !source.is_folder(path)
        };
        Ok(paths.into_iter().filter(is_table).map(|path| TableFile::new(source, path)).collect())
    }

    /// What replaces a built-in table here, if anything does.
    pub fn replacement(&self, table: &BuiltIn, known: &[&BuiltIn]) -> Result<Option<&Grid>, Fault> {
        let mut found = Vec::new();
        for file in self.files()? {
            if is_called(&file.stem, table.name) {
                found.push(file.grid(table.kind)?);
            } else {
                found.extend(file.sheets(known)?.iter().filter(|g| is_called(&g.tab, table.name)));
            }
        }
        if let [first, second, ..] = found[..] {
            let cause =
                format!("both {} and {} would replace `{}`", first.name, second.name, table.name);
            let cure = "move the one that is not meant out of the folder";
            return Err(Fault::new(Place::file(&self.path), cause, cure).of(FaultKind::Table));
        }
        Ok(found.pop())
    }

    /// A warning for each file, and each sheet of the workbook, that replaces nothing.
    pub fn strays(&self, known: &[&BuiltIn]) -> Result<Vec<Fault>, Fault> {
        let names: Vec<&str> = known.iter().filter(|t| t.ships()).map(|t| t.name).collect();
        let stray = |place: String, called: &str| {
            let cure = match nearest(called, &names) {
                Some(name) => format!("if it is meant to replace `{name}`, give it that name"),
                None => format!("to replace one, call it one of: {}", names.join(", ")),
            };
            let replaces = names.iter().any(|name| is_called(called, name));
            (!replaces)
                .then(|| Fault::new(Place::file(place), "this replaces no built-in table", cure))
        };
        let mut warnings = Vec::new();
        for file in self.files()? {
            match file.sheets(known)? {
                [] => warnings.extend(stray(file.path.display().to_string(), &file.stem)),
                sheets => {
                    warnings.extend(sheets.iter().filter_map(|g| stray(g.name.clone(), &g.tab)))
                }
            }
        }
        if self.files()?.is_empty() {
            let cause = "the tables folder has no tables, so the built-in ones are used";
            let cure = "put .csv, .tsv, .xlsx or .ods files in it, as `crtlab table export` does";
            warnings.push(Fault::new(Place::file(&self.path), cause, cure));
        }
        Ok(warnings)
    }
}

/// The files of a folder that would replace any of `tables`.
pub fn holders(source: &Source, folder: &Path, tables: &[&BuiltIn]) -> Vec<PathBuf> {
    let is_table =
        |name: &str| tables.iter().any(|table| table.ships() && is_called(name, table.name));
    let holds = |file: &&TableFile| {
        is_table(&file.stem)
            || file.sheets(tables).unwrap_or_default().iter().any(|grid| is_table(&grid.tab))
    };
    let folder = Folder::new(source, folder.to_owned());
    folder.files().unwrap_or_default().iter().filter(holds).map(|file| file.path.clone()).collect()
}

/// The file and the sheet that `written` names: `my.csv`, or `book.xlsx#sheet`.
pub fn locate<'a>(
    source: &Source,
    folder: &Path,
    written: &'a str,
) -> Option<(PathBuf, Option<&'a str>)> {
    // A scenario written on Windows has backslashes.
    let existing = |name: &str| {
        let paths = [name.to_owned(), name.replace('\\', "/")].map(|name| folder.join(name));
        paths.into_iter().find(|path| !name.is_empty() && source.has(path))
    };
    existing(written).map(|path| (path, None)).or_else(|| {
        let (name, tab) = written.rsplit_once('#')?;
        Some((existing(name)?, Some(tab)))
    })
}
