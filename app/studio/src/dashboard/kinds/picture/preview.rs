//! The preview of a picture task and its prompt.

use leptos::prelude::*;
use tapsight_stimuli::{EventSink, picture};
use tapsight_study::kinds::picture::plan::Task;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::plan::Plan;
use web_sys::HtmlImageElement;

use crate::dashboard::pictures::address;
use crate::dashboard::studies::preview_screen::{PreviewScreen, text_card, window_px};

fn stage(task: &Task, window_height_px: f32) -> AnyView {
    let Ok(image) = HtmlImageElement::new() else {
        return ().into_any();
    };
    image.set_src(&address(&task.image));
    picture::stage(
        task,
        image,
        window_height_px,
        Signal::stored(None),
        EventSink(Callback::new(drop)),
    )
}

pub fn screens(plan: &Plan, number: usize) -> Vec<PreviewScreen> {
    let Some(task) = plan.steps[number].picture().cloned() else {
        return Vec::new();
    };
    let window = window_px(&plan.needs);
    let name = format!("“{}”, task {}", task.condition, task.number);
    let place = plan.pictures().take_while(|&other| *other != task).count();
    let count = plan.pictures().count();
    let prompted = task.clone();
    let prompt = move || {
        text_card(
            "prompt",
            picture::title(place + 1, count),
            picture::prompt(&prompted, window),
            Phrase::PictureStart,
        )
    };
    vec![
        PreviewScreen::new(format!("Prompt of {name}"), prompt),
        PreviewScreen::new(format!("Picture of {name}"), move || {
            stage(&task, window[1])
        }),
    ]
}
