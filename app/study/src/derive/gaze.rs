//! Lines an eye tracker's file up with a session's recordings: in time, and from the display to the page.

use tapsight_data::geometry::Point;
use tapsight_data::tracker::{Act, Gaze};

use super::placement::Placement;
use super::recordings::TaskRecording;

// Ours.
/// Messages that mark tasks' starts may be sent by hand, and still agree to within this.
const MARK_MS: f64 = 2000.0;
/// The same act in both logs lies within this of the fitted offset.
const MATCH_MS: f64 = 25.0;
const LEAST_MATCHES: usize = 4;
/// At most this many of the tracker's acts vote on the offset, all from one stretch, within which the clocks barely drift.
const VOTERS: usize = 200;
/// Over a shorter span, drift cannot be told from noise.
const DRIFT_SPAN_MS: f64 = 60_000.0;
/// Clicks that the two logs place further apart than this, after the best shift, are not on the same screen.
const MATCH_PX: f32 = 20.0;
const DAY_MS: f64 = 86_400_000.0;

/// Why an alignment is refused.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Unsupported(String);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Basis {
    /// By this many clicks and keys that both logs hold, which are left this far apart (RMS).
    Acts {
        matched: usize,
        error_ms: f64,
    },
    /// By this many messages that each mark a task's start, of which the worst is left this far off.
    Marks {
        count: usize,
        error_ms: f64,
    },
    WallClock,
    Given,
}

/// One recording's share of the gaze.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Attached {
    pub fixations: Vec<(f64, f64, f32, f32)>,
    pub px_per_degree: Option<f32>,
    /// The name of the tracker's file, and how well it lined up, in words. Both are empty where they were not kept.
    #[serde(default)]
    pub file: String,
    #[serde(default)]
    pub report: String,
}

/// What a researcher may add to a tracker's file.
#[derive(Debug, Clone, Copy, Default)]
pub struct Hints {
    /// The tracker's time at the start of the session's first task. It takes the place of the search in time.
    pub offset_ms: Option<f64>,
    /// The number of the task that the file's first start message marks, if that is not 1.
    pub first_task: Option<usize>,
    pub px_per_degree: Option<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Alignment {
    pub basis: Basis,
    /// The tracker's time at the start of the session's first task.
    pub offset_ms: f64,
    /// How far apart matched clicks are left, where both logs have their places.
    pub error_px: Option<f32>,
    /// The browser's zoom in the first task, which the positions are corrected for.
    pub zoom: f32,
    /// The share of the attached fixations that lie on the page.
    pub share_on_page: f32,
    /// Each recording's ID, for those that the file covers.
    pub recordings: Vec<(String, Attached)>,
}

impl Alignment {
    /// How well the file lined up, a sentence on each line.
    pub fn report(&self) -> String {
        let basis = match self.basis {
            Basis::Acts { matched, error_ms } => {
                format!(
                    "Aligned by {matched} clicks and keys in both logs; the remaining error is {error_ms:.1} ms (RMS)."
                )
            }
            Basis::Marks { count: 1, .. } => {
                "Aligned by one start message. The remaining error is its own delay.".into()
            }
            Basis::Marks { count, error_ms } => {
                format!("Aligned by {count} start messages; the remaining error is at most {error_ms:.1} ms.")
            }
            Basis::WallClock => {
                "Aligned by wall clock. The remaining error is that between the two computers' clocks, \
                                 which cannot be measured here."
                    .into()
            }
            Basis::Given => "Aligned by the given offset. The remaining error is that offset's own.".into(),
        };
        let is_zoomed = (self.zoom - 1.0).abs() > 0.01;
        let lines = [
            Some(basis),
            Some(format!("The first task began at {:.1} ms on the tracker's clock.", self.offset_ms)),
            self.error_px.map(|error_px| format!("Clicks in the two logs lie {error_px:.1} px apart (median).")),
            is_zoomed.then(|| format!("The browser was zoomed to {:.0}%, which is allowed for.", 100.0 * self.zoom)),
            Some(format!("{:.0}% of the fixations lie on the page.", 100.0 * self.share_on_page)),
        ];
        lines.into_iter().flatten().map(|line| line + "\n").collect()
    }
}

/// The same act in the tracker's log and in the session's.
type Pair = (Act, Act);

/// Session time is `offset_ms + rate * tracker time`, with tracker time counted from `origin_ms`.
#[derive(Clone, Copy)]
struct Clock {
    origin_ms: f64,
    offset_ms: f64,
    rate: f64,
}

impl Clock {
    fn shifted(by_ms: f64) -> Self {
        Self { origin_ms: 0.0, offset_ms: by_ms, rate: 1.0 }
    }

    fn session_ms(self, tracker_ms: f64) -> f64 {
        self.offset_ms + self.rate * (tracker_ms - self.origin_ms)
    }

    fn fitted(pairs: &[Pair]) -> Self {
        let mean = |of: &dyn Fn(&Pair) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
        let (origin_ms, offset_ms) = (mean(&|pair| pair.0.t_ms), mean(&|pair| pair.1.t_ms));
        let slope = mean(&|(theirs, ours)| (theirs.t_ms - origin_ms) * (ours.t_ms - offset_ms))
            / mean(&|pair| (pair.0.t_ms - origin_ms).powi(2));
        let is_long = pairs[pairs.len() - 1].0.t_ms - pairs[0].0.t_ms > DRIFT_SPAN_MS;
        Self { origin_ms, offset_ms, rate: if is_long { slope } else { 1.0 } }
    }
}

/// `screen` is the size in CSS px of the display that the session began on.
pub fn align(gaze: &Gaze, tasks: &[TaskRecording], screen: [f32; 2], hints: Hints) -> Result<Alignment, Unsupported> {
    let first =
        tasks.first().ok_or_else(|| Unsupported("the session has no editing task that a model can read".into()))?;
    let first_ms = first.wall_ms.unwrap_or(0.0);
    let start_ms = |task: &TaskRecording| task.wall_ms.unwrap_or(0.0) - first_ms;
    let placement = |task: &TaskRecording| Placement::new(task.viewport, screen, gaze.screen);
    let [across, down] = placement(first).display.size;
    if let Some([width, height]) =
        gaze.screen.filter(|[width, height]| (width / height / (across / down) - 1.0).abs() > 0.02)
    {
        return Err(Unsupported(format!(
            "the tracker's screen is {width} x {height}, and the session's {across} x {down} has another shape"
        )));
    }

    // The session's acts, in the tracker's pixels.
    let mut acts = Vec::new();
    for task in tasks {
        let start_ms = start_ms(task);
        let click = |&(t_ms, x, y): &(f64, f32, f32)| Act {
            t_ms: start_ms + t_ms,
            is_click: true,
            at: Some(placement(task).to_tracker(Point { x, y })),
        };
        acts.extend(task.recording.clicks.iter().map(click));
        acts.extend(task.recording.keys.iter().map(|t_ms| Act { t_ms: start_ms + t_ms, is_click: false, at: None }));
    }
    acts.sort_by(|a, b| a.t_ms.total_cmp(&b.t_ms));
    let in_a_task =
        |t_ms: f64| tasks.iter().any(|task| (0.0..task.recording.duration_ms).contains(&(t_ms - start_ms(task))));

    let (clock, basis, pairs) = match (hints.offset_ms, by_acts(&gaze.acts, &acts, in_a_task), gaze.zero_of_day_ms) {
        (Some(offset_ms), ..) => (Clock::shifted(-offset_ms), Basis::Given, Vec::new()),
        _ if !gaze.task_starts_ms.is_empty() => {
            // A task that a reload cut in two starts once.
            let first_parts = tasks.chunk_by(|a, b| a.task.number == b.task.number).map(|parts| &parts[0]);
            let marked = first_parts.filter(|task| task.task.number >= hints.first_task.unwrap_or(1));
            let (clock, basis) = by_marks(&gaze.task_starts_ms, &Vec::from_iter(marked.map(start_ms)))?;
            (clock, basis, Vec::new())
        }
        (None, Ok((clock, pairs)), _) => {
            let squares = pairs.iter().map(|(theirs, ours)| (clock.session_ms(theirs.t_ms) - ours.t_ms).powi(2));
            (
                clock,
                Basis::Acts { matched: pairs.len(), error_ms: (squares.sum::<f64>() / pairs.len() as f64).sqrt() },
                pairs,
            )
        }
        (None, Err(None), Some(zero_ms)) => {
            // A file that gives only its time of day is taken to be of the day that brings it nearest to the session.
            let apart_ms = zero_ms + gaze.fixations[0].start_ms - first_ms;
            let days = if zero_ms == 0.0 { 0.0 } else { (apart_ms / DAY_MS).round() };
            if !may_be_on(&gaze.date, -days) {
                return Err(Unsupported("it was recorded on another day than the session".into()));
            }
            (Clock::shifted(zero_ms - first_ms - days * DAY_MS), Basis::WallClock, Vec::new())
        }
        (None, Err(cause), _) => {
            let cause = cause.unwrap_or("the file has too few clicks and keys to go by, and no time in UTC");
            return Err(Unsupported(format!(
                "{cause}; check that it is this session's, or pass --start-message or --offset-ms"
            )));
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
            let at = placement.to_page(Point { x: fixation.at.x + shift.x, y: fixation.at.y + shift.y });
            let [x, y] = [at.x, at.y].map(|px| (px * 10.0).round() / 10.0);
            (until_ms > from_ms).then_some((from_ms, until_ms - from_ms, x, y))
        });
        let fixations: Vec<_> = within.collect();
        if fixations.is_empty() {
            continue;
        }
        if !placement.page_px().is_normal() || fixations.iter().any(|&(_, _, x, y)| !(x + y).is_finite()) {
            return Err(Unsupported(format!("task {} logged an impossible window or display", task.task.number)));
        }
        if placement.origin.is_none() && error_px.is_none() {
            return Err(Unsupported(format!(
                "task {} ran in a window that was zoomed or on a second display, and its place there is not known; \
                 only a file with the places of three or more clicks can tell it",
                task.task.number
            )));
        }
        on_page +=
            fixations.iter().filter(|&&(_, _, x, y)| task.recording.screen.area().contains(Point { x, y })).count();
        let px_per_degree = hints.px_per_degree.map(|px| px * placement.page_px());
        let attached = Attached { fixations, px_per_degree, file: String::new(), report: String::new() };
        recordings.push((task.recording.id.clone(), attached));
    }
    if recordings.is_empty() {
        return Err(Unsupported(
            "none of its fixations falls within a task; check that it is this session's, or pass --offset-ms".into(),
        ));
    }
    let attached: usize = recordings.iter().map(|(_, attached)| attached.fixations.len()).sum();
    Ok(Alignment {
        basis,
        offset_ms: clock.origin_ms - clock.offset_ms / clock.rate,
        error_px,
        zoom: placement(first).display.zoom,
        share_on_page: on_page as f32 / attached as f32,
        recordings,
    })
}

/// Takes each of the tracker's `marks_ms` for the start of the next of the tasks that began at `starts_ms`.
fn by_marks(marks_ms: &[f64], starts_ms: &[f64]) -> Result<(Clock, Basis), Unsupported> {
    let count = marks_ms.len();
    if count > starts_ms.len() {
        return Err(Unsupported(format!("it has {count} start messages for {} tasks", starts_ms.len())));
    }
    let apart_ms = || starts_ms.iter().zip(marks_ms).map(|(start_ms, mark_ms)| start_ms - mark_ms);
    let shift_ms = apart_ms().sum::<f64>() / count as f64;
    let error_ms = apart_ms().map(|apart_ms| (apart_ms - shift_ms).abs()).fold(0.0, f64::max);
    if error_ms > MARK_MS {
        return Err(Unsupported(format!(
            "its start messages are up to {:.0} s from the tasks' starts; if it begins with a later task, pass --first-task",
            error_ms / 1000.0
        )));
    }
    Ok((Clock::shifted(shift_ms), Basis::Marks { count, error_ms }))
}

/// Whether a date's numbers, in any order, have the day and the month that lie `days` after the start of 1970.
fn may_be_on(date: &[i32], days: f64) -> bool {
    let start = time::UtcDateTime::from_unix_timestamp((days * DAY_MS / 1000.0) as i64);
    let mut wanted = start.iter().flat_map(|start| [start.day(), start.month().into()]);
    date.len() < 3 || wanted.all(|number| date.contains(&number.into()))
}

/// The error has no cause where there are too few acts to judge.
fn by_acts(
    theirs: &[Act],
    ours: &[Act],
    in_a_task: impl Fn(f64) -> bool,
) -> Result<(Clock, Vec<Pair>), Option<&'static str>> {
    if theirs.len().min(ours.len()) < LEAST_MATCHES {
        return Err(None);
    }
    let matched = |clock: Clock| -> Vec<Pair> {
        let partner = |their: &Act| {
            let t_ms = clock.session_ms(their.t_ms);
            let near = ours[ours.partition_point(|our| our.t_ms < t_ms - MATCH_MS)..]
                .iter()
                .take_while(|our| our.t_ms <= t_ms + MATCH_MS);
            let nearest = near
                .filter(|our| our.is_click == their.is_click)
                .min_by(|a, b| (a.t_ms - t_ms).abs().total_cmp(&(b.t_ms - t_ms).abs()));
            Some((*their, *nearest?))
        };
        theirs.iter().filter_map(partner).collect()
    };
    // Every pair of like acts votes for its difference in time. The tracker may have run on before and after the tasks,
    // so three stretches vote, and the clearest decides.
    let vote = |quarter: usize| {
        let voters = theirs.iter().skip((theirs.len() * quarter / 4).saturating_sub(VOTERS / 2)).take(VOTERS);
        let differences = voters.flat_map(|their| {
            ours.iter().filter(|our| our.is_click == their.is_click).map(|our| our.t_ms - their.t_ms)
        });
        let mut votes: Vec<f64> = differences.collect();
        votes.sort_unstable_by(f64::total_cmp);
        let support = |index: usize| (votes[index..].partition_point(|&vote| vote <= votes[index] + MATCH_MS), index);
        let (count, index) = (0..votes.len()).map(support).max()?;
        let shift_ms = votes[index + count / 2];
        let rival = (0..votes.len())
            .filter(|&other| (votes[other] - shift_ms).abs() > 3.0 * MATCH_MS)
            .map(|other| support(other).0)
            .max();
        Some((count, rival.unwrap_or(0), shift_ms))
    };
    let (count, rival, shift_ms) =
        (1..=3).filter_map(vote).max_by_key(|&(count, rival, _)| count - rival.min(count)).ok_or(None)?;
    if count < LEAST_MATCHES || 4 * rival > 3 * count {
        return Err(Some("its clicks and keys fit no one moment of the session clearly better than another"));
    }
    // Each fit reaches a little further along two clocks that drift apart.
    let mut pairs = matched(Clock::shifted(shift_ms));
    for _ in 0..4 {
        pairs = Some(matched(Clock::fitted(&pairs))).filter(|more| more.len() >= pairs.len()).unwrap_or(pairs);
    }
    let clock = Clock::fitted(&pairs);
    if 10 * pairs.len() < 7 * theirs.iter().filter(|their| in_a_task(clock.session_ms(their.t_ms))).count() {
        return Err(Some("many of its clicks and keys are not in the session"));
    }
    Ok((clock, pairs))
}

/// Outside full screen the page's place on the display is an estimate, which clicks in both logs correct.
/// Gives the shift in the tracker's pixels, and the error left in the page's, of which there are `page_px` to each.
fn shift_of(pairs: &[Pair], page_px: f32) -> Result<(Point, Option<f32>), Unsupported> {
    let apart: Vec<Point> = pairs
        .iter()
        .filter_map(|(theirs, ours)| theirs.at.zip(ours.at))
        .map(|(a, b)| Point { x: b.x - a.x, y: b.y - a.y })
        .collect();
    if apart.len() < 3 {
        return Ok((Point { x: 0.0, y: 0.0 }, None));
    }
    let median = |of: &dyn Fn(&Point) -> f32| {
        let mut values: Vec<f32> = apart.iter().map(of).collect();
        values.sort_unstable_by(f32::total_cmp);
        values[values.len() / 2]
    };
    let shift = Point { x: median(&|at| at.x), y: median(&|at| at.y) };
    match page_px * median(&|at| (at.x - shift.x).hypot(at.y - shift.y)) {
        error_px if error_px > MATCH_PX => Err(Unsupported(format!(
            "its clicks lie {error_px:.0} px from the session's, whatever the shift; check --screen"
        ))),
        error_px => Ok((shift, Some(error_px))),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tapsight_data::tracker::Fixation;

    use super::super::recordings::recordings;
    use super::super::tests::{log, plan};
    use super::*;
    use crate::derive::History;
    use crate::event::{Display, Viewport};
    use crate::simulate::{Participant, device};

    /// What a tracker on a display of twice the pixels would hold for these tasks: gaze on each click, and its own clock.
    fn tracked(tasks: &[TaskRecording], offset_ms: f64, rate: f64) -> Gaze {
        let mut gaze = Gaze { screen: Some([3840.0, 2400.0]), ..Gaze::default() };
        for task in tasks {
            let late = |t_ms: f64| {
                offset_ms + rate * (task.wall_ms.unwrap() - tasks[0].wall_ms.unwrap() + t_ms) + (t_ms * 7.0) % 12.0
                    - 6.0
            };
            for &(t_ms, x, y) in &task.recording.clicks {
                let at = Point { x: 2.0 * x, y: 2.0 * y + 180.0 };
                gaze.acts.push(Act { t_ms: late(t_ms), is_click: true, at: Some(at) });
                gaze.fixations.push(Fixation { start_ms: late(t_ms), duration_ms: 30.0, at });
            }
            gaze.acts.extend(task.recording.keys.iter().skip(3).map(|&t_ms| Act {
                t_ms: late(t_ms),
                is_click: false,
                at: None,
            }));
        }
        gaze.acts.sort_by(|a, b| a.t_ms.total_cmp(&b.t_ms));
        gaze
    }

    fn with_tasks<T>(seed: u64, then: impl FnOnce(&[TaskRecording]) -> T) -> T {
        let (study, plan) = plan("kind = 'editing'\nrounds = 2\ntasks_per_round = [2]", seed);
        let log = log(&Vec::from_iter(Participant::new(plan.clone(), 1, 0, device(&study.needs()), 1.8e12, seed)), 1);
        then(&recordings(&History::new(&plan, &log), "p", true))
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(12))]
        #[test]
        fn a_planted_offset_drift_and_shift_are_recovered(seed: u64, offset_ms in -1e5..1e9, drift in -1e-4..1e-4, clicks_only: bool) {
            with_tasks(seed, |tasks| {
                let mut gaze = tracked(tasks, offset_ms, 1.0 + drift);
                gaze.acts.retain(|act| act.is_click || !clicks_only);
                let found = align(&gaze, tasks, [1920.0, 1200.0], Hints { px_per_degree: Some(80.0), ..Hints::default() }).unwrap();
                assert!((found.offset_ms - offset_ms).abs() < 20.0 && matches!(found.basis, Basis::Acts { error_ms: ..8.0, .. }), "{found:?}");
                for (task, (_, attached)) in tasks.iter().zip(&found.recordings) {
                    let (click, fixation) = (task.recording.clicks[0], attached.fixations[0]);
                    assert!((fixation.0 - click.0).abs() < 20.0 && (fixation.2, fixation.3, attached.px_per_degree) == (click.1, click.2, Some(40.0)));
                }
            });
        }

        #[test]
        fn another_sessions_file_is_refused(seed: u64) {
            let gaze = Gaze { zero_of_day_ms: Some(1.0), ..with_tasks(seed ^ 1, |tasks| tracked(tasks, 5000.0, 1.0)) };
            prop_assert!(with_tasks(seed, |tasks| align(&gaze, tasks, [1920.0, 1200.0], Hints::default())).is_err());
        }
    }

    #[test]
    fn start_messages_align_a_file_from_any_task_on() {
        with_tasks(1, |tasks| {
            let start_ms = |task: &TaskRecording| 7000.0 + task.wall_ms.unwrap() - tasks[0].wall_ms.unwrap();
            let task_starts_ms = tasks[1..].iter().map(start_ms).collect();
            let gaze = Gaze { acts: Vec::new(), task_starts_ms, ..tracked(tasks, 7000.0, 1.0) };
            let from = |first_task| align(&gaze, tasks, [1920.0, 1200.0], Hints { first_task, ..Hints::default() });
            let found = from(Some(2)).unwrap();
            assert!((found.offset_ms - 7000.0).abs() < 0.01 && matches!(found.basis, Basis::Marks { count: 3, .. }));
            assert!(from(None).unwrap_err().0.contains("--first-task"));
            assert!(from(Some(3)).unwrap_err().0.contains("3 start messages for 2 tasks"));
        });
    }

    /// Where a fixation at 1100, 660 of a display of 1920 x 1200 lands on a page with this viewport.
    fn on_page(viewport: Viewport) -> Result<[f32; 2], Unsupported> {
        with_tasks(1, |tasks| {
            let fixation = Fixation { start_ms: 10.0, duration_ms: 200.0, at: Point { x: 1100.0, y: 660.0 } };
            let gaze = Gaze { fixations: vec![fixation], screen: Some([1920.0, 1200.0]), ..Gaze::default() };
            let tasks = [TaskRecording { viewport, ..tasks[0].clone() }];
            let found = align(&gaze, &tasks, [1920.0, 1200.0], Hints { offset_ms: Some(0.0), ..Hints::default() })?;
            let (_, _, x, y) = found.recordings[0].1.fixations[0];
            Ok([x.round(), y.round()])
        })
    }

    #[test]
    fn gaze_lands_right_on_a_second_display_and_under_zoom_or_is_refused() {
        let second_display = Point { x: 1920.0, y: 0.0 };
        let full = Viewport::filling([1920.0, 1200.0], 1.0);
        assert_eq!(on_page(Viewport { origin: second_display, ..full }), Ok([1100.0, 660.0]));
        assert_eq!(on_page(Viewport::filling([1745.5, 1090.9], 1.1)), Ok([1000.0, 600.0]));

        let window = Viewport { origin: [110.0, 110.0].into(), ..Viewport::filling([1400.0, 700.0], 1.1) };
        let display = Some(Display { size: [1920.0, 1200.0], zoom: 1.1 });
        assert_eq!(on_page(Viewport { display, ..window }), Ok([900.0, 500.0]));
        let no_display = Some(Display { size: [1920.0, 1200.0], zoom: 0.0 });
        assert!(on_page(Viewport { display: no_display, ..window }).unwrap_err().0.contains("impossible"));
        for unplaced in [window, Viewport { origin: second_display, pixel_ratio: 1.0, ..window }] {
            assert!(on_page(unplaced).unwrap_err().0.contains("zoomed or on a second display"));
        }
    }

    #[test]
    fn without_acts_it_goes_by_the_wall_clock_or_a_given_offset() {
        with_tasks(1, |tasks| {
            let gaze = Gaze { acts: Vec::new(), ..tracked(tasks, 7000.0, 1.0) };
            let run = |gaze: &Gaze, offset_ms| {
                align(gaze, tasks, [1920.0, 1200.0], Hints { offset_ms, ..Hints::default() })
                    .map(|it| (it.basis, it.offset_ms.round(), it.recordings.len()))
            };
            assert!(run(&gaze, None).unwrap_err().0.contains("--offset-ms") && run(&gaze, Some(9e9)).is_err());
            assert_eq!(run(&gaze, Some(7000.0)), Ok((Basis::Given, 7000.0, 4)));
            let dated = Gaze { zero_of_day_ms: Some((tasks[0].wall_ms.unwrap() - 7000.0) % DAY_MS), ..gaze };
            assert_eq!(run(&dated, None), Ok((Basis::WallClock, 7000.0, 4)));
            let on = |date: [i32; 3]| run(&Gaze { date: date.into(), ..dated.clone() }, None);
            assert!(on([15, 1, 2027]).is_ok() && on([1, 15, 2027]).is_ok());
            assert!(on([1, 14, 2027]).unwrap_err().0.contains("another day"));
            assert!(
                run(&Gaze { screen: Some([1280.0, 1024.0]), ..dated }, None).unwrap_err().0.contains("another shape")
            );
        });
    }
}
