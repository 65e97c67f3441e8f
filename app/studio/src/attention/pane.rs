//! One design on its screen, with the prediction on top.

use gloo::timers::callback::Interval;
use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_project::Side;
use tapsight_project::screen::{EDITOR_PX, ScreenDesign};
use tapsight_protocol::{Answer, Map, RecordingUpdate, Request};
use tapsight_stimuli::editor::SynthesizedEditor;
use tapsight_stimuli::recorder::Pixels;
use tapsight_stimuli::{EventSink, changing};
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::session::event::{Event, Timed};

use super::page::{Outcome, Page};
use super::task::Task;
use super::{arrange, boxes, picture};
use crate::models::status::Prediction;
use crate::ui::heatmap;
use crate::ui::screen::Frame;

/// How often the live map is refreshed. It changes even without new input, as earlier input slides
/// out of the model's window.
const TICK_MS: u32 = 100;

/// Keeps the design's prediction up to date, and returns the log that receives the designer's
/// input.
fn predict(page: Page, side: Side, task: StoredValue<Task>) -> EventSink {
    let Outcome {
        map,
        prediction,
        duration_ms,
    } = page.outcome(side);
    let needs_new_map = Trigger::new();
    let models = page.studio.models;
    let unused = page.designs.part(side, ScreenDesign::unused);
    let has_not_failed = move || !matches!(*prediction.read_untracked(), Prediction::Failed(_));
    let is_live = move || page.mode.get_untracked() == Mode::Online;
    // Storing the timer keeps it running until the pane is removed.
    StoredValue::new_local(Interval::new(TICK_MS, move || {
        if is_live() && has_not_failed() && task.read_value().is_running() && !document().hidden() {
            needs_new_map.notify();
        }
    }));
    let ask = move || {
        needs_new_map.track();
        let mode = page.mode.get();
        let method = page.method.get();
        let second = side == Side::B;
        let mut task = task.write_value();
        if mode != Mode::Online {
            task.stop();
        }
        duration_ms.maybe_update(|known_ms| {
            std::mem::replace(known_ms, task.duration_ms()) != *known_ms && mode != Mode::Online
        });
        let at_ms = (mode == Mode::Offline).then(|| page.scrubber.t_ms().min(task.duration_ms()));
        let predicted = if task.has_begun() { mode } else { Mode::Layout };
        let update = match predicted {
            Mode::Layout => {
                task.sent_to = None;
                RecordingUpdate::new(second, true, &unused.read())
            }
            _ => task.update(second, models.generation()),
        };
        Some((
            Request::Frame {
                update,
                method,
                mode: predicted,
                at_ms,
            },
            (mode, method),
        ))
    };
    models.follow(ask, move |reply, asked| {
        if reply.is_err() {
            task.write_value().sent_to = None;
        }
        if asked == (page.mode.get_untracked(), page.method.get_untracked()) {
            Prediction::note(prediction, &reply);
            map.set(if let Ok(Answer::Map(map)) = reply {
                Some(map)
            } else {
                None
            });
        }
    });
    Effect::new(move || {
        page.mode.track();
        page.method.track();
        prediction.set(Prediction::Loading);
    });
    EventSink(Callback::new(move |timed: Timed| {
        if is_live() || matches!(timed.event, Event::Editing(EditingEvent::Region { .. })) {
            task.write_value().add(&timed);
            if timed.event == Event::Continue {
                page.mode.set(Mode::Static);
            } else if has_not_failed() {
                needs_new_map.notify();
            }
        }
    }))
}

pub(super) fn pane(page: Page, side: Side) -> AnyView {
    let designs = page.designs;
    let task = StoredValue::new(Task::new(EDITOR_PX));
    let map = page.outcome(side).map;
    let log = predict(page, side, task);
    let frame = Frame::new(designs.part(side, ScreenDesign::size).into());
    let shows_picture = designs.part(side, |design| design.shows_picture);
    let theme = designs.part(side, |design| design.theme);
    let layout = designs.part(side, |design| design.layout.clone());
    let picture = designs.part(side, |design| design.picture.clone());
    let is_empty = Memo::new(move |_| shows_picture.get() && picture.read().is_none());
    let is_alone = move || side == Side::A && !designs.are_two.get();
    let draft_side = Memo::new(move |_| {
        if is_alone() {
            page.studio.kept_side.get()
        } else {
            side
        }
    });
    // A task done in one arrangement says nothing about another, so each new arrangement begins a
    // new task. The text that was typed is kept.
    let surface = move || {
        page.restart.track();
        task.set_value(Task::new(frame.size.get()));
        if shows_picture.get() {
            let picture = picture.get();
            return untrack(|| picture::surface(picture, log));
        }
        let layout = layout.get();
        let drafts = page.studio.drafts;
        let slot = draft_side.get() as usize;
        untrack(|| {
            let draft = drafts.read_value()[slot].clone();
            let keep_draft = Callback::new(move |draft| drafts.write_value()[slot] = draft);
            view! {
                <SynthesizedEditor
                    layout=layout
                    theme=theme
                    size=EDITOR_PX
                    pixels=Pixels::Own
                    log=log
                    draft=draft
                    on_draft=keep_draft
                />
            }
            .into_any()
        })
    };
    let tools = move || match (shows_picture.get(), is_empty.get()) {
        (_, true) => picture::invitation(page, side),
        (true, _) => untrack(|| boxes::overlay(page, side, frame)),
        _ => untrack(|| arrange::overlay(page, side, frame)),
    };
    let marker = |class, title, modes: &'static [Mode], at: fn(&Map) -> Option<_>| {
        frame.marker(
            class,
            title,
            Signal::derive(move || {
                map.read()
                    .as_ref()
                    .filter(|_| modes.contains(&page.mode.get()))
                    .and_then(at)
            }),
        )
    };
    let scaled = view! {
        {picture::image(
            designs
                .part(
                    side,
                    |design| {
                        design
                            .picture
                            .as_ref()
                            .filter(|_| design.shows_picture)
                            .map(|picture| picture.image.clone())
                    },
                ),
        )}
        <div class="surface" inert=move || page.mode.get() != Mode::Online>
            {changing(surface)}
        </div>
    };
    let above = view! {
        {heatmap::overlay(map, Signal::derive(move || page.scale()), page.opacity)}
        {marker("fixation", "The likeliest next fixation", &[Mode::Online], |map| Some(map.peak))}
        {marker("pointer", "The pointer", &[Mode::Offline], |map| map.mouse)}
        {marker("caret", "The caret", &[Mode::Offline], |map| map.caret)}
        {changing(tools)}
    };
    view! {
        <section
            class="pane"
            class:chosen=move || designs.side() == side
            class:arranging=move || page.mode.get() == Mode::Layout
            data-design=side.name()
            on:pointerdown=move |_| designs.choose(side)
            on:focusin=move |_| designs.choose(side)
        >
            <h2>
                {format!("Design {side}")}
                {move || page.is_unused(side).then_some(": not used yet, so this is its layout")}
            </h2>
            {frame.view(scaled.into_any(), above.into_any())}
        </section>
    }
    .into_any()
}
