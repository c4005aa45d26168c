//! Runs the commands in the README and the docs, so that what they show stays true.
//!
//! A page's `console` blocks run in order, in a folder with a copy of `scenarios/` and
//! `reports/`. A line `...` stands for any lines. A block marked `file=NAME` is written first.
//! A command must exit with 0, unless `$ echo $?` follows it to show another code.

use crate::support::{Desk, repo};

/// Each fenced block's label and content.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .map(|block| block.split_once('\n').unwrap_or((block, "")))
}

/// Splits a command as a shell would, and expands `FOLDER/*.ENDING`.
fn words(command: &str, desk: &Desk) -> Vec<String> {
    let expand = |word: String| {
        let Some((folder, ending)) = word.split_once("/*") else { return vec![word] };
        let names =
            std::fs::read_dir(desk.path(folder)).unwrap().map(|entry| entry.unwrap().file_name());
        let mut paths: Vec<String> =
            names.map(|name| format!("{folder}/{}", name.display())).collect();
        paths.retain(|path| path.ends_with(ending));
        paths.sort();
        paths
    };
    shlex::split(command).unwrap().into_iter().flat_map(expand).collect()
}

/// Whether `found` is `shown`, where `...` stands for any lines.
fn matches(shown: &[&str], found: &[&str]) -> bool {
    match shown.split_first() {
        None => found.is_empty(),
        Some((line, rest)) if line.trim() == "..." => {
            (0..=found.len()).any(|skipped| matches(rest, &found[skipped..]))
        }
        Some((line, rest)) => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_matches('\n').lines().map(str::trim_end).collect()
}

/// How many commands the page has, and what is untrue in it.
fn check(page: &str) -> (usize, Vec<String>) {
    let desk = Desk::new();
    desk.copy("scenarios", "scenarios");
    desk.copy("reports/baselines", "reports/baselines");
    let (mut commands, mut untrue) = (0, Vec::new());
    for (label, content) in blocks(page) {
        if let Some((_, name)) = label.split_once("file=") {
            desk.write(name, format!("{content}\n"));
        }
        let joined = format!("\n{}", content.replace("\\\n", " "));
        let mut exchanges = joined.split("\n$ ").skip(1).filter(|_| label == "console").peekable();
        while let Some(exchange) = exchanges.next() {
            let echoed = exchanges.next_if(|next| next.starts_with("echo $?\n"));
            let code = echoed.map_or("0", |echo| echo["echo $?".len()..].trim()).parse().ok();
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let words = words(command, &desk);
            let start = ["crtlab", "cargo run --release --"]
                .into_iter()
                .find(|start| command.starts_with(start));
            let args: Vec<&str> = words
                .iter()
                .skip(start.expect(command).split(' ').count())
                .map(String::as_str)
                .collect();
            let output = desk.run(&args);
            let (results, notes) = (&output.stdout, &output.stderr);
            // Notes may come before or after the results, and a page may leave out those of a success.
            let views = [format!("{results}{notes}"), format!("{notes}{results}"), results.clone()];
            let views = &views[..if output.code == Some(0) { 3 } else { 2 }];
            let shown = lines(shown);
            let shows_nothing = !shown.is_empty() && shown.iter().all(|line| line.trim() == "...");
            if shows_nothing
                || output.code != code
                || !views.iter().any(|view| matches(&shown, &lines(view)))
            {
                untrue.push(format!("$ {command}\n{}exit code {:?}", views[0], output.code));
            }
            commands += 1;
        }
    }
    (commands, untrue)
}

fn pages() -> Vec<(std::path::PathBuf, String)> {
    let docs = std::fs::read_dir(repo("docs")).unwrap().map(|entry| entry.unwrap().path());
    let paths = docs.filter(|path| path.is_file()).chain([repo("README.md").into()]);
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn the_commands_print_what_the_pages_show() {
    let (mut commands, mut report) = (0, String::new());
    for (path, page) in pages() {
        let (count, untrue) = check(&page);
        commands += count;
        untrue.iter().for_each(|output| {
            report += &format!("\n==== {} is untrue of:\n{output}", path.display())
        });
    }
    assert!(report.is_empty(), "{report}");
    assert!(commands > 20, "only {commands} commands were found");
}

#[test]
fn an_untrue_page_is_caught() {
    let page = |shown| format!("\n```console\n$ crtlab --version\n{shown}\n```\n");
    assert_eq!(check(&page(concat!("crtlab ", env!("CARGO_PKG_VERSION")))), (1, vec![]));
    assert_eq!(check(&page("...\ncrtlab 0.0.0")).1.len(), 1);
    assert_eq!(check(&page("...")).1.len(), 1);
    let refusal = "\n```console\n$ crtlab new zzz\nerror: there is no example `zzz`\n...\n";
    assert_eq!(check(&format!("{refusal}```\n")).1.len(), 1);
    assert_eq!(check(&format!("{refusal}$ echo $?\n2\n```\n")), (1, vec![]));
}

/// cmd passes single quotes on to the program.
#[test]
fn no_command_is_quoted_for_one_shell_only() {
    for (path, page) in pages() {
        let commands =
            page.lines().filter(|line| line.trim_start_matches("$ ").starts_with("crtlab "));
        commands.for_each(|line| assert!(!line.contains(" '"), "{}: {line}", path.display()));
    }
}

#[test]
fn links_between_pages_lead_somewhere() {
    for (path, page) in pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| !target.contains("://")) {
            assert!(path.with_file_name(target).exists(), "{} links to {target}", path.display());
        }
    }
}
