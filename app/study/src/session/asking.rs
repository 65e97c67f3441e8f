//! A question as a plan holds it and a page asks it. This is a stored format.

use serde::{Deserialize, Serialize};

/// The digit zero of each script whose digits a phone's keyboard may type: Latin, Arabic, Persian,
/// Devanagari, Bengali, Thai and full-width.
const ZEROS: [char; 7] = ['0', '٠', '۰', '०', '০', '๐', '０'];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct PlannedQuestion {
    pub id: String,
    pub text: String,
    /// The answers to choose from, or the points of a scale. If there are none, the person types.
    pub choices: Vec<String>,
    pub required: bool,
    /// Whether several choices may be ticked. The answer then has them in their order here, joined by
    /// [`tapsight_data::labels::join`].
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub multiple: bool,
    /// The labels of a scale's two ends, which may be empty. None unless the question is a scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ends: Option<[String; 2]>,
    /// The lowest and highest answer, if the person types a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<[f64; 2]>,
    /// The answer that passes, if the question is an attention check.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expect: Option<String>,
    /// The ID of the score whose mean this answer goes into.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
}

/// The condition that some questions are about.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AskedAfter {
    /// The name of the menu or editor.
    pub stimulus: String,
    /// Its place in this person's run, from 1.
    pub order: usize,
}

impl PlannedQuestion {
    /// Whether the answer is a number, typed or chosen on a scale.
    pub fn is_numeric(&self) -> bool {
        self.ends.is_some() || self.number.is_some()
    }

    /// The answer to store for what the person entered, or None if the question does not allow it.
    pub fn accept(&self, entered: &str) -> Option<String> {
        match self.number {
            Some(range) => read_number(entered, range).map(write_number),
            None => Some(entered.into()),
        }
    }

    /// Whether the answer passes the attention check, or None if the question is not one.
    pub fn passes(&self, answer: &str) -> Option<bool> {
        let expected = self.expect.as_ref()?;
        Some(answer.trim().to_lowercase() == expected.trim().to_lowercase())
    }
}

/// Writes a number with a decimal point, or without one if it is whole.
pub fn write_number(number: f64) -> String {
    // The page has serde_json's code for numbers anyway, and the standard library's would add 10 KB.
    let text = serde_json::to_string(&number).unwrap_or_default();
    text.strip_suffix(".0").unwrap_or(&text).into()
}

/// Reads a number within `[lowest, highest]`, with a decimal point or comma. "1,500" is 1500 to some
/// people and 1.5 to others, so it is accepted only if the range rules one of the two out.
pub fn read_number(typed: &str, [lowest, highest]: [f64; 2]) -> Option<f64> {
    let mut sign = 1.0;
    let mut digits = String::new();
    let mut digits_before_separator = None;
    for (index, character) in typed.trim().chars().enumerate() {
        match character {
            '-' | '−' if index == 0 => sign = -1.0,
            '.' | ',' | '٫' if digits_before_separator.is_none() => {
                digits_before_separator = Some(digits.len())
            }
            _ => {
                let value_after =
                    |zero: char| char::from_digit((character as u32).checked_sub(zero as u32)?, 10);
                digits.push(ZEROS.into_iter().find_map(value_after)?);
            }
        }
    }
    let without_separator = sign * digits.parse::<u64>().ok()? as f64;
    let whole_digits = digits_before_separator.unwrap_or(digits.len());
    let decimals = digits.len() - whole_digits;
    let in_range = |number: f64| (lowest..=highest).contains(&number).then_some(number + 0.0);

    let as_decimal = in_range(without_separator / 10u64.checked_pow(decimals as u32)? as f64);
    let may_be_thousands =
        decimals == 3 && (1..=3).contains(&whole_digits) && !digits.starts_with('0');
    as_decimal.xor(in_range(without_separator).filter(|_| may_be_thousands))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn numbers_are_read_as_people_type_them() {
        for (typed, range, number) in [
            (" 25 ", [18.0, 99.0], Some(25.0)),
            ("٢٥", [18.0, 99.0], Some(25.0)),
            ("1,5", [0.0, 99.0], Some(1.5)),
            ("-.5", [-1.0, 1.0], Some(-0.5)),
            ("1.500", [100.0, 9999.0], Some(1500.0)),
            ("1,500", [0.0, 10.0], Some(1.5)),
            ("1,500", [0.0, 9999.0], None),
            ("17", [18.0, 99.0], None),
            ("2 5", [18.0, 99.0], None),
            ("1e1", [0.0, 99.0], None),
            ("-", [-9.0, 9.0], None),
        ] {
            assert_eq!(read_number(typed, range), number, "{typed}");
        }
    }

    proptest! {
        #[test]
        fn a_written_number_reads_back(hundredths in -1_000_000..1_000_000i32) {
            let number = f64::from(hundredths) / 100.0;
            prop_assert_eq!(read_number(&write_number(number), [-1e4, 1e4]), Some(number));
        }
    }
}
