//! Fits the paper's attention models (Xu, Sugano and Bulling 2016).

mod blur;
mod graph;
mod pixels;
pub mod score;
mod truth;

use std::collections::BTreeSet;

use ndarray::Array1;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::card::{self, Card, Source};
use tapsight_data::recording::{Group, Recording};
use tapsight_predict::ModelFiles;
use tapsight_predict::attention::features::{self, FIRST_INPUT_CHANNEL, Features, TIME_POINTS, time_point_ms};
use tapsight_predict::attention::{AttentionModel, CARD_FILE, graph_file};

use self::graph::Weights;
use crate::ridge::Equations;
use crate::{Dataset, Error, Progress, card_json, people};

/// Ours, since the paper gives no value: the ridge penalty for each sampled pixel.
const LAMBDA: f64 = 0.01;
/// One person in this many is held out for the card's scores.
const FOLDS: usize = 4;

/// Fits every mode that the recordings serve. The card's scores come from a first fit that leaves some people out.
pub fn train(
    datasets: &[Dataset<Recording>],
    seed: u64,
    notes: &[String],
    progress: Progress,
) -> Result<ModelFiles, Error> {
    let with_gaze: Vec<(&str, Vec<&Recording>)> = (datasets.iter())
        .map(|set| {
            (set.name.as_str(), set.items.iter().filter(|it| truth::serves(it, Mode::Static)).collect::<Vec<_>>())
        })
        .filter(|(_, recordings)| !recordings.is_empty())
        .collect();
    let all: Vec<&Recording> = with_gaze.iter().flat_map(|(_, recordings)| recordings.iter().copied()).collect();
    if all.is_empty() {
        let cause = "no recording has fixations, and attention is learned from gaze; \
                     put an eye tracker's fixations in each recording's \"fixations\" list";
        return Err(Error::Data(cause.into()));
    }
    let fold_of =
        people::deal(with_gaze.iter().map(|(_, set)| set.iter().map(|it| it.participant.as_str())), FOLDS, seed);
    let held_out = |recording: &Recording| fold_of.len() > 1 && fold_of[recording.participant.as_str()] == 0;

    let (mut files, mut partial) = (ModelFiles::default(), ModelFiles::default());
    let mut notes = notes.to_vec();
    for mode in Mode::ALL {
        progress(format!("Fitting {mode} mode\n"));
        let served: Vec<Features> =
            all.iter().filter(|it| truth::serves(it, mode)).map(|it| Features::new(it)).collect();
        if served.is_empty() {
            continue;
        }
        let [without, with] = fit(&served, mode, held_out, seed);
        partial.0.insert(graph_file(mode), graph::write(&without));
        files.0.insert(graph_file(mode), graph::write(&with));
        let seen = groups_in(served.iter());
        let unseen: Vec<&str> =
            Group::ALL.iter().filter(|group| !seen.contains(group)).map(|group| group.name()).collect();
        if matches!(mode, Mode::Static | Mode::Online) && !unseen.is_empty() {
            let modes = if mode == Mode::Static { "layout and static" } else { "offline and online" };
            notes.push(format!(
                "In {modes} mode no recording shows {}; each takes the weight of a related group.",
                unseen.join(", ")
            ));
        }
    }
    if !all.iter().any(|it| it.mouse.len() > it.clicks.len() && !it.caret.is_empty()) {
        notes.push(
            "No recording has a moving mouse and a caret together, so how they share attention is an extrapolation."
                .into(),
        );
    }

    let mut card = Card {
        format: card::FORMAT.to_string(),
        method:
            "Ridge regression over blurred maps of mouse, caret and interface groups (Xu, Sugano and Bulling 2016)."
                .into(),
        sources: with_gaze.iter().map(|(name, recordings)| source(name, recordings)).collect(),
        scoring: "On a quarter of the people, by a fit without them. The final weights are fitted on everyone.".into(),
        scores: Vec::new(),
        evidence: Vec::new(),
        spread: None,
        seen: Vec::new(),
        notes,
    };
    partial.0.insert(CARD_FILE, card_json(&card));
    progress("Scoring on held-out people".into());
    let jobs: Vec<_> = with_gaze.iter().flat_map(|set| Mode::ALL.map(|mode| (set, mode))).collect();
    let scores = jobs.into_par_iter().map(|((name, recordings), mode)| {
        let tested: Vec<&Recording> = recordings.iter().copied().filter(|it| held_out(it)).collect();
        score::score(&mut AttentionModel::load(&partial)?, name, &tested, mode)
    });
    card.scores = scores.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    files.0.insert(CARD_FILE, card_json(&card));
    Ok(files)
}

fn source(name: &str, recordings: &[&Recording]) -> Source {
    let minutes = recordings.iter().map(|it| it.duration_ms).sum::<f64>() / 60_000.0;
    Source {
        name: name.into(),
        people: people::count(recordings.iter().map(|it| it.participant.as_str())),
        amount: format!("{} recordings, {minutes:.0} min", recordings.len()),
        simulated: recordings.iter().any(|it| it.simulated),
    }
}

fn groups_in<'a>(served: impl Iterator<Item = &'a Features<'a>>) -> BTreeSet<Group> {
    served.flat_map(|features| &features.recording.regions).map(|region| region.group).collect()
}

/// The weights without the held-out people, and with them.
fn fit(served: &[Features], mode: Mode, held_out: impl Fn(&Recording) -> bool + Sync, seed: u64) -> [Weights; 2] {
    let mut durations_ms: Vec<f64> = served.iter().map(|features| features.recording.duration_ms).collect();
    durations_ms.sort_by(f64::total_cmp);
    let step_ms = durations_ms[durations_ms.len() / 2] / TIME_POINTS as f64;

    // For each moment: the equations of its map and of its time, for the people kept and for those held out.
    let moments: Vec<[[Equations; 2]; 2]> = (0..truth::moments(mode))
        .into_par_iter()
        .map(|moment| {
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            rng.set_stream(moment as u64);
            let mut sides = [(); 2].map(|()| [features::channels(mode), 1 + Group::ALL.len()].map(Equations::new));
            for features in served {
                let [map, time] = &mut sides[usize::from(held_out(features.recording))];
                let frame = features.frame(mode, time_point_ms(features.recording, moment), step_ms);
                pixels::add_map(
                    map,
                    &frame.marks,
                    &truth::fixations(features.recording, mode, moment),
                    features.grid,
                    &mut rng,
                );
                let terms = Array1::from_iter([1.0].into_iter().chain(frame.clock)).insert_axis(ndarray::Axis(0));
                time.add(terms.view(), ndarray::arr1(&[(moment as f32 + 0.5) / TIME_POINTS as f32]).view());
            }
            sides
        })
        .collect();

    [false, true].map(|everyone| {
        let seen = groups_in(served.iter().filter(|features| everyone || !held_out(features.recording)));
        let solve = |equations: &Equations, lambda| {
            let mut weights = equations.solve(lambda);
            borrow_from_kin(&mut weights[1..FIRST_INPUT_CHANNEL], |group| seen.contains(&group));
            weights
        };
        let of = |part: usize| {
            moments
                .iter()
                .map(move |[kept, held]| if everyone { kept[part].merged(&held[part]) } else { kept[part].clone() })
        };
        let mut time = vec![0.0; 1 + Group::ALL.len()];
        match mode {
            Mode::Offline => time[1] = 1.0,
            Mode::Online => time = solve(&of(1).fold(Equations::new(time.len()), |sum, one| sum.merged(&one)), 1e-3),
            Mode::Layout | Mode::Static => {}
        }
        Weights { sets: of(0).map(|equations| solve(&equations, LAMBDA)).collect(), time, step_ms }
    })
}

/// Ours: a group that no recording shows takes the weight of the first of its kin that one does.
/// `weights` has one for each group.
fn borrow_from_kin(weights: &mut [f32], seen: impl Fn(Group) -> bool) {
    use Group::{Content, Image, Other, Settings, Text, Title, Window};
    for group in Group::ALL.into_iter().filter(|&group| !seen(group)) {
        let kin: &[Group] = match group {
            Title | Content | Window => &[Content, Title, Text],
            Text => &[Content, Other],
            Group::Profile | Image => &[Image, Other],
            _ => &[Settings, Other],
        };
        weights[group as usize] = kin.iter().find(|&&kin| seen(kin)).map_or(0.0, |&kin| weights[kin as usize]);
    }
}

#[cfg(test)]
mod tests;
