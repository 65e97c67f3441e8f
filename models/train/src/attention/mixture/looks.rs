//! Draws the moments that the mixture is trained on.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedMutRandom;
use tapsight_data::geometry::Point;
use tapsight_data::recording::{Group, Recording, latest};
use tapsight_predict::attention::mixture::moment::{Activity, Moment, Pointer, SPANS_MS};
use tapsight_predict::attention::mixture::scene::Scene;

use super::network::Look;

/// The shares of layout and of offline moments. The rest are online.
const LAYOUT: f64 = 0.15;
const OFFLINE: f64 = 0.4;
/// How often a recording that lacks the mouse or the caret is given one at rest.
const WITH_IDLE_INPUT: f64 = 0.4;
/// A fixation says nothing of where the eyes are this long after its end.
const STALE_MS: f64 = 2000.0;

/// Keeps the network from knowing a moment by its exact numbers.
const CONTEXT_NOISE: f32 = 0.15;
const PLACE_NOISE: f32 = 0.05;

/// A recording, with the fixations that lie on its screen.
pub struct Source<'a> {
    recording: &'a Recording,
    fixations: Vec<(f64, Point)>,
    is_coarse: bool,
}

impl<'a> Source<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        let fixations = recording.fixations.iter().map(|&(t_ms, _, x, y)| (t_ms, Point { x, y }));
        Self {
            recording,
            fixations: fixations.filter(|(_, at)| recording.screen.area().contains(*at)).collect(),
            is_coarse: recording.has_coarse_clock(),
        }
    }

    /// None at a moment with no fixation on the screen.
    pub fn draw(&self, rng: &mut ChaCha8Rng) -> Option<Look> {
        let (recording, screen, kind) = (self.recording, self.recording.screen, rng.random::<f64>());
        let (mut moment, at) = if kind < LAYOUT {
            (Moment::unused(recording), self.fixations[rng.random_range(0..self.fixations.len())].1)
        } else {
            let t_ms = rng.random::<f64>() * recording.duration_ms;
            let &(_, _, x, y) = latest(&recording.fixations, t_ms, |fixation| fixation.0)
                .filter(|fixation| t_ms < fixation.0 + fixation.1 + STALE_MS)?;
            // A coarse clock still serves static mode, which is the mean of offline maps.
            let moment = if kind < LAYOUT + OFFLINE || self.is_coarse {
                Moment::around(recording, t_ms)
            } else {
                Moment::past(recording, t_ms)
            };
            (moment, Some(Point { x, y }).filter(|&at| screen.area().contains(at))?)
        };
        if rng.random_bool(WITH_IDLE_INPUT) {
            add_idle_input(&mut moment, recording, rng);
        }
        let (at, screen_square_degrees) = (
            [at.x, at.y].map(|px| px / screen.px_per_degree),
            screen.width * screen.height / screen.px_per_degree.powi(2),
        );
        let mut scene = Scene::new(&moment, screen);
        let (context, anchors) = scene.measurements();
        context
            .iter_mut()
            .filter(|value| **value != 0.0)
            .for_each(|value| *value += rng.random_range(-CONTEXT_NOISE..CONTEXT_NOISE));
        anchors.for_each(|value| *value += rng.random_range(-PLACE_NOISE..PLACE_NOISE));
        Some(Look { scene, at, screen_square_degrees })
    }
}

/// A real editor has both a mouse and a caret, and most recordings have one. The other is made up here, left at a random
/// place before the real one was last used. That teaches the model to favour the input used last.
fn add_idle_input(moment: &mut Moment, recording: &Recording, rng: &mut ChaCha8Rng) {
    let (used, is_typing) = match (moment.caret, moment.mouse) {
        (Some(caret), None) if recording.mouse.is_empty() => (caret, true),
        (None, Some(mouse)) if recording.caret.is_empty() => (mouse, false),
        _ => return,
    };
    let mut area = recording.screen.area();
    // A caret lies in a text area, so one box is made that. Some have no caret yet.
    if !is_typing && let Some((group, text_area)) = moment.boxes.choose_mut(rng) {
        (*group, area) = (Group::Content, *text_area);
        if rng.random_bool(0.3) {
            return;
        }
    }
    let at = Point {
        x: area.x + rng.random::<f32>() * (area.right() - area.x),
        y: area.y + rng.random::<f32>() * (area.bottom() - area.y),
    };
    let idle_ms = used.idle_ms + 300.0 * 150f64.powf(rng.random());
    let busy = SPANS_MS.map(|span| (1.0 - idle_ms / span).max(0.0) as f32 * rng.random::<f32>());
    let pointer = Some(Pointer { at, earlier: [at; 2], idle_ms, busy });
    let activity = |each_second: f32| Activity {
        gap_ms: Some(idle_ms),
        counts: std::array::from_fn(|at| (busy[at] * each_second * SPANS_MS[at] as f32 / 1000.0).ceil()),
    };
    if is_typing {
        (moment.mouse, moment.click, moment.clicks) = (pointer, Some(at), activity(0.2));
        moment.future.iter_mut().for_each(|future| future.mouse = [Some(at); 2]);
    } else {
        (moment.caret, moment.keys) = (pointer, activity(5.0));
        moment.future.iter_mut().for_each(|future| future.caret = Some(at));
    }
}
