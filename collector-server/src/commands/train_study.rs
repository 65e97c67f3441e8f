//! `tapsight train study`: fine-tunes the shipped model on a study in the store, and keeps the
//! result there.

use anyhow::{Result, ensure};
use clap::Args;
use tapsight_data::attention::Method;
use tapsight_data::menu::LAPSE_RULE;
use tapsight_study::definition::Kind;
use tapsight_study::derive::tables;
use tapsight_train::menu::{Recipe, Start};
use tapsight_train::{Dataset, Progress, Rival, attention, menu};

use super::print;
use super::study::Named;
use super::train::{report, with_progress};
use crate::store::Store;

const FOLDS: usize = 5;
/// With more people than this, a fifth of them is enough to score on.
const MOST_PEOPLE_FOR_FOLDS: usize = 100;

#[derive(Args)]
pub struct TrainStudy {
    #[command(flatten)]
    named: Named,
    /// Print the progress on standard output, a line at a time
    #[arg(long, hide = true)]
    progress_lines: bool,
}

impl TrainStudy {
    pub fn run(self) -> Result<()> {
        let train = |progress: Progress| {
            self.named
                .place
                .with_store(false, async |store| self.train(store, progress).await)
        };
        if !self.progress_lines {
            return with_progress(train);
        }
        // A server that has gone no longer reads, and then nobody waits for the model.
        train(&|line| {
            print(format!("{}\n", line.trim_end())).unwrap_or_else(|_| std::process::exit(1))
        })
    }

    async fn train(&self, store: &Store, progress: Progress<'_>) -> Result<()> {
        let study = store.named_study(&self.named.study).await?.definition;
        let mut sessions = store.sessions(&study.name).await?;
        sessions.retain(|session| session.facts.counts());
        let mut sequences = Vec::new();
        let mut recordings = Vec::new();
        let mut trained_on = Vec::new();
        let mut lapses = 0;
        for (index, facts) in sessions.iter().map(|session| &session.facts).enumerate() {
            progress(format!(
                "Reading session {} of {}",
                index + 1,
                sessions.len()
            ));
            let Some(log) = store.log(&facts.id).await? else {
                continue;
            };
            let history = log.history();
            let mut session = tables::Session::new(facts, &history);
            session.attach(store.gaze(&facts.id).await?);
            let before = sequences.len() + recordings.len();
            sequences.extend(
                session
                    .sequences()
                    .into_iter()
                    .filter(|sequence| sequence.times_ms().next().is_some()),
            );
            lapses += session.lapses();
            let with_gaze = session
                .recordings
                .into_iter()
                .filter(|it| it.is_possible() && !it.recording.fixations.is_empty());
            recordings.extend(with_gaze.map(|task| task.recording));
            trained_on
                .extend((sequences.len() + recordings.len() > before).then(|| facts.id.clone()));
        }
        let people = trained_on.len();
        let needs = if study.kind == Kind::Menu {
            "trials from"
        } else {
            "an eye tracker's file attached for"
        };
        ensure!(
            people >= 2,
            "training needs {needs} at least two participants, and there are {people}; simulated, \
             pilot and excluded sessions do not count"
        );

        // Starting from the shipped model each time keeps the held-out people unseen.
        let start = store.model_files(study.kind, None).await?;
        let published = store.published(study.kind).await?;
        let rival = Some(Rival {
            name: published
                .as_ref()
                .map_or("shipped model".into(), |id| format!("model {id}")),
            files: store.model_files(study.kind, published.as_deref()).await?,
        });
        let notes = Vec::from_iter(
            (lapses > 0)
                .then(|| format!("{lapses} trials were lapses ({LAPSE_RULE}), and left out.")),
        );
        let name = study.name.clone();
        let model = match study.kind {
            Kind::Menu => {
                let options = menu::Options {
                    start: Start::Model(start),
                    recipe: Recipe::Fast,
                    rival,
                    seed: 1,
                };
                let folds = (3..=MOST_PEOPLE_FOR_FOLDS)
                    .contains(&people)
                    .then_some(FOLDS.min(people));
                menu::train(
                    &[Dataset {
                        name,
                        items: sequences,
                    }],
                    &options,
                    folds,
                    &notes,
                    progress,
                )?
            }
            Kind::Editing => {
                let options = attention::Options {
                    method: Method::Mixture,
                    start: Some(start),
                    rival,
                    seed: 1,
                };
                attention::train(
                    &[Dataset {
                        name,
                        items: recordings,
                    }],
                    &options,
                    &[],
                    progress,
                )?
            }
        };
        let id = store.add_model(&study, &model, &trained_on).await?;
        eprintln!("Stored the model {id}. Publish it on the study's page in the dashboard.");
        report(&model.card(tapsight_study::research::model_of(study.kind).card_file())?)
    }
}
