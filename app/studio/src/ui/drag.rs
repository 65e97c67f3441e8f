//! Dragging, by mouse, pen or finger.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use leptos::prelude::window;
use tapsight_data::geometry::Point;
use wasm_bindgen::JsCast;
use web_sys::{KeyboardEvent, PointerEvent};

/// A press that moves no further than this is a click, and not a drag.
const SLOP_PX: f32 = 4.0;

/// One step of a drag. Positions are relative to the viewport.
#[derive(Clone, Copy)]
pub enum Drag {
    To(Point),
    Dropped(Point),
    /// Escape was pressed, the browser cancelled the pointer, or the press was only a click.
    Cancelled,
}

pub fn position(event: &web_sys::MouseEvent) -> Point {
    Point {
        x: event.client_x() as f32,
        y: event.client_y() as f32,
    }
}

/// Follows the pointer from `press` until it is released, and calls `on_drag` at each step. That
/// may happen after the calling component has been removed.
pub fn follow(press: &PointerEvent, on_drag: impl FnMut(Drag) + 'static) {
    follow_erased(press, Box::new(on_drag));
}

fn follow_erased(press: &PointerEvent, mut on_drag: Box<dyn FnMut(Drag)>) {
    if press.button() != 0 {
        return;
    }
    let listeners = Rc::new(RefCell::new(Vec::new()));
    let start = position(press);
    let mut moved = false;
    let own_listeners = listeners.clone();
    let handle = move |event: &web_sys::Event| {
        let at = || position(event.unchecked_ref());
        let end = match event.type_().as_str() {
            "pointermove" => {
                moved |= (at().x - start.x).hypot(at().y - start.y) > SLOP_PX;
                if moved {
                    on_drag(Drag::To(at()));
                }
                return;
            }
            "keydown" if event.unchecked_ref::<KeyboardEvent>().key() != "Escape" => return,
            "pointerup" if moved => Drag::Dropped(at()),
            _ => Drag::Cancelled,
        };
        on_drag(end);
        // One of the listeners is running this code, so they are dropped later.
        let ended: Vec<EventListener> = own_listeners.take();
        wasm_bindgen_futures::spawn_local(async move { drop(ended) });
    };
    let handle = Rc::new(RefCell::new(handle));
    for kind in ["pointermove", "pointerup", "pointercancel", "keydown"] {
        let handle = handle.clone();
        listeners
            .borrow_mut()
            .push(EventListener::new(&window(), kind, move |event| {
                handle.borrow_mut()(event)
            }));
    }
}

/// The direction of an arrow key as `[x, y]`, or `None` for any other key. An arrow key is also
/// kept from scrolling the page.
pub fn arrow(event: &KeyboardEvent) -> Option<[i8; 2]> {
    let arrows = [
        ("ArrowLeft", [-1, 0]),
        ("ArrowRight", [1, 0]),
        ("ArrowUp", [0, -1]),
        ("ArrowDown", [0, 1]),
    ];
    arrows
        .into_iter()
        .find(|(key, _)| *key == event.key())
        .map(|(_, direction)| direction)
        .inspect(|_| event.prevent_default())
}
