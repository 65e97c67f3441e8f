//! `tapsight predict`.

mod maps;
mod menu;
mod pictures;
mod recordings;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, Subcommand};
use tapsight_data::attention::Mode;
use tapsight_data::picture::{GLANCE, PictureMethod};

use self::maps::MapFolder;
use self::menu::PredictMenu;
use self::pictures::ViewingOptions;
use super::method::AnyMethod;

#[derive(Subcommand)]
pub enum Predict {
    /// Selection times, as CSV
    #[command(after_help = "Example: tapsight predict menu labels.txt --summary")]
    Menu(PredictMenu),
    /// Attention maps of pictures or recordings, as DIR/<name>.npy
    #[command(
        after_help = "Examples:\n  tapsight predict attention screens --png --out maps\n  \
                      tapsight predict attention editing-data --mode static --out maps"
    )]
    Attention(PredictAttention),
}

/// The value of `--mode`.
#[derive(Clone, Copy)]
enum AnyMode {
    Glance,
    OfRecordings(Mode),
}

fn any_mode(text: &str) -> Result<AnyMode, String> {
    if text.eq_ignore_ascii_case(GLANCE) {
        return Ok(AnyMode::Glance);
    }
    let mode = text
        .parse()
        .map_err(|cause| format!("{cause}; for pictures, it is {GLANCE}"))?;
    Ok(AnyMode::OfRecordings(mode))
}

#[derive(Args)]
pub struct PredictAttention {
    /// PNG, JPEG or WebP files, recordings, folders of either, or export folders
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// For pictures, glance. For recordings, layout or static for one map, or offline or online for
    /// 200
    #[arg(long, default_value = GLANCE, value_parser = any_mode)]
    mode: AnyMode,
    /// mixture or paper, which read input, or pixels, gbvs or covsal, which read a picture [default:
    /// the best one]
    #[arg(long)]
    method: Option<AnyMethod>,
    /// A model's folder, in place of the shipped model
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    #[command(flatten)]
    folder: MapFolder,
    #[command(flatten, next_help_heading = "For pictures")]
    viewing: ViewingOptions,
}

impl Predict {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Menu(menu) => menu.run(),
            Self::Attention(attention) => attention.run(),
        }
    }
}

impl PredictAttention {
    fn run(self) -> Result<()> {
        let model = self.model.as_deref();
        let method = match (self.mode, self.method) {
            (AnyMode::OfRecordings(_), _) if self.viewing.are_given() => {
                bail!("--px-per-degree, --device and --density are for pictures, not recordings")
            }
            (AnyMode::OfRecordings(mode), method) => {
                return recordings::predict(&self.inputs, model, method, mode, &self.folder);
            }
            (AnyMode::Glance, Some(AnyMethod::OfInput(method))) => {
                bail!("the method {method} reads recordings, and needs --mode")
            }
            (AnyMode::Glance, Some(AnyMethod::OfPixels(method))) => method,
            (AnyMode::Glance, None) => PictureMethod::Pixels,
        };
        pictures::predict(&self.inputs, model, method, &self.viewing, &self.folder)
    }
}
