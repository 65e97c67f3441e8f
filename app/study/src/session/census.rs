//! Who has taken part in a study: how many, on which devices, for how long, and with which flags.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::digest::{Digest, DigestedSession};
use super::flags::Flag;
use super::history::Status;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Census {
    /// How many sessions' logs have not been read yet. Those sessions are missing from `devices`,
    /// `minutes` and `flags`.
    pub unread: usize,
    pub simulated: usize,
    pub pilots: usize,
    pub excluded: usize,
    /// Each device with its number of participants, the commonest first.
    pub devices: Vec<(String, usize)>,
    /// The quartiles of the time that participants took to complete the study.
    pub minutes: Option<[f64; 3]>,
    /// Each flag, with the number of participants who have it and an example of its reason.
    pub flags: Vec<(Flag, usize, String)>,
}

impl Census {
    pub fn of(sessions: &[DigestedSession]) -> Self {
        let mut devices: BTreeMap<&str, usize> = BTreeMap::new();
        let mut reasons: BTreeMap<Flag, Vec<&str>> = BTreeMap::new();
        let mut minutes = Vec::new();
        for session in sessions.iter().filter(|session| session.facts.counts()) {
            let Some(Digest { summary, .. }) = session.digest else {
                continue;
            };
            if let Some(device) = &summary.device {
                *devices.entry(device).or_default() += 1;
            }
            for (flag, reason) in &summary.flags {
                reasons.entry(*flag).or_default().push(reason);
            }
            if session.status == Status::Complete {
                minutes.push(summary.minutes);
            }
        }
        let mut devices = Vec::from_iter(
            devices
                .into_iter()
                .map(|(name, count)| (name.into(), count)),
        );
        devices.sort_by_key(|&(_, count)| Reverse(count));

        let count = |is_counted: fn(&DigestedSession) -> bool| {
            sessions
                .iter()
                .filter(|session| is_counted(session))
                .count()
        };
        Self {
            unread: count(|session| session.digest.is_none()),
            simulated: count(|session| session.facts.simulated),
            pilots: count(|session| session.facts.pilot),
            excluded: count(|session| session.facts.excluded.is_some()),
            devices,
            minutes: quartiles(minutes),
            flags: reasons
                .into_iter()
                .map(|(flag, reasons)| (flag, reasons.len(), reasons[0].into()))
                .collect(),
        }
    }
}

/// Returns the three quartiles, or None if there are no values. A quartile that falls between two
/// values is their mean.
fn quartiles(mut values: Vec<f64>) -> Option<[f64; 3]> {
    values.sort_by(f64::total_cmp);
    let last = values.len().checked_sub(1)?;
    let quartile =
        |quarter: usize| (values[quarter * last / 4] + values[(quarter * last).div_ceil(4)]) / 2.0;
    Some([1, 2, 3].map(quartile))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quartiles_fall_on_values_or_halfway_between() {
        assert_eq!(
            quartiles(vec![5.0, 1.0, 4.0, 2.0, 3.0]),
            Some([2.0, 3.0, 4.0])
        );
        assert_eq!(quartiles(vec![1.0, 2.0, 3.0, 4.0]), Some([1.5, 2.5, 3.5]));
        assert_eq!(quartiles(Vec::new()), None);
    }
}
