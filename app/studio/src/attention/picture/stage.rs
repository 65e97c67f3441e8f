//! Shows a picture under its prediction. A long page scrolls in a window of about one screen.

use leptos::html::Div;
use leptos::prelude::*;
use tapsight_data::attention::Mode;
use tapsight_data::geometry::{Point, ScreenBox};
use tapsight_project::Side;
use tapsight_project::screen::ScreenDesign;
use tapsight_stimuli::changing;
use tapsight_study::kinds::editing::event::EditingEvent;

use super::{areas, glance, surface};
use crate::attention::live::Live;
use crate::attention::page::Page;
use crate::ui::screen::Frame;

/// The window on a long page is this many screens high, so that the fold shows without scrolling.
const WINDOW_SCREENS: f32 = 1.1;

/// The size of the part of a design's picture that is seen at once, in CSS pixels.
fn window_size(design: &ScreenDesign) -> [f32; 2] {
    let [width, height] = design.size();
    let screen_px = design
        .shown_picture()
        .map_or(height, |picture| picture.page().screen.height);
    [width, height.min((WINDOW_SCREENS * screen_px).round())]
}

/// The numbers on the places that are likeliest to be looked at.
fn first_looks(page: Page, side: Side, frame: Frame) -> AnyView {
    let outcome = page.outcome(side);
    let number = move |(number, &at): (u32, &Point)| {
        view! {
            <span
                class="first-look"
                data-first-look=number
                style=frame.at(ScreenBox::around(at, 0.0, 0.0))
            >
                <b>{number}</b>
            </span>
        }
    };
    changing(move || {
        let are_shown = page.numbers_first_looks.get() && page.mode.get() == Mode::Layout;
        let glance = outcome
            .glance
            .get()
            .filter(|_| are_shown && outcome.has_image.get());
        glance
            .map(|glance| (1..).zip(&glance.first_looks).map(number).collect_view())
            .into_any()
    })
}

fn fold(page: Page, side: Side, frame: Frame) -> AnyView {
    let fold = page.designs.part(side, |design| {
        let page = design.shown_picture()?.page();
        page.is_long().then_some(page.screen.area())
    });
    changing(move || {
        let line = |screen| {
            view! {
                <div class="fold" data-fold style=frame.at(screen)>
                    <span>"The fold"</span>
                </div>
            }
        };
        fold.get().map(line).into_any()
    })
}

pub fn view(page: Page, side: Side, live: Live) -> AnyView {
    let designs = page.designs;
    let frame = Frame::new(designs.part(side, ScreenDesign::size).into());
    let window = designs.part(side, window_size);
    let is_long = move || window.get()[1] < frame.size.get()[1];
    let address = glance::follow(page, side);
    let element = NodeRef::<Div>::new();
    // How many of the page's pixels the picture takes for each of its own.
    let scale = move |element: &web_sys::Element| {
        element.client_width().max(1) as f32 / frame.size.get_untracked()[0]
    };
    let scroll_px = move || {
        let element = element.get_untracked();
        element.map_or(0.0, |element| {
            (element.scroll_top() as f32 / scale(&element)).round()
        })
    };
    let log = live.log();
    let on_scroll = move |event: web_sys::Event| {
        let top_px = scroll_px();
        live.task.write_value().set_scroll(top_px);
        log.caused_by(
            &event,
            EditingEvent::Scroll {
                group: None,
                top_px,
            },
        );
    };
    // Over time, the window goes where the task was at that moment.
    Effect::new(move || {
        let map = page
            .outcome(side)
            .shown()
            .filter(|map| map.mode == Mode::Offline);
        if let Some((map, element)) = map.zip(element.get()) {
            element.set_scroll_top((map.top_px * scale(&element)) as i32);
        }
    });

    let surface = surface::view(page, side, log, move |arrangement| {
        live.begin(format!("{arrangement} {:?}", window.get()), window.get());
        live.task.write_value().set_scroll(scroll_px());
    });
    let image = move || {
        address.get().map(|address| {
            view! { <img class="screenshot" alt="Your screenshot" draggable="false" src=address /> }
        })
    };
    let scaled = view! {
        {image}
        <div class="surface" inert=move || page.mode.get() != Mode::Online>
            {surface}
        </div>
    };
    let above = (
        page.prediction_layers(side, frame),
        fold(page, side, frame),
        areas::overlay(page, side, frame),
        first_looks(page, side, frame),
    );
    view! {
        <div
            class="window"
            class:long=is_long
            role="group"
            aria-label="Your screenshot"
            tabindex=move || is_long().then_some("0")
            style=move || Frame::shape_style(window.get())
            on:scroll=on_scroll
            node_ref=element
        >
            {frame.view(scaled.into_any(), above.into_any())}
        </div>
    }
    .into_any()
}
