//! `tapsight train`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::{Args, Subcommand};
use tapsight_data::attention::Method;
use tapsight_data::model::{MENU_CARD_FILE, MENU_WORDS_FILE, Model, PICTURE_CARD_FILE};
use tapsight_data::picture::PictureMethod;
use tapsight_predict::ModelFiles;
use tapsight_train::menu::{Options, Recipe, Start, words};
use tapsight_train::{attention, picture};

use super::location::StudyName;
use super::method::AnyMethod;
use super::output::{print_scores, with_advice, with_progress};
use crate::services::training;
use crate::{embedded, files, inputs, model_folders, pictures};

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
    /// A model that predicts attention, from recordings with fixations or from picture folders
    #[command(
        after_help = "Example: tapsight train attention lab-data --from shipped --out my-model"
    )]
    Attention {
        #[command(flatten)]
        job: Job,
        /// For recordings, "mixture", or "paper" for the ridge regression of Xu et al. For picture
        /// folders, "pixels" [default: mixture or pixels]
        #[arg(long)]
        method: Option<AnyMethod>,
        /// Go on from the model in this folder, or "shipped"
        #[arg(long, value_name = "DIR")]
        from: Option<PathBuf>,
        /// For pixels: timm's weights of MobileNetV3-Small, in place of the shipped backbone
        #[arg(long, value_name = "FILE", conflicts_with = "from")]
        backbone: Option<PathBuf>,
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
            Self::Attention {
                job,
                method,
                from,
                backbone,
            } => {
                let method = match method {
                    Some(method) => method,
                    None if pictures::are_picture_folders(&job.inputs)? => {
                        AnyMethod::OfPixels(PictureMethod::Pixels)
                    }
                    None => AnyMethod::OfInput(Method::Mixture),
                };
                match method {
                    AnyMethod::OfInput(_) if backbone.is_some() => {
                        bail!("--backbone is for the method pixels")
                    }
                    AnyMethod::OfInput(method) => job.train_on_recordings(method, from.as_deref()),
                    AnyMethod::OfPixels(PictureMethod::Pixels) => {
                        job.train_on_pictures(from.as_deref(), backbone.as_deref())
                    }
                    AnyMethod::OfPixels(fixed) => bail!("the method {fixed} has nothing to train"),
                }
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
    fn train_on_recordings(&self, method: Method, from: Option<&Path>) -> Result<()> {
        let start = from
            .map(|folder| model_folders::attention_model(Some(folder), Some(method)))
            .transpose()?;
        let options = attention::Options {
            method,
            start: start.map(|(_, files)| files),
            rival: None,
            seed: self.seed,
        };
        // The model will be used with any picture model that lies beside it.
        let datasets = inputs::recordings(&self.inputs, Some(&self.out))?;
        model_folders::check_model_folder(&self.out, method.card_file())?;
        let recordings = || datasets.iter().flat_map(|set| &set.items);
        let all = recordings().count();
        let blind = recordings()
            .filter(|recording| recording.fixations.is_empty())
            .count();
        eprintln!("Read {all} recordings. {blind} have no fixations, and are left out.");
        let model =
            with_progress(|progress| attention::train(&datasets, &options, &self.note, progress))
                .map_err(with_advice)?;
        self.save(Model::Attention(method), &model)
    }

    fn train_on_pictures(&self, from: Option<&Path>, backbone: Option<&Path>) -> Result<()> {
        let start = match (from, backbone) {
            (Some(_), _) => picture::Start::Model(model_folders::picture_model(from)?),
            (None, Some(file)) => {
                let converted = picture::backbone::from_safetensors(&files::read(file)?);
                picture::Start::Backbone(converted.with_context(|| file.display().to_string())?)
            }
            (None, None) => picture::Start::Backbone(model_folders::picture_model(None)?),
        };
        let options = picture::Options {
            start,
            seed: self.seed,
        };
        let datasets = pictures::folders(&self.inputs)?;
        model_folders::check_model_folder(&self.out, PICTURE_CARD_FILE)?;
        let all: usize = datasets.iter().map(|set| set.items.len()).sum();
        eprintln!("Read {all} pictures.");
        if let [first, _, ..] = datasets.as_slice() {
            eprintln!(
                "The model is for pictures like those of {}. The other folders only help it to \
                 learn what draws the eye.",
                first.name
            );
        }
        let model =
            with_progress(|progress| picture::train(&datasets, &options, &self.note, progress))?;
        self.save(Model::Picture, &model)
    }
    fn save(&self, model: Model, files: &ModelFiles) -> Result<()> {
        model_folders::save_model(files, &model.files(), &self.out)?;
        let card = files.card(model.card_file())?;
        eprintln!("Wrote {}.", self.out.display());
        print_scores(&card)
    }
}
