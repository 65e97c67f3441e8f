//! The picture model's card.

use tapsight_data::attention::Cells;
use tapsight_data::card::{self, Card, Score, ShareError, Source};
use tapsight_data::picture::viewing::Device;
use tapsight_predict::attention::{array, cells};
use tapsight_predict::picture::elements;

use super::evaluate::{self, MeanMaps};
use super::shown::{self, Shown};
use crate::attention::comparison::{Metric, Predictor};
use crate::estimate::quantiles;
use crate::{Dataset, Error, add_rival, in_parallel, rounded};

const DESCRIPTION: &str = "A network that predicts a newcomer's first five seconds from a \
                           picture's pixels. MobileNetV3-Small, pretrained on ImageNet and left \
                           as it is, describes the picture, and small heads that were fitted to \
                           gaze turn that into a map.";
/// With fewer areas than this, the error in a share is not measured.
const LEAST_AREAS: usize = 100;
/// An element whose predicted share is less than this is too small to matter to a designer.
const LEAST_SHARE: f32 = 0.003;

/// The card of a model that was trained on `datasets`, still without scores. `parent` is the card of
/// the model that it began as.
pub fn describe(datasets: &[Dataset<Shown>], parent: Option<&Card>, notes: &[String]) -> Card {
    let mut card = Card {
        format: card::FORMAT.to_string(),
        method: DESCRIPTION.into(),
        scoring: "There are no scores, since they need pictures of at least two sites.".into(),
        ..Card::default()
    };
    if let Some(parent) = parent {
        let inherited = |note| format!("Of the model that this one began as: {note}");
        card.notes = parent.notes.iter().map(inherited).collect();
        card.sources.clone_from(&parent.sources);
        card.seen.clone_from(&parent.seen);
        card.has_phones = parent.has_phones;
    }
    for Dataset { name, items } in datasets {
        let fixations: usize = items.iter().map(|picture| picture.looks.len()).sum();
        card.sources.push(Source {
            name: name.clone(),
            people: shown::people(items),
            amount: format!("{} pictures, {fixations} fixations", items.len()),
            simulated: items
                .iter()
                .flat_map(|picture| &picture.looks)
                .any(|look| look.simulated),
        });
        card.seen.extend(items.iter().map(Shown::digest));
    }
    card.seen.sort_unstable();
    card.seen.dedup();
    card.has_phones |= datasets[0]
        .items
        .iter()
        .any(|picture| picture.device == Device::Phone);
    card.notes.extend_from_slice(notes);
    card
}

/// The card's rows for a map of each of the dataset's pictures.
fn scores(dataset: &Dataset<Shown>, maps: &[Cells]) -> Result<Vec<Score>, Error> {
    let mean_maps = MeanMaps::new(&dataset.items);
    let pairs = Vec::from_iter(dataset.items.iter().zip(maps));
    let score = |_: &mut (), &(picture, map): &(&Shown, &Cells)| {
        let maps = vec![(Predictor::Pixels, array(map).to_owned())];
        Ok::<_, Error>(evaluate::score(picture, maps, &mean_maps))
    };
    let scores = evaluate::over_sites(&dataset.items, in_parallel(&pairs, || Ok(()), score)?);
    let row = |(metric, measure): (Metric, &str)| {
        let value = |predictor| scores.comparison.value(predictor, metric);
        let baseline = |predictor: Predictor| Some((predictor.title().into(), value(predictor)?));
        let baselines = [
            Predictor::CentralGaussian,
            Predictor::MeanMap,
            Predictor::OtherViewers,
        ];
        Some(Score {
            source: dataset.name.clone(),
            measure: measure.into(),
            people: scores.people,
            model: value(Predictor::Pixels)?,
            baselines: baselines.into_iter().filter_map(baseline).collect(),
        })
    };
    let measures = [
        (Metric::Cc, "CC"),
        (Metric::Nss, "NSS"),
        (Metric::AucJudd, "AUC-Judd"),
    ];
    Ok(measures.into_iter().filter_map(row).collect())
}

/// The predicted share and people's share of one area.
struct Shares {
    predicted: f32,
    observed: f32,
}

/// The shares of each element that is found in the pictures.
fn shares_of_elements(pictures: &[Shown], maps: &[Cells]) -> Result<Vec<Shares>, Error> {
    let of_picture = |_: &mut (), &(picture, map): &(&Shown, &Cells)| {
        let truth = cells(picture.true_map().view()).normalised();
        let found = elements::find(&picture.decode()?.raster(picture.page), picture.page, map);
        let shares = found.into_iter().map(|element| Shares {
            predicted: map.sum_in(element.area.on_screen(0.0)),
            observed: truth.sum_in(element.area.on_screen(0.0)),
        });
        let matters = |shares: &Shares| shares.predicted >= LEAST_SHARE;
        Ok::<_, Error>(Vec::from_iter(shares.filter(matters)))
    };
    let pairs = Vec::from_iter(pictures.iter().zip(maps));
    Ok(in_parallel(&pairs, || Ok(()), of_picture)?
        .into_iter()
        .flatten()
        .collect())
}

/// Measures the error in an area's share, and how often a difference that just exceeds it points
/// the right way. Returns the error and a note that says both.
fn share_error(areas: &[Shares]) -> Option<(ShareError, String)> {
    /// At most this many areas are paired with each other.
    const PAIRED: usize = 3000;
    if areas.len() < LEAST_AREAS {
        return None;
    }
    let errors = areas
        .iter()
        .map(|area| ShareError::distance(area.predicted, area.observed));
    let [_, ninth_decile] = quantiles(errors.map(f64::from).collect(), [0.5, 0.9])?;
    let error = ShareError(rounded(ninth_decile) as f32);
    let clearly = ShareError(1.25 * error.0);
    let sample = Vec::from_iter(areas.iter().step_by(areas.len().div_ceil(PAIRED)));
    let mut pairs = 0;
    let mut right = 0;
    for (index, a) in sample.iter().enumerate() {
        for b in &sample[..index] {
            if error.tells_apart(a.predicted, b.predicted)
                && !clearly.tells_apart(a.predicted, b.predicted)
            {
                pairs += 1;
                right += usize::from((a.predicted > b.predicted) == (a.observed > b.observed));
            }
        }
    }
    let [low, high] = error.range(0.1).map(|share| 100.0 * share);
    let mut note = format!(
        "On {} elements of sites that it had not seen, nine in ten of people's shares lay within a \
         range of the predicted one. For a prediction of 10%, that range is {low:.0}% to {high:.0}%.",
        areas.len()
    );
    if let Some(percent) = (100 * right).checked_div(pairs) {
        note += &format!(
            " Where two elements' predicted shares only just differed by more than that error, \
             people's shares were in the same order {percent}% of the time."
        );
    }
    Some((error, note))
}

/// Adds the scores of `held_out`, which has a map of each picture by a head that did not see its
/// site. `of_parent` has the maps of the model that this one began as, with its card.
pub fn add_scores(
    card: &mut Card,
    dataset: &Dataset<Shown>,
    held_out: &[Cells],
    of_parent: Option<(&Card, Vec<Cells>)>,
) -> Result<(), Error> {
    card.scoring = "Each picture is scored by one head, which was trained without that picture's \
                    site. The model is the mean of all the heads. The same people may have seen \
                    other sites."
        .into();
    card.scores = scores(dataset, held_out)?;
    if let Some((error, note)) = share_error(&shares_of_elements(&dataset.items, held_out)?) {
        card.share_error = Some(error);
        card.notes.push(note);
    }
    if let Some((parent, maps)) = of_parent {
        add_rival(
            card,
            "the model that it began as",
            &scores(dataset, &maps)?,
            false,
        );
        if dataset
            .items
            .iter()
            .any(|picture| parent.seen.contains(&picture.digest()))
        {
            card.notes.push(
                "The model that it began as was trained on some of these pictures, so its scores \
                 lean high."
                    .into(),
            );
        }
    }
    Ok(())
}
