//! What all parts of the attention page share.

use std::sync::Arc;

use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::geometry::Point;
use tapsight_data::model::Model;
use tapsight_data::picture::element::Element;
use tapsight_project::Side;
use tapsight_project::screen::ScreenDesign;
use tapsight_protocol::Map;
use tapsight_stimuli::editor::Draft;
use web_sys::File;

use crate::design::compare::Designs;
use crate::models::status::Prediction;
use crate::remembered;
use crate::studio::Studio;
use crate::ui::heatmap::{self, Appearance};
use crate::ui::screen::Frame;
use crate::ui::scrubber::Scrubber;

/// What the picture model says about a picture.
pub struct Glance {
    pub map: Arc<Map>,
    pub elements: Vec<Element>,
    pub first_looks: Vec<Point>,
}

/// What is predicted for one design.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// The map from the design's boxes and the designer's input.
    pub map: RwSignal<Option<Arc<Map>>>,
    pub prediction: RwSignal<Prediction>,
    /// The duration of the task that the designer has done in this design.
    pub duration_ms: RwSignal<f64>,
    pub has_begun: RwSignal<bool>,
    /// Whether the design is a picture, and has its image. One from a link has only its areas.
    pub has_image: Memo<bool>,
    pub glance: RwSignal<Option<Arc<Glance>>>,
    pub glance_prediction: RwSignal<Prediction>,
    /// Whether the map to show is the glance's.
    pub shows_glance: Memo<bool>,
}

impl Outcome {
    pub fn new(designs: Designs<ScreenDesign>, side: Side, mode: RwSignal<Mode>) -> Self {
        let has_begun = RwSignal::new(false);
        let has_image = designs.part(side, ScreenDesign::has_image);
        let has_no_task = move || mode.get() == Mode::Layout || !has_begun.get();
        Self {
            map: RwSignal::new(None),
            prediction: RwSignal::new(Prediction::Loading),
            duration_ms: RwSignal::new(0.0),
            has_begun,
            has_image,
            glance: RwSignal::new(None),
            glance_prediction: RwSignal::new(Prediction::Loading),
            shows_glance: Memo::new(move |_| has_image.get() && has_no_task()),
        }
    }

    /// The map to show. A picture's glance stays until the first map of a task arrives.
    pub fn shown(self) -> Option<Arc<Map>> {
        let glance = || {
            Some(
                self.glance
                    .get()
                    .filter(|_| self.has_image.get())?
                    .map
                    .clone(),
            )
        };
        match self.shows_glance.get() {
            true => glance(),
            false => self.map.get().or_else(glance),
        }
    }

    pub fn state(self) -> Prediction {
        if self.shows_glance.get() || (self.has_image.get() && self.glance.read().is_none()) {
            self.glance_prediction.get()
        } else {
            self.prediction.get()
        }
    }
}

/// A recording's file from the designer's disk, and any pictures that they picked with it.
#[derive(Clone)]
pub struct Opened {
    pub recording: File,
    pub pictures: Vec<File>,
}

#[derive(Clone, Copy)]
pub struct Page {
    pub studio: Studio,
    pub designs: Designs<ScreenDesign>,
    pub method: RwSignal<Method>,
    pub mode: RwSignal<Mode>,
    pub appearance: Appearance,
    pub scrubber: Scrubber,
    pub outcomes: [Outcome; 2],
    /// The index of the selected area on a picture.
    pub selected: RwSignal<Option<usize>>,
    /// Whether a picture's found elements are all outlined, and not only the one under the pointer.
    pub outlines_elements: RwSignal<bool>,
    pub numbers_first_looks: RwSignal<bool>,
    /// A recording that is shown in place of the designs.
    pub opened: RwSignal<Option<Opened>, LocalStorage>,
}

impl Page {
    pub fn outcome(self, side: Side) -> Outcome {
        self.outcomes[side as usize]
    }

    /// The model behind the chosen design's view.
    pub fn model(self) -> Memo<Model> {
        Memo::new(move |_| {
            let is_glance = self.mode.get() == Mode::Layout
                && self.opened.read().is_none()
                && self.outcome(self.designs.side()).has_image.get();
            match is_glance {
                true => Model::Picture,
                false => Model::Attention(self.method.get()),
            }
        })
    }

    /// The sides whose designs are pictures, or else those whose designs are editors.
    pub fn sides_with(self, picture: bool) -> Vec<Side> {
        let matches =
            |&side: &Side| self.designs.with(side, |design| design.shows_picture) == picture;
        self.designs
            .sides()
            .iter()
            .copied()
            .filter(matches)
            .collect()
    }

    /// The lowest and the highest value of the maps that are shown, so that one colour means the
    /// same in both.
    fn scale(self) -> Option<[f32; 2]> {
        let sides = self.designs.sides().iter();
        let ranges = sides.filter_map(|&side| Some(self.outcome(side).shown()?.range));
        ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// A design's heatmap and its markers.
    pub fn prediction_layers(self, side: Side, frame: Frame) -> AnyView {
        let map = Signal::derive(move || self.outcome(side).shown());
        let marker = |class, title, mode: Mode, at: fn(&Map) -> Option<Point>| {
            let place = move || at(&*map.get().filter(|_| self.mode.get() == mode)?);
            frame.marker(class, title, Signal::derive(place))
        };
        (
            heatmap::overlay(
                map,
                Signal::derive(move || self.scale()),
                self.appearance,
                frame,
            ),
            marker(
                "fixation",
                "The likeliest next fixation",
                Mode::Online,
                |map| Some(map.peak),
            ),
            marker("pointer", "The pointer", Mode::Offline, |map| map.mouse),
            marker("caret", "The caret", Mode::Offline, |map| map.caret),
        )
            .into_any()
    }

    /// Whether the design shows its first map in place of the chosen view, because nobody has used
    /// the design yet.
    pub fn is_unused(self, side: Side) -> bool {
        self.mode.get() != Mode::Layout
            && self
                .outcome(side)
                .shown()
                .is_some_and(|map| map.mode == Mode::Layout)
    }

    /// Changes what is written in the editors, and has the tab remember it.
    pub fn change_drafts(self, change: impl FnOnce(&mut [Draft; 2])) {
        let mut drafts = self.studio.drafts.write_value();
        change(&mut drafts);
        remembered::write("drafts", &*drafts);
    }

    /// The text above the designs that explains the current view.
    pub fn explanation(self) -> &'static str {
        let sides = self.designs.sides();
        let has_task = sides.iter().any(|&side| self.outcome(side).has_begun.get());
        let is_opened = self.opened.read().is_some();
        let shows_picture = self.designs.with_chosen(|design| design.shows_picture);
        match self.mode.get() {
            Mode::Layout if is_opened => "Where people look given the boxes alone.",
            Mode::Online | Mode::Offline if is_opened => "The mean of 200 moments.",
            Mode::Layout if shows_picture => {
                "Where a newcomer looks in the first five seconds. Click an element, or drag a \
                 box, to get its share."
            }
            Mode::Layout => {
                "Where people look given the boxes alone. Drag a group to another side of the text."
            }
            Mode::Online => {
                "Point and type. The map shows where a person who did that would look, and the \
                 ring their likeliest next fixation."
            }
            _ if !has_task && !is_opened && shows_picture => {
                "Nobody has used this picture yet, so this is a newcomer's first glance. Choose \
                 Live, and point and type in it."
            }
            _ if !has_task && !is_opened => {
                "Nobody has used this arrangement yet, so this is its layout prediction. Choose \
                 Live, and point and type in it."
            }
            Mode::Static => "Where a person would have looked over the whole task.",
            Mode::Offline => {
                "Where a person would have looked at each moment of the task. The text is as you \
                 left it."
            }
        }
    }
}

/// Clears the editors' text, and begins a new task in the live view.
pub(super) fn new_task(page: Page) {
    page.change_drafts(|drafts| *drafts = Default::default());
    *page.studio.restarts.write() += 1;
    remembered::write("restarts", &page.studio.restarts.get_untracked());
    page.mode.set(Mode::Online);
}
