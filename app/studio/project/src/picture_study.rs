//! Turns a screenshot, or a compared pair, into a picture study.

use tapsight_data::geometry::ScreenBox;
use tapsight_study::kinds::picture::plan::Area;
use tapsight_study::kinds::picture::settings::{PictureEntry, PictureSettings};
use tapsight_study::kinds::settings::KindSettings;
use tapsight_study::session::question::Question;

use crate::Project;
use crate::picture::Picture;
use crate::study::{study_of, written};

/// The usual length of a first-impression test.
const VIEWING_SECONDS: f64 = 5.0;

/// What people do with the pictures.
#[derive(Debug, Clone, PartialEq)]
pub enum PictureTask {
    /// Every area is a right answer, except those whose labels are among `not_targets`.
    Click {
        prompt: String,
        not_targets: Vec<String>,
    },
    View,
}

/// A picture's areas in its file's own pixels, without any that lie off it.
fn areas(picture: &Picture, task: &PictureTask) -> Vec<Area> {
    let whole = ScreenBox::from([0.0, 0.0, picture.size[0], picture.size[1]]);
    let mut areas = Vec::new();
    for (name, area) in picture.labels().into_iter().zip(&picture.areas) {
        let in_file = |place: ScreenBox| {
            ScreenBox::from(<[f32; 4]>::from(place).map(|px| (px * picture.density).round()))
        };
        let place = area
            .place
            .intersection(whole)
            .map(in_file)
            .filter(|place| !place.is_empty());
        let target =
            matches!(task, PictureTask::Click { not_targets, .. } if !not_targets.contains(&name));
        areas.extend(place.map(|place| Area {
            name,
            place,
            target,
        }));
    }
    areas
}

impl Project {
    /// Whether any of the screens that are compared is a picture.
    pub fn shows_pictures(&self) -> bool {
        self.screens.iter().any(|(_, screen)| screen.shows_picture)
    }

    /// Each design's picture, or why the designs cannot be run as a picture study.
    pub fn study_pictures(&self) -> Result<Vec<&Picture>, String> {
        let mut pictures = Vec::new();
        for (side, screen) in self.screens.iter() {
            if !screen.shows_picture {
                return Err(format!(
                    "design {side} is an editor, and a study needs two pictures or two editors"
                ));
            }
            let picture = screen.shown_picture().filter(|_| screen.has_image());
            pictures.push(
                picture.ok_or_else(|| {
                    format!("design {side} needs its picture; drop it on the page")
                })?,
            );
        }
        Ok(pictures)
    }

    /// Writes a study file with each design as a condition. `files` names each design's picture.
    pub fn picture_study_file(
        &self,
        name: &str,
        task: &PictureTask,
        files: &[String],
    ) -> Result<String, String> {
        let (prompt, seconds) = match task {
            PictureTask::Click { prompt, .. } if prompt.trim().is_empty() => {
                return Err("say what people should click".into());
            }
            PictureTask::Click { prompt, .. } => (prompt.trim(), None),
            PictureTask::View => ("", Some(VIEWING_SECONDS)),
        };
        let mut settings = PictureSettings::default();
        for (((side, _), picture), file) in
            self.screens.iter().zip(self.study_pictures()?).zip(files)
        {
            settings.pictures.push(PictureEntry {
                name: side.to_string(),
                file: file.clone(),
                prompt: prompt.into(),
                seconds,
                device: Some(picture.device()),
                density: Some(picture.density),
                areas: areas(picture, task),
                ..PictureEntry::default()
            });
        }
        let mut study = study_of(name, KindSettings::Picture(settings));
        if seconds.is_some() {
            let question = |id: &str, text: &str| Question {
                id: id.into(),
                text: text.into(),
                required: true,
                ..Question::default()
            };
            study.shared.condition_questions = vec![
                question("about", "What do you think this page is for?"),
                question("recall", "What do you remember seeing?"),
            ];
        }
        written(&study)
    }
}
