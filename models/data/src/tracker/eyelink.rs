//! EyeLink's ASC files: a line for each sample or event.

use super::filter::Sample;
use super::{Eye, Fixation, Gaze, Options};
use crate::geometry::Point;
use crate::{ReadError, sheet};

pub(super) fn is_asc(text: &str) -> bool {
    text.split(['\n', '\r'])
        .take(5000)
        .any(|line| ["** CONVERTED FROM", "EFIX ", "SFIX ", "SAMPLES\t"].iter().any(|start| line.starts_with(start)))
}

pub(super) fn read(text: &str, options: &Options) -> Result<Gaze, ReadError> {
    let (mut fixations, mut samples): ([Vec<Fixation>; 2], [Vec<Sample>; 2]) = Default::default();
    let (mut screen, mut sampled) = (None, Vec::new());
    for (line, row) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        let cells: Vec<&str> = row.split_ascii_whitespace().collect();
        let fault = |cause: &str| ReadError::Line { line, cause: cause.into() };
        // A lost value is written as a full stop.
        let point = |x: &str, y: &str| Some(Point { x: sheet::number(x)? as f32, y: sheet::number(y)? as f32 });
        match cells[..] {
            ["EVENTS" | "SAMPLES", "HREF" | "PUPIL", ..] => {
                return Err(fault("positions are not on the screen; convert the file with GAZE data"));
            }
            ["START" | "SAMPLES", ..] => {
                sampled = Eye::ALL
                    .into_iter()
                    .filter(|eye| cells.iter().any(|cell| cell.eq_ignore_ascii_case(eye.name())))
                    .collect()
            }
            ["MSG", _, "DISPLAY_COORDS" | "GAZE_COORDS", .., right, bottom] => {
                screen = point(right, bottom).map(|at| [at.x + 1.0, at.y + 1.0])
            }
            ["EFIX", eye @ ("L" | "R"), start, _, duration, x, y, ..] => {
                let (start_ms, duration_ms) =
                    sheet::number(start).zip(sheet::number(duration)).ok_or_else(|| fault("EFIX has no times"))?;
                fixations[usize::from(eye == "R")].extend(point(x, y).map(|at| Fixation { start_ms, duration_ms, at }));
            }
            ["EFIX", ..] => return Err(fault("EFIX needs an eye, a start, an end, a duration, an x and a y")),
            [time, ref values @ ..] if row.starts_with(|first: char| first.is_ascii_digit()) => {
                for ((&eye, values), t_ms) in
                    sampled.iter().zip(values.chunks_exact(3)).zip(sheet::number(time).into_iter().cycle())
                {
                    samples[eye as usize].push(Sample { t_ms, at: point(values[0], values[1]) });
                }
            }
            _ => {}
        }
    }
    let tracked: Vec<Eye> =
        Eye::ALL.into_iter().filter(|&eye| fixations[eye as usize].len() + samples[eye as usize].len() > 0).collect();
    let eye = match (options.eye, &tracked[..]) {
        (None, [_, _]) => return Err(ReadError::File("it has both eyes; pass --eye left or --eye right".into())),
        (Some(eye), [only]) if eye != *only => return Err(ReadError::File(format!("it has only the {only} eye"))),
        (chosen, _) => chosen.or(tracked.first().copied()).unwrap_or(Eye::Left) as usize,
    };
    Ok(Gaze { fixations: std::mem::take(&mut fixations[eye]), screen, ..Gaze::default() }
        .or_filtered(&samples[eye], options))
}
