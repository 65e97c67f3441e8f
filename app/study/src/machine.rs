//! Walks through a plan. The real page, the simulated participant and the tests all drive this one
//! machine.

use std::sync::Arc;

use tapsight_data::menu::Input;

use crate::event::{Contact, Event, Hit, PointerKind, Timed};
use crate::plan::{Plan, Step, Trial};

/// How far a trial has come.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Phase {
    Prompt,
    /// Start was pressed at `started_ms`, and the menu's first frame is due.
    Revealing {
        started_ms: f64,
    },
    Open,
}

/// A wrong selection.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Miss {
    pub trial: Trial,
    pub item: usize,
}

pub struct Machine {
    plan: Arc<Plan>,
    step: usize,
    phase: Phase,
    miss: Option<Miss>,
    /// The press that a release would complete, and its time.
    press: Option<(Contact, f64)>,
    sideways: bool,
}

impl Machine {
    pub fn new(plan: Arc<Plan>, step: usize) -> Self {
        Self {
            plan,
            step,
            phase: Phase::Prompt,
            miss: None,
            press: None,
            sideways: false,
        }
    }

    pub fn step_number(&self) -> usize {
        self.step
    }

    /// None after the last.
    pub fn step(&self) -> Option<&Step> {
        self.plan.steps.get(self.step)
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// The selection before this step, if it was wrong.
    pub fn miss(&self) -> Option<Miss> {
        self.miss
    }

    /// The event that begins the current step, or ends the session.
    pub fn begin(&self, t_ms: f64) -> Timed {
        self.step()
            .map_or(Event::Finished, |_| Event::StepStart { step: self.step })
            .at(t_ms)
    }

    /// Takes what the page observed, and returns what to log: that event, then whatever follows
    /// from it.
    pub fn apply(&mut self, timed: Timed) -> Vec<Timed> {
        let t_ms = timed.t_ms;
        let trial = if let Some(Step::Trial(trial)) = self.step() {
            Some(*trial)
        } else {
            None
        };
        let outcome = match (&timed.event, trial) {
            (Event::Viewport(viewport), _) => {
                self.press = self.press.filter(|_| !viewport.sideways);
                self.sideways = viewport.sideways;
                Vec::new()
            }
            (Event::Continue, None) if self.step().is_some() => {
                self.miss = None;
                self.advance(t_ms)
            }
            (event, Some(trial)) => self.in_trial(trial, event, t_ms),
            _ => Vec::new(),
        };
        [timed].into_iter().chain(outcome).collect()
    }

    fn in_trial(&mut self, trial: Trial, event: &Event, t_ms: f64) -> Vec<Timed> {
        match *event {
            Event::MenuShown if matches!(self.phase, Phase::Revealing { .. }) => {
                self.phase = Phase::Open
            }
            _ if self.sideways => {}
            Event::PointerDown(contact) if contact.on.is_some() => {
                self.press = Some((contact, t_ms))
            }
            Event::PointerCancel { id } => {
                self.press = self.press.filter(|(press, _)| press.id != id)
            }
            Event::PointerUp(contact) => {
                let press = self.press.take_if(|(press, _)| press.id == contact.id);
                if let Some((
                    Contact {
                        on: Some(hit),
                        kind,
                        ..
                    },
                    down_ms,
                )) = press.filter(|(press, _)| press.on == contact.on)
                {
                    let input = if kind == PointerKind::Mouse {
                        Input::Mouse
                    } else {
                        Input::Touch
                    };
                    return self.choose(trial, hit, input, down_ms, t_ms);
                }
            }
            Event::Activate { on } => return self.choose(trial, on, Input::Mouse, t_ms, t_ms),
            _ => {}
        }
        Vec::new()
    }

    fn choose(
        &mut self,
        trial: Trial,
        hit: Hit,
        input: Input,
        down_ms: f64,
        t_ms: f64,
    ) -> Vec<Timed> {
        match (self.phase, hit) {
            (Phase::Prompt, Hit::Start) => {
                self.phase = Phase::Revealing { started_ms: t_ms };
                vec![Event::Started.at(t_ms)]
            }
            (Phase::Open, Hit::Item(item)) => {
                self.phase = Phase::Prompt;
                self.miss = (item != trial.target).then_some(Miss { trial, item });
                let next = if self.miss.is_some() && self.plan.repeat_errors {
                    vec![self.begin(t_ms)]
                } else {
                    self.advance(t_ms)
                };
                [Event::Selected {
                    item,
                    down_ms,
                    input,
                }
                .at(t_ms)]
                .into_iter()
                .chain(next)
                .collect()
            }
            _ => Vec::new(),
        }
    }

    fn advance(&mut self, t_ms: f64) -> Vec<Timed> {
        self.step += 1;
        vec![
            Event::StepEnd {
                step: self.step - 1,
            }
            .at(t_ms),
            self.begin(t_ms),
        ]
    }
}
