//! Small pieces of English for the sentences that researchers read.

/// A count with its noun, such as "1 person" or "2 people".
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn people(count: usize) -> String {
    counted(count, "person", "people")
}

/// A list such as "a, b and c", with `conjunction` before its last entry.
pub fn listed(entries: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    match Vec::from_iter(entries).as_slice() {
        [others @ .., last] if !others.is_empty() => {
            format!("{} {conjunction} {last}", others.join(", "))
        }
        one_or_none => one_or_none.concat(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters
        .next()
        .into_iter()
        .flat_map(char::to_uppercase)
        .chain(characters)
        .collect()
}

/// A time in whole milliseconds or, if `scale_ms` is 10 s or more, in seconds. Times that are read
/// together share a scale, so that they have one unit.
pub fn duration(time_ms: f64, scale_ms: f64) -> String {
    let text = if scale_ms.abs() < 10_000.0 {
        format!("{:.0}\u{a0}ms", time_ms.round() + 0.0)
    } else {
        format!("{:.1}\u{a0}s", time_ms / 1000.0)
    };
    text.replace('-', "−")
}
