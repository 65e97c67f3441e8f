//! The form for making a study. Every change goes straight into the text of the study's file.

mod controls;
pub mod parts;
mod questions;
mod sections;
pub mod state;

use icondata_lu as lu;
use leptos::html::Details;
use leptos::prelude::*;
use tapsight_study::phrases::{Phrase, Phrases, Section as PhraseSection};
use tapsight_study::session::document::{Change, Value};

use self::parts::{Part, offered_entry};
use self::sections::Section;
use self::state::Form;
use crate::dashboard::kinds;
use crate::ui::controls::{button, caution, fault, help};

/// The list of phrases shows this many characters of each.
const PHRASE_CHARACTERS: usize = 60;

fn entry(form: Form, list: &'static str, index: usize, title: String) -> AnyView {
    let up = button("move-up", format!("Move up: {title}"))
        .icon(lu::LuArrowUp)
        .class("button bare");
    let remove = button("remove", format!("Remove: {title}"))
        .icon(lu::LuTrash2)
        .class("button bare");
    // Some errors, such as an editor's missing part, belong to no single field.
    let path = format!("{list}.{index}");
    let error = Signal::derive(move || {
        form.fault(&path)
            .filter(|_| form.faulty_path().as_ref() == Some(&path))
    });
    view! {
        <div class="entry wide" data-entry=format!("{list}.{index}")>
            <h3>{title}</h3>
            {(index > 0).then(|| up.does(move || form.change(Change::MoveUp(list, index))))}
            {remove.does(move || form.change(Change::Remove(list, index)))}
            {fault(error)}
        </div>
    }
    .into_any()
}

fn add(form: Form, list: &'static str, offers: Vec<(&'static str, String)>) -> AnyView {
    let offer = |(label, toml): (&'static str, String)| {
        let add = move || form.change(Change::Add(list, offered_entry(&toml)));
        view! { <span data-offer=label>{button("add", label).icon(lu::LuPlus).does(add)}</span> }
    };
    let error = Signal::derive(move || {
        form.fault(list)
            .filter(|_| form.faulty_path().as_deref() == Some(list))
    });
    view! {
        <div class="buttons offers wide" role="group" aria-label="Add" data-add=list>
            {offers.into_iter().map(offer).collect_view()}
            {fault(error)}
        </div>
    }
    .into_any()
}

fn add_phrase(form: Form) -> AnyView {
    let language = Memo::new(move |_| {
        form.value("language")
            .as_ref()
            .and_then(Value::as_str)
            .unwrap_or("en")
            .to_string()
    });
    let own_section =
        Memo::new(move |_| Some(form.settings.read().as_ref()?.kind.profile().phrases));
    let options = move || {
        let language = language.get();
        let is_shown = |phrase: &Phrase| {
            [
                Some(PhraseSection::Page),
                Some(PhraseSection::Server),
                own_section.get(),
            ]
            .contains(&Some(phrase.section()))
        };
        let option = |phrase: Phrase| {
            let start = String::from_iter(
                Phrases::of_language(&language)
                    .get(phrase)
                    .chars()
                    .take(PHRASE_CHARACTERS),
            );
            view! { <option value=phrase.name()>{start}</option> }
        };
        Phrase::ALL
            .into_iter()
            .filter(is_shown)
            .map(option)
            .collect_view()
    };
    let reword = move |event: web_sys::Event| {
        let path = format!("texts.{}", event_target_value(&event));
        if let Ok(phrase) = event_target_value(&event).parse::<Phrase>()
            && untrack(|| form.value(&path)).is_none()
        {
            form.set(
                &path,
                Some(
                    Phrases::of_language(&language.get_untracked())
                        .get(phrase)
                        .into(),
                ),
            );
        }
    };
    view! {
        <label class="control wide">
            "Reword a phrase" <select name="phrase" on:change=reword>
                <option value="">"Choose one"</option>
                {options}
            </select>
        </label>
    }
    .into_any()
}

fn part(form: Form, part: Part) -> AnyView {
    match part {
        Part::Field(field) => controls::view(form, field),
        Part::Entry { list, index, title } => entry(form, list, index, title),
        Part::Add { list, offers } => add(form, list, offers),
        Part::Own(path) => kinds::own_control(form, path),
        Part::AddPhrase => add_phrase(form),
        Part::Note(text) => view! { <div class="wide">{help(text)}</div> }.into_any(),
    }
}

fn section(form: Form, section: Section) -> AnyView {
    let parts = Memo::new(move |_| {
        form.settings
            .read()
            .as_ref()
            .map(section.parts)
            .unwrap_or_default()
    });
    let count = move || {
        let entries = parts
            .read()
            .iter()
            .filter(|part| matches!(part, Part::Entry { .. }))
            .count();
        (entries > 0 && section.name.ends_with("questions"))
            .then(|| view! { <span class="tag muted">{entries}</span> })
    };
    // A folded section must not hide the reason why the study cannot be saved.
    let details = NodeRef::<Details>::new();
    Effect::new(move || {
        let has_fault =
            |part: &Part| matches!(part, Part::Field(field) if form.fault(&field.path).is_some());
        if let Some(details) = details.get().filter(|_| parts.read().iter().any(has_fault)) {
            details.set_open(true);
        }
    });
    view! {
        <details class="panel" data-section=section.name open=section.is_open node_ref=details>
            <summary>{section.title} " " {count}</summary>
            <div class="settings-grid">
                // A part that stays keeps its element, and so the focus.
                <For each=move || parts.get() key=Part::clone children=move |own| part(form, own) />
            </div>
        </details>
    }
    .into_any()
}

pub fn view(form: Form) -> AnyView {
    let unreadable = move || {
        (!form.is_readable.get())
            .then(|| caution("The form works again once the error in the file is mended.".into()))
    };
    view! {
        <fieldset class="stack" data-form disabled=move || !form.is_readable.get()>
            {unreadable}
            {sections::all().map(|own| section(form, own))}
        </fieldset>
    }
    .into_any()
}
