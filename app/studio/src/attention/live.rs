//! The real editor, with the prediction following its input.

use gloo::timers::callback::Interval;
use leptos::html::Div;
use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::recording::{Recording, Screen};
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::Log;
use tapsight_stimuli::dom::{self, listen, now_ms};
use tapsight_stimuli::editor::{Pixels, SynthesizedEditor};
use tapsight_study::derive::recordings::Recorder;
use tapsight_study::event::{Event, Timed};
use tapsight_study::layout::Layout;

use super::{Preview, heatmap};
use crate::predictor::Prediction;

/// A laptop's screen.
const SCREEN_PX: [f32; 2] = [1280.0, 800.0];
/// The live map changes with time alone, as earlier input slides out of the model's window.
const TICK_MS: u32 = 100;

pub(super) fn stage(Preview { design, predictor, prediction, retry }: Preview, layout: Layout) -> AnyView {
    let empty = Recording::new("live".into(), String::new(), Screen::new(SCREEN_PX[0], SCREEN_PX[1]));
    let (recorder, fresh) = (StoredValue::new(Recorder::new(empty, now_ms())), StoredValue::new(true));
    let (map, input) = (RwSignal::new(None), Trigger::new());
    let is_working = move || !matches!(*prediction.read_untracked(), Prediction::Failed(_));
    let log = Log(Callback::new(move |Timed { t_ms, event }| {
        recorder.write_value().add(t_ms, &event);
        if event == Event::Continue {
            design.mode.set(Mode::Static);
        } else if is_working() {
            input.notify();
        }
    }));
    StoredValue::new_local(Interval::new(TICK_MS, move || {
        if design.mode.get_untracked() == Mode::Online && is_working() && !document().hidden() {
            input.notify();
        }
    }));
    let ask = move || {
        input.track();
        retry.track();
        let tail = serde_json::to_vec(&recorder.write_value().take(now_ms())).ok()?;
        Some((
            Request::Live {
                tail,
                fresh: std::mem::take(&mut *fresh.write_value()),
                method: design.method.get(),
                mode: design.mode.get(),
            },
            (),
        ))
    };
    predictor.follow(ask, move |reply, ()| {
        prediction.maybe_update(|state| std::mem::replace(state, Prediction::of(&reply)) != *state);
        map.set(if let Ok(Answer::Map(map)) = reply { Some(map) } else { None });
    });

    let (frame, scale) = (NodeRef::<Div>::new(), RwSignal::new(1.0));
    let fit =
        move || frame.get_untracked().into_iter().for_each(|frame| scale.set(dom::area(&frame).width / SCREEN_PX[0]));
    frame.on_load(move |_| fit());
    listen(&window(), "resize", move |_: &web_sys::Event| fit());
    view! {
        <div class="screen" style=format!("--shape: {}", SCREEN_PX[0] / SCREEN_PX[1]) node_ref=frame>
            <div class="fitted" style=move || format!("transform: scale({})", scale.get())>
                <SynthesizedEditor layout=layout theme=design.theme size=SCREEN_PX pixels=Pixels::Own log=log />
            </div>
            {heatmap::overlay(map, design.opacity)}
        </div>
    }
    .into_any()
}
