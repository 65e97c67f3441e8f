//! Scores maps of pictures against where people looked, beside the baselines.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;
use serde::Serialize;
use tapsight_data::geometry::Point;
use tapsight_data::picture::{GLANCE, PictureMethod};
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::array;
use tapsight_predict::picture::network::PictureModel;
use tapsight_predict::picture::screens::centres;
use tapsight_predict::picture::smooth::{blurred, resampled};

use super::shown::{self, Shown};
use crate::attention::comparison::{Comparison, Means, Predictor, central_gaussian};
use crate::attention::truth;
use crate::{Dataset, Error, Progress, in_parallel};

/// The mean map has this many rows and columns, whatever the pictures' shapes.
const MEAN_MAP_CELLS: usize = 40;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    /// How many of the pictures were in the model's training data. Their scores make the model look
    /// better than it is.
    pub pictures_seen_in_training: usize,
    pub by_source: BTreeMap<String, Source>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Source {
    /// The only mode is `glance`.
    pub modes: BTreeMap<&'static str, Scores>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Scores {
    pub people: usize,
    pub pictures: usize,
    pub sites: usize,
    #[serde(flatten)]
    pub comparison: Comparison,
}

/// Where people looked on pictures, by shares of their width and height.
pub(super) struct MeanMaps<'a> {
    by_site: BTreeMap<&'a str, Array2<f32>>,
    total: Array2<f32>,
}

impl<'a> MeanMaps<'a> {
    pub fn new(pictures: &'a [Shown]) -> Self {
        let mut by_site: BTreeMap<&str, Array2<f32>> = BTreeMap::new();
        for picture in pictures {
            let counts = by_site
                .entry(picture.site.as_str())
                .or_insert_with(|| Array2::zeros((MEAN_MAP_CELLS, MEAN_MAP_CELLS)));
            let cell =
                |share: f32| ((share * MEAN_MAP_CELLS as f32) as usize).min(MEAN_MAP_CELLS - 1);
            for Point { x, y } in picture.places() {
                let place = [
                    cell(y / picture.page.height),
                    cell(x / picture.page.screen.width),
                ];
                counts[place] += 1.0 / picture.looks.len() as f32;
            }
        }
        let none = Array2::zeros((MEAN_MAP_CELLS, MEAN_MAP_CELLS));
        let total = by_site.values().fold(none, |total, counts| total + counts);
        Self { by_site, total }
    }

    /// The mean map of the other sites, if there are any, on the picture's grid.
    fn for_picture(&self, picture: &Shown) -> Option<Array2<f32>> {
        if self.by_site.len() < 2 {
            return None;
        }
        let sum = (&self.total - &self.by_site[picture.site.as_str()]).mapv(|count| count.max(0.0));
        let grid = picture.grid();
        let down = centres(grid.rows, picture.page.height);
        let across = centres(grid.columns, picture.page.screen.width);
        Some(resampled(&blurred(&sum, 2.0), &down, &across))
    }
}

/// Scores each person's fixations on the true map of all the others. CC and similarity would need a
/// true map of that one person, and so are left out.
fn add_other_viewers(means: &mut Means, picture: &Shown, everyone: ArrayView2<f32>) {
    let mut by_person: BTreeMap<&str, Vec<Point>> = BTreeMap::new();
    for look in &picture.looks {
        by_person
            .entry(&look.participant)
            .or_default()
            .push(look.at);
    }
    if by_person.len() < 2 {
        return;
    }
    for own in by_person.values() {
        let others = &everyone - truth::map(own, picture.grid());
        means.add_map(
            Predictor::OtherViewers,
            others.view(),
            &picture.cells(own),
            None,
        );
    }
}

/// Scores some `maps` of one picture, and the baselines.
pub(super) fn score(
    picture: &Shown,
    mut maps: Vec<(Predictor, Array2<f32>)>,
    mean_maps: &MeanMaps,
) -> Means {
    let truth = picture.true_map();
    let fixated = picture.cells(&picture.places());
    maps.push((Predictor::CentralGaussian, central_gaussian(picture.grid())));
    maps.extend(
        mean_maps
            .for_picture(picture)
            .map(|map| (Predictor::MeanMap, map)),
    );
    let mut means = Means::default();
    for (predictor, map) in maps {
        means.add_map(predictor, map.view(), &fixated, Some(truth.view()));
    }
    add_other_viewers(&mut means, picture, truth.view());
    means
}

/// Averages the `means` of each of `pictures`, with intervals over their sites.
pub(super) fn over_sites(pictures: &[Shown], means: Vec<Means>) -> Scores {
    let mut by_site: BTreeMap<&str, Vec<Means>> = BTreeMap::new();
    for (picture, means) in pictures.iter().zip(means) {
        by_site.entry(&picture.site).or_default().push(means);
    }
    Scores {
        people: shown::people(pictures),
        pictures: pictures.len(),
        sites: by_site.len(),
        comparison: Comparison::new(&Vec::from_iter(by_site.into_values())),
    }
}

pub fn evaluate(
    files: &ModelFiles,
    methods: &[PictureMethod],
    datasets: &[Dataset<Shown>],
    progress: Progress,
) -> Result<Report, Error> {
    let mut by_source = BTreeMap::new();
    let done = AtomicUsize::new(0);
    for Dataset { name, items } in datasets {
        let mean_maps = MeanMaps::new(items);
        let score_one = |model: &mut PictureModel, picture: &Shown| {
            progress(format!(
                "Scored {} pictures",
                done.fetch_add(1, Ordering::Relaxed)
            ));
            let raster = picture.decode()?.raster(picture.page);
            let mut maps = Vec::new();
            for &method in methods {
                let cells = super::glance(model, method, &raster, picture.page)?;
                maps.push((method.into(), array(&cells).to_owned()));
            }
            Ok::<_, Error>(score(picture, maps, &mean_maps))
        };
        let means = in_parallel(items, || Ok(PictureModel::load(files)?), score_one)?;
        let modes = [(GLANCE, over_sites(items, means))].into();
        by_source.insert(name.clone(), Source { modes });
    }
    let seen = BTreeSet::from_iter(PictureModel::load(files)?.card.seen);
    let pictures = datasets.par_iter().flat_map(|set| &set.items);
    let is_seen = |picture: &&Shown| {
        methods.contains(&PictureMethod::Pixels) && seen.contains(&picture.digest())
    };
    Ok(Report {
        pictures_seen_in_training: pictures.filter(is_seen).count(),
        by_source,
    })
}
