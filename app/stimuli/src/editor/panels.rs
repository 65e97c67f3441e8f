//! The settings (group G4), the finish button (G5), the profile (G6) and the image (G7).

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::group::Group;
use tapsight_study::phrases::Phrase;
use web_sys::MouseEvent;

use super::dropdown::dropdown;
use super::fields::{self, tool};
use super::pictures;
use super::state::{self, Dialog, Editor};
use crate::icon;
use crate::phrases::phrase;

/// The name of the choice that holds the photo attached to a review. Photos count from 1, and 0
/// means none.
pub(super) const ATTACHED_PHOTO: &str = "photo";

/// For an on/off button, returns a function that gives its ARIA state, and its click handler.
fn toggle(editor: Editor, name: &'static str) -> (impl Fn() -> String + Copy, impl Fn(MouseEvent)) {
    let is_on = move || editor.chosen(name) == 1;
    let flip = move |event: MouseEvent| {
        editor.act(&event, name.to_lowercase());
        editor.choose(name, usize::from(!untrack(is_on)));
    };
    (move || is_on().to_string(), flip)
}

pub(super) fn settings(editor: Editor) -> AnyView {
    let Some(settings) = &editor.wording.settings else {
        return ().into_any();
    };
    let chosen = Signal::derive(move || {
        editor
            .chosen(settings.label.english())
            .min(settings.choices.len() - 1)
    });
    let face = view! {
        {icon(settings.icon)}
        <span>{move || phrase(settings.choices[chosen.get()])}</span>
    }
    .into_any();
    let options = settings
        .choices
        .iter()
        .map(|&choice| (choice, String::new()))
        .collect();
    let second = match settings.second {
        (picture, (label, None)) => {
            let (checked, flip) = toggle(editor, label.english());
            view! {
                <button class="switch" role="switch" aria-checked=checked on:click=flip>
                    {icon(picture)}
                    <span>{phrase(label)}</span>
                </button>
            }
            .into_any()
        }
        (picture, line) => fields::line(icon(picture), line),
    };
    view! {
        <div class="settings">
            <span class="caption">{phrase(settings.label)}</span>
            {dropdown(
                editor,
                settings.label,
                face,
                options,
                chosen,
                Callback::new(move |index| editor.choose(settings.label.english(), index)),
            )}
            {second}
        </div>
    }
    .into_any()
}

pub(super) fn finish(editor: Editor, finish: impl Fn(MouseEvent) + 'static) -> AnyView {
    let clear = Callback::new(move |event: MouseEvent| {
        editor.act(&event, "clear");
        editor.text.resume();
        editor.text.run("selectAll", "");
        editor.text.run("delete", "");
    });
    view! {
        <div class="finish">
            <button
                class="main"
                data-action="finish"
                disabled=move || editor.is_too_long()
                on:click=finish
            >
                {icon(lu::LuSend)}
                {phrase(editor.wording.finish)}
            </button>
            {tool(Phrase::EditorClear, lu::LuTrash2, Signal::stored(None), clear)}
        </div>
    }
    .into_any()
}

pub(super) fn profile(editor: Editor) -> AnyView {
    view! {
        <div class="profile">
            <span class="avatar">{icon(lu::LuUserRound)}</span>
            <div>
                <strong>{phrase(Phrase::EditorYou)}</strong>
                <span class="quiet">{editor.wording.profile.map(phrase)}</span>
            </div>
        </div>
    }
    .into_any()
}

pub(super) fn picture((description, svg): (Phrase, &'static str), class: &'static str) -> AnyView {
    view! { <img class=class alt=phrase(description) src=pictures::address(svg) draggable="false" /> }
        .into_any()
}

/// A product to which the reviewer can add a photo, or a friend's photo to like.
pub(super) fn image(editor: Editor) -> AnyView {
    if editor.application.has(Group::Window) {
        return view! {
            {picture(pictures::PRODUCT, "picture")}
            {move || {
                pictures::PHOTOS
                    .get(editor.chosen(ATTACHED_PHOTO).checked_sub(1)?)
                    .map(|&photo| picture(photo, "attached"))
            }}
            <button class="pill" on:click=move |event| state::open(editor, &event, Dialog::Attach)>
                {icon(lu::LuImagePlus)}
                {phrase(Phrase::EditorAddPhoto)}
            </button>
        }
        .into_any();
    }
    let (pressed, flip) = toggle(editor, Phrase::EditorLike.english());
    view! {
        {picture(pictures::PHOTOS[0], "picture")}
        <button class="pill like" aria-pressed=pressed on:click=flip>
            {icon(lu::LuHeart)}
            {phrase(Phrase::EditorLike)}
        </button>
    }
    .into_any()
}
