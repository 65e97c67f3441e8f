//! Messages between the studio and its worker. They have a crate of their own so that the studio
//! never links tract.
//!
//! The worker answers every request, in order. Recordings travel as JSON, which is how they are
//! stored.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tapsight_data::attention::{Method, Mode};
use tapsight_data::geometry::Point;
use tapsight_data::group::Group;
use tapsight_data::menu::{Input, Menu, Sway};
use tapsight_data::model::Model;
use tapsight_data::recording::Recording;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// A model's files by name. It takes the place of the one before only if it passes its check.
    /// Answered with `Loaded`.
    Load(Model, Vec<(String, Vec<u8>)>),
    /// Answered with `Times`.
    Menu {
        menu: Menu,
        input: Input,
        blocks: usize,
    },
    Memory {
        menu: Menu,
        input: Input,
    },
    /// A trial table's text.
    Table(String),
    /// Answered with `Map`, for `at_ms` or else the recording's end.
    Frame {
        update: RecordingUpdate,
        method: Method,
        mode: Mode,
        at_ms: Option<f64>,
    },
    /// The peak of the online map at each of a recording's time points.
    Peaks {
        file: Vec<u8>,
        method: Method,
    },
    /// A recording's file. Answered with `Maps`.
    Recording {
        file: Vec<u8>,
        method: Method,
        mode: Mode,
    },
}

impl Request {
    pub fn model(&self) -> Model {
        match *self {
            Self::Load(model, _) => model,
            Self::Menu { .. } | Self::Memory { .. } | Self::Table(_) => Model::Menu,
            Self::Frame { method, .. }
            | Self::Peaks { method, .. }
            | Self::Recording { method, .. } => Model::Attention(method),
        }
    }
}

/// What has been added to a recording since the worker last heard of it. The worker keeps the rest,
/// so a frame costs the same however long the task has run.
#[derive(Serialize, Deserialize)]
pub struct RecordingUpdate {
    /// Which recording: the studio shows up to two at a time.
    pub second: bool,
    /// Whether `tail` is its beginning.
    pub fresh: bool,
    /// Empty if there is no more.
    pub tail: Vec<u8>,
}

impl RecordingUpdate {
    pub fn new(second: bool, fresh: bool, tail: &Recording) -> Self {
        Self {
            second,
            fresh,
            tail: serde_json::to_vec(tail).expect("a recording has only text and numbers"),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Loaded,
    Times {
        /// By item and then by block.
        times_ms: Vec<Vec<f32>>,
        usage_ms: f32,
    },
    Memory(Vec<Sway>),
    Table {
        csv: Vec<u8>,
        rows: usize,
        caution: Option<String>,
    },
    Map(Map),
    Peaks(Vec<Point>),
    /// What the command line would write, and its mean over time.
    Maps {
        npy: Vec<u8>,
        mean: Map,
    },
}

/// What the worker sends.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// It listens from now on.
    Ready,
    Reply(Result<Answer, String>),
    /// It has panicked, and will answer no more.
    Crashed,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub mode: Mode,
    pub columns: usize,
    /// Row by row, from 0 at the lowest to 255 at the highest.
    pub levels: Vec<u8>,
    /// The values that the levels 0 and 255 stand for.
    pub range: [f32; 2],
    /// Says what makes it an extrapolation.
    pub caution: Option<String>,
    /// Of the groups that are on the screen, in their order.
    pub shares: Vec<(Group, f32)>,
    /// Of each box, in the recording's order.
    pub box_shares: Vec<f32>,
    /// The likeliest next fixation.
    pub peak: Point,
    pub mouse: Option<Point>,
    pub caret: Option<Point>,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("every message has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
