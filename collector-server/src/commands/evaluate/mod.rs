//! `tapsight evaluate`.

mod attention;
mod menu;
mod text;

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{Args, Subcommand};
use tapsight_data::attention::Method;
use tapsight_train::menu::evaluate::{cross_validate, evaluate};

use super::output::{print, with_advice, with_progress};
use super::train::MenuTraining;
use crate::{inputs, model_folders};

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
    /// NSS, AUC, CC and similarity of attention models beside their baselines, and the paper's
    /// analyses
    #[command(after_help = "Example: tapsight evaluate attention lab-data --json")]
    Attention {
        #[command(flatten)]
        job: Job,
        /// Score only mixture or paper, and not every method that the model has
        #[arg(long)]
        method: Option<Method>,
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
                job.report(
                    report.people_seen_in_training,
                    &report,
                    menu::text(&report)?,
                )
            }
            Self::Attention { job, method } => {
                let (_, files) = model_folders::attention_model(job.model.as_deref(), method)?;
                let datasets = inputs::recordings(&job.inputs)?;
                let report = with_progress(|progress| {
                    tapsight_train::attention::evaluate::evaluate(&files, &datasets, progress)
                })
                .map_err(with_advice)?;
                job.report(
                    report.people_seen_in_training,
                    &report,
                    attention::text(&report)?,
                )
            }
        }
    }
}

impl Job {
    fn report(
        &self,
        people_seen: usize,
        report: &impl serde::Serialize,
        text: String,
    ) -> Result<()> {
        if people_seen > 0 {
            eprintln!(
                "Warning: the model was trained on {people_seen} of these people, so these scores \
                 flatter it."
            );
        }
        print(if self.json {
            serde_json::to_string_pretty(report)? + "\n"
        } else {
            text
        })
    }
}
