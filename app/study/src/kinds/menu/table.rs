//! The menu study's exported table, with one row for each trial.

use tapsight_data::labels;
use tapsight_data::menu::Menu;

use super::trials::TrialRow;
use crate::session::columns::{Columns, ORDER, Row, STIMULUS};

#[derive(Clone, Copy)]
pub struct NamedMenu<'a> {
    pub name: &'a str,
    pub menu: &'a Menu,
}

impl<'a> NamedMenu<'a> {
    fn label(self, item: Option<usize>) -> &'a str {
        let item = item.and_then(|index| self.menu.items.get(index));
        item.map_or("", |item| &item.label)
    }
}

/// Returns the row of one trial on a menu, or the header if `source` is None.
pub fn row(source: Option<(NamedMenu, &TrialRow)>) -> Row {
    let contact = |trial: &TrialRow| trial.selection?.contact;
    Columns::of(source)
        .with(
            "sequence",
            "The menu's place among those that the person used, from 1.",
            |(_, trial)| trial.planned.menu + 1,
        )
        .with(
            "trial",
            "The trial's number within its sequence, from 1.",
            |(_, trial)| trial.number,
        )
        .with(
            "block",
            "The block within the sequence, from 1.",
            |(_, trial)| trial.planned.block,
        )
        .with(
            "organisation",
            "unordered, alphabetical or semantic.",
            |(named, _)| named.menu.organisation,
        )
        .with("input", "touch or mouse.", |(_, trial)| trial.input)
        .with("menu_length", "The number of items.", |(named, _)| {
            named.menu.items.len()
        })
        .text(
            "items",
            r"The labels, top first, joined by |. A | or \ in a label has a \ before it.",
            |(named, _)| labels::join(named.menu.labels()),
        )
        .with(
            "target_position",
            "The target's place, from 1 at the top.",
            |(_, trial)| trial.planned.target + 1,
        )
        .maybe(
            "time_ms",
            "The selection time: up_ms minus shown_ms.",
            |(_, trial)| trial.time_ms(),
        )
        .with("correct", "1 if the target was selected.", |(_, trial)| {
            u8::from(trial.correct())
        })
        .with(
            "usable",
            "0 after an interruption, rotation, sleep, unclean touch, zoom or lapse in this trial.",
            |(_, trial)| u8::from(trial.usable()),
        )
        .with(
            "page_load",
            "The page load, from 1, on whose clock this row's times are.",
            |(_, trial)| trial.load,
        )
        .with("start_ms", "When the finger left Start.", |(_, trial)| {
            trial.start_ms
        })
        .maybe("shown_ms", "The menu's first frame.", |(_, trial)| {
            trial.shown_ms
        })
        .maybe(
            "down_ms",
            "When the finger landed on the chosen item.",
            |(_, trial)| Some(trial.selection?.down_ms),
        )
        .maybe(
            "up_ms",
            "When the finger left the chosen item.",
            |(_, trial)| Some(trial.selection?.up_ms),
        )
        .maybe(
            "selected_position",
            "The chosen item's place, from 1 at the top.",
            |(_, trial)| Some(trial.selection?.item.saturating_add(1)),
        )
        .maybe(
            "gap_ms",
            "From the end of the trial before to this one's Start; by the wall clock across page \
             loads.",
            |(_, trial)| trial.gap_ms,
        )
        .maybe(
            "touch_x",
            "Where the finger landed, in CSS px from the viewport's left.",
            |(_, trial)| Some(contact(trial)?.at.x),
        )
        .maybe(
            "touch_y",
            "Where the finger landed, in CSS px from the viewport's top.",
            |(_, trial)| Some(contact(trial)?.at.y),
        )
        .maybe(
            "touch_width",
            "The width of the touch in CSS px, as the browser reports it.",
            |(_, trial)| Some(contact(trial)?.width),
        )
        .maybe(
            "touch_height",
            "The height of the touch in CSS px, as the browser reports it.",
            |(_, trial)| Some(contact(trial)?.height),
        )
        .maybe(
            "start_x",
            "The centre of Start, in CSS px from the viewport's left.",
            |(_, trial)| Some(trial.start_area?.centre().x),
        )
        .maybe(
            "start_y",
            "The centre of Start, in CSS px from the viewport's top.",
            |(_, trial)| Some(trial.start_area?.centre().y),
        )
        .maybe("menu_x", "The menu's left edge in CSS px.", |(_, trial)| {
            Some(trial.first_item?.x)
        })
        .maybe("menu_y", "The menu's top edge in CSS px.", |(_, trial)| {
            Some(trial.first_item?.y)
        })
        .maybe("menu_width", "The menu's width in CSS px.", |(_, trial)| {
            Some(trial.first_item?.width)
        })
        .maybe(
            "row_height",
            "The height of an item in CSS px, as measured.",
            |(_, trial)| Some(trial.first_item?.height),
        )
        .text("menu", STIMULUS, |(named, _)| named.name)
        .with("order", ORDER, |(_, trial)| trial.planned.menu + 1)
        .text(
            "target_label",
            "The label that the person was asked to find.",
            |(named, trial)| named.label(Some(trial.planned.target)),
        )
        .text(
            "selected_label",
            "The label that the person chose.",
            |(named, trial)| named.label(trial.selection.map(|selection| selection.item)),
        )
        .into_row()
}
