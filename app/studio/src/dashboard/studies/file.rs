//! The page on which a study is made or revised: its form, its preview and its file.

use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::{self, listen};
use tapsight_study::api::research::StudyDetail;
use tapsight_study::kinds::Kind;
use tapsight_study::session::definition::Definition;

use super::draft::{Draft, Original};
use super::form::state::Form;
use super::template::Template;
use super::{form, preview, source};
use crate::dashboard::client::encoded;
use crate::dashboard::kinds;
use crate::dashboard::study::Study;
use crate::route::Tab;
use crate::studio::Studio;
use crate::ui::controls::{button, caution, fault, help};
use crate::ui::dialog::dialog;
use crate::ui::{counted, files, sentence};

/// Saves the draft, and goes to its study's page. `revises` is the revision that the draft follows,
/// or `None` for a new study.
async fn save(studio: Studio, draft: Draft, revises: Option<u32>) -> Result<(), String> {
    let text = draft.text.get_untracked();
    let name = studio.client.add_study(text.clone(), revises).await?;
    let detail = studio
        .client
        .get::<StudyDetail>(&format!("research/studies/{}", encoded(&name)))
        .await;
    let state = detail.as_ref().map(|detail| detail.overview.state());
    // If a "new" study has the same design as the existing one of that name, the server reports
    // success but keeps its own file. So any other change, such as to a comment, was not saved.
    if let (None, Ok(state), Ok(true)) = (
        revises,
        state,
        detail.as_ref().map(|detail| detail.file != text),
    ) {
        return Err(format!(
            "This study exists already, and is {state}. Change its comments under its Design."
        ));
    }
    draft.forget();
    studio.notices.tell(match (revises, state) {
        (Some(_), _) => {
            "Saved. Sessions that have begun keep the design that they began under.".into()
        }
        (None, Ok("closed")) => {
            "The study is saved, and closed. Pilot it, and open it when it is ready.".into()
        }
        (None, Ok(state)) => format!("This study exists already, and is {state}."),
        (None, Err(_)) => "The study is saved.".into(),
    });
    // If the user has left the editor in the meantime, they stay where they are.
    if !draft.text.is_disposed() {
        studio.route.go(Tab::Studies, &format!("?study={name}"));
    }
    Ok(())
}

/// The buttons that start from a paper's study. They ask first if that would replace typed text.
fn presets(draft: Draft) -> AnyView {
    let shows_question = RwSignal::new(false);
    let wanted = StoredValue::new(kinds::FIRST_OFFERED);
    let replace = move || {
        draft.begin_from(Original {
            text: kinds::template(wanted.get_value()).file(),
            revision: None,
        });
        shows_question.set(false);
    };
    let offer = move |kind: Kind| {
        let Template { action, label, .. } = kinds::template(kind);
        button(action, label).does(move || {
            wanted.set_value(kind);
            if untrack(|| draft.is_changed()) {
                shows_question.set(true)
            } else {
                replace()
            }
        })
    };
    let question = move || {
        view! {
            {help("The paper's study would take the place of what you have written.")}
            <footer>
                {button("keep-text", "Keep my text")
                    .primary()
                    .does(move || shows_question.set(false))}
                {button("confirm", "Replace it").class("button danger").does(replace)}
            </footer>
        }
        .into_any()
    };
    view! {
        {Kind::ALL.map(offer)}
        {dialog(shows_question, "Replace your text?", question)}
    }
    .into_any()
}

/// The editor of a study file. `name` is the study's name, or empty for a new study.
fn editor(studio: Studio, draft: Draft, name: String) -> AnyView {
    let text = draft.text;
    let is_new = name.is_empty();
    let refusal = RwSignal::new(None);
    Effect::watch(
        move || (text.track(), draft.original.track()),
        move |_, _, _| refusal.set(None),
        false,
    );
    let parsed = Memo::new(move |_| Definition::read(&text.read()));
    let is_same_study =
        Memo::new(move |_| parsed.read().as_ref().is_ok_and(|study| study.name == name));
    let is_saving = RwSignal::new(false);
    let save = move || {
        if std::mem::replace(&mut *is_saving.write(), true) {
            return;
        }
        let revises = draft
            .original
            .read_untracked()
            .revision
            .filter(|_| is_same_study.get_untracked());
        wasm_bindgen_futures::spawn_local(async move {
            refusal.try_set(save(studio, draft, revises).await.err());
            is_saving.try_set(false);
        });
    };
    let replaced = RwSignal::new(None::<String>);
    let open = move |file: web_sys::File| {
        studio.attempt(async move {
            let opened = files::text(&file).await?;
            if !text.is_disposed() {
                replaced.set(untrack(|| draft.is_changed().then(|| text.get())));
                text.set(opened);
            }
            Ok(())
        })
    };
    let bring_back = move |earlier: String| {
        button("bring-back", "Bring back the text that the file replaced").does(move || {
            text.set(earlier.clone());
            replaced.set(None);
        })
    };
    files::on_drop(move |mut dropped| open(dropped.remove(0)));
    listen(
        &window(),
        "keydown",
        move |event: &web_sys::KeyboardEvent| {
            if (event.ctrl_key() || event.meta_key())
                && event.key() == "s"
                && parsed.read_untracked().is_ok()
            {
                event.prevent_default();
                save();
            }
        },
    );

    // While the file has an error, the preview keeps showing what it last described.
    let last_valid = Memo::new(move |before: Option<&Option<Definition>>| {
        parsed.get().ok().or_else(|| before?.clone())
    });
    let outline = move || {
        let study = parsed.get().ok()?;
        let mut conditions = study.own.get().stimulus_names();
        if conditions.is_empty() {
            conditions = study.conditions();
        }
        Some(help(format!(
            "No errors. {}: {}.",
            counted(conditions.len(), "condition", "conditions"),
            conditions.join(", ")
        )))
    };
    let label = move || {
        if is_new {
            "Create the study"
        } else if is_same_study.get() || parsed.read().is_err() {
            "Save"
        } else {
            "Save as a new study"
        }
    };
    view! {
        <div class="buttons exports leading">
            {is_new.then(|| presets(draft))}
            {files::picker(
                "study",
                "Open a study file",
                ".toml,.txt",
                false,
                move |mut picked| open(picked.remove(0)),
            )}
            {button("download", "Download")
                .does(move || dom::download("study.toml", text.read_untracked().as_bytes()))}
            {changing(move || replaced.get().map(bring_back).into_any())}
        </div>
        <div class="columns study-form">
            {form::view(Form::new(text, parsed))}
            <div class="stack beside">
                {preview::view(last_valid)} {source::view(text, parsed, is_saving)}
            </div>
        </div>
        <div class="heading sticky">
            <div>
                {fault(
                    Signal::derive(move || {
                        parsed
                            .get()
                            .err()
                            .map(|cause| sentence(&cause.to_string()))
                            .or(refusal.get())
                    }),
                )} {outline}
            </div>
            {changing(move || {
                button("save-study", label())
                    .primary()
                    .disabled(move || parsed.read().is_err() || !(is_new || draft.is_changed()))
                    .does(save)
            })}
        </div>
    }
    .into_any()
}

pub fn new_study(studio: Studio) -> AnyView {
    view! {
        <div class="heading">
            <h1>{studio.link(String::new(), "", "Studies".into_any())} " / New study"</h1>
        </div>
        {editor(
            studio,
            Draft::new(
                "",
                Original {
                    text: kinds::template(kinds::FIRST_OFFERED).file(),
                    revision: None,
                },
            ),
            String::new(),
        )}
    }
    .into_any()
}

/// The Design view, in which an existing study's file is edited.
pub fn revise(study: Study) -> AnyView {
    let stored = study.part(|detail| Original {
        text: detail.file.clone(),
        revision: Some(detail.revision),
    });
    let draft = Draft::new(&study.name(), stored.get_untracked());
    // Whether someone else has saved a revision since this draft began.
    let is_overtaken = Memo::new(move |_| draft.original.read().revision != stored.read().revision);
    Effect::new(move || {
        let stored = stored.get();
        if !untrack(|| draft.is_changed()) || *draft.text.read_untracked() == stored.text {
            draft.begin_from(stored);
        }
    });
    let conflict = move || {
        view! {
            <div class="stack" data-conflict>
                {caution(
                    "Someone has saved another revision since you began. Your text is below, \
                     unsaved."
                        .into(),
                )}
                <details>
                    <summary>"Their revision"</summary>
                    <pre>{move || stored.get().text}</pre>
                </details>
                <div class="buttons exports leading">
                    {button("keep-mine", "Go on with my text")
                        .does(move || draft.original.set(stored.get_untracked()))}
                    {button("take-theirs", "Drop my text, and take theirs")
                        .does(move || draft.begin_from(stored.get_untracked()))}
                </div>
            </div>
        }
    };
    (
        changing(move || is_overtaken.get().then(conflict).into_any()),
        editor(study.studio, draft, study.name()),
    )
        .into_any()
}
