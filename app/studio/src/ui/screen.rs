//! Shows a design's or a participant's screen, scaled to fit the page.

use leptos::html::Div;
use leptos::prelude::*;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_stimuli::dom;

/// A screen of `size` pixels, and the element in which it is shown.
#[derive(Clone, Copy)]
pub struct Frame {
    pub size: Signal<[f32; 2]>,
    element: NodeRef<Div>,
}

impl Frame {
    pub fn new(size: Signal<[f32; 2]>) -> Self {
        Self {
            size,
            element: NodeRef::new(),
        }
    }

    /// Draws the screen. `scaled` is laid out in the screen's own pixels, and scaled to fit.
    /// `above` lies on top at the page's normal size, and its parts are positioned with
    /// [`Self::at`].
    pub fn view(self, scaled: AnyView, above: AnyView) -> AnyView {
        let width = RwSignal::new(0.0);
        Effect::new(move || {
            self.element
                .get()
                .into_iter()
                .for_each(|element| super::watch_width(&element, width))
        });
        let size = move || self.size.get();
        view! {
            <div class="screen" style=move || Self::shape_style(size()) node_ref=self.element>
                <div
                    class="fitted"
                    style=move || {
                        format!(
                            "width: {}px; height: {}px; transform: scale({})",
                            size()[0],
                            size()[1],
                            if width.get() > 0.0 { width.get() / size()[0] } else { 1.0 },
                        )
                    }
                >
                    {scaled}
                </div>
                {above}
            </div>
        }
        .into_any()
    }

    /// The style from which the stylesheet works out how large to show a screen of this size.
    pub fn shape_style([width, height]: [f32; 2]) -> String {
        format!(
            "--shape: {}; --widest: {}px",
            width / height,
            width.max(420.0)
        )
    }

    /// The style that puts an element over `area`.
    pub fn at(self, area: ScreenBox) -> String {
        let [percent_per_x, percent_per_y] = self.size.get().map(|px| 100.0 / px);
        format!(
            "left: {}%; top: {}%; width: {}%; height: {}%",
            area.x * percent_per_x,
            area.y * percent_per_y,
            area.width * percent_per_x,
            area.height * percent_per_y
        )
    }

    /// A marker with the CSS class `class` at a point on the screen. It is hidden while `at` is
    /// `None`.
    pub fn marker(
        self,
        class: &'static str,
        title: &'static str,
        at: Signal<Option<Point>>,
    ) -> AnyView {
        let style = move || {
            at.get().map_or("display: none".into(), |at| {
                self.at(ScreenBox::around(at, 0.0, 0.0))
            })
        };
        view! { <span class=format!("marker {class}") data-marker=class title=title style=style></span> }.into_any()
    }

    /// Converts a point in the viewport to the screen's own pixels, clamped to the screen's edges.
    /// Returns `None` once the frame has been removed.
    pub fn place(self, at: Point) -> Option<Point> {
        let shown = dom::area(&*self.element.try_get_untracked()??);
        let [width, height] = self.size.try_get_untracked()?;
        let scale = width / shown.width;
        Some(Point {
            x: ((at.x - shown.x) * scale).clamp(0.0, width).round(),
            y: ((at.y - shown.y) * scale).clamp(0.0, height).round(),
        })
    }
}
