//! What has been written and chosen in an editor, kept so that a reload loses none of it.

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use tapsight_study::kinds::editing::event::EditingEvent;
use web_sys::Element;

use super::state::Editor;
use crate::dom::listen;

/// The draft is reported once typing has paused for this long.
const DELAY_MS: u32 = 400;
/// The prefix that marks a draft's entry as a choice rather than a text field.
const CHOICE: &str = "choice:";

/// Each field's name and markup, and each choice's name and number.
pub type Draft = Vec<(String, String)>;

pub(super) fn restore(editor: Editor, draft: &Draft) {
    if !draft.is_empty() {
        editor.log.now(EditingEvent::DraftRestored);
    }
    for (name, field) in editor.fields() {
        // The markup is safe to insert, since the browser made it from this page's own formatting
        // commands.
        field.set_inner_html(
            draft
                .iter()
                .find(|(saved, _)| *saved == name)
                .map_or("", |(_, markup)| markup),
        );
    }
    let choice = |(name, number): &(String, String)| {
        Some((name.strip_prefix(CHOICE)?.into(), number.parse().ok()?))
    };
    editor
        .choices
        .set(draft.iter().filter_map(choice).collect());
    editor.count_characters();
}

fn current(editor: Editor) -> Draft {
    let fields = editor
        .fields()
        .into_iter()
        .map(|(name, field)| (name, field.inner_html()));
    let choices = editor.choices.get_untracked().into_iter();
    fields
        .chain(choices.map(|(name, number)| (format!("{CHOICE}{name}"), number.to_string())))
        .collect()
}

/// Reports the draft soon after each change, and at once when the person presses anywhere or leaves
/// the page.
pub(super) fn report_changes(editor: Editor, root: &Element, on_draft: Callback<Draft>) {
    let is_unreported = StoredValue::new(false);
    let report = move || {
        if is_unreported.try_update_value(std::mem::take) == Some(true) {
            on_draft.run(current(editor));
        }
    };
    let timer = StoredValue::new_local(None);
    listen(root, "input", move |_: &web_sys::Event| {
        is_unreported.set_value(true);
        timer.set_value(Some(Timeout::new(DELAY_MS, report)));
    });
    // Reporting at each press saves the draft before whatever the press leads to, such as the end
    // of the task.
    listen(&window(), "pointerdown", move |_: &web_sys::Event| report());
    listen(&window(), "pagehide", move |_: &web_sys::Event| report());
    listen(
        &document(),
        "visibilitychange",
        move |_: &web_sys::Event| report(),
    );
    Effect::watch(
        move || editor.choices.track(),
        move |(), _, _| on_draft.run(current(editor)),
        false,
    );
}
