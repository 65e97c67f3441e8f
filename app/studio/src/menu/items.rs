//! Each item with its uses and its times, in rows that can be reordered and grouped.

use icondata_lu as lu;
use leptos::html::Tbody;
use leptos::prelude::*;
use tapsight_data::menu::MAX_USES;
use tapsight_data::model::Model;
use tapsight_project::Side;
use tapsight_stimuli::{dom, icon};
use web_sys::{KeyboardEvent, PointerEvent};

use super::page::{BLOCKS, Outcome, Page};
use crate::ui::controls::help;
use crate::ui::drag::{self, Drag};
use crate::ui::seconds;

/// The rows of the exported CSV file, starting with its header.
pub(super) fn rows(page: Page) -> Vec<Vec<String>> {
    let header = "design position label uses organisation input first_ms first_low_ms \
                  first_high_ms practised_ms practised_low_ms practised_high_ms expected_menu_ms \
                  in_evidence";
    let mut rows = vec![header.split(' ').map(String::from).collect()];
    let card = page.studio.models.card(Model::Menu);
    let with_interval = |time_ms: f32| {
        [
            Some(1.0),
            page.band().map(|band| band[0]),
            page.band().map(|band| band[1]),
        ]
        .map(|factor| factor.map_or(String::new(), |factor| format!("{:.0}", factor * time_ms)))
    };
    for (side, forecast) in page.forecasts() {
        let kind = forecast.kind;
        let in_evidence = card
            .as_ref()
            .is_some_and(|card| card.evidence.contains(&forecast.kind));
        for (position, (item, times_ms)) in (1..).zip(forecast.items.iter().zip(&forecast.times_ms))
        {
            let item_cells = [
                side.to_string(),
                format!("{position}"),
                item.label.clone(),
                item.uses.to_string(),
                kind.organisation.to_string(),
                kind.input.to_string(),
            ];
            let menu_cells = [
                format!("{:.0}", forecast.usage_ms),
                u8::from(in_evidence).to_string(),
            ];
            rows.push(
                [
                    &item_cells[..],
                    &with_interval(times_ms[0]),
                    &with_interval(times_ms[BLOCKS - 1]),
                    &menu_cells,
                ]
                .concat(),
            );
        }
    }
    rows
}

pub(super) fn table(page: Page, side: Side) -> AnyView {
    let Outcome { menu, forecast, .. } = page.outcome(side);
    let designs = page.designs;
    let body = NodeRef::<Tbody>::new();
    // The index of the row that is being dragged.
    let held = RwSignal::new(None);
    let band = Memo::new(move |_| page.band());
    let count = Memo::new(move |_| menu.read().as_ref().map_or(0, |menu| menu.items.len()));
    let longest_ms = Memo::new(move |_| {
        page.forecasts()
            .iter()
            .flat_map(|(_, forecast)| &forecast.times_ms)
            .map(|times_ms| times_ms[0])
            .fold(1.0, f32::max)
    });
    let elements = move |selector| {
        body.try_get_untracked()
            .flatten()
            .map(|body| dom::select_all(&body, selector))
            .unwrap_or_default()
    };

    let on_press = move |start: usize, event: PointerEvent| {
        let mut place = start;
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
            held.try_set(matches!(drag, Drag::To(_)).then_some(to));
            // Each move is applied to the menu as it was when the drag began, so that merely
            // passing over a group does not change that group.
            if std::mem::replace(&mut place, to) != to && !rows.is_empty() {
                designs.edit(side, Some("drag"), |menu| {
                    *menu = before.clone();
                    menu.move_item(start, to);
                });
            }
        });
    };
    let on_key = move |index: usize, event: KeyboardEvent| {
        let to = drag::arrow(&event)
            .and_then(|[_, down]| index.checked_add_signed(down.into()))
            .filter(|&to| to < count.get_untracked());
        if let Some(to) = to {
            designs.edit(side, Some("drag"), |menu| menu.move_item(index, to));
            dom::focus(elements("[data-handle]").get(to));
        }
    };
    let row = move |index: usize| {
        let item = Memo::new(move |_| {
            menu.read()
                .iter()
                .flat_map(|menu| &menu.items)
                .nth(index)
                .cloned()
                .unwrap_or_default()
        });
        let label = move || item.read().label.clone();
        let uses = Memo::new(move |_| item.read().uses);
        let set_uses = move |event| {
            if let Some(uses) = event_target_value(&event)
                .parse()
                .ok()
                .filter(|uses| (0.0..=MAX_USES).contains(uses))
            {
                page.studio.work.edit_in(Some("uses"), |project| {
                    project.menus.set_uses(side, &untrack(label), uses)
                });
            }
        };
        let time = move |block: usize, class: &'static str| {
            let time_ms =
                Memo::new(move |_| Some(forecast.read().as_ref()?.times_ms.get(index)?[block]));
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
                    }>{move || time_ms.get().map_or("–".into(), seconds)}</strong>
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
                class:starts-group=move || item.read().starts_group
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
                <th scope="row" dir="auto">
                    {label}
                </th>
                <td>
                    <input
                        type="number"
                        min="0"
                        step="any"
                        data-uses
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
                        data-action="group"
                        title="Start a group here"
                        hidden=index == 0
                        aria-pressed=move || item.read().starts_group.to_string()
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
            "Means over people who use every item equally. On held-out people, nine in ten such \
             means fell within the range beside them.",
        )}
    }
    .into_any()
}
