//! Studies and their definitions.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use sqlx::any::AnyRow;
use sqlx::{Any, AssertSqlSafe, Executor, Row};
use tapsight_study::api::research::Tally;
use tapsight_study::session::definition::Definition;

use super::{Store, Tx};
use crate::clock::now_ms;

/// A study at its current revision.
pub struct Study {
    pub definition: Definition,
    pub revision: u32,
    pub closed: bool,
    /// How many sessions participants have begun, not counting pilots and simulated sessions.
    pub sessions: u32,
}

const STUDIES: &str = "SELECT d.body, s.revision, s.closed, s.sessions FROM studies s JOIN \
                       definitions d ON d.study = s.name AND d.revision = s.revision";

fn study(row: AnyRow) -> Result<Study> {
    let number = |column: &str| row.try_get::<i64, _>(column);
    let body: String = row.try_get("body")?;
    Ok(Study {
        definition: serde_json::from_str(&body)?,
        revision: number("revision")? as u32,
        closed: number("closed")? != 0,
        sessions: number("sessions")? as u32,
    })
}

async fn find(executor: impl Executor<'_, Database = Any>, name: &str) -> Result<Option<Study>> {
    // PostgreSQL rejects text that contains NUL, and such a name should simply match nothing.
    let query = sqlx::query(AssertSqlSafe(format!("{STUDIES} WHERE s.name = $1")))
        .bind(name.replace('\0', " "));
    query.fetch_optional(executor).await?.map(study).transpose()
}

async fn definition(
    executor: impl Executor<'_, Database = Any>,
    study: &str,
    revision: u32,
) -> Result<Definition> {
    let query =
        sqlx::query_scalar("SELECT body FROM definitions WHERE study = $1 AND revision = $2");
    let body: String = query
        .bind(study)
        .bind(i64::from(revision))
        .fetch_one(executor)
        .await?;
    Ok(serde_json::from_str(&body)?)
}

struct Tallies {
    /// One tally for each of the study's current conditions, in the study's order.
    present: Vec<Tally>,
    /// One tally for each condition that has sessions but was removed by a later revision.
    removed: Vec<Tally>,
}

const TALLIES: &str = "
    SELECT assigned,
        COUNT(*) AS started,
        COUNT(CASE WHEN status = 'complete' THEN 1 END) AS finished,
        COUNT(CASE WHEN status = 'unfinished' AND seen_ms > $1 THEN 1 END) AS active
    FROM sessions
    WHERE study = $2 AND simulated = 0 AND NOT EXISTS (SELECT 1 FROM exclusions WHERE session = id)
    GROUP BY assigned";

/// Counts the sessions in each condition. Simulated, pilot and excluded sessions are not counted.
async fn tallies(
    executor: impl Executor<'_, Database = Any>,
    study: &Definition,
) -> Result<Tallies> {
    let active_since_ms = now_ms() - (study.shared.slot_minutes * 60_000.0) as i64;
    let query = sqlx::query(TALLIES).bind(active_since_ms).bind(&study.name);
    let mut by_condition = BTreeMap::new();
    for row in query.fetch_all(executor).await? {
        let count = |column: &str| row.try_get::<i64, _>(column).map(|count| count as u32);
        let tally = Tally {
            condition: row.try_get("assigned")?,
            started: count("started")?,
            finished: count("finished")?,
            active: count("active")?,
        };
        by_condition.insert(tally.condition.clone(), tally);
    }
    let mut present = Vec::new();
    for condition in study.conditions() {
        let counted = by_condition.remove(&condition);
        present.push(counted.unwrap_or(Tally {
            condition,
            started: 0,
            finished: 0,
            active: 0,
        }));
    }
    Ok(Tallies {
        present,
        removed: by_condition.into_values().collect(),
    })
}

impl Store {
    pub async fn study(&self, name: &str) -> Result<Option<Study>> {
        find(&self.reader, name).await
    }

    /// Returns the study with this name, or an error for the command line that lists the studies
    /// that exist.
    pub async fn named_study(&self, name: &str) -> Result<Study> {
        let names: Vec<String> = self
            .studies()
            .await?
            .into_iter()
            .map(|study| study.definition.name)
            .collect();
        self.study(name).await?.with_context(|| {
            format!(
                "there is no study {name:?}; the store has {}",
                names.join(", ")
            )
        })
    }

    pub async fn studies(&self) -> Result<Vec<Study>> {
        let rows = sqlx::query(AssertSqlSafe(format!("{STUDIES} ORDER BY s.name")))
            .fetch_all(&self.reader)
            .await?;
        rows.into_iter().map(study).collect()
    }

    pub async fn definition(&self, study: &str, revision: u32) -> Result<Definition> {
        definition(&self.reader, study, revision).await
    }

    /// Returns the study's file as its author wrote it. If that text is missing or no longer parses
    /// to the same definition, a file is generated from the definition instead.
    pub async fn study_file(&self, study: &Study) -> Result<String> {
        let query =
            sqlx::query_scalar("SELECT file FROM definitions WHERE study = $1 AND revision = $2");
        let file: String = query
            .bind(&study.definition.name)
            .bind(i64::from(study.revision))
            .fetch_one(&self.reader)
            .await?;
        Ok(
            if Definition::read(&file).as_ref() == Ok(&study.definition) {
                file
            } else {
                study.definition.write()
            },
        )
    }

    pub async fn tallies(&self, study: &Definition) -> Result<Vec<Tally>> {
        tallies(&self.reader, study)
            .await
            .map(|tallies| tallies.present)
    }

    /// Returns the tallies of the current conditions and then of those that a revision has removed,
    /// so that their participants still show.
    pub async fn all_tallies(&self, study: &Definition) -> Result<Vec<Tally>> {
        let Tallies { present, removed } = tallies(&self.reader, study).await?;
        let marked = |tally: Tally| Tally {
            condition: format!("{} (removed)", tally.condition),
            ..tally
        };
        Ok(present
            .into_iter()
            .chain(removed.into_iter().map(marked))
            .collect())
    }

    pub async fn set_closed(&self, name: &str, closed: bool) -> Result<()> {
        let query = sqlx::query("UPDATE studies SET closed = $1 WHERE name = $2")
            .bind(i64::from(closed))
            .bind(name);
        Ok(query.execute(&self.writer).await.map(drop)?)
    }
}

impl Tx {
    /// Locks a study and returns it. No other process can open a session in the study until the
    /// transaction ends.
    pub async fn lock_study(&mut self, name: &str) -> Result<Option<Study>> {
        let lock = sqlx::query(AssertSqlSafe(format!(
            "SELECT 1 FROM studies WHERE name = $1{}",
            self.for_update
        )));
        lock.bind(name.replace('\0', " "))
            .execute(&mut *self.inner)
            .await?;
        find(&mut *self.inner, name).await
    }

    pub async fn definition(&mut self, study: &str, revision: u32) -> Result<Definition> {
        definition(&mut *self.inner, study, revision).await
    }

    pub async fn tallies(&mut self, study: &Definition) -> Result<Vec<Tally>> {
        tallies(&mut *self.inner, study)
            .await
            .map(|tallies| tallies.present)
    }

    /// Stores `file` as the text of the current revision, if that revision has no text yet. Returns
    /// whether the revision's text is now exactly `file`.
    pub async fn adopt_study_file(&mut self, study: &Study, file: &str) -> Result<bool> {
        let update = sqlx::query(
            "UPDATE definitions SET file = $1 WHERE study = $2 AND revision = $3 AND file IN ('', \
             $1)",
        );
        let update = update
            .bind(file)
            .bind(&study.definition.name)
            .bind(i64::from(study.revision));
        Ok(update.execute(&mut *self.inner).await?.rows_affected() > 0)
    }

    /// Adds a study, or a new revision if the study exists. `closed` applies only to a new study.
    pub async fn put_study(
        &mut self,
        definition: &Definition,
        file: &str,
        closed: bool,
    ) -> Result<()> {
        let revision: i64 = sqlx::query_scalar(
            "INSERT INTO studies VALUES ($1, 1, $2, 0) ON CONFLICT (name) DO UPDATE SET revision \
             = studies.revision + 1 RETURNING revision",
        )
        .bind(&definition.name)
        .bind(i64::from(closed))
        .fetch_one(&mut *self.inner)
        .await?;
        let insert = sqlx::query("INSERT INTO definitions VALUES ($1, $2, $3, $4)")
            .bind(&definition.name)
            .bind(revision);
        insert
            .bind(serde_json::to_string(definition)?)
            .bind(file)
            .execute(&mut *self.inner)
            .await?;
        Ok(())
    }
}
