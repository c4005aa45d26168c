//! `crtlab aid`, read as text. `browser/` prints it.

use crate::page::duel;
use crate::support::{Desk, assert_says, repo};

fn body(desk: &Desk, file: &str) -> String {
    desk.read(file).split_once("<body>").unwrap().1.replace("&#39;", "'")
}

#[test]
fn it_has_the_table_as_edited_with_legend_modifiers_and_chances() {
    let desk = duel("", "modifier = 2");
    desk.ok(&["aid", "duel.toml"]);
    desk.ok(&["aid", "duel.toml", "--variant", "kind"]);
    let (plain, kind) = (body(&desk, "duel-aid.html"), body(&desk, "duel-kind-aid.html"));
    assert_says(&plain, &["DE</th><td>16.7%</td><td>33.3%</td><td>50.0%</td>"]);
    assert!(!plain.contains("edited") && !plain.contains("STAND-IN"));
    assert_says(
        &kind,
        &[
            "2</th><td class=\"edited\">DE <small>was NE</small>",
            "DE</th><td>33.3%</td><td>33.3%</td><td>50.0%</td>",
            "<dt>DE</dt><dd>the defender is eliminated</dd>",
            "<dt>+2 to the roll</dt>",
            "Below the first column there is no attack.",
        ],
    );
}

#[test]
fn it_has_the_tables_that_the_steps_read_and_marks_each_stand_in() {
    let desk = Desk::new();
    let aid = |scenario: &str, variant: &str| {
        desk.ok(&[
            "aid",
            &repo(&format!("scenarios/{scenario}.toml")),
            "--variant",
            variant,
            "--out=aid.html",
        ]);
        body(&desk, "aid.html")
    };
    let smith = aid("leuthen", "smith");
    assert_says(
        &smith,
        &[
            "Combat Results Table</b> <strong class=\"stand-in\">",
            "Loss Table</b> <strong class=\"stand-in\">",
            "each of the enemy's SP",
        ],
    );
    assert_says(&smith, &["<dt>charles</dt><dd>attack 1, defense 1, initiative 0, rank 1"]);
    assert!(!smith.contains("Siege") && !smith.contains("soubise"));
    assert_says(&aid("leuthen", "original"), &["each of his own SP"]);
    assert_says(
        &aid("olmutz", "original"),
        &["Siege Resolution Table</b> <strong class=\"stand-in\">"],
    );
    assert!(!aid("order-journey", "charts").contains("STAND-IN"));
}

#[test]
fn bad_input_is_refused_and_no_other_file_is_replaced() {
    let desk = duel("", "");
    desk.refused(&["aid", "duel.toml", "--variant=kidn"], &["kidn", "kind"]);
    desk.refused(&["aid", "duel.toml", "--out=aid.pdf"], &[".pdf", "print"]);
    desk.refused(&["aid", "plain.csv"], &["not a scenario", "new --from"]);
    desk.refused(&["aid", &repo("scenarios/winter.toml")], &["nothing to print"]);
    desk.write("notes.html", "mine");
    assert_eq!(desk.run(&["aid", "duel.toml", "--out=notes.html"]).code, Some(3));
    assert_eq!(desk.read("notes.html"), "mine");
}
