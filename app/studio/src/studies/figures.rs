//! The papers' figures on a study's own data, each beside the model's prediction where it has one.

use std::rc::Rc;

use leptos::prelude::*;
use tapsight_data::menu::LAPSE_RULE;
use tapsight_stimuli::changing;
use tapsight_study::definition::Kind;
use tapsight_study::research::{Figures, Mean, Measure, Replay, Series};

use super::client::Watched;
use super::study::Study;
use super::{connection, overview, timeline, waiting};
use crate::ui::chart::{Line, chart};
use crate::ui::controls::{caution, help, panel, segmented, table};
use crate::ui::{capitalised, counted};

type Shown = RwSignal<Option<Figures>>;

fn of(figures: Shown, measure: Measure) -> Memo<Vec<Series>> {
    Memo::new(move |_| {
        figures
            .read()
            .iter()
            .flat_map(|it| &it.series)
            .filter(|series| series.measure == measure)
            .cloned()
            .collect()
    })
}

/// A prediction has its observation's colour, and is dashed.
fn lines(all: &[Series], x: fn(usize) -> f32) -> Vec<Line> {
    let line = |(colour, series): (usize, &Series)| {
        let means = || {
            series
                .means
                .iter()
                .enumerate()
                .filter_map(|(place, mean)| Some((x(place), (*mean)?)))
        };
        let band = means()
            .filter(|_| !series.predicted)
            .filter_map(|(x, mean)| {
                Some((
                    x,
                    [-1.0, 1.0].map(|side| mean.value + side * mean.margin.unwrap_or(0.0)),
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

fn figure(measure: Measure, title: &str, body: AnyView) -> AnyView {
    view! { <div data-figure=measure.name()>{panel(title, body)}</div> }.into_any()
}

fn of_menus(figures: Shown) -> AnyView {
    let plot = |measure, title, x_title, y_title| {
        let series = of(figures, measure);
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
            {plot(Measure::TimeByBlock, "Time by block (Li et al., Figure 5)", "Block", "Time, ms")}
            {plot(Measure::TimeByPosition, "Time by position", "Position from the top", "Time, ms")}
            {plot(Measure::Errors, "Error rate", "Block", "Wrong selections, %")}
        </div>
        {help(
            "Times are of correct, usable trials. Dashed lines are the times that the studio's model gives for those same trials.",
        )}
    }
    .into_any()
}

fn coupling(figures: Shown) -> AnyView {
    let correlations = of(figures, Measure::Correlation);
    let lags = of(figures, Measure::Lag);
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
    let row = move |(of_one, lag): (&Series, &Series)| {
        vec![
            capitalised(&of_one.name),
            cell(of_one, 0, 2),
            cell(of_one, 1, 2),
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

fn realism(figures: Shown) -> AnyView {
    let series = of(figures, Measure::Realism);
    changing(move || {
        let means = Vec::from_iter(
            series
                .read()
                .iter()
                .flat_map(|it| it.means.iter().copied().flatten()),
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

fn of_editing(study: Study, figures: Shown) -> AnyView {
    let dwell = of(figures, Measure::Dwell);
    let plot = |predicted: bool, title, y_title| {
        let shown = move || {
            let all = lines(&dwell.read(), |place| 10.0 * place as f32 + 5.0).into_iter();
            let own = all.filter(|line| {
                line.dashed == predicted && line.points.iter().any(|point| point.1 > 0.0)
            });
            own.map(|line| Line {
                name: line.name.replace(", predicted", ""),
                band: Vec::new(),
                ..line
            })
            .collect()
        };
        figure(
            Measure::Dwell,
            title,
            chart("Time through the task, %", y_title, Signal::derive(shown)),
        )
    };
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
        let shown = move |replay: Replay| {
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
                .and_then(|replay| untrack(|| shown(replay)))
                .into_any()
        })
    };
    view! {
        <div class="columns">
            {plot(false, "Dwell by group (Xu et al., Figure 7)", "Tasks with the focus there, %")}
            {plot(true, "Predicted attention by group", "Share of attention, %")}
            {figure(
                Measure::Correlation,
                "Correlation and lag (Xu et al., Table 1)",
                coupling(figures),
            )} {figure(Measure::Realism, "How realistic the editors were", realism(figures))}
        </div>
        {panel("Gaze, mouse and caret over time (Xu et al., Figure 6)", changing(over_time))}
    }
    .into_any()
}

pub(super) fn view(study: Study) -> AnyView {
    let rehearsal = RwSignal::new(false);
    let path = move || study.path(&format!("/figures?rehearsal={}", rehearsal.get()));
    let Watched {
        value: figures,
        fault,
    } = study.studio.client.watch::<Figures>(path, Some(|_| false));
    // One kind of session's figures must never stand under the other's name, however long the
    // answer takes.
    let choose = move |index| {
        figures.set(None);
        rehearsal.set(index == 1);
    };
    let has_data = Memo::new(move |_| figures.read().as_ref().map(|it| it.people > 0));
    let notes = Memo::new(move |_| {
        figures
            .read()
            .as_ref()
            .map(|it| (it.unread, it.caution.clone()))
    });
    let count = move || {
        let people = figures
            .read()
            .as_ref()
            .map(|it| it.people)
            .filter(|&people| people > 0)?;
        let who = if rehearsal.get() {
            format!(
                "{}, not participants' data",
                counted(
                    people,
                    "pilot or simulated session",
                    "pilots and simulated sessions"
                )
            )
        } else {
            counted(people, "participant", "participants")
        };
        let lapses = figures
            .read()
            .as_ref()
            .map(|it| it.lapses)
            .filter(|&lapses| lapses > 0);
        let lapses = lapses.map(|count| {
            format!(
                " Left out: {} ({LAPSE_RULE}).",
                counted(count, "lapse", "lapses")
            )
        });
        Some(help(format!(
            "Means over {who}. Bands and ± are 95% intervals.{}",
            lapses.unwrap_or_default()
        )))
    };
    let body = move || match has_data.get() {
        None => fault.read().is_none().then(waiting).into_any(),
        Some(false) => panel(
            "Nothing to draw yet",
            help("The figures appear with the first finished trial or task."),
        ),
        Some(true) => untrack(|| {
            if study.kind() == Kind::Menu {
                of_menus(figures)
            } else {
                of_editing(study, figures)
            }
        }),
    };
    let whose = [
        ("participants", "Participants"),
        ("rehearsal", "Pilots and simulated"),
    ]
    .map(|(name, label)| (name.into(), label.into()))
    .into();
    view! {
        <div class="heading">
            {segmented(
                "Data",
                whose,
                Signal::derive(move || rehearsal.get().into()),
                Rc::new(choose),
            )} <div data-people>{count}</div>
        </div>
        {connection(fault)}
        {changing(move || {
            notes
                .get()
                .map(|(unread, text)| (overview::unread(unread), text.map(caution)))
                .into_any()
        })}
        {changing(body)}
    }
    .into_any()
}
