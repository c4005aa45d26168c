//! `report.html` in a real browser: no script error, no request, and values where they belong.

mod legible;
mod using;

use std::io::Write;
use std::net::TcpListener;

use serde_json::json;

use crate::chromium::Browser;
use crate::page::{HOSTILE, MAP, PAGE, duel, hostile, page};
use crate::support::{Desk, repo};

const PHONE: u32 = 390;
const DESKTOP: u32 = 1280;

#[track_caller]
fn assert_sound(browser: &mut Browser) {
    let spills = "document.documentElement.scrollWidth > document.documentElement.clientWidth";
    assert_eq!(browser.eval(spills), false, "the page is wider than the window");
    assert_eq!((&browser.errors, &browser.requests), (&vec![], &vec![]));
}

/// The titles of the charts that a sweep is showing.
fn shown(browser: &mut Browser) -> serde_json::Value {
    browser.eval(
        "[...document.querySelectorAll('#sweep figcaption b')]
            .filter((title) => title.checkVisibility()).map((title) => title.textContent)",
    )
}

#[test]
fn a_plain_page_fits_the_window_and_tells_values_to_a_tap() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = Desk::new();
    desk.ok(&["run", &repo("scenarios/leuthen.toml"), "--trials=2000"]);
    for width in [PHONE, DESKTOP] {
        browser.open(&desk.path("reports/leuthen/report.html"), width);
        assert!(browser.tap(".spots rect", (0.5, 0.5)).starts_with("original\nattacker wins: "));
        assert_eq!(browser.tap("h1", (0.5, 0.5)), "");
        assert_sound(&mut browser);
    }
}

#[test]
fn selectors_choose_the_metric_the_variant_and_the_slice() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = duel("", MAP);
    page(&desk, &["--variants=plain,kind,mirrored"]);
    browser.open(&desk.path(PAGE), PHONE);
    browser.choose("#metric", "battle: defender eliminated");
    assert_eq!(
        shown(&mut browser),
        json!(["plain", "kind against plain", "mirrored against plain"])
    );
    browser.choose("#variant", "kind");
    assert_eq!(shown(&mut browser), json!(["plain", "kind", "kind against plain"]));

    // The second of four columns, in the lowest of three rows.
    let (map, even_odds) = (".panel:not([hidden]) .cells", (1.5 / 4.0, 2.5 / 3.0));
    let place = "red.strength = 6, blue.strength = 6 (odds 1:1)";
    let shades = format!(
        "[...document.querySelector('{map}').querySelectorAll('path')]
            .findIndex((path) => path.isPointInFill(new DOMPoint(1.5, 2.5)))"
    );
    // With +1 to the roll, one face fewer eliminates.
    for (modifier, plain, kind, shade) in [("0", "16.7%", "33.3%", 3), ("1", "never", "16.7%", 0)] {
        browser.choose("[data-stride]", modifier);
        let words = format!(
            "{place}\nplain: {plain}\nkind: {kind} (+16.7 points)\nmirrored: {}",
            if modifier == "0" { "16.7% (no difference)" } else { "33.3% (+33.3 points)" }
        );
        assert_eq!(browser.tap(map, even_odds), words);
        // The two maps shown reach 3 faces in 6, so the key runs to 50% in ten shades.
        assert_eq!(browser.eval(&shades), shade);
    }
    browser.choose("#metric", "battle: defender's losses");
    assert!(browser.tap(map, even_odds).contains("plain: 0\nkind: 1 (+1)"));
    assert_sound(&mut browser);
}

#[test]
fn without_scripts_every_metric_has_its_maps() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = duel("", MAP);
    page(&desk, &["--metrics=battle.defender_eliminated,battle.defender_losses"]);
    browser.call("Emulation.setScriptExecutionDisabled", json!({ "value": true }));
    browser.open(&desk.path(PAGE), DESKTOP);
    assert_eq!(shown(&mut browser), json!(["plain", "kind against plain"].repeat(2)));
    assert_eq!(browser.eval("document.querySelectorAll('.spots title').length > 0"), true);
    assert_sound(&mut browser);
}

#[test]
fn hostile_text_is_shown_and_not_run() {
    let Some(mut browser) = Browser::start() else { return };
    for (axes, target) in [("", ".spots rect"), ("\"forces.red.strength\" = [6, 12]", ".cells")] {
        let desk = hostile(axes);
        page(&desk, &[]);
        browser.open(&desk.path(PAGE), PHONE);
        let titles = browser.eval("[document.title, document.querySelector('h1').textContent]");
        assert_eq!(titles, json!([HOSTILE[0], HOSTILE[0]]));
        for name in HOSTILE {
            browser.choose("#case", name);
        }
        let tip = browser.tap(&format!(".panel:not([hidden]) {target}"), (0.1, 0.5));
        assert!(tip.contains(HOSTILE[0]), "{tip}");
        assert_eq!(browser.eval("[typeof hurt, document.images.length]"), json!(["undefined", 0]));
        assert_sound(&mut browser);
    }
}

/// Shows that the other tests can fail, and that the page's policy does its work.
#[test]
fn a_script_error_and_a_request_are_noticed() {
    let Some(mut browser) = Browser::start() else { return };
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/picture", server.local_addr().unwrap());
    let (caller, calls) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut stream in server.incoming().flatten() {
            let _ = caller.send(());
            let _ = stream.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n");
        }
    });
    let desk = duel("", "");
    let spoiled = page(&desk, &[])
        .replace("</main>", &format!("<img src=\"{address}\"></main>"))
        .replace("\"use strict\";", "missing();");

    desk.write("guarded.html", &spoiled);
    browser.open(&desk.path("guarded.html"), DESKTOP);
    let refusals = browser.errors.iter().filter(|error| error.contains("Content Security Policy"));
    assert!(refusals.count() >= 2, "{:?}", browser.errors);
    assert!(calls.try_recv().is_err(), "the policy let a request through");

    browser.requests.clear();
    desk.write("open.html", spoiled.replace("Content-Security-Policy", "none"));
    browser.open(&desk.path("open.html"), DESKTOP);
    assert!(browser.errors.iter().any(|error| error.contains("missing is not defined")));
    assert_eq!(browser.requests, [json!(address).to_string()]);
    assert!(calls.try_recv().is_ok());
}
