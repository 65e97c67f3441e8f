//! Runs the models off the studio's main thread.

mod models;
mod picture;

use futures_util::StreamExt;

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
    // Decoding a picture has to wait for the browser, so a queue keeps the answers in order.
    let (queue, mut requests) = futures_channel::mpsc::unbounded();
    let receive = move |event: &web_sys::Event| {
        let bytes = Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec();
        queue.unbounded_send(decode(&bytes)).ok();
    };
    wasm_bindgen_futures::spawn_local(async move {
        let mut models = models::Models::default();
        while let Some(request) = requests.next().await {
            let reply = match request {
                Some(request) => models
                    .answer(request)
                    .await
                    .map_err(|error| error.to_string()),
                None => Err(
                    "The studio and its worker are from different releases. Reload the page."
                        .into(),
                ),
            };
            post(&Message::Reply(reply));
        }
    });
    EventListener::new(&scope(), "message", receive).forget();
    post(&Message::Ready);
}
