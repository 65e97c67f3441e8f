//! The traits that each kind's settings and results implement for the shared code.

use rand::rngs::ChaCha8Rng;

use super::digest::KindDigest;
use super::{KindPlan, Scene};
use crate::phrases::{Phrase, Phrases};
use crate::session::checks::Fault;
use crate::session::columns::Row;
use crate::session::device::Needs;
use crate::session::flags::Flags;
use crate::session::gaze::TrackedTask;
use crate::session::history::History;
use crate::session::image::{FindImage, Image};
use crate::session::log::Log;
use crate::session::outcome::Outcome;
use crate::session::plan::Step;
use crate::session::replay::Part;
use crate::session::settings::SharedSettings;

/// The settings in a study file that only one kind has.
pub trait OwnSettings {
    /// The names of the stimuli among which people can be divided. The list may be empty.
    fn stimulus_names(&self) -> Vec<String>;

    /// Everything that decides how a stimulus looks and is used, or None if the study has none of this
    /// name. Results are kept apart where two revisions differ in this.
    fn stimulus(&self, name: &str, phrases: Phrases) -> Option<serde_json::Value>;

    /// What the task needs of a device. The shared settings add the screen sizes.
    fn needs(&self) -> Needs;

    /// Whether the study stores what people type.
    fn keeps_text(&self) -> bool {
        false
    }

    /// Whether people's times are among the study's results.
    fn measures_time(&self) -> bool {
        true
    }

    /// The instructions that suit these settings, if the kind's usual ones do not.
    fn own_instructions(&self) -> Option<Phrase> {
        None
    }

    /// Whether the study's export has its kind's extra table.
    fn has_extra_table(&self) -> bool {
        false
    }

    /// The pictures that have been looked up, each with its name in the study file.
    fn images(&self) -> Vec<(&str, &Image)> {
        Vec::new()
    }

    /// Looks up each picture that the study file names.
    fn find_images(&mut self, _: FindImage) -> Result<(), Fault> {
        Ok(())
    }

    /// The keys that would have no effect, given the other settings. A file that has one of them is
    /// refused.
    fn idle_keys(&self) -> Option<IdleKeys>;

    /// Refuses values that the study cannot run with.
    fn check(&self, study: &SharedSettings) -> Result<(), Fault>;

    /// Plans the steps between the instructions and the final questions, for a person who is to see
    /// these `stimuli` in this order. Each is followed by [`Step::after_condition`].
    fn plan(
        &self,
        study: &SharedSettings,
        stimuli: &[String],
        rng: &mut ChaCha8Rng,
    ) -> (KindPlan, Vec<Step>);

    /// Describes the task in a few sentences, for the method paragraph of a report.
    fn procedure(&self) -> String;
}

/// Keys of a study file that would have no effect, and the reason.
pub struct IdleKeys {
    pub keys: &'static [&'static str],
    /// Ends the sentence "This key has no effect …".
    pub why: &'static str,
}

/// What one kind derives from a session's log.
pub trait OwnResults {
    /// Raises the kind's own flags that concern the whole session.
    fn flag_session(&self, log: &Log, flags: &mut Flags);

    /// The flags of each trial or task, in order.
    fn flags_by_row(&self) -> Vec<&Flags>;

    /// The kind's own columns in its exported table, with a row for each trial or task.
    fn rows(&self) -> Vec<Row>;

    /// The rows of the kind's extra table, each with its flags.
    fn extra_rows(&self) -> Vec<(Row, &Flags)> {
        Vec::new()
    }

    /// The names of the stimuli that were planned for the person, in their order.
    fn stimuli(&self) -> Vec<&str>;

    /// How the person did with each stimulus that they have begun.
    fn outcomes(&self) -> Vec<Outcome>;

    /// What the kind's own findings need to know of the session.
    fn digest(&self) -> KindDigest {
        KindDigest::Nothing
    }

    /// How many trials took so long that their times do not count.
    fn lapses(&self) -> usize {
        0
    }

    /// The parts in which the dashboard replays the session.
    fn replay_parts<'a>(&'a self, history: &'a History) -> Vec<Part<'a>>;

    /// What a replay of this step shows, or None if the step is not replayed.
    fn scene(&self, step: &Step) -> Option<Scene>;

    /// The tasks that an eye tracker's file can be lined up with.
    fn tracked_tasks(&self) -> Vec<TrackedTask<'_>> {
        Vec::new()
    }
}
