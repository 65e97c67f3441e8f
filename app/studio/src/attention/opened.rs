//! A recording from the designer's own disk: its boxes, with the prediction on top.

use leptos::prelude::*;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::recording::{Group, Recording};
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::dom;

use super::{Preview, heatmap};
use crate::controls::Picked;
use crate::predictor::Prediction;

pub(super) fn stage(
    Preview { design, predictor, prediction, retry }: Preview,
    file: Picked,
    close: impl Fn() + 'static,
) -> AnyView {
    let back = view! { <button class="button" on:click=move |_| close()>"Back to the editor"</button> };
    let read = file.bytes.and_then(|bytes| Ok((Recording::read(&bytes).map_err(|error| error.to_string())?, bytes)));
    let (recording, bytes) = match read {
        Ok(read) => read,
        Err(cause) => return view! { <div class="panel"><p class="fault" role="alert">{format!("{}: {cause}", file.name)}</p>{back}</div> }.into_any(),
    };
    let (map, npy) = (RwSignal::new(None), RwSignal::new(None));
    let ask = move || {
        retry.track();
        prediction.set(Prediction::Loading);
        npy.set(None);
        let (method, mode) = (design.method.get(), design.mode.get());
        Some((Request::Recording { file: bytes.clone(), method, mode }, (method, mode)))
    };
    predictor.follow(ask, move |reply, asked| {
        if asked == (design.method.get_untracked(), design.mode.get_untracked()) {
            prediction.set(Prediction::of(&reply));
            let (bytes, mean) =
                if let Ok(Answer::Maps { npy, mean }) = reply { Some((npy, mean)) } else { None }.unzip();
            npy.set(bytes);
            map.set(mean);
        }
    });

    let screen = recording.screen;
    let outline = move |(group, area): (Group, ScreenBox)| {
        let [left, width] = [area.x, area.width].map(|px| 100.0 * px / screen.width);
        let [top, height] = [area.y, area.height].map(|px| 100.0 * px / screen.height);
        view! { <span class="outline" style=format!("left: {left}%; top: {top}%; width: {width}%; height: {height}%")>{group.name()}</span> }
    };
    let (boxes, name) = (recording.boxes_at(0.0).map(outline).collect_view(), format!("{}.npy", recording.id));
    let save = move |_| npy.read().iter().for_each(|bytes| dom::download(&name, bytes));
    view! {
        <div class="screen plain" style=format!("--shape: {}", screen.width / screen.height)>{boxes} {heatmap::overlay(map, design.opacity)}</div>
        <div class="row">
            <span class="help">{format!("{}: {:.0} s, with its boxes as they stood at the start", file.name, recording.duration_ms / 1000.0)}</span>
            <button class="button primary" data-action="download" disabled=move || npy.read().is_none() on:click=save>"Download the maps"</button>
            {back}
        </div>
    }
    .into_any()
}
