//! Fits one head of the picture model.

use std::collections::HashMap;

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use tapsight_predict::picture::network::places;

use super::head::{self, Input};
use super::views::View;
use crate::descent::{Descent, Optimizer};

/// The share of the backbone's channels that each update does without, so that a head does not
/// depend on a few of them.
const DROPOUT: f32 = 0.4;

/// How a head is trained. The settings were chosen by cross-validation over sites.
#[derive(Clone, Copy)]
pub struct Recipe {
    pub updates: usize,
    rate: f32,
    /// How strongly the parameters are pulled back to where they began.
    decay: f32,
}

impl Recipe {
    pub fn from_scratch(pictures: usize) -> Self {
        Self {
            updates: (18 * pictures).clamp(300, 6000),
            rate: 0.006,
            decay: 0.1,
        }
    }

    pub fn fine_tuning(pictures: usize) -> Self {
        Self {
            updates: (8 * pictures).clamp(120, 1500),
            rate: 0.003,
            decay: 1.0,
        }
    }
}

/// Trains `parameters`. Each update learns from one view of each of `datasets`.
pub fn fit(
    parameters: &mut [f32],
    datasets: &[Vec<&View>],
    Recipe {
        updates,
        rate,
        decay,
    }: Recipe,
    rng: &mut ChaCha8Rng,
    on_update: impl Fn(),
) {
    let mut descent = Descent::new(Optimizer::Adam, rate, decay, updates, parameters);
    let mut known_places = HashMap::new();
    let mut layers = Vec::new();
    while descent.updates < updates {
        let mut gradient = vec![0.0; parameters.len()];
        for (dataset, views) in datasets.iter().enumerate() {
            let Some(&view) = views.choose(rng) else {
                continue;
            };
            let Some(truth) = &view.truth else { continue };
            let gain = || f32::from(rng.random::<f32>() >= DROPOUT) / (1.0 - DROPOUT);
            view.unpack(&mut layers, gain);
            let places = known_places
                .entry((view.plane, view.position))
                .or_insert_with(|| places(view.plane, view.position));
            let input = Input {
                plane: view.plane,
                layers: &layers,
                places: places.view(),
                dataset,
            };
            let pass = head::run(parameters, &input);
            pass.add_gradient(parameters, &input, truth.view(), &mut gradient);
        }
        descent.update(parameters, &gradient);
        on_update();
    }
}
