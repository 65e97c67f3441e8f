//! How long reading takes, for the estimate of a study's duration. The figures are our own assumptions.

const CHARACTERS_READ_A_SECOND: f64 = 20.0;
const SECONDS_FOR_A_BUTTON: f64 = 2.0;

pub(crate) fn seconds_to_read(text: &str) -> f64 {
    text.chars().count() as f64 / CHARACTERS_READ_A_SECOND + SECONDS_FOR_A_BUTTON
}
