//! What a participant's screen showed at any moment, from their events.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::recording::Group;

use super::{Attempt, History};
use crate::event::{Event, Timed, Viewport};
use crate::plan::{PlannedMenu, Step, Task};

/// The height of a bar that stands for a line of masked text.
const BAR_PX: f32 = 10.0;
/// A replay with more pointer moves than this has evenly fewer. It is over half an hour at 60 a
/// second.
pub const MOST_MOVES: usize = 120_000;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Scene {
    Trial { menu: PlannedMenu, target: usize },
    Task(Task),
}

/// One attempt at a trial or a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Clip {
    pub scene: Scene,
    pub viewport: Viewport,
    /// With times from the clip's start.
    pub events: Vec<Timed>,
}

/// A session's blocks of trials, or its tasks, each with its title. Tasks come in the order of
/// their recordings.
pub fn parts<'a>(history: &'a History) -> Vec<(String, Vec<&'a Attempt<'a>>)> {
    let menus = history
        .plan
        .trials()
        .filter(|trial| !trial.is_practice())
        .map(|trial| trial.menu + 1)
        .max();
    let mut parts: Vec<(String, Vec<&Attempt>)> = Vec::new();
    for (step, attempt) in history
        .counted()
        .filter(|(_, attempt)| attempt.viewport.is_some())
    {
        let title = match step {
            Step::Trial(trial) if trial.is_practice() => "Practice".into(),
            Step::Trial(trial) if menus > Some(1) => {
                format!("Menu {}, block {}", trial.menu + 1, trial.block)
            }
            Step::Trial(trial) => format!("Block {}", trial.block),
            Step::Task(task) => format!(
                "Task {}: {}{}",
                task.number,
                task.layout.application,
                if attempt.ended { "" } else { ", cut off" }
            ),
            _ => continue,
        };
        match parts
            .last_mut()
            .filter(|(last, _)| *last == title && matches!(step, Step::Trial(_)))
        {
            Some((_, attempts)) => attempts.push(attempt),
            None => parts.push((title, vec![attempt])),
        }
    }
    parts
}

#[derive(Debug, Clone, PartialEq)]
pub struct Frame {
    pub viewport: Viewport,
    /// By name, the topmost last.
    pub regions: Vec<(String, Group, ScreenBox)>,
    pub pointer: Option<Point>,
    pub pressed: bool,
    pub caret: Option<Point>,
    /// Where the caret has passed while typing.
    pub bars: Vec<(Group, ScreenBox)>,
    pub start: Option<ScreenBox>,
    /// While the menu is open.
    pub first_item: Option<ScreenBox>,
    /// The presses since the menu opened.
    pub taps: Vec<Point>,
    pub selected: Option<usize>,
}

impl Clip {
    pub fn new(history: &History, attempt: &Attempt) -> Option<Self> {
        let scene = match &history.plan.steps[attempt.step] {
            Step::Trial(trial) => Scene::Trial {
                menu: history.plan.menus[trial.menu].clone(),
                target: trial.target,
            },
            Step::Task(task) => Scene::Task(task.clone()),
            _ => return None,
        };
        let start_ms = attempt.events.first()?.timed.t_ms;
        let stride = attempt.events.len().div_ceil(MOST_MOVES);
        let is_kept = |index: usize, event: &Event| {
            index.is_multiple_of(stride) || !matches!(event, Event::PointerMove { .. })
        };
        let kept = attempt
            .timed()
            .enumerate()
            .filter(|&(index, (_, event))| is_kept(index, event));
        let events = kept
            .map(|(_, (t_ms, event))| event.clone().at((t_ms - start_ms).max(0.0)))
            .collect();
        Some(Self {
            scene,
            viewport: attempt.viewport?,
            events,
        })
    }

    pub fn duration_ms(&self) -> f64 {
        self.events
            .iter()
            .map(|timed| timed.t_ms)
            .fold(0.0, f64::max)
    }

    pub fn frame(&self, t_ms: f64) -> Frame {
        let mut frame = Frame {
            viewport: self.viewport,
            regions: Vec::new(),
            pointer: None,
            pressed: false,
            caret: None,
            bars: Vec::new(),
            start: None,
            first_item: None,
            taps: Vec::new(),
            selected: None,
        };
        // The caret may be logged just before its edit or just after it.
        let mut key_caret = None;
        let mut edit = None;
        let mut scroll_px = [0.0; Group::ALL.len()];
        for Timed { event, .. } in self.events.iter().filter(|timed| timed.t_ms <= t_ms) {
            match *event {
                Event::Viewport(viewport) => frame.viewport = viewport,
                Event::Region {
                    ref name,
                    group,
                    area,
                } => {
                    frame.regions.retain(|region| region.0 != *name);
                    frame
                        .regions
                        .extend(area.map(|area| (name.clone(), group, area)));
                    frame.bars.retain(|bar| {
                        area.is_some() || (bar.0, group) != (Group::Window, Group::Window)
                    });
                }
                Event::PointerMove { at } => frame.pointer = Some(at),
                Event::PointerDown(contact) => {
                    frame.pointer = Some(contact.at);
                    frame.pressed = true;
                    edit = None;
                    frame.taps.push(contact.at);
                }
                Event::PointerUp(_) | Event::PointerCancel { .. } => frame.pressed = false,
                Event::StartPlaced { area } => frame.start = Some(area),
                Event::MenuPlaced { first_item } => {
                    (frame.first_item, frame.taps) = (Some(first_item), Vec::new())
                }
                Event::Selected { item, .. } => frame.selected = Some(item),
                Event::KeyDown { .. } => (key_caret, edit) = (frame.caret, None),
                Event::Edit { ref kind, .. }
                    if kind.starts_with("insert") || kind.starts_with("delete") =>
                {
                    edit = Some(kind.starts_with("insert"));
                    frame.write(key_caret.take(), edit == Some(true));
                }
                Event::Caret { at } => {
                    let before = std::mem::replace(&mut frame.caret, at);
                    edit.into_iter()
                        .for_each(|inserts| frame.write(before, inserts));
                }
                Event::Scroll {
                    group: Some(group),
                    top_px,
                } => {
                    let by_px = top_px - std::mem::replace(&mut scroll_px[group as usize], top_px);
                    frame
                        .bars
                        .iter_mut()
                        .filter(|bar| bar.0 == group)
                        .for_each(|bar| bar.1.y -= by_px);
                }
                _ => {}
            }
        }
        let regions = &frame.regions;
        frame.bars.retain(|(group, bar)| {
            !bar.is_empty()
                && regions
                    .iter()
                    .any(|it| it.1 == *group && it.2.contains(bar.centre()))
        });
        frame
    }
}

impl Frame {
    /// Stretches the bar on the caret's line to the caret, or after a deletion cuts it there.
    fn write(&mut self, before: Option<Point>, inserts: bool) {
        let Some(at) = self.caret else { return };
        let Some(&(_, group, _)) = self.regions.iter().rfind(|region| region.2.contains(at)) else {
            return;
        };
        let on_line = |y: f32| (y - at.y).abs() < BAR_PX;
        let from_x = before
            .filter(|before| on_line(before.y))
            .map_or(at.x, |before| before.x);
        let index = self
            .bars
            .iter()
            .position(|bar| bar.0 == group && on_line(bar.1.centre().y))
            .unwrap_or_else(|| {
                self.bars.push((
                    group,
                    ScreenBox::around(Point { x: from_x, ..at }, 0.0, BAR_PX),
                ));
                self.bars.len() - 1
            });
        let bar = &mut self.bars[index].1;
        let right = if inserts {
            bar.right().max(at.x)
        } else if from_x >= bar.right() {
            at.x
        } else {
            bar.right()
        };
        *bar = ScreenBox::between(bar.x.min(at.x), bar.y, right, bar.bottom());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::layout::{Application, Layout, Theme};

    #[test]
    fn bars_grow_with_typing_shrink_with_deleting_and_ignore_the_arrow_keys() {
        let caret = |x: f32| Event::Caret {
            at: Some(Point { x, y: 50.0 }),
        };
        let key = || Event::KeyDown {
            key: "character".into(),
        };
        let edit = |kind: &str| Event::Edit {
            kind: kind.into(),
            length: 1,
        };
        let region = Event::Region {
            name: "G2".into(),
            group: Group::Content,
            area: Some([0.0, 0.0, 500.0, 300.0].into()),
        };
        let events = [
            region,
            caret(16.0),
            key(),
            edit("insertText"),
            caret(32.0),
            key(),
            caret(48.0),
            edit("insertText"),
            key(),
            edit("deleteContentBackward"),
            caret(32.0),
            key(),
            caret(400.0),
        ];
        let task = Task {
            number: 1,
            round: 1,
            layout_number: 1,
            layout: Layout::synthesize(Application::Email, 1),
            theme: Theme::Red,
        };
        let viewport = Viewport::filling([800.0, 600.0], 1.0);
        let clip = Clip {
            scene: Scene::Task(task),
            viewport,
            events: (0u8..)
                .zip(events)
                .map(|(t_ms, event)| event.at(t_ms.into()))
                .collect(),
        };
        let ends = |t_ms| {
            Vec::from_iter(
                clip.frame(t_ms)
                    .bars
                    .iter()
                    .map(|(_, bar)| [bar.x, bar.right()]),
            )
        };
        assert_eq!(
            [1.0, 7.0, 12.0].map(ends),
            [vec![], vec![[16.0, 48.0]], vec![[16.0, 32.0]]]
        );
    }
}
