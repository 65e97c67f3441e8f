//! Models trained on the store's own studies, and which of them the studio uses.

use anyhow::{Context, Result};
use sqlx::Row;
use tapsight_data::attention::Method;
use tapsight_data::model::Model;
use tapsight_predict::ModelFiles;
use tapsight_study::api::research::StoredModel;

use super::Store;
use crate::clock::now_ms;
use crate::secrets;

/// The value in the column `kind` under which a model's trained versions are kept and published.
fn model_key(model: Model) -> &'static str {
    match model {
        Model::Menu => "menu",
        // Released versions named this key after the kind of study that trains the model.
        Model::Attention(Method::Mixture) => "editing",
        Model::Attention(Method::Paper) => "attention-paper",
        Model::Picture => "picture",
    }
}

impl Store {
    /// Stores a model that was trained on `sessions`, and returns its ID. The model is not
    /// published yet.
    pub async fn add_model(
        &self,
        model: Model,
        study: &str,
        files: &ModelFiles,
        sessions: &[String],
    ) -> Result<String> {
        let id = format!("m{}", hex::encode(secrets::random::<8>()));
        let mut tx = self.begin().await?;
        // Sessions may have been deleted or withdrawn while the model was being trained.
        let mut lost_people = 0;
        for session in sessions {
            let insert = sqlx::query(
                "INSERT INTO model_sessions SELECT id, $1 FROM sessions WHERE id = $2 AND \
                 erased_after < 0",
            );
            lost_people += i64::from(
                insert
                    .bind(&id)
                    .bind(session)
                    .execute(&mut *tx.inner)
                    .await?
                    .rows_affected()
                    == 0,
            );
        }
        let insert = sqlx::query("INSERT INTO models VALUES ($1, $2, $3, $4, 0, $5)")
            .bind(&id)
            .bind(study);
        insert
            .bind(model_key(model))
            .bind(now_ms())
            .bind(lost_people)
            .execute(&mut *tx.inner)
            .await?;
        for (name, bytes) in &files.0 {
            let insert = sqlx::query("INSERT INTO model_files VALUES ($1, $2, $3)")
                .bind(&id)
                .bind(*name);
            insert
                .bind(hex::encode(bytes))
                .execute(&mut *tx.inner)
                .await?;
        }
        tx.commit().await.map(|()| id)
    }

    /// Returns the trained versions of `model`, newest first.
    pub async fn models(&self, model: Model) -> Result<Vec<StoredModel>> {
        let query = sqlx::query(
            "SELECT m.id, m.study, m.trained_ms, m.published, m.lost_people, f.body FROM models m \
             JOIN model_files f ON f.model = m.id AND f.name = $1 WHERE m.kind = $2 ORDER BY \
             m.trained_ms DESC",
        );
        let query = query.bind(model.card_file()).bind(model_key(model));
        let mut models = Vec::new();
        for row in query.fetch_all(&self.reader).await? {
            let card: String = row.try_get("body")?;
            models.push(StoredModel {
                id: row.try_get("id")?,
                study: row.try_get("study")?,
                trained_ms: row.try_get("trained_ms")?,
                published: row.try_get::<i64, _>("published")? != 0,
                lost_people: row.try_get::<i64, _>("lost_people")? as usize,
                card: serde_json::from_slice(&hex::decode(card)?)?,
            });
        }
        Ok(models)
    }

    /// Returns the ID of the published version of `model`, or None if the shipped one is in use.
    pub async fn published(&self, model: Model) -> Result<Option<String>> {
        let query = sqlx::query_scalar("SELECT id FROM models WHERE kind = $1 AND published = 1");
        Ok(query
            .bind(model_key(model))
            .fetch_optional(&self.reader)
            .await?)
    }

    /// How many people in the published model's training data have since been deleted or have
    /// withdrawn.
    pub async fn lost_from_published(&self, model: Model) -> Result<usize> {
        let query = sqlx::query_scalar::<_, i64>(
            "SELECT lost_people FROM models WHERE kind = $1 AND published = 1",
        );
        Ok(query
            .bind(model_key(model))
            .fetch_optional(&self.reader)
            .await?
            .unwrap_or(0) as usize)
    }

    /// Publishes the version of `model` with this ID. If `id` is None, the shipped model is used
    /// again.
    pub async fn publish(&self, model: Model, id: Option<&str>) -> Result<()> {
        let update = sqlx::query(
            "UPDATE models SET published = CASE WHEN id = $1 THEN 1 ELSE 0 END WHERE kind = $2",
        );
        Ok(update
            .bind(id.unwrap_or(""))
            .bind(model_key(model))
            .execute(&self.writer)
            .await
            .map(drop)?)
    }

    pub async fn model_file(&self, id: &str, name: &str) -> Result<Vec<u8>> {
        let query =
            sqlx::query_scalar("SELECT body FROM model_files WHERE model = $1 AND name = $2");
        let body: Option<String> = query
            .bind(id)
            .bind(name)
            .fetch_optional(&self.reader)
            .await?;
        Ok(hex::decode(body.with_context(|| {
            format!("the model {id} has no file {name}")
        })?)?)
    }

    /// Returns the files of the model with this ID, or of the shipped model if `id` is None.
    pub async fn model_files(&self, model: Model, id: Option<&str>) -> Result<ModelFiles> {
        let mut files = ModelFiles::default();
        for name in model.files() {
            let bytes = match id {
                Some(id) => self.model_file(id, name).await?,
                None => crate::embedded::shipped(name).context("no model is shipped")?,
            };
            files.0.insert(name, bytes);
        }
        Ok(files)
    }
}
