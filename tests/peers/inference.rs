//! Exposes the worker's inference as functions that a page can time against onnxruntime-web.
//! `tests/product/peers.rs` runs that comparison.

#![allow(clippy::unwrap_used)]

use std::sync::Arc;

use ndarray::ArrayD;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::model::Model;
use tapsight_data::picture::Size;
use tapsight_data::recording::Recording;
use tapsight_data::sequence::Trial;
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::AttentionModel;
use tapsight_predict::attention::features::Features;
use tapsight_predict::menu::MenuModel;
use tapsight_predict::onnx::Graph;
use tapsight_predict::picture::network::PictureModel;
use tapsight_predict::picture::raster::Raster;
use tapsight_predict::picture::screens::Position;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
#[derive(Default)]
pub struct Folder(ModelFiles);

/// One prediction, with its model loaded and its input ready.
#[wasm_bindgen]
pub struct Job(Box<dyn FnMut() -> Vec<f32>>);

#[wasm_bindgen]
impl Job {
    pub fn run(&mut self) -> Vec<f32> {
        self.0()
    }
}

fn known(name: &str) -> &'static str {
    Model::ALL
        .into_iter()
        .flat_map(Model::files)
        .find(|known| *known == name)
        .unwrap()
}

#[wasm_bindgen]
impl Folder {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, name: &str, bytes: Vec<u8>) {
        self.0.0.insert(known(name), bytes);
    }

    pub fn menu(&self, labels: Vec<String>, targets: Vec<usize>) -> Job {
        let mut model = MenuModel::load(&self.0).unwrap();
        let menu = Arc::new(Menu::from_labels(labels, Organisation::Unordered));
        let trial = |target| Trial {
            menu: menu.clone(),
            input: Input::Touch,
            target,
            block: 1,
            time_ms: None,
        };
        let trials: Vec<Trial> = targets.into_iter().map(trial).collect();
        Job(Box::new(move || {
            model.predict(&[&trials]).unwrap().remove(0)
        }))
    }

    /// Prepares a job that predicts the attention map at `t_ms` with the paper's offline model.
    pub fn frame(&self, recording: &str, t_ms: f64) -> Job {
        let mut model = AttentionModel::load(&self.0, Method::Paper).unwrap();
        let recording = Recording::read(recording.as_bytes()).unwrap();
        Job(Box::new(move || {
            model
                .map_at(&Features::new(&recording), Mode::Offline, t_ms)
                .unwrap()
                .into_raw_vec_and_offset()
                .0
        }))
    }

    /// Prepares a job that runs the picture model's backbone and heads on a screen of this size.
    pub fn picture(&self, width: usize, height: usize) -> Job {
        let mut model = PictureModel::load(&self.0).unwrap();
        let screen = Raster::from_fn(Size { width, height }, |x, y| [(x * y) as u8; 3]);
        Job(Box::new(move || {
            let map = model.map(&screen, Position::Top).unwrap();
            map.into_raw_vec_and_offset().0
        }))
    }

    /// Prepares a job that runs one ONNX graph. `inputs` is a JSON list with the shape and the
    /// values of each input.
    pub fn graph(&self, name: &str, inputs: &str) -> Job {
        let inputs: Vec<(Vec<usize>, Vec<f32>)> = serde_json::from_str(inputs).unwrap();
        let inputs = Vec::from_iter(
            inputs
                .into_iter()
                .map(|(shape, values)| ArrayD::from_shape_vec(shape, values).unwrap()),
        );
        let mut graph = Graph::load(&self.0, known(name)).unwrap();
        Job(Box::new(move || {
            graph
                .evaluate(&Vec::from_iter(inputs.iter().map(|input| input.view())))
                .unwrap()
                .remove(0)
                .into_raw_vec_and_offset()
                .0
        }))
    }
}

fn main() {}
