//! Lets the designer use a screenshot as if it worked: point at it, and type in its fields.

use leptos::html::Div;
use leptos::prelude::*;
use tapsight_data::geometry::ScreenBox;
use tapsight_data::group::GroupBox;
use tapsight_data::picture::element::ElementKind;
use tapsight_project::Side;
use tapsight_project::screen::ScreenDesign;
use tapsight_stimuli::dom::placed;
use tapsight_stimuli::recorder::{self, Pixels, RecorderSettings};
use tapsight_stimuli::{EventSink, changing};

use crate::attention::page::Page;

fn field(name: String) -> AnyView {
    view! {
        <div
            contenteditable="true"
            role="textbox"
            aria-multiline="true"
            aria-label="A field in your design"
            spellcheck="false"
            data-field=name
        ></div>
    }
    .into_any()
}

/// An element for each of the `boxes` that the model is given, and for each of the `found` fields.
fn parts(size: [f32; 2], boxes: Vec<GroupBox>, found: Vec<ScreenBox>, log: EventSink) -> AnyView {
    let root = NodeRef::<Div>::new();
    root.on_load(move |root| {
        let settings = RecorderSettings {
            log,
            pixels: Pixels::Own,
            size: size.into(),
            keep_text: false,
        };
        recorder::start(&root, settings, || {});
    });
    let found_field = |(index, area): (usize, ScreenBox)| {
        view! {
            <div class="part found" style=placed(area)>
                {field(format!("found-{index}"))}
            </div>
        }
    };
    let part = |(index, GroupBox { group, area }): (usize, GroupBox)| {
        view! {
            <div class="part" data-group=group.name() data-region=index style=placed(area)>
                {group.takes_text().then(|| field(index.to_string()))}
            </div>
        }
    };
    view! {
        <div class="parts" node_ref=root>
            {found.into_iter().enumerate().map(found_field).collect_view()}
            {boxes.into_iter().enumerate().map(part).collect_view()}
        </div>
    }
    .into_any()
}

/// `begin` is called whenever the surface is made, with a text that identifies its arrangement.
pub(super) fn view(
    page: Page,
    side: Side,
    log: EventSink,
    begin: impl Fn(String) + Send + Sync + 'static,
) -> AnyView {
    let designs = page.designs;
    let boxes = designs.part(side, ScreenDesign::boxes);
    let size = designs.part(side, ScreenDesign::size);
    // The end of the address is enough to tell one image from another.
    let image = designs.part(side, |design| {
        let image = design.shown_picture().map_or("", |picture| &picture.image);
        String::from_iter(image.chars().rev().take(60))
    });
    let found_fields = Memo::new(move |_| {
        let glance = page.outcome(side).glance.get();
        let elements = glance.iter().flat_map(|glance| &glance.elements);
        let fields = elements.filter(|element| element.kind == ElementKind::Field);
        Vec::from_iter(fields.map(|element| element.area.on_screen(0.0)))
    });
    changing(move || {
        let boxes = boxes.get();
        let size = size.get();
        let found = found_fields.get();
        let places = serde_json::to_string(&boxes).unwrap_or_default();
        begin(format!("{} {places}", image.read()));
        untrack(|| parts(size, boxes, found, log))
    })
}
