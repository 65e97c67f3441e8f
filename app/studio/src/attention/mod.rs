//! `/studio/attention`: arrange a screen or use it, and see where the model expects the eyes.

mod arrange;
mod boxes;
mod opened;
mod pane;
mod picture;
mod shares;
mod side;
mod task;

use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::model::Model;
use tapsight_project::Side;
use tapsight_project::screen::ScreenDesign;
use tapsight_protocol::Map;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::listen;
use tapsight_study::definition::Kind;
use web_sys::{ClipboardEvent, File};

use crate::design::compare::Designs;
use crate::models::status::{Prediction, status};
use crate::ui::controls::choice;
use crate::ui::scrubber::Scrubber;
use crate::ui::{files, heatmap};
use crate::{Studio, design};

/// What is predicted for one design.
#[derive(Clone, Copy)]
struct Outcome {
    map: RwSignal<Option<Map>>,
    prediction: RwSignal<Prediction>,
    /// Of the task that was done in it.
    duration_ms: RwSignal<f64>,
}

#[derive(Clone, Copy)]
struct Page {
    studio: Studio,
    designs: Designs<ScreenDesign>,
    method: RwSignal<Method>,
    mode: RwSignal<Mode>,
    opacity: RwSignal<String>,
    scrubber: Scrubber,
    outcomes: [Outcome; 2],
    restart: Trigger,
    /// The box on a picture that is being worked on.
    selected: RwSignal<Option<usize>>,
    /// A recording that is shown in place of the designs.
    opened: RwSignal<Option<File>, LocalStorage>,
}

impl Page {
    fn outcome(self, side: Side) -> Outcome {
        self.outcomes[side as usize]
    }

    fn model(self) -> Signal<Model> {
        Signal::derive(move || Model::Attention(self.method.get()))
    }

    /// The lowest and the highest value of the maps that are shown, so that one colour means the
    /// same in both.
    fn scale(self) -> Option<[f32; 2]> {
        let ranges = self
            .designs
            .sides()
            .iter()
            .filter_map(|&side| Some(self.outcome(side).map.read().as_ref()?.range));
        ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }

    /// Whether the design shows its layout's map in place of the chosen view, since nobody has used
    /// it.
    fn is_unused(self, side: Side) -> bool {
        self.mode.get() != Mode::Layout
            && self
                .outcome(side)
                .map
                .read()
                .as_ref()
                .is_some_and(|map| map.mode == Mode::Layout)
    }

    fn explanation(self) -> &'static str {
        let has_task = self
            .outcomes
            .iter()
            .any(|outcome| outcome.duration_ms.get() > 0.0);
        match self.mode.get() {
            Mode::Layout if self.opened.read().is_some() => {
                "Where people look given the boxes alone."
            }
            Mode::Online | Mode::Offline if self.opened.read().is_some() => {
                "The mean of 200 moments."
            }
            Mode::Layout if self.designs.with_chosen(|it| it.shows_picture) => {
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

pub fn page(studio: Studio) -> AnyView {
    let outcome = |_| Outcome {
        map: RwSignal::new(None),
        prediction: RwSignal::new(Prediction::Loading),
        duration_ms: RwSignal::new(0.0),
    };
    let designs = Designs::new(
        studio.work,
        |project| &project.screens,
        |project| &mut project.screens,
    );
    let outcomes = Side::ALL.map(outcome);
    let longest_ms = Signal::derive(move || {
        designs
            .sides()
            .iter()
            .map(|&side| outcomes[side as usize].duration_ms.get())
            .fold(0.0, f64::max)
    });
    let starts_live = !designs.are_two.get() && !designs.with_chosen(|it| it.shows_picture);
    let usual_mode = if starts_live {
        Mode::Online
    } else {
        Mode::Layout
    };
    let linked = |name| studio.route.parameter(name);
    let page = Page {
        studio,
        designs,
        method: RwSignal::new(
            linked("method")
                .and_then(|name| name.parse().ok())
                .unwrap_or(Method::Mixture),
        ),
        mode: RwSignal::new(
            linked("view")
                .and_then(|name| name.parse().ok())
                .unwrap_or(usual_mode),
        ),
        opacity: RwSignal::new("70".into()),
        scrubber: Scrubber::new(longest_ms),
        outcomes,
        restart: Trigger::new(),
        selected: RwSignal::new(None),
        opened: RwSignal::new_local(None),
    };
    Effect::new(move || {
        studio.view_query.set_value(format!(
            "?view={}&method={}",
            page.mode.get(),
            page.method.get()
        ))
    });
    design::accept_drops(studio, designs, page.model(), move |file| {
        picture::open(page, untrack(|| designs.side()), file)
    });
    listen(&window(), "paste", move |event: &ClipboardEvent| {
        let pasted = files::listed(event.clipboard_data().and_then(|data| data.files()));
        if let Some(image) = pasted
            .into_iter()
            .find(|file| file.type_().starts_with("image/"))
        {
            event.prevent_default();
            event.stop_propagation();
            picture::open(page, untrack(|| designs.side()), image);
        }
    });

    let sides = move || {
        if page.opened.read().is_some() {
            &[Side::A]
        } else {
            designs.sides()
        }
    };
    let prediction = Memo::new(move |_| {
        sides()
            .iter()
            .map(|&side| page.outcome(side).prediction.get())
            .max()
            .unwrap_or(Prediction::Loading)
    });
    let stage = move || match page.opened.get() {
        Some(file) => untrack(|| opened::stage(page, file)),
        None => view! {
            <div class="panes" class:two=move || designs.are_two.get()>
                {untrack(|| pane::pane(page, Side::A))}
                {changing(move || {
                    designs.are_two.get().then(|| untrack(|| pane::pane(page, Side::B))).into_any()
                })}
            </div>
            {changing(move || {
                (page.mode.get() == Mode::Offline).then(|| page.scrubber.view()).into_any()
            })}
            {shares::panel(page)}
        }
        .into_any(),
    };
    let modes = [
        (Mode::Layout, "Layout"),
        (Mode::Online, "Live"),
        (Mode::Static, "Whole task"),
        (Mode::Offline, "Over time"),
    ];
    let is_ready = Signal::derive(move || prediction.get() == Prediction::Ready);
    view! {
        <main class="workspace" data-prediction=move || prediction.read().name()>
            {side::controls(page)}
            <div class="results">
                <div class="heading">
                    {choice(
                        "Prediction",
                        modes,
                        move || page.mode.get(),
                        move |mode| page.mode.set(mode),
                    )}
                    {design::exports(studio, Kind::Editing, is_ready, move || shares::rows(page))}
                </div>
                {status(studio.models, prediction)}
                <div class="stack" data-export>
                    <div class="above-stage">
                        <p>{move || page.explanation()}</p>
                        {heatmap::legend()}
                    </div>
                    {changing(stage)}
                </div>
            </div>
        </main>
    }
    .into_any()
}
