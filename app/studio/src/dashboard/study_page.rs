//! One study's page, with a view for each thing that a researcher does with it.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_study::api::research::StudyDetail;

use super::client::encoded;
use super::models;
use super::parts::{connection, storage_trouble, waiting};
use super::pictures::PictureQuery;
use super::results::{downloads, figures};
use super::sessions::{self, session};
use super::studies::{file, links, list, overview};
use super::study::{Study, View};
use crate::studio::Studio;
use crate::ui::capitalised;
use crate::ui::controls::button;

/// Closing a study puts the Open button where Close was. So after a click the button is disabled
/// for this time, which is longer than a double click takes.
const COOLDOWN_MS: u32 = 1000;

fn loaded(study: Study) -> AnyView {
    let studio = study.studio;
    provide_context(PictureQuery(
        study.part(|detail| detail.picture_query.clone()),
    ));
    let has_charts = !tapsight_charts::study::charts(study.kind()).is_empty();
    let closed = study.part(|detail| detail.overview.closed);
    let title = study.part(|detail| detail.overview.title.clone());
    let view = Memo::new(move |_| {
        studio
            .route
            .parameter("view")
            .and_then(|name| name.parse().ok())
            .unwrap_or(View::Overview)
    });
    let session = Memo::new(move |_| studio.route.parameter("session"));
    let state = study.part(|detail| detail.overview.state());
    let is_cooling_down = RwSignal::new(false);
    let cooldown_timer = StoredValue::new_local(None);
    let toggle = move || {
        let closes = !closed.get();
        let set_closed = move || {
            is_cooling_down.set(true);
            cooldown_timer.set_value(Some(Timeout::new(COOLDOWN_MS, move || {
                is_cooling_down.set(false)
            })));
            let path = study.path("/closed");
            studio.attempt(async move { studio.client.post(&path, closes).await });
        };
        button(
            "open-or-close",
            if closes {
                "Close the study"
            } else {
                "Open the study"
            },
        )
        .disabled(move || is_cooling_down.get())
        .does(set_closed)
    };
    let tab = move |to: View| {
        studio.link(
            study.query(to),
            if view.get() == to { "current" } else { "" },
            capitalised(to.name()).into_any(),
        )
    };
    let body = move || {
        let destination = (view.get(), session.get());
        untrack(|| match destination {
            (View::Overview, _) => overview::view(study),
            (View::Sessions, Some(id)) => session::view(study, id),
            (View::Sessions, None) => sessions::list::view(study),
            (View::Figures, _) => figures::view(study),
            (View::Model, _) => models::view(study),
            (View::Export, _) => downloads::view(study),
            (View::Design, _) => file::revise(study),
        })
    };
    view! {
        <div class="heading">
            <div>
                <h1>
                    {studio.link(String::new(), "", "Studies".into_any())} " / " {study.name()}
                    {changing(move || list::state(state.get()))}
                </h1>
                <p class="help" data-title>
                    {title}
                </p>
            </div>
            <div class="buttons exports">{links::pilot(study)} {changing(toggle)}</div>
        </div>
        <nav class="views">
            {changing(move || {
                View::ALL.map(|to| (has_charts || to != View::Figures).then(|| tab(to))).into_any()
            })}
        </nav>
        {storage_trouble(study.part(|detail| detail.trouble.clone()))}
        {models::lost_people(study)}
        {changing(body)}
    }
    .into_any()
}

pub fn page(studio: Studio, name: String) -> AnyView {
    let path = format!("research/studies/{}", encoded(&name));
    let watched = studio
        .client
        .watch::<StudyDetail>(move || path.clone(), Some(|_| false));
    let study = Study {
        studio,
        name: StoredValue::new(name),
        detail: watched.value,
    };
    let fault = watched.fault;
    let state = Memo::new(move |_| {
        (
            study.detail.read().is_some(),
            study.detail.read().is_none() && fault.read().is_none(),
        )
    });
    let body = move || match state.get() {
        (true, _) => untrack(|| loaded(study)),
        (_, true) => waiting(),
        _ => studio.link(String::new(), "", "All studies".into_any()),
    };
    (connection(fault), changing(body)).into_any()
}
