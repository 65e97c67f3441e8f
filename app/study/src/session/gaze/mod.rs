//! Lines an eye tracker's file up with a session's recordings. It converts the tracker's times to
//! the session's clock, and positions on the display to positions on the page.

mod alignment;
mod clock;
mod placement;

use tapsight_data::geometry::Point;
use tapsight_data::tracker::{ClickOrKey, Gaze};
use tapsight_data::tracks::{Fixation, MouseSample};

pub use self::alignment::{
    Alignment, Attached, Basis, GazeByRecording, Hints, Remedy, TrackedTask, Unsupported,
};
use self::clock::{Clock, DAY_MS, Pair, by_acts, by_marks, may_be_on};
use self::placement::Placement;

/// If the two logs' clicks are still further apart than this after the best shift, the logs cannot
/// describe the same screen. The limit is our own choice, not the paper's.
const MATCH_PX: f32 = 20.0;

/// Lines `gaze` up with a session's tasks, and divides its fixations among them. `screen` is the
/// size in CSS px of the display that the session began on.
pub fn align(
    gaze: &Gaze,
    tasks: &[TrackedTask],
    screen: [f32; 2],
    hints: Hints,
) -> Result<Alignment, Unsupported> {
    let first = tasks
        .first()
        .ok_or_else(|| Unsupported::new("the session has no task that gaze can be attached to"))?;
    let first_ms = first.wall_ms.unwrap_or(0.0);
    let start_ms = |task: &TrackedTask| task.wall_ms.unwrap_or(0.0) - first_ms;
    let placement = |task: &TrackedTask| Placement::new(task.viewport, screen, gaze.screen);
    let [across, down] = placement(first).display.size;
    if let Some([width, height]) = gaze
        .screen
        .filter(|[width, height]| (width / height / (across / down) - 1.0).abs() > 0.02)
    {
        return Err(Unsupported::new(format!(
            "the tracker's screen is {width} x {height}, and the session's {across} x {down} has \
             another shape"
        )));
    }

    // Collect the session's clicks and key presses, with positions in the tracker's pixels.
    let mut acts = Vec::new();
    for task in tasks {
        let start_ms = start_ms(task);
        let click = |&MouseSample { t_ms, at }: &MouseSample| ClickOrKey {
            t_ms: start_ms + t_ms,
            is_click: true,
            at: Some(placement(task).to_tracker(at)),
        };
        acts.extend(task.recording.clicks.iter().map(click));
        acts.extend(task.recording.keys.iter().map(|t_ms| ClickOrKey {
            t_ms: start_ms + t_ms,
            is_click: false,
            at: None,
        }));
    }
    acts.sort_by(|a, b| a.t_ms.total_cmp(&b.t_ms));
    let in_a_task = |t_ms: f64| {
        tasks
            .iter()
            .any(|task| (0.0..task.recording.duration_ms).contains(&(t_ms - start_ms(task))))
    };

    // Align the clocks by the first of these that is available: a given offset, start messages, the
    // acts in both logs, or the wall clock.
    let (clock, basis, pairs) = match (
        hints.offset_ms,
        by_acts(&gaze.acts, &acts, in_a_task),
        gaze.zero_of_day_ms,
    ) {
        (Some(offset_ms), ..) => (Clock::shifted(-offset_ms), Basis::Given, Vec::new()),
        _ if !gaze.task_starts_ms.is_empty() => {
            // A task that a reload cut in two has only one start message.
            let first_parts = tasks
                .chunk_by(|a, b| a.number == b.number)
                .map(|parts| &parts[0]);
            let marked = first_parts.filter(|task| task.number >= hints.first_task.unwrap_or(1));
            let (clock, basis) =
                by_marks(&gaze.task_starts_ms, &Vec::from_iter(marked.map(start_ms)))?;
            (clock, basis, Vec::new())
        }
        (None, Ok((clock, pairs)), _) => {
            let squares = pairs
                .iter()
                .map(|(tracker, page)| (clock.session_ms(tracker.t_ms) - page.t_ms).powi(2));
            (
                clock,
                Basis::Acts {
                    matched: pairs.len(),
                    error_ms: (squares.sum::<f64>() / pairs.len() as f64).sqrt(),
                },
                pairs,
            )
        }
        (None, Err(None), Some(zero_ms)) => {
            // If a file has only the time of day, assume the day that brings it nearest to the
            // session. A zero of 0 means that its times are already Unix times.
            let apart_ms = zero_ms + gaze.fixations[0].start_ms - first_ms;
            let days = if zero_ms == 0.0 {
                0.0
            } else {
                (apart_ms / DAY_MS).round()
            };
            if !may_be_on(&gaze.date, -days) {
                return Err(Unsupported::new(
                    "it was recorded on another day than the session",
                ));
            }
            (
                Clock::shifted(zero_ms - first_ms - days * DAY_MS),
                Basis::WallClock,
                Vec::new(),
            )
        }
        (None, Err(cause), _) => {
            let cause = cause
                .unwrap_or("the file has too few clicks and keys to go by, and no time in UTC");
            return Err(Unsupported::new(cause).unless(Remedy::StartMessageOrOffset));
        }
    };
    let (shift, error_px) = shift_of(&pairs, placement(first).page_px())?;

    let mut recordings = Vec::new();
    let mut on_page = 0;
    for task in tasks {
        let placement = placement(task);
        let within = gaze.fixations.iter().filter_map(|fixation| {
            let from_ms = clock.session_ms(fixation.start_ms) - start_ms(task);
            let [from_ms, until_ms] = [from_ms, from_ms + fixation.duration_ms]
                .map(|t_ms| t_ms.clamp(0.0, task.recording.duration_ms).round());
            let at = placement.to_page(Point {
                x: fixation.at.x + shift.x,
                y: fixation.at.y + shift.y,
            });
            let [x, y] = [at.x, at.y].map(|px| (px * 10.0).round() / 10.0);
            (until_ms > from_ms).then_some(Fixation {
                start_ms: from_ms,
                duration_ms: until_ms - from_ms,
                at: Point { x, y },
            })
        });
        let fixations: Vec<_> = within.collect();
        if fixations.is_empty() {
            continue;
        }
        if !placement.page_px().is_normal()
            || fixations
                .iter()
                .any(|fixation| !(fixation.at.x + fixation.at.y).is_finite())
        {
            return Err(Unsupported::new(format!(
                "task {} logged an impossible window or display",
                task.number
            )));
        }
        if placement.origin.is_none() && error_px.is_none() {
            return Err(Unsupported::new(format!(
                "task {} ran in a window that was zoomed or on a second display, and its place \
                 there is not known; only a file with the places of three or more clicks can tell \
                 it",
                task.number
            )));
        }
        on_page += fixations
            .iter()
            .filter(|fixation| task.recording.screen.area().contains(fixation.at))
            .count();
        let px_per_degree = hints.px_per_degree.map(|px| px * placement.page_px());
        let attached = Attached {
            fixations,
            px_per_degree,
            file: String::new(),
            report: String::new(),
        };
        recordings.push((task.recording.id.clone(), attached));
    }
    if recordings.is_empty() {
        return Err(
            Unsupported::new("none of its fixations falls within a task").unless(Remedy::Offset),
        );
    }
    let attached: usize = recordings
        .iter()
        .map(|(_, attached)| attached.fixations.len())
        .sum();
    Ok(Alignment {
        basis,
        offset_ms: clock.first_task_ms(),
        error_px,
        zoom: placement(first).display.zoom,
        share_on_page: on_page as f32 / attached as f32,
        recordings,
    })
}

/// Outside full screen, the page's position on the display is only an estimate. This corrects it
/// from the clicks that both logs hold.
///
/// Returns the shift to add to the tracker's positions, in the tracker's pixels, and the median
/// error that remains, in the page's pixels. `page_px` is the number of page pixels in one tracker
/// pixel. With fewer than three clicks, the shift is zero and the error is None.
fn shift_of(pairs: &[Pair], page_px: f32) -> Result<(Point, Option<f32>), Unsupported> {
    let apart: Vec<Point> = pairs
        .iter()
        .filter_map(|(tracker, page)| tracker.at.zip(page.at))
        .map(|(a, b)| Point {
            x: b.x - a.x,
            y: b.y - a.y,
        })
        .collect();
    if apart.len() < 3 {
        return Ok((Point { x: 0.0, y: 0.0 }, None));
    }
    let median = |value_of: &dyn Fn(&Point) -> f32| {
        let mut values: Vec<f32> = apart.iter().map(value_of).collect();
        values.sort_unstable_by(f32::total_cmp);
        values[values.len() / 2]
    };
    let shift = Point {
        x: median(&|at| at.x),
        y: median(&|at| at.y),
    };
    match page_px * median(&|at| (at.x - shift.x).hypot(at.y - shift.y)) {
        error_px if error_px > MATCH_PX => Err(Unsupported::new(format!(
            "its clicks lie {error_px:.0} px from the session's, whatever the shift"
        ))
        .unless(Remedy::Screen)),
        error_px => Ok((shift, Some(error_px))),
    }
}

#[cfg(test)]
mod tests;
