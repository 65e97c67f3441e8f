//! How the simulated participant does a trial.

use rand::RngExt;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::menu::Input;

use super::event::MenuEvent;
use super::plan::MenuStep;
use crate::session::pointer::Hit;
use crate::simulate::page::{FRAME_MS, SimulatedPage};

const ERROR_RATE: f64 = 0.03;

pub fn do_step(page: &mut SimulatedPage, MenuStep::Trial(trial): MenuStep) {
    let whole_plan = page.plan.clone();
    let plan = whole_plan
        .menu_plan()
        .expect("only a menu study has trials");
    page.turn_to(trial.menu);
    let left = page.device.viewport[0] / 2.0 - 140.0;
    let start = ScreenBox {
        x: left + 60.0,
        y: if plan.start_on_top { 4.0 } else { 216.0 },
        width: 160.0,
        height: 28.0,
    };
    let row = |item: usize| ScreenBox {
        x: left,
        y: 36.0 + item as f32 * plan.row_height_px_of(trial),
        width: 280.0,
        height: plan.row_height_px_of(trial),
    };

    page.log(FRAME_MS, MenuEvent::StartPlaced { area: start });
    let reading_ms = page.about(900.0);
    page.press(start, Some(Hit::Start), reading_ms);
    page.log(FRAME_MS, MenuEvent::MenuShown);
    page.log(0.0, MenuEvent::MenuPlaced { first_item: row(0) });

    let input = if page.device.touch {
        Input::Touch
    } else {
        Input::Mouse
    };
    let expected_ms = page
        .person
        .select_ms(plan.menu_of(trial), input, trial.target);
    let neighbour = trial.target.checked_sub(1).unwrap_or(1);
    let item = if page.rng.random_bool(ERROR_RATE) {
        neighbour
    } else {
        trial.target
    };
    let time_ms = page.about(expected_ms);
    page.press(row(item), Some(Hit::Item(item)), time_ms);
}
