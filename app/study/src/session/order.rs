//! The orders in which people meet conditions, and random orders for planners.

use rand::RngExt;
use rand::rngs::ChaCha8Rng;
use tapsight_data::named_enum;

/// The name of the condition in a study that does not divide people among several.
pub(crate) const ONLY_CONDITION: &str = "all";

named_enum! {
    /// How the conditions of a within-subject study are ordered for each person.
    pub enum Order { Latin = "latin", Random = "random", Fixed = "fixed" }
}

/// The rows of a balanced Latin square (Williams 1949) over `count` conditions. Every condition
/// stands in every place equally often, and follows every other equally often. An odd count needs a
/// second half for that, which is the first with each row reversed.
pub(crate) fn balanced_square(count: usize) -> Vec<Vec<usize>> {
    // The first row is 0, 1, count - 1, 2, count - 2 and so on.
    let first = |place: usize| {
        if place % 2 == 1 {
            place.div_ceil(2)
        } else {
            count - place / 2
        }
    };
    let row = |shift: usize| Vec::from_iter((0..count).map(|place| (first(place) + shift) % count));
    let mut rows = Vec::from_iter((0..count).map(row));
    if count % 2 == 1 && count > 1 {
        rows.extend((0..count).map(|shift| row(shift).into_iter().rev().collect()));
    }
    rows
}

/// Chooses the next person's row of a square over `conditions`, given how many people each row has.
/// It is one of the rows with the fewest people. The first half of a double square fills first,
/// since each half alone has every condition in every place.
pub fn next_row(people: &[u32], conditions: usize, seed: u64) -> usize {
    let need = |row: usize| (people[row], row / conditions);
    let greatest_need = (0..people.len()).map(need).min();
    let rows = Vec::from_iter((0..people.len()).filter(|&row| Some(need(row)) == greatest_need));
    rows[(seed % rows.len() as u64) as usize]
}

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

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::*;

    /// How many different `things` there are, and how much more often the commonest occurs than the
    /// rarest.
    fn spread(things: impl Iterator<Item = [usize; 2]>) -> (usize, usize) {
        let mut counts = BTreeMap::new();
        things.for_each(|thing| *counts.entry(thing).or_insert(0) += 1);
        (
            counts.len(),
            counts.values().max().unwrap() - counts.values().min().unwrap(),
        )
    }

    fn places(row: &[usize]) -> impl Iterator<Item = [usize; 2]> {
        row.iter()
            .enumerate()
            .map(|(place, &condition)| [place, condition])
    }

    #[test]
    fn a_square_balances_places_and_neighbours() {
        assert_eq!(balanced_square(1), [[0]]);
        for count in 2..=12 {
            let rows = balanced_square(count);
            assert_eq!(rows.len(), count * (1 + count % 2));
            assert_eq!(
                spread(rows.iter().flat_map(|row| places(row))),
                (count * count, 0)
            );
            let neighbours = rows.iter().flat_map(|row| row.array_windows().copied());
            assert_eq!(spread(neighbours), (count * (count - 1), 0));
        }
    }

    proptest! {
        #[test]
        fn places_stay_within_one_of_each_other_for_any_number_of_people(
            count in 2..10usize,
            seeds in prop::collection::vec(any::<u64>(), 10..60),
        ) {
            let rows = balanced_square(count);
            let mut people = vec![0; rows.len()];
            let mut given = Vec::new();
            for seed in seeds {
                let row = next_row(&people, count, seed);
                people[row] += 1;
                given.extend(places(&rows[row]));
            }
            prop_assert!(spread(given.into_iter()).1 <= 1);
        }
    }
}
