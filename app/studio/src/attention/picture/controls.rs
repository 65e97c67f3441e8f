//! The controls for a screenshot: how it is viewed, and the list of its areas.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::Group;
use tapsight_data::picture::viewing::Device;
use tapsight_project::Side;
use tapsight_project::picture::{Area, Picture};
use tapsight_stimuli::changing;

use super::areas::{self, edit};
use super::open;
use crate::attention::page::{Page, new_task};
use crate::ui::capitalised;
use crate::ui::controls::{button, checkbox, choice, help, labelled, select};

/// The densities that common screens have.
const DENSITIES: [f32; 9] = [1.0, 1.25, 1.5, 2.0, 2.625, 2.75, 3.0, 3.5, 4.0];

fn chosen_side(page: Page) -> Side {
    untrack(|| page.designs.side())
}

/// Reads something from the chosen design's picture.
fn read<T>(page: Page, read: impl FnOnce(&Picture) -> Option<T>) -> Option<T> {
    page.designs
        .with_chosen(|design| read(design.shown_picture()?))
}

fn viewing(page: Page) -> AnyView {
    let devices = Device::ALL.map(|device| (device, capitalised(device.name())));
    let device = move || read(page, |picture| Some(picture.device())).unwrap_or(Device::Desktop);
    let set_device = move |device| {
        edit(page, chosen_side(page), None, |picture| {
            picture.set_device(device)
        })
    };
    let density = Memo::new(move |_| read(page, |picture| Some(picture.density)).unwrap_or(1.0));
    let file_width = Memo::new(move |_| {
        read(page, |picture| {
            Some((picture.size[0] * picture.density).round())
        })
    });
    let set_density = move |chosen: String| {
        if let Ok(density) = chosen.parse() {
            edit(page, chosen_side(page), None, |picture| {
                picture.set_density(density)
            });
        }
    };
    let unusual =
        Memo::new(move |_| Some(density.get()).filter(|density| !DENSITIES.contains(density)));
    let densities = move || {
        let option = |density: f32| {
            let width = file_width.get().unwrap_or(0.0) / density;
            (
                density.to_string(),
                format!("{density}×, so {width:.0} px wide"),
            )
        };
        let options = DENSITIES
            .into_iter()
            .chain(unusual.get())
            .map(option)
            .collect();
        let chosen = Signal::derive(move || density.get().to_string());
        select("Pixel density", "density", options, chosen, set_density)
    };
    (
        choice("Device", devices, device, set_device),
        labelled("Pixel density", changing(densities)),
    )
        .into_any()
}

fn area_row(page: Page, index: usize) -> AnyView {
    let area = Memo::new(move |_| read(page, |picture| picture.areas.get(index).cloned()));
    let change = move |burst, change: &dyn Fn(&mut Area)| {
        edit(page, chosen_side(page), burst, |picture| {
            picture.areas.get_mut(index).map_or((), change)
        })
    };
    let takes_text = move || {
        area.read()
            .as_ref()
            .is_some_and(|area| area.group.takes_text())
    };
    let toggle_typing = move |_| {
        let group = if untrack(takes_text) {
            Group::Other
        } else {
            Group::Content
        };
        change(None, &|area| area.group = group)
    };
    let number = index + 1;
    view! {
        <li
            class:selected=move || page.selected.get() == Some(index)
            on:focusin=move |_| page.selected.set(Some(index))
            on:pointerenter=move |_| page.selected.set(Some(index))
        >
            <input
                data-area-name=index
                aria-label=format!("The name of area {number}")
                maxlength="80"
                placeholder=move || area.get().map(|area| area.group.title())
                prop:value=move || area.get().map(|area| area.name).unwrap_or_default()
                on:input=move |event| change(
                    Some("name"),
                    &|area| area.name = event_target_value(&event),
                )
            />
            <button
                type="button"
                class="grip"
                data-action="takes-typing"
                title=format!("Area {number} takes typing in Live")
                aria-pressed=move || takes_text().to_string()
                on:click=toggle_typing
            >
                {tapsight_stimuli::icon(lu::LuTextCursorInput)}
            </button>
            {button("remove", format!("Remove area {number}"))
                .icon(lu::LuTrash2)
                .class("button bare")
                .does(move || areas::remove(page, chosen_side(page), index))}
        </li>
    }
    .into_any()
}

fn add_in_the_middle(page: Page) {
    let Some(screen) = untrack(|| read(page, |picture| Some(picture.page().screen))) else {
        return;
    };
    // Each new area lies a little further down, so that it does not hide the last.
    let earlier = untrack(|| read(page, |picture| Some(picture.areas.len()))).unwrap_or(0);
    let centre = Point {
        x: screen.width / 2.0,
        y: screen.height * (0.3 + 0.002 * (earlier % 10 * 25 + earlier / 10) as f32),
    };
    let place = ScreenBox::around(centre, screen.width / 4.0, screen.height / 6.0);
    areas::add(page, chosen_side(page), "Area", Group::Other, place);
    page.mode.set(Mode::Layout);
}

pub fn view(page: Page) -> AnyView {
    let count = Memo::new(move |_| read(page, |picture| Some(picture.areas.len())));
    let has_picture = Memo::new(move |_| count.get().is_some());
    let rows = move || {
        let count = count.get().unwrap_or(0);
        untrack(|| {
            (0..count)
                .map(|index| area_row(page, index))
                .collect_view()
                .into_any()
        })
    };
    let clear = move || {
        edit(page, chosen_side(page), None, |picture| {
            picture.areas.clear()
        })
    };
    let controls = move || {
        view! {
            {viewing(page)}
            <div class="control">
                "Areas" <ol class="box-list">{changing(rows)}</ol>
                {move || {
                    (count.get() == Some(0))
                        .then(|| help("Click an element in the picture, or drag a box on it."))
                }}
            </div>
            <div class="buttons">
                {button("add-box", "Add an area")
                    .icon(lu::LuPlus)
                    .does(move || add_in_the_middle(page))}
                {button("clear-boxes", "Remove all")
                    .disabled(move || count.get() == Some(0))
                    .does(clear)}
            </div>
            {checkbox("Outline the elements found", "outlines", page.outlines_elements)}
            {checkbox("Number the likeliest looks", "first-looks", page.numbers_first_looks)}
            <div class="buttons">
                {open::picker(page, move || chosen_side(page), "Another picture")}
                {button("restart", "New task").icon(lu::LuRotateCw).does(move || new_task(page))}
            </div>
        }
    };
    changing(move || has_picture.get().then(|| untrack(controls)).into_any())
}
