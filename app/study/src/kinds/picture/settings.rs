//! The keys of a picture study's file. `docs/picture-studies.md` describes each.

use serde::{Deserialize, Serialize};
use tapsight_data::geometry::ScreenBox;
use tapsight_data::named_enum;
use tapsight_data::picture::viewing::{Device, Viewing};

use super::plan::{Area, Task};
use crate::session::device::Admit;
use crate::session::image::Image;

named_enum! {
    /// What happens on a screen that is too narrow to show a design legibly.
    pub enum SmallScreens { Scroll = "scroll", Refuse = "refuse" }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PictureSettings {
    pub pictures: Vec<PictureEntry>,
    pub small_screens: SmallScreens,
    pub input: Admit,
    pub full_screen: bool,
}

impl Default for PictureSettings {
    fn default() -> Self {
        Self {
            pictures: Vec::new(),
            small_screens: SmallScreens::Scroll,
            input: Admit::Any,
            full_screen: false,
        }
    }
}

/// One task. The entries that share a name are the tasks of one condition.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PictureEntry {
    pub name: String,
    pub file: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub prompt: String,
    pub seconds: Option<f64>,
    pub device: Option<Device>,
    pub density: Option<f32>,
    pub site: Option<String>,
    /// Right answers that have no name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub targets: Vec<ScreenBox>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub areas: Vec<Area>,
    /// Filled in when `file` is looked up.
    pub image: Option<Image>,
}

impl PictureEntry {
    /// The named areas, followed by the targets under names of their own.
    pub fn all_areas(&self) -> Vec<Area> {
        let named = |(number, &place): (usize, &ScreenBox)| {
            let name = if self.targets.len() > 1 {
                format!("Target {number}")
            } else {
                "Target".into()
            };
            Area {
                name,
                place,
                target: true,
            }
        };
        self.areas
            .iter()
            .cloned()
            .chain((1..).zip(&self.targets).map(named))
            .collect()
    }

    pub(super) fn task(&self, number: usize) -> Task {
        let image = self.image.clone().unwrap_or_default();
        let guess = self.device.map_or(Viewing::guess(image.size()), |device| {
            Viewing::on(device, image.size())
        });
        Task {
            condition: self.name.clone(),
            number,
            file: self.file.clone(),
            image,
            device: guess.device,
            density: self.density.unwrap_or(guess.density).max(0.5),
            site: self.site.as_ref().unwrap_or(&self.file).to_lowercase(),
            prompt: self.prompt.trim().into(),
            seconds: self.seconds,
            areas: self.all_areas(),
        }
    }
}

impl PictureSettings {
    /// The tasks of one condition, in order.
    pub fn tasks_of(&self, condition: &str) -> Vec<Task> {
        let entries = self.pictures.iter().filter(|entry| entry.name == condition);
        (1..)
            .zip(entries)
            .map(|(number, entry)| entry.task(number))
            .collect()
    }
}
