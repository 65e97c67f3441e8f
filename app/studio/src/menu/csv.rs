//! The times as the rows of a CSV file.

use tapsight_data::model::Model;

use super::page::{BLOCKS, Page};

/// The header, and a row for each item that can be chosen.
pub(super) fn rows(page: Page) -> Vec<Vec<String>> {
    let header = "design position label uses organisation input first_ms first_low_ms \
                  first_high_ms practised_ms practised_low_ms practised_high_ms expected_menu_ms \
                  in_evidence";
    let mut rows = vec![header.split(' ').map(String::from).collect()];
    let card = page.studio.models.card(Model::Menu);
    let with_interval = |time_ms: f32| {
        [
            Some(1.0),
            page.band().map(|band| band[0]),
            page.band().map(|band| band[1]),
        ]
        .map(|factor| factor.map_or(String::new(), |factor| format!("{:.0}", factor * time_ms)))
    };
    for (side, forecast) in page.forecasts() {
        let menu = &forecast.menu;
        let in_evidence = card
            .as_ref()
            .is_some_and(|card| card.caution(forecast.kinds.clone()).is_none());
        for (position, (&leaf, times_ms)) in
            (1..).zip(forecast.leaves.iter().zip(&forecast.times_ms))
        {
            let item_cells = [
                side.to_string(),
                format!("{position}"),
                menu.name(leaf),
                menu.items[leaf].uses.to_string(),
                menu.level(menu.parent_of(leaf))
                    .menu
                    .organisation
                    .to_string(),
                forecast.input.to_string(),
            ];
            let menu_cells = [
                format!("{:.0}", forecast.usage_ms),
                u8::from(in_evidence).to_string(),
            ];
            rows.push(
                [
                    &item_cells[..],
                    &with_interval(times_ms[0]),
                    &with_interval(times_ms[BLOCKS - 1]),
                    &menu_cells,
                ]
                .concat(),
            );
        }
    }
    rows
}
