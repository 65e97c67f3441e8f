//! Answers requests, and fetches each model when it is first needed.

use futures_util::future::try_join_all;
use gloo::net::http;
use ndarray::{ArrayD, Axis};
use tapsight_data::attention::Method;
use tapsight_data::recording::Recording;
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::features::Features;
use tapsight_predict::attention::{self, AttentionModel};
use tapsight_predict::menu::{self, MenuModel, PredictedTable};
use tapsight_protocol::{Answer, Map, Request};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Default)]
pub struct Models {
    menu: Option<MenuModel>,
    attention: [Option<AttentionModel>; Method::ALL.len()],
    live: Recording,
}

/// From beside the worker's own script, so that any static host will do.
async fn fetch(names: &[&'static str]) -> Result<ModelFiles> {
    let file = async |name: &'static str| -> Result<_> {
        let missing = || format!("The model's file {name} could not be loaded. Check the connection.");
        let response = http::Request::get(&format!("shipped/{name}")).send().await.ok().filter(http::Response::ok);
        Ok((name, response.ok_or_else(missing)?.binary().await.map_err(|_| missing())?))
    };
    Ok(ModelFiles(try_join_all(names.iter().map(|name| file(name))).await?.into_iter().collect()))
}

fn mean(maps: ArrayD<f32>) -> Map {
    let map = if maps.ndim() == 3 { maps.sum_axis(Axis(0)) / maps.shape()[0] as f32 } else { maps };
    Map { columns: map.shape()[1], values: map.iter().copied().collect() }
}

impl Models {
    async fn menu(&mut self) -> Result<&mut MenuModel> {
        Ok(match &mut self.menu {
            Some(model) => model,
            empty => empty.insert(MenuModel::load(&fetch(&menu::FILES).await?)?),
        })
    }

    async fn attention(models: &mut [Option<AttentionModel>], method: Method) -> Result<&mut AttentionModel> {
        Ok(match &mut models[method as usize] {
            Some(model) => model,
            empty => empty.insert(AttentionModel::load(&fetch(attention::files(method)).await?, method)?),
        })
    }

    pub async fn answer(&mut self, request: Request) -> Result<Answer> {
        Ok(match request {
            Request::MenuCard => Answer::Card(serde_json::to_vec(&self.menu().await?.card)?),
            Request::AttentionCard(method) => {
                Answer::Card(serde_json::to_vec(&Self::attention(&mut self.attention, method).await?.card)?)
            }
            Request::Menu { menu, input, blocks } => Answer::Times(
                self.menu()
                    .await?
                    .predict_blocks(menu, input, blocks)?
                    .rows()
                    .into_iter()
                    .map(|row| row.to_vec())
                    .collect(),
            ),
            Request::Memory { labels, input } => Answer::Memory(self.menu().await?.memory(&labels, input)?),
            Request::Table(file) => {
                let PredictedTable { csv, rows, caution } =
                    self.menu().await?.predict_table(tapsight_data::text(&file)?)?;
                Answer::Table { csv, rows, caution }
            }
            Request::Live { tail, fresh, method, mode } => {
                if fresh {
                    self.live = Recording::default();
                }
                self.live.append(serde_json::from_slice(&tail)?);
                let model = Self::attention(&mut self.attention, method).await?;
                Answer::Map(mean(model.map_at(&Features::new(&self.live), mode, self.live.duration_ms)?.into_dyn()))
            }
            Request::Recording { file, method, mode } => {
                let maps =
                    Self::attention(&mut self.attention, method).await?.predict(&Recording::read(&file)?, mode)?;
                let mut npy = Vec::new();
                attention::write_npy(&maps, &mut npy)?;
                Answer::Maps { npy, mean: mean(maps) }
            }
        })
    }
}
