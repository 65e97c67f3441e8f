//! Runs each file reader, followed by what the product does with the reader's result. The fuzzer
//! and `tests/product/fuzzed.rs` both use this module.

use tapsight_data::picture::{file, looks};
use tapsight_data::recording::Recording;
use tapsight_data::table::{self, Times};
use tapsight_data::tracker::{self, Eye, Options, TimeUnit};
use tapsight_study::api::participant::Upload;
use tapsight_study::kinds::Kind;
use tapsight_study::kinds::editing::replay::TaskView;
use tapsight_study::kinds::menu::replay::TrialView;
use tapsight_study::kinds::picture::replay::PictureView;
use tapsight_study::kinds::results::KindResults;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::digest::Digest;
use tapsight_study::session::event;
use tapsight_study::session::log::{Log, Stored};
use tapsight_study::session::replay::Clip;
use tapsight_study::session::results::{Results, StoredSession};
use tapsight_study::session::tables::Table;

/// Feeds `bytes` to the named reader, and returns whether it accepted them. No input may cause a
/// panic.
pub fn read(reader: &str, bytes: &[u8]) -> bool {
    let text = tapsight_data::text(bytes).unwrap_or("");
    match reader {
        "events" => event::FORMAT.read_json(bytes).map(derive).is_ok(),
        "looks" => looks::read_looks(text).is_ok() | looks::read_details(text).is_ok(),
        "picture" => file::inspect(bytes).is_ok(),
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
    // The server refuses event numbers above this limit.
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
    for kind in Kind::ALL {
        let study = short_study(kind);
        let stored = StoredSession {
            facts: Default::default(),
            plan: study.plan(&study.conditions()[0], 1),
            log: Log::new(events.clone(), 2),
            gaze: Default::default(),
        };
        let results = stored.results();
        for table in Table::of(std::slice::from_ref(&study)) {
            let columns = table.header(kind).len();
            assert!(table.rows(&results).iter().all(|row| row.len() == columns));
        }
        if let KindResults::Menu(menus) = &results.own {
            for rows in menus.trials_by_menu() {
                assert!(
                    menus
                        .sequences(results.facts, rows)
                        .iter()
                        .flat_map(|level| level.sequence.times_ms())
                        .all(f32::is_finite)
                );
            }
        }
        std::hint::black_box(Digest::new(&results));
        replay(&results);
    }
}

/// A study without questions, whose first trial or task comes within its first few steps.
fn short_study(kind: Kind) -> Definition {
    let keys = match kind {
        Kind::Menu => "lengths = [2]\nlabels = ['a', 'b']\nblocks = 1\npractice_trials = 0",
        Kind::Editing => "layouts = 1\nrounds = 1\ntasks_per_round = [1]",
        Kind::Picture => {
            "[[pictures]]\nname = 'a'\nfile = 'a.png'\nprompt = 'A'\ntargets = [[9, 9, 9, 9]]"
        }
    };
    let shared = format!("name = 's'\nkind = '{kind}'\nquestions = []\nfinal_questions = []");
    Definition::read(&format!("{shared}\n{keys}")).expect("the study is valid")
}

fn replay(results: &Results) {
    let own = results.own.get();
    for attempt in own
        .replay_parts(&results.history)
        .into_iter()
        .flat_map(|part| part.attempts)
    {
        let scene = own.scene(&results.history.plan.steps[attempt.step]);
        if let Some(clip) = scene.and_then(|scene| Clip::new(scene, attempt)) {
            let end_ms = clip.duration_ms();
            std::hint::black_box((
                clip.pointer_at(end_ms),
                TrialView::at(&clip, end_ms),
                TaskView::at(&clip, end_ms),
                PictureView::at(&clip, end_ms),
            ));
        }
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
    assert!(!study.plan(&study.conditions()[0], 1).steps.is_empty());
}
