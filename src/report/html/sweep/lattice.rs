//! The points of a sweep that the page shows: all of them, or an even selection of a large one.

use std::collections::HashMap;

use crate::model::{AxisValue, CaseResult, grouped};
use crate::report::html::dots;
use crate::report::overview::Overview;

/// The most values along a curve, along a heat map's side, and in a selector.
const CURVE: usize = 110;
const SIDE: usize = 60;
const CHOICES: usize = 40;
/// The most points times variants for one metric.
const READINGS: usize = 80_000;

/// An axis that has more than one value.
pub struct Dimension<'a> {
    pub name: &'a str,
    /// Index into the run's axes.
    pub axis: usize,
    /// Those shown, numbers in rising order, each with its place on the axis.
    pub values: Vec<(usize, &'a AxisValue)>,
}

impl Dimension<'_> {
    pub fn labels(&self) -> Vec<String> {
        self.values.iter().map(|(_, value)| value.to_string()).collect()
    }

    pub fn numbers(&self) -> Option<Vec<i64>> {
        self.values.iter().map(|(_, value)| value.number()).collect()
    }

    /// Keeps `most` values, evenly spaced, with both ends.
    fn thin(&mut self, most: usize) {
        let count = self.values.len();
        if count > most {
            let place = |kept: usize| (kept * (count - 1) + (most - 1) / 2) / (most - 1).max(1);
            self.values = (0..most).map(|kept| self.values[place(kept)]).collect();
        }
    }
}

pub struct Lattice<'a> {
    /// The two longest come first, and are drawn. The others get selectors.
    pub dimensions: Vec<Dimension<'a>>,
    overview: &'a Overview<'a>,
}

impl<'a> Lattice<'a> {
    /// `None` if nothing is swept.
    pub fn of(overview: &'a Overview<'a>) -> Option<Lattice<'a>> {
        let axes = overview.results.axes.iter().zip(overview.axis_names()).enumerate();
        let dimensions = axes.filter(|(_, (axis, _))| axis.values.len() > 1);
        let dimensions = dimensions.map(|(axis, (own, name))| {
            let mut values: Vec<_> = own.values.iter().enumerate().collect();
            values.sort_by_key(|(_, value)| value.number());
            Dimension { name, axis, values }
        });
        let mut dimensions: Vec<Dimension> = dimensions.collect();
        dimensions.sort_by_key(|dimension| std::cmp::Reverse(dimension.values.len()));
        match &mut dimensions[..] {
            [] => return None,
            [only] => only.thin(if only.numbers().is_some() { CURVE } else { dots::LINES }),
            all => {
                all[..2].sort_by_key(|dimension| dimension.axis);
                for (place, dimension) in all.iter_mut().enumerate() {
                    dimension.thin(if place < 2 { SIDE } else { CHOICES });
                }
            }
        }
        let mut lattice = Lattice { dimensions, overview };
        while lattice.size() * dots::marked(overview) > READINGS {
            let all = lattice.dimensions.iter_mut().enumerate();
            let can_give = all.filter(|(_, dimension)| dimension.values.len() > 1);
            // A selector gives way before a map's side of the same length, and of up to 4 times it.
            let weight = |place: usize| if place < 2 { 1 } else { 4 };
            let (_, longest) = can_give.max_by_key(|(at, d)| d.values.len() * weight(*at))?;
            longest.thin(longest.values.len() - 1);
        }
        Some(lattice)
    }

    fn size(&self) -> usize {
        self.dimensions.iter().map(|dimension| dimension.values.len()).product()
    }

    /// Each point's case, the first dimension varying fastest. `name` picks a named case. A run
    /// that was cut short may lack some.
    pub fn cases(&self, name: Option<&str>) -> Vec<Option<&'a CaseResult>> {
        let all = self.overview.results.cases.iter();
        let named = all.filter(|case| name.is_none_or(|name| case.name == name));
        let by_point: HashMap<&[usize], _> = named.map(|case| (&case.point[..], case)).collect();
        let mut point = vec![0; self.overview.results.axes.len()];
        let case_at = |mut index: usize| {
            for Dimension { axis, values, .. } in &self.dimensions {
                point[*axis] = values[index % values.len()].0;
                index /= values.len();
            }
            by_point.get(&point[..]).copied()
        };
        (0..self.size()).map(case_at).collect()
    }

    /// Says which axes are not shown whole.
    pub fn thinning(&self) -> Option<String> {
        let thinned = self.dimensions.iter().filter_map(|Dimension { name, axis, values }| {
            let all = self.overview.results.axes[*axis].values.len();
            (values.len() < all)
                .then(|| format!("{} of the {} values of {name}", values.len(), grouped(all)))
        });
        let thinned: Vec<String> = thinned.collect();
        (!thinned.is_empty()).then(|| {
            let thinned = thinned.join(", ");
            format!("For room, the charts show {thinned}. The CSV files have every case.")
        })
    }
}
