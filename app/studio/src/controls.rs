//! Controls that the studio's pages share.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::icon;
use wasm_bindgen_futures::spawn_local;
use web_sys::HtmlInputElement;

use crate::predictor::Prediction;

/// A browser tab has to hold a file several times over.
const FILE_BYTES: f64 = 100e6;

pub fn capitalised(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

/// One choice among a few. Each option is a value, its name for automation and its label.
pub fn segmented<T: Copy + PartialEq + Send + Sync + 'static>(
    title: &'static str,
    chosen: RwSignal<T>,
    options: impl IntoIterator<Item = (T, &'static str, String)>,
) -> AnyView {
    let option = |(value, name, label): (T, &'static str, String)| {
        view! {
            <label data-choice=name>
                <input type="radio" name=title prop:checked=move || chosen.get() == value on:change=move |_| chosen.set(value) />
                <span>{label}</span>
            </label>
        }
    };
    view! { <fieldset class="segmented"><legend>{title}</legend><div>{options.into_iter().map(option).collect_view()}</div></fieldset> }.into_any()
}

/// A file that the designer picked. It never leaves the browser.
#[derive(Clone, PartialEq)]
pub struct Picked {
    pub name: String,
    pub bytes: Result<Vec<u8>, String>,
}

pub fn file_button(label: &'static str, accept: &'static str, picked: RwSignal<Option<Picked>>) -> AnyView {
    let read = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let Some(file) = input.files().and_then(|files| files.get(0)) else { return };
        spawn_local(async move {
            let bytes = match file.size() > FILE_BYTES {
                true => Err("the studio opens files of up to 100 MB; use `tapsight predict` for this one".into()),
                false => {
                    gloo::file::futures::read_as_bytes(&file.clone().into()).await.map_err(|error| error.to_string())
                }
            };
            picked.try_set(Some(Picked { name: file.name(), bytes }));
            // Or picking the same file again would go unnoticed.
            input.set_value("");
        });
    };
    view! { <label class="button file">{icon(lu::LuUpload)} {label} <input type="file" accept=accept on:change=read /></label> }.into_any()
}

/// Says that the model is on its way, or what went wrong.
pub fn status(prediction: Signal<Prediction>, retry: Trigger) -> AnyView {
    let text = move || match prediction.get() {
        Prediction::Ready => ().into_any(),
        Prediction::Loading => {
            view! { <p class="status"><span class="spinner"></span>"Loading the model"</p> }.into_any()
        }
        Prediction::Failed(message) => {
            let again = view! { <button class="button" on:click=move |_| retry.notify()>"Try again"</button> };
            view! { <p class="status failed">{icon(lu::LuTriangleAlert)} <span>{message}</span> {again}</p> }.into_any()
        }
    };
    view! { <div role="status">{text}</div> }.into_any()
}

pub fn caution(text: String) -> AnyView {
    view! { <p class="caution" data-caution>{icon(lu::LuInfo)} <span>{text}</span></p> }.into_any()
}
