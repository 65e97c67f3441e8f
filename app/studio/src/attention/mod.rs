//! `/studio/attention`: use a synthesized editor, and watch where the model expects the eyes.

mod heatmap;
mod live;
mod opened;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_protocol::Request;
use tapsight_stimuli::editor::wording;
use tapsight_stimuli::{changing, icon};
use tapsight_study::layout::{Application, Layout, Theme};

use crate::card;
use crate::controls::{Picked, capitalised, caution, file_button, segmented, status};
use crate::predictor::{Prediction, Predictor};

#[derive(Clone, Copy)]
pub struct Design {
    application: RwSignal<Application>,
    theme: RwSignal<Theme>,
    seed: RwSignal<u32>,
    method: RwSignal<Method>,
    mode: RwSignal<Mode>,
    opacity: RwSignal<String>,
}

impl Design {
    pub fn new() -> Self {
        Self {
            application: RwSignal::new(Application::Blog),
            theme: RwSignal::new(Theme::Blue),
            seed: RwSignal::new(1),
            method: RwSignal::new(Method::Mixture),
            mode: RwSignal::new(Mode::Online),
            opacity: RwSignal::new("70".into()),
        }
    }
}

/// What the editor's preview and an opened recording both need.
#[derive(Clone, Copy)]
struct Preview {
    design: Design,
    predictor: Predictor,
    prediction: RwSignal<Prediction>,
    retry: Trigger,
}

fn explanation(mode: Mode, from_file: bool) -> &'static str {
    match (mode, from_file) {
        (Mode::Layout, _) => "Where people look given the boxes alone, before anyone has used the design.",
        (Mode::Static, _) => "Where people look over the whole task, given all of its pointing and typing.",
        (_, false) => "Point and type in the editor. The map shows where a person who did that would be looking now.",
        (_, true) => "The mean of 200 moments, each predicted from the past alone.",
    }
}

pub fn page(design: Design, predictor: Predictor) -> AnyView {
    let preview = Preview { design, predictor, prediction: RwSignal::new(Prediction::Loading), retry: Trigger::new() };
    let card = card::load(predictor, move || Request::AttentionCard(design.method.get()), preview.retry);
    let (picked, visit) = (RwSignal::new(None::<Picked>), Trigger::new());
    let stage = move || {
        visit.track();
        let (file, layout) = (picked.get(), Layout::synthesize(design.application.get(), design.seed.get().into()));
        untrack(|| match file {
            Some(file) => opened::stage(preview, file, move || picked.set(None)),
            None => live::stage(preview, layout),
        })
    };
    let application = move |it: Application| {
        view! { <option value=it.name() selected=move || design.application.get() == it>{wording::of(it).name}</option> }
    };
    let methods = [(Method::Mixture, "Default"), (Method::Paper, "The paper's")];
    let modes = [(Mode::Online, "Live"), (Mode::Static, "Whole task"), (Mode::Layout, "Layout")];
    view! {
        <main class="workspace" data-prediction=move || preview.prediction.read().name()>
            <aside class="side">
                <fieldset class="side-group" disabled=move || picked.read().is_some()>
                    <label class="control">
                        "Application"
                        <select data-application on:change=move |event| design.application.set(event_target_value(&event).parse().unwrap_or(Application::Blog))>
                            {Application::ALL.map(application)}
                        </select>
                    </label>
                    {segmented("Theme", design.theme, Theme::ALL.map(|it| (it, it.name(), capitalised(it.name()))))}
                    <div class="row">
                        <label class="control">
                            "Layout seed"
                            <input
                                type="number"
                                min="0"
                                data-seed
                                prop:value=move || design.seed.get()
                                on:input=move |event| event_target_value(&event).parse().into_iter().for_each(|seed| design.seed.set(seed))
                            />
                        </label>
                        <button class="button" data-action="shuffle" on:click=move |_| design.seed.set((js_sys::Math::random() * 1e5) as u32)>
                            {icon(lu::LuShuffle)} "Shuffle"
                        </button>
                    </div>
                    <button class="button" on:click=move |_| visit.notify()>{icon(lu::LuRotateCw)} "Start the task again"</button>
                </fieldset>
                {segmented("Prediction", design.mode, modes.map(|(mode, label)| (mode, mode.name(), label.to_string())))}
                {segmented("Model", design.method, methods.map(|(method, label)| (method, method.name(), label.to_string())))}
                <label class="control">"Heatmap opacity" <input type="range" min="0" max="100" bind:value=design.opacity /></label>
                <div class="from-file">{file_button("Predict a recording", ".json", picked)}</div>
            </aside>
            <div class="results">
                <div class="above-stage">
                    <p>{move || explanation(design.mode.get(), picked.read().is_some())}</p>
                    {heatmap::legend()}
                </div>
                <div class="over-stage">{status(preview.prediction.into(), preview.retry)}</div>
                {changing(stage)}
                {caution(
                    "The model reads boxes, pointer and caret, not pixels, so the theme changes nothing. It has seen nobody's gaze \
                     in an editor like this one: how the groups share attention here is an extrapolation."
                        .into(),
                )}
                {card::view(card)}
            </div>
        </main>
    }
    .into_any()
}
