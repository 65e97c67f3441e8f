//! An editing task.

use leptos::prelude::*;
use tapsight_stimuli::Log;
use tapsight_stimuli::editor::{Pixels, SynthesizedEditor};
use tapsight_study::event::{Event, Timed};
use tapsight_study::plan::Task;

use crate::session::Session;

pub fn task(session: Session, number: usize, task: Task) -> AnyView {
    let keeper = StoredValue::new(session.visit.read_value().keeper.clone());
    let name = format!("{}/{number}", session.outbox().ticket.session);
    let draft = keeper.read_value().draft(&name);
    let log = Log(Callback::new(move |timed: Timed| {
        if timed.event == Event::Continue {
            keeper.read_value().drop_draft();
        }
        session.record(timed);
    }));
    view! {
        <main class="lab" data-screen="editor">
            <SynthesizedEditor
                layout=task.layout
                theme=task.theme
                size=Signal::derive(move || session.viewport.with(|viewport| [viewport.width, viewport.height]))
                pixels=Pixels::Viewport
                log=log
                keep_text=session.plan.read_value().keep_text
                draft=draft
                on_draft=Callback::new(move |draft| keeper.read_value().keep_draft(&name, draft))
            />
        </main>
    }
    .into_any()
}
