//! The paper's linear models, one graph for each mode.

use std::collections::BTreeMap;

use ndarray::{Array2, ArrayView1, arr1};
use tapsight_data::attention::Mode;
use tapsight_data::model::paper_graph_file;

use super::features::{self, Features};
use super::grid::Grid;
use crate::onnx::Graph;
use crate::{Error, ModelFiles};

/// The key under which the online graph's metadata stores the length of one step of its window.
pub const STEP_KEY: &str = "step_ms";

/// A graph runs on this many marks at a time, so that tract needs only one plan for each size of
/// screen. The model is linear, so the maps from several runs can be added.
const MARKS_PER_RUN: usize = 48;

pub struct Paper {
    /// A model that was fitted only on recordings with a coarse clock has no offline or online
    /// graph.
    graphs: BTreeMap<Mode, Graph>,
    pub online_step_ms: f64,
}

impl Paper {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        let mut graphs = BTreeMap::new();
        for mode in Mode::ALL
            .into_iter()
            .filter(|&mode| files.get(paper_graph_file(mode)).is_ok())
        {
            graphs.insert(mode, Graph::load(files, paper_graph_file(mode))?);
        }
        let online_step_ms = graphs
            .get(&Mode::Online)
            .map_or(Ok(0.0), |graph| graph.number(STEP_KEY))?;
        Ok(Self {
            graphs,
            online_step_ms,
        })
    }

    pub fn has(&self, mode: Mode) -> bool {
        self.graphs.contains_key(&mode)
    }

    /// Returns the map at `t_ms`, and the normalised time that the model used to choose its
    /// weights.
    pub fn map_at(
        &mut self,
        features: &Features,
        mode: Mode,
        t_ms: f64,
    ) -> Result<(Array2<f32>, f32), Error> {
        let missing = || {
            Error::in_file(
                paper_graph_file(mode),
                format!("the file is missing, so this model has no {mode} mode"),
            )
        };
        let graph = self.graphs.get_mut(&mode).ok_or_else(missing)?;
        let grid = features.grid;
        let frame = features.frame(mode, t_ms, self.online_step_ms);
        let xs = Grid::centres(grid.columns);
        let ys = Grid::centres(grid.rows);
        let sigma = arr1(&[grid.sigma_px()]);
        let mut map = Array2::zeros((grid.rows, grid.columns));
        let mut normalised_time = 0.0;
        for marks in frame.marks.chunks(MARKS_PER_RUN) {
            let mut edges = Array2::zeros((MARKS_PER_RUN, 4));
            let mut strengths = Array2::zeros((MARKS_PER_RUN, features::channels(mode)));
            for (row, mark) in marks.iter().enumerate() {
                let area = mark.area;
                edges.row_mut(row).assign(&ArrayView1::from(&[
                    area.x,
                    area.y,
                    area.right(),
                    area.bottom(),
                ]));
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
            let [part, time] = graph.run(&inputs, [&[grid.rows, grid.columns], &[1]])?;
            normalised_time = time[0];
            map += &part
                .into_dimensionality::<ndarray::Ix2>()
                .expect("the output's shape is checked");
        }
        Ok((map, normalised_time))
    }
}
