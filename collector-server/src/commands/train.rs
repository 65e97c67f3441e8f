//! `tapsight train`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use tapsight_data::attention::Method;
use tapsight_data::model::{MENU_CARD_FILE, MENU_WORDS_FILE, Model};
use tapsight_predict::ModelFiles;
use tapsight_train::menu::{Options, Recipe, Start, words};

use super::location::StudyName;
use super::output::{print_scores, with_advice, with_progress};
use crate::services::training;
use crate::{embedded, files, inputs, model_folders};

#[derive(Subcommand)]
pub enum Train {
    /// The LSTM that predicts selection time, from trial tables
    #[command(after_help = "Example: tapsight train menu menu-data --from shipped --out my-model")]
    Menu {
        #[command(flatten)]
        job: Job,
        #[command(flatten)]
        training: MenuTraining,
        /// Take the card's scores from cross-validation over this many folds of people
        #[arg(long, value_name = "K")]
        folds: Option<usize>,
    },
    /// A model that predicts attention, from recordings with fixations
    #[command(
        after_help = "Example: tapsight train attention lab-data --from shipped --out my-model"
    )]
    Attention {
        #[command(flatten)]
        job: Job,
        /// "mixture", or "paper" for the ridge regression of Xu et al.
        #[arg(long, default_value_t = Method::Mixture)]
        method: Method,
        /// Go on from the model in this folder, or "shipped"
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
    },
    /// Fine-tune the shipped model on a study in the store, for publishing from the dashboard
    #[command(after_help = "Example: tapsight train study menu")]
    Study(StudyName),
}

#[derive(Args)]
pub struct Job {
    /// Files, folders of files, or export folders
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The folder for the ONNX files and the card
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The same seed and data give the same model
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// A limit or a credit for the card; may be repeated
    #[arg(long, value_name = "TEXT")]
    note: Vec<String>,
}

#[derive(Args)]
pub struct MenuTraining {
    /// Fine-tune the model in this folder, or "shipped"
    #[arg(long, value_name = "DIR", conflicts_with_all = ["pretrain", "word_vectors"])]
    from: Option<PathBuf>,
    /// First train on this many sequences of the simulated participant
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pretrain: Option<u32>,
    /// Word vectors in the GloVe or word2vec text format, in place of the shipped table
    #[arg(long, value_name = "FILE")]
    word_vectors: Option<PathBuf>,
    /// "fast", or "paper" for Adagrad on one sequence at a time
    #[arg(long, default_value_t = Recipe::Fast)]
    recipe: Recipe,
}

impl MenuTraining {
    pub fn is_default(&self) -> bool {
        self.from.is_none()
            && self.pretrain.is_none()
            && self.word_vectors.is_none()
            && self.recipe == Recipe::Fast
    }

    pub fn options(&self, seed: u64) -> Result<Options> {
        let pretrain = self.pretrain.unwrap_or(0) as usize;
        let start = match (&self.from, &self.word_vectors) {
            (Some(folder), _) => Start::Model(model_folders::menu_model(Some(folder))?.1),
            (None, Some(file)) => Start::Scratch {
                words: files::parse(file, words::reduce)?,
                pretrain,
            },
            (None, None) => Start::Scratch {
                words: embedded::shipped(MENU_WORDS_FILE).context("no word table is shipped")?,
                pretrain,
            },
        };
        Ok(Options {
            start,
            recipe: self.recipe,
            rival: None,
            seed,
        })
    }
}

impl Train {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Menu {
                job,
                training,
                folds,
            } => {
                let datasets = inputs::tables(&job.inputs)?;
                let options = training.options(job.seed)?;
                model_folders::check_model_folder(&job.out, MENU_CARD_FILE)?;
                let trials = || {
                    datasets
                        .iter()
                        .flat_map(|set| &set.items)
                        .flat_map(|sequence| &sequence.trials)
                };
                let all = trials().count();
                let unscored = trials().filter(|trial| trial.time_ms.is_none()).count();
                eprintln!(
                    "Read {all} trials. {unscored} are wrong or unusable: they stay in their \
                     sequences and add nothing to the loss."
                );
                let model = with_progress(|progress| {
                    tapsight_train::menu::train(&datasets, &options, folds, &job.note, progress)
                })?;
                job.save(Model::Menu, &model)
            }
            Self::Study(study) => train_on_study(&study),
            Self::Attention { job, method, from } => {
                let start = from
                    .map(|folder| model_folders::attention_model(Some(&folder), Some(method)))
                    .transpose()?
                    .map(|(_, files)| files);
                let options = tapsight_train::attention::Options {
                    method,
                    start,
                    rival: None,
                    seed: job.seed,
                };
                let datasets = inputs::recordings(&job.inputs)?;
                model_folders::check_model_folder(&job.out, method.card_file())?;
                let recordings = || datasets.iter().flat_map(|set| &set.items);
                let all = recordings().count();
                let blind = recordings()
                    .filter(|recording| recording.fixations.is_empty())
                    .count();
                eprintln!("Read {all} recordings. {blind} have no fixations, and are left out.");
                let model = with_progress(|progress| {
                    tapsight_train::attention::train(&datasets, &options, &job.note, progress)
                })
                .map_err(with_advice)?;
                job.save(Model::Attention(method), &model)
            }
        }
    }
}

fn train_on_study(named: &StudyName) -> Result<()> {
    with_progress(|progress| {
        named.location.with_store(false, async |store| {
            let study = store.named_study(&named.study).await?.definition;
            let (id, card) = training::train_on_study(store, &study, progress).await?;
            eprintln!("Stored the model {id}. Publish it on the study's page in the dashboard.");
            print_scores(&card)
        })
    })
}

impl Job {
    fn save(&self, model: Model, files: &ModelFiles) -> Result<()> {
        model_folders::save_model(files, &model.files(), &self.out)?;
        let card = files.card(model.card_file())?;
        eprintln!("Wrote {}.", self.out.display());
        print_scores(&card)
    }
}
