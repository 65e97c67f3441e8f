//! Random orders for planners.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;

/// Deals `count` items from a shuffled `pack`, and shuffles it again whenever it runs out.
pub(crate) fn dealt<T: Clone>(pack: &[T], count: usize, rng: &mut ChaCha8Rng) -> Vec<T> {
    use rand::seq::SliceRandom;
    let mut cards = Vec::new();
    while cards.len() < count {
        let start = cards.len();
        cards.extend_from_slice(pack);
        cards[start..].shuffle(rng);
    }
    cards.truncate(count);
    cards
}

pub(crate) fn pick<T: Copy>(choices: &[T], rng: &mut ChaCha8Rng) -> T {
    choices[rng.random_range(0..choices.len())]
}
