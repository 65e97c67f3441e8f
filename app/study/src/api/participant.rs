//! The messages between a participant's page and the server.

use serde::{Deserialize, Serialize};

use super::problem::Problem;
use crate::kinds::Kind;
use crate::session::definition::Definition;
use crate::session::device::{Device, Needs};
use crate::session::event::{self, Batch};
use crate::session::plan::Plan;
use crate::session::recruiter::{Exit, Identity, Service};

/// What anyone with a study's link may see: `GET /api/studies/{name}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    /// The current revision of the study's definition.
    pub revision: u32,
    pub kind: Kind,
    pub title: String,
    pub consent: String,
    /// The consent text as HTML, if the study's texts are Markdown.
    pub consent_html: Option<String>,
    /// Whether the study stores what people type.
    pub keep_text: bool,
    pub needs: Needs,
    pub service: Service,
    /// Where to send someone who declines to take part.
    pub no_consent: Exit,
    /// Where to send someone whose device is turned away.
    pub wrong_device: Exit,
    /// Why the study is not taking new participants, or None if it is.
    pub unavailable: Option<Problem>,
}

impl Welcome {
    pub fn new(study: &Definition, revision: u32, unavailable: Option<Problem>) -> Self {
        let shared = &study.shared;
        Self {
            revision,
            kind: study.kind(),
            title: shared.title.clone(),
            consent: shared.consent.clone(),
            consent_html: study.formatted(&shared.consent),
            keep_text: study.own.get().keeps_text(),
            needs: study.needs(),
            service: shared.recruiter.service,
            no_consent: shared.recruiter.no_consent(),
            wrong_device: shared.recruiter.wrong_device(),
            unavailable,
        }
    }
}

/// The request that begins a page load: `POST /api/studies/{name}/sessions`. Sending it twice has
/// the same effect as sending it once.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Open {
    /// The session's password, 32 hexadecimal digits that the browser generates at consent.
    pub secret: String,
    /// A random value for this page load, so that a repeated request is not mistaken for another
    /// tab.
    pub nonce: String,
    /// The revision whose consent text the person agreed to. If this is None, the request can
    /// resume an existing session but cannot create one.
    pub consent: Option<u32>,
    pub identity: Identity,
    /// A random ID that each browser generates for itself, so that the server notices a change of
    /// browser.
    pub browser: String,
    pub device: Device,
    /// Marks the session as simulated, and sets its seed. This requires the researcher's token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub simulated_seed: Option<u64>,
}

/// The server's answer to [`Open`]. A page reads the plan separately, so there `P` is its JSON.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Opened<P = Plan> {
    pub session: String,
    /// This page load's number, from 1. It is 0 if the session is over, and then the page logs
    /// nothing.
    pub load: u32,
    pub plan: P,
    /// The first step that is not stored yet.
    pub step: usize,
    pub withdrawn: bool,
}

impl<P> Opened<P> {
    pub fn read_plan<E>(self, read: impl FnOnce(P) -> Result<Plan, E>) -> Result<Opened, E> {
        let Self {
            session,
            load,
            plan,
            step,
            withdrawn,
        } = self;
        Ok(Opened {
            session,
            load,
            plan: read(plan)?,
            step,
            withdrawn,
        })
    }
}

/// A participant's credential. `POST /api/finish` takes it and answers with an [`Exit`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Ticket {
    pub session: String,
    pub secret: String,
}

/// The body of `POST /api/events`. A rescue file, which a participant saves when the server cannot
/// be reached, has the same form.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Upload<B = Batch> {
    pub format: String,
    pub ticket: Ticket,
    pub batches: Vec<B>,
}

impl<B> Upload<B> {
    pub fn new(ticket: Ticket, batches: Vec<B>) -> Self {
        Self {
            format: event::FORMAT.to_string(),
            ticket,
            batches,
        }
    }
}

/// The server's answer to an [`Upload`], sent once all of its events are on disk.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// The number of the session's latest page load. A page with a lower number has been superseded
    /// and must stop.
    pub latest_load: u32,
}

/// The body of `POST /api/picture`, which is answered with one of the pictures in the session's plan.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PictureRequest {
    pub ticket: Ticket,
    /// The picture's ID in the plan.
    pub id: String,
    /// The answer is the smallest copy that has this many pixels across, or else the largest.
    pub width: usize,
}
