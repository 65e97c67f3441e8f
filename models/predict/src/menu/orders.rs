//! Random orders of targets for a menu that nobody has used yet.

use std::sync::Arc;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use tapsight_data::menu::{Input, Menu};
use tapsight_data::sequence::Trial;

/// A designer's menu comes without an order of targets, so its times are the mean over this many
/// random orders.
pub(super) const ORDERS: usize = 8;

/// Makes sequences in which each block has every item as often as its `repeats`. There are
/// [`ORDERS`] of them, or fewer if the repeats already give many samples.
pub(super) fn in_blocks(
    menu: Menu,
    repeats: &[usize],
    input: Input,
    blocks: usize,
) -> Vec<Vec<Trial>> {
    let menu = Arc::new(menu);
    let mut targets = Vec::from_iter(
        repeats
            .iter()
            .enumerate()
            .flat_map(|(item, &count)| std::iter::repeat_n(item, count)),
    );
    let length = targets.len();
    let orders = (ORDERS * repeats.len() / length).max(2);
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut sequences = vec![Vec::new(); orders];
    for block in 1..=blocks as u32 {
        targets.shuffle(&mut rng);
        // Each sequence gets the same shuffle with a different rotation, so that every item comes
        // early in some sequences and late in others.
        for (order, trials) in sequences.iter_mut().enumerate() {
            let rotated = targets
                .iter()
                .cycle()
                .skip(order * length / orders)
                .take(length);
            trials.extend(rotated.map(|&target| Trial {
                menu: menu.clone(),
                input,
                target,
                block,
                time_ms: None,
            }));
        }
    }
    sequences
}
