//! Checks the shipped model files against onnxruntime.

use ndarray::{Array2, Array3, ArrayD};
use serde_json::json;
use tapsight_data::model::Model;
use tapsight_data::picture::Size;
use tapsight_data::recording::Recording;
use tapsight_predict::attention::features::time_point_ms;
use tapsight_predict::attention::grid::Grid;
use tapsight_predict::attention::mixture::moment::Moment;
use tapsight_predict::attention::mixture::scene::Scene;
use tapsight_predict::picture::raster::Raster;
use tapsight_predict::picture::screens::Position;

use crate::support::*;

#[test]
fn the_shipped_menu_model_gives_the_same_numbers_under_onnxruntime() {
    let folder = tempfile::tempdir().unwrap();
    let items = "Apple Chair Coffee Doctor Gold Hammer Lake Monday Piano Red Snow Tennis Tiger Violet Window Yellow Zebra"
        .replace(' ', "|");
    let trials = (1..=150).map(|trial| {
        format!(
            "p,{trial},alphabetical,touch,{items},{}\n",
            1 + trial * trial % 17
        )
    });
    let table = folder.path().join("table.csv");
    std::fs::write(
        &table,
        "participant,trial,organisation,input,items,target_position\n".to_string()
            + &trials.collect::<String>(),
    )
    .unwrap();
    let ours = rows(&tapsight(folder.path(), "predict menu table.csv").ok());
    let theirs: Vec<f64> = serde_json::from_str(
        &oracle("run_onnx.py")
            .arg("menu")
            .arg(root().join("models/shipped"))
            .arg(&table)
            .ok(),
    )
    .unwrap();
    assert_eq!((ours.len(), theirs.len()), (150, 150));
    for (row, expected_ms) in ours.iter().zip(theirs) {
        assert!(
            (number(row, "predicted_ms") / expected_ms - 1.0).abs() < 1e-4,
            "{row:?} against {expected_ms}"
        );
    }
}

pub fn made_up_recording() -> serde_json::Value {
    let mouse: Vec<_> = (0..150)
        .map(|step| json!([300 + step * 131, 20 + step * 37 % 600, 15 + step * 23 % 370]))
        .collect();
    let caret: Vec<_> = (0..60)
        .map(|step| json!([5003 + step * 170, 48 + step % 20 * 16, 120 + step / 20 * 24]))
        .collect();
    json!({
        "format": "recording/1", "id": "made-up", "participant": "p", "simulated": true, "duration_ms": 20011,
        "screen": { "width": 643, "height": 400, "px_per_degree": 30 },
        "regions": [{ "group": "G1", "box": [30, 30, 400, 50] }, { "group": "G2", "box": [30, 100, 400, 200] }, { "group": "G5", "box": [460, 100, 120, 40] }],
        "focus": [[0, null], [2000, "G1"], [5000, "G2"], [18000, "G5"]], "mouse": mouse, "caret": caret,
    })
}

#[test]
fn the_shipped_paper_model_gives_the_same_numbers_under_onnxruntime() {
    let folder = tempfile::tempdir().unwrap();
    let recording = folder.path().join("recording.json");
    let theirs = folder.path().join("theirs.npy");
    std::fs::write(&recording, made_up_recording().to_string()).unwrap();
    for (mode, shape) in [
        ("layout", &[50, 81][..]),
        ("static", &[50, 81]),
        ("offline", &[200, 50, 81]),
        ("online", &[200, 50, 81]),
    ] {
        tapsight(
            folder.path(),
            &format!(
                "predict attention recording.json --method paper --mode {mode} --png --out maps"
            ),
        )
        .ok();
        oracle("run_onnx.py")
            .arg("attention")
            .arg(root().join("models/shipped"))
            .arg(&recording)
            .arg(mode)
            .arg(&theirs)
            .ok();
        let [ours, theirs]: [ArrayD<f32>; 2] = [&folder.path().join("maps/made-up.npy"), &theirs]
            .map(|file| ndarray_npy::read_npy(file).unwrap());
        let worst =
            (&ours - &theirs).fold(0.0, |worst: f32, difference| worst.max(difference.abs()));
        assert!(
            ours.shape() == shape && ours.std(0.0) > 0.01 && worst < 1e-4,
            "{mode}: {worst}"
        );
        assert!(
            std::fs::read(folder.path().join("maps/made-up.png"))
                .unwrap()
                .starts_with(b"\x89PNG")
        );
    }
}

#[test]
fn the_shipped_mixture_gives_the_same_numbers_under_onnxruntime() {
    let folder = tempfile::tempdir().unwrap();
    let scene_file = folder.path().join("scene.json");
    let theirs = folder.path().join("theirs.npy");
    std::fs::write(
        folder.path().join("recording.json"),
        made_up_recording().to_string(),
    )
    .unwrap();
    let recording = Recording::read(made_up_recording().to_string().as_bytes()).unwrap();
    let scene = Scene::new(
        &Moment::around(&recording, time_point_ms(&recording, 77)),
        recording.screen,
    );
    let [xs, ys] = [81, 50].map(|cells| (Grid::centres(cells) / 30.0).to_vec());
    let features = Vec::from_iter(scene.anchors.iter().map(|it| it.to_vec()));
    let present = vec![[1.0]; scene.anchors.len()];
    let inputs = json!({ "context": [scene.context], "features": features, "places": scene.places, "present": present, "xs": xs, "ys": ys });
    std::fs::write(&scene_file, inputs.to_string()).unwrap();
    oracle("run_onnx.py")
        .arg("graph")
        .arg(root().join("models/shipped/attention-mixture.onnx"))
        .arg(&scene_file)
        .arg(&theirs)
        .ok();
    tapsight(
        folder.path(),
        "predict attention recording.json --mode offline --out maps",
    )
    .ok();
    let [ours, theirs]: [ArrayD<f32>; 2] = [&folder.path().join("maps/made-up.npy"), &theirs]
        .map(|file| ndarray_npy::read_npy(file).unwrap());
    let peak = theirs.fold(0.0, |peak: f32, &value| peak.max(value));
    assert!(
        peak > 1e-3
            && (&ours.index_axis(ndarray::Axis(0), 77) - &theirs)
                .iter()
                .all(|difference| difference.abs() < 1e-4 * peak)
    );
}

#[test]
fn the_shipped_picture_model_gives_the_same_numbers_under_onnxruntime() {
    let folder = tempfile::tempdir().unwrap();
    let pixels_file = folder.path().join("pixels.npy");
    let theirs = folder.path().join("theirs.npy");
    let size = Size {
        width: 544,
        height: 352,
    };
    let sample = pictures::sample();
    let screen = Raster::from_fn(size, |x, y| sample[(2 * x as u32, 2 * y as u32)].0);
    let pixels = Array3::from_shape_fn((352, 544, 3), |(y, x, colour)| screen.at(x, y)[colour]);
    ndarray_npy::write_npy(&pixels_file, &pixels).unwrap();
    let shipped = root().join("models/shipped");
    oracle("run_onnx.py")
        .arg("picture")
        .args([&shipped, &pixels_file, &theirs])
        .ok();
    let theirs: Array2<f32> = ndarray_npy::read_npy(theirs).unwrap();
    let ours = pictures::shipped_model()
        .map(&screen, Position::Top)
        .unwrap();
    assert!(
        ours.std(0.0) > 0.05
            && (ours - theirs)
                .iter()
                .all(|difference| difference.abs() < 1e-3)
    );
}

#[test]
fn a_damaged_model_gives_a_message() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("model")).unwrap();
    std::fs::write(folder.path().join("labels.txt"), "a\nb\n").unwrap();
    for file in Model::Menu.files() {
        std::fs::copy(
            root().join("models/shipped").join(file),
            folder.path().join("model").join(file),
        )
        .unwrap();
    }
    let encoder = folder.path().join("model/menu-encoder.onnx");
    for bytes in [
        std::fs::read(&encoder).unwrap()[..900].to_vec(),
        Vec::new(),
        std::fs::read(folder.path().join("model/menu-predictor.onnx")).unwrap(),
    ] {
        std::fs::write(&encoder, bytes).unwrap();
        assert!(
            tapsight(folder.path(), "predict menu labels.txt --model model")
                .fails()
                .contains("menu-encoder.onnx: ")
        );
    }
}
