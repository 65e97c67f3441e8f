//! The inputs of the paper's model (Xu et al., "Features"). The trainer and every predictor compute
//! them with this module.
//!
//! The paper blurs one binary map for each channel. Here a binary map is a list of boxes that do
//! not overlap, since the blur of a box is the outer product of two profiles and needs no
//! convolution.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use ndarray::{Array2, Array3, ArrayD};
use tapsight_data::attention::{CELL_PX, Mode};
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_data::group::{Group, GroupBox};
use tapsight_data::recording::Recording;

use super::dwell::{Dwell, Shares};
use super::grid::Grid;

/// The number of moments that a task is divided into (Xu et al., "Results"). A moment's share of
/// the task's duration is called its normalised time.
pub const TIME_POINTS: usize = 200;
/// How many steps the window of input reaches to either side of a moment (Xu et al., "Results").
const WINDOW: i32 = 10;

/// Channel 0 is a constant. The groups follow, then the mouse's maps, then the caret's.
pub const FIRST_INPUT_CHANNEL: usize = 1 + Group::ALL.len();

pub fn group_channel(group: Group) -> usize {
    1 + group as usize
}

/// The offsets from the present, in steps, at which the mouse and the caret each have a channel.
fn offsets(mode: Mode) -> Option<RangeInclusive<i32>> {
    match mode {
        Mode::Layout => None,
        Mode::Static => Some(0..=0),
        Mode::Offline => Some(-WINDOW..=WINDOW),
        Mode::Online => Some(-WINDOW..=0),
    }
}

pub fn channels(mode: Mode) -> usize {
    FIRST_INPUT_CHANNEL + 2 * offsets(mode).map_or(0, Iterator::count)
}

/// The time of moment `index`, out of the recording's [`TIME_POINTS`] evenly spaced moments.
pub fn time_point_ms(recording: &Recording, index: usize) -> f64 {
    (index as f64 + 0.5) / TIME_POINTS as f64 * recording.duration_ms
}

/// Collects a recording's maps from `map_at`, which is given a time. The shape is `[row, column]` in
/// layout and static mode, and `[time point, row, column]` in offline and online mode.
pub fn all_maps<E>(
    recording: &Recording,
    mode: Mode,
    mut map_at: impl FnMut(f64) -> Result<Array2<f32>, E>,
) -> Result<ArrayD<f32>, E> {
    if !mode.is_dynamic() {
        return Ok(map_at(0.0)?.into_dyn());
    }
    let grid = Grid::new(recording.screen);
    let mut maps = Array3::zeros((TIME_POINTS, grid.rows, grid.columns));
    for (index, mut map) in maps.outer_iter_mut().enumerate() {
        map.assign(&map_at(time_point_ms(recording, index))?);
    }
    Ok(maps.into_dyn())
}

/// A box in one channel's map, before blurring.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub channel: usize,
    pub area: ScreenBox,
    pub strength: f32,
}

impl Mark {
    /// A mark the size of one cell, whose strength makes its blur peak near 1.
    pub fn point(channel: usize, at: Point, grid: Grid) -> Self {
        let strength = std::f32::consts::TAU * (grid.sigma_px() / CELL_PX).powi(2);
        Self {
            channel,
            area: ScreenBox::around(at, CELL_PX, CELL_PX),
            strength,
        }
    }

    /// The mark for channel 0, which covers the whole screen.
    fn constant() -> Self {
        Self {
            channel: 0,
            area: ScreenBox::between(-1e6, -1e6, 1e6, 1e6),
            strength: 1.0,
        }
    }
}

/// The input for one map.
pub struct Frame {
    pub marks: Vec<Mark>,
    /// The values from which the model estimates normalised time. Online, they are each group's
    /// share of the focus so far. Offline, the first value is the normalised time itself.
    pub clock: Shares,
}

pub struct Features<'a> {
    pub recording: &'a Recording,
    pub grid: Grid,
    /// Computed on first use, since only the paper's online model needs it.
    dwell: OnceLock<Dwell>,
}

impl<'a> Features<'a> {
    pub fn new(recording: &'a Recording) -> Self {
        Self {
            recording,
            grid: Grid::new(recording.screen),
            dwell: OnceLock::new(),
        }
    }

    /// The frame at `t_ms`. Layout and static mode ignore the time. Only online mode uses
    /// `online_step_ms`, which is the length of one step of its window.
    pub fn frame(&self, mode: Mode, t_ms: f64, online_step_ms: f64) -> Frame {
        let mut marks = vec![Mark::constant()];
        let mut clock = Shares::default();
        let duration_ms = self.recording.duration_ms;
        match mode {
            Mode::Layout => marks.extend(self.group_marks(self.recording.boxes_as_designed())),
            Mode::Static => marks.extend(self.whole_task()),
            Mode::Offline => {
                clock[0] = (t_ms / duration_ms.max(1.0)) as f32;
                marks.extend(self.moment(mode, t_ms, duration_ms / TIME_POINTS as f64));
            }
            Mode::Online => {
                clock = self
                    .dwell
                    .get_or_init(|| Dwell::new(self.recording))
                    .shares(t_ms);
                marks.extend(self.moment(mode, t_ms, online_step_ms));
            }
        }
        Frame { marks, clock }
    }

    /// The marks for the boxes at `t_ms`, and for the mouse and the caret at each step of the
    /// window.
    fn moment(&self, mode: Mode, t_ms: f64, step_ms: f64) -> Vec<Mark> {
        let mut marks = self.group_marks(self.recording.boxes_at(t_ms));
        let times_ms = offsets(mode)
            .into_iter()
            .flatten()
            .map(|offset| t_ms + f64::from(offset) * step_ms);
        let mouse = times_ms.clone().map(|t_ms| self.recording.mouse_at(t_ms));
        let points = mouse.chain(times_ms.map(|t_ms| self.recording.caret_at(t_ms)));
        for (channel, point) in (FIRST_INPUT_CHANNEL..).zip(points) {
            marks.extend(point.map(|point| Mark::point(channel, point, self.grid)));
        }
        marks
    }

    /// The marks for static mode: every cell that the mouse or the caret visited, and the boxes. A
    /// box that moves is weighted in each place by the share of the time that it lay there, which
    /// is our own choice.
    fn whole_task(&self) -> Vec<Mark> {
        let mut boxes: BTreeMap<(usize, [u32; 4]), Mark> = BTreeMap::new();
        let mut shown = Vec::new();
        let mut marks = Vec::new();
        for index in 0..TIME_POINTS {
            let now: Vec<_> = self
                .recording
                .boxes_at(time_point_ms(self.recording, index))
                .collect();
            if now != shown {
                marks = self.group_marks(now.iter().copied());
                shown = now;
            }
            for mark in &marks {
                let key = (mark.channel, <[f32; 4]>::from(mark.area).map(f32::to_bits));
                boxes
                    .entry(key)
                    .or_insert(Mark {
                        strength: 0.0,
                        ..*mark
                    })
                    .strength += 1.0 / TIME_POINTS as f32;
            }
        }
        let mouse = self
            .recording
            .mouse
            .iter()
            .map(|sample| (FIRST_INPUT_CHANNEL, sample.at));
        let caret = self
            .recording
            .caret
            .iter()
            .filter_map(|sample| Some((FIRST_INPUT_CHANNEL + 1, sample.at?)));
        let visited: BTreeSet<_> = mouse
            .chain(caret)
            .filter_map(|(channel, point)| Some((channel, self.grid.cell(point)?)))
            .collect();
        let cells = visited.into_iter().map(|(channel, (row, column))| {
            Mark::point(
                channel,
                Point {
                    x: Grid::centre(column),
                    y: Grid::centre(row),
                },
                self.grid,
            )
        });
        boxes.into_values().chain(cells).collect()
    }

    /// The visible part of each group's boxes, cut so that no two of one group overlap.
    fn group_marks(&self, boxes: impl Iterator<Item = GroupBox>) -> Vec<Mark> {
        let mut whole: Vec<GroupBox> = Vec::new();
        let mut marks = Vec::new();
        for GroupBox { group, area } in boxes {
            let Some(area) = area.intersection(self.grid.screen.area()) else {
                continue;
            };
            let mut pieces = vec![area];
            for earlier in whole
                .iter()
                .filter(|other| other.group == group && other.area.intersection(area).is_some())
            {
                pieces = pieces
                    .into_iter()
                    .flat_map(|piece| subtract(piece, earlier.area))
                    .collect();
            }
            if !pieces.is_empty() {
                whole.push(GroupBox { group, area });
            }
            marks.extend(pieces.into_iter().map(|area| Mark {
                channel: group_channel(group),
                area,
                strength: 1.0,
            }));
        }
        marks
    }
}

/// Cuts `hole` out of `area`, and returns what is left as up to four boxes.
fn subtract(area: ScreenBox, hole: ScreenBox) -> Vec<ScreenBox> {
    let Some(hole) = area.intersection(hole) else {
        return vec![area];
    };
    let around = [
        ScreenBox::between(area.x, area.y, area.right(), hole.y),
        ScreenBox::between(area.x, hole.bottom(), area.right(), area.bottom()),
        ScreenBox::between(area.x, hole.y, hole.x, hole.bottom()),
        ScreenBox::between(hole.right(), hole.y, area.right(), hole.bottom()),
    ];
    around
        .into_iter()
        .filter(|piece| !piece.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use tapsight_data::recording::Screen;

    use super::*;

    proptest! {
        #[test]
        fn a_groups_marks_cover_its_boxes_exactly_once(
            boxes in prop::collection::vec([0..24u8, 0..24, 1..16, 1..16], 1..7)
        ) {
            let recording = Recording { screen: Screen::new(32.0, 32.0), ..Recording::default() };
            let boxes: Vec<ScreenBox> =
                boxes.into_iter().map(|area| area.map(f32::from).into()).collect();
            let marks = Features::new(&recording)
                .group_marks(boxes.iter().map(|&area| GroupBox::new(Group::Text, area)));
            for index in 0..32 * 32 {
                let point = Point { x: (index % 32) as f32 + 0.5, y: (index / 32) as f32 + 0.5 };
                let covered = marks.iter().filter(|mark| mark.area.contains(point)).count();
                prop_assert_eq!(
                    covered,
                    usize::from(boxes.iter().any(|area| area.contains(point)))
                );
            }
        }
    }
}
