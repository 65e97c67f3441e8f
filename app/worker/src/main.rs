//! Runs the models off the studio's main thread.

mod models;

use gloo::events::EventListener;
use js_sys::{Array, Uint8Array};
use tapsight_protocol::{Message, decode, encode};
use wasm_bindgen::JsCast;
use web_sys::{DedicatedWorkerGlobalScope, MessageEvent};

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(message: &Message) {
    let bytes = Uint8Array::from(encode(message).as_slice());
    scope()
        .post_message_with_transfer(&bytes, &Array::of1(&bytes.buffer()))
        .ok();
}

fn main() {
    std::panic::set_hook(Box::new(|_| post(&Message::Crashed)));
    let mut models = models::Models::default();
    let receive = move |event: &web_sys::Event| {
        let reply = match decode(
            &Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec(),
        ) {
            Some(request) => models.answer(request).map_err(|error| error.to_string()),
            None => Err(
                "The studio and its worker are from different releases. Reload the page.".into(),
            ),
        };
        post(&Message::Reply(reply));
    };
    EventListener::new(&scope(), "message", receive).forget();
    post(&Message::Ready);
}
