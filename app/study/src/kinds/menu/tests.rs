use std::sync::Arc;

use proptest::prelude::*;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use tapsight_data::geometry::Point;

use super::event::MenuEvent;
use super::trial_row::TrialRow;
use crate::session::definition::Definition;
use crate::session::event::{Batch, Event};
use crate::session::flags::{Flag, of_session};
use crate::session::history::{History, Status};
use crate::session::log::{Gap, Log};
use crate::session::machine::Machine;
use crate::session::plan::Plan;
use crate::session::pointer::{Contact, Hit, PointerKind};
use crate::session::viewport::Viewport;
use crate::simulate::fixtures::{log, page, plan};
use crate::simulate::{Participant, device};

const SHORT: &str = "kind = 'menu'\nlengths = [4]\nblocks = 2\npractice_trials = 0\npause_every = \
                     0\nquestions = []";

fn trials(history: &History) -> Vec<TrialRow> {
    super::trials::trials(history.plan.menu_plan().unwrap(), history)
}

/// One time that a step was shown to the person.
#[derive(Clone)]
struct Exposure {
    load: u32,
    is_complete: bool,
}

/// A model of the server and of one person with two browsers. The browsers upload only when told
/// to.
struct World<'a> {
    study: &'a Definition,
    plan: &'a Plan,
    now_ms: f64,
    loads: u32,
    stored: Vec<Batch>,
    unsent: [Vec<Batch>; 2],
    /// Each browser's page, with the time at which it was loaded and the step that it is at.
    pages: [Option<(Participant, f64, usize)>; 2],
    /// For each step, every time that it was shown, in order.
    exposures: Vec<Vec<Exposure>>,
}

impl<'a> World<'a> {
    fn new(study: &'a Definition, plan: &'a Plan) -> Self {
        let exposures = vec![Vec::new(); plan.steps.len()];
        Self {
            study,
            plan,
            now_ms: 1e12,
            loads: 0,
            stored: Default::default(),
            unsent: Default::default(),
            pages: Default::default(),
            exposures,
        }
    }

    fn upload(&mut self, browser: usize) {
        self.stored.append(&mut self.unsent[browser]);
    }

    fn open(&mut self, browser: usize) {
        self.upload(browser);
        self.loads += 1;
        let step = History::new(self.plan, &log(&self.stored, self.loads)).next_step;
        let device = device(&self.study.needs());
        let page = Participant::new(
            self.plan.clone(),
            self.loads,
            step,
            device,
            self.now_ms,
            self.loads.into(),
        );
        self.pages[browser] = Some((page, self.now_ms, step));
    }

    /// Does the next step in this browser's page. If `cut_at` is given, the step stops just before
    /// that event.
    fn work(&mut self, browser: usize, cut_at: Option<Event>) {
        let Some((page, loaded_ms, step)) = &mut self.pages[browser] else {
            return;
        };
        let Some(mut batch) = page.next() else { return };
        let waited_ms = self.now_ms - *loaded_ms - batch.events[0].t_ms;
        batch
            .events
            .iter_mut()
            .for_each(|timed| timed.t_ms += waited_ms);
        self.now_ms += 10_000.0;
        let cut = batch
            .events
            .iter()
            .position(|timed| Some(&timed.event) == cut_at.as_ref());
        batch.events.truncate(cut.unwrap_or(usize::MAX));
        if let Some(exposures) = self.exposures.get_mut(*step) {
            exposures.push(Exposure {
                load: batch.load,
                is_complete: cut.is_none(),
            });
        }
        *step += 1;
        self.unsent[browser].push(batch);
    }

    fn do_step(&mut self, browser: usize) {
        self.work(browser, None);
    }

    fn begin_trial_and_leave(&mut self, browser: usize) {
        self.work(browser, Some(Event::Menu(MenuEvent::MenuShown)));
        self.pages[browser] = None;
    }
}

proptest! {
    #[test]
    fn the_order_of_arrival_changes_nothing(seed: u64) {
        let (study, plan) = plan(SHORT, seed);
        let mut batches = page(&study, &plan, 1, 0);
        let in_order = trials(&History::new(&plan, &log(&batches, 1)));
        batches.shuffle(&mut rand::rngs::ChaCha8Rng::seed_from_u64(seed));
        let shuffled = log(&batches, 1);
        prop_assert_eq!(History::new(&plan, &shuffled).status(), Status::Complete);
        prop_assert_eq!(
            in_order.iter().map(|row| row.number).collect::<Vec<_>>(),
            Vec::from_iter(1..=8)
        );
        prop_assert_eq!(trials(&History::new(&plan, &shuffled)), in_order);
    }

    #[test]
    fn no_session_is_complete_with_an_event_missing(lost: prop::sample::Index) {
        let (study, plan) = plan(SHORT, 1);
        let mut log = log(&page(&study, &plan, 1, 0), 1);
        let lost = log.events.remove(lost.index(log.events.len() - 1));
        prop_assert_eq!(History::new(&plan, &log).status(), Status::Unfinished);
        prop_assert_eq!(log.gaps(), [Gap { load: 1, numbers: lost.number..lost.number + 1 }]);
    }

    #[test]
    fn a_page_cut_off_anywhere_resumes_to_every_trial_once(
        cut: prop::sample::Index,
        arrives_late: bool
    ) {
        let (study, plan) = plan(SHORT, 2);
        let first = page(&study, &plan, 1, 0);
        let mut known = log(&first, 2);
        let unsent = known.events.split_off(cut.index(known.events.len()));
        let second = page(&study, &plan, 2, History::new(&plan, &known).next_step);
        known.events.extend(log(&second, 2).events);
        known.events.extend(unsent.into_iter().filter(|_| arrives_late));
        let whole = Log::new(known.events, 2);
        let history = History::new(&plan, &whole);
        prop_assert_eq!(history.status(), Status::Complete);
        let rows = trials(&history);
        prop_assert_eq!(
            rows.iter().map(|row| row.planned).collect::<Vec<_>>(),
            plan.trials().collect::<Vec<_>>()
        );
        prop_assert!(
            rows.iter().filter(|row| row.selection.is_none()).count() <= usize::from(!arrives_late)
        );
        prop_assert!(
            rows.is_sorted_by_key(|row| row.load)
                && rows[1..].iter().all(|row| row.gap_ms > Some(0.0))
        );
    }

    #[test]
    fn any_interleaving_of_browsers_outages_and_reloads_gives_each_trial_its_first_complete_attempt(
        moves in prop::collection::vec((0..2usize, 0..10u8), 0..60)
    ) {
        let (study, plan) = plan(SHORT, 3);
        let mut world = World::new(&study, &plan);
        for (browser, choice) in moves {
            match choice {
                0 => world.open(browser),
                1 => world.upload(browser),
                2 => world.begin_trial_and_leave(browser),
                _ => world.do_step(browser),
            }
        }
        world.open(0);
        plan.steps.iter().for_each(|_| world.do_step(0));
        (0..2).for_each(|browser| world.upload(browser));

        let whole = log(&world.stored, world.loads);
        let history = History::new(&plan, &whole);
        let rows = trials(&history);
        prop_assert_eq!(history.status(), Status::Complete);
        prop_assert_eq!(
            rows.iter().map(|row| row.planned).collect::<Vec<_>>(),
            plan.trials().collect::<Vec<_>>()
        );
        for (row, exposures) in rows.iter().zip(&world.exposures[1..]) {
            let counted = exposures.iter().position(|exposure| exposure.is_complete).unwrap_or(0);
            prop_assert_eq!(
                (row.load, row.selection.is_some()),
                (exposures[counted].load, exposures[counted].is_complete)
            );
            prop_assert_eq!(row.flags.has(Flag::SecondExposure), counted > 0);
            prop_assert!(
                !row.flags.has(Flag::Repeated) && row.gap_ms.is_none_or(|gap_ms| gap_ms >= 0.0)
            );
        }
        let has_repeats = world.exposures.iter().any(|exposures| exposures.len() > 1);
        prop_assert!(!has_repeats || of_session(&history, 2).has(Flag::Superseded));
    }
}

#[test]
fn other_content_under_a_taken_number_is_kept_apart() {
    let (study, plan) = plan(SHORT, 1);
    let mut batches = page(&study, &plan, 1, 0);
    batches.push(Batch {
        load: 1,
        first: 3,
        events: vec![Event::Withdrew.at(1.0)],
    });
    let log = log(&batches, 1);
    let history = History::new(&plan, &log);
    assert_eq!(
        (history.status(), log.conflicts.len()),
        (Status::Complete, 1)
    );
    assert!(of_session(&history, 1).has(Flag::Conflict));
}

fn finger(id: i32, on: Option<Hit>) -> Contact {
    Contact {
        id,
        kind: PointerKind::Touch,
        at: Point { x: 9.0, y: 9.0 },
        width: 1.0,
        height: 1.0,
        on,
    }
}

/// Returns the rows that result when `events` follow a Start at 1000 ms and the menu's first frame
/// at 1010 ms. `events` is given the first trial's target.
fn first_trial(file: &str, events: impl Fn(Option<Hit>) -> Vec<(f64, Event)>) -> Vec<TrialRow> {
    let plan = Arc::new(plan(file, 1).1);
    let Some(trial) = plan.steps[1].trial() else {
        panic!("the instructions come first")
    };
    let mut machine = Machine::new(plan.clone(), 1);
    let start = finger(1, Some(Hit::Start));
    let opening = [
        (950.0, Event::PointerDown(start)),
        (1000.0, Event::PointerUp(start)),
        (1010.0, Event::Menu(MenuEvent::MenuShown)),
    ];
    let mut logged = vec![machine.begin(0.0)];
    for (t_ms, event) in opening
        .into_iter()
        .chain(events(Some(Hit::Item(trial.target))))
    {
        logged.extend(machine.apply(event.at(t_ms)));
    }
    trials(&History::new(
        &plan,
        &log(
            [&Batch {
                load: 1,
                first: 0,
                events: logged,
            }],
            1,
        ),
    ))
}

fn tap(on: Option<Hit>, down_ms: f64, up_ms: f64) -> Vec<(f64, Event)> {
    vec![
        (down_ms, Event::PointerDown(finger(2, on))),
        (up_ms, Event::PointerUp(finger(2, on))),
    ]
}

#[test]
fn a_clean_tap_is_timed_from_the_first_frame() {
    let row = &first_trial(SHORT, |on| tap(on, 1800.0, 1870.5))[0];
    assert_eq!(
        (row.time_ms(), row.start_ms, row.usable(), row.correct()),
        (Some(860.5), 1000.0, true, true)
    );
}

#[test]
fn p3_no_accidental_touch_is_a_clean_selection() {
    type Touches = fn(Option<Hit>) -> Vec<(f64, Event)>;
    let cases: [Touches; 5] = [
        |on| tap(on, 1080.0, 1140.0),
        |on| tap(on, 1500.0, 2400.0),
        |on| {
            [
                vec![(1400.0, Event::PointerDown(finger(3, None)))],
                tap(on, 1500.0, 1560.0),
            ]
            .concat()
        },
        |on| {
            [
                vec![
                    (1300.0, Event::PointerDown(finger(3, on))),
                    (1350.0, Event::PointerCancel { id: 3 }),
                ],
                tap(on, 1500.0, 1560.0),
            ]
            .concat()
        },
        |on| {
            [
                vec![
                    (1300.0, Event::PointerDown(finger(3, on))),
                    (1350.0, Event::PointerUp(finger(3, None))),
                ],
                tap(on, 1500.0, 1560.0),
            ]
            .concat()
        },
    ];
    for (index, case) in cases.into_iter().enumerate() {
        let row = &first_trial(SHORT, case)[0];
        assert!(
            row.flags.has(Flag::UncleanTouch) && !row.usable() && row.selection.is_some(),
            "case {index}: {row:?}"
        );
    }
}

#[test]
fn a_sideways_phone_selects_nothing_and_flags_the_trial() {
    let turn = |sideways| {
        Event::Viewport(Viewport {
            sideways,
            ..Viewport::filling([1.0, 1.0], 1.0)
        })
    };
    let events = |on| {
        [
            vec![(1200.0, turn(true))],
            tap(on, 1500.0, 1560.0),
            vec![(2000.0, turn(false))],
            tap(on, 2500.0, 2560.0),
        ]
        .concat()
    };
    let row = &first_trial(SHORT, events)[0];
    assert!(row.flags.has(Flag::Rotated) && !row.usable() && row.time_ms() == Some(1550.0));
}

#[test]
fn a_later_page_load_whose_clock_is_far_behind_does_not_come_first() {
    let (study, plan) = plan(SHORT, 1);
    let mut batches = page(&study, &plan, 1, 0);
    batches.extend(Participant::new(
        plan.clone(),
        2,
        4,
        device(&study.needs()),
        0.0,
        2,
    ));
    assert!(
        trials(&History::new(&plan, &log(&batches, 2)))
            .iter()
            .all(|row| row.load == 1)
    );
}

#[test]
fn a_trial_left_open_is_a_lapse_and_one_under_a_pinch_is_zoomed() {
    let lapse = &first_trial(SHORT, |on| tap(on, 181_000.0, 181_050.0))[0];
    assert_eq!(
        (lapse.flags.names(), lapse.usable(), lapse.time_ms()),
        ("lapse".into(), false, Some(180_040.0))
    );
    let pinch = Event::Viewport(Viewport {
        pinched: true,
        ..Viewport::filling([375.0, 550.0], 2.0)
    });
    let zoomed = &first_trial(SHORT, |on| {
        [vec![(1200.0, pinch.clone())], tap(on, 1500.0, 1560.0)].concat()
    })[0];
    assert_eq!(
        (zoomed.flags.names(), zoomed.usable()),
        ("zoomed".into(), false)
    );
}

#[test]
fn a_wrong_tap_is_repeated_only_where_the_study_asks() {
    let events = |on: Option<Hit>| {
        let wrong = Some(Hit::Item(usize::from(on == Some(Hit::Item(0)))));
        let again = [
            tap(Some(Hit::Start), 2000.0, 2050.0),
            vec![(2060.0, Event::Menu(MenuEvent::MenuShown))],
            tap(on, 2500.0, 2560.0),
        ];
        [tap(wrong, 1500.0, 1560.0), again.concat()].concat()
    };
    let outline = |rows: Vec<TrialRow>| {
        rows.iter()
            .map(|row| (row.number, row.correct(), row.usable(), row.flags.names()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        outline(first_trial(SHORT, events)),
        [
            (1, false, true, String::new()),
            (2, false, true, String::new())
        ]
    );
    let repeating = format!("{SHORT}\nrepeat_errors = true");
    assert_eq!(
        outline(first_trial(&repeating, events)),
        [
            (1, false, true, String::new()),
            (2, true, true, "repeated".into())
        ]
    );
}
