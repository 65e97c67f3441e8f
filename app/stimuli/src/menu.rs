//! One trial of the menu study (Li et al., Figure 4).

use gloo::events::{EventListener, EventListenerOptions};
use leptos::html::{Button, Div};
use leptos::prelude::*;
use tapsight_data::menu::Menu;
use tapsight_study::kinds::menu::event::MenuEvent;
use tapsight_study::kinds::menu::plan::{PlannedMenu, Trial};
use tapsight_study::phrases::Phrase;
use tapsight_study::session::pointer::Hit;
use tapsight_study::session::reaction::Phase;
use web_sys::{Element, HtmlElement, MouseEvent, PointerEvent};

use crate::cards::{nothing, styled};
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

/// The control that an element is part of.
pub fn hit_of(element: Element) -> Option<Hit> {
    let name = element
        .closest("[data-hit]")
        .ok()??
        .get_attribute("data-hit")?;
    Some(match name.as_bytes() {
        b"start" => Hit::Start,
        b"give-up" => Hit::GiveUp,
        [b'>', ..] => Hit::Level(name[1..].parse().ok()),
        _ => Hit::Item(name.parse().ok()?),
    })
}

/// The `data-hit` of a control that leads to a level.
fn level_hit(parent: Option<usize>) -> String {
    parent.map_or(">".into(), |parent| format!(">{parent}"))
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

fn control(class: &'static str, role: &'static str, hit: String, label: String) -> AnyView {
    let button = NodeRef::<Button>::new();
    button.on_load(|button| fit(&button));
    // The arrow keys move among the items, and Tab reaches the other controls.
    let tab_index = if role == "button" { "0" } else { "-1" };
    view! {
        <button class=class role=role tabindex=tab_index dir="auto" data-hit=hit node_ref=button>
            {label}
        </button>
    }
    .into_any()
}

/// Draws the level that `parent` opens, to be placed in an element of the class `menu`.
pub fn rows(menu: &Menu, parent: Option<usize>) -> AnyView {
    let mut rows = Vec::new();
    for index in menu.children(parent) {
        let item = &menu.items[index];
        let mut class = if item.starts_group {
            "menu-item starts-group"
        } else {
            "menu-item"
        };
        if !item.heading.is_empty() {
            rows.push(styled("menu-heading", item.heading.clone()));
            class = "menu-item";
        }
        let hit = if menu.is_parent(index) {
            level_hit(Some(index))
        } else {
            index.to_string()
        };
        rows.push(control(class, "menuitem", hit, item.label.clone()));
    }
    rows.into_any()
}

/// The controls below a level: Back, the name of the level, and in a tree test a way to give up.
pub fn bar(menu: &Menu, parent: Option<usize>, may_give_up: bool) -> AnyView {
    let mut parts = Vec::new();
    if let Some(parent) = parent {
        parts.push(control(
            "menu-back",
            "button",
            level_hit(menu.parent_of(parent)),
            phrase(Phrase::MenuBack),
        ));
        parts.push(styled("menu-place", menu.items[parent].label.clone()));
    }
    if may_give_up {
        parts.push(control(
            "menu-give-up",
            "button",
            "give-up".into(),
            phrase(Phrase::GiveUp),
        ));
    }
    if parts.is_empty() {
        nothing()
    } else {
        view! { <div class="menu-bar">{parts}</div> }.into_any()
    }
}

/// The classes of the element that a trial is drawn in.
pub fn stage_class(planned: &PlannedMenu, start_on_top: bool) -> String {
    let mut class = String::from("stage");
    for (holds, name) in [
        (start_on_top, " start-on-top"),
        (planned.scrolls, " long-menu"),
        (!planned.tasks.is_empty(), " tree-test"),
    ] {
        if holds {
            class += name;
        }
    }
    class
}

/// Keeps a touch from turning into a click on whatever has appeared under the finger since.
fn prevent_click(touch_start: &web_sys::Event) {
    let prevent = |event: &web_sys::Event| event.prevent_default();
    match dom::closest(touch_start, ".long-menu .menu-item") {
        // Preventing the start would also prevent scrolling.
        Some(item) => EventListener::new_with_options(
            &item,
            "touchend",
            EventListenerOptions::enable_prevent_default(),
            prevent,
        )
        .forget(),
        None => prevent(touch_start),
    }
}

/// One trial: a prompt with a Start button, and then the menu. The component only reports input to
/// `log`. The state machine decides what each input means, and sets `phase`. `children` are shown
/// with the prompt.
#[component]
pub fn MenuTrial(
    planned: PlannedMenu,
    trial: Trial,
    row_height_px: f32,
    start_on_top: bool,
    #[prop(into)] phase: Signal<Phase>,
    log: EventSink,
    children: ChildrenFn,
) -> impl IntoView {
    let stage = NodeRef::<Div>::new();
    let class = stage_class(&planned, start_on_top);
    let planned = StoredValue::new(planned);
    let label = move || planned.read_value().goal(trial.target, trial.task);
    // None until the menu is open, and then the item whose level shows.
    let level = Memo::new(move |_| match phase.get() {
        Phase::Prompt | Phase::Revealing { .. } => None,
        Phase::Open => Some(None),
        Phase::InLevel { parent, .. } => Some(parent),
    });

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
        let menu = &planned.read_value().menu;
        let shown = level.get_untracked();
        let items_match = dom::select_all(&stage, ITEMS)
            .iter()
            .zip(menu.children(shown.flatten()))
            .all(|(row, item)| shows(row, &menu.items[item].label));
        label_changed = !(items_match
            && dom::select(&stage, "[data-target]").is_none_or(|name| shows(&name, &label())));
        if shown.is_some() && dom::select_all(&stage, LABELS).iter().any(is_cut) {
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
    listen(&document(), "touchstart", |event: &web_sys::Event| {
        // On a page that is zoomed, any touch may begin the pinch that undoes it.
        if dom::closest(event, "[data-hit]").is_some()
            && dom::closest(event, "[data-pinched]").is_none()
        {
            prevent_click(event);
        }
    });

    Effect::new(move || {
        let Some(stage) = stage.get() else { return };
        match phase.get() {
            Phase::Revealing { started_ms }
            | Phase::InLevel {
                entered_ms: started_ms,
                ..
            } => dom::first_frame_from(started_ms, move |frame_ms| {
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

    let menu = move |parent: Option<usize>| {
        let list = NodeRef::<Div>::new();
        list.on_load(move |list| {
            dom::select(&list, ITEMS).into_iter().for_each(|item| {
                let visible_rows =
                    is_cut(&list).then(|| (list.client_height() as f32 / row_height_px) as usize);
                log.now(MenuEvent::MenuPlaced {
                    first_item: dom::area(&item),
                    visible_rows,
                })
            });
            let scrolled = list.clone();
            listen(&list, "scroll", move |event: &web_sys::Event| {
                log.caused_by(
                    event,
                    MenuEvent::MenuScrolled {
                        top_px: scrolled.scroll_top(),
                    },
                )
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
                aria-label=if trial.task.is_some() {
                    label()
                } else {
                    phrase_with(Phrase::FindLabel, &[("label", &label())])
                }
                tabindex="-1"
                node_ref=list
                on:keydown=arrows
            >
                {rows(&planned.read_value().menu, parent)}
            </div>
            {bar(&planned.read_value().menu, parent, trial.task.is_some())}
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
            class=class
            style=format!("--row: {row_height_px}px")
            node_ref=stage
            on:contextmenu=|event| event.prevent_default()
        >
            {changing(move || {
                level.get().map_or_else(|| prompt().into_any(), |parent| menu(parent).into_any())
            })}
        </div>
    }
}
