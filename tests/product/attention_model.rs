//! The attention models: how the shipped ones behave and score, and what the trainer learns.

use std::time::Instant;

use ndarray::Array2;
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::json;
use tapsight_data::attention::{Method, Mode};
use tapsight_data::geometry::Point;
use tapsight_data::group::Group;
use tapsight_data::model::Model;
use tapsight_data::recording::{Recording, Region, Screen};
use tapsight_data::tracks::{Fixation, FocusSample, MouseSample};
use tapsight_predict::attention::AttentionModel;
use tapsight_predict::attention::analysis::{guesses, is_near};
use tapsight_predict::attention::features::Features;
use tapsight_predict::{ModelFiles, metrics};
use tapsight_synthesis::layout::{Application, Layout};

use crate::models::made_up_recording;
use crate::support::*;

fn shipped(method: Method) -> AttentionModel {
    let file = |&name| {
        (
            name,
            std::fs::read(root().join("models/shipped").join(name)).unwrap(),
        )
    };
    AttentionModel::load(
        &ModelFiles(Model::Attention(method).files().iter().map(file).collect()),
        method,
    )
    .unwrap()
}

#[test]
fn the_metrics_agree_with_pysaliency_also_on_ties_and_flat_maps() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut cases = Vec::new();
    let mut ours = Vec::new();
    for (levels, lowest, fixations) in [
        (1, 1, 5),
        (1, 0, 1),
        (2, 0, 6),
        (5, -2, 40),
        (1000, 0, 1),
        (1000, -300, 25),
        (100_000, 0, 200),
    ] {
        let map = Array2::from_shape_fn((9, 13), |_| {
            (lowest + rng.random_range(0..levels)) as f32 / 8.0
        });
        let truth = Array2::from_shape_fn((9, 13), |_| rng.random_range(0..50) as f32);
        let fixated = Vec::from_iter(
            (0..fixations).map(|_| (rng.random_range(0..9), rng.random_range(0..13))),
        );
        let auc = metrics::auc(map.view(), &fixated);
        let nss = metrics::nss(map.view(), &fixated);
        ours.push([
            nss,
            auc.judd,
            auc.borji,
            metrics::cc(map.view(), truth.view()),
            metrics::similarity(map.view(), truth.view()),
        ]);
        let [map, truth] =
            [map, truth].map(|map| Vec::from_iter(map.rows().into_iter().map(|row| row.to_vec())));
        cases.push(json!({ "map": map, "truth": truth, "fixated": fixated }));
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, json!(cases).to_string()).unwrap();
    let theirs: Vec<[f64; 5]> =
        serde_json::from_str(&oracle("saliency_metrics.py").arg(file.path()).ok()).unwrap();
    assert_eq!(
        (theirs.len(), &ours[0][..4]),
        (7, &[0.0, 0.5, 0.5, 0.0][..])
    );
    assert!(
        ours.as_flattened()
            .iter()
            .zip(theirs.as_flattened())
            .all(|(a, b)| (a - b).abs() < 1e-6),
        "{ours:?}\n{theirs:?}"
    );
}

#[test]
fn no_online_map_changes_with_the_future_the_length_or_the_gaze() {
    let recording = Recording::read(made_up_recording().to_string().as_bytes()).unwrap();
    for (method, now_ms) in Method::ALL
        .into_iter()
        .flat_map(|method| [100.0, 4000.0, 9000.0].map(|now_ms| (method, now_ms)))
    {
        let mut other = Recording {
            duration_ms: 77_000.0,
            fixations: vec![(0.0, 9000.0, 1.0, 1.0).into()],
            ..recording.clone()
        };
        other
            .mouse
            .iter_mut()
            .filter(|sample| sample.t_ms > now_ms)
            .for_each(|sample| sample.at.x = 5.0);
        other.caret.retain(|sample| sample.t_ms <= now_ms);
        other.focus.retain(|sample| sample.t_ms <= now_ms);
        other.keys = vec![now_ms + 1.0];
        other.clicks = vec![(now_ms + 1.0, 9.0, 9.0).into()];
        other.scroll = vec![(now_ms + 1.0, 200.0).into()];
        other.regions[0].until_ms = Some(now_ms + 1.0);
        other.regions.push(Region {
            group: Group::Window,
            from_ms: Some(now_ms + 1.0),
            ..other.regions[1].clone()
        });
        let mut model = shipped(method);
        let mut map = |recording, mode| {
            model
                .map_at(&Features::new(recording), mode, now_ms)
                .unwrap()
        };
        assert_eq!(
            map(&recording, Mode::Online),
            map(&other, Mode::Online),
            "{method} at {now_ms}"
        );
        assert_ne!(map(&recording, Mode::Offline), map(&other, Mode::Offline));
    }
}

/// A recording of Tapsight's own editor, which has groups of controls that no real recording has.
fn editor(application: Application, seed: u64) -> Recording {
    let boxes = Layout::synthesize(application, seed)
        .arrange([1440.0, 900.0])
        .groups;
    Recording {
        duration_ms: 30_000.0,
        ..Recording::of_boxes(Screen::new(1440.0, 900.0), boxes)
    }
}

/// In an editor, the model learned how the pointer leads the gaze from simulated data, so this test
/// is no evidence about people. For that, see
/// `reference_people_look_at_the_pointer_when_the_model_says_so`.
#[test]
fn in_an_editor_maps_are_probabilities_and_follow_the_input_used_last_as_the_card_says_was_simulated()
 {
    let mut model = shipped(Method::Mixture);
    assert!(
        model
            .card
            .sources
            .iter()
            .any(|source| source.simulated && source.name.contains("pointer's lead"))
    );
    for (seed, application) in (1..).zip(Application::ALL) {
        let mut recording = editor(application, seed);
        let area = |wanted| {
            recording
                .boxes_at(0.0)
                .find(|shown| shown.group == wanted)
                .unwrap()
                .area
        };
        let content = area(Group::Content);
        let finish = area(Group::Finish).centre();
        let glide = |from_ms: f64, from: Point, to: Point| {
            (0..=40u8).map(move |step| {
                let part = f32::from(step) / 40.0;
                MouseSample {
                    t_ms: from_ms + 16.1 * f64::from(step),
                    at: Point {
                        x: from.x + part * (to.x - from.x),
                        y: from.y + part * (to.y - from.y),
                    },
                }
            })
        };
        let parked = Point {
            x: content.right() - 60.0,
            y: content.bottom() - 30.0,
        };
        recording
            .mouse
            .extend(glide(1000.0, finish, parked).chain(glide(14_000.0, parked, finish)));
        recording.clicks.push((1800.0, parked.x, parked.y).into());
        for key in 0..40u8 {
            recording.keys.push(3000.0 + 210.0 * f64::from(key));
            recording.caret.push(
                (
                    3001.0 + 210.0 * f64::from(key),
                    Some(content.x + 16.0 * f32::from(1 + key / 2)),
                    Some(content.y + 24.0),
                )
                    .into(),
            );
        }
        let features = Features::new(&recording);
        let mut leader = |t_ms| {
            guesses(
                model.map_at(&features, Mode::Online, t_ms).unwrap().view(),
                features.grid,
            )[0]
        };
        assert!(
            is_near(
                leader(11_000.0),
                recording.caret_at(11_000.0).unwrap(),
                features.grid
            ),
            "{application}: typing"
        );
        let peak = leader(14_800.0);
        assert!(
            is_near(peak, finish, features.grid),
            "{application}: pointing at {finish:?}, and the peak at {peak:?}"
        );
        for mode in Mode::ALL {
            let map = model.map_at(&features, mode, 5000.0).unwrap();
            assert!(
                (map.sum() - 1.0).abs() < 1e-3 && map.iter().all(|&share| share > 0.0),
                "{application} {mode}"
            );
        }
    }
}

#[test]
fn over_a_whole_task_a_dialog_has_the_attention_that_fell_on_it_while_it_was_open() {
    let mut recording = editor(Application::Email, 1);
    let content = recording
        .regions
        .iter()
        .find(|region| region.group == Group::Content)
        .unwrap()
        .clone();
    let centre = content.area.on_screen(0.0).centre();
    recording.regions.push(Region {
        group: Group::Window,
        from_ms: Some(1000.0),
        until_ms: Some(29_000.0),
        ..content
    });
    for t_ms in (5..145).map(|key| 200.1 * f64::from(key)) {
        recording.keys.push(t_ms);
        recording
            .caret
            .push((t_ms, Some(centre.x), Some(centre.y)).into());
    }
    for method in Method::ALL {
        let (_, shares) = shipped(method)
            .whole_task(&Features::new(&recording))
            .unwrap();
        assert!(
            shares[Group::Window as usize] > 2.0 * shares[Group::Content as usize],
            "{method}: {shares:?}"
        );
    }
}

#[test]
#[ignore = "needs the reference data"]
fn reference_people_look_at_the_pointer_when_the_model_says_so() {
    let mut model = shipped(Method::Mixture);
    // Each pair counts the fixations near the pointer and all fixations. The second pair is for
    // moments when the model's peak is near the pointer, and the first is for the rest.
    let mut counts = [[0.0; 2]; 2];
    for file in std::fs::read_dir(reference("attention/pointing/test")).unwrap() {
        let recording = Recording::read(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let features = Features::new(&recording);
        for &Fixation {
            start_ms: t_ms,
            at: Point { x, y },
            ..
        } in recording.fixations.iter().step_by(3)
        {
            let Some(pointer) = recording.mouse_at(t_ms) else {
                continue;
            };
            let peak = guesses(
                model.map_at(&features, Mode::Online, t_ms).unwrap().view(),
                features.grid,
            )[0];
            let [near, all] = &mut counts[usize::from(is_near(peak, pointer, features.grid))];
            *near += f64::from(is_near(Point { x, y }, pointer, features.grid));
            *all += 1.0;
        }
    }
    let [otherwise, when_it_says_so] = counts.map(|[near, all]| near / all);
    println!(
        "gaze is near the pointer {when_it_says_so:.2} of the time when the peak is, else \
         {otherwise:.2}: {counts:?}"
    );
    assert!(
        counts[1][1] > 50.0 && when_it_says_so > 2.0 * otherwise,
        "{counts:?}"
    );
}

#[test]
#[ignore = "a benchmark"]
fn benchmark_an_online_frame_through_an_hour() {
    for method in Method::ALL {
        let mut model = shipped(method);
        let mut recording = editor(Application::Blog, 1);
        for minute in 1..=60u32 {
            for t_ms in (0..7200)
                .map(|sample| (f64::from(minute - 1) + f64::from(sample) / 7200.0) * 60_000.0)
            {
                recording
                    .mouse
                    .push((t_ms, (t_ms % 1400.0) as f32, (t_ms % 890.0) as f32).into());
                if recording.mouse.len().is_multiple_of(24) {
                    recording.keys.push(t_ms);
                    recording
                        .caret
                        .push((t_ms, Some((t_ms % 700.0) as f32), Some(400.0)).into());
                }
            }
            recording.focus.extend((0..6).map(|step| FocusSample {
                t_ms: f64::from(minute * 6 + step - 6) * 10_000.0,
                group: Some(Group::ALL[step as usize]),
            }));
            let mut frame = || {
                model
                    .map_at(
                        &Features::new(&recording),
                        Mode::Online,
                        f64::from(minute) * 60_000.0,
                    )
                    .unwrap()
            };
            assert_eq!(frame().dim(), (113, 180));
            if minute == 1 || minute == 60 {
                let began = Instant::now();
                (0..1000).for_each(|_| drop(frame()));
                println!(
                    "{method}, an online frame at minute {minute}: {:.2} ms",
                    began.elapsed().as_secs_f64()
                );
            }
        }
    }
}
