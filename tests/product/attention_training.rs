//! Training the attention models, on simulated people and on the reference data.

use std::path::Path;
use std::time::Instant;

use ndarray::ArrayD;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use tapsight_data::attention::Method;
use tapsight_data::recording::{Recording, Screen};

use crate::models::made_up_recording;
use crate::support::*;

/// Writes recordings of made-up people who look two degrees to the left of the mouse, which nobody
/// in the real data does.
fn odd_people(folder: &Path, people: std::ops::Range<u64>) {
    std::fs::create_dir_all(folder).unwrap();
    for person in people {
        let mut rng = ChaCha8Rng::seed_from_u64(person);
        let empty = Recording::new(
            format!("r{person}"),
            format!("p{person}"),
            Screen {
                width: 400.0,
                height: 300.0,
                px_per_degree: 20.0,
            },
        );
        let mut recording = Recording {
            duration_ms: 30_000.0,
            simulated: true,
            ..empty
        };
        for t_ms in (0..60).map(|step| f64::from(step) * 499.0 + person as f64) {
            let x = rng.random_range(60.0..380.0);
            let y = rng.random_range(20.0..280.0);
            recording.mouse.push((t_ms, x, y).into());
            recording.fixations.push((t_ms, 400.0, x - 40.0, y).into());
        }
        std::fs::write(
            folder.join(format!("{person}.json")),
            json!(recording).to_string(),
        )
        .unwrap();
    }
}

fn evaluate(folder: &Path, line: &str) -> (Value, String) {
    let (report, messages) = tapsight(folder, &format!("evaluate attention --json {line}")).both();
    (
        serde_json::from_str::<Value>(&report).unwrap()["by_source"].take(),
        messages,
    )
}

fn nss(source: &Value, mode: &str, predictor: &str) -> f64 {
    source["modes"][mode][predictor]["nss"]["value"]
        .as_f64()
        .unwrap()
}

#[test]
fn either_method_trains_from_scratch_or_from_the_shipped_model() {
    let folder = tempfile::tempdir().unwrap();
    odd_people(&folder.path().join("some"), 0..12);
    odd_people(&folder.path().join("others"), 20..24);
    let (before, warning) = evaluate(folder.path(), "others");
    assert!(warning.is_empty() && before["others"]["simulated"] == true);
    for (from, out) in [("", "scratch"), ("--from shipped", "tuned")] {
        for method in ["paper", "mixture"] {
            assert!(
                tapsight(
                    folder.path(),
                    &format!("train attention some --method {method} {from} --out {out}")
                )
                .ok()
                .contains("3 simulated people")
            );
            let written = tapsight(
                folder.path(),
                &format!("predict attention others/20.json --mode static --model {out} --out maps"),
            )
            .ok();
            let map: ArrayD<f32> =
                ndarray_npy::read_npy(folder.path().join(written.trim())).unwrap();
            assert_eq!(
                (map.sum() - 1.0).abs() < 1e-3,
                method == "mixture",
                "without --method, the best one that is there is used"
            );
        }
        let (after, _) = evaluate(folder.path(), &format!("others --model {out}"));
        let [before, after] = [&before, &after].map(|report| {
            ["mixture", "paper"].map(|method| nss(&report["others"], "online", method))
        });
        assert!(
            after[0] > 3.0 * before[0] && after[0] > 3.0 * after[1] && after[1] > 0.5,
            "{out}: {before:?} {after:?}"
        );
    }
    assert!(
        evaluate(folder.path(), "some --model tuned --method paper")
            .1
            .contains("trained on 12 of these people")
    );
    let text = tapsight(folder.path(), "evaluate attention others").ok();
    assert!(
        [
            "AUC-Borji",
            "true map",
            "Next fixation",
            "Error in normalised time",
            "lag behind",
            "no measure of accuracy"
        ]
        .iter()
        .all(|part| text.contains(part)),
        "{text}"
    );

    std::fs::write(
        folder.path().join("blind.json"),
        made_up_recording().to_string(),
    )
    .unwrap();
    assert!(
        tapsight(folder.path(), "train attention blind.json --out x")
            .fails()
            .contains("tapsight session attach")
    );
}

#[test]
#[ignore = "needs the reference data"]
fn reference_people_left_out_get_twice_the_papers_online_nss_from_the_mixture() {
    let folder = reference("attention");
    let (report, warning) = evaluate(&folder, "typing/test pointing/test");
    assert!(warning.is_empty());
    for (set, papers_reference) in [("typing/test", 2.3), ("pointing/test", 1.0)] {
        let source = &report[set];
        let [online, paper] = ["mixture", "paper"].map(|method| nss(source, "online", method));
        assert!(
            online >= 2.0 * paper && (paper / papers_reference - 1.0).abs() < 0.25,
            "{set}: {online} against {paper}"
        );
        assert!(
            source["modes"]["online"]["nss_gain_over"]["input_alone"]["low"].as_f64() > Some(0.0),
            "{set}"
        );
        assert!(
            nss(source, "offline", "mixture") >= online
                && nss(source, "static", "mixture") > nss(source, "static", "paper"),
            "{set}"
        );
        if set == "pointing/test" {
            let [pixels, gbvs, covsal] =
                ["pixels", "gbvs", "covsal"].map(|it| nss(source, "online", it));
            assert!(
                online >= 2.0 && online > pixels && pixels > gbvs.max(covsal),
                "{source}"
            );
        }
        assert!(
            nss(source, "layout", "mixture") > nss(source, "layout", "equal_boxes"),
            "{set}"
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn reference_pointing_is_predicted_from_its_pictures_without_any_given_box() {
    let folder = tempfile::tempdir().unwrap();
    let data = reference("attention/pointing/test");
    for file in std::fs::read_dir(&data).unwrap().flatten() {
        let mut recording = Recording::read(&std::fs::read(file.path()).unwrap()).unwrap();
        let Some(picture) = &mut recording.picture else {
            continue;
        };
        picture.file = data.join(&picture.file).display().to_string();
        recording.regions.clear();
        std::fs::write(
            folder.path().join(file.file_name()),
            json!(recording).to_string(),
        )
        .unwrap();
    }
    let (report, _) = evaluate(folder.path(), ". --method mixture");
    let source = report.as_object().unwrap().values().next().unwrap();
    assert!(nss(source, "online", "mixture") >= 1.7, "{source}");
}

#[test]
#[ignore = "a benchmark"]
fn benchmark_reference_data_trains_both_attention_methods() {
    let data = reference("attention");
    let out = tempfile::tempdir().unwrap();
    for method in Method::ALL {
        let began = Instant::now();
        let mut command = tapsight(
            out.path(),
            &format!("train attention --method {method} --out model"),
        );
        command.arg(&data);
        let (_, peak_mb) = with_peak_memory(command);
        println!(
            "training {method} on all reference data: {:.0} s, {peak_mb} MB",
            began.elapsed().as_secs_f64()
        );
    }
}
