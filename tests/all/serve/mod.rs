//! `crtlab serve`: its guards, its requests, and its page in a real browser.

#[cfg(unix)]
mod browser;
mod forms;
mod grid;
mod guards;
mod player;
mod saving;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Desk, number, rows};

/// One face of the die in each column takes the defender's 4 SP; at 2:1, so do two more.
const TABLE: &str = "Die,1-1,2-1\n1,-,-\n2,-,-\n3,-,-\n4,-,DE\n5,-,DE\n6,DE,DE\n";
const DUEL: &str = r#"# A duel.
title = "Duel"
game = "crt"
method = "exact"

[rules.printed]
table = "duel.csv"    # as printed

[results]
DE = { defender = "all" }

# The armies.
[forces.red]
strength = 8    # twice blue's

[forces.blue]
strength = 4

[[steps]]
do = "battle"
attacker = "red"
defender = "blue"
"#;
const ELIMINATED: &str = "battle.defender_eliminated";

/// With the duel in its folder `work`.
fn duel() -> Desk {
    let desk = Desk::new();
    desk.write("work/duel.toml", DUEL);
    desk.write("work/duel.csv", TABLE);
    desk
}

/// A mean as the command line gives it.
#[track_caller]
fn mean(desk: &Desk, scenario: &str, variant: &str, metric: &str) -> f64 {
    let all = rows(&desk.ok(&["run", &format!("work/{scenario}"), "--format=csv", "--files=csv"]));
    number(
        all.iter().find(|row| row["variant"] == variant && row["metric"] == metric).unwrap(),
        "mean",
    )
}

#[track_caller]
fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-9, "{found} is not {wanted}");
}

/// Serves a desk's folder `work`, until it is dropped.
struct Server {
    process: Child,
    #[cfg_attr(not(unix), expect(dead_code, reason = "only the browser's tests read it"))]
    address: String,
    port: u16,
    token: String,
}

impl Server {
    fn start(desk: &Desk) -> Server {
        Server::on(desk, 0)
    }

    fn on(desk: &Desk, port: u16) -> Server {
        std::fs::create_dir_all(desk.path("work")).unwrap();
        let mut command =
            desk.command(&["serve", "work", "--no-open", "--port", &port.to_string()]);
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let (port, token) =
            address.strip_prefix("http://127.0.0.1:").unwrap().split_once("/#token=").unwrap();
        Server { process, port: port.parse().unwrap(), token: token.into(), address }
    }

    /// The headers of a request that is in order.
    fn headers(&self) -> String {
        format!("Host: 127.0.0.1:{}\r\nAuthorization: Bearer {}\r\n", self.port, self.token)
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> TcpStream {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        // A body that is too long may be refused before all of it is sent.
        let _ = write!(
            stream,
            "{start} HTTP/1.0\r\n{headers}Content-Length: {}\r\n\r\n{body}",
            body.len()
        );
        stream
    }

    /// The status, and all of the response.
    fn http(&self, start: &str, headers: &str, body: &str) -> (u16, String) {
        let mut bytes = Vec::new();
        let _ = self.send(start, headers, body).read_to_end(&mut bytes);
        let response = String::from_utf8(bytes).unwrap();
        (response[9..12].parse().unwrap(), response)
    }

    fn try_to(&self, request: Value) -> Value {
        let (_, response) = self.http("POST /ask", &self.headers(), &request.to_string());
        serde_json::from_str(response.lines().last().unwrap()).unwrap()
    }

    #[track_caller]
    fn ask(&self, request: Value) -> Value {
        let answer = self.try_to(request);
        assert!(answer["refused"].is_null(), "{answer}");
        answer
    }

    #[track_caller]
    fn refuses(&self, request: Value, words: &str) {
        let answer = self.try_to(request);
        assert!(answer["refused"].to_string().contains(words), "no `{words}` in {answer}");
    }

    fn open(&self, path: &str) -> Bench<'_> {
        Bench::of(self, json!({ "path": path, "files": {} }))
    }

    fn example(&self, name: &str) -> Bench<'_> {
        Bench::of(self, self.ask(json!({ "ask": "example", "name": name, "taken": [] })))
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// Asks as the page does.
struct Bench<'a> {
    server: &'a Server,
    view: Value,
    seen: Value,
}

impl<'a> Bench<'a> {
    fn of(server: &'a Server, draft: Value) -> Self {
        let mut bench =
            Bench { server, view: json!({ "draft": draft, "look": {} }), seen: json!({}) };
        bench.edit(Value::Null);
        bench
    }

    fn request(&self, edit: Value) -> Value {
        json!({ "ask": "view", "draft": self.view["draft"], "look": self.view["look"], "edit": edit })
    }

    #[track_caller]
    fn edit(&mut self, edit: Value) {
        self.view = self.server.ask(self.request(edit));
        for (path, file) in self.view["read"].as_object().unwrap() {
            self.seen[path] = file["digest"].clone();
        }
    }

    fn look(&mut self, look: Value) {
        self.view["look"] = look;
        self.edit(Value::Null);
    }

    #[track_caller]
    fn grid(&mut self, change: Value) {
        self.edit(json!({ "do": "grid", "change": change }));
    }

    #[track_caller]
    fn cells(&mut self, cells: Value) {
        self.grid(json!({ "kind": "cells", "cells": cells }));
    }

    fn sheet(&self) -> &Value {
        &self.view["tables"]["sheet"]
    }

    fn text(&self) -> &str {
        self.view["texts"][0]["text"].as_str().unwrap()
    }

    /// The files that had changed in the folder, which stop it.
    fn save(&mut self) -> Vec<String> {
        let answer = self
            .server
            .ask(json!({ "ask": "save", "draft": self.view["draft"], "seen": self.seen }));
        for (path, file) in answer["saved"].as_object().unwrap() {
            self.seen[path] = file["digest"].clone();
        }
        answer["changed"].as_object().unwrap().keys().cloned().collect()
    }

    fn study(&self, study: Value) -> Value {
        self.server.ask(json!({ "ask": "study", "draft": self.view["draft"], "study": study }))
    }

    fn comparison(&self) -> String {
        self.study(json!({ "kind": "compare" }))["page"].as_str().unwrap().into()
    }
}
