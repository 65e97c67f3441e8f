//! Line charts on a canvas, with a key that hides and shows each line.

use leptos::html::Canvas;
use leptos::prelude::*;
use plotters_canvas::CanvasBackend;
pub use tapsight_charts::Line;
use web_sys::HtmlCanvasElement;

pub fn chart(x_title: &'static str, y_title: &'static str, lines: Signal<Vec<Line>>) -> AnyView {
    let canvas = NodeRef::<Canvas>::new();
    let width = RwSignal::new(0.0);
    let hidden_names = RwSignal::new(Vec::<String>::new());
    let shown = Memo::new(move |_| {
        let mut shown = lines.get();
        shown.retain(|line| !hidden_names.read().contains(&line.name));
        shown
    });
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
            .and_then(|canvas| draw(canvas, x_title, y_title, &shown.read()));
    });

    // A measured line takes its prediction with it, which has the same colour.
    let toggle = move |pressed: &Line| {
        let hides = !hidden_names.read_untracked().contains(&pressed.name);
        let goes_along = |line: &&Line| {
            line.name == pressed.name
                || (!pressed.dashed && line.dashed && line.colour == pressed.colour)
        };
        let names = Vec::from_iter(
            lines
                .read_untracked()
                .iter()
                .filter(goes_along)
                .map(|line| line.name.clone()),
        );
        let mut hidden = hidden_names.write();
        hidden.retain(|name| !names.contains(name));
        hidden.extend(names.into_iter().filter(|_| hides));
    };
    let key = move |line: Line| {
        let name = line.name.clone();
        let label = line.name.clone();
        let sample = line.sample();
        view! {
            <button
                type="button"
                title="Hide or show this line"
                aria-pressed=move || (!hidden_names.read().contains(&name)).to_string()
                on:click=move |_| toggle(&line)
            >
                <i inner_html=sample></i>
                <span>{label}</span>
            </button>
        }
    };
    let keys = move || {
        lines
            .get()
            .into_iter()
            .filter(|line| !line.name.is_empty())
            .map(key)
            .collect_view()
    };
    view! {
        <canvas
            class="chart"
            role="img"
            aria-label=move || Line::in_words(&shown.read(), x_title, y_title)
            node_ref=canvas
        ></canvas>
        <div class="keys">{keys}</div>
    }
    .into_any()
}

fn draw(canvas: HtmlCanvasElement, x_title: &str, y_title: &str, lines: &[Line]) -> Option<()> {
    // plotters-canvas knows nothing of pixel density, so every size is given in device pixels.
    let ratio = window().device_pixel_ratio();
    let px = |css_px: i32| (f64::from(css_px) * ratio).round() as u32;
    canvas.set_width(px(canvas.client_width()));
    canvas.set_height(px(canvas.client_height()));
    tapsight_charts::draw(
        CanvasBackend::with_canvas_object(canvas)?,
        ratio,
        x_title,
        y_title,
        lines,
    )
}
