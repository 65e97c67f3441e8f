//! What all parts of the attention page share.

use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::model::Model;
use tapsight_project::Side;
use tapsight_project::screen::ScreenDesign;
use tapsight_protocol::Map;
use web_sys::File;

use crate::design::compare::Designs;
use crate::models::status::Prediction;
use crate::studio::Studio;
use crate::ui::scrubber::Scrubber;

/// What is predicted for one design.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub map: RwSignal<Option<Map>>,
    pub prediction: RwSignal<Prediction>,
    /// The duration of the task that the designer has done in this design.
    pub duration_ms: RwSignal<f64>,
}

#[derive(Clone, Copy)]
pub struct Page {
    pub studio: Studio,
    pub designs: Designs<ScreenDesign>,
    pub method: RwSignal<Method>,
    pub mode: RwSignal<Mode>,
    /// The heatmap's opacity in percent, as the slider's text.
    pub opacity: RwSignal<String>,
    pub scrubber: Scrubber,
    pub outcomes: [Outcome; 2],
    /// Makes every design begin a new task.
    pub restart: Trigger,
    /// The index of the selected box on a picture.
    pub selected: RwSignal<Option<usize>>,
    /// A recording that is shown in place of the designs.
    pub opened: RwSignal<Option<File>, LocalStorage>,
}

impl Page {
    pub fn outcome(self, side: Side) -> Outcome {
        self.outcomes[side as usize]
    }

    pub fn model(self) -> Signal<Model> {
        Signal::derive(move || Model::Attention(self.method.get()))
    }

    /// The lowest and the highest value of the maps that are shown, so that one colour means the
    /// same in both.
    pub fn scale(self) -> Option<[f32; 2]> {
        let ranges = self
            .designs
            .sides()
            .iter()
            .filter_map(|&side| Some(self.outcome(side).map.read().as_ref()?.range));
        ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// Whether the design shows its layout's map in place of the chosen view, because nobody has
    /// used the design yet.
    pub fn is_unused(self, side: Side) -> bool {
        self.mode.get() != Mode::Layout
            && self
                .outcome(side)
                .map
                .read()
                .as_ref()
                .is_some_and(|map| map.mode == Mode::Layout)
    }

    /// The text above the designs that explains the current view.
    pub fn explanation(self) -> &'static str {
        let sides = self.designs.sides();
        let has_task = sides
            .iter()
            .any(|&side| self.outcome(side).duration_ms.get() > 0.0);
        match self.mode.get() {
            Mode::Layout if self.opened.read().is_some() => {
                "Where people look given the boxes alone."
            }
            Mode::Online | Mode::Offline if self.opened.read().is_some() => {
                "The mean of 200 moments."
            }
            Mode::Layout if self.designs.with_chosen(|design| design.shows_picture) => {
                "Drag on the picture to draw a box around each part, and say what it is."
            }
            Mode::Layout => {
                "Where people look given the boxes alone. Drag a group to another side of the text."
            }
            Mode::Online => {
                "Point and type. The map shows where a person who did that would look, and the \
                 ring their likeliest next fixation."
            }
            _ if !has_task && self.opened.read().is_none() => {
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
    page.studio.drafts.set_value(Default::default());
    page.restart.notify();
    page.mode.set(Mode::Online);
}
