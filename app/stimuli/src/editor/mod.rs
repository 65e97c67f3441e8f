//! A working editor on a synthesized layout (Xu et al., Figure 5).

mod caret;
mod dialog;
mod draft;
mod dropdown;
mod fields;
mod panels;
mod pictures;
pub mod recorder;
mod rich_text;
mod toolbar;
pub mod wording;

use std::collections::BTreeMap;

use leptos::html::Div;
use leptos::prelude::*;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::recording::Group;
use tapsight_study::event::Event;
use tapsight_study::layout::{Application, Layout, MIN_SCREEN_PX, Theme};
use web_sys::HtmlElement;

use self::dialog::Dialog;
pub use self::draft::Draft;
use self::recorder::Watched;
use self::rich_text::RichText;
use self::wording::Wording;
use crate::{Log, changing, dom, icon};

/// Which pixels the log's positions are in.
#[derive(Clone, Copy, PartialEq)]
pub enum Pixels {
    /// The viewport's, where a person's eyes meet them.
    Viewport,
    /// Those of the screen that the editor stands for, however small it is shown.
    Own,
}

/// What the parts of one editor share.
#[derive(Clone, Copy)]
struct Editor {
    application: Application,
    wording: &'static Wording,
    log: Log,
    root: NodeRef<Div>,
    text: RichText,
    dialog: RwSignal<Option<Dialog>>,
    /// The name of the drop-down that is open.
    dropdown: RwSignal<Option<&'static str>>,
    /// By name: the stars, the settings, the switches and a review's photo. One that is absent is
    /// 0.
    choices: RwSignal<BTreeMap<String, usize>>,
    /// The characters in the main text.
    length: RwSignal<usize>,
}

impl Editor {
    fn act(self, cause: &web_sys::Event, name: impl Into<String>) {
        self.log.of(cause, Event::Action { name: name.into() });
    }

    fn chosen(self, name: &str) -> usize {
        self.choices.read().get(name).copied().unwrap_or(0)
    }

    fn choose(self, name: &str, number: usize) {
        self.choices.write().insert(name.into(), number);
    }

    fn count_characters(self) {
        let Some(element) = self.text.element.get_untracked() else {
            return;
        };
        // Each line after the first is an element of its own.
        let lines = dom::select_all(&element, ":scope > div, li");
        let breaks = lines
            .iter()
            .filter(|line| line.previous_sibling().is_some())
            .count();
        self.length
            .set(element.text_content().unwrap_or_default().chars().count() + breaks);
    }

    fn is_too_long(self) -> bool {
        self.wording
            .limit
            .is_some_and(|limit| self.length.get() > limit)
    }

    fn fields(self) -> Vec<(String, HtmlElement)> {
        let fields = self
            .root
            .get_untracked()
            .map(|root| dom::select_all(&root, "[data-field]"))
            .unwrap_or_default();
        fields
            .into_iter()
            .filter_map(|field| Some((field.get_attribute("data-field")?, field)))
            .collect()
    }
}

/// The style that puts an element at `area`.
pub fn placed(area: ScreenBox) -> String {
    format!(
        "left: {}px; top: {}px; width: {}px; height: {}px",
        area.x, area.y, area.width, area.height
    )
}

/// Fills a screen of `size`. Below the least size that layouts need, it is drawn larger and scaled
/// down.
#[component]
pub fn SynthesizedEditor(
    layout: Layout,
    #[prop(into)] theme: Signal<Theme>,
    #[prop(into)] size: Signal<[f32; 2]>,
    pixels: Pixels,
    log: Log,
    /// Logs keys and the final text in place of masking them.
    #[prop(optional)]
    keep_text: bool,
    /// What was written before the page was loaded again.
    #[prop(optional)]
    draft: Draft,
    /// Gets the draft soon after each change.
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
            Watched {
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
            log.of(
                &event,
                Event::Text {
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
        log.of(&event, Event::Continue);
    };

    let group = move |(index, (group, _)): (usize, (Group, ScreenBox))| {
        let area = move || arrangement.read().groups[index].1;
        let (name, inside) = match group {
            Group::Title => ("Heading", fields::title(editor)),
            Group::Content => ("Text", fields::content(editor)),
            Group::Formatting => ("Formatting", toolbar::toolbar(editor)),
            Group::Settings => ("Settings", panels::settings(editor)),
            Group::Finish => ("Finish", panels::finish(editor, finish)),
            Group::Profile => ("Profile", panels::profile(editor)),
            _ => ("Picture", panels::image(editor)),
        };
        // Its drop-downs open towards the middle of the screen.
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
                aria-label=name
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
                    <strong>{editor.wording.product}</strong>
                    <span class="app-page">{editor.wording.page}</span>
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
