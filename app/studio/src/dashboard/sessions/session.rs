//! One session: what is known of it, its replay, and what can be done with it.

use gloo::net::http::Method;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_study::api::research::{Replay, SessionRow};
use tapsight_study::session::history::Status;
use wasm_bindgen::JsValue;

use super::{gaze, replay};
use crate::dashboard::client::encoded;
use crate::dashboard::parts::{connection, local_time, waiting};
use crate::dashboard::studies::links;
use crate::dashboard::study::{Study, View};
use crate::route::Tab;
use crate::ui::controls::{button, copyable, field, help, panel, select, table};
use crate::ui::dialog::dialog;

/// What decides which buttons a session has.
#[derive(Clone, Copy, PartialEq)]
struct Standing {
    is_unfinished: bool,
    is_excluded: bool,
}

/// The buttons that resume, exclude and delete a session, with their dialogs.
fn actions(
    study: Study,
    path: StoredValue<String>,
    Standing {
        is_unfinished,
        is_excluded,
    }: Standing,
) -> AnyView {
    let studio = study.studio;
    let shows_exclude = RwSignal::new(false);
    let shows_delete = RwSignal::new(false);
    let shows_resume = RwSignal::new(false);
    let reason = RwSignal::new(String::new());
    let link = RwSignal::new(String::new());
    let addresses = links::reachable(study);
    let set_exclusion = move |reason: Option<String>| {
        let path = path.get_value() + "/exclusion";
        studio.attempt(async move { studio.client.post(&path, reason).await });
        shows_exclude.set(false);
    };
    let exclusion = move || {
        view! {
            {help(
                "The session stays in the store, and frees its place. It leaves the figures, the \
                 training and the exported tables. You can undo this.",
            )}
            {field("Reason, which goes into the export", "reason", "", reason)}
            <footer>
                {button("confirm", "Exclude")
                    .primary()
                    .disabled(move || reason.read().trim().is_empty())
                    .does(move || set_exclusion(Some(reason.get_untracked())))}
            </footer>
        }
        .into_any()
    };
    let delete = move || {
        let path = path.get_value();
        let list = study.query(View::Sessions);
        studio.notices.tell("Deleting the session.");
        studio.route.go(Tab::Studies, &list);
        studio.attempt(async move {
            studio
                .client
                .call(Method::DELETE, &path, JsValue::NULL)
                .await
                .map(|()| studio.notices.tell("The session is deleted."))
        });
    };
    let deletion = move || {
        view! {
            {help(
                "This removes the session and its participant's ID for good, also from the payment \
                 list. Earlier exports and backups still hold it. ",
            )}
            <footer>
                {button("confirm", "Delete for good").class("button danger").does(delete)}
            </footer>
        }
        .into_any()
    };
    let resume = move || {
        let path = path.get_value() + "/link";
        let server = addresses
            .get_untracked()
            .into_iter()
            .next()
            .unwrap_or_else(links::here);
        studio.attempt(async move {
            link.try_set(server + &studio.client.post::<String>(&path, ()).await?);
            shows_resume.try_set(true);
            Ok(())
        });
    };
    view! {
        <div class="buttons exports">
            {is_unfinished.then(|| button("resume-link", "Resume link").does(resume))}
            {match is_excluded {
                true => button("include", "Count it again").does(move || set_exclusion(None)),
                false => button("exclude", "Exclude").does(move || shows_exclude.set(true)),
            }}
            {button("delete", "Delete").class("button danger").does(move || shows_delete.set(true))}
        </div>
        {dialog(shows_exclude, "Exclude this session", exclusion)}
        {dialog(shows_delete, "Delete this session", deletion)}
        {dialog(
            shows_resume,
            "Resume in any browser",
            move || {
                (
                    copyable("Link", link.get()),
                    help("Whoever has this link can go on with the session."),
                )
                    .into_any()
            },
        )}
    }
    .into_any()
}

fn facts(session: &SessionRow, answers: &[(String, String)]) -> AnyView {
    let summary = session.summary.as_ref();
    let known = [
        ("Session", Some(session.id.clone())),
        ("Condition", Some(session.condition.clone())),
        ("Completion code", session.code.clone()),
        ("Began", Some(local_time(session.began_ms))),
        (
            "Took",
            summary.map(|summary| format!("{:.1} min", summary.minutes)),
        ),
        ("Progress", summary.map(|summary| summary.progress.clone())),
        ("Device", summary.and_then(|summary| summary.device.clone())),
        ("Excluded", session.excluded.clone()),
    ];
    let flags = summary
        .into_iter()
        .flat_map(|summary| &summary.flags)
        .map(|(flag, reason)| vec![format!("Flag: {flag}"), reason.clone()]);
    let known = known
        .into_iter()
        .filter_map(|(name, value)| Some(vec![name.into(), value?]));
    let answered = table(
        &["Question", "Answer"],
        answers
            .iter()
            .map(|(question, answer)| vec![question.clone(), answer.clone()]),
    );
    view! {
        <div class="columns">
            {panel("About the session", table(&["", ""], known.chain(flags)))}
            {(!answers.is_empty()).then(|| panel("Answers", answered))}
        </div>
    }
    .into_any()
}

pub fn view(study: Study, id: String) -> AnyView {
    let path = StoredValue::new(format!("research/sessions/{}", encoded(&id)));
    let part = RwSignal::new(None::<String>);
    let watched = study.studio.client.watch::<Replay>(
        move || {
            path.get_value()
                + &part
                    .get()
                    .map_or(String::new(), |part| format!("?part={part}"))
        },
        None,
    );
    let value = watched.value;
    let fault = watched.fault;
    let about = Memo::new(move |_| {
        value
            .read()
            .as_ref()
            .map(|replay| (replay.session.clone(), replay.answers.clone()))
    });
    let parts = Memo::new(move |_| {
        value
            .read()
            .as_ref()
            .map(|replay| replay.parts.clone())
            .unwrap_or_default()
    });
    let played = Memo::new(move |_| {
        value
            .read()
            .as_ref()
            .map(|replay| (replay.clips.clone(), replay.recording.clone()))
    });
    let gaze_files = Memo::new(move |_| {
        value
            .read()
            .as_ref()
            .map(|replay| replay.gaze_files.clone())
            .unwrap_or_default()
    });
    let standing = Memo::new(move |_| {
        let (session, _) = about.get()?;
        Some(Standing {
            is_unfinished: session.status == Status::Unfinished,
            is_excluded: session.excluded.is_some(),
        })
    });
    let title = move || {
        let (session, _) = about.get()?;
        let name = session.participant.clone().unwrap_or(session.id.clone());
        Some(view! {
            <h2 data-participant>
                <span>{name}</span>
                {super::list::tags(&session)}
            </h2>
        })
    };
    // The buttons depend only on the session's standing. If they were rebuilt whenever its log
    // grew, an open dialog would close.
    let heading = move || {
        let Some(standing) = standing.get() else {
            return fault.read().is_none().then(waiting).into_any();
        };
        view! {
            <div class="heading">
                {changing(move || title().into_any())} {untrack(|| actions(study, path, standing))}
            </div>
        }
        .into_any()
    };
    let chooser = move || {
        let choices = Vec::from_iter((0..).map(|index: usize| index.to_string()).zip(parts.get()));
        let shown = Signal::derive(move || {
            value
                .read()
                .as_ref()
                .map_or(0, |replay| replay.part)
                .to_string()
        });
        (!choices.is_empty())
            .then(|| {
                view! {
                    <div class="control">
                        {select(
                            "Part of the session",
                            "part",
                            choices,
                            shown,
                            move |index| part.set(Some(index)),
                        )}
                    </div>
                }
            })
            .into_any()
    };
    let player = move || {
        played
            .get()
            .map(|(clips, recording)| {
                untrack(|| replay::player(study.studio.models, study.kind(), clips, recording))
            })
            .into_any()
    };
    view! {
        {connection(fault)}
        {changing(heading)}
        <section class="panel stack">
            <div class="heading">
                <h2>"Replay"</h2>
                {changing(chooser)}
            </div>
            {changing(player)}
        </section>
        {study
            .kind()
            .profile()
            .takes_gaze
            .then(|| gaze::form(study.studio, path.get_value(), gaze_files))}
        {changing(move || {
            about.read().as_ref().map(|(session, answers)| facts(session, answers)).into_any()
        })}
    }
    .into_any()
}
