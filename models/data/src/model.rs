//! The kinds of model, and the files that each has in a model folder.

use serde::{Deserialize, Serialize};

use crate::attention::{Method, Mode};

pub const MENU_CARD_FILE: &str = "menu-card.json";
pub const MENU_ENCODER_FILE: &str = "menu-encoder.onnx";
pub const MENU_PREDICTOR_FILE: &str = "menu-predictor.onnx";
pub const MENU_WORDS_FILE: &str = "menu-words.txt";
pub const MIXTURE_GRAPH_FILE: &str = "attention-mixture.onnx";

pub const PICTURE_CARD_FILE: &str = "attention-pixels-card.json";
pub const PICTURE_BACKBONE_FILE: &str = "attention-pixels-backbone.onnx";
pub const PICTURE_HEAD_FILE: &str = "attention-pixels-head.onnx";

/// The paper's attention model has one graph for each mode.
pub fn paper_graph_file(mode: Mode) -> &'static str {
    match mode {
        Mode::Layout => "attention-layout.onnx",
        Mode::Static => "attention-static.onnx",
        Mode::Offline => "attention-offline.onnx",
        Mode::Online => "attention-online.onnx",
    }
}

/// A model is a card and some named files. One folder can hold several models.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Model {
    Menu,
    /// Predicts attention from a screen's boxes and a person's input.
    Attention(Method),
    /// Predicts attention from a picture's pixels.
    Picture,
}

impl Model {
    pub const ALL: [Self; 4] = [
        Self::Menu,
        Self::Attention(Method::Mixture),
        Self::Attention(Method::Paper),
        Self::Picture,
    ];
    pub fn card_file(self) -> &'static str {
        match self {
            Self::Menu => MENU_CARD_FILE,
            Self::Attention(method) => method.card_file(),
            Self::Picture => PICTURE_CARD_FILE,
        }
    }

    /// The names of all its files, the card included.
    pub fn files(self) -> Vec<&'static str> {
        let mut files = vec![self.card_file()];
        match self {
            Self::Menu => files.extend([MENU_ENCODER_FILE, MENU_PREDICTOR_FILE, MENU_WORDS_FILE]),
            Self::Attention(Method::Mixture) => files.push(MIXTURE_GRAPH_FILE),
            Self::Attention(Method::Paper) => files.extend(Mode::ALL.map(paper_graph_file)),
            Self::Picture => files.extend([PICTURE_BACKBONE_FILE, PICTURE_HEAD_FILE]),
        }
        files
    }
}

impl Method {
    /// The name of the card of an attention model that uses this method.
    pub fn card_file(self) -> &'static str {
        match self {
            Self::Mixture => "attention-mixture-card.json",
            Self::Paper => "attention-paper-card.json",
        }
    }
}
