//! The grid's two ways of changing a table.

use serde_json::{Value, json};

use super::{Bench, DUEL, ELIMINATED, Server, TABLE, assert_near, duel, mean};
use crate::support::Desk;

const NOTICE: &str = "These results rest on";

/// The row and the column of each cell that has `key`.
fn having(sheet: &Value, key: &str) -> Vec<(usize, usize)> {
    let lines = sheet["lines"].as_array().unwrap().iter().enumerate();
    let cells = lines.flat_map(|(row, line)| {
        line.as_array().unwrap().iter().enumerate().map(move |(column, cell)| ((row, column), cell))
    });
    cells.filter(|(_, cell)| !cell[key].is_null()).map(|(place, _)| place).collect()
}

#[test]
fn a_tried_cell_makes_a_variant_and_leaves_the_file_alone() {
    let desk = duel();
    let server = Server::start(&desk);
    let mut bench = server.open("duel.toml");
    assert_eq!(having(bench.sheet(), "inPlay"), (1..=6).map(|row| (row, 2)).collect::<Vec<_>>());
    bench.cells(json!([[4, 2, "DE"]]));
    assert_eq!(bench.text(), DUEL);

    bench.cells(json!([[1, 2, "de"], [2, 2, "DE"], [4, 2, "DE"]]));
    bench.cells(json!([[2, 2, ""]]));
    assert_eq!(having(bench.sheet(), "was"), [(1, 2)]);
    assert_eq!(
        bench.sheet()["chances"]["lines"],
        json!([["-", "83.3%", "33.3%"], ["DE", "16.7%", "66.7%"]])
    );
    bench.save();
    let mine = "[rules.mine]\nextends = \"printed\"\ncells = [\n  { column = \"2:1\", roll = 1, result = \"DE\" },\n]\n\n[results]";
    let wanted = DUEL
        .replace("[results]", mine)
        .replace("\"exact\"\n", "\"exact\"\nvariants = [\"printed\", \"mine\"]\n");
    assert_eq!([desk.read("work/duel.toml"), desk.read("work/duel.csv")], [&wanted, TABLE]);
    assert_near(mean(&desk, "duel.toml", "mine", ELIMINATED), 4.0 / 6.0);
}

#[test]
fn one_roll_of_an_edited_range_can_be_put_back() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut bench = server.example("kunersdorf");
    // Its `harsher` edits the rolls 2 and 3-4 of the third column, where the first row is -2.
    assert_eq!(having(bench.sheet(), "was"), [(5, 3), (6, 3), (7, 3)]);
    bench.cells(json!([[6, 3, ""]]));
    assert_eq!(having(bench.sheet(), "was"), [(5, 3), (7, 3)]);
}

#[test]
fn a_cell_that_cannot_be_read_stays_in_the_grid_and_its_code_can_be_added() {
    let desk = duel();
    let server = Server::start(&desk);
    let mut bench = server.open("duel.toml");
    bench.cells(json!([[1, 2, "D2"]]));
    assert_eq!(
        (having(bench.sheet(), "fault"), &bench.sheet()["lines"][1][2]["text"]),
        (vec![(1, 2)], &json!("D2"))
    );
    let offer = bench.view["tables"]["offers"][0].clone();
    assert_eq!(offer["label"], "Add D2 to the legend");
    bench.edit(offer["edit"].clone());
    bench.save();
    assert_near(
        mean(&desk, "duel.toml", "mine", "battle.defender_losses"),
        (3.0 * 4.0 + 2.0) / 6.0,
    );

    bench.look(json!({ "table": "duel.csv" }));
    bench.cells(json!([[3, 1, ""]]));
    assert_eq!(having(bench.sheet(), "fault"), [(3, 1)]);
}

#[test]
fn a_change_whose_column_has_gone_can_be_taken_back() {
    let desk = duel();
    let server = Server::start(&desk);
    let mut bench = server.open("duel.toml");
    bench.cells(json!([[1, 2, "DE"]]));
    bench.look(json!({ "table": "duel.csv" }));
    bench.cells(json!([[0, 2, "3-2"]]));
    let offer = bench.view["tables"]["offers"][0].clone();
    assert_eq!(offer["label"], "Take back mine's change at 2:1, roll 1");
    bench.edit(offer["edit"].clone());
    assert_eq!(bench.view["faults"], json!([]));
}

#[test]
fn rows_and_columns_come_and_go_and_no_cell_becomes_a_formula() {
    let desk = duel();
    let server = Server::start(&desk);
    let mut bench = server.open("duel.toml");
    bench.look(json!({ "table": "duel.csv" }));
    bench.grid(json!({ "kind": "column", "at": 1, "adds": false }));
    bench.grid(json!({ "kind": "row", "at": 1, "adds": true }));
    bench.grid(json!({ "kind": "row", "at": 7, "adds": false }));
    bench.cells(json!([[1, 0, "0"], [1, 1, "=1+1"], [6, 0, "5-6"]]));
    assert_eq!(
        bench.view["draft"]["files"]["duel.csv"],
        "Die,2-1\n0,'=1+1\n1,-\n2,-\n3,-\n4,DE\n5-6,DE\n"
    );
}

#[test]
fn a_stand_in_stays_marked_until_its_owner_says_that_it_is_typed_over() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let mut bench = server.example("leuthen");
    bench.edit(json!({ "do": "type", "path": ["variants"], "shape": "list", "text": "original" }));
    let stand_ins = |bench: &Bench| {
        bench
            .comparison()
            .split_once(NOTICE)
            .map(|(_, rest)| rest.split(['.', ':']).nth(1).unwrap().to_owned())
    };
    for (table, cells) in [
        ("crt-original", json!([[0, 0, "die"], [1, 1, "P 10"]])),
        ("losses-original", json!([[13, 5, "4"]])),
    ] {
        bench.look(json!({ "table": table }));
        bench.cells(cells);
        assert_eq!(stand_ins(&bench).unwrap(), " crt-original and losses-original");
    }
    let changed = bench.view["draft"]["files"]["my-tables/losses-original.csv"]
        .as_str()
        .unwrap()
        .replace(" (stand-in)", "");
    bench.grid(json!({ "kind": "whole", "csv": changed }));
    assert_eq!(bench.sheet()["standIn"], true);
    // 20 strengths by 20 percentages, of which one has changed.
    assert_eq!(having(bench.sheet(), "isMadeUp").len(), 20 * 20 - 1);
    bench.save();
    assert!(desk.ok(&["run", "work/leuthen.toml", "--exact"]).contains(NOTICE));

    bench.grid(json!({ "kind": "printed" }));
    assert_eq!(stand_ins(&bench).unwrap(), " crt-original");
    bench.look(json!({ "table": "crt-original" }));
    let all: Vec<Value> =
        (1..=12).flat_map(|row| (1..=8).map(move |column| json!([row, column, "25 10"]))).collect();
    bench.cells(all.into());
    assert!(stand_ins(&bench).is_some());
    bench.grid(json!({ "kind": "printed" }));
    assert_eq!((stand_ins(&bench), &bench.sheet()["standIn"]), (None, &json!(false)));
    bench.save();
    assert!(!desk.ok(&["run", "work/leuthen.toml", "--exact"]).contains("rest on"));
    // Every roll costs the attacker 25% of his 13 SP, which was typed as 4.
    assert_near(mean(&desk, "leuthen.toml", "original", "leuthen.attacker_losses"), 4.0);

    let mut other = server.example("kolin");
    other.edit(other.view["tables"]["offers"][0]["edit"].clone());
    assert_eq!(other.sheet()["standIn"], false);
}

#[test]
fn a_table_in_a_workbook_moves_to_a_file_of_its_own() {
    let desk = Desk::new();
    desk.ok(&["table", "export", "work/book.xlsx", "--game=frederick"]);
    let (book, server) =
        (std::fs::read(desk.path("work/book.xlsx")).unwrap(), Server::start(&desk));
    for (key, text, table, file) in [
        (json!(["tables"]), "book.xlsx", "siege", "my-tables/siege.csv"),
        (json!(["rules", "own", "siege_table"]), "book.xlsx#siege", "book.xlsx#siege", "siege.csv"),
    ] {
        let mut bench = server.example("olmutz");
        bench.edit(json!({ "do": "type", "path": key, "shape": "text", "text": text }));
        bench.look(json!({ "table": table }));
        bench.cells(json!([[2, 1, "B"]]));
        assert_eq!(
            (&bench.view["faults"], &bench.sheet()["lines"][2][1]["text"]),
            (&json!([]), &json!("B"))
        );
        bench.save();
        assert_eq!(
            desk.read(&format!("work/{file}")),
            "roll (stand-in),result\n1,D\n2,B\n3,-\n4,-\n5,B\n6,B\n"
        );
    }
    assert!(
        desk.path("work/my-tables/leaders.csv").exists()
            && book == std::fs::read(desk.path("work/book.xlsx")).unwrap()
    );
}
