//! What a picture task showed at any moment of a replay.

use tapsight_data::geometry::{Point, ScreenBox};

use super::event::PictureEvent;
use crate::kinds::Scene;
use crate::session::event::Event;
use crate::session::replay::Clip;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct PictureView {
    /// Where the picture lies, while it shows.
    pub place: Option<ScreenBox>,
    /// The latest press on this screen.
    pub tap: Option<Point>,
    pub gaze: Option<Point>,
}

impl PictureView {
    pub fn at(clip: &Clip, t_ms: f64) -> Self {
        let mut view = Self::default();
        for timed in clip.events.iter().filter(|timed| timed.t_ms <= t_ms) {
            match timed.event {
                Event::PointerDown(contact) => view.tap = Some(contact.at),
                Event::Picture(PictureEvent::Placed { area }) => view.place = Some(area),
                Event::Picture(PictureEvent::Shown) => {
                    view.tap = None;
                    view.gaze = gaze_at(&clip.scene, t_ms - timed.t_ms);
                }
                _ => {}
            }
        }
        view
    }
}

fn gaze_at(scene: &Scene, elapsed_ms: f64) -> Option<Point> {
    let Scene::Picture { fixations, .. } = scene else {
        return None;
    };
    let current = fixations
        .iter()
        .find(|fixation| (0.0..fixation.duration_ms).contains(&(elapsed_ms - fixation.start_ms)));
    current.map(|fixation| fixation.at)
}
