//! Word vectors: what a label means, in a few numbers.

use std::collections::HashMap;

use tapsight_data::ReadError;
use tapsight_data::labels::fold;
use tapsight_data::menu::Menu;
use tapsight_data::menu::reading::{MEANING_DIMENSIONS, Meaning, Reading};

/// Labels count as English if at least this share of their words are in the table whole.
const ENGLISH_SHARE: f32 = 0.6;

/// In a model's table of words, this stands between a word's vector and its code.
pub const CODE_MARK: &str = " #";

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

/// Packs a word's finer meaning, whose dimensions have a standard deviation of 1, into two bits for
/// each dimension. The first dimension takes the lowest bits.
pub fn encode(meaning: impl IntoIterator<Item = f32>) -> u64 {
    let levels = meaning
        .into_iter()
        .map(|value| (value.floor().clamp(-2.0, 1.0) + 2.0) as u64);
    (0..MEANING_DIMENSIONS)
        .zip(levels)
        .map(|(axis, level)| level << (2 * axis))
        .sum()
}

#[derive(Debug)]
struct Entry {
    vector: Vector,
    /// See [`encode`]. A table may have no codes.
    code: Option<u64>,
}

/// Words, and word pieces that start with `##`, each with what it means.
#[derive(Debug, Default)]
pub struct Words(HashMap<String, Entry>);

fn words_of(folded: &str) -> impl Iterator<Item = &str> {
    folded.split(|character: char| !character.is_alphanumeric())
}

fn read_entry(row: &str) -> Option<(&str, Entry)> {
    let (row, code) = match row.split_once(CODE_MARK) {
        Some((row, code)) => (row, Some(u64::from_str_radix(code.trim(), 16).ok()?)),
        None => (row, None),
    };
    let mut cells = row.split_ascii_whitespace();
    let word = cells.next()?;
    let mut vector = Vector::default();
    for value in &mut vector {
        *value = cells
            .next()?
            .parse()
            .ok()
            .filter(|value: &f32| value.is_finite())?;
    }
    cells
        .next()
        .is_none()
        .then_some((word, Entry { vector, code }))
}

impl Words {
    pub fn read(bytes: &[u8]) -> Result<Self, ReadError> {
        let mut table = HashMap::new();
        for (line, row) in (1..)
            .zip(tapsight_data::text(bytes)?.lines())
            .filter(|(_, row)| !row.trim().is_empty())
        {
            let (word, entry) = read_entry(row).ok_or_else(|| ReadError::Line {
                line,
                cause: format!("expected a word and {DIMENSIONS} numbers"),
            })?;
            table.entry(fold(word)).or_insert(entry);
        }
        Ok(Self(table))
    }

    fn pieces_of_label(&self, label: &str) -> Vec<&Entry> {
        words_of(&fold(label))
            .flat_map(|word| self.pieces(word).unwrap_or_default())
            .collect()
    }

    /// The mean vector of the label's known words and pieces; zero where none is known.
    pub fn vector(&self, label: &str) -> Vector {
        let pieces = self.pieces_of_label(label);
        std::array::from_fn(|axis| {
            pieces.iter().map(|piece| piece.vector[axis]).sum::<f32>() / pieces.len().max(1) as f32
        })
    }

    fn meaning(&self, label: &str) -> Meaning {
        let pieces = self.pieces_of_label(label);
        let sum: Meaning = std::array::from_fn(|axis| {
            let codes = pieces.iter().filter_map(|piece| piece.code);
            codes
                .map(|code| (code >> (2 * axis) & 3) as f32 - 1.5)
                .sum()
        });
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        sum.map(|value| value / length.max(f32::EPSILON))
    }

    /// Whether the table tells what the menu's labels mean. Pieces can spell any word in Latin
    /// letters, but mean something only in the table's own language, so only whole words count.
    pub fn understands(&self, menu: &Menu) -> bool {
        let text = fold(&Vec::from_iter(menu.labels()).join(" "));
        let words =
            Vec::from_iter(words_of(&text).filter(|word| word.chars().any(char::is_alphabetic)));
        let is_known = |word: &&&str| {
            word.chars().count() > 1 && self.0.get(**word).is_some_and(|entry| entry.code.is_some())
        };
        !words.is_empty()
            && words.iter().filter(is_known).count() as f32 >= ENGLISH_SHARE * words.len() as f32
    }

    /// What a reader sees in a menu of one level.
    pub fn reading(&self, menu: &Menu) -> Reading {
        let meanings = if self.understands(menu) {
            menu.labels().map(|label| self.meaning(label)).collect()
        } else {
            Vec::new()
        };
        Reading::new(menu, meanings)
    }

    /// Splits a word as WordPiece does, by repeatedly taking the longest known start of what is
    /// left. Returns the pieces' vectors, or `None` if any part of the word is unknown.
    fn pieces(&self, word: &str) -> Option<Vec<&Entry>> {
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
        let words = Words::read(b"cote 1 0 0 0\nivo 0 2 0 0\n##ire 0 0 3 0\n").unwrap();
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
