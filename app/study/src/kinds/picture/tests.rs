//! Tests of a picture study, from its file through its machine to its rows.

use std::sync::Arc;

use proptest::prelude::*;
use tapsight_data::geometry::Point;

use super::event::PictureEvent;
use super::plan::Task;
use super::rows::TaskRow;
use crate::session::definition::Definition;
use crate::session::event::Event;
use crate::session::history::History;
use crate::session::image::Image;
use crate::session::log::{Log, Stored};
use crate::session::machine::Machine;
use crate::session::plan::Plan;
use crate::session::pointer::{Contact, Hit, PointerKind};

fn read(keys: &str) -> Result<Definition, String> {
    let file =
        format!("name = 's'\nkind = 'picture'\n[[pictures]]\nname = 'a'\nfile = 'a.png'\n{keys}");
    let image = Image {
        id: "a".into(),
        width: 1440,
        height: 900,
    };
    Definition::read_with(&file, &mut |_| Ok(image.clone())).map_err(|error| error.to_string())
}

fn plan(keys: &str) -> Plan {
    read(keys).unwrap().plan("a", 1)
}

fn finger(id: i32, x: f32, y: f32) -> Contact {
    Contact {
        id,
        kind: PointerKind::Touch,
        at: Point { x, y },
        width: 9.0,
        height: 9.0,
        on: Some(Hit::Item(0)),
    }
}

fn tap(t_ms: f64, x: f32, y: f32) -> [(f64, Event); 2] {
    [
        (t_ms, Event::PointerDown(finger(1, x, y))),
        (t_ms + 50.0, Event::PointerUp(finger(1, x, y))),
    ]
}

/// Starts the task with a tap at (100, 100), shows the picture at half size at 100 ms, and then feeds
/// in `events`. Returns the log after a reload.
fn run(plan: &Plan, events: &[(f64, Event)]) -> Log {
    let mut machine = Machine::new(Arc::new(plan.clone()), 0);
    let placed = PictureEvent::Placed {
        area: [-100.0, 40.0, 720.0, 450.0].into(),
    };
    let start = [
        (80.0, PictureEvent::Started.into()),
        (100.0, PictureEvent::Shown.into()),
        (101.0, placed.into()),
    ];
    let mut logged = vec![machine.begin(0.0)];
    for (t_ms, event) in [
        &[(1.0, Event::Continue)][..],
        &tap(10.0, 100.0, 100.0),
        &start,
        events,
    ]
    .concat()
    {
        logged.extend(machine.apply(event.at(t_ms)));
    }
    Log::new(
        (0..)
            .zip(logged)
            .map(|(number, timed)| Stored::new(1, number, timed))
            .collect(),
        2,
    )
}

fn row<'a>(plan: &'a Plan, log: &'a Log) -> TaskRow<'a> {
    let history = History::new(plan, log);
    assert_eq!(
        history.next_step, 2,
        "a picture that was shown is not shown again"
    );
    TaskRow::new(plan.pictures().next().unwrap(), &history.attempts[1]).unwrap()
}

#[test]
fn neither_a_double_tap_nor_a_scroll_nor_a_pinch_is_the_click_and_only_the_first_click_counts() {
    let plan = plan("prompt = 'Sign up'\ntargets = [[590, 310, 20, 20]]");
    let gestures = [
        (400.0, Event::PointerDown(finger(1, 9.0, 99.0))),
        (420.0, Event::PointerCancel { id: 1 }),
        (500.0, Event::PointerDown(finger(1, 9.0, 99.0))),
        (520.0, Event::PointerUp(finger(1, 9.0, 199.0))),
        (600.0, Event::PointerDown(finger(1, 9.0, 99.0))),
        (610.0, Event::PointerDown(finger(2, 99.0, 99.0))),
        (620.0, Event::PointerUp(finger(1, 9.0, 99.0))),
        (630.0, Event::PointerUp(finger(2, 99.0, 99.0))),
    ];
    let events = [
        &tap(230.0, 104.0, 97.0)[..],
        &gestures,
        &tap(1000.0, 200.0, 200.0),
        &tap(1200.0, 9.0, 99.0),
    ]
    .concat();
    let log = run(&plan, &events);
    let row = row(&plan, &log);
    let click = row.click.unwrap();
    assert_eq!(
        (click.at, click.time_ms),
        (Point { x: 600.0, y: 320.0 }, 950.0)
    );
    assert!(row.is_usable() && row.is_hit() == Some(true));
}

#[test]
fn an_exposure_that_is_off_or_cut_short_is_flagged() {
    let plan = plan("seconds = 5");
    let hidden = |t_ms| vec![(t_ms, PictureEvent::Hidden.into())];
    for (events, flags) in [
        (hidden(5110.0), ""),
        (hidden(5400.0), "exposure_off"),
        (tap(900.0, 9.0, 99.0).into(), "interrupted"),
    ] {
        let log = run(&plan, &events);
        let row = row(&plan, &log);
        assert_eq!(
            (row.flags.names().as_str(), row.is_usable(), row.click),
            (flags, flags.is_empty(), None)
        );
    }
}

#[test]
fn an_impossible_task_is_refused_with_its_line() {
    for (keys, start) in [
        ("", "line 3: pictures.0.prompt: say what to click"),
        (
            "seconds = 0",
            "line 6: pictures.0.seconds: expected 0.05 to 600",
        ),
        (
            "seconds = 5\ntargets = [[1, 1, 9, 9]]",
            "line 6: pictures.0.seconds: a picture that is only",
        ),
        (
            "prompt = 'a'\ntargets = [[1500, 1, 9, 9]]",
            "line 7: pictures.0.targets.0: lies outside the picture, which has 1440 x 900",
        ),
        (
            "prompt = 'a'\ntargets = [[0.1, 0.1, 0.2, 0.2]]",
            "line 7: pictures.0.targets.0: expected [x, y",
        ),
        (
            "prompt = 'a'\n[[pictures]]\nname = 'a'\nfile = 'b.png'\nprompt = 'a'",
            "line 8: pictures.1.name: this condition has",
        ),
    ] {
        let error = read(keys).unwrap_err();
        assert!(error.starts_with(start), "{error}");
    }
}

proptest! {
    #[test]
    fn a_picture_is_never_too_small_nor_enlarged_and_fits_if_it_can(
        window in [240.0..2600.0f32, 240.0..1400.0],
        keys in "prompt = 'a'|seconds = 5",
    ) {
        let study = read(&keys).unwrap();
        prop_assert_eq!(&Definition::read(&study.write()).unwrap(), &study);
        let task: Task = study.plan("a", 1).pictures().next().unwrap().clone();
        let [width, height] = task.shown_size_px(window);
        prop_assert!((935.0..=1440.0).contains(&width));
        prop_assert!(width <= window[0].max(936.0));
        prop_assert!(task.seconds.is_none() || window[1] < 586.0 || height <= window[1]);
    }
}
