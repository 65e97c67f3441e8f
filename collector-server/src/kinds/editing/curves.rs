//! Computes one session's curves for the figures of Xu et al., both as measured and as the
//! attention model predicts them.

use anyhow::Result;
use tapsight_data::attention::Mode;
use tapsight_data::card::{Case, Situation};
use tapsight_data::group::Group;
use tapsight_data::recording::Recording;
use tapsight_predict::attention::AttentionModel;
use tapsight_predict::attention::analysis::{self, Signal};
use tapsight_predict::attention::dwell::Shares;
use tapsight_predict::attention::features::Features;
use tapsight_study::kinds::Measure;
use tapsight_study::kinds::editing::EditingMeasure;
use tapsight_study::kinds::editing::curves::realism_curve;
use tapsight_study::kinds::editing::results::EditingResults;
use tapsight_study::session::digest::{Curve, Digest};
use tapsight_study::session::results::Results;

/// Dwell is measured in the middle of each tenth of a task.
const DWELL_POINTS: usize = 10;

/// Adds the session's curves to its digest, along with the situations that the model was used in.
pub fn add(
    digest: &mut Digest,
    results: &Results,
    editing: &EditingResults,
    model: &mut AttentionModel,
) -> Result<()> {
    for task in &editing.tasks {
        digest.cases.push(Case::Attention(Situation::of(
            &task.recording,
            Mode::Online,
        )));
    }
    let finished = editing.possible_tasks().filter(|task| task.finished);
    let recordings = Vec::from_iter(finished.map(|task| &task.recording));
    if !recordings.is_empty() {
        digest.curves.extend(dwell_curves(&recordings, model)?);
        for signal in Signal::ALL {
            digest.curves.extend(coupling_curves(&recordings, signal));
        }
    }
    digest.curves.extend(realism_curve(&results.history));
    Ok(())
}

/// Returns two curves over the course of a task for each group of controls: how often the group had
/// the focus, and its predicted share of attention.
fn dwell_curves(recordings: &[&Recording], model: &mut AttentionModel) -> Result<Vec<Curve>> {
    let measured_shares = analysis::dwell_over_time(recordings, DWELL_POINTS);
    let mut predicted_shares = Vec::new();
    for recording in recordings {
        let features = Features::new(recording);
        for point in 0..DWELL_POINTS {
            let t_ms = (point as f64 + 0.5) / DWELL_POINTS as f64 * recording.duration_ms;
            let map = model.map_at(&features, Mode::Online, t_ms)?;
            predicted_shares.push((
                point,
                analysis::shares(map.view(), recording.boxes_at(t_ms)),
            ));
        }
    }

    let measure = Measure::Editing(EditingMeasure::Dwell);
    let mut curves = Vec::new();
    for group in Group::ALL
        .into_iter()
        .filter(|&group| group <= Group::Window)
    {
        let name = format!("{group} {}", group.title());
        let percent = |shares: &Shares| 100.0 * shares[group as usize];
        let measured = measured_shares.iter().map(percent).enumerate();
        let predicted = predicted_shares
            .iter()
            .map(|(point, shares)| (*point, percent(shares)));
        // Curves of equal rank are sorted by name, which puts the groups in the order G1 to G8.
        curves.push(Curve {
            rank: 0,
            ..Curve::new(measure, &name, measured)
        });
        curves.push(Curve {
            rank: 0,
            ..Curve::new(measure, &name, predicted).into_prediction()
        });
    }
    Ok(curves)
}

/// Returns one curve for the correlation of gaze with `signal`, and one for the signal's lag. Each
/// curve has two points, for the x and y axes.
fn coupling_curves(recordings: &[&Recording], signal: Signal) -> [Curve; 2] {
    let mut correlations = Vec::new();
    let mut lags_ms = Vec::new();
    for recording in recordings
        .iter()
        .filter(|recording| !recording.fixations.is_empty())
    {
        for (axis, coupling) in analysis::coupling(recording, signal)
            .into_iter()
            .enumerate()
        {
            let Some(coupling) = coupling else { continue };
            correlations.push((axis, coupling.correlation as f32));
            lags_ms.push((axis, coupling.lag_ms as f32));
        }
    }
    let curve = |measure, pairs: Vec<(usize, f32)>| {
        Curve::new(Measure::Editing(measure), signal.name(), pairs.into_iter())
    };
    [
        curve(EditingMeasure::Correlation, correlations),
        curve(EditingMeasure::Lag, lags_ms),
    ]
}
