//! The measured gaze of an opened recording, beside its prediction.

use std::sync::Arc;

use leptos::prelude::*;
use tapsight_data::group::Group;
use tapsight_data::recording::Recording;
use tapsight_data::tracks::Fixation;
use tapsight_protocol::Map;

use crate::ui::controls::{help, table};
use crate::ui::counted;
use crate::ui::screen::Frame;

/// Of more fixations than this, an evenly spaced selection is drawn.
const MOST_DRAWN: usize = 3000;
/// A fixation of this length is drawn one degree wide.
const USUAL_MS: f64 = 250.0;

/// The share of the time spent looking at the screen that fell on each group, by `group as usize`.
fn dwell_shares(recording: &Recording, on_screen: &[Fixation]) -> [f64; Group::ALL.len()] {
    let total_ms: f64 = on_screen.iter().map(|fixation| fixation.duration_ms).sum();
    let mut shares = [0.0; Group::ALL.len()];
    for fixation in on_screen {
        let under = recording
            .boxes_at(fixation.start_ms)
            .filter(|shown| shown.area.contains(fixation.at));
        if let Some(smallest) =
            under.min_by(|a, b| a.area.square_px().total_cmp(&b.area.square_px()))
        {
            shares[smallest.group as usize] += fixation.duration_ms / total_ms.max(1.0);
        }
    }
    shares
}

/// The recording's fixations on `boxes`, and a table of dwell. It is empty if there are no fixations.
pub(super) fn view(
    recording: &Recording,
    predicted: RwSignal<Option<Arc<Map>>>,
    boxes: impl Fn(Frame) -> AnyView,
) -> AnyView {
    let screen = recording.screen;
    let on_screen = Vec::from_iter(
        recording
            .fixations
            .iter()
            .copied()
            .filter(|fixation| screen.area().contains(fixation.at)),
    );
    if on_screen.is_empty() {
        return ().into_any();
    }
    let circle = |Fixation {
                      duration_ms, at, ..
                  }: &Fixation| {
        let radius =
            f64::from(screen.px_per_degree) / 2.0 * (duration_ms / USUAL_MS).sqrt().min(3.0);
        format!("<circle cx='{}' cy='{}' r='{radius:.1}'/>", at.x, at.y)
    };
    let circles = String::from_iter(
        on_screen
            .iter()
            .step_by(on_screen.len().div_ceil(MOST_DRAWN))
            .map(circle),
    );
    let frame = Frame::new([screen.width, screen.height].into());
    let fixations = view! {
        <svg
            class="canvas fixations"
            viewBox=format!("0 0 {} {}", screen.width, screen.height)
            role="img"
            aria-label="Measured gaze"
            inner_html=circles
        ></svg>
    };
    let measured = dwell_shares(recording, &on_screen);
    let shares = move || {
        let row = |&(group, share): &(Group, f32)| {
            vec![
                group.title().into(),
                format!("{:.1}%", 100.0 * measured[group as usize]),
                format!("{:.1}%", 100.0 * share),
            ]
        };
        predicted
            .get()
            .filter(|map| !map.shares.is_empty())
            .map(|map| {
                table(
                    &["Group", "#Measured dwell", "#Predicted"],
                    map.shares.iter().map(row),
                )
            })
    };
    view! {
        <div class="stack" data-measured-gaze>
            <h2>"Measured gaze"</h2>
            {frame.view(().into_any(), (boxes(frame), fixations).into_any())}
            {help(
                format!(
                    "{} on the screen. A larger circle is a longer one.",
                    counted(on_screen.len(), "fixation", "fixations"),
                ),
            )}
            {shares}
        </div>
    }
    .into_any()
}
