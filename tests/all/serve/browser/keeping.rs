//! No edit is lost, and no file is overwritten unasked.

use super::{CTRL, Page};
use crate::serve::{DUEL, ELIMINATED, Server, assert_near, duel, mean};

#[test]
fn edits_outlast_a_reload_and_a_stopped_server() {
    let desk = duel();
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "duel.toml") else { return };
    page.cell(1, 2);
    page.write("DE\nDE");
    page.0.reload();
    page.results("from 50.0% to 83.3%");

    let port = server.port;
    drop(server);
    page.cell(3, 2);
    page.write("DE\n");
    page.until("document.querySelector('.banner').innerText.includes('has stopped')");
    assert_eq!(page.grid()[2], "3 - DE");
    let server = Server::on(&desk, port);
    page.visit(&server, "");
    page.click(".files a", "Duel");
    page.results("from 50.0% to ");
    assert_eq!(desk.read("work/duel.toml"), DUEL);
    page.save();
    assert_near(mean(&desk, "duel.toml", "mine", ELIMINATED), 1.0);
}

#[test]
fn unsaved_work_waits_in_the_folder_for_another_port_until_it_is_saved() {
    let desk = duel();
    let (first, second) = (Server::start(&desk), Server::start(&desk));
    let Some(mut page) = Page::at(&first, "duel.toml") else { return };
    let wait = |page: &mut Page, is_kept: bool| {
        let is_so = || {
            desk.path("work/.crtlab-unsaved")
                .read_dir()
                .is_ok_and(|mut all| all.any(|own| own.unwrap().path().is_file()))
                == is_kept
        };
        assert!((0..1200).any(|_| {
            page.0.eval("new Promise((done) => setTimeout(done, 50))").is_null() && is_so()
        }));
    };
    page.cell(1, 2);
    page.write("DE\n");
    wait(&mut page, true);
    page.visit(&second, "duel.toml");
    page.results("from 50.0% to 66.7%");
    page.save();
    wait(&mut page, false);
}

#[test]
fn a_file_changed_elsewhere_is_followed_or_else_asked_about() {
    let desk = duel();
    let server = Server::start(&desk);
    let Some(mut page) = Page::at(&server, "duel.toml") else { return };
    let theirs = |title: &str| DUEL.replace("Duel", title);
    desk.write("work/duel.toml", theirs("Second"));
    page.0.eval("dispatchEvent(new Event('focus'))");
    page.until("document.querySelector('h1').textContent == 'Second'");

    page.cell(1, 2);
    page.write("DE\n");
    page.rest();
    desk.write("work/duel.toml", theirs("Third"));
    page.0.reload();
    page.rest();
    page.key("s", CTRL);
    page.press("Take the folder's");
    page.until("document.querySelector('h1').textContent == 'Third'");
    page.press("Undo");
    page.until("document.querySelector('h1').textContent == 'Second'");

    desk.write("work/duel.toml", theirs("Fourth"));
    page.key("s", CTRL);
    page.click("dialog button", "Cancel");
    page.key("s", CTRL);
    page.press("Save mine as");
    page.fill("#new-name", "my copy\n");
    page.until("document.querySelector('.name p').textContent == 'my-copy.toml · saved'");
    assert_eq!(desk.read("work/duel.toml"), theirs("Fourth"));
    assert_near(mean(&desk, "my-copy.toml", "mine", ELIMINATED), 4.0 / 6.0);

    page.cell(2, 2);
    page.write("DE\n");
    page.rest();
    desk.write("work/my-copy.toml", theirs("Fifth"));
    page.key("s", CTRL);
    page.press("Overwrite with mine");
    page.until("document.querySelector('#state').textContent == 'saved'");
    assert_near(mean(&desk, "my-copy.toml", "mine", ELIMINATED), 5.0 / 6.0);
    page.assert_sound(&server);
}
