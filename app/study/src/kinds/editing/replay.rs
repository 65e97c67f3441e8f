//! What an editor showed at any moment of a replay.

use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::{Group, GroupBox};

use super::event::EditingEvent;
use crate::session::event::Event;
use crate::session::replay::Clip;

/// The height of a bar that stands for a line of masked text.
const BAR_PX: f32 = 10.0;

/// A box that the page logged.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedBox {
    pub name: String,
    pub group: Group,
    pub area: ScreenBox,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TaskView {
    /// The boxes on the screen, with the topmost last.
    pub regions: Vec<NamedBox>,
    pub caret: Option<Point>,
    /// Bars that stand in for the text, which the log does not have. Each covers the part of a line
    /// that the caret passed over while the person typed.
    pub bars: Vec<GroupBox>,
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Insertion,
    Deletion,
}

impl Change {
    /// Classifies an edit by the browser's `inputType`.
    fn of(kind: &str) -> Option<Self> {
        if kind.starts_with("insert") {
            Some(Self::Insertion)
        } else {
            kind.starts_with("delete").then_some(Self::Deletion)
        }
    }
}

impl TaskView {
    pub fn at(clip: &Clip, t_ms: f64) -> Self {
        let mut view = Self::default();
        // The caret's move may be logged just before its edit or just after it. To handle both
        // orders, remember where the caret was at the last key press, and what change that key
        // made.
        let mut caret_at_key = None;
        let mut change = None;
        let mut scroll_px = [0.0; Group::ALL.len()];
        for event in clip.events_until(t_ms) {
            if let Event::PointerDown(_) = event {
                change = None;
            }
            let Event::Editing(event) = event else {
                continue;
            };
            match *event {
                EditingEvent::Region {
                    ref name,
                    group,
                    area,
                } => view.place_region(name, group, area),
                EditingEvent::KeyDown { .. } => {
                    caret_at_key = view.caret;
                    change = None;
                }
                EditingEvent::Edit { ref kind, .. } => {
                    if let Some(new) = Change::of(kind) {
                        change = Some(new);
                        view.update_bar(caret_at_key.take(), new);
                    }
                }
                EditingEvent::Caret { at } => {
                    let before = std::mem::replace(&mut view.caret, at);
                    if let Some(change) = change {
                        view.update_bar(before, change);
                    }
                }
                EditingEvent::Scroll {
                    group: Some(group),
                    top_px,
                } => {
                    let by_px = top_px - std::mem::replace(&mut scroll_px[group as usize], top_px);
                    for bar in view.bars.iter_mut().filter(|bar| bar.group == group) {
                        bar.area.y -= by_px;
                    }
                }
                _ => {}
            }
        }
        let is_in_its_field = |bar: &GroupBox| {
            view.regions
                .iter()
                .any(|region| region.group == bar.group && region.area.contains(bar.area.centre()))
        };
        view.bars
            .retain(|bar| !bar.area.is_empty() && is_in_its_field(bar));
        view
    }

    fn place_region(&mut self, name: &str, group: Group, area: Option<ScreenBox>) {
        self.regions.retain(|region| region.name != name);
        match area {
            Some(area) => self.regions.push(NamedBox {
                name: name.into(),
                group,
                area,
            }),
            // The text that was typed in a dialog disappears when the dialog closes.
            None if group == Group::Window => self.bars.retain(|bar| bar.group != Group::Window),
            None => {}
        }
    }

    /// Lengthens the bar on the caret's line up to the caret or, after a deletion, cuts it there.
    /// `before` is where the caret was before the change.
    fn update_bar(&mut self, before: Option<Point>, change: Change) {
        let Some(at) = self.caret else { return };
        let Some(field) = self.regions.iter().rfind(|region| region.area.contains(at)) else {
            return;
        };
        let group = field.group;
        let is_on_line = |y: f32| (y - at.y).abs() < BAR_PX;
        let from_x = before
            .filter(|before| is_on_line(before.y))
            .map_or(at.x, |before| before.x);
        let existing = self
            .bars
            .iter()
            .position(|bar| bar.group == group && is_on_line(bar.area.centre().y));
        let index = existing.unwrap_or_else(|| {
            let area = ScreenBox::around(Point { x: from_x, ..at }, 0.0, BAR_PX);
            self.bars.push(GroupBox { group, area });
            self.bars.len() - 1
        });

        let bar = &mut self.bars[index].area;
        let right = match change {
            Change::Insertion => bar.right().max(at.x),
            Change::Deletion if from_x >= bar.right() => at.x,
            Change::Deletion => bar.right(),
        };
        *bar = ScreenBox::between(bar.x.min(at.x), bar.y, right, bar.bottom());
    }
}

#[cfg(test)]
mod tests {
    use tapsight_synthesis::layout::{Application, Layout, Theme};

    use super::*;
    use crate::kinds::Scene;
    use crate::kinds::editing::plan::Task;
    use crate::session::viewport::Viewport;

    #[test]
    fn bars_grow_with_typing_shrink_with_deleting_and_ignore_the_arrow_keys() {
        let caret = |x: f32| {
            Event::Editing(EditingEvent::Caret {
                at: Some(Point { x, y: 50.0 }),
            })
        };
        let key = || {
            Event::Editing(EditingEvent::KeyDown {
                key: "character".into(),
            })
        };
        let edit = |kind: &str| {
            Event::Editing(EditingEvent::Edit {
                kind: kind.into(),
                length: 1,
            })
        };
        let region = Event::Editing(EditingEvent::Region {
            name: "G2".into(),
            group: Group::Content,
            area: Some([0.0, 0.0, 500.0, 300.0].into()),
        });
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
            editor: None,
            number: 1,
            round: 1,
            layout_number: 1,
            layout: Layout::synthesize(Application::Email, 1),
            theme: Theme::Red,
        };
        let viewport = Viewport::filling([800.0, 600.0], 1.0);
        let clip = Clip {
            scene: Scene::Editing(task),
            viewport,
            events: (0u8..)
                .zip(events)
                .map(|(t_ms, event)| event.at(t_ms.into()))
                .collect(),
        };
        let ends = |t_ms| {
            Vec::from_iter(
                TaskView::at(&clip, t_ms)
                    .bars
                    .iter()
                    .map(|bar| [bar.area.x, bar.area.right()]),
            )
        };
        assert_eq!(
            [1.0, 7.0, 12.0].map(ends),
            [vec![], vec![[16.0, 48.0]], vec![[16.0, 32.0]]]
        );
    }
}
