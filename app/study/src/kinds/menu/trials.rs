//! Derives a menu study's trials, with their times and flags, from a session's log.

use tapsight_data::sequence::lapse_limit_ms;

use super::plan::MenuPlan;
use super::trial_row::TrialRow;
use super::visits::row;
use crate::session::event::round_ms;
use crate::session::flags::Flag;
use crate::session::history::{Attempt, History};

/// Returns every trial except the practice trials, in the order planned.
pub(super) fn trials(plan: &MenuPlan, history: &History) -> Vec<TrialRow> {
    // A trial keeps its planned number even if earlier trials are missing. Each repeated trial adds
    // one to the numbers after it.
    let mut counts = vec![0; plan.menus.len()];
    let planned_numbers: Vec<usize> = (history.plan.steps.iter())
        .map(|step| match step.trial() {
            Some(trial) => {
                counts[trial.menu] += 1;
                counts[trial.menu]
            }
            None => 0,
        })
        .collect();
    let mut repeats = vec![0; counts.len()];
    let mut rows = Vec::new();
    // The previous trial's attempt, and the time at which that trial ended.
    let mut previous: Option<(&Attempt, f64)> = None;
    for (step, attempt) in history.counted() {
        let Some(planned) = step.trial() else {
            continue;
        };
        let Some(mut row) =
            row(planned, &plan.menus[planned.menu], attempt).filter(|_| !planned.is_practice())
        else {
            continue;
        };
        if let Some((earlier, end_ms)) = previous {
            // A page's clock stops while the device sleeps, and restarts from zero after a reload.
            // The wall clock tells how much time the page's clock has missed.
            let unseen_ms = attempt
                .wall_ms_at(row.start_ms)
                .zip(earlier.wall_ms_at(end_ms))
                .map(|(now, then)| now - then);
            let unseen_ms = if earlier.load == attempt.load {
                Some(unseen_ms.unwrap_or(0.0).max(0.0))
            } else {
                unseen_ms
            };
            let gap_ms = unseen_ms.map(|unseen_ms| round_ms(unseen_ms + row.start_ms - end_ms));
            // Two devices' clocks may disagree by more than the gap, which is then unknown.
            row.gap_ms = gap_ms.filter(|gap_ms| (0.0..f64::INFINITY).contains(gap_ms));
            if earlier.load != attempt.load {
                row.flags.raise(
                    Flag::Resumed,
                    "the first trial after the page was loaded again",
                );
            }
            if earlier.step == attempt.step {
                repeats[planned.menu] += 1;
                row.flags
                    .raise(Flag::Repeated, "it repeats a wrong selection");
            }
        }
        row.number = planned_numbers[attempt.step] + repeats[planned.menu];
        previous = Some((attempt, row.end_ms().unwrap_or(row.start_ms)));
        rows.push(row);
    }
    rows.chunk_by_mut(|a, b| a.planned.menu == b.planned.menu)
        .for_each(flag_lapses);
    rows
}

/// Flags the trials on one menu that took so long that the person was probably distracted. A
/// task of a tree test may take any time.
fn flag_lapses(sequence: &mut [TrialRow]) {
    let limit_ms = lapse_limit_ms(sequence.iter().filter_map(TrialRow::time_ms).collect());
    for row in sequence
        .iter_mut()
        .filter(|row| row.planned.task.is_none() && row.time_ms() > Some(limit_ms))
    {
        row.flags.raise(
            Flag::Lapse,
            format!("the selection took over {:.0} s", limit_ms / 1000.0),
        );
    }
}
