//! Fixations that a researcher has attached to a session's recordings.

use std::collections::HashMap;

use anyhow::{Context, Result};
use sqlx::AssertSqlSafe;
use tapsight_study::derive::gaze::Attached;

use super::Store;
use crate::secrets::now_ms;

impl Store {
    /// Replaces what these recordings had. The session's others keep theirs, so each round may have
    /// its own file.
    pub async fn attach(&self, session: &str, recordings: &[(String, Attached)]) -> Result<()> {
        let mut tx = self.begin().await?;
        let lock = sqlx::query(AssertSqlSafe(format!(
            "SELECT id FROM sessions WHERE id = $1 AND erased_after < 0{}",
            tx.for_update
        )));
        lock.bind(session)
            .fetch_optional(&mut *tx.inner)
            .await?
            .context("the session has been deleted or withdrawn")?;
        for (recording, attached) in recordings {
            self.remove_gaze(&mut tx, session, recording).await?;
            let insert = sqlx::query("INSERT INTO gaze VALUES ($1, $2, $3, $4)");
            let insert = insert
                .bind(session)
                .bind(recording)
                .bind(serde_json::to_string(attached)?)
                .bind(now_ms());
            insert.execute(&mut *tx.inner).await?;
        }
        tx.commit().await
    }

    /// Takes away the gaze that came from the file of this name, or from any. Gives how many
    /// recordings had it.
    pub async fn detach(&self, session: &str, file: Option<&str>) -> Result<usize> {
        let mut attached = self.gaze(session).await?;
        attached.retain(|_, gaze| file.is_none_or(|file| gaze.file == file));
        let mut tx = self.begin().await?;
        for recording in attached.keys() {
            self.remove_gaze(&mut tx, session, recording).await?;
        }
        tx.commit().await.map(|()| attached.len())
    }

    /// By the recording's ID.
    pub async fn gaze(&self, session: &str) -> Result<HashMap<String, Attached>> {
        let query =
            sqlx::query_as("SELECT recording, body FROM gaze WHERE session = $1").bind(session);
        let rows: Vec<(String, String)> = query.fetch_all(&self.reader).await?;
        rows.into_iter()
            .map(|(recording, body)| Ok((recording, serde_json::from_str(&body)?)))
            .collect()
    }
}
