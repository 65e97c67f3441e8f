//! The menu model: how the shipped one behaves, and what the trainer learns.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tapsight_data::menu::{Input, Menu, Organisation};
use tapsight_data::model::Model;
use tapsight_data::sequence::Trial;
use tapsight_predict::ModelFiles;
use tapsight_predict::menu::MenuModel;
use tapsight_synthesis::words;

use crate::support::*;

pub fn shipped() -> MenuModel {
    let file = |name| {
        (
            name,
            std::fs::read(root().join("models/shipped").join(name)).unwrap(),
        )
    };
    MenuModel::load(&ModelFiles(
        Model::Menu.files().iter().copied().map(file).collect(),
    ))
    .unwrap()
}

fn menu(length: usize, organisation: Organisation) -> Menu {
    let labels = words::groups().concat().into_iter().cycle();
    Menu::from_labels(labels.take(length), organisation)
}

fn kinds() -> impl Iterator<Item = (Organisation, Input)> {
    Organisation::ALL
        .into_iter()
        .flat_map(|organisation| Input::ALL.map(|input| (organisation, input)))
}

/// The mean time in each of twelve blocks.
fn curve(
    model: &mut MenuModel,
    length: usize,
    (organisation, input): (Organisation, Input),
) -> Vec<f32> {
    model
        .predict_blocks(&menu(length, organisation), input, 12)
        .unwrap()
        .mean_axis(ndarray::Axis(0))
        .unwrap()
        .to_vec()
}

fn times(
    model: &mut MenuModel,
    length: usize,
    (organisation, input): (Organisation, Input),
    targets: &[usize],
) -> Vec<f32> {
    let menu = Arc::new(menu(length, organisation));
    let trials: Vec<Trial> = targets
        .iter()
        .map(|&target| Trial {
            menu: menu.clone(),
            input,
            target,
            block: 1,
            time_ms: None,
        })
        .collect();
    model.predict(&[&trials]).unwrap().remove(0)
}

fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}

#[test]
fn practice_helps_and_levels_off() {
    let mut model = shipped();
    for (kind, length) in
        kinds().flat_map(|kind| [4, 8, 12, 16, 24, 30].map(|length| (kind, length)))
    {
        let curve = curve(&mut model, length, kind);
        assert!(
            curve[11] < 0.95 * curve[0]
                && (curve[7] - curve[11]).abs() < (curve[0] - curve[4]) / 3.0,
            "{kind:?} {length}: {curve:?}"
        );
    }
}

#[test]
fn longer_menus_are_slower() {
    let mut model = shipped();
    for kind in kinds() {
        let means =
            [2, 4, 6, 8, 12, 16, 20, 25, 30].map(|length| mean(&curve(&mut model, length, kind)));
        assert!(means.is_sorted(), "{kind:?}: {means:?}");
    }
}

#[test]
fn order_helps_a_novice() {
    let mut model = shipped();
    for (input, length) in Input::ALL
        .into_iter()
        .flat_map(|input| [8, 12, 16, 30].map(|length| (input, length)))
    {
        let [unordered, alphabetical, semantic] = Organisation::ALL
            .map(|organisation| curve(&mut model, length, (organisation, input))[0]);
        assert!(
            alphabetical < unordered && semantic < unordered,
            "{input} {length}: {unordered} {alphabetical} {semantic}"
        );
    }
}

#[test]
fn an_item_unused_for_long_is_slower_again() {
    let mut model = shipped();
    for (kind, length) in kinds().flat_map(|kind| [8, 12, 16].map(|length| (kind, length))) {
        let [fresh, stale] = [2, 150].map(|gap| {
            let after_gap = |item: usize| {
                let practice = (0..6 * length)
                    .map(|trial| trial * 5 % length)
                    .chain([item]);
                let others = (0..)
                    .map(|trial| trial * 5 % length)
                    .filter(|&other| other != item)
                    .take(gap);
                times(
                    &mut model,
                    length,
                    kind,
                    &practice.chain(others).chain([item]).collect::<Vec<_>>(),
                )
                .pop()
                .unwrap()
            };
            mean(&(0..length).map(after_gap).collect::<Vec<_>>())
        });
        assert!(
            stale > 1.02 * fresh,
            "{kind:?} {length}: {fresh} then {stale}"
        );
    }
}

#[test]
fn skewed_use_is_faster_than_uniform_use() {
    let mut model = shipped();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (kind, length) in kinds().flat_map(|kind| [8, 16, 30].map(|length| (kind, length))) {
        let [uniform, zipf] = [0.0, 1.0].map(|skew| {
            let ranks: Vec<usize> = (0..length).collect();
            let drawn: Vec<usize> = (0..150)
                .map(|_| {
                    *ranks
                        .choose_weighted(&mut rng, |&rank| (rank as f64 + 1.0).powf(-skew))
                        .unwrap()
                })
                .collect();
            // Every position takes its turn as the favourite.
            let with_favourite = |top: usize| {
                mean(&times(
                    &mut model,
                    length,
                    kind,
                    &Vec::from_iter(drawn.iter().map(|rank| (top + rank * 7) % length)),
                ))
            };
            mean(&(0..length).map(with_favourite).collect::<Vec<_>>())
        });
        assert!(
            zipf < uniform,
            "{kind:?} {length}: {zipf} against {uniform}"
        );
    }
}

#[test]
fn no_time_is_negative_or_absurd_at_any_length() {
    let mut model = shipped();
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for (kind, length) in kinds().flat_map(|kind| {
        (2..=30)
            .chain([60, 120, 200])
            .map(move |length| (kind, length))
    }) {
        let targets: Vec<usize> = (0..2000)
            .map(|trial| {
                if (900..1400).contains(&trial) {
                    1
                } else {
                    rng.random_range(0..length)
                }
            })
            .collect();
        let times = times(&mut model, length, kind, &targets);
        let plausible_ms = 250.0..if length <= 30 {
            8000.0
        } else {
            20_000f32.max(200.0 * length as f32)
        };
        assert!(
            times.iter().all(|time| plausible_ms.contains(time)),
            "{kind:?} {length}: {:?}",
            times.iter().fold((f32::MAX, 0f32), |ends, &time| (
                ends.0.min(time),
                ends.1.max(time)
            ))
        );
    }
}

#[test]
fn memory_fades_and_matters_most_in_unordered_menus() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("labels.txt"),
        menu(12, Organisation::Unordered).to_lines().join("\n"),
    )
    .unwrap();
    let sways = rows(&tapsight(folder.path(), "predict menu labels.txt --memory").ok());
    let [unordered, alphabetical, semantic] = Organisation::ALL.map(|organisation| {
        Vec::from_iter(
            sways
                .iter()
                .filter(|row| row["organisation"] == organisation.name())
                .map(|row| number(row, "sway_ms") as f32),
        )
    });
    assert!(
        mean(&unordered[..3]) > mean(&unordered[5..]),
        "{unordered:?}"
    );
    assert!(
        mean(&unordered) > mean(&alphabetical).max(mean(&semantic)),
        "{unordered:?} {alphabetical:?} {semantic:?}"
    );
}

#[test]
fn each_prediction_has_an_interval_and_says_whether_people_stand_behind_it() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("labels.txt"),
        "Открыть\n保存\nطباعة\nΈξοδος\n😀\nf\ng\nh\n".replace("😀", "-\n😀"),
    )
    .unwrap();
    for (options, in_evidence) in [
        ("--organisation semantic --input mouse", "1"),
        ("--organisation semantic", "0"),
        ("--input mouse", "1"),
    ] {
        let (out, messages) =
            tapsight(folder.path(), &format!("predict menu labels.txt {options}")).both();
        let rows = rows(&out);
        assert_eq!(
            (
                column(&rows, "in_evidence"),
                messages.contains("extrapolation")
            ),
            (vec![in_evidence; 96], in_evidence == "0")
        );
        assert!(rows.iter().all(|row| {
            ["predicted_low_ms", "predicted_ms", "predicted_high_ms"]
                .map(|name| number(row, name))
                .is_sorted()
        }));
    }
}
