//! Formats the evaluation of a menu model as text.

use std::fmt::Write;

use tapsight_train::menu::evaluate::Report;
use tapsight_train::menu::scores::{Predictor, Scores};

use super::text::{SIMULATED, show};

pub fn text(report: &Report) -> Result<String, std::fmt::Error> {
    let mut out = String::new();
    if report.simulated {
        writeln!(out, "{SIMULATED}")?;
    }
    writeln!(
        out,
        "{} wrong or unusable trials are not scored. Brackets hold 95% intervals by the jackknife \
         over people.",
        report.unscored_trials
    )?;
    table(&mut out, "All", &report.overall)?;
    let parts: [Vec<(String, &Scores)>; 3] = [
        report
            .by_source
            .iter()
            .map(|(name, scores)| (name.clone(), scores))
            .collect(),
        report
            .by_organisation
            .iter()
            .map(|(name, scores)| (format!("Organisation: {name}"), scores))
            .collect(),
        report
            .by_length
            .iter()
            .map(|(length, scores)| (format!("Length: {length}"), scores))
            .collect(),
    ];
    // A breakdown with only one entry would repeat the overall table.
    for (title, scores) in parts.iter().filter(|part| part.len() > 1).flatten() {
        table(&mut out, title, scores)?;
    }
    Ok(out)
}

fn table(out: &mut String, title: &str, scores: &Scores) -> std::fmt::Result {
    writeln!(
        out,
        "\n{title} ({}, {} selections)",
        tapsight_study::words::people(scores.people),
        scores.selections
    )?;
    writeln!(
        out,
        "  {:<18}{:<25} {:<25} {:<19} MAE, ms",
        "", "R², target level", "R², menu level", "RMSE, ms"
    )?;
    for (predictor, measures) in &scores.predictors {
        let name = match predictor {
            Predictor::Model => "Model",
            Predictor::SdpPublished => "SDP, published",
            Predictor::SdpRefitted => "SDP, refitted",
            Predictor::AfterBailly => "After Bailly",
        };
        let [target, menu] =
            [measures.target_r2, measures.menu_r2].map(|estimate| show(estimate, 2));
        writeln!(
            out,
            "  {name:<18}{target:<25} {menu:<25} {:<19} {}",
            show(measures.rmse_ms, 0),
            show(measures.mae_ms, 0)
        )?;
    }
    writeln!(
        out,
        "  {:<18}{}",
        "Model - refitted",
        show(scores.gain_over_sdp_refitted, 2)
    )?;
    writeln!(
        out,
        "  {:<18}{}",
        "Noise ceiling",
        scores
            .noise_ceiling
            .map_or("-".into(), |ceiling| format!("{ceiling:.2}"))
    )
}
