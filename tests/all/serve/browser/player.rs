//! The player's view on a phone. The offline page's tests do the same jobs.

use serde_json::json;

use super::Page;
use crate::chromium::Browser;
use crate::serve::{Server, TABLE};
use crate::support::Desk;

pub const PHONE: u32 = 360;

impl Page {
    pub(super) fn phone(address: &str) -> Option<Page> {
        let mut page = Page(Browser::start()?);
        page.0.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        page.0.visit(address, PHONE);
        page.rest();
        Some(page)
    }

    #[track_caller]
    pub(super) fn tap(&mut self, label: &str) {
        self.click(&format!("[aria-label='{label}']"), "");
        self.rest();
    }

    /// Waits for a row among the figures that stay in sight, and checks that nothing scrolls sideways.
    #[track_caller]
    pub(super) fn sees(&mut self, row: &str) {
        let rows = "[...document.querySelectorAll('#brief :not(.stale) > table tr')].map((own) => [...own.querySelectorAll('th, b')].map((own) => own.textContent).join(' '))";
        self.until(&format!("{rows}.includes({})", json!(row)));
        self.assert_fits();
    }

    #[track_caller]
    pub(super) fn assert_fits(&mut self) {
        let spills = "[...document.querySelectorAll('html, .player, .player :is(table, .line), dialog[open]')]
            .filter((own) => own.scrollWidth > own.clientWidth + 1 || own.getBoundingClientRect().right > innerWidth).map((own) => own.outerHTML.slice(0, 200))";
        assert_eq!(self.0.eval(spills), json!([]));
    }

    /// The figures are those of `odds::two_plans_stand_side_by_side`.
    pub(super) fn weigh_keith(&mut self) {
        self.sees("Keith is lost 50.0%");
        assert_eq!(self.text("#brief .stand-in"), "STAND-IN");
        self.press("Compare with another plan");
        self.rest();
        self.tap("Attacker: remove keith");
        self.sees("Frederick is lost never 50.0%");
        self.sees("Keith is lost 50.0% -");
    }

    pub(super) fn paste_the_duel(&mut self) {
        self.0.choose("#game", "Any game's combat results table");
        self.rest();
        self.press("Paste a table");
        self.click("#paste", "");
        self.0.call("Input.insertText", json!({ "text": TABLE.replace(',', "\t") }));
        self.press("Keep it");
        // 12 against 5 is 2:1, where the rolls of 4 to 6 eliminate.
        self.sees("DE 50.0%");
        self.tap("Modifier: more");
        self.sees("DE 66.7%");
    }
}

#[test]
fn a_player_weighs_two_plans_and_finds_them_again() {
    let server = Server::start(&Desk::new());
    let Some(mut page) = Page::phone(&server.address) else { return };
    page.weigh_keith();
    page.press("Plan A");
    page.tap("Attacker, SP: more");
    page.fill("[aria-label='Defender, SP']", "7");
    page.until("location.hash.endsWith('a.attacker=14,frederick,keith%3D1-1-2&a.defender=7,daun&b.attacker=14,frederick')");
    page.rest();
    let answer = page.text("#answer");
    assert!(answer.starts_with("14 SP under frederick attack 7 SP under daun"), "{answer}");
    page.0.reload();
    page.rest();
    assert_eq!(page.text("#answer"), answer);

    page.press("March");
    page.rest();
    page.0.choose("select[aria-label=Rules]", "smith");
    page.sees("advice declares 1");
    page.press("Battle");
    page.until(&format!("document.querySelector('#answer')?.innerText == {}", json!(answer)));
    page.press("Start afresh");
    page.sees("Keith is lost 50.0%");
    page.press("Recent");
    page.assert_fits();
    page.click("dialog a", "14 SP");
    page.until(&format!("document.querySelector('#answer')?.innerText == {}", json!(answer)));
    page.press("Share");
    assert!(
        !page.0.eval("document.querySelector('#link').value").to_string().contains(&server.token)
    );
    page.assert_sound(&server);
}

#[test]
fn every_game_fits_a_phone_and_a_pasted_table_is_played() {
    let desk = Desk::new();
    let server = Server::start(&desk);
    let Some(mut page) = Page::phone(&server.address) else { return };
    page.paste_the_duel();
    assert_eq!(desk.read("work/my-table.csv"), TABLE);
    page.0.choose("#game", "Risk");
    page.rest();
    page.fill("input[aria-label=Attacker]", "1");
    page.fill("input[aria-label=Defender]", "1");
    // 15 of the 36 pairs of dice.
    page.sees("attacker wins 41.7%");

    for question in [
        "battle&a.variants=smith&b.battles=3",
        "siege",
        "march&a.variants=smith&a.force=30,frederick",
        "assault",
        "order",
        "axis-allies&b",
        "blocks",
        "siege&a.break_off=true&b.turn_cost=2",
        "axis-allies&a.attacker=8 infantry,6 tank&a.defender=18 infantry&a.retreat=best",
    ] {
        page.0.eval(&format!("(document.querySelector('#answer').remove(), location.hash = '#token={}&play={question}')", server.token));
        page.until("!!document.querySelector('#answer[aria-busy=false] table')");
        page.0.eval("[...document.querySelectorAll('[aria-expanded=false], summary')].forEach((own) => own.click())");
        page.assert_fits();
    }
    page.click("a", "Changing the rules?");
    page.press("Try it on");
    page.results("Largest differences");
    page.assert_fits();
    page.assert_sound(&server);
}
