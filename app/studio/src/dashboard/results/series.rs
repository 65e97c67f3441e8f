//! Turns a study's figures into the lines of charts.

use leptos::prelude::*;
use tapsight_charts::study::{Chart, charts};
use tapsight_study::kinds::{Kind, Measure};
use tapsight_study::session::figures::{Figures, Series};

use crate::ui::chart::chart;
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

/// Each line chart of a kind of study, in a panel.
pub fn line_charts(kind: Kind, figures: ShownFigures) -> AnyView {
    let plot = |spec: Chart| {
        let series = series_of(figures, spec.measure);
        let lines = Signal::derive(move || spec.lines(&series.read()));
        figure(
            spec.measure,
            spec.title,
            chart(spec.x_title, spec.y_title, lines),
        )
    };
    charts(kind).into_iter().map(plot).collect_view().into_any()
}

pub fn figure(measure: Measure, title: &str, body: AnyView) -> AnyView {
    view! { <div data-figure=measure.to_string()>{panel(title, body)}</div> }.into_any()
}
