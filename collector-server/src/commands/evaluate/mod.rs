//! `tapsight evaluate`.

mod attention;
mod menu;
mod text;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use tapsight_data::picture::PictureMethod;
use tapsight_predict::ModelFiles;
use tapsight_train::attention::page_maps::PixelMethods;
use tapsight_train::menu::evaluate::{cross_validate, evaluate};

use super::method::AnyMethod;
use super::output::{print, with_advice, with_progress};
use super::train::MenuTraining;
use crate::{inputs, model_folders, pictures};

#[derive(Subcommand)]
pub enum Evaluate {
    /// R², RMSE and MAE of a menu model, beside the SDP model and the noise ceiling
    #[command(after_help = "Example: tapsight evaluate menu menu-data --folds 5 --from shipped")]
    Menu {
        #[command(flatten)]
        job: Job,
        /// Cross-validate by person: train K models, each scored on the people that it left out
        #[arg(long, value_name = "K", conflicts_with = "model")]
        folds: Option<usize>,
        #[command(flatten, next_help_heading = "Training, with --folds")]
        training: MenuTraining,
    },
    /// NSS, AUC, CC and similarity of attention models beside their baselines, on recordings or
    /// picture folders
    #[command(after_help = "Example: tapsight evaluate attention lab-data --json")]
    Attention {
        #[command(flatten)]
        job: Job,
        /// Score only this one of mixture, paper, pixels, gbvs and covsal
        #[arg(long)]
        method: Option<AnyMethod>,
    },
}

#[derive(Args)]
pub struct Job {
    /// Files, folders of files, or export folders
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// A model's folder, in place of the shipped model
    #[arg(long, value_name = "DIR")]
    model: Option<PathBuf>,
    /// For the folds and the noise ceiling's halves
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Evaluate {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Menu {
                job,
                folds,
                training,
            } => {
                ensure!(
                    folds.is_some() || training.is_default(),
                    "the options for training need --folds"
                );
                let datasets = inputs::tables(&job.inputs)?;
                let report = match folds {
                    Some(folds) => {
                        let options = training.options(job.seed)?;
                        with_progress(|progress| {
                            cross_validate(&datasets, &options, folds, progress)
                        })?
                    }
                    None => evaluate(
                        &mut model_folders::menu_model(job.model.as_deref())?.0,
                        &datasets,
                        job.seed,
                    )?,
                };
                warn_of_seen(report.people_seen_in_training, "people");
                job.report(&report, menu::text(&report)?)
            }
            Self::Attention { job, method } if pictures::are_picture_folders(&job.inputs)? => {
                job.score_pictures(method)
            }
            Self::Attention { job, method } => job.score_recordings(method),
        }
    }
}

fn warn_of_seen(count: usize, what: &str) {
    if count > 0 {
        eprintln!(
            "Warning: the model was trained on {count} of these {what}, so these scores flatter it."
        );
    }
}

/// The methods that see only pixels, out of those that `--method` asks for.
fn pixel_methods(method: Option<AnyMethod>) -> Vec<PictureMethod> {
    match method {
        Some(AnyMethod::OfPixels(method)) => vec![method],
        Some(AnyMethod::OfInput(_)) => Vec::new(),
        None => PictureMethod::ALL.to_vec(),
    }
}

impl Job {
    fn score_pictures(&self, method: Option<AnyMethod>) -> Result<()> {
        let methods = pixel_methods(method);
        ensure!(
            !methods.is_empty(),
            "on pictures, the methods are pixels, gbvs and covsal"
        );
        let files = model_folders::picture_model(self.model.as_deref())?;
        let datasets = pictures::folders(&self.inputs)?;
        let report = with_progress(|progress| {
            tapsight_train::picture::evaluate::evaluate(&files, &methods, &datasets, progress)
        })?;
        warn_of_seen(report.pictures_seen_in_training, "pictures");
        self.report(&report, attention::of_pictures(&report)?)
    }

    fn score_recordings(&self, method: Option<AnyMethod>) -> Result<()> {
        let folder = self.model.as_deref();
        let files = match method {
            Some(AnyMethod::OfPixels(_)) => ModelFiles::default(),
            Some(AnyMethod::OfInput(method)) => {
                model_folders::attention_model(folder, Some(method))?.1
            }
            None => model_folders::attention_model(folder, None)?.1,
        };
        let datasets = inputs::recordings(&self.inputs, folder)?;
        let pixel_methods = PixelMethods {
            methods: &pixel_methods(method),
            model: &model_folders::picture_model_or_shipped(folder)?,
            read: &|picture| {
                pictures::decode(Path::new(&picture.file)).map_err(|cause| format!("{cause:#}"))
            },
        };
        let report = with_progress(|progress| {
            tapsight_train::attention::evaluate::evaluate(
                &files,
                pixel_methods,
                &datasets,
                progress,
            )
        })
        .map_err(with_advice)?;
        warn_of_seen(report.people_seen_in_training, "people");
        self.report(&report, attention::of_recordings(&report)?)
    }

    fn report(&self, report: &impl serde::Serialize, text: String) -> Result<()> {
        print(if self.json {
            serde_json::to_string_pretty(report)? + "\n"
        } else {
            text
        })
    }
}
