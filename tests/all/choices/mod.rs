//! Choices that are left to the players' goals.

mod advice;
mod brute_force;
mod games;
mod language;
mod mistakes;

/// Red attacks blue on one column. A 1 or a 2 costs him a point, a 3 does nothing, and the rest cost blue one.
const TABLE: &str = "roll,1:1\n1,1/-\n2,1/-\n3,-/-\n4,-/1\n5,-/1\n6,-/1\n";

const RAID: &str = r#"
game = "crt"
method = "exact"
rules.mine = { table = "t.csv" }
forces = { red.strength = 4, blue.strength = 3 }
goals.red = "red.strength + 2 * (blue.strength = 0)"

[[steps]]
do = "choose"
id = "plan"
by = "red"
options.attack = [
    { do = "repeat", id = "raid", times = 7, stop = "red", steps = [{ do = "battle", attacker = "red", defender = "blue" }] },
]
options.wait = []
"#;

/// The mean of red's goal in [`RAID`], where the prize is as given, if he attacks now with so many attacks left.
fn raid(red: u32, blue: u32, attacks: u32, prize: f64, may_stop: bool) -> f64 {
    let after = |red: u32, blue: u32| {
        let now = f64::from(red) + if blue == 0 { prize } else { 0.0 };
        if red == 0 || blue == 0 || attacks == 1 {
            return now;
        }
        let later = raid(red, blue, attacks - 1, prize, may_stop);
        if may_stop { later.max(now) } else { later }
    };
    after(red - 1, blue) / 3.0 + after(red, blue) / 6.0 + after(red, blue - 1) / 2.0
}
