//! An editing task.

use leptos::prelude::*;
use tapsight_stimuli::Log;
use tapsight_stimuli::editor::{Pixels, SynthesizedEditor};
use tapsight_study::event::{Event, Timed};
use tapsight_study::plan::Task;

use crate::session::Session;

pub fn task(session: Session, number: usize, task: Task) -> AnyView {
    let keeper = StoredValue::new(session.visit.read_value().keeper.clone());
    let id = StoredValue::new(session.outbox().ticket.session.clone());
    let draft = keeper.read_value().draft(&id.read_value(), number);
    let log = Log(Callback::new(move |timed: Timed| {
        if timed.event == Event::Continue {
            keeper.read_value().drop_draft(&id.read_value());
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
                keep_text=session.plan.read_value().keep_text
                draft=draft
                on_draft=Callback::new(move |draft| {
                    keeper.read_value().keep_draft(&id.read_value(), number, draft)
                })
            />
        </main>
    }
    .into_any()
}
