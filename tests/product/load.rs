//! The server under load.

use std::process::Command;
use std::time::Instant;

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::Value;
use tapsight_study::api::participant::{Open, Opened};
use tapsight_study::kinds::editing::event::EditingEvent;
use tapsight_study::session::event::{Batch, Event};

use crate::support::api::{DESKTOP, PHONE, Page, consent, post, research};
use crate::support::editor::one_task;
use crate::support::server::Server;
use crate::support::*;

/// Stores a session whose only task has `moves` pointer moves, at 125 a second. Returns the request
/// that opens the session.
async fn long_session(server: &Server, moves: u32) -> Open {
    let request = Open {
        device: DESKTOP,
        ..consent(Some("long"))
    };
    let mut page = Page::open(&server.url, "s", &request).await.unwrap();
    let mut events = Vec::from_iter(page.events().map(|timed| timed.clone()));
    let mut rest = events.split_off(
        events
            .iter()
            .rposition(|it| matches!(it.event, Event::Editing(EditingEvent::Region { .. })))
            .unwrap()
            + 1,
    );
    let start_ms = events.last().unwrap().t_ms;
    let pointer_move = |number: u32| {
        let at = [(number % 1200) as f32, (number % 770) as f32].into();
        Event::PointerMove { at }.at(start_ms + 8.0 * f64::from(number))
    };
    events.extend((0..moves).map(pointer_move));
    rest.iter_mut()
        .for_each(|timed| timed.t_ms += 8.0 * f64::from(moves));
    events.extend(rest);
    for (first, events) in (0..).step_by(2000).zip(events.chunks(2000)) {
        page.send(&[Batch {
            load: 1,
            first,
            events: events.to_vec(),
        }])
        .await
        .unwrap();
    }
    request
}

/// Opens the session four times at once as its participant, and then four times as the researcher.
/// Returns the server's peak memory in MB after each of the two stages.
async fn open_four_times(server: &mut Server, request: &Open) -> [u64; 2] {
    server.restart();
    for opened in
        join_all((0..4).map(|_| post::<Opened>(&server.url, "studies/s/sessions", request))).await
    {
        opened.unwrap();
    }
    let participant_mb = peak_mb(server.process.id()).unwrap();
    let path = format!("sessions/{}", server.payments("s")[0]["session"]);
    for replay in
        join_all((0..4).map(|_| research::<Value>(server, Method::GET, &path, Value::Null))).await
    {
        assert!(replay.unwrap()["recording"]["mouse"][0].is_array());
    }
    [participant_mb, peak_mb(server.process.id()).unwrap()]
}

#[tokio::test]
async fn a_participant_opens_a_long_session_without_the_server_holding_its_events() {
    let mut server = Server::with_study(&one_task("email")).await;
    let request = long_session(&server, 500_000).await;
    let [participant_mb, _] = open_four_times(&mut server, &request).await;
    assert!(participant_mb < 120, "{participant_mb} MB");
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_long_sessions() {
    for moves in [49_000, 490_000, 4_900_000] {
        let mut server = Server::with_study(&one_task("email")).await;
        let request = long_session(&server, moves).await;
        let fixation = |number: u32| {
            format!(
                "{},250,{},{}\n",
                320 * number,
                number * 40 % 1200,
                number * 40 % 770
            )
        };
        server.write(
            "gaze.csv",
            format!(
                "start_ms,duration_ms,x,y\n{}",
                String::from_iter((0..moves / 40).map(fixation))
            ),
        );
        server
            .command("session attach s long gaze.csv --offset-ms 0")
            .ok();
        let [participant_mb, researcher_mb] = open_four_times(&mut server, &request).await;

        assert!(
            participant_mb < 120 && researcher_mb < 800,
            "{participant_mb} and {researcher_mb} MB"
        );

        let began = Instant::now();
        server.restart();
        while research::<Value>(&server, Method::GET, "studies/s/figures", Value::Null)
            .await
            .unwrap()["unread"]
            != 0
        {
            pause(10).await;
        }
        println!(
            "{moves} moves: four openings take {participant_mb} MB, four replays {researcher_mb} \
             MB, the figures {:.2} s",
            began.elapsed().as_secs_f64()
        );
    }
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_deleting_a_session_from_small_and_large_stores() {
    let server = Server::start().await;
    for (added, total) in [(100, 100), (6400, 6500)] {
        server
            .command(&format!(
                "simulate menu --url {} --participants {added} --seed {total}",
                server.url
            ))
            .ok();
        let page = Page::of(&server.url, "menu", "leaver", PHONE).await;
        page.complete().await;
        let began = Instant::now();
        research::<()>(
            &server,
            Method::DELETE,
            &format!("sessions/{}", page.ticket.session),
            Value::Null,
        )
        .await
        .unwrap();
        println!(
            "among {total} sessions, deleting one takes {:.0} ms",
            1000.0 * began.elapsed().as_secs_f64()
        );
    }
}

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_durable_saves_from_64_clients() {
    let server = Server::start().await;
    // Each client sends one batch for each trial, and waits for it to be on disk before the next.
    let simulate = |participants: usize, seed: usize| {
        let report = server
            .command(&format!(
                "simulate menu --url {} --participants {participants} --seed {seed}",
                server.url
            ))
            .ok();
        print!("{report}");
        report
            .split(", ")
            .find_map(|part| part.strip_suffix(" a second"))
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    let empty = simulate(640, 1);
    simulate(9360, 2);
    let full = simulate(640, 3);
    let size = server
        .path()
        .join("tapsight-data/tapsight.db")
        .metadata()
        .map_or(0, |file| file.len() >> 20);
    println!(
        "with 10,000 stored sessions ({size} MB): {:.0}% of the first rate",
        100.0 * full / empty
    );
    println!(
        "the server's peak memory: {} MB",
        peak_mb(server.process.id()).unwrap()
    );
    assert!(
        server
            .command("study list")
            .ok()
            .contains("menu,open,unordered-8,0,0,0")
    );
    if let Some(script) = std::env::var_os("TAPSIGHT_PSITURK") {
        let peer: f64 = Command::new(script)
            .env("KILLS", "0")
            .ok()
            .lines()
            .last()
            .unwrap()
            .parse()
            .unwrap();
        println!(
            "psiTurk: {peer:.0} saves a second; Tapsight has {:.0} times that",
            empty / peer
        );
    }
}
