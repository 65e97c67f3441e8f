//! Messages between the studio and its worker. They have a crate of their own so that the studio
//! never links tract.
//!
//! The worker answers every request, in order. Recordings travel as JSON, which is how they are
//! stored.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tapsight_data::attention::{Cells, Method, Mode};
use tapsight_data::geometry::Point;
use tapsight_data::group::Group;
use tapsight_data::menu::{Freedom, Input, Menu};
use tapsight_data::model::Model;
use tapsight_data::picture::element::Element;
use tapsight_data::picture::viewing::Page;
use tapsight_data::recording::Recording;
use tapsight_data::sequence::Sway;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Loads a model from its files, given by name. It replaces the loaded model only if it passes
    /// its check. Answered with `Loaded`.
    Load(Model, Vec<(String, Vec<u8>)>),
    /// Predicts the time of each item of a menu in each of `blocks` blocks. Answered with `Times`.
    Menu {
        menu: Menu,
        input: Input,
        blocks: usize,
    },
    /// Measures how much earlier selections of an item sway its time. Answered with `Memory`.
    Memory { menu: Menu, input: Input },
    /// Begins a search for a better order, in place of any earlier search. Answered with `Searching`
    /// or `Suggested`.
    Suggest {
        menu: Menu,
        input: Input,
        freedom: Freedom,
    },
    /// Goes on with that search for a moment. Answered in the same way.
    KeepSearching,
    /// Predicts the times in a trial table, given as text. Answered with `Table`.
    Table(String),
    /// Predicts one attention map, for the moment `at_ms` or else for the recording's end. Answered
    /// with `Map`.
    Frame {
        update: RecordingUpdate,
        method: Method,
        mode: Mode,
        at_ms: Option<f64>,
        /// The height of the picture that the recording is made on, if it is made on one.
        page_px: Option<f32>,
    },
    /// Predicts the first glance at a picture's file, and finds its elements. Answered with `Glance`.
    Glance {
        #[serde(with = "serde_bytes")]
        file: Vec<u8>,
        page: Page,
    },
    /// Finds the peak of the online map at each of a recording's time points. Answered with
    /// `Peaks`.
    Peaks { file: Vec<u8>, method: Method },
    /// Predicts all the maps for a recording's file. Answered with `Maps`.
    Recording {
        file: Vec<u8>,
        method: Method,
        mode: Mode,
    },
}

impl Request {
    /// The model that this request loads or needs.
    pub fn model(&self) -> Model {
        match *self {
            Self::Load(model, _) => model,
            Self::Menu { .. }
            | Self::Memory { .. }
            | Self::Suggest { .. }
            | Self::KeepSearching
            | Self::Table(_) => Model::Menu,
            Self::Glance { .. } => Model::Picture,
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
    /// Whether this updates the second of the two recordings that the studio can show at a time.
    pub second: bool,
    /// Whether `tail` begins a new recording, which replaces the one that the worker holds.
    pub fresh: bool,
    /// The added part, as the JSON of a `Recording`. It is empty if nothing was added.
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
        /// The predicted times, indexed by item that can be chosen and then by block.
        times_ms: Vec<Vec<f32>>,
        /// The mean time of a selection when items are chosen in proportion to their uses.
        usage_ms: f32,
        /// What the model cannot see in this menu, if anything.
        blind_spot: Option<String>,
    },
    /// How far the search has come, from 0 to 1.
    Searching(f32),
    Suggested(Menu),
    Memory(Vec<Sway>),
    Table {
        csv: Vec<u8>,
        rows: usize,
        caution: Option<String>,
    },
    Map(Map),
    Glance {
        map: Map,
        elements: Vec<Element>,
        /// The likeliest places to look on the first screen, the likeliest first.
        first_looks: Vec<Point>,
    },
    Peaks(Vec<Point>),
    /// The `.npy` file that the command line would write, and one map that combines all its
    /// moments.
    Maps {
        npy: Vec<u8>,
        mean: Map,
    },
}

/// What the worker sends.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// The worker has started, and is listening for requests.
    Ready,
    Reply(Result<Answer, String>),
    /// The worker has panicked, and will answer no more requests.
    Crashed,
}

/// An attention map, with what the studio shows beside it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Map {
    pub mode: Mode,
    pub columns: usize,
    /// The map's cells row by row, scaled from 0 for the lowest value to 255 for the highest.
    #[serde(with = "serde_bytes")]
    pub levels: Vec<u8>,
    /// The same cells as shares that sum to 1. This is empty unless the design is a picture.
    #[serde(with = "cells_as_bytes")]
    pub cells: Cells,
    /// How far down the page the map begins. The points below are measured from the page's top.
    pub top_px: f32,
    /// The values that the levels 0 and 255 stand for.
    pub range: [f32; 2],
    /// Why the map is an extrapolation beyond the model's data, if it is one.
    pub caution: Option<String>,
    /// The share of attention of each group on the screen, in the order of `Group`.
    pub shares: Vec<(Group, f32)>,
    /// The likeliest next fixation.
    pub peak: Point,
    pub mouse: Option<Point>,
    pub caret: Option<Point>,
}

/// Sends a map's values as one run of bytes. Number by number, they would take a millisecond of
/// every live frame.
mod cells_as_bytes {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};
    use serde_bytes::{ByteBuf, Bytes};
    use tapsight_data::attention::Cells;

    pub fn serialize<S: Serializer>(cells: &Cells, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes = Vec::from_iter(cells.values.iter().map(|value| value.to_le_bytes()));
        (cells.columns, Bytes::new(bytes.as_flattened())).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Cells, D::Error> {
        let (columns, bytes) = <(usize, ByteBuf)>::deserialize(deserializer)?;
        let values = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&bytes| f32::from_le_bytes(bytes));
        Ok(Cells {
            columns,
            values: values.collect(),
        })
    }
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("every message has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
