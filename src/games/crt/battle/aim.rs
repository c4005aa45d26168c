//! Which of a table's headings a side rolls under: those of its terrain, or a column by name.

use crate::games::crt::chart::{Chart, Edge};
use crate::games::crt::column::{Column, Measure, Sort, called};
use crate::games::crt::columns::Columns;
use crate::games::crt::switches::Settings;
use crate::games::crt::table::{Headings, IN_DOUBT, SAY_WHICH};
use crate::games::crt::trend::decline;
use crate::model::{Builder, Error, Fault, listed, suggest};
use crate::scenario::Node;
use crate::table::clean;

pub struct Aim<'a> {
    pub settings: Settings<'a>,
    pub chart: &'a Chart,
    pub plan: &'a mut Builder,
}

impl<'a> Aim<'a> {
    /// With the index of the one that is named, or that is the only one.
    pub fn columns(
        &mut self,
        terrain: Option<&Node>,
        column: Option<&Node>,
    ) -> Result<(Columns, Option<usize>), Error> {
        let line = self.line(terrain)?;
        let Chart { name, table, .. } = self.chart;
        let headings = || line.columns.iter().map(|own| own.heading.as_str()).collect::<Vec<_>>();
        let named = match column {
            Some(node) => {
                Some(called(line.columns.iter(), &clean(&node.to_string())).ok_or_else(|| {
                    node.fault(
                        format!("{name} has no column `{node}`"),
                        suggest(&node.to_string(), &headings()),
                    )
                })?)
            }
            None if line.has_scale() => None,
            None if line.columns.len() == 1 => line.columns.first(),
            None => {
                let cure = format!(
                    "name the battle's, as `column = {:?}`; it has {}",
                    headings().first().unwrap_or(&""),
                    listed(&headings())
                );
                let cause = format!("the columns of {name} have names, and none is picked");
                return Err(self.settings.step.node.fault(cause, cure).into());
            }
        };
        if let Some(named) = named {
            // A shift goes among the columns that strengths pick, or among names if all are names.
            let beside = |own: &&Column| match named.sort {
                Sort::Name => !line.has_scale() || std::ptr::eq(*own, named),
                _ => own.sort != Sort::Name,
            };
            let all: Vec<_> = line.columns.iter().filter(beside).cloned().collect();
            let at = all.iter().position(|own| own.at == named.at);
            return Ok((Columns { measure: self.chart.measure.unwrap_or(Measure::Odds), all }, at));
        }

        let measure = self.chart.measure.or(table.measure(line)).ok_or_else(|| {
            let cure = format!("{SAY_WHICH}{}", self.settings.under("columns"));
            self.settings.fault("table", format!("in {name}, {IN_DOUBT}"), cure)
        })?;
        let columns = line.scale(measure).ok_or_else(|| {
            let cause = format!(
                "the headings of {name} cannot be read with `columns = \"{}\"`",
                measure.name()
            );
            let cure = format!(
                "write `columns = \"headings\"`{}, or correct them",
                self.settings.under("columns")
            );
            self.settings.fault("columns", cause, cure)
        })?;
        self.review(line, &columns);
        Ok((columns, None))
    }

    fn line(&mut self, terrain: Option<&Node>) -> Result<&'a Headings, Error> {
        let Chart { name, table, .. } = self.chart;
        let terrains: Vec<&str> = table.lines.iter().map(|line| line.terrain.as_str()).collect();
        let line = match terrain {
            Some(node) if terrains.len() == 1 => {
                let cause = format!(
                    "`terrain` changes nothing in the step `{}`, whose table has one line of \
                     headings",
                    self.settings.step.get("id").map(Node::to_string).unwrap_or_default()
                );
                self.plan.plan.unused.push(node.fault(
                    cause,
                    "remove it; give the terrain's effect as a `shift` or a `modifier`",
                ));
                table.usual()
            }
            Some(node) => table.line(&node.text()?).ok_or_else(|| {
                node.fault(
                    format!("{name} has no headings for the terrain `{node}`"),
                    suggest(&node.to_string(), &terrains),
                )
            })?,
            None if terrains.len() == 1 => table.usual(),
            None => {
                let last = &table.usual().terrain;
                let cause = format!(
                    "{name} has headings for {}, and no terrain is given, so the last are used",
                    listed(&terrains.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>())
                );
                self.plan.plan.warnings.push(
                    self.settings
                        .step
                        .node
                        .fault(cause, format!("name the battle's, as `terrain = {last:?}`")),
                );
                table.usual()
            }
        };
        if line.faults.is_empty() { Ok(line) } else { Err(Error { faults: line.faults.clone() }) }
    }

    /// Warns of what may be a wrong reading of the headings, or of the cells under them.
    fn review(&mut self, line: &Headings, columns: &Columns) {
        let (Chart { name, table, dice, cells, .. }, settings) = (self.chart, self.settings);
        let mut warnings: Vec<Fault> = Vec::new();
        if self.chart.below != Edge::Roll(0) && columns.all[0].is_open_below() {
            let cause = format!(
                "`below` never applies to {name}, whose first column is `{}`",
                columns.all[0].heading
            );
            warnings.push(settings.fault(
                "below",
                cause,
                "if the game has such a rule, head that column with the least that it takes",
            ));
        }
        if self.chart.measure.is_none() && line.may_be_numbers() {
            let cause = format!("the headings of {name} are lone numbers, and are read as odds");
            warnings.push(settings.fault(
                "table",
                cause,
                format!("{SAY_WHICH}{}", settings.under("columns")),
            ));
        }
        if let Some(decline) = decline(table, &columns.all, *dice, cells) {
            let (from, to) = (&decline.from.heading, &decline.to.heading);
            let cause = format!(
                "as {name} is read, the attacker does worse in the column {to} than in {from}"
            );
            let is_pair = |text: &&str| text.len() > 1 && text.contains(['/', '-']);
            let cure = match decline.is_throughout {
                true if table.texts().iter().any(is_pair) => format!(
                    "if the sides of its cells are the other way round, write {}; if not, check \
                     [results]",
                    settings.other_order()
                ),
                true => "check which side each code falls on, under [results]".into(),
                false => "if that is not meant, check both columns against the printed table, and \
                          their codes under [results]"
                    .into(),
            };
            warnings.push(settings.fault("table", cause, cure));
        }
        self.plan.plan.warnings.extend(warnings);
    }
}
