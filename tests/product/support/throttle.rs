//! A slow network link on loopback. Unlike a browser's own throttling, it also applies to a
//! worker's requests.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};

/// The "fast 4G" preset of Chromium's developer tools: 9 Mbit/s down, with a round trip of 60 ms.
const BYTES_A_SECOND: f64 = 9e6 / 8.0;
const ROUND_TRIP: Duration = Duration::from_millis(60);

pub struct Link {
    pub url: String,
    sent: Arc<AtomicUsize>,
}

impl Link {
    /// Opens a slow link to `url`, which must be on loopback.
    pub async fn to(url: &str) -> Self {
        let mut url = url::Url::parse(url).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = url.port().unwrap();
        let sent = Arc::new(AtomicUsize::new(0));
        let free_at = Arc::new(Mutex::new(Instant::now()));
        url.set_port(Some(listener.local_addr().unwrap().port()))
            .unwrap();
        let link = Self {
            url: url.into(),
            sent: sent.clone(),
        };
        tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                let server = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
                client.set_nodelay(true).unwrap();
                let (mut from_client, mut to_client) = client.into_split();
                let (mut from_server, mut to_server) = server.into_split();
                tokio::spawn(async move {
                    let mut buffer = vec![0; 1 << 16];
                    sleep(ROUND_TRIP).await;
                    while let Ok(count @ 1..) = from_client.read(&mut buffer).await {
                        sleep(ROUND_TRIP).await;
                        to_server.write_all(&buffer[..count]).await.ok();
                    }
                });
                let sent = sent.clone();
                let free_at = free_at.clone();
                tokio::spawn(async move {
                    let mut buffer = vec![0; 1 << 14];
                    while let Ok(count @ 1..) = from_server.read(&mut buffer).await {
                        let through_at = {
                            let mut free_at = free_at.lock().await;
                            // The timer fires a little late each time, and those delays must not
                            // add up.
                            *free_at = (*free_at).max(Instant::now() - Duration::from_millis(4))
                                + Duration::from_secs_f64(count as f64 / BYTES_A_SECOND);
                            *free_at
                        };
                        sleep_until(through_at).await;
                        sent.fetch_add(count, Ordering::Relaxed);
                        to_client.write_all(&buffer[..count]).await.ok();
                    }
                });
            }
        });
        link
    }

    /// How many bytes have been sent to the browser.
    pub fn sent(&self) -> usize {
        self.sent.load(Ordering::Relaxed)
    }
}
