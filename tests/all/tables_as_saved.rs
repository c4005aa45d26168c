//! Tables as people and their spreadsheets save them.

use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};

use crate::support::{Desk, assert_says, repo};
use crate::tables::{STAND_IN, has_line, ours};

/// Asserts that a file is understood as a built-in table, and gives its warnings.
#[track_caller]
fn reads_as(desk: &Desk, file: &str, name: &str) -> String {
    let output = desk.run(&["table", "show", file]);
    assert_eq!(output.stdout, desk.ok(&["table", "show", name]), "{file}: {}", output.stderr);
    output.stderr
}

fn input(name: &str) -> String {
    repo(&format!("tests/data/inputs/{name}"))
}

fn spreadsheet(name: &str) -> String {
    repo(&format!("tests/data/spreadsheets/{name}"))
}

/// A sheet that holds a CSV file's cells as text.
fn typed(csv: &str) -> Worksheet {
    let mut sheet = Worksheet::new();
    for (row, line) in (0..).zip(csv.lines()) {
        sheet.write_row(row, 0, line.split(',')).unwrap();
    }
    sheet
}

fn save(desk: &Desk, name: &str, sheets: Vec<Worksheet>) {
    let mut book = Workbook::new();
    sheets.into_iter().for_each(|sheet| book.push_worksheet(sheet));
    desk.write(name, book.save_to_buffer().unwrap());
}

#[test]
fn the_built_in_table_is_shown_cell_for_cell() {
    let shown = Desk::new().ok(&["table", "show", "crt-original"]);
    assert!(shown.contains(STAND_IN));
    assert!(ours("crt-original").lines().all(|line| has_line(&shown, &line.replace(',', " "))));
}

#[test]
fn the_good_samples_are_the_original_table() {
    let desk = Desk::new();
    for name in
        ["semicolons-title-notes.csv", "two-columns-a-cell.csv", "on-its-side.tsv", "workbook.xlsx"]
    {
        assert_eq!(reads_as(&desk, &input(name), "crt-original"), "");
    }
}

#[test]
fn the_bad_samples_name_their_fault() {
    let desk = Desk::new();
    for (name, words) in [
        ("bad-letter-o.csv", &["roll 3, column 100-149", "cell E7", "letter O"][..]),
        ("bad-gap.csv", &["no column covers 100 to 109"]),
        ("bad-missing-row.csv", &["no row for roll 4"]),
        ("bad-one-result.csv", &["roll 1, column 66-99 has one result, and needs two"]),
    ] {
        desk.refused(&["table", "show", &input(name)], words);
        let lint = desk.run(&["table", "lint", &input(name)]);
        assert_eq!(lint.code, Some(1));
        assert!(
            lint.stdout.contains(words[0]) && lint.stdout.contains("1 error,"),
            "{}",
            lint.stdout
        );
    }
}

#[test]
fn all_of_a_tables_faults_are_reported_together() {
    let desk = Desk::new();
    let table = ours("crt-original").replace("50-65", "50-70").replace("\n9,", "\n11,");
    desk.write("t.csv", table.replace("-2,P 5,35 5", "-2,P P,"));
    let faults = ["overlap at 66 to 70", "no row for rolls 9 to 10", "`P P`", "blank"];
    desk.refused(&["table", "show", "t.csv"], &faults);
    desk.write("short.csv", ours("crt-original").split("\n5,").next().unwrap());
    desk.refused(&["table", "show", "short.csv"], &["no row for roll 5"]);
}

#[test]
fn every_encoding_and_line_ending_gives_the_same_table() {
    let desk = Desk::new();
    let text = format!("Résultats\n{}", ours("crt-original").replace('-', "–").replace(',', "\t"));
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let twice = encoding_rs::WINDOWS_1252.decode_without_bom_handling(text.as_bytes()).0;
    let files: [Vec<u8>; 7] = [
        wide(&marked, u16::to_le_bytes),
        wide(&marked, u16::to_be_bytes),
        wide(&text, u16::to_le_bytes),
        encoding_rs::WINDOWS_1252.encode(&text).0.into(),
        twice.as_bytes().into(),
        text.replace('\n', "\r").into(),
        format!("sep=;\n{}", text.replace('\t', " ; ")).into(),
    ];
    for bytes in files {
        desk.write("t.csv", bytes);
        assert_eq!(reads_as(&desk, "t.csv", "crt-original"), "");
    }
}

#[test]
fn what_libreoffice_saved_is_read() {
    let desk = Desk::new();
    assert!(reads_as(&desk, &spreadsheet("month-first.ods"), "crt-original").contains("as 10/30"));
    assert!(reads_as(&desk, &spreadsheet("day-first.xlsx"), "crt-original").contains("as 30/10"));
    reads_as(&desk, &spreadsheet("percentages.ods"), "losses-new");
    reads_as(&desk, &spreadsheet("tables.ods#siege"), "siege");
    let listing = desk.ok(&["table", "show", "--tables", &spreadsheet("tables.ods")]);
    assert_eq!(listing.matches("tables.ods#").count(), 6, "{listing}");
}

#[test]
fn real_dates_and_times_are_recovered_or_named() {
    let desk = Desk::new();
    let (time, date) =
        (Format::new().set_num_format("h:mm AM/PM"), Format::new().set_num_format("d-mmm"));
    let mut sheet = typed(&ours("crt-original"));
    // Roll 7, column 400+ is `10 P`.
    sheet.write_with_format(10, 8, ExcelDateTime::from_hms(22, 0, 0).unwrap(), &time).unwrap();
    save(&desk, "time.xlsx", vec![sheet]);
    assert!(reads_as(&desk, "time.xlsx", "crt-original").contains("as 10 P (I11)"));

    let mut sheet = typed(&ours("crt-original"));
    sheet.write_with_format(1, 3, ExcelDateTime::from_ymd(2026, 10, 30).unwrap(), &date).unwrap();
    save(&desk, "date.xlsx", vec![sheet]);
    desk.refused(&["table", "show", "date.xlsx"], &["cell D2", "10/30 or 30/10", "Text"]);

    let mut sheet = typed("roll,result\n1,D\n,-\n,B");
    sheet.write_with_format(2, 0, ExcelDateTime::from_ymd(2026, 4, 2).unwrap(), &date).unwrap();
    sheet.write_with_format(3, 0, ExcelDateTime::from_ymd(2026, 5, 6).unwrap(), &date).unwrap();
    save(&desk, "rolls.xlsx", vec![sheet]);
    assert!(reads_as(&desk, "rolls.xlsx", "siege").contains("as 2-4"));
}

#[test]
fn a_loss_table_is_read_on_its_side_and_with_fractions_for_percentages() {
    let desk = Desk::new();
    let table = ours("losses-original");
    let rows: Vec<Vec<&str>> = table.lines().map(|line| line.split(',').collect()).collect();
    let column = |at: usize| rows.iter().map(|row| row[at]).collect::<Vec<_>>().join(",") + "\n";
    desk.write("turned.csv", (0..=20).map(column).collect::<String>());
    reads_as(&desk, "turned.csv", "losses-original");
    for format in ["0%", "0.00"] {
        let mut sheet = typed(&table);
        for at in 1..=20 {
            sheet
                .write_with_format(
                    0,
                    at,
                    f64::from(at) / 20.0,
                    &Format::new().set_num_format(format),
                )
                .unwrap();
        }
        save(&desk, "fractions.xlsx", vec![sheet]);
        reads_as(&desk, "fractions.xlsx", "losses-original");
    }
}

#[test]
fn a_slip_in_one_sheet_does_not_select_another() {
    let desk = Desk::new();
    let slipped = || typed(&ours("crt-original").replace("35 5", "35"));
    save(
        &desk,
        "one.xlsx",
        vec![typed("Read me first"), typed(&ours("crt-new")), typed(&ours("losses-new"))],
    );
    assert!(desk.ok(&["table", "show", "one.xlsx", "--kind", "combat"]).contains("`crt-new`"));
    save(&desk, "two.xlsx", vec![slipped(), typed(&ours("crt-new"))]);
    desk.refused(
        &["table", "show", "two.xlsx", "--kind", "combat"],
        &["two.xlsx#Sheet1", "#Sheet2"],
    );
    reads_as(&desk, "two.xlsx#sheet2", "crt-new");
}

#[test]
fn what_is_too_large_or_no_table_is_refused() {
    let desk = Desk::new();
    let refused = |file: &str, words: &str| desk.refused(&["table", "show", file], &[words]);
    desk.write("large.csv", ours("siege") + &"\n".repeat(1 << 20));
    refused("large.csv", "1 MB");
    refused(&spreadsheet("unpacks-to-20-mb.xlsx"), "limit of 16 MB");
    refused(&spreadsheet("repeats-a-cell.ods"), "limit of 250,000 cells");
    let mut diagonal = Worksheet::new();
    for at in 0..1000 {
        diagonal.write(u32::from(at) * 1000, at * 16, 1).unwrap();
    }
    save(&desk, "sparse.xlsx", vec![diagonal]);
    refused("sparse.xlsx", "limit of 250,000 cells");
    desk.write("cut.xlsx", &std::fs::read(input("workbook.xlsx")).unwrap()[..3000]);
    refused("cut.xlsx", "damaged");
    desk.write("old.xls", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1");
    refused("old.xls", "save it as");
    desk.write("quote.csv", ours("siege").replace("3,-", "3,\"-"));
    refused("quote.csv", "cell B4");
    desk.write("empty.csv", "\u{feff},,\r\n");
    refused("empty.csv", "empty");
}

#[test]
fn a_stray_cell_in_the_far_corner_costs_nothing() {
    let desk = Desk::new();
    let mut sheet = typed(&ours("crt-original"));
    sheet.write(1_048_575, 16_383, "x").unwrap();
    save(&desk, "corner.xlsx", vec![sheet]);
    reads_as(&desk, "corner.xlsx", "crt-original");
}

/// A table's cells as they were understood, and the warnings.
fn understood(desk: &Desk, file: &str) -> (String, String) {
    let output = desk.run(&["table", "show", file, "--kind", "crt"]);
    let words = output.stdout.split_whitespace().skip_while(|word| *word != "roll");
    (words.collect::<Vec<_>>().join(" "), output.stderr)
}

fn fault(name: &str) -> String {
    repo(&format!("tests/data/faults/{name}"))
}

#[test]
fn words_like_months_stay_words() {
    let expected = "roll 1:1 2:1 1-3 Marginal 1 Decisive 1 4-6 Marginal 2 Decisive 2";
    assert_eq!(
        understood(&Desk::new(), &fault("words-like-months.csv")),
        (expected.into(), "".into())
    );
}

#[test]
fn a_formula_must_have_been_worked_out_if_it_is_in_the_table() {
    let desk = Desk::new();
    desk.refused(
        &["table", "show", &fault("uncached-formula.xlsx")],
        &["cell C2", "open the workbook", "save"],
    );
    let mut sheet = typed("Die,1:1,2:1\n1-3,0,\n4-6,1,2\nTotal");
    sheet.write_formula(1, 2, Formula::new("=B2+1").set_result("1")).unwrap();
    sheet.write_formula(3, 1, "=B2+B3").unwrap();
    save(&desk, "t.xlsx", vec![sheet]);
    assert_eq!(understood(&desk, "t.xlsx"), ("roll 1:1 2:1 1-3 0 1 4-6 1 2".into(), "".into()));
}

#[test]
fn a_merged_cell_fills_its_range_and_a_hidden_line_is_named() {
    let desk = Desk::new();
    let rows = "1 LA LA LD 2 LA LA LD 3 LA LD LD 4 LA LD LD 5 LD LD LD 6 LD LD LD";
    assert_eq!(
        understood(&desk, &fault("merged-cells.xlsx")),
        (format!("roll 1:1 2:1 3:1 {rows}"), "".into())
    );

    let mut sheet = typed("\nDie,1:1,2:1,3:1,4:1\n1-2,,,LD,LD\n3-4,,,LD,LD\n5-6,,,,LD");
    for (top, left, bottom, right, text) in
        [(0, 0, 0, 4, "Draft 2"), (2, 1, 3, 2, "LA"), (4, 1, 4, 3, "LD"), (5, 0, 5, 4, "v2")]
    {
        sheet.merge_range(top, left, bottom, right, text, &Format::new()).unwrap();
    }
    sheet.set_column_hidden(4).unwrap().set_row_hidden(3).unwrap();
    save(&desk, "t.xlsx", vec![sheet]);
    for file in ["t.xlsx", &spreadsheet("merged-and-hidden.ods")] {
        let (table, warnings) = understood(&desk, file);
        assert_eq!(table, "roll 1:1 2:1 3:1 4:1 1-2 LA LA LD LD 3-4 LA LA LD LD 5-6 LD LD LD LD");
        assert!(warnings.contains("the column `4:1` is hidden"), "{warnings}");
        assert_eq!(warnings.contains("the row `3-4` is hidden"), file == "t.xlsx");
    }
}

#[test]
fn dates_count_from_1904_where_the_workbook_says_so() {
    let desk = Desk::new();
    assert_eq!(
        understood(&desk, &spreadsheet("from-1904.xlsx")).0,
        "roll 1:1 2:1 1-2 0:1 A 3-6 B C"
    );
}

#[test]
fn nothing_like_a_part_of_the_table_is_left_out_without_a_word() {
    let desk = Desk::new();
    desk.refused(
        &["table", "show", &fault("losses-typo.csv"), "--kind", "losses"],
        &["`l00`", "cell U1"],
    );
    for (table, place) in [
        ("Die,1:1,2:1,3:1\n1-3,A,A,B\n4-6,A,B,C\n7 or mroe,C,,", "cell A4"),
        ("x,Die,1:1,2:1\nA,1-3,A,B\nB,4-6,B,C", "cell A1"),
        ("Die,1:1,2:1,3:1,4:1\n1-3,A,A,B,C\n4-6,A,B,C,C\n\n7,,,,C", "cell A5"),
        ("Die,1:1,2:1,3:1,4:1\n1-3,A,A,B,C\n4-6,A,B,C,C\n\nmore,B,C,C,", "cell A5"),
    ] {
        desk.write("t.csv", table);
        assert_says(
            &understood(&desk, "t.csv").1,
            &["looks like part of the table, but is left out", place],
        );
    }
    desk.write("t.csv", "Die,1-1,2-1,3-1,41\n1-3,A,A,B,C\n4-6,A,B,C,C");
    assert_says(&understood(&desk, "t.csv").1, &["the odds leap from 3:1 to 41:1", "cell E1"]);
    desk.write("t.csv", ours("losses-original").replacen("strength,", "", 1));
    assert!(reads_as(&desk, "t.csv", "losses-original").contains("one heading too few"));
}

#[test]
fn rolls_on_the_right_are_found_among_results_that_look_like_labels() {
    let desk = Desk::new();
    let lines = [
        "9:1,8:1,7:1,6:1,5:1,4:1,3:1,2:1,1:1,Roll",
        "DE,DE,DE,DR,DR,DR,DR,EX,AE,1-3",
        "DE,DE,DE,DE,DE,DR,DR,DR,DR,4-6",
    ];
    let expected = "roll 1:1 2:1 3:1 4:1 5:1 6:1 7:1 8:1 9:1 \
                    1-3 AE EX DR DR DR DR DE DE DE 4-6 DR DR DR DR DE DE DE DE DE";
    for table in [lines.join("\n"), lines.join(",Notes\n")] {
        desk.write("t.csv", table);
        assert_eq!(understood(&desk, "t.csv"), (expected.into(), "".into()));
    }
}
