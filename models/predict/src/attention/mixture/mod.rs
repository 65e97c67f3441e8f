//! Our own attention model, which predicts a probability density. The density is a sum of blurred
//! boxes that are tied to anchors: the caret, the mouse, the screen and each box of the layout. A
//! small network reads what the person is doing, and sets each blurred box's weight, shift and
//! blur.

pub mod moment;
pub mod scene;

use ndarray::{Array2, ArrayView1, Axis, s};
use tapsight_data::attention::Mode;
use tapsight_data::model::MIXTURE_GRAPH_FILE;

use self::moment::Moment;
use self::scene::{ANCHOR_FEATURES, BASIC_FEATURES, Scene};
use super::features::{Features, TIME_POINTS, time_point_ms};
use super::grid::Grid;
use crate::onnx::Graph;
use crate::{Error, ModelFiles};

/// The list of anchors is padded to a multiple of this. tract makes a plan for each size of input,
/// so padding lets a few plans serve a whole task.
const ANCHORS_AT_A_TIME: usize = 16;

/// The layout map's share of the static map, whose remainder is the mean of the offline maps. A
/// static map should count each fixation once, but a mean over time alone gives too much weight to
/// the long fixations at the caret.
const LAYOUT_IN_STATIC: f32 = 0.25;

/// A graph whose metadata has this key also reads the elements that were found in a picture.
pub const READS_ELEMENTS: &str = "reads_elements";

pub struct Mixture {
    graph: Graph,
    reads_elements: bool,
}

impl Mixture {
    pub fn load(files: &ModelFiles) -> Result<Self, Error> {
        let graph = Graph::load(files, MIXTURE_GRAPH_FILE)?;
        Ok(Self {
            reads_elements: graph.number(READS_ELEMENTS).is_ok(),
            graph,
        })
    }

    /// The map at `t_ms`, which sums to 1. Layout and static mode ignore the time.
    pub fn map_at(
        &mut self,
        features: &Features,
        mode: Mode,
        t_ms: f64,
    ) -> Result<Array2<f32>, Error> {
        let recording = features.recording;
        let grid = features.grid;
        match mode {
            Mode::Layout => self.render(&Moment::unused(recording), grid),
            Mode::Online => self.render(&Moment::past(recording, t_ms), grid),
            Mode::Offline => self.render(&Moment::around(recording, t_ms), grid),
            Mode::Static => self.whole_task(features, |_, _, _| {}),
        }
    }

    /// Computes the static map. `on_part` is called with each map that goes into it, that map's
    /// weight, and its time, which is `None` for the layout map.
    pub fn whole_task(
        &mut self,
        features: &Features,
        mut on_part: impl FnMut(&Array2<f32>, f32, Option<f64>),
    ) -> Result<Array2<f32>, Error> {
        let layout = self.map_at(features, Mode::Layout, 0.0)?;
        on_part(&layout, LAYOUT_IN_STATIC, None);
        let weight = (1.0 - LAYOUT_IN_STATIC) / TIME_POINTS as f32;
        let mut sum = Array2::zeros(layout.dim());
        for index in 0..TIME_POINTS {
            let t_ms = time_point_ms(features.recording, index);
            let map = self.map_at(features, Mode::Offline, t_ms)?;
            on_part(&map, weight, Some(t_ms));
            sum += &map;
        }
        Ok(sum * weight + layout * LAYOUT_IN_STATIC)
    }

    pub fn render(&mut self, moment: &Moment, grid: Grid) -> Result<Array2<f32>, Error> {
        let (scene, features) = if self.reads_elements {
            (Scene::new(moment, grid.screen), ANCHOR_FEATURES)
        } else {
            let moment = moment.clone().with_given_boxes_only();
            (Scene::new(&moment, grid.screen), BASIC_FEATURES)
        };
        let Scene {
            context,
            mut places,
            mut anchors,
        } = scene;
        let count = anchors.len();
        let padded = anchors.len().next_multiple_of(ANCHORS_AT_A_TIME);
        places.resize(padded, [0.0; 4]);
        anchors.resize(padded, [0.0; ANCHOR_FEATURES]);
        let present = Array2::from_shape_fn((padded, 1), |(anchor, _)| f32::from(anchor < count));
        let [xs, ys] =
            [grid.columns, grid.rows].map(|cells| Grid::centres(cells) / grid.screen.px_per_degree);
        let anchors = Array2::from(anchors).slice_move(s![.., ..features]);
        let anchors = anchors.as_standard_layout();
        let places = Array2::from(places);
        let context = ArrayView1::from(&context).insert_axis(Axis(0));
        let inputs = [
            context.into_dyn(),
            anchors.view().into_dyn(),
            places.view().into_dyn(),
            present.view().into_dyn(),
            xs.view().into_dyn(),
            ys.view().into_dyn(),
        ];
        let [map] = self.graph.run(&inputs, [&[grid.rows, grid.columns]])?;
        Ok(map
            .into_dimensionality()
            .expect("the output's shape is checked"))
    }
}
