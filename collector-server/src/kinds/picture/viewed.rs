//! The gaze on each of a study's pictures, which is both exported and trained on.

use std::collections::BTreeMap;

use anyhow::Result;
use tapsight_data::picture::looks::Look;
use tapsight_data::picture::viewing::{PX_PER_DEGREE, Page};
use tapsight_data::tracks::Fixation;
use tapsight_study::findings::estimate::median;
use tapsight_study::kinds::picture::plan::Task;
use tapsight_study::kinds::picture::results::PictureResults;
use tapsight_study::session::facts::SessionFacts;
use tapsight_train::picture::shown::Shown;

use crate::store::Store;

/// One person's gaze during one usable task.
pub struct Viewing {
    pub task: Task,
    pub participant: String,
    pub simulated: bool,
    /// In the file's own pixels.
    pub looks: Vec<Fixation>,
    px_per_degree: Option<f32>,
}

pub fn viewings(facts: &SessionFacts, results: &PictureResults) -> Vec<Viewing> {
    let usable = results.tasks.iter().filter(|shown| shown.row.is_usable());
    let all = usable.map(|shown| Viewing {
        task: shown.row.task.clone(),
        participant: facts.id.clone(),
        simulated: !facts.is_participant(),
        looks: shown.looks(),
        px_per_degree: shown.px_per_degree(),
    });
    all.filter(|viewing| !viewing.looks.is_empty()).collect()
}

/// Sorts viewings by their picture's ID. No list is empty.
pub fn by_picture(viewings: &[Viewing]) -> BTreeMap<&str, Vec<&Viewing>> {
    let mut sorted: BTreeMap<&str, Vec<&Viewing>> = BTreeMap::new();
    for viewing in viewings {
        sorted
            .entry(&viewing.task.image.id)
            .or_default()
            .push(viewing);
    }
    sorted
}

/// A picture as a page, at the scale at which these people saw it if their files gave that.
pub fn page(viewings: &[&Viewing]) -> Page {
    let mut page = viewings[0].task.page();
    let given = viewings
        .iter()
        .filter_map(|viewing| viewing.px_per_degree)
        .filter(|px| PX_PER_DEGREE.contains(px));
    if let Some(px_per_degree) = median(given.map(f64::from).collect()) {
        page.screen.px_per_degree = px_per_degree as f32;
    }
    page
}

/// Each picture with everyone's looks at it, as the trainer reads them.
pub async fn for_training(store: &Store, viewings: &[Viewing]) -> Result<Vec<Shown>> {
    let mut pictures = Vec::new();
    for (id, viewings) in by_picture(viewings) {
        let mut looks = Vec::new();
        for Viewing {
            participant,
            simulated,
            looks: fixations,
            ..
        } in &viewings
        {
            looks.extend(fixations.iter().map(|fixation| Look {
                participant: participant.clone(),
                at: fixation.at,
                simulated: *simulated,
            }));
        }
        let task = &viewings[0].task;
        pictures.push(Shown {
            name: task.file.clone(),
            site: task.site.clone(),
            file: store.original_picture(id).await?.into(),
            device: task.device,
            page: page(&viewings),
            looks,
        });
    }
    Ok(pictures)
}
