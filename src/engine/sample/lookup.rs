//! The loops in which each trial looks something up. They are left unvectorized on purpose: the
//! gather instructions take twice as long as plain loads on common processors.
//!
//! Tables are a power of two long and indexes are masked to that, which spares bounds checks.

use super::vector::{self, Addend, Words};
use crate::engine::dice::{BLOCK, Column};

/// The trials that a loop visits, in order.
pub trait Visit: Copy {
    fn lanes(self) -> impl Iterator<Item = usize>;

    /// Adds to each one's word its part of its entry. Gives every bit then set in any of them.
    fn add(self, words: &mut Words, entries: &Words, addend: Addend) -> u64;
}

/// Every trial of the block.
#[derive(Clone, Copy)]
pub struct All;

impl Visit for All {
    fn lanes(self) -> impl Iterator<Item = usize> {
        0..BLOCK
    }

    fn add(self, words: &mut Words, entries: &Words, addend: Addend) -> u64 {
        vector::add_each(words, entries, addend)
    }
}

impl Visit for &[u16] {
    fn lanes(self) -> impl Iterator<Item = usize> {
        self.iter().map(|&lane| usize::from(lane) % BLOCK)
    }

    #[inline(never)]
    fn add(self, words: &mut Words, entries: &Words, addend: Addend) -> u64 {
        let mut set = 0;
        for (lane, &entry) in self.lanes().zip(entries.iter()) {
            words[lane] = words[lane].wrapping_add(addend.of(entry));
            set |= words[lane];
        }
        set
    }
}

/// The mask of a table's indexes, and the table as the compiler can see that it fits them.
#[inline(always)]
fn masked<T>(table: &[T]) -> (usize, &[T]) {
    let mask = table.len() - 1;
    (mask, &table[..=mask])
}

/// Copies out the chosen trials' words.
#[inline(never)]
pub fn pick(picked: &mut Words, words: &Words, chosen: &[u16]) {
    picked.iter_mut().zip(chosen.lanes()).for_each(|(picked, lane)| *picked = words[lane]);
}

/// Marks the entries of a direct table that hold a root. The others are 0, which leads nowhere.
pub const KNOWN: u32 = 1 << 31;

/// Tells whether all were known.
#[inline(never)]
pub fn roots(roots: &mut [u32], keys: &[u64], table: &[u32]) -> bool {
    let ((mask, table), mut known) = (masked(table), KNOWN);
    for (root, &key) in roots.iter_mut().zip(keys) {
        let entry = table[key as usize & mask];
        (*root, known) = (entry & !KNOWN, known & entry);
    }
    known != 0
}

#[inline(never)]
pub fn replace(nodes: &mut [u32; BLOCK], next: &[u32]) {
    let (mask, next) = masked(next);
    nodes.iter_mut().for_each(|node| *node = next[*node as usize & mask]);
}

/// Moves each trial's node along the edge of its face.
#[inline(never)]
pub fn follow(nodes: &mut [u32], faces: &Column, next: &[u32], trials: impl Visit) {
    let (mask, next) = masked(next);
    for (node, lane) in nodes.iter_mut().zip(trials.lanes()) {
        *node = next[(*node as usize + usize::from(faces[lane])) & mask];
    }
}

/// How each trial comes to its outcome.
#[derive(Clone, Copy)]
pub enum Route<'a> {
    /// They have been found already.
    Found(&'a [u32]),
    /// Each key's entry in a direct table.
    Keyed { keys: &'a [u64], table: &'a [u32] },
    /// The same, and then the edge of its face.
    Rolled { keys: &'a [u64], table: &'a [u32], faces: &'a Column, next: &'a [u32] },
}

/// Writes what `entries` has for each trial's outcome, and tells whether every key was known. A
/// short route is taken in the same loop, with nothing stored on the way.
pub fn entries(found: &mut Words, route: Route, entries: &[u64], trials: impl Visit) -> bool {
    match route {
        Route::Found(outcomes) => {
            entries_by(found, outcomes, entries, trials, || |own, _| (KNOWN, own as usize))
        }
        Route::Keyed { keys, table } => entries_by(found, keys, entries, trials, || {
            let (mask, table) = masked(table);
            move |key, _| {
                let root = table[key as usize & mask];
                (root, root as usize)
            }
        }),
        Route::Rolled { keys, table, faces, next } => {
            entries_by(found, keys, entries, trials, || {
                let ((mask, table), (next_mask, next)) = (masked(table), masked(next));
                move |key, lane: usize| {
                    let root = table[key as usize & mask];
                    (root, next[(root as usize + usize::from(faces[lane])) & next_mask] as usize)
                }
            })
        }
    }
}

/// `router` is called here, so that the compiler sees how long its tables are.
#[inline(never)]
fn entries_by<K: Copy, R: Fn(K, usize) -> (u32, usize)>(
    found: &mut Words,
    keys: &[K],
    entries: &[u64],
    trials: impl Visit,
    router: impl FnOnce() -> R,
) -> bool {
    let ((mask, entries), route, mut known) = (masked(entries), router(), KNOWN);
    for ((found, &key), lane) in found.iter_mut().zip(keys).zip(trials.lanes()) {
        let (root, outcome) = route(key, lane);
        (*found, known) = (entries[outcome & mask], known & root);
    }
    known != 0
}
