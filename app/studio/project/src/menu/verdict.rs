//! Says what a comparison of two menus shows.

use tapsight_data::card::Card;

/// Compares the expected times of menus A and B in words. `in_evidence` is whether the model's data
/// from real people covers both kinds of menu.
pub fn verdict([a_ms, b_ms]: [f32; 2], card: &Card, in_evidence: bool) -> String {
    let faster = if b_ms < a_ms { "B" } else { "A" };
    let percent = 100.0 * (1.0 - a_ms.min(b_ms) / a_ms.max(b_ms));
    // The smallest difference that the model can resolve, in percent. It is half the width of the
    // interval in which held-out people's means fell.
    let Some(resolution) = card
        .spread
        .map(|spread| 100.0 * (1.0 - (spread.mean[0] / spread.mean[1]).sqrt()))
    else {
        return format!(
            "With your usage, the menus differ by {percent:.0}%. This model has no measured \
             error, so it cannot say whether that is real."
        );
    };
    match () {
        _ if percent < resolution => format!(
            "Too close to call: with your usage, the difference of {percent:.1}% is smaller than \
             the model can resolve, which is about {resolution:.1}%. A study can settle it."
        ),
        _ if in_evidence => {
            format!(
                "{faster} is faster with your usage, by {percent:.0}%. The model resolves about \
                 {resolution:.0}%."
            )
        }
        _ => format!(
            "{faster} comes out {percent:.0}% faster with your usage, but that is an \
             extrapolation. Run a study before you rely on it."
        ),
    }
}
