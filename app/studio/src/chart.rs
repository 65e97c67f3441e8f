//! Line charts, drawn with plotters.

use leptos::html::Canvas;
use leptos::prelude::*;
use plotters::prelude::*;
use plotters_canvas::CanvasBackend;
use tapsight_stimuli::dom::listen;
use web_sys::HtmlCanvasElement;

/// From Okabe and Ito's palette, which colour-blind people can tell apart.
const COLOURS: [RGBColor; 3] = [RGBColor(0, 124, 194), RGBColor(213, 94, 0), RGBColor(0, 158, 115)];
/// Readable on light and on dark.
const INK: RGBColor = RGBColor(122, 130, 143);

#[derive(Clone, PartialEq)]
pub struct Line {
    pub name: String,
    /// At x = 1, 2, 3 and so on.
    pub values: Vec<f32>,
    /// A band around the line, as factors of its values.
    pub band: Option<[f32; 2]>,
}

pub fn chart(x_title: &'static str, y_title: &'static str, lines: Signal<Vec<Line>>) -> AnyView {
    let (canvas, resized) = (NodeRef::<Canvas>::new(), Trigger::new());
    listen(&window(), "resize", move |_: &web_sys::Event| resized.notify());
    Effect::new(move || {
        resized.track();
        canvas.get().and_then(|canvas| draw(canvas, x_title, y_title, &lines.read()));
    });
    let in_words = move || {
        let line = |line: &Line| {
            format!(
                "{}: {}",
                line.name,
                line.values.iter().map(|value| format!("{value:.0}")).collect::<Vec<_>>().join(", ")
            )
        };
        format!("{y_title} by {x_title}. {}", lines.read().iter().map(line).collect::<Vec<_>>().join(". "))
    };
    let key = |(line, RGBColor(red, green, blue)): (Line, RGBColor)| {
        view! { <span><i style=format!("background: rgb({red} {green} {blue})")></i>{line.name}</span> }
    };
    view! {
        <canvas class="chart" role="img" aria-label=in_words node_ref=canvas></canvas>
        <div class="keys">{move || lines.get().into_iter().zip(COLOURS).map(key).collect_view()}</div>
    }
    .into_any()
}

fn draw(canvas: HtmlCanvasElement, x_title: &str, y_title: &str, lines: &[Line]) -> Option<()> {
    // plotters-canvas knows nothing of pixel density, so every size is given in device pixels.
    let ratio = window().device_pixel_ratio();
    let px = |css_px: f64| (css_px * ratio).round() as u32;
    canvas.set_width(px(canvas.client_width().into()));
    canvas.set_height(px(canvas.client_height().into()));
    let count = lines.iter().map(|line| line.values.len()).max()?;
    let highest = |line: &Line| {
        line.values.iter().fold(0.0, |top: f32, &value| top.max(value)) * line.band.map_or(1.0, |band| band[1])
    };
    let top = lines.iter().map(highest).fold(1.0, f32::max) * 1.08;

    let area = CanvasBackend::with_canvas_object(canvas)?.into_drawing_area();
    let mut builder = ChartBuilder::on(&area);
    builder.margin(px(8.0)).x_label_area_size(px(40.0)).y_label_area_size(px(58.0));
    let mut chart = builder.build_cartesian_2d(0.6..count as f32 + 0.4, 0.0..top).ok()?;
    let text = ("system-ui", 12.0 * ratio).into_font().color(&INK);
    let whole = |value: &f32| format!("{value:.0}");
    let mut mesh = chart.configure_mesh();
    mesh.disable_x_mesh()
        .max_light_lines(0)
        .bold_line_style(INK.mix(0.2).stroke_width(px(1.0)))
        .axis_style(TRANSPARENT);
    mesh.x_labels(count + 1)
        .y_labels(6)
        .x_label_formatter(&whole)
        .y_label_formatter(&whole)
        .set_all_tick_mark_size(px(3.0));
    mesh.x_desc(x_title).y_desc(y_title).label_style(text.clone()).axis_desc_style(text).draw().ok()?;
    for (line, colour) in lines.iter().zip(COLOURS) {
        let points = |factor: f32| {
            line.values.iter().enumerate().map(move |(index, value)| (index as f32 + 1.0, value * factor))
        };
        if let Some([low, high]) = line.band {
            chart
                .draw_series([Polygon::new(
                    points(low).chain(points(high).rev()).collect::<Vec<_>>(),
                    colour.mix(0.14),
                )])
                .ok()?;
        }
        chart.draw_series(LineSeries::new(points(1.0), colour.stroke_width(px(2.0)))).ok()?;
        chart.draw_series(points(1.0).map(|point| Circle::new(point, px(3.0), colour.filled()))).ok()?;
    }
    Some(())
}
