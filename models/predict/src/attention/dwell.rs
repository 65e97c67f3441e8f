//! How long each group has had the focus (Xu et al., Figure 7).

use tapsight_data::geometry::Point;
use tapsight_data::group::Group;
use tapsight_data::recording::Recording;
use tapsight_data::tracks::{FocusSample, MouseSample, latest};

/// A share for each group, indexed by `group as usize`.
pub type Shares = [f32; Group::ALL.len()];

/// The changes of focus in a recording, each with the time spent in every group before it.
pub struct Dwell(Vec<Change>);

#[derive(Clone, Copy, Default)]
struct Change {
    t_ms: f64,
    group: Option<Group>,
    spent_ms: [f64; Group::ALL.len()],
}

impl Change {
    /// The time spent in each group up to `t_ms`, if the focus does not change again before then.
    fn spent_by(mut self, t_ms: f64) -> [f64; Group::ALL.len()] {
        if let Some(group) = self.group {
            self.spent_ms[group as usize] += (t_ms - self.t_ms).max(0.0);
        }
        self.spent_ms
    }
}

impl Dwell {
    pub fn new(recording: &Recording) -> Self {
        let mut changes = vec![Change::default()];
        for FocusSample { t_ms, group } in inferred_focus(recording)
            .into_iter()
            .chain(recording.focus.iter().copied())
        {
            let before = changes[changes.len() - 1];
            if group != before.group {
                changes.push(Change {
                    t_ms: t_ms.max(0.0),
                    group,
                    spent_ms: before.spent_by(t_ms),
                });
            }
        }
        Self(changes)
    }

    pub fn focus_at(&self, t_ms: f64) -> Option<Group> {
        latest(&self.0, t_ms, |change| change.t_ms)?.group
    }

    /// Each group's share of the time from 0 to `t_ms`.
    pub fn shares(&self, t_ms: f64) -> Shares {
        let change = latest(&self.0, t_ms, |change| change.t_ms)
            .copied()
            .unwrap_or_default();
        change
            .spent_by(t_ms)
            .map(|spent_ms| (spent_ms / t_ms.max(1.0)) as f32)
    }
}

/// Infers the focus for the time before the recording first states it. The focus is on the group
/// under the latest click or caret or, before there is either, on the group under the mouse.
fn inferred_focus(recording: &Recording) -> Vec<FocusSample> {
    let stated_ms = recording
        .focus
        .first()
        .map_or(f64::INFINITY, |sample| sample.t_ms);
    let carets = recording
        .caret
        .iter()
        .take_while(|sample| sample.t_ms < stated_ms);
    let mut acts: Vec<_> = carets
        .filter_map(|caret| {
            Some(MouseSample {
                t_ms: caret.t_ms,
                at: caret.at?,
            })
        })
        .collect();
    acts.extend(
        recording
            .clicks
            .iter()
            .take_while(|sample| sample.t_ms < stated_ms),
    );
    acts.sort_by(|a, b| a.t_ms.total_cmp(&b.t_ms));
    let acted_ms = acts.first().map_or(stated_ms, |act| act.t_ms);
    let hovers = recording
        .mouse
        .iter()
        .take_while(|sample| sample.t_ms < acted_ms);
    hovers
        .chain(&acts)
        .map(|&MouseSample { t_ms, at }| FocusSample {
            t_ms,
            group: group_under(recording, t_ms, at),
        })
        .collect()
}

/// Where boxes overlap, the smallest is taken to lie on top.
fn group_under(recording: &Recording, t_ms: f64, point: Point) -> Option<Group> {
    let under = recording
        .boxes_at(t_ms)
        .filter(|shown| shown.area.contains(point));
    under
        .min_by(|a, b| a.area.square_px().total_cmp(&b.area.square_px()))
        .map(|smallest| smallest.group)
}

#[cfg(test)]
mod tests {
    use tapsight_data::geometry::PageBox;
    use tapsight_data::recording::Region;

    use super::*;

    #[test]
    fn focus_is_under_the_mouse_until_a_click_and_stated_focus_wins() {
        let region = |group, x| {
            let area = PageBox::from_screen([x, 0.0, 100.0, 100.0].into(), 0.0);
            Region {
                group,
                area,
                from_ms: None,
                until_ms: None,
            }
        };
        let recording = Recording {
            regions: vec![region(Group::Title, 0.0), region(Group::Content, 100.0)],
            mouse: vec![(0.0, 50.0, 50.0).into(), (300.0, 60.0, 50.0).into()],
            clicks: vec![(200.0, 150.0, 50.0).into(), (700.0, 50.0, 50.0).into()],
            focus: vec![(600.0, Some(Group::Finish)).into()],
            ..Recording::default()
        };
        assert_eq!(
            Dwell::new(&recording).shares(1000.0)[..5],
            [0.2, 0.4, 0.0, 0.0, 0.4]
        );
    }
}
