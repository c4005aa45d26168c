//! The keyboard, the finger, the selectors and the scales of maps.

use serde_json::json;

use super::{DESKTOP, PHONE, assert_sound};
use crate::chromium::Browser;
use crate::page::{MAP, PAGE, duel, page};

const TAB: (&str, u8) = ("Tab", 9);
const ESCAPE: (&str, u8) = ("Escape", 27);
const HOME: (&str, u8) = ("Home", 36);
const UP: (&str, u8) = ("ArrowUp", 38);
const RIGHT: (&str, u8) = ("ArrowRight", 39);
const MAPS: &str = ".panel:not([hidden]) .slot:not([hidden])";

/// What each spot of each chart has to tell.
fn spots(browser: &mut Browser) -> Vec<Vec<String>> {
    let all = "[...document.querySelectorAll('.chart')]
        .map((chart) => [...chart.querySelectorAll('.spots rect')].map((spot) => spot.dataset.words))";
    serde_json::from_value(browser.eval(all)).unwrap()
}

fn tab_to_a_chart(browser: &mut Browser) -> String {
    (0..40)
        .map(|_| browser.press(TAB))
        .find(|tip| !tip.is_empty())
        .expect("no chart takes the focus")
}

#[test]
fn the_keyboard_reaches_every_value_of_every_chart() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = duel("", "");
    page(&desk, &[]);
    browser.open(&desk.path(PAGE), DESKTOP);
    let charts = spots(&mut browser);
    assert!(
        charts.len() > 3
            && charts
                .concat()
                .iter()
                .any(|words| words.starts_with("kind\ndefender eliminated: 33.3%"))
    );
    for spots in charts {
        let mut told = vec![tab_to_a_chart(&mut browser)];
        told.extend((1..spots.len()).map(|_| browser.press(RIGHT)));
        assert_eq!(told, spots);
    }
    assert_eq!(browser.press(ESCAPE), "");
    assert_sound(&mut browser);
}

#[test]
fn the_keyboard_reaches_every_cell_of_a_map() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = duel("", MAP);
    page(&desk, &[]);
    browser.open(&desk.path(PAGE), DESKTOP);
    let mut tip = tab_to_a_chart(&mut browser);
    for blue in [6, 9, 12] {
        for red in [3, 6, 12, 18] {
            assert!(
                tip.starts_with(&format!("red.strength = {red}, blue.strength = {blue} (")),
                "{tip}"
            );
            tip = browser.press(RIGHT);
        }
        browser.press(HOME);
        tip = browser.press(UP);
    }
}

#[test]
fn a_finger_steps_to_values_too_small_to_hit() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = duel("", "[sweep]\n'forces.red.strength' = { from = 6, to = 105 }");
    page(&desk, &["--metrics=battle.defender_eliminated"]);
    browser.open(&desk.path(PAGE), PHONE);
    browser.call("Emulation.setTouchEmulationEnabled", json!({ "enabled": true }));
    let strength = |tip: String| tip.split(' ').nth(2).expect(&tip).parse::<u8>().unwrap();
    let first = strength(browser.tap(".chart", (0.5, 0.5)));
    for (button, step) in [("Next", 1), ("Next", 2), ("Previous", 1)] {
        assert_eq!(
            strength(browser.tap(&format!("[aria-label={button}]"), (0.5, 0.5))),
            first + step
        );
    }
    assert_eq!(browser.tap("[aria-label=Close]", (0.5, 0.5)), "");
    assert_sound(&mut browser);
}

#[test]
fn the_box_follows_the_selectors_and_they_survive_a_reload() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = duel("", MAP);
    page(&desk, &["--variants=plain,kind,mirrored"]);
    browser.open(&desk.path(PAGE), DESKTOP);
    browser.choose("#metric", "battle: defender eliminated");
    browser.choose("[data-stride]", "0");
    assert!(
        browser.tap(&format!("{MAPS} .cells"), (1.5 / 4.0, 2.5 / 3.0)).contains("plain: 16.7%")
    );
    browser.choose("[data-stride]", "1");
    assert!(browser.tip().contains("plain: never\nkind: 16.7%"));
    browser.choose("#metric", "battle: defender's losses");
    assert!(browser.tip().contains("plain: 0\nkind: 1 (+1)"));

    browser.choose("#variant", "kind");
    let view = format!(
        "[[...document.querySelectorAll('select')].map((own) => own.selectedOptions[0].text),
        [...document.querySelectorAll('{MAPS} path')].map((path) => path.getAttribute('d'))]"
    );
    let before = browser.eval(&view);
    assert_eq!(before[0], json!(["battle: defender's losses", "kind", "1"]));
    browser.eval("document.querySelector('nav a:last-child').click()");
    browser.tip();
    browser.reload();
    assert_eq!(browser.eval(&view), before);
    assert_sound(&mut browser);
}

#[test]
fn each_map_has_a_scale_of_its_own_and_opens_where_it_shows_something() {
    let Some(mut browser) = Browser::start() else { return };
    let variants = "rules.sure = { extends = 'plain', cells = [{ column = '1-1', roll = '1-6', result = 'DE' }] }";
    let desk = duel(variants, &MAP.replace("[0, 1]", "[6, 0]"));
    page(&desk, &["--variants=plain,kind,sure", "--metrics=battle.defender_eliminated"]);
    browser.open(&desk.path(PAGE), DESKTOP);
    // At +6 only `sure` differs, so the page opens on the other slice.
    assert_eq!(
        browser.eval("document.querySelector('[data-stride]').selectedOptions[0].text"),
        "0"
    );
    let ends = format!(
        "[...document.querySelectorAll('{MAPS}:has([data-kind=changes])')].map((map) => map.querySelectorAll('.level')[2].textContent.trim())"
    );
    // One face in six, and five.
    assert_eq!(browser.eval(&ends), json!(["+20", "+100"]));
    browser.choose("[data-stride]", "6");
    assert_eq!(browser.eval(&ends), json!(["", "+100"]));
}

#[test]
fn a_battle_that_only_one_variant_fights_is_explained() {
    let Some(mut browser) = Browser::start() else { return };
    let desk = crate::support::Desk::new();
    let scenario = "variants = ['original', 'smith']
        forces = { few = { nation = 'prussia', strength = 1 }, many = { nation = 'austria', strength = 1 } }
        steps = [{ do = 'battle', attacker = 'few', defender = 'many' }]
        sweep = { 'forces.few.strength' = [2, 20], 'forces.many.strength' = [10, 20] }";
    desk.write("duel.toml", scenario);
    page(&desk, &["--exact", "--metrics=battle.attacker_losses"]);
    browser.open(&desk.path(PAGE), DESKTOP);
    browser.choose("#metric", "battle: attacker's SP lost");
    // 2 SP are too few to attack, and under smith the defender attacks instead.
    let tip = browser.tap(&format!("{MAPS} [data-kind=changes]"), (0.25, 0.75));
    assert!(
        tip.contains("original: no battle fought")
            && tip.contains("(battle fought only under smith)"),
        "{tip}"
    );
    let key = browser
        .eval(&format!("document.querySelector('{MAPS}:has([data-kind=changes])').textContent"));
    assert!(key.as_str().unwrap().contains("battle fought under only one of the two"));
}
