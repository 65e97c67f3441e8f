//! Studies and their definitions.

use anyhow::{Context, Result};
use sqlx::any::AnyRow;
use sqlx::{Any, AssertSqlSafe, Executor, Row};
use tapsight_study::session::definition::Definition;

use super::{Store, Tx};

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
        let stored_image = &mut |name: &str| {
            study
                .definition
                .image(name)
                .cloned()
                .ok_or_else(String::new)
        };
        let is_current =
            Definition::read_with(&file, stored_image).as_ref() == Ok(&study.definition);
        Ok(if is_current {
            file
        } else {
            study.definition.write()
        })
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
