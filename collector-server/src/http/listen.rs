//! Accepts connections until told to stop, then lets the requests in flight finish.

use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

use crate::limits::{HEADER_BYTES, SILENCE};

/// How long the requests in flight get to finish at shutdown. Pages retry any that are cut off.
const SHUTDOWN_GRACE: Duration = Duration::from_secs(8);

/// Serves `router` until `stop` resolves. This replaces `axum::serve`, which has no limit on how
/// long a client may take to send its headers.
pub async fn serve(mut listener: TcpListener, router: Router, stop: impl Future<Output = ()>) {
    let graceful = GracefulShutdown::new();
    let mut stop = std::pin::pin!(stop);
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(SILENCE)
        .max_buf_size(HEADER_BYTES)
        .max_header_size(HEADER_BYTES);
    loop {
        let (stream, peer) = tokio::select! {
            accepted = Listener::accept(&mut listener) => accepted,
            () = &mut stop => break,
        };
        stream.set_nodelay(true).ok();
        let router = TowerToHyperService::new(router.clone());
        let service = service_fn(move |mut request: hyper::Request<_>| {
            request.extensions_mut().insert(peer);
            router.call(request)
        });
        tokio::spawn(graceful.watch(http.serve_connection(TokioIo::new(stream), service)));
    }
    drop(listener);
    tokio::time::timeout(SHUTDOWN_GRACE, graceful.shutdown())
        .await
        .ok();
}

/// Returns the URLs at which other devices can reach a server that listens on `address`.
pub fn reachable(address: SocketAddr) -> Vec<String> {
    let mut hosts = vec![address.ip()];
    if address.ip().is_unspecified() {
        let interfaces = if_addrs::get_if_addrs()
            .unwrap_or_default()
            .into_iter()
            .filter(|interface| interface.is_oper_up() && !interface.is_link_local());
        hosts = interfaces
            .map(|interface| interface.ip())
            .filter(|host| host.is_ipv4() || address.is_ipv6())
            .collect();
    }
    // Addresses in 172.16.0.0/12 usually belong to a container's bridge, which a phone cannot
    // reach, so they come after the other IPv4 addresses.
    hosts.sort_by_key(|host| (host.is_ipv6(), host.to_string().starts_with("172.")));
    hosts
        .into_iter()
        .filter(|host| !host.is_loopback())
        .map(|host| format!("http://{}", SocketAddr::new(host, address.port())))
        .collect()
}

/// Returns a future that resolves on Ctrl-C or SIGTERM. SIGTERM is caught from this call on, even
/// before the future is polled.
pub fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_close()?;
    Ok(async move {
        tokio::select! {
            _ = tokio::signal::ctrl_c() => {}
            _ = terminate.recv() => {}
        }
    })
}
