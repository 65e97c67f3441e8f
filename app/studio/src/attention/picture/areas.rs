//! The areas on a screenshot: drawing, adopting and moving them.

use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::Group;
use tapsight_data::picture::element::Element;
use tapsight_project::Side;
use tapsight_project::picture::{Area, MAX_AREAS, Picture, unused_name};
use tapsight_stimuli::{changing, dom};
use web_sys::{KeyboardEvent, PointerEvent};

use crate::attention::page::Page;
use crate::ui::capitalised;
use crate::ui::drag::{self, Drag};
use crate::ui::screen::Frame;

/// The smallest width and height of an area that is drawn or resized.
const SMALLEST_PX: f32 = 12.0;
/// How far one press of an arrow key moves or resizes an area.
const KEY_STEP_PX: f32 = 8.0;

/// Changes a design's picture, if it has one. Changes in one `burst` are undone together.
pub fn edit(
    page: Page,
    side: Side,
    burst: Option<&'static str>,
    change: impl FnOnce(&mut Picture),
) {
    page.designs.edit(side, burst, |design| {
        design.picture.as_mut().map_or((), change)
    });
}

/// The areas of the picture at `side`.
pub fn of(page: Page, side: Side) -> Vec<Area> {
    let areas = page
        .designs
        .with(side, |design| Some(design.shown_picture()?.areas.clone()));
    areas.unwrap_or_default()
}

/// Moves an area from its `original` place by an offset, and keeps it on the picture. With
/// `resizes`, only its bottom right corner moves.
fn shift(
    page: Page,
    side: Side,
    index: usize,
    original: ScreenBox,
    [across, down]: [f32; 2],
    resizes: bool,
) {
    edit(page, side, Some("area"), |picture| {
        let [width, height] = picture.size;
        let Some(Area { place, .. }) = picture.areas.get_mut(index) else {
            return;
        };
        *place = original;
        if resizes {
            place.width = (original.width + across)
                .min(width - original.x)
                .max(SMALLEST_PX);
            place.height = (original.height + down)
                .min(height - original.y)
                .max(SMALLEST_PX);
        } else {
            place.x = (original.x + across).min(width - original.width).max(0.0);
            place.y = (original.y + down).min(height - original.height).max(0.0);
        }
    });
}

/// Adds an area and selects it. Its name is `stem` and a number that neither design has used, so
/// that it is compared with nothing until the designer names it.
pub fn add(page: Page, side: Side, stem: &str, group: Group, place: ScreenBox) {
    let all = untrack(|| Side::ALL.map(|side| of(page, side)));
    let name = unused_name(stem, all.iter().flatten());
    edit(page, side, None, |picture| {
        if let Some(index) = picture.areas.iter().position(|area| area.place == place) {
            return page.selected.set(Some(index));
        }
        if picture.areas.len() >= MAX_AREAS {
            return page
                .studio
                .notices
                .tell(format!("A design may have at most {MAX_AREAS} areas."));
        }
        page.selected.set(Some(picture.areas.len()));
        picture.areas.push(Area { name, group, place });
    });
}

pub fn remove(page: Page, side: Side, index: usize) {
    edit(page, side, None, |picture| {
        if index < picture.areas.len() {
            picture.areas.remove(index);
        }
    });
    page.selected.set(None);
}

/// One area. Only its edge takes the pointer, so that another can be drawn inside it.
fn area_view(
    page: Page,
    side: Side,
    frame: Frame,
    labels: Memo<Vec<String>>,
    index: usize,
) -> AnyView {
    let label = Memo::new(move |_| labels.read().get(index).cloned());
    let place = Memo::new(move |_| {
        let place = page.designs.with(side, |design| {
            Some(design.shown_picture()?.areas.get(index)?.place)
        });
        place.unwrap_or_default()
    });
    let on_press = move |event: PointerEvent| {
        let original = place.get_untracked();
        let resizes = dom::closest(&event, ".corner").is_some();
        let Some(from) = frame.place(drag::position(&event)) else {
            return;
        };
        drag::follow(&event, move |drag| {
            let to = match drag {
                Drag::To(at) | Drag::Dropped(at) => frame.place(at),
                Drag::Cancelled => Some(from),
            };
            if let Some(to) = to {
                shift(
                    page,
                    side,
                    index,
                    original,
                    [to.x - from.x, to.y - from.y],
                    resizes,
                );
            }
        });
    };
    let on_key = move |event: KeyboardEvent| match drag::arrow(&event) {
        Some(direction) => {
            let offset = direction.map(|sign| f32::from(sign) * KEY_STEP_PX);
            shift(
                page,
                side,
                index,
                place.get_untracked(),
                offset,
                event.shift_key(),
            );
        }
        None if ["Delete", "Backspace"].contains(&event.key().as_str()) => {
            remove(page, side, index)
        }
        None => {}
    };
    view! {
        <div
            class="drawn"
            class:selected=move || page.selected.get() == Some(index) && page.designs.side() == side
            class:at-top=move || { place.get().y < 0.04 * frame.size.get()[0] }
            data-box=index
            role="group"
            tabindex=move || (page.mode.get() == Mode::Layout).then_some("0")
            aria-label=move || {
                let label = label.get().unwrap_or_default();
                format!("{label}. Arrow keys move it, and with Shift resize it.")
            }
            style=move || frame.at(place.get())
            on:pointerdown=on_press
            on:keydown=on_key
            on:focus=move |_| page.selected.set(Some(index))
        >
            <span class="edge"></span>
            <span class="chip">{label}</span>
            <span class="corner"></span>
        </div>
    }
    .into_any()
}

/// The found elements, as buttons that make them areas. `is_drawing` says that the last press was a
/// drag, whose end is no click.
fn offers(page: Page, side: Side, frame: Frame, is_drawing: StoredValue<bool>) -> AnyView {
    let outcome = page.outcome(side);
    let offer = move |element: &Element| {
        let place = element.area.on_screen(0.0);
        let kind = element.kind;
        let adopt = move |event: web_sys::MouseEvent| {
            let is_by_key = event.detail() == 0;
            if is_by_key || !is_drawing.get_value() {
                // A found field takes typing already. As a given box, it would change the prediction.
                let group = Some(kind.group()).filter(|group| !group.takes_text());
                add(
                    page,
                    side,
                    &capitalised(kind.name()),
                    group.unwrap_or(Group::Other),
                    place,
                );
            }
        };
        view! {
            <button
                type="button"
                class="offer"
                data-found=kind.name()
                title=format!("Make this {kind} an area")
                tabindex=move || if page.outlines_elements.get() { "0" } else { "-1" }
                style=frame.at(place)
                on:click=adopt
            ></button>
        }
    };
    changing(move || {
        let are_offered = outcome.has_image.get() && page.mode.get() == Mode::Layout;
        let glance = outcome.glance.get().filter(|_| are_offered);
        // The elements come from the top down, so one that lies within another is drawn over it.
        glance
            .map(|glance| glance.elements.iter().map(offer).collect_view())
            .into_any()
    })
}

/// The layer over a screenshot on which areas are drawn, adopted, moved and resized.
pub(super) fn overlay(page: Page, side: Side, frame: Frame) -> AnyView {
    let labels = page.designs.part(side, |design| {
        design.shown_picture().map_or(Vec::new(), Picture::labels)
    });
    let count = Memo::new(move |_| labels.read().len());
    let drawn = RwSignal::new(None);
    let is_drawing = StoredValue::new(false);
    let start_drawing = move |event: PointerEvent| {
        is_drawing.set_value(false);
        let from = frame.place(drag::position(&event));
        let Some(from) = from.filter(|_| dom::closest(&event, ".drawn").is_none()) else {
            return;
        };
        let box_up_to = move |at| {
            let to: Point = frame.place(at)?;
            Some(ScreenBox::between(
                from.x.min(to.x),
                from.y.min(to.y),
                from.x.max(to.x),
                from.y.max(to.y),
            ))
        };
        drag::follow(&event, move |drag| {
            drawn.try_set(None);
            match drag {
                Drag::To(at) => {
                    is_drawing.try_set_value(true);
                    drawn.try_set(box_up_to(at));
                }
                Drag::Dropped(at) => {
                    let is_large_enough =
                        |place: &ScreenBox| place.width.min(place.height) >= SMALLEST_PX;
                    if let Some(place) = box_up_to(at).filter(is_large_enough) {
                        add(page, side, "Area", Group::Other, place);
                    }
                }
                Drag::Cancelled => {}
            }
        });
    };
    let all_areas = move || {
        let count = count.get();
        untrack(|| {
            (0..count)
                .map(|index| area_view(page, side, frame, labels, index))
                .collect_view()
                .into_any()
        })
    };
    view! {
        <div class="canvas" class:outlined=page.outlines_elements on:pointerdown=start_drawing>
            {offers(page, side, frame, is_drawing)}
            {changing(all_areas)}
            {move || {
                drawn
                    .get()
                    .map(|place| view! { <div class="zone lit" style=frame.at(place)></div> })
            }}
        </div>
    }
    .into_any()
}
