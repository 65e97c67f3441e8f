//! The menu study's exported table, with one row for each selection from a level.

use tapsight_data::menu::Menu;
use tapsight_data::{group_cell, labels};

use super::selections::LevelSelection;
use crate::session::columns::{Columns, ORDER, Row, STIMULUS};

// The descriptions of the columns that the table of routes has too.
pub(super) const TIME: &str =
    "In trials, the selection time: up_ms minus shown_ms. In finds, the time of the whole task.";
pub(super) const USABLE: &str = "0 after an interruption, rotation, sleep, unclean touch, zoom or lapse in this trial. In trials, also 0 throughout a tree test.";

#[derive(Clone, Copy)]
pub struct NamedMenu<'a> {
    pub name: &'a str,
    pub menu: &'a Menu,
}

fn label(row: LevelSelection<'_>, place: Option<usize>) -> &str {
    place.map_or("", |place| &row.level.menu.items[place].label)
}

/// Returns the row of one selection, or the header if `source` is None.
pub fn row(source: Option<(NamedMenu, LevelSelection)>) -> Row {
    let contact = |row: LevelSelection| row.visit.choice?.contact;
    Columns::of(source)
        .with("sequence", "The menu's place among those that the person used, from 1.", |(_, row)| row.trial.planned.menu + 1)
        .with("trial", "The trial's number within its sequence, from 1.", |(_, row)| row.trial.number)
        .with("block", "The block within the sequence, from 1.", |(_, row)| row.trial.planned.block)
        .with("organisation", "unordered, alphabetical or semantic.", |(_, row)| row.level.menu.organisation)
        .with("input", "touch or mouse.", |(_, row)| row.trial.input)
        .with("menu_length", "The number of items in the level.", |(_, row)| row.level.menu.items.len())
        .text("items", r"The labels, top first, joined by |. A | or \ in a label has a \ before it.", |(_, row)| labels::join(row.level.menu.labels()))
        .with("target_position", "The target's place, from 1 at the top.", |(_, row)| row.target + 1)
        .maybe("time_ms", TIME, |(_, row)| row.visit.time_ms())
        .with("correct", "1 if the target was selected.", |(_, row)| u8::from(row.correct()))
        .with("usable", USABLE, |(_, row)| u8::from(row.usable()))
        .with("page_load", "The page load, from 1, on whose clock this row's times are.", |(_, row)| row.trial.load)
        .with("start_ms", "When the finger left Start, or the control that led to this level.", |(_, row)| row.visit.start_ms)
        .maybe("shown_ms", "The level's first frame.", |(_, row)| row.visit.shown_ms)
        .maybe("down_ms", "When the finger landed on the chosen item.", |(_, row)| Some(row.visit.choice?.down_ms))
        .maybe("up_ms", "When the finger left the chosen item.", |(_, row)| Some(row.visit.choice?.up_ms))
        .maybe("selected_position", "The chosen item's place, from 1 at the top.", |(_, row)| Some(row.chosen()? + 1))
        .maybe("gap_ms", "From the end of the trial before to this one's Start; by the wall clock across page loads.", |(_, row)| row.trial.gap_ms)
        .maybe("touch_x", "Where the finger landed, in CSS px from the viewport's left.", |(_, row)| Some(contact(row)?.at.x))
        .maybe("touch_y", "Where the finger landed, in CSS px from the viewport's top.", |(_, row)| Some(contact(row)?.at.y))
        .maybe("touch_width", "The width of the touch in CSS px, as the browser reports it.", |(_, row)| Some(contact(row)?.width))
        .maybe("touch_height", "The height of the touch in CSS px, as the browser reports it.", |(_, row)| Some(contact(row)?.height))
        .maybe("start_x", "The centre of Start, in CSS px from the viewport's left.", |(_, row)| Some(row.trial.start_area?.centre().x))
        .maybe("start_y", "The centre of Start, in CSS px from the viewport's top.", |(_, row)| Some(row.trial.start_area?.centre().y))
        .maybe("menu_x", "The menu's left edge in CSS px.", |(_, row)| Some(row.visit.first_item?.x))
        .maybe("menu_y", "The top edge of the first item in CSS px, before any scrolling.", |(_, row)| Some(row.visit.first_item?.y))
        .maybe("menu_width", "The menu's width in CSS px.", |(_, row)| Some(row.visit.first_item?.width))
        .maybe("row_height", "The height of an item in CSS px, as measured.", |(_, row)| Some(row.visit.first_item?.height))
        .text("menu", STIMULUS, |(named, _)| named.name)
        .with("order", ORDER, |(_, row)| row.trial.planned.menu + 1)
        .text("target_label", "The label that the person was asked to find, or that leads to it.", |(_, row)| label(row, Some(row.target)))
        .text("selected_label", "The label that the person chose.", |(_, row)| label(row, row.chosen()))
        .text("item_groups", "For each item, joined by |: its group's heading or - if a group begins with it. Empty without groups.", |(_, row)| group_cell::join_groups(&row.level.menu))
        .text("menu_level", "The path of the item that opens the level. Empty for the top level.", |(named, row)| row.level.parent.map_or(String::new(), |parent| named.menu.name(parent)))
        .with("level_visit", "The level's place among those that the person came to in this trial, from 1.", |(_, row)| row.number)
        .maybe("visible_rows", "How many rows showed at a time. Empty if all did.", |(_, row)| row.visit.visible_rows)
        .maybe("scrolled_px", "How far the level was scrolled in the end. Empty if it never was.", |(_, row)| row.visit.scrolled_px)
        .into_row()
}
