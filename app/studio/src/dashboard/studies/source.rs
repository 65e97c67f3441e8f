//! The text of a study's file, with an error shown on its line.

use leptos::prelude::*;
use tapsight_data::ReadError;
use tapsight_study::session::definition::Definition;

use crate::remembered;

/// The key under which the browser remembers whether the text is folded away.
const FOLDED: &str = "study-file-folded";

pub fn view(
    text: RwSignal<String>,
    parsed: Memo<Result<Definition, ReadError>>,
    is_locked: RwSignal<bool>,
) -> AnyView {
    // A copy of the text lies under the text field. It sets the field's height, and shows the line
    // numbers and the error on a faulty line.
    let lines = move || {
        let faulty = match parsed.get() {
            Err(ReadError::Line { line, cause }) => Some((line, cause)),
            _ => None,
        };
        let line = |(number, line): (u64, &str)| {
            let cause = faulty
                .as_ref()
                .filter(|(faulty_line, _)| *faulty_line == number);
            let cause = cause.map(|(_, cause)| view! { <em data-error>{cause.clone()}</em> });
            let is_faulty = cause.is_some();
            view! {
                <div class:faulty=is_faulty data-line=number>
                    {line.to_string()}
                    {cause}
                </div>
            }
        };
        (1..).zip(text.read().split('\n')).map(line).collect_view()
    };
    let remember = |event: web_sys::Event| {
        let is_open = event_target::<web_sys::Element>(&event).has_attribute("open");
        remembered::write(FOLDED, &!is_open);
    };
    view! {
        <details class="panel" open=remembered::read(FOLDED) != Some(true) on:toggle=remember>
            <summary>"The same as a file"</summary>
            <div class="source">
                <div class="under" aria-hidden="true">
                    {lines}
                </div>
                <textarea
                    aria-label="The study file"
                    spellcheck="false"
                    autocapitalize="off"
                    data-source
                    readonly=is_locked
                    bind:value=text
                ></textarea>
            </div>
        </details>
    }
    .into_any()
}
