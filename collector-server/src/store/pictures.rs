//! The pictures of studies: each researcher's file, and the copies of it that screens get.

use anyhow::{Result, ensure};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{Store, Tx};

/// The width under which the researcher's own file is kept.
const ORIGINAL: i64 = 0;
/// A file is stored in parts of this size, so that no row is large.
const PART_BYTES: usize = 256 << 10;

pub struct StoredPicture {
    pub id: String,
    pub original: Vec<u8>,
    /// Each copy's width in pixels, and its file.
    pub copies: Vec<(usize, Vec<u8>)>,
}

impl Tx {
    /// Stores a picture, unless the store has it already.
    pub async fn add_picture(&mut self, picture: &StoredPicture) -> Result<()> {
        let query =
            sqlx::query("SELECT part FROM pictures WHERE id = $1 LIMIT 1").bind(&picture.id);
        if query.fetch_optional(&mut *self.inner).await?.is_some() {
            return Ok(());
        }
        let mut files = vec![(ORIGINAL, &picture.original)];
        files.extend(
            picture
                .copies
                .iter()
                .map(|(width, file)| (*width as i64, file)),
        );
        for (width, file) in files {
            for (part, bytes) in (0i64..).zip(file.chunks(PART_BYTES)) {
                // Another server may be adding the same picture for another study.
                let insert = sqlx::query(
                    "INSERT INTO pictures VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
                );
                let insert = insert
                    .bind(&picture.id)
                    .bind(width)
                    .bind(part)
                    .bind(BASE64_STANDARD.encode(bytes));
                insert.execute(&mut *self.inner).await?;
            }
        }
        Ok(())
    }
}

impl Store {
    async fn picture_file(&self, id: &str, width: i64) -> Result<Vec<u8>> {
        let query = sqlx::query_scalar(
            "SELECT body FROM pictures WHERE id = $1 AND width = $2 ORDER BY part",
        );
        let parts: Vec<String> = query.bind(id).bind(width).fetch_all(&self.reader).await?;
        ensure!(!parts.is_empty(), "the store has no picture {id}");
        let mut file = Vec::new();
        for part in parts {
            BASE64_STANDARD.decode_vec(part, &mut file)?;
        }
        Ok(file)
    }

    pub async fn original_picture(&self, id: &str) -> Result<Vec<u8>> {
        self.picture_file(id, ORIGINAL).await
    }

    /// The smallest copy that has at least `width` pixels across, or else the largest. None if there
    /// is no such picture.
    pub async fn picture_copy(&self, id: &str, width: usize) -> Result<Option<Vec<u8>>> {
        let query = sqlx::query_scalar(
            "SELECT width FROM pictures WHERE id = $1 AND part = 0 AND width > 0 ORDER BY width",
        );
        let widths: Vec<i64> = query
            .bind(id.replace('\0', " "))
            .fetch_all(&self.reader)
            .await?;
        match widths
            .iter()
            .find(|&&own| own as usize >= width)
            .or(widths.last())
        {
            Some(&chosen) => self.picture_file(id, chosen).await.map(Some),
            None => Ok(None),
        }
    }
}
