//! Reads EyeLink's ASC files, which have a line for each sample or event.

use super::error::{Error, Missing};
use super::filter::Sample;
use super::options::only_eye;
use super::{Eye, Gaze, Options};
use crate::geometry::Point;
use crate::tracks::Fixation;
use crate::{ReadError, sheet};

pub(super) fn is_asc(text: &str) -> bool {
    text.split(['\n', '\r']).take(5000).any(|line| {
        ["** CONVERTED FROM", "EFIX ", "SFIX ", "SAMPLES\t"]
            .iter()
            .any(|start| line.starts_with(start))
    })
}

/// What was recorded from one START line to the next, for each eye. A lab may change the tracked
/// eye between blocks.
#[derive(Default)]
struct Block {
    fixations: [Vec<Fixation>; 2],
    samples: [Vec<Sample>; 2],
}

impl Block {
    fn has(&self, eye: Eye) -> bool {
        self.fixations[eye as usize].len() + self.samples[eye as usize].len() > 0
    }
}

/// Returns the time of a message if it begins with the words of `name`. A whole number before those
/// words says how many milliseconds late the message was sent, and is subtracted.
fn time_if_named(time: &str, words: &[&str], name: &str) -> Option<f64> {
    let name: Vec<&str> = name.split_ascii_whitespace().collect();
    let begins = |words: &[&str]| {
        words.len() >= name.len()
            && words
                .iter()
                .zip(&name)
                .all(|(word, wanted)| word.eq_ignore_ascii_case(wanted))
    };
    let late_ms: i32 = if begins(words) {
        0
    } else {
        words
            .first()?
            .parse()
            .ok()
            .filter(|_| begins(&words[1..]))?
    };
    Some(sheet::number(time)? - f64::from(late_ms))
}

pub(super) fn read(text: &str, options: &Options) -> Result<Gaze, Error> {
    let mut gaze = Gaze::default();
    let mut blocks = Vec::new();
    let mut block = Block::default();
    let mut sampled_eyes = Vec::new();
    for (line, row) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let cells: Vec<&str> = row.split_ascii_whitespace().collect();
        let fault = |cause: &str| {
            Error::from(ReadError::Line {
                line,
                cause: cause.into(),
            })
        };
        // A lost value is written as a full stop.
        let point = |x: &str, y: &str| {
            Some(Point {
                x: sheet::number(x)? as f32,
                y: sheet::number(y)? as f32,
            })
        };
        if cells.first() == Some(&"START") {
            blocks.push(std::mem::take(&mut block));
        }
        let Block { fixations, samples } = &mut block;
        match cells[..] {
            ["EVENTS" | "SAMPLES", "HREF" | "PUPIL", ..] => {
                return Err(fault(
                    "positions are not on the screen; convert the file with GAZE data",
                ));
            }
            ["START" | "SAMPLES", ..] => {
                sampled_eyes = Eye::ALL
                    .into_iter()
                    .filter(|eye| {
                        cells
                            .iter()
                            .any(|cell| cell.eq_ignore_ascii_case(eye.name()))
                    })
                    .collect()
            }
            [
                "MSG",
                _,
                "DISPLAY_COORDS" | "GAZE_COORDS",
                ..,
                right,
                bottom,
            ] => gaze.screen = point(right, bottom).map(|at| [at.x + 1.0, at.y + 1.0]),
            ["MSG", time, ref words @ ..] => {
                let named = options
                    .start_message
                    .as_ref()
                    .and_then(|name| time_if_named(time, words, name));
                gaze.task_starts_ms.extend(named);
            }
            ["EFIX", eye @ ("L" | "R"), start, _, duration, x, y, ..] => {
                let (start_ms, duration_ms) = sheet::number(start)
                    .zip(sheet::number(duration))
                    .ok_or_else(|| fault("EFIX has no times"))?;
                fixations[usize::from(eye == "R")].extend(point(x, y).map(|at| Fixation {
                    start_ms,
                    duration_ms,
                    at,
                }));
            }
            ["EFIX", ..] => {
                return Err(fault(
                    "EFIX needs an eye, a start, an end, a duration, an x and a y",
                ));
            }
            [time, ref values @ ..] if row.starts_with(|first: char| first.is_ascii_digit()) => {
                for ((&eye, values), t_ms) in sampled_eyes
                    .iter()
                    .zip(values.chunks_exact(3))
                    .zip(sheet::number(time).into_iter().cycle())
                {
                    samples[eye as usize].push(Sample {
                        t_ms,
                        at: point(values[0], values[1]),
                    });
                }
            }
            _ => {}
        }
    }
    blocks.push(block);
    let tracked: Vec<Eye> = Eye::ALL
        .into_iter()
        .filter(|&eye| blocks.iter().any(|block| block.has(eye)))
        .collect();
    if let (Some(chosen), &[only]) = (options.eye, &tracked[..])
        && chosen != only
    {
        return Err(only_eye(only));
    }
    let mut samples = Vec::new();
    for mut block in blocks {
        let eye = match Eye::ALL.map(|eye| block.has(eye)) {
            [true, true] => options.eye.ok_or(Missing::Eye)?,
            [true, false] => Eye::Left,
            [false, _] => Eye::Right,
        };
        gaze.fixations.append(&mut block.fixations[eye as usize]);
        samples.append(&mut block.samples[eye as usize]);
    }
    Ok(gaze.or_filtered(&samples, options))
}
