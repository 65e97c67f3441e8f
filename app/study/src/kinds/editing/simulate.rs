//! How the simulated participant does an editing task.

use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::{Group, GroupBox};

use super::event::{CARET_STEP_PX, EditingEvent};
use super::plan::{EditingStep, Task};
use crate::session::event::Event;
use crate::simulate::page::SimulatedPage;

pub fn do_step(page: &mut SimulatedPage, step: EditingStep) {
    match step {
        EditingStep::Hint(_) => page.read_and_continue(),
        EditingStep::Task(task) => do_task(page, &task),
    }
}

fn do_task(page: &mut SimulatedPage, task: &Task) {
    let mut boxes = task.layout.arrange(page.device.viewport).groups;
    for &GroupBox { group, area } in &boxes {
        page.log(
            0.0,
            EditingEvent::Region {
                name: group.to_string(),
                group,
                area: Some(area),
            },
        );
    }

    // Visit the title, the content, and then the formatting and settings, as in Xu et al., Figure
    // 7. The finish button comes last.
    boxes.retain(|shown| shown.group <= Group::Finish);
    boxes.sort_by_key(|shown| shown.group);
    for GroupBox { group, area } in boxes {
        let thinking_ms = page.about(1500.0);
        page.press(area, None, thinking_ms);
        page.log(0.0, EditingEvent::Focus { group: Some(group) });
        match group {
            Group::Title => type_in(page, area, 20.0),
            Group::Content => type_in(page, area, 150.0),
            _ => page.log(0.0, EditingEvent::Caret { at: None }),
        }
    }
    page.log(0.0, Event::Continue);
}

/// Types about `usual_characters` characters. The caret moves as if each character were 7.5 px wide
/// and each line 24 px high, with a margin of 16 px on both sides.
fn type_in(page: &mut SimulatedPage, field: ScreenBox, usual_characters: f64) {
    let line_px = field.width - 32.0;
    let key = || "character".to_string();
    for index in 0..page.about(usual_characters) as u16 {
        let typed_px = f32::from(index) * 7.5;
        let caret = Point {
            x: ((field.x + 16.0 + typed_px % line_px) / CARET_STEP_PX).round() * CARET_STEP_PX,
            y: field.y + 24.0 + (typed_px / line_px).floor() * 24.0,
        };
        let pause_ms = page.about(160.0);
        page.log(pause_ms, EditingEvent::KeyDown { key: key() });
        page.log(
            0.0,
            EditingEvent::Edit {
                kind: "insertText".into(),
                length: 1,
            },
        );
        page.log(0.0, EditingEvent::Caret { at: Some(caret) });
        page.log(70.0, EditingEvent::KeyUp { key: key() });
    }
}
