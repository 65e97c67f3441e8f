//! Takes a visitor from the study's link to an open session, either by asking for consent or by
//! resuming an earlier session.

use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use gloo::events::EventListener;
use leptos::prelude::*;
use serde_json::value::RawValue;
use tapsight_stimuli::phrases::phrase;
use tapsight_study::api::participant::{Open, Opened, Ticket, Welcome};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::kinds::Kind;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::plan::{OwnReader, Plan};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::spawn_local;

use crate::browser_storage::{self, BrowserStorage, EarlierSession, Visitor};
use crate::net;
use crate::outbox::Outbox;
use crate::probe::{self, Timings};
use crate::unsent_events::UnsentEvents;

/// What the page shows.
#[derive(Clone)]
pub enum Page {
    Loading,
    /// The server is out of reach, and the page keeps trying.
    Waiting(Problem),
    /// Events from an earlier page load are being uploaded. They go first, so that the server knows
    /// at which step to resume.
    CatchingUp(Rc<Outbox>),
    /// The browser has sessions that may be someone else's, so the page asks who the visitor is.
    WhoIsThis(Rc<Visit>, Vec<EarlierSession>),
    /// The session cannot be resumed in the window as it is now. Holds the session's secret and the
    /// reason.
    Unfit(Rc<Visit>, String, Problem),
    Consent(Rc<Visit>),
    Declined(Rc<Visit>),
    Refused(Option<Rc<Visit>>, Problem),
    Session(Rc<Visit>, Rc<Admitted>),
}

pub type PageSignal = RwSignal<Page, LocalStorage>;

/// What this page load knows about the study and the visitor before a session is open.
pub struct Visit {
    pub storage: BrowserStorage,
    pub welcome: Welcome,
    page: PageSignal,
    reader_for: fn(Kind) -> OwnReader,
    nonce: String,
    unsent: Shared<LocalBoxFuture<'static, UnsentEvents>>,
    timings: Shared<LocalBoxFuture<'static, Timings>>,
}

/// What a session starts from once the server has opened it.
pub struct Admitted {
    pub opened: Opened,
    pub outbox: Rc<Outbox>,
    pub timings: Timings,
    /// Whether the session existed before this page load.
    pub resumed: bool,
}

/// Starts running `future` now, and returns a handle that any number of callers can await later.
fn run_early<T: Clone + 'static>(
    future: impl Future<Output = T> + 'static,
) -> Shared<LocalBoxFuture<'static, T>> {
    let shared = future.boxed_local().shared();
    spawn_local(shared.clone().map(drop));
    shared
}

pub fn start(page: PageSignal, reader_for: fn(Kind) -> OwnReader) {
    // A resume link that is pasted over this page's address differs only in its fragment, so the
    // browser would not load the page again by itself.
    EventListener::new(&window(), "hashchange", |_| {
        window().location().reload().unwrap_or(())
    })
    .forget();
    // The Back button can restore a page as it was left, which might show one person's session to
    // another. So hide a restored page and reload it.
    let on_show = |event: &web_sys::Event| {
        if event
            .unchecked_ref::<web_sys::PageTransitionEvent>()
            .persisted()
        {
            document()
                .body()
                .iter()
                .for_each(|body| body.set_hidden(true));
            window().location().reload().ok();
        }
    };
    EventListener::new(&window(), "pageshow", on_show).forget();
    spawn_local(async move {
        let storage = BrowserStorage::from_address();
        let unsent = run_early(UnsentEvents::open());
        let timings = run_early(probe::timings());
        let visitor = storage.visitor();
        let secret = if let Visitor::Returning(secret) = &visitor {
            Some(secret.clone())
        } else {
            None
        };
        let catching_up = catch_up(page, unsent.clone(), secret.clone());
        if secret.is_some() {
            catching_up.await
        } else {
            spawn_local(catching_up)
        }
        match net::call_until_answered(&format!("studies/{}", storage.study), None, |problem| {
            page.set(Page::Waiting(problem))
        })
        .await
        {
            Ok(welcome) => {
                let visit = Rc::new(Visit {
                    storage,
                    welcome,
                    page,
                    reader_for,
                    nonce: browser_storage::random(),
                    unsent,
                    timings,
                });
                match visitor {
                    Visitor::Unknown(earlier) => {
                        // Note the newcomer, so that going Back to an earlier session also asks who
                        // is there. A visitor with an ID is not noted, since a reload would then
                        // skip the question.
                        if visit.storage.identity.participant.is_none() {
                            visit.storage.note_newcomer();
                        }
                        page.set(Page::WhoIsThis(visit, earlier));
                    }
                    Visitor::New | Visitor::Returning(_) => visit.arrive(secret).await,
                }
            }
            Err(problem) => page.set(Page::Refused(None, problem)),
        }
    });
}

/// Starts uploading all events that earlier pages left in this browser, and waits for those of the
/// session with this `secret`.
async fn catch_up(
    page: PageSignal,
    unsent: impl Future<Output = UnsentEvents>,
    secret: Option<String>,
) {
    let unsent = unsent.await;
    let batches = unsent.batches().await;
    let sessions = batches.chunk_by(|a, b| a.ticket == b.ticket);
    let outboxes: Vec<_> = sessions
        .map(|batches| Outbox::new(batches[0].ticket.clone(), unsent.clone(), batches.to_vec()))
        .collect();
    for outbox in outboxes
        .into_iter()
        .filter(|outbox| Some(&outbox.ticket.secret) == secret.as_ref())
    {
        page.set(Page::CatchingUp(outbox.clone()));
        // Events that the server refuses permanently stay in the browser.
        outbox.drained().await.ok();
    }
}

impl Visit {
    /// Resumes the visitor's session if they have one. Otherwise it shows the consent form, or the
    /// reason why they cannot take part.
    async fn arrive(self: Rc<Self>, secret: Option<String>) {
        // The server stores nothing before consent. The request below only resumes a session that
        // already exists.
        if secret.is_none() {
            self.storage.note_newcomer();
        }
        if secret.is_some() || self.storage.identity.participant.is_some() {
            let secret = secret.unwrap_or_else(browser_storage::random);
            let window_before = probe::viewport();
            match self.open(secret.clone(), false).await {
                Ok(()) => return,
                Err(problem)
                    if problem.reason == Reason::WrongDevice
                        && probe::viewport() != window_before =>
                {
                    return self.try_again(secret);
                }
                Err(problem) if problem.reason == Reason::WrongDevice => {
                    return self.page.set(Page::Unfit(self.clone(), secret, problem));
                }
                Err(_) if self.storage.from_link.is_some() => {
                    let message = phrase(Phrase::BadResumeLink);
                    return self.refuse(Problem::new(Reason::BadLink, message));
                }
                Err(problem) if problem.reason != Reason::Unauthorized => {
                    return self.refuse(problem);
                }
                Err(_) => {}
            }
        }
        let is_usable = self.storage.identity.is_usable(self.welcome.service);
        let bad_link =
            (!is_usable).then(|| Problem::new(Reason::BadLink, phrase(Phrase::IdMissing)));
        // A study can be piloted while it is closed. The server checks that the pilot link is
        // genuine when the person consents.
        match bad_link.or_else(|| {
            self.welcome
                .unavailable
                .clone()
                .filter(|_| !self.storage.identity.claims_to_pilot())
        }) {
            Some(problem) => self.refuse(problem),
            None => self.page.set(Page::Consent(self.clone())),
        }
    }

    /// Asks for the session of `secret` once more, now that the window has changed.
    pub fn try_again(self: Rc<Self>, secret: String) {
        self.page.set(Page::Loading);
        spawn_local(self.arrive(Some(secret)).boxed_local());
    }

    /// Resumes a session that the visitor says is theirs. It reloads the page, so that the
    /// session's unsent events are uploaded first.
    pub fn claim(&self, session: &EarlierSession) {
        self.storage.keep_secret(&session.secret);
        window().location().reload().ok();
    }

    fn refuse(self: &Rc<Self>, problem: Problem) {
        self.page.set(Page::Refused(Some(self.clone()), problem));
    }

    pub fn decline(self: &Rc<Self>) {
        self.page.set(Page::Declined(self.clone()));
    }

    pub fn consent(self: Rc<Self>) {
        self.page.set(Page::Loading);
        spawn_local(async move {
            // The secret is saved before it is sent, so that a lost answer cannot leave a session
            // whose secret nobody has. A visitor without an ID always gets a new secret, because
            // one that another tab has saved in the meantime is another person's.
            let secret = self
                .storage
                .secret_of_id()
                .unwrap_or_else(browser_storage::random);
            self.storage.keep_secret(&secret);
            self.timings.clone().await;
            let Err(problem) = self.open(secret.clone(), true).await else {
                return;
            };
            self.storage.forget_refused(&secret);
            if problem.reason == Reason::Revised {
                window().location().reload().ok();
            } else {
                self.refuse(problem);
            }
        });
    }

    /// Asks the server to begin a page load, and shows the session. The server creates a new
    /// session only if `consent` is true.
    async fn open(self: &Rc<Self>, secret: String, consent: bool) -> Result<(), Problem> {
        let identity = self.storage.identity.clone();
        let browser = self.storage.browser_id(&secret);
        let device = probe::device(self.timings.peek().copied().unwrap_or_default());
        let consent = consent.then_some(self.welcome.revision);
        let request = Open {
            secret,
            nonce: self.nonce.clone(),
            consent,
            identity,
            browser,
            device,
            simulated_seed: None,
        };
        let path = format!("studies/{}/sessions", self.storage.study);
        let body = net::json(&request);
        let opened: Opened<Box<RawValue>> =
            net::call_until_answered(&path, Some(&body), |problem| {
                self.page.set(Page::Waiting(problem))
            })
            .await?;
        self.storage.keep_secret(&request.secret);
        let opened = opened.read_plan(|json| Plan::from_json(json.get(), self.reader_for));
        let opened =
            opened.map_err(|_| Problem::new(Reason::BadLink, phrase(Phrase::OutOfDate)))?;
        self.storage.announce(&opened.session, opened.load);
        let ticket = Ticket {
            session: opened.session.clone(),
            secret: request.secret,
        };
        let outbox = Outbox::new(ticket, self.unsent.clone().await, Vec::new());
        let resumed = consent.is_none() || opened.load != 1;
        let admitted = Admitted {
            opened,
            outbox,
            timings: self.timings.clone().await,
            resumed,
        };
        self.page
            .set(Page::Session(self.clone(), Rc::new(admitted)));
        Ok(())
    }
}
