//! The addresses of a study's pictures.

use leptos::prelude::*;
use tapsight_study::session::image::Image;

/// Pictures are shown from copies that are at least this wide.
const COPY_WIDTH: usize = 1300;

/// The signed query with which the server gives out pictures. A study's page provides it as context.
#[derive(Clone, Copy)]
pub struct PictureQuery(pub Memo<String>);

/// Whether a picture is only in this browser so far. Its ID is then its address here.
pub fn is_unsaved(image: &Image) -> bool {
    image.id.starts_with("blob:")
}

pub fn address(image: &Image) -> String {
    match use_context::<PictureQuery>().filter(|_| !is_unsaved(image)) {
        Some(PictureQuery(query)) => format!(
            "../api/pictures/{}?width={COPY_WIDTH}&{}",
            image.id,
            query.get_untracked()
        ),
        None => image.id.clone(),
    }
}
