//! The messages between the researcher's dashboard and the server. `docs/api.md` has their routes.

use serde::{Deserialize, Serialize};
use tapsight_data::attention::Method;
use tapsight_data::card::Card;
use tapsight_data::model::Model;
use tapsight_data::named_enum;
use tapsight_data::recording::Recording;

use crate::definition::Kind;
use crate::derive::Status;
use crate::derive::flags::Flag;
use crate::derive::replay::Clip;
use crate::recruiter::Service;

pub const SESSIONS_ON_A_PAGE: usize = 25;

/// What the researcher sees: `GET /api/overview`, with the token.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub studies: Vec<StudyOverview>,
    /// Why the store cannot be read or written.
    pub trouble: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudyOverview {
    pub name: String,
    pub kind: Kind,
    pub title: String,
    pub closed: bool,
    pub target: Option<u32>,
    pub service: Service,
    pub tallies: Vec<Tally>,
    /// Every place is taken, so nobody new gets in even while it is open.
    pub full: bool,
}

impl StudyOverview {
    /// `closed`, `full` or `open`.
    pub fn state(&self) -> &'static str {
        match (self.closed, self.full) {
            (true, _) => "closed",
            (false, true) => "full",
            (false, false) => "open",
        }
    }
}

/// Participants' sessions in one condition, without those that are excluded.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub condition: String,
    pub started: u32,
    pub finished: u32,
    /// Unfinished, and heard from recently enough to keep their place.
    pub active: u32,
}

impl Tally {
    pub fn taken(&self) -> u32 {
        self.finished + self.active
    }
}

/// Adds a study.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudyFile {
    pub file: String,
    /// The revision that this one follows, for a study that exists.
    pub revises: Option<u32>,
    /// Whether a new study starts closed, so that it can be piloted first. One that exists stays
    /// as it is.
    #[serde(default)]
    pub closed: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudyDetail {
    pub overview: StudyOverview,
    pub revision: u32,
    pub file: String,
    /// Where other devices reach the server, as `http://host:port`. Empty if it listens on loopback only.
    pub addresses: Vec<String>,
    pub trouble: Option<String>,
    /// Sessions whose logs are still to be read for the figures below.
    pub unread: usize,
    pub simulated: usize,
    pub pilots: usize,
    pub excluded: usize,
    /// How many people in the training data of this kind's published model have since been deleted
    /// or have withdrawn.
    pub lost_from_published_model: usize,
    /// Of participants, the commonest first.
    pub devices: Vec<(String, usize)>,
    /// The quartiles of the time that finishers took.
    pub minutes: Option<[f64; 3]>,
    /// With how many participants have it, and one of their reasons.
    pub flags: Vec<(Flag, usize, String)>,
}

named_enum! {
    #[derive(Default)]
    pub enum Filter {
        #[default]
        All = "all",
        Participants = "participants",
        Flagged = "flagged",
        Unfinished = "unfinished",
        LeftOut = "left-out",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionPage {
    /// How many pass the filter.
    pub total: usize,
    /// Sessions whose logs are still to be read, and whose flags are not yet known.
    pub unread: usize,
    /// The newest first.
    pub sessions: Vec<SessionRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionRow {
    pub id: String,
    /// The ID in their link.
    pub participant: Option<String>,
    /// The completion code, once the session is complete.
    pub code: Option<String>,
    pub condition: String,
    pub status: Status,
    pub simulated: bool,
    pub pilot: bool,
    pub excluded: Option<String>,
    /// Unix time.
    pub began_ms: i64,
    /// Absent until its log has been read.
    pub summary: Option<Summary>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    pub progress: String,
    pub device: Option<String>,
    /// The time in all page loads.
    pub minutes: f64,
    pub flags: Vec<(Flag, String)>,
}

/// One part of a session: a block of trials, or a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub session: SessionRow,
    pub answers: Vec<(String, String)>,
    /// The titles of all parts.
    pub parts: Vec<String>,
    pub part: usize,
    pub clips: Vec<Clip>,
    /// For a task, with any gaze.
    pub recording: Option<Recording>,
    pub gaze_files: Vec<GazeFile>,
}

/// An eye tracker's file that is attached to a session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GazeFile {
    /// Empty where it is not known.
    pub name: String,
    /// How well it lined up, and how many fixations each task has from it.
    pub report: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// How many trials are left out for taking too long.
    pub lapses: usize,
    pub people: usize,
    pub unread: usize,
    /// Where the predictions lie outside the model's evidence.
    pub caution: Option<String>,
    /// A session to show over time, with gaze if any has it.
    pub example: Option<String>,
    pub series: Vec<Series>,
}

named_enum! {
    /// What a [`Series`] holds, and what its places stand for.
    pub enum Measure {
        /// Li et al., Figure 5: ms, by block.
        TimeByBlock = "time-by-block",
        /// ms, by the target's position.
        TimeByPosition = "time-by-position",
        /// Percent, by block.
        Errors = "errors",
        /// Xu et al., Figure 7: percent, by tenth of the task. The prediction is the share of attention.
        Dwell = "dwell",
        /// Xu et al., Table 1: across and down.
        Correlation = "correlation",
        Lag = "lag",
        /// Percent, by rating.
        Realism = "realism",
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Series {
    pub measure: Measure,
    pub name: String,
    pub predicted: bool,
    pub means: Vec<Option<Mean>>,
}

/// Over people.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    pub value: f32,
    /// Half of its 95% interval. Absent for one person.
    pub margin: Option<f32>,
    pub people: usize,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub job: Option<Job>,
    /// All that were trained on studies of this kind, the newest first.
    pub models: Vec<StoredModel>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    /// With what it is doing.
    Running(String),
    Failed(String),
    Cancelled,
    Done,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredModel {
    pub id: String,
    pub study: String,
    /// Unix time.
    pub trained_ms: i64,
    pub published: bool,
    /// How many of the people that it was trained on have since been deleted or have withdrawn.
    pub lost_people: usize,
    pub card: Card,
}

/// The model that studies of a kind train.
pub fn model_of(kind: Kind) -> Model {
    if kind == Kind::Menu {
        Model::Menu
    } else {
        Model::Attention(Method::Mixture)
    }
}

/// The model that the studio uses for one kind of design.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Publication {
    pub kind: Kind,
    /// None for the shipped one.
    pub model: Option<String>,
}

named_enum! {
    pub enum Download { Data = "data", DataWithPilots = "data-with-pilots", Payments = "payments" }
}
