//! Decides who may start a session, which condition they get, and who may resume a session.

use tapsight_study::api::participant::{Open, Opened};
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::api::research::Tally;
use tapsight_study::phrases::Phrase;
use tapsight_study::session::definition::Definition;
use tapsight_study::session::history::Status;
use tapsight_study::session::order::next_row;
use tapsight_study::session::recruiter::Service;

use crate::refusal::{self, Refusal};
use crate::store::{Actor, NewSession, Session, Store, Study, Tx};
use crate::{limits, secrets};

/// A refusal in the study's language.
fn refusal_in(study: &Definition, reason: Reason, phrase: Phrase) -> Problem {
    Problem::new(reason, study.shared.phrases().get(phrase))
}

/// The refusal for a device that does not meet the study's needs, if this one does not.
fn wrong_device(study: &Definition, request: &Open) -> Option<Problem> {
    let message = study.needs().refusal(&request.device, |phrase| {
        study.shared.phrases().text(phrase)
    })?;
    Some(Problem::new(Reason::WrongDevice, message))
}

/// Whether every place in the study is taken. `tallies` is used only if the study has a target.
pub fn is_full(study: &Study, tallies: &[Tally]) -> bool {
    let reached = |target| tallies.iter().all(|tally| tally.taken() >= target);
    study.sessions >= limits::SESSIONS_IN_STUDY
        || study.definition.shared.target.is_some_and(reached)
}

/// Returns the reason why the study accepts no new participants, or None if it accepts them.
pub fn unavailable(study: &Study, tallies: &[Tally]) -> Option<Problem> {
    if study.closed {
        Some(refusal_in(
            &study.definition,
            Reason::Closed,
            Phrase::StudyClosed,
        ))
    } else if is_full(study, tallies) {
        Some(refusal_in(
            &study.definition,
            Reason::Full,
            Phrase::StudyFull,
        ))
    } else {
        None
    }
}

/// Begins a page load. If the visitor has no session yet and has consented, this first creates one.
///
/// `within_rate` checks the rate limit, and is called only when a participant is about to get a new
/// session.
pub async fn open(
    store: &Store,
    name: &str,
    request: &Open,
    actor: Actor,
    within_rate: impl FnOnce() -> bool,
) -> Result<Opened, Refusal> {
    let is_random =
        |text: &String| text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    if ![&request.secret, &request.nonce, &request.browser]
        .into_iter()
        .all(is_random)
    {
        return Err(Problem::new(
            Reason::Invalid,
            "The secret, nonce and browser must each be 32 hexadecimal digits.",
        )
        .into());
    }
    let mut tx = store.begin().await?;
    let study = tx
        .lock_study(name)
        .await?
        .ok_or_else(refusal::unknown_study)?;
    let session = match tx.session_by_secret(&request.secret).await? {
        Some(session) if session.study == name => session,
        Some(_) => return Err(refusal::unknown_session().into()),
        None => {
            let id = admit_newcomer(&mut tx, &study, request, actor, within_rate).await?;
            tx.add_credential(&id, &request.secret).await?;
            tx.session_by_secret(&request.secret)
                .await?
                .ok_or_else(refusal::unknown_session)?
        }
    };
    readmit(&mut tx, &study.definition, &session, request, actor).await?;
    let status = session.status;
    let session = session.facts.id;
    // Returning to a complete or withdrawn session does not count as a page load, so its data stays
    // unchanged.
    let load = if status == Status::Unfinished {
        tx.add_load(&session, &request.nonce, &request.browser)
            .await?
    } else {
        0
    };
    if load > limits::LOADS_IN_SESSION {
        let message = format!(
            "A session may be opened at most {} times.",
            limits::LOADS_IN_SESSION
        );
        return Err(Problem::new(Reason::TooLarge, message).into());
    }
    tx.commit().await?;

    let mut progress = store
        .progress(&session)
        .await?
        .ok_or_else(refusal::unknown_session)?;
    if actor != Actor::Program {
        progress.plan.hide_expected_answers();
    }
    Ok(Opened {
        session,
        load,
        plan: progress.plan,
        step: progress.next_step,
        withdrawn: progress.status == Status::Withdrawn,
    })
}

/// Returns the request's submission ID if it differs from the session's. For a complete session
/// that is an error, because a person may take part only once.
fn other_submission<'a>(
    study: &Definition,
    session: &Session,
    request: &'a Open,
) -> Result<Option<&'a String>, Problem> {
    let submissions = request
        .identity
        .submission
        .as_ref()
        .zip(session.identity.submission.as_ref());
    let other = submissions
        .filter(|(given, stored)| given != stored)
        .map(|(given, _)| given);
    if session.status == Status::Complete && other.is_some() {
        return Err(refusal_in(
            study,
            Reason::TakenPart,
            Phrase::AlreadyCompleted,
        ));
    }
    Ok(other)
}

/// Checks that the request may continue this session, and records a new submission ID if it has
/// one. This runs before the page load is registered, so that a refused request does not stop a
/// page that is working.
async fn readmit(
    tx: &mut Tx,
    study: &Definition,
    session: &Session,
    request: &Open,
    actor: Actor,
) -> Result<(), Refusal> {
    let other_submission = other_submission(study, session, request)?;
    if session.status != Status::Unfinished {
        return Ok(());
    }
    let began_under = tx
        .definition(&session.study, session.facts.revision)
        .await?;
    if let Some(problem) = wrong_device(&began_under, request).filter(|_| actor != Actor::Program) {
        return Err(problem.into());
    }
    // The person has abandoned one submission and started another, so the new one is to be paid.
    if let Some(submission) = other_submission.filter(|_| request.identity.is_usable(Service::Link))
    {
        tx.set_submission(&session.facts.id, submission).await?;
    }
    Ok(())
}

/// Returns the session ID for a secret that the store does not know. That is the participant's
/// existing session if they may resume it, and otherwise a new session.
async fn admit_newcomer(
    tx: &mut Tx,
    study: &Study,
    request: &Open,
    actor: Actor,
    within_rate: impl FnOnce() -> bool,
) -> Result<String, Refusal> {
    let definition = &study.definition;
    let identity = &request.identity;
    if actor != Actor::Program && !identity.is_usable(definition.shared.recruiter.service) {
        return Err(refusal_in(definition, Reason::BadLink, Phrase::IdMissing).into());
    }
    if actor == Actor::Participant && identity.has_pilots_form() {
        let message =
            "This pilot link is no longer valid. Make a new one with Pilot in the dashboard.";
        return Err(Problem::new(Reason::BadLink, message).into());
    }
    if let Some(participant) = &identity.participant
        && let Some(session) = tx
            .session_by_participant(&definition.name, participant)
            .await?
    {
        other_submission(definition, &session, request)?;
        return if identity.may_resume(&session.identity) {
            Ok(session.facts.id)
        } else {
            Err(refusal_in(definition, Reason::InUse, Phrase::IdInUse).into())
        };
    }
    if request.consent.ok_or_else(refusal::unknown_session)? != study.revision {
        return Err(Problem::new(
            Reason::Revised,
            "The study has changed since its consent text was shown.",
        )
        .into());
    }

    // A seed below 2^48 keeps its exact value in JavaScript and in spreadsheets.
    let seed = request
        .simulated_seed
        .unwrap_or_else(|| u64::from_le_bytes(secrets::random()) >> 16);
    let mut conditions = definition.conditions();
    if actor == Actor::Participant {
        let tallies = tx.tallies(definition).await?;
        let too_many = || refusal_in(definition, Reason::TooMany, Phrase::TooManySessions);
        if let Some(problem) = unavailable(study, &tallies)
            .or_else(|| wrong_device(definition, request))
            .or_else(|| (!within_rate()).then(too_many))
        {
            return Err(problem.into());
        }
        // To keep the conditions balanced, choose among those with the fewest places taken.
        let fewest = tallies.iter().map(Tally::taken).min();
        conditions = tallies
            .into_iter()
            .filter(|tally| Some(tally.taken()) == fewest)
            .map(|tally| tally.condition)
            .collect();
    }
    let condition = &conditions[(seed % conditions.len() as u64) as usize];
    let square_row = &next_square_row(tx, definition, actor, seed).await?;
    let plan = &if square_row.is_empty() {
        definition.plan(condition, seed)
    } else {
        definition.plan_in_order(square_row, seed)
    };
    let new = NewSession {
        study: &definition.name,
        revision: study.revision,
        condition,
        square_row,
        actor,
        seed,
        plan,
        identity,
    };
    Ok(tx.add_session(new).await?)
}

/// Chooses a newcomer's row of the study's Latin square, which is empty if there is no square.
/// Participants, pilots and simulated sessions each balance among themselves.
async fn next_square_row(
    tx: &mut Tx,
    study: &Definition,
    actor: Actor,
    seed: u64,
) -> Result<Vec<String>, Refusal> {
    let mut square = study.square();
    let Some(conditions) = square.first().map(Vec::len) else {
        return Ok(Vec::new());
    };
    let people = Vec::from_iter(tx.row_tallies(study, actor).await?.iter().map(Tally::taken));
    Ok(square.swap_remove(next_row(&people, conditions, seed)))
}
