//! Lines an eye tracker's file up with a session's recordings: in time, and from the display to the page.

use tapsight_data::geometry::Point;
use tapsight_data::tracker::{Act, Gaze};

use super::recordings::TaskRecording;

// Ours.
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
    WallClock,
    Given,
}

/// One recording's share of the gaze.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Attached {
    pub fixations: Vec<(f64, f64, f32, f32)>,
    pub px_per_degree: Option<f32>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Alignment {
    pub basis: Basis,
    /// The tracker's time at the start of the session's first task.
    pub offset_ms: f64,
    /// How far apart matched clicks are left, where both logs have their places.
    pub error_px: Option<f32>,
    /// Each recording's ID, for those that the file covers.
    pub recordings: Vec<(String, Attached)>,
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

/// `display` is the size in CSS px of the screen that the session ran on. `offset_ms` overrides the search in time.
pub fn align(
    gaze: &Gaze,
    tasks: &[TaskRecording],
    display: [f32; 2],
    offset_ms: Option<f64>,
    px_per_degree: Option<f32>,
) -> Result<Alignment, Unsupported> {
    let first = tasks.first().ok_or_else(|| Unsupported("the session has no editing task".into()))?;
    let (first_ms, start_ms) = (first.wall_ms.unwrap_or(0.0), |task: &TaskRecording| {
        task.wall_ms.unwrap_or(0.0) - first.wall_ms.unwrap_or(0.0)
    });
    let scale = match gaze.screen {
        Some([width, height]) if (width / height / (display[0] / display[1]) - 1.0).abs() > 0.02 => {
            let [across, down] = display;
            return Err(Unsupported(format!(
                "the tracker's screen is {width} x {height}, and the session's {across} x {down} has another shape"
            )));
        }
        Some([width, _]) => display[0] / width,
        None => 1.0 / first.viewport.pixel_ratio,
    };

    // The session's acts, on the display.
    let mut acts = Vec::new();
    for task in tasks {
        let (start_ms, origin) = (start_ms(task), task.viewport.origin);
        let click = |&(t_ms, x, y): &(f64, f32, f32)| Act {
            t_ms: start_ms + t_ms,
            is_click: true,
            at: Some(Point { x: x + origin.x, y: y + origin.y }),
        };
        acts.extend(task.recording.clicks.iter().map(click));
        acts.extend(task.recording.keys.iter().map(|t_ms| Act { t_ms: start_ms + t_ms, is_click: false, at: None }));
    }
    acts.sort_by(|a, b| a.t_ms.total_cmp(&b.t_ms));
    let in_a_task =
        |t_ms: f64| tasks.iter().any(|task| (0.0..task.recording.duration_ms).contains(&(t_ms - start_ms(task))));

    let (clock, basis, pairs) = match (offset_ms, by_acts(&gaze.acts, &acts, in_a_task), gaze.zero_of_day_ms) {
        (Some(offset_ms), ..) => (Clock::shifted(-offset_ms), Basis::Given, Vec::new()),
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
            return Err(Unsupported(format!("{cause}; check that it is this session's, or pass --offset-ms")));
        }
    };
    let (shift, error_px) = shift_of(&pairs, scale)?;

    let mut recordings = Vec::new();
    for task in tasks {
        let (start_ms, origin, duration_ms) = (start_ms(task), task.viewport.origin, task.recording.duration_ms);
        let within = gaze.fixations.iter().filter_map(|fixation| {
            let from_ms = clock.session_ms(fixation.start_ms) - start_ms;
            let [from_ms, until_ms] =
                [from_ms, from_ms + fixation.duration_ms].map(|t_ms| t_ms.clamp(0.0, duration_ms).round());
            let [x, y] = [fixation.at.x * scale + shift.x - origin.x, fixation.at.y * scale + shift.y - origin.y]
                .map(|px| (px * 10.0).round() / 10.0);
            (until_ms > from_ms).then_some((from_ms, until_ms - from_ms, x, y))
        });
        let attached = Attached { fixations: within.collect(), px_per_degree: px_per_degree.map(|px| px * scale) };
        recordings.extend((!attached.fixations.is_empty()).then(|| (task.recording.id.clone(), attached)));
    }
    if recordings.is_empty() {
        return Err(Unsupported(
            "none of its fixations falls within a task; check that it is this session's, or pass --offset-ms".into(),
        ));
    }
    Ok(Alignment { basis, offset_ms: clock.origin_ms - clock.offset_ms / clock.rate, error_px, recordings })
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
fn shift_of(pairs: &[Pair], scale: f32) -> Result<(Point, Option<f32>), Unsupported> {
    let apart: Vec<Point> = pairs
        .iter()
        .filter_map(|(theirs, ours)| theirs.at.zip(ours.at))
        .map(|(a, b)| Point { x: b.x - a.x * scale, y: b.y - a.y * scale })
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
    match median(&|at| (at.x - shift.x).hypot(at.y - shift.y)) {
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
                let found = align(&gaze, tasks, [1920.0, 1200.0], None, Some(80.0)).unwrap();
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
            prop_assert!(with_tasks(seed, |tasks| align(&gaze, tasks, [1920.0, 1200.0], None, None)).is_err());
        }
    }

    #[test]
    fn without_acts_it_goes_by_the_wall_clock_or_a_given_offset() {
        with_tasks(1, |tasks| {
            let gaze = Gaze { acts: Vec::new(), ..tracked(tasks, 7000.0, 1.0) };
            let run = |gaze: &Gaze, offset_ms| {
                align(gaze, tasks, [1920.0, 1200.0], offset_ms, None)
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
