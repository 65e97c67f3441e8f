//! The upload queue. It sends in order, and drops an event only when the server has acknowledged
//! it.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use leptos::prelude::*;
use tapsight_study::api::participant::{Saved, Ticket, Upload};
use tapsight_study::api::problem::Problem;
use tapsight_study::session::event::{Batch, Event, Timed};
use wasm_bindgen_futures::spawn_local;

use crate::net;
use crate::unsent_events::{UnsentEvents, UploadBatch};

/// The most bytes of events in one upload, unless a single batch is larger.
const UPLOAD_BYTES: usize = 200_000;
/// The most bytes to send while the page closes. Browsers allow 65,536 bytes in all.
const EXIT_BYTES: usize = 60_000;

/// The batches of one session's events that the server has not acknowledged yet.
pub struct Outbox {
    pub ticket: Ticket,
    unsent: UnsentEvents,
    batches: RefCell<Vec<UploadBatch>>,
    sending: Cell<bool>,
    exit_bytes_left: Cell<usize>,
    /// Why the latest upload failed, or None if it succeeded.
    pub trouble: ArcRwSignal<Option<Problem>>,
    /// The number of the session's latest page load, according to the server's last answer.
    pub latest_load: ArcRwSignal<u32>,
    /// Whether a finished step may still be waiting for the server.
    pub has_unsent_steps: ArcRwSignal<bool>,
}

impl Outbox {
    pub fn new(ticket: Ticket, unsent: UnsentEvents, batches: Vec<UploadBatch>) -> Rc<Self> {
        let outbox = Rc::new(Self {
            ticket,
            unsent,
            batches: batches.into(),
            sending: Cell::new(false),
            exit_bytes_left: EXIT_BYTES.into(),
            trouble: ArcRwSignal::default(),
            latest_load: ArcRwSignal::default(),
            has_unsent_steps: ArcRwSignal::new(false),
        });
        outbox.send();
        outbox
    }

    /// Queues events for upload. The future resolves to whether they were also saved in the
    /// browser's storage, where they outlive the page.
    pub fn add(
        self: &Rc<Self>,
        load: u32,
        first: u32,
        events: Vec<Timed>,
    ) -> impl Future<Output = bool> + use<> {
        if events
            .iter()
            .any(|timed| matches!(timed.event, Event::StepEnd { .. }))
        {
            self.has_unsent_steps.set(true);
        }
        let json = serde_json::value::to_raw_value(&Batch {
            load,
            first,
            events,
        })
        .expect("events have only text and numbers");
        let batch = UploadBatch {
            key: format!("{}/{load:06}/{first:010}", self.ticket.session),
            ticket: self.ticket.clone(),
            json,
        };
        let kept = self.unsent.put(&batch);
        self.batches.borrow_mut().push(batch);
        self.send();
        kept
    }

    /// Returns the body of an upload, and the number of batches in it. It takes the oldest batches
    /// that fit in `bytes`, or the oldest one alone if even that does not fit.
    fn upload(&self, bytes: usize) -> (String, usize) {
        let batches = self.batches.borrow();
        let mut total = 0usize;
        let fits = |batch: &&UploadBatch| {
            total += batch.json.get().len() + 1;
            total <= bytes
        };
        let count = batches
            .iter()
            .take_while(fits)
            .count()
            .max(1)
            .min(batches.len());
        (
            net::json(&Upload::new(
                self.ticket.clone(),
                batches[..count].iter().map(|batch| &batch.json).collect(),
            )),
            count,
        )
    }

    /// Starts a task that uploads until the queue is empty, unless that task is already running.
    fn send(self: &Rc<Self>) {
        if self.sending.replace(true) {
            return;
        }
        let outbox = self.clone();
        spawn_local(async move {
            let mut failures = 0;
            while !outbox.is_empty() {
                let (body, count) = outbox.upload(UPLOAD_BYTES);
                let outcome = net::call::<Saved>("events", Some(&body)).await;
                outbox.trouble.maybe_update(|trouble| {
                    std::mem::replace(trouble, outcome.clone().err()) != *trouble
                });
                if let Ok(saved) = outcome {
                    outbox
                        .unsent
                        .remove(outbox.batches.borrow_mut().drain(..count).as_slice());
                    outbox.latest_load.maybe_update(|latest| {
                        std::mem::replace(latest, saved.latest_load) != saved.latest_load
                    });
                    failures = 0;
                } else {
                    net::back_off(failures).await;
                    failures += 1;
                }
            }
            outbox.sending.set(false);
            outbox.has_unsent_steps.maybe_update(std::mem::take);
        });
    }

    fn is_empty(&self) -> bool {
        self.batches.borrow().is_empty()
    }

    /// Whether the unsent events include the person's withdrawal.
    pub fn has_withdrawal(&self) -> bool {
        self.batches
            .borrow()
            .iter()
            .any(|batch| batch.json.get().contains(r#""type":"withdrew""#))
    }

    /// Waits until every batch is acknowledged, or until the server refuses an upload permanently.
    pub async fn drained(&self) -> Result<(), Problem> {
        while !self.is_empty() {
            if let Some(refusal) = self
                .trouble
                .get_untracked()
                .filter(|problem| !problem.reason.is_passing())
            {
                return Err(refusal);
            }
            TimeoutFuture::new(20).await;
        }
        Ok(())
    }

    /// Makes a last attempt to upload, since a hidden page may never run again. It sends a beacon,
    /// which gets no answer, so the batches stay queued.
    pub fn on_hidden(&self) {
        let left = self.exit_bytes_left.get();
        // Leave 500 bytes for the ticket and the JSON around the batches.
        let (body, count) = self.upload(left.saturating_sub(500));
        if count > 0 && body.len() <= left {
            self.exit_bytes_left.set(left - body.len());
            window()
                .navigator()
                .send_beacon_with_opt_str(&net::address("events"), Some(&body))
                .ok();
        }
    }

    pub fn on_visible(&self) {
        self.exit_bytes_left.set(EXIT_BYTES);
    }

    /// Returns all unacknowledged events as a file that `tapsight session import` reads.
    pub fn rescue_file(&self) -> String {
        self.upload(usize::MAX).0
    }
}
