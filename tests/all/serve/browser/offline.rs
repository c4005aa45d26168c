//! The offline page. These are left out unless asked for: `web/build`, then `cargo test -- --ignored`.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::Page;
use super::player::PHONE;
use crate::chromium::Browser;
use crate::page::HOSTILE;
use crate::serve::{DUEL, TABLE};
use crate::support::{Desk, repo, scenarios_in};

const DESKTOP: u32 = 1280;

fn built() -> PathBuf {
    let page = PathBuf::from(repo("target/web/crtlab.html"));
    assert!(page.is_file(), "run web/build first");
    page
}

impl Page {
    /// On a device of its own, whose downloads go to the desk.
    fn file(file: &Path, desk: &Desk, width: u32) -> Option<Page> {
        let mut page = Page(Browser::start()?);
        page.0.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        page.0.call(
            "Browser.setDownloadBehavior",
            json!({ "behavior": "allow", "downloadPath": desk.path("") }),
        );
        page.0.open(file, width);
        page.rest();
        Some(page)
    }

    /// Goes to what follows a `#`.
    fn go(&mut self, hash: &str) {
        self.0.eval(&format!(
            "(document.querySelector('main').remove(), location.hash = {})",
            json!(hash)
        ));
        self.rest();
    }

    /// Presses a button, and waits for the file that it downloads.
    #[track_caller]
    fn download(&mut self, label: &str, file: PathBuf) -> PathBuf {
        self.press(label);
        let has_come = |_| {
            self.0.eval("new Promise((done) => setTimeout(done, 50))").is_null()
                && file.metadata().is_ok_and(|own| own.len() > 0)
        };
        assert!((0..4800).any(has_come), "{file:?}: {}", self.text("#toast"));
        file
    }

    fn import(&mut self, name: &str, bytes: &[u8]) {
        self.0.eval(&format!(
            "((box, data) => {{
                data.items.add(new File([Uint8Array.from(atob('{}'), (own) => own.charCodeAt(0))], '{name}'));
                box.files = data.files;
                box.dispatchEvent(new Event('change'));
            }})(document.querySelector('#import'), new DataTransfer())",
            BASE64_STANDARD.encode(bytes)
        ));
        self.click("dialog button", "Close");
        self.rest();
    }

    #[track_caller]
    fn assert_alone(&mut self) {
        assert_eq!(self.0.errors, [""; 0]);
        let is_own = |own: &&String| {
            ["\"blob:", "\"data:", "\"file:"].iter().any(|kind| own.starts_with(kind))
        };
        assert_eq!(self.0.requests.iter().find(|own| !is_own(own)), None);
    }
}

#[test]
#[ignore = "needs web/build"]
fn every_bundled_scenario_has_the_native_builds_results() {
    let desk = Desk::new();
    let Some(mut page) = Page::file(&built(), &desk, DESKTOP) else { return };
    for scenario in scenarios_in("scenarios") {
        let name = scenario.file_stem().unwrap().to_str().unwrap();
        page.click(&format!("[data-example='{name}']"), "");
        page.until("!!document.querySelector('#frames iframe:not(.loading)')");
        page.press("Download");
        let native =
            |format: &str| desk.ok(&["run", scenario.to_str().unwrap(), "--files=csv", format]);
        if name == "crt-comparison" {
            // Its distributions would make hundreds of megabytes.
            let found = page.download("Results as CSV", desk.path(format!("{name}-summary.csv")));
            assert!(std::fs::read_to_string(found).unwrap() == native("--format=csv"));
        } else {
            let found = page.download("Results as JSON", desk.path(format!("{name}.json")));
            let [found, native]: [Value; 2] =
                [std::fs::read_to_string(found).unwrap(), native("--format=json")]
                    .map(|own| serde_json::from_str(&own).unwrap());
            assert!(found["distribution"][0].is_object());
            for table in ["summary", "comparison", "distribution", "expectations"] {
                assert!(found[table] == native[table], "{name}: {table}");
            }
        }
        page.go("open=");
    }
    page.assert_alone();
}

#[test]
#[ignore = "needs web/build"]
fn long_work_can_be_cancelled_and_too_much_is_refused() {
    let desk = Desk::new();
    let Some(mut page) = Page::file(&built(), &desk, DESKTOP) else { return };
    page.click("[data-example=campaign-1757]", "");
    page.press("Set-up");
    page.fill("[aria-label=trials]", "60M");
    page.until("document.querySelector('.task progress')?.value > 0 && document.querySelector('#state').textContent == 'not saved'");
    page.0.eval("window.ended = 0; ((end) => Worker.prototype.terminate = function () { ended += 1; end.call(this); })(Worker.prototype.terminate)");
    page.press("Cancel");
    page.until("document.querySelector('.messages').innerText.includes('Cancelled')");
    page.until("ended > 0");
    page.fill("[aria-label=trials]", "1000M");
    page.until("document.querySelector('.messages').innerText.includes(\"trials to play, over a phone's limit of 200,000,000\")");
    page.fill("[aria-label=trials]", "1000");
    page.results("1,000 trials of each");
    page.assert_alone();
}

#[test]
#[ignore = "needs web/build"]
fn tables_and_set_ups_stay_on_the_device_and_move_to_another() {
    let desk = Desk::new();
    let Some(mut page) = Page::file(&built(), &desk, PHONE) else { return };
    page.weigh_keith();
    page.paste_the_duel();
    page.0.reload();
    page.sees("DE 66.7%");
    let export = page.download("Export", desk.path("crtlab-export.zip"));
    page.assert_alone();

    let mut other = Page::file(&built(), &desk, PHONE).unwrap();
    other.import("export.zip", &std::fs::read(export).unwrap());
    for (title, row) in [("12 attack 5", "DE 66.7%"), ("13 SP", "Frederick is lost never 50.0%")] {
        other.press("Recent");
        other.click("dialog a", title);
        other.sees(row);
    }
    desk.ok(&["table", "export", "ours", "--xlsx"]);
    other.import("tables.xlsx", &std::fs::read(desk.path("ours/tables.xlsx")).unwrap());
    other.until("localStorage['crtlab files'].includes('my-tables/crt-original.csv')");
    other.sees("Frederick is lost never 50.0%");
    assert_eq!(other.text("#brief .stand-in"), "STAND-IN");

    other.press("Files");
    other.click("[aria-label='Remove my-table.csv']", "");
    other.click("dialog .end button", "Remove");
    let files = other.0.eval("localStorage['crtlab files']").to_string();
    assert!(!files.contains("my-table.csv") && files.contains("my-tables/siege.csv"));
    other.assert_alone();
}

#[test]
#[ignore = "needs web/build"]
fn without_storage_it_says_so_and_works() {
    let desk = Desk::new();
    let Some(mut page) = Page::file(&built(), &desk, PHONE) else { return };
    assert_eq!(page.text(".banner"), "");
    let source = "Object.defineProperty(window, 'localStorage', { get() { throw new DOMException('', 'SecurityError'); } })";
    page.0.call("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }));
    page.0.reload();
    page.rest();
    assert!(page.text(".banner").contains("storage is not available"));
    page.paste_the_duel();
    page.assert_alone();
}

#[test]
#[ignore = "needs web/build"]
fn a_copy_and_a_link_carry_a_designers_scenario_as_data() {
    let desk = Desk::new();
    let title = format!("{} </script><script>hurt = 1</script> \" --> $&", HOSTILE[0]);
    let Some(mut page) = Page::file(&built(), &desk, DESKTOP) else { return };
    page.import("duel.csv", TABLE.as_bytes());
    page.import("duel.toml", DUEL.replace("\"Duel\"", &json!(title).to_string()).as_bytes());
    page.click(".files a", "");
    page.cell(1, 2);
    page.write("DE\n");
    page.results("from 50.0% to 66.7%");
    page.press("Download");
    let copy = page.download("Save a copy", desk.path("crtlab-duel.html"));

    let mut tester = Page::file(&copy, &desk, PHONE).unwrap();
    tester.sees("defender eliminated 50.0% 66.7%");
    tester.fill("[data-input='forces.red.strength'] input", "4");
    tester.sees("defender eliminated 16.7% 16.7%");
    tester.press("Share");
    let link = tester.0.eval("document.querySelector('#link').value");

    let mut friend = Page::file(&built(), &desk, PHONE).unwrap();
    let link = link.as_str().unwrap();
    friend.go(&link[..link.rfind("%0A%0A").unwrap()]);
    assert!(friend.text("#brief").contains("cut short"));
    friend.go(link);
    friend.sees("defender eliminated 16.7% 16.7%");
    for page in [&mut tester, &mut friend] {
        let found = page.0.eval("[document.querySelector('#answer h2').textContent, typeof hurt, document.images.length, localStorage['crtlab files'] ?? null]");
        assert!(found[0].as_str().unwrap().ends_with("</script> \" --> $&"), "{found}");
        assert_eq!(found.as_array().unwrap()[1..], [json!("undefined"), json!(1), Value::Null]);
        assert_eq!(page.text("#answer .faults"), "");
        assert!(page.text("#answer .notice").contains("not your own: duel.csv, duel.toml"));
    }
    friend.press("Open in the workbench");
    friend.results("from 50.0% to 66.7%");
    [page, tester, friend].iter_mut().for_each(Page::assert_alone);
}

#[test]
#[ignore = "needs web/build"]
fn from_a_host_it_can_be_installed_and_works_with_the_host_gone() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/games/crtlab.html", listener.local_addr().unwrap());
    let (is_up, asked) = (Arc::new(AtomicBool::new(true)), Arc::new(Mutex::new(Vec::new())));
    let serve = {
        let (is_up, asked) = (is_up.clone(), asked.clone());
        move |mut stream: std::net::TcpStream| {
            let head: Vec<String> = BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .take_while(|own| !own.is_empty())
                .collect();
            let name = head.first()?.split(' ').nth(1)?.trim_start_matches("/games/");
            asked.lock().unwrap().push(name.to_owned());
            let body = std::fs::read(built().with_file_name(name))
                .ok()
                .filter(|_| is_up.load(Ordering::SeqCst))?;
            let kind = if name.ends_with(".js") {
                "text/javascript"
            } else if name.ends_with(".html") {
                "text/html"
            } else {
                "image/png"
            };
            write!(
                stream,
                "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\nCache-Control: no-store\r\n\r\n"
            )
            .and(stream.write_all(&body))
            .ok()
        }
    };
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let serve = serve.clone();
            std::thread::spawn(move || serve(stream));
        }
    });
    let Some(mut page) = Page::phone(&address) else { return };
    page.until("(await navigator.serviceWorker.ready).active.state == 'activated' && !!document.querySelector('link[rel=manifest]')");
    assert_eq!(
        page.0.call("Page.getInstallabilityErrors", json!({}))["installabilityErrors"],
        json!([])
    );
    assert_eq!(asked.lock().unwrap().iter().find(|own| !own.starts_with("crtlab")), None);
    assert_eq!(page.0.errors, [""; 0]);

    is_up.store(false, Ordering::SeqCst);
    page.0.reload();
    page.weigh_keith();
    page.press("Share");
    assert!(
        page.0
            .eval("document.querySelector('#link').value")
            .as_str()
            .unwrap()
            .starts_with(&format!("{address}#play=battle&"))
    );
}
