//! Fixations that a researcher has attached to a session's recordings.

use std::collections::HashMap;

use anyhow::Result;
use tapsight_study::derive::gaze::Attached;

use super::Store;

impl Store {
    /// Replaces what these recordings had. The session's others keep theirs, so each round may have its own file.
    pub async fn attach(&self, session: &str, recordings: &[(String, Attached)]) -> Result<()> {
        let mut tx = self.begin().await?;
        for (recording, attached) in recordings {
            let insert = sqlx::query(
                "INSERT INTO gaze VALUES ($1, $2, $3) ON CONFLICT (session, recording) DO UPDATE SET body = $3",
            );
            insert.bind(session).bind(recording).bind(serde_json::to_string(attached)?).execute(&mut *tx.inner).await?;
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
