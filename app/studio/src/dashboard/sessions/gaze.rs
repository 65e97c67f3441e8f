//! The eye trackers' files that a session has, and attaching another.

use gloo::net::http::Method;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_study::api::research::GazeFile;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use crate::dashboard::client::encoded;
use crate::studio::Studio;
use crate::ui::controls::{button, fault, field, help, panel};
use crate::ui::files;

/// The options for reading a tracker's file, each as its query parameter, its label and its hint.
/// The label is the command line's flag, because error messages refer to the option by that name.
const OPTIONS: [(&str, &str, &str); 8] = [
    ("screen", "--screen", "1920x1080"),
    ("eye", "--eye", "left or right"),
    ("recording", "--recording", "its name in the file"),
    ("time-unit", "--time-unit", "s, ms, us or ns"),
    ("px-per-degree", "--px-per-degree", "40"),
    ("offset-ms", "--offset-ms", "tracker time at the first task"),
    (
        "start-message",
        "--start-message",
        "an EyeLink MSG at each task's start",
    ),
    (
        "first-task",
        "--first-task",
        "the task that the first one marks",
    ),
];

/// Shows an attached file's report, with a button that detaches the file.
fn attached(
    studio: Studio,
    path: StoredValue<String>,
    GazeFile { name, report }: GazeFile,
) -> AnyView {
    let title = if name.is_empty() {
        "A file whose name was not kept".into()
    } else {
        name.clone()
    };
    let detach = move || {
        let path = format!("{}/gaze?file={}", path.read_value(), encoded(&name));
        studio.attempt(async move {
            studio
                .client
                .call::<usize>(Method::DELETE, &path, JsValue::NULL)
                .await
                .map(drop)
        });
    };
    view! {
        <div data-gaze-file>
            <div class="heading">
                <strong>{title}</strong>
                {button("detach", "Detach").does(detach)}
            </div>
            <pre data-report>{report}</pre>
        </div>
    }
    .into_any()
}

pub fn form(studio: Studio, path: String, gaze_files: Memo<Vec<GazeFile>>) -> AnyView {
    let path = StoredValue::new(path);
    let values = OPTIONS.map(|_| RwSignal::new(String::new()));
    let file = RwSignal::new_local(None::<File>);
    let failure = RwSignal::new(None::<String>);
    let is_reading = RwSignal::new(false);
    // Options apply to one file only, since a leftover offset would misalign the next file. So the
    // values that were sent are remembered, and are cleared later unless they have been edited
    // since.
    let sent = StoredValue::new(OPTIONS.map(|_| String::new()));
    let clear_sent_options = move || {
        let Some(sent) = sent.try_update_value(std::mem::take) else {
            return;
        };
        values
            .iter()
            .zip(sent)
            .filter(|(value, sent)| value.get_untracked() == *sent)
            .for_each(|(value, _)| value.set(String::new()));
    };
    let send = move || {
        let Some(file) = file.get_untracked() else {
            return;
        };
        let given = values.map(|value| value.get_untracked());
        let options = OPTIONS
            .iter()
            .zip(&given)
            .map(|((name, ..), value)| format!("&{name}={}", encoded(value)));
        let path = format!(
            "{}/gaze?file={}{}",
            path.read_value(),
            encoded(&file.name()),
            options.collect::<String>()
        );
        sent.set_value(given);
        is_reading.set(true);
        spawn_local(async move {
            let answer = studio
                .client
                .call::<String>(Method::POST, &path, file.clone().into())
                .await;
            if answer.is_ok() {
                clear_sent_options();
            }
            is_reading.try_set(false);
            failure.try_set(
                answer
                    .err()
                    .map(|message| format!("{}: {message}", file.name())),
            );
        });
    };
    let pick = move |mut picked: Vec<File>| {
        let picked = picked.pop();
        if picked.as_ref().map(File::name) != file.get_untracked().map(|earlier| earlier.name()) {
            clear_sent_options();
        }
        file.set(picked);
        send();
    };
    let has_failed = move || failure.read().is_some();
    let shows_options =
        Memo::new(move |_| has_failed() || values.iter().any(|value| !value.read().is_empty()));
    let body = view! {
        <div class="stack">
            {changing(move || {
                gaze_files
                    .get()
                    .into_iter()
                    .map(|file| attached(studio, path, file))
                    .collect_view()
                    .into_any()
            })}
            {help(
                "An export of Tobii Pro Lab, Tobii Studio, Gazepoint, EyeLink or Pupil Neon, or a \
                 CSV. It replaces the gaze of the tasks that it covers.",
            )}
            <div class="buttons exports leading">
                {files::picker("tracker", "Attach a tracker's file", "", false, pick)}
                {move || {
                    has_failed().then(|| button("again", "Try again with these options").does(send))
                }}
            </div>
            {move || {
                is_reading
                    .get()
                    .then(|| {
                        view! {
                            <p class="status" role="status">
                                <span class="spinner"></span>
                                "Reading the file"
                            </p>
                        }
                    })
            }} {fault(failure.into())} <details open=move || shows_options.get()>
                <summary>"Options, for what a file leaves unsaid"</summary>
                <div class="fields">
                    {OPTIONS
                        .iter()
                        .zip(values)
                        .map(|(&(hook, title, hint), value)| field(title, hook, hint, value))
                        .collect_view()}
                </div>
            </details>
        </div>
    };
    panel("Gaze", body.into_any())
}
