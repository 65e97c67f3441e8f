//! Word vectors: what a label means, in a few numbers.

use std::collections::HashMap;

use tapsight_data::ReadError;
use tapsight_data::labels::fold;

/// Li et al., "Model Configuration": the vectors are reduced to four dimensions.
pub const DIMENSIONS: usize = 4;
/// A longer word counts as unknown, which bounds the search for its pieces.
const MAX_WORD_BYTES: usize = 100;

pub type Vector = [f32; DIMENSIONS];

/// Reads the GloVe and word2vec text formats, in which each line has a word and its numbers.
pub fn read_vectors(text: &str) -> Result<Vec<(&str, Vec<f32>)>, ReadError> {
    let mut entries: Vec<(&str, Vec<f32>)> = Vec::new();
    for (line, row) in (1..).zip(text.lines()) {
        let mut cells = row.split_ascii_whitespace();
        let Some(word) = cells.next() else { continue };
        let numbers: Option<Vec<f32>> = cells
            .map(|cell| cell.parse().ok().filter(|value: &f32| value.is_finite()))
            .collect();
        let expected = entries.first().map(|(_, first)| first.len());
        match numbers {
            // word2vec starts with the counts of words and dimensions.
            Some(numbers)
                if numbers.len() == 1 && entries.is_empty() && word.parse::<u64>().is_ok() => {}
            Some(numbers)
                if expected.map_or(numbers.len() >= DIMENSIONS, |count| count == numbers.len()) =>
            {
                entries.push((word, numbers));
            }
            _ => {
                let count =
                    expected.map_or(format!("at least {DIMENSIONS}"), |count| count.to_string());
                return Err(ReadError::Line {
                    line,
                    cause: format!("expected a word and {count} numbers"),
                });
            }
        }
    }
    Ok(entries)
}

/// Words, and word pieces that start with `##`, each with its reduced vector.
#[derive(Debug, Default)]
pub struct Words(HashMap<String, Vector>);

impl Words {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut table = HashMap::new();
        for (word, numbers) in read_vectors(tapsight_data::text(bytes)?)? {
            let vector = numbers
                .try_into()
                .map_err(|_| ReadError::File(format!("expected {DIMENSIONS} dimensions")))?;
            table.entry(fold(word)).or_insert(vector);
        }
        Ok(Self(table))
    }

    /// The mean vector of the label's known words and pieces; zero where none is known.
    pub fn vector(&self, label: &str) -> Vector {
        let label = fold(label);
        let words = label.split(|character: char| !character.is_alphanumeric());
        let pieces: Vec<&Vector> = words
            .flat_map(|word| self.pieces(word).unwrap_or_default())
            .collect();
        std::array::from_fn(|axis| {
            pieces.iter().map(|piece| piece[axis]).sum::<f32>() / pieces.len().max(1) as f32
        })
    }

    /// Splits a word as WordPiece does, by repeatedly taking the longest known start of what is
    /// left. Returns the pieces' vectors, or `None` if any part of the word is unknown.
    fn pieces(&self, word: &str) -> Option<Vec<&Vector>> {
        let mut rest = Some(word).filter(|word| word.len() <= MAX_WORD_BYTES)?;
        let mut pieces = Vec::new();
        while !rest.is_empty() {
            let prefix = if pieces.is_empty() { "" } else { "##" };
            let mut ends = (1..=rest.len())
                .rev()
                .filter(|&end| rest.is_char_boundary(end));
            let (end, vector) = ends
                .find_map(|end| Some((end, self.0.get(&format!("{prefix}{}", &rest[..end]))?)))?;
            pieces.push(vector);
            rest = &rest[end..];
        }
        Some(pieces)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_the_mean_of_its_known_pieces() {
        let words = Words::read(b"3 4\ncote 1 0 0 0\nivo 0 2 0 0\n##ire 0 0 3 0\n").unwrap();
        assert_eq!(
            words.vector("Côte d'Ivoire"),
            [1.0 / 3.0, 2.0 / 3.0, 1.0, 0.0]
        );
        assert_eq!(words.vector("設定"), [0.0; 4]);
    }

    #[test]
    fn a_short_line_is_named() {
        let error = read_vectors("a 1 2 3 4\nb 1 2 3\n").unwrap_err();
        assert_eq!(error.to_string(), "line 2: expected a word and 4 numbers");
    }
}
