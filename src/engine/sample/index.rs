//! From a phase's inputs, packed into one key, to the root of its graph.

use std::cmp::Reverse;

use super::graph::IDLE;
use super::layout::Layout;
use super::lookup::{self, KNOWN};
use super::vector::KeyPart;
use crate::model::Slot;

pub struct Index {
    pub parts: Vec<KeyPart>,
    /// The words that the parts come from, and the parts as they lie in a copy of just those.
    pub words: Vec<usize>,
    pub picked_parts: Vec<KeyPart>,
    store: Store,
}

enum Store {
    /// A place for every key, holding its root marked [`KNOWN`]: so the table starts as zeros, and the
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

    #[inline]
    pub fn get(&self, key: u64) -> Option<u32> {
        let entry = match &self.store {
            Store::Direct(table) => table[key as usize],
            Store::Hashed(table) => table.get(key),
            Store::None => 0,
        };
        (entry != 0).then_some(entry & !KNOWN)
    }

    pub fn direct(&self) -> Option<&[u32]> {
        if let Store::Direct(table) = &self.store { Some(table) } else { None }
    }

    /// Looks up each key, and tells whether all were there. The others get [`IDLE`].
    pub fn get_each(&self, keys: &[u64], roots: &mut [u32]) -> bool {
        match &self.store {
            Store::Direct(table) => lookup::roots(roots, keys, table),
            Store::Hashed(table) => {
                let mut known = KNOWN;
                for (root, entry) in roots.iter_mut().zip(keys.iter().map(|&key| table.get(key))) {
                    (*root, known) = (entry & !KNOWN, known & entry);
                }
                known != 0
            }
            Store::None => {
                roots.fill(IDLE);
                false
            }
        }
    }

    pub fn insert(&mut self, key: u64, root: u32) {
        match &mut self.store {
            Store::Direct(table) => table[key as usize] = root | KNOWN,
            Store::Hashed(table) => table.insert(key, root | KNOWN),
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
        let turn = turn_to_fit(mask, used)?;
        used |= mask.rotate_left(turn);
        Some(KeyPart { word, mask, turn })
    };
    let mut parts: Vec<KeyPart> = masks.map(place).collect::<Option<_>>()?;
    parts.sort_by_key(|part| (part.word, part.turn));
    parts.dedup_by(|next, part| {
        let is_alike = (next.word, next.turn) == (part.word, part.turn);
        part.mask |= if is_alike { next.mask } else { 0 };
        is_alike
    });
    Some((parts, used & !TOP))
}

/// How far to turn `mask` to the lowest place where it meets no bit that is `used`.
pub fn turn_to_fit(mask: u64, used: u64) -> Option<u32> {
    let mut turns = (0..64).map(|place| (64 + place - mask.trailing_zeros()) % 64);
    turns.find(|&turn| mask.rotate_left(turn) & used == 0)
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
        Hashed { places: vec![(Self::EMPTY, 0); places], entries: Vec::new() }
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
