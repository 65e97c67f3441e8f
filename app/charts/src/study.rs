//! The line charts of a study's figures, which its dashboard and its report both show.

use tapsight_study::kinds::editing::EditingMeasure;
use tapsight_study::kinds::menu::MenuMeasure;
use tapsight_study::kinds::{Kind, Measure};
use tapsight_study::session::figures::Series;

use crate::Line;

#[derive(Clone, Copy)]
pub struct Chart {
    pub measure: Measure,
    pub title: &'static str,
    pub x_title: &'static str,
    pub y_title: &'static str,
    /// Makes the lines from the series of the chart's measure.
    draw: fn(&[&Series]) -> Vec<Line>,
}

impl Chart {
    pub fn lines(&self, all: &[Series]) -> Vec<Line> {
        (self.draw)(&Vec::from_iter(
            all.iter().filter(|series| series.measure == self.measure),
        ))
    }
}

pub fn charts(kind: Kind) -> Vec<Chart> {
    match kind {
        Kind::Menu => menu_charts(),
        Kind::Editing => editing_charts(),
        // Its results are drawn on its pictures.
        Kind::Picture => Vec::new(),
    }
}

fn menu_charts() -> Vec<Chart> {
    let chart = |measure, title, x_title, y_title| Chart {
        measure: Measure::Menu(measure),
        title,
        x_title,
        y_title,
        draw: |series| lines(series, |place| place as f32 + 1.0),
    };
    vec![
        chart(
            MenuMeasure::TimeByBlock,
            "Time by block (Li et al., Figure 5)",
            "Block",
            "Time, ms",
        ),
        chart(
            MenuMeasure::TimeByPosition,
            "Time by position",
            "Position from the top",
            "Time, ms",
        ),
        chart(
            MenuMeasure::Errors,
            "Error rate",
            "Block",
            "Wrong selections, %",
        ),
    ]
}

fn editing_charts() -> Vec<Chart> {
    let measured = Chart {
        measure: Measure::Editing(EditingMeasure::Dwell),
        title: "Dwell by group (Xu et al., Figure 7)",
        x_title: "Time through the task, %",
        y_title: "Tasks with the focus there, %",
        draw: |series| dwell_lines(series, false),
    };
    let predicted = Chart {
        title: "Predicted attention by group",
        y_title: "Share of attention, %",
        draw: |series| dwell_lines(series, true),
        ..measured
    };
    vec![measured, predicted]
}

/// The measured or the predicted line of each group that got any attention.
fn dwell_lines(series: &[&Series], predicted: bool) -> Vec<Line> {
    // There is one value for each tenth of the task, and it is drawn at that tenth's middle.
    let mut all = lines(series, |tenth| 10.0 * tenth as f32 + 5.0);
    all.retain(|line| line.dashed == predicted && line.points.iter().any(|&(_, y)| y > 0.0));
    for line in &mut all {
        line.name = line.name.replace(", predicted", "");
        line.band.clear();
    }
    all
}

/// Makes a line of each series, with `x` turning a value's index into its position. A predicted
/// series is dashed, and has the colour of the observed series of the same name.
fn lines(all: &[&Series], x: fn(usize) -> f32) -> Vec<Line> {
    let mut lines = Vec::new();
    for (colour, namesakes) in all.chunk_by(|a, b| a.name == b.name).enumerate() {
        for series in namesakes {
            let suffix = if series.predicted { ", predicted" } else { "" };
            let mut line = Line {
                name: format!("{}{suffix}", series.name),
                colour,
                dashed: series.predicted,
                ..Line::default()
            };
            for (index, mean) in series.means.iter().enumerate() {
                let Some(mean) = mean else { continue };
                line.points.push((x(index), mean.value));
                if let Some(margin) = mean.margin.filter(|_| !series.predicted) {
                    line.band
                        .push((x(index), [mean.value - margin, mean.value + margin]));
                }
            }
            lines.push(line);
        }
    }
    lines
}
