//! A designer's jobs, from the first screen to files that the command line runs.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use super::{CTRL, FRAME, Page, SHIFT};
use crate::serve::{DUEL, ELIMINATED, Server, TABLE, assert_near, duel, mean};
use crate::support::{Desk, assert_says};

/// The sentences that a command prints as a list.
fn bullets(printed: &str) -> Vec<String> {
    let bullets = printed.lines().filter_map(|line| line.trim().strip_prefix("- "));
    bullets.map(|own| own.split_whitespace().collect::<Vec<_>>().join(" ")).collect()
}

#[track_caller]
fn assert_agrees(shown: &str, printed: &str) {
    let bullets = bullets(printed);
    assert!(!bullets.is_empty(), "{printed}");
    assert_says(shown, &bullets.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn an_example_with_one_cell_changed_says_what_the_command_line_does() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "") else { return };
    page.press("Try it on Leuthen");
    page.cell(8, 2);
    page.write("15 25L\n");
    let comparison = page.results("mine");
    page.save();
    assert_agrees(&comparison, &desk.ok(&["run", "work/leuthen.toml"]));
    assert_says(&(page.text("figcaption") + &comparison), &["STAND-IN", "rest on stand-in tables"]);

    page.press("Why");
    let (why, printed) =
        (page.results("cells"), desk.ok(&["why", "work/leuthen.toml", "--variant=mine"]));
    let headings: Vec<&str> = printed.lines().filter(|line| line.starts_with('"')).collect();
    assert!(!headings.is_empty(), "{printed}");
    assert_says(&why, &headings);

    page.press("Replay");
    page.fill("[aria-label^='or the first']", "frederick.killed\n");
    let printed = desk.ok(&["replay", "work/leuthen.toml", "--where=frederick.killed"]);
    assert_says(&page.results("is the first where"), &[printed.lines().nth(1).unwrap()]);
    page.assert_sound(&server);
}

#[test]
fn a_pasted_table_gets_its_legend_a_sweep_and_a_download() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "") else { return };
    page.click("#paste", "");
    page.0
        .call("Input.insertText", json!({ "text": TABLE.replace(',', "\t").replace("DE", "Zq") }));
    page.press("Read the table");
    page.press("Say what Zq does");
    assert_eq!(page.grid()[3], "4 - Zq");
    page.write("\t\tall");
    page.results("defender eliminated");
    assert_says(&page.text(".notes"), &["Zq the defender is eliminated"]);

    page.press("Set-up");
    page.fill("[aria-label=red] [aria-label=strength]", "13");
    page.key("ArrowDown", 0);
    page.save();
    assert_near(mean(&desk, "my-table.toml", "printed", ELIMINATED), 1.0 / 6.0);

    page.press("Sweep");
    page.0.choose("[aria-label='Sweep a number']", "forces.red.strength");
    page.click(".adder button", "Add");
    page.fill("[aria-label=to]", "24");
    page.results("each of 19 cases");
    page.until(&format!("!!{FRAME}.querySelector('#sweep polyline')"));

    page.0.call(
        "Page.setDownloadBehavior",
        json!({ "behavior": "allow", "downloadPath": desk.path("got") }),
    );
    page.press("Download");
    page.press("Results as CSV");
    page.save();
    let printed = desk.ok(&["run", "work/my-table.toml", "--format=csv"]);
    (0..1200).find(|_| {
        page.0.eval("new Promise((done) => setTimeout(done, 50))").is_null()
            && desk.path("got/my-table-summary.csv").exists()
    });
    assert_eq!(desk.read("got/my-table-summary.csv"), printed);
    page.assert_sound(&server);
}

#[test]
fn a_dropped_workbook_asks_for_its_sheet_and_a_stand_in_in_it_is_known() {
    let desk = Desk::new();
    desk.ok(&["table", "export", "book.xlsx", "--game=frederick"]);
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "") else { return };
    page.0.eval(&format!(
        "((dataTransfer) => {{
            dataTransfer.items.add(new File([Uint8Array.from(atob('{}'), (own) => own.charCodeAt(0))], 'book.xlsx'));
            document.body.dispatchEvent(new DragEvent('drop', {{ dataTransfer, bubbles: true, cancelable: true }}));
        }})(new DataTransfer())",
        BASE64_STANDARD.encode(std::fs::read(desk.path("book.xlsx")).unwrap())
    ));
    page.press("crt-original");
    page.results("rest on a stand-in");
    assert_eq!(page.grid().len(), 12);
}

#[test]
fn the_grid_works_as_a_spreadsheets_does() {
    let desk = duel();
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "duel.toml") else { return };
    let printed = page.grid();
    // Tab goes along a row, and Enter then goes to the start of the next.
    page.cell(1, 1);
    page.write("DE\tDE\nDE");
    page.key("ArrowDown", 0);
    page.write("nonsense");
    page.key("Escape", 0);
    page.rest();
    let typed = page.grid();
    assert_eq!(typed[..3], ["1 DE DE", "2 DE -", "3 - -"]);

    page.key("ArrowRight", SHIFT);
    page.key("ArrowDown", SHIFT);
    assert_eq!(page.clipboard("copy", ""), "-\t-\n-\tDE");
    page.clipboard("paste", "DE\t\"DE\"\r\nDE\t-\r\n");
    page.results("from 50.0% to 66.7%");
    assert_eq!(page.grid()[2..4], ["3 DE DE", "4 DE -"]);
    page.key("z", CTRL);
    page.rest();
    assert_eq!(page.grid(), typed);
    page.key("y", CTRL);
    page.rest();
    assert_eq!(page.grid()[2], "3 DE DE");

    page.clipboard("paste", "DE\tDE\tDE");
    page.until("document.querySelector('#toast').textContent.includes('does not fit')");
    page.key("a", CTRL);
    page.key("Delete", 0);
    page.rest();
    assert_eq!(page.grid(), printed);
    // The keyboard is not trapped.
    page.key("End", 0);
    page.key("Tab", 0);
    assert_eq!(page.0.eval("!!document.activeElement.closest('.legend-form')"), true);
    page.assert_sound(&server);
}

#[test]
fn an_owner_types_over_a_stand_in_and_sees_its_mark_go() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "") else { return };
    page.click("[data-example=olmutz]", "");
    page.cell(4, 1);
    page.write("B\n");
    assert_says(&page.results("rest on"), &["siege"]);
    page.press("I have typed all of it");
    page.press("Yes, remove the mark");
    page.until("!document.querySelector('.stand-in')");
    let comparison = page.results("Largest differences");
    assert!(!comparison.contains("rest on"), "{comparison}");
    page.save();
    assert_eq!(
        desk.read("work/my-tables/siege.csv"),
        "roll,result\n1,D\n2,-\n3,-\n4,B\n5,B\n6,B\n"
    );
    assert_agrees(&comparison, &desk.ok(&["run", "work/olmutz.toml"]));
}

#[test]
fn a_proposal_stands_in_the_grid_until_it_is_declined_or_accepted() {
    let desk = Desk::new();
    desk.ok(&["new", "brief", "--out=work"]);
    let printed = desk.ok(&["tune", "work/brief.toml"]);
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "brief.toml") else { return };
    let draft = page.grid();
    page.press("Tune");
    page.press("Find the fewest changes");
    assert_agrees(
        &page.results("Every target is met"),
        printed.split("The new table").next().unwrap(),
    );
    let proposed = page.grid();
    assert_eq!(page.0.eval("document.querySelectorAll('td.edited').length"), 5);
    page.press("Decline");
    assert_eq!((page.grid(), &*page.text("#state")), (draft, "saved"));

    page.press("Find the fewest changes");
    page.press("Accept");
    assert!(!page.results("Met: ").contains("Missed"));
    assert_eq!(page.0.eval("document.activeElement == document.body"), false);
    assert_eq!(page.grid(), proposed);
    page.save();
    assert_says(&desk.ok(&["tune", "work/brief.toml"]), &["Every target is met already"]);
    page.assert_sound(&server);
}

#[test]
fn the_text_and_the_forms_keep_in_step_and_a_fault_is_marked_at_its_line() {
    let desk = duel();
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "duel.toml") else { return };
    page.press("Set-up");
    page.fill("[aria-label=blue] [aria-label=strength]", "x");
    page.until("!!document.querySelector('.field .fault')");
    let edges = |selector| format!("document.querySelector('{selector}').getBoundingClientRect()");
    assert_eq!(
        page.0.eval(&format!(
            "{}.bottom <= {}.top",
            edges("[aria-invalid]"),
            edges(".field .fault")
        )),
        true
    );
    page.click("#results .faults button", "duel.toml, line 17");
    assert_eq!(
        page.0.eval("document.querySelector('#text').value"),
        DUEL.replace("= 4", "= \"x\"")
    );
    assert_eq!(page.0.eval("document.querySelector('#lines .error').dataset.line"), "17");
    page.write("strength = 8 # ");
    page.until("!document.querySelector('#lines .error')");
    page.results("16.7%");
    page.key("z", CTRL);
    page.until("!!document.querySelector('#lines .error')");
    page.key("y", CTRL);
    page.rest();
    page.press("Set-up");
    assert_eq!(
        page.0.eval("document.querySelector('[aria-label=blue] [aria-label=strength]').value"),
        "8"
    );
    page.assert_sound(&server);
}

#[test]
fn long_work_shows_progress_is_cancelled_and_never_replaces_a_newer_answer() {
    let desk = duel();
    desk.write("work/duel.toml", DUEL.replace("method = \"exact\"", "trials = 1000"));
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "duel.toml") else { return };
    page.press("Set-up");
    page.fill("[aria-label=trials]", "9T");
    page.until("document.querySelector('.task')?.innerText.includes('trials played')");
    page.press("Cancel");
    assert_says(&page.text("#results"), &["out of date"]);

    // This answer is held back, and cannot be aborted, until a newer one is in view.
    page.0.eval(
        "const plain = fetch;
        fetch = async (url, request) => {
            if (!request.body.includes('2222') || !request.body.includes('\"study\"')) return plain(url, request);
            const text = await (await plain(url, { ...request, signal: null })).text();
            await new Promise((done) => (window.release = done));
            return new Response(text);
        }",
    );
    page.fill("[aria-label=trials]", "2222");
    page.until("!!window.release");
    page.fill("[aria-label=trials]", "3333");
    page.results("3,333 trials");
    page.0.eval("release(); new Promise((done) => setTimeout(done, 500))");
    assert!(!page.results(" trials").contains("2,222"));
}

#[test]
fn users_text_stays_text_and_nothing_spills_on_a_tablet_in_the_dark() {
    let (desk, hostile) = (duel(), "<img src=x onerror=alert(1)>");
    let named =
        DUEL.replace("Duel", hostile).replace("rules.printed", &format!("rules.'{hostile}'"));
    desk.write("work/duel.toml", named.replace("DE =", "'<b>DE' ="));
    desk.write("work/duel.csv", TABLE.replace("DE", "<b>DE"));
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "") else { return };
    let dark = json!({ "features": [{ "name": "prefers-color-scheme", "value": "dark" }] });
    page.0.call("Emulation.setEmulatedMedia", dark);
    page.0.call(
        "Emulation.setDeviceMetricsOverride",
        json!({ "width": 768, "height": 1024, "deviceScaleFactor": 1, "mobile": true }),
    );
    page.click(".files a", hostile);
    page.results(hostile);
    assert_eq!((&*page.text("h1"), &*page.grid()[5]), (hostile, "6 <b>DE <b>DE"));
    for tab in ["Set-up", "Variants", "Targets", "Sweep", "Text", "Table"] {
        page.click("[role=tab]", tab);
        let spills = "[document.documentElement, document.querySelector('#editor')].some((own) => own.scrollWidth > own.clientWidth)";
        assert_eq!(
            page.0.eval(&format!("{spills} || !!document.querySelector('img[src=x]')")),
            false,
            "{tab}"
        );
    }
    let ground = |document: &str| format!("getComputedStyle({document}.body).backgroundColor");
    assert_eq!(
        [page.0.eval(&ground("document")), page.0.eval(&ground(FRAME))],
        ["rgb(16, 20, 24)"; 2]
    );
    page.assert_sound(&server);
}
