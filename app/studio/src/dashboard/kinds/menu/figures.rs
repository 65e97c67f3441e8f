//! The figures of Li et al. on a menu study's own data.

use leptos::prelude::*;
use tapsight_study::kinds::Measure;
use tapsight_study::kinds::menu::MenuMeasure;

use crate::dashboard::results::series::{ShownFigures, figure, lines, series_of};
use crate::ui::chart::chart;
use crate::ui::controls::help;

pub fn view(figures: ShownFigures) -> AnyView {
    let plot = |measure, title, x_title, y_title| {
        let measure = Measure::Menu(measure);
        let series = series_of(figures, measure);
        figure(
            measure,
            title,
            chart(
                x_title,
                y_title,
                Signal::derive(move || lines(&series.read(), |place| place as f32 + 1.0)),
            ),
        )
    };
    view! {
        <div class="columns">
            {plot(
                MenuMeasure::TimeByBlock,
                "Time by block (Li et al., Figure 5)",
                "Block",
                "Time, ms",
            )}
            {plot(
                MenuMeasure::TimeByPosition,
                "Time by position",
                "Position from the top",
                "Time, ms",
            )} {plot(MenuMeasure::Errors, "Error rate", "Block", "Wrong selections, %")}
        </div>
        {help(
            "Times are of correct, usable trials. Dashed lines are the times that the studio's \
             model gives for those same trials.",
        )}
    }
    .into_any()
}
