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

/// Pages retry whatever is cut off after this.
const LAST_REQUESTS: Duration = Duration::from_secs(8);

/// `axum::serve` has no limit on the time that headers take, so connections are served here.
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
    tokio::time::timeout(LAST_REQUESTS, graceful.shutdown())
        .await
        .ok();
}

/// Where other devices reach a server that listens on `address`.
pub fn reachable(address: SocketAddr) -> Vec<String> {
    let mut hosts = vec![address.ip()];
    if address.ip().is_unspecified() {
        let interfaces = if_addrs::get_if_addrs()
            .unwrap_or_default()
            .into_iter()
            .filter(|it| it.is_oper_up() && !it.is_link_local());
        hosts = interfaces
            .map(|interface| interface.ip())
            .filter(|host| host.is_ipv4() || address.is_ipv6())
            .collect();
    }
    // A container's bridge is usually in 172.16.0.0/12, and of no use to a phone.
    hosts.sort_by_key(|host| (host.is_ipv6(), host.to_string().starts_with("172.")));
    hosts
        .into_iter()
        .filter(|host| !host.is_loopback())
        .map(|host| format!("http://{}", SocketAddr::new(host, address.port())))
        .collect()
}

/// Listens from now on, and resolves at Ctrl-C or SIGTERM.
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
