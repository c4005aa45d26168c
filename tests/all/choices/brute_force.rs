//! Small generated games, against every policy that their players could follow.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::written::assert_means;

/// A token moves among places, from 1; at 0 the game is over. The owner of its place picks one of two
/// moves, and a d3 then gives the next place and some points. Red wants what blue does not.
struct Game {
    /// For each place: whether it is blue's, and its moves.
    places: Vec<(bool, [Move; 2])>,
    /// If there is a limit on moves, red may also stop after any.
    moves: Option<u32>,
    /// Red wants the chance of at least so many points, and not the points themselves.
    target: Option<i64>,
}

/// For each face, the next place and the points.
type Move = [(usize, i64); 3];

/// The place, the moves made, the points if they matter, and whether red is about to say if he stops.
type Position = (usize, u32, i64, bool);

/// A chance, some points, and the next position unless the game is over.
type Way = (f64, f64, Option<Position>);

impl Game {
    fn random(random: &mut Xoshiro256PlusPlus) -> Game {
        let moves = random.random_bool(0.6).then(|| random.random_range(2..=3));
        let count = random.random_range(2..=if moves.is_some() { 3 } else { 5 });
        let (target, has_blue) = (moves.and(random.random_bool(0.4).then_some(1)), random.random());
        let place = |_| {
            let mut moves = [(); 2].map(|()| {
                [(); 3].map(|()| (random.random_range(0..=count), random.random_range(-2..=2)))
            });
            // So that any play ends.
            moves.iter_mut().for_each(|faces| faces[0].0 = 0);
            (has_blue && random.random(), moves)
        };
        Game { places: (0..count).map(place).collect(), moves, target }
    }

    fn ways(&self, (place, made, points, may_stop): Position, option: usize) -> Vec<Way> {
        let end = |points: i64| self.target.map_or(0.0, |least| f64::from(points >= least));
        if may_stop {
            return vec![
                [(1.0, 0.0, Some((place, made, points, false))), (1.0, end(points), None)][option],
            ];
        }
        let way = |(next, more): (usize, i64)| {
            let (points, gain) = if self.target.is_some() { (points + more, 0) } else { (0, more) };
            let made = made + u32::from(self.moves.is_some());
            match next == 0 || Some(made) == self.moves {
                true => (1.0 / 3.0, gain as f64 + end(points), None),
                false => (1.0 / 3.0, gain as f64, Some((next, made, points, self.moves.is_some()))),
            }
        };
        self.places[place - 1].1[option].map(way).into()
    }

    /// The most that red can be sure of. `None` if there are too many policies to try.
    fn value(&self) -> Option<f64> {
        let (mut all, mut ways) = (vec![(1, 0, 0, false)], Vec::new());
        while let Some(&position) = all.get(ways.len()) {
            let mut index = |next: Position| {
                all.extend((!all.contains(&next)).then_some(next));
                all.iter().position(|&own| own == next).unwrap()
            };
            ways.push([0, 1].map(|option| {
                let own = self.ways(position, option).into_iter();
                own.map(|(chance, gain, next)| (chance, gain, next.map(&mut index)))
                    .collect::<Vec<_>>()
            }));
        }
        (all.len() <= 12).then_some(())?;
        let is_blues = |at: &usize| !all[*at].3 && self.places[all[*at].0 - 1].0;
        let blues: usize = (0..all.len()).filter(is_blues).map(|at| 1 << at).sum();
        let mut worst = BTreeMap::new();
        for policy in 0..1_usize << all.len() {
            let mut values = vec![0.0; all.len()];
            // At least a third of the chance ends with each move.
            for _ in 0..if self.moves.is_some() { 6 } else { 100 } {
                for at in 0..all.len() {
                    let each = ways[at][policy >> at & 1].iter();
                    values[at] = each
                        .map(|&(chance, gain, next)| {
                            chance * (gain + next.map_or(0.0, |to| values[to]))
                        })
                        .sum();
                }
            }
            let least = worst.entry(policy & !blues).or_insert(f64::MAX);
            *least = values[0].min(*least);
        }
        worst.into_values().reduce(f64::max)
    }

    /// A move's next places and points, as two lists.
    fn lists(faces: &Move) -> [String; 2] {
        [format!("{:?}", faces.map(|own| own.0)), format!("{:?}", faces.map(|own| own.1))]
    }

    fn rules(&self) -> String {
        let mut text = String::from(
            "force has place = 1, points = 0\n\
             rule go(red, places, points)\nlet face = d3\nred.place = places[face]\nred.points += points[face]\nend\n\
             step move(red: force, places: list, points: list)\ngo(red, places, points)\nend\n\
             step play(red: force, blue: force)\nlet made = 0\nrepeat until red.place = 0\nlet from = red.place\n",
        );
        for (place, (is_blues, moves)) in (1..).zip(&self.places) {
            let [left, right] = moves.each_ref().map(|own| Game::lists(own).join(", "));
            let who = if *is_blues { "blue" } else { "red" };
            text += &format!(
                "if from = {place}\n{who} chooses way in [left, right]\nif way = left then go(red, {left}) else go(red, {right})\nend\n"
            );
        }
        text.extend(self.moves.map(|most| {
            format!("made += 1\nif made = {most} or red.place = 0 then stop\nred chooses stops in [no, yes]\nif stops then stop\n")
        }));
        text + "end\nend"
    }

    /// The same game by the scenario's own steps, if it has a limit.
    fn steps(&self) -> Option<String> {
        let mut step = "{ do = 'move', red = 'red', places = [0], points = [0] }".to_owned();
        for (at, (is_blues, moves)) in self.places.iter().enumerate() {
            let [left, right] = moves.each_ref().map(Game::lists).map(|[places, points]| {
                format!("[{{ do = 'move', red = 'red', places = {places}, points = {points} }}]")
            });
            let who = if *is_blues { "blue" } else { "red" };
            let choice = format!(
                "{{ do = 'choose', by = '{who}', options = {{ left = {left}, right = {right} }} }}"
            );
            step = format!(
                "{{ do = 'if', when = 'red.place = {}', then = [{choice}], else = [{step}] }}",
                at + 1
            );
        }
        Some(format!(
            "{{ do = 'repeat', times = {}, until = 'red.place = 0', stop = 'red', steps = [{step}] }}",
            self.moves?
        ))
    }
}

#[test]
fn best_play_is_the_best_of_all_policies() {
    let (mut random, mut tried) = (Xoshiro256PlusPlus::seed_from_u64(1757), [0; 3]);
    for _ in 0..120 {
        let game = Game::random(&mut random);
        let Some(value) = game.value() else { continue };
        let goal =
            game.target.map_or("red.points".into(), |least| format!("(red.points >= {least})"));
        for steps in ["{ do = 'play', red = 'red', blue = 'blue' }".to_owned()]
            .into_iter()
            .chain(game.steps())
        {
            let scenario = format!(
                "game = 'g.rules'\nforces = {{ red = {{}}, blue = {{}} }}\nsteps = [{steps}]\n\
                 goals = {{ red = '{goal}', blue = '-{goal}' }}"
            );
            assert_means(&scenario, &[("g.rules", &game.rules())], 1e-11, &[("goals.red", value)]);
        }
        tried[usize::from(game.moves.is_some()) + usize::from(game.target.is_some())] += 1;
    }
    assert!(tried.iter().all(|&count| count >= 15), "{tried:?}");
}
