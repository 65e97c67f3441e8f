//! Another screen, shown smaller.

use leptos::html::Div;
use leptos::prelude::*;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_stimuli::dom;

/// A screen of `size`, and the element that stands for it.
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

    /// `scaled` is laid out in the screen's own pixels. `above` keeps the page's, and is placed by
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
            <div
                class="screen"
                style=move || {
                    format!(
                        "--shape: {}; --widest: {}px",
                        size()[0] / size()[1],
                        size()[0].max(420.0),
                    )
                }
                node_ref=self.element
            >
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

    /// The style that puts an element over `area`.
    pub fn at(self, area: ScreenBox) -> String {
        let [across, down] = self.size.get().map(|px| 100.0 / px);
        format!(
            "left: {}%; top: {}%; width: {}%; height: {}%",
            area.x * across,
            area.y * down,
            area.width * across,
            area.height * down
        )
    }

    /// A marker of some `class` that is hidden while it has no place.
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

    /// Where a point of the viewport lies on the screen, or on its edge. None once the frame has
    /// gone.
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
