//! The controls beside the attention preview.

use std::rc::Rc;

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_project::Side;
use tapsight_stimuli::changing;
use tapsight_stimuli::editor::wording;
use tapsight_synthesis::layout::{Application, Layout, Theme};

use super::boxes;
use super::page::{Page, new_task};
use crate::models::picker::picker;
use crate::ui::controls::{button, choice, help, labelled, segmented, select};
use crate::ui::{capitalised, files};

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
        let draft = page.studio.drafts.read_value()[kept].clone();
        page.studio.drafts.set_value([draft.clone(), draft]);
        page.studio.kept_side.set(Side::A);
        page.mode.set(Mode::Layout);
    };
    let on_keep = move |side: Side| page.studio.kept_side.set(side);
    let methods = [(Method::Mixture, "Default"), (Method::Paper, "The paper's")];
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
                        untrack(|| boxes::list(page))
                    } else {
                        untrack(|| editor(page))
                    }
                })}
            </fieldset>
            <div class="side-group">
                {choice(
                    "Method",
                    methods,
                    move || page.method.get(),
                    move |method| page.method.set(method),
                )} {picker(page.studio, page.model())}
                <label class="control">
                    "Heatmap opacity"
                    <input type="range" min="0" max="100" bind:value=page.opacity />
                </label>
            </div>
            {files::picker(
                "recording",
                "Predict a recording",
                ".json",
                false,
                move |mut picked| page.opened.set(picked.pop()),
            )}
        </aside>
    }
    .into_any()
}
