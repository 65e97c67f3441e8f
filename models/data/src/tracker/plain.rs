//! Reads any table of fixations or samples that has a time, an x and a y. Pupil Neon's surface
//! exports are such tables, and so are the fixation reports of EyeLink's Data Viewer.

use super::columns::{Reader, Table, has};
use super::error::{Error, Missing};
use super::filter::Sample;
use super::options::only_eye;
use super::{Eye, Gaze, Options, TimeUnit};
use crate::geometry::Point;
use crate::tracks::Fixation;

const DATA_VIEWER_START: &str = "currentfixstart";
const START: [&str; 9] = [
    "start",
    "starttime",
    "starttimestamp",
    "onset",
    DATA_VIEWER_START,
    "t",
    "time",
    "timestamp",
    "ts",
];
/// The names in `START` that mean the start of a fixation, rather than the time of a sample.
const FIXATION_START: &[&str] = START.split_at(5).0;
const DURATION: [&str; 5] = [
    "duration",
    "dur",
    "fixationduration",
    "fixduration",
    "currentfixduration",
];
/// The columns that tell one recording from another.
const NAMING: [&str; 7] = [
    "participant",
    "participantid",
    "subject",
    "subjectid",
    "recording",
    "recordingid",
    "recordingname",
];
/// Data Viewer's times start again in each trial, so each trial counts as a recording.
const DATA_VIEWER_NAMING: [&str; 3] = ["recordingsessionlabel", "triallabel", "trialindex"];
/// If most durations lie outside this range, they were read in the wrong unit.
const USUAL_DURATION_MS: std::ops::Range<f64> = 10.0..10_000.0;
/// The longest plausible time between two samples. No tracker samples more slowly.
const MAX_STEP_MS: f64 = 110.0;
const GOES_BACK: &str = "time goes back here; sort the rows or, with several recordings, name \
                         each in a column called recording";
const END: [&str; 5] = ["end", "endtime", "endtimestamp", "offset", "currentfixend"];
const X: [&str; 6] = [
    "x",
    "gazex",
    "fixationx",
    "gazepointx",
    "gazepositiononsurfacex",
    "currentfixx",
];
const Y: [&str; 6] = [
    "y",
    "gazey",
    "fixationy",
    "gazepointy",
    "gazepositiononsurfacey",
    "currentfixy",
];
/// A time beyond this is Unix time: no tracker's own clock has run for 30 years.
const UNIX_MS: f64 = 1e12;

pub(super) const READER: Reader = Reader {
    recognises: |headings| has(headings, &START) && has(headings, &X) && has(headings, &Y),
    read,
};

/// Parses a cell of the column called `eye`.
fn eye_in(cell: &str) -> Option<Eye> {
    match cell.to_lowercase().as_str() {
        "l" | "left" => Some(Eye::Left),
        "r" | "right" => Some(Eye::Right),
        _ => None,
    }
}

fn read(table: Table, options: &Options) -> Result<Gaze, Error> {
    let start = table
        .column(&START)
        .expect("the header was recognised by it");
    let is_data_viewer = table.headings[start].name == DATA_VIEWER_START;
    let clock = table.times(
        start,
        options
            .time_unit
            .or(is_data_viewer.then_some(TimeUnit::Milliseconds)),
    )?;
    let start_unit = TimeUnit::ALL.into_iter().find(|unit| unit.ms() == clock.1);
    let times = |names: &[&str]| {
        table
            .column(names)
            .map(|column| table.times(column, options.time_unit.or(start_unit)))
            .transpose()
    };
    let duration = times(&DURATION)?;
    let end = times(&END)?;
    if duration.or(end).is_none() && FIXATION_START.contains(&table.headings[start].name.as_str()) {
        return Err(
            table.fault("its fixations have a start, and no column called duration or end".into())
        );
    }
    let point = [table.column(&X), table.column(&Y)];
    let unit = point[0].map_or("", |x| table.headings[x].unit.as_str());
    let on_surface = table.column(&["fixationdetectedonsurface", "gazedetectedonsurface"]);
    let is_neon = table.column(&["sectionid"]).is_some();
    // Only a head-mounted tracker gives an azimuth, and its pixels are those of its scene camera.
    let is_head_mounted = is_neon || table.column(&["azimuth"]).is_some();
    if !(unit.is_empty() || unit == "px" || unit.starts_with("norm"))
        || (is_head_mounted && on_surface.is_none())
    {
        return Err(table.fault(
            "its positions are not on the screen; export them in the screen's pixels, or mapped \
             to a surface"
                .into(),
        ));
    }

    let mut gaze = Gaze::default();
    let mut samples = Vec::<Sample>::new();
    let mut last_ms = f64::MIN;
    // This error is held back until the end, because misread numbers could be its real cause and
    // should be reported instead.
    let mut goes_back = None;
    let eye_column = table.column(&["eye"]);
    let mut eyes = std::collections::BTreeSet::new();
    let naming: &[&str] = if is_data_viewer {
        &DATA_VIEWER_NAMING
    } else {
        &NAMING
    };
    gaze.recordings = table.for_each_row(naming, is_neon, options, |row| {
        let eye = eye_in(row.text(eye_column));
        eyes.extend(eye);
        if eye
            .zip(options.eye)
            .is_some_and(|(eye, chosen)| eye != chosen)
        {
            return Ok(());
        }
        let start_ms = row.ms(clock)?;
        let is_off = ["false", "0"]
            .iter()
            .any(|no| row.text(on_surface).eq_ignore_ascii_case(no));
        if std::mem::replace(&mut last_ms, start_ms) > start_ms && !is_neon {
            goes_back.get_or_insert_with(|| row.fault(GOES_BACK));
        }
        let at = row.point(point, [1.0; 2])?.filter(|_| !is_off);
        let until_ms = |end| Ok::<_, Error>(row.ms(end)? - start_ms);
        match duration
            .map(|duration| row.ms(duration))
            .or_else(|| end.map(until_ms))
            .transpose()?
        {
            Some(duration_ms) if duration_ms < 0.0 => {
                return Err(row.fault("the fixation ends before it starts"));
            }
            Some(duration_ms) => gaze.fixations.extend(at.map(|at| Fixation {
                start_ms,
                duration_ms,
                at,
            })),
            // Many trackers write 0, 0 for a lost sample.
            None => samples.push(Sample {
                t_ms: start_ms,
                at: at.filter(|&at| at != Point { x: 0.0, y: 0.0 }),
            }),
        }
        Ok(())
    })?;

    match (options.eye, &Vec::from_iter(eyes)[..]) {
        (None, [_, _]) => return Err(Missing::Eye.into()),
        (Some(chosen), &[only]) if chosen != only => return Err(only_eye(only)),
        _ => goes_back.map_or(Ok(()), Err)?,
    }

    let points = || {
        gaze.fixations
            .iter()
            .map(|fixation| fixation.at)
            .chain(samples.iter().filter_map(|sample| sample.at))
    };
    let small = points()
        .filter(|at| at.x.abs() <= 2.0 && at.y.abs() <= 2.0)
        .count();
    // Without a stated unit, positions are taken as fractions of the screen if over nine tenths of
    // them are small.
    if unit.starts_with("norm") || (unit.is_empty() && 10 * small > 9 * points().count()) {
        let [width, height] = options.screen_for_fractions()?;
        for at in gaze
            .fixations
            .iter_mut()
            .map(|fixation| &mut fixation.at)
            .chain(samples.iter_mut().flat_map(|sample| &mut sample.at))
        {
            *at = Point {
                x: at.x * width,
                y: at.y * height,
            };
        }
    }
    samples.shrink_to_fit();
    samples.sort_unstable_by(|a, b| a.t_ms.total_cmp(&b.t_ms));
    let unusual = gaze
        .fixations
        .iter()
        .filter(|fixation| !USUAL_DURATION_MS.contains(&fixation.duration_ms))
        .count();
    if 2 * unusual > gaze.fixations.len() {
        return Err(table.fault(
            "most of its durations are no fixation's; give each column of times its unit, as in \
             duration_ms"
                .into(),
        ));
    }
    if 2 * samples
        .array_windows()
        .filter(|[before, after]| after.t_ms - before.t_ms > MAX_STEP_MS)
        .count()
        > samples.len()
    {
        return Err(table.fault(
            "its rows are too far apart for samples; fixations need a column called duration or \
             end"
            .into(),
        ));
    }
    let gaze = gaze.or_filtered(&samples, options);
    Ok(Gaze {
        zero_of_day_ms: gaze
            .fixations
            .first()
            .filter(|first| first.start_ms > UNIX_MS)
            .map(|_| 0.0),
        ..gaze
    })
}
