//! The screens of a picture study.

mod download;

use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use tapsight_stimuli::cards::{actions, alert, all, button, nothing};
use tapsight_stimuli::phrases::phrase;
use tapsight_stimuli::recorder::pointer;
use tapsight_stimuli::{EventSink, changing, dom, picture};
use tapsight_study::kinds::picture::event::PictureEvent;
use tapsight_study::kinds::picture::plan::{PictureStep, Task};
use tapsight_study::kinds::rules::KindMachine;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::event::{Event, Timed};
use tapsight_study::session::plan::Step;
use tapsight_study::session::reaction::Phase;
use wasm_bindgen_futures::spawn_local;
use web_sys::{HtmlImageElement, MouseEvent};

use crate::screens::moving_on::enter_full_screen;
use crate::screens::parts::card;
use crate::screens::ways_out::footer;
use crate::session::Session;

/// The picture stays this long after the click, with a mark on it. So the second half of a double tap
/// cannot land on the next screen.
const MARK_MS: u32 = 400;
/// A picture goes at the frame that is nearest to its time, and frames are usually twice this apart.
const HALF_FRAME_MS: f64 = 8.0;

/// The decoded picture, or why it cannot be shown. None while it is loading.
type Loaded = RwSignal<Option<Result<HtmlImageElement, String>>, LocalStorage>;

/// Logs presses on a screen of text, since a tracker's clock is aligned by them.
fn record_presses(session: Session) {
    let log = move |timed: Timed| {
        if matches!(timed.event, Event::PointerDown(_)) {
            session.record(timed);
        }
    };
    pointer::record(&window(), EventSink(Callback::new(log)), |at| at, |_| None);
}

/// Fetches the first picture from step `number` on, and then the one after it.
pub fn begin_step(session: Session, number: usize) {
    let plan = session.plan.get_value();
    if plan.steps[number].picture().is_none() {
        record_presses(session);
    }
    let coming = plan.steps[number..]
        .iter()
        .filter_map(Step::picture)
        .take(2);
    let downloads = Vec::from_iter(coming.map(|task| download::of(session, task)));
    spawn_local(async move {
        for download in downloads {
            download.await.ok();
        }
    });
}

fn load(session: Session, task: &Task) -> Loaded {
    let loaded = RwSignal::new_local(None);
    let download = download::of(session, task);
    spawn_local(async move {
        let image = match download.await {
            Ok(address) => picture::decoded(&address)
                .await
                .ok_or_else(|| phrase(Phrase::PictureUnreadable)),
            Err(problem) => Err(problem.message),
        };
        loaded.try_set(Some(image));
    });
    loaded
}

fn prompt(session: Session, title: String, task: &Task, loaded: Loaded, log: EventSink) -> AnyView {
    record_presses(session);
    let start = move |event: MouseEvent| {
        enter_full_screen(session);
        if session.phase.get_untracked() == Phase::Prompt {
            log.caused_by(&event, PictureEvent::Started);
            dom::first_frame_from(event.time_stamp(), move |frame_ms| {
                log.at(frame_ms, PictureEvent::Shown)
            });
        }
    };
    let action = move || match loaded.get() {
        Some(Ok(_)) => button(
            "button primary",
            "start",
            phrase(Phrase::PictureStart),
            start,
        ),
        Some(Err(cause)) => alert("fault", cause),
        None => all([
            view! { <span class="spinner"></span> }.into_any(),
            alert("", phrase(Phrase::PictureLoading)),
        ]),
    };
    let window = session.viewport.get_untracked();
    let text = picture::prompt(task, [window.width, window.height]);
    card(
        "prompt",
        nothing(),
        title,
        all([text, actions(changing(action)), footer(session)]),
    )
}

pub fn step(session: Session, number: usize, PictureStep::Picture(task): &PictureStep) -> AnyView {
    let plan = session.plan.get_value();
    let done = plan.steps[..number]
        .iter()
        .filter_map(Step::picture)
        .count();
    let title = picture::title(done + 1, plan.pictures().count());
    let loaded = load(session, task);
    let click = RwSignal::new(None);
    let timer = StoredValue::new_local(None);
    let seconds = task.seconds;
    let end = move |t_ms: f64, event: Event| {
        if session.next_step() == number {
            session.record(event.at(t_ms));
        }
    };
    let log = EventSink(Callback::new(move |timed: Timed| {
        if let Some(seconds) =
            seconds.filter(|_| matches!(timed.event, Event::Picture(PictureEvent::Shown)))
        {
            let due_ms = timed.t_ms + 1000.0 * seconds - HALF_FRAME_MS;
            dom::first_frame_from(due_ms, move |frame_ms| {
                end(frame_ms, PictureEvent::Hidden.into())
            });
        }
        session.record(timed);
        if let KindMachine::Picture(machine) = session.own_machine()
            && machine.click().is_some()
            && click.get_untracked().is_none()
        {
            click.set(machine.click());
            timer.set_value(Some(Timeout::new(MARK_MS, move || {
                end(dom::now_ms(), Event::Continue)
            })));
        }
    }));

    let is_open = Memo::new(move |_| session.phase.get() == Phase::Open);
    let task = task.clone();
    changing(move || {
        let is_open = is_open.get();
        untrack(|| match loaded.get() {
            Some(Ok(image)) if is_open => picture::stage(
                &task,
                image,
                session.viewport.get().height,
                click.into(),
                log,
            ),
            _ => prompt(session, title.clone(), &task, loaded, log),
        })
    })
}
