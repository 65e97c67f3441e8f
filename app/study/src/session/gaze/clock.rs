//! Finds the offset and the drift between an eye tracker's clock and a session's. An *act* is a
//! click or a key press, which both logs may hold.

use tapsight_data::tracker::ClickOrKey;

use super::alignment::{Basis, Remedy, Unsupported};

// The five limits below are our own choice, not the paper's.
/// How far a task's start message may be from the task's start, once the clocks are aligned. It is
/// generous because the messages may be sent by hand.
const MARK_MS: f64 = 2000.0;
/// Two acts match if they are at most this far apart once the clocks are aligned.
const MATCH_MS: f64 = 25.0;
const LEAST_MATCHES: usize = 4;
/// At most this many of the tracker's acts vote on the offset. They are consecutive, so that the
/// clocks barely drift between the first and the last.
const VOTERS: usize = 200;
/// Drift is fitted only if the matched acts span more than this. Over a shorter span, it cannot be
/// told from noise.
const DRIFT_SPAN_MS: f64 = 60_000.0;

pub const DAY_MS: f64 = 86_400_000.0;

/// One act as the tracker logged it, and then as the session logged it.
pub type Pair = (ClickOrKey, ClickOrKey);

/// Converts the tracker's time to the session's, as `offset_ms + rate * (tracker_ms - origin_ms)`.
/// The session's time counts from the start of its first task.
#[derive(Clone, Copy)]
pub struct Clock {
    origin_ms: f64,
    offset_ms: f64,
    rate: f64,
}

impl Clock {
    pub fn shifted(by_ms: f64) -> Self {
        Self {
            origin_ms: 0.0,
            offset_ms: by_ms,
            rate: 1.0,
        }
    }

    pub fn session_ms(self, tracker_ms: f64) -> f64 {
        self.offset_ms + self.rate * (tracker_ms - self.origin_ms)
    }

    /// The tracker's time at the start of the session's first task.
    pub fn first_task_ms(self) -> f64 {
        self.origin_ms - self.offset_ms / self.rate
    }

    /// Fits a clock to matched acts by least squares.
    fn fitted(pairs: &[Pair]) -> Self {
        let mean =
            |of: &dyn Fn(&Pair) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
        let origin_ms = mean(&|pair| pair.0.t_ms);
        let offset_ms = mean(&|pair| pair.1.t_ms);
        let slope = mean(&|(tracker, page)| (tracker.t_ms - origin_ms) * (page.t_ms - offset_ms))
            / mean(&|pair| (pair.0.t_ms - origin_ms).powi(2));
        let is_long = pairs[pairs.len() - 1].0.t_ms - pairs[0].0.t_ms > DRIFT_SPAN_MS;
        Self {
            origin_ms,
            offset_ms,
            rate: if is_long { slope } else { 1.0 },
        }
    }
}

/// Aligns the clocks by start messages. The tracker's messages at `marks_ms` are paired, in order,
/// with the tasks that began at `starts_ms`.
pub fn by_marks(marks_ms: &[f64], starts_ms: &[f64]) -> Result<(Clock, Basis), Unsupported> {
    let count = marks_ms.len();
    if count > starts_ms.len() {
        return Err(Unsupported::new(format!(
            "it has {count} start messages for {} tasks",
            starts_ms.len()
        )));
    }
    let apart_ms = || {
        starts_ms
            .iter()
            .zip(marks_ms)
            .map(|(start_ms, mark_ms)| start_ms - mark_ms)
    };
    let shift_ms = apart_ms().sum::<f64>() / count as f64;
    let error_ms = apart_ms()
        .map(|apart_ms| (apart_ms - shift_ms).abs())
        .fold(0.0, f64::max);
    if error_ms > MARK_MS {
        return Err(Unsupported::new(format!(
            "its start messages are up to {:.0} s from the tasks' starts",
            error_ms / 1000.0
        ))
        .unless(Remedy::FirstTask));
    }
    Ok((Clock::shifted(shift_ms), Basis::Marks { count, error_ms }))
}

/// Whether `date` could be the day that comes `days` after 1 January 1970. The order of the date's
/// numbers is unknown, so it only has to contain that day and month. An incomplete date always
/// passes.
pub fn may_be_on(date: &[i32], days: f64) -> bool {
    let start = time::UtcDateTime::from_unix_timestamp((days * DAY_MS / 1000.0) as i64);
    let mut wanted = start
        .iter()
        .flat_map(|start| [start.day(), start.month().into()]);
    date.len() < 3 || wanted.all(|number| date.contains(&number.into()))
}

/// Aligns the clocks by the acts that both logs hold, and returns the matched pairs too.
/// `in_a_task` says whether a time on the session's clock falls within a task. The error is the
/// reason for failing, or None if there are too few acts to judge.
pub fn by_acts(
    tracker_acts: &[ClickOrKey],
    page_acts: &[ClickOrKey],
    in_a_task: impl Fn(f64) -> bool,
) -> Result<(Clock, Vec<Pair>), Option<&'static str>> {
    if tracker_acts.len().min(page_acts.len()) < LEAST_MATCHES {
        return Err(None);
    }
    let matched = |clock: Clock| -> Vec<Pair> {
        let partner = |tracker_act: &ClickOrKey| {
            let t_ms = clock.session_ms(tracker_act.t_ms);
            let near = page_acts[page_acts.partition_point(|act| act.t_ms < t_ms - MATCH_MS)..]
                .iter()
                .take_while(|act| act.t_ms <= t_ms + MATCH_MS);
            let nearest = near
                .filter(|act| act.is_click == tracker_act.is_click)
                .min_by(|a, b| (a.t_ms - t_ms).abs().total_cmp(&(b.t_ms - t_ms).abs()));
            Some((*tracker_act, *nearest?))
        };
        tracker_acts.iter().filter_map(partner).collect()
    };
    // Every pair of a tracker's act and a session's act of the same type votes for their difference
    // in time. The tracker may also have run before and after the tasks, so the vote is held around
    // each of the three quartiles of its acts, and the clearest result wins. A result is the
    // winning offset's votes, the best rival's votes, and the winning offset.
    let vote = |quarter: usize| {
        let voters = tracker_acts
            .iter()
            .skip((tracker_acts.len() * quarter / 4).saturating_sub(VOTERS / 2))
            .take(VOTERS);
        let differences = voters.flat_map(|tracker_act| {
            page_acts
                .iter()
                .filter(|act| act.is_click == tracker_act.is_click)
                .map(|act| act.t_ms - tracker_act.t_ms)
        });
        let mut votes: Vec<f64> = differences.collect();
        votes.sort_unstable_by(f64::total_cmp);
        let support = |index: usize| {
            (
                votes[index..].partition_point(|&vote| vote <= votes[index] + MATCH_MS),
                index,
            )
        };
        let (count, index) = (0..votes.len()).map(support).max()?;
        let shift_ms = votes[index + count / 2];
        let rival = (0..votes.len())
            .filter(|&other| (votes[other] - shift_ms).abs() > 3.0 * MATCH_MS)
            .map(|other| support(other).0)
            .max();
        Some((count, rival.unwrap_or(0), shift_ms))
    };
    let (count, rival, shift_ms) = (1..=3)
        .filter_map(vote)
        .max_by_key(|&(count, rival, _)| count - rival.min(count))
        .ok_or(None)?;
    // The winner is unclear if a rival has more than three quarters as many votes.
    if count < LEAST_MATCHES || 4 * rival > 3 * count {
        return Err(Some(
            "its clicks and keys fit no one moment of the session clearly better than another",
        ));
    }
    // If the clocks drift, at first only the acts near the voters match. Each new fit corrects more
    // of the drift, and so matches acts further away.
    let mut pairs = matched(Clock::shifted(shift_ms));
    for _ in 0..4 {
        pairs = Some(matched(Clock::fitted(&pairs)))
            .filter(|more| more.len() >= pairs.len())
            .unwrap_or(pairs);
    }
    let clock = Clock::fitted(&pairs);
    // The matches must number at least 70% of the acts that the tracker logged during tasks.
    if 10 * pairs.len()
        < 7 * tracker_acts
            .iter()
            .filter(|tracker_act| in_a_task(clock.session_ms(tracker_act.t_ms)))
            .count()
    {
        return Err(Some("many of its clicks and keys are not in the session"));
    }
    Ok((clock, pairs))
}
