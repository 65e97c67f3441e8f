//! Fixations that a researcher has attached to a session's recordings.

use anyhow::{Context, Result};
use sqlx::{AssertSqlSafe, Row};
use tapsight_study::session::gaze::{Attached, GazeByRecording};

use super::Store;
use crate::clock::now_ms;

impl Store {
    /// Stores gaze for these recordings, replacing any that they had. The session's other
    /// recordings keep their gaze, so each round can come from a different file.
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
        tx.commit().await?;
        self.clear_removed_gaze().await;
        Ok(())
    }

    /// Removes the gaze that came from the named file or, without a name, all of the session's
    /// gaze. Returns how many recordings lost their gaze.
    pub async fn detach(&self, session: &str, file: Option<&str>) -> Result<usize> {
        let mut attached = self.gaze(session).await?;
        attached.retain(|_, gaze| file.is_none_or(|file| gaze.file == file));
        let mut tx = self.begin().await?;
        for recording in attached.keys() {
            self.remove_gaze(&mut tx, session, recording).await?;
        }
        tx.commit().await?;
        self.clear_removed_gaze().await;
        Ok(attached.len())
    }

    pub async fn gaze(&self, session: &str) -> Result<GazeByRecording> {
        let query =
            sqlx::query("SELECT recording, body FROM gaze WHERE session = $1").bind(session);
        let mut gaze = GazeByRecording::new();
        for row in query.fetch_all(&self.reader).await? {
            let body: String = row.try_get("body")?;
            gaze.insert(row.try_get("recording")?, serde_json::from_str(&body)?);
        }
        Ok(gaze)
    }
}
