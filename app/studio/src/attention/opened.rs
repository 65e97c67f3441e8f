//! A recording from the designer's own disk: its boxes, with the prediction on top.

use leptos::prelude::*;
use tapsight_data::group::GroupBox;
use tapsight_data::recording::Recording;
use tapsight_project::Side;
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::{changing, dom};
use wasm_bindgen_futures::spawn_local;
use web_sys::File;

use super::page::{Outcome, Page};
use crate::models::status::Prediction;
use crate::ui::controls::{button, help};
use crate::ui::screen::Frame;
use crate::ui::{files, heatmap};

/// Reads a recording's file, and shows the recording in place of the designs.
pub(super) fn stage(page: Page, file: File) -> AnyView {
    let read = RwSignal::new(None);
    let name = file.name();
    spawn_local(async move {
        match files::read(&file, |bytes| {
            Recording::read(&bytes).map(|recording| (recording, bytes))
        })
        .await
        {
            Ok(loaded) => drop(read.try_set(Some(loaded))),
            Err(message) => {
                page.studio.notices.fault(message);
                page.opened.try_set(None);
            }
        }
    });
    changing(move || {
        read.get()
            .map(|(recording, bytes)| untrack(|| recording_view(page, &name, &recording, bytes)))
            .into_any()
    })
}

fn recording_view(page: Page, name: &str, recording: &Recording, bytes: Vec<u8>) -> AnyView {
    let Outcome {
        map, prediction, ..
    } = page.outcome(Side::A);
    let npy = RwSignal::new(None);
    let ask = move || {
        prediction.set(Prediction::Loading);
        npy.set(None);
        let method = page.method.get();
        let mode = page.mode.get();
        Some((
            Request::Recording {
                file: bytes.clone(),
                method,
                mode,
            },
            (method, mode),
        ))
    };
    page.studio.models.follow(ask, move |reply, asked| {
        if asked == (page.method.get_untracked(), page.mode.get_untracked()) {
            Prediction::note(prediction, &reply);
            let (bytes, mean) = if let Ok(Answer::Maps { npy, mean }) = reply {
                Some((npy, mean))
            } else {
                None
            }
            .unzip();
            npy.set(bytes);
            map.set(mean);
        }
    });

    let frame = Frame::new([recording.screen.width, recording.screen.height].into());
    let outline = |GroupBox { group, area }| {
        view! {
            <span class="outline" style=frame.at(area)>
                {group.title()}
            </span>
        }
    };
    let saved_as = format!("{}.npy", recording.id);
    let save = move || {
        npy.read_untracked()
            .iter()
            .for_each(|bytes| dom::download(&saved_as, bytes))
    };
    view! {
        {frame
            .view(
                ().into_any(),
                (
                    recording.boxes_at(0.0).map(outline).collect_view(),
                    heatmap::overlay(map, Signal::stored(None), page.opacity),
                )
                    .into_any(),
            )}
        {heatmap::extrapolation(map)}
        <div class="row">
            {help(format!("{name}: {:.0} s of input", recording.duration_ms / 1000.0))}
            {button("download", "Download the maps")
                .primary()
                .disabled(move || npy.read().is_none())
                .does(save)}
            {button("back", "Back to the design").does(move || page.opened.set(None))}
        </div>
    }
    .into_any()
}
