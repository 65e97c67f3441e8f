//! Plans a picture study.

use rand::rngs::ChaCha8Rng;

use super::plan::{PicturePlan, PictureStep, Task};
use super::settings::{PictureSettings, SmallScreens};
use crate::kinds::KindPlan;
use crate::kinds::contract::{IdleKeys, OwnSettings};
use crate::phrases::Phrases;
use crate::session::checks::Fault;
use crate::session::device::Needs;
use crate::session::image::{FindImage, Image};
use crate::session::plan::Step;
use crate::session::settings::SharedSettings;
use crate::words::{counted, listed};

/// The least width and height of any window, in CSS px. A phone on its side has this height.
const SMALLEST_WINDOW_PX: f32 = 240.0;

impl OwnSettings for PictureSettings {
    fn stimulus_names(&self) -> Vec<String> {
        let mut names = Vec::new();
        for entry in &self.pictures {
            if !names.contains(&entry.name) {
                names.push(entry.name.clone());
            }
        }
        names
    }

    fn stimulus(&self, name: &str, _: Phrases) -> Option<serde_json::Value> {
        // Nobody sees an area or a file's name, so those may change after people have taken part.
        let as_seen = |task: Task| {
            let targets = Vec::from_iter(
                task.areas
                    .iter()
                    .filter(|area| area.target)
                    .map(|area| area.place),
            );
            serde_json::json!([task.image, task.density, task.prompt, task.seconds, targets])
        };
        let tasks = Vec::from_iter(self.tasks_of(name).into_iter().map(as_seen));
        (!tasks.is_empty()).then(|| tasks.into())
    }

    fn needs(&self) -> Needs {
        let must_fit = self
            .pictures
            .iter()
            .filter(|_| self.small_screens == SmallScreens::Refuse);
        let width_px = must_fit
            .map(|entry| entry.task(1).least_width_px())
            .fold(SMALLEST_WINDOW_PX, f32::max);
        Needs {
            input: self.input.input(),
            viewport: [width_px, SMALLEST_WINDOW_PX],
            screens: Vec::new(),
        }
    }

    fn measures_time(&self) -> bool {
        self.pictures.iter().any(|entry| entry.seconds.is_none())
    }

    fn images(&self) -> Vec<(&str, &Image)> {
        self.pictures
            .iter()
            .filter_map(|entry| Some((entry.file.as_str(), entry.image.as_ref()?)))
            .collect()
    }

    fn find_images(&mut self, find: FindImage) -> Result<(), Fault> {
        for (index, entry) in self.pictures.iter_mut().enumerate() {
            let fault = |cause| Fault::new(format_args!("pictures.{index}.file"), cause);
            entry.image = Some(find(&entry.file).map_err(fault)?);
        }
        Ok(())
    }

    fn idle_keys(&self) -> Option<IdleKeys> {
        None
    }

    fn check(&self, _: &SharedSettings) -> Result<(), Fault> {
        self.check_values()
    }

    fn plan(
        &self,
        study: &SharedSettings,
        stimuli: &[String],
        _: &mut ChaCha8Rng,
    ) -> (KindPlan, Vec<Step>) {
        let mut steps = Vec::new();
        for (order, name) in (1..).zip(stimuli) {
            steps.extend(
                self.tasks_of(name)
                    .into_iter()
                    .map(|task| Step::Picture(PictureStep::Picture(task))),
            );
            steps.extend(Step::after_condition(study, name, order));
        }
        (
            KindPlan::Picture(PicturePlan {
                full_screen: self.full_screen,
            }),
            steps,
        )
    }

    fn procedure(&self) -> String {
        let mut text = format!(
            "Its conditions had {} in all.",
            counted(self.pictures.len(), "task", "tasks")
        );
        if self.measures_time() {
            text += " In a first-click task, a person read a prompt, pressed Start, and tapped or clicked once in a picture.";
        }
        let mut seconds = Vec::from_iter(self.pictures.iter().filter_map(|entry| entry.seconds));
        seconds.sort_by(f64::total_cmp);
        seconds.dedup();
        if !seconds.is_empty() {
            let times = listed(seconds.iter().map(f64::to_string), "or");
            text += &format!(
                " In a viewing task, a person pressed Start and saw a picture once, for {times} s."
            );
        }
        text += match self.small_screens {
            SmallScreens::Scroll => {
                " A picture was scaled down to the window, to no less than 65%, and scrolled beyond that."
            }
            SmallScreens::Refuse => {
                " A picture was scaled down to the window, and windows too narrow for 65% were not admitted."
            }
        };
        text + self.input.in_words()
    }
}
