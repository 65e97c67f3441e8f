//! The worked analyses in `docs/examples`.

use std::process::Command;

use crate::support::server::Server;
use crate::support::*;

/// The ratio and the two ends of its interval, from an analysis's last line.
fn ratio_in(printed: &str) -> Vec<f64> {
    assert!(printed.starts_with("These data include simulated sessions."));
    let last_line = printed.lines().last().unwrap();
    let figures = last_line
        .strip_prefix("Time on neu over time on alt: ")
        .unwrap();
    figures
        .split([' ', ')'])
        .filter_map(|word| word.parse().ok())
        .collect()
}

#[tokio::test]
async fn the_mixed_models_in_r_and_python_agree_with_each_other_and_with_the_report() {
    let examples = root().join("docs/examples");
    let server = Server::start().await;
    server
        .command("study add")
        .arg(examples.join("two-menus.toml"))
        .ok();
    server.simulate("zwei-menues", 24);
    let export = server.export("zwei-menues").folder;

    let in_r = ratio_in(
        &Command::new("Rscript")
            .arg(examples.join("mixed_model.R"))
            .arg(&export)
            .ok(),
    );
    let in_python = ratio_in(
        &python()
            .arg(examples.join("mixed_model.py"))
            .arg(&export)
            .ok(),
    );
    assert!(
        (in_r[0] - in_python[0]).abs() < 0.002,
        "{in_r:?} {in_python:?}"
    );
    assert!(
        (in_r[1] - in_python[1]).abs() < 0.01,
        "{in_r:?} {in_python:?}"
    );

    let findings = server.findings("zwei-menues", "--include-simulated");
    let mean_ms = |index: usize| findings["conditions"][index]["mean_ms"].as_f64().unwrap();
    assert!(
        (in_r[1]..in_r[2]).contains(&(mean_ms(1) / mean_ms(0))),
        "{in_r:?}"
    );
}
