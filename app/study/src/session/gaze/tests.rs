use proptest::prelude::*;
use tapsight_data::geometry::Point;
use tapsight_data::tracker::{ClickOrKey, Gaze};
use tapsight_data::tracks::{Fixation, MouseSample};

use super::align;
use super::alignment::{Basis, Hints, Remedy, TrackedTask, Unsupported};
use super::clock::DAY_MS;
use crate::kinds::editing::recordings::recordings;
use crate::session::history::History;
use crate::session::viewport::{Display, Viewport};
use crate::simulate::fixtures::{log, plan};
use crate::simulate::{Participant, device};

/// Makes the file that a tracker would record for these tasks, with a fixation on each click. The
/// tracker has twice the page's resolution, and a clock with the given offset and rate.
fn tracked(tasks: &[TrackedTask], offset_ms: f64, rate: f64) -> Gaze {
    let mut gaze = Gaze {
        screen: Some([3840.0, 2400.0]),
        ..Gaze::default()
    };
    for task in tasks {
        let tracker_ms = |t_ms: f64| {
            offset_ms
                + rate * (task.wall_ms.unwrap() - tasks[0].wall_ms.unwrap() + t_ms)
                + (t_ms * 7.0) % 12.0
                - 6.0
        };
        for &MouseSample { t_ms, at } in &task.recording.clicks {
            let at = Point {
                x: 2.0 * at.x,
                y: 2.0 * at.y + 180.0,
            };
            gaze.acts.push(ClickOrKey {
                t_ms: tracker_ms(t_ms),
                is_click: true,
                at: Some(at),
            });
            gaze.fixations.push(Fixation {
                start_ms: tracker_ms(t_ms),
                duration_ms: 30.0,
                at,
            });
        }
        gaze.acts
            .extend(task.recording.keys.iter().skip(3).map(|&t_ms| ClickOrKey {
                t_ms: tracker_ms(t_ms),
                is_click: false,
                at: None,
            }));
    }
    gaze.acts.sort_by(|a, b| a.t_ms.total_cmp(&b.t_ms));
    gaze
}

fn with_tasks<T>(seed: u64, then: impl FnOnce(&[TrackedTask]) -> T) -> T {
    let (study, plan) = plan("kind = 'editing'\nrounds = 2\ntasks_per_round = [2]", seed);
    let log = log(
        &Vec::from_iter(Participant::new(
            plan.clone(),
            1,
            0,
            device(&study.needs()),
            1.8e12,
            seed,
        )),
        1,
    );
    let tasks = recordings(&History::new(&plan, &log), "p", true);
    then(&Vec::from_iter(tasks.iter().map(|task| task.tracked())))
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(12))]
    #[test]
    fn a_planted_offset_drift_and_shift_are_recovered(
        seed: u64,
        offset_ms in -1e5..1e9,
        drift in -1e-4..1e-4,
        clicks_only: bool
    ) {
        with_tasks(seed, |tasks| {
            let mut gaze = tracked(tasks, offset_ms, 1.0 + drift);
            gaze.acts.retain(|act| act.is_click || !clicks_only);
            let found = align(
                &gaze,
                tasks,
                [1920.0, 1200.0],
                Hints { px_per_degree: Some(80.0), ..Hints::default() }
            ).unwrap();
            assert!(
                (found.offset_ms - offset_ms).abs() < 20.0
                    && matches!(found.basis, Basis::Acts { error_ms: ..8.0, .. }),
                "{found:?}"
            );
            for (task, (_, attached)) in tasks.iter().zip(&found.recordings) {
                let click = task.recording.clicks[0];
                let fixation = attached.fixations[0];
                assert!((fixation.start_ms - click.t_ms).abs() < 20.0);
                assert_eq!((fixation.at, attached.px_per_degree), (click.at, Some(40.0)));
            }
        });
    }

    #[test]
    fn another_sessions_file_is_refused(seed: u64) {
        let gaze = Gaze {
            zero_of_day_ms: Some(1.0),
            ..with_tasks(seed ^ 1, |tasks| tracked(tasks, 5000.0, 1.0))
        };
        prop_assert!(
            with_tasks(seed, |tasks| align(&gaze, tasks, [1920.0, 1200.0], Hints::default()))
                .is_err()
        );
    }
}

#[test]
fn start_messages_align_a_file_from_any_task_on() {
    with_tasks(1, |tasks| {
        let start_ms =
            |task: &TrackedTask| 7000.0 + task.wall_ms.unwrap() - tasks[0].wall_ms.unwrap();
        let task_starts_ms = tasks[1..].iter().map(start_ms).collect();
        let gaze = Gaze {
            acts: Vec::new(),
            task_starts_ms,
            ..tracked(tasks, 7000.0, 1.0)
        };
        let from = |first_task| {
            align(
                &gaze,
                tasks,
                [1920.0, 1200.0],
                Hints {
                    first_task,
                    ..Hints::default()
                },
            )
        };
        let found = from(Some(2)).unwrap();
        assert!(
            (found.offset_ms - 7000.0).abs() < 0.01
                && matches!(found.basis, Basis::Marks { count: 3, .. })
        );
        assert_eq!(from(None).unwrap_err().remedy, Some(Remedy::FirstTask));
        assert!(
            from(Some(3))
                .unwrap_err()
                .cause
                .contains("3 start messages for 2 tasks")
        );
    });
}

/// Returns where a fixation at (1100, 660) on a 1920 x 1200 display lands on a page with this
/// viewport.
fn on_page(viewport: Viewport) -> Result<[f32; 2], Unsupported> {
    with_tasks(1, |tasks| {
        let fixation = Fixation {
            start_ms: 10.0,
            duration_ms: 200.0,
            at: Point {
                x: 1100.0,
                y: 660.0,
            },
        };
        let gaze = Gaze {
            fixations: vec![fixation],
            screen: Some([1920.0, 1200.0]),
            ..Gaze::default()
        };
        let tasks = [TrackedTask {
            viewport,
            ..tasks[0]
        }];
        let found = align(
            &gaze,
            &tasks,
            [1920.0, 1200.0],
            Hints {
                offset_ms: Some(0.0),
                ..Hints::default()
            },
        )?;
        let Point { x, y } = found.recordings[0].1.fixations[0].at;
        Ok([x.round(), y.round()])
    })
}

#[test]
fn gaze_lands_right_on_a_second_display_and_under_zoom_or_is_refused() {
    let second_display = Point { x: 1920.0, y: 0.0 };
    let full = Viewport::filling([1920.0, 1200.0], 1.0);
    assert_eq!(
        on_page(Viewport {
            origin: second_display,
            ..full
        }),
        Ok([1100.0, 660.0])
    );
    assert_eq!(
        on_page(Viewport::filling([1745.5, 1090.9], 1.1)),
        Ok([1000.0, 600.0])
    );

    let window = Viewport {
        origin: [110.0, 110.0].into(),
        ..Viewport::filling([1400.0, 700.0], 1.1)
    };
    let display = Some(Display {
        size: [1920.0, 1200.0],
        zoom: 1.1,
    });
    assert_eq!(on_page(Viewport { display, ..window }), Ok([900.0, 500.0]));
    let no_display = Some(Display {
        size: [1920.0, 1200.0],
        zoom: 0.0,
    });
    assert!(
        on_page(Viewport {
            display: no_display,
            ..window
        })
        .unwrap_err()
        .cause
        .contains("impossible")
    );
    for unplaced in [
        window,
        Viewport {
            origin: second_display,
            pixel_ratio: 1.0,
            ..window
        },
    ] {
        assert!(
            on_page(unplaced)
                .unwrap_err()
                .cause
                .contains("zoomed or on a second display")
        );
    }
}

#[test]
fn without_acts_it_goes_by_the_wall_clock_or_a_given_offset() {
    with_tasks(1, |tasks| {
        let gaze = Gaze {
            acts: Vec::new(),
            ..tracked(tasks, 7000.0, 1.0)
        };
        let run = |gaze: &Gaze, offset_ms| {
            align(
                gaze,
                tasks,
                [1920.0, 1200.0],
                Hints {
                    offset_ms,
                    ..Hints::default()
                },
            )
            .map(|found| (found.basis, found.offset_ms.round(), found.recordings.len()))
        };
        assert!(
            run(&gaze, None).unwrap_err().remedy == Some(Remedy::StartMessageOrOffset)
                && run(&gaze, Some(9e9)).is_err()
        );
        assert_eq!(run(&gaze, Some(7000.0)), Ok((Basis::Given, 7000.0, 4)));
        let dated = Gaze {
            zero_of_day_ms: Some((tasks[0].wall_ms.unwrap() - 7000.0) % DAY_MS),
            ..gaze
        };
        assert_eq!(run(&dated, None), Ok((Basis::WallClock, 7000.0, 4)));
        let on = |date: [i32; 3]| {
            run(
                &Gaze {
                    date: date.into(),
                    ..dated.clone()
                },
                None,
            )
        };
        assert!(on([15, 1, 2027]).is_ok() && on([1, 15, 2027]).is_ok());
        assert!(on([1, 14, 2027]).unwrap_err().cause.contains("another day"));
        assert!(
            run(
                &Gaze {
                    screen: Some([1280.0, 1024.0]),
                    ..dated
                },
                None
            )
            .unwrap_err()
            .cause
            .contains("another shape")
        );
    });
}
