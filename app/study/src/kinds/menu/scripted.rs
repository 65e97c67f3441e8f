//! Detects sessions whose taps seem to come from a script rather than a person.

use super::trial_row::TrialRow;
use crate::session::flags::{Flag, Flags};

/// Fewer trials than this cannot show a script's regularity.
const FEWEST_TRIALS: usize = 8;

/// Flags a session whose taps are more regular than a person's: at least 90% of them land within a
/// pixel of an item's centre, or the standard deviation of the times is under 5% of their mean.
pub(super) fn notice_script(trials: &[TrialRow], flags: &mut Flags) {
    let times_ms: Vec<f64> = trials.iter().filter_map(TrialRow::time_ms).collect();
    if times_ms.len() < FEWEST_TRIALS {
        return;
    }
    let count = times_ms.len() as f64;
    let mean = times_ms.iter().sum::<f64>() / count;
    let deviation = (times_ms
        .iter()
        .map(|time| (time - mean).powi(2))
        .sum::<f64>()
        / count)
        .sqrt();
    let off_centre = |row: &TrialRow| {
        let selection = row.selection?;
        let first = row.visits[0].first_item?;
        let at = selection.contact?.at;
        Some(
            (at.x - first.centre().x)
                .hypot(at.y - first.centre().y - selection.item as f32 * first.height),
        )
    };
    let centred = trials
        .iter()
        .filter_map(off_centre)
        .filter(|&px| px <= 1.0)
        .count();
    let signs = [
        (centred as f64 >= 0.9 * count)
            .then(|| format!("{centred} of {count} taps hit the exact centre of the item")),
        (deviation < 0.05 * mean)
            .then(|| format!("the pace is constant ({mean:.0} ms, SD {deviation:.0})")),
    ];
    let signs: Vec<String> = signs.into_iter().flatten().collect();
    if !signs.is_empty() {
        flags.raise(Flag::Scripted, signs.join(", and "));
    }
}
