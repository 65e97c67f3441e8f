//! Finds the caret's place in pixels, without touching the text or the selection.

use leptos::prelude::document;
use tapsight_data::geometry::{Point, ScreenBox};
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Range};

use crate::dom::{self, style};

/// Which line the caret is taken to be on at a line wrap. There, one position in the text is both
/// the end of a line and the start of the next.
#[derive(Clone, Copy)]
pub enum LineAtWrap {
    NextLine,
    LineEnd,
    /// Whichever line is nearer to a click at this y position.
    Towards(f32),
}

/// Returns the caret's position in the viewport, halfway up its line. Returns None if no field has
/// the focus, or if the caret is scrolled out of sight.
pub fn position(root: &Element, line_at_wrap: LineAtWrap) -> Option<Point> {
    let field = document()
        .active_element()
        .filter(|field| field.has_attribute("data-field") && root.contains(Some(field)))?;
    let selection = document().get_selection().ok()??;
    let node = selection
        .focus_node()
        .filter(|node| field.contains(Some(node)))?;
    let offset = selection.focus_offset();
    let at = match node.dyn_ref::<Element>() {
        Some(element) => beside_child(element, offset).or_else(|| in_empty(element))?,
        None => {
            in_text(&node, offset, line_at_wrap).or_else(|| in_empty(&node.parent_element()?))?
        }
    };
    let visible = dom::area(&field);
    ScreenBox::between(
        visible.x - 1.0,
        visible.y,
        visible.right() + 1.0,
        visible.bottom(),
    )
    .contains(at)
    .then_some(at)
}

/// Returns the boxes on the screen that a range covers. `select` sets the range.
fn boxes(select: impl FnOnce(&Range) -> Result<(), wasm_bindgen::JsValue>) -> Vec<ScreenBox> {
    let rects = document()
        .create_range()
        .ok()
        .filter(|range| select(range).is_ok())
        .and_then(|range| range.get_client_rects());
    let all = rects
        .iter()
        .flat_map(|rects| (0..rects.length()).filter_map(|index| rects.get(index)));
    all.map(|rect| dom::screen_box(&rect))
        .filter(|area| area.height > 0.0)
        .collect()
}

/// Returns the middle of the edge of `area` at which its text starts or, if `start` is false, ends.
/// Which edge that is depends on the text direction of `within`.
fn side(area: ScreenBox, within: &Element, start: bool) -> Point {
    let left = start != (style(within, "direction") == "rtl");
    Point {
        x: if left { area.x } else { area.right() },
        y: area.centre().y,
    }
}

/// Finds a caret that lies in a text node.
fn in_text(node: &Node, offset: u32, line_at_wrap: LineAtWrap) -> Option<Point> {
    let span = |from, to| {
        boxes(|range| {
            range
                .set_start(node, from)
                .and_then(|()| range.set_end(node, to))
        })
    };
    let parent = node.parent_element()?;
    let exact = span(offset, offset).first().map(|area| area.centre());
    let before = offset.checked_sub(1).and_then(|from| {
        span(from, offset)
            .into_iter()
            .rfind(|area| area.width > 0.0)
    });
    let after = span(offset, offset + 1).pop();
    let line_end = before.map(|area| side(area, &parent, false));
    let next_line = after.map(|area| side(area, &parent, true));
    match (line_end, next_line) {
        (Some(end), Some(next)) if after.is_some_and(|after| after.y > end.y) => {
            Some(match line_at_wrap {
                LineAtWrap::LineEnd => end,
                LineAtWrap::Towards(y) if (y - end.y).abs() < (y - next.y).abs() => end,
                _ => next,
            })
        }
        _ => exact.or(next_line).or(line_end),
    }
}

/// Finds a caret that lies between an element's children, just before child number `offset`.
fn beside_child(element: &Element, offset: u32) -> Option<Point> {
    let of_child = |index| {
        let child = element.child_nodes().get(index)?;
        match child
            .dyn_ref::<Element>()
            .filter(|child| child.has_child_nodes())
        {
            Some(_) => Some(boxes(|range| range.select_node_contents(&child))),
            None => Some(boxes(|range| range.select_node(&child))),
        }
    };
    let after = of_child(offset).and_then(|boxes| Some(side(*boxes.first()?, element, true)));
    after.or_else(|| {
        Some(side(
            *of_child(offset.checked_sub(1)?)?.last()?,
            element,
            false,
        ))
    })
}

/// Finds the caret in a block that has no content to measure, by placing it on the first line.
fn in_empty(element: &Element) -> Option<Point> {
    let area = Some(dom::area(element)).filter(|area| !area.is_empty())?;
    let scale = area.width
        / element
            .dyn_ref::<web_sys::HtmlElement>()?
            .offset_width()
            .max(1) as f32;
    let px = |property| {
        scale
            * style(element, property)
                .trim_end_matches("px")
                .parse::<f32>()
                .unwrap_or(0.0)
    };
    let top = area.y + px("padding-top");
    let line = ScreenBox::between(
        area.x + px("padding-left"),
        top,
        area.right() - px("padding-right"),
        top + px("line-height"),
    );
    Some(match style(element, "text-align").as_str() {
        "center" => line.centre(),
        "right" => Point {
            x: line.right(),
            y: line.centre().y,
        },
        _ => side(line, element, true),
    })
}
