//! The picture model's map of each picture in a study.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tapsight_data::attention::Cells;
use tapsight_data::model::Model;
use tapsight_predict::picture::decode::Decoded;
use tapsight_predict::picture::network::PictureModel;
use tapsight_study::kinds::picture::plan::Task;
use tokio::sync::Mutex;

use crate::background::off_thread;
use crate::store::Store;

pub struct Prediction {
    /// On cells of the file's own pixels. It sums to 1.
    pub map: Cells,
    /// A warning, if the picture is unlike those that the model was trained on.
    pub caution: Option<String>,
}

#[derive(Default)]
struct Known {
    /// The ID of the published model that made them. None for the shipped one.
    model_id: Option<String>,
    by_key: HashMap<String, Arc<Prediction>>,
}

/// The predictions that have been made so far, with the model that is in use.
#[derive(Default)]
pub struct PredictionCache(Mutex<Known>);

/// Tells apart the tasks whose predictions differ.
fn key(task: &Task) -> String {
    format!("{} {} {}", task.image.id, task.device, task.density)
}

fn predict(model: &mut PictureModel, task: &Task, file: &[u8]) -> Result<Prediction> {
    let page = task.page();
    let raster = Decoded::read(file)?.raster(page);
    Ok(Prediction {
        map: model.glance(&raster, page)?,
        caution: model.card.picture_caution(task.device, page),
    })
}

impl PredictionCache {
    /// Returns each task's prediction. Once `patience` has run out no more are begun, and those are None.
    pub async fn of(
        &self,
        store: &Store,
        tasks: &[Task],
        patience: Duration,
    ) -> Result<Vec<Option<Arc<Prediction>>>> {
        let began = Instant::now();
        let model_id = store.published(Model::Picture).await?;
        let mut known = self.0.lock().await;
        if known.model_id != model_id {
            *known = Known {
                model_id,
                ..Known::default()
            };
        }
        let mut loaded = None;
        for task in tasks {
            if known.by_key.contains_key(&key(task)) || began.elapsed() > patience {
                continue;
            }
            let mut model = match loaded.take() {
                Some(model) => model,
                None => PictureModel::load(
                    &store
                        .model_files(Model::Picture, known.model_id.as_deref())
                        .await?,
                )?,
            };
            let file = store.original_picture(&task.image.id).await?;
            let own = task.clone();
            let (prediction, model) =
                off_thread(move || (predict(&mut model, &own, &file), model)).await?;
            known.by_key.insert(key(task), Arc::new(prediction?));
            loaded = Some(model);
        }
        Ok(tasks
            .iter()
            .map(|task| known.by_key.get(&key(task)).cloned())
            .collect())
    }
}
