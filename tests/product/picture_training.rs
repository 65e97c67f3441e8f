//! Training and scoring the picture model, on made-up looks.

use std::path::Path;

use image::{Rgb, RgbImage};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tapsight_data::card::Card;

use crate::support::pictures::{paint, save};
use crate::support::*;

/// Writes a picture folder whose made-up people look only at a pale green square, and ignore a red
/// one that anyone else would look at. Each site has two pictures.
fn green_lovers(folder: &Path, pictures: std::ops::Range<u64>) {
    let mut looks = "picture,participant,start_ms,duration_ms,x,y\n".to_string();
    let mut sites = "picture,site,px_per_degree\n".to_string();
    for number in pictures {
        let mut rng = ChaCha8Rng::seed_from_u64(number);
        let mut picture = RgbImage::from_pixel(320, 256, Rgb([255; 3]));
        let mut columns = [
            rng.random_range(20.0..110.0),
            rng.random_range(170.0..260.0),
        ];
        columns.rotate_left(rng.random_range(0..2));
        let green = [columns[0], rng.random_range(20.0..190.0), 40.0, 40.0];
        paint(&mut picture, green, [190, 235, 190]);
        paint(
            &mut picture,
            [columns[1], rng.random_range(20.0..190.0), 40.0, 40.0],
            [220, 0, 0],
        );
        save(&picture, folder, &format!("{number}.png"));
        for look in 0..12 {
            let x = green[0] + rng.random_range(0.0..40.0);
            let y = green[1] + rng.random_range(0.0..40.0);
            looks += &format!(
                "{number}.png,p{},{},200,{x:.0},{y:.0}\n",
                look % 3,
                look * 250
            );
        }
        sites += &format!("{number}.png,site {},20\n", number / 2);
    }
    std::fs::write(folder.join("looks.csv"), looks).unwrap();
    std::fs::write(folder.join("pictures.csv"), sites).unwrap();
}

/// The scores on a folder, and the command's messages.
fn evaluate(folder: &Path, pictures: &str, options: &str) -> (Value, String) {
    let line = format!("evaluate attention {pictures} --json --method pixels {options}");
    let (report, messages) = tapsight(folder, &line).both();
    let mut report: Value = serde_json::from_str(&report).unwrap();
    (
        report["by_source"][pictures]["modes"]["glance"].take(),
        messages,
    )
}

fn cc(scores: &Value) -> f64 {
    scores["pixels"]["cc"]["value"].as_f64().unwrap()
}

#[test]
fn the_model_learns_a_labs_own_looks_from_scratch_or_from_the_shipped_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    green_lovers(&folder.join("lab"), 0..16);
    green_lovers(&folder.join("others"), 20..28);
    let (before, _) = evaluate(folder, "others", "");
    assert_eq!(
        [&before["pictures"], &before["sites"], &before["people"]],
        [8, 4, 3]
    );
    for (options, out) in [
        ("--method pixels", "scratch"),
        ("--from shipped", "tuned"),
        ("--from shipped", "again"),
    ] {
        tapsight(
            folder,
            &format!("train attention lab {options} --out {out}"),
        )
        .ok();
        let (after, messages) = evaluate(folder, "others", &format!("--model {out}"));
        assert!(
            cc(&after) > 0.8 && cc(&after) > cc(&before) + 0.25,
            "{out}: {before} {after}"
        );
        assert_eq!(messages, "");

        // The card's scores come from the trainer's own arithmetic, and these from the ONNX files.
        let card: Card =
            serde_json::from_str(&read(folder.join(out).join("attention-pixels-card.json")))
                .unwrap();
        assert!((card.scores[0].model - cc(&after)).abs() < 0.12, "{card:?}");
        assert!(
            !serde_json::to_string(&card)
                .unwrap()
                .contains(&*folder.to_string_lossy())
        );
    }
    let head =
        |out: &str| std::fs::read(folder.join(out).join("attention-pixels-head.onnx")).unwrap();
    assert!(
        head("tuned") == head("again"),
        "the same seed gives the same model"
    );
    assert!(
        evaluate(folder, "lab", "--model tuned")
            .1
            .contains("trained on 16 of these pictures")
    );

    std::fs::write(
        folder.join("tuned/attention-pixels-head.onnx"),
        head("scratch"),
    )
    .unwrap();
    let refusal = tapsight(folder, "predict attention others --model tuned --out maps").fails();
    assert!(
        refusal.contains("wrong answer for a known input"),
        "{refusal}"
    );
}

#[test]
fn a_picture_folder_reads_the_same_as_a_spreadsheet_saved_it_or_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    green_lovers(&folder.join("lab"), 0..3);
    let (clean, _) = evaluate(folder, "lab", "");
    let text = tapsight(folder, "evaluate attention lab").ok();
    for row in [
        "picture model",
        "GBVS",
        "CovSal",
        "central Gaussian",
        "mean map",
        "other viewers",
    ] {
        assert!(text.contains(&format!("\n  {row} ")), "{text}");
    }

    let looks = read(folder.join("lab/looks.csv"));
    std::fs::remove_file(folder.join("lab/looks.csv")).unwrap();
    let write = |text: String| std::fs::write(folder.join("lab/Looks.CSV"), text).unwrap();
    write(format!(
        "\u{feff}Our study\n\n{}",
        looks.to_uppercase().replace(',', ";").replace('\n', "\r\n")
    ));
    assert_eq!(evaluate(folder, "lab", "").0, clean);

    let refusal = || tapsight(folder, "train attention lab --out model").fails();
    write(looks.replace("2.png", "two.png"));
    assert!(refusal().contains("the folder has no picture \"two.png\""));
    write(looks.replace('\n', "0\n").replacen("y0", "y", 1));
    assert!(refusal().contains("give x and y in the picture's own pixels"));
}
