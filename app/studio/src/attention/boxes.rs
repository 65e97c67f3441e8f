//! The boxes on a screenshot: drawing, moving and naming them.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::{Group, GroupBox};
use tapsight_project::Side;
use tapsight_project::screen::{MAX_BOXES, Picture, ScreenDesign};
use tapsight_stimuli::{changing, dom};
use web_sys::{KeyboardEvent, PointerEvent};

use super::page::{Page, new_task};
use super::picture;
use crate::ui::controls::{button, help, select};
use crate::ui::drag::{self, Drag};
use crate::ui::screen::Frame;

/// The smallest width and height of a box.
const SMALLEST_PX: f32 = 12.0;
/// How far one press of an arrow key moves or resizes a box.
const KEY_STEP_PX: f32 = 8.0;

/// Changes a design's picture, if it has one. Changes in one `burst` are undone together.
fn edit(page: Page, side: Side, burst: Option<&'static str>, change: impl FnOnce(&mut Picture)) {
    page.designs.edit(side, burst, |design| {
        design.picture.as_mut().map_or((), change)
    });
}

/// Moves a box from its `original` place by an offset, and keeps it on the picture. With `resizes`,
/// only its bottom right corner moves.
fn shift(
    page: Page,
    side: Side,
    index: usize,
    original: ScreenBox,
    [across, down]: [f32; 2],
    resizes: bool,
) {
    edit(
        page,
        side,
        Some("box"),
        |Picture {
             size: [width, height],
             boxes,
             ..
         }| {
            let Some(GroupBox { area, .. }) = boxes.get_mut(index) else {
                return;
            };
            *area = match resizes {
                true => ScreenBox {
                    width: (original.width + across)
                        .min(*width - original.x)
                        .max(SMALLEST_PX),
                    height: (original.height + down)
                        .min(*height - original.y)
                        .max(SMALLEST_PX),
                    ..original
                },
                false => ScreenBox {
                    x: (original.x + across).min(*width - original.width).max(0.0),
                    y: (original.y + down).min(*height - original.height).max(0.0),
                    ..original
                },
            };
        },
    );
}

fn add(page: Page, side: Side, area: ScreenBox) {
    edit(page, side, None, |picture| {
        if picture.boxes.len() >= MAX_BOXES {
            return page
                .studio
                .notices
                .tell(format!("A design may have at most {MAX_BOXES} boxes."));
        }
        page.selected.set(Some(picture.boxes.len()));
        picture.boxes.push(GroupBox::new(Group::Text, area));
    });
}

fn remove(page: Page, side: Side, index: usize) {
    edit(page, side, None, |picture| {
        if index < picture.boxes.len() {
            picture.boxes.remove(index);
        }
    });
    page.selected.set(None);
}

/// The layer over a screenshot on which boxes are drawn, moved and resized.
pub(super) fn overlay(page: Page, side: Side, frame: Frame) -> AnyView {
    let boxes = page.designs.part(side, ScreenDesign::boxes);
    let drawn = RwSignal::new(None);
    let count = Memo::new(move |_| boxes.read().len());
    let start_drawing = move |event: PointerEvent| {
        let Some(from) = frame
            .place(drag::position(&event))
            .filter(|_| dom::closest(&event, ".drawn").is_none())
        else {
            return;
        };
        let box_up_to = move |at| {
            frame.place(at).map(|to: Point| {
                ScreenBox::between(
                    from.x.min(to.x),
                    from.y.min(to.y),
                    from.x.max(to.x),
                    from.y.max(to.y),
                )
            })
        };
        drag::follow(&event, move |drag| {
            drawn.try_set(if let Drag::To(at) = drag {
                box_up_to(at)
            } else {
                None
            });
            if let Drag::Dropped(at) = drag {
                box_up_to(at)
                    .into_iter()
                    .filter(|area| area.width.min(area.height) >= SMALLEST_PX)
                    .for_each(|area| add(page, side, area));
            }
        });
    };
    let box_view = move |index: usize| {
        let this_box = move || {
            boxes
                .read()
                .get(index)
                .copied()
                .unwrap_or(GroupBox::new(Group::Other, ScreenBox::default()))
        };
        let on_press = move |event: PointerEvent| {
            let original = untrack(this_box).area;
            let resizes = dom::closest(&event, ".corner").is_some();
            let Some(from) = frame.place(drag::position(&event)) else {
                return;
            };
            drag::follow(&event, move |drag| {
                let to = if let Drag::To(at) | Drag::Dropped(at) = drag {
                    frame.place(at)
                } else {
                    Some(from)
                };
                to.into_iter().for_each(|to| {
                    shift(
                        page,
                        side,
                        index,
                        original,
                        [to.x - from.x, to.y - from.y],
                        resizes,
                    )
                });
            });
        };
        let share = move || {
            let map = page.outcome(side).map.read();
            let share = map
                .as_ref()
                .filter(|map| map.mode == Mode::Layout)?
                .box_shares
                .get(index)?;
            Some(format!("{:.0}%", 100.0 * share))
        };
        let on_key = move |event: KeyboardEvent| match drag::arrow(&event) {
            Some(direction) => shift(
                page,
                side,
                index,
                untrack(this_box).area,
                direction.map(|sign| f32::from(sign) * KEY_STEP_PX),
                event.shift_key(),
            ),
            None if ["Delete", "Backspace"].contains(&event.key().as_str()) => {
                remove(page, side, index)
            }
            None => {}
        };
        view! {
            <div
                class="drawn"
                class:selected=move || {
                    page.selected.get() == Some(index) && page.designs.side() == side
                }
                data-box=index
                role="group"
                tabindex=move || (page.mode.get() == Mode::Layout).then_some("0")
                aria-label=format!(
                    "Box {}. Arrow keys move it, and with Shift resize it.",
                    index + 1,
                )
                style=move || frame.at(this_box().area)
                on:pointerdown=on_press
                on:keydown=on_key
                on:focus=move |_| page.selected.set(Some(index))
            >
                <span class="chip">
                    {move || format!("{} {}", index + 1, this_box().group.title())} <b>{share}</b>
                </span>
                <span class="corner"></span>
            </div>
        }
    };
    view! {
        <div class="canvas" on:pointerdown=start_drawing>
            {changing(move || (0..count.get()).map(box_view).collect_view().into_any())}
            {move || {
                drawn.get().map(|area| view! { <div class="zone lit" style=frame.at(area)></div> })
            }}
        </div>
    }
    .into_any()
}

/// The list of the chosen design's boxes, with a control to choose each box's group.
pub(super) fn list(page: Page) -> AnyView {
    let designs = page.designs;
    let side = move || untrack(|| page.designs.side());
    let count = Memo::new(move |_| {
        designs.with_chosen(|design| Some(design.picture.as_ref()?.boxes.len()))
    });
    let row = move |index: usize| {
        let name = |group: Group| {
            if group.takes_text() {
                format!("{} (takes typing)", group.title())
            } else {
                group.title().into()
            }
        };
        let groups = Group::ALL
            .map(|group| (group.to_string(), name(group)))
            .into();
        let group = Signal::derive(move || {
            designs.with_chosen(|design| {
                design
                    .boxes()
                    .get(index)
                    .map_or(String::new(), |group_box| group_box.group.to_string())
            })
        });
        let set = move |name: String| {
            edit(page, side(), None, |picture| {
                picture
                    .boxes
                    .get_mut(index)
                    .zip(name.parse().ok())
                    .into_iter()
                    .for_each(|(group_box, group)| group_box.group = group)
            })
        };
        view! {
            <li
                class:selected=move || page.selected.get() == Some(index)
                on:focusin=move |_| page.selected.set(Some(index))
            >
                <span>{index + 1}</span>
                {select(&format!("What box {} is", index + 1), "group", groups, group, set)}
                {button("remove", format!("Remove box {}", index + 1))
                    .icon(lu::LuTrash2)
                    .class("button bare")
                    .does(move || remove(page, side(), index))}
            </li>
        }
    };
    let add_one = move || {
        let [width, height] = untrack(|| designs.with_chosen(ScreenDesign::size));
        add(
            page,
            side(),
            ScreenBox::around(
                Point {
                    x: width / 2.0,
                    y: height / 2.0,
                },
                width / 4.0,
                height / 6.0,
            ),
        );
        page.mode.set(Mode::Layout);
    };
    let body = move |count: usize| {
        view! {
            <ol class="box-list">{(0..count).map(row).collect_view()}</ol>
            <div class="buttons">
                {button("add-box", "Add a box").icon(lu::LuPlus).does(add_one)}
                {button("restart", "New task").icon(lu::LuRotateCw).does(move || new_task(page))}
            </div>
            <div class="buttons">
                {picture::picker(page, side, "Another picture")}
                {(count > 0)
                    .then(|| {
                        button("clear-boxes", "Remove all")
                            .does(move || edit(page, side(), None, |picture| picture.boxes.clear()))
                    })}
            </div>
        }
    };
    (
        changing(move || count.get().map(body).into_any()),
        help("The model reads your boxes and your input. It never sees the picture's pixels."),
    )
        .into_any()
}
