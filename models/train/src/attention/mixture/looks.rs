//! Picks the random moments that the mixture is trained on.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_data::geometry::Point;
use tapsight_data::recording::Recording;
use tapsight_data::tracks::latest;
use tapsight_predict::attention::mixture::moment::Moment;
use tapsight_predict::attention::mixture::scene::Scene;

use super::drift::Drift;
use super::editors::Editors;
use super::network::Look;

/// The share of the training moments that are in layout mode.
const LAYOUT: f64 = 0.15;
/// The share that are in offline mode. The rest are in online mode.
const OFFLINE: f64 = 0.4;
/// If a recording has both given boxes and a picture, these shares of its moments have only one of
/// the two, so that the model can do with either.
const FOUND_ALONE: f64 = 0.35;
const GIVEN_ALONE: f64 = 0.25;
/// This long after a fixation has ended, it no longer tells where the eyes are.
const STALE_MS: f64 = 2000.0;

/// Noise of up to these sizes is added to the features, so that the network cannot memorise a
/// moment by its exact numbers.
const CONTEXT_NOISE: f32 = 0.15;
const PLACE_NOISE: f32 = 0.05;

/// A recording, with the fixations that lie on its screen.
pub struct Source<'a> {
    recording: &'a Recording,
    fixations: Vec<Point>,
    is_coarse: bool,
    drift: Drift,
}

impl<'a> Source<'a> {
    pub fn new(recording: &'a Recording, drift: Drift) -> Self {
        let fixations = recording.fixations.iter().map(|fixation| fixation.at);
        Self {
            recording,
            fixations: fixations
                .filter(|at| recording.screen.area().contains(*at))
                .collect(),
            is_coarse: recording.has_coarse_clock(),
            drift,
        }
    }

    /// Picks a random moment and mode. Returns `None` if that moment has no fixation on the screen.
    pub fn draw(&self, editors: &Editors, rng: &mut ChaCha8Rng) -> Option<Look> {
        let recording = self.recording;
        let screen = self.recording.screen;
        let kind = rng.random::<f64>();
        let (mut moment, mut at) = if kind < LAYOUT {
            (
                Moment::unused(recording),
                self.fixations[rng.random_range(0..self.fixations.len())],
            )
        } else {
            let t_ms = rng.random::<f64>() * recording.duration_ms;
            let fixation = latest(&recording.fixations, t_ms, |fixation| fixation.start_ms)
                .filter(|fixation| t_ms < fixation.end_ms() + STALE_MS)?;
            // A recording with a coarse clock is never used online. It is still used offline,
            // because the static map is built from offline maps.
            let moment = if kind < LAYOUT + OFFLINE || self.is_coarse {
                Moment::around(recording, t_ms)
            } else {
                Moment::past(recording, t_ms)
            };
            (
                moment,
                Some(fixation.at).filter(|&at| screen.area().contains(at))?,
            )
        };
        at = self.drift.replace(at, rng);
        if !(moment.boxes.is_empty() || moment.found.is_empty()) {
            match rng.random::<f64>() {
                choice if choice < FOUND_ALONE => moment.boxes.clear(),
                choice if choice < FOUND_ALONE + GIVEN_ALONE => moment.found.clear(),
                _ => {}
            }
        }
        if !self.is_coarse {
            at = editors.complete(&mut moment, recording, rng).unwrap_or(at);
        }
        let at = [at.x, at.y].map(|px| px / screen.px_per_degree);
        let screen_square_degrees = screen.width * screen.height / screen.px_per_degree.powi(2);
        let mut scene = Scene::new(&moment, screen);
        let (context, anchors) = scene.measurements();
        context
            .iter_mut()
            .filter(|value| **value != 0.0)
            .for_each(|value| *value += rng.random_range(-CONTEXT_NOISE..CONTEXT_NOISE));
        anchors.for_each(|value| *value += rng.random_range(-PLACE_NOISE..PLACE_NOISE));
        Some(Look {
            scene,
            at,
            screen_square_degrees,
        })
    }
}
