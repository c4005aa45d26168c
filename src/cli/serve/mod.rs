//! `crtlab serve`

mod guard;
mod job;
mod routes;

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use super::console::{self, Exit};
use super::flags::default_tables;
use crate::games::GAMES;
use crate::model::{Error, Fault, FaultKind, Place, Source, hex};
use crate::store;
use crate::workbench::Workbench;
use guard::Guard;

/// A browser keeps unsaved work for each port apart, so it helps to have the same one again.
const USUAL_PORT: u16 = 17570;

/// Open the workbench in your browser: change a cell, and see what it does
#[derive(clap::Args)]
#[command(after_help = "Example:\n  crtlab serve\n  crtlab serve my-game --port 8080 --no-open")]
pub struct Args {
    /// Where scenarios and tables are read and saved; nothing outside it is [default: the current folder]
    folder: Option<PathBuf>,

    /// The port to listen on, for this computer only; 0 takes any [default: 17570, or any if that is taken]
    #[arg(long, value_name = "N")]
    port: Option<u16>,

    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args) -> Result<Exit, Error> {
    let given = args.folder.clone().unwrap_or_else(|| ".".into());
    let unread = |error| {
        let cause = format!("cannot open the folder: {error}");
        Fault::new(Place::file(&given), cause, "name a folder that exists, and not a file")
            .of(FaultKind::Unreadable)
    };
    let (source, folder) =
        (Source::inside(&given).map_err(unread)?, std::path::absolute(&given).map_err(unread)?);
    let name = folder.components().collect::<PathBuf>().display().to_string();
    let workbench = Workbench::new(
        &GAMES,
        source,
        name.clone(),
        Box::new(move |files| store::replace_all(&folder, files)),
    );

    let failed = |error: io::Error| {
        Fault::general(
            format!("cannot serve the workbench: {error}"),
            "choose another --port, or leave it out",
        )
    };
    let listener = listen(args.port).map_err(failed)?;
    let guard = Guard {
        port: listener.local_addr().map_err(failed)?.port(),
        token: token().map_err(failed)?,
    };
    let address = guard.address();
    console::print(&format!("{address}\n"))?;
    console::note(format_args!("The workbench for {name} is at that address. Ctrl-C stops it."));
    if default_tables().is_some() {
        let cause = "the workbench does not read CRTLAB_TABLES, so its figures may differ from the command line's";
        console::warn(&[Fault::general(
            cause,
            "copy those tables into its folder, and name them as the scenario's `tables`",
        )]);
    }
    if !args.no_open
        && let Err(error) = open::that_detached(&address)
    {
        console::warn(&[Fault::general(
            format!("cannot open a browser: {error}"),
            "paste the address into one",
        )]);
    }
    routes::serve(listener, workbench, guard).map_err(failed)?;
    Ok(Exit::Done)
}

fn listen(port: Option<u16>) -> io::Result<TcpListener> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)
}

fn token() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(hex(&bytes))
}
