//! One session reduced to a few numbers, which the dashboard keeps in memory.

use serde::{Deserialize, Serialize};
use tapsight_data::card::Case;
use tapsight_data::menu::Input;
use tapsight_data::named_enum;

use super::answers::Answer;
use super::facts::SessionFacts;
use super::flags::Flag;
use super::history::Status;
use super::log::Stored;
use super::outcome::Outcome;
use super::plan::Step;
use super::results::Results;
use crate::kinds::Measure;
use crate::kinds::digest::KindDigest;

/// What the dashboard's list of sessions shows about one session's log.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub progress: String,
    pub device: Option<String>,
    /// The total duration of the session's page loads.
    pub minutes: f64,
    pub flags: Vec<(Flag, String)>,
}

impl Summary {
    pub fn of(results: &Results) -> Self {
        let device = results.device.map(|device| {
            let [width, height] = device.screen;
            let input = if device.touch { "touch" } else { "mouse" };
            format!("{width} × {height}, {input}")
        });
        let page_loads = results.history.log.events.chunk_by(|a, b| a.load == b.load);
        let duration_ms = |events: &[Stored]| {
            (events[events.len() - 1].timed.t_ms - events[0].timed.t_ms).clamp(0.0, 1e9)
        };

        Self {
            progress: results.history.progress(),
            device,
            minutes: page_loads.map(duration_ms).sum::<f64>() / 60_000.0,
            flags: results.all_flags().0.into_iter().collect(),
        }
    }
}

/// One session's contribution to one line of a figure.
pub struct Curve {
    pub measure: Measure,
    pub name: String,
    /// The lines of one measure are drawn in order of rank, and then of name.
    pub rank: usize,
    /// The input that the curve was measured with, if curves of different inputs must be kept
    /// apart.
    pub input: Option<Input>,
    pub predicted: bool,
    /// The value at each place along the figure's axis.
    pub values: Vec<Option<f32>>,
}

impl Curve {
    /// Makes a measured curve from `(place, value)` pairs. Values at the same place are averaged.
    pub fn new(measure: Measure, name: &str, pairs: impl Iterator<Item = (usize, f32)>) -> Self {
        let mut sums: Vec<f32> = Vec::new();
        let mut counts: Vec<f32> = Vec::new();
        for (place, value) in pairs.filter(|(_, value)| value.is_finite()) {
            let length = sums.len().max(place + 1);
            sums.resize(length, 0.0);
            counts.resize(length, 0.0);
            sums[place] += value;
            counts[place] += 1.0;
        }
        let mean = |(sum, count): (f32, f32)| (count > 0.0).then(|| sum / count);
        Self {
            measure,
            name: name.into(),
            // Putting shorter names first sorts `unordered-8` before `unordered-12`.
            rank: name.len(),
            input: None,
            predicted: false,
            values: sums.into_iter().zip(counts).map(mean).collect(),
        }
    }

    pub fn into_prediction(self) -> Self {
        Self {
            predicted: true,
            ..self
        }
    }
}

/// A typed answer is kept only up to this many characters, since the export has it whole.
const ANSWER_CHARACTERS: usize = 300;

/// What the summary of a question needs to know of one answer.
pub struct ShortAnswer {
    pub question: Box<str>,
    /// The menu or editor that the question was about, if any.
    pub stimulus: Option<Box<str>>,
    pub text: Box<str>,
    pub number: Option<f64>,
    pub passed: Option<bool>,
}

pub struct Digest {
    pub summary: Summary,
    pub used_touch_screen: bool,
    pub outcomes: Vec<Outcome>,
    pub own: KindDigest,
    pub answers: Vec<ShortAnswer>,
    /// How many trials took so long that their times do not count.
    pub lapses: usize,
    pub curves: Vec<Curve>,
    /// Describes the inputs behind the predicted curves, so that they can be compared with what the
    /// model was trained on.
    pub cases: Vec<Case>,
}

impl Digest {
    /// Makes a digest without curves. The server adds those, since they need a model.
    pub fn new(results: &Results) -> Self {
        let planned = Vec::from_iter(results.history.plan.steps.iter().flat_map(Step::questions));
        let shortened = |answer: Answer| {
            let has_choices = planned
                .iter()
                .any(|question| question.id == answer.question && !question.choices.is_empty());
            let length = if has_choices {
                usize::MAX
            } else {
                ANSWER_CHARACTERS
            };
            ShortAnswer {
                question: answer.question.into(),
                stimulus: answer.after.map(|after| after.stimulus.as_str().into()),
                text: answer.text.chars().take(length).collect(),
                number: answer.number,
                passed: answer.passed,
            }
        };
        Self {
            summary: Summary::of(results),
            used_touch_screen: results.device.is_some_and(|device| device.touch),
            outcomes: results.own.get().outcomes(),
            own: results.own.get().digest(),
            answers: results
                .history
                .answers()
                .into_iter()
                .map(shortened)
                .collect(),
            lapses: results.own.get().lapses(),
            curves: Vec::new(),
            cases: Vec::new(),
        }
    }
}

/// What a study's census and figures need to know about one session.
#[derive(Clone, Copy)]
pub struct DigestedSession<'a> {
    pub facts: &'a SessionFacts,
    pub status: Status,
    pub has_gaze: bool,
    /// None until the session's log has been read.
    pub digest: Option<&'a Digest>,
}

impl DigestedSession<'_> {
    /// Whether the session is neither excluded nor withdrawn.
    pub fn is_kept(&self) -> bool {
        self.facts.excluded.is_none() && self.status != Status::Withdrawn
    }
}

named_enum! {
    /// Whose sessions some results are of.
    pub enum Cohort {
        Participants = "participants",
        /// Pilots and simulated sessions.
        Rehearsal = "rehearsal",
        Everyone = "everyone",
    }
}

impl Cohort {
    pub fn has(self, session: &SessionFacts) -> bool {
        match self {
            Self::Participants => session.is_participant(),
            Self::Rehearsal => !session.is_participant(),
            Self::Everyone => true,
        }
    }
}
