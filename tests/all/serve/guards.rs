//! Who may ask, what may be touched, and how much may be asked for.

use std::io::{BufRead, BufReader};

use serde_json::json;

use super::{DUEL, Server, TABLE, duel};
use crate::support::Desk;

const OUTSIDE: &str = "outside the";

#[test]
fn a_request_needs_the_token_and_our_own_host_and_origin() {
    let (desk, start) = (duel(), r#"{ "ask": "start" }"#);
    let server = Server::start(&desk);
    let (port, good) = (server.port, server.headers());
    let origin = |origin: &str| format!("{good}Origin: {origin}\r\n");
    for (headers, status) in [
        (good.clone(), 200),
        (origin(&format!("http://127.0.0.1:{port}")), 200),
        (good.replace("127.0.0.1", "localhost"), 200),
        (format!("Host: 127.0.0.1:{port}\r\n"), 401),
        (good.replace(&server.token, &server.token[1..]), 401),
        (good.replace("127.0.0.1", "evil.example"), 403),
        (good.replace("127.0.0.1", "127.0.0.1.evil.example"), 403),
        (good.replace("Host", "Ghost"), 403),
        (origin("http://evil.example"), 403),
        (origin("null"), 403),
        (origin(&format!("http://127.0.0.1:{}", port - 1)), 403),
    ] {
        let (found, response) = server.http("POST /ask", &headers, start);
        assert_eq!((found, response.contains("duel.toml")), (status, status == 200), "{headers}");
    }
    // Linux answers at this address too for a server that listens on all.
    assert!(
        !cfg!(target_os = "linux") || std::net::TcpStream::connect(("127.0.0.2", port)).is_err()
    );
    assert_eq!(server.token.len(), 32);
    assert_ne!(server.token, Server::start(&desk).token);
}

#[test]
fn only_the_page_is_served_and_it_holds_no_token() {
    let desk = duel();
    let server = Server::start(&desk);
    let (status, page) = server.http("GET /", &format!("Host: localhost:{}\r\n", server.port), "");
    assert!(status == 200 && page.contains("default-src 'none'") && !page.contains(&server.token));
    for path in ["/duel.toml", "/../work/duel.toml", "/ask", "/mod.rs"] {
        assert_eq!(server.http(&format!("GET {path}"), &server.headers(), "").0, 404, "{path}");
    }
    assert_eq!(server.http("GET /", "Host: evil.example\r\n", "").0, 403);
}

#[test]
fn nothing_outside_the_folder_is_read() {
    let desk = duel();
    desk.write("private/secret.csv", TABLE.replace("DE", "SECRET"));
    desk.write("private/secret.toml", DUEL.replace("Duel", "SECRET"));
    desk.write("private/secret.rules", "SECRET");
    let mut starts = vec!["../private".to_owned(), desk.path("private").display().to_string()];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(desk.path("private"), desk.path("work/link")).unwrap();
        std::os::unix::fs::symlink("../private/secret.toml", desk.path("work/alias.toml")).unwrap();
        starts.push("link".into());
    }
    starts.push("sub/../../private".into());
    let server = Server::start(&desk);
    for start in starts {
        let path = format!("{start}/secret.toml");
        server.refuses(json!({ "ask": "view", "draft": { "path": path, "files": {} } }), OUTSIDE);
        for text in [
            DUEL.replace("\"duel.csv\"", &format!("'{start}/secret.csv'")),
            DUEL.replace("\"crt\"", &format!("'{start}/secret.rules'")),
            format!("tables = '{start}'\n{DUEL}"),
        ] {
            let draft = json!({ "path": "duel.toml", "files": { "duel.toml": text } });
            let view = server.ask(json!({ "ask": "view", "draft": draft }));
            assert!(view["faults"].to_string().contains(OUTSIDE), "{text}\n{}", view["faults"]);
            assert!(!view.to_string().contains("SECRET"), "{text}");
        }
    }
    assert_eq!(
        server.ask(json!({ "ask": "start" }))["scenarios"],
        json!([{ "name": "duel.toml", "title": "Duel" }])
    );
}

#[test]
fn nothing_outside_the_folder_is_written_and_only_the_kinds_of_file_that_it_edits() {
    let desk = duel();
    desk.write("private/old.toml", "old");
    let mut paths = vec![
        ("../private/new.toml".to_owned(), OUTSIDE),
        (desk.path("private/new.toml").display().to_string(), OUTSIDE),
    ];
    paths.extend(
        ["run.sh", ".git/config.toml", ".hidden.csv", ""]
            .map(|path| (path.to_owned(), "writes only")),
    );
    let server = Server::start(&desk);
    #[cfg(unix)]
    {
        let links = [
            ("link", ""),
            ("old.toml", "old.toml"),
            ("dangling.toml", "new.toml"),
            (".crtlab-unsaved", ""),
        ];
        for (link, to) in links {
            std::os::unix::fs::symlink(desk.path("private").join(to), desk.path("work").join(link))
                .unwrap();
        }
        paths.extend(
            ["link/new.toml", "old.toml", "dangling.toml"].map(|path| (path.to_owned(), OUTSIDE)),
        );
        server.refuses(json!({ "ask": "keep", "path": "a.toml", "work": {} }), "cannot be kept");
    }
    for (path, words) in paths {
        let draft = json!({ "path": "a.toml", "files": { "a.toml": "a", path: "new" } });
        server.refuses(json!({ "ask": "save", "draft": draft, "seen": {} }), words);
    }
    assert_eq!(
        (desk.path("private").read_dir().unwrap().count(), &*desk.read("private/old.toml")),
        (1, "old")
    );
    assert!(!desk.path("work/a.toml").exists());
}

#[test]
fn a_request_that_is_too_large_or_is_nonsense_is_refused() {
    let desk = duel();
    let server = Server::start(&desk);
    assert_eq!(server.http("POST /ask", &server.headers(), &" ".repeat((8 << 20) + 1)).0, 413);
    server.refuses(json!({ "ask": "anything" }), "no request");
    let sweep = "[sweep]\n'forces.red.strength' = { from = 1, to = 1000 }\n'forces.blue.strength' = { from = 1, to = 1000 }";
    let draft = json!({ "path": "duel.toml", "files": { "duel.toml": format!("{DUEL}{sweep}") } });
    server.refuses(
        json!({ "ask": "study", "draft": draft, "study": { "kind": "compare" } }),
        "limit of 1,000,000",
    );
    let mut bench = server.open("duel.toml");
    let far =
        json!({ "do": "grid", "change": { "kind": "cells", "cells": [[u64::MAX, 1, "DE"]] } });
    server.refuses(bench.request(far.clone()), "does not fit");
    bench.look(json!({ "table": "duel.csv" }));
    server.refuses(bench.request(far), "at most 500 rows");
    server.refuses(
        bench.request(json!({ "do": "push", "path": ["steps", 9, "then"], "toml": "{}" })),
        "no longer there",
    );
}

/// There are more of these than can be at work at once, so the last is begun only if the others have ended.
#[test]
fn work_tells_its_progress_and_ends_when_the_page_goes() {
    let desk = duel();
    desk.write("work/long.toml", DUEL.replace("method = \"exact\"", "trials = \"10T\""));
    let server = Server::start(&desk);
    let request = json!({ "ask": "study", "draft": { "path": "long.toml", "files": {} }, "study": { "kind": "compare" } });
    for _ in 0..10 {
        let stream = server.send("POST /ask", &server.headers(), &request.to_string());
        stream.set_read_timeout(Some(std::time::Duration::from_mins(3))).unwrap();
        assert!(BufReader::new(stream).lines().any(|line| line.unwrap().contains("trials played")));
    }
}

#[test]
fn a_missing_folder_and_a_port_in_use_are_refused() {
    let desk = Desk::new();
    desk.refused(&["serve", "nowhere", "--no-open"], &["cannot open the folder", "nowhere"]);
    let server = Server::start(&desk);
    desk.refused(&["serve", "--no-open", "--port", &server.port.to_string()], &["--port"]);
}
