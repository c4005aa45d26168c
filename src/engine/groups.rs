//! The positions of a graph, in groups whose members lead to one another.

use std::ops::Range;

/// No group leads to a later one.
#[derive(Default)]
pub struct Groups {
    order: Vec<u32>,
    groups: Vec<Range<usize>>,
    group_of: Vec<u32>,
}

impl Groups {
    /// Tarjan's algorithm, with a stack of its own: a graph may be many thousands deep.
    pub fn of<'a, E: 'a>(
        count: usize,
        edges_of: impl Fn(u32) -> &'a [E],
        end_of: impl Fn(&E) -> u32,
    ) -> Groups {
        const NONE: u32 = u32::MAX;
        let (mut found, mut lowest) = (vec![NONE; count], vec![0; count]);
        let (mut order, mut groups, mut group_of) = (vec![], vec![], vec![NONE; count]);
        let (mut open, mut path, mut visits) = (Vec::new(), Vec::new(), 0);
        for root in 0..count as u32 {
            path.extend((found[root as usize] == NONE).then_some((root, 0)));
            while let Some((at, edge)) = path.pop() {
                let own = at as usize;
                if found[own] == NONE {
                    (found[own], lowest[own], visits) = (visits, visits, visits + 1);
                    open.push(at);
                }
                let mut ways = (edge..).zip(edges_of(at)[edge..].iter().map(&end_of));
                let unseen = ways.find(|&(_, to)| {
                    let (to, is_seen) = (to as usize, found[to as usize] != NONE);
                    if is_seen && group_of[to] == NONE {
                        lowest[own] = lowest[own].min(lowest[to]);
                    }
                    !is_seen
                });
                if let Some((edge, to)) = unseen {
                    path.extend([(at, edge), (to, 0)]);
                } else if lowest[own] == found[own] {
                    let first = open.iter().rposition(|&member| member == at).expect("it is open");
                    open[first..]
                        .iter()
                        .for_each(|&own| group_of[own as usize] = groups.len() as u32);
                    groups.push(order.len()..order.len() + open.len() - first);
                    order.extend(open.drain(first..));
                }
            }
        }
        Groups { order, groups, group_of }
    }

    /// The members of each.
    pub fn each(&self) -> impl DoubleEndedIterator<Item = &[u32]> {
        self.groups.iter().map(|members| &self.order[members.clone()])
    }

    pub fn are_together(&self, a: u32, b: u32) -> bool {
        self.group_of[a as usize] == self.group_of[b as usize]
    }
}
