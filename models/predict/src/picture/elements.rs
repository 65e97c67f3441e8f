//! Finds the text blocks, pictures, buttons and fields in a screenshot.
//!
//! The edges in the screenshot fall into connected parts. A large part with varied colours is a
//! picture, a rectangle about one line high is a button or a field, and small parts are letters,
//! which are joined into blocks.

use std::cmp::Reverse;

use tapsight_data::attention::Cells;
use tapsight_data::geometry::{PageBox, ScreenBox};
use tapsight_data::picture::element::{Element, ElementKind, MAX_ELEMENTS};
use tapsight_data::picture::viewing::Page;

use super::components::{Bounds, Mask};
use super::parts::{LETTER_HEIGHTS, classify, edges, is_writing, stands_out};
use super::raster::Raster;

/// Joins letters that are closer than a word's or a line's spacing. Each letter is widened until
/// it touches its neighbours, and then each line is made taller. Specks are dropped after both steps.
fn text_blocks(raster: &Raster, letters: &[Bounds]) -> Vec<Bounds> {
    const NARROWEST: usize = 14;
    let mut joined = Mask::empty(raster.size);
    for letter in letters {
        let height = letter.height().min(24);
        joined.fill(letter.grown(height / 3 + 1, 0, raster.size));
    }
    let mut lines = joined.components();
    lines.retain(|line| line.width() >= NARROWEST && line.height() >= 6);
    for line in &lines {
        joined.fill(line.grown(0, line.height().min(16) / 4 + 1, raster.size));
    }
    let mut blocks = joined.components();
    blocks.retain(|block| block.width() >= NARROWEST && block.height() >= 10);
    blocks.into_iter().map(|block| block.shrunk(2, 2)).collect()
}

fn find_in(raster: &Raster) -> Vec<(ElementKind, Bounds)> {
    let edges = edges(raster);
    let mut parts = edges.components();
    parts.retain(|part| part.height() >= *LETTER_HEIGHTS.start());
    // A part can only lie inside a larger one, so the largest are settled first.
    parts.sort_by_key(|part| Reverse(part.pixels()));
    let mut in_picture = Mask::empty(raster.size);
    let mut in_control = Mask::empty(raster.size);
    let mut found = Vec::new();
    let mut letters = Vec::new();
    for part in parts {
        let is_on_a_picture = in_picture.has_centre_of(part);
        let is_a_detail = is_on_a_picture && !stands_out(raster, part);
        if is_a_detail || in_control.has_centre_of(part) {
            continue;
        }
        match classify(raster, &edges, part) {
            Some(ElementKind::Picture) if is_on_a_picture => {}
            Some(kind) => {
                found.push((kind, part));
                match kind {
                    ElementKind::Picture => in_picture.fill(part),
                    _ => in_control.fill(part),
                }
            }
            None if is_writing(&edges, part) => letters.push(part),
            None => {}
        }
    }
    let blocks = text_blocks(raster, &letters).into_iter();
    found.extend(blocks.map(|block| (ElementKind::Text, block)));
    found
}

/// Finds the elements of `page`, from the top down. `glance` is the page's predicted attention.
pub fn find(raster: &Raster, page: Page, glance: &Cells) -> Vec<Element> {
    let mut found = find_in(raster);
    found.sort_by_key(|(_, bounds)| Reverse(bounds.pixels()));
    found.truncate(MAX_ELEMENTS);
    found.sort_by_key(|(_, bounds)| (bounds.top, bounds.left));
    let x = |pixel: usize| (pixel as f32 * page.screen.width / raster.size.width as f32).round();
    let y = |pixel: usize| (pixel as f32 * page.height / raster.size.height as f32).round();
    let element = |(kind, bounds): (ElementKind, Bounds)| {
        let area = ScreenBox::between(
            x(bounds.left),
            y(bounds.top),
            x(bounds.right),
            y(bounds.bottom),
        );
        let share_of_page = area.square_px().max(1.0) / page.whole().area().square_px();
        Element {
            kind,
            area: PageBox::from_screen(area, 0.0),
            draw: glance.sum_in(area) / share_of_page,
        }
    };
    found.into_iter().map(element).collect()
}
