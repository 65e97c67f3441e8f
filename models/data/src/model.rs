//! The kinds of model, and the files that each has in a model folder.

use serde::{Deserialize, Serialize};

use crate::attention::Method;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Model {
    Menu,
    Attention(Method),
}

impl Model {
    /// The card comes first. The paper's graphs follow in the order of their modes.
    pub const fn files(self) -> &'static [&'static str] {
        match self {
            Self::Menu => &[
                "menu-card.json",
                "menu-encoder.onnx",
                "menu-predictor.onnx",
                "menu-words.txt",
            ],
            Self::Attention(Method::Mixture) => {
                &["attention-mixture-card.json", "attention-mixture.onnx"]
            }
            Self::Attention(Method::Paper) => &[
                "attention-paper-card.json",
                "attention-layout.onnx",
                "attention-static.onnx",
                "attention-offline.onnx",
                "attention-online.onnx",
            ],
        }
    }

    pub const fn card_file(self) -> &'static str {
        self.files()[0]
    }
}
