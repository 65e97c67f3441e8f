//! The rules of a trial: which presses count as Start and as a selection, and when it is over.

use tapsight_data::menu::Input;

use super::event::MenuEvent;
use super::plan::{MenuPlan, Trial};
use crate::session::event::{Event, Timed};
use crate::session::log::Stored;
use crate::session::plan::Step;
use crate::session::pointer::{Contact, Hit};
use crate::session::reaction::{Next, Phase, Reaction};

/// A press this soon after a level was opened is the second half of a double tap. The limit is our
/// own choice.
const DOUBLE_TAP_MS: f64 = 250.0;

/// A wrong selection.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Miss {
    pub trial: Trial,
    pub item: usize,
}

/// A pointer that is down on Start or on an item.
#[derive(Debug, Clone, Copy)]
struct Press {
    pointer_id: i32,
    on: Hit,
    input: Input,
    down_ms: f64,
}

#[derive(Debug, Clone, Copy)]
pub struct TrialMachine {
    repeats_errors: bool,
    phase: Phase,
    miss: Option<Miss>,
    /// The press that a release would complete.
    press: Option<Press>,
    is_sideways: bool,
}

impl TrialMachine {
    pub(crate) fn new(plan: &MenuPlan) -> Self {
        Self {
            repeats_errors: plan.repeat_errors,
            phase: Phase::Prompt,
            miss: None,
            press: None,
            is_sideways: false,
        }
    }

    pub(crate) fn phase(&self) -> Phase {
        self.phase
    }

    /// The selection just before the current step, if it was wrong.
    pub fn miss(&self) -> Option<Miss> {
        self.miss
    }

    pub(crate) fn react(&mut self, step: &Step, timed: &Timed) -> Reaction {
        if let Event::Viewport(viewport) = timed.event {
            self.is_sideways = viewport.sideways;
            self.press = self.press.filter(|_| !viewport.sideways);
        }
        let Some(trial) = step.trial() else {
            let reaction = Reaction::to_continue(&timed.event);
            if reaction.next == Next::Advance {
                self.miss = None;
            }
            return reaction;
        };

        let t_ms = timed.t_ms;
        match timed.event {
            Event::Menu(MenuEvent::MenuShown) if matches!(self.phase, Phase::Revealing { .. }) => {
                self.phase = Phase::Open
            }
            // A phone on its side shows no menu, so nothing can be chosen.
            _ if self.is_sideways => {}
            Event::PointerDown(_) if matches!(self.phase, Phase::InLevel { entered_ms, .. } if t_ms < entered_ms + DOUBLE_TAP_MS) =>
                {}
            Event::PointerDown(Contact {
                id,
                kind,
                on: Some(on),
                ..
            }) => {
                self.press = Some(Press {
                    pointer_id: id,
                    on,
                    input: kind.input(),
                    down_ms: t_ms,
                });
            }
            Event::PointerCancel { id } => {
                self.press = self.press.filter(|press| press.pointer_id != id)
            }
            Event::PointerUp(contact) => {
                let press = self.press.take_if(|press| press.pointer_id == contact.id);
                // A press counts only if it is released on the same control.
                if let Some(press) = press.filter(|press| Some(press.on) == contact.on) {
                    return self.choose(trial, press.on, press.input, press.down_ms, t_ms);
                }
            }
            Event::Menu(MenuEvent::Activate { on }) => {
                return self.choose(trial, on, Input::Mouse, t_ms, t_ms);
            }
            _ => {}
        }
        Reaction::default()
    }

    fn choose(
        &mut self,
        trial: Trial,
        hit: Hit,
        input: Input,
        down_ms: f64,
        up_ms: f64,
    ) -> Reaction {
        let is_open = matches!(self.phase, Phase::Open | Phase::InLevel { .. });
        let (outcome, next) = match hit {
            Hit::Start if self.phase == Phase::Prompt => {
                self.phase = Phase::Revealing { started_ms: up_ms };
                (MenuEvent::Started, Next::Stay)
            }
            Hit::Level(parent) if is_open => {
                self.phase = Phase::InLevel {
                    parent,
                    entered_ms: up_ms,
                };
                (
                    MenuEvent::Entered {
                        parent,
                        down_ms,
                        input,
                    },
                    Next::Stay,
                )
            }
            Hit::GiveUp if is_open => {
                self.phase = Phase::Prompt;
                (MenuEvent::GaveUp, Next::Advance)
            }
            Hit::Item(item) if is_open => {
                self.phase = Phase::Prompt;
                // A tree test never tells people whether they were right.
                self.miss =
                    (item != trial.target && trial.task.is_none()).then_some(Miss { trial, item });
                let repeats = self.miss.is_some() && self.repeats_errors;
                (
                    MenuEvent::Selected {
                        item,
                        down_ms,
                        input,
                    },
                    if repeats { Next::Repeat } else { Next::Advance },
                )
            }
            _ => return Reaction::default(),
        };
        Reaction {
            outcome: Some(outcome.into()),
            next,
        }
    }
}

/// Finds when Start was pressed, given the events of one attempt at a trial.
pub(crate) fn started_ms(events: &[Stored]) -> Option<f64> {
    let is_start = |stored: &&Stored| matches!(stored.timed.event, Event::Menu(MenuEvent::Started));
    events.iter().find(is_start).map(|stored| stored.timed.t_ms)
}

/// Whether an attempt has used up its trial, so that the trial is not shown again. That happens
/// once Start is pressed, since the person has then seen the menu. The exception is a wrong
/// selection in a study that repeats errors.
pub(crate) fn uses_up_trial(plan: &MenuPlan, step: &Step, events: &[Stored]) -> bool {
    let is_selection =
        |stored: &Stored| matches!(stored.timed.event, Event::Menu(MenuEvent::Selected { .. }));
    let is_repeated = plan.repeat_errors && events.iter().any(is_selection);
    step.trial().is_some() && started_ms(events).is_some() && !is_repeated
}
