//! The studio's end of the worker.

use std::collections::VecDeque;

use futures_channel::oneshot;
use gloo::events::EventListener;
use js_sys::Uint8Array;
use leptos::prelude::*;
use tapsight_protocol::{Answer, Message, Request, decode, encode};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::MessageEvent;

/// The script that starts the worker. The build generates it.
const SCRIPT: &str = "tapsight-worker_loader.js";
const STOPPED: &str = "The model stopped, or could not be loaded.";

pub type Reply = Result<Answer, String>;

struct Running {
    worker: web_sys::Worker,
    /// The requests made before the worker was ready. It is `None` once they have been sent.
    held: Option<Vec<Vec<u8>>>,
    /// Where to send the reply to each unanswered request. The worker answers in order.
    waiting: VecDeque<oneshot::Sender<Reply>>,
    listeners: Vec<EventListener>,
}

/// A handle to the web worker. If the worker fails, the next request starts a new one.
#[derive(Clone, Copy)]
pub struct Worker {
    running: StoredValue<Option<Running>, LocalStorage>,
    /// How many workers have stopped so far. A new worker knows nothing of what was sent to earlier
    /// ones.
    pub generation: StoredValue<u32>,
    /// Whether the worker has started and is ready for requests.
    pub listens: RwSignal<bool>,
}

impl Running {
    fn send(&mut self, bytes: Vec<u8>) {
        match &mut self.held {
            Some(held) => held.push(bytes),
            None => self
                .worker
                .post_message(&Uint8Array::from(bytes.as_slice()))
                .unwrap_or(()),
        }
    }
}

impl Worker {
    pub fn new() -> Self {
        Self {
            running: StoredValue::new_local(None),
            generation: StoredValue::new(0),
            listens: RwSignal::new(false),
        }
    }

    pub fn start(self) {
        self.running
            .update_value(|slot| *slot = slot.take().or_else(|| self.spawn()));
    }

    pub async fn send(self, request: &Request) -> Reply {
        let (sender, reply) = oneshot::channel();
        self.start();
        if let Some(running) = self.running.write_value().as_mut() {
            running.waiting.push_back(sender);
            running.send(encode(request));
        } else {
            drop(sender);
        }
        reply.await.unwrap_or_else(|_| Err(STOPPED.into()))
    }

    fn spawn(self) -> Option<Running> {
        let worker = web_sys::Worker::new(SCRIPT).ok()?;
        let message = move |event: &web_sys::Event| {
            self.receive(decode(
                &Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec(),
            ))
        };
        let listeners = vec![
            EventListener::new(&worker, "message", message),
            EventListener::new(&worker, "error", move |_| self.receive(None)),
        ];
        Some(Running {
            worker,
            held: Some(Vec::new()),
            waiting: VecDeque::new(),
            listeners,
        })
    }

    /// Handles a message from the worker. `None` stands for an error or an unreadable message.
    fn receive(self, message: Option<Message>) {
        let mut slot = self.running.write_value();
        let Some(running) = slot.as_mut() else { return };
        match message {
            Some(Message::Ready) => {
                running
                    .held
                    .take()
                    .into_iter()
                    .flatten()
                    .for_each(|bytes| running.send(bytes));
                self.listens.set(true);
            }
            Some(Message::Reply(reply)) => {
                if let Some(sender) = running.waiting.pop_front() {
                    sender.send(reply).ok();
                }
            }
            Some(Message::Crashed) | None => {
                running.worker.terminate();
                // One of the listeners is running this code, so they are dropped later.
                let listeners = std::mem::take(&mut running.listeners);
                spawn_local(async move { drop(listeners) });
                *slot = None;
                *self.generation.write_value() += 1;
                self.listens.set(false);
            }
        }
    }
}
