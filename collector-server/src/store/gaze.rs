//! Fixations that a researcher has attached to a session's recordings.

use std::collections::HashMap;

use anyhow::{Context, Result};
use sqlx::AssertSqlSafe;
use tapsight_study::derive::gaze::Attached;

use super::Store;
use crate::secrets::now_ms;

impl Store {
    /// Replaces what these recordings had. The session's others keep theirs, so each round may have its own file.
    pub async fn attach(&self, session: &str, recordings: &[(String, Attached)]) -> Result<()> {
        let mut tx = self.begin().await?;
        let lock = sqlx::query(AssertSqlSafe(format!("SELECT id FROM sessions WHERE id = $1{}", tx.for_update)));
        lock.bind(session).fetch_optional(&mut *tx.inner).await?.context("the session has been deleted")?;
        for (recording, attached) in recordings {
            let insert = sqlx::query(
                "INSERT INTO gaze VALUES ($1, $2, $3, $4) ON CONFLICT (session, recording) DO UPDATE SET body = $3, attached_ms = $4",
            );
            let insert = insert.bind(session).bind(recording).bind(serde_json::to_string(attached)?).bind(now_ms());
            insert.execute(&mut *tx.inner).await?;
        }
        tx.commit().await
    }

    /// By the recording's ID.
    pub async fn gaze(&self, session: &str) -> Result<HashMap<String, Attached>> {
        let query = sqlx::query_as("SELECT recording, body FROM gaze WHERE session = $1").bind(session);
        let rows: Vec<(String, String)> = query.fetch_all(&self.reader).await?;
        rows.into_iter().map(|(recording, body)| Ok((recording, serde_json::from_str(&body)?))).collect()
    }
}
