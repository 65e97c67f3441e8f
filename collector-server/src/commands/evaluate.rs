//! `tapsight evaluate`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Subcommand;
use tapsight_predict::menu::{self, MenuModel};
use tapsight_train::menu::evaluate::{self, Report};
use tapsight_train::menu::scores::{Estimate, Predictor, Scores};

use super::print;
use super::train::{MenuTraining, with_progress};
use crate::inputs;

#[derive(Subcommand)]
pub enum Evaluate {
    /// R², RMSE and MAE of a menu model, beside the SDP model and the noise ceiling
    #[command(after_help = "Example: tapsight evaluate menu menu-data --folds 5 --from shipped")]
    Menu {
        /// Trial tables, folders of them, or export folders
        #[arg(required = true, value_name = "INPUT")]
        inputs: Vec<PathBuf>,
        /// A model's folder, in place of the shipped model
        #[arg(long, value_name = "DIR", conflicts_with = "folds")]
        model: Option<PathBuf>,
        /// Cross-validate by person: train K models, each scored on the people that it left out
        #[arg(long, value_name = "K")]
        folds: Option<usize>,
        #[command(flatten, next_help_heading = "Training, with --folds")]
        training: MenuTraining,
        /// For the folds and the resampling
        #[arg(long, value_name = "S", default_value_t = 1, help_heading = "Options")]
        seed: u64,
        /// Print JSON
        #[arg(long, help_heading = "Options")]
        json: bool,
    },
}

impl Evaluate {
    pub fn run(self) -> Result<()> {
        let Self::Menu { inputs, model, folds, training, seed, json } = self;
        ensure!(folds.is_some() || training.is_default(), "the options for training need --folds");
        let datasets = inputs::tables(&inputs)?;
        let report = match folds {
            Some(folds) => {
                let options = training.options(seed)?;
                with_progress(|progress| evaluate::cross_validate(&datasets, &options, folds, progress))?
            }
            None => evaluate::evaluate(
                &mut inputs::model(model.as_deref(), &menu::FILES, |files| MenuModel::load(&files))?,
                &datasets,
                seed,
            )?,
        };
        if let seen @ 1.. = report.people_seen_in_training {
            eprintln!(
                "Warning: the model was trained on {seen} of these people, so these scores flatter it. Use other people, or --folds."
            );
        }
        print(if json { serde_json::to_string_pretty(&report)? + "\n" } else { text(&report)? })
    }
}

fn text(report: &Report) -> Result<String, std::fmt::Error> {
    let mut out = String::new();
    if report.simulated {
        writeln!(out, "This data is simulated, wholly or in part: the scores are no measure of accuracy on people.")?;
    }
    writeln!(
        out,
        "{} wrong or unusable trials are not scored. Brackets hold 95% intervals from resampling people.",
        report.unscored_trials
    )?;
    table(&mut out, "All", &report.overall)?;
    let parts: [Vec<(String, &Scores)>; 3] = [
        report.by_source.iter().map(|(name, scores)| (name.clone(), scores)).collect(),
        report.by_organisation.iter().map(|(name, scores)| (format!("Organisation: {name}"), scores)).collect(),
        report.by_length.iter().map(|(length, scores)| (format!("Length: {length}"), scores)).collect(),
    ];
    for (title, scores) in parts.iter().filter(|part| part.len() > 1).flatten() {
        table(&mut out, title, scores)?;
    }
    Ok(out)
}

fn table(out: &mut String, title: &str, scores: &Scores) -> std::fmt::Result {
    let show = |estimate: Option<Estimate>, digits: usize| {
        estimate.map_or("-".into(), |Estimate { value, low, high }| {
            format!("{value:.digits$} [{low:.digits$}, {high:.digits$}]")
        })
    };
    writeln!(out, "\n{title} ({} people, {} selections)", scores.people, scores.selections)?;
    writeln!(out, "  {:<16}{:<26}{:<26}{:<20}MAE, ms", "", "R², target level", "R², menu level", "RMSE, ms")?;
    for (predictor, measures) in &scores.predictors {
        let name = match predictor {
            Predictor::Model => "Model",
            Predictor::SdpPublished => "SDP, published",
            Predictor::SdpRefitted => "SDP, refitted",
        };
        let [target, menu] = [measures.target_r2, measures.menu_r2].map(|estimate| show(estimate, 2));
        writeln!(
            out,
            "  {name:<16}{target:<26}{menu:<26}{:<20}{}",
            show(measures.rmse_ms, 0),
            show(measures.mae_ms, 0)
        )?;
    }
    writeln!(out, "  {:<16}{}", "Model - refitted", " ".to_string() + &show(scores.gain_over_sdp_refitted, 2))?;
    writeln!(
        out,
        "  {:<16}{}",
        "Noise ceiling",
        scores.noise_ceiling.map_or("-".into(), |ceiling| format!("{ceiling:.2}"))
    )
}
