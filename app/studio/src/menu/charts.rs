//! The learning curve and the memory chart (Li et al., Figures 5 and 6).

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use tapsight_data::menu::{Menu, Organisation};
use tapsight_data::sequence::Sway;
use tapsight_project::Side;
use tapsight_project::menu::MenuDesign;
use tapsight_protocol::{Answer, Request};

use super::page::{BLOCKS, Forecast, Page};
use super::summary::mean_ms;
use crate::ui::capitalised;
use crate::ui::chart::{Line, chart};
use crate::ui::controls::{help, panel};

/// The memory analysis is far more work than the times, so it waits for a pause in typing.
const MEMORY_DELAY_MS: u32 = 300;

pub(super) fn learning(page: Page) -> AnyView {
    let line = move |(side, forecast): (Side, std::sync::Arc<Forecast>)| {
        let name = if page.designs.are_two.get() {
            format!("Design {side}")
        } else {
            "Mean of all items".into()
        };
        let line = Line::counted(
            name,
            side as usize,
            (0..BLOCKS).map(|block| mean_ms(&forecast, block)),
        );
        let band = page
            .band()
            .into_iter()
            .flat_map(|band| {
                line.points
                    .iter()
                    .map(move |&(x, y)| (x, band.map(|factor| factor * y)))
            })
            .collect();
        Line { band, ..line }
    };
    let lines = Memo::new(move |_| page.forecasts().into_iter().map(line).collect());
    panel(
        "Learning curve",
        (
            chart("Block (every item once)", "Time, ms", lines.into()),
            help("The band is the 90% interval."),
        )
            .into_any(),
    )
}

/// A chart of how much each earlier selection of an item sways its time, with a line for each
/// organisation.
pub(super) fn memory(page: Page) -> AnyView {
    let settled = RwSignal::new(None);
    let sways = RwSignal::new(Vec::<Sway>::new());
    let delay = StoredValue::new_local(None);
    // The analysis depends on the labels alone, so no other change starts it again.
    let labels_only = |design: &MenuDesign| {
        Some(Menu::from_labels(
            design.menu().ok()?.level(None).menu.labels(),
            Organisation::Unordered,
        ))
    };
    let menu = Memo::new(move |_| page.designs.with_chosen(labels_only));
    Effect::new(move || {
        let menu = menu.get();
        delay.set_value(Some(Timeout::new(MEMORY_DELAY_MS, move || {
            settled.set(menu)
        })));
    });
    let ask = move || {
        Some((
            Request::Memory {
                menu: settled.get()?,
                input: page.input.get(),
            },
            (),
        ))
    };
    page.studio.models.follow(ask, move |reply, ()| {
        sways.set(if let Ok(Answer::Memory(measured)) = reply {
            measured
        } else {
            Vec::new()
        })
    });
    // The colours begin at 2, because 0 and 1 stand for designs A and B.
    let line = |of_organisation: &[Sway]| {
        let organisation = of_organisation[0].organisation;
        Line::counted(
            capitalised(organisation.name()),
            2 + organisation as usize,
            of_organisation.iter().map(|sway| sway.sway_ms),
        )
    };
    let lines = Signal::derive(move || {
        sways
            .read()
            .chunk_by(|a, b| a.organisation == b.organisation)
            .map(line)
            .collect()
    });
    panel(
        "Memory",
        (
            chart("Selections ago", "Sway, ms", lines),
            help("How much each earlier selection of an item sways its time now."),
        )
            .into_any(),
    )
}
