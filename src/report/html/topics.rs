//! The charts of one case, a section for each topic.

use super::card::{Card, Section};
use super::palette::{PARTS, part};
use super::words::CaseView;
use super::{bars, spread};
use crate::model::Topic;
use crate::report::overview::{Overview, Row};

/// Rows of one subject, topic and basis, which can share a chart.
struct Family<'a> {
    heading: String,
    rows: Vec<&'a Row>,
}

impl<'a> Family<'a> {
    fn name(&self) -> String {
        if let [row] = self.rows[..] { row.title() } else { self.heading.clone() }
    }

    /// How often a step takes place goes with its outcomes, as they are read against it.
    fn topic(&self, view: CaseView) -> Topic {
        let row = self.rows[0];
        let is_counted_by_it = |other: &Row| {
            row.counts(other) && matches!(other.metric.topic, Topic::Outcome | Topic::Question)
        };
        match row.metric.topic {
            _ if !row.is_result || view.overview.rows().any(is_counted_by_it) => Topic::Outcome,
            Topic::State => Topic::Detail,
            Topic::Question => Topic::Outcome,
            topic => topic,
        }
    }

    /// A label keeps its color from chart to chart, as far as there are colors.
    fn parts(&self, view: CaseView) -> Vec<bars::Part<'a>> {
        let kind = |row: &Row| (row.metric.subject.noun.clone(), row.metric.topic, can_share(row));
        let mut labels: Vec<String> = Vec::new();
        for row in view.overview.rows().filter(|row| kind(row) == kind(self.rows[0])) {
            labels.extend(Some(row.label()).filter(|label| !labels.contains(label)));
        }
        if !(self.rows.len()..=PARTS).contains(&labels.len()) || !can_share(self.rows[0]) {
            labels = self.rows.iter().map(|row| row.label()).collect();
        }
        let place = |row: &Row| labels.iter().position(|label| *label == row.label());
        self.rows.iter().map(|&row| (row, part(place(row).unwrap_or(0), labels.len()))).collect()
    }

    fn is_split_of_a_whole(&self, view: CaseView) -> bool {
        let mut sums = vec![0.0; view.case.variants.len()];
        for row in &self.rows {
            for (sum, reading) in sums.iter_mut().zip(view.read(row)) {
                *sum += reading.figure.map_or(0.0, |figure| figure.value);
            }
        }
        self.rows.len() > 1
            && self.rows[0].metric.topic == Topic::Outcome
            && sums.iter().all(|&sum| sum < 1.0 + 1e-9)
    }
}

fn can_share(row: &Row) -> bool {
    row.is_chance && row.is_result && matches!(row.metric.topic, Topic::Outcome | Topic::Risk)
}

fn families<'a>(view: CaseView<'a>) -> Vec<Family<'a>> {
    let mut all = Vec::new();
    for section in &view.overview.sections {
        let mut own: Vec<Family> = Vec::new();
        for row in &section.rows {
            let kin = own.iter_mut().find(|family| {
                let first = family.rows[0];
                can_share(row)
                    && can_share(first)
                    && (first.metric.topic, first.basis()) == (row.metric.topic, row.basis())
                    && family.rows.len() < PARTS
            });
            match kin {
                Some(family) => family.rows.push(row),
                None => own.push(Family { heading: section.heading(), rows: vec![row] }),
            }
        }
        all.extend(own);
    }
    all
}

pub fn sections(view: CaseView) -> Vec<Section> {
    // A game whose outcomes are its table's cells has too many to headline, but not to chart.
    let is_outcome = |row: &Row| row.metric.topic == Topic::Outcome && can_share(row);
    let has_outcomes = view.overview.rows().any(is_outcome);
    let whole = (!has_outcomes).then(|| Overview::telling(view.overview.results, true));
    let further = whole.iter().flat_map(|overview| families(CaseView { overview, ..view }));
    let further = further.filter(|family| is_outcome(family.rows[0]));
    let families: Vec<_> = further.chain(families(view)).map(|f| (f.topic(view), f)).collect();
    let of = |topic| families.iter().filter(move |(own, _)| *own == topic).map(|(_, f)| f);
    let section = |topic: Topic, heading: &str, lead: &str| {
        let rows = of(topic).flat_map(|family| &family.rows).filter(|row| row.is_chance);
        let chances = bars::scale_of(view, rows.copied());
        let card = |family: &&Family| -> Card {
            let (heading, parts, row) =
                (family.heading.clone(), &family.parts(view), family.rows[0]);
            if family.is_split_of_a_whole(view) {
                bars::stacked(view, heading, parts)
            } else if row.is_chance {
                bars::grouped(view, heading, parts, chances)
            } else if row.is_result && !row.metric.is_ratio {
                spread::histograms(view, row)
            } else {
                bars::grouped(view, heading, parts, bars::scale_of(view, [row]))
            }
        };
        let mut own: Vec<&Family> = of(topic).collect();
        // Steps lead the outcomes, and people the risks.
        own.sort_by_key(|family| family.rows[0].metric.subject.is_step == (topic == Topic::Risk));
        Section::of_cards(heading, lead, &own, |family| family.name(), card)
    };
    let at_risk = of(Topic::Risk).map(|f| &f.rows[0].metric.subject).find(|s| !s.is_step);
    let risks = at_risk.map_or("Risks".to_owned(), |who| format!("Each {}'s risk", who.noun));
    vec![
        section(Topic::Outcome, "Outcomes", ""),
        differences(view),
        section(
            Topic::Loss,
            "Losses",
            "The chance of each number. Every variant in a chart has the same scale.",
        ),
        section(Topic::Risk, &risks, ""),
        section(Topic::Detail, "Other results", ""),
    ]
}

/// The rows in which some variant differs: chances from the largest down, then amounts.
fn differences(view: CaseView) -> Section {
    let largest = |row: &Row| {
        let changes = view.read(row).into_iter().filter_map(|reading| view.change(&reading));
        changes.map(|change| change.value.abs()).reduce(f64::max)
    };
    let mut rows: Vec<_> =
        view.overview.rows().filter_map(|row| Some((row, largest(row)?))).collect();
    rows.sort_by(|a, b| b.0.is_chance.cmp(&a.0.is_chance).then(b.1.total_cmp(&a.1)));
    let rows: Vec<&Row> = rows.into_iter().map(|(row, _)| row).collect();
    // Chances of one topic share a scale, so that their bars compare.
    let card = |&row: &&Row| {
        let is_peer = |other: &&Row| other.is_chance && other.metric.topic == row.metric.topic;
        let peers = rows.iter().copied().filter(|other| row.is_chance && is_peer(other));
        bars::differences(view, row, bars::scale_of_changes(view, peers.chain([row])))
    };
    let lead = match view.overview.results.trials {
        Some(_) => {
            "The largest first. Each is 95% sure to lie within its whisker and its brackets. \
             One that could be the luck of the dice has no bar."
        }
        None => "The largest first. They are exact.",
    };
    let heading = format!("Differences from {}", view.overview.variants()[0]);
    Section::of_cards(&heading, lead, &rows, |row| row.title(), card)
}
