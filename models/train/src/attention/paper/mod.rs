//! Fits the paper's models (Xu, Sugano and Bulling 2016).

mod graph;
mod pixels;

use ndarray::Array1;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::group::Group;
use tapsight_data::model::paper_graph_file;
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::features::{
    self, FIRST_INPUT_CHANNEL, Features, TIME_POINTS, time_point_ms,
};

use self::graph::Weights;
use super::job::{Job, groups_in, kin};
use super::truth;
use crate::Error;
use crate::ridge::Equations;

pub const DESCRIPTION: &str = "Ridge regression over blurred maps of mouse, caret and interface \
                               groups (Xu, Sugano and Bulling 2016).";
/// The ridge penalty for each sampled pixel. The paper gives no value, so we chose this one.
const LAMBDA: f64 = 0.01;

/// Fits every mode that the recordings can be used for. Returns two models: the first without the
/// held-out people, and the second on everyone.
pub(super) fn train(job: &Job) -> Result<[ModelFiles; 2], Error> {
    let mut both: [ModelFiles; 2] = Default::default();
    for mode in Mode::ALL {
        (job.progress)(format!("Fitting {mode} mode\n"));
        let served: Vec<Features> = job
            .recordings
            .iter()
            .filter(|recording| truth::serves(recording, mode))
            .map(|recording| Features::new(recording))
            .collect();
        let prior = job
            .start
            .map(|files| graph::read(files, mode))
            .transpose()?
            .flatten();
        let fitted = if served.is_empty() {
            [prior.clone(), prior]
        } else {
            fit(&served, mode, prior.as_ref(), job).map(Some)
        };
        for (files, weights) in both.iter_mut().zip(fitted) {
            files
                .0
                .extend(weights.map(|weights| (paper_graph_file(mode), graph::write(&weights))));
        }
    }
    Ok(both)
}

/// Fits one mode twice: first without the held-out people, and then on everyone.
fn fit(served: &[Features], mode: Mode, prior: Option<&Weights>, job: &Job) -> [Weights; 2] {
    let held_out = job.held_out;
    let seed = job.seed;
    let mut durations_ms: Vec<f64> = served
        .iter()
        .map(|features| features.recording.duration_ms)
        .collect();
    durations_ms.sort_by(f64::total_cmp);
    let step_ms = prior.map_or(
        durations_ms[durations_ms.len() / 2] / TIME_POINTS as f64,
        |prior| prior.step_ms,
    );

    // Each moment has one pair of equations for the people who are kept, and one for those held
    // out. In a pair, the first regression predicts the map and the second normalised time.
    let moments: Vec<[[Equations; 2]; 2]> = (0..truth::moments(mode))
        .into_par_iter()
        .map(|moment| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(moment as u64);
            let mut sides = [(); 2]
                .map(|()| [features::channels(mode), 1 + Group::ALL.len()].map(Equations::new));
            for features in served {
                let [map, time] = &mut sides[usize::from(held_out(features.recording))];
                let frame =
                    features.frame(mode, time_point_ms(features.recording, moment), step_ms);
                pixels::add_map(
                    map,
                    &frame.marks,
                    &truth::fixations(features.recording, mode, moment),
                    features.grid,
                    &mut rng,
                );
                let terms = Array1::from_iter([1.0].into_iter().chain(frame.clock))
                    .insert_axis(ndarray::Axis(0));
                time.add(
                    terms.view(),
                    ndarray::arr1(&[(moment as f32 + 0.5) / TIME_POINTS as f32]).view(),
                );
            }
            sides
        })
        .collect();

    [false, true].map(|everyone| {
        let seen = groups_in(
            served
                .iter()
                .map(|features| features.recording)
                .filter(|recording| everyone || !held_out(recording)),
        );
        let solve = |equations: &Equations, lambda, prior: Option<&Vec<f32>>| {
            let Some(prior) = prior else {
                let mut weights = equations.solve(lambda);
                let of_groups = &mut weights[1..FIRST_INPUT_CHANNEL];
                kin(&seen)
                    .for_each(|(group, kin)| of_groups[group as usize] = of_groups[kin as usize]);
                return weights;
            };
            equations.solve_near(lambda, prior)
        };
        let part_of = |part: usize| {
            moments.iter().map(move |[kept, held]| {
                if everyone {
                    kept[part].merged(&held[part])
                } else {
                    kept[part].clone()
                }
            })
        };
        let mut time = vec![0.0; 1 + Group::ALL.len()];
        match mode {
            Mode::Offline => time[1] = 1.0,
            Mode::Online => {
                time = solve(
                    &part_of(1).fold(Equations::new(time.len()), |sum, one| sum.merged(&one)),
                    1e-3,
                    prior.map(|prior| &prior.time),
                )
            }
            Mode::Layout | Mode::Static => {}
        }
        Weights {
            sets: part_of(0)
                .enumerate()
                .map(|(set, equations)| {
                    solve(&equations, LAMBDA, prior.map(|prior| &prior.sets[set]))
                })
                .collect(),
            time,
            step_ms,
        }
    })
}

#[cfg(test)]
mod tests;
