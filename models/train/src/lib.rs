//! Fits the menu and attention models, scores them on held-out people and writes them as ONNX. This
//! crate is not built for the browser.

pub mod attention;
mod descent;
pub mod estimate;
mod layers;
pub mod menu;
mod onnx;
mod people;
mod ridge;

use tapsight_data::card::{Card, Score};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The data cannot be trained on or scored.
    #[error("{0}")]
    Data(String),
    #[error("no recording has fixations, and attention is learned from gaze")]
    NoGaze,
    #[error(transparent)]
    Predict(#[from] tapsight_predict::Error),
    #[error("training failed: {0}")]
    Tensor(#[from] candle_core::Error),
}

/// Sequences or recordings from one place, under a name for the model's card.
#[derive(Debug, Clone)]
pub struct Dataset<T> {
    pub name: String,
    pub items: Vec<T>,
}

/// A callback that is told what the trainer is doing. It is called often, and from any thread.
pub type Progress<'a> = &'a (dyn Fn(String) + Sync);

fn card_json(card: &Card) -> Vec<u8> {
    let mut json = serde_json::to_vec_pretty(card).expect("a card has only text and numbers");
    json.push(b'\n');
    json
}

/// A model to score on the same people, as a baseline on the card.
pub struct Rival {
    /// The name that the card shows. It is stored for good, so it must stay true whichever model is
    /// in use later.
    pub name: String,
    pub files: tapsight_predict::ModelFiles,
}

/// Adds another model's `scores` to the card, as the first baseline of each matching score.
fn add_rival(card: &mut Card, name: &str, scores: &[Score], has_seen_them: bool) {
    let name = if has_seen_them {
        format!("{name}, which was trained on some of these people")
    } else {
        name.into()
    };
    for score in &mut card.scores {
        let matching = scores
            .iter()
            .find(|rival| (&rival.source, &rival.measure) == (&score.source, &score.measure));
        score
            .baselines
            .splice(..0, matching.map(|rival| (name.clone(), rival.model)));
    }
}

/// Rounds a score for a card or a report.
fn rounded(score: f64) -> f64 {
    (score * 1000.0).round() / 1000.0
}
