//! The workbench's page, worked by mouse and keyboard.

mod jobs;
mod keeping;
mod offline;
mod player;

use serde_json::{Value, json};

use super::Server;
use crate::chromium::Browser;

const SHIFT: u8 = 8;
const CTRL: u8 = 2;
const FRAME: &str = "document.querySelector('#frames iframe:not(.loading)')?.contentDocument";

struct Page(Browser);

impl Page {
    /// `open` is a scenario's path, or empty for the first screen.
    fn at(server: &Server, open: &str) -> Option<Page> {
        let mut page = Page(Browser::start()?);
        page.0.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        page.visit(server, open);
        Some(page)
    }

    fn visit(&mut self, server: &Server, open: &str) {
        // With a query of its own, the page is loaded anew.
        let address = server.address.replace('#', &format!("?{}#", self.0.requests.len()));
        self.0.visit(&format!("{address}&open={open}"), 1280);
        self.rest();
    }

    /// The expression's value, once that is true.
    #[track_caller]
    fn until(&mut self, expression: &str) -> Value {
        let found = self.0.eval(&format!(
            "(async () => {{
                for (const end = Date.now() + 120000; Date.now() < end; await new Promise((done) => setTimeout(done, 20))) {{
                    const value = {expression};
                    if (value) return value;
                }}
                return null;
            }})()"
        ));
        assert!(
            !found.is_null(),
            "never true: {expression}\n{}\n{:?}",
            self.text("body"),
            self.0.errors
        );
        found
    }

    /// Until nothing is being asked or loaded.
    #[track_caller]
    fn rest(&mut self) {
        self.until(
            "!!document.querySelector('.start, #answer[aria-busy=false], #results[aria-busy=false]:not(:has(.loading))')",
        );
    }

    fn text(&mut self, selector: &str) -> String {
        let text = self.0.eval(&format!("document.querySelector({})?.innerText", json!(selector)));
        text.as_str().unwrap_or_default().into()
    }

    /// What the results pane says, once it says `words`.
    #[track_caller]
    fn results(&mut self, words: &str) -> String {
        self.rest();
        let text = self.until(&format!(
            "{FRAME}?.body.innerText.includes({}) && {FRAME}.body.innerText",
            json!(words)
        ));
        text.as_str().unwrap().into()
    }

    /// Clicks the first of what `selector` finds whose text begins with `text`.
    #[track_caller]
    fn click(&mut self, selector: &str, text: &str) {
        let at = self.until(&format!(
            "((element) => {{
                element?.scrollIntoView({{ block: 'center' }});
                const box = element?.getBoundingClientRect();
                return box && {{ x: box.left + box.width / 2, y: box.top + box.height / 2 }};
            }})([...document.querySelectorAll({})].find((own) => own.textContent.startsWith({}) && own.checkVisibility({{ visibilityProperty: true }})))",
            json!(selector),
            json!(text)
        ));
        for kind in ["mousePressed", "mouseReleased"] {
            let click = json!({ "type": kind, "x": at["x"], "y": at["y"], "button": "left", "clickCount": 1 });
            self.0.call("Input.dispatchMouseEvent", click);
        }
    }

    #[track_caller]
    fn press(&mut self, label: &str) {
        self.click("button", label);
    }

    #[track_caller]
    fn cell(&mut self, row: usize, column: usize) {
        self.click(&format!("#grid [data-place='{row} {column}']"), "");
    }

    /// The grid's rows, under its headings.
    fn grid(&mut self) -> Vec<String> {
        let rows = "[...document.querySelectorAll('#editor .grid tbody tr')].slice(1)";
        let lines = self.0.eval(&format!("{rows}.map((row) => [...row.querySelectorAll('span')].map((own) => own.textContent).join(' '))"));
        serde_json::from_value(lines).unwrap()
    }

    fn key(&mut self, key: &str, modifiers: u8) {
        let code = match key {
            "Tab" => 9,
            "Enter" => 13,
            _ => 0,
        };
        let text = if key == "Enter" { "\r" } else { "" };
        for kind in ["keyDown", "keyUp"] {
            let event = json!({ "type": kind, "key": key, "modifiers": modifiers, "windowsVirtualKeyCode": code, "text": text });
            self.0.call("Input.dispatchKeyEvent", event);
        }
    }

    /// A tab and a line break stand for those keys.
    fn write(&mut self, text: &str) {
        for letter in text.chars() {
            match letter {
                '\t' => self.key("Tab", 0),
                '\n' => self.key("Enter", 0),
                _ => drop(self.0.call("Input.insertText", json!({ "text": letter }))),
            }
        }
    }

    /// Types over what a box holds.
    #[track_caller]
    fn fill(&mut self, selector: &str, text: &str) {
        self.click(selector, "");
        self.0.eval("document.activeElement.select()");
        self.write(text);
    }

    /// Sends a copy or a paste to what has the focus, and gives the clipboard's text after it.
    fn clipboard(&mut self, event: &str, text: &str) -> Value {
        self.0.eval(&format!(
            "((clipboardData) => {{
                clipboardData.setData('text/plain', {});
                document.activeElement.dispatchEvent(new ClipboardEvent('{event}', {{ clipboardData, bubbles: true, cancelable: true }}));
                return clipboardData.getData('text/plain');
            }})(new DataTransfer())",
            json!(text)
        ))
    }

    #[track_caller]
    fn save(&mut self) {
        self.key("s", CTRL);
        self.until("document.querySelector('#state').textContent == 'saved'");
    }

    /// No script failed, and nothing was asked of anyone but `server`.
    #[track_caller]
    fn assert_sound(&mut self, server: &Server) {
        let ours = format!("http://127.0.0.1:{}/", server.port);
        assert_eq!(self.0.errors, [""; 0]);
        assert_eq!(self.0.requests.iter().find(|own| !own.contains(&ours)), None);
    }
}
