//! `tapsight predict attention`, on pictures.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use image::{GrayImage, RgbImage, imageops};
use tapsight_data::attention::{CELL_PX, Cells, HEATMAP_OPACITY, heat_colour, levels};
use tapsight_data::picture::viewing::{Device, PX_PER_DEGREE, Page, Viewing};
use tapsight_data::picture::{PictureMethod, Size};
use tapsight_predict::attention::array;
use tapsight_predict::picture::decode::Decoded;
use tapsight_predict::picture::network::PictureModel;
use tapsight_train::in_parallel;

use super::maps::{MapFolder, check_names, is_heatmap, print_cautions};
use crate::commands::output::print;
use crate::{model_folders, pictures};

#[derive(Args)]
pub struct ViewingOptions {
    /// The file's pixels in one degree of visual angle [default: from pictures.csv, or else 26 for
    /// each CSS pixel]
    #[arg(long, value_name = "N", value_parser = px_per_degree)]
    px_per_degree: Option<f32>,
    /// desktop, tablet or phone, which sets how much of a long page is seen at once [default: guessed
    /// from the size]
    #[arg(long)]
    device: Option<Device>,
    /// The file's pixels for each CSS pixel [default: guessed from the size]
    #[arg(long, value_name = "N", value_parser = density)]
    density: Option<f32>,
}

fn number_within(text: &str, range: std::ops::RangeInclusive<f32>) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| {
        format!(
            "expected a number from {} to {}",
            range.start(),
            range.end()
        )
    })
}

fn px_per_degree(text: &str) -> Result<f32, String> {
    number_within(text, PX_PER_DEGREE)
}

fn density(text: &str) -> Result<f32, String> {
    number_within(text, 0.5..=16.0)
}

impl ViewingOptions {
    pub fn are_given(&self) -> bool {
        self.px_per_degree.is_some() || self.device.is_some() || self.density.is_some()
    }

    fn viewing(&self, size: Size) -> Viewing {
        let guess = self
            .device
            .map_or(Viewing::guess(size), |device| Viewing::on(device, size));
        Viewing {
            density: self.density.unwrap_or(guess.density),
            ..guess
        }
    }

    /// `stated` is the pixels in one degree that the picture's folder gives.
    fn page(&self, size: Size, stated: Option<f32>) -> Page {
        let mut page = self.viewing(size).page(size);
        if let Some(px_per_degree) = self.px_per_degree.or(stated) {
            page.screen.px_per_degree = px_per_degree;
        }
        page
    }
}

struct Source {
    file: PathBuf,
    /// The file's name without its ending.
    name: String,
    px_per_degree: Option<f32>,
}

/// Lists the pictures, and makes sure that no map would replace a picture or another map.
fn sources(inputs: &[PathBuf], folder: &MapFolder) -> Result<Vec<Source>> {
    let mut files = pictures::picture_files(inputs)?;
    files.retain(|file| inputs.contains(file) || !is_heatmap(file));
    ensure!(
        !files.is_empty(),
        "the only pictures there are heatmaps from an earlier run"
    );
    let is_recording = |file: &&PathBuf| {
        file.extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("json"))
    };
    if let Some(file) = files.iter().find(is_recording) {
        anyhow::bail!(
            "{}: a recording needs --mode layout, static, offline or online",
            file.display()
        );
    }
    let stated = pictures::stated_px_per_degree(&files)?;
    let source = |(file, px_per_degree): (PathBuf, _)| Source {
        name: file
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into(),
        file,
        px_per_degree,
    };
    let sources = Vec::from_iter(files.into_iter().zip(stated).map(source));
    check_names(
        sources
            .iter()
            .map(|source| (source.file.as_path(), source.name.as_str())),
        "name",
    )?;
    // A path such as `new/..` leads nowhere until its folder exists.
    std::fs::create_dir_all(&folder.out).with_context(|| folder.out.display().to_string())?;
    for source in sources.iter().filter(|_| folder.png) {
        let target = folder.png_file(&source.name);
        ensure!(
            !target.exists() || is_heatmap(&target),
            "--png would replace the picture {}; choose another folder",
            target.display()
        );
    }
    Ok(sources)
}

/// The picture under its heatmap, in the studio's colours.
fn with_heatmap(decoded: Decoded, map: &Cells) -> RgbImage {
    let cells = GrayImage::from_raw(map.columns as u32, map.rows() as u32, levels(&map.values))
        .expect("there is a level for each cell");
    let cell_px = CELL_PX as u32;
    let filter = imageops::FilterType::Triangle;
    let levels = imageops::resize(
        &cells,
        cells.width() * cell_px,
        cells.height() * cell_px,
        filter,
    );
    let colours: [[u8; 4]; 256] = std::array::from_fn(|level| heat_colour(level as f64 / 255.0));
    let mut image = decoded.on_white();
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        let colour = colours[usize::from(levels[(x, y)][0])];
        let cover = HEATMAP_OPACITY * f32::from(colour[3]) / 255.0;
        for (own, heat) in pixel.0.iter_mut().zip(colour) {
            *own = (f32::from(*own) * (1.0 - cover) + f32::from(heat) * cover) as u8;
        }
    }
    image
}

pub fn predict(
    inputs: &[PathBuf],
    model: Option<&Path>,
    method: PictureMethod,
    options: &ViewingOptions,
    folder: &MapFolder,
) -> Result<()> {
    let sources = sources(inputs, folder)?;
    let files = model_folders::picture_model(model)?;
    let bar = indicatif::ProgressBar::new(sources.len() as u64);
    // Predicts one picture, and returns the model's warning about it.
    let write_map = |model: &mut PictureModel, source: &Source, decoded: Decoded| {
        let size = decoded.size();
        let page = options.page(size, source.px_per_degree);
        let map = tapsight_train::picture::glance(model, method, &decoded.raster(page), page)?;
        let path = folder.write_maps(&source.name, &array(&map).to_owned().into_dyn())?;
        if folder.png {
            folder.write_png(&source.name, &with_heatmap(decoded, &map))?;
        }
        bar.suspend(|| print(format!("{}\n", path.display())))?;
        let caution = model
            .card
            .picture_caution(options.viewing(size).device, page);
        anyhow::Ok(caution.filter(|_| method == PictureMethod::Pixels))
    };
    // A picture that cannot be read does not stop the others.
    let outcome = |model: &mut PictureModel, source: &Source| {
        bar.inc(1);
        match pictures::decode(&source.file) {
            Ok(decoded) => write_map(model, source, decoded).map(Ok),
            Err(refusal) => Ok(Err(refusal)),
        }
    };
    let outcomes = in_parallel(&sources, || Ok(PictureModel::load(&files)?), outcome)?;
    bar.finish_and_clear();

    let mut cautions = Vec::new();
    let mut refusals = Vec::new();
    for (source, outcome) in sources.iter().zip(outcomes) {
        match outcome {
            Ok(caution) => cautions.push((source.name.as_str(), caution)),
            Err(refusal) => refusals.push(format!("{refusal:#}")),
        }
    }
    print_cautions(cautions);
    ensure!(refusals.is_empty(), refusals.join("\n"));
    Ok(())
}
