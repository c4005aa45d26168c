//! Drives a headless Chromium over its DevTools pipe, and keeps what a page does wrong.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};

const FLAGS: [&str; 9] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    // A request is seen all the same, and none can leave this machine.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// Only so that a browser that hangs fails the test.
const PATIENCE: Duration = Duration::from_secs(180);

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    calls: u64,
    page: String,
    is_loaded: bool,
    /// Uncaught exceptions, and what the page's own policy refused.
    pub errors: Vec<String>,
    /// Everything asked for but the page itself.
    pub requests: Vec<String>,
    profile: tempfile::TempDir,
}

fn program() -> Option<PathBuf> {
    let named = std::env::var_os("CHROME").filter(|name| !name.is_empty());
    let path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = |name| std::env::split_paths(&path).map(|p| p.join(name)).find(|p| p.is_file());
    let usual = || ["chromium", "chromium-browser", "google-chrome"].into_iter().find_map(on_path);
    named.map(PathBuf::from).or_else(usual)
}

impl Browser {
    /// `None` if there is no browser, which under CI is a failure.
    pub fn start() -> Option<Browser> {
        let Some(program) = program() else {
            let cure = "install chromium, or name it in the variable CHROME";
            assert!(std::env::var_os("CI").is_none(), "no browser: {cure}");
            // Straight to the stream, since `eprintln!` is hidden in a test that passes.
            let test = std::thread::current().name().unwrap_or_default().to_owned();
            let _ = writeln!(std::io::stderr(), "SKIPPED {test}, for want of a browser: {cure}");
            return None;
        };
        let profile = tempfile::tempdir().unwrap();
        let is_root = std::os::unix::fs::MetadataExt::uid(&profile.path().metadata().unwrap()) == 0;
        // Chromium reads commands from descriptor 3, and answers on 4.
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$@" 3<&0 4>&1 0</dev/null 1>&2"#, "sh"])
            .arg(program)
            .args(FLAGS)
            .args(is_root.then_some("--no-sandbox"))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(profile.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let (answers, (sender, messages)) = (process.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let mut all = BufReader::new(answers).split(0).map_while(Result::ok);
            all.try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).unwrap()).ok())
        });
        let (page, errors, requests) = Default::default();
        let (session, calls, is_loaded) = (None, 0, false);
        let mut browser = Browser {
            process,
            messages,
            session,
            calls,
            page,
            is_loaded,
            errors,
            requests,
            profile,
        };
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let tab = json!({ "targetId": tab["targetId"], "flatten": true });
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        for domain in ["Page", "Runtime", "Log", "Network"] {
            browser.call(&format!("{domain}.enable"), json!({}));
        }
        Some(browser)
    }

    /// Loads a file in a window of that `width`.
    pub fn open(&mut self, file: &Path, width: u32) {
        let quoted = |byte: &u8| match byte {
            b'/' | b'.' | b'-' | b'_' => char::from(*byte).to_string(),
            _ if byte.is_ascii_alphanumeric() => char::from(*byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let path: String = file.as_os_str().as_encoded_bytes().iter().map(quoted).collect();
        self.visit(&format!("file://{path}"), width);
    }

    /// Loads an address that differs from the last in more than what follows its `#`.
    pub fn visit(&mut self, address: &str, width: u32) {
        let window =
            json!({ "width": width, "height": 800, "deviceScaleFactor": 1, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", window);
        (self.page, self.is_loaded) = (address.into(), false);
        self.call("Page.navigate", json!({ "url": self.page }));
        self.wait_for_load();
    }

    pub fn reload(&mut self) {
        self.is_loaded = false;
        self.call("Page.reload", json!({}));
        self.wait_for_load();
    }

    fn wait_for_load(&mut self) {
        // The blank page that came before may report its own load late.
        while !std::mem::take(&mut self.is_loaded)
            || self.eval("location.protocol != 'about:' && document.readyState") != "complete"
        {
            if !self.is_loaded {
                self.receive();
            }
        }
    }

    /// The value of a JavaScript expression in the page.
    pub fn eval(&mut self, expression: &str) -> Value {
        let request =
            json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    /// Taps an element, at shares of its width and height, and reads the page's tip.
    pub fn tap(&mut self, selector: &str, (across, down): (f64, f64)) -> String {
        let at = self.eval(&format!(
            "(async (element) => {{
                element.scrollIntoView({{ block: 'center' }});
                await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
                const box = element.getBoundingClientRect();
                return {{ x: box.left + {across} * box.width, y: box.top + {down} * box.height }};
            }})(document.querySelector({}))",
            json!(selector)
        ));
        self.call("Input.dispatchTouchEvent", json!({ "type": "touchStart", "touchPoints": [at] }));
        self.call("Input.dispatchTouchEvent", json!({ "type": "touchEnd", "touchPoints": [] }));
        self.tip()
    }

    /// Presses a key by its name and its code, and reads the page's tip.
    pub fn press(&mut self, (key, code): (&str, u8)) -> String {
        for kind in ["rawKeyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({ "type": kind, "key": key, "windowsVirtualKeyCode": code }),
            );
        }
        self.tip()
    }

    /// The box of values, once the page has dealt with what came before. Empty if it is closed.
    pub fn tip(&mut self) -> String {
        self.eval(
            "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))",
        );
        let tip = self.eval("document.querySelector('#tip:not([hidden])')?.textContent");
        tip.as_str().unwrap_or_default().to_owned()
    }

    /// Picks the option with that text.
    pub fn choose(&mut self, selector: &str, text: &str) {
        self.eval(&format!(
            "((select) => {{
                [...select.options].find((option) => option.text === {}).selected = true;
                select.dispatchEvent(new Event('change', {{ bubbles: true }}));
            }})(document.querySelector({}))",
            json!(text),
            json!(format!("{selector}:enabled")),
        ));
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({ "id": self.calls, "method": method, "params": params });
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        // If it has gone, `receive` tells why.
        let _ = self.process.stdin.as_ref().unwrap().write_all(format!("{request}\0").as_bytes());
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let message = self.messages.recv_timeout(PATIENCE).unwrap_or_else(|error| {
            let log = std::fs::read_to_string(self.profile.path().join("log")).unwrap_or_default();
            panic!("no answer from the browser ({error}):\n{log}")
        });
        let event = &message["params"];
        match message["method"].as_str().unwrap_or_default() {
            "Page.loadEventFired" => self.is_loaded = true,
            "Runtime.exceptionThrown" => self.errors.push(event["exceptionDetails"].to_string()),
            "Log.entryAdded" if event["entry"]["level"] == "error" => {
                self.errors.push(event["entry"]["text"].to_string());
            }
            "Network.requestWillBeSent" if event["request"]["url"] != self.page.as_str() => {
                self.requests.push(event["request"]["url"].to_string());
            }
            "Network.webSocketCreated" => self.requests.push(event["url"].to_string()),
            _ => {}
        }
        message
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // Chromium quits when its pipe closes, and takes its children with it.
        drop(self.process.stdin.take());
        while self.messages.recv_timeout(Duration::from_secs(10)).is_ok() {}
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
