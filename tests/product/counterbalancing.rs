//! The orders in which people meet the conditions of a within-subject study.

use std::collections::{BTreeMap, BTreeSet};

use futures_util::future::join_all;

use crate::support::api::{PHONE, Page};
use crate::support::server::Server;
use crate::support::*;

/// How many of the finished sessions that count have each order. `simulated` is "0" or "1".
fn finishers_by_order(server: &Server, simulated: &str) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    for row in server.export("s").table("participants") {
        if row["status"] == "complete"
            && row["left_out"].is_empty()
            && row["simulated"] == simulated
        {
            *counts
                .entry(row["conditions_in_order"].clone())
                .or_default() += 1;
        }
    }
    counts
}

#[tokio::test]
async fn every_row_of_the_square_fills_in_spite_of_drop_outs_exclusions_and_simulated_runs() {
    let server =
        Server::with_study(&format!("design = 'within'\ntarget = 12\n{THREE_MENUS}")).await;
    server.simulate("s", 6);
    assert_eq!(
        Vec::from_iter(finishers_by_order(&server, "1").into_values()),
        [1; 6]
    );

    let ids = Vec::from_iter((0..12).map(|number| format!("P{number}")));
    let pages = join_all(ids.iter().map(|id| Page::of(&server.url, "s", id, PHONE))).await;
    for page in &pages[3..] {
        page.complete().await;
    }
    server.command("session exclude s P7 --reason asleep").ok();
    server.sql("UPDATE sessions SET seen_ms = 0").await;
    for _ in 0..4 {
        Page::new(&server.url, "s").await.complete().await;
    }
    assert_eq!(
        Vec::from_iter(finishers_by_order(&server, "0").into_values()),
        [2; 6]
    );
    assert!(server.command("study list").ok().contains("s,full"));
}

#[tokio::test]
async fn each_trial_names_its_menu_its_place_and_its_labels() {
    let server = Server::with_study(&format!(
        "design = 'within'\nrow_height = [32, 44]\n{THREE_MENUS}"
    ))
    .await;
    server.simulate("s", 6);
    let export = server.export("s");
    let people = export.table("participants");
    let mut places = BTreeSet::new();
    for trial in export.table("trials") {
        let person = people
            .iter()
            .find(|person| person["participant"] == trial["participant"])
            .unwrap();
        let entry = |list: &str, place: &str| {
            list.split('|')
                .nth(number(&trial, place) as usize - 1)
                .unwrap()
                .to_string()
        };
        assert_eq!(
            trial["menu"],
            entry(&person["conditions_in_order"], "order")
        );
        assert_eq!(
            trial["target_label"],
            entry(&trial["items"], "target_position")
        );
        assert_eq!(
            trial["selected_label"],
            entry(&trial["items"], "selected_position")
        );
        assert!(trial["menu"].ends_with(&format!("-{}px", number(&trial, "row_height"))));
        places.insert([trial["menu"].clone(), trial["order"].clone()]);
    }
    assert_eq!(
        places.len(),
        36,
        "each of six conditions stands in each place"
    );
}

#[tokio::test]
async fn a_fixed_order_is_the_files_and_a_random_one_varies() {
    for (order, is_expected) in [("fixed", true), ("random", false)] {
        let server = Server::with_study(&format!(
            "design = 'within'\norder = '{order}'\n{THREE_MENUS}"
        ))
        .await;
        server.simulate("s", 12);
        assert_eq!(
            finishers_by_order(&server, "1").get("a|b|c") == Some(&12),
            is_expected
        );
    }
}

#[tokio::test]
async fn editors_are_counterbalanced_and_named_like_menus() {
    let editor = |name| {
        format!(
            "[[editors]]\nname = '{name}'\napplication = 'email'\nabove = ['G3']\nbelow = ['G5']\n"
        )
    };
    let shared = "kind = 'editing'\ndesign = 'within'\nrounds = 1\ntasks_per_round = [2]\ncondition_questions = [{preset = 'ease'}]";
    let server = Server::with_study(&format!("{shared}\n{}{}", editor("old"), editor("new"))).await;
    server.simulate("s", 4);
    assert_eq!(
        finishers_by_order(&server, "1"),
        [("new|old".into(), 2), ("old|new".into(), 2)].into()
    );
    let export = server.export("s");
    for table in ["tasks", "answers"] {
        let rows = export.table(table);
        let first_with_old = rows
            .iter()
            .filter(|row| row["editor"] == "old" && row["order"] == "1");
        assert_eq!(
            BTreeSet::from_iter(first_with_old.map(|row| &row["participant"])).len(),
            2,
            "{table}"
        );
    }
    let findings = server.findings("s", "--include-simulated");
    assert_eq!(
        findings["differences"][0]["people"],
        serde_json::json!([4, 4])
    );
}
