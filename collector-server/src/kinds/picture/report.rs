//! A picture study's own results: its designs compared, and each task drawn on its picture.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use maud::{Markup, html};
use tapsight_data::picture::file;
use tapsight_study::findings::proportion::Proportion;
use tapsight_study::kinds::picture::comparisons::PictureFindings;
use tapsight_study::kinds::picture::findings::TaskFindings;
use tapsight_study::session::image::Image;
use tapsight_study::words::{counted, people};
use tapsight_train::picture::gaze_map;

use super::drawing::{self, MOST_CLICKS, figure, heatmap};
use super::predictions::{Prediction, PredictionCache};
use crate::background::off_thread;
use crate::kinds::showing::{OwnSection, Showing};
use crate::kinds::task_parts::{differences, percent, time};
use crate::store::Store;

/// The dashboard waits this long for predictions, and gets the rest when it asks again.
const PATIENCE: Duration = Duration::from_millis(700);
/// Pictures are drawn from copies that are at least this wide.
const COPY_WIDTH: usize = 800;
fn areas(task: &TaskFindings) -> Markup {
    let has_clicks = task.task.seconds.is_none();
    let has_gaze = task.viewers > 0;
    html! {
        div.scrolls {
            table {
                thead {
                    tr {
                        th { "Area" }
                        @if has_clicks { th.number { "Clicks" } }
                        @if has_gaze {
                            @for heading in ["Seen by", "First seen after", "Dwell", "Share of gaze"] { th.number { (heading) } }
                        }
                        th.number { "Predicted glance" }
                    }
                }
                tbody {
                    @for found in &task.areas {
                        tr data-area=(found.area.name) {
                            th scope="row" { bdi { (found.area.name) } @if found.area.target { " " small { "target" } } }
                            @if has_clicks { td.number { (percent(found.clicked.percent)) } }
                            @if has_gaze {
                                td.number { (found.seen.count) " of " (found.seen.people) }
                                td.number { (time(found.first_look_ms)) }
                                td.number { (time(found.dwell_ms)) }
                                td.number { (percent(found.dwell_percent)) }
                            }
                            td.number { (found.predicted_percent.map_or("–".into(), |percent| format!("{percent:.1}%"))) }
                        }
                    }
                }
            }
        }
    }
}

fn summary(task: &TaskFindings) -> Markup {
    html! {
        @match (task.success, task.task.seconds) {
            (_, Some(seconds)) => { "Seen for " (seconds) " s by " (people(task.people)) "." }
            (Some(Proportion { count, people, percent }), _) => {
                span data-success {
                    strong { (count) " of " (people) } " clicked a target"
                    @match (percent.value, percent.interval) {
                        (Some(value), Some([low, high])) => (format!(": {value:.0}% (95% interval {low:.0} to {high:.0}).")),
                        _ => ", which is too few to say how many would.",
                    }
                }
            }
            (None, _) => { (people(task.people)) " clicked." }
        }
        @if task.median_ms.is_some() { " The median time to the click was " (time(task.median_ms)) "." }
    }
}

fn task_section(task: &TaskFindings, prediction: Option<&Prediction>) -> Markup {
    let planned = &task.task;
    let dots = if task.success.is_some() {
        ": dots hit, diamonds missed"
    } else {
        ""
    };
    let latest = if task.clicks.len() > MOST_CLICKS {
        "The latest "
    } else {
        ""
    };
    let clicks_caption = format!(
        "{latest}{}{dots}",
        counted(task.clicks.len().min(MOST_CLICKS), "click", "clicks")
    );
    html! {
        div.picture-task data-task={ (task.condition) "/" (task.number) } {
            h3 { bdi { (task.condition) } @if !task.prompt.is_empty() { ": " bdi { (task.prompt) } } }
            p { (summary(task)) }
            div.maps {
                @if planned.seconds.is_none() { (figure(planned, "clicks", &clicks_caption, drawing::clicks(planned, &task.clicks))) }
                @if task.viewers > 0 {
                    (figure(planned, "gaze", &format!("Measured gaze of {}", people(task.viewers)), heatmap(&gaze_map(&task.looks, planned.page()))))
                }
                @if let Some(prediction) = prediction { (figure(planned, "predicted", "Predicted first glance", heatmap(&prediction.map))) }
            }
            @if !task.areas.is_empty() { (areas(task)) }
            @if let Some(caution) = prediction.and_then(|prediction| prediction.caution.as_ref()) { p.help { (caution) } }
        }
    }
}

fn whole(
    findings: &PictureFindings,
    predictions: &[Option<Arc<Prediction>>],
    images: &[(Image, String)],
) -> Markup {
    html! {
        (drawing::definitions(images))
        (differences(&findings.task_differences))
        @for (task, prediction) in findings.tasks.iter().zip(predictions) { (task_section(task, prediction.as_deref())) }
        p.help data-prediction-note {
            "The model predicts where people look in their first five seconds, when they have no goal. Clicks with a goal "
            "are not what it predicts, so expect them to differ. Figures in brackets are 95% intervals."
        }
    }
}

/// The address from which a page gets a picture.
async fn address(store: &Store, id: &str, showing: Showing<'_>) -> Result<String> {
    if let Showing::Dashboard { picture_query, .. } = showing {
        return Ok(format!(
            "../api/pictures/{id}?width={COPY_WIDTH}&{picture_query}"
        ));
    }
    let copy = store
        .picture_copy(id, COPY_WIDTH)
        .await?
        .context("a picture is missing from the store")?;
    Ok(drawing::data_address(
        file::media_type(&copy).context("a stored picture is damaged")?,
        &copy,
    ))
}

/// Adds the model's predictions to the findings, and shows them.
pub async fn section(
    store: &Store,
    findings: &mut PictureFindings,
    showing: Showing<'_>,
) -> Result<OwnSection> {
    let tasks = Vec::from_iter(findings.tasks.iter().map(|task| task.task.clone()));
    let predictions = match showing {
        Showing::Dashboard { predictions, .. } => predictions.of(store, &tasks, PATIENCE).await?,
        Showing::Report => {
            PredictionCache::default()
                .of(store, &tasks, Duration::MAX)
                .await?
        }
    };
    for (task, prediction) in findings.tasks.iter_mut().zip(&predictions) {
        for found in &mut task.areas {
            found.predicted_percent = prediction
                .as_ref()
                .map(|known| 100.0 * f64::from(known.map.sum_in(found.area.place)));
        }
    }
    let mut images = Vec::new();
    for (id, image) in BTreeMap::from_iter(
        tasks
            .into_iter()
            .map(|task| (task.image.id.clone(), task.image)),
    ) {
        images.push((image, address(store, &id, showing).await?));
    }
    let pending = predictions
        .iter()
        .filter(|prediction| prediction.is_none())
        .count();
    let findings = findings.clone();
    Ok(OwnSection {
        html: off_thread(move || whole(&findings, &predictions, &images)).await?,
        pending,
    })
}
