//! Tests of the product as its users meet it. They share one binary, since each links polars.

mod support;

mod aid;
mod bataille;
mod bataille_tables;
#[cfg(unix)]
mod browser;
mod bundled;
mod cases;
mod check;
mod check_files;
mod choices;
#[cfg(unix)]
mod chromium;
mod copies;
mod crt;
mod faults;
mod files;
mod findings;
mod format_1;
mod help;
mod invalid;
mod layers;
mod library;
mod limits;
mod manual;
mod method;
mod nothing_lost;
mod odds;
mod output;
mod page;
mod perturb;
mod precision;
mod reading;
mod replay;
mod rules;
mod serve;
mod statistics;
mod sweeps;
mod switches;
mod tables;
mod tables_as_saved;
mod tables_in_runs;
mod tune;
mod why;
mod windows;
mod written;
