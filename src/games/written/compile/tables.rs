//! Look-ups in the user's tables, which are read as `crt` reads them.

use super::state::{Compiler, Done};
use crate::games::crt::{Measure, ResultsTable};
use crate::games::written::act::{Act, Piece};
use crate::games::written::number::{self, ZERO, call, ends_of, fixed};
use crate::games::written::value::{Scalar, Sort, Value};
use crate::model::nearest;
use crate::scenario::expression::Expression;
use crate::scenario::expression::syntax::{LookUp, Span};
use crate::table::Fraction;

impl Compiler<'_> {
    pub fn look_up(&mut self, look_up: &LookUp) -> Done<Scalar> {
        let name = match self.value(&look_up.table)? {
            Value::Table(name) => name,
            other => {
                return self.misfit(
                    &look_up.table.span,
                    &other,
                    "a table",
                    "declare one, as `table combat`",
                );
            }
        };
        let figure = self.scalar(&look_up.column)?;
        let mut number = |own: &Option<_>| own.as_ref().map(|own| self.number(own)).transpose();
        let (against, shift, part) =
            (number(&look_up.against)?, number(&look_up.shift)?, number(&look_up.part)?);
        let part = match (part.as_ref().map(fixed), &look_up.part) {
            (Some(Some(part @ 1..=9)), _) => Some(part as usize - 1),
            (_, Some(own)) => {
                return self.fail(
                    &own.span,
                    "`part` takes a plain number",
                    "write `part 1` for what is before the `/`, and `part 2` for what is after",
                );
            }
            _ => None,
        };
        let mut tables = self.game.tables.into_iter().flatten();
        let Some((_, loaded)) = tables.find(|(own, _)| *own == name) else {
            let row = self.number(&look_up.row)?;
            let slot = self.variable(row);
            return Ok(Scalar { value: self.settled(slot, number::ANY), sort: Sort::Either });
        };
        self.plan.uses(&loaded.used);
        let (table, names) = (loaded.table.clone(), loaded.table.column_names());
        let column = self.column(&table, figure, against, look_up)?;
        let last = Expression::Number(table.width() as i64 - 1);
        let column = self.hold(number::min(
            number::max(number::sum([column, shift.unwrap_or(ZERO)]), ZERO),
            last,
        ));
        self.purposes.push(format!("the {} table", name.replace('_', " ")));
        let row = self.number(&look_up.row)?;
        self.purposes.pop();
        let row = self.hold(row);

        let lexicon = self.game.lexicon;
        let code = |text: &str| {
            lexicon.code(part.map_or(text, |part| text.split('/').nth(part).unwrap_or("")))
        };
        let codes: Vec<(String, i64)> =
            table.texts().into_iter().map(|text| (text.into(), code(text))).collect();
        self.grow(codes.len())?;
        let value = call(
            vec![column.clone(), row.clone()],
            ends_of(codes.iter().map(|own| own.1)),
            move |at| {
                let cell = table.cell(at[0] as usize, at[1]);
                codes.iter().find(|(text, _)| text == cell).map_or(0, |own| own.1)
            },
        );
        let cell = Scalar { value: self.hold(value), sort: Sort::Either };
        let heading =
            std::sync::Arc::new(move |at: i64| format!("column {}, row ", names[at as usize]));
        let (row, result) =
            (self.piece(Scalar { value: row, sort: Sort::Number }), self.piece(cell.clone()));
        self.acts.push(Act::Say(vec![
            Piece::Value(column, heading),
            row,
            Piece::Text(": ".into()),
            result,
        ]));
        Ok(cell)
    }

    /// Counted from 0. A figure between two columns takes the lower, and one past an edge takes the edge.
    fn column(
        &mut self,
        table: &ResultsTable,
        figure: Scalar,
        against: Option<Expression>,
        look_up: &LookUp,
    ) -> Done<Expression> {
        let (span, line) = (&look_up.column.span, table.usual());
        if table.lines.len() > 1 {
            return self.fail(&look_up.table.span, "this table has a line of headings for each terrain, which a rules file cannot choose among", "keep one line, and use `shift` for the terrain");
        } else if figure.sort == Sort::Word
            || !line.has_scale()
            || self.rules.source.text[span.clone()].starts_with('"')
        {
            return self.named_column(table, figure, span);
        }
        let measure = match against {
            Some(_) => table
                .measure(line)
                .filter(|&own| own != Measure::Strength)
                .unwrap_or(Measure::Difference),
            None => Measure::Strength,
        };
        let Some(columns) = line.scale(measure).filter(|_| {
            against.is_some() || line.measure != Some(Measure::Odds) || line.may_be_numbers()
        }) else {
            return self.fail(
                span,
                "the table's columns are odds, which take two strengths",
                "write `column A against B`",
            );
        };
        let ends = ends_of(columns.all.iter().map(|column| column.at as i64));
        let figures =
            [figure.into_sort(Sort::Number), against.unwrap_or(ZERO)].map(|own| self.hold(own));
        Ok(call(figures.into(), ends, move |own| {
            let last = columns.all.len() as i64 - 1;
            let place = match own {
                [..=0, _] if columns.measure.is_ratio() => 0,
                [_, ..=0] if columns.measure.is_ratio() => last,
                _ => {
                    columns
                        .fall([own[0], own[1]].map(|own| Fraction::from_integer(own.into())), false)
                        .lower
                }
            };
            columns.all[place.clamp(0, last) as usize].at as i64
        }))
    }

    fn named_column(
        &mut self,
        table: &ResultsTable,
        name: Scalar,
        span: &Span,
    ) -> Done<Expression> {
        let cure = format!("use one of: {}", table.column_names().join(", "));
        if name.sort.is_numeric() {
            return self.fail(span, "the table's columns have names, not numbers", cure);
        }
        let spell = self.game.lexicon.speller(name.sort);
        let find = |word: &str| {
            table
                .column(word)
                .or_else(|| table.column(&word.replace('_', " ")))
                .map(|own| own.at as i64)
        };
        if let Some(word) = fixed(&name.value).map(&*spell) {
            let at = find(&word).ok_or_else(|| {
                self.rules.fault(span, format!("the table has no column `{word}`"), cure)
            })?;
            return Ok(Expression::Number(at));
        }
        let places: Vec<i64> =
            self.game.lexicon.all().iter().map(|word| find(word).unwrap_or(-1)).collect();
        let place = move |own: &[i64]| {
            places.get(own[0] as usize / 2).copied().filter(|_| own[0] % 2 == 1).unwrap_or(-1)
        };
        let at = self.hold(call(vec![name.value], (-1, table.width() as i64), place));
        let alarm =
            self.alarm(span, "in some trials the table has no column of this name".into(), &cure);
        self.branch(number::over(ZERO, at.clone()), vec![Act::Refuse(alarm)], Vec::new());
        Ok(at)
    }

    /// Warns of a text that looks like a slip for one of the tables' cells.
    pub fn doubt_text(&mut self, text: &str, span: &Span) {
        let tables = self.game.tables.into_iter().flatten();
        let cells = tables.flat_map(|(_, loaded)| loaded.table.texts());
        let cells: Vec<&str> =
            cells.flat_map(|cell| cell.split('/').chain([cell])).map(str::trim).collect();
        if let Some(meant) = nearest(text, &cells).filter(|_| !cells.contains(&text)) {
            let cause = format!("no cell of a table is `{text}`");
            self.plan.plan.warnings.push(self.rules.fault(
                span,
                cause,
                format!("did you mean `{meant}`?"),
            ));
        }
    }
}
