//! One design on its screen, with the prediction on top.

use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_project::Side;
use tapsight_project::screen::EDITOR_PX;
use tapsight_stimuli::changing;
use tapsight_stimuli::editor::SynthesizedEditor;
use tapsight_stimuli::recorder::Pixels;

use super::live::Live;
use super::page::Page;
use super::{arrange, picture};
use crate::ui::screen::Frame;

fn editor(page: Page, side: Side, live: Live) -> AnyView {
    let designs = page.designs;
    let frame = Frame::new(Signal::stored(EDITOR_PX));
    let log = live.log();
    let theme = designs.part(side, |design| design.theme);
    let layout = designs.part(side, |design| design.layout.clone());
    let draft_side = Memo::new(move |_| match designs.are_two.get() {
        true => side,
        false => page.studio.kept_side.get(),
    });
    // Each new arrangement begins a new task. The text that was typed is kept.
    let surface = move || {
        let layout = layout.get();
        live.begin(
            serde_json::to_string(&layout).unwrap_or_default(),
            EDITOR_PX,
        );
        let slot = draft_side.get() as usize;
        untrack(|| {
            let draft = page.studio.drafts.read_value()[slot].clone();
            let keep_draft =
                Callback::new(move |draft| page.change_drafts(|drafts| drafts[slot] = draft));
            view! {
                <SynthesizedEditor
                    layout=layout
                    theme=theme
                    size=EDITOR_PX
                    pixels=Pixels::Own
                    log=log
                    draft=draft
                    on_draft=keep_draft
                />
            }
            .into_any()
        })
    };
    let scaled = view! {
        <div class="surface" inert=move || page.mode.get() != Mode::Online>
            {changing(surface)}
        </div>
    };
    let above = (
        page.prediction_layers(side, frame),
        arrange::overlay(page, side, frame),
    );
    frame.view(scaled.into_any(), above.into_any())
}

pub(super) fn pane(page: Page, side: Side) -> AnyView {
    let designs = page.designs;
    let live = Live::new(page, side);
    let shows_picture = designs.part(side, |design| design.shows_picture);
    let has_picture = designs.part(side, |design| design.shown_picture().is_some());
    let design = move || match (shows_picture.get(), has_picture.get()) {
        (false, _) => untrack(|| editor(page, side, live)),
        (true, true) => untrack(|| picture::stage::view(page, side, live)),
        (true, false) => picture::open::invitation(page, side),
    };
    let remark = move || match (page.is_unused(side), page.outcome(side).has_image.get()) {
        (false, _) => "",
        (true, true) => ": not used yet, so this is its first glance",
        (true, false) => ": not used yet, so this is its layout",
    };
    view! {
        <section
            class="pane"
            class:chosen=move || designs.side() == side
            class:arranging=move || page.mode.get() == Mode::Layout
            data-design=side.name()
            on:pointerdown=move |_| designs.choose(side)
            on:focusin=move |_| designs.choose(side)
        >
            <h2>{format!("Design {side}")} {remark}</h2>
            {changing(design)}
        </section>
    }
    .into_any()
}
