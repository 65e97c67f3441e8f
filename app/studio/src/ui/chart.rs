//! Line charts, drawn with plotters.

use leptos::html::Canvas;
use leptos::prelude::*;
use plotters::prelude::*;
use plotters_canvas::CanvasBackend;
use web_sys::HtmlCanvasElement;

/// The colours of lines, after Okabe and Ito's palette, which colour-blind people can tell apart.
/// Grey replaces that palette's black.
const COLOURS: [RGBColor; 8] = [
    RGBColor(0, 124, 194),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(128, 128, 128),
    RGBColor(190, 180, 30),
];
/// The colour of text and grid lines, which is readable on both light and dark backgrounds.
const INK: RGBColor = RGBColor(122, 130, 143);
/// A line of more points than this has no dots, and is not spelled out for screen readers.
const MAX_DOTTED_POINTS: usize = 40;

#[derive(Clone, Default, PartialEq)]
pub struct Line {
    /// The name in the chart's key. A line with an empty name is left out of the key.
    pub name: String,
    /// An index into the palette. It wraps around.
    pub colour: usize,
    pub dashed: bool,
    /// The line breaks at a y that is not a number.
    pub points: Vec<(f32, f32)>,
    /// The shaded interval around the line, as each x with the lower and the upper y.
    pub band: Vec<(f32, [f32; 2])>,
}

impl Line {
    /// A line through `values` at x = 1, 2, 3 and so on.
    pub fn counted(name: String, colour: usize, values: impl IntoIterator<Item = f32>) -> Self {
        Self {
            name,
            colour,
            points: (1u16..).map(f32::from).zip(values).collect(),
            ..Self::default()
        }
    }

    fn colour(&self) -> RGBColor {
        COLOURS[self.colour % COLOURS.len()]
    }
}

pub fn chart(x_title: &'static str, y_title: &'static str, lines: Signal<Vec<Line>>) -> AnyView {
    let canvas = NodeRef::<Canvas>::new();
    let width = RwSignal::new(0.0);
    Effect::new(move || {
        canvas
            .get()
            .into_iter()
            .for_each(|canvas| super::watch_width(&canvas, width))
    });
    Effect::new(move || {
        canvas
            .get()
            .filter(|_| width.get() > 0.0)
            .and_then(|canvas| draw(canvas, x_title, y_title, &lines.read()));
    });
    let in_words = move || {
        let line = |line: &Line| {
            let kind = if line.dashed { ", dashed" } else { "" };
            format!(
                "{}{kind}: {}",
                line.name,
                Vec::from_iter(line.points.iter().map(|point| format!("{:.0}", point.1)))
                    .join(", ")
            )
        };
        format!(
            "{y_title} by {x_title}. {}",
            Vec::from_iter(
                lines
                    .read()
                    .iter()
                    .filter(|line| line.points.len() <= MAX_DOTTED_POINTS)
                    .map(line)
            )
            .join(". ")
        )
    };
    let key = |line: &Line| {
        let RGBColor(red, green, blue) = line.colour();
        let style = if line.dashed { "dashed" } else { "solid" };
        view! {
            <span>
                <i style=format!("border-top: 3px {style} rgb({red} {green} {blue})")></i>
                {line.name.clone()}
            </span>
        }
    };
    view! {
        <canvas class="chart" role="img" aria-label=in_words node_ref=canvas></canvas>
        <div class="keys">
            {move || {
                lines.read().iter().filter(|line| !line.name.is_empty()).map(key).collect_view()
            }}
        </div>
    }
    .into_any()
}

fn draw(canvas: HtmlCanvasElement, x_title: &str, y_title: &str, lines: &[Line]) -> Option<()> {
    // plotters-canvas knows nothing of pixel density, so every size is given in device pixels.
    let ratio = window().device_pixel_ratio();
    let px = |css_px: f64| (css_px * ratio).round() as u32;
    canvas.set_width(px(canvas.client_width().into()));
    canvas.set_height(px(canvas.client_height().into()));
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

    let area = CanvasBackend::with_canvas_object(canvas)?.into_drawing_area();
    let mut builder = ChartBuilder::on(&area);
    builder
        .margin(px(8.0))
        .x_label_area_size(px(40.0))
        .y_label_area_size(px(58.0));
    let mut chart = builder
        .build_cartesian_2d(first - margin..last + margin, 0.0..top)
        .ok()?;
    let text = ("system-ui", 12.0 * ratio).into_font().color(&INK);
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
    for line in lines {
        let colour = line.colour();
        let points = line.points.iter().map(|&(x, y)| (x, y.clamp(0.0, top)));
        let edge = |end: usize| {
            line.band
                .iter()
                .map(move |(x, ends)| (*x, ends[end].clamp(0.0, top)))
        };
        let stroke = colour.stroke_width(px(if line.points.len() <= MAX_DOTTED_POINTS {
            2.0
        } else {
            1.4
        }));
        chart
            .draw_series((line.band.len() > 1).then(|| {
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
            chart
                .draw_series(
                    points
                        .filter(|_| line.points.len() <= MAX_DOTTED_POINTS)
                        .map(|point| Circle::new(point, px(3.0), colour.filled())),
                )
                .ok()?;
        }
    }
    Some(())
}
