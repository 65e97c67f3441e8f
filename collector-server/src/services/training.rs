//! Fine-tunes the shipped model on a study in the store, and keeps the result there.

use anyhow::{Result, ensure};
use tapsight_data::card::Card;
use tapsight_data::model::Model;
use tapsight_data::sequence::LAPSE_RULE;
use tapsight_study::session::definition::Definition;
use tapsight_train::menu::{self, Recipe, Start};
use tapsight_train::{Dataset, Progress, Rival, attention, picture};

use crate::kinds;
use crate::kinds::examples::Examples;
use crate::store::Store;

const FOLDS: usize = 5;
/// With more people than this, cross-validation is skipped, because holding out a fifth of them
/// gives enough data for scoring.
const MOST_PEOPLE_FOR_FOLDS: usize = 100;

/// The training data from a study's participants.
#[derive(Default)]
struct TrainingData {
    examples: Examples,
    /// The IDs of the sessions that the examples are from.
    sessions: Vec<String>,
    lapses: usize,
}

async fn gather(store: &Store, study: &str, progress: Progress<'_>) -> Result<TrainingData> {
    let mut sessions = store.sessions(study).await?;
    sessions.retain(|session| session.facts.counts());
    let mut gathered = TrainingData::default();
    for (number, session) in (1..).zip(&sessions) {
        progress(format!("Reading session {number} of {}", sessions.len()));
        let Some(loaded) = store.load(&session.facts).await? else {
            continue;
        };
        let results = loaded.results();
        gathered.lapses += results.own.get().lapses();
        let examples = kinds::examples(results);
        if !examples.is_empty() {
            gathered.sessions.push(session.facts.id.clone());
            gathered.examples.append(examples);
        }
    }
    Ok(gathered)
}

/// Returns the new model's ID and its card. The model is not published yet.
pub async fn train_on_study(
    store: &Store,
    study: &Definition,
    progress: Progress<'_>,
) -> Result<(String, Card)> {
    let model = study.kind().profile().model;
    let TrainingData {
        examples,
        sessions,
        lapses,
    } = gather(store, &study.name, progress).await?;
    let people = sessions.len();
    let needs = match model {
        Model::Menu => "trials from",
        Model::Attention(_) | Model::Picture => "an eye tracker's file attached for",
    };
    ensure!(
        people >= 2,
        "training needs {needs} at least two participants, and there are {people}; simulated, \
         pilot and excluded sessions do not count"
    );

    // Training always starts from the shipped model, because an earlier fine-tuned model may have
    // seen the people who are now held out for scoring.
    let start = store.model_files(model, None).await?;
    let published = store.published(model).await?;
    let rival = Some(Rival {
        name: published
            .as_ref()
            .map_or("shipped model".into(), |id| format!("model {id}")),
        files: store.model_files(model, published.as_deref()).await?,
    });
    let mut notes = Vec::new();
    if lapses > 0 {
        notes.push(format!(
            "{lapses} trials were lapses ({LAPSE_RULE}), and left out."
        ));
    }

    let name = study.name.clone();
    let files = match model {
        Model::Menu => {
            let datasets = [Dataset {
                name,
                items: examples.sequences,
            }];
            let options = menu::Options {
                start: Start::Model(start),
                recipe: Recipe::Fast,
                rival,
                seed: 1,
            };
            let folds = (3..=MOST_PEOPLE_FOR_FOLDS)
                .contains(&people)
                .then_some(FOLDS.min(people));
            menu::train(&datasets, &options, folds, &notes, progress)?
        }
        Model::Attention(method) => {
            let datasets = [Dataset {
                name,
                items: examples.recordings,
            }];
            let options = attention::Options {
                method,
                start: Some(start),
                rival,
                seed: 1,
            };
            attention::train(&datasets, &options, &notes, progress)?
        }
        Model::Picture => {
            let items = kinds::picture::viewed::for_training(store, &examples.viewings).await?;
            ensure!(
                items.iter().any(|picture| picture.site != items[0].site),
                "training needs gaze on pictures of at least two sites, so that the model can be scored on one that it has not seen"
            );
            let options = picture::Options {
                start: picture::Start::Model(start),
                seed: 1,
            };
            picture::train(&[Dataset { name, items }], &options, &[], progress)?
        }
    };
    let id = store
        .add_model(model, &study.name, &files, &sessions)
        .await?;
    Ok((id, files.card(model.card_file())?))
}
