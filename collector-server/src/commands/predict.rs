//! `tapsight predict`.

use std::collections::{BTreeMap, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};
use ndarray::{ArrayD, Axis};
use tapsight_data::attention::{Method, Mode, levels};
use tapsight_data::card::Situation;
use tapsight_data::list::{self, List};
use tapsight_data::menu::{Input, Organisation};
use tapsight_data::table;
use tapsight_predict::{attention, menu};

use super::output::{print, print_csv};
use crate::{files, inputs, model_folders};

#[derive(Subcommand)]
pub enum Predict {
    /// Selection times, as CSV
    #[command(after_help = "Example: tapsight predict menu labels.txt --organisation alphabetical")]
    Menu(PredictMenu),
    /// Attention maps, as DIR/<id>.npy
    #[command(
        after_help = "Example: tapsight predict attention editing-data --mode static --png --out \
                      maps"
    )]
    Attention(PredictAttention),
}

#[derive(Args)]
pub struct PredictMenu {
    /// A trial table, an export folder, or a list of labels with optional groups and counts
    #[arg(value_name = "INPUT")]
    source: PathBuf,
    /// A model's folder, in place of the shipped model
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    /// For labels: unordered, alphabetical or semantic [default: semantic with groups, else
    /// unordered]
    #[arg(long)]
    organisation: Option<Organisation>,
    /// For labels: the column that counts their uses, where several could
    #[arg(long, value_name = "NAME")]
    count_column: Option<String>,
    /// For labels: touch or mouse
    #[arg(long, default_value_t = Input::Touch)]
    input: Input,
    /// For labels: how many blocks, each with every item once
    #[arg(long, value_name = "N", default_value_t = 12, value_parser = clap::value_parser!(u16).range(1..=1000))]
    blocks: u16,
    /// For labels: print how much each earlier selection of an item sways its time, for each
    /// organisation
    #[arg(long, conflicts_with_all = ["organisation", "blocks"])]
    memory: bool,
}

#[derive(Args)]
pub struct PredictAttention {
    /// Recordings, folders of them, or export folders
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// layout or static for one map; offline or online for 200
    #[arg(long)]
    mode: Mode,
    /// mixture or paper, in place of the best one that the model has
    #[arg(long)]
    method: Option<Method>,
    /// A model's folder, in place of the shipped model
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    /// The folder for the maps
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Also write a picture of each map, or of the mean of 200
    #[arg(long)]
    png: bool,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Menu(menu) => menu.run(),
            Self::Attention(attention) => attention.run(),
        }
    }
}

impl PredictMenu {
    /// Parses a list of labels, and prints notes on how it was interpreted.
    fn list(&self, text: &str) -> Result<List> {
        let list = list::read(text, self.count_column.as_deref())?;
        list.notes.iter().for_each(|note| eprintln!("{note}"));
        if let [_, others @ ..] = list.count_columns.as_slice()
            && !others.is_empty()
        {
            eprintln!("--count-column takes another of {others:?}.");
        }
        Ok(list)
    }

    fn run(self) -> Result<()> {
        let (mut model, _) = model_folders::menu_model(self.model.as_deref())?;
        if self.memory {
            let menu = files::parse(&self.source, |text| match table::has_header(text) {
                true => bail!("--memory takes a file of labels, and this is a trial table"),
                false => Ok(self.list(text)?.menu),
            })?;
            let sways = model.memory(&menu, self.input)?.into_iter();
            let rows = sways.map(|sway| {
                [
                    sway.organisation.to_string(),
                    sway.selections_ago.to_string(),
                    format!("{:.2}", sway.sway_ms),
                ]
            });
            return print_csv(["organisation", "selections_ago", "sway_ms"], rows);
        }
        let mut tables = Vec::new();
        for file in inputs::table_files(&self.source)? {
            tables.push(files::parse(&file, |text| {
                if table::has_header(text) {
                    return Ok(model.predict_table(text)?);
                }
                let List {
                    mut menu,
                    has_counts,
                    ..
                } = self.list(text)?;
                menu.organisation = self.organisation.unwrap_or(menu.organisation);
                anyhow::Ok(model.predict_labels(
                    menu,
                    has_counts,
                    self.input,
                    self.blocks.into(),
                )?)
            })?);
        }
        tables
            .iter()
            .filter_map(|table| table.caution.as_ref())
            .for_each(|caution| eprintln!("{caution}"));
        print(menu::PredictedTable::join(tables))
    }
}

impl PredictAttention {
    fn run(self) -> Result<()> {
        let (mut model, _) = model_folders::attention_model(self.model.as_deref(), self.method)?;
        // Every file is checked before the first map is written. IDs are compared in lower case,
        // because some file systems ignore letter case.
        let files = inputs::recording_files(&self.inputs)?;
        let mut sources = Vec::new();
        let mut ids = HashMap::new();
        let mut cautions: BTreeMap<String, Vec<String>> = BTreeMap::new();
        for file in &files {
            let Some(recording) = inputs::recording(file)? else {
                continue;
            };
            sources.push(file);
            if let Some(caution) = model
                .card
                .attention_caution([&Situation::of(&recording, self.mode)])
            {
                cautions
                    .entry(caution)
                    .or_default()
                    .push(recording.id.clone());
            }
            let id = recording.id;
            if let Some(other) = ids.insert(id.to_lowercase(), file) {
                bail!(
                    "{}: its id {id:?} is also that of {}, so their maps would share a file",
                    file.display(),
                    other.display()
                );
            }
        }
        let bar = indicatif::ProgressBar::new(sources.len() as u64);
        for file in bar.wrap_iter(sources.iter()) {
            let Some(recording) = inputs::recording(file)? else {
                continue;
            };
            let maps = model
                .predict(&recording, self.mode)
                .with_context(|| file.display().to_string())?;
            let path = self.out.join(format!("{}.npy", recording.id));
            let mut out = files::create(&path)?;
            attention::write_npy(&maps, &mut out)
                .and_then(|()| out.flush())
                .with_context(|| path.display().to_string())?;
            if self.png {
                picture(maps, &path.with_extension("png"))?;
            }
            bar.suspend(|| print(format!("{}\n", path.display())))?;
        }
        bar.finish_and_clear();
        for (caution, ids) in cautions {
            let whose = if ids.len() == sources.len() {
                "Every map".into()
            } else {
                ids.join(", ")
            };
            eprintln!("{whose}: {caution}");
        }
        Ok(())
    }
}

/// Writes a map, or the mean of a series of maps, as a PNG with one pixel for each cell. The
/// colours run from black for the lowest value to pale yellow for the highest.
fn picture(maps: ArrayD<f32>, path: &Path) -> Result<()> {
    let map = if maps.ndim() == 3 {
        maps.sum_axis(Axis(0))
    } else {
        maps
    };
    let values: Vec<f32> = map.iter().copied().collect();
    let pixels: Vec<u8> = levels(&values)
        .into_iter()
        .flat_map(|level| {
            colorous::INFERNO
                .eval_rational(level.into(), 256)
                .as_array()
        })
        .collect();
    let mut encoder = png::Encoder::new(
        files::create(path)?,
        map.shape()[1] as u32,
        map.shape()[0] as u32,
    );
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&pixels)?;
    Ok(writer.finish()?)
}
