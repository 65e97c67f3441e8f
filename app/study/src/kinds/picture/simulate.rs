//! How the simulated participant does a picture task. It does not look at the picture, so its clicks
//! say nothing about the design.

use rand::RngExt;
use rand::seq::IteratorRandom;
use tapsight_data::geometry::ScreenBox;

use super::event::PictureEvent;
use super::plan::{PictureStep, Task};
use crate::session::event::Event;
use crate::session::pointer::Hit;
use crate::simulate::page::{FRAME_MS, SimulatedPage};

const HIT_RATE: f64 = 0.7;

pub fn do_step(page: &mut SimulatedPage, PictureStep::Picture(task): PictureStep) {
    let start = [page.device.viewport[0] / 2.0 - 90.0, 200.0, 180.0, 40.0].into();
    let reading_ms = page.about(3000.0);
    page.press(start, None, reading_ms);
    page.log(0.0, PictureEvent::Started);
    page.log(FRAME_MS, PictureEvent::Shown);
    let [width, height] = task.shown_size_px(page.device.viewport);
    let shown = [0.0, 0.0, width, height].into();
    page.log(0.0, PictureEvent::Placed { area: shown });
    match task.seconds {
        Some(seconds) => page.log(1000.0 * seconds, PictureEvent::Hidden),
        None => click(page, &task, shown),
    }
}

fn click(page: &mut SimulatedPage, task: &Task, unscrolled: ScreenBox) {
    let target = task
        .areas
        .iter()
        .filter(|area| area.target)
        .choose(&mut page.rng);
    let aim = target
        .filter(|_| page.rng.random_bool(HIT_RATE))
        .map_or(task.image.area(), |target| target.place);
    let scale = unscrolled.width / task.image.width as f32;
    let aim = ScreenBox::from(<[f32; 4]>::from(aim).map(|px| px * scale));

    // The person scrolls just far enough to see the whole of what they aim at.
    let [window_width, window_height] = page.device.viewport;
    let x = (window_width - aim.right()).min(0.0);
    let y = (window_height - aim.bottom()).min(0.0);
    let searching_ms = page.about(2000.0);
    page.log(
        searching_ms,
        PictureEvent::Placed {
            area: ScreenBox { x, y, ..unscrolled },
        },
    );
    let pointing_ms = page.about(700.0);
    page.press(
        ScreenBox {
            x: aim.x + x,
            y: aim.y + y,
            ..aim
        },
        Some(Hit::Item(0)),
        pointing_ms,
    );
    page.log(400.0, Event::Continue);
}
