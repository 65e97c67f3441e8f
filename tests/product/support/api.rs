//! A participant who speaks to the API directly.

use reqwest::Method;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tapsight_study::api::participant::{Open, Opened, Saved, Ticket, Upload};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::kinds::menu::event::MenuEvent;
use tapsight_study::session::device::Device;
use tapsight_study::session::event::{Batch, Event, Timed};
use tapsight_study::session::figures::Figures;
use tapsight_study::session::recruiter::{Exit, Identity};
use tapsight_study::simulate::Participant;

use super::server::Server;
use super::until;

pub const PHONE: Device = Device {
    screen: [900.0, 1200.0],
    viewport: [900.0, 1200.0],
    pixel_ratio: 2.0,
    touch: true,
    timer_step_ms: 0.1,
    frame_rate_hz: Some(60.0),
};

pub const DESKTOP: Device = Device {
    screen: [1280.0, 800.0],
    viewport: [1280.0, 800.0],
    pixel_ratio: 1.0,
    touch: false,
    ..PHONE
};

pub fn random() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).unwrap();
    hex::encode(bytes)
}

pub fn client() -> reqwest::Client {
    #[expect(deprecated, reason = "it is the provider that the executable links")]
    rustls::crypto::ring::default_provider()
        .install_default()
        .ok();
    thread_local! {
        static CLIENT: reqwest::Client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
    }
    CLIENT.with(Clone::clone)
}

/// Sends a request and parses its answer. A lost request or reply counts as `Unavailable`, as it
/// does for a page.
pub async fn answer<T: DeserializeOwned>(request: reqwest::RequestBuilder) -> Result<T, Problem> {
    let lost = |error: reqwest::Error| Problem::new(Reason::Unavailable, error.to_string());
    let response = request.send().await.map_err(lost)?;
    if response.status().is_success() {
        response.json().await.map_err(lost)
    } else {
        Err(response.json().await.map_err(lost)?)
    }
}

pub async fn post<T: DeserializeOwned>(
    url: &str,
    path: &str,
    body: &impl Serialize,
) -> Result<T, Problem> {
    answer(client().post(format!("{url}/api/{path}")).json(body)).await
}

/// Calls the researcher's API with the token.
pub async fn research<T: DeserializeOwned>(
    server: &super::server::Server,
    method: reqwest::Method,
    path: &str,
    body: serde_json::Value,
) -> Result<T, Problem> {
    answer(
        client()
            .request(method, format!("{}/api/research/{path}", server.url))
            .bearer_auth(super::TOKEN)
            .json(&body),
    )
    .await
}

pub fn consent(participant: Option<&str>) -> Open {
    let identity = Identity {
        participant: participant.map(String::from),
        submission: None,
    };
    Open {
        secret: random(),
        nonce: random(),
        browser: random(),
        consent: Some(1),
        identity,
        device: PHONE,
        simulated_seed: None,
    }
}

pub struct Page {
    pub url: String,
    pub ticket: Ticket,
    pub opened: Opened,
    /// Everything that this page load would upload, with one batch for each step.
    pub batches: Vec<Batch>,
}

impl Page {
    pub async fn open(url: &str, study: &str, request: &Open) -> Result<Self, Problem> {
        let opened: Opened = post(url, &format!("studies/{study}/sessions"), request).await?;
        let batches = Participant::new(
            opened.plan.clone(),
            opened.load,
            opened.step,
            request.device,
            1e12,
            opened.load.into(),
        )
        .collect();
        Ok(Self {
            url: url.into(),
            ticket: Ticket {
                session: opened.session.clone(),
                secret: request.secret.clone(),
            },
            opened,
            batches,
        })
    }

    pub async fn new(url: &str, study: &str) -> Self {
        Self::open(url, study, &consent(None)).await.unwrap()
    }

    /// Opens a session with the given participant ID and device.
    pub async fn of(url: &str, study: &str, id: &str, device: Device) -> Self {
        Self::open(
            url,
            study,
            &Open {
                device,
                ..consent(Some(id))
            },
        )
        .await
        .unwrap()
    }

    pub fn events(&mut self) -> impl Iterator<Item = &mut Timed> {
        self.batches.iter_mut().flat_map(|batch| &mut batch.events)
    }

    /// Makes one selection take `ms` longer. `number` counts the selections from 0.
    pub fn delay_selection(&mut self, number: usize, ms: f64) {
        let mut revealed = 0;
        for timed in self.events() {
            timed.t_ms += if revealed > number { ms } else { 0.0 };
            revealed += usize::from(timed.event == Event::Menu(MenuEvent::MenuShown));
        }
    }

    pub fn upload(&self, batches: &[Batch]) -> Upload {
        Upload::new(self.ticket.clone(), batches.to_vec())
    }

    pub async fn send(&self, batches: &[Batch]) -> Result<Saved, Problem> {
        post(&self.url, "events", &self.upload(batches)).await
    }

    pub async fn finish(&self) -> Result<Exit, Problem> {
        post(&self.url, "finish", &self.ticket).await
    }

    pub async fn complete(&self) -> Exit {
        self.send(&self.batches).await.unwrap();
        self.finish().await.unwrap()
    }

    pub fn event_count(&self) -> usize {
        self.batches.iter().map(|batch| batch.events.len()).sum()
    }
}

/// Returns the figures of study `s`, once the server has read every log.
pub async fn all_figures(server: &Server) -> Figures {
    let read = async || {
        research::<Figures>(server, Method::GET, "studies/s/figures", Value::Null)
            .await
            .ok()
            .filter(|it| it.unread == 0)
    };
    until("the figures", read).await
}
