//! What is saved, what is not overwritten, and what is downloaded.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{DUEL, Server, TABLE, duel};
use crate::support::Desk;

const NONE: [&str; 0] = [];

#[test]
fn a_file_that_changed_in_the_folder_stops_the_whole_save_until_it_has_been_seen() {
    let desk = duel();
    let server = Server::start(&desk);
    let mut bench = server.open("duel.toml");
    bench.edit(json!({ "do": "type", "path": ["title"], "shape": "text", "text": "Mine" }));
    bench.look(json!({ "table": "duel.csv" }));
    bench.cells(json!([[1, 1, "DE"]]));
    let theirs = TABLE.replace("3,-,-", "3,-,DE");
    desk.write("work/duel.csv", &theirs);
    assert_eq!(bench.save(), ["duel.csv"]);
    assert_eq!([desk.read("work/duel.toml"), desk.read("work/duel.csv")], [DUEL, &theirs]);

    bench.seen = server.open("duel.toml").seen;
    assert_eq!(bench.save(), NONE);
    assert_eq!(desk.read("work/duel.toml"), DUEL.replace("\"Duel\"", "\"Mine\""));
    assert_eq!(desk.read("work/duel.csv"), TABLE.replace("1,-,-", "1,DE,-"));
}

#[test]
fn what_is_new_takes_no_other_files_place() {
    let desk = duel();
    desk.write("work/leuthen.toml", "mine");
    desk.write("work/tables/draft.csv", "mine");
    let server = Server::start(&desk);
    assert_eq!(server.example("leuthen").view["draft"]["path"], "leuthen-2.toml");
    assert_eq!(server.example("brief").save(), NONE);
    desk.ok(&["validate", "work/brief/brief.toml"]);
    let begun = server
        .ask(json!({ "ask": "begin", "name": "../duel", "csv": TABLE, "taken": ["duel-2.toml"] }));
    assert_eq!(begun["path"], "duel-3.toml");

    let mut bench = server.example("kolin");
    server.refuses(bench.request(json!({ "do": "rename", "text": "leuthen" })), "is there already");
    desk.write("work/kolin.toml", "mine");
    assert_eq!(bench.save(), ["kolin.toml"]);
    assert_eq!(
        ["leuthen.toml", "tables/draft.csv", "kolin.toml"]
            .map(|own| desk.read(&format!("work/{own}"))),
        ["mine"; 3]
    );
}

#[test]
fn a_file_from_windows_keeps_its_line_ends_separator_and_notes() {
    let desk = duel();
    let table = format!(
        "Gefechtstabelle – Übung\n\n{}\nNote: a \"-\" is nothing\n",
        TABLE.replace(',', ";")
    );
    let windows = |text: &str| text.replace('\n', "\r\n");
    desk.write("work/duel.csv", encoding_rs::WINDOWS_1252.encode(&windows(&table)).0);
    desk.write("work/duel.toml", windows(DUEL));
    let server = Server::start(&desk);
    let mut bench = server.open("duel.toml");
    bench.edit(json!({ "do": "type", "path": ["forces", "red", "strength"], "shape": "value", "text": "9" }));
    bench.look(json!({ "table": "duel.csv" }));
    bench.cells(json!([[3, 2, "DE"]]));
    assert_eq!(bench.save(), NONE);
    assert_eq!(desk.read("work/duel.toml"), windows(&DUEL.replace("= 8", "= 9")));
    let quoted = table
        .replace("1;-;-", "1;-;DE")
        .replace("Note: a \"-\" is nothing", "\"Note: a \"\"-\"\" is nothing\"");
    assert_eq!(desk.read("work/duel.csv"), format!("\u{feff}{}", windows(&quoted)));
}

#[test]
fn downloads_are_the_command_lines_own_files() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut bench = server.example("kunersdorf");
    bench.edit(json!({ "do": "type", "path": ["trials"], "shape": "value", "text": "20k" }));
    bench.save();
    let download = |what: &str| {
        let answer = server.ask(json!({ "ask": "download", "draft": bench.view["draft"], "what": what, "variant": "harsher" }));
        BASE64_STANDARD.decode(answer["base64"].as_str().unwrap()).unwrap()
    };
    let text = |what| String::from_utf8(download(what)).unwrap();
    assert_eq!(text("csv"), desk.ok(&["run", "work/kunersdorf.toml", "--format=csv", "--xlsx"]));
    assert!(
        download("xlsx") == std::fs::read(desk.path("reports/kunersdorf/kunersdorf.xlsx")).unwrap()
    );
    desk.ok(&["aid", "work/kunersdorf.toml", "--variant=harsher"]);
    assert_eq!(text("aid"), desk.read("kunersdorf-harsher-aid.html"));
    // A download has no folder to tell of.
    let report = desk.read("reports/kunersdorf/report.html");
    let lines: Vec<&str> =
        report.lines().filter(|line| !line.contains("folder has the scenario")).collect();
    assert_eq!(text("report").lines().collect::<Vec<_>>(), lines);
}
