//! The studio's end of the worker.

use std::collections::VecDeque;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo::events::EventListener;
use js_sys::Uint8Array;
use leptos::prelude::*;
use tapsight_protocol::{Answer, Message, Request, decode, encode};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;
use web_sys::{MessageEvent, Worker};

const SCRIPT: &str = "tapsight-worker_loader.js";
const STOPPED: &str = "The model stopped, or could not be loaded.";

pub type Reply = Result<Answer, String>;

struct Running {
    worker: Worker,
    /// Requests made before the worker listens.
    held: Option<Vec<Vec<u8>>>,
    waiting: VecDeque<oneshot::Sender<Reply>>,
    listeners: Vec<EventListener>,
}

/// After a failure, the next request starts a fresh worker.
#[derive(Clone, Copy)]
pub struct Predictor(StoredValue<Option<Running>, LocalStorage>);

impl Running {
    fn send(&mut self, bytes: Vec<u8>) {
        match &mut self.held {
            Some(held) => held.push(bytes),
            None => self.worker.post_message(&Uint8Array::from(bytes.as_slice())).unwrap_or(()),
        }
    }
}

impl Predictor {
    pub fn new() -> Self {
        Self(StoredValue::new_local(None))
    }

    pub fn ask(self, request: &Request) -> impl Future<Output = Reply> + use<> {
        let (sender, reply) = oneshot::channel();
        let mut slot = self.0.write_value();
        *slot = slot.take().or_else(|| self.spawn());
        if let Some(running) = slot.as_mut() {
            running.waiting.push_back(sender);
            running.send(encode(request));
        }
        async move { reply.await.unwrap_or_else(|_| Err(STOPPED.into())) }
    }

    fn spawn(self) -> Option<Running> {
        let worker = Worker::new(SCRIPT).ok()?;
        let message = move |event: &web_sys::Event| {
            self.receive(decode(&Uint8Array::new(&event.unchecked_ref::<MessageEvent>().data()).to_vec()))
        };
        let listeners = vec![
            EventListener::new(&worker, "message", message),
            EventListener::new(&worker, "error", move |_| self.receive(None)),
        ];
        Some(Running { worker, held: Some(Vec::new()), waiting: VecDeque::new(), listeners })
    }

    fn receive(self, message: Option<Message>) {
        let mut slot = self.0.write_value();
        let Some(running) = slot.as_mut() else { return };
        match message {
            Some(Message::Ready) => running.held.take().into_iter().flatten().for_each(|bytes| running.send(bytes)),
            Some(Message::Reply(reply)) => drop(running.waiting.pop_front().map(|sender| sender.send(reply))),
            Some(Message::Crashed) | None => {
                running.worker.terminate();
                // One of them is running this, so they go afterwards.
                let listeners = std::mem::take(&mut running.listeners);
                spawn_local(async move { drop(listeners) });
                *slot = None;
            }
        }
    }

    /// Whenever a signal that `request` reads changes, asks again and gives the reply to `take`, with what the request
    /// was for. Only one request is out at a time; changes in the meantime become one request, so none queues up.
    pub fn follow<T: 'static>(
        self,
        request: impl Fn() -> Option<(Request, T)> + 'static,
        take: impl Fn(Reply, T) + 'static,
    ) {
        let (changed, stale, busy) = (Trigger::new(), StoredValue::new(false), StoredValue::new(false));
        let take = Rc::new(take);
        Effect::new(move || {
            changed.track();
            if busy.get_value() {
                return stale.set_value(true);
            }
            let Some((request, purpose)) = request() else { return };
            busy.set_value(true);
            let (reply, take) = (self.ask(&request), take.clone());
            spawn_local(async move {
                let reply = reply.await;
                // The page may have been left in the meantime.
                if busy.try_set_value(false).is_none() {
                    take(reply, purpose);
                    if stale.try_update_value(std::mem::take) == Some(true) {
                        changed.notify();
                    }
                }
            });
        });
    }
}

/// The state of a page's prediction.
#[derive(Clone, PartialEq)]
pub enum Prediction {
    Loading,
    Ready,
    Failed(String),
}

impl Prediction {
    /// The value of `data-prediction`.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Loading => "loading",
            Self::Ready => "ready",
            Self::Failed(_) => "failed",
        }
    }

    pub fn of(reply: &Reply) -> Self {
        reply.as_ref().map_or_else(|message| Self::Failed(message.clone()), |_| Self::Ready)
    }
}
