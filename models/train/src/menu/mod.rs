//! Trains the menu network (Li, Bengio and Bailly 2018).

mod baselines;
mod card;
pub mod evaluate;
mod fit;
mod graph;
mod loss;
mod lstm;
mod network;
mod options;
pub mod scores;
mod sets;
mod settings;
mod simulated;
mod simulated_menus;
mod trainer;
pub mod words;

use tapsight_data::model::{MENU_CARD_FILE, MENU_WORDS_FILE};
use tapsight_data::sequence::Sequence;
use tapsight_predict::ModelFiles;
use tapsight_predict::menu::MenuModel;

pub use self::options::{Options, Recipe, Start};
use self::sets::timed;
use self::trainer::Trainer;
use crate::{Dataset, Error, Progress, Rival, add_rival, card_json};

/// Trains a model and returns its files. With `folds`, the card's scores come from
/// cross-validation. Otherwise they come from the people who were held out to decide when to stop.
pub fn train(
    datasets: &[Dataset<Sequence>],
    options: &Options,
    folds: Option<usize>,
    notes: &[String],
    progress: Progress,
) -> Result<ModelFiles, Error> {
    let sets = timed(datasets)?;
    let trainer = Trainer::new(options, progress)?;
    let (network, held_out) = trainer.fit(&sets, "Training")?;
    let scored = match folds {
        Some(folds) => trainer.cross_validate(&sets, folds)?,
        None => trainer.score(&network, &sets, |sequence| {
            held_out.contains(&sequence.participant)
        })?,
    };
    let mut notes = notes.to_vec();
    if let Some(seen @ 1..) = trainer
        .parent
        .as_ref()
        .map(|card| sets::people_among(&card.seen, &sets))
    {
        notes.push(format!(
            "The model that it began as was trained on {seen} of these people, so its scores lean \
             high."
        ));
    }
    let mut card = card::describe(
        datasets,
        &scored,
        options,
        trainer.parent.as_ref(),
        folds,
        &notes,
    );
    let mut files = ModelFiles(
        [
            (MENU_CARD_FILE, card_json(&card)),
            (MENU_WORDS_FILE, trainer.word_table.to_vec()),
        ]
        .into(),
    );
    graph::write(&network, &mut files);
    card.probe = MenuModel::load(&files)?.probe()?;
    card.checksums = files.checksums(MENU_CARD_FILE);
    if let Some(Rival { name, files: rival }) = &options.rival {
        let tested =
            |sequence: &Sequence| folds.is_some() || held_out.contains(&sequence.participant);
        let mut rival = MenuModel::load(rival)?;
        let scored = sets::score(&sets, tested, |sequences| Ok(rival.predict(sequences)?))?;
        let rival_scores = card::scores(datasets, &scored, options.seed);
        add_rival(
            &mut card,
            name,
            &rival_scores,
            sets::people_among(&rival.card.seen, &sets) > 0,
        );
    }
    files.0.insert(MENU_CARD_FILE, card_json(&card));
    Ok(files)
}

#[cfg(test)]
mod tests;
