//! `/studio/menu`: write a menu, and see how long its items take.

mod charts;
mod items;
mod phone;
mod side;
mod summary;
mod table;

use leptos::prelude::*;
use tapsight_data::card::MenuKind;
use tapsight_data::list::Item;
use tapsight_data::menu::{Input, Menu};
use tapsight_data::model::Model;
use tapsight_project::Side;
use tapsight_project::menu::MenuDesign;
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::changing;
use tapsight_study::definition::Kind;

use crate::design::compare::Designs;
use crate::models::status::{Prediction, status};
use crate::ui::controls::{caution, panel};
use crate::{Studio, design};

const BLOCKS: usize = 12;

/// What the model says of one menu.
#[derive(Clone, PartialEq)]
struct Forecast {
    kind: MenuKind,
    items: Vec<Item>,
    /// By item and then by block.
    times_ms: Vec<Vec<f32>>,
    usage_ms: f32,
}

#[derive(Clone, Copy)]
struct Outcome {
    items: Memo<Result<Vec<Item>, String>>,
    forecast: RwSignal<Option<Forecast>>,
    prediction: RwSignal<Prediction>,
}

#[derive(Clone, Copy)]
struct Page {
    studio: Studio,
    designs: Designs<MenuDesign>,
    input: Memo<Input>,
    outcomes: [Outcome; 2],
    /// The latest sheet, if it has several columns that could be the count.
    sheet: RwSignal<Option<side::Sheet>>,
}

impl Page {
    fn outcome(self, side: Side) -> Outcome {
        self.outcomes[side as usize]
    }

    /// The ends of the interval for a mean over people, as factors of a time.
    fn band(self) -> Option<[f32; 2]> {
        Some(self.studio.models.card(Model::Menu)?.spread?.mean)
    }

    fn forecasts(self) -> Vec<(Side, Forecast)> {
        self.designs
            .sides()
            .iter()
            .filter_map(|&side| Some((side, self.outcome(side).forecast.get()?)))
            .collect()
    }

    /// Says which of the menus lie outside the model's evidence.
    fn caution(self) -> Option<String> {
        self.studio.models.card(Model::Menu)?.caution(
            self.forecasts()
                .into_iter()
                .map(|(_, forecast)| forecast.kind),
        )
    }
}

fn predict(page: Page, side: Side) {
    let Outcome {
        items,
        forecast,
        prediction,
    } = page.outcome(side);
    let organisation = page.designs.part(side, |it| it.organisation);
    let ask = move || {
        let items = page
            .designs
            .sides()
            .contains(&side)
            .then(|| items.get().ok())??;
        let input = page.input.get();
        let menu = Menu {
            labels: items.iter().map(|item| item.label.clone()).collect(),
            organisation: organisation.get(),
        };
        // With no use at all, nothing is known of usage.
        let is_unused = items.iter().all(|item| item.uses == 0.0);
        let kind = menu.kind(input);
        let uses = items
            .iter()
            .map(|item| if is_unused { 1.0 } else { item.uses })
            .collect();
        Some((
            Request::Menu {
                menu,
                input,
                blocks: BLOCKS,
                uses,
            },
            (kind, items),
        ))
    };
    page.studio.models.follow(ask, move |reply, (kind, items)| {
        Prediction::note(prediction, &reply);
        forecast.set(if let Ok(Answer::Times { times_ms, usage_ms }) = reply {
            Some(Forecast {
                kind,
                items,
                times_ms,
                usage_ms,
            })
        } else {
            None
        });
    });
}

pub fn page(studio: Studio) -> AnyView {
    let designs = Designs::new(
        studio.work,
        |project| &project.menus,
        |project| &mut project.menus,
    );
    let outcome = |side| Outcome {
        items: designs.part(side, MenuDesign::items),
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
            .any(|&side| page.outcome(side).items.read().is_err())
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
    let outside = Memo::new(move |_| page.caution());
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
                    {design::exports(studio, Kind::Menu, is_ready, move || items::rows(page))}
                </div>
                {status(studio.models, prediction)}
                <div class="with-phone" class:stale=move || is_faulty.get()>
                    <div class="stack" data-export>
                        {summary::tiles(page)}
                        {move || outside.get().map(caution)}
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
