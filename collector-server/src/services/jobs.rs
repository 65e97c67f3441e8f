//! Keeps track of the training jobs that were started from the dashboard.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::Job;

use tokio::task::AbortHandle;

use crate::background::{self, Launcher};
use crate::refusal::Refusal;

/// The latest job of each study.
#[derive(Clone, Default)]
pub struct Jobs(Arc<Mutex<HashMap<String, (Job, AbortHandle)>>>);

impl Jobs {
    fn all(&self) -> MutexGuard<'_, HashMap<String, (Job, AbortHandle)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn of(&self, study: &str) -> Option<Job> {
        self.all().get(study).map(|(job, _)| job.clone())
    }

    /// Starts training on a study. Only one job may run at a time, because training uses every
    /// core.
    pub fn start(&self, launcher: &Launcher, study: &str) -> Result<(), Refusal> {
        let mut all = self.all();
        if let Some((busy, _)) = all
            .iter()
            .find(|(_, (job, _))| matches!(job, Job::Running(_)))
        {
            return Err(Problem::new(
                Reason::InUse,
                format!("A model is being trained on {busy}. Wait for it, or cancel it."),
            )
            .into());
        }
        let child = launcher.start(&["train", "study"], study)?;
        let jobs = self.clone();
        let name = study.to_string();
        let task = tokio::spawn(async move {
            let outcome = background::wait(child, |message| {
                jobs.update(&name, Job::Running(message));
            })
            .await;
            jobs.update(
                &name,
                outcome.map_or_else(|error| Job::Failed(error.to_string()), |()| Job::Done),
            );
        });
        all.insert(
            study.into(),
            (Job::Running("Starting".into()), task.abort_handle()),
        );
        Ok(())
    }

    /// Sets the state of the study's job and returns its handle. If the job is not running, this
    /// changes nothing and returns None.
    fn update(&self, study: &str, state: Job) -> Option<AbortHandle> {
        let mut all = self.all();
        let (job, task) = all
            .get_mut(study)
            .filter(|(job, _)| matches!(job, Job::Running(_)))?;
        *job = state;
        Some(task.clone())
    }

    pub fn cancel(&self, study: &str) {
        self.update(study, Job::Cancelled)
            .iter()
            .for_each(AbortHandle::abort);
    }
}
