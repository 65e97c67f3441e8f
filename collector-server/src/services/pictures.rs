//! Takes in the pictures that a study file names, and hands them to the study's participants.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use sha2::{Digest, Sha256};
use tapsight_data::ReadError;
use tapsight_predict::picture::decode::Decoded;
use tapsight_study::api::participant::PictureRequest;
use tapsight_study::api::problem::{Problem, Reason};
use tapsight_study::session::definition::Definition;
use tapsight_study::session::history::Status;
use tapsight_study::session::image::Image;

use super::picture_copies;
use crate::limits::PICTURE_BYTES_IN_STUDY;
use crate::refusal::{self, Refusal};
use crate::store::Store;
use crate::store::pictures::StoredPicture;

/// A study that has been read and checked, and is ready to be stored.
pub struct NewStudy {
    pub definition: Definition,
    /// The text of its file.
    pub file: String,
    pub pictures: Vec<StoredPicture>,
}

/// Where a picture that a study file names comes from.
pub enum Source {
    File(Vec<u8>),
    Stored(Image),
}

/// Checks a picture's file, and adds it with its copies to `pictures`.
fn take_in(file: Vec<u8>, pictures: &mut Vec<StoredPicture>) -> Result<Image> {
    let earlier_bytes: usize = pictures.iter().map(|picture| picture.original.len()).sum();
    let limit_mb = PICTURE_BYTES_IN_STUDY / 1_000_000;
    ensure!(
        earlier_bytes + file.len() <= PICTURE_BYTES_IN_STUDY,
        "a study's pictures may have at most {limit_mb} MB together"
    );
    let decoded = Decoded::read(&file)?;
    let id = hex::encode(Sha256::digest(&file));
    pictures.push(StoredPicture {
        id: id.clone(),
        copies: picture_copies::make(&decoded, &file)?,
        original: file,
    });
    Ok(Image {
        id,
        width: decoded.size().width,
        height: decoded.size().height,
    })
}

impl NewStudy {
    /// Reads a study file. `find` is called once for each picture that it names. This takes a while,
    /// so a server calls it on a thread for blocking work.
    pub fn read(
        text: &str,
        mut find: impl FnMut(&str) -> Result<Source>,
    ) -> Result<Self, ReadError> {
        // Any error in the text is found before the slow work on the pictures.
        Definition::read(text)?;
        let mut pictures = Vec::new();
        let mut known: BTreeMap<String, Image> = BTreeMap::new();
        let definition = Definition::read_with(text, &mut |name| {
            if let Some(image) = known.get(name) {
                return Ok(image.clone());
            }
            let image = match find(name).map_err(|cause| format!("{cause:#}"))? {
                Source::Stored(image) => image,
                Source::File(file) => {
                    take_in(file, &mut pictures).map_err(|cause| format!("{name}: {cause:#}"))?
                }
            };
            known.insert(name.into(), image.clone());
            Ok(image)
        })?;
        Ok(Self {
            definition,
            file: text.into(),
            pictures,
        })
    }
}

pub fn unknown_picture() -> Problem {
    Problem::new(Reason::NotFound, "There is no such picture.")
}

/// Returns a copy of a picture, but only to a session that is under way and has it in its plan.
pub async fn for_participant(store: &Store, request: &PictureRequest) -> Result<Vec<u8>, Refusal> {
    let session = store.session_of(&request.ticket).await?;
    let session = session
        .filter(|session| session.status == Status::Unfinished)
        .ok_or_else(refusal::unknown_session)?;
    let plan = store.plan(&session.facts.id).await?;
    if plan.pictures().all(|task| task.image.id != request.id) {
        return Err(unknown_picture().into());
    }
    Ok(store
        .picture_copy(&request.id, request.width)
        .await?
        .ok_or_else(unknown_picture)?)
}
