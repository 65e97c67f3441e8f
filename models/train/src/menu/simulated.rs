//! Sequences of the simulated participant, for pre-training. They cover what the real tables do
//! not.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use tapsight_data::menu::Input;
use tapsight_data::sequence::{Sequence, Trial};
use tapsight_predict::menu::LONGEST_LEARNT;
use tapsight_predict::menu::words::Words;
use tapsight_synthesis::person::Person;

use super::simulated_menus::Menus;

/// Most menus have a usual length. A few are longer than the model is meant for, so that its
/// predictions stay plausible beyond that range.
const USUAL_LENGTHS: RangeInclusive<usize> = 1..=32;
const RARE_LENGTHS: [RangeInclusive<usize>; 2] = [33..=72, 73..=LONGEST_LEARNT];

/// The typical simulated person's expected times, without noise, on menus of every kind under many
/// patterns of use.
pub fn sequences(count: usize, words: &Words, seed: u64) -> Vec<Sequence> {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let menus = Menus::new();
    let sequence = |index: usize| {
        let lengths = match rng.random_range(0..200) {
            0 => RARE_LENGTHS[1].clone(),
            1..=10 => RARE_LENGTHS[0].clone(),
            _ => USUAL_LENGTHS,
        };
        let length = rng.random_range(lengths);
        let menu = Arc::new(menus.draw(length, rng));
        let reading = words.reading(&menu);
        let input = Input::ALL[index % 2];
        let mut person = Person::typical();
        let trial = |(number, target): (usize, usize)| {
            let time_ms = Some(person.select_ms(None, &reading, input, target) as f32);
            Trial {
                menu: menu.clone(),
                input,
                target,
                block: (number / length + 1) as u32,
                time_ms,
            }
        };
        let trials = targets(length, rng)
            .into_iter()
            .enumerate()
            .map(trial)
            .collect();
        Sequence {
            participant: format!("simulated-{index}"),
            simulated: true,
            trials,
        }
    };
    (0..count).map(sequence).collect()
}

/// A random order of targets: either blocks that have every item once, or uneven use that may shift
/// over time.
fn targets(length: usize, rng: &mut ChaCha8Rng) -> Vec<usize> {
    let count = if rng.random_bool(0.08) { 768 } else { 256 };
    let in_blocks = rng.random_bool(0.35);
    let drifts = rng.random_bool(0.6);
    let mut ranked = Vec::from_iter(0..length);
    let mut targets = Vec::new();
    while targets.len() < count {
        ranked.shuffle(rng);
        if in_blocks {
            targets.extend(&ranked);
            continue;
        }
        // A spell in which some items are favoured and others go unused.
        let skew = rng.random_range(0.0..1.5);
        let in_use = rng.random_range(2..=2 * length).min(length);
        let weighted: Vec<(usize, f64)> = (1..)
            .zip(&ranked[..in_use])
            .map(|(rank, &item)| (item, f64::from(rank).powf(-skew)))
            .collect();
        for _ in 0..if drifts {
            rng.random_range(20..120)
        } else {
            count
        } {
            targets.extend(
                weighted
                    .choose_weighted(rng, |entry| entry.1)
                    .map(|entry| entry.0),
            );
        }
    }
    targets.truncate(count);
    targets
}
