//! Visual attention from mouse, caret and layout (Xu, Sugano and Bulling 2016).

pub mod dwell;
pub mod features;
pub mod grid;

use ndarray::{Array2, Array3, ArrayD, ArrayView1, Axis, arr1};
use ndarray_npy::WriteNpyExt;
use tapsight_data::attention::Mode;
use tapsight_data::card::Card;
use tapsight_data::recording::Recording;

use self::features::{Features, TIME_POINTS, time_point_ms};
use self::grid::Grid;
use crate::onnx::Graph;
use crate::{Error, ModelFiles};

pub const CARD_FILE: &str = "attention-card.json";
/// The graphs in the order of [`Mode::ALL`], then the card.
pub const FILES: [&str; 5] =
    ["attention-layout.onnx", "attention-static.onnx", "attention-offline.onnx", "attention-online.onnx", CARD_FILE];
/// The key, in the online graph's metadata, of its window's step.
pub const STEP_KEY: &str = "step_ms";

/// A graph runs on this many marks at a time, so that one plan serves a screen. The model is linear, so runs add up.
const MARKS_PER_RUN: usize = 48;

pub fn graph_file(mode: Mode) -> &'static str {
    FILES[mode as usize]
}

pub struct AttentionModel {
    pub card: Card,
    /// A model fitted on recordings with a coarse clock has no dynamic modes.
    graphs: [Option<Graph>; Mode::ALL.len()],
    online_step_ms: f64,
}

impl AttentionModel {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        let card = files.card(CARD_FILE)?;
        let mut graphs = [const { None }; Mode::ALL.len()];
        for mode in Mode::ALL.into_iter().filter(|&mode| files.get(graph_file(mode)).is_ok()) {
            graphs[mode as usize] = Some(Graph::load(files, graph_file(mode))?);
        }
        let online_step_ms = graphs[Mode::Online as usize].as_ref().map_or(Ok(0.0), |graph| graph.number(STEP_KEY))?;
        Ok(Self { card, graphs, online_step_ms })
    }

    /// `[row, column]` for layout and static mode, `[time point, row, column]` for offline and online.
    pub fn predict(&mut self, recording: &Recording, mode: Mode) -> Result<ArrayD<f32>, Error> {
        let features = Features::new(recording);
        if !mode.is_dynamic() {
            return Ok(self.map_at(&features, mode, 0.0)?.into_dyn());
        }
        let mut maps = Array3::zeros((TIME_POINTS, features.grid.rows, features.grid.columns));
        for (index, mut map) in maps.axis_iter_mut(Axis(0)).enumerate() {
            map.assign(&self.map_at(&features, mode, time_point_ms(recording, index))?);
        }
        Ok(maps.into_dyn())
    }

    /// The map at one moment, which layout and static mode ignore.
    pub fn map_at(&mut self, features: &Features, mode: Mode, t_ms: f64) -> Result<Array2<f32>, Error> {
        let missing =
            || Error::in_file(graph_file(mode), format!("the file is missing, so this model has no {mode} mode"));
        let graph = self.graphs[mode as usize].as_mut().ok_or_else(missing)?;
        let (grid, frame) = (features.grid, features.frame(mode, t_ms, self.online_step_ms));
        let (xs, ys, sigma) = (Grid::centres(grid.columns), Grid::centres(grid.rows), arr1(&[grid.sigma_px()]));
        let mut map = Array2::zeros((grid.rows, grid.columns));
        for marks in frame.marks.chunks(MARKS_PER_RUN) {
            let mut edges = Array2::zeros((MARKS_PER_RUN, 4));
            let mut strengths = Array2::zeros((MARKS_PER_RUN, features::channels(mode)));
            for (row, mark) in marks.iter().enumerate() {
                let area = mark.area;
                edges.row_mut(row).assign(&ArrayView1::from(&[area.x, area.y, area.right(), area.bottom()]));
                strengths[[row, mark.channel]] = mark.strength;
            }
            let inputs = [
                edges.view().into_dyn(),
                strengths.view().into_dyn(),
                ArrayView1::from(&frame.clock).into_dyn(),
                xs.view().into_dyn(),
                ys.view().into_dyn(),
                sigma.view().into_dyn(),
            ];
            let [part] = graph.run(&inputs, [&[grid.rows, grid.columns]])?;
            map += &part.into_dimensionality::<ndarray::Ix2>().expect("the output's shape is checked");
        }
        Ok(map)
    }
}

/// Writes maps in NumPy's format.
pub fn write_npy(maps: &ArrayD<f32>, writer: impl std::io::Write) -> std::io::Result<()> {
    maps.write_npy(writer).map_err(std::io::Error::other)
}
