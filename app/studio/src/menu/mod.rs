//! `/studio/menu`: write a menu, and see how long its items take.

mod charts;
mod csv;
mod items;
mod page;
mod phone;
mod side;
mod suggest;
mod summary;
mod table;

use std::sync::Arc;

use leptos::prelude::*;
use tapsight_data::model::Model;
use tapsight_project::menu::MenuDesign;
use tapsight_project::{DesignKind, Side};
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::changing;

use self::page::{BLOCKS, Forecast, Outcome, Page};
use crate::design;
use crate::design::compare::Designs;
use crate::models::status::{Prediction, status};
use crate::studio::Studio;
use crate::ui::controls::{caution, panel};

/// Keeps one design's forecast up to date with its menu.
fn predict(page: Page, side: Side) {
    let Outcome {
        menu,
        forecast,
        prediction,
    } = page.outcome(side);
    let ask = move || {
        if !page.designs.sides().contains(&side) {
            return None;
        }
        let menu = menu.get().ok()?;
        let input = page.input.get();
        let asked = (menu.clone(), input);
        Some((
            Request::Menu {
                menu,
                input,
                blocks: BLOCKS,
            },
            asked,
        ))
    };
    page.studio.models.follow(ask, move |reply, (menu, input)| {
        Prediction::note(prediction, &reply);
        let Ok(Answer::Times {
            times_ms,
            usage_ms,
            blind_spot,
        }) = reply
        else {
            return forecast.set(None);
        };
        forecast.set(Some(Arc::new(Forecast {
            kinds: menu.kinds(input),
            leaves: menu.leaves(),
            menu,
            input,
            blind_spot,
            times_ms,
            usage_ms,
        })));
    });
}

pub fn page(studio: Studio) -> AnyView {
    let designs = Designs::new(
        studio.work,
        |project| &project.menus,
        |project| &mut project.menus,
    );
    let outcome = |side| Outcome {
        menu: designs.part(side, MenuDesign::menu),
        forecast: RwSignal::new(None),
        prediction: RwSignal::new(Prediction::Loading),
    };
    let page = Page {
        studio,
        designs,
        input: Memo::new(move |_| studio.work.with(|project| project.input)),
        outcomes: Side::ALL.map(outcome),
        sheet: RwSignal::new(None),
    };
    Side::ALL.into_iter().for_each(|side| predict(page, side));
    design::accept_drops(studio, designs, Model::Menu.into(), move |file| {
        side::open(page, file)
    });

    let is_faulty = Memo::new(move |_| {
        designs
            .sides()
            .iter()
            .any(|&side| page.outcome(side).menu.read().is_err())
    });
    let prediction = Memo::new(move |_| {
        designs
            .sides()
            .iter()
            .map(|&side| page.outcome(side).prediction.get())
            .max()
            .filter(|_| !is_faulty.get())
            .unwrap_or(Prediction::Ready)
    });
    let is_ready =
        Signal::derive(move || prediction.get() == Prediction::Ready && !is_faulty.get());
    let evidence_caution = Memo::new(move |_| page.caution());
    let tables = move || {
        let title = |side| {
            if designs.are_two.get() {
                format!("Design {side}: time to select each item")
            } else {
                "Time to select each item".into()
            }
        };
        designs
            .sides()
            .iter()
            .map(|&side| panel(title(side), untrack(|| items::table(page, side))))
            .collect_view()
            .into_any()
    };
    view! {
        <main
            class="workspace"
            data-prediction=move || {
                if is_faulty.get() { "failed" } else { prediction.read().name() }
            }
        >
            {side::controls(page)}
            <div class="results">
                <div class="heading">
                    <h1>"How long does this menu take?"</h1>
                    {design::exports(
                        studio,
                        DesignKind::Menus,
                        is_ready,
                        move |name| crate::ui::snapshot::save(name, studio.notices),
                        move || csv::rows(page),
                    )}
                </div>
                {status(studio.models, prediction)}
                <div class="with-phone" class:stale=move || is_faulty.get()>
                    <div class="stack" data-export>
                        {summary::tiles(page)}
                        {move || evidence_caution.get().map(caution)}
                        {summary::grounds(page)}
                        <div class="columns wide">{changing(tables)}</div>
                        <div class="columns">{charts::learning(page)} {charts::memory(page)}</div>
                    </div>
                    {phone::phone(page)}
                </div>
            </div>
        </main>
    }
    .into_any()
}
