//! From the link to an open session: by consent, or by resuming one.

use std::rc::Rc;

use futures_util::FutureExt;
use futures_util::future::{LocalBoxFuture, Shared};
use gloo::events::EventListener;
use leptos::prelude::*;
use tapsight_study::api::participant::{Open, Opened, Ticket, Welcome};
use tapsight_study::api::problem::{Problem, Reason};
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
    /// An earlier page load's events go first, so that the server knows where to go on.
    CatchingUp(Rc<Outbox>),
    /// The browser has sessions that may be someone else's.
    WhoIsThis(Rc<Visit>, Vec<EarlierSession>),
    /// The session of this secret cannot go on in the window as it is, for this reason.
    Unfit(Rc<Visit>, String, Problem),
    Consent(Rc<Visit>),
    Declined(Rc<Visit>),
    Refused(Option<Rc<Visit>>, Problem),
    Session(Rc<Visit>, Rc<Admitted>),
}

pub type PageSignal = RwSignal<Page, LocalStorage>;

pub struct Visit {
    pub storage: BrowserStorage,
    pub welcome: Welcome,
    page: PageSignal,
    nonce: String,
    unsent: Shared<LocalBoxFuture<'static, UnsentEvents>>,
    timings: Shared<LocalBoxFuture<'static, Timings>>,
}

pub struct Admitted {
    pub opened: Opened,
    pub outbox: Rc<Outbox>,
    pub timings: Timings,
    pub resumed: bool,
}

/// Begins `future` now, for whoever needs its result later.
fn ahead<T: Clone + 'static>(
    future: impl Future<Output = T> + 'static,
) -> Shared<LocalBoxFuture<'static, T>> {
    let shared = future.boxed_local().shared();
    spawn_local(shared.clone().map(drop));
    shared
}

pub fn start(page: PageSignal) {
    // A resume link pasted over this page's address differs only in its fragment, which loads
    // nothing by itself.
    EventListener::new(&window(), "hashchange", |_| {
        window().location().reload().unwrap_or(())
    })
    .forget();
    // Back can bring a page back as it was left, without asking whose it is.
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
        let unsent = ahead(UnsentEvents::open());
        let timings = ahead(probe::timings());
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
                    nonce: browser_storage::random(),
                    unsent,
                    timings,
                });
                match visitor {
                    Visitor::Unknown(earlier) => {
                        // Back from here must ask too. With an ID, the note would answer the
                        // question at a reload.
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

/// Sends whatever any earlier page left in this browser, and waits for that of `secret`.
async fn catch_up(
    page: PageSignal,
    unsent: impl Future<Output = UnsentEvents>,
    secret: Option<String>,
) {
    let unsent = unsent.await;
    let chunks = unsent.chunks().await;
    let sessions = chunks.chunk_by(|a, b| a.ticket == b.ticket);
    let outboxes: Vec<_> = sessions
        .map(|chunks| Outbox::new(chunks[0].ticket.clone(), unsent.clone(), chunks.to_vec()))
        .collect();
    for outbox in outboxes
        .into_iter()
        .filter(|outbox| Some(&outbox.ticket.secret) == secret.as_ref())
    {
        page.set(Page::CatchingUp(outbox.clone()));
        // What the server refuses for good stays in the browser.
        outbox.drained().await.ok();
    }
}

impl Visit {
    async fn arrive(self: Rc<Self>, secret: Option<String>) {
        // Nothing is stored before consent: this only asks whether a session exists.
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
                    let message = "This resume link leads to no session. Check that it is whole, \
                                   or ask the researcher for a new one.";
                    return self.refuse(Problem::new(Reason::BadLink, message));
                }
                Err(problem) if problem.reason != Reason::Unauthorized => {
                    return self.refuse(problem);
                }
                Err(_) => {}
            }
        }
        let bad_link = self
            .storage
            .identity
            .refusal(self.welcome.service)
            .map(|message| Problem::new(Reason::BadLink, message));
        // A study can be piloted while it is closed. The server checks the claim at consent.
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

    /// The visitor says that this session is theirs. A new page load sends its unsent events first.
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
            // The secret is kept before it is sent, so a lost answer cannot leave a session that
            // nobody holds. Without an ID, a secret that another tab has kept in the
            // meantime is another person's.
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
        let opened: Opened = net::call_until_answered(&path, Some(&body), |problem| {
            self.page.set(Page::Waiting(problem))
        })
        .await?;
        self.storage.keep_secret(&request.secret);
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
