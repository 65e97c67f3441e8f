//! Sessions and their credentials.

use anyhow::{Result, anyhow};
use sqlx::any::AnyRow;
use sqlx::{AssertSqlSafe, Row};
use tapsight_study::api::participant::Ticket;
use tapsight_study::session::facts::SessionFacts;
use tapsight_study::session::history::Status;
use tapsight_study::session::plan::Plan;
use tapsight_study::session::recruiter::Identity;

use super::{Store, Tx};
use crate::clock::now_ms;
use crate::secrets::{self, digest};

pub struct Session {
    pub facts: SessionFacts,
    pub study: String,
    /// The session's own completion code, which is used if the study has no code from its
    /// recruiter.
    pub code: String,
    /// The revision whose completion code the person was shown.
    pub exit_revision: Option<u32>,
    /// The status that was last derived from the log.
    pub status: Status,
    pub identity: Identity,
    /// When the session began, in Unix time.
    pub began_ms: i64,
    pub has_gaze: bool,
    /// A number that changes whenever the session's events, page loads or gaze do. The digest cache
    /// uses it to notice that a digest is out of date.
    pub size: i64,
}

/// Who did a session. The number is stored in the column `simulated`.
#[derive(Clone, Copy, PartialEq)]
pub enum Actor {
    Participant = 0,
    /// A simulated participant.
    Program = 1,
    /// The researcher, piloting the study.
    Researcher = 2,
}

pub struct NewSession<'a> {
    pub study: &'a str,
    pub revision: u32,
    pub condition: &'a str,
    /// The session's row of the study's Latin square. It is empty if the study has no square.
    pub square_row: &'a [String],
    pub actor: Actor,
    pub seed: u64,
    pub plan: &'a Plan,
    pub identity: &'a Identity,
}

const SESSIONS: &str = "
    SELECT s.id, s.study, s.revision, s.assigned, s.simulated, s.seed, s.code, s.status,
        s.created_ms, s.events, s.loads, s.exit_revision,
        COALESCE(i.participant, '') AS participant,
        COALESCE(i.submission, '') AS submission,
        COALESCE(x.reason, '') AS exclusion,
        (SELECT COUNT(DISTINCT browser) FROM loads WHERE session = s.id) AS browsers,
        (SELECT CAST(COALESCE(SUM(attached_ms), 0) AS BIGINT) FROM gaze WHERE session = s.id)
            AS gaze_stamp
    FROM sessions s
    LEFT JOIN identities i ON i.session = s.id
    LEFT JOIN exclusions x ON x.session = s.id";

fn session(row: AnyRow) -> Result<Session> {
    let number = |column: &str| row.try_get::<i64, _>(column);
    let text = |column: &str| row.try_get::<String, _>(column);
    let unless_empty = |column: &str| text(column).map(|text| (!text.is_empty()).then_some(text));
    let actor = number("simulated")?;
    // This sum of timestamps changes whenever gaze is attached or detached. It is 0 without gaze.
    let gaze_stamp = number("gaze_stamp")?;
    Ok(Session {
        facts: SessionFacts {
            id: text("id")?,
            revision: number("revision")? as u32,
            condition: text("assigned")?,
            simulated: actor == Actor::Program as i64,
            pilot: actor == Actor::Researcher as i64,
            excluded: unless_empty("exclusion")?,
            seed: number("seed")? as u64,
            browsers: number("browsers")? as usize,
        },
        study: text("study")?,
        code: text("code")?,
        exit_revision: Some(number("exit_revision")? as u32).filter(|&revision| revision > 0),
        status: text("status")?
            .parse()
            .map_err(|cause| anyhow!("a session's status: {cause}"))?,
        identity: Identity {
            participant: unless_empty("participant")?,
            submission: unless_empty("submission")?,
        },
        began_ms: number("created_ms")?,
        has_gaze: gaze_stamp > 0,
        size: number("events")? + number("loads")? + gaze_stamp,
    })
}

fn select<'q>(filter: &str) -> sqlx::query::Query<'q, sqlx::Any, sqlx::any::AnyArguments> {
    sqlx::query(AssertSqlSafe(format!("{SESSIONS} WHERE {filter}")))
}

const BY_SECRET: &str = "s.id = (SELECT session FROM credentials WHERE digest = $1)";

impl Store {
    /// The session that the ticket's secret belongs to, if it is the one that the ticket names.
    pub async fn session_of(&self, ticket: &Ticket) -> Result<Option<Session>> {
        let found = select(BY_SECRET)
            .bind(digest(&ticket.secret))
            .fetch_optional(&self.reader)
            .await?
            .map(session)
            .transpose()?;
        Ok(found.filter(|session| session.facts.id == ticket.session))
    }

    /// Returns a study's sessions, oldest first.
    pub async fn sessions(&self, study: &str) -> Result<Vec<Session>> {
        select("s.study = $1 ORDER BY s.id")
            .bind(study)
            .fetch_all(&self.reader)
            .await?
            .into_iter()
            .map(session)
            .collect()
    }

    pub async fn plan(&self, session: &str) -> Result<Plan> {
        let query = sqlx::query_scalar("SELECT body FROM plans WHERE session = $1").bind(session);
        let body: String = query.fetch_one(&self.reader).await?;
        Ok(serde_json::from_str(&body)?)
    }

    pub async fn session(&self, id: &str) -> Result<Option<Session>> {
        // PostgreSQL rejects text that contains NUL, and such an ID should simply match nothing.
        select("s.id = $1")
            .bind(id.replace('\0', " "))
            .fetch_optional(&self.reader)
            .await?
            .map(session)
            .transpose()
    }

    /// Excludes a session from the results or, if `reason` is None, includes it again.
    pub async fn exclude(&self, id: &str, reason: Option<&str>) -> Result<()> {
        let mut tx = self.begin().await?;
        if let Some(reason) = reason {
            tx.exclude(id, reason).await?;
        } else {
            sqlx::query("DELETE FROM exclusions WHERE session = $1")
                .bind(id)
                .execute(&mut *tx.inner)
                .await?;
        }
        tx.commit().await
    }

    pub async fn set_complete(&self, id: &str) -> Result<()> {
        let query = sqlx::query(
            "UPDATE sessions SET status = 'complete' WHERE id = $1 AND status <> 'withdrawn'",
        );
        Ok(query.bind(id).execute(&self.writer).await.map(drop)?)
    }

    pub async fn set_exit_revision(&self, id: &str, revision: u32) -> Result<()> {
        let query = sqlx::query("UPDATE sessions SET exit_revision = $1 WHERE id = $2");
        Ok(query
            .bind(i64::from(revision))
            .bind(id)
            .execute(&self.writer)
            .await
            .map(drop)?)
    }
}

impl Tx {
    pub(super) async fn exclude(&mut self, id: &str, reason: &str) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO exclusions VALUES ($1, $2) ON CONFLICT (session) DO UPDATE SET reason = \
             $2",
        );
        Ok(query
            .bind(id)
            .bind(reason)
            .execute(&mut *self.inner)
            .await
            .map(drop)?)
    }

    pub async fn set_submission(&mut self, id: &str, submission: &str) -> Result<()> {
        let query = sqlx::query("UPDATE identities SET submission = $1 WHERE session = $2");
        Ok(query
            .bind(submission)
            .bind(id)
            .execute(&mut *self.inner)
            .await
            .map(drop)?)
    }

    pub async fn session_by_secret(&mut self, secret: &str) -> Result<Option<Session>> {
        select(BY_SECRET)
            .bind(digest(secret))
            .fetch_optional(&mut *self.inner)
            .await?
            .map(session)
            .transpose()
    }

    /// Finds a participant's session, ignoring the letter case of their ID. If several stored IDs
    /// differ only in case, an exact match is preferred.
    pub async fn session_by_participant(
        &mut self,
        study: &str,
        participant: &str,
    ) -> Result<Option<Session>> {
        let query = select(
            "s.id = (SELECT session FROM identities WHERE (study = $1 AND lower_case = $3) OR \
             (study = $1 AND participant = $2) ORDER BY participant = $2 DESC LIMIT 1)",
        );
        let query = query
            .bind(study)
            .bind(participant)
            .bind(participant.to_lowercase());
        query
            .fetch_optional(&mut *self.inner)
            .await?
            .map(session)
            .transpose()
    }

    /// Creates a session, and returns its ID.
    pub async fn add_session(&mut self, new: NewSession<'_>) -> Result<String> {
        let id = secrets::session_id();
        sqlx::query(
            "INSERT INTO sessions (
                id, study, revision, assigned, simulated, seed, code, status, created_ms, seen_ms,
                loads, events, bytes, end_load, end_number, exit_revision, erased_after, square_row
            ) VALUES ($1, $2, $3, $4, $5, $6, $7, 'unfinished', $8, $8, 0, 0, 0, 0, 0, 0, -1, $9)",
        )
        .bind(&id)
        .bind(new.study)
        .bind(i64::from(new.revision))
        .bind(new.condition)
        .bind(new.actor as i64)
        .bind(new.seed as i64)
        .bind(secrets::code())
        .bind(now_ms())
        .bind(tapsight_data::labels::join(new.square_row))
        .execute(&mut *self.inner)
        .await?;
        let plan = sqlx::query("INSERT INTO plans VALUES ($1, $2)")
            .bind(&id)
            .bind(serde_json::to_string(new.plan)?);
        plan.execute(&mut *self.inner).await?;
        if let Some(participant) = &new.identity.participant {
            let identity = sqlx::query("INSERT INTO identities VALUES ($1, $2, $3, $4, $5)")
                .bind(&id)
                .bind(new.study)
                .bind(participant)
                .bind(new.identity.submission.as_deref().unwrap_or(""))
                .bind(participant.to_lowercase());
            identity.execute(&mut *self.inner).await?;
        }
        let count = sqlx::query("UPDATE studies SET sessions = sessions + $1 WHERE name = $2");
        count
            .bind(i64::from(new.actor == Actor::Participant))
            .bind(new.study)
            .execute(&mut *self.inner)
            .await?;
        Ok(id)
    }

    /// Lets `secret` give access to the session. Only the secret's digest is stored.
    pub async fn add_credential(&mut self, session: &str, secret: &str) -> Result<()> {
        let insert = sqlx::query("INSERT INTO credentials VALUES ($1, $2)")
            .bind(digest(secret))
            .bind(session);
        Ok(insert.execute(&mut *self.inner).await.map(drop)?)
    }

    /// Registers a page load, and returns its number. A repeated request has the same nonce, and
    /// gets the same number again.
    pub async fn add_load(&mut self, session: &str, nonce: &str, browser: &str) -> Result<u32> {
        let earlier = sqlx::query_scalar::<_, i64>(
            "SELECT number FROM loads WHERE session = $1 AND nonce = $2",
        );
        if let Some(number) = earlier
            .bind(session)
            .bind(nonce)
            .fetch_optional(&mut *self.inner)
            .await?
        {
            return Ok(number as u32);
        }
        let next = sqlx::query_scalar(
            "UPDATE sessions SET loads = loads + 1, seen_ms = $1 WHERE id = $2 RETURNING loads",
        );
        let number: i64 = next
            .bind(now_ms())
            .bind(session)
            .fetch_one(&mut *self.inner)
            .await?;
        let insert = sqlx::query("INSERT INTO loads VALUES ($1, $2, $3, $4)")
            .bind(session)
            .bind(nonce)
            .bind(number)
            .bind(browser);
        insert.execute(&mut *self.inner).await?;
        Ok(number as u32)
    }
}
