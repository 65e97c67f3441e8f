//! The controls beside the attention preview.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_project::Side;
use tapsight_stimuli::changing;
use tapsight_stimuli::editor::wording;
use tapsight_synthesis::layout::{Application, Layout, Theme};

use super::page::{Opened, Page, new_task};
use super::picture;
use crate::models::picker::picker;
use crate::ui::controls::{button, choice, help, labelled, segmented, select};
use crate::ui::heatmap::Style;
use crate::ui::{capitalised, files};
use tapsight_data::model::Model;

fn editor(page: Page) -> AnyView {
    let designs = page.designs;
    let applications = Application::ALL
        .map(|application| {
            (
                application.to_string(),
                wording::of(application).name.to_string(),
            )
        })
        .into();
    let application =
        Signal::derive(move || designs.with_chosen(|design| design.layout.application.to_string()));
    let pick = move |name: String| {
        name.parse().into_iter().for_each(|application| {
            designs.edit_chosen(|design| design.layout = Layout::synthesize(application, 1))
        })
    };
    let shuffle = move || {
        designs.edit_chosen(|design| {
            let mut random_layouts = std::iter::repeat_with(|| {
                Layout::synthesize(
                    design.layout.application,
                    (js_sys::Math::random() * 1e12) as u64,
                )
            });
            design.layout = random_layouts
                .find(|layout| *layout != design.layout)
                .expect("the draws never end");
        })
    };
    let themes = Theme::ALL.map(|theme| (theme, capitalised(theme.name())));
    view! {
        {labelled(
            "Application",
            select("Application", "application", applications, application, pick),
        )}
        {choice(
            "Theme",
            themes,
            move || designs.with_chosen(|design| design.theme),
            move |theme| designs.edit_chosen(|design| design.theme = theme),
        )}
        <div class="buttons">
            {button("shuffle", "Shuffle").icon(lu::LuShuffle).does(shuffle)}
            {button("restart", "New task").icon(lu::LuRotateCw).does(move || new_task(page))}
        </div>
        {help("To move a group, drag its tag, or focus the tag and press an arrow key.")}
    }
    .into_any()
}

pub(super) fn controls(page: Page) -> AnyView {
    let designs = page.designs;
    let shows_picture = Memo::new(move |_| designs.with_chosen(|design| design.shows_picture));
    let sources = [("editor", "An editor"), ("screenshot", "Your screenshot")]
        .map(|(name, label)| (name.into(), label.into()))
        .into();
    let choose_source = move |index| {
        designs.edit_chosen(|design| design.shows_picture = index == 1);
        if index == 1 {
            page.mode.set(Mode::Layout);
        }
    };
    // When a design is copied for a comparison, the text in its editor is copied too.
    let on_compare = move || {
        let kept = page.studio.kept_side.get_untracked() as usize;
        page.change_drafts(|drafts| drafts[1 - kept] = drafts[kept].clone());
        page.studio.kept_side.set(Side::A);
        page.mode.set(Mode::Layout);
    };
    let on_keep = move |side: Side| page.studio.kept_side.set(side);
    let methods = [(Method::Mixture, "Default"), (Method::Paper, "The paper's")];
    let model = page.model();
    let has_methods = Memo::new(move |_| model.get() != Model::Picture);
    let method = move || {
        choice(
            "Method",
            methods,
            move || page.method.get(),
            move |method| page.method.set(method),
        )
    };
    let styles = [(Style::Heatmap, "Heatmap"), (Style::Fog, "Fog")];
    let style = page.appearance.style;
    let open_recording = move |mut pictures: Vec<web_sys::File>| {
        let is_recording = |file: &web_sys::File| file.name().to_lowercase().ends_with(".json");
        let recording = pictures.remove(pictures.iter().position(is_recording).unwrap_or(0));
        page.opened.set(Some(Opened {
            recording,
            pictures,
        }))
    };
    view! {
        <aside class="side">
            <fieldset class="side-group" disabled=move || page.opened.read().is_some()>
                {designs.switch(on_compare, on_keep)}
                {segmented(
                    "Design",
                    sources,
                    Signal::derive(move || shows_picture.get().into()),
                    Rc::new(choose_source),
                )}
                {changing(move || {
                    if shows_picture.get() {
                        untrack(|| picture::controls::view(page))
                    } else {
                        untrack(|| editor(page))
                    }
                })}
            </fieldset>
            <div class="side-group">
                {choice("Show as", styles, move || style.get(), move |chosen| style.set(chosen))}
                <label class="control">
                    "Opacity"
                    <input type="range" min="0" max="100" bind:value=page.appearance.slider />
                </label>
            </div>
            <div class="side-group">
                {changing(move || has_methods.get().then(method).into_any())}
                {picker(page.studio, model.into())}
            </div>
            {files::picker(
                "recording",
                "Predict a recording",
                ".json,image/*",
                true,
                open_recording,
            )}
        </aside>
    }
    .into_any()
}
