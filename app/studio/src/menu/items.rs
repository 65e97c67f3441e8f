//! Each item with its uses and its times, in rows that can be reordered, nested, grouped and pinned.

use icondata_lu as lu;
use leptos::html::Tbody;
use leptos::prelude::*;
use tapsight_data::menu::{Item, MAX_USES, Menu};
use tapsight_project::Side;
use tapsight_project::menu::{MenuDesign, Nudge, keys};
use tapsight_stimuli::{dom, icon};
use web_sys::{KeyboardEvent, PointerEvent};

use super::page::{BLOCKS, Outcome, Page};
use crate::ui::controls::help;
use crate::ui::drag::{self, Drag};
use crate::ui::seconds;

/// What a row shows of its item.
#[derive(Clone, Default, PartialEq)]
struct Shown {
    item: Item,
    key: String,
    is_parent: bool,
    /// Whether the item is the first of its level.
    is_first: bool,
    is_pinned: bool,
}

fn shown_items(design: &MenuDesign, menu: &Menu) -> Vec<Shown> {
    let shown = |(index, key): (usize, String)| Shown {
        item: menu.items[index].clone(),
        is_parent: menu.is_parent(index),
        is_first: index == 0 || menu.is_parent(index - 1),
        is_pinned: design.pins.contains(&key),
        key,
    };
    keys(menu).into_iter().enumerate().map(shown).collect()
}

pub(super) fn table(page: Page, side: Side) -> AnyView {
    let Outcome { menu, forecast, .. } = page.outcome(side);
    let designs = page.designs;
    let body = NodeRef::<Tbody>::new();
    // The index of the row that is being dragged.
    let held = RwSignal::new(None);
    let band = Memo::new(move |_| page.band());
    // While the text has a fault, the rows stay as they last were.
    let all_shown = Memo::new(move |last: Option<&Vec<Shown>>| match &*menu.read() {
        Ok(menu) => designs.with(side, |design| shown_items(design, menu)),
        Err(_) => last.cloned().unwrap_or_default(),
    });
    let count = Memo::new(move |_| all_shown.read().len());
    // The bars' scale is rounded up, so that a small edit does not redraw every row.
    let longest_ms = Memo::new(move |_| {
        let forecasts = page.forecasts();
        let first_ms = forecasts
            .iter()
            .flat_map(|(_, forecast)| &forecast.times_ms)
            .map(|times_ms| times_ms[0]);
        (first_ms.fold(1.0, f32::max) / 500.0).ceil() * 500.0
    });
    let elements = move |selector| {
        body.try_get_untracked()
            .flatten()
            .map(|body| dom::select_all(&body, selector))
            .unwrap_or_default()
    };

    let on_press = move |start: usize, event: PointerEvent| {
        let mut place = start;
        held.set(Some(start));
        let before = untrack(|| designs.with(side, Clone::clone));
        drag::follow(&event, move |drag| {
            let rows = elements("tr");
            let to = match drag {
                Drag::To(at) | Drag::Dropped(at) => rows
                    .iter()
                    .rposition(|row| dom::area(row).y < at.y)
                    .unwrap_or(0),
                Drag::Cancelled => start,
            };
            // Each move is applied to the menu as it was when the drag began, so that merely
            // passing over a group does not change that group.
            if std::mem::replace(&mut place, to) != to && !rows.is_empty() {
                designs.edit(side, Some("drag"), |menu| {
                    *menu = before.clone();
                    held.try_set(menu.move_item(start, to));
                });
            }
            if !matches!(drag, Drag::To(_)) {
                held.try_set(None);
            }
        });
    };
    let on_key = move |index: usize, event: KeyboardEvent| {
        let nudge = match drag::arrow(&event) {
            None => return,
            Some([-1, _]) => Nudge::Out,
            Some([1, _]) => Nudge::In,
            Some([_, -1]) => Nudge::Up,
            Some(_) => Nudge::Down,
        };
        let mut to = None;
        designs.edit(side, Some("drag"), |menu| to = menu.nudge(index, nudge));
        dom::focus(elements("[data-handle]").get(to.unwrap_or(index)));
    };
    let row = move |index: usize| {
        let shown = Memo::new(move |_| all_shown.read().get(index).cloned().unwrap_or_default());
        let label = move || shown.read().item.label.clone();
        let uses = Memo::new(move |_| shown.read().item.uses);
        let set_uses = move |event| {
            if let Some(uses) = event_target_value(&event)
                .parse()
                .ok()
                .filter(|uses| (0.0..=MAX_USES).contains(uses))
            {
                page.studio.work.edit_in(Some("uses"), |project| {
                    project
                        .menus
                        .set_uses(side, &shown.read_untracked().key, uses)
                });
            }
        };
        let time = move |block: usize, class: &'static str| {
            let time_ms = Memo::new(move |_| forecast.read().as_ref()?.time_ms(index, block));
            let interval = move || {
                time_ms.get().zip(band.get()).map(|(time_ms, [low, high])| {
                    format!(
                        "{:.1}–{:.1}",
                        time_ms * low / 1000.0,
                        time_ms * high / 1000.0
                    )
                })
            };
            view! {
                <td>
                    <strong data-ms=move || {
                        time_ms.get()
                    }>{move || time_ms.get().map_or(String::new(), seconds)}</strong>
                    <small>{interval}</small>
                    <span
                        class=class
                        style=move || {
                            format!(
                                "width: {}%",
                                (100.0 * time_ms.get().unwrap_or(0.0) / longest_ms.get()).min(100.0),
                            )
                        }
                    ></span>
                </td>
            }
        };
        view! {
            <tr
                class:starts-group=move || shown.read().item.starts_group
                class:parent=move || shown.read().is_parent
                class:held=move || held.get() == Some(index)
            >
                <td>
                    <button
                        class="grip"
                        data-handle
                        aria-label=move || format!("Move {} with the arrow keys", label())
                        on:pointerdown=move |event| on_press(index, event)
                        on:keydown=move |event| on_key(index, event)
                    >
                        {icon(lu::LuGripVertical)}
                    </button>
                </td>
                <th
                    scope="row"
                    dir="auto"
                    data-heading=move || {
                        Some(shown.read().item.heading.clone())
                            .filter(|heading| !heading.is_empty())
                    }
                    style=move || format!("--depth: {}", shown.read().item.depth)
                >
                    {label}
                </th>
                <td>
                    <input
                        type="number"
                        min="0"
                        step="any"
                        data-uses
                        hidden=move || shown.read().is_parent
                        aria-label=move || format!("Uses of {}", label())
                        prop:value=move || uses.get().to_string()
                        on:input=set_uses
                    />
                </td>
                {time(0, "bar")}
                {time(BLOCKS - 1, "bar faint")}
                <td>
                    <button
                        class="grip"
                        data-action="pin"
                        title="Keep its place in a suggested order"
                        aria-pressed=move || shown.read().is_pinned.to_string()
                        on:click=move |_| designs.edit(side, None, |menu| menu.toggle_pin(index))
                    >
                        {icon(lu::LuPin)}
                    </button>
                    <button
                        class="grip"
                        data-action="group"
                        title="Start a group here"
                        hidden=move || shown.read().is_first
                        aria-pressed=move || shown.read().item.starts_group.to_string()
                        on:click=move |_| designs.edit(side, None, |menu| menu.toggle_group(index))
                    >
                        {icon(lu::LuSeparatorHorizontal)}
                    </button>
                </td>
            </tr>
        }
    };
    view! {
        <table
            class=format!("items of-{side}")
            data-design=side.name()
            on:pointerdown=move |_| designs.choose(side)
            on:focusin=move |_| designs.choose(side)
        >
            <thead>
                <tr>
                    <td></td>
                    <th>"Item"</th>
                    <th>"Uses"</th>
                    <th>"First use"</th>
                    <th>{format!("{BLOCKS}th use")}</th>
                    <td></td>
                </tr>
            </thead>
            <tbody node_ref=body>
                <For each=move || 0..count.get() key=|&index| index children=row />
            </tbody>
        </table>
        {help(
            "Means over people who use every item equally, for the whole path. On held-out people, nine in ten such \
             means fell within the range beside them.",
        )}
    }
    .into_any()
}
