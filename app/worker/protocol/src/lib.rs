//! Messages between the studio and its worker. They have a crate of their own so that the studio never links tract.
//!
//! The worker answers every request, in order. Recordings and cards travel as JSON, which is how they are stored.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tapsight_data::attention::{Method, Mode};
use tapsight_data::menu::{Input, Menu, Sway};

#[derive(Serialize, Deserialize)]
pub enum Request {
    MenuCard,
    AttentionCard(Method),
    /// Answered with `Times`.
    Menu {
        menu: Menu,
        input: Input,
        blocks: usize,
    },
    Memory {
        labels: Vec<String>,
        input: Input,
    },
    /// A trial table's file.
    Table(Vec<u8>),
    /// What the editor has recorded since the last such request, or since it began if `fresh`. Answered with `Map`.
    Live {
        tail: Vec<u8>,
        fresh: bool,
        method: Method,
        mode: Mode,
    },
    /// A recording's file. Answered with `Maps`.
    Recording {
        file: Vec<u8>,
        method: Method,
        mode: Mode,
    },
}

#[derive(Serialize, Deserialize)]
pub enum Answer {
    Card(Vec<u8>),
    /// In ms, by item and then by block.
    Times(Vec<Vec<f32>>),
    Memory(Vec<Sway>),
    Table {
        csv: Vec<u8>,
        rows: usize,
        caution: Option<String>,
    },
    Map(Map),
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

#[derive(Clone, Serialize, Deserialize)]
pub struct Map {
    pub columns: usize,
    /// Row by row.
    pub values: Vec<f32>,
}

pub fn encode(message: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(message).expect("every message has a known length")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    postcard::from_bytes(bytes).ok()
}
