//! Divides data by person, so that nobody is ever on both sides of a split.

use std::collections::{BTreeSet, HashMap};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

/// The number of distinct participants.
pub fn count<'a>(participants: impl IntoIterator<Item = &'a str>) -> usize {
    participants.into_iter().collect::<BTreeSet<_>>().len()
}

/// An FNV-1a hash of the first 16 times in someone's data. It recognises the same data under any
/// participant's name, without identifying the person.
pub fn digest(times_ms: impl Iterator<Item = f64>) -> u32 {
    let bytes = times_ms
        .take(16)
        .flat_map(|time_ms| (time_ms.round() as u32).to_le_bytes());
    bytes.fold(0x811c_9dc5, |hash, byte| {
        (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193)
    })
}

/// Deals the people of each dataset in turn into `folds` folds, so that every fold has its share of
/// each dataset. Returns each person's fold.
pub fn deal<'a>(
    datasets: impl IntoIterator<Item = impl IntoIterator<Item = &'a str>>,
    folds: usize,
    seed: u64,
) -> HashMap<&'a str, usize> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut fold_of = HashMap::new();
    for participants in datasets {
        let mut people = Vec::from_iter(participants.into_iter().collect::<BTreeSet<_>>());
        people.shuffle(&mut rng);
        for person in people {
            let next = fold_of.len() % folds;
            fold_of.entry(person).or_insert(next);
        }
    }
    fold_of
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_fold_gets_its_share_of_each_dataset() {
        let fold_of = deal([vec!["a", "b", "a", "c", "d"], vec!["e", "f", "a"]], 2, 7);
        assert_eq!(
            ["a", "b", "c", "d"]
                .iter()
                .filter(|person| fold_of[*person] == 0)
                .count(),
            2
        );
        assert_ne!(fold_of["e"], fold_of["f"]);
    }
}
