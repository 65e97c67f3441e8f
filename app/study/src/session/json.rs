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
    read(json.get()).map_err(|error| {
        // Drop the error's position, which counts from the start of this value. The outer parser
        // adds the position in the whole text.
        let message = error.to_string();
        let end = message.rfind(" at line ").unwrap_or(message.len());
        D::Error::custom(&message[..end])
    })
}
