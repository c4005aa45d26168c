//! The reader on the layouts that games print, with no game.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

const COMBAT: Shape = Shape::of(Axis::ROLLS, Axis::COMBAT).with_pairs();
const NUMBERS: Shape = Shape::of(Axis::NUMBERS, Axis::NUMBERS);

fn sheet(text: &str, shape: Shape) -> Sheet {
    let grids = file::grids("t.csv", text.as_bytes()).unwrap();
    layout::find(&grids[0], shape).expect("a table is found").1
}

/// The headings and cells as they were found: `|a|b / 1|x|y`.
fn found(text: &str, shape: Shape) -> String {
    let sheet = sheet(text, shape);
    let line = |first: &str, cells: &[grid::Cell]| {
        cells.iter().fold(first.to_owned(), |line, cell| format!("{line}|{}", cell.text))
    };
    let rows = sheet.rows.iter().zip(&sheet.cells).map(|(row, cells)| line(&row.text, cells));
    let lines: Vec<String> = [line("", &sheet.columns)].into_iter().chain(rows).collect();
    sheet.finish(Some(lines.join(" / "))).unwrap().0
}

/// A combat table in one line, with its warnings; or its faults.
fn combat(sheet: Sheet) -> Result<(String, usize), String> {
    let columns = sheet.combat_columns().map(|columns| match columns {
        Columns::Odds(bands) => bands.iter().map(|band| band.value.to_string()).collect(),
        Columns::Spans(basis, bands) => {
            let spans = bands.iter().map(|band| band.value.to_string());
            [format!("{basis:?}")].into_iter().chain(spans).collect::<Vec<_>>()
        }
    });
    let rolls = sheet.spans(Along::Rows, Scale::Rolls);
    let cells = sheet.each_cell(|row, column| sheet.restored(row, column, |a, b| a.max(b) < 10));
    let read = columns.zip(rolls).zip(cells).map(|((columns, rolls), cells)| {
        let rows =
            rolls.iter().map(|roll| format!(" / {}|{}", roll.value, cells[roll.index].join("|")));
        columns.join(" ") + &rows.collect::<String>()
    });
    sheet.finish(read).map(|(read, warnings)| (read, warnings.len())).map_err(|e| e.to_string())
}

fn headings(headings: &str) -> Result<String, String> {
    let cells = ";X".repeat(headings.split(';').count());
    let (read, _) = combat(sheet(&format!("roll;{headings}\n1{cells}\n2{cells}"), COMBAT))?;
    Ok(read.split(" / ").next().unwrap().to_owned())
}

#[test]
fn headings_say_how_a_column_is_chosen() {
    for (given, read) in [
        ("1-2;1-1;3:2;2 to 1;6-1+", "1:2 1:1 3:2 2:1 6:1+"),
        ("3-1;2-1;1-1", "1:1 2:1 3:1"),
        ("50%;100%;150%", "Some(Percent) 50 100 150"),
        ("66-99;100-149;150+", "Some(Percent) 66-99 100-149 150+"),
        ("-2 or less;-1;0;+1;+2,3;4 or more", "Some(Difference) -2 or less -1 0 1 2-3 4+"),
        ("1-2;3-4;5-8;9+", "None 1-2 3-4 5-8 9+"),
        ("02-Jan;04-Mar;08-May;9+", "None 1-2 3-4 5-8 9+"),
        ("2026-02-01;2026-09-03;2014-10-01;15+", "None 1-2 3-9 10-14 15+"),
        ("1;2;4;8", "None 1 2 4 8"),
    ] {
        assert_eq!(headings(given).as_deref(), Ok(read), "{given}");
    }
    for (given, fault) in [
        ("1-1;3-1;2-1;4-1", "do not rise from 3:1 to 2:1"),
        ("-1;0;+1,2;+4,5", "no column covers 3"),
        ("33-50%;50-65%", "overlap at 50"),
        ("02-Jan;02-Jan;01-Jan", "no one reading"),
        ("1-1;2-l;3-1", "cannot read the column heading `2-l`"),
    ] {
        assert!(headings(given).unwrap_err().contains(fault), "{given}: {:?}", headings(given));
    }
}

#[test]
fn the_sample_odds_are_recovered_from_dates_and_times() {
    let read = |text| combat(sheet(text, COMBAT)).unwrap();
    let (typed, _) = read(include_str!("../../tests/data/cases/tables/odds.csv"));
    assert!(typed.starts_with("1:2 1:1 3:2 2:1 3:1 4:1 / 1|AE|AL|AL DD|1/1|EX|HX / 2|"));
    assert_eq!(read(include_str!("../../tests/data/inputs/odds-as-dates.csv")), (typed.clone(), 1));
    assert_eq!(read(include_str!("../../tests/data/inputs/odds-as-times.csv")), (typed, 1));
}

#[test]
fn a_date_in_a_cell_is_recovered_only_if_it_has_one_reading() {
    let read = |text| combat(sheet(text, COMBAT));
    let day_first = read("roll,01-Feb,01-Jan,02-Jan\n1,02-Jan,01-Jan,01-Feb\n2,-,-,-");
    assert_eq!(day_first.unwrap().0, "1:2 1:1 2:1 / 1|2/1|1/1|1/2 / 2|-|-|-");
    let fault = read("roll,1:1,2:1\n1,01-Jan,02-Jan\n2,-,-").unwrap_err();
    assert!(
        fault.contains("1/2 or 2/1") && fault.contains("cell C2") && !fault.contains("B2"),
        "{fault}"
    );
}

#[test]
fn rolls_may_be_ranges_repeated_on_the_right_or_those_of_a_d66() {
    let read = |text| combat(sheet(text, COMBAT)).map(|read| read.0);
    let table = read("Die,1-1,2-1,Die\n1-2,AE,EX,1-2\n\"3,4\",EX,DR,\"3,4\"\n5+,DR,DE,5+");
    assert_eq!(table.unwrap(), "1:1 2:1 / 1-2|AE|EX / 3-4|EX|DR / 5+|DR|DE");
    assert!(read("Die,1-1,2-1,Die\n1,AE,EX,1\n2,EX,DR,3").unwrap_err().contains("cell D3"));
    assert!(read("d66,1-1,2-1\n11-26,AE,EX\n31-66,EX,DE").is_ok());
    assert!(
        read("d66,1-1,2-1\n11-26,AE,EX\n32-66,EX,DE").unwrap_err().contains("no row for roll 31")
    );
    let turned = read("Odds,1,2,3\n1-2,AE,AE,EX\n1-1,AE,EX,DR\n2-1,EX,DR,DE");
    assert_eq!(turned.unwrap(), "1:2 1:1 2:1 / 1|AE|AE|EX / 2|AE|EX|DR / 3|EX|DR|DE");
}

#[test]
fn labels_titles_and_notes_are_left_out() {
    let table = "|1-1|2-1|3-1 / 1|AE|EX|DR / 2|EX|DR|DE";
    for text in [
        "CRT, 1975\n,Odds\nroll,1-1,2-1,3-1\n1,AE,EX,DR\n\n2,EX,DR,DE\nAE = all lost, DE = the same",
        ",,1-1,2-1,3-1\nDie roll,1,AE,EX,DR\n,2,EX,DR,DE\n\nAE,attacker eliminated",
        ",roll,1-1,2-1,3-1\n0,1,AE,EX,DR\n1,2,EX,DR,DE",
        "1-1,2-1,3-1\n1,AE,EX,DR\n2,EX,DR,DE",
        "roll,1-1,2-1,3-1,Notes\n1,AE,EX,DR,ouch\nroll,1-1,2-1,3-1,Notes\n2,EX,DR,DE,",
        "| roll | 1-1 | 2-1 | 3-1 |\n|---|---|---|---|\n| 1 | AE | EX | DR |\n| 2 | EX | DR | DE |",
        "roll  1-1  2-1  3-1\n1     AE   EX   DR\n2     EX   DR   DE",
    ] {
        assert_eq!(found(text, COMBAT), table, "{text}");
    }
}

#[test]
fn what_may_be_part_of_a_table_is_never_left_out() {
    let top = "roll,1-1,2-1,3-1\n1,AE,EX,DR\n2,EX,DR,DE\n";
    for (rest, fault) in [
        ("3 or mor,DR,DE,DE", "`3 or mor`"),
        ("three and any higher,DR,DE,DE", "`three and any higher`"),
        ("\n#NAME?,DR,DE,DE", "formula"),
        (",DR,DE,DE", "this row has no heading"),
        ("3,DR,DE,DE,DE", "this column has no heading"),
        ("\nAnother table\nroll,1-1,2-1,3-1\n1,AE,AE,AE\n2,EX,EX,EX", "overlap at roll 1"),
    ] {
        let read = combat(sheet(&format!("{top}{rest}"), COMBAT));
        assert!(read.as_ref().is_err_and(|error| error.contains(fault)), "{rest}: {read:?}");
    }
}

#[test]
fn two_columns_make_one_cell_with_the_attackers_first() {
    for text in [
        ",1-1,,2-1,\nroll,A,D,A,D\n1,2,0,1,1\n2,1,-,0,E",
        ",1-1,1-1,2-1,2-1\nroll,Def,Att,Def,Att\n1,0,2,1,1\n2,-,1,E,0",
        "roll,1-1 Att,1-1 Def,2-1 Att,2-1 Def\n1,2,0,1,1\n2,1,-,0,E",
        ",1-1,,2-1,\nA,D,A,D,roll\n2,0,1,1,1\n1,-,0,E,2",
    ] {
        assert_eq!(found(text, COMBAT), "|1-1|2-1 / 1|2/0|1/1 / 2|1/-|0/E", "{text}");
    }
}

#[test]
fn charts_of_other_shapes_are_found() {
    let pasted = "Rating\n\n\t0\t1\t2\t\nMorale Levels\t0\t4\t3\t3\n\t1\t7\t6\t6\n\nStoppage Table";
    assert_eq!(found(pasted, NUMBERS), "|0|1|2 / 0|4|3|3 / 1|7|6|6");
    let list = Shape { columns: Axis::LIST, ..NUMBERS };
    let one_row =
        "Rating\t0\t1,2\t3\nRoll to Equal or Exceed\t12\t11\t10\n\nTwo ones are a loose cannon.";
    assert_eq!(found(one_row, list), "|Roll to Equal or Exceed / 0|12 / 1,2|11 / 3|10");
    assert_eq!(found("1,D\n2,-\n3,B", list), "| / 1|D / 2|- / 3|B");
    let named = Shape { rows: Axis { fits: None, ..Axis::NUMBERS }, ..list };
    let modifiers = "General\tDice Modifier\nLost 50% (see Note 1)\t-6\nIn Square\t+6\n\n\
                     Assault Only\tDice Modifier\nUphill\t-3\n\n(1) Not for all.\nAlso: this, that";
    assert_eq!(
        found(modifiers, named),
        "|Dice Modifier / Lost 50% (see Note 1)|-6 / In Square|+6 / Uphill|-3"
    );
}

#[test]
fn ranges_in_cells_are_recovered_from_dates() {
    let rows = Axis { fits: Some(|text| ["Ignore", "D6", "Acc"].contains(&text)), ..Axis::NUMBERS };
    let text = ",-1 or less,0,1+\nIgnore,Nov-26,12-Nov,\nD6,31-66,13-65,2016-11-01\nAcc,,66,21-66";
    let sheet = sheet(text, Shape { rows, ..NUMBERS });
    let spans = sheet.each_cell(|row, column| match sheet.text(row, column) {
        "" => Some(String::new()),
        _ => sheet.span(row, column, |span| span.from >= 11).map(|span| span.to_string()),
    });
    let expected = [["11-26", "11-12", ""], ["31-66", "13-65", "11-16"], ["", "66", "21-66"]];
    assert_eq!(spans.unwrap(), expected);
}

#[test]
fn a_place_counts_blank_lines_and_not_those_inside_a_cell() {
    let fault =
        combat(sheet("\r\n\"A\r\ntitle\"\r\n\r\n,roll,1-1,2-1\r\n,1,a,b\r\n\r\n,3,c,d", COMBAT));
    assert!(fault.unwrap_err().contains("t.csv, cell B7"));
}

fn read_every_way(bytes: &[u8]) {
    let open = Axis { fits: None, ..Axis::NUMBERS };
    let lists = [NUMBERS.rows, open].map(|rows| Shape::of(rows, Axis::LIST));
    for grid in file::grids("t", bytes).unwrap_or_default() {
        for (_, sheet) in
            [COMBAT, NUMBERS].into_iter().chain(lists).filter_map(|s| layout::find(&grid, s))
        {
            sheet.odds(Along::Rows);
            sheet.each_cell(|row, column| sheet.span(row, column, |_| true));
            sheet.each_cell(|row, column| sheet.number(row, column));
            // This panics if a reader gave up and kept no fault.
            drop(combat(sheet));
        }
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, cases: 160, ..Config::default() })]

    #[test]
    fn no_bytes_panic_the_reader(bytes in prop::collection::vec(any::<u8>(), 0..300)) {
        read_every_way(&bytes);
    }

    #[test]
    fn no_grid_of_likely_words_panics_the_reader(
        lines in prop::collection::vec(prop::collection::vec(
            "|[0-9]|[0-9]|roll|Att|Def|[<>+≥−-]?[0-9]{1,2}[-:/.% ]?[0-9]{0,2}[+-]?|[0-9]{1,2}-Feb|Jan-[0-9]{2}|\
             [0-9]{4}-0[0-9]-01|[0-9]{1,12}:0[0-9]:00( PM)?|[0-9]{5,20}|\\PC{1,3}", 1..7), 1..7),
    ) {
        let lines: Vec<String> = lines.iter().map(|line| line.join(";")).collect();
        read_every_way(lines.join("\n").as_bytes());
    }

    #[test]
    fn no_damage_to_a_workbook_panics_the_reader(
        is_ods: bool,
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<u8>()), 1..4),
    ) {
        let xlsx = &include_bytes!("../../tests/data/inputs/workbook.xlsx")[..];
        let ods = &include_bytes!("../../tests/data/spreadsheets/month-first.ods")[..];
        let mut bytes = if is_ods { ods } else { xlsx }.to_vec();
        for (at, byte) in changes {
            *at.get_mut(&mut bytes) = byte;
        }
        read_every_way(&bytes);
    }
}
