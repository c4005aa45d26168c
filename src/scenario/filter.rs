//! Choosing metrics by name: `metrics` and `--metrics`.

use std::sync::Arc;

use wildmatch::WildMatch;

use super::expression::suggest_metric;
use super::node::Node;
use crate::model::{Fault, Faults, Memo, canonical};

/// Patterns in which `*` is any text and `?` one character. With none, it keeps everything.
#[derive(Clone, Default)]
pub struct Filter(Vec<(WildMatch, String, Node)>, Arc<Memo<String, bool>>);

impl Filter {
    /// Each node may hold several patterns, between commas.
    pub fn read(nodes: &[Node], faults: &Faults) -> Filter {
        let mut patterns = Vec::new();
        for node in nodes {
            for text in faults.keep(node.text()).iter().flat_map(|text| text.split(',')) {
                let pattern = WildMatch::new(&canonical(text));
                patterns.push((pattern, text.trim().to_owned(), node.clone()));
            }
        }
        Filter(patterns, Arc::default())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A sweep asks of every metric of every plan, so answers are remembered.
    pub fn keeps(&self, metric: &str) -> bool {
        let matches = || self.0.iter().any(|(pattern, ..)| pattern.matches(&canonical(metric)));
        self.is_empty() || self.1.get(metric.to_owned(), || Ok::<_, ()>(matches())) == Ok(true)
    }

    /// Refuses each pattern that matches none of `metrics`.
    pub fn check(&self, metrics: &[&str], faults: &Faults) {
        for (pattern, text, node) in &self.0 {
            if !metrics.iter().any(|metric| pattern.matches(&canonical(metric))) {
                let place = node.place.within(text, 0..text.len());
                let cause = format!("no metric matches `{text}`");
                faults.add(Fault::new(place, cause, cure(text, metrics)));
            }
        }
    }
}

fn cure(pattern: &str, metrics: &[&str]) -> String {
    if !pattern.contains('*') && pattern.contains('.') {
        return suggest_metric(pattern, metrics);
    }
    let halves = metrics.iter().filter_map(|metric| metric.split_once('.'));
    let mut globs: Vec<String> =
        halves.flat_map(|(id, name)| [format!("{id}.*"), format!("*.{name}")]).collect();
    globs.sort_by_key(|glob| (glob.starts_with('*'), glob.clone()));
    globs.dedup();
    let whole = globs.iter().find(|glob| glob.trim_matches(['*', '.']) == canonical(pattern));
    crate::model::suggest(whole.map_or(pattern, |glob| glob), &globs)
}
