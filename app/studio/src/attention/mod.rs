//! `/studio/attention`: arrange a screen or use it, and see where the model expects the eyes.

mod arrange;
mod boxes;
mod opened;
mod page;
mod pane;
mod picture;
mod shares;
mod side;
mod task;

use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_project::{DesignKind, Side};
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::listen;
use web_sys::ClipboardEvent;

use self::page::{Outcome, Page};
use crate::design;
use crate::design::compare::Designs;
use crate::models::status::{Prediction, status};
use crate::studio::Studio;
use crate::ui::controls::choice;
use crate::ui::scrubber::Scrubber;
use crate::ui::{files, heatmap};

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
    let starts_live = !designs.are_two.get() && !designs.with_chosen(|design| design.shows_picture);
    let usual_mode = if starts_live {
        Mode::Online
    } else {
        Mode::Layout
    };
    let from_link = |name| studio.route.parameter(name);
    let page = Page {
        studio,
        designs,
        method: RwSignal::new(
            from_link("method")
                .and_then(|name| name.parse().ok())
                .unwrap_or(Method::Mixture),
        ),
        mode: RwSignal::new(
            from_link("view")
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
                    {design::exports(
                        studio,
                        DesignKind::Screens,
                        is_ready,
                        move || shares::rows(page),
                    )}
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
