//! Draws a line chart on any of plotters' back ends.

use plotters::prelude::*;

use crate::Line;

/// The colour of text and grid lines, which is readable on both light and dark backgrounds.
const INK: RGBColor = RGBColor(122, 130, 143);
/// More shaded intervals than this would hide the lines, so none is drawn.
const MOST_BANDS: usize = 4;

/// Returns None if there is nothing to draw, or if the back end fails. `ratio` is the number of the back
/// end's pixels for each CSS px.
pub fn draw(
    backend: impl DrawingBackend,
    ratio: f64,
    x_title: &str,
    y_title: &str,
    lines: &[Line],
) -> Option<()> {
    let px = |css_px: f64| (css_px * ratio).round() as u32;
    let points = || lines.iter().flat_map(|line| &line.points);
    let first = points().map(|point| point.0).reduce(f32::min)?;
    let last = points().map(|point| point.0).reduce(f32::max)?;
    let highest = points().map(|point| point.1).fold(1.0, f32::max);
    // The top of the y axis makes room for the bands only up to a limit, so that one wide interval
    // does not flatten every line.
    let top = lines
        .iter()
        .flat_map(|line| &line.band)
        .map(|band| band.1[1])
        .fold(highest, f32::max)
        .min(1.6 * highest)
        * 1.06;
    let margin = (0.03 * (last - first)).max(0.3);

    let area = backend.into_drawing_area();
    let mut builder = ChartBuilder::on(&area);
    builder
        .margin(px(8.0))
        .x_label_area_size(px(40.0))
        .y_label_area_size(px(58.0));
    let mut chart = builder
        .build_cartesian_2d(first - margin..last + margin, 0.0..top)
        .ok()?;
    let text = ("sans-serif", 12.0 * ratio).into_font().color(&INK);
    // Only ticks at whole numbers get a label.
    let tick_label = |value: &f32| {
        if (value - value.round()).abs() < 0.01 {
            format!("{:.0}", value.abs())
        } else {
            String::new()
        }
    };
    let mut mesh = chart.configure_mesh();
    mesh.disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(INK.mix(0.2).stroke_width(px(1.0)))
        .axis_style(TRANSPARENT);
    mesh.x_labels(((last - first) as usize + 2).min(13))
        .y_labels(6)
        .x_label_formatter(&tick_label)
        .y_label_formatter(&tick_label);
    mesh.set_all_tick_mark_size(px(3.0))
        .x_desc(x_title)
        .y_desc(y_title)
        .label_style(text.clone())
        .axis_desc_style(text)
        .draw()
        .ok()?;
    let has_bands = lines.iter().filter(|line| !line.band.is_empty()).count() <= MOST_BANDS;
    for line in lines {
        let colour = line.rgb();
        let points = line.points.iter().map(|&(x, y)| (x, y.clamp(0.0, top)));
        let edge = |end: usize| {
            line.band
                .iter()
                .map(move |(x, ends)| (*x, ends[end].clamp(0.0, top)))
        };
        let stroke = colour.stroke_width(px(if line.is_short() { 2.0 } else { 1.4 }));
        chart
            .draw_series((has_bands && line.band.len() > 1).then(|| {
                Polygon::new(
                    Vec::from_iter(edge(0).chain(edge(1).rev())),
                    colour.mix(0.13),
                )
            }))
            .ok()?;
        if line.dashed {
            chart
                .draw_series(DashedLineSeries::new(points, px(6.0), px(4.0), stroke))
                .ok()?;
        } else {
            for unbroken in Vec::from_iter(points.clone()).split(|point| point.1.is_nan()) {
                chart
                    .draw_series(LineSeries::new(unbroken.iter().copied(), stroke))
                    .ok()?;
            }
            if let Some(corners) = line.marker() {
                let scaled = |length: i32| (f64::from(length) * ratio).round() as i32;
                let corners = Vec::from_iter(corners.iter().map(|&(x, y)| (scaled(x), scaled(y))));
                let marker = |point| {
                    EmptyElement::at(point) + Polygon::new(corners.clone(), colour.filled())
                };
                chart
                    .draw_series(points.filter(|(_, y)| !y.is_nan()).map(marker))
                    .ok()?;
            }
        }
    }
    area.present().ok()
}
