//! The page on which a study is made or revised: its form, its preview and its file.

use std::collections::BTreeMap;

use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_stimuli::dom::{self, listen};
use tapsight_study::api::research::{StudyDetail, StudyFile};
use tapsight_study::kinds::Kind;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::image::Image;

use super::attachments::Attachments;
use super::draft::{Draft, Original};
use super::form::state::Form;
use super::template::Template;
use super::{form, opening, preview, source};
use crate::dashboard::client::encoded;
use crate::dashboard::kinds;
use crate::dashboard::study::Study;
use crate::route::Tab;
use crate::studio::Studio;
use crate::ui::controls::{button, caution, fault, help};
use crate::ui::dialog::dialog;
use crate::ui::{counted, sentence};

/// Saves the draft, and goes to its study's page.
async fn save(
    studio: Studio,
    draft: Draft,
    attachments: Attachments,
    request: StudyFile,
) -> Result<(), String> {
    let text = request.file.clone();
    let revises = request.revises;
    let pictures = untrack(|| {
        Definition::read_with(&text, &mut |name| attachments.image(name))
            .map(|study| attachments.used_by(&study))
    });
    let name = studio
        .client
        .add_study(request, pictures.unwrap_or_default())
        .await?;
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
    attachments.forget();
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

/// The buttons that start from a kind's template. They ask first if that would replace typed text.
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
            {help("The new study would take the place of what you have written.")}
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

/// The editor of a study file. `name` is the study's name, or empty for a new study, and `stored` has
/// the pictures that the server has for it.
fn editor(
    studio: Studio,
    draft: Draft,
    name: String,
    stored: Signal<BTreeMap<String, Image>>,
) -> AnyView {
    let text = draft.text;
    let attachments = Attachments::new(&name, stored, studio.notices);
    let pictures_from = StoredValue::new(Some(name.clone()));
    let is_new = name.is_empty();
    let refusal = RwSignal::new(None);
    Effect::watch(
        move || (text.track(), draft.original.track()),
        move |_, _, _| refusal.set(None),
        false,
    );
    let parsed = Memo::new(move |_| {
        Definition::read_with(&text.read(), &mut |name| attachments.image(name))
    });
    let form = Form::new(text, parsed, attachments);
    let has_news = move || {
        draft.is_changed()
            || parsed
                .read()
                .as_ref()
                .is_ok_and(|study| !attachments.used_by(study).is_empty())
    };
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
        let request = StudyFile {
            file: text.get_untracked(),
            revises,
            pictures_from: pictures_from.get_value(),
            ..StudyFile::default()
        };
        wasm_bindgen_futures::spawn_local(async move {
            refusal.try_set(save(studio, draft, attachments, request).await.err());
            is_saving.try_set(false);
        });
    };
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
            {is_new.then(|| presets(draft))} {opening::controls(studio, draft, form)}
            {button("download", "Download")
                .does(move || dom::download("study.toml", text.read_untracked().as_bytes()))}
        </div>
        <div class="columns study-form">
            {form::view(form)}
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
                    .disabled(move || parsed.read().is_err() || !(is_new || has_news()))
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
            Signal::stored(BTreeMap::new()),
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
        editor(
            study.studio,
            draft,
            study.name(),
            study.part(|detail| detail.images.clone()).into(),
        ),
    )
        .into_any()
}
