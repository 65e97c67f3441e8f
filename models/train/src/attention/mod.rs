//! Fits the attention models, and scores them on people whom they have not seen.

mod blur;
pub mod evaluate;
mod job;

use std::collections::BTreeSet;

use tapsight_data::attention::{Method, Mode};
use tapsight_data::card::{self, Card, Score, Situation, Source};
use tapsight_data::group::Group;
use tapsight_data::recording::Recording;
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::AttentionModel;

use self::comparison::{Metric, Predictor};
use self::job::{Job, groups_in};
use self::score::Depth;
use crate::{Dataset, Error, Progress, Rival, add_rival, card_json, people};

pub mod comparison;
#[cfg(test)]
mod made_up;
mod mixture;
pub mod page_maps;
mod paper;
pub mod score;
pub(crate) mod truth;

/// One person in this many is held out for the card's scores.
const FOLDS: usize = 4;

pub struct Options {
    pub method: Method,
    /// The model to fine-tune, if any.
    pub start: Option<ModelFiles>,
    pub rival: Option<Rival>,
    pub seed: u64,
}

/// Each dataset's recordings that have any fixation on the screen.
fn with_gaze(datasets: &[Dataset<Recording>]) -> Result<Vec<Dataset<&Recording>>, Error> {
    let mut sets = Vec::new();
    for Dataset { name, items } in datasets {
        let items: Vec<&Recording> = items
            .iter()
            .filter(|recording| truth::serves(recording, Mode::Static))
            .collect();
        sets.extend((!items.is_empty()).then(|| Dataset {
            name: name.clone(),
            items,
        }));
    }
    if sets.is_empty() {
        Err(Error::NoGaze)
    } else {
        Ok(sets)
    }
}

/// A hash by which a card recognises a recording that its model was trained on.
fn digest(recording: &Recording) -> u32 {
    people::digest(recording.fixations.iter().map(|fixation| fixation.start_ms))
}

/// Trains a model on all the recordings, and returns its files. The card's scores come from a
/// separate fit that leaves some people out.
pub fn train(
    datasets: &[Dataset<Recording>],
    options: &Options,
    notes: &[String],
    progress: Progress,
) -> Result<ModelFiles, Error> {
    let sets = with_gaze(datasets)?;
    let &Options { method, seed, .. } = options;
    let recordings: Vec<&Recording> = sets
        .iter()
        .flat_map(|set| set.items.iter().copied())
        .collect();
    let fold_of = people::deal(
        sets.iter()
            .map(|set| set.items.iter().map(|item| item.participant.as_str())),
        FOLDS,
        seed,
    );
    let held_out =
        |recording: &Recording| fold_of.len() > 1 && fold_of[recording.participant.as_str()] == 0;
    let job = Job {
        recordings: &recordings,
        held_out: &held_out,
        start: options.start.as_ref(),
        seed,
        progress,
    };
    let parent = job
        .start
        .map(|files| files.card(method.card_file()))
        .transpose()?;
    let ([mut partial, mut files], description) = match method {
        Method::Mixture => (mixture::train(&job)?, mixture::DESCRIPTION),
        Method::Paper => (paper::train(&job)?, paper::DESCRIPTION),
    };

    let has_seen = |card: &Card| {
        recordings
            .iter()
            .any(|recording| held_out(recording) && card.seen.contains(&digest(recording)))
    };
    let leans_high = parent.as_ref().is_some_and(has_seen);
    let of_people = recordings.iter().filter(|recording| !recording.simulated);
    let situations: Vec<Situation> = of_people
        .map(|recording| Situation::of(recording, Mode::Static))
        .collect();
    let has_phones = situations.iter().any(|case| case.is_phone)
        || parent.as_ref().is_some_and(|card| card.has_phones);
    let has_both_inputs = situations.iter().any(|case| case.has_both_inputs)
        || parent.as_ref().is_some_and(|card| card.has_both_inputs);
    let (mut sources, mut seen, mut layouts, mut all_notes) = match parent {
        Some(parent) => (
            parent.sources,
            parent.seen,
            parent.layouts,
            Vec::from_iter(
                parent
                    .notes
                    .iter()
                    .map(|note| format!("Of the model that this one began as: {note}")),
            ),
        ),
        None => (
            Vec::new(),
            Vec::new(),
            BTreeSet::new(),
            limits(&recordings, method),
        ),
    };
    if leans_high {
        all_notes.push(
            "The model that it began as was trained on some of the held-out people, so its scores \
             lean high."
                .into(),
        );
    }
    layouts.extend(situations.into_iter().map(|situation| situation.groups));
    sources.extend(sets.iter().map(source));
    let made_up = mixture::editors::source(&recordings)
        .filter(|entry| method == Method::Mixture && !sources.contains(entry));
    sources.extend(made_up);
    seen.extend(recordings.iter().map(|recording| digest(recording)));
    seen.sort_unstable();
    all_notes.extend_from_slice(notes);
    let mut card = Card {
        share_error: None,
        format: card::FORMAT.to_string(),
        method: description.into(),
        sources,
        scoring: "On a quarter of the people, by a fit without them. The final weights are fitted \
                  on everyone."
            .into(),
        scores: Vec::new(),
        evidence: Vec::new(),
        layouts,
        has_phones,
        has_both_inputs,
        checksums: files.checksums(method.card_file()),
        probe: Vec::new(),
        spread: None,
        seen,
        notes: all_notes,
    };
    partial.0.insert(method.card_file(), card_json(&card));
    progress("Scoring on held-out people\n".into());
    card.scores = scores(&partial, method, &sets, &held_out)?;
    if let Some(Rival { name, files: rival }) = &options.rival {
        let rival_scores = scores(rival, method, &sets, &held_out)?;
        add_rival(
            &mut card,
            name,
            &rival_scores,
            has_seen(&rival.card(method.card_file())?),
        );
    }
    files.0.insert(method.card_file(), card_json(&card));
    card.probe = AttentionModel::load(&files, method)?.probe()?;
    files.0.insert(method.card_file(), card_json(&card));
    Ok(files)
}

/// The NSS of the model among `files` on the `tested` recordings of each set.
fn scores(
    files: &ModelFiles,
    method: Method,
    sets: &[Dataset<&Recording>],
    tested: &dyn Fn(&Recording) -> bool,
) -> Result<Vec<Score>, Error> {
    let mut all = Vec::new();
    for set in sets {
        let tested: Vec<&Recording> = set
            .items
            .iter()
            .copied()
            .filter(|recording| tested(recording))
            .collect();
        for (mode, scores) in score::by_mode(files, &tested, Depth::NssOnly, &|_| {})? {
            let nss = |predictor| scores.comparison.value(predictor, Metric::Nss);
            let baselines = [Predictor::CentralGaussian, Predictor::simple(mode)].into_iter();
            let baselines = baselines
                .filter_map(|baseline| Some((baseline.title().into(), nss(baseline)?)))
                .collect();
            let source = set.name.clone();
            let measure = format!("NSS, {mode}");
            let people = scores.people;
            all.extend(nss(method.into()).map(|model| Score {
                source,
                measure,
                people,
                model,
                baselines,
            }));
        }
    }
    Ok(all)
}

/// Notes for the card about what the recordings do not cover.
fn limits(recordings: &[&Recording], method: Method) -> Vec<String> {
    let unseen = |mode| {
        let seen = groups_in(
            recordings
                .iter()
                .copied()
                .filter(|recording| truth::serves(recording, mode)),
        );
        Vec::from_iter(
            Group::ALL
                .into_iter()
                .filter(|group| !seen.contains(group))
                .map(Group::name),
        )
        .join(", ")
    };
    let anywhere = unseen(Mode::Static);
    let in_time = unseen(Mode::Online);
    let both_inputs = recordings
        .iter()
        .any(|recording| recording.has_both_inputs());
    let limits = [
        (!anywhere.is_empty())
            .then(|| format!("No recording shows {anywhere}; each borrows from a related group.")),
        (in_time != anywhere).then(|| {
            format!(
                "No recording with a clock fine enough for offline and online mode shows \
                 {in_time}."
            )
        }),
        (!both_inputs).then(|| {
            "No recording has a moving mouse and a caret together, so how they share attention is \
             an extrapolation."
                .into()
        }),
        (!both_inputs && method == Method::Mixture).then(|| mixture::editors::NOTE.into()),
        (method == Method::Mixture
            && mixture::editors::Editors::unless_among(recordings).has_pages)
            .then(|| mixture::editors::PAGES_NOTE.into()),
    ];
    limits.into_iter().flatten().collect()
}

fn source(
    Dataset {
        name,
        items: recordings,
    }: &Dataset<&Recording>,
) -> Source {
    let minutes = recordings.iter().map(|item| item.duration_ms).sum::<f64>() / 60_000.0;
    Source {
        name: name.into(),
        people: people::count(recordings.iter().map(|item| item.participant.as_str())),
        amount: format!("{} recordings, {minutes:.0} min", recordings.len()),
        simulated: recordings.iter().any(|item| item.simulated),
    }
}
