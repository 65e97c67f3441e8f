//! A running session. It feeds events to the state machine, and queues what the machine logs for
//! upload.

use std::rc::Rc;
use std::sync::Arc;

use gloo::timers::callback::Interval;
use leptos::prelude::*;
use tapsight_stimuli::EventSink;
use tapsight_stimuli::dom::{listen, now_ms};
use tapsight_study::kinds::rules::KindMachine;
use tapsight_study::session::event::{Event, Timed};
use tapsight_study::session::machine::Machine;
use tapsight_study::session::plan::Plan;
use tapsight_study::session::reaction::Phase;
use tapsight_study::session::viewport::Viewport;
use wasm_bindgen_futures::spawn_local;

use crate::arrival::{Admitted, Visit};
use crate::outbox::Outbox;
use crate::probe;

/// How often the page checks its window and its clock, and queues the events logged so far.
const TICK_MS: u32 = 1000;
/// Once this many events are waiting, they are queued without waiting for the next tick.
const EVENTS_IN_CHUNK: usize = 200;
/// If the wall clock moves by more than this relative to the page's clock, the device has slept or
/// its time was changed.
const DRIFT_MS: f64 = 1000.0;
/// A visible page whose ticks stop for this long has been asleep.
const STANDSTILL_MS: f64 = 5000.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    /// The person has come back to the session, and has not pressed Continue yet.
    Returning,
    /// `attempt` differs each time that a step starts, so that a repeated trial is a new stage.
    Step {
        step: usize,
        attempt: u32,
    },
    /// Another tab or browser has taken over.
    Superseded,
    Finished,
    Withdrawn,
}

struct Running {
    machine: Machine,
    outbox: Rc<Outbox>,
    load: u32,
    /// The events that have been logged but not yet queued for upload.
    events: Vec<Timed>,
    /// The number of the first event in `events`.
    first: u32,
    /// The Unix time at which the page's clock read zero.
    wall_ms: f64,
    /// When the page last ran while visible.
    awake_ms: Option<f64>,
    storage_failed: bool,
}

/// A handle to the running session, which the screens copy freely.
#[derive(Clone, Copy)]
pub struct Session {
    pub visit: StoredValue<Rc<Visit>, LocalStorage>,
    pub plan: StoredValue<Arc<Plan>>,
    pub stage: RwSignal<Stage>,
    pub phase: RwSignal<Phase>,
    pub viewport: RwSignal<Viewport>,
    /// Whether the session was already over before this page load.
    pub was_over: bool,
    running: StoredValue<Running, LocalStorage>,
}

impl Session {
    pub fn start(visit: Rc<Visit>, admitted: &Admitted) -> Self {
        let opened = &admitted.opened;
        let outbox = admitted.outbox.clone();
        let plan = Arc::new(opened.plan.clone());
        let load = opened.load;
        let wall_ms = window()
            .performance()
            .map(|clock| clock.time_origin())
            .filter(|origin| origin.is_finite());
        let wall_ms = wall_ms.unwrap_or_else(|| js_sys::Date::now() - now_ms());
        let machine = Machine::new(plan.clone(), opened.step);
        let running = Running {
            machine,
            outbox,
            load,
            events: Vec::new(),
            first: 0,
            wall_ms,
            awake_ms: None,
            storage_failed: false,
        };
        let session = Self {
            visit: StoredValue::new_local(visit),
            plan: StoredValue::new(plan),
            stage: RwSignal::new(Stage::Returning),
            phase: RwSignal::new(Phase::Prompt),
            viewport: RwSignal::new(probe::viewport()),
            was_over: load == 0,
            running: StoredValue::new_local(running),
        };
        if load == 0 || opened.withdrawn {
            session.stage.set(if opened.withdrawn {
                Stage::Withdrawn
            } else {
                Stage::Finished
            });
            return session;
        }
        session.running.write_value().events.push(
            Event::PageLoad {
                wall_ms,
                device: probe::device(admitted.timings),
            }
            .at(now_ms()),
        );
        session.record(Event::Viewport(session.viewport.get_untracked()).at(now_ms()));
        if probe::forces_colours() {
            session.record(Event::ColoursForced.at(now_ms()));
        }
        session.watch();
        if !admitted.resumed || opened.step >= opened.plan.steps.len() {
            session.begin();
        }
        session
    }

    pub fn outbox(self) -> Rc<Outbox> {
        self.running.read_value().outbox.clone()
    }

    pub fn next_step(self) -> usize {
        self.running.read_value().machine.step_number()
    }

    pub fn own_machine(self) -> KindMachine {
        self.running.read_value().machine.own()
    }

    pub fn log(self) -> EventSink {
        EventSink(Callback::new(move |timed| self.record(timed)))
    }

    pub fn begin(self) {
        let first = self.running.read_value().machine.begin(now_ms());
        self.record(first);
    }

    /// Passes an event to the machine, logs the event and whatever follows from it, and updates the
    /// stage. It does nothing once the session has ended or been superseded.
    pub fn record(self, timed: Timed) {
        if !matches!(
            self.stage.get_untracked(),
            Stage::Returning | Stage::Step { .. }
        ) {
            return;
        }
        let mut running = self.running.write_value();
        let jump = running.clock_jump(timed.t_ms);
        let logged = running.machine.apply(timed);
        let mut urgent = running.events.len() >= EVENTS_IN_CHUNK;
        for Timed { event, .. } in &logged {
            match *event {
                Event::StepStart { step } => self.stage.set(Stage::Step {
                    step,
                    attempt: running.first + running.events.len() as u32,
                }),
                Event::Finished => self.stage.set(Stage::Finished),
                Event::Withdrew => self.stage.set(Stage::Withdrawn),
                _ => {}
            }
            urgent |= event.is_urgent();
        }
        running.events.extend(jump.into_iter().chain(logged));
        let phase = running.machine.phase();
        drop(running);
        if self.phase.get_untracked() != phase {
            self.phase.set(phase);
        }
        if urgent {
            self.queue();
        }
    }

    /// Moves the logged events to the outbox. The first time that the browser fails to keep a copy
    /// of them, it logs that failure.
    fn queue(self) {
        let mut running = self.running.write_value();
        if running.events.is_empty() {
            return;
        }
        let first = running.first;
        let events = std::mem::take(&mut running.events);
        running.first += events.len() as u32;
        let kept = running.outbox.add(running.load, first, events);
        spawn_local(async move {
            if !kept.await
                && !std::mem::replace(&mut self.running.write_value().storage_failed, true)
            {
                self.record(Event::StorageFailed.at(now_ms()));
            }
        });
    }

    /// Logs what happens to the page itself, and stops it when another page load takes over.
    fn watch(self) {
        let measure = move |t_ms| {
            let viewport = probe::viewport();
            if viewport != self.viewport.get_untracked() {
                self.viewport.set(viewport);
                self.record(Event::Viewport(viewport).at(t_ms));
            }
        };
        listen(&window(), "resize", move |event: &web_sys::Event| {
            measure(event.time_stamp())
        });
        if let Some(visual) = probe::visual_viewport() {
            listen(&visual, "resize", move |event: &web_sys::Event| {
                measure(event.time_stamp())
            });
        }
        // Moving a window fires no event.
        StoredValue::new_local(Interval::new(TICK_MS, move || {
            measure(now_ms());
            let jump = self.running.write_value().clock_jump(now_ms());
            jump.into_iter().for_each(|jump| self.record(jump));
            self.queue();
        }));
        let leave = move || {
            self.queue();
            self.outbox().on_hidden();
        };
        listen(
            &document(),
            "visibilitychange",
            move |event: &web_sys::Event| {
                let hidden = document().hidden();
                self.record(Event::Visibility { hidden }.at(event.time_stamp()));
                if hidden {
                    leave()
                } else {
                    self.outbox().on_visible()
                }
            },
        );
        listen(&window(), "pagehide", move |_: &web_sys::Event| leave());

        let outbox = self.outbox();
        let load = self.running.read_value().load;
        let give_way = move |latest: u32| {
            if latest > load
                && matches!(
                    self.stage.get_untracked(),
                    Stage::Returning | Stage::Step { .. }
                )
            {
                self.queue();
                self.stage.set(Stage::Superseded);
            }
        };
        let latest_load = outbox.latest_load.clone();
        Effect::new(move || give_way(latest_load.get()));
        listen(
            &window(),
            "storage",
            move |event: &web_sys::StorageEvent| {
                let announced = event
                    .new_value()
                    .filter(|_| event.key() == Some(self.visit.read_value().storage.load_key()));
                announced
                    .and_then(|value| {
                        value
                            .strip_prefix(&outbox.ticket.session)?
                            .trim()
                            .parse()
                            .ok()
                    })
                    .into_iter()
                    .for_each(give_way);
            },
        );
    }
}

impl Running {
    /// Returns a `ClockJump` event if the device has slept or its time was changed since the last
    /// call. The wall clock is read only to detect this, and never to time a response.
    fn clock_jump(&mut self, t_ms: f64) -> Option<Timed> {
        let now_ms = now_ms();
        let wall_ms = js_sys::Date::now() - now_ms;
        let awake_ms =
            std::mem::replace(&mut self.awake_ms, (!document().hidden()).then_some(now_ms));
        let drift_ms = Some(wall_ms - self.wall_ms).filter(|drift| drift.abs() > DRIFT_MS);
        let jump_ms = drift_ms.or(awake_ms
            .map(|awake_ms| now_ms - awake_ms)
            .filter(|&paused_ms| paused_ms > STANDSTILL_MS))?;
        self.wall_ms += drift_ms.unwrap_or(0.0);
        Some(
            Event::ClockJump {
                wall_ms: self.wall_ms,
                jump_ms,
            }
            .at(t_ms),
        )
    }
}
