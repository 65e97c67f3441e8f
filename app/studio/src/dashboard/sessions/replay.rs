//! Plays a block of trials or a task back from its events.

use crate::ui::heatmap::Appearance;
use leptos::prelude::*;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::recording::Recording;
use tapsight_protocol::{Answer, RecordingUpdate, Request};
use tapsight_study::kinds::Kind;
use tapsight_study::session::replay::Clip;

use super::playback::{Layers, Playback};
use crate::dashboard::kinds;
use crate::dashboard::results::timeline;
use crate::models::Models;
use crate::models::status::{Prediction, status};
use crate::ui::controls::help;
use crate::ui::heatmap;
use crate::ui::screen::Frame;
use crate::ui::scrubber::Scrubber;

/// Predicts attention while a task is replayed. Returns two views, the heatmap with the gaze marker
/// and any caution about the map, and then the state of the prediction.
fn attention(
    models: Models,
    recording: StoredValue<Recording>,
    scrubber: Scrubber,
    frame: Frame,
    appearance: Appearance,
) -> ((AnyView, AnyView), Memo<Prediction>) {
    let map = RwSignal::new(None);
    let prediction = RwSignal::new(Prediction::Loading);
    // The generation of the worker that already holds the recording.
    let sent_to = StoredValue::new(None);
    let ask = move || {
        let is_already_sent =
            sent_to.write_value().replace(models.generation()) == Some(models.generation());
        let update = if is_already_sent {
            RecordingUpdate {
                second: false,
                fresh: false,
                tail: Vec::new(),
            }
        } else {
            RecordingUpdate::new(false, true, &recording.read_value())
        };
        Some((
            Request::Frame {
                update,
                method: Method::Mixture,
                mode: Mode::Offline,
                at_ms: Some(scrubber.t_ms()),
                page_px: None,
            },
            (),
        ))
    };
    models.follow(ask, move |reply, ()| {
        Prediction::note(prediction, &reply);
        sent_to.update_value(|sent_to| *sent_to = sent_to.filter(|_| reply.is_ok()));
        map.set(if let Ok(Answer::Map(map)) = reply {
            Some(std::sync::Arc::new(map))
        } else {
            None
        });
    });
    let gaze = Signal::derive(move || recording.read_value().gaze_at(scrubber.t_ms()));
    let above = (
        heatmap::overlay(map.into(), Signal::stored(None), appearance, frame),
        frame.marker("fixation", "Gaze", gaze),
    );
    (
        (above.into_any(), heatmap::extrapolation(map)),
        Memo::new(move |_| prediction.get()),
    )
}

pub fn player(
    models: Models,
    kind: Kind,
    clips: Vec<Clip>,
    recording: Option<Recording>,
) -> AnyView {
    if clips.is_empty() {
        return help(
            "There is nothing to replay: no trial or task is stored, or the person withdrew.",
        );
    }
    let screen_size = recording
        .as_ref()
        .map(|recording| [recording.screen.width, recording.screen.height]);
    let playback = Playback::new(clips, screen_size);
    let Playback {
        scrubber, frame, ..
    } = playback;
    let Layers {
        screen,
        markers,
        below,
    } = kinds::replay(kind, playback);
    let pointer = playback.follow(|clip, t_ms| clip.pointer_at(t_ms).pointer);
    let appearance = Appearance::new(0.6);
    let recording = recording.map(StoredValue::new);
    let (views, prediction) = recording
        .map(|recording| attention(models, recording, scrubber, frame, appearance))
        .unzip();
    let (above, caution) = views.unzip();
    let markers = (
        above,
        markers,
        frame.marker("pointer", "The pointer", pointer.into()),
    );
    let legend = recording.map(|_| view! {
        <div class="above-stage">
            {help(
                "Grey bars stand for masked text, and the ring for gaze. The colours are predicted \
                 attention.",
            )}
            <label class="control inline">
                "Opacity" <input type="range" min="0" max="100" bind:value=appearance.slider />
            </label> {heatmap::legend(appearance)}
        </div>
    });
    view! {
        <div
            class="stack replay"
            data-replay
            data-prediction=move || prediction.map(|state| state.read().name())
        >
            {prediction.map(|prediction| status(models, prediction))}
            {frame.view(screen, markers.into_any())}
            {scrubber.view()}
            {caution}
            {legend}
            {below}
            {recording.map(|recording| timeline::charts(models, recording.get_value()))}
        </div>
    }
    .into_any()
}
