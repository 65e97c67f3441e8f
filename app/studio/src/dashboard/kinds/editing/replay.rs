//! Draws an editing task as the participant saw it.

use leptos::prelude::*;
use tapsight_data::group::Group;
use tapsight_stimuli::EventSink;
use tapsight_stimuli::dom::placed;
use tapsight_stimuli::editor::SynthesizedEditor;
use tapsight_stimuli::recorder::Pixels;
use tapsight_study::kinds::Scene;
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::kinds::editing::plan::Task;
use tapsight_study::kinds::editing::replay::{NamedBox, TaskView};
use tapsight_study::session::event::Event;
use tapsight_study::session::replay::Clip;

use crate::dashboard::sessions::playback::{Layers, Playback};

pub fn layers(playback: Playback) -> Layers {
    let now = playback.follow(TaskView::at);
    let pointer = playback.follow(Clip::pointer_at);
    let size = Memo::new(move |_| pointer.with(|now| [now.viewport.width, now.viewport.height]));
    let press = Memo::new(move |_| pointer.read().press);
    let caret = Signal::derive(move || now.read().caret);
    let markers = view! {
        {move || press.get().map(|at| playback.tap_marker(at))}
        {playback.frame.marker("caret", "The caret", caret)}
    };
    let screen = playback.each_scene(move |scene| {
        let Scene::Editing(planned) = scene else {
            return ().into_any();
        };
        task(planned, size, now)
    });
    Layers {
        screen,
        markers: markers.into_any(),
        below: kept_text(&playback.clips.read_value()[0]),
    }
}

/// Shows what the participant wrote, if the study keeps text.
fn kept_text(clip: &Clip) -> AnyView {
    let mut fields = Vec::new();
    for timed in &clip.events {
        if let Event::Editing(EditingEvent::Text { field, text }) = &timed.event {
            fields.push(format!("{field}: {text}"));
        }
    }
    (!fields.is_empty())
        .then(|| view! { <pre data-text>{fields.join("\n")}</pre> })
        .into_any()
}

/// Draws a task. The editor is only a backdrop, and the boxes on top of it are the ones that the
/// participant's page logged.
fn task(task: Task, size: Memo<[f32; 2]>, now: Memo<TaskView>) -> AnyView {
    let regions = Memo::new(move |_| now.read().regions.clone());
    let bars = Memo::new(move |_| now.read().bars.clone());
    let region = |NamedBox { name, group, area }| {
        // Whether the box is something that opened during the task, such as a dialog, and not one
        // of the layout's own groups.
        let is_opened = name != group.name() || group == Group::Window;
        view! {
            <div class="logged" class:opened=is_opened data-logged=name style=placed(area)>
                {is_opened.then(|| group.title())}
            </div>
        }
    };
    view! {
        <div class="backdrop-editor" inert>
            <SynthesizedEditor
                layout=task.layout
                theme=task.theme
                size=size
                pixels=Pixels::Own
                log=EventSink(Callback::new(drop))
            />
        </div>
        {move || regions.get().into_iter().map(region).collect_view()}
        {move || {
            bars.get()
                .into_iter()
                .map(|bar| view! { <div class="masked" style=placed(bar.area)></div> })
                .collect_view()
        }}
    }
    .into_any()
}
