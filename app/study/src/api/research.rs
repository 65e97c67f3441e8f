//! The messages between the researcher's dashboard and the server. `docs/api.md` has their routes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tapsight_data::card::Card;
use tapsight_data::named_enum;
use tapsight_data::recording::Recording;

use crate::kinds::Kind;
use crate::session::census::Census;
use crate::session::digest::{Cohort, Summary};
use crate::session::history::Status;
use crate::session::image::Image;
use crate::session::recruiter::Service;
use crate::session::replay::Clip;

pub const SESSIONS_ON_A_PAGE: usize = 25;

/// What the researcher sees: `GET /api/overview`, with the token.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub studies: Vec<StudyOverview>,
    /// Why the store cannot be read or written, or None if it works.
    pub trouble: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudyOverview {
    pub name: String,
    pub kind: Kind,
    pub title: String,
    pub closed: bool,
    /// How many people should finish in each condition.
    pub target: Option<u32>,
    pub service: Service,
    pub tallies: Vec<Tally>,
    /// Whether every place is taken. If so, nobody new is admitted even if the study is open.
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

/// The numbers of participants' sessions in one condition. Excluded sessions are not counted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub condition: String,
    pub started: u32,
    pub finished: u32,
    /// The number of unfinished sessions that were active recently enough to keep their place.
    pub active: u32,
}

impl Tally {
    /// How many of the condition's places are taken.
    pub fn taken(&self) -> u32 {
        self.finished + self.active
    }
}

/// The request that adds or revises a study.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct StudyFile {
    /// The study's definition, as TOML text.
    pub file: String,
    /// When revising a study, its current revision, which this file replaces.
    pub revises: Option<u32>,
    /// Whether a new study starts closed, so that it can be piloted first. This has no effect on an
    /// existing study.
    #[serde(default)]
    pub closed: bool,
    /// The pictures that the file names, in Base64, by those names.
    #[serde(default)]
    pub pictures: BTreeMap<String, String>,
    /// The study whose pictures are used for any that are not given. By default it is this study.
    pub pictures_from: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StudyDetail {
    pub overview: StudyOverview,
    pub revision: u32,
    pub file: String,
    /// The study's pictures, by their names in its file.
    pub images: BTreeMap<String, Image>,
    /// The signed query with which `GET /api/pictures/{id}` serves a picture, for an hour or two.
    pub picture_query: String,
    /// The participants in each row of the study's Latin square, if it has one.
    pub orders: Vec<Tally>,
    /// The addresses at which other devices can reach the server, as `http://host:port`. The list
    /// is empty if the server listens only on loopback.
    pub addresses: Vec<String>,
    /// Why events cannot be stored, or None if they can.
    pub trouble: Option<String>,
    #[serde(flatten)]
    pub census: Census,
    /// How many people in the training data of this kind's published model have since been deleted
    /// or have withdrawn.
    pub lost_from_published_model: usize,
}

named_enum! {
    /// Which sessions to list.
    #[derive(Default)]
    pub enum Filter {
        #[default]
        All = "all",
        Participants = "participants",
        Flagged = "flagged",
        Unfinished = "unfinished",
        /// Pilots, and sessions that are simulated, excluded or withdrawn.
        LeftOut = "left-out",
    }
}

/// One page of the list of a study's sessions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionPage {
    /// How many sessions pass the filter, on all pages together.
    pub total: usize,
    /// How many sessions' logs have not been read yet. Their flags are still unknown.
    pub unread: usize,
    /// The sessions on this page, newest first.
    pub sessions: Vec<SessionRow>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionRow {
    pub id: String,
    /// The participant ID from the person's link.
    pub participant: Option<String>,
    /// The completion code, once the session is complete.
    pub code: Option<String>,
    pub condition: String,
    pub status: Status,
    pub simulated: bool,
    pub pilot: bool,
    /// The researcher's reason for excluding the session, if it is excluded.
    pub excluded: Option<String>,
    /// When the session began, in Unix time.
    pub began_ms: i64,
    /// None until the session's log has been read.
    pub summary: Option<Summary>,
}

/// What the dashboard needs to replay one part of a session: a block of trials, or a task.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Replay {
    pub session: SessionRow,
    /// Each question's ID with the person's answer.
    pub answers: Vec<(String, String)>,
    /// The titles of all parts.
    pub parts: Vec<String>,
    /// The index in `parts` of the part that is replayed.
    pub part: usize,
    pub clips: Vec<Clip>,
    /// If the part is a task, its recording, including any attached gaze.
    pub recording: Option<Recording>,
    pub gaze_files: Vec<GazeFile>,
}

/// An eye tracker's file that is attached to a session.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GazeFile {
    /// The file's name, or an empty string if it is not known.
    pub name: String,
    /// Says how well the file lined up with the session, and how many fixations it gave each task.
    pub report: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Training {
    pub job: Option<Job>,
    /// Every model that was trained on a study of this kind, newest first.
    pub models: Vec<StoredModel>,
}

/// The state of a training job.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    /// Holds a description of what the job is doing now.
    Running(String),
    Failed(String),
    Cancelled,
    Done,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StoredModel {
    pub id: String,
    pub study: String,
    /// When the model was trained, in Unix time.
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
    /// The ID of a stored model, or None for the model that ships with Tapsight.
    pub model: Option<String>,
}

named_enum! {
    pub enum Download {
        Data = "data",
        DataWithPilots = "data-with-pilots",
        Payments = "payments",
        Report = "report",
        RehearsalReport = "rehearsal-report",
    }
}

/// A study's findings as the dashboard shows them. The HTML is that of the study's report.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FindingsPage {
    pub cohort: Cohort,
    /// Whether the study has both participants, and pilots or simulated sessions.
    pub has_both_cohorts: bool,
    /// How many people the findings rest on.
    pub people: usize,
    /// How many sessions' logs have not been read yet.
    pub unread: usize,
    /// The conditions and their differences.
    pub answer_html: String,
    /// The items, the questions and the method.
    pub details_html: String,
}
