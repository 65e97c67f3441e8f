//! Reads a JSON object whose shape depends on one of its own fields.

use serde::de::Error;
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

/// Hands the whole text of a value to `read`, which may then parse it more than once.
///
/// serde's `untagged` and `flatten` could do the same job, but they hide the cause of an error and
/// add code to the participant's page.
pub(crate) fn read_whole<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    read: impl FnOnce(&str) -> serde_json::Result<T>,
) -> Result<T, D::Error> {
    let json = Box::<RawValue>::deserialize(deserializer)?;
    // The inner position counts from the value's start, so it is dropped. The outer parser then adds
    // the position of the value's end in the whole text.
    read(json.get()).map_err(|error| shortened(&error, " at line "))
}

/// The same error, with its message cut off at the last `marker` in it, if there is one.
pub(crate) fn shortened<E: Error>(error: &serde_json::Error, marker: &str) -> E {
    let message = error.to_string();
    let end = message.rfind(marker).unwrap_or(message.len());
    E::custom(&message[..end])
}
