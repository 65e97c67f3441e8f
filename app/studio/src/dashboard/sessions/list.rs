//! A study's sessions, a page at a time.

use gloo::net::http::Method;
use gloo::storage::{SessionStorage, Storage};
use icondata_lu as lu;
use leptos::prelude::*;
use tapsight_stimuli::changing;
use tapsight_study::api::research::{Filter, SESSIONS_ON_A_PAGE, SessionPage, SessionRow};
use tapsight_study::session::history::Status;
use web_sys::File;

use crate::dashboard::client::{Watched, encoded};
use crate::dashboard::parts::{self, connection, local_time, waiting};
use crate::dashboard::study::{Study, View};
use crate::ui::controls::{button, choice, field, help};
use crate::ui::{capitalised, files};

/// Tags for a session's status, and for whatever keeps the session out of the results.
pub fn tags(session: &SessionRow) -> AnyView {
    let reasons_left_out = [
        (session.simulated, "Simulated"),
        (session.pilot, "Pilot"),
        (session.excluded.is_some(), "Excluded"),
    ];
    view! {
        <span class="tag" class:muted=session.status != Status::Complete>
            {capitalised(session.status.name())}
        </span>
        {reasons_left_out
            .into_iter()
            .filter(|reason| reason.0)
            .map(|reason| view! { <span class="tag apart">{reason.1}</span> })
            .collect_view()}
    }
    .into_any()
}

fn row(study: Study, session: &SessionRow) -> AnyView {
    let query = format!("{}&session={}", study.query(View::Sessions), session.id);
    let summary = session.summary.as_ref();
    let flags = summary
        .into_iter()
        .flat_map(|summary| &summary.flags)
        .map(|(flag, reason)| {
            view! {
                <div>
                    <b>{flag.name()}</b>
                    {format!(": {reason}")}
                </div>
            }
        });
    view! {
        <tr data-session=session.id.clone()>
            <td>
                {study
                    .studio
                    .link(
                        query,
                        "",
                        session.participant.clone().unwrap_or(session.id.clone()).into_any(),
                    )}<small>{local_time(session.began_ms)}</small>
            </td>
            <td>
                {session.condition.clone()}
                <small data-code>{session.code.clone().map(|code| format!("Code {code}"))}</small>
            </td>
            <td>{tags(session)}<small>{summary.map(|summary| summary.progress.clone())}</small></td>
            <td class="unbroken">{summary.and_then(|summary| summary.device.clone())}</td>
            <td class="number">{summary.map(|summary| format!("{:.1}", summary.minutes))}</td>
            <td class="flags">{flags.collect_view()}</td>
        </tr>
    }
    .into_any()
}

pub fn view(study: Study) -> AnyView {
    let studio = study.studio;
    // The filter, the search text and the page number are stored, so that they survive a visit to a
    // session and a reload.
    let key = format!("tapsight/sessions/{}", study.name());
    let (only, find, page): (Filter, String, usize) = SessionStorage::get(&key).unwrap_or_default();
    let only = RwSignal::new(only);
    let find = RwSignal::new(find);
    let page = RwSignal::new(page);
    Effect::new(move || {
        SessionStorage::set(&key, (only.get(), find.get(), page.get())).unwrap_or(())
    });
    Effect::watch(
        move || (only.track(), find.track()),
        move |_, _, _| page.set(0),
        false,
    );
    let path = move || {
        study.path(&format!(
            "/sessions?only={}&find={}&page={}",
            only.get(),
            encoded(&find.read()),
            page.get()
        ))
    };
    let Watched {
        value: listed,
        fault,
    } = studio.client.watch::<SessionPage>(path, Some(|_| false));
    Effect::new(move || {
        if listed
            .read()
            .as_ref()
            .is_some_and(|listed| listed.sessions.is_empty())
            && page.get_untracked() > 0
        {
            page.set(0);
        }
    });
    let total = Memo::new(move |_| listed.read().as_ref().map_or(0, |listed| listed.total));
    let unread = Memo::new(move |_| listed.read().as_ref().map_or(0, |listed| listed.unread));
    let import = move |picked: Vec<File>| {
        studio.attempt(async move {
            let mut reports = Vec::new();
            let mut has_failed = false;
            for file in picked {
                let report = studio
                    .client
                    .call::<String>(Method::POST, "research/rescues", file.clone().into())
                    .await;
                has_failed |= report.is_err();
                reports.push(report.map_or_else(
                    |message| format!("{}: {message}", file.name()),
                    |report| format!("Session {report}."),
                ));
            }
            if has_failed {
                return Err(reports.join(" "));
            }
            studio.notices.tell(reports.join(" "));
            Ok(())
        });
    };
    let rows = move || match listed.read().as_ref() {
        None => fault.read().is_none().then(waiting).into_any(),
        Some(listed)
            if listed.total == 0 && (only.get() != Filter::All || !find.read().is_empty()) =>
        {
            help("No session matches.")
        }
        Some(listed) if listed.total == 0 => {
            help("No session is here yet. Pilot the study, or give out its link.")
        }
        Some(listed) => view! {
            <div class="scrolls">
                <table class="sessions">
                    <thead>
                        <tr>
                            <th>"Participant"</th>
                            <th>"Condition"</th>
                            <th>"Status"</th>
                            <th>"Device"</th>
                            <th class="number">"Minutes"</th>
                            <th>"Flags"</th>
                        </tr>
                    </thead>
                    <tbody>
                        {listed.sessions.iter().map(|session| row(study, session)).collect_view()}
                    </tbody>
                </table>
            </div>
        }
        .into_any(),
    };
    let end = move || ((page.get() + 1) * SESSIONS_ON_A_PAGE).min(total.get());
    let filters = [
        (Filter::All, "All"),
        (Filter::Participants, "Participants"),
        (Filter::Flagged, "Flagged"),
        (Filter::Unfinished, "Unfinished"),
        (Filter::LeftOut, "Not counted"),
    ];
    view! {
        <div class="heading">
            {choice("Show", filters, move || only.get(), move |filter| only.set(filter))}
            <div class="buttons exports">
                {field("", "find", "Find an ID or a code", find)}
                {files::picker("rescue", "Import rescue files", ".json", true, import)}
            </div>
        </div>
        {connection(fault)}
        {changing(move || parts::unread(unread.get()))}
        <section class="panel">
            {changing(rows)}
            <div class="pager" hidden=move || { total.get() <= SESSIONS_ON_A_PAGE }>
                {move || {
                    format!(
                        "{} to {} of {}",
                        page.get() * SESSIONS_ON_A_PAGE + 1,
                        end(),
                        total.get(),
                    )
                }}
                {button("newer", "Newer")
                    .icon(lu::LuChevronLeft)
                    .class("button bare")
                    .disabled(move || page.get() == 0)
                    .does(move || *page.write() -= 1)}
                {button("older", "Older")
                    .icon(lu::LuChevronRight)
                    .class("button bare")
                    .disabled(move || end() == total.get())
                    .does(move || *page.write() += 1)}
            </div>
        </section>
    }
    .into_any()
}
