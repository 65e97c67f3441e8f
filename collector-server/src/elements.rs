//! Finds the elements in the pictures of recordings.

use std::path::Path;

use anyhow::{Context, Result};
use tapsight_data::recording::Recording;
use tapsight_predict::picture::elements;
use tapsight_predict::picture::network::PictureModel;

use crate::{model_folders, pictures};

pub struct ElementFinder<'a> {
    model_folder: Option<&'a Path>,
    /// Loaded on first use, since most recordings have no picture.
    model: Option<PictureModel>,
}

impl<'a> ElementFinder<'a> {
    /// It uses the picture model in `model_folder` if there is one, and otherwise the shipped one.
    pub fn new(model_folder: Option<&'a Path>) -> Self {
        Self {
            model_folder,
            model: None,
        }
    }

    pub fn model(&mut self) -> Result<&mut PictureModel> {
        Ok(match &mut self.model {
            Some(model) => model,
            unloaded => {
                let files = model_folders::picture_model_or_shipped(self.model_folder)?;
                unloaded.insert(PictureModel::load(&files)?)
            }
        })
    }

    /// Fills in the elements of the recording that was read from `file`, and makes its picture's path
    /// relative to the current folder. A recording that has its own boxes can do without its
    /// picture, so a missing one only gets a message.
    pub fn complete(&mut self, recording: &mut Recording, file: &Path) -> Result<()> {
        let Some(mut picture) = recording.picture.take() else {
            return Ok(());
        };
        let path = file.with_file_name(&picture.file);
        if !path.exists() && !recording.regions.is_empty() {
            eprintln!(
                "{}: its picture {} is missing, so only its boxes are used.",
                file.display(),
                path.display()
            );
            return Ok(());
        }
        let page = picture.page_for_elements(recording.screen.height);
        let decoded = pictures::decode(&path).with_context(|| file.display().to_string())?;
        let raster = decoded.raster(page);
        let glance = self.model()?.glance(&raster, page)?;
        recording.elements = picture.on_the_page(elements::find(&raster, page, &glance));
        picture.file = path.to_string_lossy().into();
        recording.picture = Some(picture);
        Ok(())
    }
}
