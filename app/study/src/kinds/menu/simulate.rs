//! How the simulated participant does a trial.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::menu::reading::Reading;
use tapsight_data::menu::{Input, Level};

use super::event::MenuEvent;
use super::plan::{MenuStep, PlannedMenu};
use crate::session::pointer::Hit;
use crate::simulate::page::{FRAME_MS, SimulatedPage};

/// The chance of a wrong choice in one level, for a named target and in a tree test.
const ERROR_RATE: f64 = 0.03;
const TASK_ERROR_RATE: f64 = 0.2;

/// In a tree test, the chance of giving up in a level that leads nowhere.
const GIVE_UP_RATE: f64 = 0.15;

const MENU_TOP_PX: f32 = 36.0;
/// The height of the bar that has Back.
const BAR_PX: f32 = 52.0;

struct Screen<'a> {
    page: &'a mut SimulatedPage,
    planned: &'a PlannedMenu,
    row_height_px: f32,
}

impl Screen<'_> {
    fn area(&self, y: f32, height: f32) -> ScreenBox {
        ScreenBox {
            x: self.page.device.viewport[0] / 2.0 - 140.0,
            y,
            width: 280.0,
            height,
        }
    }

    fn row(&self, number: usize) -> ScreenBox {
        self.area(
            MENU_TOP_PX + number as f32 * self.row_height_px,
            self.row_height_px,
        )
    }

    fn show(&mut self, parent: Option<usize>) -> Level {
        let mut level = self.planned.menu.level(parent);
        let room =
            ((self.page.device.viewport[1] - MENU_TOP_PX - BAR_PX) / self.row_height_px) as usize;
        level.menu.visible_rows =
            (self.planned.scrolls && level.menu.rows() > room).then_some(room);
        self.page.log(FRAME_MS, MenuEvent::MenuShown);
        self.page.log(
            0.0,
            MenuEvent::MenuPlaced {
                first_item: self.row(level.menu.row_of(0)),
                visible_rows: level.menu.visible_rows,
            },
        );
        level
    }

    /// Looks for the item at `target` in a level, and chooses the one at `chosen`. Returns what that
    /// was.
    fn choose(&mut self, level: &Level, target: usize, chosen: usize) -> Hit {
        let input = if self.page.device.touch {
            Input::Touch
        } else {
            Input::Mouse
        };
        // A study's simulation has no word vectors, so it takes any groups as coherent.
        let reading = Reading::new(&level.menu, Vec::new());
        let expected_ms = self
            .page
            .person
            .select_ms(level.parent, &reading, input, target);
        let hidden_rows = reading.items[chosen].rows_below_fold;
        if hidden_rows > 0 {
            self.page.log(
                0.0,
                MenuEvent::MenuScrolled {
                    top_px: (hidden_rows as f32 * self.row_height_px) as i32,
                },
            );
        }
        let item = level.indices[chosen];
        let hit = if self.planned.menu.is_parent(item) {
            Hit::Level(Some(item))
        } else {
            Hit::Item(item)
        };
        let time_ms =
            self.page
                .about(expected_ms)
                .max(if level.parent.is_some() { 400.0 } else { 0.0 });
        self.page.press(
            self.row(level.menu.row_of(chosen) - hidden_rows),
            Some(hit),
            time_ms,
        );
        hit
    }

    fn press_in_bar(&mut self, hit: Hit) -> Hit {
        let time_ms = 400.0 + self.page.about(1200.0);
        self.page.press(
            self.area(self.page.device.viewport[1] - BAR_PX, BAR_PX),
            Some(hit),
            time_ms,
        );
        hit
    }
}

pub fn do_step(page: &mut SimulatedPage, MenuStep::Trial(trial): MenuStep) {
    let whole_plan = page.plan.clone();
    let plan = whole_plan
        .menu_plan()
        .expect("only a menu study has trials");
    page.turn_to(trial.menu);
    let planned = &plan.menus[trial.menu];
    let start = ScreenBox {
        x: page.device.viewport[0] / 2.0 - 80.0,
        y: if plan.start_on_top { 4.0 } else { 216.0 },
        width: 160.0,
        height: 28.0,
    };
    page.log(FRAME_MS, MenuEvent::StartPlaced { area: start });
    let reading_ms = page.about(900.0);
    page.press(start, Some(Hit::Start), reading_ms);

    let mut screen = Screen {
        page,
        planned,
        row_height_px: plan.row_height_px_of(trial),
    };
    let path = planned.menu.path(trial.target);
    let is_task = trial.task.is_some();
    let mut hit = Hit::Level(None);
    while let Hit::Level(parent) = hit {
        let level = screen.show(parent);
        let rng = &mut screen.page.rng;
        hit = match path.iter().find_map(|&step| level.place_of(step)) {
            Some(target) if is_task && rng.random_bool(TASK_ERROR_RATE) => {
                let any = level
                    .indices
                    .choose(rng)
                    .and_then(|&item| level.place_of(item));
                screen.choose(&level, target, any.unwrap_or(target))
            }
            Some(target) => {
                let neighbour = target
                    .checked_sub(1)
                    .unwrap_or(1)
                    .min(level.indices.len() - 1);
                let chosen = if rng.random_bool(ERROR_RATE) {
                    neighbour
                } else {
                    target
                };
                screen.choose(&level, target, chosen)
            }
            None if is_task && rng.random_bool(GIVE_UP_RATE) => screen.press_in_bar(Hit::GiveUp),
            None => screen.press_in_bar(Hit::Level(
                parent.and_then(|parent| planned.menu.parent_of(parent)),
            )),
        };
    }
}
