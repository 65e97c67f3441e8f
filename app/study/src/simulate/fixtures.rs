//! Plans and logs of simulated sessions, for tests.

use super::{Participant, device};
use crate::session::definition::Definition;
use crate::session::event::Batch;
use crate::session::log::{Log, Stored};
use crate::session::plan::Plan;

/// Reads a study file that lacks only its name, and plans a session in its first condition.
pub fn plan(file: &str, seed: u64) -> (Definition, Plan) {
    let study = Definition::read(&format!("name = 's'\n{file}")).unwrap();
    let plan = study.plan(&study.conditions()[0], seed);
    (study, plan)
}

/// Simulates page load number `load` from `step` to the end, and returns what it would upload.
pub fn page(study: &Definition, plan: &Plan, load: u32, step: usize) -> Vec<Batch> {
    Participant::new(
        plan.clone(),
        load,
        step,
        device(&study.needs()),
        f64::from(load) * 1e6,
        load.into(),
    )
    .collect()
}

/// Makes the log of a session that has uploaded `batches` and has had `loads` page loads.
pub fn log<'a>(batches: impl IntoIterator<Item = &'a Batch>, loads: u32) -> Log {
    let stored = batches.into_iter().flat_map(|batch| {
        (batch.first..)
            .zip(&batch.events)
            .map(|(number, timed)| Stored::new(batch.load, number, timed.clone()))
    });
    Log::new(stored.collect(), loads)
}
