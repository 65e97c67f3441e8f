//! Adding, watching and closing studies.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use serde::Deserialize;
use tapsight_study::api::{Problem, Reason};
use tapsight_study::definition::Definition;
use tapsight_study::derive::Status;
use tapsight_study::derive::tables::Facts;
use tapsight_study::research::{Figures, Overview, StudyDetail, StudyFile};

use crate::http::body::{Body, LargeBody};
use crate::http::{App, Reply, off_thread};
use crate::research::{self, Replace, overview_of};

pub async fn overview(State(app): State<Arc<App>>) -> Json<Overview> {
    let read = async {
        let mut studies = Vec::new();
        for study in app.store.studies().await? {
            studies.push(overview_of(&app.store, &study).await?);
        }
        anyhow::Ok(studies)
    };
    Json(match read.await {
        Ok(studies) => Overview {
            studies,
            trouble: app.appender.trouble(),
        },
        Err(error) => Overview {
            studies: Vec::new(),
            trouble: Some(error.to_string()),
        },
    })
}

/// Answers with the study's name.
pub async fn add(State(app): State<Arc<App>>, body: LargeBody) -> Reply<String> {
    let StudyFile {
        file,
        revises,
        closed,
    } = body.json()?;
    let definition = Definition::read(&file)
        .map_err(|cause| Problem::new(Reason::Invalid, cause.to_string()))?;
    let replace = revises.map_or(Replace::Never("choose another name"), Replace::Revision);
    research::add_study(&app.store, &definition, &file, replace, closed).await?;
    Ok(Json(definition.name))
}

pub async fn detail(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<StudyDetail> {
    let study = app.study(&name).await?;
    let reading = app.reader.read(&app.store, &study.definition).await?;
    let count = |test: fn(&Facts) -> bool| {
        reading
            .sessions
            .iter()
            .filter(|(session, _)| test(&session.facts))
            .count()
    };
    let mut devices = BTreeMap::<_, usize>::new();
    let mut flags = BTreeMap::new();
    let mut minutes = Vec::new();
    for (session, digest) in reading
        .sessions
        .iter()
        .filter(|(session, _)| session.facts.counts())
    {
        let Some(summary) = digest.as_ref().map(|digest| &digest.summary) else {
            continue;
        };
        summary
            .device
            .iter()
            .for_each(|device| *devices.entry(device).or_default() += 1);
        summary
            .flags
            .iter()
            .for_each(|(flag, reason)| flags.entry(*flag).or_insert((0, reason)).0 += 1);
        minutes.extend((session.status == Status::Complete).then_some(summary.minutes));
    }
    let mut devices = Vec::from_iter(
        devices
            .into_iter()
            .map(|(device, count)| (device.clone(), count)),
    );
    devices.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    minutes.sort_by(f64::total_cmp);
    Ok(Json(StudyDetail {
        overview: overview_of(&app.store, &study).await?,
        revision: study.revision,
        file: app.store.study_file(&study).await?,
        lost_from_published_model: app.store.lost_from_published(study.definition.kind).await?,
        addresses: crate::http::listen::reachable(app.address),
        trouble: app.appender.trouble(),
        unread: reading.unread(),
        simulated: count(|facts| facts.simulated),
        pilots: count(|facts| facts.pilot),
        excluded: count(|facts| facts.excluded.is_some()),
        devices,
        minutes: minutes.len().checked_sub(1).map(|last| {
            [1, 2, 3].map(|quarter| {
                (minutes[quarter * last / 4] + minutes[(quarter * last).div_ceil(4)]) / 2.0
            })
        }),
        flags: flags
            .into_iter()
            .map(|(flag, (count, reason))| (flag, count, reason.clone()))
            .collect(),
    }))
}

pub async fn set_closed(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    body: Body,
) -> Reply<()> {
    let study = app.study(&name).await?;
    Ok(Json(
        app.store
            .set_closed(&study.definition.name, body.json()?)
            .await?,
    ))
}

/// Answers with the path of a link for one pilot session.
pub async fn pilot(State(app): State<Arc<App>>, Path(name): Path<String>) -> Reply<String> {
    app.study(&name).await?;
    Ok(Json(format!(
        "/s/{name}?participant={}",
        app.gate.pilot_id(&name)
    )))
}

#[derive(Deserialize)]
pub struct Whose {
    #[serde(default)]
    rehearsal: bool,
}

pub async fn figures(
    State(app): State<Arc<App>>,
    Path(name): Path<String>,
    Query(whose): Query<Whose>,
) -> Reply<Figures> {
    let reading = app
        .reader
        .read(&app.store, &app.study(&name).await?.definition)
        .await?;
    let mut revisions = BTreeMap::new();
    for revision in BTreeSet::from_iter(
        reading
            .sessions
            .iter()
            .map(|(session, _)| session.facts.revision),
    ) {
        revisions.insert(revision, app.store.definition(&name, revision).await?);
    }
    Ok(Json(
        off_thread(move || research::figures::figures(&reading, &revisions, whose.rehearsal))
            .await?,
    ))
}
