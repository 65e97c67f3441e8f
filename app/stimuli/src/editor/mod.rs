//! A working editor on a synthesized layout (Xu et al., Figure 5).

mod dialog;
mod draft;
mod dropdown;
mod fields;
mod panels;
mod pictures;
mod rich_text;
mod state;
mod toolbar;
pub mod wording;

use leptos::prelude::*;
use tapsight_data::group::{Group, GroupBox};
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::event::Event;
use tapsight_synthesis::layout::{Layout, MIN_SCREEN_PX, Theme};

pub use self::draft::Draft;
use self::rich_text::RichText;
use self::state::Editor;
use crate::dom::{self, placed};
use crate::phrases::phrase;
use crate::recorder::{self, Pixels, RecorderSettings};
use crate::{EventSink, changing, icon};

/// An editor that fills a screen of `size`. If that is less than the layouts need, the editor is
/// laid out at a larger size and then scaled down to fit.
#[component]
pub fn SynthesizedEditor(
    layout: Layout,
    #[prop(into)] theme: Signal<Theme>,
    #[prop(into)] size: Signal<[f32; 2]>,
    pixels: Pixels,
    log: EventSink,
    /// Whether to log the keys and the final text instead of masking them.
    #[prop(optional)]
    keep_text: bool,
    /// What was written before the page was loaded again.
    #[prop(optional)]
    draft: Draft,
    /// Called with the draft soon after each change.
    #[prop(optional)]
    on_draft: Option<Callback<Draft>>,
) -> impl IntoView {
    let editor = Editor {
        application: layout.application,
        wording: wording::of(layout.application),
        log,
        root: NodeRef::new(),
        text: RichText::new(),
        dialog: RwSignal::new(None),
        dropdown: RwSignal::new(None),
        choices: RwSignal::default(),
        length: RwSignal::new(0),
    };
    let scale = move || {
        size.get()
            .into_iter()
            .zip(MIN_SCREEN_PX)
            .map(|(px, least)| px / least)
            .fold(1.0, f32::min)
            .max(0.1)
    };
    let drawn_size = move || size.get().map(|px| (px / scale()).round());
    let arrangement = Memo::new(move |_| layout.arrange(drawn_size()));

    editor.root.on_load(move |root| {
        let moves = move || {
            editor.dialog.track();
            editor.dropdown.track();
        };
        recorder::start(
            &root,
            RecorderSettings {
                log,
                pixels,
                size,
                keep_text,
            },
            moves,
        );
        dom::listen(&document(), "selectionchange", move |_: &web_sys::Event| {
            editor.text.notice_selection()
        });
        draft::restore(editor, &draft);
        on_draft
            .into_iter()
            .for_each(|on_draft| draft::report_changes(editor, &root, on_draft));
    });
    let finish = move |event: web_sys::MouseEvent| {
        for (field, element) in editor.fields().into_iter().filter(|_| keep_text) {
            log.caused_by(
                &event,
                EditingEvent::Text {
                    field,
                    text: element
                        .inner_text()
                        .trim_end()
                        .chars()
                        .take(100_000)
                        .collect(),
                },
            );
        }
        log.caused_by(&event, Event::Continue);
    };

    let group = move |(index, GroupBox { group, .. }): (usize, GroupBox)| {
        let area = move || arrangement.read().groups[index].area;
        let (name, inside) = match group {
            Group::Title => (Phrase::EditorHeading, fields::title(editor)),
            Group::Content => (Phrase::EditorText, fields::content(editor)),
            Group::Formatting => (Phrase::EditorFormatting, toolbar::toolbar(editor)),
            Group::Settings => (Phrase::EditorSettings, panels::settings(editor)),
            Group::Finish => (Phrase::EditorFinish, panels::finish(editor, finish)),
            Group::Profile => (Phrase::EditorProfile, panels::profile(editor)),
            _ => (Phrase::EditorPicture, panels::image(editor)),
        };
        // A group in the lower half of the screen is marked, so that its drop-downs open upwards.
        let class = move || {
            if area().centre().y > drawn_size()[1] / 2.0 {
                "group low"
            } else {
                "group"
            }
        };
        view! {
            <section
                class=class
                data-group=group.name()
                aria-label=phrase(name)
                style=move || placed(area())
            >
                {inside}
            </section>
        }
    };
    let screen_style = move || {
        let [width, height] = drawn_size();
        format!(
            "width: {width}px; height: {height}px; transform: scale({})",
            scale()
        )
    };
    view! {
        <div
            class="editor"
            data-theme=move || theme.get().name()
            style=screen_style
            node_ref=editor.root
        >
            <div class="app-window" style=move || placed(arrangement.read().window)>
                <header class="app-bar">
                    <span class="app-mark">{icon(editor.wording.icon)}</span>
                    <strong>{phrase(editor.wording.product)}</strong>
                    <span class="app-page">{phrase(editor.wording.page)}</span>
                </header>
            </div>
            <div inert=move || {
                editor.dialog.get().is_some()
            }>
                {arrangement
                    .get_untracked()
                    .groups
                    .into_iter()
                    .enumerate()
                    .map(group)
                    .collect_view()}
            </div>
            {changing(move || {
                editor
                    .dialog
                    .get()
                    .map(|kind| {
                        view! {
                            <div
                                class="backdrop"
                                style=move || placed(arrangement.read().window)
                            ></div>
                            <section
                                class="group dialog"
                                data-group="G8"
                                role="dialog"
                                aria-modal="true"
                                aria-labelledby="dialog-title"
                                style=move || placed(arrangement.read().dialog)
                            >
                                {dialog::dialog(editor, kind)}
                            </section>
                        }
                    })
                    .into_any()
            })}
        </div>
    }
}
