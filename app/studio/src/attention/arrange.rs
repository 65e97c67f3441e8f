//! The tags on an editor's groups. Each tag shows its group's share of attention, and the tags of
//! groups G3 to G7 can be dragged to move the group.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::{Group, GroupBox};
use tapsight_project::Side;
use tapsight_project::screen::{EDITOR_PX, ScreenDesign};
use tapsight_stimuli::{changing, icon};
use tapsight_synthesis::layout::Area;
use web_sys::{KeyboardEvent, PointerEvent};

use super::page::Page;
use super::shares;
use crate::ui::drag::{self, Drag};
use crate::ui::screen::Frame;
use crate::ui::{capitalised, sentence};

type Boxes = [GroupBox];

/// The box around the title and the main text together.
fn text_area(boxes: &Boxes) -> ScreenBox {
    let content = GroupBox::find(boxes, Group::Content).unwrap_or_default();
    ScreenBox::between(
        content.x,
        GroupBox::find(boxes, Group::Title).unwrap_or(content).y,
        content.right(),
        content.bottom(),
    )
}

/// The side of the text on which a drop at `at` lands.
fn side_of(text: ScreenBox, at: Point) -> Area {
    let across = (at.x - text.centre().x) / text.width;
    let down = (at.y - text.centre().y) / text.height;
    match (across.abs() > down.abs(), across < 0.0, down < 0.0) {
        (true, true, _) => Area::Left,
        (true, false, _) => Area::Right,
        (false, _, true) => Area::Above,
        (false, _, false) => Area::Below,
    }
}

/// The drop zone that is drawn for one side of the text.
fn drop_zone(text: ScreenBox, area: Area) -> ScreenBox {
    const GAP: f32 = 8.0;
    match area {
        Area::Left => ScreenBox::between(GAP, text.y, text.x - GAP, text.bottom()),
        Area::Right => ScreenBox::between(
            text.right() + GAP,
            text.y,
            EDITOR_PX[0] - GAP,
            text.bottom(),
        ),
        Area::Above => ScreenBox::between(text.x, GAP, text.right(), text.y - GAP),
        Area::Below => ScreenBox::between(
            text.x,
            text.bottom() + GAP,
            text.right(),
            EDITOR_PX[1] - GAP,
        ),
    }
}

/// The tags over an editor, and the drop zones while a tag is being dragged.
pub(super) fn overlay(page: Page, side: Side, frame: Frame) -> AnyView {
    let designs = page.designs;
    let dragged = RwSignal::new(None::<(Group, Point)>);
    let boxes = designs.part(side, ScreenDesign::boxes);
    let application = designs.part(side, |design| design.layout.application);
    let layout = move || untrack(|| designs.with(side, |design| design.layout.clone()));
    let move_group =
        move |group: Group, area: Area, index: usize| match layout().moved(group, area, index) {
            Ok(moved) => designs.edit(side, None, |design| design.layout = moved),
            Err(cause) => page.studio.notices.tell(sentence(&cause)),
        };
    let drop_at = move |group: Group, at: Point| {
        let boxes = boxes.get_untracked();
        let area = side_of(text_area(&boxes), at);
        // Groups to the left or right of the text are stacked from top to bottom. Those above or
        // below it stand in a row.
        let is_before = |other: ScreenBox| {
            if area <= Area::Right {
                other.centre().y < at.y
            } else {
                other.centre().x < at.x
            }
        };
        move_group(
            group,
            area,
            layout()
                .groups_in(area)
                .filter(|&other| {
                    other != group && GroupBox::find(&boxes, other).is_some_and(is_before)
                })
                .count(),
        );
    };
    let on_press = move |group: Group, event: PointerEvent| {
        drag::follow(&event, move |drag| {
            dragged.try_set(if let Drag::To(at) = drag {
                frame.place(at).map(|at| (group, at))
            } else {
                None
            });
            if let Drag::Dropped(at) = drag {
                frame
                    .place(at)
                    .into_iter()
                    .for_each(|at| drop_at(group, at));
            }
        });
    };
    // An arrow key moves a group to that side of the text. If it is already there, the key moves it
    // one place along.
    let on_key = move |group: Group, event: KeyboardEvent| {
        let area = match drag::arrow(&event) {
            Some([-1, _]) => Area::Left,
            Some([1, _]) => Area::Right,
            Some([_, -1]) => Area::Above,
            Some(_) => Area::Below,
            None => return,
        };
        let neighbours = Vec::from_iter(layout().groups_in(area));
        move_group(
            group,
            area,
            neighbours
                .iter()
                .position(|&other| other == group)
                .map_or(neighbours.len(), |index| (index + 1) % neighbours.len()),
        );
    };

    let tag = move |group: Group| {
        let style = move || GroupBox::find(&boxes.read(), group).map(|area| frame.at(area));
        let text = view! {
            <span>{group.title()}</span>
            <b>{shares::percent(page, side, group)}</b>
        };
        if group.takes_text() {
            return view! {
                <div class="tagged" style=style>
                    <span class="chip">{text}</span>
                </div>
            }
            .into_any();
        }
        let name = move || {
            let place = designs.with(side, |design| {
                design
                    .layout
                    .placed
                    .iter()
                    .find(|placed| placed.1 == group)
                    .map_or("", |placed| placed.0.phrase())
            });
            format!("{}, {place}. Arrow keys move it.", group.title())
        };
        view! {
            <div
                class="tagged movable"
                style=style
                on:pointerdown=move |event| on_press(group, event)
            >
                <button
                    class="chip"
                    data-handle=group.name()
                    aria-label=name
                    on:keydown=move |event| on_key(group, event)
                >
                    {icon(lu::LuGripVertical)}
                    {text}
                </button>
            </div>
        }
        .into_any()
    };
    let while_dragging = move || {
        let (group, at) = dragged.get()?;
        let boxes = boxes.read();
        let text = text_area(&boxes);
        let size = GroupBox::find(&boxes, group)?;
        let zones = Area::ALL.map(|area| {
            view! {
                <div
                    class="zone"
                    class:lit=area == side_of(text, at)
                    style=frame.at(drop_zone(text, area))
                >
                    {capitalised(area.name())}
                </div>
            }
        });
        Some(view! {
            {zones}
            <div class="zone ghost" style=frame.at(ScreenBox::around(at, size.width, size.height))>
                {group.title()}
            </div>
        })
    };
    let tags = move || {
        application
            .get()
            .groups()
            .iter()
            .filter(|&&group| group != Group::Window)
            .map(|&group| tag(group))
            .collect_view()
            .into_any()
    };
    (changing(tags), while_dragging).into_any()
}
