//! Attaches an eye tracker's file to a session.

use gloo::net::http::Method;
use leptos::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::client::{Client, encoded};
use crate::ui::controls::{button, fault, field, help, panel};
use crate::ui::files;

/// Each is named as on the command line, and so as in the readers' messages.
const OPTIONS: [(&str, &str, &str); 6] = [
    ("screen", "--screen", "1920x1080"),
    ("eye", "--eye", "left or right"),
    ("recording", "--recording", "its name in the file"),
    ("time-unit", "--time-unit", "s, ms, us or ns"),
    ("px-per-degree", "--px-per-degree", "40"),
    ("offset-ms", "--offset-ms", "tracker time at the first task"),
];

pub(super) fn form(client: Client, path: String) -> AnyView {
    let (path, values) = (StoredValue::new(path), OPTIONS.map(|_| RwSignal::new(String::new())));
    let (file, outcome) = (RwSignal::new_local(None::<File>), RwSignal::new(None::<Result<String, String>>));
    let send = move || {
        let Some(file) = file.get_untracked() else { return };
        let query = Vec::from_iter(
            OPTIONS
                .iter()
                .zip(values)
                .map(|(option, value)| format!("{}={}", option.0, encoded(&value.read_untracked()))),
        )
        .join("&");
        let path = format!("{}/gaze?{query}", path.read_value());
        outcome.set(Some(Ok(format!("Reading {}", file.name()))));
        spawn_local(async move {
            let answer = client.call(Method::POST, &path, file.clone().into()).await;
            outcome.try_set(Some(answer.map_err(|message| format!("{}: {message}", file.name()))));
        });
    };
    let pick = move |mut picked: Vec<File>| {
        file.set(picked.pop());
        send();
    };
    let has_failed = move || matches!(*outcome.read(), Some(Err(_)));
    let body = view! {
        <div class="stack">
            {help("An export of Tobii Pro Lab, Tobii Studio, Gazepoint, EyeLink or Pupil Neon, or a CSV. It replaces the gaze of the tasks that it covers.")}
            <div class="buttons exports leading">
                {files::picker("tracker", "Attach a tracker's file", "", false, pick)}
                {move || has_failed().then(|| button("again", "Try again with these options").does(send))}
            </div>
            {fault(Signal::derive(move || outcome.get()?.err()))}
            {move || outcome.get().and_then(Result::ok).map(|report| view! { <pre role="status" data-report>{report}</pre> })}
            <details open=has_failed>
                <summary>"Options, for what a file leaves unsaid"</summary>
                <div class="fields">{OPTIONS.iter().zip(values).map(|(&(hook, title, hint), value)| field(title, hook, hint, value)).collect_view()}</div>
            </details>
        </div>
    };
    panel("Gaze", body.into_any())
}
