//! Any bytes as a table of each kind, or as a sheet of a workbook.

#![no_main]

use std::io::{Cursor, Write};

use crtlab::{Options, Scenario, Source};

const FREDERICK: &str = r#"steps = [{ do = "end-turn" }]"#;
const CRT: &str = r#"game = "crt"
    forces = { red.strength = 9, blue.strength = 4 }
    steps = [{ do = "battle", attacker = "red", defender = "blue" }]"#;
const BATAILLE: &str = r#"game = "bataille"
    commanders.ney.rating = 2
    steps = [{ do = "initiative", commander = "ney" }]"#;

/// A scenario, and its switch that names the table. An input's length picks one.
const READERS: [(&str, &str); 11] = [
    (CRT, "table"),
    (CRT, "table"),
    (CRT, "table"),
    (FREDERICK, "combat_table"),
    (FREDERICK, "loss_table"),
    (FREDERICK, "siege_table"),
    (BATAILLE, "morale_table"),
    (BATAILLE, "acceptance_table"),
    (BATAILLE, "stoppage_table"),
    (BATAILLE, "initiative_table"),
    (BATAILLE, "odds_table"),
];

const BOOK: &str = r#"<workbook xmlns:r="r"><sheets><sheet name="a" r:id="1"/></sheets>
    <calcPr fullCalcOnLoad="1"/></workbook>"#;
const LINKS: &str =
    r#"<Relationships><Relationship Id="1" Type="/worksheet" Target="s.xml"/></Relationships>"#;
const ROOT: &str = r#"<Relationships><Relationship Id="1" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument" Target="xl/workbook.xml"/></Relationships>"#;

/// A changed byte only breaks an archive's checksum, so a sheet's XML is packed here.
fn packed(bytes: &[u8]) -> Vec<u8> {
    let parts: &[(&str, &[u8])] = match bytes {
        [b'<', b'w', ..] => &[
            ("_rels/.rels", ROOT.as_bytes()),
            ("xl/workbook.xml", BOOK.as_bytes()),
            ("xl/_rels/workbook.xml.rels", LINKS.as_bytes()),
            ("xl/s.xml", bytes),
        ],
        [b'<', b'o', ..] => &[
            ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
            ("META-INF/manifest.xml", b"<manifest/>"),
            ("content.xml", bytes),
        ],
        _ => return bytes.to_vec(),
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let stored =
        zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in parts {
        zip.start_file(*name, stored).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (scenario, switch) = READERS[bytes.len() % READERS.len()];
    let text = format!("{scenario}\nvariants = [\"mine\"]\nrules.mine.{switch} = \"t.csv\"");
    let source = Source::memory([("s.toml", text.into_bytes()), ("t.csv", packed(bytes))]);
    if let Err(error) = Scenario::read(&source, "s.toml", &Options::default()) {
        assert!(error.to_string().starts_with("error: "));
    }
});
