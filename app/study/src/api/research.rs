//! The messages between the researcher's dashboard and the server. `docs/api.md` has their routes.

use serde::{Deserialize, Serialize};
use tapsight_data::card::Card;
use tapsight_data::named_enum;
use tapsight_data::recording::Recording;

use crate::kinds::Kind;
use crate::session::census::Census;
use crate::session::digest::Summary;
use crate::session::history::Status;
use crate::session::recruiter::Service;
use crate::session::replay::Clip;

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
    #[serde(flatten)]
    pub census: Census,
    /// How many people in the training data of this kind's published model have since been deleted
    /// or have withdrawn.
    pub lost_from_published_model: usize,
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

/// Which trained model the studio uses in place of the model that studies of `kind` train.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Publication {
    pub kind: Kind,
    /// None for the shipped one.
    pub model: Option<String>,
}

named_enum! {
    pub enum Download { Data = "data", DataWithPilots = "data-with-pilots", Payments = "payments" }
}
