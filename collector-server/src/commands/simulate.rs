//! `tapsight simulate`.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Args;
use futures_util::{StreamExt, TryStreamExt, stream};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tapsight_study::api::participant::{Open, Opened, Saved, Ticket, Upload, Welcome};
use tapsight_study::api::problem::Problem;
use tapsight_study::session::recruiter::{Exit, Identity};
use tapsight_study::simulate::{self, Participant};

use super::location::StoreLocation;
use super::output::print;
use crate::{clock, secrets};

/// How long to keep retrying a request that fails.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Args)]
pub struct Simulate {
    /// The study's name
    study: String,
    /// The server's address
    #[arg(long)]
    url: reqwest::Url,
    /// How many sessions to run
    #[arg(long, value_name = "N")]
    participants: u32,
    /// The same seed gives the same menus, layouts and behaviour
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u32,
    /// How many sessions run at once
    #[arg(long, value_name = "N", default_value_t = 64, value_parser = clap::value_parser!(u16).range(1..=1000))]
    concurrency: u16,
    /// The server's folder, for its token where TAPSIGHT_TOKEN is not set
    #[command(flatten)]
    location: StoreLocation,
}

struct Client {
    http: reqwest::Client,
    base: String,
    token: String,
    /// Sessions take turns to open, so that the same seed gets the same row of a Latin square.
    opening: tokio::sync::Mutex<()>,
}

impl Client {
    /// Sends one request. The inner error is a refusal from the server, and the outer error means
    /// that no valid answer arrived.
    async fn call_once<T: DeserializeOwned>(
        &self,
        path: &str,
        body: Option<&impl Serialize>,
    ) -> Result<Result<T, Problem>> {
        let url = format!("{}/api/{path}", self.base);
        let request = body.map_or_else(
            || self.http.get(&url),
            |body| self.http.post(&url).json(body),
        );
        let response = request.bearer_auth(&self.token).send().await?;
        let status = response.status();
        let answer = if status.is_success() {
            response.json().await.map(Ok)
        } else {
            response.json().await.map(Err)
        };
        answer.with_context(|| format!("{url} answered {status}, and not as Tapsight does"))
    }

    /// Sends a request, and retries temporary failures with backoff for up to `patience`, as a
    /// participant's page does.
    async fn call<T: DeserializeOwned>(
        &self,
        path: &str,
        body: Option<&impl Serialize>,
        patience: Duration,
    ) -> Result<T> {
        let began = Instant::now();
        let mut pause = Duration::from_millis(20);
        loop {
            let error = match self.call_once(path, body).await {
                Ok(Ok(answer)) => return Ok(answer),
                Ok(Err(problem)) if !problem.reason.is_passing() => bail!(problem),
                Ok(Err(problem)) => problem.into(),
                Err(error) => error,
            };
            if began.elapsed() > patience {
                return Err(error);
            }
            tokio::time::sleep(pause).await;
            pause = (2 * pause).min(Duration::from_secs(1));
        }
    }

    /// Runs one simulated session, and returns how long each of its uploads took.
    async fn session(&self, study: &str, welcome: &Welcome, seed: u64) -> Result<Vec<Duration>> {
        let secret = secrets::secret();
        let nonce = secrets::secret();
        let browser = secrets::secret();
        let device = simulate::device(&welcome.needs);
        let open = Open {
            secret,
            nonce,
            browser,
            device,
            consent: Some(welcome.revision),
            identity: Identity::default(),
            simulated_seed: Some(seed),
        };
        let turn = self.opening.lock().await;
        let opened: Opened = self
            .call(&format!("{study}/sessions"), Some(&open), PATIENCE)
            .await?;
        drop(turn);
        let ticket = Ticket {
            session: opened.session,
            secret: open.secret,
        };
        let mut saves = Vec::new();
        for batch in Participant::new(
            opened.plan,
            opened.load,
            opened.step,
            device,
            clock::now_ms() as f64,
            seed,
        ) {
            let began = Instant::now();
            let _: Saved = self
                .call(
                    "events",
                    Some(&Upload::new(ticket.clone(), vec![batch])),
                    PATIENCE,
                )
                .await?;
            saves.push(began.elapsed());
        }
        let _: Exit = self.call("finish", Some(&ticket), PATIENCE).await?;
        Ok(saves)
    }
}

impl Simulate {
    pub fn run(self) -> Result<()> {
        let stored = self
            .location
            .data
            .join("token")
            .exists()
            .then(|| secrets::token(&self.location.data))
            .transpose()?;
        let token = secrets::token_from_environment().or(stored);
        let token =
            token.context("set TAPSIGHT_TOKEN to what `tapsight token` prints on the server")?;
        #[expect(
            deprecated,
            reason = "sqlx links this provider already, and the other one needs more than a C \
                      compiler on some systems"
        )]
        rustls::crypto::ring::default_provider()
            .install_default()
            .ok();
        let http = reqwest::Client::builder()
            .timeout(Duration::from_secs(20))
            .build()?;
        let client = Client {
            http,
            base: self.url.as_str().trim_end_matches('/').into(),
            token,
            opening: tokio::sync::Mutex::default(),
        };
        let study = format!(
            "studies/{}",
            utf8_percent_encode(&self.study, NON_ALPHANUMERIC)
        );

        // Use only one thread, to leave the other cores to a server on the same machine.
        tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?
            .block_on(async {
                let welcome = client
                    .call(&study, None::<&()>, Duration::from_secs(3))
                    .await;
                let welcome: Welcome =
                    welcome.with_context(|| format!("the study {} at {}", self.study, self.url))?;
                let bar = indicatif::ProgressBar::new(self.participants.into());
                let began = Instant::now();
                let seeds = (0..self.participants)
                    .map(|index| (u64::from(self.seed) << 24) + u64::from(index));
                let sessions =
                    stream::iter(seeds).map(|seed| client.session(&study, &welcome, seed));
                let mut saves = sessions
                    .buffer_unordered(self.concurrency.into())
                    .inspect_ok(|_| bar.inc(1))
                    .try_concat()
                    .await?;
                bar.finish_and_clear();
                saves.sort_unstable();
                let seconds = began.elapsed().as_secs_f64();
                let p99_ms = saves
                    .get(saves.len() * 99 / 100)
                    .map_or(0.0, |time| time.as_secs_f64() * 1000.0);
                let count = saves.len();
                let rate = saves.len() as f64 / seconds;
                print(format!(
                    "{} simulated sessions finished: {count} saves in {seconds:.1} s, {rate:.0} a \
                     second, p99 {p99_ms:.1} ms\n",
                    self.participants
                ))
            })
    }
}
