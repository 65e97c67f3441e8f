//! Gaze, mouse and caret through one task (Xu et al., Figure 6), beside the model's likeliest
//! fixation.

use leptos::prelude::*;
use tapsight_data::attention::Method;
use tapsight_data::geometry::Point;
use tapsight_data::recording::Recording;
use tapsight_protocol::{Answer, Request};

use crate::models::Models;
use crate::ui::chart::{Line, chart};

/// The number of moments at which gaze, mouse and caret are sampled.
const POINTS: usize = 400;

pub fn charts(models: Models, recording: Recording) -> AnyView {
    let peaks = RwSignal::new(Vec::new());
    let file = serde_json::to_vec(&recording).unwrap_or_default();
    let ask = move || {
        Some((
            Request::Peaks {
                file: file.clone(),
                method: Method::Mixture,
            },
            (),
        ))
    };
    models.follow(ask, move |reply, ()| {
        peaks.set(if let Ok(Answer::Peaks(found)) = reply {
            found
        } else {
            Vec::new()
        })
    });
    let recording = StoredValue::new(recording);
    let lines = move |axis: usize| {
        let recording = recording.read_value();
        let peaks = peaks.read();
        let line = |name: &str, colour, count: usize, at: &dyn Fn(usize, f64) -> Option<Point>| {
            let times_ms =
                (0..count).map(|index| (index as f64 + 0.5) / count as f64 * recording.duration_ms);
            let points = times_ms.enumerate().map(|(index, t_ms)| {
                (
                    (t_ms / 1000.0) as f32,
                    at(index, t_ms).map_or(f32::NAN, |at| <[f32; 2]>::from(at)[axis]),
                )
            });
            Line {
                name: name.into(),
                colour,
                dashed: colour == 6,
                points: points.collect(),
                band: Vec::new(),
            }
        };
        // The numbers are indices into the chart's palette. Colour 6, grey, is for the prediction,
        // which is also the only dashed line.
        let all = [
            line("Predicted peak", 6, peaks.len(), &|index, _| {
                Some(peaks[index])
            }),
            line("Gaze", 1, POINTS, &|_, t_ms| recording.gaze_at(t_ms)),
            line("Mouse", 0, POINTS, &|_, t_ms| recording.mouse_at(t_ms)),
            line("Caret", 2, POINTS, &|_, t_ms| recording.caret_at(t_ms)),
        ];
        all.into_iter()
            .filter(|line| line.points.iter().any(|point| !point.1.is_nan()))
            .collect()
    };
    view! {
        <div class="columns" data-figure="timeline">
            <div>{chart("Time, s", "From the left, px", Signal::derive(move || lines(0)))}</div>
            <div>{chart("Time, s", "From the top, px", Signal::derive(move || lines(1)))}</div>
        </div>
    }
    .into_any()
}
