//! Finds, reads and remembers tables.

use std::any::Any;
use std::hash::{BuildHasher, Hash};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock};

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::folder::{self, Folder, TableFile};
use super::grid::Grid;
use super::kind::{BuiltIn, Draw, Edit, Kind, Table};
use super::likeness::Likeness;
use crate::model::fault::{Error, Fault, FaultKind};
use crate::model::name::{nearest, same};
use crate::model::place::Place;
use crate::model::plan::TableUse;
use crate::model::source::Source;

/// A table ready for use.
pub struct Loaded<T: ?Sized> {
    pub table: Arc<T>,
    pub used: TableUse,
    pub warnings: Vec<Fault>,
    /// The stand-in that it was most like before any edits.
    pub(super) likeness: Option<Likeness>,
}

impl<T: ?Sized> Clone for Loaded<T> {
    fn clone(&self) -> Self {
        Loaded {
            table: self.table.clone(),
            used: self.used.clone(),
            warnings: self.warnings.clone(),
            likeness: self.likeness,
        }
    }
}

impl Loaded<dyn Table> {
    fn typed<T: Table>(self) -> Loaded<T> {
        let table: Arc<dyn Any + Send + Sync> = self.table;
        let table = table.downcast().expect("a game asks for a table as the type of its kind");
        Loaded { table, used: self.used, warnings: self.warnings, likeness: self.likeness }
    }

    /// For a table that results will rest on. `crtlab table` has its own words for this.
    fn warned_if_mostly_ours(mut self) -> Self {
        self.warnings.extend(self.likeness.and_then(|like| like.warning(&self.used.origin)));
        self
    }
}

/// A table and its hash.
type Hashed = (Arc<dyn Table>, String);
type Outcome = Result<Loaded<dyn Table>, Error>;

/// Answers by key. A hit allocates nothing for the key.
struct Memo<K, V>(RwLock<HashTable<(u64, K, V)>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RwLock::default())
    }
}

impl<K, V: Clone> Memo<K, V> {
    fn get(&self, hash: u64, is_key: impl Fn(&K) -> bool) -> Option<V> {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner);
        known.find(hash, |entry| is_key(&entry.1)).map(|entry| entry.2.clone())
    }

    fn put(&self, hash: u64, key: K, value: V) {
        // A sweep over `cells` can make a table for every case.
        const MOST: usize = 4096;
        let mut known = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if known.len() == MOST {
            known.clear();
        }
        known.insert_unique(hash, (hash, key, value), |entry| entry.0);
    }
}

/// What a library shares with its redrawings, so that no file is read twice.
struct Shelf {
    source: Source,
    folders: Vec<Folder>,
    files: Mutex<FxHashMap<PathBuf, Arc<TableFile>>>,
    /// Each built-in table as it ships.
    shipped: Mutex<FxHashMap<&'static str, Hashed>>,
    /// Every game's built-in tables, once [`Library::survey`] has been told of them.
    surveyed: OnceLock<Vec<BuiltIn>>,
}

pub struct Library {
    shelf: Arc<Shelf>,
    draw: Option<Draw>,
    /// By kind, name and folder.
    loaded: Memo<(&'static str, String, Option<PathBuf>), Outcome>,
    /// By the table and the edits to it.
    edited: Memo<(Arc<dyn Table>, Vec<Edit>), Hashed>,
}

impl Library {
    /// The bounds within which [`Library::perturbed`] redraws.
    pub const BOUNDS: &str = "Each stand-in is redrawn within these bounds: percentages by up to \
        5 either way, the L's to any rows of their column, risk ranges by one face, the breach \
        roll by 1, and the point at which losses round up. Cells that a source gives, and your \
        own tables, stay as they are.";

    /// A file in one of `folders` replaces the built-in table of its name; the first folder wins.
    pub fn new(source: &Source, folders: Vec<PathBuf>) -> Self {
        let folders = folders.into_iter().map(|path| Folder::new(source, path)).collect();
        let shelf = Shelf {
            source: source.clone(),
            folders,
            files: Mutex::default(),
            shipped: Mutex::default(),
            surveyed: OnceLock::new(),
        };
        Library::on(Arc::new(shelf), None)
    }

    pub fn source(&self) -> &Source {
        &self.shelf.source
    }

    fn on(shelf: Arc<Shelf>, draw: Option<Draw>) -> Self {
        Library { shelf, draw, loaded: Memo::default(), edited: Memo::default() }
    }

    /// The same tables, with each stand-in redrawn as a function of `seed` and `draw`.
    pub fn perturbed(&self, seed: u64, draw: u64) -> Library {
        Library::on(self.shelf.clone(), Some(Draw { seed, number: draw }))
    }

    /// Checks that the folders can be read, and warns of each table file that replaces nothing.
    /// `known` is every game's tables.
    pub fn survey(&self, known: &[&BuiltIn]) -> Result<Vec<Fault>, Error> {
        self.shelf.surveyed.get_or_init(|| known.iter().copied().cloned().collect());
        let mut warnings = Vec::new();
        for folder in &self.shelf.folders {
            warnings.extend(folder.strays(known)?);
        }
        Ok(warnings)
    }

    /// A built-in table, or what replaces it. `game` is all of its game's tables.
    pub fn built_in<T: Table>(
        &self,
        table: &BuiltIn,
        game: &[BuiltIn],
    ) -> Result<Loaded<T>, Error> {
        let read = || self.replaced(table, &game.iter().collect::<Vec<_>>());
        self.remembered(table.kind, table.name, None, read).map(Loaded::typed)
    }

    /// The table that a scenario names at `place`: a file in `folder`, a sheet of one as
    /// `book.xlsx#sheet`, or one of `game`'s tables by its full name.
    pub fn named<T: Table>(
        &self,
        kind: &'static Kind,
        written: &str,
        folder: &Path,
        place: &Place,
        game: &[BuiltIn],
    ) -> Result<Loaded<T>, Error> {
        let outcome = self.remembered(kind, written, Some(folder), || {
            let known: Vec<&BuiltIn> = game.iter().collect();
            let ours = || game.iter().filter(|table| table.kind.name == kind.name && table.ships());
            if let Some(table) = ours().find(|table| same(table.name, written)) {
                return self.replaced(table, &known);
            }
            let Some((path, tab)) = folder::locate(self.source(), folder, written) else {
                return Err(missing(self.source(), written, folder, place).into());
            };
            let mut name = folder::stem(&path);
            let file = self.file(path);
            if let Some(tab) = tab {
                name = tab.to_owned();
            }
            let grid = tab.map_or_else(|| file.grid(kind), |tab| file.sheet(tab))?;
            self.understood(kind, grid, name, written.to_owned(), &known)
        });
        outcome.map(Loaded::typed)
    }

    /// A table with `edits` made by `apply`, in order. `label` is added to its origin: "edited".
    pub fn edit<T: Table + Clone>(
        &self,
        mut loaded: Loaded<T>,
        edits: &[Edit],
        label: &str,
        apply: impl Fn(&mut T, &Edit) -> Result<(), Fault>,
    ) -> Result<Loaded<T>, Error> {
        fn content(edit: &Edit) -> impl Hash + Eq {
            (&edit.column, edit.roll, &edit.result)
        }
        if edits.is_empty() {
            return Ok(loaded);
        }
        let base = Arc::as_ptr(&loaded.table);
        let start = FxBuildHasher.hash_one(base);
        let key =
            edits.iter().fold(start, |key, edit| FxBuildHasher.hash_one((key, content(edit))));
        let known = self.edited.get(key, |(table, made)| {
            std::ptr::addr_eq(Arc::as_ptr(table), base)
                && made.iter().map(content).eq(edits.iter().map(content))
        });
        let (table, hash) = match known {
            Some(known) => known,
            None => {
                let mut table = T::clone(&loaded.table);
                let faults: Vec<Fault> =
                    edits.iter().filter_map(|e| apply(&mut table, e).err()).collect();
                if !faults.is_empty() {
                    return Err(Error { faults });
                }
                let hash = table.printed().hash();
                let made = (Arc::new(table) as Arc<dyn Table>, hash);
                self.edited.put(key, (loaded.table.clone(), edits.to_vec()), made.clone());
                made
            }
        };
        if hash != loaded.used.hash {
            loaded.used.origin.extend([", ", label]);
        }
        let Loaded { used, warnings, likeness, .. } = loaded;
        Ok(Loaded { table, used: TableUse { hash, ..used }, warnings, likeness }.typed())
    }

    fn remembered(
        &self,
        kind: &Kind,
        name: &str,
        folder: Option<&Path>,
        read: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let bytes = folder.map(Path::as_os_str);
        let hash = FxBuildHasher.hash_one((kind.name, name, bytes));
        let known = self.loaded.get(hash, |key| {
            (key.0, key.1.as_str(), key.2.as_deref().map(Path::as_os_str))
                == (kind.name, name, bytes)
        });
        known.unwrap_or_else(|| {
            let outcome = read().map(Loaded::warned_if_mostly_ours);
            let key = (kind.name, name.to_owned(), folder.map(Path::to_owned));
            self.loaded.put(hash, key, outcome.clone());
            outcome
        })
    }

    fn file(&self, path: PathBuf) -> Arc<TableFile> {
        let mut files = self.shelf.files.lock().unwrap_or_else(PoisonError::into_inner);
        files
            .entry(path.clone())
            .or_insert_with(|| Arc::new(TableFile::new(self.source(), path)))
            .clone()
    }

    fn shipped(&self, table: &BuiltIn) -> Hashed {
        let mut shipped = self.shelf.shipped.lock().unwrap_or_else(PoisonError::into_inner);
        let read = || {
            let table = table.table();
            let hash = table.printed().hash();
            (table, hash)
        };
        shipped.entry(table.name).or_insert_with(read).clone()
    }

    pub(super) fn replaced(&self, table: &BuiltIn, known: &[&BuiltIn]) -> Outcome {
        let name = table.name.to_owned();
        for folder in &self.shelf.folders {
            if let Some(grid) = folder.replacement(table, known)? {
                return self.understood(table.kind, grid, name, grid.name.clone(), known);
            }
        }
        let (content, hash) = self.shipped(table);
        let used = TableUse { name, origin: "built-in".into(), hash, stand_in: table.stand_in };
        let likeness = table.stand_in.then(|| Likeness::itself(table.name));
        let loaded = Loaded { table: content, used, warnings: Vec::new(), likeness };
        Ok(self.redrawn(loaded, table))
    }

    /// Reads a user's table, which is a stand-in if every cell agrees with one.
    pub(super) fn understood(
        &self,
        kind: &Kind,
        grid: &Grid,
        name: String,
        origin: String,
        known: &[&BuiltIn],
    ) -> Outcome {
        let (table, warnings) =
            kind.read(grid).map_err(|error| error.map(|fault| fault.of(FaultKind::Table)))?;
        let hash = table.printed().hash();
        let nearest = self.nearest_stand_in(kind, grid, &*table, known);
        let copied = nearest.filter(|(_, likeness)| likeness.is_copy());
        let used = TableUse { name, origin, hash, stand_in: copied.is_some() };
        let likeness = nearest.map(|(_, likeness)| likeness);
        let loaded = Loaded { table, used, warnings, likeness };
        Ok(match copied {
            Some((ours, _)) => self.redrawn(loaded, ours),
            None => loaded,
        })
    }

    /// The stand-in that agrees most with `table`, which was read from `grid`.
    fn nearest_stand_in<'a>(
        &'a self,
        kind: &Kind,
        grid: &Grid,
        table: &dyn Table,
        known: &[&'a BuiltIn],
    ) -> Option<(&'a BuiltIn, Likeness)> {
        // A kind that only users supply may be given any game's stand-in.
        let is_open = known.iter().any(|ours| ours.kind.name == kind.name && !ours.ships());
        let others = self.shelf.surveyed.get().filter(|_| is_open).into_iter().flatten();
        let compared = |ours: &'a BuiltIn| {
            let agreement = if ours.kind.name == kind.name {
                table.agreement(&*self.shipped(ours).0)
            } else {
                ours.kind.read(grid).ok()?.0.agreement(&*self.shipped(ours).0)
            };
            Some((ours, Likeness::of(ours.name, &agreement)?))
        };
        let stand_ins = known.iter().copied().filter(|ours| ours.kind.name == kind.name);
        let all = stand_ins.chain(others).filter(|ours| ours.stand_in).filter_map(compared);
        all.min_by_key(|(_, likeness)| likeness.differing)
    }

    /// `loaded` agrees with `ours` in every cell.
    fn redrawn(&self, mut loaded: Loaded<dyn Table>, ours: &BuiltIn) -> Loaded<dyn Table> {
        let draw = self.draw.filter(|_| ours.stand_in);
        let redraw = |draw| loaded.table.redrawn(&*self.shipped(ours).0, ours.name, draw);
        if let Some(table) = draw.and_then(redraw) {
            loaded.used.hash = table.printed().hash();
            loaded.table = table;
        }
        loaded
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
        None => "name a built-in table or a file; a scenario's paths start from its folder".into(),
    };
    let cause = format!("no table `{written}`: there is no file {}", path.display());
    Fault::new(place.clone(), cause, cure).of(FaultKind::Unreadable)
}
