//! Recordings for tests.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use tapsight_data::geometry::PageBox;
use tapsight_data::recording::{Group, Recording, Region, Screen};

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
        let mut place = || {
            (
                rng.random_range(5..55u8).into(),
                rng.random_range(5..40u8).into(),
            )
        };
        let (x, y): (f32, f32) = place();
        let (caret_x, caret_y): (f32, f32) = place();
        recording.mouse.push((t_ms, 4.0 * x, 4.0 * y));
        recording.fixations.push((t_ms, 900.0, 4.0 * x, 4.0 * y));
        recording
            .caret
            .push((t_ms, Some(4.0 * caret_x), Some(4.0 * caret_y)));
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
