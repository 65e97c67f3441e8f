//! Reads exports from Tobii Pro Lab and Tobii Studio. These have either a row for each sample,
//! which names the fixation that it belongs to, or a row for each fixation.

use super::columns::{Reader, Table, Times, has};
use super::error::Error;
use super::filter::{Sample, centre};
use super::{ClickOrKey, Gaze, Options, TimeUnit};
use crate::geometry::Point;
use crate::tracks::Fixation;

const DURATION: [&str; 3] = [
    "eyemovementeventduration",
    "gazeeventduration",
    "fixationduration",
];
const INDEX: [&str; 2] = ["eyemovementtypeindex", "fixationindex"];

pub(super) const READER: Reader = Reader {
    recognises: |headings| {
        let is_pro_lab_or_studio =
            has(headings, &["gazepointx", "fixationpointx"]) || has(headings, &DURATION);
        (has(headings, &["recordingtimestamp"]) && is_pro_lab_or_studio)
            || has(headings, &["mappedfixationpointx"])
    },
    read,
};

/// Finds the x and y columns, in screen pixels, for the first of `names` that has them. Other units
/// are passed over: MCS pixels are relative to the media, and the rest are millimetres or
/// fractions.
fn on_screen(table: &Table, names: &[&str]) -> [Option<usize>; 2] {
    ["x", "y"].map(|axis| {
        let in_px = |unit: &str| matches!(unit, "" | "px" | "dacspx" | "adcspx");
        names
            .iter()
            .find_map(|name| table.column_in(&[&format!("{name}{axis}")], in_px))
    })
}

/// Finds the column of times and its unit. Some versions count microseconds without saying so. This
/// shows in steps of over 200 between samples, since no tracker waits 200 ms.
fn clock(table: &Table, has_gaze: bool, options: &Options) -> Result<Times, Error> {
    let Some(column) = table.column(&["recordingtimestamp"]) else {
        return table.times(
            table.required("Timestamp")?,
            options.time_unit.or(Some(TimeUnit::Milliseconds)),
        );
    };
    let stamps: Vec<f64> = table
        .rows()
        .take(200)
        .filter_map(|row| row.ok()?.number(Some(column)).ok()?)
        .collect();
    let long_steps = stamps
        .array_windows()
        .filter(|[before, after]| after - before > 200.0)
        .count();
    let unit = match (2 * long_steps > stamps.len(), has_gaze) {
        (false, _) => Some(TimeUnit::Milliseconds),
        (true, true) => Some(TimeUnit::Microseconds),
        // Rows this far apart may be fixations in milliseconds, or samples in microseconds.
        (true, false) => None,
    };
    table.times(column, options.time_unit.or(unit))
}

/// Parses a time such as `12:39:57.651` into milliseconds since midnight.
fn time_of_day_ms(text: &str) -> Option<f64> {
    let parts: Vec<f64> = text
        .split(':')
        .map(crate::sheet::number)
        .collect::<Option<_>>()?;
    let [hours, minutes, seconds] = parts.try_into().ok()?;
    Some(((hours * 60.0 + minutes) * 60.0 + seconds) * 1000.0)
}

/// Consecutive rows that belong to one fixation.
struct FixationRows {
    /// Tobii's number for the fixation.
    index: String,
    start_ms: f64,
    /// `None` if the file has no column for it.
    duration_ms: Option<f64>,
    /// `None` if the file has no column for it.
    at: Option<Point>,
    /// The indices of the samples that belong to the fixation.
    samples: std::ops::Range<usize>,
}

fn read(table: Table, options: &Options) -> Result<Gaze, Error> {
    let both_eyes = on_screen(&table, &["gazepoint"]);
    let has_gaze = both_eyes[0].is_some();
    let clock = clock(&table, has_gaze, options)?;
    let duration = table
        .column(&DURATION)
        .map(|column| table.times(column, Some(TimeUnit::Milliseconds)))
        .transpose()?;
    let kind = table.column(&["eyemovementtype", "gazeeventtype"]);
    let index = table.column(&INDEX);
    // Mapped points are relative to a snapshot rather than the screen, so they are used only if the
    // file has nothing else.
    let fix_point = on_screen(
        &table,
        if has_gaze {
            &["fixationpoint"]
        } else {
            &["fixationpoint", "mappedfixationpoint"]
        },
    );
    let fixation_index = table.column(&["fixationindex"]);
    let date = table.column(&["recordingdateutc"]);
    let one_eye = options
        .eye
        .map(|eye| on_screen(&table, &[&format!("gazepoint{eye}")]))
        .filter(|[x, _]| x.is_some());
    let gaze_point = one_eye.unwrap_or(both_eyes);
    let mouse = on_screen(&table, &["mouseevent", "mouseposition"]);
    if fix_point[0].or(gaze_point[0]).is_none() {
        return Err(table.fault(
            "no column has gaze or fixation points in the screen's pixels; export Gaze point X \
             and Y"
                .into(),
        ));
    }
    let [
        sensor,
        event,
        value,
        button,
        key,
        started,
        width,
        height,
        resolution,
    ] = [
        "sensor",
        "event",
        "eventvalue",
        "mouseevent",
        "keypressevent",
        "recordingstarttimeutc",
        "recordingresolutionwidth",
        "recordingresolutionheight",
        "recordingresolution",
    ]
    .map(|name| table.column(&[name]));

    // Tobii Studio's All-Data export has a click's position in Data1 and Data2. It rates each eye's
    // validity from 0 (good) to 4 (lost).
    let event_data = ["data1", "data2"].map(|name| table.column(&[name]));
    let validities = ["validityleft", "validityright"].map(|name| table.column(&[name]));

    let mut gaze = Gaze::default();
    let mut samples = Vec::new();
    let mut last_mouse = None;
    let mut found: Vec<FixationRows> = Vec::new();
    let mut was_fixating = false;
    table.for_each_row(
        &["participantname", "recordingname"],
        false,
        options,
        |row| {
            let t_ms = row.ms(clock)?;
            if samples.is_empty() {
                let stated = row
                    .text(resolution)
                    .split_once('x')
                    .and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
                gaze.screen = stated.or(row.point([width, height], [1.0; 2])?.map(Into::into));
                gaze.zero_of_day_ms = time_of_day_ms(row.text(started));
                gaze.date = row
                    .text(date)
                    .split(|letter: char| !letter.is_ascii_digit())
                    .filter_map(|part| part.parse().ok())
                    .collect();
            }
            last_mouse = row.point(mouse, [1.0; 2])?.or(last_mouse);
            let is_press = |name: &str| {
                row.text(event).eq_ignore_ascii_case(name)
                    && !row.text(value).to_lowercase().starts_with("up")
            };
            if is_press("MouseEvent") || !row.text(button).is_empty() {
                gaze.acts.push(ClickOrKey {
                    t_ms,
                    is_click: true,
                    at: last_mouse,
                });
            } else if is_press("LeftMouseClick") || is_press("RightMouseClick") {
                gaze.acts.push(ClickOrKey {
                    t_ms,
                    is_click: true,
                    at: row.point(event_data, [1.0; 2])?,
                });
            } else if is_press("KeyboardEvent") || is_press("KeyPress") || !row.text(key).is_empty()
            {
                gaze.acts.push(ClickOrKey {
                    t_ms,
                    is_click: false,
                    at: None,
                });
            } else if sensor.is_none() || row.text(sensor).eq_ignore_ascii_case("eye tracker") {
                let is_lost = validities.iter().all(|&column| row.text(column) == "4");
                let at = row
                    .point(gaze_point, [1.0; 2])?
                    .filter(|&at| !is_lost && at != Point { x: 0.0, y: 0.0 });
                samples.push(Sample { t_ms, at });
                let fixating = if kind.is_some() {
                    row.text(kind).eq_ignore_ascii_case("fixation")
                } else {
                    // Pro Lab's general index also numbers saccades, so it cannot be used here.
                    !row.text(fixation_index).is_empty() || !row.text(fix_point[0]).is_empty()
                };
                let goes_on = std::mem::replace(&mut was_fixating, fixating) || index.is_some();
                match found.last_mut() {
                    _ if !fixating => {}
                    Some(last) if goes_on && last.index == row.text(index) => {
                        last.samples.end = samples.len()
                    }
                    _ => found.push(FixationRows {
                        index: row.text(index).into(),
                        start_ms: t_ms,
                        duration_ms: duration.map(|duration| row.ms(duration)).transpose()?,
                        at: row.point(fix_point, [1.0; 2])?,
                        samples: samples.len() - 1..samples.len(),
                    }),
                }
            }
            Ok(())
        },
    )?;
    let fixation = |rows: FixationRows| {
        let last_ms = samples[rows.samples.end - 1].t_ms;
        Some(Fixation {
            start_ms: rows.start_ms,
            duration_ms: rows.duration_ms.unwrap_or(last_ms - rows.start_ms),
            at: rows.at.or_else(|| centre(&samples[rows.samples]))?,
        })
    };
    gaze.fixations = found.into_iter().filter_map(fixation).collect();
    Ok(gaze.or_filtered(&samples, options))
}
