use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::{Place, Source};
use crate::table::{Examiner, Library, Table};

fn load<T: Table>(library: &Library, name: &str) -> Loaded<T> {
    library.built_in(built_in(name)).unwrap()
}

fn ours_only() -> Library {
    Library::new(&Source::folder(""), vec![], BUILT_IN.iter().collect())
}

/// With these files in its folder of tables.
fn with_files(files: &[(&str, &str)]) -> Library {
    let source = &Source::memory(files.iter().copied());
    Library::new(source, vec![".".into()], BUILT_IN.iter().collect())
}

fn redrawings() -> impl Iterator<Item = Library> {
    let library = ours_only();
    (0..100).map(move |draw| library.perturbed(1, draw))
}

#[test]
fn columns_and_rows_are_found_at_and_past_their_edges() {
    let table = load::<CombatTable>(&ours_only(), "crt-original").table;
    let columns = [32, 33, 99, 100, 9_999].map(|ratio| table.column(ratio));
    assert_eq!(columns, [None, Some(0), Some(2), Some(3), Some(7)]);
    assert_eq!(table.cell(2, 7)[0], Effect::Loss { percent: 25, risk: Risk::Certain });
    assert_eq!([table.cell(0, -50)[0], table.cell(7, 50)[1]], [Effect::Captured; 2]);
}

#[test]
fn a_large_force_is_looked_up_in_parts() {
    let table = load::<LossTable>(&ours_only(), "losses-original").table;
    // 20 SP lose 3, and 15 lose 2.
    assert_eq!([35, 40, 0].map(|strength| table.loss(strength, 15)), [5, 6, 0]);
    assert_eq!((table.has_column(12), table.has_column(0), table.loss(9, 0)), (false, true, 0));
}

#[test]
fn a_copy_in_any_form_is_still_the_stand_in() {
    let library = ours_only();
    let ours = load::<CombatTable>(&library, "crt-original").used;
    let inputs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/inputs");
    for file in
        ["semicolons-title-notes.csv", "two-columns-a-cell.csv", "on-its-side.tsv", "workbook.xlsx"]
    {
        let copy = library.named::<CombatTable>(&combat::KIND, file, &inputs, &Place::Nowhere);
        let copy = copy.unwrap_or_else(|error| panic!("{error}")).used;
        assert_eq!((&copy.hash, copy.stand_in, &*copy.origin), (&ours.hash, true, file));
    }
}

#[test]
fn an_edited_stand_in_is_one_still_and_each_edit_has_its_own_table() {
    let library = ours_only();
    for (result, percent) in [("5 5", 5), ("45 5", 45), ("5 5", 5)] {
        let (column, roll, place) = ("100%-149%".into(), Span::one(4), Place::Nowhere);
        let edits = [Edit { column, roll, result: result.into(), place }];
        let edited =
            library.edit(load(&library, "crt-new"), &edits, "edited", CombatTable::edit).unwrap();
        assert_eq!(edited.table.cell(3, 4)[0], Effect::Loss { percent, risk: Risk::None });
        assert!(edited.table.percentages().contains(&percent));
        assert_eq!((&*edited.used.origin, edited.used.stand_in), ("built-in, edited", true));
    }
}

#[test]
fn redrawn_combat_tables_keep_to_the_bounds_and_to_what_is_known() {
    let names = ["crt-original", "crt-new"];
    let tables = |library: &Library| names.map(|name| load::<CombatTable>(library, name));
    let [ours, ours_new] = tables(&ours_only());
    let mut hashes = std::collections::HashSet::new();
    for library in redrawings() {
        let [original, new] = tables(&library);
        hashes.insert(original.used.hash);
        assert_eq!(original.table.cell(2, 7)[0].to_string(), "25L");
        for (column, side) in (0..8).flat_map(|column| [(column, 0), (column, 1)]) {
            let at = |table: &CombatTable, roll| table.cell(column, roll)[side];
            let risk =
                |table: &CombatTable| (-2..=9).map(|r| at(table, r).faces_at_risk()).sum::<i64>();
            assert_eq!(risk(&original.table), risk(&ours.table));
            for roll in -2..=9 {
                let percent = at(&original.table, roll).severity();
                assert!((percent - at(&ours.table, roll).severity()).abs() <= 5);
                assert_eq!(percent, at(&new.table, roll).severity());
                let faces = [&new, &ours_new].map(|new| at(&new.table, roll).faces_at_risk());
                assert!((faces[0] - faces[1]).abs() <= 1);
                let next = at(&original.table, roll + 1).severity();
                let beside_known = (column, side) == (2, 0) && (6..=7).contains(&roll);
                assert!(beside_known || if side == 0 { next <= percent } else { next >= percent });
            }
        }
    }
    assert!(hashes.len() > 90, "{} different tables", hashes.len());
}

#[test]
fn redrawn_loss_and_siege_tables_keep_to_what_is_known() {
    let mut breach_rolls = std::collections::BTreeSet::new();
    for library in redrawings() {
        let [original, new] =
            ["losses-original", "losses-new"].map(|n| load::<LossTable>(&library, n).table);
        assert_eq!((original.loss(35, 15), new.loss(1, 15)), (5, 1));
        for table in [original, new] {
            for (strength, percent) in (1..20).flat_map(|s| (1..20).map(move |p| (s, 5 * p))) {
                let loss = table.loss(strength, percent);
                assert!((100 * loss - strength * percent).abs() < 100);
                assert!(
                    loss <= table
                        .loss(strength + 1, percent)
                        .min(table.loss(strength, percent + 5))
                );
            }
        }
        let siege = load::<SiegeTable>(&library, "siege").table;
        breach_rolls.extend((1..=6).find(|&roll| siege.cell(roll).breach));
    }
    assert_eq!(Vec::from_iter(breach_rolls), [4, 5, 6]);
}

#[test]
fn an_owners_tables_are_never_redrawn_and_his_leaders_add_to_ours() {
    let library = with_files(&[
        ("Siege.CSV", "roll,result\n1-3,D\n4+,B A1\n"),
        ("crt-new.csv", built_in("crt-new").csv),
        ("leaders.tsv", "Rank\tLeader\tDefence\tNation\n3\tKeith\t2\tPrussia\n"),
    ]);
    let redrawn = library.perturbed(1, 0);
    let siege = load::<SiegeTable>(&redrawn, "siege");
    assert_eq!([3, 4, 9].map(|roll| siege.table.cell(roll).to_string()), ["D", "B A1", "B A1"]);
    assert!(!siege.used.stand_in);
    let copies =
        [&library, &redrawn].map(|library| load::<CombatTable>(library, "crt-new").used.hash);
    assert_ne!(copies[0], copies[1]);
    let roster = load::<Roster>(&library, "leaders").table;
    assert_eq!(roster.names(), ["daun", "frederick", "keith", "soubise"]);
    let keith = roster.get("keith").unwrap();
    assert_eq!((keith.rank, keith.attack, keith.defense), (Some(3), 0, 2));
}

#[test]
fn a_copy_in_another_shape_is_redrawn_as_the_stand_in_is() {
    let combat = built_in("crt-original").csv;
    let last = combat.lines().last().unwrap().replacen('9', "10", 1);
    let copies = with_files(&[
        ("siege.csv", "roll,result\n1 or less,D\n2-4,-\n5+,B\n"),
        ("crt-original.csv", &format!("{combat}{last}\n")),
    ]);
    let read = |library: Library| {
        let siege = load::<SiegeTable>(&library, "siege").table;
        let combat = load::<CombatTable>(&library, "crt-original").table;
        let row = |roll| (0..8).map(|column| combat.cell(column, roll)).collect::<Vec<_>>();
        (-3..=11).map(|roll| (siege.cell(roll), row(roll))).collect::<Vec<_>>()
    };
    for (draw, ours) in (0..20).zip(redrawings()) {
        assert_eq!(read(copies.perturbed(1, draw)), read(ours));
    }
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_slips_in_a_table_panic_its_reader_or_its_checks(
        which in 0..BUILT_IN.len(),
        slips in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..4usize, "[-0-9LPBDAG(),+<%/.é \n]{0,3}|[0-9]{4,20}"), 1..4),
    ) {
        let table = &BUILT_IN[which];
        let mut text: Vec<char> = table.csv.chars().collect();
        for (at, length, typed) in slips {
            let at = at.index(text.len());
            text.splice(at..(at + length).min(text.len()), typed.chars());
        }
        let library = with_files(&[(&format!("{}.csv", table.name), &String::from_iter(text))]);

        match (Examiner { library: &library,  kind: None }).built_in(table).outcome {
            Ok((_, loaded)) => drop((loaded.table.lint(&|name| library.other(name)), loaded.table.summaries(0))),
            Err(error) => prop_assert!(error.to_string().contains(table.name)),
        }
    }
}
