//! Plays a block of trials or a task back from its events.

use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::geometry::ScreenBox;
use tapsight_data::recording::Recording;
use tapsight_protocol::{Answer, Request, Stretch};
use tapsight_stimuli::editor::{Pixels, SynthesizedEditor, placed};
use tapsight_stimuli::menu::rows;
use tapsight_stimuli::{Log, changing};
use tapsight_study::derive::replay::{self, Clip, Scene};
use tapsight_study::event::Event;
use tapsight_study::plan::{PlannedMenu, Task};

use super::timeline;
use crate::models::Models;
use crate::models::status::{Prediction, status};
use crate::ui::controls::help;
use crate::ui::heatmap;
use crate::ui::screen::Frame;
use crate::ui::scrubber::Scrubber;

/// Each clip's last moment stays this long, so that its tap can be seen.
const HOLD_MS: f64 = 400.0;

type Now = Memo<replay::Frame>;

fn trial(menu: PlannedMenu, target: usize, now: Now) -> AnyView {
    let label = menu.menu.labels.get(target).cloned();
    let open = Memo::new(move |_| now.read().first_item);
    let start = Memo::new(move |_| now.read().start);
    let screen = move || match open.get() {
        Some(first) => view! {
            <p class="menu-goal" dir="auto">
                {label.clone()}
            </p>
            <div
                class="menu"
                style=format!(
                    "{}; height: auto; margin: 0; --row: {}px",
                    placed(first),
                    first.height,
                )
            >
                {rows(menu.clone())}
            </div>
        }
        .into_any(),
        None => view! {
            <div class="prompt">
                <span>"Find"</span>
                <strong dir="auto">{label.clone()}</strong>
            </div>
            {start
                .get()
                .map(|area| {
                    view! {
                        <button class="start" style=placed(area) + "; margin: 0">
                            "Start"
                        </button>
                    }
                })}
        }
        .into_any(),
    };
    let chosen = move || {
        let (item, first) = now.with(|now| now.selected.zip(now.first_item))?;
        Some(view! {
            <div
                class="chosen-item"
                class:wrong=item != target
                data-selected=item
                style=placed(ScreenBox {
                    y: first.y + item as f32 * first.height,
                    ..first
                })
            ></div>
        })
    };
    view! {
        <div class="stage" inert>
            {changing(screen)}
            {chosen}
        </div>
    }
    .into_any()
}

/// The editor is only a backdrop. The boxes on it are those that the page logged.
fn task(task: Task, now: Now) -> AnyView {
    let size = Memo::new(move |_| now.with(|now| [now.viewport.width, now.viewport.height]));
    let regions = Memo::new(move |_| now.read().regions.clone());
    let bars = Memo::new(move |_| now.read().bars.clone());
    let region = |(name, group, area): (String, tapsight_data::recording::Group, ScreenBox)| {
        let is_opened = name != group.name() || group == tapsight_data::recording::Group::Window;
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
                log=Log(Callback::new(drop))
            />
        </div>
        {move || regions.get().into_iter().map(region).collect_view()}
        {move || {
            bars.get()
                .into_iter()
                .map(|(_, area)| view! { <div class="masked" style=placed(area)></div> })
                .collect_view()
        }}
    }
    .into_any()
}

/// For a task: the heatmap with the gaze, any caution about that map, and the state of the
/// prediction.
fn attention(
    models: Models,
    recording: StoredValue<Recording>,
    scrubber: Scrubber,
    frame: Frame,
    opacity: RwSignal<String>,
) -> ((AnyView, AnyView), Memo<Prediction>) {
    let map = RwSignal::new(None);
    let prediction = RwSignal::new(Prediction::Loading);
    let sent_to = StoredValue::new(None);
    let ask = move || {
        let is_there =
            sent_to.write_value().replace(models.generation()) == Some(models.generation());
        let stretch = if is_there {
            Stretch {
                second: false,
                fresh: false,
                tail: Vec::new(),
            }
        } else {
            Stretch::new(false, true, &recording.read_value())
        };
        Some((
            Request::Frame {
                stretch,
                method: Method::Mixture,
                mode: Mode::Offline,
                at_ms: Some(scrubber.t_ms()),
            },
            (),
        ))
    };
    models.follow(ask, move |reply, ()| {
        Prediction::note(prediction, &reply);
        sent_to.update_value(|sent_to| *sent_to = sent_to.filter(|_| reply.is_ok()));
        map.set(if let Ok(Answer::Map(map)) = reply {
            Some(map)
        } else {
            None
        });
    });
    let gaze = Signal::derive(move || recording.read_value().gaze_at(scrubber.t_ms()));
    let above = (
        heatmap::overlay(map, Signal::stored(None), opacity),
        frame.marker("fixation", "Gaze", gaze),
    );
    (
        (above.into_any(), heatmap::extrapolation(map)),
        Memo::new(move |_| prediction.get()),
    )
}

pub(super) fn player(models: Models, clips: Vec<Clip>, recording: Option<Recording>) -> AnyView {
    if clips.is_empty() {
        return help(
            "There is nothing to replay: no trial or task is stored, or the person withdrew.",
        );
    }
    let add = |end_ms: &mut f64, clip: &Clip| {
        Some(std::mem::replace(
            end_ms,
            *end_ms + clip.duration_ms() + HOLD_MS,
        ))
    };
    let starts_ms = Vec::from_iter(clips.iter().scan(0.0, add));
    let scrubber = Scrubber::new(
        (starts_ms[clips.len() - 1] + clips[clips.len() - 1].duration_ms() + HOLD_MS).into(),
    );
    let texts = Vec::from_iter(clips[0].events.iter().filter_map(|timed| {
        if let Event::Text { field, text } = &timed.event {
            Some(format!("{field}: {text}"))
        } else {
            None
        }
    }));
    let clips = StoredValue::new(clips);
    let starts_ms = StoredValue::new(starts_ms);
    let opacity = RwSignal::new("60".to_string());
    let index = Memo::new(move |_| {
        starts_ms
            .read_value()
            .partition_point(|&start_ms| start_ms <= scrubber.t_ms())
            .max(1)
            - 1
    });
    let now = Memo::new(move |_| {
        clips.read_value()[index.get()].frame(scrubber.t_ms() - starts_ms.read_value()[index.get()])
    });
    let whole = recording
        .as_ref()
        .map(|it| [it.screen.width, it.screen.height]);
    let frame = Frame::new(
        Memo::new(move |_| {
            whole.unwrap_or(now.with(|now| {
                [now.viewport.width, now.viewport.height].map(|px| px.clamp(100.0, 8192.0))
            }))
        })
        .into(),
    );
    let scene = move || {
        let scene = clips.read_value()[index.get()].scene.clone();
        untrack(|| match scene {
            Scene::Trial { menu, target } => trial(menu, target, now),
            Scene::Task(planned) => task(planned, now),
        })
    };
    let recording = recording.map(StoredValue::new);
    let (views, prediction) = recording
        .map(|recording| attention(models, recording, scrubber, frame, opacity))
        .unzip();
    let (above, caution) = views.unzip();
    let taps = Memo::new(move |_| {
        now.with(|now| {
            now.taps
                .iter()
                .copied()
                .filter(|_| whole.is_none() || now.pressed)
                .rev()
                .take(if whole.is_none() { 9 } else { 1 })
                .collect::<Vec<_>>()
        })
    });
    let markers = view! {
        {above}
        {move || {
            taps.get()
                .into_iter()
                .map(|at| frame.marker("tap", "A press", Some(at).into()))
                .collect_view()
        }}
        {frame.marker("pointer", "The pointer", Signal::derive(move || now.read().pointer))}
        {frame.marker("caret", "The caret", Signal::derive(move || now.read().caret))}
    };
    view! {
        <div
            class="stack replay"
            data-replay
            data-prediction=move || prediction.map(|it| it.read().name())
        >
            {prediction.map(|prediction| status(models, prediction))}
            {frame.view(changing(scene), markers.into_any())}
            {scrubber.view()}
            {caution}
            {recording
                .map(|recording| {
                    view! {
                        <div class="above-stage">
                            {help(
                                "Grey bars stand for masked text, and the ring for gaze. The colours are predicted attention.",
                            )}
                            <label class="control inline">
                                "Opacity"
                                <input type="range" min="0" max="100" bind:value=opacity />
                            </label> {heatmap::legend()}
                        </div>
                        {(!texts.is_empty())
                            .then(|| view! { <pre data-text>{texts.join("\n")}</pre> })}
                        {timeline::charts(models, recording.get_value())}
                    }
                })}
        </div>
    }
    .into_any()
}
