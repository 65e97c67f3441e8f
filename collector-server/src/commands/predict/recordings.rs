//! `tapsight predict attention`, on recordings.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use image::RgbImage;
use ndarray::{ArrayD, Axis};
use tapsight_data::attention::{Mode, levels};
use tapsight_data::card::Situation;
use tapsight_data::picture::PictureMethod;
use tapsight_data::recording::Recording;
use tapsight_predict::attention::AttentionModel;
use tapsight_predict::attention::features::all_maps;
use tapsight_train::attention::page_maps::PageMap;

use super::maps::{MapFolder, check_names, print_cautions};
use crate::commands::method::AnyMethod;
use crate::commands::output::print;
use crate::elements::ElementFinder;
use crate::{inputs, model_folders, pictures};

enum Predictor {
    OfInput(Box<AttentionModel>),
    OfPixels(PictureMethod),
}

/// Predicts a recording from its picture alone.
fn from_pixels(
    finder: &mut ElementFinder,
    method: PictureMethod,
    recording: &Recording,
    mode: Mode,
) -> Result<ArrayD<f32>> {
    let missing = || format!("it has no picture, which the method {method} needs");
    let picture = recording.picture.as_ref().with_context(missing)?;
    let decoded = pictures::decode(Path::new(&picture.file))?;
    let map = PageMap::new(finder.model()?, method, recording, picture, &decoded)?;
    all_maps(recording, mode, |t_ms| Ok(map.at(recording, mode, t_ms)))
}

pub fn predict(
    inputs: &[PathBuf],
    model: Option<&Path>,
    method: Option<AnyMethod>,
    mode: Mode,
    folder: &MapFolder,
) -> Result<()> {
    let of_input = |method| {
        let (loaded, _) = model_folders::attention_model(model, method)?;
        anyhow::Ok(Predictor::OfInput(loaded.into()))
    };
    let mut predictor = match method {
        Some(AnyMethod::OfPixels(method)) => Predictor::OfPixels(method),
        Some(AnyMethod::OfInput(method)) => of_input(Some(method))?,
        None => of_input(None)?,
    };
    // Every file is checked before the first map is written.
    let mut sources = Vec::new();
    for file in inputs::recording_files(inputs)? {
        if let Some(recording) = inputs::recording(&file)? {
            sources.push((file, recording.id));
        }
    }
    check_names(
        sources
            .iter()
            .map(|(file, id)| (file.as_path(), id.as_str())),
        "id",
    )?;

    let mut finder = ElementFinder::new(model);
    let mut cautions = Vec::new();
    let bar = indicatif::ProgressBar::new(sources.len() as u64);
    for (file, id) in bar.wrap_iter(sources.iter()) {
        let Some(mut recording) = inputs::recording(file)? else {
            continue;
        };
        finder.complete(&mut recording, file)?;
        let maps = match &mut predictor {
            Predictor::OfInput(model) => {
                let situation = Situation::of(&recording, mode);
                cautions.push((id.as_str(), model.card.attention_caution([&situation])));
                model.predict(&recording, mode).map_err(Into::into)
            }
            Predictor::OfPixels(method) => from_pixels(&mut finder, *method, &recording, mode),
        };
        let maps = maps.with_context(|| file.display().to_string())?;
        let path = folder.write_maps(id, &maps)?;
        if folder.png {
            folder.write_png(id, &picture(maps))?;
        }
        bar.suspend(|| print(format!("{}\n", path.display())))?;
    }
    bar.finish_and_clear();
    print_cautions(cautions);
    Ok(())
}

/// Draws a map, or the mean of a series of maps, with one pixel for each cell. The colours run from
/// black for the lowest value to pale yellow for the highest.
fn picture(maps: ArrayD<f32>) -> RgbImage {
    let map = match maps.ndim() {
        3 => maps.sum_axis(Axis(0)),
        _ => maps,
    };
    let levels = levels(&Vec::from_iter(map.iter().copied()));
    let columns = map.shape()[1];
    RgbImage::from_fn(columns as u32, map.shape()[0] as u32, |x, y| {
        let level = levels[y as usize * columns + x as usize];
        colorous::INFERNO
            .eval_rational(level.into(), 256)
            .as_array()
            .into()
    })
}
