//! A simulated participant, who drives the same machine as the real page.

use rand::RngExt;
use rand::seq::IndexedRandom;
use tapsight_data::labels;
use tapsight_data::menu::Input;

use self::page::SimulatedPage;
use crate::kinds::{editing, menu, picture};
use crate::session::asking::{PlannedQuestion, write_number};
use crate::session::device::{Device, Needs};
use crate::session::event::{Batch, Event};
use crate::session::plan::{Plan, SharedStep, Step};

#[cfg(test)]
pub(crate) mod fixtures;
pub(crate) mod page;

/// A device that the study admits: a phone, unless the study needs a mouse.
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

/// A simulated participant. As an iterator, it does one step at a time and yields the batch that a
/// page would upload after that step.
pub struct Participant {
    page: SimulatedPage,
    load: u32,
    /// How many events the earlier batches had.
    uploaded: u32,
}

impl Participant {
    /// Begins page load number `load` at `step`. `wall_ms` is the Unix time at which the page
    /// loads.
    pub fn new(
        plan: Plan,
        load: u32,
        step: usize,
        device: Device,
        wall_ms: f64,
        seed: u64,
    ) -> Self {
        Self {
            page: SimulatedPage::new(plan, step, device, wall_ms, seed),
            load,
            uploaded: 0,
        }
    }
}

impl Iterator for Participant {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let page = &mut self.page;
        match page.step().cloned() {
            Some(Step::Shared(step)) => do_shared_step(page, step),
            Some(Step::Menu(step)) => menu::simulate::do_step(page, step),
            Some(Step::Editing(step)) => editing::simulate::do_step(page, step),
            Some(Step::Picture(step)) => picture::simulate::do_step(page, step),
            None => {}
        }
        let events = page.take_events();
        let first = self.uploaded;
        self.uploaded += events.len() as u32;
        (!events.is_empty()).then_some(Batch {
            load: self.load,
            first,
            events,
        })
    }
}

/// Passes an attention check, and answers any other question at random.
fn answer(question: &PlannedQuestion, rng: &mut impl RngExt) -> String {
    if let Some(expected) = &question.expect {
        return expected.clone();
    }
    if let Some([lowest, highest]) = question.number {
        return write_number(
            rng.random_range(lowest..=highest)
                .round()
                .clamp(lowest, highest),
        );
    }
    match question.choices.choose(rng) {
        Some(sure) if question.multiple => labels::join(
            question
                .choices
                .iter()
                .filter(|&choice| choice == sure || rng.random_bool(0.3)),
        ),
        Some(choice) => choice.clone(),
        None => "simulated".into(),
    }
}

fn do_shared_step(page: &mut SimulatedPage, step: SharedStep) {
    match step {
        SharedStep::Questions(questions) | SharedStep::ConditionQuestions(_, questions) => {
            for question in questions {
                let value = answer(&question, &mut page.rng);
                page.log(
                    2000.0,
                    Event::Answer {
                        question: question.id,
                        value,
                    },
                );
            }
            page.log(1000.0, Event::Continue);
        }
        SharedStep::Break { seconds, .. } => {
            page.log(f64::from(seconds + 2) * 1000.0, Event::Continue)
        }
        SharedStep::Instructions(_) | SharedStep::FormattedInstructions(_) => {
            page.read_and_continue()
        }
    }
}
