//! Holds the loaded models, and answers the studio's requests with them.

use std::collections::{BTreeMap, HashMap};

use ndarray::{ArrayView2, Axis, Ix2};
use tapsight_data::attention::{Cells, Mode, levels};
use tapsight_data::card::{Card, Situation};
use tapsight_data::geometry::Point;
use tapsight_data::model::Model;
use tapsight_data::recording::Recording;
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::features::{Features, TIME_POINTS, time_point_ms};
use tapsight_predict::attention::{self, AttentionModel, analysis};
use tapsight_predict::loaded::LoadedModel;
use tapsight_predict::menu::suggest::Search;
use tapsight_predict::menu::{MenuModel, PredictedTable};
use tapsight_protocol::{Answer, Map, RecordingUpdate, Request};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const NOT_LOADED: &str = "The model is not loaded.";

#[derive(Default)]
pub struct Models {
    loaded: HashMap<Model, LoadedModel>,
    /// The recordings of the one or two designs that the studio shows.
    recordings: [Recording; 2],
    search: Option<Search>,
}

/// A search pauses after this long, so that other requests get their turn.
const SEARCH_TURN_MS: f64 = 60.0;

fn search_a_while(search: &mut Search, model: &mut MenuModel) -> Result<Answer> {
    let end_ms = js_sys::Date::now() + SEARCH_TURN_MS;
    loop {
        if let Some(menu) = search.step(model)? {
            return Ok(Answer::Suggested(menu));
        }
        if js_sys::Date::now() > end_ms {
            return Ok(Answer::Searching(search.progress()));
        }
    }
}

/// Predicts the map at `t_ms`. The layout and whole-task modes have only one map, and ignore the
/// time. `page_px` is the height of the picture that the recording was made on, if there is one.
fn map_at(
    model: &mut AttentionModel,
    features: &Features,
    mode: Mode,
    t_ms: f64,
    page_px: Option<f32>,
) -> Result<Map> {
    if let Some(page_px) = page_px {
        let map = match mode {
            Mode::Static => model.whole_page(features, page_px)?,
            _ => model.map_at(features, mode, t_ms)?,
        };
        return Ok(Map {
            cells: attention::cells(map.view()).normalised(),
            ..describe(map.view(), &model.card, features, mode, t_ms)
        });
    }
    if mode != Mode::Static {
        let map = model.map_at(features, mode, t_ms)?;
        return Ok(describe(map.view(), &model.card, features, mode, t_ms));
    }
    let (map, shares) = model.whole_task(features)?;
    let groups = Situation::of(features.recording, mode).groups;
    let shares = groups
        .into_iter()
        .map(|group| (group, shares[group as usize]))
        .collect();
    Ok(Map {
        shares,
        ..describe(map.view(), &model.card, features, mode, t_ms)
    })
}

/// Turns a model's raw map into the `Map` that the studio shows.
fn describe(map: ArrayView2<f32>, card: &Card, features: &Features, mode: Mode, t_ms: f64) -> Map {
    let recording = features.recording;
    let moment = Some(t_ms).filter(|_| mode.is_dynamic());
    let boxes = moment.map_or_else(
        || Vec::from_iter(recording.boxes_as_designed()),
        |t_ms| recording.boxes_at(t_ms).collect(),
    );
    let box_shares = analysis::box_shares(map, &boxes);
    let mut shares = BTreeMap::new();
    boxes
        .iter()
        .zip(&box_shares)
        .for_each(|(shown, share)| *shares.entry(shown.group).or_default() += share);
    let top_px = moment.map_or(0.0, |t_ms| recording.scroll_at(t_ms));
    let on_page = |at: Point| Point {
        y: at.y + top_px,
        ..at
    };
    Map {
        mode,
        cells: Cells::default(),
        top_px,
        columns: map.ncols(),
        levels: levels(map.as_standard_layout().as_slice().unwrap_or_default()),
        range: map.fold([f32::MAX, f32::MIN], |[low, high], &value| {
            [low.min(value), high.max(value)]
        }),
        caution: card.attention_caution([&Situation::of(recording, mode)]),
        shares: shares.into_iter().collect(),
        peak: on_page(analysis::peak(map)),
        mouse: moment
            .and_then(|t_ms| recording.mouse_at(t_ms))
            .map(on_page),
        caret: moment
            .and_then(|t_ms| recording.caret_at(t_ms))
            .map(on_page),
    }
}

fn menu_model(loaded: Option<&mut LoadedModel>) -> Result<&mut MenuModel> {
    Ok(loaded.and_then(LoadedModel::as_menu).ok_or(NOT_LOADED)?)
}

fn attention_model(loaded: Option<&mut LoadedModel>) -> Result<&mut AttentionModel> {
    Ok(loaded
        .and_then(LoadedModel::as_attention)
        .ok_or(NOT_LOADED)?)
}

impl Models {
    /// Loads a model, and keeps it only if it gives the answer that its card promises.
    fn load(&mut self, model: Model, files: Vec<(String, Vec<u8>)>) -> Result<()> {
        let as_known_file = |(name, bytes): (String, _)| {
            Some((
                model
                    .files()
                    .into_iter()
                    .find(|known_name| *known_name == name)?,
                bytes,
            ))
        };
        let files = ModelFiles(files.into_iter().filter_map(as_known_file).collect());
        let mut loaded = LoadedModel::load(model, &files)?;
        loaded.verify(&files)?;
        self.loaded.insert(model, loaded);
        Ok(())
    }

    pub async fn answer(&mut self, request: Request) -> Result<Answer> {
        let loaded = self.loaded.get_mut(&request.model());
        Ok(match request {
            Request::Load(model, files) => self.load(model, files).map(|()| Answer::Loaded)?,
            Request::Menu {
                menu,
                input,
                blocks,
            } => {
                let model = menu_model(loaded)?;
                let times_ms = model.predict_blocks(&menu, input, blocks)?;
                let times_ms = times_ms
                    .rows()
                    .into_iter()
                    .map(|row| row.to_vec())
                    .collect();
                Answer::Times {
                    times_ms,
                    usage_ms: model.predict_usage(&menu, input)?,
                    blind_spot: model.blind_spot(&menu).map(String::from),
                }
            }
            Request::Suggest {
                menu,
                input,
                freedom,
            } => {
                let model = menu_model(loaded)?;
                search_a_while(
                    self.search
                        .insert(Search::new(model, menu, input, &freedom)?),
                    model,
                )?
            }
            Request::KeepSearching => {
                let search = self
                    .search
                    .as_mut()
                    .ok_or("The search was interrupted. Try again.")?;
                search_a_while(search, menu_model(loaded)?)?
            }
            Request::Memory { menu, input } => {
                Answer::Memory(menu_model(loaded)?.memory(&menu, input)?)
            }
            Request::Table(text) => {
                let PredictedTable { csv, rows, caution } =
                    menu_model(loaded)?.predict_table(&text)?;
                Answer::Table { csv, rows, caution }
            }
            Request::Frame {
                update:
                    RecordingUpdate {
                        second,
                        fresh,
                        tail,
                    },
                mode,
                at_ms,
                page_px,
                ..
            } => {
                let recording = &mut self.recordings[usize::from(second)];
                if fresh {
                    *recording = Recording::default();
                }
                if !tail.is_empty() {
                    recording.append(serde_json::from_slice(&tail)?);
                }
                let features = Features::new(recording);
                let t_ms = at_ms.unwrap_or(recording.duration_ms);
                Answer::Map(map_at(
                    attention_model(loaded)?,
                    &features,
                    mode,
                    t_ms,
                    page_px,
                )?)
            }
            Request::Glance { file, page } => {
                let model = loaded.and_then(LoadedModel::as_picture).ok_or(NOT_LOADED)?;
                crate::picture::glance(model, &file, page).await?
            }
            Request::Peaks { file, .. } => {
                let model = attention_model(loaded)?;
                let recording = Recording::read(&file)?;
                let features = Features::new(&recording);
                let peak = |index| {
                    Ok(analysis::peak(
                        model
                            .map_at(&features, Mode::Online, time_point_ms(&recording, index))?
                            .view(),
                    ))
                };
                Answer::Peaks((0..TIME_POINTS).map(peak).collect::<Result<_>>()?)
            }
            Request::Recording { file, mode, .. } => {
                let recording = Recording::read(&file)?;
                let model = attention_model(loaded)?;
                let maps = model.predict(&recording, mode)?;
                let mut npy = Vec::new();
                attention::write_npy(&maps, &mut npy)?;
                let sum = if maps.ndim() == 3 {
                    maps.sum_axis(Axis(0))
                } else {
                    maps
                }
                .into_dimensionality::<Ix2>()?;
                let mode = if mode.is_dynamic() {
                    Mode::Static
                } else {
                    mode
                };
                Answer::Maps {
                    npy,
                    mean: describe(
                        sum.view(),
                        &model.card,
                        &Features::new(&recording),
                        mode,
                        0.0,
                    ),
                }
            }
        })
    }
}
