//! Tells from its shape and colours what a connected part of a screenshot is. The thresholds are our
//! own, and were set by eye. Sizes are in the raster's pixels, each about 1.33 CSS pixels.

use std::ops::RangeInclusive;

use tapsight_data::picture::element::ElementKind;

use super::components::{Bounds, Mask};
use super::raster::{Colour, Raster};

/// Two colours differ if any of their red, green and blue differs by more than this.
const EDGE_CONTRAST: u8 = 9;
/// The same, when deciding whether a pixel has its background's colour.
const FILL_CONTRAST: u8 = 14;
/// The same for the label of a control, and for text that lies on a picture.
const LABEL_CONTRAST: u8 = 42;
const CAPTION_CONTRAST: u8 = 90;
/// In a grey, the red, green and blue lie within this of each other.
const GREY_SPREAD: u8 = 30;
pub const LETTER_HEIGHTS: RangeInclusive<usize> = 4..=72;
const CONTROL_HEIGHTS: RangeInclusive<usize> = 16..=56;
/// The width of a control divided by its height.
const CONTROL_SHAPES: RangeInclusive<f32> = 1.5..=20.0;
const SMALLEST_PICTURE_SIDE: usize = 30;
/// The colours in a box are judged from a grid with this many samples a side.
const SAMPLES: usize = 20;

#[inline(always)]
fn contrast(a: Colour, b: Colour) -> u8 {
    a[0].abs_diff(b[0])
        .max(a[1].abs_diff(b[1]))
        .max(a[2].abs_diff(b[2]))
}

/// Marks each pixel that differs from the one to its right or the one below it.
pub fn edges(raster: &Raster) -> Mask {
    let width = raster.size.width;
    let mut mask = Mask::empty(raster.size);
    let rows = raster.pixels.chunks(width);
    let with_next = rows.clone().zip(rows.skip(1));
    for (marks, (row, next_row)) in mask.pixels.chunks_mut(width).zip(with_next) {
        for x in 0..width - 1 {
            let pixel = row[x];
            marks[x] =
                contrast(pixel, row[x + 1]).max(contrast(pixel, next_row[x])) > EDGE_CONTRAST;
        }
    }
    mask
}

/// The x and y of evenly spread pixels within a box.
fn samples(bounds: Bounds) -> impl Iterator<Item = (usize, usize)> {
    (0..SAMPLES * SAMPLES).map(move |index| {
        let x = bounds.left + (2 * (index % SAMPLES) + 1) * bounds.width() / (2 * SAMPLES);
        let y = bounds.top + (2 * (index / SAMPLES) + 1) * bounds.height() / (2 * SAMPLES);
        (x, y)
    })
}

/// The colours within a box.
struct Fill {
    commonest: Colour,
    /// The share of the box that has that colour.
    share: f32,
}

impl Fill {
    fn of(samples: &[Colour]) -> Self {
        let like = |colour: Colour| {
            let alike = samples
                .iter()
                .filter(|&&other| contrast(colour, other) <= FILL_CONTRAST);
            alike.count()
        };
        let candidates = samples.iter().step_by(samples.len().div_ceil(13));
        let counted = candidates.map(|&colour| (like(colour), colour));
        let (count, commonest) = counted.max().unwrap_or_default();
        Self {
            commonest,
            share: count as f32 / samples.len() as f32,
        }
    }

    fn inside(raster: &Raster, bounds: Bounds) -> Self {
        Self::of(&Vec::from_iter(
            samples(bounds).map(|(x, y)| raster.at(x, y)),
        ))
    }

    /// The colours just above and below a box.
    fn around(raster: &Raster, bounds: Bounds) -> Self {
        let outer = bounds.grown(0, 2, raster.size);
        let columns = (0..SAMPLES).map(|index| outer.left + index * outer.width() / SAMPLES);
        let samples = columns.flat_map(|x| [outer.top, outer.bottom - 1].map(|y| raster.at(x, y)));
        Self::of(&Vec::from_iter(samples))
    }
}

/// The share of `total` that `count` is.
fn share(count: usize, total: usize) -> f32 {
    count as f32 / total as f32
}

/// Whether unbroken edges run along the top and the bottom of a part, corners aside.
fn is_rectangle(edges: &Mask, bounds: Bounds) -> bool {
    let middle = bounds.shrunk(bounds.height().min(bounds.width()) / 3, 0);
    let is_lined = |rows: [usize; 3]| {
        let columns = middle.left..middle.right;
        let lined = columns.filter(|&x| rows.iter().any(|&y| edges.has(x, y)));
        share(lined.count(), middle.width()) >= 0.95
    };
    is_lined([0, 1, 2].map(|inset| bounds.top + inset))
        && is_lined([1, 2, 3].map(|inset| bounds.bottom - inset))
}

/// Whether a rectangle is a button or a field: about one line high, and of one colour.
fn is_control(raster: &Raster, bounds: Bounds, fill: &Fill) -> bool {
    let shape = share(bounds.width(), bounds.height());
    let spans_the_page = bounds.width() + 4 >= raster.size.width;
    if !CONTROL_HEIGHTS.contains(&bounds.height())
        || !CONTROL_SHAPES.contains(&shape)
        || spans_the_page
    {
        return false;
    }
    // A button may be shaded from top to bottom, and is then of one colour only within a row.
    let above_label = Bounds {
        top: bounds.top + 4,
        bottom: bounds.top + 5,
        ..bounds.shrunk(bounds.height() / 2, 0)
    };
    let is_shaded = shape > 2.0 && Fill::inside(raster, above_label).share > 0.95;
    fill.share > 0.5 || is_shaded
}

/// Tells a field from a button. A button's label is centred, and a field is wide and grey, and has
/// any text at one end.
fn kind_of_control(raster: &Raster, bounds: Bounds, fill: &Fill) -> ElementKind {
    let inner = bounds.shrunk(bounds.height() / 3, bounds.height() / 4);
    let has_ink = |&x: &usize| {
        let mut rows = inner.top..inner.bottom;
        rows.any(|y| contrast(raster.at(x, y), fill.commonest) > LABEL_CONTRAST)
    };
    let inked = Vec::from_iter((inner.left..inner.right).filter(has_ink));
    let centre = (inner.left + inner.right) / 2;
    let is_near_centre = |x: &usize| share(x.abs_diff(centre), inner.width()) < 0.125;
    let is_centred = inked.get(inked.len() / 2).is_some_and(is_near_centre);
    let [red, green, blue] = fill.commonest;
    let is_grey = red.max(green).max(blue) - red.min(green).min(blue) < GREY_SPREAD;
    let is_wide = share(bounds.width(), bounds.height()) >= 4.0;
    if is_wide && is_grey && !is_centred {
        ElementKind::Field
    } else {
        ElementKind::Button
    }
}

/// Classifies a part that is a picture, a button or a field. Anything else, such as a word or the
/// frame around a section, gives `None`.
pub fn classify(raster: &Raster, edges: &Mask, bounds: Bounds) -> Option<ElementKind> {
    let shorter_side = bounds.width().min(bounds.height());
    if shorter_side < *CONTROL_HEIGHTS.start() {
        return None;
    }
    let fill = Fill::inside(raster, bounds.shrunk(3, 3));
    let is_rectangle = is_rectangle(edges, bounds);
    if is_rectangle && is_control(raster, bounds, &fill) {
        return Some(kind_of_control(raster, bounds, &fill));
    }
    // Letters that touch also make a part, so the more it is shaped like text, the more varied its
    // colours must be.
    let most_of_one_colour = match (is_rectangle, bounds.height() > *LETTER_HEIGHTS.end()) {
        (true, _) => 0.5,
        (false, true) => 0.6,
        (false, false) => 0.25,
    };
    let is_backdrop = share(bounds.width(), raster.size.width) > 0.9
        && share(bounds.height(), raster.size.height) > 0.9;
    let is_picture =
        shorter_side >= SMALLEST_PICTURE_SIDE && fill.share < most_of_one_colour && !is_backdrop;
    is_picture.then_some(ElementKind::Picture)
}

/// Whether a part on a picture is text or a control, rather than a detail of the picture. It must be
/// plain around the part, and the part must contrast sharply with that.
pub fn stands_out(raster: &Raster, part: Bounds) -> bool {
    if part.height() < 8 {
        return false;
    }
    let around = Fill::around(raster, part);
    let middle = (part.top + part.bottom) / 2;
    let is_ink = |x: usize| contrast(raster.at(x, middle), around.commonest) > CAPTION_CONTRAST;
    around.share > 0.9 && (part.left..part.right).any(is_ink)
}

/// Whether a part that is no picture or control consists of letters, and is no frame or rule.
pub fn is_writing(edges: &Mask, part: Bounds) -> bool {
    if part.height() > 12 * part.width() || part.width() > 40 * part.height() {
        return false;
    }
    if part.height() < *CONTROL_HEIGHTS.start() {
        return true;
    }
    // Lines of text that touch are full of edges. A frame has few, and large letters have some.
    let least_share = if LETTER_HEIGHTS.contains(&part.height()) {
        0.15
    } else {
        0.35
    };
    let on_edges = samples(part).filter(|&(x, y)| edges.has(x, y)).count();
    let is_a_frame = part.width() > 3 * part.height() && is_rectangle(edges, part);
    on_edges as f32 > least_share * (SAMPLES * SAMPLES) as f32 && !is_a_frame
}
