//! The state of a replay, which each kind of study uses to draw its own screens.

use leptos::prelude::*;
use tapsight_data::geometry::Point;
use tapsight_stimuli::changing;
use tapsight_study::kinds::Scene;
use tapsight_study::session::replay::Clip;

use crate::ui::screen::Frame;
use crate::ui::scrubber::Scrubber;

/// Each clip's last moment is held this long, so that its final tap can be seen.
const HOLD_MS: f64 = 400.0;

/// Plays some clips, one after the other.
#[derive(Clone, Copy)]
pub struct Playback {
    pub clips: StoredValue<Vec<Clip>>,
    pub scrubber: Scrubber,
    /// The participant's screen, on which markers are placed.
    pub frame: Frame,
    /// Which clip is showing.
    index: Memo<usize>,
    /// The time within that clip.
    clip_ms: Signal<f64>,
}

/// What a kind draws of a replay.
pub struct Layers {
    /// The participant's screen, in its own pixels.
    pub screen: AnyView,
    /// Markers on top of that screen.
    pub markers: AnyView,
    /// Anything to show below the player.
    pub below: AnyView,
}

impl Playback {
    /// `clips` must not be empty. The screen has the size `fixed_size` or, if that is `None`, the
    /// size of the participant's window at each moment.
    pub fn new(clips: Vec<Clip>, fixed_size: Option<[f32; 2]>) -> Self {
        let mut starts_ms = Vec::new();
        let mut end_ms = 0.0;
        for clip in &clips {
            starts_ms.push(end_ms);
            end_ms += clip.duration_ms() + HOLD_MS;
        }
        let scrubber = Scrubber::new(end_ms.into());
        let clips = StoredValue::new(clips);
        let starts_ms = StoredValue::new(starts_ms);
        let index = Memo::new(move |_| {
            let begun = starts_ms
                .read_value()
                .partition_point(|&start_ms| start_ms <= scrubber.t_ms());
            begun.max(1) - 1
        });
        let clip_ms = Signal::derive(move || scrubber.t_ms() - starts_ms.read_value()[index.get()]);
        let size = Memo::new(move |_| {
            fixed_size.unwrap_or_else(|| {
                let viewport = clips.read_value()[index.get()]
                    .pointer_at(clip_ms.get())
                    .viewport;
                [viewport.width, viewport.height].map(|px| px.clamp(100.0, 8192.0))
            })
        });
        Self {
            clips,
            scrubber,
            frame: Frame::new(size.into()),
            index,
            clip_ms,
        }
    }

    /// A memo of what `view_at` returns for the current clip at the current moment.
    pub fn follow<T: PartialEq + Send + Sync + 'static>(
        self,
        view_at: fn(&Clip, f64) -> T,
    ) -> Memo<T> {
        Memo::new(move |_| {
            view_at(
                &self.clips.read_value()[self.index.get()],
                self.clip_ms.get(),
            )
        })
    }

    /// Draws the scene of each clip as its turn comes.
    pub fn each_scene(self, draw: impl Fn(Scene) -> AnyView + Send + Sync + 'static) -> AnyView {
        changing(move || {
            let scene = self.clips.read_value()[self.index.get()].scene.clone();
            untrack(|| draw(scene))
        })
    }

    pub fn tap_marker(self, at: Point) -> AnyView {
        self.frame.marker("tap", "A press", Some(at).into())
    }
}
