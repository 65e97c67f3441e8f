//! Turns the indents of a list's lines into levels.

use crate::ReadError;

fn is_indent(character: char) -> bool {
    character.is_whitespace()
}

/// The white space at the start of a line.
pub(super) fn of(text: &str) -> &str {
    &text[..text.len() - text.trim_start_matches(is_indent).len()]
}

/// The level of each line, from 0. Each line comes with its number.
pub(super) fn depths<'a>(
    lines: impl IntoIterator<Item = (u64, &'a str)>,
) -> Result<Vec<usize>, ReadError> {
    // The indent of each level that is open.
    let mut open: Vec<&str> = Vec::new();
    let mut depths = Vec::new();
    for (line, text) in lines {
        let fault = |cause: &str| {
            Err(ReadError::Line {
                line,
                cause: cause.into(),
            })
        };
        // One space at each end pads a label, and does not indent it.
        let is_padded = of(text) == " " && text.ends_with(' ');
        let indent = if is_padded {
            open.first().copied().unwrap_or("")
        } else {
            of(text)
        };
        let deeper = open.last().and_then(|last| indent.strip_prefix(last));
        if let Some(depth) = open.iter().position(|&known| known == indent) {
            open.truncate(depth + 1);
        } else if deeper == Some(" ") {
            return fault(
                "one more space may be an indent or a slip; indent by two or more, or remove it",
            );
        } else if open.is_empty() || deeper.is_some() {
            open.push(indent);
        } else if open.len() == 1 && open[0].strip_prefix(indent) == Some(" ") {
            // The list began with a stray space.
            open[0] = indent;
        } else {
            return fault(
                "its indent matches that of no level above it; use the same spaces or tabs for a whole level",
            );
        }
        depths.push(open.len() - 1);
    }
    Ok(depths)
}
