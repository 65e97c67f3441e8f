//! Each reader with what the product goes on to do with its result. The fuzzer and
//! `tests/product/fuzzed.rs` share it.

use tapsight_data::recording::Recording;
use tapsight_data::table::{self, Times};
use tapsight_data::tracker::{self, Eye, Options, TimeUnit};
use tapsight_study::api::Upload;
use tapsight_study::definition::{Definition, Kind};
use tapsight_study::derive::replay::{Clip, parts};
use tapsight_study::derive::tables::{Facts, Session, Table};
use tapsight_study::derive::{History, Log, Stored};
use tapsight_study::event;
use tapsight_study::plan::Plan;

/// Gives whether the input was accepted. No input may make it panic.
pub fn read(reader: &str, bytes: &[u8]) -> bool {
    let text = tapsight_data::text(bytes).unwrap_or("");
    match reader {
        "events" => event::FORMAT.read_json(bytes).map(derive).is_ok(),
        "recording" => Recording::read(bytes).inspect(look_up).is_ok(),
        "study" => Definition::read(text).inspect(plan).is_ok(),
        "tracker" => {
            let given = Options {
                screen: Some([1920.0, 1080.0]),
                eye: Some(Eye::Left),
                time_unit: Some(TimeUnit::Milliseconds),
                ..Options::default()
            };
            tracker::read(text, &Options::default()).is_ok() | tracker::read(text, &given).is_ok()
        }
        "table" => {
            table::read(text, Times::Required).is_ok()
                | tapsight_data::list::read(text, None).is_ok()
        }
        _ => panic!("there is no reader {reader}"),
    }
}

fn derive(upload: Upload) {
    let mut events = Vec::new();
    // The server refuses other numbers.
    for batch in upload
        .batches
        .into_iter()
        .filter(|batch| batch.first < 5_000_000)
    {
        events.extend(
            (batch.first..)
                .zip(batch.events)
                .map(|(number, timed)| Stored::new(batch.load, number, timed)),
        );
    }
    let log = Log::new(events, 2);
    let facts = Facts::default();
    for kind in Kind::ALL {
        let study = Definition {
            kind,
            lengths: vec![2],
            labels: vec!["a".into(), "b".into()],
            blocks: 1,
            practice_trials: 0,
            layouts: 1,
            rounds: 1,
            tasks_per_round: vec![1],
            ..Definition::default()
        };
        let plan = Plan::new(&study, &study.conditions()[0], 1);
        let history = History::new(&plan, &log);
        let session = Session::new(&facts, &history);
        assert!(Table::ALL.into_iter().all(|table| {
            session
                .rows(table)
                .iter()
                .all(|row| row.len() == table.header().len())
        }));
        assert!(
            session
                .sequences()
                .iter()
                .all(|sequence| sequence.times_ms().all(f32::is_finite))
        );
        let clips = parts(&history)
            .into_iter()
            .flat_map(|part| part.1)
            .filter_map(|attempt| Clip::new(&history, attempt));
        clips.for_each(|clip| drop(clip.frame(clip.duration_ms())));
    }
}

fn look_up(recording: &Recording) {
    let t_ms = recording.duration_ms / 2.0;
    std::hint::black_box((
        recording.boxes_at(t_ms).count(),
        recording.mouse_at(t_ms),
        recording.caret_at(t_ms),
        recording.has_coarse_clock(),
    ));
    assert!(serde_json::to_vec(recording).is_ok());
}

fn plan(study: &Definition) {
    assert_eq!(Definition::read(&study.write()).as_ref(), Ok(study));
    assert!(!Plan::new(study, &study.conditions()[0], 1).steps.is_empty());
}
