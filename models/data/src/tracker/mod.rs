//! Reads eye trackers' exports. Columns are found by name, so versions, orders, separators and
//! locales do not matter.

mod columns;
mod error;
mod eyelink;
pub mod filter;
mod gaze;
mod gazepoint;
mod options;
mod plain;
mod tobii;

use self::columns::{Reader, Table};
pub use self::error::{Error, Missing};
pub use self::gaze::{ClickOrKey, Gaze};
pub use self::options::{Eye, Options, TimeUnit, px_per_degree, screen_size};

/// Recognises the format of `text`, and reads its gaze with the fixations in order of time.
pub fn read(text: &str, options: &Options) -> Result<Gaze, Error> {
    let mut gaze = if eyelink::is_asc(text) {
        eyelink::read(text, options)?
    } else {
        let mut readers = [gazepoint::READER, tobii::READER, plain::READER].into_iter();
        let found = readers
            .find_map(|Reader { recognises, read }| Some((Table::find(text, recognises)?, read)));
        let (table, read) = found.ok_or_else(|| {
            let known = "Tobii Pro Lab, Tobii Studio, Gazepoint, EyeLink (.asc) and Pupil Neon";
            Error::in_file(format!(
                "this is none of the exports of {known}, and has no columns such as t_ms, x and y"
            ))
        })?;
        read(table, options)?
    };
    if gaze.fixations.is_empty() {
        return Err(Error::in_file("found no fixation in it".into()));
    }
    if let Some(name) = options
        .start_message
        .as_ref()
        .filter(|_| gaze.task_starts_ms.is_empty())
    {
        return Err(Error::in_file(format!(
            "it has no EyeLink MSG line that begins with {name:?}"
        )));
    }
    gaze.screen = options.screen.or(gaze.screen);
    gaze.fixations
        .sort_by(|a, b| a.start_ms.total_cmp(&b.start_ms));
    Ok(gaze)
}

#[cfg(test)]
mod tests;
