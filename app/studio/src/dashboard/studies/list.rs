//! Every study with its counts.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::{changing, icon};
use tapsight_study::api::research::{Overview, StudyOverview, Tally};

use crate::dashboard::parts::{connection, storage_trouble, waiting};
use crate::studio::Studio;
use crate::ui::capitalised;
use crate::ui::controls::{button, table};

/// A table of the numbers of participants in each condition.
pub fn tallies(study: &StudyOverview) -> AnyView {
    let row = |tally: &Tally| {
        let finished = study.target.map_or(tally.finished.to_string(), |target| {
            format!("{} of {target}", tally.finished)
        });
        let counts = [tally.started, tally.active, tally.started - tally.taken()]
            .map(|count| count.to_string());
        [tally.condition.clone()]
            .into_iter()
            .chain(counts)
            .chain([finished])
            .collect()
    };
    table(
        &["Condition", "#Started", "#Active", "#Dropped", "#Finished"],
        study.tallies.iter().map(row),
    )
}

pub fn state(state: &str) -> AnyView {
    view! {
        <span class="tag" class:muted=state != "open" data-state>
            {capitalised(state)}
        </span>
    }
    .into_any()
}

pub fn page(studio: Studio) -> AnyView {
    let overview = studio
        .client
        .watch::<Overview>(|| "overview".into(), Some(|_| false));
    let value = overview.value;
    let fault = overview.fault;
    let card = move |study: &StudyOverview| {
        view! {
            <section class="panel" data-study=study.name.clone()>
                <h2>
                    {studio
                        .link(format!("?study={}", study.name), "", study.name.clone().into_any())}
                    {state(study.state())}
                </h2>
                <p class="help">{study.title.clone()}</p>
                {tallies(study)}
            </section>
        }
    };
    let cards = move || {
        value.read().as_ref().map_or_else(waiting, |overview| {
            overview.studies.iter().map(card).collect_view().into_any()
        })
    };
    view! {
        <div class="heading">
            <h1>"Studies"</h1>
            <div class="buttons exports">
                {button("sign-out", "Sign out").does(move || studio.client.sign_out())}
                {studio
                    .link(
                        "?new".into(),
                        "button primary",
                        (icon(lu::LuPlus), "New study").into_any(),
                    )}
            </div>
        </div>
        {connection(fault)}
        {storage_trouble(Memo::new(move |_| value.read().as_ref()?.trouble.clone()))}
        <div class="columns">{changing(cards)}</div>
    }
    .into_any()
}
