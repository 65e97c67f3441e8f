//! The page of a simulated participant: its clock, its pointer, and the events that it logs.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_synthesis::person::{Person, factor};

use crate::session::device::Device;
use crate::session::event::{Event, Timed};
use crate::session::machine::Machine;
use crate::session::plan::{Plan, Step};
use crate::session::pointer::{Contact, Hit, PointerKind};
use crate::session::viewport::Viewport;

pub const FRAME_MS: f64 = 1000.0 / 60.0;

pub struct SimulatedPage {
    pub plan: Arc<Plan>,
    pub device: Device,
    pub person: Person,
    pub rng: ChaCha8Rng,
    machine: Machine,
    t_ms: f64,
    pointer: Point,
    /// The number of the stimulus that the person has been learning.
    stimulus: usize,
    events: Vec<Timed>,
}

impl SimulatedPage {
    pub fn new(plan: Plan, step: usize, device: Device, wall_ms: f64, seed: u64) -> Self {
        let plan = Arc::new(plan);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let machine = Machine::new(plan.clone(), step);
        let viewport = Viewport::filling(device.viewport, device.pixel_ratio);
        let events = vec![
            Event::PageLoad { wall_ms, device }.at(0.0),
            Event::Viewport(viewport).at(0.0),
            machine.begin(0.0),
        ];
        Self {
            plan,
            device,
            person: Person::new(&mut rng),
            rng,
            machine,
            t_ms: 0.0,
            pointer: viewport.origin,
            stimulus: 0,
            events,
        }
    }

    pub fn step(&self) -> Option<&Step> {
        self.machine.step()
    }

    pub fn take_events(&mut self) -> Vec<Timed> {
        std::mem::take(&mut self.events)
    }

    /// Lets `after_ms` pass, and then gives `event` to the machine.
    pub fn log(&mut self, after_ms: f64, event: impl Into<Event>) {
        self.t_ms += after_ms;
        let logged = self.machine.apply(event.into().at(self.t_ms));
        self.events.extend(logged);
    }

    pub fn read_and_continue(&mut self) {
        self.log(5000.0, Event::Continue);
    }

    /// A random amount near `usual`.
    pub fn about(&mut self, usual: f64) -> f64 {
        usual * factor(0.25, &mut self.rng)
    }

    /// Makes the person a novice again if `stimulus` is not the one that they saw last.
    pub fn turn_to(&mut self, stimulus: usize) {
        if std::mem::replace(&mut self.stimulus, stimulus) != stimulus {
            self.person.start_afresh();
        }
    }

    /// Moves the pointer to a random point in `area`, and presses and releases it there. The
    /// release comes `total_ms` from now.
    pub fn press(&mut self, area: ScreenBox, on: Option<Hit>, total_ms: f64) {
        let mut within =
            |start: f32, size: f32| (start + size * self.rng.random_range(0.2..0.8)).round();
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
        self.move_pointer(at, moves);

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
        self.log(0.0, Event::PointerDown(contact));
        self.log(held_ms, Event::PointerUp(contact));
    }

    /// Moves the pointer over `frames` frames and logs a move in each. It starts and ends slowly.
    fn move_pointer(&mut self, to: Point, frames: u16) {
        let from = std::mem::replace(&mut self.pointer, to);
        for frame in 1..=frames {
            let progress = f32::from(frame) / f32::from(frames);
            let eased = |from: f32, to: f32| {
                (from + (to - from) * progress * progress * (3.0 - 2.0 * progress)).round()
            };
            let at = Point {
                x: eased(from.x, to.x),
                y: eased(from.y, to.y),
            };
            self.log(FRAME_MS, Event::PointerMove { at });
        }
    }
}
