//! Trains on a study's data, and chooses the model that the studio uses.

use gloo::net::http::Method;
use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::model::Model;
use tapsight_stimuli::changing;
use tapsight_study::api::research::{Job, Publication, StoredModel, Training};
use wasm_bindgen::JsValue;

use super::client::Watched;
use super::parts::{alarm, connection, local_time};
use super::study::Study;
use crate::models::card;
use crate::ui::controls::{button, caution, help, panel};
use crate::ui::{counted, sentence};

fn people_removed(count: usize) -> String {
    format!(
        "{} since been deleted or withdrawn",
        counted(count, "person who has", "people who have")
    )
}

/// Shows a caution while the published model is one that was trained on people whose data has since
/// been removed.
pub fn lost_people(study: Study) -> AnyView {
    let lost = study.part(|detail| detail.lost_from_published_model);
    let text = |count| {
        format!(
            "The published model was trained on {}. Under Model, train and publish again.",
            people_removed(count)
        )
    };
    changing(move || {
        (lost.get() > 0)
            .then(|| caution(text(lost.get())))
            .into_any()
    })
}

/// The button that publishes a model, or a tag if the model is already in use. `model` is a trained
/// model's ID, or `None` for the shipped model.
fn publish_control(study: Study, model: Option<String>, is_published: bool) -> AnyView {
    let studio = study.studio;
    let kind = study.kind();
    if is_published {
        return view! {
            <span class="tag" data-in-use>
                "In use in the studio"
            </span>
        }
        .into_any();
    }
    let offered = if model.is_some() {
        button("publish", "Publish to the studio").primary()
    } else {
        button("use-shipped", "Go back to this one")
    };
    offered.does(move || {
        let publication = Publication {
            kind,
            model: model.clone(),
        };
        studio.attempt(async move {
            studio
                .client
                .post("research/publication", publication)
                .await
                .map(|()| studio.models.look_for_published())
        });
    })
}

/// The panel of one trained model.
fn model_panel(study: Study, model: &StoredModel) -> AnyView {
    view! {
        <section class="panel" data-model=model.id.clone()>
            <div class="heading">
                <h2>
                    {format!(
                        "Model {}, trained on {}, {}",
                        model.id,
                        model.study,
                        local_time(model.trained_ms),
                    )}
                </h2>
                {publish_control(study, Some(model.id.clone()), model.published)}
            </div>
            {(model.lost_people > 0)
                .then(|| caution(
                    format!("It was trained on {}.", people_removed(model.lost_people)),
                ))}
            {card::scores(&model.card)}
            <details>
                <summary>"The card, which anyone can read once it is published"</summary>
                {card::view(&model.card)}
            </details>
        </section>
    }
    .into_any()
}

pub fn view(study: Study) -> AnyView {
    let studio = study.studio;
    let Watched {
        value: training,
        fault,
    } = studio.client.watch::<Training>(
        move || study.path("/training"),
        Some(|training| matches!(training.job, Some(Job::Running(_)))),
    );
    let job = Memo::new(move |_| training.read().as_ref()?.job.clone());
    let models = Memo::new(move |_| {
        training
            .read()
            .as_ref()
            .map(|training| training.models.clone())
    });
    let is_running = Memo::new(move |_| matches!(job.get(), Some(Job::Running(_))));
    let send = move |method: Method| {
        let path = study.path("/training");
        studio.attempt(async move { studio.client.call(method, &path, JsValue::NULL).await });
    };
    let control = move || match is_running.get() {
        true => view! {
            <p class="status" data-job="running">
                <span class="spinner"></span>
                <span role="status">
                    {move || {
                        if let Some(Job::Running(doing)) = job.get() {
                            doing
                        } else {
                            String::new()
                        }
                    }}
                </span>
                {button("cancel", "Cancel").does(move || send(Method::DELETE))}
            </p>
        }
        .into_any(),
        false => view! {
            <div class="buttons exports leading">
                {button("train", "Train on this study")
                    .icon(lu::LuPlay)
                    .primary()
                    .does(move || send(Method::POST))}
            </div>
        }
        .into_any(),
    };
    let outcome = move || match job.get() {
        Some(Job::Failed(message)) => alarm("training", sentence(&message)),
        Some(Job::Cancelled) => view! {
            <p class="help" data-job="cancelled">
                "Training was cancelled, and no model was kept."
            </p>
        }
        .into_any(),
        Some(Job::Done) => view! {
            <p class="help" data-job="done">
                "Done. Compare its scores below before you publish it."
            </p>
        }
        .into_any(),
        _ => ().into_any(),
    };
    let list = move |models: Vec<StoredModel>| {
        view! {
            {models.iter().map(|model| model_panel(study, model)).collect_view()}
            <section class="panel" data-model="shipped">
                <div class="heading">
                    <h2>"Shipped with Tapsight"</h2>
                    {publish_control(study, None, models.iter().all(|model| !model.published))}
                </div>
            </section>
        }
    };
    let what = match study.kind().profile().model {
        Model::Menu => "menu model on this study's trials, and scores it on people left out",
        Model::Attention(_) => {
            "attention model on the sessions that have gaze attached, and scores it on people left out"
        }
        Model::Picture => {
            "picture model on the sessions that have gaze attached, and scores it on pictures left out"
        }
    };
    let about = help(format!(
        "Fine-tunes the shipped {what}. Simulated, pilot and \
         excluded sessions stay out. Participants can go on meanwhile."
    ));
    view! {
        {connection(fault)}
        {panel(
            "Train",
            view! { <div class="stack">{about} {changing(control)} {changing(outcome)}</div> }
                .into_any(),
        )}
        {changing(move || models.get().map(list).into_any())}
    }
    .into_any()
}
