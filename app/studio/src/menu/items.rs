//! Each item's time, at first and after practice.

use leptos::prelude::*;

use super::{BLOCKS, Predicted};

/// `band` has the ends of the interval, as factors of a time.
pub(super) fn table(Predicted { menu, times_ms, .. }: Predicted, band: Option<[f32; 2]>) -> AnyView {
    let longest_ms = times_ms.iter().flatten().fold(1.0, |longest: f32, &time_ms| longest.max(time_ms));
    let cell = move |time_ms: f32, class: &'static str| {
        view! {
            <td>
                <strong data-ms=time_ms>{format!("{:.2} s", time_ms / 1000.0)}</strong>
                <small>{band.map(|[low, high]| format!("{:.1}–{:.1}", time_ms * low / 1000.0, time_ms * high / 1000.0))}</small>
                <span class=class style=format!("width: {}%", 100.0 * time_ms / longest_ms)></span>
            </td>
        }
    };
    let row = |(label, times_ms): (String, Vec<f32>)| {
        view! { <tr><th scope="row" dir="auto">{label}</th>{cell(times_ms[0], "bar first")}{cell(times_ms[BLOCKS - 1], "bar")}</tr> }
    };
    view! {
        <table class="items">
            <thead><tr><th>"Item"</th><th>"First use"</th><th>{format!("{BLOCKS}th use")}</th></tr></thead>
            <tbody>{menu.labels.into_iter().zip(times_ms).map(row).collect_view()}</tbody>
        </table>
        <p class="help">"Each time is a mean over people. On held-out people, nine in ten such means fell within the range beside it."</p>
    }
    .into_any()
}
