//! Finds, reads and remembers tables. A plan takes its tables from a library, so another library
//! gives the same scenario other tables.

use std::any::Any;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::export;
use super::folder::{self, Folder, TableFile};
use super::grid::Grid;
use super::kind::{BuiltIn, Draw, Edit, Kind, Table};
use super::likeness::{Likeness, is_marked};
use super::span::Span;
use crate::model::{
    Error, Fault, FaultKind, Memo, Place, Source, TableUse, backslash_cure, nearest, same,
};

const BUILT_IN: &str = "built-in";

/// A table ready for use.
pub struct Loaded<T: ?Sized> {
    pub table: Arc<T>,
    pub used: TableUse,
    pub warnings: Vec<Fault>,
    /// The stand-in that it was most like before any edits.
    pub(super) likeness: Option<Likeness>,
    /// As it was read, if it has been edited since.
    pub(super) unedited: Option<Arc<dyn Table>>,
    /// Its kind, and the sheet that it was read from.
    pub(super) origin: Arc<(&'static Kind, Grid)>,
}

impl<T: ?Sized> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        Loaded {
            table: self.table.clone(),
            used: self.used.clone(),
            warnings: self.warnings.clone(),
            likeness: self.likeness,
            unedited: self.unedited.clone(),
            origin: self.origin.clone(),
        }
    }
}

impl<T: Table> Loaded<T> {
    pub fn untyped(&self) -> Loaded<dyn Table> {
        let Loaded { table, used, warnings, likeness, unedited, origin } = self.clone();
        Loaded { table, used, warnings, likeness, unedited, origin }
    }
}

impl Loaded<dyn Table> {
    fn typed<T: Table>(self) -> Loaded<T> {
        let table: Arc<dyn Any + Send + Sync> = self.table;
        let table = table.downcast().expect("a game asks for a table as the type of its kind");
        Loaded {
            table,
            used: self.used,
            warnings: self.warnings,
            likeness: self.likeness,
            unedited: self.unedited,
            origin: self.origin,
        }
    }

    /// The stand-in that it equals, or that it is marked as made from.
    pub fn made_from(&self) -> Option<&'static BuiltIn> {
        self.likeness.filter(|_| self.used.stand_in).map(|likeness| likeness.ours)
    }

    /// The stand-in that it equals in every cell, if any.
    pub fn copy_of(&self) -> Option<&'static BuiltIn> {
        self.likeness.filter(|likeness| likeness.is_copy()).map(|likeness| likeness.ours)
    }
}

type Outcome = Result<Loaded<dyn Table>, Error>;

/// A table's kind, its name as written, and the folder that this starts from.
type Name = (&'static str, String, Option<PathBuf>);

/// A table's hash, and each edit's column, roll and result.
type Edited = (String, Vec<(String, Span, String)>);

/// Gives the table to use in place of one that was read, if any.
type Swap = dyn Fn(&Loaded<dyn Table>) -> Option<Arc<dyn Table>> + Send + Sync;

/// What a library shares with those made from it, so that nothing is read twice.
struct Files {
    source: Source,
    folders: Vec<Folder>,
    known: Vec<&'static BuiltIn>,
    files: Memo<PathBuf, Arc<TableFile>>,
    tables: Memo<Name, Outcome>,
    edited: Memo<Edited, (Arc<dyn Table>, String)>,
}

pub struct Library {
    shared: Arc<Files>,
    swap: Option<Box<Swap>>,
    swapped: Memo<Name, Loaded<dyn Table>>,
}

impl Library {
    /// `known` is every game's tables. A file in one of `folders` replaces the one of its name;
    /// the first folder wins.
    pub fn new(source: &Source, folders: Vec<PathBuf>, known: Vec<&'static BuiltIn>) -> Self {
        let folders = folders.into_iter().map(|path| Folder::new(source, path)).collect();
        let (files, tables, edited) = Default::default();
        let shared =
            Arc::new(Files { source: source.clone(), folders, known, files, tables, edited });
        Library { shared, swap: None, swapped: Memo::default() }
    }

    /// The same tables, but for those that `swap` gives others for. None is parsed again.
    pub fn swapping(&self, swap: Box<Swap>) -> Library {
        Library { shared: self.shared.clone(), swap: Some(swap), swapped: Memo::default() }
    }

    /// The same tables, with each stand-in redrawn as a function of `seed` and `number`.
    pub fn perturbed(&self, seed: u64, number: u64) -> Library {
        self.swapping(Box::new(move |loaded| {
            let ours = loaded.made_from()?;
            loaded.table.redrawn(ours.table(), ours.name, Draw { seed, number })
        }))
    }

    pub fn source(&self) -> &Source {
        &self.shared.source
    }

    pub fn known(&self) -> &[&'static BuiltIn] {
        &self.shared.known
    }

    pub fn shipped(&self) -> impl Iterator<Item = &'static BuiltIn> {
        self.known().iter().copied().filter(|table| table.ships())
    }

    /// Checks that the folders can be read, and warns of each table file that replaces nothing.
    pub fn survey(&self) -> Result<Vec<Fault>, Fault> {
        let strays = self.shared.folders.iter().map(|folder| folder.strays(self.known()));
        Ok(strays.collect::<Result<Vec<_>, _>>()?.concat())
    }

    /// A built-in table, or what replaces it.
    pub fn built_in<T: Table>(&self, table: &'static BuiltIn) -> Result<Loaded<T>, Error> {
        self.remembered((table.kind.name, table.name.into(), None), || self.replaced(table))
    }

    /// As [`Library::built_in`] by its name, for a check of one table against another.
    pub fn other(&self, name: &str) -> Option<Arc<dyn Table>> {
        Some(self.replaced(self.shipped().find(|table| table.name == name)?).ok()?.table)
    }

    /// The table that a scenario names at `place`: a file in `folder`, a sheet of one as
    /// `book.xlsx#sheet`, or a built-in table by its full name.
    pub fn named<T: Table>(
        &self,
        kind: &'static Kind,
        written: &str,
        folder: &Path,
        place: &Place,
    ) -> Result<Loaded<T>, Error> {
        self.remembered((kind.name, written.into(), Some(folder.into())), || {
            let mut ours = self.shipped().filter(|table| table.kind.name == kind.name);
            if let Some(table) = ours.find(|table| same(table.name, written)) {
                return self.replaced(table);
            }
            let source = self.source();
            let (path, tab) = folder::locate(source, folder, written)
                .ok_or_else(|| missing(source, written, folder, place))?;
            let name = tab.map_or_else(|| folder::stem(&path), str::to_owned);
            let file = self.file(&path)?;
            let grid = tab.map_or_else(|| file.grid(kind), |tab| file.sheet(tab))?;
            self.understood(kind, grid, name, written.to_owned())
        })
    }

    fn file(&self, path: &Path) -> Result<Arc<TableFile>, Error> {
        self.shared
            .files
            .get(path.into(), || Ok(Arc::new(TableFile::new(self.source(), path.into()))))
    }

    /// The file that `written` names from `folder`, as it was when it was first read, and its sheet.
    /// `None` for a built-in table.
    pub fn original<'a>(
        &self,
        written: &'a str,
        folder: &Path,
    ) -> Option<(PathBuf, Vec<u8>, Option<&'a str>)> {
        self.shipped().all(|table| !same(table.name, written)).then_some(())?;
        let (path, tab) = folder::locate(self.source(), folder, written)?;
        let bytes = self.file(&path).ok()?.bytes().ok()?.to_vec();
        Some((path, bytes, tab))
    }

    /// The user's table that takes the place of `ours`, if there is one, as CSV.
    pub fn replacement(&self, ours: &'static BuiltIn) -> Option<String> {
        let loaded = self.replaced(ours).ok().filter(|loaded| loaded.used.origin != BUILT_IN)?;
        Some(export::printed_csv(&loaded.marked()))
    }

    /// A table with `edits` made by `apply`, in order. `label` is added to its origin: "edited".
    pub fn edit<T: Table + Clone>(
        &self,
        loaded: Loaded<T>,
        edits: &[Edit],
        label: &str,
        apply: impl Fn(&mut T, &Edit) -> Result<(), Fault>,
    ) -> Result<Loaded<T>, Error> {
        if edits.is_empty() {
            return Ok(loaded);
        }
        let Loaded { table, mut used, warnings, likeness, unedited, origin } = loaded;
        let unedited = unedited.or(Some(table.clone()));
        let content =
            edits.iter().map(|edit| (edit.column.clone(), edit.roll, edit.result.clone()));
        let (table, hash) =
            self.shared.edited.get((used.hash.clone(), content.collect()), || {
                let mut table = T::clone(&table);
                let faults: Vec<Fault> =
                    edits.iter().filter_map(|e| apply(&mut table, e).err()).collect();
                let hash = table.printed().hash();
                if faults.is_empty() {
                    Ok((Arc::new(table) as _, hash))
                } else {
                    Err(Error { faults })
                }
            })?;
        if hash != used.hash {
            used.origin.extend([", ", label]);
        }
        Ok(Loaded { table, used: TableUse { hash, ..used }, warnings, likeness, unedited, origin }
            .typed())
    }

    /// For a table that results will rest on, so it warns of one that is mostly a stand-in.
    fn remembered<T: Table>(
        &self,
        name: Name,
        read: impl FnOnce() -> Outcome,
    ) -> Result<Loaded<T>, Error> {
        let warned = |mut loaded: Loaded<dyn Table>| {
            let unmarked = loaded.likeness.filter(|_| !loaded.used.stand_in);
            loaded.warnings.extend(unmarked.and_then(|like| like.warning(&loaded.used.origin)));
            loaded
        };
        let read = |name| self.shared.tables.get(name, || Ok::<_, Error>(read().map(warned)))?;
        let Some(swap) = &self.swap else { return read(name).map(Loaded::typed) };
        let swapped = self.swapped.get(name.clone(), || {
            let mut loaded = read(name)?;
            if let Some(table) = swap(&loaded) {
                (loaded.used.hash, loaded.table) = (table.printed().hash(), table);
            }
            Ok(loaded)
        });
        swapped.map(Loaded::typed)
    }

    pub(super) fn replaced(&self, ours: &'static BuiltIn) -> Outcome {
        let name = ours.name.to_owned();
        for folder in &self.shared.folders {
            if let Some(grid) = folder.replacement(ours, self.known())? {
                return self.understood(ours.kind, grid, name, grid.name.clone());
            }
        }
        let (table, hash) = (ours.parsed().clone(), ours.hash().to_owned());
        let used = TableUse { name, origin: BUILT_IN.into(), hash, stand_in: ours.stand_in };
        let likeness = ours.stand_in.then(|| Likeness::itself(ours));
        let origin = Arc::new((ours.kind, ours.grid()));
        Ok(Loaded { table, used, warnings: Vec::new(), likeness, unedited: None, origin })
    }

    /// Reads a user's table, which is a stand-in if every cell agrees with one, or it is marked.
    pub(super) fn understood(
        &self,
        kind: &'static Kind,
        grid: &Grid,
        name: String,
        origin: String,
    ) -> Outcome {
        let (table, warnings) =
            kind.read(grid).map_err(|error| error.map(|fault| fault.of(FaultKind::Table)))?;
        let likeness = self.nearest_stand_in(kind, grid, &*table);
        let stand_in = likeness.is_some_and(Likeness::is_copy) || is_marked(grid);
        let used = TableUse { name, origin, hash: table.printed().hash(), stand_in };
        Ok(Loaded {
            table,
            used,
            warnings,
            likeness,
            unedited: None,
            origin: Arc::new((kind, grid.clone())),
        })
    }

    /// The stand-in that agrees most with `table`, which was read from `grid`.
    fn nearest_stand_in(&self, kind: &Kind, grid: &Grid, table: &dyn Table) -> Option<Likeness> {
        // A kind that only users supply may be given any game's stand-in.
        let is_open = self.shipped().all(|ours| ours.kind.name != kind.name);
        let compared = |ours: &'static BuiltIn| {
            let agreement = match ours.kind.name == kind.name {
                true => table.agreement(ours.table()),
                false if is_open => ours.kind.read(grid).ok()?.0.agreement(ours.table()),
                false => return None,
            };
            Likeness::of(ours, &agreement)
        };
        let stand_ins = self.shipped().filter(|ours| ours.stand_in);
        stand_ins.filter_map(compared).min_by_key(|likeness| likeness.differing)
    }
}

/// The fault of naming a file that is not there.
pub(super) fn missing(source: &Source, written: &str, folder: &Path, place: &Place) -> Fault {
    let path = folder.join(written);
    let beside = Folder::new(source, path.parent().unwrap_or(folder).to_owned());
    let names = beside.files().unwrap_or_default().iter().filter_map(|file| file.path.file_name());
    let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    let cure = match nearest(&path.file_name().unwrap_or_default().to_string_lossy(), &names) {
        Some(name) => {
            format!("did you mean `{}`?", Path::new(written).with_file_name(name).display())
        }
        None if !matches!(place, Place::Span(..))
            || place.name().is_some_and(|name| name.starts_with("--")) =>
        {
            "check its name and its folder".into()
        }
        None => "name a built-in table or a file; a scenario's paths start from its folder".into(),
    };
    let cure = backslash_cure(written).map_or(cure, str::to_owned);
    let cause = format!("no table `{written}`: there is no file {}", path.display());
    Fault::new(place.clone(), cause, cure).of(FaultKind::Unreadable)
}
