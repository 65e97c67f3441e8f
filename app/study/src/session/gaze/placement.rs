//! Works out where a task's page lay on the display and how large it was, in order to convert
//! between the tracker's pixels and the page's.

use tapsight_data::geometry::Point;

use crate::session::viewport::{Display, Viewport};

/// Displays are scaled in steps of this. Any other pixel ratio comes from the browser's zoom.
const SCALE_STEP: f32 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Placement {
    pub display: Display,
    /// The position of the page's top left corner on the display. It is None if the log does not
    /// tell, and must then be found from the clicks in both logs.
    pub origin: Option<Point>,
    /// The size of one of the tracker's pixels, in the display's units.
    pub scale: f32,
}

fn is_near(a: f32, b: f32) -> bool {
    (a / b - 1.0).abs() < 0.01
}

/// Whether a display's own scaling could give this pixel ratio, without any zoom in the browser.
fn is_a_displays_scale(ratio: f32) -> bool {
    ratio > 0.99 && is_near(ratio, (ratio / SCALE_STEP).round() * SCALE_STEP)
}

impl Placement {
    /// `screen` is the display's size at the session's first page load, and `tracked` its size in
    /// the tracker's pixels.
    pub fn new(viewport: Viewport, screen: [f32; 2], tracked: Option<[f32; 2]>) -> Self {
        let (display, origin) = match viewport.display {
            Some(display) => (display, Some(viewport.origin)),
            None => inferred(viewport, screen, tracked),
        };
        let scale = tracked.map_or(display.zoom / viewport.pixel_ratio, |[width, _]| {
            display.size[0] / width
        });
        Self {
            display,
            origin,
            scale,
        }
    }

    /// Converts a position on the page to the tracker's pixels.
    pub fn to_tracker(self, at: Point) -> Point {
        let origin = self.origin.unwrap_or(Point { x: 0.0, y: 0.0 });
        let zoom = self.display.zoom;
        Point {
            x: (origin.x + at.x * zoom) / self.scale,
            y: (origin.y + at.y * zoom) / self.scale,
        }
    }

    /// The inverse of [`Self::to_tracker`].
    pub fn to_page(self, at: Point) -> Point {
        let corner = self.to_tracker(Point { x: 0.0, y: 0.0 });
        Point {
            x: (at.x - corner.x) * self.page_px(),
            y: (at.y - corner.y) * self.page_px(),
        }
    }

    /// The size of one of the tracker's pixels, in the page's pixels.
    pub fn page_px(self) -> f32 {
        self.scale / self.display.zoom
    }
}

/// Infers the display, and the page's position on it, for a viewport that was logged without its
/// display.
fn inferred(
    viewport: Viewport,
    size: [f32; 2],
    tracked: Option<[f32; 2]>,
) -> (Display, Option<Point>) {
    // First test whether the page, at some plausible zoom, filled the whole display.
    let filling_zoom = size[0] / viewport.width;
    let is_possible_zoom =
        is_near(filling_zoom, 1.0) || is_a_displays_scale(viewport.pixel_ratio / filling_zoom);
    if is_possible_zoom && is_near(filling_zoom, size[1] / viewport.height) {
        return (
            Display {
                size,
                zoom: filling_zoom,
            },
            Some(Point { x: 0.0, y: 0.0 }),
        );
    }
    let display_scale = tracked.map_or(viewport.pixel_ratio.round().max(1.0), |[width, _]| {
        width / size[0]
    });
    let zoom = if is_a_displays_scale(viewport.pixel_ratio) {
        1.0
    } else {
        viewport.pixel_ratio / display_scale
    };
    let centre = Point {
        x: viewport.origin.x + viewport.width / 2.0,
        y: viewport.origin.y + viewport.height / 2.0,
    };
    let is_on_main_display =
        (0.0..size[0]).contains(&centre.x) && (0.0..size[1]).contains(&centre.y);
    // The logged origin rests on an estimate of the window's frame, which is wrong under zoom.
    (
        Display { size, zoom },
        Some(viewport.origin).filter(|_| is_on_main_display && is_near(zoom, 1.0)),
    )
}
