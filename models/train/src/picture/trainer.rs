//! Trains the picture model.
//!
//! The sites are dealt into folds, and one head is trained without each fold. So every picture has a
//! head that never saw its site, which gives the card's scores. The model is the mean of the heads.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::Array1;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use tapsight_data::attention::Cells;
use tapsight_data::card::Card;
use tapsight_data::model::{PICTURE_BACKBONE_FILE, PICTURE_CARD_FILE, PICTURE_HEAD_FILE};
use tapsight_predict::ModelFiles;
use tapsight_predict::picture::network::{Backbone, PictureModel, places};
use tapsight_predict::picture::screens;

use super::card;
use super::fit::{Recipe, fit};
use super::graph::{self, Heads};
use super::head::{self, Input, Part};
use super::shown::Shown;
use super::views::{Scale, View};
use crate::{Dataset, Error, Progress, card_json, in_parallel, people};

const HEADS: usize = 6;
/// The first dataset's pictures are also shown to the network smaller and larger, so that it learns
/// more from few pictures and depends less on their scale.
const OTHER_ZOOMS: [f32; 2] = [0.8, 1.35];
/// With more pictures than this, they are shown at their own scale only.
const MOST_PICTURES_TO_ZOOM: usize = 300;
/// The channels' scales are measured on at most this many pictures of each dataset.
const PICTURES_FOR_SCALES: usize = 24;

pub enum Start {
    /// Train new heads on the backbone among these files.
    Backbone(ModelFiles),
    /// Fine-tune this model.
    Model(ModelFiles),
}

pub struct Options {
    pub start: Start,
    pub seed: u64,
}

/// A picture's screens, as the heads see them.
struct Described<'a> {
    picture: &'a Shown,
    views: Vec<View>,
    zoomed: Vec<View>,
}

fn describe<'a>(
    files: &ModelFiles,
    scales: &[Scale],
    dataset: &'a Dataset<Shown>,
    zooms: &[f32],
    progress: Progress,
) -> Result<Vec<Described<'a>>, Error> {
    let done = AtomicUsize::new(0);
    let describe_one = |backbone: &mut Backbone, picture: &'a Shown| {
        let number = done.fetch_add(1, Ordering::Relaxed) + 1;
        progress(format!(
            "Reading {}: picture {number} of {}",
            dataset.name,
            dataset.items.len()
        ));
        let decoded = picture.decode()?;
        let views = View::all(backbone, scales, picture, &decoded, 1.0)?;
        let mut zoomed = Vec::new();
        for &zoom in zooms {
            zoomed.extend(View::all(backbone, scales, picture, &decoded, zoom)?);
        }
        Ok(Described {
            picture,
            views,
            zoomed,
        })
    };
    in_parallel(&dataset.items, || Ok(Backbone::load(files)?), describe_one)
}

/// The views that have fixations.
fn looked_at<'a>(pictures: impl Iterator<Item = &'a Described<'a>>) -> Vec<&'a View> {
    let views = pictures.flat_map(|picture| picture.views.iter().chain(&picture.zoomed));
    views.filter(|view| view.truth.is_some()).collect()
}

/// The map of a picture by the mean of some heads' scores, as the written model computes it.
fn predict(heads: &[Vec<f32>], described: &Described) -> Cells {
    let mut layers = Vec::new();
    let map_of = |view: &View| {
        view.unpack(&mut layers, || 1.0);
        let places = places(view.plane, view.position);
        let input = Input {
            plane: view.plane,
            layers: &layers,
            places: places.view(),
            dataset: 0,
        };
        let mut mean = Array1::zeros(view.plane.cells());
        for parameters in heads {
            mean.scaled_add(
                1.0 / heads.len() as f32,
                &head::run(parameters, &input).map.ln(),
            );
        }
        mean.exp()
            .into_shape_with_order((view.plane.rows, view.plane.columns))
            .expect("there is a value for each cell")
    };
    screens::join(
        described.picture.page,
        &Vec::from_iter(described.views.iter().map(map_of)),
    )
}

/// The heads to begin with. Each has an output and a prior for every dataset.
fn first_heads(datasets: &[Dataset<Shown>], options: &Options) -> Result<Heads, Error> {
    match &options.start {
        Start::Model(files) => {
            let mut heads = graph::read(files, HEADS)?;
            let of_first_dataset = Part::Output(0).range().start..Part::Prior(0).range().end;
            for parameters in &mut heads.parameters {
                for _ in 1..datasets.len() {
                    parameters.extend_from_within(of_first_dataset.clone());
                }
            }
            Ok(heads)
        }
        Start::Backbone(files) => {
            let sample = datasets.iter().flat_map(|set| {
                set.items
                    .iter()
                    .step_by(set.items.len().div_ceil(PICTURES_FOR_SCALES))
            });
            let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
            Ok(Heads {
                scales: Scale::measure(&mut Backbone::load(files)?, &Vec::from_iter(sample))?,
                parameters: Vec::from_iter(
                    (0..HEADS).map(|_| head::initial(datasets.len(), &mut rng)),
                ),
            })
        }
    }
}

/// For each site of the first dataset, the head that is trained without it. With only one site,
/// every head needs it, and this is empty.
fn folds(pictures: &[Shown], seed: u64) -> HashMap<&str, usize> {
    let sites = pictures.iter().map(|picture| picture.site.as_str());
    Some(people::deal([sites], HEADS, seed))
        .filter(|folds| folds.len() > 1)
        .unwrap_or_default()
}

/// Trains every head, each without the sites of its own fold.
fn fit_heads(
    heads: &mut Heads,
    datasets: &[Vec<Described>],
    fold_of: &HashMap<&str, usize>,
    recipe: Recipe,
    seed: u64,
    progress: Progress,
) {
    let updates = AtomicUsize::new(0);
    let on_update = || {
        let percent = 100 * updates.fetch_add(1, Ordering::Relaxed) / (HEADS * recipe.updates);
        progress(format!("Fitting the heads: {percent}%"));
    };
    let fit_head = |(head, parameters): (usize, &mut Vec<f32>)| {
        let is_kept =
            |described: &&Described| fold_of.get(described.picture.site.as_str()) != Some(&head);
        let views = datasets
            .iter()
            .map(|dataset| looked_at(dataset.iter().filter(is_kept)));
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        rng.set_stream(1 + head as u64);
        fit(
            parameters,
            &Vec::from_iter(views),
            recipe,
            &mut rng,
            on_update,
        );
    };
    heads
        .parameters
        .par_iter_mut()
        .enumerate()
        .for_each(fit_head);
}

/// Trains a model for pictures like those of the first dataset, and returns its files. The other
/// datasets only help it to learn what draws the eye. No dataset may be empty.
pub fn train(
    datasets: &[Dataset<Shown>],
    options: &Options,
    notes: &[String],
    progress: Progress,
) -> Result<ModelFiles, Error> {
    let pictures = &datasets[0].items;
    let (start, parent, recipe) = match &options.start {
        Start::Model(files) => {
            let parent = files.card(PICTURE_CARD_FILE)?;
            (files, Some(parent), Recipe::fine_tuning(pictures.len()))
        }
        Start::Backbone(files) => (files, None, Recipe::from_scratch(pictures.len())),
    };
    let first = first_heads(datasets, options)?;
    let mut described = Vec::new();
    for (index, dataset) in datasets.iter().enumerate() {
        let is_zoomed = index == 0 && pictures.len() <= MOST_PICTURES_TO_ZOOM;
        let zooms = if is_zoomed { &OTHER_ZOOMS[..] } else { &[] };
        described.push(describe(start, &first.scales, dataset, zooms, progress)?);
    }
    let fold_of = folds(pictures, options.seed);
    let mut heads = first.clone();
    fit_heads(
        &mut heads,
        &described,
        &fold_of,
        recipe,
        options.seed,
        progress,
    );

    let mut card = card::describe(datasets, parent.as_ref(), notes);
    if !fold_of.is_empty() {
        progress("Scoring on held-out sites\n".into());
        let by_its_own_head = |views: &Described| {
            let head = fold_of[views.picture.site.as_str()];
            predict(&heads.parameters[head..=head], views)
        };
        let held_out: Vec<Cells> = described[0].par_iter().map(by_its_own_head).collect();
        let before = described[0]
            .par_iter()
            .map(|views| predict(&first.parameters, views));
        let of_parent = parent.as_ref().map(|card| (card, before.collect()));
        card::add_scores(&mut card, &datasets[0], &held_out, of_parent)?;
    }
    write(start, &heads, card)
}

/// The files of a model that has these heads and the backbone of `start`.
fn write(start: &ModelFiles, heads: &Heads, mut card: Card) -> Result<ModelFiles, Error> {
    let mut files = ModelFiles::default();
    files.0.insert(
        PICTURE_BACKBONE_FILE,
        start.get(PICTURE_BACKBONE_FILE)?.to_vec(),
    );
    files.0.insert(PICTURE_HEAD_FILE, graph::write(heads));
    card.checksums = files.checksums(PICTURE_CARD_FILE);
    files.0.insert(PICTURE_CARD_FILE, card_json(&card));
    card.probe = PictureModel::load(&files)?.probe()?;
    files.0.insert(PICTURE_CARD_FILE, card_json(&card));
    Ok(files)
}
