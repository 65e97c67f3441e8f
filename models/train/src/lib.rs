//! Fits the menu, attention and picture models, scores them on held-out data and writes them as ONNX. This
//! crate is not built for the browser.

pub mod attention;
mod descent;
pub mod estimate;
mod layers;
pub mod menu;
mod onnx;
mod people;
pub mod picture;
mod ridge;

use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;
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

/// Calls `work` on each item, on several threads, and returns the results in order. Each thread
/// first makes its own state with `start`, such as a loaded model, which is slow to make.
pub fn in_parallel<'a, Item: Sync, State, Output: Send, Failure: Send>(
    items: &'a [Item],
    start: impl Fn() -> Result<State, Failure> + Sync,
    work: impl Fn(&mut State, &'a Item) -> Result<Output, Failure> + Sync,
) -> Result<Vec<Output>, Failure> {
    /// A thread may hold a large picture, so their number is limited.
    const MOST_THREADS: usize = 8;
    let next = AtomicUsize::new(0);
    let take_items = |_| {
        let mut state = start()?;
        let mut done = Vec::new();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else {
                return Ok(done);
            };
            let outcome = work(&mut state, item);
            if outcome.is_err() {
                next.store(items.len(), Ordering::Relaxed);
            }
            done.push((index, outcome));
        }
    };
    let threads = rayon::current_num_threads()
        .min(MOST_THREADS)
        .min(items.len());
    let by_thread: Vec<Vec<_>> = (0..threads)
        .into_par_iter()
        .map(take_items)
        .collect::<Result<_, _>>()?;
    let mut done = Vec::from_iter(by_thread.into_iter().flatten());
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, outcome)| outcome).collect()
}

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
