//! Choosing metrics by name: `metrics` and `--metrics`.

use std::collections::HashSet;
use std::sync::Arc;

use wildmatch::WildMatch;

use super::expression::suggest_metric;
use super::node::Node;
use crate::model::{Fault, Faults, Memo, Metric, canonical};

/// Patterns in which `*` is any text and `?` one character. With none, it keeps everything.
#[derive(Clone, Default)]
pub struct Filter {
    patterns: Vec<Pattern>,
    /// A sweep asks of every metric of every plan.
    kept: Arc<Memo<String, bool>>,
}

#[derive(Clone)]
struct Pattern {
    matcher: WildMatch,
    text: String,
    node: Node,
    /// Metrics that it matches only by ignoring case, where it names their twin: `DR` for `Dr`.
    twins: Vec<String>,
}

impl Filter {
    /// Each node may hold several patterns, between commas.
    pub fn read(nodes: &[Node], faults: &Faults) -> Filter {
        let mut patterns = Vec::new();
        for node in nodes {
            for text in faults.keep(node.text()).iter().flat_map(|text| text.split(',')) {
                let (matcher, text) = (WildMatch::new(&canonical(text)), text.trim().to_owned());
                patterns.push(Pattern { matcher, text, node: node.clone(), twins: Vec::new() });
            }
        }
        Filter { patterns, kept: Arc::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Its patterns, if they came from the command line.
    pub fn chosen_by_flag(&self) -> Option<impl Iterator<Item = &str>> {
        self.patterns.first().filter(|own| own.node.is_argument())?;
        Some(self.patterns.iter().map(|own| own.text.as_str()))
    }

    pub fn keeps(&self, metric: &str) -> bool {
        let matches = |own: &Pattern| {
            own.matcher.matches(&canonical(metric)) && own.twins.iter().all(|twin| twin != metric)
        };
        // A ratio has no distribution, so those of its parts stand for it in the files and in a check.
        let is_part = || Metric::whole_of(metric).is_some_and(|ratio| self.keeps(ratio));
        let any = || Ok::<_, ()>(self.patterns.iter().any(matches) || is_part());
        self.is_empty() || self.kept.get(metric.to_owned(), any) == Ok(true)
    }

    /// Refuses each pattern that matches none of the scenario's `metrics`, and notes their twins.
    pub fn settle(&mut self, metrics: &[&str], faults: &Faults) {
        for Pattern { matcher, text, node, twins } in &mut self.patterns {
            let matched = metrics.iter().filter(|metric| matcher.matches(&canonical(metric)));
            let as_spelt = WildMatch::new(text);
            let (named, loose): (Vec<&str>, Vec<&str>) =
                matched.partition(|own| as_spelt.matches(own));
            if named.is_empty() && loose.is_empty() {
                let place = node.place.within(text, 0..text.len());
                let cause = format!("no metric matches `{text}`");
                faults.add(Fault::new(place, cause, cure(text, metrics)));
            }
            let named: HashSet<String> = named.into_iter().map(canonical).collect();
            *twins = loose
                .into_iter()
                .filter(|own| named.contains(&canonical(own)))
                .map(String::from)
                .collect();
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
