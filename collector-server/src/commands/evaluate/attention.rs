//! Formats the evaluation of an attention model as text.

use std::fmt::{Error, Write};

use tapsight_predict::attention::analysis::GUESS_DEGREES;
use tapsight_train::attention::comparison::{Comparison, Metric, Predictor};
use tapsight_train::attention::evaluate::{MeanCoupling, Report, Source};
use tapsight_train::picture;

use tapsight_study::words::{counted, people};

use super::text::{SIMULATED, show};

pub fn of_pictures(report: &picture::evaluate::Report) -> Result<String, Error> {
    let mut out = "Brackets hold 95% intervals by the jackknife over sites.\n".to_string();
    for (name, source) in &report.by_source {
        for (mode, scores) in &source.modes {
            writeln!(
                out,
                "\n{name}, {mode} ({}, {}, {})",
                people(scores.people),
                counted(scores.pictures, "picture", "pictures"),
                counted(scores.sites, "site", "sites")
            )?;
            table(&mut out, &scores.comparison)?;
        }
    }
    Ok(out)
}

pub fn of_recordings(report: &Report) -> Result<String, Error> {
    let without = report.recordings_without_gaze;
    let mut out = format!(
        "{without} recordings without gaze are not scored. Brackets hold 95% intervals by the \
         jackknife over people.\n"
    );
    for (name, source) in &report.by_source {
        if source.simulated {
            writeln!(out, "\n{SIMULATED}")?;
        }
        for (mode, scores) in &source.modes {
            writeln!(
                out,
                "\n{name}, {mode} ({}, {})",
                people(scores.people),
                counted(scores.recordings, "recording", "recordings")
            )?;
            table(&mut out, &scores.comparison)?;
            if scores
                .comparison
                .predictors
                .contains_key(&Predictor::Pixels)
            {
                writeln!(
                    out,
                    "  The picture model stands in for SALICON. It, GBVS and CovSal are scored on \
                     the {} recordings that have a picture.",
                    scores.recordings_with_pictures
                )?;
            }
        }
        analyses(&mut out, name, source)?;
    }
    Ok(out)
}

fn table(out: &mut String, scores: &Comparison) -> Result<(), Error> {
    let columns = [
        (Metric::Nss, "NSS"),
        (Metric::AucJudd, "AUC-Judd"),
        (Metric::AucBorji, "AUC-Borji"),
        (Metric::Cc, "CC"),
        (Metric::Similarity, "Similarity"),
    ];
    let row = |cells: [String; 5]| {
        cells
            .map(|cell| format!("{cell:<22}"))
            .concat()
            .trim_end()
            .to_string()
    };
    writeln!(
        out,
        "  {:<23}{}",
        "",
        row(columns.map(|column| column.1.into()))
    )?;
    for (predictor, metrics) in &scores.predictors {
        writeln!(
            out,
            "  {:<23}{}",
            predictor.title(),
            row(columns.map(|column| show(metrics.get(&column.0).copied(), 2)))
        )?;
    }
    let best = scores
        .predictors
        .keys()
        .next()
        .map_or("", |best| best.title());
    for (other, gain) in &scores.nss_gain_over {
        writeln!(
            out,
            "  NSS, {best} less {}: {}",
            other.title(),
            show(Some(*gain), 2)
        )?;
    }
    for (predictor, metrics) in scores
        .predictors
        .iter()
        .filter(|(predictor, _)| **predictor != Predictor::TrueMap)
    {
        let [first, either, time] = [Metric::FirstGuess, Metric::EitherGuess, Metric::TimeError]
            .map(|metric| metrics.get(&metric).copied());
        if first.is_some() {
            let title = predictor.title();
            let first = show(first, 2);
            let either = show(either, 2);
            writeln!(
                out,
                "  Next fixation within {GUESS_DEGREES}° of a guess, {title}: the first {first}, \
                 the first or second {either}"
            )?;
        }
        if time.is_some() {
            writeln!(
                out,
                "  Error in normalised time, {}: {}",
                predictor.title(),
                show(time, 2)
            )?;
        }
    }
    Ok(())
}

fn analyses(out: &mut String, name: &str, source: &Source) -> Result<(), Error> {
    writeln!(
        out,
        "\n{name}: correlation of gaze with input, and the input's lag behind it"
    )?;
    for (signal, axes) in &source.gaze_and_input {
        let [x, y] = axes.map(|axis| {
            axis.map_or(
                "-".into(),
                |MeanCoupling {
                     correlation,
                     lag_ms,
                 }| format!("{correlation:.2}, {lag_ms:.0} ms"),
            )
        });
        writeln!(out, "  {:<10}x {x:<18}y {y}", signal.name())?;
    }
    writeln!(
        out,
        "\n{name}: share of tasks with the focus in each group, at each tenth of the task"
    )?;
    for (group, shares) in &source.dwell {
        writeln!(
            out,
            "  {:<10}{}",
            group.name(),
            Vec::from_iter(shares.iter().map(|share| format!("{share:.2}"))).join(" ")
        )?;
    }
    Ok(())
}
