//! `/studio/attention`: arrange a screen or use it, and see where the model expects the eyes.

mod arrange;
mod live;
mod measured;
mod opened;
mod page;
mod pane;
mod picture;
mod shares;
mod side;
mod task;

use leptos::prelude::*;
use tapsight_data::attention::{HEATMAP_OPACITY, Method, Mode};
use tapsight_project::{DesignKind, Side};
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::listen;
use web_sys::ClipboardEvent;

use self::page::{Outcome, Page};
use crate::design;
use crate::design::compare::Designs;
use crate::models::status::{Prediction, status};
use crate::remembered;
use crate::studio::Studio;
use crate::ui::controls::choice;
use crate::ui::heatmap::{self, Appearance};
use crate::ui::scrubber::Scrubber;
use crate::ui::{files, snapshot};

/// Makes the page's state. The view comes from a link, or else from before a reload.
fn state(studio: Studio) -> Page {
    let designs = Designs::new(
        studio.work,
        |project| &project.screens,
        |project| &mut project.screens,
    );
    let starts_live = !designs.are_two.get() && !designs.with_chosen(|design| design.shows_picture);
    let usual_mode = if starts_live {
        Mode::Online
    } else {
        Mode::Layout
    };
    let setting = |name| {
        studio
            .route
            .parameter(name)
            .or_else(|| remembered::read(name))
    };
    let mode = RwSignal::new(
        setting("view")
            .and_then(|name| name.parse().ok())
            .unwrap_or(usual_mode),
    );
    let method = setting("method").and_then(|name| name.parse().ok());
    let outcomes = Side::ALL.map(|side| Outcome::new(designs, side, mode));
    let longest_ms = Signal::derive(move || {
        designs
            .sides()
            .iter()
            .map(|&side| outcomes[side as usize].duration_ms.get())
            .fold(0.0, f64::max)
    });
    let page = Page {
        studio,
        designs,
        method: RwSignal::new(method.unwrap_or(Method::Mixture)),
        mode,
        appearance: Appearance::new(HEATMAP_OPACITY),
        scrubber: Scrubber::new(longest_ms),
        outcomes,
        selected: RwSignal::new(None),
        outlines_elements: RwSignal::new(false),
        numbers_first_looks: RwSignal::new(true),
        opened: RwSignal::new_local(None),
    };
    Effect::new(move || {
        let mode = page.mode.get();
        let method = page.method.get();
        studio
            .view_query
            .set_value(format!("?view={mode}&method={method}"));
        remembered::write("view", &mode);
        remembered::write("method", &method);
        remembered::write("kept-side", &studio.kept_side.get());
    });
    page
}

/// The buttons that save what the chosen design shows.
fn exports(page: Page, is_ready: Signal<bool>) -> AnyView {
    let designs = page.designs;
    let save_png = move |name| {
        let side = untrack(|| designs.side());
        if page.outcome(side).has_image.get_untracked() && page.opened.read_untracked().is_none() {
            picture::export::save_png(page, side)
        } else {
            snapshot::save(name, page.studio.notices)
        }
    };
    let rows = move || match page.opened.read().is_none()
        && designs.with_chosen(|design| design.shows_picture)
    {
        true => picture::shares::csv(page),
        false => shares::rows(page),
    };
    design::exports(page.studio, DesignKind::Screens, is_ready, save_png, rows)
}

/// The choice among the four views.
fn views(page: Page) -> AnyView {
    let shows_picture = Memo::new(move |_| {
        page.opened.read().is_none() && page.designs.with_chosen(|design| design.shows_picture)
    });
    changing(move || {
        let modes = [
            (
                Mode::Layout,
                if shows_picture.get() {
                    "First glance"
                } else {
                    "Layout"
                },
            ),
            (Mode::Online, "Live"),
            (Mode::Static, "Whole task"),
            (Mode::Offline, "Over time"),
        ];
        choice(
            "Prediction",
            modes,
            move || page.mode.get(),
            move |mode| page.mode.set(mode),
        )
    })
}

pub fn page(studio: Studio) -> AnyView {
    let page = state(studio);
    let designs = page.designs;
    design::accept_drops(studio, designs, page.model().into(), move |file| {
        picture::open::open(page, untrack(|| designs.side()), file)
    });
    listen(&window(), "paste", move |event: &ClipboardEvent| {
        let pasted = files::listed(event.clipboard_data().and_then(|data| data.files()));
        if let Some(image) = pasted
            .into_iter()
            .find(|file| file.type_().starts_with("image/"))
        {
            event.prevent_default();
            event.stop_propagation();
            picture::open::open(page, untrack(|| designs.side()), image);
        }
    });

    let prediction = Memo::new(move |_| {
        if page.opened.read().is_some() {
            return page.outcome(Side::A).prediction.get();
        }
        let states = designs
            .sides()
            .iter()
            .map(|&side| page.outcome(side).state());
        states.max().unwrap_or(Prediction::Loading)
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
            {picture::shares::panel(page)}
        }
        .into_any(),
    };
    let is_ready = Signal::derive(move || prediction.get() == Prediction::Ready);
    view! {
        <main class="workspace" data-prediction=move || prediction.read().name()>
            {side::controls(page)}
            <div class="results">
                <div class="heading">{views(page)} {exports(page, is_ready)}</div>
                {status(studio.models, prediction)}
                <div class="stack" data-export>
                    <div class="above-stage">
                        <p>{move || page.explanation()}</p>
                        {heatmap::legend(page.appearance)}
                    </div>
                    {changing(stage)}
                </div>
            </div>
        </main>
    }
    .into_any()
}
