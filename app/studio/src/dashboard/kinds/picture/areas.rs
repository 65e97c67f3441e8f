//! Drawing a picture's areas in the form.

use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_data::geometry::ScreenBox;
use tapsight_stimuli::changing;
use tapsight_study::kinds::picture::plan::Area;
use tapsight_study::kinds::picture::settings::PictureEntry;
use tapsight_study::session::document::{Change, Value};
use tapsight_study::session::image::Image;

use crate::dashboard::pictures::address;
use crate::dashboard::studies::form::parts::{offered_entry, unused_name};
use crate::dashboard::studies::form::state::Form;
use crate::ui::controls::{button, fault, help};
use crate::ui::drag::{self, Drag};
use crate::ui::screen::Frame;

/// A drag that covers fewer of the file's pixels than this, in either direction, makes no area.
const SMALLEST_PX: f32 = 4.0;

fn list(form: Form, path: &str) -> Vec<Value> {
    untrack(|| form.value(path))
        .and_then(|list| list.as_array().cloned())
        .unwrap_or_default()
}

/// Adds an area to the task at `path`. The first area of a click task is its right answer.
fn add_area(
    form: Form,
    path: &str,
    ScreenBox {
        x,
        y,
        width,
        height,
    }: ScreenBox,
) {
    let areas_path = format!("{path}.areas");
    let mut areas = list(form, &areas_path);
    let name = unused_name("Area ", "name", &Vec::from_iter(&areas));
    let is_target =
        areas.is_empty() && untrack(|| form.value(&format!("{path}.seconds"))).is_none();
    areas.push(
        offered_entry(&format!(
            "name = '{name}'\nbox = [{x}, {y}, {width}, {height}]\ntarget = {is_target}"
        ))
        .into(),
    );
    form.set(&areas_path, Some(areas.into()));
}

fn drawing(
    form: Form,
    path: StoredValue<String>,
    image: &Image,
    areas: Memo<Vec<Area>>,
) -> AnyView {
    let whole = image.area();
    let frame = Frame::new(Signal::stored([whole.width, whole.height]));
    let dragged = RwSignal::new(None::<ScreenBox>);
    let begin = move |press: web_sys::PointerEvent| {
        let Some(from) = frame.place(drag::position(&press)) else {
            return;
        };
        press.prevent_default();
        let reaching = move |to| {
            frame.place(to).map(|to| {
                ScreenBox::between(
                    from.x.min(to.x),
                    from.y.min(to.y),
                    from.x.max(to.x),
                    from.y.max(to.y),
                )
            })
        };
        drag::follow(&press, move |step| {
            dragged.try_set(if let Drag::To(to) = step {
                reaching(to)
            } else {
                None
            });
            if let Drag::Dropped(to) = step
                && let Some(place) =
                    reaching(to).filter(|place| place.width.min(place.height) >= SMALLEST_PX)
            {
                add_area(form, &path.get_value(), place);
            }
        });
    };
    let outline = move |area: Area| {
        view! {
            <span
                class="task-area"
                class:target=area.target
                title=area.name
                style=frame.at(area.place)
            ></span>
        }
    };
    let above = view! {
        <img class="screenshot" alt="" draggable="false" src=address(image) />
        <div class="surface draws-areas" data-draws-areas on:pointerdown=begin>
            {move || areas.get().into_iter().map(outline).collect_view()}
            {move || {
                dragged
                    .get()
                    .map(|place| view! { <span class="task-area" style=frame.at(place)></span> })
            }}
        </div>
    };
    let middle = ScreenBox::around(whole.centre(), whole.width / 4.0, whole.height / 4.0);
    let add_by_keyboard = move || {
        add_area(
            form,
            &path.get_value(),
            <[f32; 4]>::from(middle).map(f32::round).into(),
        )
    };
    let another_task = move || {
        let shared_keys = ["name", "file", "device", "density", "site"];
        let mut entry = untrack(|| form.value(&path.get_value()))
            .and_then(|entry| entry.as_table().cloned())
            .unwrap_or_default();
        entry.retain(|key, _| shared_keys.contains(&key));
        form.change(Change::Add("pictures", entry));
    };
    view! {
        {frame.view(().into_any(), above.into_any())}
        <div class="buttons offers">
            {button("add-area", "An area").icon(lu::LuPlus).does(add_by_keyboard)}
            {button("add-task", "Another task on this picture").icon(lu::LuPlus).does(another_task)}
        </div>
        {help(
            "Drag a box over the right answer, and over anything else whose share you want to know.",
        )}
    }
    .into_any()
}

/// The picture of the task with this index, on which areas are drawn.
pub fn canvas(form: Form, index: usize) -> AnyView {
    let path = StoredValue::new(format!("pictures.{index}"));
    let at = move |key: &str| format!("{}.{key}", path.read_value());
    let image = Memo::new(move |_| {
        form.attachments
            .image(form.value(&at("file"))?.as_str()?)
            .ok()
    });
    let areas = Memo::new(move |_| {
        let entry = form
            .value(&path.read_value())
            .and_then(|entry| entry.try_into::<PictureEntry>().ok());
        entry.map(|entry| entry.all_areas()).unwrap_or_default()
    });
    let error = Signal::derive(move || {
        form.fault(&at("areas"))
            .filter(|_| form.faulty_path() == Some(at("areas")))
    });
    view! {
        <div class="wide task-picture">
            {changing(move || {
                image.get().map(|image| untrack(|| drawing(form, path, &image, areas))).into_any()
            })} {fault(error)}
        </div>
    }
    .into_any()
}

/// What can be done with the area or the target at `path`.
pub fn buttons(form: Form, path: String) -> AnyView {
    let path = StoredValue::new(path);
    let is_named = path.read_value().contains(".areas.");
    let target_path = move || format!("{}.target", path.read_value());
    let remove = move || {
        let path = path.get_value();
        let Some((list_path, index)) = path.rsplit_once('.') else {
            return;
        };
        let others = list(form, list_path)
            .into_iter()
            .enumerate()
            .filter(|(other, _)| other.to_string() != index);
        let others = Vec::from_iter(others.map(|(_, area)| area));
        form.set(list_path, (!others.is_empty()).then(|| others.into()));
    };
    let is_target = view! {
        <label class="checkbox">
            <input
                type="checkbox"
                name=target_path()
                prop:checked=move || !is_named || form.value(&target_path()) == Some(true.into())
                disabled=!is_named
                on:change=move |event| {
                    form.set(&target_path(), Some(event_target_checked(&event).into()))
                }
            />
            "A right answer"
        </label>
    };
    view! {
        <div class="area-buttons wide">
            {is_target}
            {button("remove-area", "Remove the area")
                .icon(lu::LuTrash2)
                .class("button bare")
                .does(remove)}
        </div>
    }
    .into_any()
}
