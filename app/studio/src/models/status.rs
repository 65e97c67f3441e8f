//! Says that a prediction is on its way, or what went wrong.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::{changing, icon};

use super::{Models, Reply};
use crate::ui::controls::button;

/// The state of a prediction. The variants are ordered so that the maximum of several states is the
/// one to show.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Prediction {
    Ready,
    Loading,
    Failed(String),
}

impl Prediction {
    /// The value of `data-prediction`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Loading => "loading",
            Self::Ready => "ready",
            Self::Failed(_) => "failed",
        }
    }

    /// Sets `signal` to ready or failed, according to the worker's reply.
    pub fn note(signal: RwSignal<Self>, reply: &Reply) {
        let now = reply
            .as_ref()
            .map_or_else(|message| Self::Failed(message.clone()), |_| Self::Ready);
        signal.maybe_update(|state| std::mem::replace(state, now) != *state);
    }
}

pub fn status(models: Models, prediction: Memo<Prediction>) -> AnyView {
    // The progress bar's value, out of 4, and its text.
    let stage = move || match (models.worker.listens.get(), models.fetching.get() == 0) {
        (false, false) => (1, "Downloading the model and its runtime"),
        (false, true) => (2, "Downloading the runtime"),
        (true, false) => (2, "Downloading the model"),
        (true, true) => (3, "Running the model"),
    };
    let text = move || match prediction.get() {
        Prediction::Ready => ().into_any(),
        Prediction::Loading => view! {
            <p class="status">
                <progress max="4" value=move || stage().0 aria-label="Loading"></progress>
                {move || stage().1}
            </p>
        }
        .into_any(),
        Prediction::Failed(message) => {
            let again = button("retry", "Try again").does(move || models.retry.notify());
            view! { <p class="status failed">{icon(lu::LuTriangleAlert)} <span>{message}</span> {again}</p> }.into_any()
        }
    };
    view! {
        <div class="floating" role="status">
            {changing(text)}
        </div>
    }
    .into_any()
}
