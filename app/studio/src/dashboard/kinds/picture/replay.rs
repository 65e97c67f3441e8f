//! Draws a picture task as the participant saw it.

use leptos::prelude::*;
use tapsight_stimuli::dom::placed;
use tapsight_study::kinds::Scene;
use tapsight_study::kinds::picture::replay::PictureView;

use crate::dashboard::pictures::address;
use crate::dashboard::sessions::playback::{Layers, Playback};

pub fn layers(playback: Playback) -> Layers {
    let now = playback.follow(PictureView::at);
    let screen = playback.each_scene(move |scene| {
        let Scene::Picture { task, .. } = scene else {
            return ().into_any();
        };
        let place = Memo::new(move |_| now.read().place);
        let prompt = if task.prompt.is_empty() {
            "Before the picture".into()
        } else {
            task.prompt.clone()
        };
        view! {
            <div class="participant-page" hidden=move || place.read().is_some()>
                <div class="card">
                    <p class="hint" dir="auto">
                        {prompt}
                    </p>
                </div>
            </div>
            <div class="picture-stage replayed" hidden=move || place.read().is_none()>
                <img
                    alt="The picture"
                    data-picture
                    src=address(&task.image)
                    style=move || place.get().map(placed)
                />
            </div>
        }
        .into_any()
    });
    let frame = playback.frame;
    let markers = (
        frame.marker("tap", "A press", Signal::derive(move || now.read().tap)),
        frame.marker("fixation", "Gaze", Signal::derive(move || now.read().gaze)),
    );
    Layers {
        screen,
        markers: markers.into_any(),
        below: ().into_any(),
    }
}
