//! Trains the gated mixture by maximising the likelihood of the real fixation at random moments.

mod drift;
pub(super) mod editors;
mod graph;
mod looks;
mod network;
mod pages;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tapsight_data::recording::Recording;
use tapsight_predict::ModelFiles;

use self::drift::Drift;
use self::editors::Editors;
use self::looks::Source;
use self::network::{Layer, Look, Pass};
use super::job::{Job, groups_in, kin};
use crate::Error;
use crate::descent::{Descent, Optimizer};
use crate::layers::Matrix;

pub const DESCRIPTION: &str = "A gated mixture: a small network reads recent input, and weights \
                               blurred boxes tied to the caret, the mouse, the screen and each \
                               box of the layout. Its maps are probabilities.";
// These settings were chosen by cross-validation within the training data.
const BATCH: usize = 256;
const UPDATES_FOR_A_RECORDING: usize = 40;
const RATE_AND_DECAY: (f32, f32) = (0.01, 0.6);
const FINE_RATE_AND_DECAY: (f32, f32) = (0.002, 1.0);

/// Fits two models in parallel: the first without the held-out people, and the second on everyone.
pub(super) fn train(job: &Job) -> Result<[ModelFiles; 2], Error> {
    let start = job.start.map(graph::read).transpose()?;
    let kept: Vec<&Recording> = job
        .recordings
        .iter()
        .copied()
        .filter(|recording| !(job.held_out)(recording))
        .collect();
    let report = |update: usize, updates: usize| {
        (job.progress)(format!("Fitting the mixture: update {update} of {updates}"))
    };
    let (without, with) = rayon::join(
        || fit(&kept, start.as_deref(), job.seed, |_, _| {}),
        || fit(job.recordings, start.as_deref(), job.seed, report),
    );
    Ok([graph::write(&without?), graph::write(&with?)])
}

fn fit(
    recordings: &[&Recording],
    start: Option<&[f32]>,
    seed: u64,
    report: impl Fn(usize, usize),
) -> Result<Vec<f32>, Error> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let drifts = Drift::of_each(recordings);
    let sources = recordings.iter().zip(drifts);
    let sources = Vec::from_iter(sources.map(|(recording, drift)| Source::new(recording, drift)));
    let editors = Editors::unless_among(recordings);
    let mut parameters = start.map_or_else(|| network::initial(&mut rng), <[f32]>::to_vec);
    // The network soon memorises a small data set, so less data gets fewer updates.
    let updates = (UPDATES_FOR_A_RECORDING * recordings.len()).clamp(400, 6_000);
    let (rate, decay) = if start.is_some() {
        FINE_RATE_AND_DECAY
    } else {
        RATE_AND_DECAY
    };
    let mut descent = Descent::new(Optimizer::Adam, rate, decay, updates, &parameters);
    while descent.updates < updates {
        let draws = std::iter::repeat_with(|| {
            sources[rng.random_range(0..sources.len())].draw(&editors, &mut rng)
        });
        let looks: Vec<Look> = draws.flatten().take(BATCH).collect();
        let gradient = Pass::new(&parameters, &looks).gradient(&parameters);
        descent.update(&mut parameters, &gradient);
        report(descent.updates, updates);
    }
    if start.is_none() {
        // Each group that no recording shows borrows a related group's weights. An anchor's first
        // features say which group it is, so those weights are the first rows of the anchor layer.
        let first = Layer::Anchor.range().start;
        let width = Layer::Anchor.shape().1;
        for (group, kin) in kin(&groups_in(recordings.iter().copied())) {
            let from = first + kin as usize * width;
            parameters.copy_within(from..from + width, first + group as usize * width);
        }
    }
    Ok(parameters)
}

#[cfg(test)]
mod tests {
    use tapsight_predict::attention::grid::Grid;
    use tapsight_predict::attention::mixture::Mixture;
    use tapsight_predict::attention::mixture::moment::Moment;
    use tapsight_predict::attention::mixture::scene::Scene;

    use super::*;
    use crate::attention::made_up::recording;

    #[test]
    fn the_gradient_agrees_with_finite_differences() {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        let recording = recording(1);
        let source = Source::new(&recording, Drift::default());
        let editors = Editors::unless_among(&[&recording]);
        let looks = Vec::from_iter((0..40).filter_map(|_| source.draw(&editors, &mut rng)));
        let parameters = network::initial(&mut rng);
        let gradient = Pass::new(&parameters, &looks).gradient(&parameters);

        // Each layer in turn takes a small step along its own gradient.
        for layer in Layer::ALL {
            let slopes = &gradient[layer.range()];
            let length = slopes.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let loss_after = |step: f32| {
                let mut moved = parameters.clone();
                for index in layer.range() {
                    moved[index] += step * gradient[index] / length;
                }
                let densities = Pass::new(&moved, &looks).densities();
                -densities.iter().map(|density| density.ln()).sum::<f32>() / looks.len() as f32
            };
            let measured = (loss_after(0.01) - loss_after(-0.01)) / 0.02;
            assert!(
                (measured - length).abs() < 0.03 * length + 1e-4,
                "{layer}: {measured}, {length}"
            );
        }
    }

    #[test]
    fn the_onnx_map_is_the_trainers_density_on_the_screen() {
        let recordings = Vec::from_iter((0..12).map(recording));
        let parameters = fit(&Vec::from_iter(&recordings), None, 1, |_, _| {}).unwrap();
        let files = graph::write(&parameters);
        let unseen = recording(40);
        assert_eq!(graph::read(&files).unwrap(), parameters);
        let grid = Grid::new(unseen.screen);
        let moment = Moment::around(&unseen, 9000.0);
        let map = Mixture::load(&files)
            .unwrap()
            .render(&moment, grid)
            .unwrap();

        let degrees = |cell| Grid::centre(cell) / unseen.screen.px_per_degree;
        let screen_square_degrees =
            (degrees(0) + degrees(grid.columns - 1)) * (degrees(0) + degrees(grid.rows - 1));
        let look = |((row, column), _)| Look {
            scene: Scene::new(&moment, unseen.screen),
            at: [degrees(column), degrees(row)],
            screen_square_degrees,
        };
        let looks: Vec<Look> = map.indexed_iter().map(look).collect();
        let density = Pass::new(&parameters, &looks).densities();
        let total: f32 = density.iter().sum();
        assert!(
            (map.sum() - 1.0).abs() < 1e-4
                && map
                    .iter()
                    .zip(&density)
                    .all(|(onnx, trainer)| (onnx - trainer / total).abs() < 1e-5)
        );
        assert!(
            map[grid.cell(unseen.mouse_at(9000.0).unwrap()).unwrap()] > 0.1,
            "these people look at the mouse"
        );
    }
}
