//! Refuses settings that a picture study cannot run with.

use tapsight_data::geometry::ScreenBox;

use super::settings::{PictureEntry, PictureSettings};
use crate::session::checks::{Fault, condition_name, distinct, require, within};

const MOST_PICTURES: usize = 200;
const MOST_AREAS: usize = 200;
const MOST_PROMPT_CHARACTERS: usize = 500;

fn check_box(path: &str, place: ScreenBox, entry: &PictureEntry) -> Result<(), Fault> {
    let is_a_box =
        place.width >= 1.0 && place.height >= 1.0 && (place.right() + place.bottom()).is_finite();
    require(
        is_a_box,
        path,
        "expected [x, y, width, height] in the file's pixels, with a size of at least 1",
    )?;
    let Some(image) = &entry.image else {
        return Ok(());
    };
    let cause = format_args!(
        "lies outside the picture, which has {} x {} pixels",
        image.width, image.height
    );
    require(image.area().contains(place.centre()), path, cause)
}

fn check_entry(path: &str, entry: &PictureEntry) -> Result<(), Fault> {
    let at = |key: &str| format!("{path}.{key}");
    condition_name(at("name"), &entry.name)?;
    require(
        !entry.file.is_empty(),
        at("file"),
        "expected the name of a picture's file",
    )?;
    let has_task = entry.seconds.is_some() || !entry.prompt.trim().is_empty();
    require(
        has_task,
        at("prompt"),
        "say what to click, or give seconds for a picture that is only looked at",
    )?;
    let is_short = entry.prompt.chars().count() <= MOST_PROMPT_CHARACTERS;
    require(
        is_short,
        at("prompt"),
        format_args!("may have at most {MOST_PROMPT_CHARACTERS} characters"),
    )?;
    within(at("seconds"), entry.seconds.unwrap_or(1.0), 0.05..=600.0)?;
    within(at("density"), entry.density.unwrap_or(1.0), 0.5..=16.0)?;

    let areas = entry.all_areas();
    within(at("areas"), areas.len(), 0..=MOST_AREAS)?;
    let is_clicked = entry.seconds.is_none() || areas.iter().all(|area| !area.target);
    require(
        is_clicked,
        at("seconds"),
        "a picture that is only looked at cannot have a right answer to click",
    )?;
    for (index, &place) in entry.targets.iter().enumerate() {
        check_box(&at(&format!("targets.{index}")), place, entry)?;
    }
    for (index, area) in entry.areas.iter().enumerate() {
        condition_name(at(&format!("areas.{index}.name")), &area.name)?;
        check_box(&at(&format!("areas.{index}.box")), area.place, entry)?;
    }
    distinct(at("areas"), areas.iter().map(|area| &area.name))
}

impl PictureSettings {
    pub(super) fn check_values(&self) -> Result<(), Fault> {
        require(
            !self.pictures.is_empty(),
            "pictures",
            "add at least one picture",
        )?;
        within("pictures", self.pictures.len(), 1..=MOST_PICTURES)?;
        for (index, entry) in self.pictures.iter().enumerate() {
            let path = format!("pictures.{index}");
            check_entry(&path, entry)?;
            let is_repeated = |earlier: &PictureEntry| {
                earlier.name == entry.name
                    && earlier.prompt == entry.prompt
                    && earlier.seconds.is_none()
                    && entry.seconds.is_none()
            };
            let cause = "this condition has that prompt already; another design needs another name";
            require(
                !self.pictures[..index].iter().any(is_repeated),
                format_args!("{path}.name"),
                cause,
            )?;
        }
        Ok(())
    }
}
