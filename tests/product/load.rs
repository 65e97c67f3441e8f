//! The server under load.

use std::process::Command;

use crate::support::server::Server;
use crate::support::*;

#[tokio::test]
#[ignore = "a benchmark"]
async fn benchmark_durable_saves_from_64_clients() {
    let server = Server::start().await;
    // Each client sends one batch for each trial, and waits for it to be on disk before the next.
    let simulate = |participants: usize, seed: usize| {
        let report = server
            .command(&format!("simulate menu --url {} --participants {participants} --seed {seed}", server.url))
            .ok();
        print!("{report}");
        report.split(", ").find_map(|part| part.strip_suffix(" a second")).unwrap().parse::<f64>().unwrap()
    };
    let empty = simulate(640, 1);
    simulate(9360, 2);
    let full = simulate(640, 3);
    let size = server.path().join("tapsight-data/tapsight.db").metadata().map_or(0, |file| file.len() >> 20);
    println!("with 10,000 stored sessions ({size} MB): {:.0}% of the first rate", 100.0 * full / empty);
    println!("the server's peak memory: {} MB", peak_mb(server.process.id()).unwrap());
    assert!(server.command("study list").ok().contains("menu,open,unordered-8,0,0,0"));
    if let Some(script) = std::env::var_os("TAPSIGHT_PSITURK") {
        let peer: f64 = Command::new(script).env("KILLS", "0").ok().lines().last().unwrap().parse().unwrap();
        println!("psiTurk: {peer:.0} saves a second; Tapsight has {:.0} times that", empty / peer);
    }
}
