//! The loops in which each trial looks something up. They are left unvectorized on purpose: the
//! gather instructions take twice as long as plain loads on common processors.
//!
//! Tables are a power of two long and indexes are masked to that, which spares bounds checks.

use super::vector::Words;
use crate::engine::dice::{BLOCK, Column};

/// The trials that a loop visits, in order.
pub trait Visit: Copy {
    fn lanes(self) -> impl Iterator<Item = usize>;
}

/// Every trial of the block.
#[derive(Clone, Copy)]
pub struct All;

impl Visit for All {
    fn lanes(self) -> impl Iterator<Item = usize> {
        0..BLOCK
    }
}

impl Visit for &[u16] {
    fn lanes(self) -> impl Iterator<Item = usize> {
        self.iter().map(|&lane| usize::from(lane) % BLOCK)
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

/// Adds each trial's outcome to each of `N` words. Gives every bit then set in any trial's, and
/// whether every key was known. A short route is taken in the same loop, with nothing stored.
pub fn add<const N: usize>(
    words: [&mut Words; N],
    route: Route,
    addends: &[[u64; N]],
    trials: impl Visit,
) -> ([u64; N], bool) {
    match route {
        Route::Found(outcomes) => {
            add_by(words, outcomes, addends, trials, || |own, _| (KNOWN, own as usize))
        }
        Route::Keyed { keys, table } => add_by(words, keys, addends, trials, || {
            let (mask, table) = masked(table);
            move |key, _| {
                let entry = table[key as usize & mask];
                (entry, entry as usize)
            }
        }),
        Route::Rolled { keys, table, faces, next } => add_by(words, keys, addends, trials, || {
            let ((mask, table), (next_mask, next)) = (masked(table), masked(next));
            move |key, lane: usize| {
                let entry = table[key as usize & mask];
                (entry, next[(entry as usize + usize::from(faces[lane])) & next_mask] as usize)
            }
        }),
    }
}

/// `router` is called here, so that the compiler sees how long its tables are.
#[inline(never)]
fn add_by<const N: usize, K: Copy, R: Fn(K, usize) -> (u32, usize)>(
    words: [&mut Words; N],
    keys: &[K],
    addends: &[[u64; N]],
    trials: impl Visit,
    router: impl FnOnce() -> R,
) -> ([u64; N], bool) {
    let ((mask, addends), route) = (masked(addends), router());
    let (mut set, mut known) = ([0; N], KNOWN);
    for (&key, lane) in keys.iter().zip(trials.lanes()) {
        let (entry, outcome) = route(key, lane);
        known &= entry;
        let addends = addends[outcome & mask];
        for word in 0..N {
            let sum = words[word][lane].wrapping_add(addends[word]);
            words[word][lane] = sum;
            set[word] |= sum;
        }
    }
    (set, known != 0)
}
