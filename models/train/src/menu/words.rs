//! Reduces word vectors to the model's four dimensions by PCA (Li et al., "Model Configuration").

use std::fmt::Write;

use nalgebra::DMatrix;
use ndarray::{Array2, Axis};
use tapsight_data::ReadError;
use tapsight_data::menu::reading::MEANING_DIMENSIONS;
use tapsight_predict::menu::words::{CODE_MARK, DIMENSIONS, encode, read_vectors};

/// Only this many lines are read. Files of word vectors list the commonest words first.
const MAX_WORDS: usize = 50_000;
/// Each dimension gets this standard deviation, near that of the other item features.
const DEVIATION: f32 = 0.5;

/// Turns a GloVe or word2vec text file into a model folder's table of words. If the vectors have
/// enough dimensions, each word also gets a code for its finer meaning.
pub fn reduce(text: &str) -> Result<Vec<u8>, ReadError> {
    let head: usize = text
        .split_inclusive('\n')
        .take(MAX_WORDS)
        .map(str::len)
        .sum();
    let entries = read_vectors(&text[..head])?;
    if entries.len() <= DIMENSIONS {
        return Err(ReadError::File(format!(
            "expected more than {DIMENSIONS} words, each with its vector"
        )));
    }
    let size = entries[0].1.len();
    let mut vectors =
        Array2::from_shape_fn((entries.len(), size), |(word, axis)| entries[word].1[axis]);
    vectors -= &(vectors.sum_axis(Axis(0)) / entries.len() as f32);
    let covariance = vectors.t().dot(&vectors) / entries.len() as f32;
    let eigen =
        DMatrix::from_fn(size, size, |i, j| f64::from(covariance[[i, j]])).symmetric_eigen();
    let mut order = Vec::from_iter(0..size);
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    let axes = Array2::from_shape_fn((size, size.min(MEANING_DIMENSIONS)), |(i, rank)| {
        (eigen.eigenvectors[(i, order[rank])] / eigen.eigenvalues[order[rank]].max(1e-12).sqrt())
            as f32
    });

    let mut table = String::new();
    for ((word, _), reduced) in entries.iter().zip(vectors.dot(&axes).rows()) {
        // Labels are split at every character that is not a letter or a digit, so an entry with
        // such a character could never be looked up.
        if word
            .trim_start_matches("##")
            .chars()
            .all(char::is_alphanumeric)
        {
            let numbers = Vec::from_iter(
                reduced
                    .iter()
                    .take(DIMENSIONS)
                    .map(|value| format!("{:.1}", DEVIATION * value)),
            );
            let code = if size < MEANING_DIMENSIONS {
                String::new()
            } else {
                format!("{CODE_MARK}{:016x}", encode(reduced.iter().copied()))
            };
            writeln!(table, "{word} {}{code}", numbers.join(" ")).expect("a string takes any text");
        }
    }
    Ok(table.into_bytes())
}

#[cfg(test)]
mod tests {
    use tapsight_predict::menu::words::Words;

    use super::*;

    #[test]
    fn the_first_dimension_is_the_one_that_varies_most() {
        let file = "cat 0 0 9 0 1\ndog 0 1 9 0 0\ncar 1 0 -9 0 0\nbus 0 0 -9 1 0\nthe 0 0 0 0 \
                    0\n[SEP] 0 0 0 0 0\n";
        let table = reduce(file).unwrap();
        let words = Words::read(&table).unwrap();
        let [cat, dog, car] = ["Cat", "Dog", "Car"].map(|label| words.vector(label)[0]);
        assert!(
            cat.abs() > 0.5 && (cat - dog).abs() < 0.02 && (cat + car).abs() < 0.02,
            "{cat} {dog} {car}"
        );
        assert!(!String::from_utf8(table).unwrap().contains("SEP"));
    }
}
