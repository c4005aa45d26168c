//! Dark mode, forced colors, a phone's width, and paper.

use std::path::PathBuf;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{DESKTOP, PHONE, assert_sound};
use crate::chromium::Browser;
use crate::page::{MAP, PAGE, duel, page};
use crate::support::{Desk, repo, scenarios_in};

/// A4 less the page's margins, in pixels.
const PAPER: u32 = 688;

/// The page's ground, and each text that has less contrast with what is behind it than WCAG's 4.5.
const FAINT: &str = r"(() => {
    const light = (color) => color.match(/[\d.]+/g).slice(0, 3).map((own) => own / 255)
        .map((own) => (own <= 0.04045 ? own / 12.92 : ((own + 0.055) / 1.055) ** 2.4))
        .reduce((sum, own, at) => sum + own * [0.2126, 0.7152, 0.0722][at], 0);
    const ground = (element) => {
        const color = getComputedStyle(element).backgroundColor;
        return /, 0\)$/.test(color) && element.parentElement ? ground(element.parentElement) : color;
    };
    const bar = (text) => {
        const own = text.getBoundingClientRect(), [x, y] = [own.x + own.width / 2, own.y + own.height / 2];
        const holds = (box) => box.left < x && x < box.right && box.top < y && y < box.bottom;
        return [...text.closest('svg').querySelectorAll(':scope > rect')].findLast((rect) => holds(rect.getBoundingClientRect()));
    };
    const faint = [...document.querySelectorAll('body *')].filter((element) => {
        if (!element.checkVisibility() || ![...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim())) return false;
        const [style, isChart] = [getComputedStyle(element), element.matches('text')];
        const behind = isChart && bar(element) ? getComputedStyle(bar(element)).fill : ground(element);
        const [a, b] = [isChart ? style.fill : style.color, behind].map((color) => light(color) + 0.05);
        return Math.max(a / b, b / a) < 4.5;
    });
    return [light(ground(document.body)) < 0.1 ? 'dark' : 'light', ...faint.map((element) => element.textContent)];
})()";

#[test]
fn all_text_is_legible_in_dark_mode_and_forced_colors() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = duel("", MAP);
    page(&desk, &[]);
    desk.ok(&["run", &repo("scenarios/kunersdorf.toml"), "--trials=2000"]);
    for (scheme, forced) in
        [("light", "none"), ("dark", "none"), ("light", "active"), ("dark", "active")]
    {
        let features = json!([{ "name": "prefers-color-scheme", "value": scheme }, { "name": "forced-colors", "value": forced }]);
        browser.call("Emulation.setEmulatedMedia", json!({ "features": features }));
        for (file, spot) in [
            (PAGE, ".panel:not([hidden]) .cells"),
            ("reports/kunersdorf/report.html", ".spots rect"),
        ] {
            browser.open(&desk.path(file), DESKTOP);
            assert_ne!(browser.tap(spot, (0.5, 0.5)), "");
            assert_eq!(browser.eval(FAINT), json!([scheme]), "{file}, forced colors {forced}");
        }
    }
}

#[test]
fn on_a_phone_a_wide_table_says_that_it_scrolls() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = Desk::new();
    desk.ok(&["run", &repo("scenarios/leuthen.toml"), "--exact"]);
    // For each table: whether it is cut, has the words, and fades out.
    let signs = "[...document.querySelectorAll('.wide')].filter((own) => own.checkVisibility()).map((own) => [
        own.scrollWidth > own.clientWidth + 1,
        getComputedStyle(own.parentElement, '::before').content.includes('scrolls sideways'),
        getComputedStyle(own).maskImage !== 'none'])";
    for (width, is_any_cut) in [(PHONE, true), (DESKTOP, false)] {
        browser.open(&desk.path("reports/leuthen/report.html"), width);
        let signs: Vec<[bool; 3]> = serde_json::from_value(browser.eval(signs)).unwrap();
        assert!(signs.iter().all(|own| *own == [own[0]; 3]), "{signs:?}");
        assert_eq!(signs.contains(&[true; 3]), is_any_cut, "{signs:?}");
        assert_sound(&mut browser);
    }
}

#[test]
fn twelve_variants_print_without_breaking_a_word() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = Desk::new();
    let names = "original,new-crt,enemy-losses,percentile-losses,new-bv,smith,errata,new-honors,\
                 smith+errata,smith+percentile-losses,enemy-losses+percentile-losses,new-crt+new-bv";
    desk.ok(&["run", &repo("scenarios/leuthen.toml"), "--exact", "--variants", names]);
    browser.call("Emulation.setEmulatedMedia", json!({ "media": "print" }));
    browser.open(&desk.path("reports/leuthen/report.html"), PAPER);
    let broken = r"(() => {
        const [walk, range, broken] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), new Range(), []];
        while (walk.nextNode()) {
            const word = walk.currentNode.parentElement.closest('thead') ? /[^\s+]+/g : /[\w.%]+/g;
            for (const { 0: text, index } of walk.currentNode.data.matchAll(word)) {
                range.setStart(walk.currentNode, index);
                range.setEnd(walk.currentNode, index + text.length);
                if (range.getClientRects().length > 1) broken.push(text);
            }
        }
        return broken;
    })()";
    assert_eq!(browser.eval(broken), json!([]));
    let printed = browser.eval("[...document.querySelectorAll('.figures thead th')].filter((own) => own.checkVisibility()).map((own) => own.textContent)");
    assert!(
        names.split(',').all(|name| printed.as_array().unwrap().contains(&Value::from(name))),
        "{printed}"
    );
    assert_sound(&mut browser);
}

#[test]
fn the_aid_of_every_bundled_scenario_prints_on_one_page() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = Desk::new();
    // Under the original rules, attrition needs no table; nor do games of dice pools.
    let tableless =
        ["winter", "forced-march", "risk", "axis-allies", "blocks", "starships", "eclipse"];
    let has_tables = |own: &PathBuf| tableless.iter().all(|name| own.file_stem().unwrap() != *name);
    for scenario in scenarios_in("scenarios").into_iter().filter(has_tables) {
        desk.ok(&["aid", scenario.to_str().unwrap(), "--out=aid.html"]);
        browser.open(&desk.path("aid.html"), DESKTOP);
        for (width, height) in [(8.27, 11.69), (8.5, 11.0)] {
            let printed = browser
                .call("Page.printToPDF", json!({ "paperWidth": width, "paperHeight": height }));
            let pdf = BASE64_STANDARD.decode(printed["data"].as_str().unwrap()).unwrap();
            assert_eq!(
                String::from_utf8_lossy(&pdf).matches("/Type /Page\n").count(),
                1,
                "{scenario:?}"
            );
        }
        let size =
            browser.eval("parseFloat(getComputedStyle(document.querySelector('#aid')).fontSize)");
        assert!(size.as_f64().unwrap() >= 8.0, "{scenario:?} has type of {size} px");
        assert_sound(&mut browser);
    }
}
