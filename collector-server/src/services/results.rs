//! A study's findings and figures: at once for the dashboard, or in full for a report.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use tapsight_study::api::research::FindingsPage;
use tapsight_study::findings::Findings;
use tapsight_study::session::digest::{Cohort, DigestedSession};
use tapsight_study::session::figures::Figures;
use tapsight_study::session::revisions::Revisions;

use super::digests::{DigestCache, StudyDigests};
use crate::background::off_thread;
use crate::kinds::{self, Showing};
use crate::report;
use crate::store::{Store, Study};

async fn revisions(store: &Store, study: &Study, digests: &StudyDigests) -> Result<Revisions> {
    let mut revisions = BTreeMap::from([(study.revision, study.definition.clone())]);
    let used = BTreeSet::from_iter(
        digests
            .sessions
            .iter()
            .map(|(session, _)| session.facts.revision),
    );
    for revision in used
        .into_iter()
        .filter(|&revision| revision != study.revision)
    {
        revisions.insert(
            revision,
            store.definition(&study.definition.name, revision).await?,
        );
    }
    Ok(Revisions(revisions))
}

/// Computes the figures from the digests that are ready.
pub async fn figures(
    store: &Store,
    cache: &DigestCache,
    study: &Study,
    cohort: Cohort,
) -> Result<Figures> {
    let digests = cache.read(store, &study.definition).await?;
    let revisions = revisions(store, study, &digests).await?;
    off_thread(move || {
        Figures::of(
            &digests.digested(),
            &revisions,
            digests.card.as_deref(),
            cohort,
        )
    })
    .await
}

/// Computes the findings from the digests that are ready. Unless a cohort is `wanted`, they are the
/// participants' or, while there are none, those of the pilots and simulated sessions.
pub async fn findings(
    store: &Store,
    cache: &DigestCache,
    study: &Study,
    wanted: Option<Cohort>,
    showing: Showing<'_>,
) -> Result<FindingsPage> {
    let digests = cache.read(store, &study.definition).await?;
    let revisions = revisions(store, study, &digests).await?;
    let (cohort, has_both_cohorts, mut findings) = off_thread(move || {
        let sessions = digests.digested();
        let has = |cohort: Cohort| {
            sessions
                .iter()
                .any(|session: &DigestedSession| cohort.has(session.facts) && session.is_kept())
        };
        let has_participants = has(Cohort::Participants);
        let has_rehearsal = has(Cohort::Rehearsal);
        let usual = if has_rehearsal && !has_participants {
            Cohort::Rehearsal
        } else {
            Cohort::Participants
        };
        let has_both_cohorts = has_participants && has_rehearsal;
        let cohort = wanted.filter(|_| has_both_cohorts).unwrap_or(usual);
        let findings = Findings::of(&sessions, &revisions, cohort, digests.card.as_deref());
        (cohort, has_both_cohorts, findings)
    })
    .await?;
    let own = kinds::own_section(store, &mut findings.own, showing).await?;
    Ok(FindingsPage {
        cohort,
        has_both_cohorts,
        people: findings.people,
        unread: findings.unread + own.pending,
        answer_html: report::answer(&findings, &own.html, report::Audience::Researcher)
            .into_string(),
        details_html: report::details(&findings, report::Audience::Researcher).into_string(),
    })
}

/// Reads every log of the cohort, and returns what a report shows.
pub async fn in_full(store: &Store, study: &Study, cohort: Cohort) -> Result<report::Contents> {
    let digests = StudyDigests::read_all(store, &study.definition, cohort).await?;
    let revisions = revisions(store, study, &digests).await?;
    let sessions = digests.digested();
    let card = digests.card.as_deref();
    let mut findings = Findings::of(&sessions, &revisions, cohort, card);
    let own = kinds::own_section(store, &mut findings.own, Showing::Report).await?;
    Ok(report::Contents {
        findings,
        own_html: own.html,
        figures: Figures::of(&sessions, &revisions, card, cohort),
    })
}
