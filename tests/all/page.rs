//! `report.html`, read as text. `browser/` opens it.

use crate::support::{Desk, repo};

/// Under `plain` the defender is eliminated on as many faces as the odds, up to 3 to 1. `kind`
/// adds a face at 1 to 1. `mirrored` has the chances of `plain` on the opposite faces.
const DUEL: &str = r#"
game = "crt"
variants = ["plain", "kind"]
method = "exact"
rules.plain = { table = "plain.csv", below = "cancel" }
rules.kind = { extends = "plain", cells = [{ column = "1-1", roll = 2, result = "DE" }] }
rules.mirrored = { extends = "plain", table = "mirrored.csv" }
results = { DE = { defender = "all" }, NE = {} }
forces = { red.strength = 6, blue.strength = 6, green.strength = 6 }

[[steps]]
do = "battle"
attacker = "red"
defender = "blue"
"#;

pub const MAP: &str = r#"
[sweep]
"forces.red.strength" = [3, 6, 12, 18]
"forces.blue.strength" = [6, 9, 12]
"steps.battle.modifier" = [0, 1]
"#;

pub const PAGE: &str = "reports/duel/report.html";

/// A desk with `duel.toml`, which has `first` at its start and `last` at its end.
pub fn duel(first: &str, last: &str) -> Desk {
    let desk = Desk::new();
    let rows = ["DE,DE,DE", "NE,DE,DE", "NE,NE,DE", "NE,NE,NE", "NE,NE,NE", "NE,NE,NE"];
    let table = |rows: &mut dyn Iterator<Item = &&str>| {
        let rows = rows.zip(1..).map(|(row, roll)| format!("{roll},{row}\n"));
        format!("roll,1-1,2-1,3-1\n{}", rows.collect::<String>())
    };
    desk.write("plain.csv", table(&mut rows.iter()));
    desk.write("mirrored.csv", table(&mut rows.iter().rev()));
    desk.write("duel.toml", format!("{first}{DUEL}{last}"));
    desk
}

pub fn page(desk: &Desk, flags: &[&str]) -> String {
    desk.ok(&[&["run", "duel.toml"], flags].concat());
    desk.read(PAGE)
}

#[cfg(unix)]
pub const HOSTILE: [&str; 3] =
    ["</script><script>window.hurt=1</script>", "=1+1", "\"'><img src=x onerror=hurt=1><!--&lt;"];

/// Has the hostile texts as its title, its cases' names and the names of tables on an axis.
#[cfg(unix)]
pub fn hostile(axes: &str) -> Desk {
    let cases = HOSTILE.map(|name| format!("[[cases]]\nname = {name:?}\n")).concat();
    let title = format!("title = {:?}", HOSTILE[0]);
    let tables = HOSTILE.map(|name| format!("{name}.csv"));
    let desk = duel(&title, &format!("{cases}[sweep]\n\"rules.kind.table\" = {tables:?}\n{axes}"));
    tables.iter().for_each(|table| desk.write(table, desk.read("mirrored.csv")));
    desk
}

/// The first chart with that title in the section with that heading.
#[track_caller]
fn chart<'a>(page: &'a str, heading: &str, title: &str) -> &'a str {
    let (_, section) = page.split_once(&format!("<h2>{heading}</h2>")).expect(heading);
    let (section, _) = section.split_once("</section>").unwrap();
    let (_, chart) = section.split_once(&format!("<b>{title}</b>")).expect(title);
    chart.split_once("</figure>").unwrap().0
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

fn unescaped(page: &str) -> String {
    page.replace("&#34;", "\"").replace("&#39;", "'")
}

fn bullets(markdown: &str) -> Vec<&str> {
    markdown.lines().filter_map(|line| line.trim_start().strip_prefix("- ")).collect()
}

#[test]
fn it_opens_with_the_stand_ins_and_the_terminals_sentences() {
    let desk = Desk::new();
    let printed =
        desk.ok(&["run", &repo("scenarios/leuthen.toml"), "--exact", "--format=markdown"]);
    let page = unescaped(&desk.read("reports/leuthen/report.html"));
    let (opening, charts) = page.split_once("<svg").unwrap();
    let sentences = bullets(&printed);
    assert!(sentences.len() > 3, "{printed}");
    assert_has(opening, &sentences);
    assert_has(opening, &["<h1>Leuthen, December 1757</h1>", "rest on stand-in tables"]);
    assert_has(charts, &["Differences from original", "<h2>Losses", "Each leader's risk"]);
}

#[test]
fn charts_hold_the_figures_and_targets_are_told() {
    let page =
        page(&duel("", "[expect.kind]\n\"battle.defender_eliminated\" = { max = \"20%\" }"), &[]);
    assert_has(
        &page,
        &["Missed: under kind, &#34;defender eliminated&#34; in the battle should be at most 20%"],
    );
    assert!(!page.split_once("</style>").unwrap().1.to_lowercase().contains("stand-in"));
    let title = "battle: defender eliminated";
    let values = ["plain\ndefender eliminated: 16.7%", "kind\ndefender eliminated: 33.3%"];
    assert_has(chart(&page, "Other results", title), &values);
    assert_has(chart(&page, "Differences from plain", title), &[">+16.7<"]);
    let losses = chart(&page, "Losses", "battle: defender&#39;s losses");
    assert_has(losses, &["plain\n0: 83.3%", "plain\n6: 16.7%", "kind\n6: 33.3%", ">average 2<"]);
    // Of a bar 330 wide, a sixth and a third.
    let outcomes = chart(&page, "Outcomes", "Battle: red attacks blue");
    assert_has(outcomes, &["width=\"55\" height=\"20\"", "width=\"110\" height=\"20\""]);
}

#[test]
fn a_step_that_may_be_skipped_is_charted_for_each_time_that_it_runs() {
    let second = "[[steps]]\ndo = \"battle\"\nid = \"next\"\nattacker = \"red\"\n\
                  defender = \"green\"\nwhen = \"battle.defender_eliminated\"";
    let page = page(&duel("", second), &[]);
    // Over all trials these would be 1/36 and 35/36.
    let losses = chart(&page, "Losses", "next: defender&#39;s losses");
    assert_has(losses, &["Each time it takes place", "plain\n6: 16.7%", "plain\n0: 83.3%"]);
    assert_has(chart(&page, "Other results", "next: defender eliminated"), &["16.7% of the times"]);
}

#[test]
fn noise_is_not_drawn_as_a_difference() {
    let sampled = ["--method=monte-carlo", "--trials=2000", "--variants=plain,kind,mirrored"];
    let plain = page(&duel("", ""), &sampled);
    let differences = chart(&plain, "Differences from plain", "battle: defender eliminated");
    assert_has(differences, &[">no clear difference<", "the change is 95% sure to be from"]);
    let bars = ["#D55E00", "#0072B2"].map(|color| differences.matches(color).count());
    assert_eq!(bars, [1, 0], "only `kind` has a bar");

    let sampled = [&sampled[..], &["--metrics=battle.defender_eliminated"]].concat();
    // A modifier would tell the mirrored table from the plain one.
    let map = page(&duel("", &MAP.replace("[0, 1]", "[0]")), &sampled);
    let shades = |variant: &str| {
        let map =
            chart(&map, "By red.strength and blue.strength", &format!("{variant} against plain"));
        map.matches(" d=\"M").count()
    };
    assert_eq!(shades("mirrored"), 1);
    assert!(shades("kind") > 1);

    let curve = page(&duel("", "[sweep]\n\"forces.red.strength\" = [6, 12, 18]"), &sampled);
    let changes = chart(&curve, "By red.strength", "battle: defender eliminated, against plain");
    assert_has(changes, &["No difference found under mirrored."]);
    assert_eq!(changes.matches("stroke-width=\"2\"").count(), 1, "only `kind` has a curve");
}

#[test]
fn it_is_the_same_anywhere_and_names_no_place() {
    let (one, other) = (duel("", MAP), duel("", MAP));
    let written = |desk: &Desk, threads| {
        let table = format!("--set=rules.kind.table={}", desk.path("mirrored.csv").display());
        page(desk, &["--method=monte-carlo", "--trials=500", "--threads", threads, &table])
    };
    let page = written(&one, "1");
    assert!(page == written(&other, "3"));
    assert_has(&page, &["table = mirrored.csv", "default-src 'none'"]);
    assert!(!page.contains("://") && !page.contains(" src="));
}

#[cfg(unix)]
#[test]
fn users_text_stays_text() {
    for axes in ["", "\"forces.red.strength\" = [6, 12]"] {
        let page = page(&hostile(axes), &[]);
        let ours = 1 + ["json\">{\"values\"", "json\" id=\"odds-"]
            .map(|start| page.matches(start).count())
            .iter()
            .sum::<usize>();
        assert_eq!(["<script", "</script"].map(|tag| page.matches(tag).count()), [ours; 2]);
        assert!(!page.contains("<img") && !page.contains("<!--"));
    }
}

#[test]
fn the_library_writes_the_same_page() {
    let desk = duel("", "");
    let scenario = crtlab::Scenario::load(desk.path("duel.toml"), &Default::default()).unwrap();
    scenario.run().unwrap().write(desk.path("out")).unwrap();
    assert!(desk.read("out/duel/report.html") == page(&desk, &[]));
}

#[test]
fn what_has_no_room_is_named() {
    let questions = (0..40).map(|n| format!("q{n} = \"battle.defender_losses > {n}\"\n"));
    let sweep = "[sweep]\n\"forces.red.strength\" = { from = 1, to = 150 }";
    let page =
        page(&duel("", &format!("[questions]\n{}{sweep}", questions.collect::<String>())), &[]);
    assert_has(&page, &["110 of the 150 values of red.strength", "metrics: question: q30, "]);
    assert!(page.len() < 5_000_000, "{} bytes", page.len());
}

#[cfg(target_os = "linux")]
#[test]
fn open_hands_the_page_to_the_desktop_and_only_warns_without_one() {
    use std::os::unix::fs::PermissionsExt;
    let desk = duel("", "");
    let run = || {
        let mut command = desk.command(&["run", "duel.toml", "--open"]);
        let output = command.env("PATH", desk.path("bin")).output().unwrap();
        assert!(output.status.success());
        String::from_utf8(output.stderr).unwrap()
    };
    assert_has(&run(), &["warning: cannot open reports/duel/report.html"]);

    let opener = desk.path("bin/xdg-open");
    desk.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" > opened\n");
    std::fs::set_permissions(opener, PermissionsExt::from_mode(0o755)).unwrap();
    assert!(!run().contains("cannot open"));
    // The opener is left to run on its own.
    for _ in 0..600 {
        if std::fs::metadata(desk.path("opened")).is_ok_and(|file| file.len() > 0) {
            break;
        }
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
    assert_eq!(desk.read("opened").trim(), PAGE);
}

#[test]
fn perverse_spots_and_redrawn_tables_are_told_as_on_the_terminal() {
    let desk = Desk::new();
    let battle = std::fs::read_to_string(repo("scenarios/leuthen.toml")).unwrap();
    desk.write(
        "s.toml",
        battle + "\n[sweep]\n\"forces.prussians.strength\" = { from = 9, to = 20 }",
    );
    let flags = ["--exact", "--perturb=3", "--variants=original,enemy-losses", "--format=markdown"];
    let printed = desk.ok(&[&["run", "s.toml"], &flags[..]].concat());
    let (_, studies) = printed.split_once("## Largest differences").unwrap();
    let headings: Vec<&str> = studies.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    assert_eq!(headings.len(), 2, "{printed}");
    let page = unescaped(&desk.read("reports/s/report.html"));
    assert_has(&page, &headings);
    assert_has(&page, &bullets(studies));
}

#[test]
fn the_sweep_of_all_odds_is_whole_and_under_5_mb() {
    let desk = Desk::new();
    desk.ok(&["run", &repo("scenarios/crt-comparison.toml")]);
    let page = desk.read("reports/crt-comparison/report.html");
    assert!(page.len() < 5_000_000, "{} bytes", page.len());
    assert!(!page.to_lowercase().contains("for room"));
    assert!(page.contains("viewBox=\"0 0 40 40\"") && page.contains("data-stride=\"1600\""));
}

#[test]
fn it_shows_the_set_up_and_each_table_with_its_edits_and_chances() {
    let page = page(&duel("", ""), &["--set=forces.red.strength=7"]);
    assert_has(
        &page,
        &[
            "<li>red: strength = 7</li>",
            "<li>battle; attacker = red; defender = blue</li>",
            "as duel.toml",
        ],
    );
    let [plain, kind] =
        ["plain", "kind"].map(|variant| chart(&page, "The tables", &format!("plain: {variant}")));
    assert!(!plain.contains("edited"), "{plain}");
    assert_has(
        plain,
        &["DE</th><td>16.7%</td><td>33.3%</td><td>50.0%</td>", "the defender is eliminated"],
    );
    assert_has(
        kind,
        &[
            "2</th><td class=\"edited\">DE <small>was NE</small></td><td>DE</td>",
            "DE</th><td>33.3%</td><td>33.3%</td>",
        ],
    );
    assert_eq!(kind.matches("class=\"edited\"").count(), 1);
}

#[test]
fn the_set_up_has_what_was_played_where_a_flag_wins() {
    let more = format!("[[cases]]\nname = 'few'\nset.'forces.green.strength' = 2\n{MAP}");
    let page =
        page(&duel("", &more), &["--set=forces.green.strength=5", "--set=forces.blue.strength=7"]);
    assert_has(&page, &["(forces.green.strength = 5)", "<li>forces.blue.strength: 7</li>"]);
}
