//! The expected time under the given usage, and what a comparison shows.

use leptos::prelude::*;
use tapsight_data::menu::USAGE_SELECTIONS;
use tapsight_data::model::Model;
use tapsight_project::Side;
use tapsight_project::menu::verdict;
use tapsight_stimuli::changing;
use tapsight_synthesis::person::assumptions;

use super::page::{BLOCKS, Forecast, Page};
use crate::ui::controls::{button, help};
use crate::ui::seconds;

/// The mean time of all items in one block.
pub(super) fn mean_ms(forecast: &Forecast, block: usize) -> f32 {
    forecast
        .times_ms
        .iter()
        .map(|times_ms| times_ms[block])
        .sum::<f32>()
        / forecast.times_ms.len() as f32
}

/// Says what the times rest on.
pub(super) fn grounds(page: Page) -> AnyView {
    let blind_spot = Memo::new(move |_| {
        page.forecasts()
            .iter()
            .find_map(|(_, forecast)| forecast.blind_spot.clone())
    });
    view! { <div data-grounds>{move || blind_spot.get().map(help)} {help(assumptions())}</div> }
        .into_any()
}

pub(super) fn tiles(page: Page) -> AnyView {
    let tile = move |title: &'static str, note: String, time_of: fn(&Forecast) -> f32| {
        let figure = move |&side: &Side| {
            let time_ms =
                Memo::new(move |_| page.outcome(side).forecast.read().as_deref().map(time_of));
            let interval = move || {
                time_ms
                    .get()
                    .zip(page.band())
                    .map(|(time_ms, [low, high])| {
                        format!("{:.2}–{}", time_ms * low / 1000.0, seconds(time_ms * high))
                    })
            };
            view! {
                <p>
                    {page
                        .designs
                        .are_two
                        .get()
                        .then(|| {
                            view! { <span class=format!("letter of-{side}")>{side.name()}</span> }
                        })}
                    <strong data-figure=move || {
                        time_ms.get()
                    }>{move || time_ms.get().map_or("–".into(), seconds)}</strong>
                    <small>{interval}</small>
                </p>
            }
        };
        view! {
            <section class="panel tile">
                <h2>{title}</h2>
                {changing(move || {
                    page.designs.sides().iter().map(figure).collect_view().into_any()
                })}
                <small>{note}</small>
            </section>
        }
    };
    let work = page.studio.work;
    let uses_differ = Memo::new(move |_| work.with(|project| project.menus.uses_differ()));
    let comparison = move || {
        if uses_differ.get() {
            let share = |side: Side| {
                button("share-uses", format!("Use the counts of {side}"))
                    .does(move || work.edit(|project| project.menus.share_uses(side)))
            };
            let text = "The designs have different counts for the same labels, so their times \
                        cannot be compared. ";
            return Some(
                view! {
                    <p class="finding" data-verdict>
                        {text}
                        {share(Side::A)}
                        " "
                        {share(Side::B)}
                    </p>
                }
                .into_any(),
            );
        }
        let [a, b] = <[_; 2]>::try_from(page.forecasts())
            .ok()?
            .map(|(_, forecast)| forecast.usage_ms);
        let text = verdict(
            [a, b],
            &*page.studio.models.card(Model::Menu)?,
            page.caution().is_none(),
        );
        Some(
            view! {
                <p class="finding" data-verdict>
                    {text}
                </p>
            }
            .into_any(),
        )
    };
    view! {
        <div class="tiles">
            {tile(
                "With your usage",
                format!("Mean of a newcomer's first {USAGE_SELECTIONS} selections"),
                |forecast| forecast.usage_ms,
            )}
            {tile(
                "For a novice",
                "Mean of all items at their first use".into(),
                |forecast| mean_ms(forecast, 0),
            )}
            {tile(
                "After practice",
                format!("Mean of all items at their {BLOCKS}th use"),
                |forecast| mean_ms(forecast, BLOCKS - 1),
            )}
        </div>
        {comparison}
    }
    .into_any()
}
