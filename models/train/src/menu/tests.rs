use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::sequence::Trial;
use tapsight_predict::menu::features::Tasks;
use tapsight_predict::menu::words::Words;

use super::network::{FLOOR_MS, Network, Part};
use super::*;
use super::{fit, graph};
use crate::layers::Matrix;

const WORDS: &[u8] = b"oak 0.5 -1 0 0.3\nred -0.7 0.2 1 0\n";

/// A made-up sequence that switches at random between two menus of different lengths.
fn sequence(person: u64, trials: usize) -> Sequence {
    let mut rng = ChaCha8Rng::seed_from_u64(person);
    let menu =
        |labels: &str, organisation| Arc::new(Menu::from_labels(labels.split(' '), organisation));
    let menus = [
        menu("Oak Red Unknown", Organisation::Semantic),
        menu(&["Red oak"; 10].join(" "), Organisation::Unordered),
    ];
    let trial = |_| {
        let menu = menus[rng.random_range(0..2)].clone();
        let target = rng.random_range(0..menu.items.len());
        let time_ms =
            Some(500.0 + 40.0 * (target + menu.items.len()) as f32 + rng.random_range(0.0..100.0));
        Trial {
            menu,
            input: Input::ALL[person as usize % 2],
            target,
            block: 1,
            time_ms,
        }
    };
    Sequence {
        participant: format!("p{person}"),
        simulated: true,
        trials: (0..trials).map(trial).collect(),
    }
}

/// A slow, literal version of the paper's network to compare with. It reads every trial's menu item
/// by item, one number at a time.
fn literal(network: &Network, trials: &[Trial], words: &Words) -> Vec<f32> {
    let times = |input: &[f32], part: Part| -> Vec<f32> {
        let weights = &network.parameters[part.range()];
        let width = part.shape().1;
        (0..width)
            .map(|column| {
                input
                    .iter()
                    .enumerate()
                    .map(|(row, value)| value * weights[row * width + column])
                    .sum()
            })
            .collect()
    };
    let sum = |terms: &[Vec<f32>]| -> Vec<f32> {
        (0..terms[0].len())
            .map(|at| terms.iter().map(|term| term[at]).sum())
            .collect()
    };
    let step = |input: &[f32],
                [hidden, cell]: &mut [Vec<f32>; 2],
                [weights, recurrent, bias]: [Part; 3]| {
        let gates = sum(&[
            times(input, weights),
            times(hidden, recurrent),
            times(&[1.0], bias),
        ]);
        let cells = cell.len();
        let switch = |gate: usize, k: usize| 1.0 / (1.0 + (-gates[gate * cells + k]).exp());
        for k in 0..cells {
            cell[k] = switch(2, k) * cell[k] + switch(0, k) * gates[3 * cells + k].tanh();
            hidden[k] = switch(1, k) * cell[k].tanh();
        }
    };
    let mut experience = [vec![0.0; 32], vec![0.0; 32]];
    let time_ms = |trial: &Trial| {
        let mut reading = [vec![0.0; 16], vec![0.0; 16]];
        let tasks = Tasks::new([trial], words);
        for item in tasks.batches(1).next().unwrap().rows() {
            step(
                &item.to_vec(),
                &mut reading,
                [
                    Part::EncoderInput,
                    Part::EncoderRecurrent,
                    Part::EncoderBias,
                ],
            );
        }
        let task = [reading[0].as_slice(), &tasks.contexts[0]].concat();
        step(
            &task,
            &mut experience,
            [
                Part::PredictorInput,
                Part::PredictorRecurrent,
                Part::PredictorBias,
            ],
        );
        let projected = sum(&[
            times(&experience[0], Part::Projection),
            times(&[1.0], Part::ProjectionBias),
        ]);
        let rectified: Vec<f32> = projected.iter().map(|value| value.max(0.0)).collect();
        ((times(&rectified, Part::Output)[0] + times(&[1.0], Part::OutputBias)[0])
            * network.unit_ms)
            .max(FLOOR_MS)
    };
    trials.iter().map(time_ms).collect()
}

#[test]
fn the_onnx_files_and_the_trainer_equal_the_literal_network_on_menus_that_change() {
    let datasets = [Dataset {
        name: "made-up".into(),
        items: (0..10).map(|person| sequence(person, 40)).collect(),
    }];
    let options = Options {
        start: Start::Scratch {
            words: WORDS.to_vec(),
            pretrain: 8,
        },
        recipe: Recipe::Fast,
        rival: None,
        seed: 1,
    };
    let files = train(&datasets, &options, None, &[], &|_| {}).unwrap();
    let network = graph::read(&files).unwrap();
    let words = Words::read(WORDS).unwrap();
    let mut model = MenuModel::load(&files).unwrap();
    assert!(
        model.card.scores[0].model > 0.8 && model.card.evidence.is_empty(),
        "{:?}",
        model.card
    );

    let people = [sequence(20, 150), sequence(21, 1), sequence(22, 64)];
    let sequences = people.each_ref().map(|person| person.trials.as_slice());
    let expected: Vec<f32> = sequences
        .iter()
        .flat_map(|trials| literal(&network, trials, &words))
        .collect();
    for predicted in [
        model.predict(&sequences).unwrap(),
        fit::predict(&network, &sequences, &words).unwrap(),
    ] {
        assert_eq!(
            predicted.iter().map(Vec::len).collect::<Vec<_>>(),
            [150, 1, 64]
        );
        assert!(
            predicted
                .concat()
                .iter()
                .zip(&expected)
                .all(|(a, b)| (a / b - 1.0).abs() < 1e-4),
            "{predicted:?} {expected:?}"
        );
    }
}

#[test]
fn one_person_is_too_few_to_hold_any_out() {
    let options = Options {
        start: Start::Scratch {
            words: WORDS.to_vec(),
            pretrain: 0,
        },
        recipe: Recipe::Fast,
        rival: None,
        seed: 1,
    };
    let error = train(
        &[Dataset {
            name: "x".into(),
            items: vec![sequence(1, 9)],
        }],
        &options,
        None,
        &[],
        &|_| {},
    )
    .unwrap_err();
    assert!(error.to_string().contains("at least two people"));
}
