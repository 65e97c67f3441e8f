//! A recording from the designer's own disk: its boxes, with the prediction on top.

use std::sync::Arc;

use super::measured;
use super::page::{Opened, Outcome, Page};
use super::picture::open::bytes_of;
use crate::models::status::Prediction;
use crate::ui::controls::{button, help};
use crate::ui::screen::Frame;
use crate::ui::{files, heatmap};
use leptos::prelude::*;
use tapsight_data::group::GroupBox;
use tapsight_data::recording::Recording;
use tapsight_project::Side;
use tapsight_protocol::{Answer, Request};
use tapsight_stimuli::{changing, dom};
use wasm_bindgen_futures::spawn_local;

/// Reads a recording. If its picture is among `pictures`, this finds the elements in that.
async fn read(
    page: Page,
    Opened {
        recording,
        pictures,
    }: &Opened,
) -> Result<Recording, String> {
    let name = recording.name();
    let mut recording = files::read(recording, |bytes| Recording::read(&bytes)).await?;
    let Some(picture) = recording.picture.clone() else {
        return Ok(recording);
    };
    let wanted = picture.file.rsplit(['/', '\\']).next().unwrap_or_default();
    let Some(file) = pictures.iter().find(|file| file.name() == wanted) else {
        let advice = format!("Choose {name} together with its picture, {wanted}");
        if recording.regions.is_empty() {
            return Err(format!("{advice}, since it has no boxes."));
        }
        page.studio
            .notices
            .tell(format!("{advice}, for the model to read that too."));
        return Ok(recording);
    };
    let request = Request::Glance {
        file: bytes_of(file).await?,
        page: picture.page_for_elements(recording.screen.height),
    };
    if let Answer::Glance { elements, .. } = page.studio.models.ask(request).await? {
        recording.elements = picture.on_the_page(elements);
    }
    Ok(recording)
}

/// Reads a recording's file, and shows the recording in place of the designs.
pub(super) fn stage(page: Page, opened: Opened) -> AnyView {
    let loaded = RwSignal::new(None);
    let name = opened.recording.name();
    spawn_local(async move {
        match read(page, &opened).await {
            Ok(recording) => drop(loaded.try_set(Some(recording))),
            Err(message) => {
                page.studio.notices.fault(message);
                page.opened.try_set(None);
            }
        }
    });
    changing(move || {
        loaded
            .get()
            .map(|recording| untrack(|| recording_view(page, &name, &recording)))
            .into_any()
    })
}

fn recording_view(page: Page, name: &str, recording: &Recording) -> AnyView {
    let bytes = serde_json::to_vec(recording).expect("a recording has only text and numbers");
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
            map.set(mean.map(Arc::new));
        }
    });

    let frame = Frame::new([recording.screen.width, recording.screen.height].into());
    let boxes = |frame: Frame| {
        let outline = |GroupBox { group, area }| {
            view! {
                <span class="outline" style=frame.at(area)>
                    {group.title()}
                </span>
            }
        };
        recording
            .boxes_at(0.0)
            .map(outline)
            .collect_view()
            .into_any()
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
                    boxes(frame),
                    heatmap::overlay(map.into(), Signal::stored(None), page.appearance, frame),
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
        {measured::view(recording, map, boxes)}
    }
    .into_any()
}
