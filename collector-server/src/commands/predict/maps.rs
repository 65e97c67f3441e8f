//! Writes attention maps into a folder.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use image::RgbImage;
use ndarray::ArrayD;
use tapsight_predict::attention;

use crate::files;

/// This comment in a PNG tells a heatmap from a user's own picture.
const HEATMAP_MARK: &str = "Tapsight heatmap";

#[derive(Args)]
pub struct MapFolder {
    /// The folder for the maps
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// Also write a PNG: a picture under its heatmap, or a recording's map, or the mean of its 200
    #[arg(long)]
    pub png: bool,
}

impl MapFolder {
    /// Writes `<name>.npy`, and returns its path.
    pub fn write_maps(&self, name: &str, maps: &ArrayD<f32>) -> Result<PathBuf> {
        let path = self.out.join(format!("{name}.npy"));
        let mut out = files::create(&path)?;
        attention::write_npy(maps, &mut out)
            .and_then(|()| out.flush())
            .with_context(|| path.display().to_string())?;
        Ok(path)
    }

    pub fn png_file(&self, name: &str) -> PathBuf {
        self.out.join(format!("{name}.png"))
    }

    pub fn write_png(&self, name: &str, image: &RgbImage) -> Result<()> {
        let path = self.png_file(name);
        let write = |out: &mut BufWriter<File>| {
            let mut encoder = png::Encoder::new(&mut *out, image.width(), image.height());
            encoder.set_color(png::ColorType::Rgb);
            encoder.set_compression(png::Compression::Fast);
            encoder.add_text_chunk("Comment".into(), HEATMAP_MARK.into())?;
            let mut writer = encoder.write_header()?;
            writer.write_image_data(image)?;
            writer.finish()?;
            anyhow::Ok(out.flush()?)
        };
        write(&mut files::create(&path)?).with_context(|| path.display().to_string())
    }
}

/// Whether [`MapFolder::write_png`] wrote this file. Its mark comes right after the header.
pub fn is_heatmap(file: &Path) -> bool {
    let mut start = [0; 80];
    let read = File::open(file).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && String::from_utf8_lossy(&start).contains(HEATMAP_MARK)
}

/// Fails if two of the files would give their maps the same name. `what` says where a file's name
/// comes from. Names are compared in lower case, because some file systems ignore letter case.
pub fn check_names<'a>(named: impl Iterator<Item = (&'a Path, &'a str)>, what: &str) -> Result<()> {
    let mut files = HashMap::new();
    for (file, name) in named {
        if let Some(other) = files.insert(name.to_lowercase(), file) {
            bail!(
                "{}: its {what} {name:?} is also that of {}, so their maps would share a file",
                file.display(),
                other.display()
            );
        }
    }
    Ok(())
}

/// Prints each warning once, with the names of the maps that it is about. `cautions` has an entry
/// for every map.
pub fn print_cautions(cautions: Vec<(&str, Option<String>)>) {
    let all = cautions.len();
    let mut names_by_caution: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (name, caution) in cautions {
        if let Some(caution) = caution {
            names_by_caution.entry(caution).or_default().push(name);
        }
    }
    for (caution, names) in names_by_caution {
        let whose = match names.len() == all {
            true => "Every map".into(),
            false => names.join(", "),
        };
        eprintln!("{whose}: {caution}");
    }
}
