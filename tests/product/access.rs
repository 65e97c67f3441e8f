//! Access control, and the limits that apply to every client.

use std::io::Write;

use reqwest::Method;
use serde_json::{Value, json};
use tapsight_study::api::participant::{Open, Opened, Saved, Ticket, Upload};
use tapsight_study::api::problem::Reason;
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::session::event::{Batch, Event};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::api::{self, Page, consent};
use crate::support::server::Server;
use crate::support::*;

#[tokio::test]
async fn every_route_refuses_no_credential_and_another_sessions() {
    let server = Server::with_study(&format!(
        "{SHORT_MENU}[recruiter]\ncompletion_code = 'EARNED77'"
    ))
    .await;
    let victim = Page::open(&server.url, "s", &consent(Some("victim77")))
        .await
        .unwrap();
    let other = Page::new(&server.url, "s").await;
    victim.complete().await;
    let before = server.export("s").events(&victim.ticket.session);

    let mut tried = Vec::new();
    for secret in ["", &other.ticket.secret] {
        let ticket = Ticket {
            session: victim.ticket.session.clone(),
            secret: secret.into(),
        };
        let forged = Upload::new(
            ticket.clone(),
            vec![Batch {
                load: 1,
                first: 9000,
                events: vec![Event::Withdrew.at(1.0)],
            }],
        );
        let routes = [
            ("/", Value::Null, 200),
            ("/studio", Value::Null, 200),
            ("/studio/", Value::Null, 200),
            ("/healthz", Value::Null, 200),
            ("/s/{study}", Value::Null, 200),
            ("/s/{study}/", Value::Null, 200),
            ("/api/studies/{study}", Value::Null, 200),
            (
                "/api/studies/{study}/sessions",
                json!(consent(Some("victim77"))),
                409,
            ),
            (
                "/api/studies/{study}/sessions",
                json!(Open {
                    consent: None,
                    ..consent(None)
                }),
                401,
            ),
            (
                "/api/studies/{study}/sessions",
                json!(Open {
                    simulated_seed: Some(1),
                    ..consent(None)
                }),
                401,
            ),
            ("/api/events", json!(forged), 401),
            ("/api/finish", json!(ticket), 401),
            (
                "/api/picture",
                json!({ "ticket": ticket, "id": "any", "width": 800 }),
                401,
            ),
            ("/api/pictures/{id}", Value::Null, 401),
            ("/api/overview", Value::Null, 401),
            ("/studio/published/index.json", Value::Null, 200),
            ("/studio/published/{model}/{file}", Value::Null, 404),
            ("/api/downloads/{study}/{what}", Value::Null, 401),
            ("/tapsight-data/tapsight.db", Value::Null, 404),
        ];
        for (route, body, status) in routes {
            let method = if body.is_null() {
                Method::GET
            } else {
                Method::POST
            };
            let request = api::client()
                .request(
                    method,
                    format!(
                        "{}{}",
                        server.url,
                        route.replace("{study}", "s").replace("{what}", "payments")
                    ),
                )
                .bearer_auth(secret);
            let response = if body.is_null() {
                request
            } else {
                request.json(&body)
            }
            .send()
            .await
            .unwrap();
            assert_eq!(response.status(), status, "{route}");
            assert!(
                response.headers()["content-security-policy"]
                    .to_str()
                    .unwrap()
                    .starts_with("default-src 'none'")
            );
            assert_eq!(
                ["x-content-type-options", "referrer-policy"].map(|name| &response.headers()[name]),
                ["nosniff", "no-referrer"]
            );
            let text = response.text().await.unwrap();
            assert!(
                ["EARNED77", "victim77", &victim.ticket.session]
                    .iter()
                    .all(|private| !text.contains(private)),
                "{route}"
            );
            tried.push(route);
        }
    }
    let router = std::fs::read_to_string(root().join("collector-server/src/http/mod.rs")).unwrap();
    for route in router
        .split(".route(")
        .skip(1)
        .map(|rest| rest.split('"').nth(1).unwrap())
    {
        assert!(tried.contains(&route), "{route} is not tried here");
    }
    let router =
        std::fs::read_to_string(root().join("collector-server/src/http/research/mod.rs")).unwrap();
    let routes = Vec::from_iter(
        router
            .split(".route(")
            .skip(1)
            .map(|rest| rest.split('"').nth(1).unwrap()),
    );
    assert!(routes.len() > 10);
    for (route, method) in routes
        .into_iter()
        .flat_map(|route| [Method::GET, Method::POST, Method::DELETE].map(|method| (route, method)))
    {
        let path = route
            .replace("{study}", "s")
            .replace("{session}", &victim.ticket.session)
            .replace("{what}", "payments");
        let request = api::client()
            .request(method, format!("{}{path}", server.url))
            .bearer_auth(&victim.ticket.secret);
        assert_eq!(request.send().await.unwrap().status(), 401, "{route}");
    }
    assert_eq!(other.finish().await.unwrap_err().reason, Reason::Incomplete);
    assert_eq!(server.export("s").events(&victim.ticket.session), before);
    assert_eq!(
        api::client()
            .get(format!("{}/api/overview", server.url))
            .bearer_auth(TOKEN)
            .send()
            .await
            .unwrap()
            .status(),
        200
    );
    assert!(
        [TOKEN, &victim.ticket.secret]
            .iter()
            .all(|secret| !any_file_holds(server.path(), secret) && !server.links.contains(secret))
    );
}

#[tokio::test]
async fn a_faulty_upload_gets_a_clear_refusal_and_stores_nothing() {
    let server = Server::with_study(SHORT_MENU).await;
    let page = Page::new(&server.url, "s").await;
    let good = serde_json::to_string(&page.upload(&[Batch {
        load: 1,
        first: 0,
        events: vec![Event::Editing(EditingEvent::Wheel { by: [1.5, 0.0].into() }).at(1.0)],
    }]))
    .unwrap();
    let mut bomb = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    bomb.write_all(&vec![b' '; 50 << 20]).unwrap();
    let post = || api::client().post(format!("{}/api/events", server.url));
    for (request, reason, words) in [
        (
            post().body(good.replace("events/1", "events/2")),
            Reason::Invalid,
            "events/2, from a newer release",
        ),
        (
            post().body(good.replace("wheel", "whirl")),
            Reason::Invalid,
            "unknown variant `whirl`",
        ),
        (
            post().body(good.replace("1.5", "1e300")),
            Reason::Invalid,
            "out of range",
        ),
        (
            post().body(good.replace("\"load\":1", "\"load\":2")),
            Reason::Invalid,
            "page load",
        ),
        (
            post().body(good.replace("\"first\":0", "\"first\":5000000")),
            Reason::TooLarge,
            "5000000 events",
        ),
        (
            post().body(good.replace("[1.5", &"[".repeat(100_000))),
            Reason::Invalid,
            "not a valid events file",
        ),
        (
            post()
                .body(bomb.finish().unwrap())
                .header("content-encoding", "gzip"),
            Reason::Invalid,
            "without compression",
        ),
    ] {
        let problem = api::answer::<Saved>(request).await.unwrap_err();
        assert!(
            problem.reason == reason && problem.message.contains(words),
            "{problem:?}"
        );
    }
    assert!(server.export("s").events(&page.ticket.session).is_empty());

    server.sql("UPDATE sessions SET events = 4999999").await;
    let problem = page.send(&page.batches).await.unwrap_err();
    assert!(
        problem.reason == Reason::TooLarge && problem.message.contains("5000000 events"),
        "{problem}"
    );
    server.sql("UPDATE studies SET sessions = 100000").await;
    assert_eq!(
        Page::open(&server.url, "s", &consent(None))
            .await
            .err()
            .unwrap()
            .reason,
        Reason::Full
    );
}

#[tokio::test]
async fn slow_and_oversized_requests_are_refused_and_hold_up_nobody() {
    let server = Server::with_study(SHORT_MENU).await;
    let begin = async |request: String| {
        let mut stream = tokio::net::TcpStream::connect(server.url.trim_start_matches("http://"))
            .await
            .unwrap();
        stream.write_all(request.as_bytes()).await.ok();
        stream
    };
    let answer = async |mut stream: tokio::net::TcpStream| {
        let mut bytes = Vec::new();
        stream.read_to_end(&mut bytes).await.ok();
        String::from_utf8(bytes).unwrap()
    };
    let head = "POST /api/events HTTP/1.1\r\nhost: x\r\n";
    let with_cookie = |kibibytes: usize| {
        format!(
            "GET /healthz HTTP/1.1\r\nconnection: close\r\ncookie: {}\r\n\r\n",
            "a".repeat(kibibytes << 10)
        )
    };
    assert!(
        answer(begin(with_cookie(63)).await)
            .await
            .contains("200 OK")
    );
    assert!(
        !answer(begin(with_cookie(65)).await)
            .await
            .contains("200 OK")
    );
    let mut stalled = Vec::new();
    for _ in 0..100 {
        stalled.push([
            begin(head.into()).await,
            begin(format!("{head}content-length: 100\r\n\r\n{{")).await,
        ]);
    }
    let announced = answer(begin(format!("{head}content-length: 3000000\r\n\r\n")).await).await;
    let streamed = answer(
        begin(format!(
            "{head}transfer-encoding: chunked\r\n\r\n200001\r\n{}",
            " ".repeat(0x20_0001)
        ))
        .await,
    )
    .await;
    assert!(
        [announced, streamed]
            .iter()
            .all(|answer| answer.starts_with("HTTP/1.1 413") && answer.contains("at most 2 MiB"))
    );
    Page::new(&server.url, "s").await.complete().await;
    assert!(
        stalled[99][1].try_read(&mut [0]).is_err(),
        "that session ran while the others were still waiting"
    );
    for [in_headers, in_body] in stalled {
        assert!(
            !answer(in_headers).await.contains("200 OK")
                && answer(in_body).await.starts_with("HTTP/1.1 408")
        );
    }
}

#[tokio::test]
async fn a_lecture_hall_gets_in_a_flood_does_not_and_no_address_is_stored() {
    let server = Server::with_study(&SHORT_MENU.replace("blocks = 2", "blocks = 1")).await;
    // The header only names a client, as a reverse proxy on this machine would. Every request goes
    // to loopback.
    let open = async |client: &str, request: &Open| {
        let url = format!("{}/api/studies/s/sessions", server.url);
        api::answer::<Opened>(
            api::client()
                .post(url)
                .header("x-forwarded-for", client)
                .json(request),
        )
        .await
    };
    let first = consent(None);
    let mut admitted = 1;
    open("198.51.100.7", &first).await.unwrap();
    let refusal = loop {
        match open(
            &format!("203.0.113.{}, 198.51.100.7", admitted % 250),
            &consent(None),
        )
        .await
        {
            Ok(_) => admitted += 1,
            Err(problem) => break problem,
        }
        assert!(admitted < 2300);
    };
    assert!(
        refusal.reason == Reason::TooMany && admitted >= 2000,
        "{refusal} after {admitted}"
    );
    assert!(
        open("198.51.100.8", &consent(None)).await.is_ok(),
        "another address is not affected"
    );
    assert!(
        open(
            "198.51.100.7",
            &Open {
                nonce: api::random(),
                ..first
            }
        )
        .await
        .is_ok(),
        "nor is resuming"
    );
    assert!(!any_file_holds(server.path(), "198.51.100."));
}
