//! Groups and merges of short lists, which keep their order.

/// Each distinct key, with all that have it.
pub fn groups<K: PartialEq, T>(all: impl Iterator<Item = (K, T)>) -> Vec<(K, Vec<T>)> {
    let mut groups: Vec<(K, Vec<T>)> = Vec::new();
    for (key, item) in all {
        match groups.iter_mut().find(|own| own.0 == key) {
            Some(group) => group.1.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups
}

/// The one of `all` that `is_it`, or else `new`, put at `next`. That then moves past it.
pub fn find_or_insert<'a, T>(
    all: &'a mut Vec<T>,
    next: &mut usize,
    is_it: impl Fn(&T) -> bool,
    new: T,
) -> &'a mut T {
    let at = all.iter().position(is_it).unwrap_or_else(|| {
        all.insert(*next, new);
        *next
    });
    *next = at + 1;
    &mut all[at]
}
