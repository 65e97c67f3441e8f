//! A simulated participant, who drives the same machine as the real page.

pub mod person;

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::menu::Input;
use tapsight_data::recording::Group;

use self::person::{Person, factor};
use crate::api::Batch;
use crate::device::{Device, Needs};
use crate::event::{CARET_STEP_PX, Contact, Event, Hit, PointerKind, Timed, Viewport};
use crate::machine::Machine;
use crate::plan::{Plan, Step, Task, Trial};

const FRAME_MS: f64 = 1000.0 / 60.0;
const ERROR_RATE: f64 = 0.03;

/// A device that the study admits: a phone, unless it needs a mouse.
pub fn device(needs: &Needs) -> Device {
    let touch = needs.input != Some(Input::Mouse);
    let [width, height]: [f32; 2] = if touch {
        [375.0, 667.0]
    } else {
        [1920.0, 1200.0]
    };
    let viewport = [width.max(needs.viewport[0]), height.max(needs.viewport[1])];
    let screen = needs.screens.first().copied().unwrap_or(viewport);
    Device {
        screen,
        viewport,
        pixel_ratio: 1.0,
        touch,
        timer_step_ms: 0.1,
        frame_rate_hz: Some(60.0),
    }
}

/// Yields the batch that a page would upload after each step.
pub struct Participant {
    plan: Arc<Plan>,
    machine: Machine,
    person: Person,
    device: Device,
    rng: ChaCha8Rng,
    t_ms: f64,
    pointer: Point,
    menu: usize,
    batch: Batch,
}

impl Participant {
    /// Begins page load `load` at `step`.
    pub fn new(
        plan: Plan,
        load: u32,
        step: usize,
        device: Device,
        wall_ms: f64,
        seed: u64,
    ) -> Self {
        let plan = Arc::new(plan);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let machine = Machine::new(plan.clone(), step);
        let viewport = Viewport::filling(device.viewport, device.pixel_ratio);
        let events = vec![
            Event::PageLoad { wall_ms, device }.at(0.0),
            Event::Viewport(viewport).at(0.0),
            machine.begin(0.0),
        ];
        let person = Person::new(&mut rng);
        let batch = Batch {
            load,
            first: 0,
            events,
        };
        Self {
            plan,
            machine,
            person,
            device,
            rng,
            t_ms: 0.0,
            pointer: viewport.origin,
            menu: 0,
            batch,
        }
    }

    fn log(&mut self, after_ms: f64, event: Event) {
        self.t_ms += after_ms;
        self.batch
            .events
            .extend(self.machine.apply(event.at(self.t_ms)));
    }

    fn about(&mut self, ms: f64) -> f64 {
        ms * factor(0.25, &mut self.rng)
    }

    /// Moves to somewhere in `area` and presses there, so that the release comes `total_ms` from
    /// now.
    fn press(&mut self, area: ScreenBox, on: Option<Hit>, total_ms: f64) {
        let mut within =
            |start: f32, size: f32| (start + size * self.rng.random_range(0.2..0.8)).round();
        let from = self.pointer;
        let at = Point {
            x: within(area.x, area.width),
            y: within(area.y, area.height),
        };
        let held_ms = self.about(70.0).min(total_ms / 3.0);
        let moves = if self.device.touch {
            0
        } else {
            ((total_ms - held_ms).min(400.0) / FRAME_MS) as u16
        };
        self.t_ms += total_ms - held_ms - f64::from(moves) * FRAME_MS;
        for index in 1..=moves {
            let part = f32::from(index) / f32::from(moves);
            let eased = |from: f32, to: f32| {
                (from + (to - from) * part * part * (3.0 - 2.0 * part)).round()
            };
            self.log(
                FRAME_MS,
                Event::PointerMove {
                    at: Point {
                        x: eased(from.x, at.x),
                        y: eased(from.y, at.y),
                    },
                },
            );
        }
        let (kind, size) = if self.device.touch {
            (PointerKind::Touch, 20.0)
        } else {
            (PointerKind::Mouse, 1.0)
        };
        let contact = Contact {
            id: 1,
            kind,
            at,
            width: size,
            height: size,
            on,
        };
        self.pointer = at;
        self.log(0.0, Event::PointerDown(contact));
        self.log(held_ms, Event::PointerUp(contact));
    }

    fn trial(&mut self, trial: Trial) {
        let plan = self.plan.clone();
        let menu = &plan.menus[trial.menu].menu;
        if std::mem::replace(&mut self.menu, trial.menu) != trial.menu {
            self.person.start_afresh();
        }
        let left = self.device.viewport[0] / 2.0 - 140.0;
        let start = ScreenBox {
            x: left + 60.0,
            y: if plan.start_on_top { 4.0 } else { 216.0 },
            width: 160.0,
            height: 28.0,
        };
        let row = |item: usize| ScreenBox {
            x: left,
            y: 36.0 + item as f32 * plan.row_height_px,
            width: 280.0,
            height: plan.row_height_px,
        };
        self.log(FRAME_MS, Event::StartPlaced { area: start });
        let reading_ms = self.about(900.0);
        self.press(start, Some(Hit::Start), reading_ms);
        self.log(FRAME_MS, Event::MenuShown);
        self.log(0.0, Event::MenuPlaced { first_item: row(0) });
        let input = if self.device.touch {
            Input::Touch
        } else {
            Input::Mouse
        };
        let expected_ms = self.person.select_ms(menu, input, trial.target);
        let neighbour = trial.target.checked_sub(1).unwrap_or(1);
        let item = if self.rng.random_bool(ERROR_RATE) {
            neighbour
        } else {
            trial.target
        };
        let time_ms = self.about(expected_ms);
        self.press(row(item), Some(Hit::Item(item)), time_ms);
    }

    fn task(&mut self, task: &Task) {
        let mut groups = task.layout.arrange(self.device.viewport).groups;
        for &(group, area) in &groups {
            self.log(
                0.0,
                Event::Region {
                    name: group.to_string(),
                    group,
                    area: Some(area),
                },
            );
        }
        // Title, content, then formatting and settings, as in Xu et al., Figure 7.
        groups.sort_by_key(|&(group, _)| group);
        for (group, area) in groups
            .into_iter()
            .filter(|&(group, _)| group <= Group::Finish)
        {
            let thinking_ms = self.about(1500.0);
            self.press(area, None, thinking_ms);
            self.log(0.0, Event::Focus { group: Some(group) });
            match group {
                Group::Title => self.write(area, 20.0),
                Group::Content => self.write(area, 150.0),
                _ => self.log(0.0, Event::Caret { at: None }),
            }
        }
        self.log(0.0, Event::Continue);
    }

    fn write(&mut self, area: ScreenBox, usual_characters: f64) {
        for index in 0..self.about(usual_characters) as u16 {
            let along = f32::from(index) * 7.5;
            let width = area.width - 32.0;
            let x = ((area.x + 16.0 + along % width) / CARET_STEP_PX).round() * CARET_STEP_PX;
            let pause_ms = self.about(160.0);
            self.log(
                pause_ms,
                Event::KeyDown {
                    key: "character".into(),
                },
            );
            self.log(
                0.0,
                Event::Edit {
                    kind: "insertText".into(),
                    length: 1,
                },
            );
            self.log(
                0.0,
                Event::Caret {
                    at: Some(Point {
                        x,
                        y: area.y + 24.0 + (along / width).floor() * 24.0,
                    }),
                },
            );
            self.log(
                70.0,
                Event::KeyUp {
                    key: "character".into(),
                },
            );
        }
    }
}

impl Iterator for Participant {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        match self.machine.step().cloned() {
            Some(Step::Trial(trial)) => self.trial(trial),
            Some(Step::Task(task)) => self.task(&task),
            Some(Step::Questions(questions)) => {
                for question in questions {
                    let value = question
                        .choices
                        .choose(&mut self.rng)
                        .map_or("simulated".into(), String::clone);
                    self.log(
                        2000.0,
                        Event::Answer {
                            question: question.id,
                            value,
                        },
                    );
                }
                self.log(1000.0, Event::Continue);
            }
            Some(Step::Break { seconds, .. }) => {
                self.log(f64::from(seconds + 2) * 1000.0, Event::Continue)
            }
            Some(Step::Instructions(_) | Step::Hint(_)) => self.log(5000.0, Event::Continue),
            None => {}
        }
        let events: Vec<Timed> = std::mem::take(&mut self.batch.events);
        let first = self.batch.first;
        self.batch.first += events.len() as u32;
        (!events.is_empty()).then_some(Batch {
            load: self.batch.load,
            first,
            events,
        })
    }
}
