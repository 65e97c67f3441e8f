//! One trial of the menu study (Li et al., Figure 4).

use leptos::html::{Button, Div};
use leptos::prelude::*;
use tapsight_data::menu::{Item, Menu};
use tapsight_study::kinds::menu::event::MenuEvent;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::pointer::Hit;
use tapsight_study::session::reaction::Phase;
use web_sys::{Element, HtmlElement, MouseEvent, PointerEvent};

use crate::dom::{self, listen};
use crate::phrases::{phrase, phrase_with};
use crate::recorder::pointer;
use crate::{EventSink, changing};

const ITEMS: &str = "[role=menuitem]";
const LABELS: &str = "[role=menuitem], [data-target]";
const SMALLEST_TYPE_PX: usize = 8;

/// Whether a label's text overflows its box.
fn is_cut(label: &HtmlElement) -> bool {
    label.scroll_height() > label.client_height() + 1
}

/// Reduces a long label's font size until the whole label shows, on as many lines as its box has
/// room for.
fn fit(label: &HtmlElement) {
    // Parse only the whole pixels, since the code for parsing floats would add 10 KB to the page.
    let size = dom::style(label, "font-size");
    let mut size_px: usize = size
        .split(['.', 'p'])
        .next()
        .and_then(|digits| digits.parse().ok())
        .unwrap_or(0);
    while is_cut(label) && size_px > SMALLEST_TYPE_PX {
        size_px -= 1;
        label
            .style()
            .set_property("font-size", &format!("{size_px}px"))
            .ok();
    }
}

fn hit_of(element: Element) -> Option<Hit> {
    let name = element
        .closest("[data-hit]")
        .ok()??
        .get_attribute("data-hit")?;
    Some(name.parse().map_or(Hit::Start, Hit::Item))
}

/// Finds the control under a pointer from its position. The event's target cannot be used, since a
/// touch keeps the target on which it began.
fn hit_under(event: &PointerEvent) -> Option<Hit> {
    let at = pointer::position(event);
    document()
        .element_from_point(at.x, at.y)
        .filter(|_| event.button() == 0)
        .and_then(hit_of)
}

/// Draws a menu's items, to be placed in an element of the class `menu`.
pub fn rows(menu: Menu) -> AnyView {
    let item = |(
        index,
        Item {
            label,
            starts_group,
            ..
        },
    ): (usize, Item)| {
        let class = if starts_group {
            "menu-item starts-group"
        } else {
            "menu-item"
        };
        let row = NodeRef::<Button>::new();
        row.on_load(|row| fit(&row));
        view! {
            <button
                class=class
                role="menuitem"
                tabindex="-1"
                dir="auto"
                data-hit=index
                node_ref=row
            >
                {label}
            </button>
        }
    };
    menu.items
        .into_iter()
        .enumerate()
        .map(item)
        .collect_view()
        .into_any()
}

/// One trial: a prompt with a Start button, and then the menu. The component only reports input to
/// `log`. The state machine decides what each input means, and sets `phase`. `children` are shown
/// with the prompt.
#[component]
pub fn MenuTrial(
    menu: Menu,
    target: usize,
    row_height_px: f32,
    start_on_top: bool,
    #[prop(into)] phase: Signal<Phase>,
    log: EventSink,
    children: ChildrenFn,
) -> impl IntoView {
    let stage = NodeRef::<Div>::new();
    let planned = StoredValue::new(menu);
    let label = move || planned.read_value().items[target].label.clone();
    let is_open = Memo::new(move |_| phase.get() == Phase::Open);

    // At each press, check that the labels on the screen are still the planned ones and fit their
    // rows. A browser that translates the page changes them.
    let mut label_changed = false;
    listen(&window(), "pointerdown", move |event: &PointerEvent| {
        let Some(stage) = stage.get_untracked().filter(|_| !label_changed) else {
            return;
        };
        let shows = |element: &web_sys::HtmlElement, label: &String| {
            element.text_content().as_ref() == Some(label)
        };
        let items_match = dom::select_all(&stage, ITEMS)
            .iter()
            .zip(&planned.read_value().items)
            .all(|(row, item)| shows(row, &item.label));
        label_changed = !(items_match
            && dom::select(&stage, "[data-target]").is_none_or(|name| shows(&name, &label())));
        if is_open.get_untracked() && dom::select_all(&stage, LABELS).iter().any(is_cut) {
            log.caused_by(event, MenuEvent::LabelCut);
        }
        if label_changed {
            log.caused_by(event, MenuEvent::LabelChanged);
        }
    });
    pointer::record(&window(), log, |at| at, hit_under);
    // A click whose `detail` is 0 came from the keyboard or from assistive technology.
    listen(&window(), "click", move |event: &MouseEvent| {
        if let Some(on) = dom::closest(event, "[data-hit]")
            .and_then(hit_of)
            .filter(|_| event.detail() == 0)
        {
            log.caused_by(event, MenuEvent::Activate { on });
        }
    });
    // This keeps a touch from turning into a click on whatever has appeared under the finger since.
    listen(&document(), "touchstart", |event: &web_sys::Event| {
        // On a page that is zoomed, any touch may begin the pinch that undoes it.
        if dom::closest(event, "[data-hit]").is_some()
            && dom::closest(event, "[data-pinched]").is_none()
        {
            event.prevent_default();
        }
    });

    Effect::new(move || {
        let Some(stage) = stage.get() else { return };
        match phase.get() {
            Phase::Revealing { started_ms } => dom::first_frame_from(started_ms, move |frame_ms| {
                log.at(frame_ms, MenuEvent::MenuShown)
            }),
            Phase::Prompt => dom::select(&stage, "[data-action=start]")
                .into_iter()
                .for_each(|start| {
                    dom::select(&stage, "[data-target]").iter().for_each(fit);
                    log.now(MenuEvent::StartPlaced {
                        area: dom::area(&start),
                    });
                    dom::focus(Some(start));
                }),
            Phase::Open => {}
        }
    });

    let menu = move || {
        let list = NodeRef::<Div>::new();
        list.on_load(move |list| {
            dom::select(&list, ITEMS).into_iter().for_each(|item| {
                log.now(MenuEvent::MenuPlaced {
                    first_item: dom::area(&item),
                })
            });
            list.parent_element()
                .and_then(|stage| dom::select(&stage, "[data-target]"))
                .iter()
                .for_each(fit);
            dom::focus(Some(list));
        });
        let arrows = move |event| {
            list.get_untracked()
                .into_iter()
                .for_each(|list| dom::move_focus(&event, &dom::select_all(&list, ITEMS)))
        };
        view! {
            <p class="menu-goal" data-target dir="auto">
                {label()}
            </p>
            <div
                class="menu"
                role="menu"
                aria-label=phrase_with(Phrase::FindLabel, &[("label", &label())])
                tabindex="-1"
                node_ref=list
                on:keydown=arrows
            >
                {rows(planned.get_value())}
            </div>
        }
    };
    let prompt = move || {
        view! {
            <div class="prompt" id="prompt">
                <span>{phrase(Phrase::Find)}</span>
                <strong data-target dir="auto">
                    {label()}
                </strong>
            </div>
            <button class="start" data-action="start" data-hit="start" aria-describedby="prompt">
                {phrase(Phrase::Start)}
            </button>
            <div class="prompt-notes">{children()}</div>
        }
    };
    view! {
        <div
            class=if start_on_top { "stage start-on-top" } else { "stage" }
            style=format!("--row: {row_height_px}px")
            node_ref=stage
            on:contextmenu=|event| event.prevent_default()
        >
            {changing(move || if is_open.get() { menu().into_any() } else { prompt().into_any() })}
        </div>
    }
}
