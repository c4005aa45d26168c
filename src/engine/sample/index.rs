//! From a phase's inputs, packed into one key, to the root of its graph.

use std::cmp::Reverse;

use super::layout::Layout;
use super::vector::KeyPart;
use super::{lookup, vector};
use crate::model::Slot;

/// No root is known for this key.
pub const UNKNOWN: u32 = u32::MAX;

pub struct Index {
    pub parts: Vec<KeyPart>,
    /// The words that the parts come from, and the parts as they lie in a copy of just those.
    pub words: Vec<usize>,
    pub picked_parts: Vec<KeyPart>,
    store: Store,
}

enum Store {
    /// A place for every key, holding its root inverted: so the table starts as zeros, and the
    /// system lends memory only for the pages in use.
    Direct(Vec<u32>),
    Hashed(Hashed),
    /// The inputs do not fit one word, so nothing is ever found.
    None,
}

impl Index {
    /// A direct table takes its size out of `room`.
    pub fn new(inputs: &[Slot], layout: &Layout, room: &mut usize) -> Index {
        const LARGEST: usize = 4 << 20;
        let mut fields: Vec<_> =
            inputs.iter().map(|&slot| layout.field(slot)).filter(|field| field.bits > 0).collect();
        // With the widest field lowest, keys that are in use lie close together.
        fields.sort_by_key(|field| Reverse(field.bits));
        let by_field = fit(fields.iter().map(|field| (field.word, field.mask())));
        let by_word =
            fit(layout.zeros(inputs.iter().copied()).iter().map(|part| (part.word, part.mask)));
        let places = |fitted: &Option<(Vec<KeyPart>, u64)>| {
            fitted.as_ref().map_or(u64::MAX, |(_, used)| (used + 1).next_power_of_two())
        };
        // Fewer parts are quicker to pack, if they leave the table small.
        let tight = if places(&by_word) <= 1024 { by_word.clone() } else { by_field.clone() };
        let (parts, store) = match (places(&tight), tight, by_word.or(by_field)) {
            (places, Some((parts, _)), _) if places <= LARGEST.min(*room / 4) as u64 / 4 => {
                *room -= 4 * places as usize;
                (parts, Store::Direct(vec![0; places as usize]))
            }
            (.., Some((parts, _))) => (parts, Store::Hashed(Hashed::new(16))),
            _ => (Vec::new(), Store::None),
        };
        let mut words: Vec<usize> = parts.iter().map(|part| part.word).collect();
        words.sort_unstable();
        words.dedup();
        let picked = |part: &KeyPart| KeyPart {
            word: words.partition_point(|&word| word < part.word),
            ..*part
        };
        Index { picked_parts: parts.iter().map(picked).collect(), parts, words, store }
    }

    pub fn get(&self, key: u64) -> u32 {
        match &self.store {
            Store::Direct(table) => !table[key as usize],
            Store::Hashed(table) => table.get(key),
            Store::None => UNKNOWN,
        }
    }

    /// Looks up each key, and tells whether all were there.
    pub fn get_each(&self, keys: &[u64], roots: &mut [u32]) -> bool {
        match &self.store {
            Store::Direct(table) => lookup::inverted(roots, keys, table),
            _ => roots.iter_mut().zip(keys).for_each(|(root, &key)| *root = self.get(key)),
        }
        vector::union(roots) != UNKNOWN
    }

    pub fn insert(&mut self, key: u64, root: u32) {
        match &mut self.store {
            Store::Direct(table) => table[key as usize] = !root,
            Store::Hashed(table) => table.insert(key, root),
            Store::None => {}
        }
    }
}

/// Turns each mask to the lowest place where it meets none before it. Gives the bits used too.
fn fit(masks: impl Iterator<Item = (usize, u64)>) -> Option<(Vec<KeyPart>, u64)> {
    // The top bit stays clear, so that no key looks like an empty place in a hashed table.
    const TOP: u64 = 1 << 63;
    let mut used = TOP;
    let place = |(word, mask): (usize, u64)| {
        let mut turns = (0..64).map(|place| (64 + place - mask.trailing_zeros()) % 64);
        let turn = turns.find(|&turn| mask.rotate_left(turn) & used == 0)?;
        used |= mask.rotate_left(turn);
        Some(KeyPart { word, mask, turn })
    };
    let parts = masks.map(place).collect::<Option<_>>()?;
    Some((parts, used & !TOP))
}

/// Open addressing, kept sparse and with early keys in their first place: nearly every look-up
/// ends at the first place that it tries, which a general hash map cannot promise.
struct Hashed {
    /// A power of two long.
    places: Vec<(u64, u32)>,
    /// Every entry, in the order in which it came.
    entries: Vec<(u64, u32)>,
}

impl Hashed {
    const EMPTY: u64 = u64::MAX;

    fn new(places: usize) -> Hashed {
        Hashed { places: vec![(Self::EMPTY, UNKNOWN); places], entries: Vec::new() }
    }

    /// Where the key is, or would go.
    #[inline]
    fn place(&self, key: u64) -> usize {
        let mask = self.places.len() - 1;
        let mut place =
            (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (mask as u64).leading_zeros()) as usize;
        while self.places[place].0 != key && self.places[place].0 != Self::EMPTY {
            place = (place + 1) & mask;
        }
        place
    }

    #[inline]
    fn get(&self, key: u64) -> u32 {
        self.places[self.place(key)].1
    }

    fn insert(&mut self, key: u64, root: u32) {
        if 4 * self.entries.len() >= self.places.len() {
            let entries = std::mem::replace(self, Hashed::new(2 * self.places.len())).entries;
            entries.into_iter().for_each(|(key, root)| self.insert(key, root));
        }
        let place = self.place(key);
        self.places[place] = (key, root);
        self.entries.push((key, root));
    }
}
