//! A designer's screenshot, and the areas that they have marked on it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::{Deserialize, Serialize};
use tapsight_data::geometry::ScreenBox;
use tapsight_data::group::Group;
use tapsight_data::picture::Size;
use tapsight_data::picture::file::{MAX_PIXELS, MAX_SIDE};
use tapsight_data::picture::viewing::{Device, Page, Viewing};

pub const MAX_AREAS: usize = 200;
/// An image's address begins with this if its file is in the browser's storage.
pub const STORED: &str = "stored:";

/// A part of a picture whose share of attention the designer wants to know.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredArea", into = "StoredArea")]
pub struct Area {
    /// It may be empty.
    pub name: String,
    /// The group says whether the area takes typing. Without the image, it is also all that a model
    /// knows of the area.
    pub group: Group,
    pub place: ScreenBox,
}

/// In files an area is `[group, box, name]`, and an empty name is left out.
#[derive(Serialize, Deserialize)]
struct StoredArea(
    Group,
    ScreenBox,
    #[serde(default, skip_serializing_if = "String::is_empty")] String,
);

impl From<StoredArea> for Area {
    fn from(StoredArea(group, place, name): StoredArea) -> Self {
        Self { name, group, place }
    }
}

impl From<Area> for StoredArea {
    fn from(area: Area) -> Self {
        Self(area.group, area.place, area.name)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Picture {
    /// Where the image's file is. This is a `data:` URL, or a key that begins with [`STORED`], or
    /// empty if the design came from a link.
    pub image: Arc<str>,
    /// The width and height in CSS pixels, which are also the units of the areas.
    pub size: [f32; 2],
    /// The file's pixels for each CSS pixel.
    #[serde(default = "one")]
    pub density: f32,
    /// A picture from a `project/1` file has none.
    #[serde(default)]
    device: Option<Device>,
    #[serde(rename = "boxes")]
    pub areas: Vec<Area>,
}

fn one() -> f32 {
    1.0
}

/// The `data:` URL that holds an image's file.
pub fn embed(media_type: &str, bytes: &[u8]) -> Arc<str> {
    format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes)).into()
}

/// The file in an image's address, if that is a `data:` URL.
pub fn embedded(image: &str) -> Option<Vec<u8>> {
    let (_, encoded) = image.strip_prefix("data:")?.split_once(";base64,")?;
    BASE64_STANDARD.decode(encoded).ok()
}

impl Picture {
    /// A picture whose device and density are guessed from the size of its file.
    pub fn new(image: Arc<str>, file: Size) -> Self {
        let Viewing { device, density } = Viewing::guess(file);
        Self {
            image,
            size: [file.width, file.height].map(|pixels| pixels as f32 / density),
            density,
            device: Some(device),
            areas: Vec::new(),
        }
    }

    fn file_size(&self) -> Size {
        let [width, height] = self.size.map(|px| (px * self.density).round() as usize);
        Size { width, height }
    }

    pub fn device(&self) -> Device {
        self.device
            .unwrap_or_else(|| Viewing::guess(self.file_size()).device)
    }

    pub fn page(&self) -> Page {
        Page::on(self.device(), self.size)
    }

    /// Sets the device, and the density that a screenshot of this size most likely has on it.
    pub fn set_device(&mut self, device: Device) {
        self.device = Some(device);
        self.set_density(Viewing::on(device, self.file_size()).density);
    }

    /// The areas stay on the same parts of the image.
    pub fn set_density(&mut self, density: f32) {
        let file = self.file_size();
        let scale = self.density / density;
        self.size = [file.width, file.height].map(|pixels| pixels as f32 / density);
        self.density = density;
        for area in &mut self.areas {
            area.place = <[f32; 4]>::from(area.place).map(|px| px * scale).into();
        }
    }

    /// Takes over the areas of the picture that this one replaces, and its device and density if
    /// the two files are equally wide. The areas are scaled by the ratio of the widths, unless those
    /// are within 5% of each other, and are kept inside the new picture.
    pub fn succeed(&mut self, old: Self) {
        if old.file_size().width == self.file_size().width {
            self.device = Some(old.device());
            self.set_density(old.density);
        }
        let [width, height] = self.size;
        let scale = Some(width / old.size[0])
            .filter(|scale| (scale - 1.0).abs() > 0.05)
            .unwrap_or(1.0);
        self.areas = old.areas;
        for Area { place, .. } in &mut self.areas {
            place.width = (place.width * scale).min(width);
            place.height = (place.height * scale).min(height);
            place.x = (place.x * scale).min(width - place.width);
            place.y = (place.y * scale).min(height - place.height);
        }
    }

    /// What each area is called in a table. No two are the same, whatever their letter case.
    pub fn labels(&self) -> Vec<String> {
        let mut taken = HashSet::new();
        let mut uses: HashMap<String, usize> = HashMap::new();
        let label = |area: &Area| {
            let name = Some(area.name.trim()).filter(|name| !name.is_empty());
            let name = name.unwrap_or(area.group.title());
            let uses = uses.entry(name.to_lowercase()).or_default();
            *uses += 1;
            let mut candidates = (*uses..).map(|number| match number {
                1 => name.to_string(),
                _ => format!("{name} ({number})"),
            });
            candidates
                .find(|label| taken.insert(label.to_lowercase()))
                .unwrap_or_default()
        };
        self.areas.iter().map(label).collect()
    }

    pub(crate) fn check(&self) -> Result<(), String> {
        let starts = ["data:image/", STORED];
        if !(self.image.is_empty() || starts.iter().any(|start| self.image.starts_with(start))) {
            return Err("its picture must be inside the file".into());
        }
        let [width, height] = self.size;
        let is_a_side = |px: f32| (1.0..=MAX_SIDE as f32).contains(&px);
        let fits = is_a_side(width)
            && is_a_side(height)
            && width * height <= MAX_PIXELS as f32
            && (1.0..=16.0).contains(&self.density);
        if !fits {
            return Err("its picture has an impossible size or density".into());
        }
        if self.areas.len() > MAX_AREAS {
            return Err(format!("it may have at most {MAX_AREAS} areas"));
        }
        let is_a_box = |area: &Area| {
            let place = area.place;
            place.width >= 0.0
                && place.height >= 0.0
                && (place.right() + place.bottom()).is_finite()
        };
        if !self.areas.iter().all(is_a_box) {
            return Err("a box is [x, y, width, height], with no negative size".into());
        }
        Ok(())
    }
}

/// A name for a new area that none of `areas` has, such as "Button 2".
pub fn unused_name<'a>(stem: &str, areas: impl Iterator<Item = &'a Area>) -> String {
    let taken: HashSet<String> = areas.map(|area| area.name.to_lowercase()).collect();
    let mut names = (1..).map(|number| format!("{stem} {number}"));
    names
        .find(|name| !taken.contains(&name.to_lowercase()))
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn picture(names: &[String]) -> Picture {
        let file = Size {
            width: 1440,
            height: 2500,
        };
        let area = |name: &String| Area {
            name: name.clone(),
            group: Group::Other,
            place: [720.0, 100.0, 360.0, 50.0].into(),
        };
        Picture {
            areas: names.iter().map(area).collect(),
            ..Picture::new(embed("image/png", b"pixels"), file)
        }
    }

    proptest! {
        #[test]
        fn any_names_survive_a_file_and_give_distinct_labels(
            names in prop::collection::vec(r#"[aA"<]?( \(2\))?"#, 0..8)
        ) {
            let picture = picture(&names);
            let json = serde_json::to_string(&picture).unwrap();
            prop_assert_eq!(&serde_json::from_str::<Picture>(&json).unwrap(), &picture);
            prop_assert_eq!(embedded(&picture.image).unwrap(), b"pixels");
            let labels = HashSet::<_>::from_iter(picture.labels().iter().map(|it| it.to_lowercase()));
            prop_assert_eq!(labels.len(), names.len());
        }
    }

    #[test]
    fn areas_stay_on_their_parts_when_the_device_changes_and_the_next_version_keeps_all() {
        let mut first = picture(&["Sign up".into()]);
        assert_eq!(
            (first.device(), first.size),
            (Device::Desktop, [1440.0, 2500.0])
        );
        first.set_device(Device::Phone);
        assert_eq!(first.size, [360.0, 625.0]);
        assert_eq!(first.areas[0].place, [180.0, 25.0, 90.0, 12.5].into());
        let mut second = picture(&[]);
        second.succeed(first.clone());
        assert_eq!(second, first);
    }
}
