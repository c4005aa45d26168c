//! From the engine's best play to advice: positions as a player sees them, rules of thumb and charts,
//! and the first choice played each way.

mod chart;
mod first;
mod positions;
mod thumb;

use crate::engine::Control;
use crate::engine::best::{Refusal, Solution};
use crate::model::{
    BestPlay, DecisionId, Error, Fault, FaultKind, Gain, Goal, Plan, counted, limits,
};
use crate::scenario::Scenario;

/// `plan` has all of its metrics, and follows the `solution`. `None` if no choice can come up.
pub fn advise(
    scenario: &Scenario,
    plan: &Plan,
    solution: &Solution,
    control: Control,
) -> Result<Option<BestPlay>, Error> {
    let mut decisions: Vec<DecisionId> = Vec::new();
    for answer in solution.sites.iter().flat_map(|site| &site.answers) {
        decisions.extend((!decisions.contains(&answer.decision)).then_some(answer.decision));
    }
    let (cases, tables) = (scenario.cases.count(), scenario.variants.len() * decisions.len());
    let policy = |&decision: &DecisionId| {
        let mut policy = positions::policy(plan, solution, decision);
        policy.thumb = thumb::find(&policy);
        policy.chart =
            (cases == 1 && policy.thumb.is_none()).then(|| chart::draw(&policy)).flatten();
        let room = (limits::POLICY_ROWS / (cases * tables)).max(1);
        policy.left_out = policy.positions.len().saturating_sub(room);
        policy.positions.truncate(room);
        policy.positions.shrink_to_fit();
        policy
    };
    let gain = |&(goal, best, fixed): &(usize, _, _)| {
        let Goal { player, is_chance, .. } = plan.goals[goal].clone();
        Gain { player, is_chance, best, fixed }
    };
    let first = solution.first.as_ref().filter(|_| cases == 1).map(|own| {
        let choice = decisions.iter().position(|&known| known == own.decision);
        first::weigh(plan, solution, own, choice.expect("it comes up"), scenario.seed, control)
    });
    let (choices, gains) =
        (decisions.iter().map(policy).collect(), solution.means.iter().map(gain).collect());
    Ok(Some(BestPlay { choices, gains, first: first.transpose()? })
        .filter(|_| !decisions.is_empty()))
}

/// Why no best play was found under `variant`.
pub fn refusal(scenario: &Scenario, plan: &Plan, variant: &str, why: Refusal) -> Error {
    let fault = match why {
        Refusal::Stopped => return Error::stopped(),
        Refusal::Overflow(fault) => fault,
        Refusal::NoGoal(decision) => plan.decisions[decision.0].without_goal(),
        Refusal::Endless(step) => {
            let step = &plan.program.steps[step];
            let cause = format!(
                "under `{variant}` there is no best play in the step `{step}`: a loop there can go on for \
                 ever, and a player gains by that, or each keeps undoing the other's plan"
            );
            let cure = "give the loop a most, as `repeat 20 times`; or let each pass cost something in the goal";
            Fault::new(scenario.step_place(step), cause, cure)
        }
        Refusal::TooLarge(positions) => {
            let how = positions.map_or("it would take too long".into(), |count| {
                format!("memory runs out at {}", counted(count, "position"))
            });
            let cause =
                format!("the scenario is too large to find its best play: under `{variant}` {how}");
            let cure = "sampling needs that too, so make the loops, forces or decks smaller, leave out steps that \
                        follow the last choice, or put this choice back to a fixed rule";
            Fault::new(plan.decisions[0].place.clone(), cause, cure).of(FaultKind::TooLarge)
        }
    };
    fault.into()
}
