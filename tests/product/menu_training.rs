//! Training the menu model, on simulated people and on the reference data.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::path::Path;
use std::time::Instant;

use rand::rngs::ChaCha8Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tapsight_data::model::Model;
use tapsight_predict::metrics::r_squared;
use tapsight_synthesis::person::factor;
use tapsight_synthesis::words;

use crate::support::*;

/// Writes a trial table of made-up people who follow different laws from the product's simulated
/// participant: a power law of practice, a bonus for recently used items, and faster times at both
/// ends of the menu. The table also has each trial's true mean time.
fn other_people(path: &Path, count: usize, seed: u64) {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let countries = Vec::from_iter(words::countries());
    let mut table = String::from(
        "participant,trial,block,organisation,input,items,target_position,time_ms,correct,\
         simulated,true_ms\n",
    );
    for person in 0..count {
        let length = [8, 12, 16][person % 3];
        let pace = factor(0.1, &mut rng);
        let items = countries
            .sample(&mut rng, length)
            .copied()
            .collect::<Vec<_>>()
            .join("|");
        let mut order = Vec::from_iter(0..length);
        let mut last_use = vec![f64::NEG_INFINITY; length];
        let mut trial = 0.0;
        for block in 1..=12 {
            order.shuffle(&mut rng);
            for &item in &order {
                trial += 1.0;
                let place = item as f64;
                let recency =
                    (-(trial - std::mem::replace(&mut last_use[item], trial)) / 6.0).exp();
                let at_an_end = if item == 0 || item == length - 1 {
                    0.7
                } else {
                    1.0
                };
                let search_ms = (300.0 + 70.0 * place + 25.0 * length as f64)
                    * f64::from(block).powf(-0.6)
                    * (1.0 - 0.4 * recency)
                    * at_an_end;
                let true_ms =
                    450.0 + 90.0 * (1.0 + (place - length as f64 / 2.0).abs()).log2() + search_ms;
                let time_ms = true_ms * pace * factor(0.25, &mut rng);
                let correct = u8::from(rng.random_bool(0.97));
                writeln!(
                    table,
                    "{seed}-{person},{trial},{block},unordered,touch,{items},{},{time_ms:.1},\
                     {correct},1,{true_ms:.1}",
                    item + 1
                )
                .unwrap();
            }
        }
    }
    std::fs::write(path, table).unwrap();
}

/// Returns two target-level R² values on `test.csv`: that of the model which `options` selects, and
/// that of the true mean times.
fn on_test_people(folder: &Path, options: &str) -> [f64; 2] {
    let rows = rows(&tapsight(folder, &format!("predict menu test.csv {options}")).ok());
    let mut cells: BTreeMap<_, Vec<&Row>> = BTreeMap::new();
    for row in rows.iter().filter(|row| row["correct"] == "1") {
        cells
            .entry((
                row["items"].matches('|').count(),
                &row["block"],
                &row["target_position"],
            ))
            .or_default()
            .push(row);
    }
    let mean = |rows: &[&Row], name| {
        rows.iter().map(|row| number(row, name)).sum::<f64>() / rows.len() as f64
    };
    ["predicted_ms", "true_ms"].map(|name| {
        r_squared(&Vec::from_iter(
            cells
                .values()
                .map(|rows| (mean(rows, "time_ms"), mean(rows, name))),
        ))
        .unwrap()
    })
}

fn with_people(training: usize, test: usize) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    other_people(&folder.path().join("train.csv"), training, 1);
    other_people(&folder.path().join("test.csv"), test, 2);
    folder
}

#[test]
fn from_scratch_on_150_people_it_comes_within_a_twentieth_of_the_noise_ceiling() {
    let folder = with_people(150, 150);
    let (scores, messages) = tapsight(folder.path(), "train menu train.csv --out model").both();
    assert!(
        scores.contains("30 simulated people") && messages.contains("are wrong or unusable"),
        "{scores}{messages}"
    );
    let [model, ceiling] = on_test_people(folder.path(), "--model model");
    println!(
        "{messages}from scratch on 150 simulated people: R² {model:.3}, the true means \
         {ceiling:.3}"
    );
    assert!(model > ceiling - 0.05, "{model} against {ceiling}");

    let (report, warning) =
        tapsight(folder.path(), "evaluate menu test.csv --model model --json").both();
    let report: Value = serde_json::from_str(&report).unwrap();
    let [value, low, high] = ["value", "low", "high"].map(|end| {
        report["overall"]["model"]["target_r2"][end]
            .as_f64()
            .unwrap()
    });
    assert!(
        (value - model).abs() < 0.002
            && low < high
            && (report["overall"]["noise_ceiling"].as_f64().unwrap() - ceiling).abs() < 0.03
    );
    assert!(
        report["simulated"] == true
            && warning.is_empty()
            && report["by_length"]["12"]["people"] == 50
    );
    let (text, warning) = tapsight(folder.path(), "evaluate menu train.csv --model model").both();
    assert!(
        warning.contains("trained on 150 of these people")
            && text.contains("no measure of accuracy on people"),
        "{warning}"
    );
}

#[test]
fn twenty_people_adapt_the_shipped_model_and_a_seed_gives_one_model() {
    let folder = with_people(21, 150);
    let files = |options: &str| {
        tapsight(
            folder.path(),
            &format!("train menu train.csv --from shipped --out model {options}"),
        )
        .ok();
        Vec::from_iter(
            Model::Menu
                .files()
                .iter()
                .map(|file| std::fs::read(folder.path().join("model").join(file)).unwrap()),
        )
    };
    let other_seed = files("--seed 2");
    let first = files("");
    assert!(first == files("") && first != other_seed);
    let [before, ceiling] = on_test_people(folder.path(), "");
    let [after, _] = on_test_people(folder.path(), "--model model");
    println!(
        "fine-tuned on 21 simulated people: R² {before:.3} before, {after:.3} after, the true \
         means {ceiling:.3}"
    );
    assert!(
        after > before && after > ceiling - 0.15,
        "{before} {after} {ceiling}"
    );
    let card = String::from_utf8_lossy(&first[0]);
    assert!(
        card.contains("bailly") && card.contains("No real touch data") && !card.contains("\"1-0\""),
        "{card}"
    );
    let (_, warning) = tapsight(
        folder.path(),
        "evaluate menu train.csv --from model --folds 2",
    )
    .both();
    assert!(
        warning.contains("trained on 21 of these people"),
        "{warning}"
    );
}

#[test]
fn the_papers_recipe_learns_too() {
    let folder = with_people(15, 60);
    tapsight(
        folder.path(),
        "train menu train.csv --recipe paper --out model",
    )
    .ok();
    let [model, _] = on_test_people(folder.path(), "--model model");
    assert!(model > 0.6, "{model}");
}

#[test]
#[ignore = "needs the reference data"]
fn reference_menus_are_predicted_from_scratch_better_than_by_the_refitted_sdp() {
    let folder = reference("menu");
    // Each minimum R² is a little below the value reported in docs/menu-model.md.
    for (table, least, published, refitted) in [
        ("bailly-2014-semantic-8.csv", 0.47, -4.55, 0.46),
        ("ephemeral-control-16.csv", 0.60, 0.01, 0.41),
    ] {
        // On so few people, one run's score depends much on its seed, and so on the processor too.
        let run = |seed| {
            let printed = tapsight(
                &folder,
                &format!("evaluate menu {table} --folds 5 --json --seed {seed}"),
            )
            .ok();
            serde_json::from_str::<Value>(&printed).unwrap()["overall"].take()
        };
        let mut runs = [1, 2, 3, 4, 5].map(run);
        let model_r2 = |scores: &Value| scores["model"]["target_r2"]["value"].as_f64().unwrap();
        runs.sort_by(|a, b| model_r2(a).total_cmp(&model_r2(b)));
        let scores = &runs[2];
        let r2 = |name: &str| scores[name]["target_r2"]["value"].as_f64().unwrap();
        println!(
            "{table}: R² {}, SDP {}, gain {}",
            r2("model"),
            r2("sdp_refitted"),
            scores["gain_over_sdp_refitted"]
        );
        assert!(
            (r2("sdp_published") - published).abs() < 0.05
                && (r2("sdp_refitted") - refitted).abs() < 0.05,
            "{scores}"
        );
        assert!(
            r2("model") > least && r2("model") > r2("sdp_refitted"),
            "{scores}"
        );
        let end = |name: &str| scores["model"]["target_r2"][name].as_f64().unwrap();
        assert!(
            (end("high") - (2.0 * r2("model") - end("low")).min(1.0)).abs() < 0.002,
            "the interval is centred, except that it ends at 1: {scores}"
        );
    }
}

#[test]
#[ignore = "a benchmark"]
fn benchmark_training_on_data_of_the_papers_size() {
    for people in [150, 1105] {
        let folder = with_people(people, 150);
        let began = Instant::now();
        let (messages, peak_mb) =
            with_peak_memory(tapsight(folder.path(), "train menu train.csv --out model"));
        let seconds = began.elapsed().as_secs_f64();
        let [model, ceiling] = on_test_people(folder.path(), "--model model");
        println!(
            "{messages}{people} simulated people: {seconds:.1} s in all, {peak_mb} MB, R² \
             {model:.3} of {ceiling:.3}"
        );
        assert!(model > ceiling - 0.05);
    }
}
