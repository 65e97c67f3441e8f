//! The preview of an editing task and its hint.

use leptos::prelude::*;
use tapsight_stimuli::editor::SynthesizedEditor;
use tapsight_stimuli::recorder::Pixels;
use tapsight_stimuli::{EventSink, cards};
use tapsight_study::kinds::editing::plan::{EditingStep, Task};
use tapsight_study::phrases::Phrase;
use tapsight_study::session::plan::{Plan, Step};

use crate::dashboard::studies::preview_screen::{COMPUTER_PX, PreviewScreen, text_card};

fn editor(task: &Task) -> AnyView {
    let layout = task.layout.clone();
    let theme = task.theme;
    let log = EventSink(Callback::new(drop));
    view! {
        <div inert>
            <SynthesizedEditor
                layout=layout
                theme=theme
                size=COMPUTER_PX
                pixels=Pixels::Viewport
                log=log
            />
        </div>
    }
    .into_any()
}

pub fn screens(plan: &Plan, number: usize) -> Vec<PreviewScreen> {
    let Step::Editing(step) = plan.steps[number].clone() else {
        return Vec::new();
    };
    vec![match step {
        EditingStep::Hint(hint) => {
            let count = plan.tasks().count();
            PreviewScreen::new("What to write", move || {
                let (title, text) = cards::hint(1, count, &hint);
                text_card("hint", title, text, Phrase::OpenEditor)
            })
        }
        EditingStep::Task(task) => {
            let name = task
                .editor
                .clone()
                .unwrap_or_else(|| task.layout.application.to_string());
            PreviewScreen::new(format!("Editor “{name}”"), move || editor(&task))
        }
    }]
}
