//! `tapsight serve`.

use std::io::IsTerminal;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::time::Duration;

use anyhow::{Context, Result};
use clap::Args;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use tokio::net::TcpListener;

use super::location::StoreLocation;
use super::output::print;
use crate::background::Launcher;
use crate::http::{self, listen};
use crate::secrets;
use crate::store::Store;

#[derive(Args)]
pub struct Serve {
    #[command(flatten)]
    location: StoreLocation,
    /// The address and port to listen on
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:8080")]
    listen: String,
    /// A reverse proxy whose X-Forwarded-For is believed; one on this machine always is
    #[arg(long, value_name = "IP")]
    trusted_proxy: Vec<IpAddr>,
}

/// Retries any unfinished erasing every few seconds, whichever process began it.
async fn keep_erasing(store: Store) {
    let mut last_cause = None;
    loop {
        tokio::time::sleep(Duration::from_secs(5)).await;
        let cause = store
            .finish_erasing()
            .await
            .err()
            .map(|error| error.to_string());
        if let Some(cause) = cause.as_ref().filter(|_| cause != last_cause) {
            tracing::warn!(
                "deleted or withdrawn data cannot be cleared from the database's files yet: \
                 {cause}"
            );
        }
        last_cause = cause;
    }
}

impl Serve {
    pub fn run(self) -> Result<()> {
        let logs = tracing_subscriber::fmt()
            .with_writer(std::io::stderr)
            .with_target(false);
        logs.with_max_level(tracing::Level::INFO).init();
        // Each open connection takes a file descriptor, and the usual limit is only 1,024.
        rlimit::increase_nofile_limit(65_536).ok();
        self.location.with_store(true, async |store| {
            let token = secrets::token(&self.location.data)?;
            let stop = listen::stop_signal()?;
            let listener = TcpListener::bind(&self.listen).await;
            let listener = listener.with_context(|| {
                format!(
                    "cannot listen on {}; choose another with --listen",
                    self.listen
                )
            })?;
            let address = listener.local_addr()?;
            let shown = if address.ip().is_unspecified() {
                SocketAddr::new(Ipv4Addr::LOCALHOST.into(), address.port())
            } else {
                address
            };

            let mut links = format!("Studio: http://{shown}/studio/attention\n");
            for study in store.studies().await? {
                let name = &study.definition.name;
                let query = study.definition.shared.recruiter.service.link_query();
                links += &format!("Study {name}: http://{shown}/s/{name}{query}\n");
            }
            // The sign-in link contains the token, so it must not end up in a log file.
            if std::io::stdout().is_terminal() {
                links += &format!(
                    "Sign in: http://{shown}/studio/studies#token={}\n",
                    utf8_percent_encode(&token, NON_ALPHANUMERIC)
                );
            }
            print(links)?;
            if address.ip().is_loopback() {
                eprintln!(
                    "Only this machine can connect. For phones on your network, pass --listen \
                     0.0.0.0:{}.",
                    address.port()
                );
            }
            let launcher = Launcher {
                program: std::env::current_exe()?,
                data: self.location.data.clone(),
                database_url: self.location.database_url.clone(),
            };
            tokio::spawn(keep_erasing(store.clone()));
            listen::serve(
                listener,
                http::router(
                    store.clone(),
                    &token,
                    self.trusted_proxy.clone(),
                    address,
                    launcher,
                ),
                stop,
            )
            .await;
            Ok(())
        })
    }
}
