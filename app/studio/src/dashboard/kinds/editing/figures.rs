//! The figures of Xu et al. on an editing study's own data.

use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_study::api::research::Replay;
use tapsight_study::kinds::editing::EditingMeasure;
use tapsight_study::kinds::{Kind, Measure};
use tapsight_study::session::figures::{Mean, Series};

use crate::dashboard::results::series::{ShownFigures, figure, line_charts, series_of};
use crate::dashboard::results::timeline;
use crate::dashboard::study::Study;
use crate::ui::controls::{help, panel, table};
use crate::ui::{capitalised, counted};

/// A table of how closely gaze and each input move together, and of the lag between them.
fn correlation_table(figures: ShownFigures) -> AnyView {
    let correlations = series_of(figures, Measure::Editing(EditingMeasure::Correlation));
    let lags = series_of(figures, Measure::Editing(EditingMeasure::Lag));
    let cell = |series: &Series, axis: usize, digits: usize| match series
        .means
        .get(axis)
        .copied()
        .flatten()
    {
        Some(Mean { value, margin, .. }) => format!(
            "{value:.digits$}{}",
            margin.map_or(String::new(), |margin| format!(
                "\u{a0}±\u{a0}{margin:.digits$}"
            ))
        ),
        None => "–".into(),
    };
    let row = move |(correlation, lag): (&Series, &Series)| {
        vec![
            capitalised(&correlation.name),
            cell(correlation, 0, 2),
            cell(correlation, 1, 2),
            cell(lag, 0, 0),
            cell(lag, 1, 0),
        ]
    };
    changing(move || match correlations.read().as_slice() {
        [] => help("This needs gaze. Attach an eye tracker's file on a session's page."),
        all => (
            table(
                &[
                    "Gaze with",
                    "#r across",
                    "#r down",
                    "#Lag across, ms",
                    "#Lag down, ms",
                ],
                all.iter().zip(lags.read().iter()).map(row),
            ),
            help("A positive lag means that the input follows the eye."),
        )
            .into_any(),
    })
}

/// Shows how realistic the participants rated the editors, from 1 to 5.
fn realism(figures: ShownFigures) -> AnyView {
    let series = series_of(figures, Measure::Editing(EditingMeasure::Realism));
    changing(move || {
        let means = Vec::from_iter(
            series
                .read()
                .iter()
                .flat_map(|series| series.means.iter().copied().flatten()),
        );
        let Some(people) = means.first().map(|mean| mean.people) else {
            return help("Nobody has rated the editors yet.");
        };
        let average: f32 = (1u8..)
            .zip(&means)
            .map(|(rating, mean)| f32::from(rating) * mean.value / 100.0)
            .sum();
        let row = |(rating, mean): (u8, &Mean)| {
            view! {
                <tr>
                    <th scope="row">{rating}</th>
                    <td>
                        <div class="measure">
                            <b>{format!("{:.0}%", mean.value)}</b>
                            <span class="bar" style=format!("width: {}%", mean.value)></span>
                        </div>
                    </td>
                </tr>
            }
        };
        view! {
            <table class="shares">
                <tbody>{(1..).zip(&means).map(row).collect_view()}</tbody>
            </table>
            {help(
                format!(
                    "The mean is {average:.1} of 5, from {}.",
                    counted(people, "person", "people"),
                ),
            )}
        }
        .into_any()
    })
}

pub fn view(study: Study, figures: ShownFigures) -> AnyView {
    let example = Memo::new(move |_| figures.read().as_ref()?.example.clone());
    let over_time = move || {
        let Some(id) = example.get() else {
            return help("No task is stored yet.");
        };
        let replay = study
            .studio
            .client
            .watch::<Replay>(move || format!("research/sessions/{id}"), None)
            .value;
        let timeline_of = move |replay: Replay| {
            let source = format!(
                "{} of session {}. Each session's page has this for all of its tasks.",
                replay.parts.get(replay.part)?,
                replay.session.id
            );
            Some((
                timeline::charts(study.studio.models, replay.recording?),
                help(source),
            ))
        };
        changing(move || {
            replay
                .get()
                .and_then(|replay| untrack(|| timeline_of(replay)))
                .into_any()
        })
    };
    view! {
        <div class="columns">
            {line_charts(Kind::Editing, figures)}
            {figure(
                Measure::Editing(EditingMeasure::Correlation),
                "Correlation and lag (Xu et al., Table 1)",
                correlation_table(figures),
            )}
            {figure(
                Measure::Editing(EditingMeasure::Realism),
                "How realistic the editors were",
                realism(figures),
            )}
        </div>
        {panel("Gaze, mouse and caret over time (Xu et al., Figure 6)", changing(over_time))}
    }
    .into_any()
}
