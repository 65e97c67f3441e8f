//! Finds how a tracker's clock stands to a session's.

use tapsight_data::tracker::Act;

use super::alignment::{Basis, Remedy, Unsupported};

// Ours.
/// Messages that mark tasks' starts may be sent by hand, and still agree to within this.
const MARK_MS: f64 = 2000.0;
/// The same act in both logs lies within this of the fitted offset.
const MATCH_MS: f64 = 25.0;
const LEAST_MATCHES: usize = 4;
/// At most this many of the tracker's acts vote on the offset, all from one stretch, within which
/// the clocks barely drift.
const VOTERS: usize = 200;
/// Over a shorter span, drift cannot be told from noise.
const DRIFT_SPAN_MS: f64 = 60_000.0;

pub const DAY_MS: f64 = 86_400_000.0;

/// The same act in the tracker's log and in the session's.
pub type Pair = (Act, Act);

/// Session time is `offset_ms + rate * tracker time`, with tracker time counted from `origin_ms`.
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

    fn fitted(pairs: &[Pair]) -> Self {
        let mean =
            |of: &dyn Fn(&Pair) -> f64| pairs.iter().map(of).sum::<f64>() / pairs.len() as f64;
        let origin_ms = mean(&|pair| pair.0.t_ms);
        let offset_ms = mean(&|pair| pair.1.t_ms);
        let slope = mean(&|(theirs, ours)| (theirs.t_ms - origin_ms) * (ours.t_ms - offset_ms))
            / mean(&|pair| (pair.0.t_ms - origin_ms).powi(2));
        let is_long = pairs[pairs.len() - 1].0.t_ms - pairs[0].0.t_ms > DRIFT_SPAN_MS;
        Self {
            origin_ms,
            offset_ms,
            rate: if is_long { slope } else { 1.0 },
        }
    }
}

/// Takes each of the tracker's `marks_ms` for the start of the next of the tasks that began at
/// `starts_ms`.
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

/// Whether a date's numbers, in any order, have the day and the month that lie `days` after the
/// start of 1970.
pub fn may_be_on(date: &[i32], days: f64) -> bool {
    let start = time::UtcDateTime::from_unix_timestamp((days * DAY_MS / 1000.0) as i64);
    let mut wanted = start
        .iter()
        .flat_map(|start| [start.day(), start.month().into()]);
    date.len() < 3 || wanted.all(|number| date.contains(&number.into()))
}

/// The error has no cause where there are too few acts to judge.
pub fn by_acts(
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
    // Every pair of like acts votes for its difference in time. The tracker may have run on before
    // and after the tasks, so three stretches vote, and the clearest decides.
    let vote = |quarter: usize| {
        let voters = theirs
            .iter()
            .skip((theirs.len() * quarter / 4).saturating_sub(VOTERS / 2))
            .take(VOTERS);
        let differences = voters.flat_map(|their| {
            ours.iter()
                .filter(|our| our.is_click == their.is_click)
                .map(|our| our.t_ms - their.t_ms)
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
    if count < LEAST_MATCHES || 4 * rival > 3 * count {
        return Err(Some(
            "its clicks and keys fit no one moment of the session clearly better than another",
        ));
    }
    // Each fit reaches a little further along two clocks that drift apart.
    let mut pairs = matched(Clock::shifted(shift_ms));
    for _ in 0..4 {
        pairs = Some(matched(Clock::fitted(&pairs)))
            .filter(|more| more.len() >= pairs.len())
            .unwrap_or(pairs);
    }
    let clock = Clock::fitted(&pairs);
    if 10 * pairs.len()
        < 7 * theirs
            .iter()
            .filter(|their| in_a_task(clock.session_ms(their.t_ms)))
            .count()
    {
        return Err(Some("many of its clicks and keys are not in the session"));
    }
    Ok((clock, pairs))
}
