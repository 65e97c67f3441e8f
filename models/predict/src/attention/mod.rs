//! Visual attention from mouse, caret and layout (Xu, Sugano and Bulling 2016).

pub mod analysis;
pub mod dwell;
pub mod features;
pub mod grid;
pub mod mixture;
pub mod paper;

use ndarray::{Array2, ArrayD, ArrayView2, Axis, s};
use ndarray_npy::WriteNpyExt;
use tapsight_data::attention::{CELL_PX, Cells, Method, Mode};
use tapsight_data::card::Card;
use tapsight_data::group::{Group, GroupBox};
use tapsight_data::recording::{Recording, Screen};
use tapsight_data::tracks::{CaretSample, MouseSample};

use self::dwell::Shares;
use self::features::{Features, TIME_POINTS, all_maps, time_point_ms};
use self::mixture::Mixture;
use self::paper::Paper;
use crate::{Error, ModelFiles};

/// The methods that have a model among `files`, the best first.
pub fn methods(files: &ModelFiles) -> Vec<Method> {
    Method::ALL
        .into_iter()
        .filter(|&method| files.get(method.card_file()).is_ok())
        .collect()
}

pub enum Graphs {
    Mixture(Box<Mixture>),
    Paper(Box<Paper>),
}

pub struct AttentionModel {
    pub card: Card,
    pub graphs: Graphs,
}

impl AttentionModel {
    pub fn load(files: &ModelFiles, method: Method) -> Result<Self, Error> {
        let card = files.card(method.card_file())?;
        let graphs = match method {
            Method::Mixture => Graphs::Mixture(Mixture::load(files)?.into()),
            Method::Paper => Graphs::Paper(Paper::load(files)?.into()),
        };
        Ok(Self { card, graphs })
    }

    /// Runs the model on a fixed recording, and returns the means of horizontal bands of its maps.
    /// The card stores these, so that the model can be verified later.
    pub fn probe(&mut self) -> Result<Vec<f32>, Error> {
        const BANDS: usize = 8;
        let boxes = [
            GroupBox::new(Group::Content, [280.0, 200.0, 720.0, 400.0]),
            GroupBox::new(Group::Finish, [280.0, 620.0, 230.0, 44.0]),
        ];
        let recording = Recording {
            duration_ms: 4000.0,
            mouse: vec![
                MouseSample {
                    t_ms: 0.0,
                    at: [900.0, 120.0].into(),
                },
                MouseSample {
                    t_ms: 1500.0,
                    at: [400.0, 640.0].into(),
                },
            ],
            caret: vec![CaretSample {
                t_ms: 900.0,
                at: Some([320.0, 230.0].into()),
            }],
            keys: vec![900.0],
            ..Recording::of_boxes(Screen::new(1280.0, 800.0), boxes)
        };
        let modes = match &self.graphs {
            Graphs::Mixture(_) => vec![Mode::Layout, Mode::Online],
            Graphs::Paper(paper) => Mode::ALL
                .into_iter()
                .filter(|&mode| paper.has(mode))
                .collect(),
        };
        let mut means = Vec::new();
        for mode in modes {
            let map = self.map_at(&Features::new(&recording), mode, 2000.0)?;
            means.extend(
                map.axis_chunks_iter(Axis(0), map.nrows().div_ceil(BANDS))
                    .map(|band| band.sum() / band.len() as f32),
            );
        }
        Ok(means)
    }

    /// Fails unless the model's output for a known input, and its files' checksums, match its card.
    pub fn verify(&mut self, files: &ModelFiles) -> Result<(), Error> {
        let method = if matches!(self.graphs, Graphs::Mixture(_)) {
            Method::Mixture
        } else {
            Method::Paper
        };
        let probe = self.probe()?;
        crate::verify(files, &self.card, method.card_file(), &probe)
    }

    /// Predicts a recording's maps, in the shape that [`all_maps`] describes.
    pub fn predict(&mut self, recording: &Recording, mode: Mode) -> Result<ArrayD<f32>, Error> {
        let features = Features::new(recording);
        all_maps(recording, mode, |t_ms| self.map_at(&features, mode, t_ms))
    }

    /// Computes the static map. `on_part` is called with each map that goes into it, that map's
    /// weight, and its time, which is `None` for the layout as it was designed.
    fn static_parts(
        &mut self,
        features: &Features,
        mut on_part: impl FnMut(&Array2<f32>, f32, Option<f64>),
    ) -> Result<Array2<f32>, Error> {
        match &mut self.graphs {
            Graphs::Mixture(mixture) => mixture.whole_task(features, on_part),
            Graphs::Paper(paper) => {
                let (map, _) = paper.map_at(features, Mode::Static, 0.0)?;
                for index in 0..TIME_POINTS {
                    let t_ms = time_point_ms(features.recording, index);
                    on_part(&map, 1.0 / TIME_POINTS as f32, Some(t_ms));
                }
                Ok(map)
            }
        }
    }

    /// The static map on a page of `height_px`, rather than on the screen. Each moment counts at the
    /// place to which the page was then scrolled.
    pub fn whole_page(
        &mut self,
        features: &Features,
        height_px: f32,
    ) -> Result<Array2<f32>, Error> {
        let grid = features.grid;
        let rows = ((height_px / CELL_PX).ceil() as usize).max(grid.rows);
        let mut page = Array2::zeros((rows, grid.columns));
        self.static_parts(features, |map, weight, t_ms| {
            let scroll_px = t_ms.map_or(0.0, |t_ms| features.recording.scroll_at(t_ms));
            let top = ((scroll_px / CELL_PX).round() as usize).min(rows - grid.rows);
            page.slice_mut(s![top..top + grid.rows, ..])
                .scaled_add(weight, map);
        })?;
        Ok(page)
    }

    /// The static map, and each group's share of it. The shares use the boxes that were on the
    /// screen at each moment, so a dialog gets only the attention that fell on it while it was
    /// open.
    pub fn whole_task(&mut self, features: &Features) -> Result<(Array2<f32>, Shares), Error> {
        let recording = features.recording;
        let mut shares = Shares::default();
        let add_part = |map: &Array2<f32>, weight: f32, t_ms: Option<f64>| {
            let part = match t_ms {
                Some(t_ms) => analysis::shares(map.view(), recording.boxes_at(t_ms)),
                None => analysis::shares(map.view(), recording.boxes_as_designed()),
            };
            shares
                .iter_mut()
                .zip(part)
                .for_each(|(share, part)| *share += weight * part);
        };
        let map = self.static_parts(features, add_part)?;
        Ok((map, shares))
    }

    /// The map at `t_ms`. Layout and static mode ignore the time.
    pub fn map_at(
        &mut self,
        features: &Features,
        mode: Mode,
        t_ms: f64,
    ) -> Result<Array2<f32>, Error> {
        match &mut self.graphs {
            Graphs::Mixture(mixture) => mixture.map_at(features, mode, t_ms),
            Graphs::Paper(paper) => Ok(paper.map_at(features, mode, t_ms)?.0),
        }
    }
}

/// A map in the form that needs no array library.
pub fn cells(map: ArrayView2<f32>) -> Cells {
    Cells {
        columns: map.ncols(),
        values: map.iter().copied().collect(),
    }
}

/// The inverse of [`cells`].
pub fn array(cells: &Cells) -> ArrayView2<'_, f32> {
    ArrayView2::from_shape((cells.rows(), cells.columns), &cells.values)
        .expect("the rows are counted from the values")
}

/// Writes maps in NumPy's format.
pub fn write_npy(maps: &ArrayD<f32>, writer: impl std::io::Write) -> std::io::Result<()> {
    maps.write_npy(writer).map_err(std::io::Error::other)
}
