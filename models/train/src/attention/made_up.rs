//! Recordings for tests.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tapsight_data::geometry::{PageBox, Point};
use tapsight_data::group::Group;
use tapsight_data::recording::{Recording, Region, Screen};
use tapsight_data::tracks::{CaretSample, Fixation, MouseSample};

/// A made-up person whose gaze is always on the mouse, and never on the caret.
pub fn recording(person: u64) -> Recording {
    let mut rng = ChaCha8Rng::seed_from_u64(person);
    let screen = Screen {
        width: 240.0,
        height: 180.0,
        px_per_degree: 12.0,
    };
    let mut recording = Recording::new(format!("r{person}"), format!("p{person}"), screen);
    recording.duration_ms = 20_000.0;
    recording.simulated = true;
    for t_ms in (0..14).map(|index| f64::from(index) * 1401.0) {
        let mut place = || Point {
            x: 4.0 * f32::from(rng.random_range(5..55u8)),
            y: 4.0 * f32::from(rng.random_range(5..40u8)),
        };
        let at = place();
        recording.mouse.push(MouseSample { t_ms, at });
        recording.fixations.push(Fixation {
            start_ms: t_ms,
            duration_ms: 900.0,
            at,
        });
        recording.caret.push(CaretSample {
            t_ms,
            at: Some(place()),
        });
    }
    let region = |group, area: [f32; 4]| Region {
        group,
        area: PageBox::from_screen(area.into(), 0.0),
        from_ms: None,
        until_ms: None,
    };
    recording.regions = vec![
        region(Group::Content, [20.0, 30.0, 120.0, 90.0]),
        region(Group::Content, [100.0, 80.0, 200.0, 40.0]),
        Region {
            from_ms: Some(5000.0),
            ..region(Group::Finish, [30.0, 140.0, 50.0, 20.0])
        },
    ];
    recording
}
