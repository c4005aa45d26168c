//! What users of Windows and of Excel need, as far as any system can show it.

use calamine::{Data, Reader, Xlsx};

use crate::output::{desk, names, run};
use crate::support::{Desk, assert_says, rows, words};

#[test]
fn a_star_in_a_file_name_is_expanded_and_one_in_a_flag_is_not() {
    let desk = desk("variants = [\"original\"]", "");
    ["in [1]/a.toml", "in [1]/b.toml", "x.killed"]
        .iter()
        .for_each(|name| desk.write(name, desk.read("s.toml")));
    assert_eq!(desk.ok(&["validate", "in [1]/*.toml"]).lines().count(), 2);
    desk.ok(&["run", "in*/?.toml", "--exact", "--metrics", "*.killed"]);
    assert_eq!(names(&desk, "reports"), ["a", "b"]);
    desk.refused(&words("check *.tml"), &["no file matches *.tml"]);
    desk.ok(&words("table export t --game frederick"));
    desk.write("t/~$crt-new.csv", "a lock");
    assert_says(&desk.ok(&words("table lint t/*crt-*.csv")), &["Checked 2 tables"]);
}

#[test]
fn a_backslash_that_toml_took_for_an_escape_gets_a_hint() {
    for keys in [r#"tables = "my\tables""#, r#"rules.a.combat_table = "my\new.csv""#] {
        let desk = desk(&format!("variants = [\"a\"]\nrules.a.extends = \"original\"\n{keys}"), "");
        desk.refused(&words("validate s.toml"), &["write / between folders"]);
    }
}

#[test]
fn a_hint_is_quoted_as_cmd_needs() {
    let desk = Desk::new();

    assert_says(&desk.ok(&["table", "export", "my tables"]), &["--tables \"my tables\""]);
    if cfg!(unix) {
        assert_says(&desk.ok(&["new", "leuthen", "--out", "$HOME"]), &["run '$HOME/leuthen.toml'"]);
    }
}

#[test]
fn sound_text_is_not_mended() {
    for title in ["CAFÉ»", "GRUß“", "IRMÃ”"] {
        let desk = desk(&format!("title = \"{title}\"\nvariants = [\"original\"]"), "");
        assert_eq!(run(&desk, &["--exact"]).lines().next(), Some(title));
    }
    let desk = desk("title = \"OlmÃ¼tz\"\nvariants = [\"original\"]", "");
    assert_eq!(run(&desk, &["--exact"]).lines().next(), Some("Olmütz"));
}

fn sheet(desk: &Desk, file: &str, name: &str) -> calamine::Range<Data> {
    calamine::open_workbook::<Xlsx<_>, _>(desk.path(file)).unwrap().worksheet_range(name).unwrap()
}

#[test]
fn the_workbook_has_each_table_cell_for_cell_and_its_text_stays_text() {
    let cases = "[[cases]]\nname = \"x;=1+1\"\n[[cases]]\nname = \"Olmütz\"";
    let desk = desk("variants = [\"original\", \"smith\"]\ntrials = 500", cases);
    run(&desk, &[]);
    let plain = desk.read("reports/s/summary.csv");
    run(&desk, &["--xlsx"]);
    assert_eq!(desk.read("reports/s/summary.csv"), plain);
    desk.ok(&words("why s.toml --variant smith --xlsx"));
    for (file, name) in
        [("s", "summary"), ("s", "comparison"), ("s", "distribution"), ("why", "why")]
    {
        let (file, csv) =
            (format!("reports/s/{file}.xlsx"), rows(&desk.read(&format!("reports/s/{name}.csv"))));
        assert!(
            sheet(&desk, &file, "about")
                .cells()
                .any(|cell| cell.2.to_string().contains("stand-in"))
        );
        let sheet = sheet(&desk, &file, name);
        let headings = sheet.headers().unwrap();
        assert_eq!([sheet.height() - 1, headings.len()], [csv.len(), csv[0].len()]);
        for (row, cells) in csv.iter().zip(sheet.rows().skip(1)) {
            for (text, cell) in headings.iter().map(|heading| &row[heading]).zip(cells) {
                match cell {
                    Data::Float(number) => assert_eq!(text.parse(), Ok(*number)),
                    other => assert_eq!(*text, other.to_string()),
                }
            }
        }
    }
    assert_eq!(sheet(&desk, "reports/s/s.xlsx", "summary")[(1, 1)], Data::String("x;=1+1".into()));
    run(&desk, &[]);
    assert!(!desk.path("reports/s/s.xlsx").exists());
}
