//! A study's data and its payment list, as files.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::dom;
use tapsight_study::api::research::Download;

use crate::dashboard::studies::links;
use crate::dashboard::study::Study;
use crate::ui::controls::{Button, button, help, panel};

pub fn download_button(study: Study, what: Download, button: Button) -> AnyView {
    button.icon(lu::LuDownload).does(move || {
        let studio = study.studio;
        let path = study.path(&format!("/downloads/{what}"));
        studio.attempt(async move {
            studio
                .client
                .post::<String>(&path, ())
                .await
                .map(|address| dom::save_from(&(links::here() + &address), ""))
        });
    })
}

pub fn view(study: Study) -> AnyView {
    let data = view! {
        <div class="stack">
            {help(
                "A Psych-DS data set, as one ZIP file: tables with a description of every column, \
                 recordings, raw events and the study's definition. It has no participant's ID, \
                 completion code or return address. Each session that is left out is listed with \
                 its reason.",
            )}
            <div class="buttons exports leading">
                {download_button(
                    study,
                    Download::Data,
                    button("export", "Download the data").primary(),
                )}
                {download_button(
                    study,
                    Download::DataWithPilots,
                    button("export-all", "With pilots and simulated sessions"),
                )}
            </div>
        </div>
    };
    let report = view! {
        <div class="stack">
            {help(
                "The participants' results as one HTML file, with charts and a method paragraph. It has no participant's ID, opens offline and can be printed.",
            )}
            <div class="buttons exports leading">
                {download_button(study, Download::Report, button("report", "Download the report"))}
            </div>
        </div>
    };
    let payments = view! {
        <div class="stack">
            {help(
                "Each participant's ID beside their session, its status and their code. It links \
                 people to their data, so do not publish it.",
            )}
            <div class="buttons exports leading">
                {download_button(
                    study,
                    Download::Payments,
                    button("payments", "Download the payment list"),
                )}
            </div>
        </div>
    };
    view! {
        <div class="columns">
            {panel("Data for publishing", data.into_any())} {panel("Report", report.into_any())}
            {panel("Payment list", payments.into_any())}
        </div>
    }
    .into_any()
}
