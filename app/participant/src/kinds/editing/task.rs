//! An editing task.

use leptos::prelude::*;
use tapsight_stimuli::EventSink;
use tapsight_stimuli::editor::SynthesizedEditor;
use tapsight_stimuli::recorder::Pixels;
use tapsight_study::kinds::editing::plan::Task;
use tapsight_study::session::event::{Event, Timed};

use crate::session::Session;

pub fn task(session: Session, number: usize, task: Task) -> AnyView {
    let storage = StoredValue::new(session.visit.read_value().storage.clone());
    let id = StoredValue::new(session.outbox().ticket.session.clone());
    let draft = storage.read_value().draft(&id.read_value(), number);
    let keeps_text = session
        .plan
        .read_value()
        .editing_plan()
        .is_some_and(|own| own.keep_text);
    let log = EventSink(Callback::new(move |timed: Timed| {
        if timed.event == Event::Continue {
            storage.read_value().drop_draft(&id.read_value());
        }
        session.record(timed);
    }));
    view! {
        <main class="lab" data-screen="editor">
            <SynthesizedEditor
                layout=task.layout
                theme=task.theme
                size=Signal::derive(move || {
                    session.viewport.with(|viewport| [viewport.width, viewport.height])
                })
                pixels=Pixels::Viewport
                log=log
                keep_text=keeps_text
                draft=draft
                on_draft=Callback::new(move |draft| {
                    storage.read_value().keep_draft(&id.read_value(), number, draft)
                })
            />
        </main>
    }
    .into_any()
}
