//! Turns a study's figures into the lines of charts.

use leptos::prelude::*;
use tapsight_study::kinds::Measure;
use tapsight_study::session::figures::{Figures, Series};

use crate::ui::chart::Line;
use crate::ui::controls::panel;

/// The figures on the page, or `None` until they have been fetched.
pub type ShownFigures = RwSignal<Option<Figures>>;

pub fn series_of(figures: ShownFigures, measure: Measure) -> Memo<Vec<Series>> {
    Memo::new(move |_| {
        figures
            .read()
            .iter()
            .flat_map(|figures| &figures.series)
            .filter(|series| series.measure == measure)
            .cloned()
            .collect()
    })
}

/// Makes a line of each series, with `x` turning a value's index into its position. A predicted
/// series is dashed, and has the colour of the observed series of the same name.
pub fn lines(all: &[Series], x: fn(usize) -> f32) -> Vec<Line> {
    let line = |(colour, series): (usize, &Series)| {
        let means = || {
            series
                .means
                .iter()
                .enumerate()
                .filter_map(|(index, mean)| Some((x(index), (*mean)?)))
        };
        let band = means()
            .filter(|_| !series.predicted)
            .filter_map(|(x, mean)| {
                Some((
                    x,
                    [-1.0, 1.0].map(|sign| mean.value + sign * mean.margin.unwrap_or(0.0)),
                ))
                .filter(|_| mean.margin.is_some())
            });
        let name = if series.predicted {
            format!("{}, predicted", series.name)
        } else {
            series.name.clone()
        };
        Line {
            name,
            colour,
            dashed: series.predicted,
            points: means().map(|(x, mean)| (x, mean.value)).collect(),
            band: band.collect(),
        }
    };
    all.chunk_by(|a, b| a.name == b.name)
        .enumerate()
        .flat_map(|(colour, pair)| pair.iter().map(move |series| (colour, series)))
        .map(line)
        .collect()
}

pub fn figure(measure: Measure, title: &str, body: AnyView) -> AnyView {
    view! { <div data-figure=measure.to_string()>{panel(title, body)}</div> }.into_any()
}
